"""Reading and correcting Hindsight's summary of the trader's recurring mistakes."""

from dataclasses import replace

from core.memory.hindsight import recurring
from core.memory.hindsight.recurring import Summary
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace

NOT_CONNECTED = "The summary needs Hindsight, with a language model. Set both up on Settings."


def recurring_mistakes(workspace: Workspace, book: str = LIVE) -> Summary:
    """The latest summary, as far as the book's date allows. It asks Hindsight nothing."""
    summary = recurring.of(workspace.store, workspace.date_in(books.get(workspace.store, book)))
    bank = workspace.bank
    if summary.notice in ("", recurring.LATER):
        return summary
    return replace(summary, notice=(bank.down or summary.notice) if bank else NOT_CONNECTED)


def mark_summary_wrong(workspace: Workspace, reason: str) -> None:
    """Hides the summary. Hindsight is given the reason when it writes the next. Refused without one."""
    recurring.mark_wrong(workspace.store, workspace.own_words(reason, "reason"))


def restore_summary(workspace: Workspace) -> None:
    """Shows again a summary that was marked wrong."""
    recurring.restore(workspace.store)
