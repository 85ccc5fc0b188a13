"""The signals of an experiment's instruments, and what the arms without memory make of each.

Instruments are independent here, so this part runs on every core.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.analyst import rules_analyst
from core.analyst.brief import Brief, side_in_question
from core.analyst.hypothesis import Hypothesis
from core.base import formats
from core.base.progress import Progress
from core.base.side import Side
from core.lab import lookahead
from core.lab.design import Design
from core.replay import signals
from core.replay.signals import Signal
from core.settings import Settings
from core.store.connection import Store
from core.timeline import Timeline
from core.trading import sizing
from core.trading.charges import Charges
from core.trading.funds import UNTOUCHED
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

    off: Call  # the rules analyst's, with memory off
    model: Call


def as_designed(trade: Trade, design: Design) -> Trade:
    """Without its charges, if the design leaves them out."""
    if design.charges or not trade.fills:
        return trade
    entry, *exits = (replace(fill, charges=Charges()) for fill in trade.fills)
    return replace(trade, entry=entry, exits=tuple(exits))


def _by_the_model(brief: Brief) -> Call:
    plan = rules_analyst.plan_for(brief, Side.LONG if brief.forecast.p_up >= 0.5 else Side.SHORT)
    quantity = sizing.size(plan, brief.funds).quantity
    return Call(plan.side, plan.style, quantity, quantity)


def _signals(line: Timeline, design: Design) -> Iterator[Signal]:
    for signal, hypothesis in signals.walk(line, design.first, design.last):
        signal = replace(signal, trade=as_designed(signal.trade, design))
        if signal.trade.side is side_in_question(signal.snapshot, None):
            yield Offer(**vars(signal), off=Call.of(hypothesis), model=_by_the_model(signal.brief))
        else:
            yield signal


def _of_one(home: Path, profile: str, path: Path, symbol: str, design: Design) -> list[Signal]:
    workspace = Workspace(home, profile, Store(path), Settings.model_construct())
    found = list(_signals(workspace.timeline(symbol), design))
    if found:
        probe = found[np.random.default_rng([design.seed, *symbol.encode()]).integers(len(found))]
        lookahead.check_market(workspace, probe.snapshot, probe.forecast)
    return found


def every_signal(workspace: Workspace, design: Design, progress: Progress) -> list[Signal]:
    """Oldest first."""
    import joblib

    symbols = design.symbols
    found = list[Signal]()
    is_large = len(symbols) > 1 and len(symbols) * np.busday_count(design.first, design.last) > WORTH_WORKERS
    work = (
        joblib.delayed(_of_one)(workspace.home, workspace.profile, workspace.store.path, s, design) for s in symbols
    )
    progress(0, "Fitting models and finding signals")
    with joblib.parallel_config("loky", idle_worker_timeout=60):
        for done, of_one in enumerate(joblib.Parallel(-1 if is_large else 1, return_as="generator")(work), 1):
            found += of_one
            progress(done / len(symbols), f"Fitting models and finding signals ({done} of {len(symbols)} instruments)")
    return sorted(found, key=lambda signal: signal.snapshot.day)


def among(found: Sequence[Signal]) -> list[Offer]:
    """The signals that the arms decide."""
    return [each for each in found if isinstance(each, Offer)]
