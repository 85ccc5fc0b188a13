"""A chart's daily rows as weeks."""

import pandas as pd
import talib

OVER_A_WEEK = {"open": "first", "high": "max", "low": "min", "volume": "sum"}


def in_weeks(rows: pd.DataFrame) -> pd.DataFrame:
    """Each is dated by its last candle. Averages stay those of days, as on that date; RSI and MACD are of weeks."""
    ways = {name: OVER_A_WEEK.get(name, "last") for name in rows.columns}
    weeks = rows.groupby(rows["date"].dt.to_period("W")).agg(ways).reset_index(drop=True)
    close = weeks["close"].to_numpy(float)
    macd, signal, histogram = talib.MACD(close, 12, 26, 9)
    return weeks.assign(rsi_14=talib.RSI(close, 14), macd=macd, macd_signal=signal, macd_hist=histogram)
