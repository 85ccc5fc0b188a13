"""The market's state, in a few sentences."""

import math
from datetime import date

import numpy as np

from core.base import clock, formats
from core.base.errors import Refusal
from core.market.instruments import DEFAULTS, VIX
from core.scan.readings import Evening
from core.timeline import Snapshot
from core.workspace import Workspace


def _index(workspace: Workspace, evening: Evening) -> Snapshot | None:
    try:
        return evening.reading(workspace.known_symbol(workspace.backdrop.index_symbol or DEFAULTS[0])).snapshot
    except Refusal:
        return None


def _of_the_index(workspace: Workspace, index: Snapshot) -> list[str]:
    change = formats.percent(index.change, 1, signed=True)
    closed = f"{formats.number(index.close)} ({change}) on {formats.day(index.day)}"
    said = [f"{index.symbol} closed at {closed}: {index.regime}."]
    vix = workspace.backdrop.close_on(VIX, np.array([index.day], "datetime64[D]"))[0]
    if math.isfinite(vix):
        calm = index.mood["India VIX"]
        against = "" if calm is None else f", higher than on {1 - calm:.0%} of the last year's days"
        said.append(f"India VIX was {vix:.1f}{against}.")
    return said


def _breadth(workspace: Workspace, evening: Evening, index: Snapshot | None) -> list[str]:
    """Of the whole market if there is one, or else of the large shares on the index's day."""
    standings, newest = evening.standings, evening.newest
    if standings and newest:
        short, long = (standings.breadth(newest, period)[0] for period in (50, 200))
        if math.isfinite(short):
            also = f", and {long:.0f}% above their 200-day" if math.isfinite(long) else ""
            shares = f"the {standings.size_on(newest.days)[0]} most traded shares"
            when = "" if index and index.day == newest.day(0) else f"On {formats.day(newest.day(0))}, "
            return [f"{when}{short:.0f}% of {shares} closed above their 50-day average{also}."]
    day = np.array([index.day if index else date.min], "datetime64[D]")
    breadth, count = workspace.backdrop.breadth_on(day)[0], workspace.backdrop.shares_in_breadth_on(day)[0]
    if not math.isfinite(breadth):
        return []
    return [f"{breadth * count:.0f} of {count:.0f} large shares ({breadth:.0%}) were above their 50-day average."]


def in_words(workspace: Workspace, evening: Evening, last_close: date, today: date) -> str:
    index = _index(workspace, evening)
    said = [*(_of_the_index(workspace, index) if index else []), *_breadth(workspace, evening, index)]
    if not said:
        return "There are too few NIFTY 50 prices to describe the market as a whole."
    if index and clock.is_stale(index.day, last_close):
        said.append(f"The index's prices are {formats.count((today - index.day).days, 'day')} old.")
    return " ".join(said)
