"""A seeded market of made-up tickers, with clustered volatility, fat tails and overnight gaps.

No past price says anything of the next, so a setup pays here only by luck.
"""

from datetime import date

import numpy as np
import pandas as pd

from core.base.clock import TRADING_YEAR
from core.market import trading_days
from core.market.candles import Candles, Floats

SOURCE = "simulated"
SEED = 2
FIRST_DAY, LAST_DAY = date(2021, 1, 1), date(2025, 12, 31)
INDEX = "SIM-INDEX"
_BY_INDUSTRY = {
    "Metals & Mining": "STEEL COAL COPPER FOIL ZINC",
    "Financial Services": "BANK CARDS FUNDS INSURE LOANS",
    "Information Technology": "SOFT CHIPS CLOUD DATA GAMES",
    "Healthcare": "CLINIC LABS PHARMA SERUM TONIC",
    "Automobile and Auto Components": "AUTO BIKES GEARS TRUCKS TYRES",
    "Fast Moving Consumer Goods": "DAIRY FOOD SOAP SUGAR TEA",
    "Capital Goods": "CABLE CRANES PIPES PUMPS RAIL",
    "Power": "GRID HYDRO POWER SOLAR WIND",
}
INDUSTRIES = {f"SIM-{name}": industry for industry, names in _BY_INDUSTRY.items() for name in names.split()}
# The manual's examples name prices of that day.
PRICED_ON = np.datetime64("2024-03-13")
PRICES = {"SIM-STEEL": 1505.0, "SIM-BANK": 900.0, "SIM-SOFT": 1900.0, INDEX: 22000.0}
MARKET_GROWTH = 0.02  # a year
MARKET_MOVE, INDUSTRY_MOVE, OWN_MOVES = 0.010, 0.008, (0.013, 0.024)  # a day
STEPS_A_DAY = 24
OVERNIGHT_SHARE = 0.2  # of a day's variance


def swings(random: np.random.Generator, days: int, typical: float) -> tuple[Floats, Floats]:
    """Daily log returns with no drift, from a GJR-GARCH with Student shocks, and the volatility of each."""
    shocks = random.standard_t(6, days) / np.sqrt(1.5)
    carried = 0.88 + np.where(shocks < 0, 0.13, 0.05) * shocks**2  # of a day's variance, into the next
    variance = [1.0]
    for share in carried[:-1].tolist():
        variance.append(0.03 + share * variance[-1])
    volatility = typical * np.sqrt(variance)
    return volatility * shocks, volatility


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
    on_ticks = {name: np.round(np.round(np.exp(log) * 20) / 20, 2) for name, log in prices.items()}
    activity = 0.6 + 0.5 * np.abs(returns) / volatility.mean()
    return pd.DataFrame(on_ticks | {"volume": np.round(2e6 * activity * random.lognormal(0, 0.25, days))})


def simulate(seed: int = SEED) -> dict[str, Candles]:
    """The index and its shares. Each follows the market by its own weight, and none is expected to beat it."""
    random = np.random.default_rng(seed)
    days = trading_days.weekdays_open(FIRST_DAY, LAST_DAY)
    market, market_volatility = swings(random, len(days), MARKET_MOVE)
    market += MARKET_GROWTH / TRADING_YEAR

    def candles(symbol: str, returns: Floats, volatility: Floats) -> Candles:
        price = PRICES.get(symbol) or random.lognormal(6.3, 0.8)
        first = price / np.exp(returns[days <= PRICED_ON].sum())
        return Candles.from_frame(candles_along(random, first, returns, volatility).assign(date=days))

    series = {INDEX: candles(INDEX, market, market_volatility)}
    shared = {industry: random.normal(0, INDUSTRY_MOVE, len(days)) for industry in _BY_INDUSTRY}
    for symbol, industry in INDUSTRIES.items():
        weight = random.uniform(0.7, 1.4)
        own, own_volatility = swings(random, len(days), random.uniform(*OWN_MOVES))
        # Without the last term, a share would be expected to gain by swinging more.
        returns = weight * market + shared[industry] + own - (INDUSTRY_MOVE**2 + own_volatility**2) / 2
        series[symbol] = candles(symbol, returns, np.hypot(weight * market_volatility, own_volatility))
    return series
