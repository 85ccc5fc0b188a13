"""The warnings on a ticket, and the trader's own record with its tags and its reason."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta

from core.base import formats
from core.base.caches import by_revision
from core.habits import memories, warning
from core.habits.definition import TAG, WAYS_IN, HabitKind
from core.memory import notes, reasons, rules
from core.memory.handling_words import made_or_lost
from core.memory.notes import Note
from core.memory.records import Memory
from core.paper import change_checks, order_checks
from core.paper.change_checks import Concerns
from core.paper.order_checks import Order
from core.store.connection import Store
from core.trade_table import track_record
from core.trade_table.filters import Filter
from core.trade_table.query import Answer, Query
from core.trade_table.table import TradeTable
from core.trading import books
from core.trading.books import Book
from core.trading.entry_rules import Situation
from core.trading.trade import LIVE, Trade
from core.workspace import Workspace

UNCHECKED, ANSWERED = "unchecked_rule", "your_answer"
FRESH = timedelta(days=7)


def _unchecked(standing: list[Memory], at: Situation) -> Iterator[warning.HabitWarning]:
    for memory in standing:
        rule = rules.Rule.of(memory)
        if why := rules.why_unchecked(rule, at):
            yield warning.HabitWarning(UNCHECKED, memory.id, f"{why}, so check this rule yourself:", str(rule))


def _answered(store: Store, today: date, symbol: str, such: set[str]) -> list[warning.HabitWarning]:
    """The latest answer to a reflection on such a trade or on this share, or else a new one that fits any order."""
    answers = notes.answers(store, today)
    fitting = [each for each in answers if Note.of(each).about in such or each.symbol == symbol]
    of_an_entry = {kind.name for kind in reasons.KINDS} | {kind.value for kind in WAYS_IN}
    general = [
        each
        for each in answers
        if today - each.known_on <= FRESH and Note.of(each).about not in of_an_entry
        if not Note.of(each).about.startswith(TAG)
    ]
    return [warning.HabitWarning(ANSWERED, each.id, notes.reminder(each), "") for each in (fitting or general)[:1]]


def concerns_of(
    workspace: Workspace,
    book: Book,
    order: Trade,
    standing: list[Memory],
    at: Situation,
    tags: Iterable[str],
    *,
    reason: str = "",
    is_advised: bool = False,
) -> Concerns:
    """The rules that a drafted order breaks, the habits that it repeats, and what the trader said of such orders."""
    at = replace(at, reasons=frozenset(kind.name for kind in reasons.of(reason, tags)))
    breaches = rules.breaches(standing, at, order.quantity, "Lower the quantity")
    habits = memories.that_warn(workspace.store, book.name, workspace.date_in(book))
    warnings = warning.for_order(
        habits, book.name, at, order.quantity, tags, breaks_a_rule=bool(breaches), is_advised=is_advised
    )
    such = {*at.reasons, *(each.name for each in warnings)}
    warnings += [*_answered(workspace.store, workspace.date_in(book), order.symbol, such), *_unchecked(standing, at)]
    return Concerns(warnings, breaches, f"order {order.symbol} {order.side}", order)


def with_own_words(workspace: Workspace, book: Book, concerns: Concerns, reason: str) -> Concerns:
    shown = {each.memory_id for each in concerns.warnings}
    alike = [each for each in change_checks.own_words_warning(workspace, book, reason) if each.memory_id not in shown]
    return replace(concerns, warnings=concerns.warnings + alike)


def check_order(workspace: Workspace, order: Order, book: str = LIVE) -> Concerns:
    """The warnings and broken rules that an order would meet. Refused if its levels make no sense."""
    account = books.get(workspace.store, book)
    trade = order_checks.draft(workspace, account, order)
    assert trade.stop
    standing, at = order_checks.rules_for(workspace, account, trade, abs(trade.cost - trade.stop))
    tags = order_checks.clean_tags(workspace, order.tags)
    concerns = concerns_of(workspace, account, trade, standing, at, tags, reason=order.reason)
    return with_own_words(workspace, account, concerns, order.reason)


def usual_quantity(concerns: Concerns, lot: int) -> int | None:
    """The trader's usual size at this order's levels, if its warning is about size. None if that is under a lot."""
    shown, order = concerns.first_habit, concerns.outcome
    if not (shown and shown.habit and shown.habit.kind is HabitKind.OVERSIZED and order and order.stop):
        return None
    share = warning.usual_share(shown.habit, order.cost * order.quantity, abs(order.cost - order.stop) * order.quantity)
    return int(order.quantity * share) // lot * lot or None


def _book_revision(store: Store, book: str, *_: object) -> Hashable:
    return store.identity, memories.changes(store, book)


@by_revision(_book_revision, most=2)
def _table(store: Store, book: str) -> TradeTable:
    return TradeTable(store, book)


@by_revision(_book_revision, most=64)
def _record(store: Store, book: str, tag: str) -> str:
    figures = Answer(_table(store, book), Query(Filter(tag=(tag,)))).figures
    if figures is None:
        return ""
    if figures.count == 1:
        return f"Your one trade tagged {tag} {made_or_lost(figures.net)}."
    won = round(figures.won.mean * figures.count)
    winners = formats.number(won, 0) if won else "none"
    return f"Your {formats.number(figures.count, 0)} trades tagged {tag} {made_or_lost(figures.net)}; {winners} won."


def own_record(workspace: Workspace, book: Book, tags: Iterable[str], reason: str = "") -> list[str]:
    """A sentence for each tag and the kind of reason, where the book has closed trades in it."""
    store = workspace.store
    if not memories.changes(store, book.name):
        return []
    said = [line for tag in tags if (line := _record(store, book.name, tag))]
    record = track_record.for_reason(_table(store, book.name), reason, (), workspace.date_in(book))
    return [*said, str(record)] if record else said
