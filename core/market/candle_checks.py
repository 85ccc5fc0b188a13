"""Which rows of prices can stand as daily candles, whether they came from a file or from Yahoo.

A frame here has the columns row, symbol, seconds (on an IST clock), open, high, low, close and volume.
"""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base import formats
from core.base.errors import Refusal
from core.market.candles import COLUMNS, Candles, Floats, Mask

DAY = 86_400  # seconds
PRICES = list(COLUMNS[:4])
SESSION_OPENS, SESSION_CLOSES = 33_300, 55_800  # 09:15 and 15:30
LEAST_PRICE, MOST_PRICE = 0.01, 1e9


@dataclass
class Sifting:
    """What was left out of one source, and why."""

    source: str
    left_out: dict[str, list[int]] = field(default_factory=dict)  # reason: row numbers
    notices: list[str] = field(default_factory=list)

    def leave_out(self, rows: NDArray[np.int64], reason: str) -> None:
        if len(rows):
            self.left_out.setdefault(reason, []).extend(rows.tolist())

    def drop(self, frame: pd.DataFrame, unwanted: "Mask | pd.Series[bool]", reason: str) -> pd.DataFrame:
        if not unwanted.any():
            return frame
        self.leave_out(frame.loc[unwanted, "row"].to_numpy(), reason)
        return frame.loc[~unwanted]

    def refusal(self, row: int, cause: str) -> Refusal:
        return Refusal(f"{self.source} row {row}: {cause}. Fix or remove the row.")


def _prices(frame: pd.DataFrame) -> Floats:
    """Open, high, low and close, a row each. On a small frame NumPy is ten times as quick as pandas."""
    return np.array([frame[name].to_numpy(float) for name in PRICES])


def _is_like_the_row_above(values: NDArray[Any]) -> Mask:
    alike = np.zeros(len(values), bool)
    alike[1:] = values[1:] == values[:-1]
    return alike


def _symbol_codes(frame: pd.DataFrame) -> NDArray[np.intp]:
    return pd.factorize(frame["symbol"], sort=True)[0]


def possible(frame: pd.DataFrame, sifting: Sifting, *, strict: bool) -> pd.DataFrame:
    """With `strict`, a price that no market could print refuses the source; otherwise its row is left out."""
    prices = _prices(frame)
    opening, high, low, close = prices
    missing = (np.isnan(prices) | (prices == 0)).any(axis=0)
    absurd = ((prices < LEAST_PRICE) | (prices >= MOST_PRICE)).any(axis=0) | (frame["volume"].to_numpy(float) < 0)
    impossible = (absurd | (high < low)) & ~missing
    if strict and impossible.any():
        bad = frame.loc[impossible].iloc[0]
        cause = f"high {formats.number(bad['high'])} is below low {formats.number(bad['low'])}"
        for name in COLUMNS:
            if bad[name] < 0 or (name in PRICES and not LEAST_PRICE <= bad[name] < MOST_PRICE):
                cause = f"{name} cannot be {bad[name]:g}"
        raise sifting.refusal(bad["row"], cause)
    outside = (np.maximum(opening, close) > high + 0.005) | (np.minimum(opening, close) < low - 0.005)
    frame = sifting.drop(frame, missing, "a price is missing")
    frame = sifting.drop(frame, impossible[~missing], "its prices are impossible")
    return sifting.drop(frame, outside[~missing & ~impossible], "its open or close lies outside its high and low")


def without_repeats(frame: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    """Sorted, with each moment once."""
    symbols = _symbol_codes(frame)
    seconds = frame["seconds"].to_numpy()
    order = np.lexsort((seconds, symbols))
    frame = frame.take(order)
    repeats = _is_like_the_row_above(symbols[order]) & _is_like_the_row_above(seconds[order])
    if repeats.any():
        clashes = repeats & ~np.all([_is_like_the_row_above(column) for column in _prices(frame)], axis=0)
        if clashes.any():
            at = int(clashes.argmax())
            first, second = frame["row"].iloc[at - 1 : at + 1]
            raise sifting.refusal(second, f"it has the same date as row {first}, but other prices")
    return sifting.drop(frame, repeats, "it repeats another row")


def _whole_sessions(bars: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    """A download can begin and end in mid-session. A short day between two others really was short."""
    day, time = bars["seconds"] // DAY, bars["seconds"] % DAY
    length = float(time.diff().where(day.diff() == 0).median())
    starts = time.groupby(day).min()
    ends = time.groupby(day).max()
    usual_start = starts.iloc[1:].median() if len(starts) > 2 else SESSION_OPENS + length
    usual_end = ends.iloc[:-1].median() if len(ends) > 2 else SESSION_CLOSES - length
    if ends.iloc[0] <= SESSION_CLOSES + length:  # NSE's hours, in which the last bar may be stamped either way
        usual_end = min(usual_end, SESSION_CLOSES - length)
    bars = sifting.drop(bars, (day == day.iloc[-1]) & (ends.iloc[-1] < usual_end), "the last day is unfinished")
    late = (bars["seconds"] // DAY == day.iloc[0]) & (starts.iloc[0] > usual_start)
    return sifting.drop(bars, late, "the first day starts in mid-session")


def _days_from_bars(bars: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    bars = _whole_sessions(bars, sifting)
    by_day = bars.groupby(bars["seconds"] // DAY)
    how = {"row": "first", "symbol": "first", "seconds": "first", "open": "first", "high": "max", "low": "min"}
    return by_day.agg(how | {"close": "last"}).assign(volume=by_day["volume"].sum(min_count=1))


def daily(frame: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    """Takes rows that are sorted. Intraday bars become one candle a day."""
    day = frame["seconds"].to_numpy() // DAY
    follows_its_own = _is_like_the_row_above(_symbol_codes(frame))
    shares_its_day = follows_its_own & _is_like_the_row_above(day)
    if shares_its_day.sum() <= len(frame) / 3:
        steps = np.diff(day)[follows_its_own[1:]]
        is_week_or_month = ((steps >= 6) & (steps <= 8)) | ((steps >= 27) & (steps <= 33))
        if len(steps) >= 8 and is_week_or_month.mean() > 0.8:
            raise Refusal(f"{sifting.source} has weekly or monthly candles. Download daily ones.")
        return without_repeats(frame.assign(seconds=day * DAY), sifting) if shares_its_day.any() else frame
    sifting.notices.append(
        "Its intraday bars were joined into daily candles. Their close is the last trade, which differs a little "
        "from NSE's official close."
    )
    groups = (bars for _, bars in frame.groupby("symbol", observed=True))
    return pd.concat([_days_from_bars(bars, sifting) for bars in groups], ignore_index=True)


def final(frame: pd.DataFrame, sifting: Sifting, last_close: date) -> pd.DataFrame:
    after = frame["seconds"].to_numpy() // DAY > np.datetime64(last_close).astype(int)
    return sifting.drop(frame, after, "its day has not closed yet")


def by_symbol(frame: pd.DataFrame) -> dict[str, Candles]:
    """Takes rows that are sorted, one a day."""
    days = (frame["seconds"].to_numpy() // DAY).astype(int).astype("datetime64[D]")
    every = Candles(days, *(frame[name].to_numpy(float) for name in COLUMNS))
    codes, symbols = pd.factorize(frame["symbol"])
    edges = np.searchsorted(codes, np.arange(len(symbols) + 1))
    return {str(symbol): every[edges[at] : edges[at + 1]] for at, symbol in enumerate(symbols.tolist())}
