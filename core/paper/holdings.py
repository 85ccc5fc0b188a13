"""The open positions of a real book, each with its stop and target as they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.base.clock import ONE_DAY
from core.base.money import ZERO, rounded
from core.market import series
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.paper import settlement, untouched_plans
from core.store.connection import Store
from core.trading import books, held_levels, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.held_levels import Break
from core.trading.trade import Trade, TradeKind, TradeStatus
from core.workspace import Workspace


@dataclass(frozen=True)
class Holding:
    """What is still held of one position. Each leg of a spread is a holding of its own."""

    id: int  # its first lot's, which may have been sold
    lots: tuple[Trade, ...]  # those still held, oldest first
    lead: Trade  # the lot whose levels are shown: the one with the farthest stop, if they differ
    last: Decimal  # its cost, if it has no prices
    last_on: date
    is_priced: bool
    broken: Break | None  # the first candle through the stop, since the trader last gave one
    stop_before: Decimal | None  # where a trailing or break-even stop stood, if the newest candle moved it
    bought_past_stop: tuple[Trade, ...]  # lots added beyond the stop that stood, since the trader last gave one
    waits_at: PriceJump | Gap | None  # a jump that may be a split, from which no candle is read

    @property
    def symbol(self) -> str:
        """Or its contract."""
        return self.lead.traded_as

    @property
    def quantity(self) -> int:
        return sum(lot.remaining for lot in self.lots)

    @property
    def cost(self) -> Decimal:
        """The average, for one share."""
        return rounded(sum((lot.open_cost for lot in self.lots), ZERO) / self.quantity)

    @property
    def stop(self) -> Decimal | None:
        return self.lead.stop

    @property
    def target(self) -> Decimal | None:
        return self.lead.target

    @property
    def as_one_trade(self) -> Trade:
        """All that is held, at its average cost and under the lead's id, for the forms, rules and warnings."""
        value = sum((lot.open_cost for lot in self.lots), ZERO)
        entry = replace(self.lead.fills[0], price=self.cost, quantity=self.quantity, value=value)
        return replace(self.lead, quantity=self.quantity, reference=self.cost, entry=entry, exits=())

    @property
    def gain(self) -> Decimal:
        """On what is held, before charges."""
        return sum((lot.gain_at(self.last) for lot in self.lots), ZERO)

    @property
    def is_past_stop(self) -> bool:
        """Whether the last price is at the stop or beyond it."""
        return self.is_priced and self.lead.stop_reached(self.last)

    @property
    def cost_of_waiting(self) -> Decimal | None:
        """Rupees lost since the broken stop would have sold it. Negative if the price has come back."""
        if self.broken is None:
            return None
        held = sum(lot.remaining for lot in self.lots if lot.fills[0].day <= self.broken.day)
        return self.lead.side.sign * (self.broken.price - self.last) * held


def _stop_before(lead: Trade, workspace: Workspace, book: Book) -> Decimal | None:
    feed = untouched_plans.feed_for_lot(workspace, book, lead) if lead.tactics.moves_the_stop else None
    if not feed:
        return None
    newest = feed.candles.day(-1)
    if any(change.stop and change.since > newest for change in lead.amendments):
        return None
    earlier = held_levels.before(lead, feed.through(newest - ONE_DAY), date.max).stop
    return earlier if earlier != lead.stop else None


def _bought_past_stop(held: Sequence[Trade]) -> tuple[Trade, ...]:
    found = []
    for lot in held:
        stops = [change for change in lot.amendments if change.stop]
        is_inherited = len(stops) == 1 and stops[0].since == lot.fills[0].day and not stops[0].held_on
        if is_inherited and replace(lot, stop=stops[0].stop).stop_reached(lot.cost):
            found.append(lot)
    return tuple(found)


def _holding(workspace: Workspace, book: Book, lots: Sequence[Trade]) -> Holding:
    held = [lot for lot in lots if lot.is_working]
    lead = min(held, key=lambda lot: (lot.stop is None, lot.side.sign * (lot.stop or 0)))
    last_on, last = settlement.dated_last_price(workspace, book, lead)
    feed = untouched_plans.feed_for_lot(workspace, book, lead) if lead.stop else None
    return Holding(
        id=lots[0].id,
        lots=tuple(held),
        lead=lead,
        last=last,
        last_on=last_on,
        is_priced=settlement.has_prices(workspace, lead),
        broken=held_levels.first_break(lead, feed) if feed else None,
        stop_before=_stop_before(lead, workspace, book),
        bought_past_stop=_bought_past_stop(held),
        waits_at=settlement.unpriced_from(workspace, book, lead),
    )


def _held_in(store: Store, book: str, symbol: str) -> list[list[Trade]]:
    """Reads back only as far as the last time that nothing was held."""
    since, recent = date.max, trade_queries.lots_in(store, book, symbol, date.max).values()
    while recent and (first := min(lot.fills[0].day for lot in recent)) < since:
        since, recent = first, trade_queries.lots_in(store, book, symbol, first).values()
    every = held_levels.by_holding(recent) if recent else []
    return [lots for lots in every if any(lot.is_working for lot in lots)]


def list_holdings(workspace: Workspace, book: Book) -> list[Holding]:
    """By symbol. A paper book has none."""
    store = workspace.store
    held = trade_queries.find(store, book=book.name, kind=TradeKind.IMPORTED, status=TradeStatus.OPEN)
    found = []
    for symbol in sorted({lot.underlying for lot in held}):
        found += [_holding(workspace, book, lots) for lots in _held_in(store, book.name, symbol)]
    return found


def holding_of(workspace: Workspace, book: Book, lot: Trade) -> Holding | None:
    """The one that a lot is part of, even if that lot has been sold."""
    every = _held_in(workspace.store, book.name, lot.underlying)
    lots = next((lots for lots in every if any(each.id == lot.id for each in lots)), None)
    return _holding(workspace, book, lots) if lots else None


def to_act_on(workspace: Workspace, trade_id: int, *statuses: TradeStatus) -> tuple[Trade, Book, Holding | None]:
    """As `settlement.expect`, but a broker's lot gives its whole holding. Refused if that has closed."""
    lot = trade_rows.get(workspace.store, trade_id)
    if lot.kind is not TradeKind.IMPORTED:
        return *settlement.expect(workspace, trade_id, *statuses), None
    book = books.get(workspace.store, lot.book)
    holding = holding_of(workspace, book, lot)
    if holding is None:
        raise settlement.wrong_state(lot)
    return holding.as_one_trade, book, holding


def keep_levels(workspace: Workspace, book: Book, symbol: str) -> None:
    """Gives an instrument's lots their levels, after its fills, candles or changes. Call inside a transaction."""
    store = workspace.store
    if not trade_queries.has_levels_in(store, book.name, symbol):
        return
    lots = list(trade_queries.lots_in(store, book.name, symbol).values())
    cancelled = [trade for _, trade in trade_queries.cancelled_in(store, book.name, symbol, "")]
    every = held_levels.by_holding(lots)
    for own, changes in zip(every, held_levels.changes_to(every, lots + cancelled), strict=True):
        is_managed = changes or any(lot.first_plan or (lot.is_working and lot.first_stop) for lot in own)
        if not (is_managed or any(lot.amendments for lot in own)):
            continue
        feeds = [untouched_plans.feed_for_lot(workspace, book, lot) for lot in own]
        levelled = held_levels.with_levels(own, changes, series.cached(store, own[0].symbol), feeds)
        for lot, now in zip(own, levelled, strict=True):
            if now != lot:
                settlement.save_lot(workspace, now)
