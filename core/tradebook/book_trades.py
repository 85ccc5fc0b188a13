"""Keeps a tradebook's trades as its fills now match. A trade keeps its number, and what the trader added to it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from core.market import fingerprints, series
from core.market.instruments import VIX
from core.memory import thesis
from core.memory.thesis import Thesis
from core.paper import holdings, position_lessons, settlement, untouched_plans
from core.timeline import Timeline, TooLittleHistory
from core.tradebook import added_by_trader, fill_rows, matching, pairing, plan_states, questions, typed_fills
from core.tradebook.broker_fills import BrokerFill
from core.tradebook.matching import Matched, Stored
from core.tradebook.pairing import Pairing
from core.trading import books, excursions, handling_rows, plan_rows, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.handling_rows import UNTOUCHED
from core.trading.trade import Trade
from core.workspace import Workspace


@dataclass(frozen=True)
class Rematch:
    """An instrument's trades as they match, beside those that the book has. Both are by ticket."""

    symbol: str
    matched: Matched
    present: dict[str, Trade]
    keys: set[str]  # of the fills
    pairings: list[Pairing]

    def is_kept(self, ticket: str) -> bool:
        """Whether the book has this trade, with the same fills."""
        both = self.present.get(ticket), self.matched.trades.get(ticket)
        facts = [each and (each.status, [(fill.day, fill.value) for fill in each.fills]) for each in both]
        return facts[0] == facts[1]


def _line_of(workspace: Workspace, symbol: str) -> Timeline | None:
    """None if it has no prices."""
    return workspace.timeline(symbol) if symbol != VIX and series.revision(workspace.store, symbol) else None


def _market_before(line: Timeline | None, trade: Trade) -> Thesis | None:
    """The market at the close before its entry, where the candles reach that far."""
    with suppress(TooLittleHistory):
        if line and (history := line.as_of(trade.decided_on)).day == trade.decided_on:
            return Thesis.of_market(history.snapshot(), trade.side)
    return None


def add_trades(workspace: Workspace, book: Book, symbol: str, by_ticket: Mapping[str, Trade]) -> list[Trade]:
    """Stores trades that come whole, and gives them ids. Their lessons are written later. Call in a transaction."""
    if not by_ticket:
        return []
    store, last_close = workspace.store, workspace.last_close(book)
    line, candles = _line_of(workspace, symbol), series.cached(store, symbol)
    first_id = trade_rows.next_id(store, next(iter(by_ticket.values())))
    added: list[tuple[Trade, Thesis | None]] = []
    handlings = []
    for number, given in enumerate(by_ticket.values(), first_id):
        own_line = line if given.symbol == symbol else None  # an option has none
        trade, evidence = replace(given, id=number), _market_before(own_line, given)
        added.append((thesis.in_the_light_of(trade, evidence) if evidence else trade, evidence))
        handlings.append(handling_rows.as_row(trade, UNTOUCHED, untouched_plans.at_entry(own_line, trade), last_close))
    trades = [trade for trade, _ in added]
    trade_rows.insert_many(store, dict(zip(by_ticket, trades, strict=True)))
    store.insert_many("handlings", handlings)
    for trade, evidence in added:
        if evidence:
            thesis.add_evidence(store, trade, evidence)
    closed = [trade for trade in trades if trade.exit]
    store.insert_many("results", [excursions.as_row(trade, excursions.excursion(trade, candles)) for trade in closed])
    return trades


def work_out(workspace: Workspace, book: Book, symbol: str, fills: Sequence[BrokerFill]) -> Rematch:
    """Stores nothing."""
    store = workspace.store
    typed = typed_fills.load(store, book.name, symbol)
    fills = [*fills, *typed_fills.standing_in(typed, symbol, fills)]
    answers = questions.answers(store, book.name, symbol) if fills else []
    stored = Stored.of(store, symbol)
    if any(fill.derivative for fill in fills):
        stored = replace(stored, book_start=fill_rows.first_contract_day(store, book.name))
    matched = matching.match(fills, stored, answers, book, workspace.today)
    plans = plan_rows.of_symbol(store, book.name, symbol)
    pairings = pairing.pair(plans, typed, matched.trades, stored, workspace.today)
    for each in pairings:
        matched.trades.update(each.lots)
    present = trade_queries.lots_in(store, book.name, symbol)
    return Rematch(symbol, matched, present, {fill.key for fill in fills}, pairings)


def _update(workspace: Workspace, old: Trade, new: Trade, *, has_other_candles: bool) -> None:
    store = workspace.store
    trade = added_by_trader.carried_over(old, new)
    if trade.regime is None and (evidence := _market_before(_line_of(workspace, new.symbol), new)):
        thesis.add_evidence(store, trade, evidence)
        trade = thesis.in_the_light_of(trade, evidence)
    if trade == old and not has_other_candles:
        return
    trade_rows.update_terms(store, trade)
    if old.exit and not trade.exit:
        store.run("DELETE FROM results WHERE trade_id = ?", trade.id)
    settlement.save_lot(workspace, trade)


def keep(workspace: Workspace, book: Book, rematch: Rematch, candles_changed_since: date = date.max) -> None:
    """Call inside a transaction."""
    store, trades = workspace.store, rematch.matched.trades
    plan_states.seat(workspace, book, rematch.pairings, rematch.present, trades)
    gone = {ticket: trade for ticket, trade in rematch.present.items() if ticket not in trades}
    new = {ticket: trade for ticket, trade in trades.items() if ticket not in rematch.present}
    aside = trade_queries.cancelled_in(store, book.name, rematch.symbol, added_by_trader.SET_ASIDE) if new else []
    continued = added_by_trader.successors(gone, aside, new)
    for ticket, trade in continued.items():
        trade_rows.set_ticket(store, trade.id, ticket)
        del new[ticket]
    going_on = {trade.id for trade in continued.values()}
    ended = {ticket: trade for ticket, trade in gone.items() if trade.id not in going_on}
    for trade in ended.values():
        added_by_trader.set_aside(workspace, trade)
    unmeasured = excursions.without_candles(store, rematch.symbol)
    candles = series.cached(store, rematch.symbol)
    for ticket, trade in trades.items():
        if earlier := rematch.present.get(ticket) or continued.get(ticket):
            has_other_candles = trade.seen_through >= candles_changed_since or (
                earlier.id in unmeasured and excursions.are_stored(trade, candles)
            )
            _update(workspace, earlier, trade, has_other_candles=has_other_candles)
    added = add_trades(workspace, book, rematch.symbol, new)
    with_stops = [trade for trade in added if trade.stop]
    for trade in with_stops:
        settlement.save_lot(workspace, trade)  # which prices an exit beyond its stop
    if absorbed := [trade for ticket, trade in ended.items() if ticket.removesuffix(" intraday") in rematch.keys]:
        standing = trade_queries.lots_in(store, book.name, rematch.symbol).values()
        for trade in absorbed:
            added_by_trader.hand_on(workspace, trade, standing)
    holdings.keep_levels(workspace, book, rematch.symbol)
    questions.keep(store, book.name, rematch.symbol, rematch.matched.questions)
    has_levels = with_stops or trade_queries.has_levels_in(store, book.name, rematch.symbol)
    are_as_added = not (rematch.present or continued or has_levels)  # and so need not be read back
    position_lessons.write_all(store, book.name, rematch.symbol, added if are_as_added else ())
    fingerprints.watch(store, rematch.symbol)


def match_in(workspace: Workspace, book: Book, symbol: str, candles_changed_since: date = date.max) -> None:
    """Matches one instrument anew from the fills that the book has. Call inside a transaction."""
    fills = fill_rows.load(workspace.store, book.name, symbol)
    keep(workspace, book, work_out(workspace, book, symbol, fills), candles_changed_since)


def follow_start(workspace: Workspace, book: Book) -> None:
    """After an import, which may have moved the start of the book's files away from a contract that was asked about."""
    asked = questions.of_book(workspace.store, book.name)
    for symbol in sorted({question.symbol for question in asked if question.may_be_closing}):
        with workspace.store.write():
            match_in(workspace, book, symbol)


def match_again(workspace: Workspace, symbol: str, since: date) -> None:
    """For an instrument whose candles, splits or dividends have changed from a day on. Call inside a transaction."""
    for name in sorted(
        {*fill_rows.books_with(workspace.store, symbol), *plan_rows.books_with(workspace.store, symbol)}
    ):
        match_in(workspace, books.get(workspace.store, name), symbol, since)
