"""Stores trades that were made elsewhere and come whole, an instrument at a time. Their lessons are written later."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from core.market import series
from core.market.instruments import VIX
from core.memory import thesis
from core.memory.thesis import Thesis
from core.paper import untouched_plans
from core.timeline import Timeline, TooLittleHistory
from core.trading import excursions, handling_rows, trade_rows
from core.trading.books import Book
from core.trading.handling_rows import UNTOUCHED
from core.trading.trade import Trade
from core.workspace import Workspace


def line_of(workspace: Workspace, symbol: str) -> Timeline | None:
    """None if it has no prices."""
    return workspace.timeline(symbol) if symbol != VIX and series.revision(workspace.store, symbol) else None


def market_before(line: Timeline | None, trade: Trade) -> Thesis | None:
    """The market at the close before its entry, where the candles reach that far."""
    with suppress(TooLittleHistory):
        if line and (history := line.as_of(trade.decided_on)).day == trade.decided_on:
            return Thesis.of_market(history.snapshot(), trade.side)
    return None


def add(workspace: Workspace, book: Book, symbol: str, by_ticket: Mapping[str, Trade]) -> list[Trade]:
    """Returns them with their ids. Call inside a transaction."""
    if not by_ticket:
        return []
    store, last_close = workspace.store, workspace.last_close(book)
    line, candles = line_of(workspace, symbol), series.cached(store, symbol)
    first_id = trade_rows.next_id(store, next(iter(by_ticket.values())))
    added: list[tuple[Trade, Thesis | None]] = []
    handlings = []
    for number, given in enumerate(by_ticket.values(), first_id):
        own_line = line if given.symbol == symbol else None  # an option has none
        trade, evidence = replace(given, id=number), market_before(own_line, given)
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
