"""From a question to its reply: read whole or declined, and then given to the part that knows."""

import re
from collections.abc import Callable
from dataclasses import replace

from core.advisor import about_memory, about_trades, from_other_pages, with_groq
from core.advisor.replies import Reply
from core.base import formats
from core.base.errors import Refusal, ServiceError
from core.habits.definition import HabitKind
from core.habits.kinds import KINDS
from core.language.asking import in_words, parser
from core.language.asking.asked import Asked, Known, Topic
from core.market import series
from core.paper import open_trades, order_checks
from core.setups import library
from core.trade_table.query import Answer, Query
from core.trade_table.table import TradeTable
from core.trading import books, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.trade import TradeStatus
from core.workspace import Workspace

PARTS: dict[Topic, Callable[[Workspace, Book, Asked], Reply]] = {
    Topic.HABITS: about_memory.habits,
    Topic.NOTES: about_memory.notes,
    Topic.RULES: about_memory.rules,
    Topic.REVIEW: about_memory.week,
    Topic.OTHER_EXITS: from_other_pages.other_exits,
    Topic.AFTER_SALE: from_other_pages.after_sale,
    Topic.DESK: from_other_pages.verdicts,
    Topic.SCAN: from_other_pages.tonight,
    Topic.OPEN: from_other_pages.positions,
    Topic.SETUP_TEST: from_other_pages.setup_test,
}
NEAREST = {
    Topic.HABITS: "What is my biggest mistake?",
    Topic.RULES: "What are my rules?",
    Topic.REVIEW: "What should I fix this week?",
    Topic.SCAN: "What is worth a look tonight?",
    Topic.FORECAST: "What is worth a look tonight?",
    Topic.OPEN: "What trades do I have open?",
}
WHAT_IT_CAN = "I can tell you about your own trades, habits, notes and rules, test a setup, or give the Desk's verdict."
HINGLISH = re.compile(
    r"[\u0900-\u097f]|\b(kya|kitn[aei]|kais[aei]|kaun\w*|mer[aei]|maine|hai|batao|sabse|raha)\b", re.I
)
MOST_SUGGESTED = 3


def known_in(workspace: Workspace, book: Book) -> Known:
    store = workspace.store
    names = tuple(each.name for each in books.every(store))
    traded = trade_queries.distinct(store, "symbol", book=names, status=trade_queries.NOT_CANCELLED)
    symbols = {*series.symbols(store), *(symbol.partition(" ")[0] for (symbol,) in traded)}
    setups = [*order_checks.known_setups(workspace), *(each.name for each in library.list_setups(workspace).values())]
    return Known(workspace.date_in(book), symbols, list(dict.fromkeys(setups)), open_trades.known_tags(workspace))


def read(workspace: Workspace, book: Book, question: str, earlier: Asked | None) -> tuple[Asked, list[str]]:
    """By Groq where it is set up, and otherwise by the parser. Also returns why Groq failed, if it did."""
    known = known_in(workspace, book)
    parsed = parser.read(question, known, earlier)
    gateway = workspace.gateway("questions")
    wanted = parsed.query.filter
    is_beyond_groqs_form = bool(wanted.number or wanted.when or wanted.week or wanted.quarter or parsed.other_exit)
    if gateway is None or is_beyond_groqs_form or len(question) > parser.LONGEST_QUESTION:
        return parsed, []
    try:
        asked = with_groq.read(gateway, question, known, parsed, earlier)
    except ServiceError as failure:
        return parsed, [f"The parser read it instead. {failure}"]
    return asked if asked.is_understood or not parsed.is_understood else parsed, []


def _count_closed(workspace: Workspace, book: Book) -> int:
    return trade_queries.count(workspace.store, book=book.name, kind=trade_queries.OWN, status=TradeStatus.CLOSED)


def book_with_trades(workspace: Workspace, book: Book) -> Book:
    """The open book or, if nothing has closed there, the one with the most."""
    store = workspace.store
    if _count_closed(workspace, book):
        return book
    return max([book, *books.every(store)], key=lambda each: _count_closed(workspace, each))


def _run(workspace: Workspace, book: Book, query: Query) -> Answer:
    source = book_with_trades(workspace, book)
    return Answer(TradeTable(workspace.store, source.name), replace(query, known_by=workspace.date_in(book)))


def suggestions(workspace: Workspace, book: Book) -> list[str]:
    """Questions that this journal can answer."""
    asked = about_trades.suggested(_run(workspace, book, Query()))
    if symbols := series.symbols(workspace.store):
        asked += [NEAREST[Topic.SCAN], "Would a 2 ATR stop work better than 1.5 for pullbacks?"]
        asked += [f"Should I buy {symbols[-1]}?"]
    return [*asked, NEAREST[Topic.RULES]]


def nearest(workspace: Workspace, book: Book, asked: Asked) -> list[str]:
    """For a question that was declined: itself without what was not understood, and then others."""
    own = NEAREST.get(asked.topic)
    if asked.topic is Topic.TRADES:
        query = asked.query
        own = in_words.query(replace(query, grouping=None, order=None, most=None) if query.fault else query)
        if not parser.read(own, known_in(workspace, book)).is_understood:
            own = None
    elif asked.topic is Topic.HABITS and asked.habit in KINDS:
        own = KINDS[HabitKind(asked.habit)].question
    return list(dict.fromkeys(filter(None, [own, *suggestions(workspace, book)])))[:MOST_SUGGESTED]


def declined(question: str, asked: Asked) -> str:
    if len(question) > parser.LONGEST_QUESTION:
        return f"I can't answer that: it is over {parser.LONGEST_QUESTION} characters. Ask one thing at a time."
    if asked.topic is Topic.FORECAST:
        return f"I can't answer that: nothing here can say what will happen. {WHAT_IT_CAN}"
    if asked.topic is Topic.OTHER:
        return f"I can't answer that. {WHAT_IT_CAN}"
    as_typed = (re.search(re.escape(words), question, re.IGNORECASE) for words in asked.unread)
    named = [f"“{(found[0] if found else words)[:40]}”" for found, words in zip(as_typed, asked.unread, strict=True)]
    return (
        f"I can't answer that: I did not understand {formats.some_of(named, 5)} there, which could change the answer."
    )


def reply_to(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    """For a question that was understood."""
    if asked.topic is Topic.TRADES:
        answer = _run(workspace, book, asked.query)
        other = "" if answer.table.book == book.name else answer.table.book
        reply = about_trades.reply_to(workspace, answer, wants_why=asked.wants_why, book_named=other)
        if symbols := asked.query.filter.symbol:
            about_memory.quote(workspace, about_memory.told_about(workspace, symbols, answer.query.known_by)[:2], reply)
        return reply
    source = book
    if (
        asked.topic in (Topic.HABITS, Topic.NOTES)
        and not book.is_practice
        and not trade_rows.working(workspace.store, book.name)
    ):
        source = book_with_trades(workspace, book)
    try:
        reply = PARTS[asked.topic](workspace, source, asked)
    except Refusal as refusal:
        reply = Reply()
        reply.add(f"I can't answer that. {refusal}")
        return reply
    if source.name != book.name:
        reply.add(f"This is from the book “{source.name}”, since nothing has closed in this one.")
    return reply
