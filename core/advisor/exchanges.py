"""The Advisor: a stored conversation of questions and event reports."""

import json
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from pydantic import TypeAdapter

from core.advisor import answering, event_advice, glossary, hindsight_answers, with_groq
from core.advisor.replies import Link, Reply, Table
from core.analyst.hypothesis import CITATION
from core.base.errors import Refusal, RefusalCode, ServiceError
from core.language import reports
from core.language.asking import in_words, parser
from core.language.asking.asked import Asked, Topic
from core.market import series
from core.memory import records
from core.memory.event_reports import Report
from core.memory.records import Memory
from core.paper import settlement
from core.settings import LONGEST_TEXT
from core.technicals import conditions
from core.trade_table.query import Query
from core.trading import books
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

REFLECTION_WAIT = 15  # seconds, after which it is finished in the background
REFLECTED_ON = (Topic.TRADES, Topic.HABITS, Topic.NOTES)
WITHHELD = "This answer rested on a memory that has since been marked wrong or removed. Ask again."


@dataclass(frozen=True)
class Exchange:
    """A question or an event report, and the Advisor's answer."""

    id: int
    question: str
    lines: list[str]  # which cite memories as [M-41]
    by: str = "the journal"  # or another page, or "Groq"
    is_thin: bool = False
    cited: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # of services that failed
    reflection: str = ""  # Hindsight's own words
    reflection_sources: tuple[str, ...] = ()
    event: str | None = None  # the memory of a reported event
    is_unconfirmed: bool = False  # it reports an event, which is not remembered until the trader confirms it
    reflecting_as_of: str | None = None  # the book's ISO date, while Hindsight's reflection is still to come
    understood: bool = True  # False if it declined to answer
    reading: str = ""  # the question as it was understood
    asked: Asked | None = None  # and the same, typed
    table: Table | None = None
    trades: list[int] = field(default_factory=list)  # the latest of those behind it
    links: list[Link] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)  # the nearest questions that can be answered
    direction: int = 0  # of the price in a reported event: 1, -1, or 0 if unknown

    @property
    def as_json(self) -> dict[str, Any]:
        return dict(_JSON.dump_python(self, mode="json"))


_JSON = TypeAdapter(Exchange)


def _reflected(workspace: Workspace, text: str, today: date, exchange: Exchange) -> Exchange:
    bank = workspace.bank
    if bank is None or exchange.notices:
        return exchange
    try:
        found = hindsight_answers.reflect(workspace.store, bank, text, today, REFLECTION_WAIT)
    except ServiceError as error:
        if error.timed_out:
            return replace(exchange, reflecting_as_of=today.isoformat())
        return replace(exchange, notices=[str(error)])
    return replace(exchange, reflection=found.text, reflection_sources=found.sources)


def _reworded(workspace: Workspace, reply: Reply, exchange: Exchange) -> Exchange:
    """A question in Hindi or Hinglish is answered in it, where Groq can."""
    gateway = workspace.gateway("answers")
    if not (gateway and "figure" in reply.values and answering.HINGLISH.search(exchange.question)):
        return exchange
    try:
        lines = with_groq.reword(gateway, exchange.question, reply.lines, reply.values, reply.memories)
    except ServiceError as failure:
        return replace(exchange, notices=[*exchange.notices, str(failure)])
    return replace(exchange, lines=lines, by="Groq")


def _of(question: str, reply: Reply) -> Exchange:
    return Exchange(
        id=0,
        question=question,
        lines=reply.filled,
        by=reply.by,
        is_thin=reply.is_thin,
        cited=list(dict.fromkeys(CITATION.findall(" ".join(reply.filled)))),
        notices=reply.notices,
        table=reply.table,
        trades=reply.trades,
        links=reply.links,
    )


def _replied(workspace: Workspace, book: Book, text: str, asked: Asked, notices: list[str]) -> Exchange:
    if not asked.is_understood:
        nearest = answering.nearest(workspace, book, asked)
        lines = [answering.declined(text, asked)]
        return Exchange(0, text, lines, notices=notices, understood=False, suggestions=nearest)
    reply = answering.reply_to(workspace, book, asked)
    exchange = replace(_of(text, reply), reading=in_words.reading(asked), asked=replace(asked, subject=reply.subject))
    if asked.topic in REFLECTED_ON:
        exchange = _reflected(workspace, text, workspace.date_in(book), exchange)
    return _reworded(workspace, reply, replace(exchange, notices=[*notices, *exchange.notices]))


def _answered(workspace: Workspace, book: Book, text: str) -> Exchange:
    if meaning := glossary.answer(text):
        return Exchange(0, text, [meaning], by="the glossary", reading="What a term means")
    earlier = next((each.asked for each in reversed(conversation(workspace, book.name, 3)) if each.asked), None)
    return _replied(workspace, book, text, *answering.read(workspace, book, text, earlier))


def _with_event(exchange: Exchange, memory: Memory) -> Exchange:
    return replace(exchange, cited=[*exchange.cited, memory.id], event=memory.id, is_unconfirmed=False)


def _keep(workspace: Workspace, book: Book, exchange: Exchange, report: Report | None = None) -> Exchange:
    """A report that is still to be confirmed is kept with its exchange, and nowhere else."""
    body = exchange.as_json | ({"report": report.model_dump(mode="json")} if report and exchange.is_unconfirmed else {})
    row = {"book": book.name, "asked_at": workspace.now().isoformat(), "body": json.dumps(body)}
    with workspace.store.write():
        return replace(exchange, id=workspace.store.insert("exchanges", row))


def _kept(number: int, body: str) -> Exchange:
    return replace(_JSON.validate_json(body), id=number)


def _advised(workspace: Workspace, book: Book, text: str, is_confirmed: bool, direction: int | None = None) -> Exchange:
    store = workspace.store
    reply, report = event_advice.advise(workspace, book, text, direction)
    exchange = replace(_of(text, reply), is_unconfirmed=True, direction=report.direction)
    with store.write():
        find = event_advice.remember if is_confirmed else event_advice.remembered
        if memory := find(store, report):
            exchange = _with_event(exchange, memory)
        return _keep(workspace, book, exchange, report)


def ask(
    workspace: Workspace, text: str, book: str = LIVE, *, is_event: bool | None = None, expects_event: bool = False
) -> Exchange:
    """Answers as of the book's date, and keeps the exchange. What it cannot read whole, it declines.

    `is_event=True` is the trader's word that this happened, and it is remembered. Left as None, what reads like a
    report gets advice, and is remembered only by `confirm_event`. With `expects_event`, so does all but a question.
    """
    if len(text) > LONGEST_TEXT and not is_event:
        text, is_event = f"{text[: parser.LONGEST_QUESTION]}…", False
    text = workspace.own_words(text, "question")
    account = books.get(workspace.store, book)
    if not any(char.isalnum() for char in text):
        if is_event:
            raise Refusal("Say what happened in words, such as: RBI hiked, Bank Nifty gapped down, I am long.")
        return _replied(workspace, account, text, Asked(Topic.OTHER), [])
    if is_event is None:
        is_report = reports.is_report(text, series.symbols(workspace.store))
        if is_report or (expects_event and not reports.is_question(text)):
            return _advised(workspace, account, text, is_confirmed=False)
    elif is_event:
        return _advised(workspace, account, text, is_confirmed=True)
    return _keep(workspace, account, _answered(workspace, account, text))


def ask_query(workspace: Workspace, query: Query, book: str = LIVE) -> Exchange:
    """Answers a question whose reading the trader has changed, and keeps the exchange."""
    if query.fault:
        raise Refusal(f"That cannot be answered: {query.fault}.")
    if query.filter.when:
        conditions.parse(query.filter.when)  # which refuses what it cannot read
    account = books.get(workspace.store, book)
    exchange = _replied(workspace, account, in_words.query(query), Asked(Topic.TRADES, query), [])
    return _keep(workspace, account, exchange)


def ask_event(workspace: Workspace, text: str, direction: int, book: str = LIVE) -> Exchange:
    """Advises on a report again, with the price moving up (1) or down (-1). It is remembered by `confirm_event`."""
    account = books.get(workspace.store, book)
    return _advised(workspace, account, workspace.own_words(text, "question"), is_confirmed=False, direction=direction)


def confirm_event(workspace: Workspace, exchange_id: int) -> Exchange:
    """Remembers the event that an exchange reported, on the day it was reported. A second call changes nothing."""
    store = workspace.store
    with store.write():
        found = store.run("SELECT book, body FROM exchanges WHERE id = ?", exchange_id).fetchone()
        if found is None:
            raise Refusal(f"There is no answer {exchange_id}. Report the event again.", RefusalCode.NOT_FOUND)
        book, body = found
        exchange = _kept(exchange_id, body)
        if exchange.is_unconfirmed:
            report = Report.model_validate(json.loads(body)["report"] | {"book": book})  # it may have been renamed
            exchange = _with_event(exchange, event_advice.remember(store, report))
            store.run("UPDATE exchanges SET body = ? WHERE id = ?", json.dumps(exchange.as_json), exchange_id)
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
            exchange = Exchange(number, exchange.question, [WITHHELD], exchange.by)
        found.append(exchange)
    return found[::-1]
