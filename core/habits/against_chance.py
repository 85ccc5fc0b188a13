"""Whether a habit's cost, or how often it is done, is more than chance would explain.

"Luck" is the chance that a trader with no such habit would show at least as much of it.
"""

import numpy as np
import pandas as pd
import scipy

from core.base import intervals
from core.habits.definition import BEYOND_CHANCE, TOO_FEW, HabitVerdict, Often
from core.market.candles import Days, Floats, Mask

# A wider stop loses a little more most times and is saved by a large rebound now and then. A short run without the
# rebound looks far steadier than it is, so the spread is never taken to be less than this many times the mean size.
LEAST_SPREAD = 1.5


def against_zero(costs: Floats) -> HabitVerdict:
    """A time on which it changed nothing is evidence neither way."""
    costs = costs[np.abs(costs) >= 0.5]
    if len(costs) < TOO_FEW:
        return HabitVerdict.UNCLEAR
    spread = max(float(costs.std(ddof=1)), LEAST_SPREAD * float(np.abs(costs).mean()))
    if abs(costs.mean()) <= intervals.margin_of(spread**2 / len(costs), len(costs)):
        return HabitVerdict.UNCLEAR
    return HabitVerdict.COSTLY if costs.mean() > 0 else HabitVerdict.HELPFUL


def luck_of_higher(values: Floats, has_it: Mask, days: Days) -> float:
    """Of a mean so far above that of the other values. Those of one day share their luck, and NaN is left out."""
    is_known = np.isfinite(values)
    values, has_it = values[is_known], has_it[is_known]
    blocks = pd.factorize(days[is_known])[0]
    these, others = values[has_it], values[~has_it]
    if min(len(these), len(others)) < TOO_FEW:
        return 1
    own_variance, own_days = intervals.clustered_variance(these, blocks[has_it])
    other_variance, other_days = intervals.clustered_variance(others, blocks[~has_it])
    # A few results that happen to miss the rare large one look steadier than they are.
    pooled = float(values.var(ddof=1)) * (1 / len(these) + 1 / len(others))
    variance = max(own_variance + other_variance, pooled)
    if not 0 < variance < np.inf:
        return 1
    return float(scipy.special.stdtr(own_days + other_days - 2, (others.mean() - these.mean()) / np.sqrt(variance)))


def beside_others(rates: Floats, has_it: Mask, days: Days, cost: float, tries: int = 1) -> HabitVerdict:
    """Costly if these cost money and did worse than the others. A trader who loses on all has no one habit to blame."""
    sign = 1 if cost < 0 else -1
    if luck_of_higher(sign * rates, has_it, days) * tries >= BEYOND_CHANCE:
        return HabitVerdict.UNCLEAR
    return HabitVerdict.HELPFUL if cost < 0 else HabitVerdict.COSTLY


def against_odds(did: Mask, odds: Floats, blocks: np.ndarray) -> Often | None:
    """`odds` is the chance of each, were it left to chance. All that is in one block counts as one try."""
    if not len(did):
        return None
    block = pd.factorize(blocks)[0]
    sizes = np.bincount(block)
    times, tries = (np.bincount(block, did) / sizes).sum(), len(sizes)
    # The binomial's upper tail.
    luck = scipy.special.betainc(times, tries - times + 1, (np.bincount(block, odds) / sizes).mean()) if times else 1
    return Often(seen=did.mean(), by_chance=odds.mean(), luck=luck)


def against_other_times(did: Mask, is_then: Mask) -> Often | None:
    """Whether it is done more often then than at the other times."""
    if is_then.all() or not is_then.any():
        return None
    # The hypergeometric's upper tail. scipy.stats has it, but takes longer to import than every habit takes to find.
    times, then, others = did.sum(), is_then.sum(), (~is_then).sum()
    both = np.arange(max(times - others, 0), min(times, then) + 1)
    cells = np.array([both, then - both, times - both, others - times + both])
    luck = scipy.special.softmax(-scipy.special.gammaln(cells + 1).sum(axis=0))[both >= (did & is_then).sum()].sum()
    return Often(seen=did[is_then].mean(), by_chance=did[~is_then].mean(), luck=luck)


def luck_of_selling_winners(holdings: pd.DataFrame) -> float:
    """Sets each sale beside the holdings of the same age, on any day.

    In a rising market old holdings are mostly up, so one who sells by the calendar would seem to pick winners.
    """
    age, sold, up = (holdings[name].to_numpy() for name in ("age", "is_sold", "is_up"))
    peers = np.bincount(age)[age]
    usually_sold, usually_up = np.bincount(age, sold)[age] / peers, np.bincount(age, up)[age] / peers
    surprises = (sold - usually_sold) * (up - usually_up)
    spreads = usually_sold * (1 - usually_sold) * usually_up * (1 - usually_up)
    if_unrelated = (spreads * peers / np.maximum(peers - 1, 1)).sum()
    daily = np.bincount(pd.factorize(holdings["day"])[0], surprises)  # a whole account may be sold on one good day
    variance = max(if_unrelated, ((daily - daily.mean()) ** 2).sum())
    return float(scipy.special.ndtr(-surprises.sum() / np.sqrt(variance))) if variance else 1
