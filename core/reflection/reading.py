"""A reflection, worked out whenever it is read, so that a lesson from any release has one."""

from dataclasses import dataclass
from datetime import date

from core.base import formats
from core.memory import lesson_text, notes, records
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.paper import position_lessons, settlement
from core.reflection import steps, wording
from core.reflection.facts import Facts, Past
from core.reflection.steps import Step
from core.trade_table.table import TradeTable
from core.trading import books, predictions, trade_rows
from core.workspace import Workspace

MOST_EARLIER = 5


@dataclass(frozen=True)
class Reflection:
    """On one of the trader's own closed positions."""

    lesson: Memory
    facts: Facts
    step: Step
    answer: Memory | None  # what the trader chose to remember of it

    @property
    def headline(self) -> str:
        return wording.headline(self.facts.trade)

    @property
    def parts_in_words(self) -> str:
        amounts = [f"{name}: {formats.gain(amount)}." for name, amount in self.facts.parts.steps.items()]
        return " ".join([*amounts, self.caveat or wording.the_market(self.facts)])

    @property
    def caveat(self) -> str:
        return wording.caveat(self.facts)

    @property
    def paragraphs(self) -> list[str]:
        """What happened, how it was handled, the trader's own words, and whether it has happened before."""
        facts = self.facts
        found = [
            f"{wording.what_mattered(facts)} {wording.what_happened(facts)}".strip(),
            " ".join(wording.conduct(facts)),
            *wording.the_reason(facts),
            *lesson_text.own_words(facts.trade),
            *wording.before(facts),
        ]
        return list(filter(None, found))

    @property
    def earlier(self) -> list[int]:
        """The latest positions with the same change of plan, the same reason, or the same share."""
        facts = self.facts
        kept = [facts.reason_record, wording.in_this_share(facts)]
        groups = [*(repeat.earlier for repeat in facts.repeats), *(record.positions for record in kept if record)]
        numbers = dict.fromkeys(number for group in groups for number in reversed(group) if number != facts.trade.id)
        return list(numbers)[:MOST_EARLIER]

    @property
    def next_time(self) -> str:
        return f"Next time: {self.step}" if self.step.about else str(self.step)

    @property
    def lines(self) -> list[str]:
        """The whole of it, as text."""
        return [self.headline, self.parts_in_words, *self.paragraphs, self.next_time]


def reflection_of(workspace: Workspace, lesson: Memory, as_of: date | None = None) -> Reflection | None:
    """None unless the memory is an active lesson of the trader's own. `as_of` is by default its book's date."""
    store = workspace.store
    if lesson.kind is not MemoryKind.OUTCOME or lesson.status is not MemoryStatus.ACTIVE or not lesson.trade_id:
        return None
    trade = position_lessons.told_of(store, trade_rows.get(store, lesson.trade_id))
    if not (trade.is_own and trade.exit):
        return None
    today = as_of or workspace.date_in(books.get(store, trade.book))
    facts = Past(TradeTable(store, trade.book), today).facts(trade)
    answers = records.select(store, f"{notes.ANSWERS} AND trade_id = ?", trade.id)
    return Reflection(lesson, facts, steps.next_step(facts), answers[-1] if answers else None)


def story_of(workspace: Workspace, lesson: Memory) -> str:
    """What was expected and what happened, in today's words. A lesson that is no longer active keeps its own."""
    store = workspace.store
    if lesson.status is not MemoryStatus.ACTIVE or not lesson.trade_id:
        return lesson.text_to_show
    lot = trade_rows.get(store, lesson.trade_id)
    whole = position_lessons.told_of(store, lot)
    trade = whole if whole.exit else lot  # an earlier release wrote a lesson for each lot, as it was sold
    said = predictions.of(store, trade.id)
    return lesson_text.story(trade, settlement.thesis_of(workspace, trade), Outcome.of(lesson), said)
