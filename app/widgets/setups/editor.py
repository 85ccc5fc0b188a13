"""Choosing a setup, changing it, and saving or removing it."""

from dataclasses import replace

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import condition_editor, confirm

NEW = "+ A new setup, or a Chartink scan"
BLANK = core.setups.Definition("", core.Side.LONG, "")
SIDES = {"Long": core.Side.LONG, "Short": core.Side.SHORT}


def _choose() -> core.setups.Definition:
    """The one in the address, or else the first."""
    known = {**core.setups.list_setups(session.workspace()), NEW: BLANK}
    wanted = NEW if st.query_params.get("name") == "" else st.query_params.get("name")
    wanted = wanted if wanted in known else next(iter(known))
    names = [NEW, *list(known)[:-1]]
    name = st.selectbox(
        "Setup",
        names,
        names.index(wanted),
        format_func=lambda each: each if each == NEW else f"{each} · {core.setups.kind_of(known[each])}",
        key=f"setup {wanted} {len(names)}",
    )
    if name != wanted:
        st.query_params["name"] = "" if name == NEW else name
        st.rerun()
    return known[name]


def _atrs(label: str, value: float | None, key: str) -> float | None:
    given = float(value) if value else None
    return st.number_input(label, value=given, step=0.5, format="%g", placeholder="None", key=key)


def _exit_plan(plan: core.setups.ExitPlan, key: str) -> core.setups.ExitPlan:
    """Refused if it makes no sense."""
    left, right = st.columns(2, gap="xsmall")
    with left:
        stop = st.number_input("Stop, in ATRs", value=float(plan.stop), step=0.5, format="%g", key=f"stop {key}")
        trail = _atrs("Trail by, in ATRs", plan.trail, f"trail {key}")
    with right:
        target = _atrs("Target, in ATRs", plan.target, f"target {key}")
        hold = st.number_input("Most days to hold", value=plan.hold, step=1, key=f"hold {key}")
    exit_when = st.text_input(
        "Also leave when", plan.exit_when, placeholder="Optional, such as close < ema(close, 20)", key=f"exit {key}"
    )
    if exit_when.strip():
        condition = core.setups.parse_condition(exit_when)
        markup.show(markup.quiet(condition.reading))
        exit_when = condition.text
    return core.setups.ExitPlan(stop, target or None, hold, trail or 0, exit_when.strip())


def _save(draft: core.setups.Definition, *, replacing: bool) -> None:
    workspace = session.workspace()
    saved = core.setups.save_setup(workspace, draft, replacing=replacing)
    st.query_params["name"] = saved.name
    missing = core.setups.missing_series(workspace, saved)
    session.done(f"Saved {saved.label}. It is now on the Scan and the Desk.", *filter(None, [missing]))


def _ask_to_remove(setup: core.setups.Definition) -> None:
    workspace = session.workspace()
    confirm.ask(
        "Remove this setup?",
        [f"{setup.name} will leave the Scan and the Desk, with its replayed lessons. Your trades keep its name."],
        "Remove it",
        lambda: f"Removed {core.setups.remove_setup(workspace, setup.name).name}.",
    )


def _saving(chosen: core.setups.Definition, draft: core.setups.Definition | None, key: str) -> None:
    suggested = f"my {chosen.name}" if core.setups.kind_of(chosen) == "built-in" else chosen.name
    with st.form(f"save {key}", border=False):
        name = st.text_input("Name", suggested, max_chars=40, key=f"name {key}").strip()
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save" if chosen.is_saved else "Save to my setups", type="primary")
            is_removed = chosen.is_saved and st.form_submit_button("Remove")
    if is_saved:
        with markup.refusals():
            if draft is None:
                raise core.Refusal("It needs a condition and an exit plan that can be read, before it is saved.")
            _save(replace(draft, name=name), replacing=chosen.is_saved and name.casefold() == chosen.name.casefold())
    if is_removed:
        _ask_to_remove(chosen)
    if chosen.is_saved:
        st.caption("A change is saved as a new version, with a record of its own. Another name saves a copy.")


def _earlier_versions(setup: core.setups.Definition) -> None:
    if earlier := core.setups.versions_of(session.workspace(), setup.name)[:-1]:
        with st.expander("Earlier versions", type="compact"):
            rows = (
                (f"v{each.version}", markup.stacked(each.when, markup.quiet(f"{each.side}, {each.plan}")))
                for each in reversed(earlier)
            )
            markup.show(markup.table(rows))


def show() -> core.setups.Definition | None:
    """Returns the setup as edited, if it can be read."""
    chosen = _choose()
    key = f"{chosen.label} {chosen.side} {chosen.is_saved}"
    condition = condition_editor.edit(f"when {key}", chosen.when, "Enter when")
    default = next(name for name, side in SIDES.items() if side is chosen.side)
    side = st.segmented_control(
        "Side", list(SIDES), default=default, required=True, label_visibility="collapsed", key=f"side {key}"
    )
    draft = None
    with markup.refusals():
        plan = _exit_plan(chosen.plan, key)
        if condition:
            draft = replace(chosen, side=SIDES[side], when=condition.text, plan=plan)
    _saving(chosen, draft, key)
    if chosen.is_saved:
        _earlier_versions(chosen)
    return draft
