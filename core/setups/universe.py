"""What a setup is tested on: which instruments and dates, and the trades that a plan makes there."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, lru_cache

import numpy as np

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.base.side import Side
from core.market import panel as panels
from core.market import series
from core.market.candles import Mask
from core.market.panel import MARKET_SIZE, TURNOVER_DAYS, Panel, Rows
from core.replay import seal_and_tries
from core.setups.control import Sample
from core.technicals.conditions import Sources
from core.technicals.definitions import Definition
from core.technicals.plan import Plan
from core.trading import array_results, array_trades
from core.trading.array_results import Results
from core.trading.array_trades import Fills, Trader
from core.trading.books import Book
from core.workspace import Workspace


@dataclass(frozen=True)
class Scope:
    """No symbols means all. The sealed dates are left out, unless they are revealed or a last date is given."""

    symbols: tuple[str, ...] = ()
    first: date | None = None
    last: date | None = None
    most_traded: int | None = None  # on each day, only so many of the shares; see `Universe.of`
    with_charges: bool = True
    is_revealed: bool = False
    book: Book | None = None  # a practice book sees nothing after its date
    is_every_share: bool = False


def read_by(workspace: Workspace, setup: Definition, *, plan_alone: bool = False) -> Sources:
    """The other series that it reads. Refused if one is not stored."""
    tests = [setup.plan.exit_when, "" if plan_alone else setup.when]
    values = [*(value.text for value in setup.plan.values), "" if plan_alone else setup.picking.rank_by]
    texts = [*filter(None, tests), *(f"({value}) > 0" for value in values if value)]
    by_text = [workspace.computable(text).sources(workspace.market) for text in texts]
    standings = next((sources.whole for sources in by_text if sources.whole), None)
    return Sources(tuple(series for sources in by_text for series in sources.series), standings)


@dataclass(frozen=True)
class Universe:
    """A scope, worked out against the stored prices. Two that are equal give the same trades."""

    panel: Panel
    first: date
    last: date
    most_traded: int | None
    with_charges: bool
    runs_to: date  # the last date, or a later one that only other stored series reach
    sealed_from: date | None = field(compare=False)  # None if the dates end before it
    stored_through: date = field(compare=False)

    @classmethod
    def of(cls, workspace: Workspace, scope: Scope) -> "Universe":
        """Of more shares than a market has, each day has only its most traded, unless every share is asked for.

        A share is stored because it was well known at some time, which is a fact from the future.
        """
        symbols = [workspace.tradable_symbol(symbol) for symbol in scope.symbols] or series.symbols(workspace.store)
        if not symbols:
            raise Refusal(f"The {workspace.profile} profile has no prices to test on. Fetch or import some first.")
        if scope.most_traded is not None and scope.most_traded < 1:
            raise Refusal(f"The number of most traded shares must be at least 1, not {scope.most_traded}.")
        panel = panels.load(workspace.store, symbols)
        is_wide = not (scope.symbols or scope.is_every_share) and panel.ranked_shares > MARKET_SIZE
        most_traded = scope.most_traded or (MARKET_SIZE if is_wide else None)
        day_numbers = panel.day_number[panel.most_traded(most_traded)] if most_traded else panel.day_number
        days = panel.days.min() + np.flatnonzero(np.bincount(day_numbers))
        days = days[days <= np.datetime64(workspace.last_close(scope.book))]
        if not len(days):
            why = f"Ranking by turnover needs shares with {TURNOVER_DAYS} days of volume. " if most_traded else ""
            raise Refusal(f"{why}There are no candles to test on by the book's date.")
        chosen = days[
            (days >= np.datetime64(scope.first or date.min)) & (days <= np.datetime64(scope.last or date.max))
        ]
        if not len(chosen):
            span = f"{formats.day(days[0].item())} to {formats.day(days[-1].item())}"
            raise Refusal(f"No candle lies between those dates. The prices run from {span}.")
        first, last = chosen[0].item(), chosen[-1].item()
        newest = max(day for _, day in series.spans(workspace.store))
        runs_to = min(newest, workspace.last_close(scope.book), scope.last or date.max)
        seal = seal_and_tries.seal(workspace.store)
        sealed_from = seal if seal <= last else None
        opened = cls(panel, first, last, most_traded, scope.with_charges, runs_to, sealed_from, last)
        return opened if scope.is_revealed or scope.last else opened.sealed()

    def sealed(self) -> "Universe":
        """Without the sealed dates."""
        if self.sealed_from is None:
            return self
        eve = self.sealed_from - ONE_DAY
        return replace(self, last=eve, runs_to=eve)

    @property
    def is_sealed(self) -> bool:
        return self.last < self.stored_through

    @property
    def is_all_sealed(self) -> bool:
        return self.last < self.first

    @property
    def shows_sealed_dates(self) -> bool:
        return self.sealed_from is not None and not self.is_sealed

    @cached_property
    def covers(self) -> Mask:
        """The rows on which a signal counts."""
        days = self.panel.days
        inside = (days >= np.datetime64(self.first)) & (days <= np.datetime64(self.last))
        return inside & self.panel.most_traded(self.most_traded) if self.most_traded else inside

    def holds(self, workspace: Workspace, text: str) -> Mask:
        """On every row. Refused if it reads a series that is not stored."""
        return workspace.computable(text).holds_across(self.panel, workspace.market)

    def trader(self, side: Side) -> Trader:
        return array_trades.trader(self.panel, side)

    def signals(self, workspace: Workspace, setup: Definition) -> Rows:
        """A rotation has none, since its trades depend on the account that holds them."""
        if setup.is_rotation:
            return np.zeros(0, np.intp)
        return np.flatnonzero(self.holds(workspace, setup.when) & self.covers & self.trader(setup.side).can_plan)

    def fills(self, workspace: Workspace, setup: Definition, signals: Rows) -> Fills:
        """One trade at a time in each instrument."""
        fills = self.trader(setup.side).fills(
            signals, setup.plan, self.runs_to, read_by(workspace, setup, plan_alone=True)
        )
        return fills[array_trades.one_at_a_time(signals, fills.busy_through)]

    def results(self, side: Side, fills: Fills) -> Results:
        return array_results.results(self.trader(side), fills, with_charges=self.with_charges)

    def every_day(self, workspace: Workspace, setup: Definition, most: int | None = None) -> Sample:
        """The setup's exit plan, traded from every day; or from about `most` of them, drawn at random."""
        return _every_day(self, setup.side, setup.plan, read_by(workspace, setup, plan_alone=True), most)


@lru_cache(maxsize=2)
def _days_drawn(universe: Universe, side: Side, most: int | None) -> Rows:
    rows = np.flatnonzero(universe.covers & universe.trader(side).can_plan)
    return rows[np.random.default_rng(0).random(len(rows)) * len(rows) < most] if most else rows


@lru_cache(maxsize=4)
def _every_day(universe: Universe, side: Side, plan: Plan, others: Sources, most: int | None) -> Sample:
    fills = universe.trader(side).fills(_days_drawn(universe, side, most), plan, universe.runs_to, others)
    ended = fills[fills.has_ended]
    return Sample(ended.signal, universe.results(side, ended).r)
