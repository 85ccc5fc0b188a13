"""The orders that an account could place, each with what the candles went on to do to it.

That does not depend on its size, so the fast engine follows them all at once, before any is chosen.
"""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from core.accounts.account_sizing import AccountRules
from core.accounts.sessions import Sessions
from core.market.candles import Floats, Mask
from core.market.panel import Rows
from core.technicals.conditions import Market
from core.technicals.plan import Plan
from core.trading import array_charges, array_fills, array_results
from core.trading.array_results import Accountant
from core.trading.array_trades import AccountTerms, Fills, Trader

# Nobody knows on its last day that a share has stopped trading, so its money comes back only after these days.
DELISTING_WAIT = 20
MANY_LOTS = 1_000  # so that every order has a part to leave at its first target


@dataclass(frozen=True)
class Flows:
    """What each trade made in paise, after charges, on each of its days. An open one's rest is at its last close."""

    entry: Floats
    part: Floats
    last: Floats
    charges: Floats  # all that it paid

    @property
    def net(self) -> Floats:
        return self.entry + self.part + self.last


@dataclass(frozen=True)
class Trading:
    """All that is the same for an account, its other starts and its random accounts."""

    sessions: Sessions
    trader: Trader
    plan: Plan
    others: Market  # what the plan reads
    runs_to: date
    rules: AccountRules
    with_charges: bool

    @property
    def accountant(self) -> Accountant:
        return array_results.accountant(self.trader, self.rules.broker)

    def can_place(self, signals: Rows) -> Mask:
        """Not where a level is unknown, or lies on the wrong side of the entry."""
        return self.trader.levels(signals, self.plan, self.others).are_usable

    def candidates(self, signals: Rows, dropped: Rows | None = None) -> "Candidates":
        """A rotation sells each at the first open after its `dropped` day."""
        due_out = None if dropped is None else self.sessions.panel.rows_by(signals, self.sessions.days[dropped]) + 1
        terms = AccountTerms(self.rules.slippage_bps, due_out)
        quantity = self.trader.lot[signals] * MANY_LOTS
        return Candidates(
            self, self.trader.fills(signals, self.plan, self.runs_to, self.others, quantity, terms), dropped
        )


@dataclass(frozen=True)
class Candidates:
    """Each property has a value for each order. Days are places in the sessions, and money is in paise."""

    trading: Trading
    fills: Fills
    dropped: Rows | None

    def __getitem__(self, some: Mask | Rows) -> "Candidates":
        return Candidates(self.trading, self.fills[some], None if self.dropped is None else self.dropped[some])

    def __len__(self) -> int:
        return len(self.fills)

    @cached_property
    def owner(self) -> Rows:
        return self.trading.sessions.panel.owner[self.fills.signal]

    @cached_property
    def lot(self) -> Floats:
        return self.trading.trader.lot[self.fills.signal]

    @cached_property
    def signal_day(self) -> Rows:
        sessions = self.trading.sessions
        return (sessions.day_of if self.dropped is None else sessions.evening_of)[self.fills.signal]

    @cached_property
    def entry_row(self) -> Rows:
        """For an order that never fills, the last that it waits through."""
        return np.where(self.fills.is_entered, self.fills.entry, self.fills.seen_through)

    @cached_property
    def entry_day(self) -> Rows:
        """An order in a share that has no later candle waits in vain, for as long as a delisted share's money does."""
        sessions = self.trading.sessions
        is_in_vain = self.fills.signal == sessions.panel.last_rows(self.trading.runs_to)[self.owner]
        days: Rows = sessions.day_of[self.entry_row] + is_in_vain * (1 + DELISTING_WAIT)
        return days

    @cached_property
    def part_day(self) -> Rows:
        return self.trading.sessions.day_of[self.fills.part]

    @cached_property
    def exit_day(self) -> Rows:
        """For a trade that is still open, the last day."""
        sessions = self.trading.sessions
        return np.where(self.fills.is_open, len(sessions.days) - 1, sessions.day_of[self.fills.seen_through])

    @cached_property
    def last_price(self) -> Floats:
        """Its exit, or the last close while it is still open."""
        return np.where(self.fills.has_ended, self.fills.exit_price, self.trading.sessions.closes[-1, self.owner])

    @cached_property
    def is_delisted(self) -> Mask:
        """Whether its share's prices ended while it was held."""
        sessions = self.trading.sessions
        is_last_row = self.fills.seen_through == sessions.panel.last_rows(self.trading.runs_to)[self.owner]
        ran_out: Mask = (self.fills.ending == array_fills.AT_LAST_PRICE) & is_last_row
        return ran_out & (self.exit_day < len(sessions.days) - 1)

    @cached_property
    def free_day(self) -> Rows:
        """The first evening on which its money and its place can go to another order."""
        fills = self.fills
        free: Rows = self.exit_day + (fills.is_open | (fills.ending == array_fills.AT_LAST_PRICE))
        free += self.is_delisted * DELISTING_WAIT
        if self.dropped is not None:
            # A rotation sells before it buys, at the same open. No other sale is known about the evening before.
            at_the_open = fills.has_ended & (fills.ending != array_fills.AT_LAST_PRICE)
            free -= at_the_open & (self.exit_day > np.maximum(self.dropped, self.entry_day))
        return np.maximum(free, np.maximum(self.entry_day, self.signal_day + 1))

    @cached_property
    def weight(self) -> Floats:
        return self.trading.rules.weights(self.fills.reference, self.fills.stop, self.trading.with_charges)

    def most_by_volume(self, rows: Rows) -> Floats:
        """Whole lots, in shares, that the volume on these rows allows."""
        allowed = self.trading.sessions.volume[rows] * self.trading.rules.volume_percent / 100
        return np.floor(allowed / self.lot) * self.lot

    def sized(self, quantity: Floats) -> "Candidates":
        part = np.floor(quantity / self.lot * self.trading.plan.first_share) * self.lot * (self.fills.part_price > 0)
        return replace(self, fills=replace(self.fills, quantity=quantity, part_quantity=part))

    @cached_property
    def flows(self) -> Flows:
        """Of sized orders that all entered. Dividends are left out, as they are from NIFTY 50."""
        fills, trading, sign = self.fills, self.trading, self.trading.trader.side.sign
        at_entry = at_part = at_last = np.zeros(len(fills))
        if trading.with_charges and len(fills):
            at_entry, *at_parts, at_last = (array_charges.total(leg.charges) for leg in trading.accountant.legs(fills))
            at_part = at_parts[0] if at_parts else at_part
        return Flows(
            entry=-at_entry,
            part=sign * (fills.part_price - fills.entry_price) * fills.part_quantity - at_part,
            last=sign * (self.last_price - fills.entry_price) * (fills.quantity - fills.part_quantity) - at_last,
            charges=at_entry + at_part + at_last,
        )
