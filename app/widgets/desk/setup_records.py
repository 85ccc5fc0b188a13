"""Each setup's meaning and record."""

import streamlit as st

import core
from app import markup, session
from core import formats


def rate(of: core.BaseRate | None) -> str:
    if of is None:
        return markup.quiet("None yet")
    mean, won = of.mean_r, f"{formats.count(of.count, 'trade')}, {of.won.mean:.0%} won"
    result = formats.r_multiple(mean.mean)
    if of.is_thin:
        return markup.stacked(result, markup.quiet(f"{won}: too few to lean on"))
    is_clear = of.clearly_pays or of.clearly_loses
    return markup.stacked(
        markup.join(markup.signed(result, mean.mean) if is_clear else result, markup.quiet(f"({mean.ends()})")),
        markup.quiet(won),
    )


def from_the_account(symbol: str) -> tuple[str, int] | None:
    """The setup in the address and the quantity that its account buys, where one of the Scan's orders led here."""
    name = st.query_params.get("setup")
    if name and st.query_params.get("sized") == "account":
        workspace, book = session.workspace(), session.book()
        try:
            return name, core.setups.quantity_to_buy(workspace, name, symbol, book)
        except core.Refusal as refusal:
            if symbol not in core.funds(workspace, book).tied_up:  # or else it has been placed, which the Desk shows
                markup.notice(str(refusal), "The ticket below is not that order.", kind="warning")
    return None


def choose(symbol: str, side: core.Side | None) -> str | None:
    """Which setup to judge, where the trader's own, or the one in the address, holds beside another."""
    linked = st.query_params.get("setup")
    choices = core.desk.setups_to_choose_from(session.workspace(), symbol, session.book(), side, linked)
    if not choices:
        return None
    key = session.key("judged as", symbol, choices)
    return st.selectbox("Setup", choices, label_visibility="collapsed", width=200, key=key)


def show(analysis: core.Analysis) -> None:
    snapshot = analysis.snapshot
    rows = (
        (
            markup.stacked(
                markup.join(
                    markup.tag(
                        "b",
                        markup.link(
                            f"{each.setup.side} {each.setup.label}", "setups", name=core.setups.title(each.setup)
                        ),
                    ),
                    markup.chip("today", "done") if each.setup in snapshot.holding else "",
                ),
                markup.quiet(each.meaning),
            ),
            *map(rate, (each.here_and_now, each.here, each.now)),
        )
        for each in core.desk.read_setup_records(session.workspace(), analysis)
    )
    markup.show(
        markup.table(
            rows,
            (
                "Setup",
                f"{snapshot.symbol}, markets like this",
                f"{snapshot.symbol}, any market",
                "Any instrument, markets like this",
            ),
        )
    )
    st.caption(
        f"The market now: {snapshot.regime.broad}. Mean results after charges, with 95% intervals. Among so many "
        "figures, one or two will look good by chance. The chart's Indicators can mark where each began."
    )
