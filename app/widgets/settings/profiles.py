"""Opening, making, renaming and deleting profiles."""

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import confirm


def _make(workspace: core.Workspace) -> None:
    def act(name: str) -> str:
        return f"This is the new {core.upkeep.new_profile(name, home=workspace.home).profile} profile."

    confirm.ask_for_name("New profile", "", "Make it", act, then=session.open_profile)


def _rename(workspace: core.Workspace) -> None:
    def act(name: str) -> str:
        renamed = core.upkeep.rename_profile(workspace.profile, name, home=workspace.home)
        return f"The {workspace.profile} profile is now {renamed.profile}."

    confirm.ask_for_name("Rename this profile", workspace.profile, "Rename it", act, then=session.open_profile)


def _delete(workspace: core.Workspace) -> None:
    name, home = workspace.profile, workspace.home
    held = core.upkeep.profile_contents(name, home=home) or "everything in it"
    lines = [
        markup.join("The profile", markup.tag("b", name), f"goes, with {held}."),
        "It is backed up first. To bring it back, make a new profile and choose it under Restore a backup.",
    ]
    if workspace.bank:
        lines.insert(1, "Its memories are removed from Hindsight too.")

    def act() -> str:
        return str(core.upkeep.delete_profile(name, home=home))

    confirm.ask(
        "Delete this profile?", lines, "Delete it", act, then=lambda: session.open_profile(core.upkeep.last_profile())
    )


def show() -> None:
    """The choice of profile, and the buttons that change it."""
    workspace, profiles = session.workspace(), core.list_profiles()
    st.caption("Each profile has its own prices, books and memory.")
    chosen = st.selectbox(
        "Open profile", profiles, profiles.index(workspace.profile), key=f"profile {workspace.profile}"
    )
    actions = {"New profile": _make}
    if not workspace.is_simulated:
        actions |= {"Rename this profile": _rename, "Delete this profile": _delete}
    with st.container(horizontal=True):
        pressed = [action for label, action in actions.items() if st.button(label, key=f"{label} {workspace.profile}")]
    with markup.refusals():
        if chosen != workspace.profile:
            session.open_profile(chosen)
            session.done()
        if pressed:
            pressed[0](workspace)
