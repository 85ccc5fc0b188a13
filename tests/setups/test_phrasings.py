"""Conditions as traders word them. Each reads as it was meant, or is refused. The meanings are model-labelled."""

import re
from functools import reduce
from pathlib import Path

import pytest

from core.technicals.conditions import NotUnderstood, parse

PINE = """
ta.rsi(close, 14) < 30  ::  rsi(14) < 30
ta.crossover(ta.sma(close, 8), ta.sma(close, 34))  ::  sma(close, 8) crosses above sma(close, 34)
ta.crossunder(close, ta.ema(close, 21))[1]  ::  (close crosses below ema(close, 21))[1]
ta.cross(close, open)  ::  close crosses above open or close crosses below open
close crosses above supertrend(3, 10)  ::  close crosses above supertrend(10, 3)
close > ta.supertrend(2, 5)  ::  close > supertrend(5, 2)
close > supertrend(1.5, 5)  ::  close > supertrend(5, 1.5)
ta.change(close) > 5  ::  momentum(1) > 5
ta.roc(close, 9) > 5  ::  change(9) > 5
close > ta.highest(20)[1]  ::  close > highest(high, 20)[1]
low <= ta.lowest(low, 10)[1] and close > open  ::  low <= lowest(low, 10)[1] and close > open
math.abs(close - open) > 1.5 * ta.atr(14)  ::  abs(close - open) > 1.5 * atr(14)
math.max(close, 100) > open  ::  greatest(close, 100) > open
ta.stoch(close, high, low, 14) < 20  ::  fast_k(14, 3) < 20
ta.cci(close, 20) > 100  ::  cci(close, 20) > 100
ta.mfi(hlc3, 14) < 20  ::  mfi(14) < 20
ta.wpr(14) < -80  ::  williams_r(14) < -80
longCondition = close > ta.wma(close, 30) and not (volume == 0)  ::  close > wma(close, 30) and not (volume = 0)
close > ta.linreg(close, 20, 0)  ::  close > linreg(close, 20)
talib.RSI(close, 2) < 5  ::  rsi(2) < 5
"""
AMIBROKER_AND_STREAK = """
C > Ref(HHV(H,15),-1) AND V > 2 * MA(V,30)  ::  close > highest(high, 15)[1] and volume > 2 * sma(volume, 30)
Buy = Cross(MACD(), Signal());  ::  macd(12, 26, 9) crosses above macd_signal(12, 26, 9)
Cross(30, RSI(14))  ::  30 crosses above rsi(14)
L < Ref(LLV(L, 5), -1) OR O > Ref(H, -2)  ::  low < lowest(low, 5)[1] or open > high[2]
C > BBandTop(C, 20, 2)  ::  close > upper_band(20, 2)
ROC(C, 10) > 5 AND PDI(14) > MDI(14)  ::  change(10) > 5 and plus_di(14) > minus_di(14)
C > MA(C, 20) + 2 * ATR(10)  ::  close > sma(close, 20) + (2 * atr(10))
High(0) higher than High(-1)  ::  high > high[1]
Close(0) lower than equal to Low(-2)  ::  close <= low[2]
EMA(close, 9, 0) crosses above EMA(close, 21, -1)  ::  ema(close, 9) crosses above ema(close, 21)[1]
RSI(14, 0) higher than 60  ::  rsi(14) > 60
Close(0) higher than Supertrend(7, 3, 0)  ::  close > supertrend(7, 3)
"""
PERCENTAGES = """
close > 5% above sma(50)  ::  close > sma(close, 50) * 1.05
volume > 50% above sma(volume, 20)  ::  volume > sma(volume, 20) * 1.5
close is 3% above 200 dma  ::  close >= sma(close, 200) * 1.03
close more than 10% below 52 week high  ::  close < highest(high, 252) * 0.9
close at least 30 percent above 52 week low  ::  close >= lowest(low, 252) * 1.3
close < 5% below ema(20)  ::  close < ema(close, 20) * 0.95
close less than 2% above open  ::  close >= open and close < open * 1.02
close less than 2% below open  ::  close <= open and close > open * 0.98
close 1% above 20 day high  ::  close >= highest(high, 20)[1] * 1.01
open 2% higher than previous close  ::  open >= close[1] * 1.02
close within 5% of 52 week high  ::  close >= highest(high, 252) * 0.95 and close <= highest(high, 252) * 1.05
close > 75% of 52-week high  ::  close > highest(high, 252) * 0.75
(close - open) / open > 2%  ::  (close - open) / open > 0.02
(close - open) / open * 100 > 2%  ::  (close - open) / open * 100 > 2
atr / close < 3%  ::  atr(14) / close < 0.03
change between -2% and 2%  ::  change(1) >= -2 and change(1) <= 2
gap between 1-3%  ::  gap >= 1 and gap <= 3
6 month return > 20%  ::  change(126) > 20
"""
ONE_SUBJECT = """
nifty close > close[1]  ::  nifty close > nifty close[1]
nifty close > 1.02 * sma(50)  ::  nifty close > 1.02 * nifty sma(close, 50)
nifty close / close[1] > 1.01  ::  nifty close / nifty close[1] > 1.01
nifty sma(50) crosses above sma(200)  ::  nifty sma(close, 50) crosses above nifty sma(close, 200)
sma(200) < banknifty  ::  banknifty sma(close, 200) < banknifty close
vix below 20 day low  ::  vix close < vix lowest(low, 20)[1]
nifty above 50 dma and rising  ::  nifty close > nifty sma(close, 50) and nifty close > nifty close[1]
nifty change(20) < change(20) - 5  ::  nifty change(20) < change(20) - 5
close / nifty > sma(close / nifty, 50)  ::  close / nifty close > sma(close / nifty close, 50)
rsi > nifty rsi[1]  ::  rsi(14) > nifty rsi(14)[1]
weekly close > close[1]  ::  weekly close > weekly close[1]
weekly close > yesterday's close  ::  weekly close > daily close[1]
weekly macd above signal  ::  weekly macd(12, 26, 9) > weekly macd_signal(12, 26, 9)
weekly close above 20 ema  ::  weekly close > weekly ema(close, 20)
weekly close above 200 dma  ::  weekly close > sma(close, 200)
weekly close above supertrend  ::  weekly close > weekly supertrend(10, 3)
vix rsi > rsi[1]  ::  vix rsi(14) > vix rsi(14)[1]
weekly rsi > rsi  ::  weekly rsi(14) > rsi(14)
close > sma(weekly close, 30)  ::  close > weekly sma(close, 30)
macd(8, 21, 5) crosses above signal line  ::  macd(8, 21, 5) crosses above macd_signal(8, 21, 5)
rsi(2) > rsi[1]  ::  rsi(2) > rsi(2)[1]
volume > 20 sma  ::  volume > sma(volume, 20)
volume above 2 times its 20 day average  ::  volume > 2 * sma(volume, 20)
rsi crosses above its 9 ema  ::  rsi(14) crosses above ema(rsi(14), 9)
volume > 10 day high  ::  volume > highest(volume, 10)[1]
atr > 0.02 * sma(20)  ::  atr(14) > 0.02 * sma(close, 20)
"""
ENGLISH = """
close > 10-day high  ::  close > highest(high, 10)[1]
close below 4 week low  ::  close < lowest(low, 20)[1]
close > previous 20 day high  ::  close > highest(high, 20)[1]
high = 52w high  ::  high = highest(high, 252)
Price above 10 EMA and below 30 EMA  ::  close > ema(close, 10) and close < ema(close, 30)
RSI(14) between 40\N{EN DASH}55  ::  rsi(14) >= 40 and rsi(14) <= 55
rsi between 40-55 and close > open  ::  rsi(14) >= 40 and rsi(14) <= 55 and close > open
williams %r between -20 to -80  ::  williams_r(14) >= -80 and williams_r(14) <= -20
close between open and pivot  ::  close >= least(open, pivot) and close <= greatest(open, pivot)
RSI > 50 and rising  ::  rsi(14) > 50 and rsi(14) > rsi(14)[1]
rsi > 40 and < 60  ::  rsi(14) > 40 and rsi(14) < 60
weekly rsi is falling  ::  weekly rsi(14) < weekly rsi(14)[1]
200 dma is rising  ::  sma(close, 200) > sma(close, 200)[1]
close > 20 week ema  ::  close > weekly ema(close, 20)
close above the 10-month moving average  ::  close > monthly sma(close, 10)
close above last week's high  ::  close > weekly high[1]
close > previous weekly high  ::  close > weekly high[1]
low < previous month low  ::  low < monthly low[1]
close > this week's open  ::  close > weekly open
volume > 1.5x 20-day average volume  ::  volume > 1.5 * sma(volume, 20)
volume > 20 day sma of volume  ::  volume > sma(volume, 20)
rsi of nifty > 50  ::  nifty rsi(14) > 50
close above 50 dma for 3 days  ::  count(close > sma(close, 50), 3) = 3
ema 9 crossed above ema 21 in the last 5 days  ::  count(ema(close, 9) crosses above ema(close, 21), 5) >= 1
rsi crossed above 30 yesterday  ::  (rsi(14) crosses above 30)[1]
close crossed above 50 dma 2 days ago  ::  (close crosses above sma(close, 50))[2]
close crosses above high 2 days ago  ::  close crosses above high[2]
200 dma > 200 dma 1 month ago  ::  sma(close, 200) > sma(close, 200)[21]
weekly rsi > rsi 1 week ago  ::  weekly rsi(14) > weekly rsi(14)[1]
close > last 20 days highest close  ::  close > highest(close, 20)[1]
price is not above ₹500  ::  not (close > 500)
close at or above open  ::  close >= open
ema 9 > ema 21 > ema 50  ::  ema(close, 9) > ema(close, 21) and ema(close, 21) > ema(close, 50)
stochastic(14, 3, 3) < 20  ::  stoch_k(14, 3) < 20
daily close > sma(close,20) + 2 * atr(14)  ::  close > sma(close, 20) + (2 * atr(14))
"close > open + 2 * atr"  ::  close > open + (2 * atr(14))
"""
MEANINGS = [
    line.split("  ::  ")
    for kind in (PINE, AMIBROKER_AND_STREAK, PERCENTAGES, ONE_SUBJECT, ENGLISH)
    for line in kind.strip().splitlines()
]


@pytest.mark.parametrize(("given", "meant"), MEANINGS, ids=[given for given, _ in MEANINGS])
def test_a_phrasing_reads_as_it_was_meant(given, meant):
    condition = parse(given)
    assert condition.text == meant
    assert parse(meant).node == condition.node


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("close > 5% below sma(50)", "either side"),
        ("close > 5 above sma(50)", "cannot come before"),
        ("close > 2 * atr above sma(50)", "cannot come before"),
        ("close > sma(20) + 2 atr", "a multiple or a period"),
        ("close - open > 2%", "of what"),
        ("volume > 150%", "of what"),
        ("rsi 10% above rsi[1]", "no one meaning"),
        ("macd within 5% of signal", "no one meaning"),
        ("5% change > 1", "needs a comparison"),
        ("close > Rs 500", "rupees or a rank"),
        ("C > Ref(C, 1)", "looks ahead"),
        ("Close(1) > Open(1)", "takes no number"),
        ("df.close > 100", "not a prefix"),
        ("macd.signal > 0", "not a prefix"),
        ("close above 20 ema and 50 ema", "is a number, not a test"),
        ("nifty 500 rsi > 50", "another index"),
        ("rsi > 60 last week", "on which day"),
        ("close > open in 3 days", "character"),
        ("math.avg(close, 20) < close", "character 1"),
        ("above 50", "needs a value before it"),
        ("weekly (close > 20 day ema)", "two lengths"),
        ("ta.barssince(close > open) < 3", "character 1"),
        ("close near 52 week high", "character"),
        ("gap down 2%", "character"),
        ("close > open by 2%", "character"),
    ],
)
def test_a_phrasing_with_no_one_meaning_is_refused(given, words):
    with pytest.raises(NotUnderstood, match=words):
        parse(given)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("close > supertrend(3, 10)", "a period of 10 and a multiple of 3"),
        ("close > supertrend(2, 3)", "a period of 2 and a multiple of 3"),
        ("weekly close > sma(close, 20)", "is of daily bars"),
        ("weekly rsi crosses above 60", "on the day of the cross"),
        ("latest high + latest low / 2 > latest close", "school order, as high + (low / 2)"),
        ("Max(C, 100) > O", "write greatest"),
        ("close > 200 dema", "double EMA"),
    ],
)
def test_a_reading_that_could_surprise_is_pointed_out(given, words):
    assert words in " ".join(parse(given).notes)


def test_the_manuals_examples_read_as_it_says():
    manual = (Path(__file__).parents[2] / "docs" / "conditions.md").read_text(encoding="utf-8")
    examples = re.findall(r"\| `([^`]+)` \| `([^`]+)` \|", manual)
    assert examples and [parse(given).text for given, _ in examples] == [read for _, read in examples]


def nested(template, times):
    return reduce(lambda text, _: template.format(text), range(times), "close > 1")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (nested("count({}, 2) between 1 and 2", 24), "2,000 values and signs"),
        (nested("count({}, 2) > 0 and < 2", 24), "2,000 values and signs"),
        (" or ".join(f"weekly rsi({period}) > 70" for period in range(2, 103)), "100 different indicators"),
        (" or ".join(f"cci({period}) > 70" for period in range(4980, 5000)), "100 different indicators"),
        (" or ".join(f"rs_rank({period}) > 70" for period in range(1, 10)), "8 different ranks"),
    ],
    ids=lambda each: each[:30],
)
def test_a_condition_that_would_take_too_long_is_refused(given, words):
    with pytest.raises(NotUnderstood, match=words):
        parse(given)
