"""The signals of an experiment's instruments, and what the arms without memory make of each."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, lru_cache, partial

import numpy as np

from core import loop
from core.analyst import built_in_analyst
from core.analyst.brief import Brief, side_in_question
from core.analyst.hypothesis import Hypothesis
from core.base import formats
from core.base.progress import Progress
from core.base.side import Side
from core.lab import lookahead
from core.lab.design import Design, control_for, member_days
from core.market.candles import Days
from core.memory import recall
from core.models.forecast import Forecast
from core.replay import workers
from core.replay.learning import Learned
from core.replay.signals import Walk
from core.technicals.definitions import Definition
from core.technicals.plan import Plan
from core.timeline import Snapshot, Timeline
from core.trading import plan_styles, sizing
from core.trading.funds import UNTOUCHED
from core.trading.market_control import Control, DayResult
from core.workspace import Workspace

WORTH_WORKERS = 6000  # days in all; starting them takes as long as replaying fewer


@dataclass(frozen=True)
class ArmChoice:
    """What an arm decided. `full` is the size that the plan would have had without memory."""

    side: Side
    style: str
    quantity: int  # 0 for no trade
    full: int
    failure: str | None = None  # why Groq's answer was not used

    @classmethod
    def of(cls, hypothesis: Hypothesis) -> "ArmChoice":
        plan = hypothesis.plan
        quantity = hypothesis.size.quantity * hypothesis.advised
        return cls(plan.side, plan.style, quantity, sizing.size(plan, UNTOUCHED).quantity, hypothesis.fallback)

    def __str__(self) -> str:
        return f"{self.side} {formats.number(self.quantity, 0)}, {self.style} plan" if self.quantity else "no trade"

    @property
    def direction(self) -> str:
        return str(self.side) if self.quantity else "no_trade"

    @property
    def order(self) -> tuple[Side, str, int] | None:
        return (self.side, self.style, self.quantity) if self.quantity else None

    @property
    def share(self) -> float:
        return self.quantity / self.full if self.quantity else 0


@dataclass(frozen=True, slots=True)
class EndedTrade:
    """A market has a hundred thousand, so their rows stay pickled until memory learns them."""

    hold: int
    known_on: date
    r: float
    pickled: bytes

    @classmethod
    def of(cls, trade: Learned) -> "EndedTrade":
        return cls(trade.hold, trade.known_on, trade.r, pickle.dumps(trade))

    def rows(self) -> Learned:
        learned: Learned = pickle.loads(self.pickled)
        return learned


@dataclass(frozen=True)
class Signal:
    """A setup on one side. No decision may read `trade`, which is None unless it entered and ended."""

    snapshot: Snapshot
    side: Side
    trade: EndedTrade | None
    market: DayResult | None = field(default=None, kw_only=True)  # what its plan made in its day's market


@dataclass(frozen=True)
class Offer(Signal):
    """A signal on the side that the Desk shows that day. The arms decide these; memory learns from every signal."""

    forecast: Forecast
    off: ArmChoice  # the built-in analyst's, with memory off
    reasons_off: tuple[str, ...]
    model: ArmChoice

    @property
    def brief(self) -> Brief:
        return _without_memory(self.snapshot, self.forecast, self.side)


def _without_memory(snapshot: Snapshot, forecast: Forecast, side: Side) -> Brief:
    """With nothing recalled, for an untouched book."""
    return Brief(snapshot, forecast, recall.NOTHING, UNTOUCHED, preferred=side)


def _as_seen_for(snapshot: Snapshot, setup: Definition) -> Snapshot:
    """Without any other of the trader's setups, so that saving one changes no decision on another."""
    built_in = tuple(setup for setup in snapshot.holding if not setup.is_saved)
    holding = (setup, *built_in) if setup.is_saved else built_in
    return replace(snapshot, holding=holding, levels={value: snapshot.levels[value] for value in setup.plan.values})


def _by_the_model(brief: Brief, line: Timeline) -> ArmChoice:
    forecast = brief.forecast
    p_up = forecast.p_up if forecast.is_fitted else line.as_of(brief.snapshot.day).chance_of_a_rise()
    plan = built_in_analyst.plan_for(brief, Side.LONG if p_up >= 0.5 else Side.SHORT)
    quantity = sizing.size(plan, brief.funds).quantity
    return ArmChoice(plan.side, plan.style, quantity, quantity)


@dataclass(frozen=True)
class _Walk:
    design: Design
    is_a_market: bool
    member_months: Mapping[str, Days] | None  # when each share was among the most traded

    def _signals(self, line: Timeline) -> Iterator[Signal]:
        design, counts = self.design, line.candles.days >= np.datetime64(self.design.first)
        if self.member_months is not None:
            counts &= np.isin(line.candles.days.astype("M8[M]"), self.member_months[line.instrument.symbol])
        with_models = design.groq or not self.is_a_market
        for replay in Walk(line, design.last, with_models, design.charges).replays(design.wanted, counts):
            history, side = line.as_of(replay.day), replay.setup.side
            snapshot = _as_seen_for(history.snapshot(), replay.setup)
            trade = EndedTrade.of(replay.trade) if replay.trade else None
            if side is not side_in_question(snapshot, None):
                yield Signal(snapshot, side, trade)
                continue
            brief = _without_memory(snapshot, history.forecast(with_models=with_models), side)
            off, model = loop.decide(brief), _by_the_model(brief, line)
            yield Offer(snapshot, side, trade, brief.forecast, ArmChoice.of(off), off.evidence, model)

    def __call__(self, workspace: Workspace, symbol: str) -> list[Signal]:
        found = list(self._signals(workspace.timeline(symbol)))
        _probe(
            workspace,
            [signal for signal in found if not _reads_the_market(signal)],
            [self.design.seed, *symbol.encode()],
        )
        return found


def _reads_the_market(signal: Signal) -> bool:
    return any(setup.is_saved and setup.reads_the_market for setup in signal.snapshot.holding)


def _probe(workspace: Workspace, found: Sequence[Signal], seed: list[int]) -> None:
    if offers := among(found):
        probe = offers[int(np.random.default_rng(seed).integers(len(offers)))]
        lookahead.check_market(workspace, probe.snapshot, probe.forecast)


def _with_their_markets(found: list[Signal], control: Control, design: Design) -> list[Signal]:
    """Each signal of a share in the market, with what its plan made there on its day."""
    in_the_market = lru_cache(maxsize=1)(control.members)
    by_day = cache(partial(control.by_day, first=design.first, last=design.last))
    checked = set[tuple[Side, Plan]]()
    for at, signal in enumerate(found):
        if (trade := signal.trade) is None:
            continue
        snapshot = signal.snapshot
        plan = signal.side, plan_styles.exit_plan_of(snapshot.leading(signal.side), trade.hold)
        if snapshot.day in in_the_market(snapshot.symbol) and (market := by_day(*plan).get(snapshot.day)):
            found[at] = replace(signal, market=market)
            if plan not in checked:
                lookahead.check_day_result(control, *plan, snapshot, market)
                checked.add(plan)
    return found


def every_signal(workspace: Workspace, design: Design, progress: Progress) -> list[Signal]:
    """Oldest first. As in a study, a whole market's signals are decided without models, unless Groq is to read them."""
    symbols = design.symbols
    control = control_for(workspace, design)
    is_a_market = control.is_a_market
    months = {s: np.unique(days.astype("M8[M]")) for s, days in member_days(control, design).items()}
    walk = _Walk(design, is_a_market, months if design.most_traded else None)
    found = list[Signal]()
    is_long = len(symbols) > 1 and len(symbols) * np.busday_count(design.first, design.last) > WORTH_WORKERS
    progress(0, "Finding signals")
    for done, of_one in enumerate(workers.each_of(workspace, symbols, walk, is_long=bool(is_long)), 1):
        found += of_one
        progress(done / len(symbols), f"Finding signals ({done} of {len(symbols)} instruments)")
    _probe(workspace, list(filter(_reads_the_market, found)), [design.seed])  # once, since it reworks every share
    if is_a_market:
        found = _with_their_markets(found, control, design)
    return sorted(found, key=lambda signal: signal.snapshot.day)


def among(found: Sequence[Signal]) -> list[Offer]:
    """The signals that the arms decide."""
    return [signal for signal in found if isinstance(signal, Offer)]
