"""Do the models work? One instrument's forecasts against what followed, and against the baselines."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.models import scores
from core.models.scores import Band, TrackRecord
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace

TUNED_FROM, TUNED_THROUGH = 2015, 2020


@dataclass(frozen=True)
class Scores:
    record: TrackRecord
    ewma_over_har: float
    garch_over_har: float


@dataclass(frozen=True)
class Scorecard:
    days: pd.DataFrame  # each forecast, the baselines', and what followed
    periods: dict[str, Scores]  # all the days first; then the years of tuning and the later ones, where both are there
    direction: list[Band]
    volatility: list[Band]  # of variance
    caveats: tuple[str, ...]

    @property
    def overall(self) -> Scores:
        return next(iter(self.periods.values()))


def _scores(days: pd.DataFrame) -> Scores | None:
    rows = {name: days[name].to_numpy() for name in days.columns}
    record = scores.record(rows["date"], rows)
    if record is None:
        return None
    ewma, garch, har = (
        float(scores.qlike(rows["future_variance"], rows[name]).mean()) + 1e-9 for name in ("ewma", "garch", "har")
    )
    return Scores(record, ewma / har, garch / har)


def read_scorecard(
    workspace: Workspace, symbol: str, book: str = LIVE, since: date = date(TUNED_FROM, 1, 1)
) -> Scorecard:
    """Only outcomes known by the book's date count."""
    history = workspace.timeline(symbol).as_of(workspace.last_close(books.get(workspace.store, book)))
    days = history.graded_forecasts(since)
    overall = _scores(days)
    if overall is None:
        have = formats.count(len(days), "forecast")
        raise Refusal(
            f"From {formats.day(since)} there is not enough history: {have} with an outcome, and a score needs "
            f"{scores.LEAST_DAYS}. Start earlier, or import more.",
            RefusalCode.TOO_LITTLE_DATA,
        )
    if overall.record.is_flat:
        raise Refusal(f"{history.instrument.symbol} has hardly moved, so there is nothing to score a forecast against.")
    years = days["date"].dt.year
    periods = {f"{years.iloc[0]} to {years.iloc[-1]}": overall}
    for name, rows in (
        ("tuned on", years.between(TUNED_FROM, TUNED_THROUGH)),
        ("never tuned on", years > TUNED_THROUGH),
    ):
        if not rows.all() and (part := _scores(days[rows])):
            periods[f"{years[rows].iloc[0]} to {years[rows].iloc[-1]}, {name}"] = part
    dates = days["date"].to_numpy()
    rose = np.asarray(days["future_return"] > 0, float)
    direction = scores.calibration(dates, days["p_up"].to_numpy(), rose)
    volatility = scores.calibration(dates, days["variance"].to_numpy(), days["future_variance"].to_numpy())
    return Scorecard(days, periods, direction, volatility, history.caveats())
