"""What each instrument offers, whatever is remembered: its signals, and how each one ends.

Instruments are independent here, so this part runs on every core.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from core.analyst import rules_analyst
from core.analyst.brief import Brief, side_in_question
from core.analyst.hypothesis import Hypothesis, thesis
from core.base import formats
from core.base.progress import Progress
from core.base.side import Side
from core.lab import lookahead
from core.lab.design import Design, usable
from core.loop import by_rules
from core.memory import recall
from core.memory.thesis import Thesis
from core.models.forecast import Forecast
from core.replay.studies import order_for
from core.settings import Settings
from core.store.connection import Store
from core.technicals.setups import Setup
from core.timeline import Snapshot, Timeline
from core.trading import fills, sizing
from core.trading.charges import Charges
from core.trading.funds import UNTOUCHED
from core.trading.plans import Plan
from core.trading.tape import Tape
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
        plan, quantity = hypothesis.plan, hypothesis.size.quantity * hypothesis.advised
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
class Signal:
    """A setup, and what the rules analyst's plan for it went on to do. No decision may read `trade`."""

    snapshot: Snapshot
    forecast: Forecast
    off: Call  # the rules analyst's, with memory off
    model: Call
    evidence: Thesis
    trade: Trade

    @property
    def brief(self) -> Brief:
        return Brief(self.snapshot, self.forecast, recall.NOTHING, UNTOUCHED)


def follow(line: Timeline, design: Design, plan: Plan, quantity: int, day: date) -> Trade:
    trade = fills.follow(order_for(plan, quantity, day), Tape.of(line, day, design.last))
    return trade if design.charges else without_charges(trade)


def without_charges(trade: Trade) -> Trade:
    free = [replace(fill, charges=Charges()) for fill in trade.fills]
    return replace(trade, entry=free[0], exits=tuple(free[1:])) if free else trade


def _by_the_model(brief: Brief) -> Call:
    plan = rules_analyst.plan_for(brief, Side.LONG if brief.forecast.p_up >= 0.5 else Side.SHORT)
    quantity = sizing.size(plan, brief.funds).quantity
    return Call(plan.side, plan.style, quantity, quantity)


def _signals(line: Timeline, design: Design) -> Iterator[Signal]:
    """One at a time for each setup and side, as in a study, so that every arm decides on the same days."""
    has_setup = (line.setups[Side.LONG] != "") | (line.setups[Side.SHORT] != "")
    busy_until: dict[tuple[Side, Setup], date] = {}
    for day in np.intersect1d(usable(line.candles, design).days, line.candles.days[has_setup]).tolist():
        history = line.as_of(day)
        snapshot = history.snapshot()
        side = side_in_question(snapshot, None)
        setup = snapshot.setups.get(side)
        if setup is None or day < busy_until.get((side, setup), day) or history.recent_jump:
            continue
        brief = Brief(snapshot, history.forecast(), recall.NOTHING, UNTOUCHED)
        hypothesis = by_rules(brief)
        trade = follow(line, design, hypothesis.plan, hypothesis.size.quantity, day)
        jump = line.jump_after(day)
        busy_until[side, setup] = (jump.day if jump else date.max) if trade.is_working else trade.seen_through
        yield Signal(
            snapshot, brief.forecast, Call.of(hypothesis), _by_the_model(brief), thesis(brief, hypothesis), trade
        )


def _of_one(home: Path, profile: str, path: Path, symbol: str, design: Design) -> list[Signal]:
    workspace = Workspace(home, profile, Store(path), Settings.model_construct())
    found = list(_signals(workspace.timeline(symbol), design))
    if found:
        probe = found[np.random.default_rng([design.seed, *symbol.encode()]).integers(len(found))]
        lookahead.check_market(workspace, probe.snapshot, probe.forecast)
    return found


def of(workspace: Workspace, design: Design, progress: Progress) -> list[Signal]:
    """In the order in which they are decided."""
    import joblib

    symbols, found = design.symbols, list[Signal]()
    is_large = len(symbols) > 1 and len(symbols) * np.busday_count(design.first, design.last) > WORTH_WORKERS
    work = (
        joblib.delayed(_of_one)(workspace.home, workspace.profile, workspace.store.path, s, design) for s in symbols
    )
    progress(0, "Fitting models and finding signals")
    with joblib.parallel_config("loky", idle_worker_timeout=60):
        for done, signals in enumerate(joblib.Parallel(-1 if is_large else 1, return_as="generator")(work), 1):
            found += signals
            progress(done / len(symbols), f"Fitting models and finding signals ({done} of {len(symbols)} instruments)")
    return sorted(found, key=lambda signal: signal.snapshot.day)
