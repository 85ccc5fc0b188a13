"""The four tickers of the released demo, whose exact prices many tests rest on. They drift in spells of months."""

from copy import deepcopy
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

import core
from core.market import series, simulated
from core.market.candles import Candles
from core.upkeep import demo

OPENS_ON = date(2024, 5, 9)
# Symbol: first price, weight of the market's move, size of its own daily move.
TICKERS = {
    "SIM-STEEL": (280.0, 1.1, 0.012),
    "SIM-BANK": (620.0, 1.2, 0.010),
    "SIM-SOFT": (1900.0, 0.7, 0.012),
    "SIM-INDEX": (9000.0, 1.0, 0.002),
}


def _returns(random, days, typical):
    moves, volatility = simulated.swings(random, days, typical)
    spell = np.cumsum(random.random(days) < 1 / 90)
    return moves + typical * random.normal(0.02, 0.11, spell[-1] + 1)[spell], volatility


@cache
def _simulated(seed):
    random = np.random.default_rng(seed)
    days = pd.bdate_range("2017-01-02", "2025-12-31")
    market, market_volatility = _returns(random, len(days), 0.008)
    found = {}
    for symbol, (first, weight, typical) in TICKERS.items():
        own, own_volatility = _returns(random, len(days), typical)
        volatility = np.hypot(weight * market_volatility, own_volatility)
        frame = simulated.candles_along(random, first, weight * market + own, volatility)
        found[symbol] = Candles.from_frame(frame.assign(date=days))
    return found


def simulate(seed=1):
    """A copy, which a test may change."""
    return deepcopy(_simulated(seed))


def build_demo(workspace):
    """As a release stored it, without its sample trader."""
    for symbol, candles in simulate().items():
        series.add(workspace.store, {symbol: candles}, simulated.SOURCE, workspace.now())
    core.study(workspace)
    core.new_book(workspace, demo.BOOK, OPENS_ON)
    demo.add_sample_rule(workspace, OPENS_ON)
    core.upkeep.set_preference(workspace, "book", demo.BOOK)
    core.upkeep.set_preference(workspace, "symbol", demo.SYMBOL)
