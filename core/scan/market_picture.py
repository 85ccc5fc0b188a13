"""The market at a glance: the index, its breadth, and how each industry has done."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

import numpy as np
import talib

from core.market import industries, series
from core.market.candles import Floats
from core.scan.readings import IN_A_CHART, Evening
from core.scan.rows import JUMP_WAITS, Sighting
from core.timeline import Snapshot
from core.workspace import Workspace

DAYS, AVERAGE_DAYS = 125, 50
LEAST_SHARES = 5  # for an industry to have a strength


@dataclass(frozen=True, eq=False)
class MarketPicture:
    """The last six months. The index's arrays are empty without one, and `breadth` is empty where it is not known."""

    index: Snapshot | None
    closes: Floats
    average: Floats
    breadth: Floats  # the percentage of shares above their 50-day average
    day: date | None  # of the newest candle of any instrument


@dataclass(frozen=True)
class Industry:
    name: str
    change: float  # of its middle share, over three months
    shares: int


def picture_of(workspace: Workspace, evening: Evening, index: Snapshot | None) -> MarketPicture:
    store, newest = workspace.store, evening.newest
    closes = average = breadth = np.empty(0)
    if index:
        candles = series.latest(store, index.symbol, index.day, DAYS + AVERAGE_DAYS)
        closes, average = candles.close[-DAYS:], talib.SMA(candles.close, AVERAGE_DAYS)[-DAYS:]
        breadth = 100 * workspace.backdrop.breadth_on(candles.days[-DAYS:])
    if evening.standings and newest:
        breadth = evening.standings.breadth(newest[-DAYS:], AVERAGE_DAYS)
    is_known = len(breadth) and np.isfinite(breadth[-1])
    return MarketPicture(
        index, closes, average, breadth if is_known else np.empty(0), newest.day(-1) if newest else None
    )


def industries_of(workspace: Workspace, rows: Sequence[Sighting]) -> list[Industry]:
    """Those with enough scanned shares, the strongest first. Unanswered jumps and stopped prices are left out."""
    industry_of = industries.of(workspace.store, (row.snapshot.symbol for row in rows))
    changes = defaultdict(list)
    for row in rows:
        name, closes = industry_of.get(row.snapshot.symbol), row.standing.closes if row.standing else ()
        if name and len(closes) == IN_A_CHART and not (row.is_behind or row.doubt == JUMP_WAITS):
            changes[name].append(closes[-1] / closes[0] - 1)
    found = [Industry(name, median(each), len(each)) for name, each in changes.items() if len(each) >= LEAST_SHARES]
    return sorted(found, key=lambda industry: (-industry.change, industry.name))
