"""The order in which an account takes signals, and when a rotation lets go of a share."""

import zlib

import numpy as np
import pandas as pd

from core.accounts.sessions import Sessions
from core.market.candles import Floats
from core.market.panel import Rows


def best_first(days: Rows, ranks: Floats, tie_break: Floats) -> Rows:
    """Places, day by day: the highest rank first and an unknown one last. Ties go to the higher `tie_break`."""
    return np.lexsort((-tie_break, -ranks, days))


def lottery(sessions: Sessions, rows: Rows) -> Floats:
    """The usual tie-break, drawn from the symbol and the date alone.

    It favours no kind of share, as the alphabet or turnover would, and no other stored share or later day changes it.
    """
    panel = sessions.panel
    names = np.array([zlib.crc32(symbol.encode()) for symbol in panel.symbols.tolist()])
    mixed = pd.util.hash_array(names[panel.owner[rows]] << 20 | panel.days[rows].view("i8"))
    return mixed.astype(float)


def place_in_day(days: Rows) -> Rows:
    """From 0, for days that are in order."""
    return np.arange(len(days)) - np.searchsorted(days, days)


def days_dropped(sessions: Sessions, kept: Rows, eves: Rows) -> Rows:
    """For each of the rows that a rotation keeps, the next eve on which its share is not kept, or else the last day."""
    owner, eve = sessions.panel.owner[kept], np.searchsorted(eves, sessions.day_of[kept])
    last_day = len(sessions.days) - 1
    dropped = np.tile(np.append(eves, last_day)[:, None], len(sessions.panel.members))
    dropped[eve, owner] = last_day
    next_dropped: Rows = np.minimum.accumulate(dropped[::-1])[::-1]
    return next_dropped[eve, owner]
