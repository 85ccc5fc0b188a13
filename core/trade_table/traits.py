"""What trades are filtered and grouped by, beyond their stored columns. One that has not closed has none of these."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from core.base import financial_years
from core.base.clock import EPOCH_WEEKDAY
from core.base.side import Side
from core.technicals.regime import Mood, Trend, Volatility
from core.trading.trade_columns import EXITS, PRODUCTS

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
RESULTS, AFTER = ("won", "lost"), ("win", "loss")
DURATIONS = ("intraday", "overnight")
# The values of each field of a filter whose values are not the trader's own.
CHOICES: dict[str, tuple[str, ...]] = {
    "side": tuple(Side),
    "result": RESULTS,
    "exit": EXITS,
    "weekday": WEEKDAYS,
    "after": AFTER,
    "product": PRODUCTS,
    "duration": DURATIONS,
    "trend": tuple(Trend),
    "volatility": tuple(Volatility),
    "mood": tuple(Mood),
}
FIRST_YEAR = 1970
IDS_BELOW = 10**8


def _named(codes: np.ndarray, names: Sequence[str]) -> pd.Categorical:
    named: Any = pd.Categorical.from_codes(codes, pd.Index(list(names)), validate=False)
    return cast(pd.Categorical, named)


def _coded(rows: pd.DataFrame, codes: np.ndarray, names: Sequence[str]) -> pd.Categorical:
    return _named(np.where(rows["exit_date"].notna().to_numpy(), codes, -1), names)


def _days(rows: pd.DataFrame, column: str) -> np.ndarray:
    return rows[column].to_numpy().astype("M8[D]").view("i8")


def _by_month_of_exit(rows: pd.DataFrame, name: Callable[[int, int], str]) -> pd.Categorical:
    closed = rows["exit_date"].notna().to_numpy()
    codes, months = pd.factorize(np.where(closed, rows["exit_date"].to_numpy().astype("M8[M]").view("i8"), 0))
    of_month, names = pd.factorize(np.array([name(FIRST_YEAR + each // 12, each % 12 + 1) for each in months], object))
    return _coded(rows, of_month[codes], list(names))


def _by_week_of_exit(rows: pd.DataFrame) -> pd.Categorical:
    days = np.where(rows["exit_date"].notna().to_numpy(), _days(rows, "exit_date"), 0)
    codes, mondays = pd.factorize(days - (days + EPOCH_WEEKDAY) % 7)
    return _coded(rows, codes, mondays.astype("M8[D]").astype(str).tolist())


def _after(rows: pd.DataFrame) -> pd.Categorical:
    """How the last trade to close before its entry ended. On one day, the trade with the lower number comes first."""
    own = rows[rows["exit_date"].notna() & ~rows["is_shadow"]]
    closings = _days(own, "exit_date") * IDS_BELOW + own.index.to_numpy()
    entries = np.maximum(_days(rows, "entry_date"), 0) * IDS_BELOW + rows.index.to_numpy()
    endings = np.concatenate([[-1], own["net_pnl"].to_numpy() <= 0])
    return _coded(rows, endings[np.searchsorted(closings, entries)], AFTER)


DERIVED: dict[str, Callable[[pd.DataFrame], pd.Categorical]] = {
    "weekday": lambda rows: _coded(rows, (_days(rows, "entry_date") + EPOCH_WEEKDAY) % 7, WEEKDAYS),
    "duration": lambda rows: _coded(rows, (_days(rows, "exit_date") > _days(rows, "entry_date")) * 1, DURATIONS),
    "week": _by_week_of_exit,
    "quarter": lambda rows: _by_month_of_exit(rows, lambda year, month: f"{year}-{month - (month - 1) % 3:02}"),
    "month": lambda rows: _by_month_of_exit(rows, lambda year, month: f"{year}-{month:02}"),
    "year": lambda rows: _by_month_of_exit(rows, lambda year, _: str(year)),
    "financial_year": lambda rows: _by_month_of_exit(
        rows, lambda year, month: financial_years.name(year - (month < 4))
    ),
    "result": lambda rows: _coded(rows, (rows["net_pnl"].to_numpy() <= 0).astype(int), RESULTS),
    "exit": lambda rows: _coded(rows, rows["exit"].to_numpy(), EXITS),
    "product": lambda rows: _named(rows["product"].to_numpy(), PRODUCTS),
    "after": _after,
}
