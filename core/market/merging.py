"""How new candles fit those that are stored. Two sources are never spliced without comparing their overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from core import formats
from core.market import actions
from core.market.actions import Action, ActionState
from core.market.candles import COLUMNS, Candles, Mask

SAME_PRICE = 1e-4
NEXT_TO = np.timedelta64(10, "D")


@dataclass(frozen=True)
class Merge:
    symbol: str
    source: str
    stored: Candles
    incoming: Candles
    is_new: Mask
    differs: Mask

    @property
    def added(self) -> int:
        return int(self.is_new.sum())

    @property
    def disagreeing(self) -> int:
        return int(self.differs.sum())

    @property
    def disputed(self) -> tuple[Candles, Candles]:
        """The days that disagree, as stored and as offered."""
        theirs = self.incoming[self.differs]
        return self.stored[np.isin(self.stored.days, theirs.days)], theirs

    @property
    def disagreement(self) -> str | None:
        if not self.disagreeing:
            return None
        ours, theirs = self.disputed
        name = max(reversed(COLUMNS[:4]), key=lambda each: abs(getattr(ours, each)[0] - getattr(theirs, each)[0]))
        was, now = (formats.number(getattr(side, name)[0]) for side in (ours, theirs))
        return (
            f"{self.source} disagrees with the stored {self.symbol} on {formats.count(self.disagreeing, 'day')}: "
            f"on {formats.day(ours.day(0))} its {name} is {now}, not {was}."
        )

    def implied_split(self, known: Sequence[float] = ()) -> tuple[date, float] | None:
        """The split that would explain every disagreement: one ratio, on all shared days up to some date."""
        ours, theirs = self.disputed
        if not len(ours) or (~self.is_new & ~self.differs)[: self.incoming.count_through(theirs.day(-1))].any():
            return None
        ratios, later = ours.close / theirs.close, self.incoming.after(theirs.day(-1))
        measured = float(np.median(ratios))
        ratio = next((each for each in known if abs(measured / each - 1) < 0.01), actions.common_ratio(measured, 0.01))
        if ratio is None or not len(later) or not np.allclose(ratios, measured, rtol=0.01):
            return None
        return later.day(0), ratio


def _on_the_stored_basis(incoming: Candles, stored: Candles, known: Sequence[Action]) -> Candles:
    """Applies to raw candles the splits that the series includes, so that a file can be imported again."""
    for action in reversed(known):
        earlier = incoming.days < np.datetime64(action.day)
        if action.state not in (ActionState.APPLIED, ActionState.INCLUDED) or not earlier.any() or not len(stored):
            continue
        last = int(earlier.sum()) - 1
        apart = np.abs(stored.days - incoming.days[last])
        if apart.min() <= NEXT_TO:
            measured = float(incoming.close[last] / stored.close[apart.argmin()])
        else:
            measured = actions.gap_at(incoming, action.day) or 1
        if actions.shows(measured, action.amount):
            incoming = actions.rescaled(incoming, action.day, action.amount)
    return incoming


def merge(
    symbol: str, source: str, stored: Candles, incoming: Candles, known: Sequence[Action], tolerance: float = SAME_PRICE
) -> Merge:
    """Volumes are not compared, since vendors count them differently."""
    incoming = _on_the_stored_basis(incoming, stored, known)
    is_new, differs = ~np.isin(incoming.days, stored.days), np.zeros(len(incoming), bool)
    if not is_new.all():
        ours, theirs = stored[np.isin(stored.days, incoming.days)], incoming[~is_new]
        agree = [np.isclose(getattr(ours, n), getattr(theirs, n), rtol=tolerance, atol=0.006) for n in COLUMNS[:4]]
        differs[~is_new] = ~np.all(agree, axis=0)
    return Merge(symbol, source, stored, incoming, is_new, differs)
