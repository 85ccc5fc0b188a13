"""Every price and indicator that a condition can name. docs/conditions.md lists them."""

import math
import re
from dataclasses import dataclass
from functools import reduce

import numpy as np

from core.base.clock import TRADING_YEAR
from core.market.candles import COLUMNS
from core.technicals.conditions import own_indicators
from core.technicals.conditions.weeks_and_months import Library, Method, Plain

NEEDED = 0  # the default of a period that must be given
HL, HLC, HLCV = ("high", "low"), ("high", "low", "close"), ("high", "low", "close", "volume")
ANY, PERCENT, NOT_NEGATIVE = (-math.inf, math.inf), (0, 100), (0, math.inf)


@dataclass(frozen=True)
class Function:
    """`how` works it out from its inputs and settings, or is a formula in the language of conditions.

    In a formula and in `words`, {0}, {1} and so on are the settings. A formula calls its input x.
    """

    name: str
    how: Method | str | None  # None for a candle's own columns, and for what the market's standings give
    words: str
    defaults: tuple[float, ...] = ()  # one for each setting; an int is a period, and a float any positive number
    also: str = ""  # other spellings, between commas
    columns: tuple[str, ...] = ()  # what it reads of the candle, each as a formula
    inputs: int = 0  # how many values it is given
    source: str = "close"  # its one input, if that is left out
    bounds: tuple[float, float] = ANY
    is_test: bool = False  # it holds or does not, like a comparison


def _average(name: str, how: Method | str, title: str, also: str = "") -> Function:
    return Function(name, how, f"the {{0}}-{{unit}} {title}{{of}}", (NEEDED,), also, inputs=1)


def _band(line: int) -> Library:
    return Library("BBANDS", line, settings=lambda period, deviations: (period, deviations, deviations))


def _slow_stochastic(line: int) -> Library:
    simple = 0  # TA-Lib's number for that kind of average
    return Library("STOCH", line, settings=lambda period, smoothing: (period, smoothing, simple, smoothing, simple))


def _middle(period: int) -> str:
    return f"((highest(high, {{{period}}}) + lowest(low, {{{period}}})) / 2)"


def _ichimoku(name: str, formula: str, title: str) -> Function:
    also = f"ichimoku {title}, {title}"
    return Function(f"ichimoku_{name}", formula, f"the Ichimoku {title} ({{all}})", (9, 26, 52), also)


def _pivot(name: str, formula: str) -> Function:
    return Function(name, formula, f"the pivot's {name.upper()}", also=f"pivot point {name}, pivot {name}")


def _pattern(name: str, in_library: str, sign: int) -> Function:
    is_seen = Library(in_library, then=lambda found: np.where(sign * found > 0, 1.0, 0.0))
    return Function(name, is_seen, f"a {name.replace('_', ' ')} candle", columns=COLUMNS[:4], is_test=True)


# TA-Lib's take a high, a low and a close, and work on their mean.
CCI = Library("CCI", columns=lambda price: (price, price, price))
MFI = Library("MFI", columns=lambda price, volume: (price, price, price, volume))
# TradingView counts the earlier values that are at or below today's, and TA-Lib only those below.
PERCENT_RANK = Library("PERCENTRANK", columns=lambda values: (-values,), then=lambda above: 100 - above)
WILDER_SAR = Library("SAREXT", settings=lambda *paces: (0, 0, *paces, *paces), then=np.abs)
RAW_STOCH_RSI = "100 * (rsi({0}) - lowest(rsi({0}), {0})) / (highest(rsi({0}), {0}) - lowest(rsi({0}), {0}))"
PACES = (0.02, 0.02, 0.2)
MACD, BANDS, STOCHASTIC, WAVES = (12, 26, 9), (20, 2.0), (14, 3), (10, 21, 4)
TYPICAL = "((high + low + close) / 3)"
FROM_TYPICAL = f"({TYPICAL} - ema({TYPICAL}, {{0}}))"
SPANS = "ichimoku_span_a({0}, {1}, {2}), ichimoku_span_b({0}, {1}, {2})"

# fmt: off
TABLE = (
    *(Function(name, None, f"the {name}", also=name[0], bounds=(1e-9, math.inf)) for name in ("open", "high", "low")),
    Function("close", None, "the close", also="c, price, ltp, cmp, closing price, close price, closes, price closes",
             bounds=(1e-9, math.inf)),
    Function("volume", None, "the volume", also="v, vol", bounds=NOT_NEGATIVE),
    Function("turnover", "close * volume", "the turnover", also="traded value", bounds=NOT_NEGATIVE),
    Function("range", "high - low", "the candle's range", bounds=NOT_NEGATIVE),
    Function("hl2", "(high + low) / 2", "the middle of the candle"),
    Function("hlc3", TYPICAL, "the typical price", also="typical price"),
    Function("gap", "(open / close[1] - 1) * 100", "the opening gap in %", also="gap %, gap percent"),
    Function("change", "(x / x[{0}] - 1) * 100", "the {0}-{unit} % change{of}", (1,),
             "% change, change %, pct change, percent change, price change, roc, rate of change, return", inputs=1),
    Function("momentum", "x - x[{0}]", "the {0}-{unit} change{of}", (10,), "mom", inputs=1),

    _average("sma", Library("SMA"), "SMA", "ma, dma, avg, average, mean, moving average, simple moving average"),
    _average("ema", Library("EMA"), "EMA", "exponential moving average"),
    _average("wma", Library("WMA"), "WMA"),
    _average("dema", Library("DEMA"), "DEMA"),
    _average("tema", Library("TEMA"), "TEMA"),
    _average("rma", Library("RMA"), "Wilder's average", "smma, wilders"),
    _average("hma", "wma(2 * wma(x, {half}) - wma(x, {0}), {root})", "Hull average", "hull, hull moving average"),
    _average("vwma", "sum(x * volume, {0}) / sum(volume, {0})", "VWMA"),
    _average("linreg", Library("LINEARREG"), "regression line", "linear regression"),
    Function("highest", Library("MAX"), "the {0}-{unit} highest {x}", (NEEDED,), "max, hhv", inputs=1),
    Function("lowest", Library("MIN"), "the {0}-{unit} lowest {x}", (NEEDED,), "min, llv", inputs=1),
    Function("sum", Library("SUM"), "the {0}-{unit} total {x}", (NEEDED,), inputs=1),
    Function("stdev", Library("STDDEV"), "the {0}-{unit} standard deviation{of}", (20,),
             "std, stddev, standard deviation", inputs=1, bounds=NOT_NEGATIVE),
    Function("percent_rank", PERCENT_RANK, "the {0}-{unit} percent rank{of}", (NEEDED,), inputs=1, bounds=PERCENT),
    Function("percentile", own_indicators.Percentile(), "the {0}-{unit} percentile{of}", (NEEDED,),
             inputs=1, bounds=PERCENT),
    Function("count", Library("SUM"), "the number of the last {0} {unit}s on which ({x})", (NEEDED,),
             inputs=1, bounds=NOT_NEGATIVE),
    Function("streak", own_indicators.STREAK, "the number of {unit}s in a row, up to {0}, on which ({x})", (250,),
             "countstreak", inputs=1, bounds=NOT_NEGATIVE),

    Function("rsi", Library("RSI"), "RSI({0}){of}", (14,), inputs=1, bounds=PERCENT),
    Function("stoch_rsi", f"sma({RAW_STOCH_RSI}, {{1}})", "Stochastic RSI({all})", STOCHASTIC, "stochastic rsi",
             bounds=PERCENT),
    Function("macd", Library("MACD", 0), "the MACD line ({all}){of}", MACD, "macd line", inputs=1),
    Function("macd_signal", Library("MACD", 1), "the MACD signal ({all}){of}", MACD, "signal line, signal",
             inputs=1),
    Function("macd_histogram", Library("MACD", 2), "the MACD histogram ({all}){of}", MACD, "macd hist",
             inputs=1),
    Function("upper_band", _band(0), "the upper Bollinger Band ({all}){of}", BANDS,
             "upper bollinger band, upper bollinger, bollinger upper, bb upper, upper bb, bbandtop", inputs=1),
    Function("lower_band", _band(2), "the lower Bollinger Band ({all}){of}", BANDS,
             "lower bollinger band, lower bollinger, bollinger lower, bb lower, lower bb, bbandbot", inputs=1),
    Function("percent_b", "(close - lower_band({0}, {1})) / (upper_band({0}, {1}) - lower_band({0}, {1}))",
             "Bollinger %B ({all})", BANDS, "bollinger band %b, bollinger %b"),
    Function("upper_donchian", "highest(high, {0})", "the upper Donchian band ({0})", (20,),
             "upper donchian channel, donchian channel upper band, donchian upper"),
    Function("lower_donchian", "lowest(low, {0})", "the lower Donchian band ({0})", (20,),
             "lower donchian channel, donchian channel lower band, donchian lower"),
    Function("atr", Library("ATR"), "ATR({0})", (14,), "avg true range, average true range", HLC,
             bounds=NOT_NEGATIVE),
    Function("true_range", Library("TRANGE"), "the true range", (), "tr", HLC, bounds=NOT_NEGATIVE),
    Function("adx", Library("ADX"), "ADX({0})", (14,), "", HLC, bounds=PERCENT),
    Function("plus_di", Library("PLUS_DI"), "+DI({0})", (14,), "adx di positive, di plus, pdi", HLC,
             bounds=PERCENT),
    Function("minus_di", Library("MINUS_DI"), "-DI({0})", (14,), "adx di negative, di minus, mdi", HLC,
             bounds=PERCENT),
    Function("supertrend", own_indicators.SUPERTREND, "Supertrend({all})", (10, 3.0), "", (*HLC, "atr({0})")),
    Function("sar", own_indicators.SAR, "the Parabolic SAR ({all})", PACES, "parabolic sar, psar", HLC),
    Function("wilder_sar", WILDER_SAR, "Wilder's Parabolic SAR ({all})", PACES, "", HL),
    Function("cci", CCI, "CCI({0}){of}", (20,), inputs=1, source="hlc3"),
    Function("mfi", MFI, "MFI({0}){of}", (14,), "money flow index", ("volume",), 1, "hlc3", PERCENT),
    Function("cmf", "sum(volume * (2 * close - high - low) / greatest(high - low, 0.000001), {0}) / sum(volume, {0})",
             "Chaikin Money Flow ({0})", (20,), "chaikin money flow", bounds=(-1, 1)),
    Function("obv", Library("OBV"), "OBV", (), "on balance volume", ("close", "volume")),
    Function("accdist", Library("AD"), "the accumulation/distribution line", (), "accumulation distribution, adl",
             HLCV),
    Function("williams_r", Library("WILLR"), "Williams %R({0})", (14,), "williams %r, willr, wpr", HLC,
             bounds=(-100, 0)),
    Function("fast_k", Library("STOCHF", 0), "fast Stochastic %K ({all})", STOCHASTIC, "fast stochastic %k", HLC,
             bounds=PERCENT),
    Function("fast_d", Library("STOCHF", 1), "fast Stochastic %D ({all})", STOCHASTIC, "fast stochastic %d", HLC,
             bounds=PERCENT),
    Function("stoch_k", _slow_stochastic(0), "slow Stochastic %K ({all})", STOCHASTIC,
             "slow stochastic %k, stochastic %k, stochastic, stoch", HLC, bounds=PERCENT),
    Function("stoch_d", _slow_stochastic(1), "slow Stochastic %D ({all})", STOCHASTIC,
             "slow stochastic %d, stochastic %d", HLC, bounds=PERCENT),
    Function("aroon_up", Library("AROON", 1), "Aroon Up ({0})", (14,), "", HL, bounds=PERCENT),
    Function("aroon_down", Library("AROON", 0), "Aroon Down ({0})", (14,), "", HL, bounds=PERCENT),
    Function("aroon_osc", Library("AROONOSC"), "the Aroon Oscillator ({0})", (14,), "aroon oscillator", HL),
    Function("cmo", Library("CMOU"), "CMO({0}){of}", (14,), "chande momentum oscillator", inputs=1),
    Function("trix", "10000 * momentum(ema(ema(ema(log(x), {0}), {0}), {0}), 1)", "TRIX({0}){of}", (15,), inputs=1),
    Function("trix_percent", Library("TRIX"), "TRIX({0}){of} in %", (15,), inputs=1),
    Function("awesome", "sma(hl2, {0}) - sma(hl2, {1})", "the Awesome Oscillator ({all})", (5, 34),
             "awesome oscillator"),
    Function("wavetrend", f"ema({FROM_TYPICAL} / (0.015 * ema(abs({FROM_TYPICAL}), {{0}})), {{1}})",
             "WaveTrend ({all})", WAVES),
    Function("wavetrend_trigger", "sma(wavetrend({0}, {1}), {2})", "the WaveTrend trigger ({all})", WAVES),
    Function("wavetrend_momentum", "wavetrend({0}, {1}) - wavetrend_trigger({0}, {1}, {2})",
             "WaveTrend less its trigger ({all})", WAVES),

    _ichimoku("conversion", _middle(0), "conversion line"),
    _ichimoku("base", _middle(1), "base line"),
    # The cloud is drawn ahead of the price, so the part over today's candle was worked out earlier.
    # TradingView counts that bar as the first of the 26, so it lies 25 back.
    _ichimoku("span_a", f"(({_middle(0)} + {_middle(1)}) / 2)[{{shift}}]", "span A"),
    _ichimoku("span_b", f"{_middle(2)}[{{shift}}]", "span B"),
    _ichimoku("cloud_top", f"greatest({SPANS})", "cloud top"),
    _ichimoku("cloud_bottom", f"least({SPANS})", "cloud bottom"),
    Function("ha_open", own_indicators.HeikinAshiOpen(), "the Heikin-Ashi open", columns=COLUMNS[:4]),
    Function("ha_close", "(open + high + low + close) / 4", "the Heikin-Ashi close", also="ohlc4"),
    Function("ha_high", "greatest(high, ha_open)", "the Heikin-Ashi high"),
    Function("ha_low", "least(low, ha_open)", "the Heikin-Ashi low"),
    Function("pivot", f"{TYPICAL}[1]", "the pivot", also="pivot point"),
    _pivot("r1", "2 * pivot - low[1]"),
    _pivot("s1", "2 * pivot - high[1]"),
    _pivot("r2", "pivot + range[1]"),
    _pivot("s2", "pivot - range[1]"),
    _pivot("r3", "r1 + range[1]"),
    _pivot("s3", "s1 - range[1]"),
    _pattern("doji", "CDLDOJI", 1),
    _pattern("hammer", "CDLHAMMER", 1),
    _pattern("shooting_star", "CDLSHOOTINGSTAR", -1),
    _pattern("bullish_engulfing", "CDLENGULFING", 1),
    _pattern("bearish_engulfing", "CDLENGULFING", -1),
)

# Numbers are inputs of these, and not settings.
ARITHMETIC = (
    Function("abs", Plain(np.abs), "the size of ({x})", inputs=1, bounds=NOT_NEGATIVE),
    Function("sqrt", Plain(np.sqrt), "the square root of ({x})", also="square root", inputs=1),
    Function("square", Plain(np.square), "the square of ({x})", inputs=1),
    Function("log", Plain(np.log), "the natural log of ({x})", also="ln", inputs=1),
    Function("log10", Plain(np.log10), "the base-10 log of ({x})", inputs=1),
    Function("floor", Plain(np.floor), "({x}) rounded down", inputs=1),
    Function("ceil", Plain(np.ceil), "({x}) rounded up", inputs=1),
    Function("round", Plain(lambda values: np.floor(values + 0.5)), "({x}) rounded", inputs=1),
    Function("greatest", Plain(lambda *values: reduce(np.maximum, values)), "the greatest of ({x})", inputs=50),
    Function("least", Plain(lambda *values: reduce(np.minimum, values)), "the least of ({x})", inputs=50),
)

MODEL_RANK = "model_rank"
# Each of the others is the method of Standings that has its name. Their periods are in days, whatever the bar.
OF_THE_MARKET = (
    Function("rs_rank", None, "the {0}-day relative strength rank", (TRADING_YEAR,),
             "rs, rs rating, relative strength, relative strength rank", bounds=PERCENT),
    Function("breadth", None, "the % of shares above their {0}-day average", (50,), "market breadth", bounds=PERCENT),
    Function(MODEL_RANK, None, "the model's rank", bounds=PERCENT),
)
# fmt: on
FUNCTIONS = {function.name: function for function in (*TABLE, *ARITHMETIC, *OF_THE_MARKET)}
COUNTS = ("count", "streak")  # whose input is a test


def squeezed(spelling: str) -> str:
    """So that macd_signal, MACD Signal and macdsignal are one name."""
    return re.sub(r"[\s_-]", "", spelling.lower())


SPELLINGS = {
    spelling.strip(): function
    for function in FUNCTIONS.values()
    for spelling in (function.name, *function.also.split(","))
    if spelling
}
BY_SPELLING = {squeezed(spelling): function for spelling, function in SPELLINGS.items()}


def formula_of(template: str, settings: list[float]) -> str:
    """With the settings filled in, and what the Hull average and the Ichimoku cloud derive from them."""
    first, second, *_ = (*settings, 1, 1)
    return template.format(*settings, half=max(first // 2, 1), root=int(math.sqrt(first)), shift=second - 1)
