"""Stage 3: what the journal and Hindsight remember of a market like this one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum

from core.base.errors import ServiceError
from core.base.side import Side
from core.memory import lessons, notes, observations, records, rules, similar_trades
from core.memory.feedback import Cautions
from core.memory.hindsight import outbox, tags
from core.memory.hindsight.bank import Bank
from core.memory.own_record import OwnRecord
from core.memory.records import Memory, MemoryKind, Provenance
from core.memory.similar_trades import BaseRate, Precedents
from core.models.forecast import Forecast
from core.store.connection import Store
from core.timeline import Snapshot

FROM_HINDSIGHT = 4
SENT_FIRST = 5


class Link(StrEnum):
    ONLINE = "online"
    OFFLINE = "offline"
    NOT_CONFIGURED = "not_configured"


class Role(StrEnum):
    LAST_LIKE_THIS = "your last trade like this"
    LAST_HERE = "your last trade here"
    HABIT = "your habit"
    RULE = "rule"
    NOTE = "note"
    OBSERVATION = "your record with this setup"
    PRECEDENT = "precedent"
    STORY = "related memory"


@dataclass(frozen=True)
class Recalled:
    memory: Memory
    role: Role
    sources: tuple[str, ...]  # "journal", "hindsight" or both


@dataclass(frozen=True)
class Story:
    """Hindsight's answer, already checked against the journal's rows."""

    link: Link
    trouble: str | None = None
    memories: tuple[Memory, ...] = ()


@dataclass(frozen=True)
class Recall:
    memories: tuple[Recalled, ...]
    base_rates: Mapping[Side, BaseRate | None]
    story: Story
    is_on: bool
    cautions: Cautions = field(default_factory=Cautions)
    last_here: Memory | None = None  # the lesson of the trader's last trade in this instrument
    own_here: OwnRecord | None = None
    own_of_setup: Mapping[Side, OwnRecord | None] = field(default_factory=dict)
    wrong_records: Mapping[Side, int | None] = field(default_factory=dict)  # see `Precedents.wrong_record`

    @property
    def rules(self) -> list[Memory]:
        return [item.memory for item in self.memories if item.memory.kind is MemoryKind.RULE]

    def with_role(self, *roles: Role) -> list[Memory]:
        return [item.memory for item in self.memories if item.role in roles]


NO_STORY = Story(Link.NOT_CONFIGURED)
NOTHING = Recall((), dict.fromkeys(Side), NO_STORY, is_on=False)


def query(snapshot: Snapshot, forecast: Forecast, side: Side) -> str:
    regime = snapshot.regime
    lean = "up" if forecast.p_up >= 0.5 else "down"
    return (
        f"{snapshot.symbol} {side} {snapshot.setups.get(side, 'trade')}, forecast leaning {lean}, "
        f"{regime.volatility} volatility, {regime.sentiment} mood"
    )


def ask_hindsight(store: Store, bank: Bank | None, snapshot: Snapshot, forecast: Forecast, side: Side) -> Story:
    """Sends a little of what is waiting, then recalls."""
    if bank is None:
        return NO_STORY
    scope = tags.relevant(snapshot.symbol, side, snapshot.setups.get(side), snapshot.regime, snapshot.day)
    try:
        with bank.unless_slow():
            outbox.send(store, bank, bank.timeout / 2, most=SENT_FIRST)
            try:
                documents = bank.recall(query(snapshot, forecast, side), scope, bank.timeout)
                if not documents and outbox.has_sent_any(store) and bank.is_empty(bank.timeout / 2):
                    outbox.resend_all(store)
            except ServiceError as error:
                if error.status != 404:
                    raise
                bank.create(bank.timeout)
                outbox.resend_all(store)
                documents = []
    except ServiceError as error:
        return Story(Link.OFFLINE, str(error))
    found = records.by_documents(store, documents)
    return Story(Link.ONLINE, memories=tuple(memory for memory in found if memory.is_known_by(snapshot.day)))


def _keeps(memory: Memory) -> bool:
    if memory.kind is MemoryKind.NOTE:
        return notes.Note.of(memory).layer is not rules.Layer.TODAY
    return memory.kind not in (MemoryKind.RULE, MemoryKind.HABIT)


def gather(
    store: Store,
    snapshot: Snapshot,
    side: Side,
    today: date,
    story: Story,
    set_aside: frozenset[int],
    is_on: bool,
    *,
    weighing: Collection[Side] = tuple(Side),
) -> Recall:
    """Both channels as one list, in reading order. With Memory off only the rules remain.

    Precedents are looked up only for the sides in `weighing`. The built-in analyst never weighs the other side's.
    """
    standing = rules.in_force(store, snapshot.symbol, today, set_aside)
    if not is_on:
        listed = tuple(Recalled(rule, Role.RULE, ("journal",)) for rule in standing)
        return Recall(listed, dict.fromkeys(Side), Story(story.link, story.trouble), is_on)
    found = {each: similar_trades.find(store, snapshot, each, today, set_aside) for each in weighing}
    ours = found.get(side, Precedents())
    roles = dict[int, Role]()
    if ours.last_like_this:
        roles[ours.last_like_this] = Role.LAST_LIKE_THIS
    roles |= {rule.number: Role.RULE for rule in standing}
    if ours.last_here:
        roles.setdefault(ours.last_here, Role.LAST_HERE)
    said = notes.in_force(store, snapshot.symbol, today, set_aside)
    roles |= {note.number: Role.NOTE for note in said}
    record = observations.of_own_trades(store, side, snapshot.setups[side]) if side in snapshot.setups else None
    if record and record.is_known_by(today):
        roles[record.number] = Role.OBSERVATION
    for number in ours.nearest:
        roles.setdefault(number, Role.PRECEDENT)
    # Rules and the day's notes come from the store alone, so Hindsight cannot bring back one that has lapsed.
    told = [m for m in story.memories if m.number not in set_aside and (m.number in roles or _keeps(m))]
    told = [m for m in told if not (ours.wrong_record and m.provenance is Provenance.REPLAYED)][:FROM_HINDSIGHT]
    also_told = {memory.number for memory in told}
    memories = [
        Recalled(memory, roles[memory.number], ("journal", "hindsight") if memory.number in also_told else ("journal",))
        for memory in records.by_numbers(store, list(roles))
    ]
    memories += [Recalled(memory, Role.STORY, ("hindsight",)) for memory in told if memory.number not in roles]
    memories = [replace(item, memory=lessons.as_known_on(item.memory, today)) for item in memories]
    return Recall(
        memories=tuple(memories),
        base_rates={each: its.base_rate for each, its in found.items()},
        story=story,
        is_on=is_on,
        last_here=next((item.memory for item in memories if item.memory.number == ours.last_here), None),
        own_here=ours.own_here,
        own_of_setup={each: its.own_of_setup for each, its in found.items()},
        wrong_records={each: its.wrong_record for each, its in found.items()},
    )


def remember(
    store: Store,
    bank: Bank | None,
    snapshot: Snapshot,
    forecast: Forecast,
    side: Side,
    today: date,
    *,
    is_on: bool = True,
    one_side: bool = False,
) -> Recall:
    """The whole of stage 3: asks Hindsight, if there is a bank, and then gathers both channels."""
    story = ask_hindsight(store, bank, snapshot, forecast, side)
    return gather(
        store,
        snapshot,
        side,
        today,
        story,
        records.set_aside(store),
        is_on,
        weighing=[side] if one_side else list(Side),
    )
