"""The signals of an experiment's instruments, and what the arms without memory make of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import numpy as np

from core.analyst import rules_analyst
from core.analyst.brief import Brief, side_in_question
from core.analyst.hypothesis import Hypothesis
from core.base import formats
from core.base.progress import Progress
from core.base.side import Side
from core.lab import lookahead
from core.lab.design import Design, control_for, member_days
from core.market.candles import Days
from core.replay import signals, workers
from core.replay.signals import Signal
from core.technicals.definitions import ExitPlan
from core.timeline import Timeline
from core.trading import plans, sizing
from core.trading.charges import Charges
from core.trading.funds import UNTOUCHED
from core.trading.market_results import Control
from core.trading.trade import Trade
from core.workspace import Workspace

WORTH_WORKERS = 6000  # days in all; starting them takes as long as replaying fewer


@dataclass(frozen=True)
class Call:
    """What an arm decided. `full` is the size that the plan would have had without memory."""

    side: Side
    style: str
    quantity: int  # 0 for no trade
    full: int
    failure: str | None = None  # why Groq's answer was not used

    @classmethod
    def of(cls, hypothesis: Hypothesis) -> "Call":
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


@dataclass(frozen=True)
class Offer(Signal):
    """A signal on the side that the Desk shows that day. The arms decide these; memory learns from every signal."""

    off: Call  # the built-in analyst's, with memory off
    model: Call


def as_designed(trade: Trade, design: Design) -> Trade:
    """Without its charges, if the design leaves them out."""
    if design.charges or not trade.fills:
        return trade
    entry, *exits = (replace(fill, charges=Charges()) for fill in trade.fills)
    return replace(trade, entry=entry, exits=tuple(exits))


def _by_the_model(brief: Brief, line: Timeline) -> Call:
    forecast = brief.forecast
    p_up = forecast.p_up if forecast.is_fitted else line.as_of(brief.snapshot.day).chance_of_a_rise()
    plan = rules_analyst.plan_for(brief, Side.LONG if p_up >= 0.5 else Side.SHORT)
    quantity = sizing.size(plan, brief.funds).quantity
    return Call(plan.side, plan.style, quantity, quantity)


@dataclass(frozen=True)
class _Walk:
    design: Design
    is_a_market: bool
    member_months: Mapping[str, Days] | None  # when each share was among the most traded

    def _signals(self, line: Timeline) -> Iterator[Signal]:
        design, days, only_on = self.design, line.candles.days, None
        if self.member_months is not None:
            only_on = set(days[np.isin(days.astype("M8[M]"), self.member_months[line.instrument.symbol])].tolist())
        with_models = design.groq or not self.is_a_market
        for signal, hypothesis in signals.walk(
            line, design.first, design.last, wanted=design.wanted, with_models=with_models, only_on=only_on
        ):
            signal = replace(signal, trade=as_designed(signal.trade, design))
            if signal.trade.side is side_in_question(signal.snapshot, None):
                yield Offer(**vars(signal), off=Call.of(hypothesis), model=_by_the_model(signal.brief, line))
            else:
                yield signal

    def __call__(self, workspace: Workspace, symbol: str) -> list[Signal]:
        found = list(self._signals(workspace.timeline(symbol)))
        _probe(workspace, [each for each in found if not _reads_the_market(each)], [self.design.seed, *symbol.encode()])
        return found


def _reads_the_market(signal: Signal) -> bool:
    return any(each.is_saved and each.reads_the_market for each in signal.snapshot.holding)


def _probe(workspace: Workspace, found: Sequence[Signal], seed: list[int]) -> None:
    if found:
        probe = found[int(np.random.default_rng(seed).integers(len(found)))]
        lookahead.check_market(workspace, probe.snapshot, probe.forecast)


def _with_their_markets(found: list[Signal], control: Control, design: Design) -> list[Signal]:
    """Each signal of a share in the market, with what its plan made there on its day."""
    in_the_market = lru_cache(maxsize=1)(control.members)
    by_day = cache(partial(control.by_day, first=design.first, last=design.last))
    checked = set[tuple[Side, ExitPlan]]()
    for at, signal in enumerate(found):
        trade = signal.trade
        plan = trade.side, plans.exit_plan_of(signal.snapshot.leading(trade.side), trade.hold)
        if trade.decided_on in in_the_market(trade.symbol) and (market := by_day(*plan).get(trade.decided_on)):
            found[at] = replace(signal, market=market)
            if plan not in checked:
                lookahead.check_day_result(control, *plan, signal.snapshot, market)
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
    is_long = len(symbols) * np.busday_count(design.first, design.last) > WORTH_WORKERS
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
    return [each for each in found if isinstance(each, Offer)]
