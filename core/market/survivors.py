"""Whether a set of shares was picked with hindsight, and how much that flatters a test on them."""

from collections.abc import Collection
from enum import StrEnum

import numpy as np

from core.market import companies, market_list
from core.market.instruments import InstrumentKind
from core.market.market_list import IN_WIDE
from core.market.panel import ENOUGH_SHARES, MARKET_SIZE, Panel

# A series that ends this long before the newest has stopped trading. A shorter lag may be a file that is out of date.
LONG_GONE = np.timedelta64(365, "D")
# Of the shares that were ever heavily traded, over a quarter of those still trading are in no index today.
FALLEN_PART = 0.2
FEWEST_FALLEN = 8
DELISTED_PART = 0.05

_NIFTY_200 = frozenset(market_list.MEMBERS["NIFTY 200"])


class Bias(StrEnum):
    WINNERS = "winners"  # today's index members, or a few of them
    WIDE_MARKET = "wide_market"  # the fallen shares too, but not the delisted
    STILL_TRADING = "still_trading"  # many other shares, none of them delisted
    NONE_KNOWN = "none_known"

    @property
    def is_winners(self) -> bool:
        """Then a result cannot be set against NIFTY, and a model would only learn that the small ones grew."""
        return self is Bias.WINNERS

    @property
    def line(self) -> str:
        """The bias in one line for the trader. Empty if none is known."""
        return _LINES.get(self, "")


_LINES = {
    Bias.WINNERS: (
        "These shares are today's winners, which flatters the past: "
        "just holding today's NIFTY 200 shows about nine points a year that were not there."
    ),
    Bias.WIDE_MARKET: (
        "Delisted shares are missing, which adds about two points a year to holding every share, "
        "and up to about five to an account that ranks them."
    ),
    Bias.STILL_TRADING: "Delisted shares are missing, which flatters the past.",
}


def _is_in_an_index(symbol: str) -> bool:
    """In today's NIFTY 500, under this symbol or a later one."""
    return symbol in _NIFTY_200 or companies.by_symbol(symbol) is not None


def of_symbols(shares: Collection[str], ended: Collection[str] = ()) -> Bias:
    """`ended` are those whose prices stopped long ago. One that is known to trade still is not taken for delisted."""
    in_an_index = set(filter(_is_in_an_index, shares))
    delisted = set(ended) - in_an_index - IN_WIDE
    fallen = (IN_WIDE.intersection(shares) - in_an_index) | delisted
    has_the_fallen = len(fallen) >= max(FEWEST_FALLEN, FALLEN_PART * len(fallen | (in_an_index & IN_WIDE)))
    # The largest companies fill each day's most traded, however many small ones are stored beside them.
    is_led_by_an_index = 2 * len(in_an_index) >= len(shares) or 2 * len(in_an_index & _NIFTY_200) >= MARKET_SIZE
    if in_an_index and is_led_by_an_index and not has_the_fallen:
        return Bias.WINNERS
    if len(shares) < ENOUGH_SHARES or len(delisted) >= DELISTED_PART * len(shares):
        return Bias.NONE_KNOWN
    return Bias.WIDE_MARKET if is_led_by_an_index else Bias.STILL_TRADING


def of(panel: Panel) -> Bias:
    """Of its shares; indices and ETFs do not count. Give it the whole panel, not one cut at an earlier day."""
    last_days = {
        member.instrument.symbol: member.candles.days[-1]
        for member in panel.members
        if member.instrument.kind is InstrumentKind.SHARE and len(member.candles)
    }
    if not last_days:
        return Bias.NONE_KNOWN
    long_ago = max(last_days.values()) - LONG_GONE
    return of_symbols(last_days, [symbol for symbol, day in last_days.items() if day < long_ago])
