"""The indicators that neither a formula nor a stream of TA-Lib's can give."""

from collections.abc import Callable
from math import inf, nan

import numpy as np
import talib

from core.market.candles import Floats
from core.technicals import indicators
from core.technicals.conditions.weeks_and_months import Bar, Columns, Rows, Settings, Stepped

Bands = tuple[float, bool, float, float, float]  # the line, whether it is rising, both bands, and the close
Stop = tuple[float, bool, float, float, tuple[Bar, ...]]  # the stop, whether rising, the extreme, the pace, two bars


def _supertrend(period: int, multiple: float) -> Callable[[Bands, Bar], Bands]:
    """A band that trails the price from below until a close breaks it, and then from above. It starts above."""

    def step(state: Bands, bar: Bar) -> Bands:
        _, is_rising, upper, lower, close_before = state
        high, low, close, atr = bar
        middle = (high + low) / 2
        reach = multiple * atr
        top, bottom = middle + reach, middle - reach
        if top < upper or close_before > upper:
            upper = top
        if bottom > lower or close_before < lower:
            lower = bottom
        is_rising = close >= lower if is_rising else close > upper
        return lower if is_rising else upper, is_rising, upper, lower, close

    return step


def _sar(start: float, increase: float, most: float) -> Callable[[Stop, Bar], Stop]:
    """Unlike Wilder's, it tests for a turn before the stop is moved clear of the last two bars."""

    def step(state: Stop, bar: Bar) -> Stop:
        stop, is_rising, extreme, pace, before = state
        high, low, close = bar
        if not before:
            return nan, is_rising, extreme, pace, (bar,)
        if len(before) == 1:
            first_high, first_low, first_close = before[0]
            is_rising = close > first_close
            stop, extreme = (first_low, high) if is_rising else (first_high, low)
            pace = start
        stop += pace * (extreme - stop)
        if low < stop if is_rising else high > stop:
            is_rising = not is_rising
            stop, extreme = (min(low, extreme), high) if is_rising else (max(high, extreme), low)
            pace = start
        elif high > extreme if is_rising else low < extreme:
            extreme = high if is_rising else low
            pace = min(pace + increase, most)
        for earlier_high, earlier_low, _ in before:
            stop = min(stop, earlier_low) if is_rising else max(stop, earlier_high)
        return stop, is_rising, extreme, pace, (before[-1], bar)

    return step


def _streak(period: int) -> Callable[[Bar, Bar], Bar]:
    """How many bars in a row it has held, ending with this one, up to `period`."""
    return lambda run, holds: (min(run[0] + 1, period) if holds[0] else 0,)


SUPERTREND = Stepped(_supertrend, (nan, False, inf, -inf, nan))
SAR = Stepped(_sar, (nan, False, nan, nan, ()))
STREAK = Stepped(_streak, (0,))


class HeikinAshiOpen:
    """The middle of the body of the Heikin-Ashi candle before, so it stands still while its own bar goes on."""

    def whole(self, columns: Columns, settings: Settings) -> Floats:
        opens: Floats = talib.HA(*columns)[0]
        return opens

    def in_progress(self, finished: Columns, today: Columns, places: Rows, settings: Settings) -> Floats:
        opening, _, _, close = today
        return np.where(places > 0, self.whole(finished, settings)[places], (opening + close) / 2)


class Percentile:
    """Where a value stands among the last so many, itself included. Equal values share their ranks."""

    def whole(self, columns: Columns, settings: Settings) -> Floats:
        return indicators.trailing_rank(columns[0], settings[0]) * 100

    def in_progress(self, finished: Columns, today: Columns, places: Rows, settings: Settings) -> Floats:
        others = min(settings[0] - 1, len(finished[0]))
        padded = np.concatenate([np.full(others, nan), finished[0]])
        windows = np.lib.stride_tricks.sliding_window_view(padded, others)[places]
        values = today[0][:, None]
        ranks = (windows < values).sum(axis=1) + (windows == values).sum(axis=1) / 2 + 1
        known = np.minimum(places + 1, settings[0])
        return np.where(known >= min(settings[0], indicators.FEWEST_TO_RANK), 100 * ranks / known, nan)
