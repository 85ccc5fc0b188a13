"""Finding what a profile remembers, and what is made of it: each setup's estimate, and Hindsight's summaries."""

import re
from dataclasses import dataclass, replace
from datetime import date

from core.base.errors import Refusal, ServiceError
from core.language.words import with_symbols
from core.market import company_names, series
from core.memory import corrections, lessons, notes, observations, records, setup_estimates
from core.memory.corrections import Correction
from core.memory.hindsight import outbox, recurring, synthesis, tags
from core.memory.hindsight.recurring import Summary
from core.memory.hindsight.synthesis import Synthesis
from core.memory.observations import Folding
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.setup_estimates import Belief
from core.paper import position_lessons
from core.store.connection import Store
from core.store.connection import marks as placeholders
from core.technicals import setup_rows, setups
from core.technicals.regime import COLUMN_OF, REGIME_LABELS, RegimePart
from core.trading import books, trade_queries
from core.trading.trade import LIVE, TradeKind
from core.workspace import Workspace

FROM_HINDSIGHT = 5
LONGEST_SEARCH = 200
MEMORY_ID = re.compile(r"(?<![\w&])M[-\u2010-\u2015]?([0-9]{1,15})\b", re.IGNORECASE)
# Gapped and gapping are gap, losses is loss, and stops is stop.
ENDING = re.compile(r"(?<=[a-z]{3})(?:(?:(?<=([bdgmnprt]))\1)?(?:ed|ing)|(?<=[sxh])es|(?<!s)s)$")
IN_TEXT = "+id IN (SELECT rowid FROM memory_words(?))"
NOT_CONNECTED = "The summary needs Hindsight, with a language model. Set both up on Settings."


def _quoted(text: str, any_ending: bool = False) -> list[str]:
    """Each word is quoted, so nothing typed is read as SQLite's query language."""
    found = re.findall(r"[\w\u0900-\u0963]+", text)
    if any_ending:
        found = [ENDING.sub("", word) for word in found]
    return [f'"{word}"*' if len(word) > 2 else f'"{word}"' for word in found]


def _instruments(text: str, stored: list[str]) -> tuple[dict[str, str], str]:
    """The phrases that name an instrument, each with its symbol, and the rest of the text."""
    tokens = [token.strip(".,;:!?\"'()") for token in text.split()]
    named = {}
    rest = []
    for phrase, symbol in with_symbols(tokens, stored, ()):
        if symbol and _quoted(phrase):
            named[phrase] = symbol
        else:
            rest.append(phrase)
    return named, " ".join(rest)


def _typed_as_sql(store: Store, typed: str, any_word: bool) -> tuple[str, list[object]]:
    """A test that a memory has all that was typed, or with `any_word` some of it, and the test's values.

    If no memory has the words as typed, they may have any ending.
    """
    if len(typed) > LONGEST_SEARCH and not any_word:
        raise Refusal(f"A search has at most {LONGEST_SEARCH} characters. Shorten it.")
    numbers = [int(number) for number in MEMORY_ID.findall(typed)]
    named, rest = _instruments(MEMORY_ID.sub(" ", typed).lower(), series.symbols(store))
    joiner = " OR " if any_word else " AND "
    tests = [f"id IN ({placeholders(numbers)})"] if numbers else []
    values: list[object] = [*numbers]
    for phrase, symbol in named.items():
        names = [f"({' '.join(_quoted(phrase))})", *(f'"{name}"' for name in company_names.names_of(symbol))]
        tests.append(f"(symbol = ? OR {IN_TEXT})")
        values += [symbol, " OR ".join(names)]
    if not _quoted(rest):
        return f"({joiner.join(tests) or 'FALSE'})", values
    test = f"({joiner.join([*tests, IN_TEXT])})"
    as_typed = [*values, joiner.join(_quoted(rest))]
    if store.value(f"SELECT 1 FROM memories WHERE {test} LIMIT 1", *as_typed):
        return test, as_typed
    return test, [*values, joiner.join(_quoted(rest, any_ending=True))]


def _regime_tests(words: str) -> list[str]:
    """A test for each kind of part that the caller's words name. Words that name none match nothing."""
    named = [part for part, label in REGIME_LABELS.items() if label in words or words in label]
    by_column = {
        column: [f"'{part}'" for part in named if isinstance(part, kind)] for kind, column in COLUMN_OF.items()
    }
    return [f"{column} IN ({', '.join(values)})" for column, values in by_column.items() if values] or ["FALSE"]


@dataclass(frozen=True)
class MemoryFilter:
    """Which memories to list. Deleted and withdrawn ones show only when asked for.

    `market` is one part of a regime. `regime` names parts in words instead, as in "uptrend, high volatility".
    """

    kind: MemoryKind | None = None
    status: MemoryStatus | None = None
    symbol: str | None = None
    replayed: bool | None = None
    known_by: date | None = None
    provenance: Provenance | None = None
    regime: str | None = None
    words: str | None = None
    any_word: bool = False
    market: RegimePart | None = None
    but_kinds: tuple[MemoryKind, ...] = ()

    def _sql(self, store: Store) -> tuple[str, list[object]]:
        tests = {
            "kind = ?": self.kind,
            "status = ?": self.status,
            "symbol = ?": self.symbol,
            "(provenance = 'replayed') = ?": self.replayed,
            f"(kind = 'rule' OR known_on <= ? OR {notes.STANDING})": self.known_by and self.known_by.isoformat(),
            "provenance = ?": self.provenance,
            "? IN (trend, volatility, mood)": self.market,
        }
        wanted = {test: value for test, value in tests.items() if value is not None}
        typed, values = _typed_as_sql(store, self.words, self.any_word) if self.words else ("TRUE", [])
        is_asked_for = self.status or MEMORY_ID.search(self.words or "")
        present = [] if is_asked_for else ["status NOT IN ('withdrawn', 'deleted')"]
        named = _regime_tests(self.regime) if self.regime else []
        left_out = [f"kind != '{MemoryKind(kind)}'" for kind in self.but_kinds]
        return " AND ".join([*wanted, typed, *named, *present, *left_out]), [*wanted.values(), *values]


EVERYTHING = MemoryFilter()


def list_memories(
    workspace: Workspace, wanted: MemoryFilter = EVERYTHING, *, limit: int = -1, offset: int = 0
) -> list[Memory]:
    """The memories that match, the trader's own first and then the newest. A `limit` of -1 lists all."""
    (where, values) = wanted._sql(workspace.store)
    order = "ORDER BY provenance = 'replayed', known_on DESC, id DESC"
    page = f"SELECT id FROM memories INDEXED BY memories_as_listed WHERE {where} {order} LIMIT ? OFFSET ?"
    found = records.select(workspace.store, f"id IN ({page}) {order}", *values, limit, offset)
    return [lessons.as_known_on(memory, wanted.known_by) for memory in found] if wanted.known_by else found


def count_memories(workspace: Workspace, wanted: MemoryFilter = EVERYTHING) -> int:
    where, values = wanted._sql(workspace.store)
    return int(workspace.store.value(f"SELECT count(*) FROM memories WHERE {where}", *values))


def search_hindsight(workspace: Workspace, words: str, wanted: MemoryFilter) -> tuple[list[Memory], str | None]:
    """By meaning, within the filter but for its own words. Also returns why Hindsight did not answer, if it did not."""
    bank = workspace.bank
    if bank is None:
        return [], None
    scope = tags.searchable(
        wanted.known_by or workspace.today, wanted.kind, wanted.symbol, own=wanted.replayed is False
    )
    try:
        with bank.unless_slow():
            found = records.by_documents(workspace.store, bank.recall(words[: 2 * LONGEST_SEARCH], scope, bank.timeout))
    except ServiceError as error:
        return [], None if error.status == 404 else str(error)  # a bank that nothing has been sent to yet
    where, values = replace(wanted, words=None, status=MemoryStatus.ACTIVE)._sql(workspace.store)
    numbers = [memory.number for memory in found]
    kept = {
        each.document_id
        for each in records.select(workspace.store, f"id IN ({placeholders(numbers)}) AND {where}", *numbers, *values)
    }
    return [memory for memory in found if memory.document_id in kept][:FROM_HINDSIGHT], None


def get_memory(workspace: Workspace, memory_id: str) -> Memory:
    """By an id such as M-41. Refused if there is none."""
    return records.get(workspace.store, memory_id)


def lesson_of(workspace: Workspace, trade_id: int) -> Memory | None:
    """The lesson of a trade, or None until it has closed. In a tradebook's book, that of its whole position."""
    for lot in trade_queries.find(workspace.store, id=(trade_id,), kind=TradeKind.IMPORTED):
        whole = position_lessons.told_of(workspace.store, lot)
        return records.lesson_of(workspace.store, whole.id) if whole.exit else None
    return records.lesson_of(workspace.store, trade_id)


def synthesis_of(workspace: Workspace, lesson: Memory) -> Synthesis | None:
    found = synthesis.of(workspace.store, lesson)
    if found and not found.sources and workspace.bank is None:
        return Synthesis("")
    return found


def corrections_of(workspace: Workspace, memory: Memory) -> list[Correction]:
    return corrections.history(workspace.store, memory)


def foldings(workspace: Workspace, limit: int, memory: Memory | None = None) -> list[Folding]:
    """The log of consolidation, newest first."""
    return observations.foldings(workspace.store, limit, memory)


def is_kept_from_hindsight(workspace: Workspace, memory: Memory) -> bool:
    """Whether it is one of a whole market's replayed lessons, most of which stay in the journal alone."""
    return outbox.is_surplus(workspace.store, memory)


def recurring_mistakes(workspace: Workspace, book: str = LIVE) -> Summary:
    """The latest summary, as far as the book's date allows. It asks Hindsight nothing."""
    summary = recurring.of(workspace.store, workspace.date_in(books.get(workspace.store, book)))
    bank = workspace.bank
    if summary.notice in ("", recurring.LATER):
        return summary
    return replace(summary, notice=(bank.down or summary.notice) if bank else NOT_CONNECTED)


def list_beliefs(workspace: Workspace, book: str = LIVE) -> list[Belief]:
    """As of the book's date, the best supported first."""
    store = workspace.store
    day = workspace.date_in(books.get(store, book))
    aside = records.set_aside(store)
    scanned = (*setup_rows.current(store), *setups.BUILT_IN)
    found = [each for setup in scanned for each in setup_estimates.of_setup(store, setup.side, setup.label, day, aside)]
    return sorted(found, key=lambda each: -each.count)


def belief_path(workspace: Workspace, belief: Belief, book: str = LIVE) -> dict[date, Belief]:
    store = workspace.store
    return setup_estimates.path(store, belief, workspace.date_in(books.get(store, book)), records.set_aside(store))
