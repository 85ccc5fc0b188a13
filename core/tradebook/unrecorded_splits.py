"""Whether the number of shares held has changed unrecorded, by a split or a bonus. Quantities say more than prices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from core.base import formats
from core.market.candles import Candles
from core.market.overnight_jumps import COMMON_RATIOS, PriceJump
from core.tradebook.questions import About, Question

SMALL_BONUSES = (1.1, 1.125, 1.2, 1.25, 1.4)
ONE_AFTER_ANOTHER = (2.25, 7.5, 12, 15, 30, 40)
RATIOS = (*SMALL_BONUSES, *COMMON_RATIOS, *ONE_AFTER_ANOTHER)
AGREE = 0.04  # how near the quantities' ratio must be to the stored prices'
LEEWAY = 0.12  # a vendor's small adjustments, for dividends and rights, are no change in the count
LEAST_FALL = 1.3  # with no candles, a smaller bonus is lost in the moves of the price
SUDDEN_DAYS = 120
WORTH_ASKING = 0.15  # the chance of a split or bonus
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


def _chances_of(fall: float, days: int, held: int, needed: int | None, is_new_isin: bool | None) -> dict[float, float]:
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


@dataclass(frozen=True)
class Span:
    """A ratio that is known only to lie between two others, as a fill lies between its day's low and high."""

    low: float
    high: float

    @property
    def middle(self) -> float:
        return math.sqrt(self.low * self.high)

    def misses(self, ratio: float) -> float:
        """By how much, as a logarithm."""
        return max(math.log(self.low / ratio), math.log(ratio / self.high), 0)

    def common_ratio(self) -> float | None:
        """The one usual ratio that fits best, if any does."""
        fitting = [ratio for ratio in RATIOS if self.misses(ratio) <= AGREE]
        return min(fitting, key=lambda ratio: abs(math.log(ratio / self.middle)), default=None)


def scale_on(candles: Candles, day: date, price: float) -> Span | None:
    """A price over the stored ones of its day, which are adjusted for what came later."""
    at = candles.count_through(day) - 1
    if at < 0 or candles.day(at) != day or price <= 0:
        return None
    return Span(price / float(candles.high[at]), price / float(candles.low[at]))


@dataclass(frozen=True)
class Traded:
    """A day on which the share had a price."""

    day: date
    price: float
    isin: str = ""


@dataclass(frozen=True)
class Interval:
    """From one price of a share that was held to the next. The earlier is restated for the splits that are known."""

    earlier: Traded
    later: Traded
    held: int
    needed: int = 0  # the shares that the sales from `later` on call for
    is_oversold: bool = False  # on the later day itself

    @property
    def fall(self) -> float:
        return self.earlier.price / self.later.price

    @property
    def is_new_isin(self) -> bool | None:
        """None if either is not known."""
        return self.earlier.isin != self.later.isin if self.earlier.isin and self.later.isin else None

    def sells_out(self, ratio: float) -> bool:
        """Whether the sales use up just what was held, had each share become so many."""
        return math.floor(self.held * ratio + 1e-3) == self.needed


def _assumed_ratio(interval: Interval, shown: Span) -> float | None:
    """The ratio that the candles show, if the sales or a new ISIN bear it out."""
    sold = Fraction(interval.needed, interval.held)
    rare = () if shown.common_ratio() else (float(sold.limit_denominator(10)),)
    for ratio in (*sorted(RATIOS, key=lambda ratio: abs(ratio - sold)), *rare) if sold > 1 else ():
        if interval.sells_out(ratio) and shown.misses(ratio) <= (LEEWAY if ratio == int(ratio) else AGREE):
            return ratio
    common = shown.common_ratio()
    return common if interval.is_new_isin and common in SPLITS else None


@dataclass(frozen=True)
class Checks:
    """For one share."""

    symbol: str
    candles: Candles
    jumps: Sequence[PriceJump]  # in the candles, and not yet answered

    def _shown_by_candles(self, interval: Interval, now: Span | None) -> Span | None:
        """How many shares each has become."""
        earlier, later = interval.earlier, interval.later
        then = scale_on(self.candles, earlier.day, earlier.price)
        if then is None or now is None:
            return None
        jumped = math.prod(jump.ratio for jump in self.jumps if earlier.day < jump.day <= later.day)
        return Span(then.low / now.high * jumped, then.high / now.low * jumped)

    def _ask(self, interval: Interval, finding: str, likely: float, *, is_assumed: bool = False) -> Question:
        earlier, later = interval.earlier, interval.later
        evidence = [
            f"You held {formats.number(interval.held, 0)} {self.symbol} from {formats.number(earlier.price)} on "
            f"{formats.day(earlier.day)} to {formats.number(later.price)} on {formats.day(later.day)}."
        ]
        if interval.is_new_isin:
            evidence.append("Its ISIN changed, as it does in a split.")
        if interval.needed > interval.held:
            evidence.append(f"Your sales from then on need {formats.number(interval.needed, 0)}.")
        text = " ".join([*evidence, finding])
        return Question(
            about=About.SPLIT,
            symbol=self.symbol,
            day=later.day,
            since=earlier.day,
            price_after=later.price,
            text=text,
            ratio=likely,
            is_assumed=is_assumed,
        )

    def _by_candles(self, interval: Interval, shown: Span) -> Question | None:
        if shown.misses(1) <= AGREE:
            return None
        if ratio := _assumed_ratio(interval, shown):
            finding = f"Its stored prices agree, so each share is counted as having become {ratio:.4g}. Is that right?"
            return self._ask(interval, finding, ratio, is_assumed=True)
        if shown.misses(1) <= LEEWAY:
            return None
        ratio = shown.common_ratio() or min(RATIOS, key=shown.misses)
        # Prices are also adjusted for demergers and rights, by any ratio, and those leave the count alone.
        is_odd = ratio != 1.5 and 1 < ratio < 2
        if shown.misses(ratio) > LEEWAY:
            ratio = float(f"{shown.middle:.2g}")
        finding = (
            f"Its stored prices point to a split or bonus of {ratio:.4g} for 1, or a demerger. Did the count change?"
        )
        return self._ask(interval, finding, 1 if is_odd and interval.sells_out(1) else ratio)

    def _by_own_prices(self, interval: Interval) -> Question | None:
        fall = interval.fall
        has_moved = not 1 / LEAST_FALL < fall < LEAST_FALL
        if not (has_moved or interval.is_new_isin or interval.is_oversold):
            return None
        days = (interval.later.day - interval.earlier.day).days
        chances = _chances_of(fall, days, interval.held, interval.needed, interval.is_new_isin)
        likely = max(chances, key=chances.__getitem__)
        # A trader who had not noticed the new shares sells just the old number, so a sudden fall is asked about anyway.
        by_price = _chances_of(fall, days, interval.held, None, interval.is_new_isin)
        if 1 - chances.pop(1) < WORTH_ASKING and (days > SUDDEN_DAYS or 1 - by_price[1] < WORTH_ASKING):
            return None
        ratio = max(chances, key=chances.__getitem__)
        if likely != 1:
            return self._ask(interval, f"Did each share become {ratio:.4g}?", likely)
        if ratio < 1 or not (fall >= LEAST_FALL or interval.is_new_isin or interval.sells_out(ratio)):
            return None
        return self._ask(interval, f"A split or bonus of {ratio:.4g} for 1 would explain that. Was there one?", 1)

    def at_a_fill(self, interval: Interval) -> Question | None:
        """Before a day's fills. Candles that cover both days leave no room for the market's move."""
        shown = self._shown_by_candles(interval, scale_on(self.candles, interval.later.day, interval.later.price))
        return self._by_candles(interval, shown) if shown else self._by_own_prices(interval)

    def while_held(self, last: Traded, held: int) -> Question | None:
        """For what is still held after the last fill, against the last close."""
        if not len(self.candles) or self.candles.day(-1) <= last.day:
            return None
        interval = Interval(last, Traded(self.candles.day(-1), float(self.candles.close[-1])), held)
        shown = self._shown_by_candles(interval, Span(1, 1))
        return self._by_candles(interval, shown) if shown else self._by_own_prices(interval)
