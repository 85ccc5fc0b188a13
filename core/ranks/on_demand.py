"""The rank for those who wait for it: a condition, and the command line. What is missing is fitted first."""

from functools import lru_cache

import numpy as np
import pandas as pd

from core.base.errors import Refusal, RefusalCode
from core.base.progress import Progress, unreported
from core.market.breadth_and_strength import Standings
from core.market.candles import Candles, Floats
from core.market.panel import ENOUGH_SHARES, MARKET_SIZE
from core.ranks.walk_forward import Walk, Year

TOO_NARROW = f"The rank needs a market of at least {ENOUGH_SHARES} shares with volumes. Choose one on the Data page."
OF_WINNERS = (
    "The stored shares are today's winners, and a model would only learn that they grew. "
    "The rank needs the wider market, from the Data page."
)
TOO_SHORT = "The rank needs prices from before this year to learn from: a year of them, or more."


def years_of(
    standings: Standings | None, size: int = MARKET_SIZE, progress: Progress = unreported, last_year: int | None = None
) -> list[Year]:
    """Those that have a model. Refused if the market is too narrow or too young, or is a list of survivors."""
    if standings is None:
        raise Refusal(TOO_NARROW, RefusalCode.TOO_LITTLE_DATA)
    if standings.bias.is_winners:
        raise Refusal(OF_WINNERS, RefusalCode.TOO_LITTLE_DATA)
    walk, ranked = Walk(standings.panel, size), []
    for done, year in enumerate(walk.years(standings.files, saves=standings.is_whole), 1):
        progress(done / len(walk.numbers), "Ranking the market's shares")
        if year.trees:
            ranked.append(year)
        if walk.numbers[done - 1] == last_year:
            break
    if not ranked:
        raise Refusal(TOO_SHORT if walk.numbers else TOO_NARROW, RefusalCode.TOO_LITTLE_DATA)
    return ranked


def table(years: list[Year]) -> pd.DataFrame:
    """`date`, `symbol` and `rank`, by date and then symbol."""
    return pd.concat(pd.DataFrame({"date": year.days, "symbol": year.symbols, "rank": year.ranks}) for year in years)


@lru_cache(maxsize=2)
def _by_row(standings: Standings) -> Floats:
    """For each row of its panel."""
    panel, ranks = standings.panel, np.full(len(standings.panel.owner), np.nan)
    try:
        years = years_of(standings)
    except Refusal:
        return ranks
    for year in years:
        first_rows = panel.starts[pd.Index(panel.symbols).get_indexer(pd.Index(year.symbols))]
        ranks[panel.rows_by(first_rows, year.days)] = year.ranks
    return ranks


def of_candles(standings: Standings, candles: Candles) -> Floats:
    """At each close of a stored share, or of its earlier part. NaN on a day when it was not among the most traded."""
    panel, ranks = standings.panel, np.full(len(candles), np.nan)
    for place in np.flatnonzero(panel.candles.close[panel.starts] == candles.close[:1].sum()).tolist():
        stored = panel.members[place].candles
        both = min(len(stored), len(candles))
        if all(
            np.array_equal(getattr(stored, name)[:both], getattr(candles, name)[:both]) for name in ("days", "close")
        ):
            ranks[:both] = _by_row(standings)[panel.starts[place] :][:both]
            break
    return ranks
