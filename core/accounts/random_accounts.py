"""Accounts that place an account's trades, by the same plan and sizing, in random shares.

Each places its nth trade on the day of the account's nth. If it has no free position then, it waits for the setup's
first later signal at which it has one. So it keeps to any market filter, and differs only in what it picks.
"""

from dataclasses import dataclass

import numpy as np

from core.accounts import picking
from core.accounts.candidates import Candidates, Trading
from core.accounts.curves import Daily
from core.market.candles import Floats, Mask
from core.market.panel import Rows

ACCOUNTS = 100
EVERYONE = np.arange(ACCOUNTS)
LEAST_DRAWN = 30  # shares for each day, among which the accounts choose


@dataclass(frozen=True)
class RandomAccounts:
    """One value for each."""

    times: Floats  # its capital became so many times itself
    trades: Rows
    picks: Floats  # what its trades made beyond the same rupees in every member, summed as parts of its equity


@dataclass(frozen=True)
class Choices:
    """Orders in random shares, in groups. A group's orders share their day, and for a rotation the day of sale too."""

    orders: Candidates
    group: Rows  # of each order, rising
    earliest: Rows  # for each of the account's trades, the first group that may stand in for it


def _members(trading: Trading, day_of: Rows, days: Rows, random: np.random.Generator) -> Rows:
    """The rows that could be traded on those days, by day and then in a random order."""
    sessions = trading.sessions
    rows = np.flatnonzero(sessions.is_member & trading.trader.can_plan & sessions.is_among(day_of, days))
    return rows[np.argsort(day_of[rows] + random.random(len(rows)))]


def _drawn(trades: Candidates) -> int:
    """Few orders with an entry level ever fill in a random share, so those need more."""
    return max(LEAST_DRAWN, 3 * trades.trading.rules.positions) * (4 if trades.trading.plan.entry_at else 1)


def for_signals(trades: Candidates, signal_days: Rows, random: np.random.Generator) -> Choices:
    day_of = trades.trading.sessions.day_of
    rows = _members(trades.trading, day_of, signal_days, random)
    rows = rows[picking.place_in_day(day_of[rows]) < _drawn(trades)]
    return Choices(trades.trading.candidates(rows), day_of[rows], trades.signal_day)


def for_a_rotation(trades: Candidates, eves: Rows, random: np.random.Generator) -> Choices:
    """Each stand-in is sold on the day that the account's own place came free."""
    sessions = trades.trading.sessions
    rows = _members(trades.trading, sessions.evening_of, trades.signal_day, random)
    days = sessions.evening_of[rows]
    starts, ends = (np.searchsorted(days, trades.signal_day, side) for side in ("left", "right"))
    members = ends - starts
    counts = np.minimum(members, _drawn(trades))
    group = np.repeat(np.arange(len(trades)), counts)
    # Each trade gets a run of its day's shuffled members, which begins anywhere and wraps around.
    begins = random.integers(0, members)
    chosen = starts[group] + (begins[group] + picking.place_in_day(group)) % members[group]
    dropped = np.append(eves, len(sessions.days) - 1)[np.searchsorted(eves, trades.free_day)]
    return Choices(trades.trading.candidates(rows[chosen], dropped[group]), group, np.arange(len(trades)))


def _in_every_member(orders: Candidates) -> Floats:
    """What the same rupees would have made there, over the same days."""
    worth, fills = orders.trading.sessions.held_equally, orders.fills
    at_entry = worth[orders.entry_day - 1]
    rest = (fills.quantity - fills.part_quantity) * (worth[orders.exit_day] / at_entry - 1)
    part = fills.part_quantity * (worth[orders.part_day] / at_entry - 1)
    return orders.trading.trader.side.sign * fills.entry_price * (rest + part)


def _sized_like(choices: Choices, account: Daily) -> Choices:
    """Those that fill, sized as the account would have, so that whole shares and fixed fees weigh on both alike."""
    is_entered = choices.orders.fills.is_entered
    orders, group = choices.orders[is_entered], choices.group[is_entered]
    wanted = account.equity[orders.signal_day] * orders.weight / orders.fills.reference // orders.lot * orders.lot
    by_volume = np.minimum(orders.most_by_volume(orders.fills.signal), orders.most_by_volume(orders.entry_row))
    quantity = np.minimum(wanted, by_volume)
    is_bought = quantity > 0
    return Choices(orders[is_bought].sized(quantity[is_bought]), group[is_bought], choices.earliest)


class _Accounts:
    """All of them at once: an array has a row for each, and may have a column for each of its positions.

    Money is in parts of the capital. A method's `day` has a value for each account, since one may have had to wait.
    """

    def __init__(self, orders: Candidates, account: Daily) -> None:
        trading = orders.trading
        self.orders, self.closes, self.sign = orders, trading.sessions.closes, trading.trader.side.sign
        self.shares = self.closes.shape[1]
        cost = orders.fills.quantity * orders.fills.entry_price
        self.weight = cost / account.equity[orders.signal_day]
        self.gain = orders.flows.net / cost
        self.pick = self.gain - _in_every_member(orders) / cost

        self.cash = np.ones(ACCOUNTS)
        self.trades = np.zeros(ACCOUNTS, int)
        self.picks = np.zeros(ACCOUNTS)
        shape = ACCOUNTS, trading.rules.positions
        self.owner = np.zeros(shape, int)
        self.free_day = np.zeros(shape, int)
        self.payout = np.zeros(shape)  # due on its free day
        # Until then a position is worth `fixed`, which only a short has, plus `units` times its close.
        self.fixed = np.zeros(shape)
        self.units = np.zeros(shape)
        self.held_until = np.zeros((ACCOUNTS, self.shares), int)

    def move_to(self, day: Rows) -> Floats:
        """Collects what has been paid out, and returns each account's equity."""
        is_held = self.free_day > day[:, None]
        still_due = self.payout * is_held
        self.cash += _row_sums(self.payout - still_due)
        self.payout = still_due
        closes = self.closes.take(day[:, None] * self.shares + self.owner)
        return self.cash + _row_sums((self.fixed + self.units * closes) * is_held)

    def first_not_held(self, offered: Rows, day: Rows) -> tuple[Rows, Mask]:
        """From each account's row of orders, the first in a share that it lacks; and whether there was one."""
        is_new = self.held_until.take(EVERYONE[:, None] * self.shares + self.orders.owner[offered]) <= day[:, None]
        first = is_new.argmax(axis=1)
        return offered[EVERYONE, first], is_new[EVERYONE, first]

    def buy(self, buyers: Rows, position: Rows, order: Rows, equity: Floats) -> None:
        """Each argument has a value for each buyer."""
        amount = np.minimum(equity * self.weight[order], self.cash[buyers])
        self.cash[buyers] -= amount
        self.trades[buyers] += 1
        self.picks[buyers] += amount / equity * self.pick[order]
        owner, free_day = self.orders.owner[order], self.orders.free_day[order]
        self.held_until[buyers, owner] = free_day
        cell = buyers * self.owner.shape[1] + position
        self.owner.put(cell, owner)
        self.free_day.put(cell, free_day)
        self.payout.put(cell, amount * (1 + self.gain[order]))
        self.fixed.put(cell, amount * (1 - self.sign))
        self.units.put(cell, amount * self.sign / self.orders.fills.entry_price[order])


def _row_sums(table: Floats) -> Floats:
    """Several times as fast as `sum` on rows this short."""
    sums: Floats = np.einsum("ij->i", table)
    return sums


def run(choices: Choices, account: Daily, random: np.random.Generator) -> RandomAccounts:
    """Trade by trade. Each account draws from the earliest group at which it has a free position."""
    choices = _sized_like(choices, account)
    orders = choices.orders
    if not len(orders):
        return RandomAccounts(np.ones(ACCOUNTS), np.zeros(ACCOUNTS, int), np.zeros(ACCOUNTS))
    accounts = _Accounts(orders, account)
    groups, starts, counts = np.unique(choices.group, return_index=True, return_counts=True)
    group_day = orders.signal_day[starts]
    first_group_from = np.searchsorted(group_day, np.arange(orders.free_day.max() + 1))  # by day
    # An account with a free position holds fewer shares than this, so one of so many orders is new to it.
    neighbours = np.arange(orders.trading.rules.positions)
    draws = random.integers(1 << 30, size=(len(choices.earliest), ACCOUNTS, 1))
    reached = np.zeros(ACCOUNTS, int)  # each account's group, which is past the last once its time has run out
    for earliest, draw in zip(np.searchsorted(groups, choices.earliest).tolist(), draws, strict=True):
        position = accounts.free_day.argmin(axis=1)
        first_with_room = first_group_from[accounts.free_day[EVERYONE, position]]
        reached = np.maximum(np.maximum(reached, earliest), first_with_room)
        group = np.minimum(reached, len(groups) - 1)
        day = group_day[group]
        equity = accounts.move_to(day)
        offered = starts[group][:, None] + (draw + neighbours) % counts[group][:, None]
        order, is_found = accounts.first_not_held(offered, day)
        buyers = (is_found & (reached == group) & (np.minimum(accounts.cash, equity) > 0)).nonzero()[0]
        accounts.buy(buyers, position[buyers], order[buyers], equity[buyers])
    return RandomAccounts(accounts.cash + accounts.payout.sum(axis=1), accounts.trades, accounts.picks)
