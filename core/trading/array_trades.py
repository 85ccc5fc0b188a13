"""An exit plan, traded from many signals at once: levels, size, fills, charges and R, as an untouched book has them.

A paper trade waits at a missing day until the trader answers for it. These go on as if told that nothing traded, since
leaving out every trade that meets one would leave out the longest ones, and every suspension.
"""

from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

import numpy as np
import talib
from numpy.typing import NDArray

from core.base.side import Side
from core.market.candles import Floats, Mask
from core.market.corporate_actions import ActionKind
from core.market.instruments import NOT_EQUITY, TICK_BANDS_FROM
from core.market.panel import Member, Panel, Rows
from core.technicals import indicators
from core.technicals.definitions import ExitPlan
from core.trading import array_charges, array_fills, charges, endings, plans, sizing
from core.trading.array_fills import Orders, Tapes, whole
from core.trading.charges import DATED_RATES, STANDARD, Rates
from core.trading.contracts import Product, contract_for
from core.trading.funds import UNTOUCHED
from core.trading.tactics import Tactics
from core.trading.tape import circuits

AT_ONCE = 30_000  # orders, which then stay in the processor's cache
RATES_FROM = np.array([since for since, _ in DATED_RATES[1:]], "datetime64[D]")


@dataclass(frozen=True)
class Fills:
    """One value for each signal. Rows are the panel's, and prices are in paise."""

    signal: Rows
    entry: Rows
    seen_through: Rows  # the exit, if it has ended
    is_entered: Mask
    has_ended: Mask
    ending: NDArray[np.int64]
    stop: Floats
    target: Floats  # infinite if there is none
    entry_price: Floats
    exit_price: Floats

    def __getitem__(self, some: Mask | Rows | slice) -> "Fills":
        return Fills(*(getattr(self, each.name)[some] for each in fields(self)))

    @property
    def is_open(self) -> Mask:
        return self.is_entered & ~self.has_ended


@dataclass(frozen=True)
class Results:
    """One value for each trade that has ended. Money is in paise."""

    quantity: Floats
    charges: Floats
    net: Floats
    r: Floats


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
    instrument, days = member.instrument, member.candles.days
    if contract_for(instrument, side, date.max).lot == 1:
        return np.ones(len(days))
    return np.array([contract_for(instrument, side, day).lot for day in days.tolist()], float)


class Trader:
    """Trades one side of a panel."""

    def __init__(self, panel: Panel, side: Side) -> None:
        self.panel, self.side = panel, side
        candles, members = panel.candles, panel.members
        prices = (whole(each * 100) for each in (candles.open, candles.high, candles.low, candles.close))
        opening, best, worst, close = Tapes.signed(side, *prices)
        locked = np.concatenate([circuits_of(each) for each in members])
        atrs = [talib.ATR(each.candles.high, each.candles.low, each.candles.close, 14) for each in members]
        ticks = np.concatenate([_ticks(each) for each in members])
        can_enter, can_leave = locked != side.sign, locked != -side.sign
        self.tapes = Tapes(opening, best, worst, close, can_enter, can_leave, np.concatenate(atrs) * 100, ticks)
        contracts = [contract_for(each.instrument, side, date.max) for each in members]
        self._margin = np.array([float(each.margin) for each in contracts])
        self._lot = np.concatenate([_lots(each, side) for each in members])
        billed_as = [
            (contract.product, symbol if NOT_EQUITY.search(symbol) else "")
            for contract, symbol in zip(contracts, panel.symbols.tolist(), strict=True)
        ]
        self._kinds = list(dict.fromkeys(billed_as))
        self._kind = np.array([self._kinds.index(each) for each in billed_as])
        self._pays_carry = np.array([side is Side.LONG and each.product is Product.FUTURES for each in contracts])

    @cached_property
    def can_plan(self) -> Mask:
        """Where there is an ATR to set levels by."""
        return np.isfinite(self.tapes.atr)

    @cached_property
    def _before_jumps(self) -> Rows:
        """The last row before each jump that ends a trade, and then one past every row."""
        rows = [row - 1 for row, jump in self.panel.jumps.items() if endings.ends_a_trade(jump, self.side)]
        return np.array([*rows, len(self.panel.owner)])

    def _level(self, rows: Rows, atrs: float, direction: int) -> Floats:
        """As plans.build sets it. `direction` is 1 for a target and -1 for a stop."""
        close, tick = self.tapes.close[rows], self.tapes.tick[rows]
        price = np.abs(close)
        distance = np.minimum(np.maximum(atrs * self.tapes.atr[rows], 2 * tick), price * float(plans.FURTHEST_LEVEL))
        on_grid = whole((close + direction * distance) / tick) * tick
        is_usable = (on_grid * close > 0) & (direction * (on_grid - close) > 0)
        return np.where(is_usable, on_grid, close + direction * price / 2)

    def _signalled(self, exit_holds: Mask) -> Mask:
        """As Tape.has_signalled: at the close before, or before the days since on which nobody could leave."""
        signalled = np.append(False, exit_holds[:-1])
        for locked in np.flatnonzero(~self.tapes.can_leave[:-1]).tolist():
            signalled[locked + 1] |= signalled[locked]
        return signalled

    def _follow(self, tapes: Tapes, signals: Rows, plan: ExitPlan, last_rows: Rows) -> Fills:
        stop = self._level(signals, plan.stop, -1)
        target = self._level(signals, plan.target, 1) if plan.target else np.full(len(signals), np.inf)
        before_jump = self._before_jumps[np.searchsorted(self._before_jumps, signals)]
        through = np.minimum(before_jump, last_rows)
        tactics = Tactics(trail_atrs=plan.trail)
        out = array_fills.follow(
            tapes, Orders(signals + 1, through, tapes.close[signals], stop, target, plan.hold, tactics)
        )
        fills = Fills(
            signal=signals,
            entry=signals + 1 + out.entry.day,
            seen_through=out.seen_through,
            is_entered=out.entry.happened,
            has_ended=out.last.happened,
            ending=out.ending,
            stop=np.abs(stop),
            target=np.abs(target),
            entry_price=np.abs(out.entry.price),
            exit_price=np.abs(out.last.price),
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
            exit_price=np.where(closes, np.abs(self.tapes.close[fills.seen_through]), fills.exit_price),
        )

    def fills_through(self, signals: Rows, plan: ExitPlan, last_rows: Rows, exit_holds: Mask | None = None) -> Fills:
        """Each signal's order, after the candles up to its own last row."""
        tapes = self.tapes if exit_holds is None else replace(self.tapes, is_signalled=self._signalled(exit_holds))
        spans = [slice(start, start + AT_ONCE) for start in range(0, max(len(signals), 1), AT_ONCE)]
        parts = [self._follow(tapes, signals[span], plan, last_rows[span]) for span in spans]
        return Fills(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Fills)))

    def fills(self, signals: Rows, plan: ExitPlan, last: date, exit_holds: Mask | None = None) -> Fills:
        """Each signal's order, after the candles up to `last`. `exit_holds` is where its exit condition holds."""
        last_rows = self.panel.last_rows(last)
        has_stopped = self.panel.days[last_rows] < np.datetime64(endings.last_session(last))
        owner = self.panel.owner[signals]
        return self.at_last_price(self.fills_through(signals, plan, last_rows[owner], exit_holds), has_stopped[owner])

    def _quantity(self, fills: Fills, planned_risk: Floats) -> Floats:
        """As sizing.size gives an untouched book, and at least one lot."""
        equity = float(UNTOUCHED.equity) * 100
        blocks = np.abs(self.tapes.close[fills.signal]) * self._margin[self.panel.owner[fills.signal]]
        by_risk = equity * UNTOUCHED.risk_percent / 100 / planned_risk
        by_value = equity * float(sizing.MOST_IN_ONE_POSITION) / blocks
        lot = self._lot[fills.signal]
        lots: Floats = np.maximum(np.floor(np.minimum(by_risk, by_value) / lot + 1e-9), 1)
        return lots * lot

    @cached_property
    def _rates(self) -> dict[bool, list[Rates]]:
        """For buying and for selling: by kind of instrument, then date, then whether it is a day trade."""
        return {
            buying: [
                charges.rates_for(product, since, STANDARD.broker, buying=buying, same_day=same_day, symbol=symbol)
                for product, symbol in self._kinds
                for since, _ in DATED_RATES
                for same_day in (False, True)
            ]
            for buying in (False, True)
        }

    @cached_property
    def _rates_row(self) -> Rows:
        period = np.searchsorted(RATES_FROM, self.panel.days, side="right")
        rows: Rows = 2 * (self._kind[self.panel.owner] * len(DATED_RATES) + period)
        return rows

    def _charges(self, fills: Fills, cost: Floats, proceeds: Floats) -> Floats:
        same_day, is_long = fills.entry == fills.seen_through, self.side is Side.LONG
        paid = array_charges.totals(cost, self._rates[is_long], self._rates_row[fills.entry] + same_day)
        paid += array_charges.totals(proceeds, self._rates[not is_long], self._rates_row[fills.seen_through] + same_day)
        if self._pays_carry.any():
            days = (self.panel.days[fills.seen_through] - self.panel.days[fills.entry]).astype(int)
            paid += array_charges.carry(cost, days, STANDARD.broker) * self._pays_carry[self.panel.owner[fills.entry]]
        return paid

    @cached_property
    def _dividends(self) -> tuple[Rows, Floats]:
        """The first row on or after each ex-date, and paise a share."""
        paid = [
            (start + row, action.amount * 100)
            for start, member in zip(self.panel.starts, self.panel.members, strict=True)
            for action in member.actions
            if action.kind is ActionKind.DIVIDEND
            if (row := int(np.searchsorted(member.candles.days, np.datetime64(action.day)))) < len(member.candles)
        ]
        return np.array([row for row, _ in paid], int), np.array([amount for _, amount in paid])

    def _payouts(self, fills: Fills, quantity: Floats) -> Floats:
        rows, amounts = self._dividends
        paid = np.zeros(len(quantity))
        due, end = np.searchsorted(rows, fills.entry, "right"), np.searchsorted(rows, fills.seen_through, "right")
        while (is_due := due < end).any():
            paid[is_due] += whole(amounts[due[is_due]] * quantity[is_due])
            due = due + 1
        return paid

    def results(self, fills: Fills, *, with_charges: bool = True) -> Results:
        """Of trades that have all ended."""
        parts = []
        for start in range(0, max(len(fills.signal), 1), AT_ONCE):
            some = fills[start : start + AT_ONCE]
            planned_risk = np.abs(np.abs(self.tapes.close[some.signal]) - some.stop)
            quantity = self._quantity(some, planned_risk)
            cost, proceeds = some.entry_price * quantity, whole(some.exit_price * quantity)
            paid = self._charges(some, cost, proceeds) if with_charges else np.zeros(len(cost))
            net = self.side.sign * (proceeds - cost + self._payouts(some, quantity)) - paid
            risk = np.maximum(np.maximum(np.abs(some.entry_price - some.stop), planned_risk / 2), 1) * quantity
            parts.append((quantity, paid, net, net / risk))
        return Results(*map(np.concatenate, zip(*parts, strict=True)))


@lru_cache(maxsize=2)
def trader(panel: Panel, side: Side) -> Trader:
    return Trader(panel, side)


def one_at_a_time(fills: Fills) -> Fills:
    """As a trader would hold them: a signal is passed over while the last one's trade is still open.

    A trade that runs out of candles holds up every signal until then, and one that leaves today frees today's.
    """
    next_free = np.maximum(np.searchsorted(fills.signal, fills.seen_through), np.arange(len(fills.signal)) + 1).tolist()
    taken, place = [], 0
    while place < len(next_free):
        taken.append(place)
        place = next_free[place]
    return fills[np.array(taken, int)]
