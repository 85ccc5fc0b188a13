"""One trade: its chart, its fills and charges, its decision, its note and tags, and what can be done with it."""

import streamlit as st

import core
from app import markup, sentences, session
from app.charts import price
from app.widgets.data import questions
from app.widgets.memory import whole_memory
from app.widgets.shared import dictation, fields, practice_clock
from app.widgets.trades import (
    attention,
    change_form,
    close_form,
    corrections,
    decision_records,
    managing,
    picture,
    position_view,
    tables,
    tactics,
)
from core import formats


def _contract_note(trade: core.Trade) -> None:
    """A column for each fill, as on a broker's note."""
    fills = trade.fills
    is_long = trade.side is core.Side.LONG
    if not fills:
        markup.show(markup.quiet("Nothing has been filled, so nothing has been charged."))
        return
    head = [
        markup.join(
            f"{'Bought' if is_long == (leg == 0) else 'Sold'} {formats.day(fill.day)}",
            markup.tag("div", markup.quiet(f"{formats.number(fill.quantity, 0)} at {formats.number(fill.price)}")),
            markup.tag(
                "div",
                markup.quiet(fill.reason.label if fill.reason else "", f"({fill.origin})" if fill.is_in_doubt else ""),
            ),
        )
        for leg, fill in enumerate(fills)
    ]
    rows = [("Value", *(formats.number(fill.value) for fill in fills), "")]
    for name, total in trade.charges.lines.items():
        amounts = [*(fill.charges.lines[name] for fill in fills), total]
        rows += [(sentences.CHARGES[name], *map(formats.number, amounts))] if total else []
    totals = [*(fill.charges.total for fill in fills), trade.charges.total]
    rows.append(tuple(markup.tag("b", cell) for cell in ("Charges", *map(formats.number, totals))))
    markup.show(markup.table(rows, ("₹", *head, "Total"), numeric_from=1))


def _first_plan(trade: core.Trade) -> str:
    plan = trade.first_plan
    if plan is None:
        return ""
    levels = f"{core.paper.levels_in_words(plan.stop, plan.target).capitalize()}, {formats.count(plan.hold, 'day')}"
    return "; ".join([levels, *plan.tactics.in_words(trade.reference)])


def _changes(trade: core.Trade, book: core.Book) -> str:
    """With their prices, once it has entered."""
    if priced := core.paper.handling_of(session.workspace(), trade, book):
        return markup.stacked(*priced)
    return "; ".join(
        f"from {formats.day(change.since)}, {change}" for change in trade.amendments if not change.held_through
    )


def _facts(trade: core.Trade, book: core.Book) -> None:
    is_intraday = trade.product in ("delivery", "etf") and any(fill.day == trade.fills[0].day for fill in trade.exits)
    moved = core.paper.excursion_of(session.workspace(), trade)
    gross = "" if trade.gross_pnl is None else f"({formats.rupees(trade.gross_pnl, 2, signed=True)} before charges)"
    rows = {
        "Result": markup.join(tables.result(trade), markup.quiet(gross)) if gross else "",
        "So far": " ".join(sentences.sale_line(trade, fill) for fill in trade.exits) if trade.is_working else "",
        "Setup": trade.setup or "",
        "Booked as": (trade.product.title() if trade.contract else trade.product.label)
        + (", billed as intraday for what left on the first day" if is_intraday else ""),
        "Held": formats.count(trade.days_held, "day") + (f", of at most {trade.hold}" if trade.hold else "")
        if trade.entry
        else "",
        "1 R": f"{formats.rupees(trade.risk)}, to a stop of {formats.number(trade.risk_stop or 0)}"
        if trade.risk
        else "No stop is known",
        "Furthest in profit and loss": " and ".join(formats.percent(each, 1, signed=True) for each in moved)
        + " while held"
        if moved
        else "",
        "First plan": _first_plan(trade),
        "Changes": _changes(trade, book),
        "Dividends": "; ".join(
            f"{formats.rupees(each.amount, 2)} on {formats.day(each.day)}" for each in trade.payouts
        ),
    }
    markup.show(markup.table((markup.quiet(name), value) for name, value in rows.items() if value))


def _set_stop(trade: core.Trade, lots: list[core.Trade], stop: float | None) -> None:
    """It is also the stop of each other lot that shared the old one, unless that lot was entered beyond it."""
    core.tradebook.set_stop(session.workspace(), trade.id, stop)
    for lot in lots:
        is_within = stop is None or lot.side.sign * (float(lot.cost) - stop) > 0
        if (lot.kind, lot.traded_as, lot.stop) == (trade.kind, trade.traded_as, trade.stop) and is_within:
            core.tradebook.set_stop(session.workspace(), lot.id, stop)


def _note_and_tags(trade: core.Trade, lots: list[core.Trade]) -> None:
    workspace = session.workspace()
    tags = core.paper.tags_of(workspace, trade.id)
    key = f"own {session.note_key(trade)}" if trade.is_working else session.note_key(trade)
    dictation.into(key, trade.note, "Speak a note")
    with st.form("note-and-tags", border=False):
        note = st.text_area("Your note", trade.note, height=80, key=key, help="Its lesson carries it.")
        chosen = tactics.tag_picker(tags, session.key("tags", trade.id, tags))
        setup = tactics.setup_picker(trade.setup, session.key("setup", trade.id, trade.setup))
        is_unplanned = trade.kind in (core.TradeKind.IMPORTED, core.TradeKind.PAST) and not trade.first_plan
        takes_a_stop = is_unplanned and not any(lot.is_working or lot.amendments for lot in lots) and trade.exit
        if takes_a_stop:
            had = float(trade.stop) if trade.stop else None
            stop = fields.optional_number("Your stop, which gives it an R", had, session.key("stop", trade.id, had))
        if st.form_submit_button("Save the note and tags"):
            with markup.refusals():
                if takes_a_stop:
                    _set_stop(trade, lots, stop)
                core.paper.set_note(workspace, trade.id, note)
                core.paper.set_tags(workspace, trade.id, chosen)
                core.paper.set_setup(workspace, trade.id, setup)
                session.done("Saved.")


def _actions(
    trade: core.Trade, lots: list[core.Trade], book: core.Book, holding: core.paper.Holding | None
) -> list[price.Level]:
    """Returns the levels for its chart."""
    workspace = session.workspace()
    lesson = core.lesson_of(workspace, lots[0].id if trade.kind is core.TradeKind.IMPORTED else trade.id)
    prices = trade.cost, trade.stop, trade.target, trade.tactics.first_target
    levels = list(map(price.Level, ("Entry", "Stop", "Target", "First target"), prices))
    if holding:
        position_view.standing(holding)
        levels = managing.show(holding.as_one_trade, book)
    elif trade.is_contradicted:
        attention.offer_to_settle_again(trade)
    elif obstacle := core.paper.held_up_by(workspace, book, trade):
        questions.ask_about(obstacle, trade)
    elif trade.is_working and trade.kind is core.TradeKind.PAPER:
        with st.container(border=True):
            close, change = st.tabs(["Close this trade", "Move the stop or target"])
            with close:
                close_form.show(trade, book)
            with change:
                change_form.show(trade)
    elif trade.is_working and trade.kind is core.TradeKind.PLAN:
        markup.notice("Type its fill, or cancel it, under “Waiting for a fill at your broker” below.")
    elif trade.is_working:
        markup.notice("Only candles move a plan that you passed on.")
    elif lesson and trade.exit:
        if core.paper.has_guessed_exit(trade):
            corrections.own_exit(trade)
        whole_memory.show(lesson)
        if trade.book == book.name and book.is_practice and st.button("Jump to the next similar day", type="primary"):
            practice_clock.jump(trade.symbol, core.paper.Jump.SIMILAR_DAY, then="desk")
    if trade.is_own:
        if not (trade.is_working or holding):
            _note_and_tags(trade, lots)
        else:
            with st.expander("Note and tags"):
                _note_and_tags(trade, lots)
        corrections.show(trade)
    if trade.underlying in core.symbols(workspace) and st.button(f"Open {trade.underlying} on the Desk"):
        session.done(then="desk", symbol=trade.underlying)
    return levels


def show(trade: core.Trade, book: core.Book) -> None:
    position = core.journal.position_of(session.workspace(), trade)
    lots = position.lots if position else [trade]
    if position and len(lots) > 1:
        markup.show(markup.tag("span", position_view.headline(position), style="big"))
    else:
        markup.show(markup.tag("span", sentences.trade_line(trade), style="big"))
    with st.container():
        if session.changed_elsewhere(trade):
            markup.notice("This trade has changed since it was shown, so nothing was done. Look again.", kind="warning")
    left, right = st.columns([1.3, 1])
    is_real = trade.kind is core.TradeKind.IMPORTED and trade.book == book.name
    holding = core.paper.holding_of(session.workspace(), book, trade) if is_real else None
    with right:
        # What can be done with a trade that is still working comes first.
        above, actions, below = st.container(), st.container(), st.container()
        with actions:
            levels = _actions(trade, lots, book, holding)
        lesson = core.lesson_of(session.workspace(), trade.id)
        has_reflection = lesson and lesson.status is core.MemoryStatus.ACTIVE and not trade.is_contradicted
        if position and not has_reflection:  # which draws the parts itself
            with below if holding or (trade.is_working and trade.first_plan) else above:
                position_view.parts(position)
    with left:
        shown = holding.lead if holding else trade
        rows = core.prices.candles_around(session.workspace(), shown, book, lots)
        if rows.empty:
            why = (
                "An option's prices are not kept"
                if trade.product == "options"
                else "No prices are stored for its dates"
            )
            markup.notice(f"{why}, so there is no chart.")
        else:
            price.price_chart(rows, levels, lots, symbol=shown.symbol, series=trade.name, height="29rem", is_whole=True)
        if position and len(lots) > 1:
            position_view.lots(position, trade)
        facts, note, decided, *pictured = st.tabs(
            ["Facts", "Fills and charges", "The decision", *(["Picture"] if trade.is_own else [])]
        )
        for tab in pictured:
            with tab:
                picture.show(trade)
        with facts:
            _facts(trade, book)
        with note:
            _contract_note(trade)
        with decided:
            decision_records.show(trade)
