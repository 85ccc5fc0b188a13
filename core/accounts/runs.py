"""A setup's signals as an account meets them: on its own days, and from other starting days."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

import numpy as np

from core.accounts import ledger, picking
from core.accounts.candidates import Trading
from core.accounts.ledger import Offers, Outcome
from core.accounts.sessions import NEVER_READ
from core.base.clock import TRADING_YEAR
from core.market.candles import Floats, Mask
from core.market.panel import Rows
from core.technicals import conditions
from core.technicals.definitions import Definition, Period

# Trading days by which the other starts are later. A rotation then rebalances that much later in every period.
LATER_STARTS = {None: (5, 10, 15, 20), Period.MONTHLY: (3, 6, 9, 12, 15, 18), Period.WEEKLY: (1, 2, 3, 4)}


class Runs:
    def __init__(self, trading: Trading, setup: Definition, first: date) -> None:
        self.trading, self.setup = trading, setup
        sessions = trading.sessions
        # A rotation buys at the first date's open, from the close before it.
        self._first_day = max(int(np.searchsorted(sessions.days, np.datetime64(first))) - setup.is_rotation, 0)
        self._day_of = sessions.evening_of if setup.is_rotation else sessions.day_of
        holds = setup.condition.holds_across(sessions.panel, trading.others)
        self._holds = holds & sessions.is_member & trading.trader.can_plan & (self._day_of >= self._first_day)

    def _ranks(self, rows: Rows) -> Floats:
        """NaN where unknown."""
        if not self.setup.picking.rank_by:
            return np.zeros(len(rows))
        ranks = conditions.value(self.setup.picking.rank_by).values_across(
            self.trading.sessions.panel, self.trading.others
        )
        return np.where(np.isfinite(ranks[rows]), ranks[rows], np.nan)

    def eves(self, later: int = 0) -> Rows:
        """The closes from which a rotation trades."""
        sessions, period = self.trading.sessions, self.setup.picking.rebalance
        assert period
        eves = np.unique(sessions.evenings(sessions.eves(period) + later))
        return eves[(eves >= self._first_day) & (eves < len(sessions.days) - 1)]

    def _rows_on(self, days: Rows) -> Rows:
        return np.flatnonzero(self._holds & self.trading.sessions.is_among(self._day_of, days))

    @cached_property
    def _signals(self) -> Rows:
        if self.setup.is_rotation:
            return self._rows_on(self.eves())
        rows = np.flatnonzero(self._holds)
        return rows[self.trading.can_place(rows)]

    @cached_property
    def signal_days(self) -> Rows:
        """Those on which it has something to buy."""
        rows = self._signals[np.isfinite(self._ranks(self._signals))] if self.setup.is_rotation else self._signals
        return np.flatnonzero(np.bincount(self._day_of[rows]))

    @cached_property
    def start(self) -> int:
        """Its first day. Prices that have only just begun get up to a year, which its averages and ranks may need."""
        sessions = self.trading.sessions
        first = max(self._first_day, int(sessions.day_of[sessions.is_member].min(initial=len(sessions.days))))
        latest = max(first, TRADING_YEAR)
        return min(int(self.signal_days[0]), latest) if len(self.signal_days) else first

    @property
    def unranked(self) -> int:
        rows = self._signals[self._day_of[self._signals] >= self.start]
        return int(np.isnan(self._ranks(rows)).sum())

    @property
    def unplaceable(self) -> int:
        """Signals with a level that is unknown, or lies on the wrong side of the entry."""
        rows = self._rows_on(self.eves()) if self.setup.is_rotation else np.flatnonzero(self._holds)
        return int((~self.trading.can_place(rows)).sum())

    def filter_holds(self) -> Mask | None:
        """At each close, as the account last read it. None if the setup has no market filter."""
        sessions, market_filter = self.trading.sessions, self.setup.condition.market_filter
        if market_filter is None:
            return None
        rows = market_filter.holds_across(sessions.panel, self.trading.others) & sessions.is_member
        rows &= self._day_of != NEVER_READ
        holds: Mask = np.bincount(self._day_of[rows], minlength=len(sessions.days)) > 0
        if not self.setup.is_rotation:
            return holds
        last_eve = np.searchsorted(self.eves(), np.arange(len(holds)), "right")
        return np.append(False, holds[self.eves()])[last_eve]

    def _best_first(self, rows: Rows, random: np.random.Generator | None) -> Rows:
        sessions = self.trading.sessions
        tie_break = random.random(len(rows)) if random else picking.lottery(sessions, rows)
        return picking.best_first(self._day_of[rows], self._ranks(rows), tie_break)

    def listed_on(self, days: Rows, random: np.random.Generator | None = None) -> Rows:
        """The rows that it would buy or keep, day by day and best first. A rotation lists no share of unknown rank."""
        choice, rows = self.setup.picking, self._rows_on(days)
        if choice.rebalance:
            rows = rows[np.isfinite(self._ranks(rows))]
        rows = rows[self._best_first(rows, random)]
        if choice.rebalance and choice.rank_by:
            place = picking.place_in_day(self._day_of[rows])
            return rows[place < (choice.keep or self.trading.rules.positions)]
        return rows

    def _rotated(self, later: int, random: np.random.Generator | None) -> Outcome:
        sessions, eves = self.trading.sessions, self.eves(later)
        rows = self.listed_on(eves, random)
        can_place = self.trading.can_place(rows)
        dropped = picking.days_dropped(sessions, rows, eves)[can_place]
        return ledger.run(Offers(self.trading.candidates(rows[can_place], dropped)), np.arange(len(dropped)))

    @cached_property
    def _offers(self) -> Offers:
        return Offers(self.trading.candidates(self._signals))

    def _on_signals(self, later: int, random: np.random.Generator | None) -> Outcome:
        days, in_order = self._day_of[self._signals], self._best_first(self._signals, random)
        return ledger.run(self._offers, in_order[days[in_order] >= self.start + later])

    def _run(self, later: int, random: np.random.Generator | None) -> Outcome:
        return self._rotated(later, random) if self.setup.is_rotation else self._on_signals(later, random)

    def own(self) -> Outcome:
        return self._run(0, None)

    def other_starts(self, random: np.random.Generator) -> Iterator[Outcome]:
        """Each breaks its ties at random."""
        return (self._run(later, random) for later in LATER_STARTS[self.setup.picking.rebalance])
