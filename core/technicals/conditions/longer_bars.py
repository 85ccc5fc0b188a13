"""Weekly, monthly, quarterly and yearly bars, built from daily candles."""

import numpy as np
import pandas as pd

from core.market.candles import Candles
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
        _, first_rows, self.bar_of = np.unique(period, return_index=True, return_inverse=True)
        self.last_rows = np.append(first_rows[1:], len(daily)) - 1
        by_bar = pd.DataFrame({"high": daily.high, "low": daily.low, "volume": daily.volume}).groupby(self.bar_of)
        self.so_far = Candles(
            daily.days,
            daily.open[first_rows][self.bar_of],
            by_bar["high"].cummax().to_numpy(),
            by_bar["low"].cummin().to_numpy(),
            daily.close,
            by_bar["volume"].cumsum().to_numpy(),
        )
        self.finished = self.so_far[np.isin(np.arange(len(daily)), self.last_rows)]
