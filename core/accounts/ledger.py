"""One account, evening by evening: which orders it places, and for how many shares. Money is in paise."""

import heapq
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.accounts.candidates import DELISTING_WAIT, MANY_LOTS, Candidates
from core.base.money import to_paise
from core.base.side import Side
from core.market.candles import Floats
from core.market.panel import Rows
from core.trading import array_charges

SMALLEST_PART = 0.1  # of an order's usual size; with less cash than that, it is not worth its charges


class Passed(StrEnum):
    """Why a signal was passed over."""

    FULL = "full"
    NO_CASH = "no_cash"
    TOO_DEAR = "too_dear"  # one share, or one lot, costs more than its position may
    TOO_THIN = "too_thin"  # the day's volume allows none


class _Order(NamedTuple):
    """One candidate. Rates are places in the accountant's tables."""

    price: float  # as planned
    weight: float
    lot: float
    most_planned: float  # by the signal day's volume
    most_filled: float  # by the entry day's; 0 if it never fills
    entry_price: float
    part_price: float
    exit_price: float
    carry: float  # for one unit
    entry_day: int
    part_day: int
    free_day: int
    entry_rates: int
    part_rates: int
    exit_rates: int


class _Working(NamedTuple):
    """An order that waits, or the position that it became."""

    entry_day: int
    part_day: int
    free_day: int
    set_aside: float  # until its entry day
    quantity: float
    quantity_after_part: float
    worth_at_zero: float  # of one share; see `_Ledger.equity`


class _Waiting(NamedTuple):
    """An order that fills after the next open. These sort by their day, and then as they were placed."""

    entry_day: int
    number: int  # among the account's orders
    owner: int
    order: _Order
    planned: float


class Opening(NamedTuple):
    """A book that an account takes over for one evening."""

    cash: float
    invested: float  # the rest of its equity
    positions: int  # that are taken


@dataclass(frozen=True)
class Outcome:
    orders: Candidates  # as placed and sized, oldest first; one that never filled has a quantity of 0
    passed: dict[Passed, int]
    planned: list[float]  # each order's quantity, as known in the evening

    @property
    def trades(self) -> Candidates:
        return self.orders[self.orders.fills.quantity > 0]


def _carry_for_one(candidates: Candidates) -> Floats:
    fills, trading = candidates.fills, candidates.trading
    carry = np.zeros(len(fills))
    if trading.with_charges:
        entered = fills[fills.is_entered]
        carry[fills.is_entered] = trading.accountant.carry(entered, entered.seen_through, np.array(MANY_LOTS))
    return carry / MANY_LOTS


class Offers:
    """Candidates as plain numbers, which a loop reads far faster than arrays."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        fills, accountant, entry = candidates.fills, candidates.trading.accountant, candidates.entry_row
        is_day_trade = (fills.seen_through == entry) & fills.has_ended
        columns = {
            "price": fills.reference,
            "weight": candidates.weight,
            "lot": candidates.lot,
            "most_planned": candidates.most_by_volume(fills.signal),
            "most_filled": np.where(fills.is_entered, candidates.most_by_volume(entry), 0),
            "entry_price": fills.entry_price,
            "part_price": fills.part_price,
            "exit_price": candidates.last_price,
            "carry": _carry_for_one(candidates),
            "entry_day": candidates.entry_day,
            "part_day": candidates.part_day,
            "free_day": candidates.free_day,
            "entry_rates": accountant.rates_row[entry] + is_day_trade,
            "part_rates": accountant.rates_row[fills.part] + (fills.part == entry),
            "exit_rates": accountant.rates_row[fills.seen_through] + is_day_trade,
        }
        self._records = np.rec.fromarrays([columns[name] for name in _Order._fields]).view(np.ndarray)
        is_long = candidates.trading.trader.side is Side.LONG
        self.entry_rates = np.array(accountant.rates[is_long], float).tolist()
        self.exit_rates = np.array(accountant.rates[not is_long], float).tolist()

    def __getitem__(self, place: int) -> _Order:
        return _Order._make(self._records.item(place))


class _Ledger:
    """An account's cash and positions, as of one evening."""

    def __init__(self, offers: Offers, opening: Opening) -> None:
        trading = offers.candidates.trading
        self.offers = offers
        self.with_charges = trading.with_charges
        self.first_share = trading.plan.first_share
        self.sign = trading.trader.side.sign
        self.room = trading.rules.room(trading.with_charges)
        self.closes = trading.sessions.closes
        self.invested_before = opening.invested
        self.day = 0
        self.cash = float(opening.cash)
        self.arriving = [0.0] * (len(self.closes) + DELISTING_WAIT + 2)  # cash, by the evening from which it is there
        self.working: dict[int, _Working] = {}  # by instrument
        self.waiting: list[_Waiting] = []  # a heap
        self.quantities: list[float] = []  # that filled, for each order placed

    def _collect_through(self, day: int) -> None:
        self.cash += sum(self.arriving[self.day + 1 : day + 1])
        self.day = day

    def move_to(self, day: int) -> None:
        while self.waiting and self.waiting[0].entry_day <= day + 1:
            entry_day, number, owner, order, planned = heapq.heappop(self.waiting)
            self._collect_through(entry_day - 1)
            self.cash += self.working[owner].set_aside
            self.quantities[number] = self._fill(owner, order, planned)
        self._collect_through(day)
        self.working = {owner: held for owner, held in self.working.items() if held.free_day > day}

    def equity(self) -> float:
        """A long share is worth its close. A short one is worth twice its entry price, less its close."""
        total, day, sign = self.cash + self.invested_before, self.day, self.sign
        closes = self.closes[day].data
        for owner, (entry_day, part_day, _, set_aside, quantity, after_part, worth_at_zero) in self.working.items():
            if day < entry_day:
                total += set_aside
            else:
                total += (quantity if day < part_day else after_part) * (worth_at_zero + sign * closes[owner])
        return total

    def _cost(self, order: _Order, quantity: float) -> float:
        value = order.entry_price * quantity
        if not self.with_charges:
            return value
        return value + array_charges.total_of_one(value, self.offers.entry_rates[order.entry_rates])

    def _proceeds(self, order: _Order, quantity: float, price: float, rates: int) -> float:
        """What those shares blocked, and what they gained."""
        worth = quantity * (order.entry_price + self.sign * (price - order.entry_price))
        if not (self.with_charges and quantity):
            return worth
        charges = array_charges.total_of_one(price * quantity, self.offers.exit_rates[rates])
        return worth - quantity * order.carry - charges

    def size(self, order: _Order, equity: float) -> float | Passed:
        """Whole lots, as known in the evening."""
        wanted = int(equity * order.weight / order.price / order.lot + 1e-9) * order.lot
        if wanted <= 0:
            return Passed.TOO_DEAR
        if not order.most_planned:
            return Passed.TOO_THIN
        wanted = min(wanted, order.most_planned)
        affordable = self.cash // (order.price * self.room * order.lot) * order.lot
        return min(wanted, affordable) if affordable >= SMALLEST_PART * wanted else Passed.NO_CASH

    def place(self, owner: int, order: _Order, planned: float) -> None:
        """One that waits takes only its planned cost, so that a gap on a later day changes no order before it."""
        if order.entry_day <= self.day + 1:
            self.quantities.append(self._fill(owner, order, planned))
            return
        set_aside = planned * order.price * self.room
        self.cash -= set_aside
        self.working[owner] = _Working(order.entry_day, order.part_day, order.free_day, set_aside, 0, 0, 0)
        heapq.heappush(self.waiting, _Waiting(order.entry_day, len(self.quantities), owner, order, planned))
        self.quantities.append(0)

    def _fill(self, owner: int, order: _Order, planned: float) -> float:
        """Returns the quantity that fills, which a thin day or a gap past the cash makes smaller."""
        quantity = min(planned, order.most_filled)
        cost = self._cost(order, quantity)
        while quantity and cost > self.cash:
            quantity = min(quantity - order.lot, quantity * self.cash / cost // order.lot * order.lot)
            cost = self._cost(order, quantity)
        set_aside = max(cost, planned * order.price * self.room)
        self.cash -= set_aside
        self.arriving[self.day + 1] += set_aside - cost
        part = int(quantity / order.lot * self.first_share) * order.lot if order.part_price else 0
        if part:
            self.arriving[order.part_day] += self._proceeds(order, part, order.part_price, order.part_rates)
        self.arriving[order.free_day] += self._proceeds(order, quantity - part, order.exit_price, order.exit_rates)
        worth_at_zero = order.entry_price * (1 - self.sign)
        self.working[owner] = _Working(
            order.entry_day, order.part_day, order.free_day, set_aside, quantity, quantity - part, worth_at_zero
        )
        return quantity


def run(offers: Offers, in_order: Rows, opening: Opening | None = None) -> Outcome:
    """`in_order` holds the places of the offers that it may take, day by day and best first."""
    candidates, rules = offers.candidates, offers.candidates.trading.rules
    opening = opening or Opening(to_paise(rules.capital), 0, 0)
    ledger = _Ledger(offers, opening)
    most = rules.positions - opening.positions
    days, starts = np.unique(candidates.signal_day[in_order], return_index=True)
    spans = pairwise([*starts.tolist(), len(in_order)])
    places, owners = in_order.data, candidates.owner[in_order].data  # these give plain integers
    taken, planned = [], []
    passed = Counter[Passed]()

    def pass_over(why: Passed, start: int, end: int) -> None:
        """A signal in a share that it holds is not one that it missed."""
        if missed := end - start - len(ledger.working.keys() & owners[start:end]):
            passed[why] += missed

    for day, (start, end) in zip(days.tolist(), spans, strict=True):
        ledger.move_to(day)
        equity = ledger.equity() if len(ledger.working) < most else 0
        for turn in range(start, end):
            if len(ledger.working) >= most:
                pass_over(Passed.FULL, turn, end)
                break
            if owners[turn] in ledger.working:
                continue
            order = offers[places[turn]]
            size = ledger.size(order, equity)
            if not isinstance(size, Passed):
                taken.append(places[turn])
                planned.append(size)
                ledger.place(owners[turn], order, size)
            elif size is Passed.NO_CASH:
                # The rest of the day's go too: a trader does not buy a worse signal because its share is cheap.
                pass_over(size, turn, end)
                break
            else:
                passed[size] += 1
    ledger.move_to(len(ledger.closes) - 1)
    orders = candidates[np.array(taken, int)].sized(np.array(ledger.quantities, float))
    return Outcome(orders, dict(passed), planned)
