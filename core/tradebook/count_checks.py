"""Whether the number of shares held has changed unrecorded, by a split or a bonus. Quantities say more than prices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from core.base import formats
from core.market.candles import Candles
from core.market.corporate_actions import COMMON_RATIOS, PriceJump
from core.tradebook.lots import Lot
from core.tradebook.questions import About, Question

SMALL_BONUSES = (1.1, 1.125, 1.2, 1.25, 1.4)
RATIOS = (*SMALL_BONUSES, *COMMON_RATIOS)
AGREE = 0.04  # how near the quantities' ratio must be to the stored prices'
LEEWAY = 0.12  # a vendor's small adjustments, for dividends and rights, are no change in the count
MARKET_MOVE = 0.3  # between two of the trader's own prices, when there are no candles to measure it
SUDDEN_FALL, SUDDEN_RISE, SUDDEN_DAYS = 1.9, 5, 120
WHAT_IF_NOT = "A split or bonus changes the number of shares, and a demerger does not."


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
class Doubt:
    question: Question
    waiting: int = 0  # shares whose sale cannot be priced until it is answered


@dataclass(frozen=True)
class Checks:
    """For one share."""

    symbol: str
    candles: Candles
    jumps: Sequence[PriceJump]  # in the candles, and not yet answered

    def _shown_by_candles(self, lot: Lot, day: date, now: Span | None) -> Span | None:
        """How many shares each of the lot's has become by that day."""
        then = scale_on(self.candles, lot.day, lot.price)
        if then is None or now is None:
            return None
        jumped = math.prod(jump.ratio for jump in self.jumps if lot.day < jump.day <= day)
        return Span(then.low / now.high * jumped, then.high / now.low * jumped)

    def _ask(self, day: date, evidence: str, ratio: float | None, *, is_assumed: bool = False) -> Question:
        if is_assumed:
            asked = f"So each share is counted as having become {ratio:.4g}. Is that right?"
        else:
            asked = (
                f"Did each share become {ratio:.4g}? {WHAT_IF_NOT}" if ratio else f"Did the count change? {WHAT_IF_NOT}"
            )
        text = f"{evidence} {asked}"
        return Question(about=About.SPLIT, symbol=self.symbol, day=day, text=text, ratio=ratio, is_assumed=is_assumed)

    def _of_more_sold(self, lot: Lot, held: int, sold: int, day: date, price: float) -> Doubt | None:
        counts = (
            f"You held {formats.number(held, 0)} {self.symbol} before {formats.day(day)}, "
            f"but your sales from then on need {formats.number(sold, 0)}."
        )
        shown = self._shown_by_candles(lot, day, scale_on(self.candles, day, price))
        if shown is None:
            fall = lot.price / price
            ratio = next((each for each in RATIOS if each >= 1.5 and math.floor(held * each + 1e-3) == sold), None)
            if ratio is None or abs(math.log(fall / ratio)) > MARKET_MOVE:
                return None
            return Doubt(self._ask(day, f"{counts} {_own_prices(lot, day, price)}", ratio), sold)
        if shown.misses(1) <= AGREE or shown.middle < 1:
            return None
        evidence = f"{counts} Its stored prices also point to a split or bonus of about {shown.middle:.2g} for 1."
        rare = () if shown.common_ratio() else (float(Fraction(sold, held).limit_denominator(10)),)
        for ratio in (*sorted(RATIOS, key=lambda each: abs(each - sold / held)), *rare):
            is_near = shown.misses(ratio) <= (LEEWAY if ratio == int(ratio) else AGREE)
            if is_near and math.floor(held * ratio + 1e-3) == sold:
                return Doubt(self._ask(day, evidence, ratio, is_assumed=True))
        if shown.misses(1) <= LEEWAY:
            return None
        return Doubt(self._ask(day, evidence, shown.common_ratio()), sold)

    def at_a_fill(self, lot: Lot, held: int, shortfall: int, day: date, price: float) -> Doubt | None:
        """Before a day's fills. `lot` is the newest held, and `shortfall` what later sales would lack."""
        if shortfall > 0 and (doubt := self._of_more_sold(lot, held, held + shortfall, day, price)):
            return doubt
        if shown := self._shown_by_candles(lot, day, scale_on(self.candles, day, price)):
            if shown.misses(1) <= LEEWAY:
                return None
            evidence = (
                f"{self.symbol}: {_own_prices(lot, day, price)} Its stored prices, which are adjusted, do not show "
                "that move."
            )
            return Doubt(self._ask(day, evidence, shown.common_ratio()))
        fall = lot.price / price
        if (day - lot.day).days <= SUDDEN_DAYS and not 1 / SUDDEN_RISE < fall < SUDDEN_FALL:
            return Doubt(self._ask(day, f"{self.symbol}: {_own_prices(lot, day, price)}", None))
        return None

    def while_held(self, lot: Lot) -> Question | None:
        """For what is still held after the last fill."""
        shown = self._shown_by_candles(lot, date.max, Span(1, 1))
        if shown is None or shown.misses(1) <= LEEWAY:
            return None
        evidence = (
            f"You still hold {self.symbol}, bought at {formats.number(lot.price)} on {formats.day(lot.day)}. "
            f"That is {shown.middle:.3g} times the same day's price in today's shares."
        )
        return self._ask(self.candles.day(-1), evidence, shown.common_ratio())


def _own_prices(lot: Lot, day: date, price: float) -> str:
    return (
        f"You paid {formats.number(lot.price)} on {formats.day(lot.day)}, "
        f"and traded at {formats.number(price)} on {formats.day(day)}."
    )
