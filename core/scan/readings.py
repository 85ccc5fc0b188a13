"""Each instrument's latest close, as the scan reads it. For a whole market that takes only its recent candles."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from core.base.caches import by_revision
from core.base.clock import TRADING_YEAR
from core.market import corporate_actions, panel, series
from core.market.breadth_and_strength import Standings
from core.market.candles import Candles
from core.market.panel import Member, Panel
from core.models.forecast import LEAST_HISTORY, Forecast
from core.technicals import conditions, setup_rows
from core.technicals.definitions import Definition
from core.timeline import History, LastCloseOnly, Snapshot
from core.trading.price_feed import PriceFeed
from core.workspace import Workspace

# A year's ranks, and before them enough for the ATR to forget where it began, to a part in a million.
RECENT = 460
IN_A_CHART = 60


@dataclass(frozen=True)
class Standing:
    """How an instrument has been doing. What cannot be known is None."""

    rs_rank: float | None  # 0 to 100, over a year
    from_high: float  # the close against the highest of the last year, as -0.05 for 5% below it
    usual_volume: float | None
    is_locked: bool  # at its circuit limit all day
    closes: tuple[float, ...]  # for a small chart


@dataclass(frozen=True)
class LatestClose:
    snapshot: Snapshot
    forecast: Forecast  # without models
    has_open_jump: bool
    standing: Standing


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


class Evening:
    """The stored prices as of one close."""

    def __init__(self, workspace: Workspace, day: date) -> None:
        self._workspace, self._day = workspace, day
        self._saved = setup_rows.current(workspace.store)
        self._members: dict[str, Member] = {}
        self._readings: dict[str, LatestClose] = {}

    def _member(self, symbol: str) -> Member:
        if symbol not in self._members:
            store = self._workspace.store
            candles = series.latest(store, symbol, self._day, RECENT)
            self._members[symbol] = Member(
                series.instrument(store, symbol), candles, corporate_actions.of(store, symbol)
            )
        return self._members[symbol]

    @cached_property
    def standings(self) -> Standings | None:
        store = self._workspace.store
        if not panel.has_enough_shares(store):
            return None
        listed = [member for member in map(self._member, series.symbols(store)) if len(member.candles)]
        return Standings(Panel(listed)) if listed else None

    @cached_property
    def newest(self) -> Candles | None:
        """The recent candles of the instrument whose prices run furthest."""
        latest = (self._member(symbol).candles for symbol in series.symbols(self._workspace.store))
        return max(filter(len, latest), key=lambda candles: (candles.day(-1), len(candles)), default=None)

    def _saved_holding(self, symbol: str) -> Iterator[Definition]:
        """From the whole series, since the trader's own conditions may look back any distance."""
        for setup in self._saved:
            candles = series.cached(self._workspace.store, symbol)
            holds = setup.condition.holds_in(candles, setup.condition.sources(self._workspace.market))
            if holds[candles.count_through(self._day) - 1]:
                yield setup

    def with_own(self, snapshot: Snapshot, own: Sequence[Definition]) -> Snapshot:
        """With those of the trader's setups holding, and the levels that their plans read from the whole series."""
        levels = dict(snapshot.levels)
        for value in {value for setup in own for value in setup.plan.values}:
            candles, formula = series.cached(self._workspace.store, snapshot.symbol), conditions.value(value.text)
            values = formula.values_in(candles, formula.sources(self._workspace.market))
            levels[value] = _known(values[candles.count_through(self._day) - 1])
        return replace(snapshot, holding=(*own, *snapshot.holding), levels=levels)

    def _latest(self, symbol: str) -> tuple[History, Snapshot]:
        workspace, member = self._workspace, self._member(symbol)
        if self.standings is None or len(member.candles) < LEAST_HISTORY:  # a refusal names the whole series' dates
            history = workspace.timeline(symbol).as_of(self._day)
            return history, history.snapshot()
        line = LastCloseOnly(member, workspace.backdrop, workspace.home / "models")
        history = line.as_of(self._day)
        return history, self.with_own(history.snapshot(), list(self._saved_holding(symbol)))

    def _standing(self, snapshot: Snapshot) -> Standing:
        candles = self._member(snapshot.symbol).candles[-TRADING_YEAR - 1 :]
        volumes = candles.volume[-20:][candles.volume[-20:] > 0]
        return Standing(
            rs_rank=_known(self.standings.rs_rank(candles, first=-1)[0]) if self.standings else None,
            from_high=float(candles.close[-1] / candles.high[-TRADING_YEAR:].max() - 1),
            usual_volume=float(np.mean(volumes)) if len(volumes) else None,
            is_locked=PriceFeed(snapshot.instrument, candles, np.empty(0)).circuit(len(candles) - 1) != 0,
            closes=tuple(candles.close[-IN_A_CHART:].tolist()),
        )

    def reading(self, symbol: str) -> LatestClose:
        """Raises TooLittleHistory."""
        if symbol not in self._readings:
            history, snapshot = self._latest(symbol)
            forecast = history.forecast(with_models=False)
            self._readings[symbol] = LatestClose(
                snapshot, forecast, bool(history.recent_jump), self._standing(snapshot)
            )
        return self._readings[symbol]


@by_revision(lambda workspace, _: (series.revisions(workspace.store), setup_rows.revision(workspace.store)), most=2)
def evening(workspace: Workspace, day: date) -> Evening:
    """The same object until prices or setups change, so that a scan after an order reads no candle."""
    return Evening(workspace, day)
