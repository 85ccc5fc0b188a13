"""The built-in setups, and the presets that a trader can start from. docs/setups.md lists both."""

from enum import StrEnum

from core.base.side import Side
from core.technicals.definitions import Definition, Period, Picking
from core.technicals.plan import UNTIL_SOLD, EntryKind, InR, Plan, Value


class BuiltIn(StrEnum):
    """In order of precedence: on a day when several hold on one side, the first gives the trade its name."""

    SQUEEZE = "squeeze"
    BREAKOUT = "breakout"
    PULLBACK = "pullback"
    OVERSOLD = "oversold"
    OVERBOUGHT = "overbought"
    TREND = "trend"


BUILT_IN_NAMES = {each.value: each for each in BuiltIn}
BAND_WIDTH = "percentile((upper_band(20, 2) - lower_band(20, 2)) / sma(close, 20), 120)[1]"
TIGHT_BANDS = f"{BAND_WIDTH} <= 20"
# On a chart, where a formula in words would be too long to read.
LINE_NAMES = {
    BAND_WIDTH: "Bollinger Band width (percentile)",
    "lowest(high - low, 6)[1]": "narrowest range of the 6 days before",
    "change(252) / stdev(change(1), 252)": "year's gain ÷ volatility",
}
RISING = "ema(close, 20) > sma(close, 50) and sma(close, 50) > sma(close, 200)"
FALLING = "ema(close, 20) < sma(close, 50) and sma(close, 50) < sma(close, 200)"
BUILT_IN = (
    Definition(BuiltIn.SQUEEZE, Side.LONG, f"{TIGHT_BANDS} and close > upper_band(20, 2)"),
    Definition(BuiltIn.SQUEEZE, Side.SHORT, f"{TIGHT_BANDS} and close < lower_band(20, 2)"),
    Definition(BuiltIn.BREAKOUT, Side.LONG, "close > highest(high, 20)[1]"),
    Definition(BuiltIn.BREAKOUT, Side.SHORT, "close < lowest(low, 20)[1]"),
    Definition(BuiltIn.PULLBACK, Side.LONG, f"{RISING} and close <= ema(close, 20) and rsi(14) < 50 and rsi(14) >= 35"),
    Definition(
        BuiltIn.PULLBACK, Side.SHORT, f"{FALLING} and close >= ema(close, 20) and rsi(14) > 50 and rsi(14) <= 65"
    ),
    Definition(BuiltIn.OVERSOLD, Side.LONG, "rsi(14) < 30"),
    Definition(BuiltIn.OVERBOUGHT, Side.SHORT, "rsi(14) > 70"),
    Definition(BuiltIn.TREND, Side.LONG, f"{RISING} and close > ema(close, 20) and adx(14) > 25"),
    Definition(BuiltIn.TREND, Side.SHORT, f"{FALLING} and close < ema(close, 20) and adx(14) > 25"),
)

TRAILING = Plan(stop=3, target=None, hold=60, trail=3)
NO_EXITS = Plan(stop=None, target=None, hold=UNTIL_SOLD)
EVERY_SHARE = "close > 0"
PRESETS = (
    Definition(
        "52-week high on volume",
        Side.LONG,
        "close > highest(high, 252)[1] and volume > 1.5 * sma(volume, 50)",
        TRAILING,
    ),
    Definition(
        "trend template",
        Side.LONG,
        "close > sma(close, 50) and sma(close, 50) > sma(close, 150) and sma(close, 150) > sma(close, 200)"
        " and sma(close, 200) > sma(close, 200)[21]"
        " and close >= 1.3 * lowest(low, 252) and close >= 0.75 * highest(high, 252)",
        TRAILING,
    ),
    Definition(
        "RSI(2) pullback",
        Side.LONG,
        "rsi(2) < 10 and close > sma(close, 200)",
        Plan(stop=3, target=None, hold=10, exit_when="close > sma(close, 5)"),
    ),
    Definition("NR7", Side.LONG, "high - low < lowest(high - low, 6)[1] and close > sma(close, 50)"),
    Definition("inside bar", Side.LONG, "high < high[1] and low > low[1] and close > sma(close, 50)"),
    Definition(
        "44-MA bounce",
        Side.LONG,
        "sma(close, 44) > sma(close, 44)[5] and low <= sma(close, 44) and close > sma(close, 44) and close > open",
    ),
    Definition(
        "Supertrend flip",
        Side.LONG,
        "close crosses above supertrend(10, 3)",
        Plan(stop=3, target=None, hold=60, exit_when="close < supertrend(10, 3)"),
    ),
    Definition(
        "golden cross",
        Side.LONG,
        "sma(close, 50) crosses above sma(close, 200)",
        Plan(stop=4, target=None, hold=120, exit_when="sma(close, 50) < sma(close, 200)"),
    ),
    Definition(
        "tight base",
        Side.LONG,
        "highest(high, 10) < 1.08 * lowest(low, 10) and close > 0.9 * highest(high, 252)"
        " and sma(close, 50) > sma(close, 200) and sma(volume, 10) < sma(volume, 50)",
        Plan(
            entry=EntryKind.STOP,
            entry_at=Value("highest(high, 10)"),
            expiry=3,
            stop=Value("lowest(low, 10)"),
            first_target=InR(2),
            break_even_r=1,
            trail=4,
            target=None,
            hold=60,
        ),
        picking=Picking("change(126)"),
    ),
    Definition(
        "momentum rotation",
        Side.LONG,
        EVERY_SHARE,
        NO_EXITS,
        picking=Picking("change(252) / stdev(change(1), 252)", Period.MONTHLY, keep=40),
    ),
)


def title(setup: Definition) -> str:
    """The name by which it is asked for. A built-in name with two sides means the long."""
    return (
        f"short {setup.name}"
        if setup in BUILT_IN and setup.side is Side.SHORT and setup.name != BuiltIn.OVERBOUGHT
        else setup.name
    )


def kind_of(setup: Definition) -> str:
    """Where it came from: yours, preset or built-in."""
    if setup.is_saved:
        return "yours"
    return "built-in" if setup in BUILT_IN else "preset"


def meaning(setup: Definition) -> str:
    """In a sentence."""
    if setup not in BUILT_IN:
        return setup.condition.reading
    is_long = setup.side is Side.LONG
    above, below, rise, high = ("above", "below", "rise", "high") if is_long else ("below", "above", "fall", "low")
    return {
        BuiltIn.SQUEEZE: f"The Bollinger Bands were unusually tight, and the price closed {above} them.",
        BuiltIn.BREAKOUT: f"The price closed {above} its {high} of the 20 days before.",
        BuiltIn.PULLBACK: f"In a steady {rise}, the price slipped {below} its 20-day EMA, but not far.",
        BuiltIn.OVERSOLD: "RSI is under 30, after a sharp fall.",
        BuiltIn.OVERBOUGHT: "RSI is over 70, after a sharp rise.",
        BuiltIn.TREND: f"In a strong, steady {rise}, the price holds {above} its 20-day EMA.",
    }[BuiltIn(setup.name)]
