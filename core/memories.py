"""Reading and correcting what a profile remembers."""

from dataclasses import dataclass
from datetime import date

from core.memory import feedback, records, rules, synthesis
from core.memory.feedback import Correction
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.rules import Limit
from core.memory.synthesis import Synthesis
from core.workspace import Workspace


@dataclass(frozen=True)
class MemoryFilter:
    kind: MemoryKind | None = None
    status: MemoryStatus | None = None
    symbol: str | None = None
    replayed: bool | None = None
    known_by: date | None = None

    def _sql(self) -> tuple[str, list[object]]:
        tests = {
            "kind = ?": self.kind,
            "status = ?": self.status,
            "symbol = ?": self.symbol,
            "(provenance = 'replayed') = ?": self.replayed,
            "(kind = 'rule' OR known_on <= ?)": self.known_by and self.known_by.isoformat(),
        }
        wanted = {test: value for test, value in tests.items() if value is not None}
        return " AND ".join([*wanted, "status != 'withdrawn'"]), list(wanted.values())


EVERYTHING = MemoryFilter()


def list_memories(
    workspace: Workspace, wanted: MemoryFilter = EVERYTHING, *, limit: int = -1, offset: int = 0
) -> list[Memory]:
    """The trader's own first, then the newest."""
    where, values = wanted._sql()
    order = "ORDER BY provenance = 'replayed', known_on DESC, id DESC LIMIT ? OFFSET ?"
    return records.select(workspace.store, f"{where} {order}", *values, limit, offset)


def count_memories(workspace: Workspace, wanted: MemoryFilter = EVERYTHING) -> int:
    where, values = wanted._sql()
    return int(workspace.store.value(f"SELECT count(*) FROM memories WHERE {where}", *values))


def get_memory(workspace: Workspace, memory_id: str) -> Memory:
    return records.get(workspace.store, memory_id)


def lesson_of(workspace: Workspace, trade_id: int) -> Memory | None:
    return records.lesson_of(workspace.store, trade_id)


def synthesis_of(workspace: Workspace, lesson: Memory) -> Synthesis | None:
    found = synthesis.of(workspace.store, lesson)
    if found and not found.sources and workspace.bank is None:
        return Synthesis("No synthesis: Hindsight is optional, not connected.")
    return found


def corrections_of(workspace: Workspace, memory: Memory) -> list[Correction]:
    return feedback.history(workspace.store, memory)


def mark_wrong(workspace: Workspace, memory_id: str, reason: str) -> Memory:
    reason = workspace.own_words(reason, "reason")
    return feedback.set_status(workspace.store, memory_id, MemoryStatus.WRONG, reason, workspace.now())


def restore(workspace: Workspace, memory_id: str) -> Memory:
    return feedback.set_status(workspace.store, memory_id, MemoryStatus.ACTIVE, "", workspace.now())


def dismiss_correction(workspace: Workspace) -> None:
    feedback.dismiss(workspace.store)


def add_rule(workspace: Workspace, limit: Limit, amount: float, symbol: str | None = None) -> Memory:
    """With no symbol, the rule holds for every instrument."""
    name = workspace.known_symbol(symbol) if symbol else None
    return rules.add(workspace.store, limit, amount, name, workspace.today, Provenance.STATED)
