"""What an experiment compares, and on which candles."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

import numpy as np

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.market import corporate_actions, panel, series
from core.market.candles import COLUMNS, Candles, Days
from core.models.forecast import LEAST_HISTORY
from core.store import cache_files
from core.technicals import setup_rows
from core.technicals.definitions import Definition
from core.technicals.setups import BUILT_IN
from core.trading.market_control import Control
from core.workspace import Workspace

LEAST_DAYS = 20
LEEWAY = timedelta(days=7)  # how far past the data a date may lie, as over holidays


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
    most_traded: int | None = None  # on each day, only so many of the shares give signals
    setups: tuple[Definition, ...] = ()  # the trader's own, as they were when it was made; none means all of them
    built_in: bool = True  # whether the built-in setups give signals too

    def __str__(self) -> str:
        names = ", ".join(self.symbols) if len(self.symbols) <= 5 else f"{len(self.symbols)} instruments"
        if self.most_traded:
            names = f"the {self.most_traded} most traded shares"
        parts = [names, f"{formats.day(self.first)} to {formats.day(self.last)}"]
        if own := formats.some_of([setup.label for setup in self.setups], 3):
            parts.append(f"with {own}" if self.built_in else f"only {own}")
        if self.groq:
            parts.append("Groq")
        if self.hindsight:
            parts.append("Hindsight")
        if not self.charges:
            parts.append("no charges")
        return ", ".join(parts)

    @property
    def wanted(self) -> tuple[Definition, ...]:
        """The setups that give signals."""
        return (*self.setups, *(BUILT_IN if self.built_in else ()))

    def overlaps(self, other: "Design") -> bool:
        return self.first <= other.last and other.first <= self.last and not set(self.symbols).isdisjoint(other.symbols)


def usable(candles: Candles, design: Design) -> Candles:
    """The days on which an instrument can be analysed."""
    return candles[max(LEAST_HISTORY - 1, candles.count_through(design.first - ONE_DAY)) :].through(design.last)


def _dated(design: Design, stored: dict[str, Candles]) -> Design:
    begins = min(candles.day(0) for candles in stored.values())
    ends = max(candles.day(-1) for candles in stored.values())
    if design.first > design.last:
        raise Refusal(f"{formats.day(design.first)} comes after {formats.day(design.last)}. Swap the dates.")
    for day in {design.first, design.last} - {date.min, date.max}:
        if not begins - LEEWAY <= day <= ends + LEEWAY:
            have = f"{formats.day(begins)} to {formats.day(ends)}"
            raise Refusal(f"{formats.day(day)} is outside the prices, which run from {have}. Choose dates within them.")
    return replace(
        design,
        first=begins if design.first == date.min else design.first,
        last=ends if design.last == date.max else design.last,
    )


def check_services(workspace: Workspace, design: Design) -> None:
    if design.groq and workspace.groq is None:
        raise Refusal("Groq is not connected. Set GROQ_API_KEY, or run the experiment with the built-in analyst.")
    if design.hindsight and workspace.bank is None:
        raise Refusal("Hindsight is not connected. Set HINDSIGHT_URL, or run the experiment with the journal alone.")


def control_for(workspace: Workspace, design: Design) -> Control:
    """The experiment's market is made of its own instruments."""
    whole = panel.load(workspace.store, design.symbols)
    return Control(whole, workspace.market, design.most_traded or panel.MARKET_SIZE, design.charges)


def member_days(control: Control, design: Design) -> dict[str, Days]:
    """When each share was among the most traded, from the window's start. Empty if the design takes every day."""
    if not design.most_traded:
        return {}
    whole = control.panel
    counts = whole.most_traded(design.most_traded) & (whole.days >= np.datetime64(design.first))
    return {symbol: whole.days_of(symbol, counts) for symbol in design.symbols}


def _among_the_most_traded(workspace: Workspace, design: Design, symbols: list[str]) -> tuple[str, ...]:
    """Those that were, on any day of the window. The others change no day's members."""
    assert design.most_traded is not None
    if design.most_traded < 1:
        raise Refusal(f"The number of most traded shares must be at least 1, not {design.most_traded}.")
    whole = panel.load(workspace.store, symbols)
    within = (whole.days >= np.datetime64(design.first)) & (whole.days <= np.datetime64(design.last))
    members = tuple(whole.symbols[np.unique(whole.owner[within & whole.most_traded(design.most_traded)])].tolist())
    if not members:
        raise Refusal(f"Ranking by turnover needs shares with {panel.TURNOVER_DAYS} days of volume before those dates.")
    return members


def _with_setups(workspace: Workspace, design: Design) -> Design:
    saved = setup_rows.current(workspace.store)
    for setup in design.setups:
        if setup.is_rotation:
            raise Refusal(f"{setup.name} is a rotation, so it has no signals for memory to judge. Test it on Setups.")
        if setup not in saved:
            raise Refusal(f"{setup.name} is not one of your saved setups. Save it under a name of your own first.")
    if not (saved or design.built_in):
        raise Refusal("You have saved no setup, so there would be no signals. Save one on the Setups page.")
    return replace(design, setups=tuple(dict.fromkeys(design.setups or saved)))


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
    members = () if design.most_traded is None else _among_the_most_traded(workspace, design, list(stored))
    days = {symbol: len(usable(stored[symbol], design)) for symbol in members or stored}
    enough = tuple(symbol for symbol, count in days.items() if count >= LEAST_DAYS)
    if not enough or (named and not members and len(enough) < len(named)):
        symbol = next(symbol for symbol in days if symbol not in enough)
        raise Refusal(
            f"The window is too short: {symbol} has {formats.count(days[symbol], 'usable day')} in it, and an "
            f"experiment needs {LEAST_DAYS}. Its first {LEAST_HISTORY} candles warm up the models. Choose wider dates."
        )
    if design.apart_from and not design.first < design.apart_from <= design.last:
        raise Refusal(f"The date to report apart from, {formats.day(design.apart_from)}, must lie inside the window.")
    cutoff = workspace.settings.groq_training_cutoff if design.groq else None
    return _with_setups(workspace, replace(design, symbols=members or enough, cutoff=cutoff))


def inputs(workspace: Workspace, design: Design) -> str:
    """A digest of all that the decisions depend on, apart from a service's replies."""
    store = workspace.store
    parts = [cache_files.code_version(), workspace.settings.groq_model if design.groq else ""]
    read = {*design.symbols, *workspace.backdrop.stored}.union(*(setup.other_series for setup in design.setups))
    if any(setup.reads_the_market for setup in design.setups):
        read.update(series.symbols(store))
    for symbol in sorted(read):
        candles = series.cached(store, symbol).through(design.last)
        parts += [cache_files.digest(getattr(candles, name).tobytes()) for name in ("days", *COLUMNS)]
        actions = [action for action in corporate_actions.of(store, symbol) if action.day <= design.last]
        parts.append(repr([series.instrument(store, symbol), *actions]))
    return cache_files.digest("".join(parts).encode())
