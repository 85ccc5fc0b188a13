"""Every indicator against a plain calculation of TradingView's definition, and on bars that are still in progress."""

import math
import random
from itertools import product
from statistics import fmean, linear_regression, pstdev

import numpy as np
import pandas as pd
import pytest

from core.market.candles import COLUMNS, Candles
from core.technicals.conditions import Evaluator, parse
from core.technicals.conditions.functions import ARITHMETIC, COUNTS, FUNCTIONS, OF_THE_MARKET
from tests.desks import candles, made_up

HISTORY = made_up(count=700)
SETTLED = 500  # by then it no longer matters how a recursive average was started
OPEN, HIGH, LOW, CLOSE, VOLUME = (pd.Series(getattr(HISTORY, name)) for name in COLUMNS)


def values(text, history=HISTORY):
    return Evaluator(history).values(parse(f"{text} > 0").node.parts[0])


def over(series, count, work):
    return series.rolling(count).apply(lambda window: work(window.tolist()), raw=True)


def sma(series, count):
    return over(series, count, fmean)


def wma(series, count):
    return over(series, count, lambda window: fmean(window, range(1, count + 1)))


def smoothed(series, weight):
    found = []
    for value in series:
        found.append(weight * value + (1 - weight) * found[-1] if found and not math.isnan(found[-1]) else value)
    return pd.Series(found)


def ema(series, count):
    return smoothed(series, 2 / (count + 1))


def rma(series, count):
    return smoothed(series, 1 / count)


def stochastic(series, high, low, count):
    return 100 * (series - over(low, count, min)) / (over(high, count, max) - over(low, count, min))


def middle(count):
    return (over(HIGH, count, max) + over(LOW, count, min)) / 2


def cci(series, count):
    deviation = over(series, count, lambda window: fmean(abs(each - fmean(window)) for each in window))
    return (series - sma(series, count)) / (0.015 * deviation)


def mfi(series, count):
    rising, falling = (sma(series * VOLUME * (sign * series.diff() > 0), count) for sign in (1, -1))
    return 100 - 100 / (1 + rising / falling)


def aroon(series, pick):
    return over(series, 15, lambda window: 100 * (14 - window[::-1].index(pick(window))) / 14)


def supertrend(count, multiple):
    reach = multiple * rma(TRUE_RANGE, count)
    tops, bottoms, line = list(HL2 + reach), list(HL2 - reach), [HL2[0] + reach[0]]
    for day in range(1, len(CLOSE)):
        if CLOSE[day - 1] <= tops[day - 1]:
            tops[day] = min(tops[day], tops[day - 1])
        if CLOSE[day - 1] >= bottoms[day - 1]:
            bottoms[day] = max(bottoms[day], bottoms[day - 1])
        is_up = CLOSE[day] > tops[day] if line[-1] == tops[day - 1] else CLOSE[day] >= bottoms[day]
        line.append(bottoms[day] if is_up else tops[day])
    return pd.Series(line)


def sar(is_wilders):
    """In a fall the prices are mirrored, so that one rule does for both ways."""
    way, stop, extreme, pace, line = 1, LOW[0], HIGH[1], 0.02, [math.nan] * 2
    best, worst = {1: HIGH, -1: -LOW}, {1: LOW, -1: -HIGH}
    for day in range(2, len(CLOSE)):
        stop += pace * (extreme - stop)
        if is_wilders:
            stop = min(stop, worst[way][day - 1], worst[way][day - 2])
        if worst[way][day] < stop:
            way, stop, pace = -way, -max(extreme, best[way][day]), 0.02
            extreme = best[way][day]
        elif best[way][day] > extreme:
            extreme, pace = best[way][day], min(pace + 0.02, 0.2)
        stop = min(stop, worst[way][day - 1], worst[way][day - (1 if is_wilders else 2)])
        line.append(way * stop)
    return pd.Series(line)


BEFORE, MOVE, RANGE = CLOSE.shift(), CLOSE.diff(), HIGH - LOW
HL2, HLC3, OHLC4 = (HIGH + LOW) / 2, (HIGH + LOW + CLOSE) / 3, (OPEN + HIGH + LOW + CLOSE) / 4
TRUE_RANGE = pd.concat([RANGE, (HIGH - BEFORE).abs(), (LOW - BEFORE).abs()], axis=1).max(axis=1)
GAIN, LOSS = MOVE.clip(lower=0), (-MOVE).clip(lower=0)
RSI = 100 - 100 / (1 + rma(GAIN, 14) / rma(LOSS, 14))
MACD = ema(CLOSE, 12) - ema(CLOSE, 26)
MEAN, DEVIATION = sma(CLOSE, 20), over(CLOSE, 20, pstdev)
UP, DOWN = HIGH.diff(), -LOW.diff()
PLUS_DI = 100 * rma(UP * ((UP > DOWN) & (UP > 0)), 14) / rma(TRUE_RANGE, 14)
MINUS_DI = 100 * rma(DOWN * ((DOWN > UP) & (DOWN > 0)), 14) / rma(TRUE_RANGE, 14)
FAST_K = stochastic(CLOSE, HIGH, LOW, 14)
FLOW = VOLUME * ((CLOSE - LOW) - (HIGH - CLOSE)) / RANGE
ONCE = ema(CLOSE, 9)
WAVE = ema((HLC3 - ema(HLC3, 10)) / (0.015 * ema((HLC3 - ema(HLC3, 10)).abs(), 10)), 21)
SPAN_A, SPAN_B = ((middle(9) + middle(26)) / 2).shift(25), middle(52).shift(25)
HA_OPEN = smoothed(OHLC4.shift(), 0.5)
PIVOT, LAST_HIGH, LAST_LOW = HLC3.shift(), HIGH.shift(), LOW.shift()
IS_GREEN = (CLOSE > OPEN).astype(float)
PLAINLY = {
    "open": OPEN,
    "high": HIGH,
    "low": LOW,
    "close": CLOSE,
    "volume": VOLUME,
    "turnover": CLOSE * VOLUME,
    "range": RANGE,
    "true_range": TRUE_RANGE,
    "hl2": HL2,
    "hlc3": HLC3,
    "gap": 100 * (OPEN - BEFORE) / BEFORE,
    "change(5)": 100 * CLOSE.pct_change(5),
    "momentum": CLOSE.diff(10),
    "sma(20)": MEAN,
    "ema(9)": ONCE,
    "wma(9)": wma(CLOSE, 9),
    "dema(9)": 2 * ONCE - ema(ONCE, 9),
    "tema(9)": 3 * (ONCE - ema(ONCE, 9)) + ema(ema(ONCE, 9), 9),
    "rma(9)": rma(CLOSE, 9),
    "hma(21)": wma(2 * wma(CLOSE, 10) - wma(CLOSE, 21), 4),
    "vwma(9)": sma(CLOSE * VOLUME, 9) / sma(VOLUME, 9),
    "linreg(9)": over(CLOSE, 9, lambda window: linear_regression(range(-8, 1), window).intercept),
    "highest(high, 9)": over(HIGH, 9, max),
    "lowest(low, 9)": over(LOW, 9, min),
    "sum(volume, 9)": over(VOLUME, 9, sum),
    "stdev": DEVIATION,
    "percent_rank(round(close), 20)": over(
        np.floor(CLOSE + 0.5), 21, lambda window: 5 * sum(each <= window[-1] for each in window[:-1])
    ),
    "percentile(20)": 100 * CLOSE.rolling(20).rank(pct=True),
    "count(close > open, 9)": over(IS_GREEN, 9, sum),
    "streak(close > open, 3)": over(IS_GREEN, 3, lambda window: [*window[::-1], 0].index(0)),
    "rsi": RSI,
    "stoch_rsi": sma(stochastic(RSI, RSI, RSI, 14), 3),
    "macd": MACD,
    "macd_signal": ema(MACD, 9),
    "macd_histogram": MACD - ema(MACD, 9),
    "upper_band": MEAN + 2 * DEVIATION,
    "lower_band": MEAN - 2 * DEVIATION,
    "percent_b": (CLOSE - MEAN + 2 * DEVIATION) / (4 * DEVIATION),
    "upper_donchian": over(HIGH, 20, max),
    "lower_donchian": over(LOW, 20, min),
    "atr": rma(TRUE_RANGE, 14),
    "plus_di": PLUS_DI,
    "minus_di": MINUS_DI,
    "adx": 100 * rma((PLUS_DI - MINUS_DI).abs() / (PLUS_DI + MINUS_DI), 14),
    "supertrend": supertrend(10, 3),
    "sar": sar(is_wilders=False),
    "wilder_sar": sar(is_wilders=True),
    "cci": cci(HLC3, 20),
    "cci(close, 20)": cci(CLOSE, 20),
    "mfi": mfi(HLC3, 14),
    "mfi(close, 14)": mfi(CLOSE, 14),
    "cmf": sma(FLOW, 20) / sma(VOLUME, 20),
    "obv - obv[9]": over(np.sign(MOVE) * VOLUME, 9, sum),
    "accdist": FLOW.cumsum(),
    "williams_r": FAST_K - 100,
    "fast_k": FAST_K,
    "fast_d": sma(FAST_K, 3),
    "stoch_k": sma(FAST_K, 3),
    "stoch_d": sma(sma(FAST_K, 3), 3),
    "aroon_up": aroon(HIGH, max),
    "aroon_down": aroon(LOW, min),
    "aroon_osc": aroon(HIGH, max) - aroon(LOW, min),
    "cmo": 100 * sma(MOVE, 14) / sma(MOVE.abs(), 14),
    "trix": 10_000 * ema(ema(ema(np.log(CLOSE), 15), 15), 15).diff(),
    "trix_percent": 100 * ema(ema(ema(CLOSE, 15), 15), 15).pct_change(),
    "awesome": sma(HL2, 5) - sma(HL2, 34),
    "wavetrend": WAVE,
    "wavetrend_trigger": sma(WAVE, 4),
    "wavetrend_momentum": WAVE - sma(WAVE, 4),
    "ichimoku_conversion": middle(9),
    "ichimoku_base": middle(26),
    "ichimoku_span_a": SPAN_A,
    "ichimoku_span_b": SPAN_B,
    "ichimoku_cloud_top": np.maximum(SPAN_A, SPAN_B),
    "ichimoku_cloud_bottom": np.minimum(SPAN_A, SPAN_B),
    "ha_open": HA_OPEN,
    "ha_close": OHLC4,
    "ha_high": np.maximum(HIGH, np.maximum(HA_OPEN, OHLC4)),
    "ha_low": np.minimum(LOW, np.minimum(HA_OPEN, OHLC4)),
    "pivot": PIVOT,
    "r1": 2 * PIVOT - LAST_LOW,
    "s1": 2 * PIVOT - LAST_HIGH,
    "r2": PIVOT + LAST_HIGH - LAST_LOW,
    "s2": PIVOT - LAST_HIGH + LAST_LOW,
    "r3": 2 * PIVOT + LAST_HIGH - 2 * LAST_LOW,
    "s3": 2 * PIVOT - 2 * LAST_HIGH + LAST_LOW,
}
PATTERNS = {
    "doji": [(100, 102, 98, 100)],
    "hammer": [(98.5, 99, 94, 99)],
    "shooting_star": [(103.5, 108, 103, 103)],
    "bullish_engulfing": [(101, 102, 99, 100), (99, 103, 98, 102)],
    "bearish_engulfing": [(102, 103, 98, 99)],
}


@pytest.mark.parametrize("text", PLAINLY)
def test_an_indicator_equals_its_plain_calculation(text):
    np.testing.assert_allclose(values(text)[SETTLED:], PLAINLY[text][SETTLED:], 1e-7, 1e-7, equal_nan=False)


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_holds_on_its_own_shape_alone(name):
    for shape, last in PATTERNS.items():
        held = parse(name).holds(Evaluator(candles([(100, 102, 99, 101)] * 15 + last)))
        assert held[-1] == (shape == name)


def test_no_indicator_goes_unchecked():
    checked = {text.replace("(", " ").split()[0] for text in (*PLAINLY, *PATTERNS)}
    assert set(FUNCTIONS) - checked == {each.name for each in (*ARITHMETIC, *OF_THE_MARKET)}


@pytest.mark.parametrize(
    ("pasted", "read"),
    [
        ("parabolic sar( 0.02,0.02,0.2 )", "wilder_sar(0.02, 0.02, 0.2)"),
        ("stochrsi( 14 )", "stoch_rsi(14, 1)"),
        ("trix( 15 )", "trix_percent(15)"),
        ("ichimoku span a( 9,26,52 )", "ichimoku_span_a(9, 26, 52)[1]"),
    ],
)
def test_a_chartink_clause_keeps_the_textbook_forms(pasted, read):
    assert parse(f"( {{cash}} ( latest {pasted} > 50 ) )").text == f"{read} > 50"


PERIODS = {"daily": "D", "weekly": "W", "monthly": "M", "quarterly": "Q", "yearly": "Y"}


def bars_by_day(history, length):
    """For each day, the bars that a chart of that length showed at its close."""
    periods = pd.DatetimeIndex(history.days).to_period(PERIODS[length])
    bars = []
    for day, candle in enumerate(
        zip(history.open, history.high, history.low, history.close, history.volume, strict=True)
    ):
        if day and periods[day] == periods[day - 1]:
            opening, high, low, _, volume = bars.pop()
            candle = (opening, max(high, candle[1]), min(low, candle[2]), candle[3], volume + candle[4])
        bars.append(candle)
        yield list(bars)


SHORT = HISTORY[:130]
WEEKS = [Candles(SHORT.days[: len(bars)], *np.array(bars).T.copy()) for bars in bars_by_day(SHORT, "weekly")]


@pytest.mark.parametrize("name", [name for name, each in FUNCTIONS.items() if each not in OF_THE_MARKET])
def test_a_weekly_indicator_is_what_a_weekly_chart_showed_that_day(name):
    function = FUNCTIONS[name]
    given = ["close > open" if name in COUNTS else "close"] * bool(function.inputs)
    given += [str(3 + place if isinstance(each, int) else each) for place, each in enumerate(function.defaults)]
    text = f"count({name}, 1)" if function.is_test else f"{name}({', '.join(given)})"
    expected = [values(text, weeks)[-1] for weeks in WEEKS]
    np.testing.assert_allclose(values(f"weekly {text}", SHORT), expected, 1e-9, 1e-9)


LEVELS = {
    "close": lambda bars: bars[-1][3],
    "open": lambda bars: bars[-1][0],
    "high[1]": lambda bars: bars[-2][1] if len(bars) > 1 else math.nan,
    "low[1]": lambda bars: bars[-2][2] if len(bars) > 1 else math.nan,
    "sma(close, 2)": lambda bars: (bars[-1][3] + bars[-2][3]) / 2 if len(bars) > 1 else math.nan,
}


@pytest.mark.parametrize(("seed", "lengths"), list(enumerate(product(PERIODS, repeat=2))))
def test_a_cross_in_any_pair_of_timeframes_equals_a_day_by_day_calculation(seed, lengths):
    pick = random.Random(seed)
    history = HISTORY[np.array([pick.random() > 0.05 for _ in range(len(HISTORY))])]
    charts = [list(bars_by_day(history, length)) for length in lengths]
    crosses = 0
    for _ in range(8):
        names = pick.sample(list(LEVELS), 2)
        way, sign = pick.choice([("above", 1), ("below", -1)])
        gaps = [
            round(sign * (LEVELS[names[0]](one) - LEVELS[names[1]](other)), 8)
            for one, other in zip(*charts, strict=True)
        ]
        expected = [day for day in range(1, len(gaps)) if gaps[day] > 0 and gaps[day - 1] <= 0]
        text = f"{lengths[0]} {names[0]} crosses {way} {lengths[1]} {names[1]}"
        assert np.flatnonzero(parse(text).holds(Evaluator(history))).tolist() == expected, text
        crosses += len(expected)
    assert crosses


def test_a_cross_inside_weekly_compares_with_the_week_before():
    history = made_up(count=200)
    held = parse("weekly (close crosses above sma(close, 3))").holds(Evaluator(history))
    spelled_out = parse("weekly close > weekly sma(close, 3) and weekly close[1] <= weekly sma(close, 3)[1]")
    assert held.any() and held.tolist() == spelled_out.holds(Evaluator(history)).tolist()
