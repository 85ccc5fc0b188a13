"""A seeded market of made-up tickers, with clustered volatility, fat tails and overnight gaps.

Its shares drift in spells that last months, so following a trend pays here more than it does on NSE.
"""

import numpy as np
import pandas as pd

from core.market.candles import Candles, Floats

SOURCE = "simulated"
SEED = 1
FIRST_DAY, LAST_DAY = "2017-01-02", "2025-12-31"
# Symbol: first price, weight of the market's move, size of its own daily move.
TICKERS = {
    "SIM-STEEL": (280.0, 1.1, 0.012),
    "SIM-BANK": (620.0, 1.2, 0.010),
    "SIM-SOFT": (1900.0, 0.7, 0.012),
    "SIM-INDEX": (9000.0, 1.0, 0.002),
}
STEPS_A_DAY = 24
OVERNIGHT_SHARE = 0.2  # of a day's variance


def swings(random: np.random.Generator, days: int, typical: float) -> tuple[Floats, Floats]:
    """Daily log returns with no drift, from a GJR-GARCH with Student shocks, and the volatility of each."""
    shocks = random.standard_t(6, days) / np.sqrt(1.5)
    variance = np.ones(days)
    for day in range(1, days):
        reaction = 0.13 if shocks[day - 1] < 0 else 0.05
        variance[day] = 0.03 + (0.88 + reaction * shocks[day - 1] ** 2) * variance[day - 1]
    volatility = typical * np.sqrt(variance)
    return volatility * shocks, volatility


def _returns(random: np.random.Generator, days: int, typical: float) -> tuple[Floats, Floats]:
    moves, volatility = swings(random, days, typical)
    spell = np.cumsum(random.random(days) < 1 / 90)
    return moves + typical * random.normal(0.02, 0.11, spell[-1] + 1)[spell], volatility


def candles_along(random: np.random.Generator, first: float, returns: Floats, volatility: Floats) -> pd.DataFrame:
    days = len(returns)
    close = np.log(first) + np.cumsum(returns)
    noise = np.sqrt(OVERNIGHT_SHARE * (1 - OVERNIGHT_SHARE) / 2) * volatility * random.standard_t(4, days)
    opening = close - returns + OVERNIGHT_SHARE * returns + noise
    # The day's path is a Brownian bridge from the open to the close.
    walk = random.normal(size=(days, STEPS_A_DAY)).cumsum(axis=1) / np.sqrt(STEPS_A_DAY)
    elapsed = np.arange(1, STEPS_A_DAY + 1) / STEPS_A_DAY
    bridge = (walk - elapsed * walk[:, -1:]) * volatility[:, None]
    path = np.column_stack([opening, opening[:, None] + elapsed * (close - opening)[:, None] + bridge])
    prices = {"open": path[:, 0], "high": path.max(axis=1), "low": path.min(axis=1), "close": path[:, -1]}
    frame = pd.DataFrame({name: np.round(np.round(np.exp(log) * 20) / 20, 2) for name, log in prices.items()})
    activity = 0.6 + 0.5 * np.abs(returns) / volatility.mean()
    return frame.assign(volume=np.round(2e6 * activity * random.lognormal(0, 0.25, days)))


def simulate(seed: int = SEED) -> dict[str, Candles]:
    random = np.random.default_rng(seed)
    days = pd.bdate_range(FIRST_DAY, LAST_DAY)
    market, market_volatility = _returns(random, len(days), 0.008)
    series = {}
    for symbol, (first, weight, typical) in TICKERS.items():
        own, own_volatility = _returns(random, len(days), typical)
        volatility = np.hypot(weight * market_volatility, own_volatility)
        frame = candles_along(random, first, weight * market + own, volatility)
        series[symbol] = Candles.from_frame(frame.assign(date=days))
    return series
