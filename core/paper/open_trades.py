"""A working trade as it stands, and the trader's note, tags and setup on it."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

import numpy as np

from core.base.errors import Refusal
from core.base.side import Side
from core.market import event_dates, series
from core.market.event_dates import Event
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.memory import lessons
from core.memory.thesis import Invalidation, Thesis, Tripwire
from core.paper import order_checks, position_lessons, settlement
from core.paper.memory_updates import changing_trades
from core.technicals.definitions import name_of
from core.trading import excursions, fills, trade_rows
from core.trading.books import Book
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace


@dataclass(frozen=True)
class Position:
    trade: Trade
    last: Decimal
    gain: Decimal | None  # so far: after the charges paid, and before those of leaving
    to_stop: float | None  # as a share of the last price
    come_true: list[tuple[date, Invalidation]]
    events: list[Event]  # within the holding time that is left
    waits_at: PriceJump | Gap | None
    is_priced: bool  # or `last` is only its cost
    last_on: date

    @property
    def r(self) -> float | None:
        return self.trade.in_r(self.gain)


def _come_true(workspace: Workspace, book: Book, trade: Trade, thesis: Thesis) -> list[tuple[date, Invalidation]]:
    """Each condition is checked on every candle since the decision. The stop needs no check: it ends the trade."""
    if series.revision(workspace.store, thesis.symbol) is None:
        return []
    line = workspace.timeline(thesis.symbol)
    candles = line.trusted_after(trade.decided_on, trade.seen_through).through(workspace.last_close(book))
    first = candles.count_through(trade.decided_on)
    found = []
    for condition in thesis.invalidation if first else ():
        if condition.kind is Tripwire.CLOSE and condition.level:
            level = float(condition.level) * excursions.unless_revised(candles.close[first - 1] / float(thesis.close))
            holds = trade.side.sign * (candles.close[first:] - level) < 0
        else:
            against = "down" if trade.side is Side.LONG else "up"
            holds = (line.regimes.trend[first : len(candles)] == against) & (condition.kind is Tripwire.TREND)
        if holds.any():
            found.append((candles.day(first + int(np.argmax(holds))), condition))
    return found


def position(workspace: Workspace, book: Book, trade: Trade) -> Position:
    last_on, last = settlement.dated_last_price(workspace, book, trade)
    thesis = settlement.thesis_of(workspace, trade)
    is_priced = settlement.has_prices(workspace, trade)
    days_left = max(trade.hold - trade.days_held, 1)
    return Position(
        trade=trade,
        waits_at=settlement.held_up_by(workspace, book, trade),
        last=last,
        last_on=last_on,
        is_priced=is_priced,
        gain=trade.realised + trade.gain_at(last) if trade.entry and is_priced else None,
        to_stop=float(trade.side.sign * (last - trade.stop) / last) if trade.stop else None,
        events=event_dates.within(
            workspace.store,
            trade.symbol,
            order_checks.first_open(workspace, book),
            days_left,
            is_future=trade.product.is_future,
        )
        if trade.hold
        else [],
        come_true=_come_true(workspace, book, trade, thesis) if thesis else [],
    )


def positions(workspace: Workspace, book: Book) -> list[Position]:
    """Orders and open trades, oldest first."""
    return [position(workspace, book, trade) for trade in trade_rows.working(workspace.store, book.name)]


def waiting_trades(workspace: Workspace, book: Book) -> list[tuple[Trade, PriceJump | Gap]]:
    """The trader's own that cannot go on, each with the missing days or the jump that it waits at."""
    found = (
        (trade, settlement.held_up_by(workspace, book, trade))
        for trade in trade_rows.working(workspace.store, book.name)
    )
    return [(trade, obstacle) for trade, obstacle in found if obstacle]


def as_amended(trade: Trade) -> Trade:
    """As it will be once every change that the trader has made is in force."""
    return fills.amended(trade, date.max)


def _own(workspace: Workspace, trade_id: int) -> Trade:
    trade = trade_rows.get(workspace.store, trade_id)
    if not trade.is_own:
        raise Refusal(f"Trade {trade.id} is a {trade.name.lower()} trade. Only your own take notes and tags.")
    return trade


def set_note(workspace: Workspace, trade_id: int, note: str) -> Trade:
    """In place of any that it had. Its lesson carries the note."""
    note = workspace.own_words(note, "note")
    with changing_trades(workspace):
        trade = _own(workspace, trade_id)
        if note == trade.note:
            return trade
        trade = settlement.save(workspace, replace(trade, note=note))
        if note and trade.kind is TradeKind.IMPORTED:
            lessons.ask_for_reflection(workspace.store, position_lessons.told_of(workspace.store, trade).id)
        return trade


def set_setup(workspace: Workspace, trade_id: int, name: str) -> Trade:
    """Files a trade under a saved setup, a built-in one or a name of the trader's own. An empty name is no setup."""
    with changing_trades(workspace):
        trade = _own(workspace, trade_id)
        label = order_checks.setup_label(workspace, name)
        if name_of(label or "") == name_of(trade.setup or ""):  # it keeps the version that it was taken on
            return trade
        return settlement.save(workspace, replace(trade, setup=label))


def tags_of(workspace: Workspace, trade_id: int) -> list[str]:
    return trade_rows.tags(workspace.store, trade_id)


def known_tags(workspace: Workspace) -> list[str]:
    """The most used first."""
    return [tag for (tag,) in workspace.store.run("SELECT tag FROM tags GROUP BY tag ORDER BY count(*) DESC, tag")]


def set_tags(workspace: Workspace, trade_id: int, tags: list[str]) -> list[str]:
    cleaned = order_checks.clean_tags(workspace, tags)
    with changing_trades(workspace):
        trade = _own(workspace, trade_id)
        trade_rows.set_tags(workspace.store, trade.id, cleaned, is_from_entry=trade.status is TradeStatus.PENDING)
    return cleaned
