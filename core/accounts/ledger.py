"""One account, evening by evening: which orders it places, and for how many shares. Money is in paise."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from core.accounts.candidates import DELISTING_WAIT, MANY_LOTS, Candidates
from core.base.money import to_paise
from core.base.side import Side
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
    order: _Order
    set_aside: float
    quantity: float
    part_quantity: float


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


class Offers:
    """Candidates as plain numbers, which a loop reads far faster than arrays."""

    def __init__(self, candidates: Candidates) -> None:
        fills, trading, entry = candidates.fills, candidates.trading, candidates.entry_row
        accountant, entered = trading.accountant, fills.is_entered
        self.candidates = candidates
        carry = np.zeros(len(fills))
        if trading.with_charges:
            carry[entered] = (
                accountant.carry(fills[entered], fills.seen_through[entered], np.array(MANY_LOTS)) / MANY_LOTS
            )
        amounts = (
            *(fills.reference, candidates.weight, candidates.lot),
            *(candidates.most_by_volume(fills.signal), np.where(entered, candidates.most_by_volume(entry), 0)),
            *(fills.entry_price, fills.part_price),
            np.where(fills.has_ended, fills.exit_price, trading.sessions.closes[-1, candidates.owner]),
            carry,
        )
        is_day_trade = (fills.seen_through == entry) & fills.has_ended
        places = (
            *(candidates.entry_day, candidates.part_day, candidates.free_day),
            accountant.rates_row[entry] + is_day_trade,
            accountant.rates_row[fills.part] + (fills.part == entry),
            accountant.rates_row[fills.seen_through] + is_day_trade,
        )
        self._amounts, self._places = np.column_stack(amounts), np.column_stack(places)
        is_long = trading.trader.side is Side.LONG
        self.entry_rates, self.exit_rates = (
            np.array(accountant.rates[buying], float).tolist() for buying in (is_long, not is_long)
        )

    def __getitem__(self, place: int) -> _Order:
        return _Order._make(self._amounts[place].tolist() + self._places[place].tolist())


class _Ledger:
    def __init__(self, offers: Offers, opening: Opening) -> None:
        trading = offers.candidates.trading
        self.offers, self.with_charges, self.first_share = offers, trading.with_charges, trading.plan.first_share
        self.sign, self.room = trading.trader.side.sign, trading.rules.room(trading.with_charges)
        self.closes = trading.sessions.closes
        self.cash, self.invested_before = float(opening.cash), opening.invested
        self.arriving = [0.0] * (len(self.closes) + DELISTING_WAIT + 2)  # cash, by the evening from which it is there
        self.day = 0
        self.working: dict[int, _Working] = {}  # by instrument

    def move_to(self, day: int) -> None:
        self.cash += sum(self.arriving[self.day + 1 : day + 1])
        self.day = day
        self.working = {owner: held for owner, held in self.working.items() if held.order.free_day > day}

    def equity(self) -> float:
        total, day = self.cash + self.invested_before, self.day
        for owner, (order, set_aside, quantity, part_quantity) in self.working.items():
            if day < order.entry_day:
                total += set_aside
            else:
                held = quantity - part_quantity * (day >= order.part_day)
                total += held * self._worth(order, self.closes.item(day, owner))
        return total

    def _worth(self, order: _Order, price: float) -> float:
        """Of one share at that price: what it blocked, and what it has gained."""
        return order.entry_price + self.sign * (price - order.entry_price)

    def _cost(self, order: _Order, quantity: float) -> float:
        value = order.entry_price * quantity
        if not self.with_charges:
            return value
        return value + array_charges.total_of_one(value, self.offers.entry_rates[order.entry_rates])

    def _proceeds(self, order: _Order, quantity: float, price: float, rates: int) -> float:
        worth = quantity * self._worth(order, price)
        if not (self.with_charges and quantity):
            return worth
        return (
            worth - quantity * order.carry - array_charges.total_of_one(price * quantity, self.offers.exit_rates[rates])
        )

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

    def place(self, owner: int, order: _Order, planned: float) -> float:
        """Returns the quantity that fills, which a thin day or a gap past the cash makes smaller."""
        quantity = min(planned, order.most_filled)
        cost = self._cost(order, quantity)
        while quantity and cost > self.cash:
            quantity = min(quantity - order.lot, quantity * self.cash / cost // order.lot * order.lot)
            cost = self._cost(order, quantity)
        set_aside = max(cost, planned * order.price * self.room)
        self.cash -= set_aside
        self.arriving[max(order.entry_day, self.day + 1)] += set_aside - cost
        part = int(quantity / order.lot * self.first_share) * order.lot if order.part_price else 0
        if part:
            self.arriving[order.part_day] += self._proceeds(order, part, order.part_price, order.part_rates)
        self.arriving[order.free_day] += self._proceeds(order, quantity - part, order.exit_price, order.exit_rates)
        self.working[owner] = _Working(order, set_aside, quantity, part)
        return quantity


def run(offers: Offers, in_order: Rows, opening: Opening | None = None) -> Outcome:
    """`in_order` holds the places of the offers that it may take, day by day and best first."""
    candidates, rules = offers.candidates, offers.candidates.trading.rules
    opening = opening or Opening(to_paise(rules.capital), 0, 0)
    ledger, most = _Ledger(offers, opening), rules.positions - opening.positions
    days, starts = np.unique(candidates.signal_day[in_order], return_index=True)
    ends = np.append(starts[1:], len(in_order))[: len(starts)]
    places, owners = in_order.data, candidates.owner[in_order].data
    taken, planned, quantities, passed = [], [], [], Counter[Passed]()
    for day, start, end in zip(days.tolist(), starts.tolist(), ends.tolist(), strict=True):
        ledger.move_to(day)
        equity = ledger.equity() if len(ledger.working) < most else 0
        for turn in range(start, end):
            if owners[turn] in ledger.working:
                continue
            order = offers[places[turn]] if len(ledger.working) < most else None
            size = ledger.size(order, equity) if order else Passed.FULL
            if size is Passed.FULL or size is Passed.NO_CASH:
                # The rest of the day's go too: a trader does not buy a worse signal because its share is cheap.
                passed[size] += end - turn - len(ledger.working.keys() & owners[turn:end])
                break
            if isinstance(size, Passed):
                passed[size] += 1
            elif order:
                taken.append(places[turn])
                planned.append(size)
                quantities.append(ledger.place(owners[turn], order, size))
    return Outcome(candidates[np.array(taken, int)].sized(np.array(quantities, float)), dict(passed), planned)
