"""Answers on the trader's exits, from the Journal's own review of them."""

from core.advisor.replies import Reply, Table
from core.base import formats
from core.journal import exit_review
from core.journal.exit_review import ExitReview
from core.language.asking.asked import Asked
from core.trading.books import Book
from core.workspace import Workspace

MOST_ROWS = 5


def _opening(workspace: Workspace, book: Book, asked: Asked) -> tuple[Reply, ExitReview]:
    reply, review = Reply(), exit_review.read_exits(workspace, book.name, asked.query.filter)
    reply.link("Other exits", "journal", view="exits")
    if not len(review.positions):
        reply.add(f"The book {book.name} has no {'such ' if asked.query.filter.given else ''}position to look at.")
    return reply, review


def other_exits(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, review = _opening(workspace, book, asked)
    if not len(review.positions):
        return reply
    if asked.other_exit:
        reply.add(*review.answer(review.under(asked.other_exit, ignores_real_exits=asked.ignores_real_exits)))
        return reply
    ranked = sorted(review.grid, key=lambda cell: -cell.difference)
    reply.add(*review.answer(ranked[0], tries=len(ranked)))
    if review.can_be_checked:
        reply.add(f"That is the best of {len(ranked)} stops and targets. {exit_review.HINDSIGHT}")
        rows = [
            [exit_review.rule_in_words(cell.plan, ignores_real_exits=False), formats.gain(cell.difference)]
            for cell in ranked[:MOST_ROWS]
        ]
        reply.table = Table(["With", "Difference"], rows)
    return reply


def after_sale(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, review = _opening(workspace, book, asked)
    reply.add(*(str(after) for days in exit_review.DAYS_AFTER if (after := review.after_sale(days))))
    if not reply.lines:
        reply.add("No stored prices go on past those sales, so I cannot say.")
    return reply
