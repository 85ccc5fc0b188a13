"""A condition, typed or pasted, built from rows of choices, or described in words. All three end as text."""

import streamlit as st

import core
from app import markup, session

TYPED, ROWS, WORDS = "Type or paste", "Choose", "Describe"
CHOICES = (
    *("close", "open", "high", "low", "volume", "close[1]", "high[1]", "low[1]", "change(1)", "gap"),
    *(f"sma(close, {days})" for days in (20, 50, 200)),
    *(f"ema(close, {days})" for days in (9, 20, 50)),
    *("highest(high, 20)[1]", "highest(high, 252)[1]", "lowest(low, 20)[1]", "sma(volume, 20)", "sma(volume, 20) * 2"),
    *("rsi(14)", "rsi(2)", "adx(14)", "supertrend(10, 3)", "macd(12, 26, 9)", "macd_signal(12, 26, 9)"),
    *("upper_band(20, 2)", "lower_band(20, 2)", "weekly close", "weekly rsi(14)", "monthly rsi(14)"),
    *("nifty close", "nifty sma(close, 200)", "vix close", "0", "10", "20", "30", "50", "60", "70"),
)
FIRST_ROW = ("close", ">", "sma(close, 50)")


def _replace(key: str, text: str) -> None:
    """Every control is drawn afresh, from the new text."""
    st.session_state[key] = text
    st.session_state[f"{key} drawn"] = st.session_state.get(f"{key} drawn", 0) + 1
    st.rerun()


def _joined(rows: list[tuple[str, str, str]]) -> str:
    return " and ".join(" ".join(row) for row in rows)


def _value(label: str, value: str, key: str) -> str:
    options = list(dict.fromkeys([*CHOICES, value]))
    named = core.setups.value_in_words
    return st.selectbox(
        label, options, options.index(value), named, key, accept_new_options=True, label_visibility="collapsed"
    )


def _rows(key: str, drawn: str, text: str) -> bool:
    """Whether every row can be read."""
    try:
        rows = core.setups.parse_condition(text).rows if text.strip() else []
    except core.Refusal:
        st.caption(f"Mend it under “{TYPED}” first.")
        return True  # the reading below says what is wrong
    if rows is None:
        st.caption(f"This is more than a list of comparisons that must all hold. Change it under “{TYPED}”.")
        return True
    is_readable = True
    signs = list(core.setups.COMPARISONS)
    for place, (left, sign, right) in enumerate(rows):
        with st.container(border=True, gap="xsmall"):
            chosen = _value(f"Value {place + 1}", left, f"left {place} {drawn}")
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                label, shown = f"Comparison {place + 1}", core.setups.sign_in_words
                how = st.selectbox(
                    label,
                    signs,
                    signs.index(sign),
                    shown,
                    f"sign {place} {drawn}",
                    width=140,
                    label_visibility="collapsed",
                )
                other = _value(f"Compared with {place + 1}", right, f"right {place} {drawn}")
                if st.button("Drop", type="tertiary", key=f"drop {place} {drawn}"):
                    _replace(key, _joined([*rows[:place], *rows[place + 1 :]]))
            if (chosen, how, other) != (left, sign, right):
                edited = _joined([*rows[:place], (chosen, how, other), *rows[place + 1 :]])
                with markup.refusals():
                    _replace(key, core.setups.parse_condition(edited).text)
                is_readable = False
    if st.button("Add a row", key=f"add {drawn}"):
        _replace(key, _joined([*rows, FIRST_ROW]))
    return is_readable


def _described(key: str, drawn: str) -> None:
    words = st.text_area("In your own words", placeholder="A pullback to the 20 EMA in an uptrend", key=f"words {key}")
    if not words.strip():
        return
    with markup.refusals():
        with st.spinner("Asking Groq"):
            described = core.setups.describe(session.workspace(), words)
        if described.left_out:
            markup.notice(f"Groq could not express: {described.left_out}", kind="warning")
        if described.condition is None:
            raise core.Refusal("Groq found no condition on daily candles in that.")
        markup.show("Groq reads that as:", markup.tag("b", described.condition.reading))
        if st.button("Use this condition", type="primary", key=f"use {drawn}"):
            _replace(key, described.condition.text)


def _read_back(key: str, drawn: str) -> core.setups.Condition | None:
    text = st.session_state[key]
    if not text.strip():
        return None
    try:
        condition = core.setups.parse_condition(text)
    except core.Refusal as refusal:
        markup.notice(str(refusal), kind="error")
        can_leave_out = isinstance(refusal, core.setups.CannotCompute) and refusal.can_leave_out
        if can_leave_out and st.button("Leave that out", key=f"leave out {drawn}"):
            _replace(key, core.setups.parse_condition(text, leave_out=True).text)
        return None
    markup.show(markup.tag("i", condition.reading))
    for note in condition.notes:
        markup.notice(note, kind="warning")
    return condition


def edit(key: str, text: str, label: str) -> core.setups.Condition | None:
    """Starts from `text`. Returns the condition as it now stands, or None if it is empty or cannot be read."""
    st.session_state.setdefault(key, text)
    drawn = f"{key} {st.session_state.get(f'{key} drawn', 0)}"
    ways = [TYPED, ROWS, *([WORDS] if session.workspace().groq else [])]
    way = st.segmented_control(label, ways, default=TYPED, required=True, key=f"way {key}")
    if way == ROWS:
        if not _rows(key, drawn, st.session_state[key]):
            return None
    elif way == WORDS:
        _described(key, drawn)
    else:
        st.session_state.setdefault(f"typed {drawn}", st.session_state[key])
        st.session_state[key] = st.text_area(
            label,
            placeholder="close > sma(close, 50) and rsi(2) < 10, or a Chartink scan clause",
            height=110,
            label_visibility="collapsed",
            key=f"typed {drawn}",
        )
    return _read_back(key, drawn)


def exit_condition(text: str, key: str) -> str:
    """An optional condition on which a trade leaves, read back. Refused if it cannot be read."""
    example = "Optional, such as close < ema(close, 20)"
    typed = st.text_input("Also leave when", text, placeholder=example, key=key, persist_state="session")
    if not typed.strip():
        return ""
    condition = core.setups.parse_condition(typed)
    markup.show(markup.quiet(condition.reading))
    for note in condition.notes:
        markup.notice(note, kind="warning")
    return condition.text
