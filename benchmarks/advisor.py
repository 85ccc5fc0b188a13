"""An answer and a weekly review, over 10,000 trades."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import core
from app.review_page import review_html
from benchmarks import trading
from benchmarks.measure import Result, seconds

QUESTIONS = (
    "What was my P&L in FY 2024-25?",
    "Which month was my worst?",
    "How do I do on breakouts on Mondays, excluding SHARE3?",
    "How do I do on the trade right after a loss?",
    "What is my max drawdown?",
    "What was my best trade?",
    "What is my biggest mistake?",
    "What did I write after my last SHARE0 trade?",
)


def _answer(workspace: core.Workspace, question: str) -> None:
    assert core.ask(workspace, question).understood, question


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = core.open_workspace(home=folder)
    trading.fill_a_book(workspace, trading.store_instruments(workspace))
    week = core.read_journal(workspace).trades["exit_date"].max().date()
    core.journal.read_habits(workspace)

    def review() -> None:
        assert "<svg" in review_html(core.journal.read_review(workspace, week=week))

    slowest = max(seconds(partial(_answer, workspace, question), 5) for question in QUESTIONS)
    yield Result(f"An answer over 10,000 trades; slowest of {len(QUESTIONS)}", slowest / b, 5, "B")
    yield Result("A week's review of them, as a page", seconds(review, 5) / b, 10, "B")
