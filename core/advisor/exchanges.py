"""The Advisor: a stored conversation of questions and event reports."""

import json
import re
import textwrap
from dataclasses import dataclass, replace
from datetime import date

from core.advisor import event_advice, glossary, groq_wording, journal_facts, reflections
from core.advisor.journal_facts import Facts
from core.analyst.hypothesis import CITATION
from core.base.errors import Refusal, ServiceError
from core.language import questions, rule_words
from core.market import series
from core.memory import lessons, records
from core.memory.event_reports import Report
from core.memory.lessons import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.paper import open_trades, settlement
from core.teaching import search, statements
from core.teaching.search import MemoryFilter
from core.trade_table.query import Filter
from core.trading import books, trade_rows
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

MOST_RECALLED = 4
REFLECTION_WAIT = 15  # seconds, after which it is finished in the background
ASKING = "what|why|how|was|did|about|tell|told|last|off|you|say|said|show|where|when|all|and|this|than|more|per|each"
SMALL_WORDS = frozenset(f"{rule_words.FILLER}|{ASKING}".split("|"))
WITHHELD = "This answer rested on a memory that has since been marked wrong or removed. Ask again."
NOTHING = (
    "I found nothing on that in your journal or memory. I can tell you how you do by instrument, setup, regime, tag "
    "or period, and what you told me."
)


@dataclass(frozen=True)
class Exchange:
    """A question or an event report, and the Advisor's answer."""

    id: int
    question: str
    lines: list[str]  # which cite memories as [M-41]
    by: str  # "the journal" or "Groq"
    is_thin: bool
    cited: list[str]
    notices: list[str]  # of services that failed
    reflection: str = ""  # Hindsight's own words
    reflection_sources: tuple[str, ...] = ()
    event: str | None = None  # the memory of a reported event
    is_unconfirmed: bool = False  # it reports an event, which is not remembered until the trader confirms it
    reflecting_as_of: str | None = None  # the book's ISO date, while Hindsight's reflection is still to come


def _related(workspace: Workspace, text: str, scope: Filter, today: date, notices: list[str]) -> list[Memory]:
    """What the trader wrote that shares the question's words, or that Hindsight finds near it."""
    own = MemoryFilter(status=MemoryStatus.ACTIVE, known_by=today, replayed=False)
    words = " ".join(word for word in re.findall(r"[\w\u0900-\u0963]{3,}", text.lower()) if word not in SMALL_WORDS)
    wishes = []
    for kind in (MemoryKind.NOTE, MemoryKind.RULE, MemoryKind.EVENT):
        wishes += [replace(own, kind=kind, words=words or "-", any_word=True)]
        wishes += [replace(own, kind=kind, symbol=scope.symbol)] if scope.symbol else []
    found = [memory for wanted in wishes for memory in search.list_memories(workspace, wanted, limit=2 * MOST_RECALLED)]
    if scope == Filter() and not questions.is_about_results(text):
        found += search.list_memories(workspace, replace(own, words=words or "-", any_word=True), limit=MOST_RECALLED)
    near, trouble = search.search_hindsight(workspace, text, replace(own, symbol=scope.symbol))
    notices += filter(None, [trouble])
    return list({memory.number: memory for memory in [*found[: 2 * MOST_RECALLED], *near[:2]]}.values())


def _reflected(workspace: Workspace, text: str, today: date, exchange: Exchange) -> Exchange:
    bank = workspace.bank
    if bank is None or exchange.notices:
        return exchange
    try:
        found = reflections.reflect(workspace.store, bank, text, today, REFLECTION_WAIT)
    except ServiceError as error:
        if error.timed_out:
            return replace(exchange, reflecting_as_of=today.isoformat())
        return replace(exchange, notices=[str(error)])
    return replace(exchange, reflection=found.text, reflection_sources=found.sources)


def _rules_in_force(workspace: Workspace, text: str, today: date, symbol: str | None) -> Exchange:
    found = [
        (memory, rule)
        for memory, rule in statements.standing(workspace, today)
        if symbol is None or rule.symbol in (None, symbol)
    ]
    lines = [f"[{memory.id}] {rule} ({rule.layer})" for memory, rule in found] or ["You have no such rule in force."]
    return Exchange(0, text, lines, "the journal", False, [memory.id for memory, _ in found], [])


def _quoted(workspace: Workspace, memory: Memory) -> str:
    """Whole words. Of a lesson, only the result and what the trader wrote."""
    lines = [memory.text]
    if memory.kind is MemoryKind.OUTCOME and memory.trade_id:
        lines = lessons.in_short(trade_rows.get(workspace.store, memory.trade_id), Outcome.of(memory))
    return " ".join(textwrap.fill(line, 300, max_lines=1, placeholder="…") for line in lines)


def _answered(workspace: Workspace, book: Book, text: str) -> Exchange:
    today = workspace.date_in(book)
    notices = list[str]()

    def scope_of(question: str) -> Filter:
        return questions.scope_of(
            question,
            series.symbols(workspace.store),
            open_trades.known_tags(workspace),
            open_trades.known_setups(workspace),
            today,
        )

    if meaning := glossary.answer(text):
        return Exchange(0, text, [meaning], "the glossary", False, [], [])
    if re.search(r"\b(rules?|niyam)\b", text, re.IGNORECASE):
        return _rules_in_force(workspace, text, today, scope_of(text).symbol)
    scope = scope_of(text)
    for earlier in reversed(conversation(workspace, book.name, 5) if questions.follows_on(text) else []):
        scope = scope.over(scope_of(earlier.question))
        if not questions.follows_on(earlier.question):
            break
    found = (
        journal_facts.about(workspace, book, scope)
        if scope != Filter() or questions.is_about_results(text)
        else Facts()
    )
    if found.lines and (missed := questions.not_understood(text, scope)):
        instead = "it is about all your trades" if scope == Filter() else "this leaves that out"
        found.lines.insert(0, f"I could not narrow this to “{{not_understood}}”, so {instead}.")
        found.values["not_understood"] = missed[0][:40]
    related = _related(workspace, text, scope, today, notices)
    quoted = [f"[{memory.id}] {memory.kind.title()}: {_quoted(workspace, memory)}" for memory in related]
    lines = [*found.filled, *quoted] or [NOTHING]
    by = "the journal"
    exchange = _reflected(workspace, text, today, Exchange(0, text, lines, by, found.is_thin, [], notices))
    if (found.lines or related) and (gateway := workspace.gateway("answers")):
        try:
            exchange = replace(
                exchange, lines=groq_wording.answer(gateway, text, found.lines, found.values, related), by="Groq"
            )
        except ServiceError as failure:
            exchange = replace(exchange, notices=[*exchange.notices, str(failure)])
    return replace(
        exchange, cited=list(dict.fromkeys([*CITATION.findall(" ".join(found.filled)), *(m.id for m in related)]))
    )


def _with_event(exchange: Exchange, memory: Memory) -> Exchange:
    return replace(exchange, cited=[*exchange.cited, memory.id], event=memory.id, is_unconfirmed=False)


def _keep(workspace: Workspace, book: Book, exchange: Exchange, report: Report | None = None) -> Exchange:
    """A report that is still to be confirmed is kept with its exchange, and nowhere else."""
    body = vars(exchange) | ({"report": report.model_dump(mode="json")} if report and exchange.is_unconfirmed else {})
    row = {"book": book.name, "asked_at": workspace.now().isoformat(), "body": json.dumps(body)}
    return replace(exchange, id=workspace.store.insert("exchanges", row))


def _kept(number: int, body: str) -> Exchange:
    kept = json.loads(body)
    kept.pop("report", None)
    return Exchange(**kept | {"id": number, "reflection_sources": tuple(kept["reflection_sources"])})


def _advised(workspace: Workspace, book: Book, text: str, is_confirmed: bool) -> Exchange:
    store = workspace.store
    advice = event_advice.advise(workspace, book, text)
    cited = CITATION.findall(" ".join(advice.lines))
    exchange = Exchange(0, text, advice.lines, "the journal", advice.is_thin, cited, [], is_unconfirmed=True)
    with store.write():
        find = event_advice.remember if is_confirmed else event_advice.remembered
        if memory := find(store, advice.report):
            exchange = _with_event(exchange, memory)
        return _keep(workspace, book, exchange, advice.report)


def ask(
    workspace: Workspace, text: str, book: str = LIVE, *, is_event: bool | None = None, expects_event: bool = False
) -> Exchange:
    """Answers as of the book's date, and keeps the exchange. Refused if the text has no words.

    `is_event=True` is the trader's word that this happened, and it is remembered. Left as None, what reads like a
    report gets advice, and is remembered only by `confirm_event`. With `expects_event`, so does all but a question.
    """
    text = workspace.own_words(text, "question")
    account = books.get(workspace.store, book)
    if not any(char.isalnum() for char in text):
        raise Refusal("Ask in words, such as: how do I do on breakouts in high volatility?")
    settlement.settle(workspace, book)
    if is_event is None:
        is_report = questions.is_report(text, series.symbols(workspace.store))
        if is_report or (expects_event and not questions.is_question(text)):
            return _advised(workspace, account, text, is_confirmed=False)
    elif is_event:
        return _advised(workspace, account, text, is_confirmed=True)
    exchange = _answered(workspace, account, text)
    with workspace.store.write():
        return _keep(workspace, account, exchange)


def confirm_event(workspace: Workspace, exchange_id: int) -> Exchange:
    """Remembers the event that an exchange reported, on the day it was reported. A second call changes nothing."""
    store = workspace.store
    with store.write():
        found = store.run("SELECT book, body FROM exchanges WHERE id = ?", exchange_id).fetchone()
        if found is None:
            raise Refusal(f"There is no answer {exchange_id}. Report the event again.")
        book, body = found
        exchange = _kept(exchange_id, body)
        if exchange.is_unconfirmed:
            report = Report.model_validate(json.loads(body)["report"] | {"book": book})  # it may have been renamed
            exchange = _with_event(exchange, event_advice.remember(store, report))
            store.run("UPDATE exchanges SET body = ? WHERE id = ?", json.dumps(vars(exchange)), exchange_id)
        elif exchange.event is None:
            raise Refusal(f"Answer {exchange_id} is to a question, so there is no event to remember.")
    settlement.settle(workspace, book)
    return exchange


def conversation(workspace: Workspace, book: str = LIVE, limit: int = 20) -> list[Exchange]:
    """A book's latest exchanges, oldest first."""
    store = workspace.store
    found = []
    aside = {f"M-{number}" for number in records.set_aside(store)}
    for number, body in store.rows(
        "SELECT id, body FROM exchanges WHERE book = ? ORDER BY id DESC LIMIT ?", books.get(store, book).name, limit
    ):
        exchange = _kept(number, body)
        if aside & {*exchange.cited, *exchange.reflection_sources}:
            exchange = Exchange(number, exchange.question, [WITHHELD], exchange.by, False, [], [])
        found.append(exchange)
    return found[::-1]
