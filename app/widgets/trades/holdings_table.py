"""A real book's open positions in one table, where stops and targets are typed in."""

from dataclasses import asdict, replace
from typing import Any

import pandas as pd
import streamlit as st

import core
from app import markup, sentences, session
from app.charts.common import GAIN, LOSS
from app.widgets.shared import form_keys
from app.widgets.trades import warning
from core import formats

FORM = "holdings"
EDITED = {"Stop": "stop", "Target": "target", "Trail, ATRs": "trail_atrs"}  # a column, and its field in a Change


def _state(holding: core.paper.Holding) -> str:
    if holding.waits_at:
        return f"Was {formats.day(holding.waits_at.day)} a split?"
    if holding.broken:
        return f"Stop broken on {formats.day(holding.broken.day)}"
    if holding.is_past_stop:
        return "Stop broken"
    if holding.stop is None:
        return "No stop"
    if not holding.is_priced:
        return "No prices"
    if holding.lead.target_reached(holding.last):
        return "Target reached"
    return f"Stop {formats.percent(float(abs(holding.stop / holding.last - 1)), 1)} away"


def _row(holding: core.paper.Holding, *, names_account: bool) -> dict[str, object]:
    account = f" ({holding.lead.account})" if names_account else ""
    return {
        "Position": holding.symbol + account,
        "Quantity": holding.lead.side.sign * holding.quantity,
        "Cost": float(holding.cost),
        "Last": float(holding.last) if holding.is_priced else None,
        "So far": formats.gain(float(holding.gain)) if holding.is_priced else "",
        "Stop": holding.stop and float(holding.stop),
        "Target": holding.target and float(holding.target),
        "Trail, ATRs": holding.lead.tactics.trail_atrs or None,
        "State": _state(holding),
    }


def _colour(gain: object) -> str:
    return {"+": f"color: {GAIN}", "\N{MINUS SIGN}": f"color: {LOSS}"}.get(str(gain)[:1], "")


def _edited(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    """`rows` are indexed by the trade that a click opens."""

    def open_it() -> None:
        st.query_params["id"] = str(rows.index[st.session_state[f"open {key}"]["row"]])

    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {
        "Position": st.column_config.ButtonColumn(
            type="tertiary", alignment="left", on_click=open_it, key=f"open {key}"
        ),
        "Cost": number(format="%,.2f"),
        "Last": number(format="%,.2f"),
        "So far": st.column_config.TextColumn(alignment="right", help="On what you hold, before charges."),
        "Stop": number(format="%,.2f"),
        "Target": number(format="%,.2f"),
        "Trail, ATRs": number(format="%g", help="After each close the stop follows at this distance, and never back."),
    }
    return st.data_editor(
        rows.style.map(_colour, subset=["So far"]),
        column_config=columns,
        disabled=[name for name in rows.columns if name not in EDITED],
        hide_index=True,
        height="content",
        placeholder="",
        key=key,
    )


def _asked(holding: core.paper.Holding, before: dict[Any, Any], after: dict[Any, Any]) -> core.orders.Change:
    """An emptied trail is turned off. An emptied stop or target stays."""
    changes: dict[str, Any] = {}
    for column, name in EDITED.items():
        if pd.notna(after[column]) and after[column] != before[column]:
            changes[name] = float(after[column])
        elif pd.isna(after[column]) and pd.notna(before[column]) and name == "trail_atrs":
            changes[name] = 0
        elif pd.isna(after[column]) and pd.notna(before[column]):
            stays = f"{holding.symbol} keeps its {name} of {formats.number(before[column])}"
            markup.notice(f"{stays}: a {name} can be moved, but not taken away.")
    return core.orders.Change(**changes)


def _checked(changes: dict[int, core.orders.Change], names: dict[int, str], key: str) -> dict[int, core.paper.Concerns]:
    """Shows each one's refusal or warning. Those that are refused are left out."""
    found = {}
    for number, asked in changes.items():
        try:
            found[number] = concerns = core.orders.check_change(session.workspace(), number, asked)
        except core.Refusal as refusal:
            name = "" if names[number] in str(refusal) else f"{names[number]}: "
            markup.notice(f"{name}{refusal}", kind="error")
            continue
        if word := core.orders.broken_already(session.workspace(), concerns.outcome):
            markup.notice(word, kind="warning")
        if concerns.warnings or concerns.breaches:
            markup.show(markup.tag("b", names[number]))
            warning.show(concerns, f"holding-{number} {key}")
    return found


def _save(changes: dict[int, core.orders.Change], concerns: dict[int, core.paper.Concerns]) -> None:
    workspace, saved, warnings = session.workspace(), [], []
    with workspace.store.write():
        for number, asked in changes.items():
            changed = core.amend_trade(workspace, number, override=bool(concerns[number].breaches), **asdict(asked))
            saved.append(sentences.amendment_line(changed))
            warnings += core.orders.after_change(workspace, changed)
    form_keys.retire(FORM)
    session.done(saved[0] if len(saved) == 1 else f"Saved {len(saved)} changes.", *warnings)


def _choices(changes: dict[int, core.orders.Change], names: dict[int, str], key: str) -> None:
    reason = st.text_input("Why the change?", key=f"why {key}", placeholder="Optional. It is kept in the lesson.")
    changes = {number: replace(asked, reason=reason) for number, asked in changes.items()}
    concerns = _checked(changes, names, key)
    warned = [each for each in concerns.values() if each.warnings or each.breaches]
    label = "Save the change" if len(concerns) < 2 else f"Save {len(concerns)} changes"
    if warned:
        label = "Override my rule" if any(each.breaches for each in warned) else "Save anyway"
    with st.container(horizontal=True, gap="xsmall"), markup.refusals():
        # A click made before a refusal or a warning was drawn reaches no button.
        shown = f"{list(concerns)}{''.join(map(warning.signature, warned))}"
        is_refused = len(concerns) < len(changes)
        if st.button(label, f"save {key}{shown}", type="secondary" if warned else "primary", disabled=is_refused):
            _save(changes, concerns)
        if st.button("Keep them as they were", f"keep {key}", type="primary" if warned else "secondary"):
            for each in warned:
                warning.heed(each)
            form_keys.retire(FORM)
            session.done("Kept as they were.")


def show(holdings: list[core.paper.Holding]) -> None:
    names_account = len({holding.lead.account for holding in holdings}) > 1
    ids = [holding.lead.id for holding in holdings]
    rows = pd.DataFrame([_row(holding, names_account=names_account) for holding in holdings], ids)
    rows = rows.astype(dict.fromkeys(["Last", *EDITED], float))
    # Edits are kept by a row's place, so they must not outlive the rows that they were made in.
    key = session.key(form_keys.current(FORM), ids, rows[list(EDITED)].to_csv())
    before, after = rows.to_dict("index"), _edited(rows, key).to_dict("index")
    asked = {each.lead.id: _asked(each, before[each.lead.id], after[each.lead.id]) for each in holdings}
    if changes := {number: change for number, change in asked.items() if change != core.orders.Change()}:
        _choices(changes, {holding.lead.id: holding.symbol for holding in holdings}, key)
    else:
        st.caption("Type a stop or a target into its cell. Click a name for its chart, or to close it.")
