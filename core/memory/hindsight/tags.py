"""How memories are tagged in Hindsight, and the strict filters that find them again."""

from collections.abc import Sequence
from datetime import date

from core.base.side import Side
from core.memory import notes
from core.memory.decisions import Decision
from core.memory.hindsight.bank import Document, TagGroups
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, Provenance
from core.technicals.definitions import Setup
from core.technicals.regime import Regime

FIRST_YEAR = 1990
ALWAYS = "known:always"


def _state(side: Side, setup: Setup | None, regime: Regime | None) -> list[str]:
    tags = [f"side:{side}"]
    if setup:
        tags.append(f"setup:{setup}")
    if regime:
        tags += [f"trend:{regime.trend}", f"volatility:{regime.volatility}", f"mood:{regime.sentiment}"]
    return tags


def document(memory: Memory) -> Document:
    """A memory as it is sent, with the tags that the filters below look for."""
    day = memory.known_on
    tags = [f"kind:{memory.kind}", f"symbol:{memory.symbol or 'any'}"]
    holds_at_every_date = notes.shows_on(memory, date.min)
    tags += [ALWAYS] if holds_at_every_date else [f"year:{day:%Y}", f"month:{day:%Y-%m}", f"day:{day}"]
    tags.append("by:replay" if memory.provenance is Provenance.REPLAYED else "by:trader")
    if memory.kind in (MemoryKind.OUTCOME, MemoryKind.DECISION):
        about = Decision.of(memory) if memory.kind is MemoryKind.DECISION else Outcome.of(memory)
        tags += _state(about.side, about.setup, about.regime)
    return Document(memory.document_id, memory.text, day, tags)


def known_by(day: date) -> list[str]:
    """Recall has no as-of filter, so name every earlier year, this year's earlier months, and this month's days."""
    return [
        ALWAYS,
        *(f"year:{year}" for year in range(FIRST_YEAR, day.year)),
        *(f"month:{day.year}-{month:02}" for month in range(1, day.month)),
        *(f"day:{day.replace(day=number)}" for number in range(1, day.day + 1)),
    ]


def relevant(symbol: str, side: Side, setup: Setup | None, regime: Regime | None, day: date) -> TagGroups:
    """Known by `day`, and in the same state, or the trader's own in this instrument, or a general rule or note."""
    choices = [
        _state(side, setup, regime),
        [f"symbol:{symbol}", "by:trader"],
        ["symbol:any", "kind:rule"],
        ["symbol:any", "kind:note"],
    ]
    return [
        {"tags": known_by(day), "match": "any_strict"},
        {"or": [{"tags": tags, "match": "all_strict"} for tags in choices]},
    ]


def own(day: date, kinds: Sequence[str]) -> TagGroups:
    """Known by `day`, the trader's own, and of any of these kinds."""
    of_a_kind = {"tags": [f"kind:{kind}" for kind in kinds], "match": "any_strict"}
    return [*searchable(day, None, None, own=True), of_a_kind]


def searchable(day: date, kind: MemoryKind | None, symbol: str | None, *, own: bool) -> TagGroups:
    """Known by `day`, and of this kind, in this instrument and the trader's own, as far as each is asked for."""
    wanted = []
    if kind:
        wanted.append(f"kind:{kind}")
    if symbol:
        wanted.append(f"symbol:{symbol}")
    if own:
        wanted.append("by:trader")
    known = {"tags": known_by(day), "match": "any_strict"}
    return [known, {"tags": wanted, "match": "all_strict"}] if wanted else [known]
