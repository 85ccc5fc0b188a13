"""A setup's plan and picking, as boxes. What most plans lack is folded away, and a box left alone changes nothing."""

from typing import Any

import streamlit as st

import core
from app.widgets.shared import condition_editor

EntryKind, Period, Plan = core.setups.EntryKind, core.setups.Period, core.setups.Plan
NEXT_OPEN, ABOVE, BELOW = "At the next open", "Above a level", "Below a level"
RHYTHMS = {"On each signal": None, "Weekly": Period.WEEKLY, "Monthly": Period.MONTHLY}
NAMED = {
    "": "None",
    "high": "The day's high",
    "low": "The day's low",
    "lowest(low, 10)": "10-day swing low",
    "highest(high, 10)": "10-day swing high",
}
ENTRIES = {ABOVE: ("high", "highest(high, 10)", "0.5%", "1"), BELOW: ("low", "lowest(low, 10)", "0.5%", "1")}
STOPS = ("", "1.5", "2", "3", "5%", "8%")
SWINGS = {core.Side.LONG: ("low", "lowest(low, 10)"), core.Side.SHORT: ("high", "highest(high, 10)")}
TARGETS = ("", "1R", "2R", "3R", "3", "6", "10%", "20%")
TRAILS = ("", "2", "3", "4", "10%", "1R")
RANKS = {
    "change(126)": "Six months' gain",
    "change(252)": "A year's gain",
    "change(252) / stdev(change(1), 252)": "A year's gain, for its volatility",
    "volume / sma(volume, 50)": "Volume, against its average",
    "0 - rsi(2)": "Lowest RSI(2)",
}
HOW_TO_TYPE = "Or type your own: 2 (ATRs), 5%, 2R or lowest(low, 10)."


def _named(text: str) -> str:
    return (NAMED | RANKS).get(text, f"{text} ATR" if text.replace(".", "").isdigit() else text)


def _choose_or_type(label: str, text: str, ready: tuple[str, ...], key: str) -> str:
    options = list(dict.fromkeys([*ready, text]))
    typed = st.selectbox(
        label,
        options,
        options.index(text),
        _named,
        f"{label} {key}",
        accept_new_options=True,
        persist_state="session",
    )
    return typed or ""


def _optional(label: str, value: float | None, key: str, **more: Any) -> Any:
    """Streamlit lets a number be cleared only if it is given no value of its own."""
    st.session_state.setdefault(f"{label} {key}", value)
    return st.number_input(label, value=None, key=f"{label} {key}", persist_state="session", **more)


def _is_above(side: core.Side, entry: core.setups.EntryKind) -> bool:
    return (entry is EntryKind.STOP) == (side is core.Side.LONG)


def _entry(chosen: core.setups.Definition, side: core.Side, key: str) -> tuple[core.setups.EntryKind, str, int]:
    """Its kind, its level as typed, and the days for which it stands."""
    plan, ways = chosen.plan, [NEXT_OPEN, ABOVE, BELOW]
    saved_way = NEXT_OPEN if plan.entry_at is None else ABOVE if _is_above(chosen.side, plan.entry) else BELOW
    way = st.selectbox("Entry", ways, ways.index(saved_way), key=f"entry {key}", persist_state="session")
    if way == NEXT_OPEN:
        return EntryKind.NEXT_OPEN, "", plan.expiry
    left, right = st.columns(2, gap="xsmall")
    with left:
        text = core.setups.as_typed(plan.entry_at) if way == saved_way else ENTRIES[way][0]
        level = _choose_or_type("Level", text, ENTRIES[way], f"{way} {key}")
    days = right.number_input("Stands for, days", value=plan.expiry, key=f"expiry {key}", persist_state="session")
    return EntryKind.STOP if _is_above(side, EntryKind.STOP) == (way == ABOVE) else EntryKind.LIMIT, level, days


def _level(typed: str, saved: Any, name: str) -> Any:
    """The saved one itself if its box is unchanged, since the box rounds it."""
    return saved if typed == core.setups.as_typed(saved) else core.setups.level_in(typed, name)


def plan(chosen: core.setups.Definition, side: core.Side, is_rotation: bool, key: str) -> core.setups.Plan:
    """Refused if it makes no sense. Every box is drawn before any is read, so that a slip hides none."""
    saved, as_typed = chosen.plan, core.setups.as_typed
    entry, entry_at, expiry = (EntryKind.NEXT_OPEN, "", saved.expiry) if is_rotation else _entry(chosen, side, key)
    left, right = st.columns(2, gap="xsmall")
    with left:
        stop = _choose_or_type("Stop", as_typed(saved.stop), (*STOPS, *SWINGS[side]), key)
        trail = _choose_or_type("Trail by", as_typed(saved.trail), TRAILS, key)
    with right:
        target = _choose_or_type("Target", as_typed(saved.target), TARGETS, key)
        days = None if saved.hold == core.setups.UNTIL_SOLD else saved.hold
        hold = _optional("Most days to hold", days, key, step=1, placeholder="No limit")
    st.caption(HOW_TO_TYPE)
    has_more = bool(saved.first_target or saved.break_even_r or saved.exit_when)
    with st.expander("Part exit, break-even, exit condition", has_more, type="compact", key=f"more exits {key}"):
        left, right = st.columns(2, gap="xsmall")
        with left:
            first_target = _choose_or_type("Part exit at", as_typed(saved.first_target), TARGETS, key)
        percent = right.number_input(
            "How much, %",
            value=saved.first_share * 100,
            step=5.0,
            format="%g",
            disabled=not first_target,
            key=f"part {key}",
            persist_state="session",
        )
        saved_r = float(saved.break_even_r) or None
        break_even = _optional("Stop to break-even after, R", saved_r, key, step=0.5, format="%g", placeholder="Never")
        exit_when = condition_editor.exit_condition(saved.exit_when, f"exit {key}")
    return Plan(
        stop=_level(stop, saved.stop, "stop"),
        target=_level(target, saved.target, "target"),
        hold=core.setups.UNTIL_SOLD if hold is None else hold,
        trail=saved.trail if trail == as_typed(saved.trail) else core.setups.distance_in(trail) or 0,
        exit_when=exit_when,
        entry=entry,
        entry_at=_level(entry_at, saved.entry_at, "entry"),
        expiry=expiry,
        first_target=_level(first_target, saved.first_target, "part exit"),
        first_share=saved.first_share if percent == saved.first_share * 100 or not first_target else percent / 100,
        break_even_r=break_even or 0,
    )


def rebalance(saved: core.setups.Picking, key: str) -> core.setups.Period | None:
    names = list(RHYTHMS)
    default = next(name for name in names if RHYTHMS[name] is saved.rebalance)
    label = "Trade on each signal, or rebalance"
    return RHYTHMS[
        st.segmented_control(label, names, default=default, required=True, key=f"rhythm {key}", persist_state="session")
    ]


def picking(saved: core.setups.Picking, period: core.setups.Period | None, key: str) -> core.setups.Picking:
    """Refused if the rank cannot be read."""
    rank_by = _choose_or_type("Rank by, highest first", saved.rank_by, ("", *RANKS), key).strip()
    if rank_by.lower() == "none":
        rank_by = ""
    keep = None
    if period and rank_by:
        keep = _optional("Keep while among the best", saved.keep, key, step=5, placeholder="As many as the positions")
    if rank_by:
        try:
            rank_by = core.setups.parse_value(rank_by).text
        except core.Refusal as refusal:
            raise core.Refusal(f"The rank must be a value, such as change(126). {refusal}") from None
    return core.setups.Picking(rank_by, period, keep)
