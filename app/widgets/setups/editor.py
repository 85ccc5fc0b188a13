"""Choosing a setup, changing it, and saving or removing it. Unsaved changes stay while the tab is open."""

from dataclasses import replace

import streamlit as st

import core
from app import markup, session
from app.widgets.setups import controls, plan_editor
from app.widgets.shared import condition_editor, confirm, form_keys

NEW = "+ A new setup, or a Chartink scan"
BLANK = core.setups.Definition("", core.Side.LONG, "")
SIDES = {"Long": core.Side.LONG, "Short": core.Side.SHORT}


def _choose() -> core.setups.Definition:
    """The one in the address, or else the one last looked at."""
    known = core.setups.list_setups(session.workspace())
    names = [NEW, *known]
    linked = NEW if st.query_params.get("name") == "" else st.query_params.get("name")
    wanted = next(each for each in (linked, st.session_state.get("setup looked at"), names[1]) if each in names)
    name = st.selectbox(
        "Setup",
        names,
        names.index(wanted),
        format_func=lambda each: each if each == NEW else f"{each} · {core.setups.kind_of(known[each])}",
        key=f"setup {wanted} {len(names)}",
    )
    st.session_state["setup looked at"] = name
    st.query_params["name"] = "" if name == NEW else name
    if name != wanted:
        st.rerun()
    return known.get(name, BLANK)


def _save(draft: core.setups.Definition, form: str, *, replacing: bool) -> None:
    workspace = session.workspace()
    saved = core.setups.save_setup(workspace, draft, replacing=replacing)
    controls.keep_account_with(saved)
    form_keys.retire(form)
    st.query_params["name"] = saved.name
    missing = core.setups.missing_series(workspace, saved)
    said = f"Saved {saved.label}. It is now on the Scan{'' if saved.is_rotation else ' and the Desk'}."
    if not saved.is_rotation and core.setups.still_sealed(workspace.store, [saved]):
        said += " Its record there leaves out the sealed dates until you open them."
    session.done(said, *filter(None, [missing]))


def _ask_to_remove(setup: core.setups.Definition) -> None:
    workspace = session.workspace()
    confirm.ask(
        "Remove this setup?",
        [f"{setup.name} will leave the Scan and the Desk, with its lessons from history. Your trades keep its name."],
        "Remove it",
        lambda: f"Removed {core.setups.remove_setup(workspace, setup.name).name}.",
    )


def _saving(chosen: core.setups.Definition, draft: core.setups.Definition | None, form: str) -> None:
    key = form_keys.current(form)
    suggested = f"my {chosen.name}" if core.setups.kind_of(chosen) == "built-in" else chosen.name
    with st.form(f"save {key}", border=False), st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        name = st.text_input("Name", suggested, max_chars=40, key=f"name {key}").strip()
        is_saved = st.form_submit_button("Save" if chosen.is_saved else "Save to my setups", type="primary")
        is_removed = chosen.is_saved and st.form_submit_button("Remove")
    if chosen.is_saved:
        is_changed = draft is None or not core.setups.is_same_setup(chosen, draft)
        state = markup.chip("Not saved yet", "warning") if is_changed else markup.chip("Saved", "done")
        markup.show(state, markup.quiet("Saving a change makes a new version. For a copy, give another name."))
    if is_saved:
        with markup.refusals():
            if draft is None:
                raise core.Refusal("It needs a condition and a plan that can be read, before it is saved.")
            is_same_name = chosen.is_saved and name.casefold() == chosen.name.casefold()
            _save(replace(draft, name=name), form, replacing=is_same_name)
    if is_removed:
        _ask_to_remove(chosen)


def _earlier_versions(setup: core.setups.Definition) -> None:
    if earlier := core.setups.versions_of(session.workspace(), setup.name)[:-1]:
        with st.expander("Earlier versions", type="compact"):
            rows = (
                (f"v{each.version}", markup.stacked(each.when, markup.quiet(f"{each.side}, {each.terms}")))
                for each in reversed(earlier)
            )
            markup.show(markup.table(rows))


def show() -> core.setups.Definition | None:
    """Returns the setup as edited, if it can be read."""
    chosen = _choose()
    form = f"{session.workspace().store.uid} {chosen.label} {chosen.side} {chosen.is_saved}"
    key = form_keys.current(form)
    saving = st.container(gap="xsmall")  # above the reading, whose length would move its button from under a click
    if renewal := core.setups.update_notices.why_renewed(session.workspace(), chosen):
        markup.show(markup.quiet(renewal))
    has_no_condition = chosen.is_rotation and chosen.when == core.setups.EVERY_SHARE
    condition = condition_editor.edit(f"when {key}", "" if has_no_condition else chosen.when, "Enter when")
    side = st.segmented_control(
        "Side",
        list(SIDES),
        default=chosen.side.capitalize(),
        required=True,
        label_visibility="collapsed",
        key=f"side {key}",
        persist_state="session",
    )
    period = plan_editor.rebalance(chosen.picking, key)
    when = condition.text if condition else None
    if period and not st.session_state[f"when {key}"].strip():
        when = core.setups.EVERY_SHARE
        st.caption("With no condition, it chooses among all the shares.")
    draft = picking = None
    with markup.refusals():
        picking = plan_editor.picking(chosen.picking, period, key)
    with markup.refusals():
        plan = plan_editor.plan(chosen, SIDES[side], period is not None, key)
        if when and picking:
            draft = replace(chosen, side=SIDES[side], when=when, plan=plan, picking=picking)
    with saving:
        _saving(chosen, draft, form)
    if chosen.is_saved:
        _earlier_versions(chosen)
    return draft
