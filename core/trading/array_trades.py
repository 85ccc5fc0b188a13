"""A plan, traded from many signals at once, as an untouched book would trade each.

A paper trade waits for the trader at a missing day or a jump. These are from history, and none is ever dropped: each
runs on over missing days as over a suspension, and one whose prices end is closed at the last. That is a loss after a
collapse, and none after a merger or a new symbol.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

import numpy as np
import talib
from numpy.typing import NDArray

from core.base.side import Side
from core.market import monthly_fetches, trading_days
from core.market.candles import Floats, Mask
from core.market.instruments import TICK_BANDS_FROM
from core.market.overnight_jumps import PriceJump
from core.market.panel import Member, Panel, Rows
from core.technicals import conditions, indicators
from core.technicals.conditions import NO_MARKET, Market
from core.technicals.plan import Plan
from core.trading import array_fills, levels, sizing
from core.trading.array_fills import Orders, PriceFeeds, whole
from core.trading.circuits import circuits
from core.trading.contracts import contract_for
from core.trading.funds import UNTOUCHED
from core.trading.levels import Chart, Levels
from core.trading.tactics import Tactics

AT_ONCE = 30_000  # orders, which then stay in the processor's cache


@dataclass(frozen=True)
class Fills:
    """One value for each signal. Rows are the panel's, and prices are in paise."""

    signal: Rows
    entry: Rows
    seen_through: Rows  # the exit, if it has ended
    is_entered: Mask
    has_ended: Mask
    ending: NDArray[np.int64]
    quantity: Floats
    reference: Floats  # the price that it was planned on
    stop: Floats
    last_stop: Floats
    target: Floats  # infinite if there is none
    entry_price: Floats
    exit_price: Floats
    part: Rows  # where a part left at the first target, and the next three for that part
    part_target: Floats  # infinite if there is none
    part_quantity: Floats  # as planned
    part_price: Floats  # 0 if it was not reached

    def __getitem__(self, some: Mask | Rows | slice) -> "Fills":
        return Fills(*(getattr(self, field.name)[some] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.signal)

    @classmethod
    def joined(cls, parts: "list[Fills]") -> "Fills":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def is_open(self) -> Mask:
        return self.is_entered & ~self.has_ended

    @property
    def busy_through(self) -> Rows:
        """The first row whose signal could be taken next. A trade that leaves today frees today's."""
        rows: Rows = self.seen_through + (self.is_open | (self.ending == array_fills.AT_LAST_PRICE))
        return rows


@dataclass(frozen=True)
class AccountTerms:
    """What an account adds to a plan."""

    slippage_bps: float = 0
    due_out: Rows | None = None  # for each signal, the row at whose open a rotation sells it

    def __getitem__(self, some: slice) -> "AccountTerms":
        return self if self.due_out is None else replace(self, due_out=self.due_out[some])


PLAN_ALONE = AccountTerms()


def ends_a_trade(jump: PriceJump, side: Side) -> bool:
    """An unanswered jump may be a split or a real move. One against the trade counts, and one for it earns nothing."""
    return side.sign * (jump.after - jump.before) > 0


def _ticks(member: Member) -> Floats:
    instrument, candles = member.instrument, member.candles
    ticks = np.full(len(candles), float(instrument.tick(date.min, Decimal(0)) * 100))
    banded = int(np.searchsorted(candles.days, np.datetime64(TICK_BANDS_FROM)))
    rupees, which = np.unique(np.floor(candles.close[banded:] + 0.005) // 50 * 50, return_inverse=True)
    # Every band starts at a multiple of ₹50.
    ticks[banded:] = np.array([float(instrument.tick(TICK_BANDS_FROM, Decimal(each)) * 100) for each in rupees])[which]
    return ticks


def circuits_of(member: Member) -> Floats:
    candles = member.candles
    return circuits(member.instrument, candles.high, candles.low, candles.close, indicators.earlier(candles.close))


def _lots(member: Member, side: Side) -> Floats:
    changes = [date.min, *member.instrument.lot_changes]
    lots = np.array([contract_for(member.instrument, side, day).lot for day in changes], float)
    return lots[np.searchsorted(np.array(changes, "M8[D]"), member.candles.days, "right") - 1]


class Trader:
    """Trades one side of a panel. In each method, `others` is what the plan's conditions and values may read."""

    def __init__(self, panel: Panel, side: Side) -> None:
        self.panel, self.side = panel, side
        candles, members = panel.candles, panel.members
        prices = (whole(each * 100) for each in (candles.open, candles.high, candles.low, candles.close))
        opening, best, worst, close = PriceFeeds.signed(side, *prices)
        locked = np.concatenate([circuits_of(each) for each in members])
        atrs = [talib.ATR(each.candles.high, each.candles.low, each.candles.close, 14) for each in members]
        ticks = np.concatenate([_ticks(each) for each in members])
        can_enter, can_leave = locked != side.sign, locked != -side.sign
        self.feeds = PriceFeeds(opening, best, worst, close, can_enter, can_leave, np.concatenate(atrs) * 100, ticks)
        self.contracts = [contract_for(each.instrument, side, date.max) for each in members]
        self._margin = np.array([float(contract.margin) for contract in self.contracts])
        self.lot = np.concatenate([_lots(each, side) for each in members])

    @cached_property
    def can_plan(self) -> Mask:
        """Where there is an ATR to set levels by."""
        return np.isfinite(self.feeds.atr)

    @cached_property
    def _before_jumps(self) -> Rows:
        """The last row before each jump that ends a trade, and then one past every row."""
        rows = [row - 1 for row, jump in self.panel.jumps.items() if ends_a_trade(jump, self.side)]
        return np.array([*rows, len(self.panel.owner)])

    def levels(self, signals: Rows, plan: Plan, others: Market = NO_MARKET) -> Levels:
        feeds = self.feeds
        values = {
            value: conditions.value(value.text).values_across(self.panel, others)[signals] * 100
            for value in plan.values
        }
        return levels.of(plan, Chart(self.side, feeds.close[signals], feeds.atr[signals], feeds.tick[signals], values))

    def lots_that_fit(self, signals: Rows, planned: Levels) -> Floats:
        """As sizing.size gives an untouched book."""
        equity = float(UNTOUCHED.equity) * 100
        by_risk = equity * UNTOUCHED.risk_percent / 100 / (planned.entry - planned.stop)
        blocks = np.abs(planned.entry) * self._margin[self.panel.owner[signals]]
        by_value = equity * float(sizing.MOST_IN_ONE_POSITION) / blocks
        lots: Floats = np.floor(np.minimum(by_risk, by_value) / self.lot[signals] + 1e-9)
        return lots

    def _signalled(self, exit_holds: Mask) -> Mask:
        """As PriceFeed.has_signalled: at the close before, or before the days since on which nobody could leave."""
        signalled = np.append(False, exit_holds[:-1])
        for locked in np.flatnonzero(~self.feeds.can_leave[:-1]).tolist():
            signalled[locked + 1] |= signalled[locked]
        return signalled

    def _follow(
        self,
        feeds: PriceFeeds,
        signals: Rows,
        plan: Plan,
        last_rows: Rows,
        others: Market,
        quantity: Floats | None,
        terms: AccountTerms,
    ) -> Fills:
        planned = self.levels(signals, plan, others)
        is_usable, lot = planned.are_usable, self.lot[signals]
        if quantity is None:
            with np.errstate(divide="ignore"):  # a stop on the entry, which is not usable
                quantity = np.fmax(self.lots_that_fit(signals, planned), 1) * lot
        part_quantity = np.floor(quantity / lot * plan.first_share) * lot if plan.first_target else 0 * lot
        part_target = np.where(part_quantity > 0, planned.first_target, np.inf)
        before_jump = self._before_jumps[np.searchsorted(self._before_jumps, signals)]
        orders = Orders(
            first=signals + 1,
            last=np.where(is_usable, np.minimum(before_jump, last_rows), signals),
            reference=planned.entry,
            stop=planned.stop,
            target=planned.target,
            hold=plan.hold,
            tactics=Tactics.of(plan),
            first_target=part_target if plan.first_target else None,
            slippage_bps=terms.slippage_bps,
            due_out=terms.due_out,
        )
        out = array_fills.follow(feeds, orders)
        fills = Fills(
            signal=signals,
            entry=signals + 1 + out.entry.day,
            seen_through=out.seen_through,
            is_entered=out.entry.happened,
            has_ended=out.last.happened,
            ending=out.ending,
            quantity=quantity,
            reference=np.abs(planned.entry),
            stop=np.abs(planned.stop),
            last_stop=np.abs(out.last_stop),
            target=np.abs(planned.target),
            entry_price=np.abs(out.entry.price),
            exit_price=np.abs(out.last.price),
            part=np.where(out.first_target.happened, signals + 1 + out.first_target.day, out.seen_through),
            part_target=np.abs(part_target),
            part_quantity=part_quantity,
            part_price=np.abs(out.first_target.price),
        )
        return self.at_last_price(fills, out.is_locked_in | (before_jump < last_rows))

    def at_last_price(self, fills: Fills, where: Mask | bool = True) -> Fills:
        """With the trades that are still open closed at the last close that they met."""
        closes = fills.is_open & where
        if not closes.any():
            return fills
        return replace(
            fills,
            has_ended=fills.has_ended | closes,
            ending=np.where(closes, array_fills.AT_LAST_PRICE, fills.ending),
            exit_price=np.where(closes, np.abs(self.feeds.close[fills.seen_through]), fills.exit_price),
        )

    def fills_in_parts(
        self,
        signals: Rows,
        plan: Plan,
        last_rows: Rows,
        others: Market = NO_MARKET,
        quantity: Floats | None = None,
        terms: AccountTerms = PLAN_ALONE,
    ) -> Iterator[Fills]:
        """Each signal's order, after the candles up to its own last row. It is of a lot or more, or of `quantity`."""
        feeds = self.feeds
        if plan.exit_when:
            exit_holds = conditions.stored(plan.exit_when).holds_across(self.panel, others)
            feeds = replace(feeds, is_signalled=self._signalled(exit_holds))
        for start in range(0, max(len(signals), 1), AT_ONCE):
            span = slice(start, start + AT_ONCE)
            sizes = None if quantity is None else quantity[span]
            yield self._follow(feeds, signals[span], plan, last_rows[span], others, sizes, terms[span])

    def fills(
        self,
        signals: Rows,
        plan: Plan,
        last: date,
        others: Market = NO_MARKET,
        quantity: Floats | None = None,
        terms: AccountTerms = PLAN_ALONE,
    ) -> Fills:
        """Each signal's order, in a history that runs to `last`. Prices that stop before then have ended."""
        last_rows = self.panel.last_rows(last)
        last_session = date.min if last == date.max else trading_days.on_or_before(last)
        has_stopped = self.panel.days[last_rows] < np.datetime64(last_session)
        has_stopped &= ~monthly_fetches.may_be_resting(self.panel, last)
        owner = self.panel.owner[signals]
        fills = Fills.joined(list(self.fills_in_parts(signals, plan, last_rows[owner], others, quantity, terms)))
        return self.at_last_price(fills, has_stopped[owner])


@lru_cache(maxsize=2)
def trader(panel: Panel, side: Side) -> Trader:
    return Trader(panel, side)


def one_at_a_time(signals: Rows, busy_through: Rows) -> Rows:
    """The places of those that a trader would take: a signal is passed over while the last one's order still works."""
    next_free = np.maximum(np.searchsorted(signals, busy_through), np.arange(len(signals)) + 1).tolist()
    taken, place = [], 0
    while place < len(next_free):
        taken.append(place)
        place = next_free[place]
    return np.array(taken, int)
