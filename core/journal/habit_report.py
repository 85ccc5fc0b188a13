"""A book's habits: what each has cost, and what heeding its warnings has saved."""

from dataclasses import dataclass

from core.base import formats
from core.habits import memories, warning, wording
from core.habits.finding import Findings
from core.habits.habit import Habit
from core.memory.handling_words import cost_or_saved
from core.memory.records import Memory, MemoryStatus
from core.memory.rules import Rule
from core.paper import habit_checks, heeding
from core.paper.heeding import Heeding
from core.trading import books
from core.trading.trade import LIVE, Trade
from core.workspace import Workspace


@dataclass(frozen=True)
class HabitLine:
    habit: Habit
    memory: Memory
    heeding: Heeding

    @property
    def title(self) -> str:
        return wording.title(self.habit)

    @property
    def rule(self) -> Rule | None:
        """The one that would forbid it."""
        return warning.rule_against(self.habit)


@dataclass(frozen=True)
class HabitReport:
    """`habits` are in force, the costliest first. Those marked wrong are kept apart."""

    habits: list[HabitLine]
    marked_wrong: list[HabitLine]
    findings: Findings

    @property
    def headline(self) -> str:
        repeated = [each.habit for each in self.habits if each.habit.warns]
        trades = formats.count(self.findings.trades, "trade")
        if not self.findings.trades:
            return "Habits are found in your own trades, and this book has none yet."
        if not repeated:
            return f"Nothing has happened three times in your {trades}, so nothing is called a habit yet."
        found = f"{formats.count(len(repeated), 'habit')} in your {trades}"
        if not any(habit.cost for habit in repeated):
            return f"{found}."
        together = "Together, with no trade counted twice, they" if len(repeated) > 1 else "So far it"
        return f"{found}. {together} {cost_or_saved(self.findings.total_cost)}."

    @property
    def unseen(self) -> list[str]:
        return wording.unseen(self.findings)


def read_habits(workspace: Workspace, book: str = LIVE) -> HabitReport:
    """Settles the book, and finds its habits as of its own date."""
    store = workspace.store
    habit_checks.review(workspace)
    account = books.get(store, book)
    memories.remember_the_rare(store, account)
    heeded = heeding.by_habit(workspace, account)

    def lines(status: MemoryStatus) -> list[HabitLine]:
        found = memories.of_book(store, account.name, status)
        return [HabitLine(each.habit, each.memory, heeded.get(each.habit.name, Heeding())) for each in found]

    return HabitReport(lines(MemoryStatus.ACTIVE), lines(MemoryStatus.WRONG), memories.findings_of(store, account.name))


@dataclass(frozen=True)
class Occurrence:
    """A habit in one trade."""

    habit: Habit
    sentence: str  # how often it had happened by then, citing its memory if it has one

    @property
    def title(self) -> str:
        return wording.title(self.habit)


def habits_in(workspace: Workspace, trade: Trade) -> list[Occurrence]:
    """The habits that one of the trader's own trades shows."""
    store = workspace.store
    habit_checks.review(workspace)
    cited = [(each.habit, f" [{each.memory.id}]") for each in memories.of_book(store, trade.book)]
    cited += [(habit, "") for habit in memories.findings_of(store, trade.book).rare]
    found = []
    for habit, citation in cited:
        if trade.id in habit.trades:
            nth = formats.ordinal(habit.trades.index(trade.id) + 1)
            found.append(Occurrence(habit, f"That is the {nth} time you have {wording.done(habit)}.{citation}"))
    return found
