"""The Desk in blind practice, and the score at its end."""

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.desk import board, hypothesis
from app.widgets.shared import confirm, practice_clock
from core import formats

SIDES = {"Long": core.Side.LONG, "Short": core.Side.SHORT}


def offer(label: str = "Blind practice") -> None:
    workspace, book = session.workspace(), session.book()
    hint = "Trade a random share from a random date, with its name, the dates and the verdict hidden."
    if st.button(label, help=hint, key=f"blind from {book.name}"):
        try:
            started = confirm.once(f"blind {book.name}", lambda: core.blind_practice.start(workspace, book))
        except core.Refusal as refusal:
            session.done(str(refusal))
        session.open_book(started.name)
        st.query_params.pop("symbol", None)
        session.done()


def _has_decided(analysis: core.Analysis) -> bool:
    """Whether the trader has taken or skipped today, on either side."""
    workspace, book, trade = session.workspace(), session.book(), analysis.standpoint.trade
    if trade and trade.decided_on == analysis.snapshot.day:
        return True
    symbol = analysis.snapshot.symbol
    cases = (core.analyze(workspace, symbol, book.name, side=each, memory=False, services=False) for each in core.Side)
    return any(core.desk.skipped(workspace, each) for each in cases)


def desk(blind: core.blind_practice.Session) -> None:
    """Memory is off for the ticket, whose size would otherwise give the verdict away."""
    workspace, book = session.workspace(), session.book()
    day = core.blind_practice.day_number(workspace, blind, workspace.date_in(book))
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.container()
        side = st.segmented_control("Side", list(SIDES), default="Long", required=True, label_visibility="collapsed")
        hint = "Open trades run on as they stand."
        if st.button("Finish and reveal", type="secondary" if day < core.blind_practice.DAYS else "primary", help=hint):
            core.blind_practice.finish(workspace, book)
            st.query_params["symbol"] = blind.symbol
            session.done()
        if day < core.blind_practice.DAYS:
            practice_clock.next_day(blind.symbol)
    analysis = core.analyze(workspace, blind.symbol, book.name, side=SIDES[side], memory=False, services=False)
    change = analysis.snapshot.change
    with title:
        markup.show(
            markup.tag("span", f"Blind practice, day {day} of {core.blind_practice.DAYS}", style="big"),
            f"Closed at {formats.number(analysis.snapshot.close)}",
            markup.signed(formats.percent(change, 2, signed=True), change),
        )
    has_decided = _has_decided(analysis)
    closed = "You have decided for today. Press Next day." if has_decided else ""
    if day >= core.blind_practice.DAYS:
        closed = "That was the last day. Press Finish and reveal."
    board.show(analysis, instead_of_a_ticket=closed)
    if has_decided:
        markup.show(markup.tag("b", "The Desk would have said:"))
        hypothesis.hypothesis(core.analyze(workspace, blind.symbol, book.name, services=False))


def _result(score: core.blind_practice.Score) -> str:
    if not score.trades:
        return "No trade closed, so there is nothing to score."
    made = f"Your {formats.count(len(score.trades), 'trade')} came to {formats.gain(score.net)} after charges."
    difference = score.net - score.untouched
    if not difference:
        return f"{made} That is just what your plans made untouched."
    did = "added" if difference > 0 else "cost"
    return (
        f"{made} Left untouched, your plans would have made {formats.gain(score.untouched)}, "
        f"so your changes {did} {formats.rupees(abs(difference))}."
    )


def _trade_row(trade: core.Trade) -> tuple[str, ...]:
    thesis = core.paper.thesis_of(session.workspace(), trade)
    return (
        markup.link(trade.name, "trades", id=trade.id),
        f"{trade.side}, {formats.day(trade.decided_on)}",
        (thesis and thesis.setup) or "no setup",
        markup.signed(sentences.result(trade.realised, trade.r), trade.realised),
    )


def score(ended: core.blind_practice.Session) -> None:
    workspace, book = session.workspace(), session.book()
    found = core.blind_practice.score(workspace, book, ended)
    dates = f"{formats.day(ended.start)} to {formats.day(ended.ended_on or ended.start)}"
    with st.container(border=True, gap="xsmall", key="blind-score"):
        markup.show(
            markup.tag("span", f"That was {ended.symbol}, {dates}.", style="big"),
            f"The share moved {formats.percent(found.move, 1, signed=True)}.",
            markup.tag("p", _result(found)),
            f"{formats.count(found.unfinished, 'plan')} had not ended by then." if found.unfinished else "",
        )
        if found.trades:
            habits = core.journal.read_habits(workspace, book.name).habits
            seen = [markup.cited(f"{each.title}: {each.habit.count} [{each.memory.id}].") for each in habits]
            markup.show(markup.tag("b", "Habits seen."), markup.join(*seen) or "None.")
            table = markup.table(map(_trade_row, found.trades), ("Trade", "Ordered", "Setup", "Result"))
            markup.show(markup.tag("div", table, style="narrow"))
        with st.container(horizontal=True):
            offer("Practise again")
            if st.button("Done", type="primary"):
                session.open_book(core.blind_practice.leave(workspace, book))
                st.query_params.pop("symbol", None)
                session.done()
