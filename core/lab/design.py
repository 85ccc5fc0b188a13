"""What an experiment compares, and on which candles."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.market import corporate_actions, series
from core.market.candles import COLUMNS, Candles
from core.models.forecast import LEAST_HISTORY
from core.store import cache_files
from core.workspace import Workspace

LEAST_DAYS = 20
HOLIDAYS = timedelta(days=7)  # how far past the data a date may lie


class Arm(StrEnum):
    """One way of deciding, in an experiment. docs/experiment.md defines each."""

    MEMORY_ON = "memory_on"
    MEMORY_OFF = "memory_off"
    PLACEBO = "placebo"
    LONG_ONLY = "long_only"
    MODEL_ALONE = "model_alone"
    BUY_AND_HOLD = "buy_and_hold"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def colour(self) -> str:
        return ("#2f86a6", "#d9940f", "#8a949c", "#17a673", "#a56cc1", "#e5534b")[list(Arm).index(self)]


@dataclass(frozen=True)
class Design:
    """No symbols means all of them, and a missing date as far as the candles go."""

    symbols: tuple[str, ...] = ()
    first: date = date.min
    last: date = date.max
    seed: int = 0
    charges: bool = True
    groq: bool = False
    hindsight: bool = False
    apart_from: date | None = None  # days from this one are also reported apart
    cutoff: date | None = None  # with Groq, the last day that its model may have read about; from the settings

    def __str__(self) -> str:
        names = ", ".join(self.symbols) if len(self.symbols) <= 5 else f"{len(self.symbols)} instruments"
        extras = (
            (["Groq"] if self.groq else [])
            + (["Hindsight"] if self.hindsight else [])
            + (["no charges"] if not self.charges else [])
        )
        return ", ".join([names, f"{formats.day(self.first)} to {formats.day(self.last)}", *extras])

    def overlaps(self, other: "Design") -> bool:
        return self.first <= other.last and other.first <= self.last and not set(self.symbols).isdisjoint(other.symbols)


def usable(candles: Candles, design: Design) -> Candles:
    """The days on which an instrument can be analysed."""
    return candles[max(LEAST_HISTORY - 1, candles.count_through(design.first - ONE_DAY)) :].through(design.last)


def _dated(design: Design, stored: dict[str, Candles]) -> Design:
    begins = min(each.day(0) for each in stored.values())
    ends = max(each.day(-1) for each in stored.values())
    if design.first > design.last:
        raise Refusal(f"{formats.day(design.first)} comes after {formats.day(design.last)}. Swap the dates.")
    for day in {design.first, design.last} - {date.min, date.max}:
        if not begins - HOLIDAYS <= day <= ends + HOLIDAYS:
            have = f"{formats.day(begins)} to {formats.day(ends)}"
            raise Refusal(f"{formats.day(day)} is outside the prices, which run from {have}. Choose dates within them.")
    return replace(
        design,
        first=begins if design.first == date.min else design.first,
        last=ends if design.last == date.max else design.last,
    )


def check_services(workspace: Workspace, design: Design) -> None:
    if design.groq and workspace.groq is None:
        raise Refusal("Groq is not connected. Set GROQ_API_KEY, or run the experiment with the rules analyst.")
    if design.hindsight and workspace.bank is None:
        raise Refusal("Hindsight is not connected. Set HINDSIGHT_URL, or run the experiment with the journal alone.")


def checked(workspace: Workspace, design: Design) -> Design:
    """With its symbols in one order, and its dates filled in."""
    check_services(workspace, design)
    if not 0 <= design.seed < 2**32:
        raise Refusal(f"The seed must be from 0 to {2**32 - 1}.")
    named = {workspace.tradable_symbol(spelling) for spelling in design.symbols}
    stored = {
        symbol: series.cached(workspace.store, symbol).through(workspace.last_close())
        for symbol in sorted(named or series.symbols(workspace.store))
    }
    if not any(map(len, stored.values())):
        raise Refusal("There are no prices to experiment on. Fetch or import some first.")
    design = _dated(design, {symbol: candles for symbol, candles in stored.items() if len(candles)})
    days = {symbol: len(usable(candles, design)) for symbol, candles in stored.items()}
    enough = tuple(symbol for symbol, count in days.items() if count >= LEAST_DAYS)
    if not enough or (named and len(enough) < len(named)):
        symbol = next(symbol for symbol in days if symbol not in enough)
        raise Refusal(
            f"The window is too short: {symbol} has {formats.count(days[symbol], 'usable day')} in it, and an "
            f"experiment needs {LEAST_DAYS}. Its first {LEAST_HISTORY} candles warm up the models. Choose wider dates."
        )
    if design.apart_from and not design.first < design.apart_from <= design.last:
        raise Refusal(f"The date to report apart from, {formats.day(design.apart_from)}, must lie inside the window.")
    return replace(design, symbols=enough, cutoff=workspace.settings.groq_training_cutoff if design.groq else None)


def inputs(workspace: Workspace, design: Design) -> str:
    """A digest of all that the decisions depend on, apart from a service's replies."""
    store = workspace.store
    parts = [cache_files.code_version(), workspace.settings.groq_model if design.groq else ""]
    for symbol in sorted({*design.symbols, *workspace.backdrop.stored}):
        candles = series.cached(store, symbol).through(design.last)
        parts += [cache_files.digest(getattr(candles, name).tobytes()) for name in ("days", *COLUMNS)]
        parts += [
            repr(
                [
                    series.instrument(store, symbol),
                    *(a for a in corporate_actions.of(store, symbol) if a.day <= design.last),
                ]
            )
        ]
    return cache_files.digest("".join(parts).encode())
