"""The rhythm of results days and budgets, learnt from when a series has been wild before."""

from typing import Literal

import numpy as np
from scipy.ndimage import correlate1d

from core.market.candles import Days, Floats

# Calendar days ahead, and their weight: the coming week, blurred because dates slip from year to year.
OFFSETS = np.arange(-15, 16)
COMING_WEEK = sum(np.exp(-0.5 * ((OFFSETS - day) / 2) ** 2) for day in range(1, 8))
COMING_WEEK = COMING_WEEK / np.max(COMING_WEEK)
PERIODS = {"quarter": (3, 92, 0.92), "year": (12, 366, 0.85)}  # months, days, and the weight kept from one to the next
ORDINARY_DAYS = 10  # added to the evidence, so that one wild day makes no season


def coming_week(days: Days, surprise: Floats, period: Literal["quarter", "year"]) -> Floats:
    """The log of how wild the week after each day was, against the usual, in earlier periods only."""
    months, length, kept = PERIODS[period]
    number = days.astype("datetime64[M]").astype(int) // months
    place = (days - (number * months).astype("datetime64[M]").astype("datetime64[D]")).astype(int)
    number -= number[0]
    shape = int(number[-1]) + 2, length
    cells = (number + 1) * length + place  # a period is first of use in the next one
    total, count = (
        np.bincount(cells, weights, shape[0] * length).reshape(shape) for weights in (surprise, np.ones(len(days)))
    )
    for row in range(2, shape[0]):
        total[row] += kept * total[row - 1]
        count[row] += kept * count[row - 1]
    usual = (total.sum(axis=1, keepdims=True) + 1) / (count.sum(axis=1, keepdims=True) + 1)
    total, count = (correlate1d(table, COMING_WEEK, mode="wrap") for table in (total / usual, count))
    result: Floats = np.log((total + ORDINARY_DAYS) / (count + ORDINARY_DAYS))[number, place]
    return result
