"""How likely each split or bonus is between two of a trader's prices, when no candles cover both days."""

import math

# Rough shares of all splits and bonuses, by how many shares each becomes. Only a split brings a new ISIN.
SPLITS = {2: 0.27, 2.5: 0.01, 4: 0.03, 5: 0.32, 10: 0.33, 20: 0.015, 50: 0.005, 100: 0.005, 0.1: 0.005}
BONUSES = {1.1: 0.04, 1.2: 0.04, 1.25: 0.04, 4 / 3: 0.05, 1.5: 0.17, 2: 0.5, 3: 0.09, 4: 0.04, 5: 0.03}
A_YEAR = 0.03  # the chance of a bonus in one share, and that of a split
UNSEEN_SPLIT = 0.05  # of splits, those that a file's ISINs do not show, as it gives old rows today's ISIN
NO_SPLIT = 0.01  # of new ISINs
YEARLY_RISE, YEARLY_SPREAD, DAILY_SPREAD = 0.1, 0.33, 0.03  # of a share's price, as logarithms
SELLS_OUT = 12  # how much likelier a count is if the sales use up just that many
HELD_EARLIER = 0.1  # the chance that sales beyond the count are of shares from before the file


def _priors(years: float, is_new_isin: bool | None) -> dict[float, float]:
    if is_new_isin:
        return {1: NO_SPLIT, **SPLITS}
    splits_weight = 1 if is_new_isin is None else UNSEEN_SPLIT
    priors: dict[float, float] = {1: 1}
    for ratio in SPLITS | BONUSES:
        priors[ratio] = A_YEAR * years * (BONUSES.get(ratio, 0) + splits_weight * SPLITS.get(ratio, 0))
    return priors


def _of_the_move(move: float, years: float) -> float:
    """Student's t with 5 degrees of freedom, since shares do crash."""
    spread = math.hypot(DAILY_SPREAD, YEARLY_SPREAD * math.sqrt(years))
    distance = (math.log(move) - YEARLY_RISE * years) / spread
    return (1 + distance**2 / 5) ** -3


def _of_the_sales(count: int, needed: int | None) -> float:
    if count == needed:
        return SELLS_OUT
    return 1 if needed is None or count > needed else HELD_EARLIER


def chances(fall: float, days: int, held: int, needed: int | None, is_new_isin: bool | None) -> dict[float, float]:
    """By ratio, with 1 for no change. They add up to 1.

    `fall` is the earlier price over the later, and `needed` the shares that later sales call for, or None to
    leave those aside. `is_new_isin` is None where the file does not say.
    """
    years = max(days, 1) / 365
    weights = {
        ratio: prior * _of_the_move(ratio / fall, years) * _of_the_sales(math.floor(held * ratio + 1e-3), needed)
        for ratio, prior in _priors(years, is_new_isin).items()
    }
    total = sum(weights.values())
    return {ratio: weight / total for ratio, weight in weights.items()}
