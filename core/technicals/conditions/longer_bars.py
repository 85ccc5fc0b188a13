"""Weekly, monthly, quarterly and yearly bars, built from daily candles."""

import numpy as np

from core.market.candles import Candles, Floats
from core.technicals.conditions.methods import Rows
from core.technicals.conditions.nodes import Unit

MONTHS = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.YEAR: 12}
EPOCH_WEEKDAY = 3  # NumPy's day 0 was a Thursday. Adding 3 makes weeks start on Monday.


class LongerBars:
    """`so_far` has each day's bar as it stood at that close, and `finished` each bar as it stood on its last day."""

    def __init__(self, daily: Candles, unit: Unit) -> None:
        if unit is Unit.WEEK:
            period = (daily.days.view("i8") + EPOCH_WEEKDAY) // 7
        else:
            period = daily.days.astype("datetime64[M]").view("i8") // MONTHS[unit]
        is_first = np.diff(period, prepend=period[0] - 1) > 0
        first_rows = np.flatnonzero(is_first)
        self.bar_of: Rows = np.cumsum(is_first) - 1
        self.last_rows = np.append(first_rows[1:], len(daily)) - 1
        place = np.arange(len(daily)) - first_rows[self.bar_of]
        cells = place * len(first_rows) + self.bar_of  # in a table with a column for each bar

        def running(how: np.ufunc, values: Floats) -> Floats:
            by_bar = np.zeros((place.max() + 1, len(first_rows)))
            by_bar.ravel()[cells] = values
            so_far: Floats = how.accumulate(by_bar).ravel()[cells]
            return so_far

        self.so_far = Candles(
            daily.days,
            daily.open[first_rows][self.bar_of],
            running(np.maximum, daily.high),
            running(np.minimum, daily.low),
            daily.close,
            np.where(np.isnan(daily.volume), np.nan, running(np.add, np.nan_to_num(daily.volume))),
        )
        self.finished = self.so_far[np.roll(is_first, -1)]
