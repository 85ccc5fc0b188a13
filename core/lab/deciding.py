"""Each signal in date order, decided with memory and without it."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from core import loop
from core.analyst import gateway
from core.analyst.brief import Brief
from core.analyst.gateway import Gateway, Rejected
from core.analyst.hypothesis import Hypothesis
from core.base import formats
from core.base.errors import ServiceError
from core.base.side import Side
from core.lab.design import Arm
from core.lab.offers import ArmChoice, Offer
from core.lab.scratch_memory import Scratch
from core.memory.records import Memory
from core.store.connection import Store
from core.workspace import Workspace

Analyst = Callable[[Brief], Hypothesis]
WORTH_WAITING = (429, 498)  # Groq's HTTP statuses for too many requests, and for no capacity
TRIES = 8
PATIENCE = 30.0  # seconds for an answer


@dataclass(frozen=True)
class Ruling:
    """One signal, and what each arm made of it. The reasons are kept where memory made a difference."""

    symbol: str
    day: date
    setup: str
    regime: str
    on: ArmChoice
    off: ArmChoice
    model: ArmChoice
    signal_r: float | None  # of the signal at full size; None if it had not ended
    base_rate: str = ""
    reasons_on: tuple[str, ...] = ()
    reasons_off: tuple[str, ...] = ()
    memories: tuple[str, ...] = ()

    def __str__(self) -> str:
        ended = "has no result" if self.signal_r is None else f"went on to make {formats.r_multiple(self.signal_r)}"
        signal = f"{formats.day(self.day)}, {self.symbol} {self.setup}"
        return f"{signal}: memory {self.change or 'left'} it. The signal's own plan {ended}."

    @property
    def sides(self) -> list[tuple[str, tuple[str, ...]]]:
        """What each of the two arms did, and why."""
        return [(f"Memory on: {self.on}", self.reasons_on), (f"Memory off: {self.off}", self.reasons_off)]

    @property
    def differs(self) -> bool:
        return self.on.order != self.off.order

    @property
    def calls(self) -> dict[Arm, ArmChoice]:
        long_only = self.off if self.off.side is Side.LONG else replace(self.off, quantity=0)
        return {Arm.MEMORY_ON: self.on, Arm.MEMORY_OFF: self.off, Arm.LONG_ONLY: long_only, Arm.MODEL_ALONE: self.model}

    @property
    def change(self) -> str:
        on, off = self.on, self.off
        if not self.differs:
            return ""
        if not (on.quantity and off.quantity):
            return "skipped" if off.quantity else "added"
        if on.side is not off.side:
            return "reversed"
        return "resized" if on.style == off.style else "replanned"


def groq_analyst(workspace: Workspace, replies: Store, waiting: Callable[[str], None]) -> Analyst:
    """One model throughout. A rejected answer falls back to the rules, as on the Desk; an outage stops the run."""
    assert workspace.groq
    groq = replace(workspace.groq, models=workspace.groq.models[:1], timeout=max(workspace.groq.timeout, PATIENCE))

    def propose(brief: Brief, tries: int = TRIES) -> Hypothesis:
        while wait := gateway.rest_left(replies):
            waiting(f"Waiting {wait:.0f} s for Groq")
            time.sleep(min(wait, 1))
        try:
            patient = Gateway(groq, replies, workspace.now(), "experiments", timedelta.max)
            return loop.decide(brief, patient, falls_back_on=Rejected)
        except ServiceError as failure:
            if failure.status not in WORTH_WAITING or tries == 1:
                raise
            return propose(brief, tries - 1)

    return propose


def rulings(signals: Sequence[Offer], memory: Scratch, groq: Analyst | None) -> Iterator[tuple[Ruling, list[Memory]]]:
    """Each with the memories that it names."""
    for signal in signals:
        snapshot = signal.snapshot
        brief = memory.brief_for(signal, one_side=groq is None)
        on = groq(brief) if groq else loop.decide(brief)
        off = groq(signal.brief) if groq else None
        calls = ArmChoice.of(on), ArmChoice.of(off) if off else signal.off, signal.model
        setup = f"{brief.side} {snapshot.setups[brief.side]}"
        signal_r = signal.trade.r if signal.trade else None
        ruling = Ruling(snapshot.symbol, snapshot.day, setup, str(snapshot.regime), *calls, signal_r)
        if not ruling.differs:
            yield ruling, []
            continue
        recalled = [item.memory for item in brief.recall.memories]
        yield (
            replace(
                ruling,
                base_rate=str(brief.base_rate(brief.side) or ""),
                reasons_on=on.evidence,
                reasons_off=off.evidence if off else signal.reasons_off,
                memories=tuple(item.memory.id for item in brief.recall.memories),
            ),
            recalled,
        )
