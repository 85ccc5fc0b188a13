"""How new candles fit those that are stored. Two sources are never spliced without comparing their overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from core.base import formats
from core.market import corporate_actions, overnight_jumps
from core.market.candles import COLUMNS, Candles, Mask
from core.market.corporate_actions import Action, ActionState
from core.market.instruments import Instrument

SAME_PRICE = 1e-4
VENDORS_AGREE = 0.005  # how near Yahoo's prices must be to a file's
YAHOO_REVISION = 0.05  # how far Yahoo may correct its own
OVERLAP = 10  # stored candles that are fetched again, to be compared
SMALL_BONUSES = (1.1, 1.2, 1.25)  # too small to spot as a jump, but plain across an overlap
NEXT_TO = np.timedelta64(10, "D")


@dataclass(frozen=True)
class Merge:
    symbol: str
    source: str
    stored: Candles
    incoming: Candles
    is_new: Mask
    differs: Mask
    rescaled_for: dict[date, float]  # splits that the stored series includes and the source did not

    @property
    def added(self) -> int:
        return int(self.is_new.sum())

    @property
    def disagreeing(self) -> int:
        return int(self.differs.sum())

    @property
    def notice(self) -> str | None:
        splits = ", ".join(f"{day} (by {ratio:.4g})" for day, ratio in sorted(self.rescaled_for.items()))
        return (
            f"{self.source} is unadjusted, so it was rescaled like the stored {self.symbol} for {splits}."
            if splits
            else None
        )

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
        name = max(reversed(COLUMNS[:4]), key=lambda column: abs(getattr(ours, column)[0] - getattr(theirs, column)[0]))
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
        ratios = ours.close / theirs.close
        later = self.incoming.after(theirs.day(-1))
        measured = float(np.median(ratios))
        ratio = next((split for split in known if abs(measured / split - 1) < 0.01), None)
        ratio = ratio or next((bonus for bonus in SMALL_BONUSES if abs(measured / bonus - 1) < 0.003), None)
        ratio = ratio or overnight_jumps.common_ratio(measured, 0.01)
        if ratio is None or not len(later) or not np.allclose(ratios, measured, rtol=0.01):
            return None
        return later.day(0), ratio


def _lacks(incoming: Candles, stored: Candles, day: date, ratio: float) -> bool:
    """Whether new candles are raw across a split that the stored ones include."""
    before = incoming.through(day - timedelta(days=1))
    if not len(before) or not len(stored):
        return False
    apart = np.abs(stored.days - before.days[-1])
    beside = float(before.close[-1] / stored.close[apart.argmin()])
    if not apart.min():
        return overnight_jumps.shows(beside, ratio)
    if gap := overnight_jumps.gap_at(incoming, day):
        return overnight_jumps.shows(gap, ratio)
    # With no day to compare on, only a big ratio can be told from an ordinary move.
    return bool(apart.min() <= NEXT_TO) and not 0.75 < ratio < 1.3 and overnight_jumps.shows(beside, ratio)


def _included_splits(symbol: str, incoming: Candles, stored: Candles, known: Sequence[Action]) -> dict[date, float]:
    """Those on record, and those that show as a jump in the new candles where the stored ones run smoothly."""
    splits = {
        jump.day: jump.ratio
        for jump in (overnight_jumps.unexplained_jumps(Instrument(symbol), incoming, ()) if len(stored) else ())
        if (gap := overnight_jumps.gap_at(stored, jump.day)) and not overnight_jumps.shows(gap, jump.ratio)
    }
    return splits | {
        action.day: action.amount for action in known if action.state in (ActionState.APPLIED, ActionState.INCLUDED)
    }


def merge(
    symbol: str, source: str, stored: Candles, incoming: Candles, known: Sequence[Action], tolerance: float = SAME_PRICE
) -> Merge:
    """Volumes are not compared, since vendors count them differently."""
    rescaled_for = {}
    for day, ratio in sorted(_included_splits(symbol, incoming, stored, known).items(), reverse=True):
        if _lacks(incoming, stored, day, ratio):
            incoming = corporate_actions.rescaled(incoming, day, ratio)
            rescaled_for[day] = ratio
    is_new = ~np.isin(incoming.days, stored.days)
    differs = np.zeros(len(incoming), bool)
    if not is_new.all():
        ours, theirs = stored[np.isin(stored.days, incoming.days)], incoming[~is_new]
        agree = [np.isclose(getattr(ours, n), getattr(theirs, n), rtol=tolerance, atol=0.006) for n in COLUMNS[:4]]
        differs[~is_new] = ~np.all(agree, axis=0)
    return Merge(symbol, source, stored, incoming, is_new, differs, rescaled_for)
