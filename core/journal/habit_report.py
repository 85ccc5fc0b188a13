"""A book's habits: what each has cost, and what heeding its warnings has saved."""

from dataclasses import dataclass

from core.base import formats
from core.habits import memories, wording
from core.habits.definition import Findings, Habit
from core.memory.records import Memory, MemoryStatus
from core.paper import heeding
from core.paper.heeding import Heeding
from core.paper.memory_updates import update_memory
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace


@dataclass(frozen=True)
class HabitLine:
    habit: Habit
    memory: Memory
    heeding: Heeding

    @property
    def title(self) -> str:
        return wording.title(self.habit)


@dataclass(frozen=True)
class HabitReport:
    """`habits` has the established first, and then what chance explains. Those marked wrong are kept apart."""

    habits: list[HabitLine]
    marked_wrong: list[HabitLine]
    findings: Findings

    @property
    def established(self) -> list[HabitLine]:
        return [line for line in self.habits if line.habit.is_established]

    @property
    def by_chance(self) -> list[HabitLine]:
        return [line for line in self.habits if not line.habit.is_established]

    @property
    def headline(self) -> str:
        positions = formats.count(self.findings.positions, "position")
        if not self.findings.positions:
            return "Habits are found in your own trades, and this book has none to count yet."
        if not self.established:
            return f"No habit stands out from chance in your {positions}."
        found = f"{formats.count(len(self.established), 'habit')} in your {positions}."
        if any(line.habit.has_hurt or line.habit.cost is None or not line.habit.priced for line in self.established):
            return found
        return f"{found} {'None has' if len(self.established) > 1 else 'It has not'} been shown to cost you money."

    @property
    def the_rest(self) -> str:
        """One line for all that was seen and is no habit. Empty if there is none."""
        seen = ", ".join(
            line.title.lower() + ("" if line.habit.kind.is_about_selling else f" ({line.habit.count})")
            for line in self.by_chance
        )
        return seen and f"Seen, but too seldom or too harmless to tell from chance: {seen}."

    @property
    def unseen(self) -> list[str]:
        return wording.unseen(self.findings)


def read_habits(workspace: Workspace, book: str = LIVE) -> HabitReport:
    """Updates memory, and lists the book's habits as of its own date. Each one that is listed becomes a memory."""
    store = workspace.store
    update_memory(workspace)
    account = books.get(store, book)
    memories.remember_the_rare(store, account)
    heeded = heeding.by_habit(workspace, account)

    def lines(status: MemoryStatus) -> list[HabitLine]:
        found = memories.of_book(store, account.name, status)
        return [HabitLine(each.habit, each.memory, heeded.get(each.habit.name, Heeding())) for each in found]

    return HabitReport(lines(MemoryStatus.ACTIVE), lines(MemoryStatus.WRONG), memories.findings_of(store, account.name))
