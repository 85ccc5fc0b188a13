"""A working trade as it stands, and the trader's changes to its levels, note and tags."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

import numpy as np

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.base.side import Side
from core.market import calendar, series
from core.market.calendar import Event
from core.market.corporate_actions import PriceJump
from core.market.missing_days import Gap
from core.memory import rules
from core.memory.thesis import Invalidation, Thesis, Tripwire
from core.paper import order_checks, settlement, shadows
from core.trading import books, excursions, fills, trade_rows
from core.trading.books import Book
from core.trading.tactics import Amendment
from core.trading.trade import Trade, TradeStatus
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
            moved = candles.close[first - 1] / float(thesis.close)
            level = float(condition.level) * (moved if abs(moved - 1) >= excursions.REVISION else 1)
            holds = trade.side.sign * (candles.close[first:] - level) < 0
        else:
            against = "down" if trade.side is Side.LONG else "up"
            holds = (line.regimes.trend[first : len(candles)] == against) & (condition.kind is Tripwire.TREND)
        if holds.any():
            found.append((candles.day(first + int(np.argmax(holds))), condition))
    return found


def position(workspace: Workspace, book: Book, trade: Trade) -> Position:
    last = settlement.last_price(workspace, book, trade)
    thesis = settlement.thesis_of(workspace, trade)
    days_left = max(trade.hold - trade.days_held, 1)
    return Position(
        trade=trade,
        waits_at=settlement.held_up_by(workspace, book, trade),
        last=last,
        gain=trade.realised + trade.gain_at(last) if trade.entry else None,
        to_stop=float(trade.side.sign * (last - trade.stop) / last) if trade.stop else None,
        events=calendar.within(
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
    settlement.settle(workspace, book.name)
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


def amend_trade(
    workspace: Workspace,
    trade_id: int,
    *,
    stop: Price | None = None,
    target: Price | None = None,
    hold: int | None = None,
    break_even_r: float | None = None,
    trail_atrs: float | None = None,
    override: bool = False,
) -> Trade:
    """Changes a working trade from the next open. R stays measured by the stop at the entry.

    Refused if nothing would change, or if a wider stop breaks a rule without `override`.
    """
    order_checks.check_management(hold, break_even_r, trail_atrs)
    with workspace.store.write():
        trade, book = settlement.expect(workspace, trade_id, TradeStatus.PENDING, TradeStatus.OPEN)
        now = as_amended(trade)
        asked = {
            "stop": (None if stop is None else positive_amount(stop, "stop"), now.stop),
            "target": (None if target is None else positive_amount(target, "target"), now.target),
            "hold": (hold, now.hold),
            "break_even_r": (break_even_r, now.tactics.break_even_r),
            "trail_atrs": (trail_atrs, now.tactics.trail_atrs),
        }
        changes = {name: new for name, (new, old) in asked.items() if new is not None and new != old}
        if not changes:
            raise Refusal(f"That changes nothing in trade {trade.id}. Give a new stop, target, holding time or tactic.")
        change = Amendment(order_checks.first_open(workspace, book), **changes)  # type: ignore[arg-type]
        if trade.entry:
            last = settlement.last_price(workspace, book, trade)
            order_checks.check_levels(trade.side, last, change.stop, change.target, "the last price")
        else:
            order_checks.check_levels(trade.side, trade.reference, change.stop, change.target)
        if change.hold and change.hold <= trade.days_held:
            raise Refusal(
                f"It has been held for {formats.count(trade.days_held, 'day')} already. Give more, or close it."
            )
        first = trade.tactics.first_target
        if first and change.target and trade.side.sign * (change.target - first) <= 0:
            raise Refusal(f"The target must lie beyond the first target, {formats.number(first)}.")
        if change.stop and (wider := replace(now, stop=change.stop)).open_risk > now.open_risk:
            standing, situation = order_checks.rules_for(workspace, book, trade, wider.open_risk / wider.remaining)
            on_risk = [
                each
                for each in standing
                if rules.Rule.of(each).limit in (rules.Limit.RISK_PERCENT, rules.Limit.RISK_RUPEES)
            ]
            rules.enforce(on_risk, situation, trade.remaining, override, "Keep the stop nearer")
        if trade.entry is None:
            shadows.shadow_if_taken(workspace, trade)
        trade = replace(trade, amendments=(*trade.amendments, change))
        return settlement.save(workspace, fills.amended(trade, trade.seen_through + ONE_DAY))


def over_risk_limits(workspace: Workspace, trade: Trade) -> str | None:
    """A warning, if the trade as amended risks more than its book's limits."""
    book = books.get(workspace.store, trade.book)
    funds = settlement.funds(workspace, book)
    risk = as_amended(trade).open_risk
    if funds.equity <= 0:
        return None
    one, together = (float(each / funds.equity * 100) for each in (risk, funds.open_risk - trade.open_risk + risk))
    if risk <= (trade.risk or 0) * trade.remaining / trade.quantity and trade.entry:
        return None
    if one <= book.risk_percent and together <= book.open_risk_percent:
        return None
    return (
        f"It now risks {formats.rupees(risk)}: {one:.1f}% of the book, and {together:.1f}% with your other trades. "
        f"Your limits are {book.risk_percent:g}% and {book.open_risk_percent:g}%."
    )


def _own(workspace: Workspace, trade_id: int) -> Trade:
    trade = trade_rows.get(workspace.store, trade_id)
    if trade.is_replayed or trade.is_shadow:
        raise Refusal(f"Trade {trade.id} is a {trade.name.lower()} trade. Only your own take notes and tags.")
    return trade


def set_note(workspace: Workspace, trade_id: int, note: str) -> Trade:
    """In place of any that it had. Its lesson carries the note."""
    note = workspace.own_words(note, "note")
    with workspace.store.write():
        trade = _own(workspace, trade_id)
        return trade if note == trade.note else settlement.save(workspace, replace(trade, note=note))


def tags_of(workspace: Workspace, trade_id: int) -> list[str]:
    return trade_rows.tags(workspace.store, trade_id)


def known_tags(workspace: Workspace) -> list[str]:
    """The most used first."""
    return [tag for (tag,) in workspace.store.run("SELECT tag FROM tags GROUP BY tag ORDER BY count(*) DESC, tag")]


def set_tags(workspace: Workspace, trade_id: int, tags: list[str]) -> list[str]:
    cleaned = order_checks.clean_tags(workspace, tags)
    with workspace.store.write():
        trade = _own(workspace, trade_id)
        trade_rows.set_tags(workspace.store, trade.id, cleaned, is_from_entry=trade.status is TradeStatus.PENDING)
    return cleaned
