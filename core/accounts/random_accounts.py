"""Accounts that place an account's trades, by the same plan and sizing, in random shares.

Each places its nth trade on the day of the account's nth. If it has no free position then, it waits for the setup's
first later signal at which it has one. So it keeps to any market filter, and differs only in what it picks.
"""

from dataclasses import dataclass

import numpy as np

from core.accounts import picking
from core.accounts.candidates import Candidates
from core.accounts.curves import Daily
from core.market.candles import Floats
from core.market.panel import Rows

ACCOUNTS = 100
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


def _members(trades: Candidates, days: Rows, random: np.random.Generator) -> Rows:
    """The rows that could be traded on those days, by day and then in a random order."""
    trading = trades.trading
    sessions = trading.sessions
    is_wanted = np.bincount(days, minlength=len(sessions.days)) > 0
    rows = np.flatnonzero(sessions.is_member & trading.trader.can_plan & is_wanted[sessions.day_of])
    return rows[np.argsort(sessions.day_of[rows] + random.random(len(rows)))]


def _drawn(trades: Candidates) -> int:
    """Few orders with an entry level ever fill in a random share, so those need more."""
    return max(LEAST_DRAWN, 3 * trades.trading.rules.positions) * (4 if trades.trading.plan.entry_at else 1)


def for_signals(trades: Candidates, signal_days: Rows, random: np.random.Generator) -> Choices:
    day_of = trades.trading.sessions.day_of
    rows = _members(trades, signal_days, random)
    rows = rows[picking.place_in_day(day_of[rows]) < _drawn(trades)]
    return Choices(trades.trading.candidates(rows), day_of[rows], trades.signal_day)


def for_a_rotation(trades: Candidates, eves: Rows, random: np.random.Generator) -> Choices:
    """Each stand-in is sold on the day that the account's own place came free."""
    sessions = trades.trading.sessions
    rows = _members(trades, trades.signal_day, random)
    days = sessions.day_of[rows]
    starts, ends = (np.searchsorted(days, trades.signal_day, side) for side in ("left", "right"))
    counts = np.minimum(ends - starts, _drawn(trades))
    group = np.repeat(np.arange(len(trades)), counts)
    shift = random.integers(0, ends - starts)
    chosen = starts[group] + (shift[group] + picking.place_in_day(group)) % (ends - starts)[group]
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
    """As the account would have sized each that day, so that whole shares and fixed fees weigh on both alike."""
    orders = choices.orders
    wanted = account.equity[orders.signal_day] * orders.weight / orders.fills.reference // orders.lot * orders.lot
    quantity = np.minimum(wanted, np.minimum(*map(orders.most_by_volume, (orders.fills.signal, orders.entry_row))))
    trades = orders.fills.is_entered & (quantity > 0)
    return Choices(orders[trades].sized(quantity[trades]), choices.group[trades], choices.earliest)


def run(choices: Choices, account: Daily, random: np.random.Generator) -> RandomAccounts:
    """All of them at once, trade by trade. Money is in parts of the capital."""
    choices = _sized_like(choices, account)
    orders, trading = choices.orders, choices.orders.trading
    closes, positions, sign = trading.sessions.closes, trading.rules.positions, trading.trader.side.sign
    cash, trades, picks = np.ones(ACCOUNTS), np.zeros(ACCOUNTS, int), np.zeros(ACCOUNTS)
    if not len(orders):
        return RandomAccounts(cash, trades, picks)
    cost = orders.fills.quantity * orders.fills.entry_price
    weight, gain = cost / account.equity[orders.signal_day], orders.flows.net / cost
    pick = gain - _in_every_member(orders) / cost

    groups, starts, counts = np.unique(choices.group, return_index=True, return_counts=True)
    group_day = orders.signal_day[starts]
    first_from = np.searchsorted(group_day, np.arange(orders.free_day.max() + 1))  # by day
    everyone, neighbours = np.arange(ACCOUNTS), np.arange(positions)
    rows, shares = everyone[:, None], closes.shape[1]
    # For each account's positions. A holding is worth `fixed` plus `units` times its close.
    free_day, owner = np.zeros((2, ACCOUNTS, positions), int)
    fixed, units, payout = np.zeros((3, ACCOUNTS, positions))
    held_until, group = np.zeros((ACCOUNTS, shares), int), np.zeros(ACCOUNTS, int)
    for earliest in np.searchsorted(groups, choices.earliest).tolist():
        place = free_day.argmin(axis=1)
        group = np.maximum(np.maximum(group, earliest), first_from[free_day[everyone, place]])
        is_in_time = group < len(groups)
        at = np.minimum(group, len(groups) - 1)[:, None]
        day = group_day[at]

        is_held = free_day > day
        cash += payout.sum(axis=1, where=~is_held)
        payout *= is_held
        equity = cash + (fixed + units * closes.take(day * shares + owner)).sum(axis=1, where=is_held)

        tried = starts[at] + (random.integers(1 << 30, size=(ACCOUNTS, 1)) + neighbours) % counts[at]
        is_new = held_until.take(rows * shares + orders.owner[tried]) <= day
        first_new = is_new.argmax(axis=1)
        buys = np.flatnonzero(is_in_time & is_new[everyone, first_new] & (cash > 0) & (equity > 0))
        order, slot = tried[buys, first_new[buys]], (buys, place[buys])
        amount = np.minimum(equity[buys] * weight[order], cash[buys])
        cash[buys] -= amount
        trades[buys] += 1
        picks[buys] += amount / equity[buys] * pick[order]
        owner[slot] = orders.owner[order]
        free_day[slot] = held_until[buys, owner[slot]] = orders.free_day[order]
        fixed[slot], units[slot] = amount * (1 - sign), amount * sign / orders.fills.entry_price[order]
        payout[slot] = amount * (1 + gain[order])
    return RandomAccounts(cash + payout.sum(axis=1), trades, picks)
