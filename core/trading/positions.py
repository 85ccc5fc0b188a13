"""Which lots are one position: one account and one share, from flat to flat."""

from dataclasses import dataclass

import numpy as np

from core.trading.trade_columns import PRODUCTS

DAY = 24 * 60 * 60  # moments are in seconds
NEVER = 10**10  # when an open lot ends
TOGETHER = 5 * 60  # the longest wait between the legs of a spread
FUTURES, OPTIONS = PRODUCTS.index("futures"), PRODUCTS.index("options")


@dataclass(frozen=True)
class Lots:
    """A book's lots that have entered, as columns. A fill with no time is at the start of its day."""

    ids: np.ndarray
    account: np.ndarray  # these three are codes, from 0
    underlying: np.ndarray
    contract: np.ndarray
    product: np.ndarray  # a place in PRODUCTS
    is_long: np.ndarray
    is_imported: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def at(self, places: np.ndarray) -> "Lots":
        return Lots(**{name: column[places] for name, column in vars(self).items()})

    @property
    def kinds(self) -> np.ndarray:
        """The same number for lots that are one position if they overlap."""
        # At a broker, selling and buying back some of a holding within a day is a short lot inside a long position.
        side = self.is_long | (self.is_imported & (self.product == PRODUCTS.index("shares")))
        terms = [self.account, self.underlying, self.product, self.contract * (self.product == OPTIONS), side * 1]
        combined = np.ravel_multi_index(terms, [term.max() + 1 for term in terms])
        kinds: np.ndarray = np.unique(combined, return_inverse=True)[1]
        return kinds

    @property
    def held_until(self) -> np.ndarray:
        """In a file with no times, a day's purchases are taken to come before its sales."""
        is_untimed = self.is_imported & (self.ends % DAY == 0)
        until: np.ndarray = np.where(is_untimed, self.ends + DAY - 1, np.maximum(self.ends, self.starts + 1))
        return until


def _join_rolls(lots: Lots, kinds: np.ndarray, firsts: np.ndarray) -> None:
    """A future is rolled if another month's is opened on the day that it is closed."""
    last_to_end: dict[int, int] = {}
    rolled_from: dict[int, int] = {}
    for lot in np.flatnonzero(lots.product == FUTURES).tolist():
        before = last_to_end.setdefault(kinds[lot], lot)
        is_same_day = lots.starts[lot] // DAY == lots.ends[before] // DAY
        if firsts[lot] == lot and is_same_day and lots.contract[lot] != lots.contract[before]:
            rolled_from[lot] = firsts[before]
        firsts[lot] = rolled_from.get(firsts[lot], firsts[lot])
        if lots.ends[lot] >= lots.ends[before]:
            last_to_end[kinds[lot]] = lot


def _join_legs(lots: Lots, firsts: np.ndarray) -> None:
    """An option joins one on the same underlying that was opened just before it, and is still held."""
    options = np.flatnonzero(lots.product == OPTIONS)
    held_until = np.zeros(len(firsts), np.int64)
    np.maximum.at(held_until, firsts[options], lots.held_until[options])
    legs = options[firsts[options] == options]
    latest: dict[tuple[int, int], int] = {}
    joined = np.arange(len(firsts))
    for leg in legs[np.lexsort((lots.ids[legs], lots.starts[legs]))].tolist():
        underlying = lots.account[leg], lots.underlying[leg]
        first = latest.setdefault(underlying, leg)
        if lots.starts[leg] - lots.starts[first] <= TOGETHER and lots.starts[leg] < held_until[first]:
            joined[leg] = first
        else:
            latest[underlying] = leg
    firsts[:] = joined[firsts]


def of_lots(lots: Lots) -> np.ndarray:
    """Each lot's position, which is the id of its first lot."""
    if not len(lots.ids):
        return lots.ids
    kinds = lots.kinds
    turn = np.lexsort((lots.ids, lots.starts, kinds))
    lots, kinds = lots.at(turn), kinds[turn]
    # Each kind's moments are set after those of the kind before, so one running maximum serves them all.
    shift = kinds * 2 * NEVER
    held_until = np.maximum.accumulate(lots.held_until + shift)
    is_first = np.concatenate([[True], (lots.starts + shift)[1:] >= held_until[:-1]])
    firsts = np.flatnonzero(is_first)[is_first.cumsum() - 1]
    _join_rolls(lots, kinds, firsts)
    _join_legs(lots, firsts)
    positions: np.ndarray = lots.ids[firsts][np.argsort(turn)]
    return positions
