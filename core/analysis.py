"""One pass of the loop, and how each of its six stages went."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from core.analyst.brief import Brief
from core.analyst.hypothesis import Hypothesis
from core.base import clock, formats
from core.base.errors import Refusal
from core.market import series
from core.memory import records
from core.memory.recall import Link, Recall
from core.memory.records import Memory, MemoryStatus
from core.memory.similar_trades import BaseRate
from core.models.forecast import Forecast
from core.paper import settlement
from core.paper.book_record import BookRecord
from core.timeline import History, Snapshot
from core.trading import books
from core.trading.books import Book
from core.trading.funds import UNTOUCHED, Funds
from core.trading.trade import Trade, TradeStatus
from core.workspace import Workspace


@dataclass(frozen=True)
class Standpoint:
    book: Book | None
    history: History
    source: str
    age: int  # days from the newest candle to the book's date
    is_stale: bool
    today: date  # the book's date
    funds: Funds
    trade: Trade | None  # one that is working in this instrument, or that ended on this candle
    lesson: Memory | None


def standpoint_of(workspace: Workspace, symbol: str, book_name: str, as_of: date | None) -> Standpoint:
    """With `as_of` there is no book, and sizes are for an untouched one of the default capital."""
    if as_of and as_of > workspace.today:
        raise Refusal(f"{formats.day(as_of)} is in the future. Choose a date up to {formats.day(workspace.today)}.")
    timeline = workspace.timeline(symbol)
    symbol = timeline.instrument.symbol
    book = None if as_of else books.get(workspace.store, book_name)
    history = timeline.as_of(min(as_of or date.max, workspace.last_close(book)))
    day = history.day
    today = workspace.date_in(book) if book else as_of or day
    is_stale = clock.is_stale(day, min(today, workspace.last_close(book)))
    trades = settlement.list_trades(workspace, book.name, symbol=symbol, since=day) if book else []
    current = [t for t in trades if t.is_working or (t.exit and t.exit.day >= day)]
    trade = max(current, key=lambda t: (t.is_working, t.id), default=None)
    if book:
        funds = settlement.funds(workspace, book)
    else:
        funds = replace(UNTOUCHED, record=BookRecord.without_trades(workspace, today))
    return Standpoint(
        book=book,
        history=history,
        source=series.source_on(workspace.store, symbol, day),
        age=(today - day).days,
        is_stale=is_stale,
        today=today,
        funds=funds,
        trade=trade,
        lesson=records.lesson_of(workspace.store, trade.id) if trade else None,
    )


class StageStatus(StrEnum):
    """A degraded stage went on with less than it should have had; a skipped one was turned off."""

    DONE = "done"
    PENDING = "pending"
    DEGRADED = "degraded"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Stage:
    """How one of the loop's six stages went, and why."""

    name: str
    status: StageStatus
    reason: str


@dataclass(frozen=True)
class Analysis:
    """One pass of the loop: where it stood, what the analyst was given, and the hypothesis that came of it."""

    standpoint: Standpoint
    brief: Brief
    hypothesis: Hypothesis

    @property
    def snapshot(self) -> Snapshot:
        return self.brief.snapshot

    @property
    def forecast(self) -> Forecast:
        return self.brief.forecast

    @property
    def recall(self) -> Recall:
        return self.brief.recall

    @property
    def base_rate(self) -> BaseRate | None:
        return self.brief.base_rate(self.hypothesis.plan.side)

    @property
    def stages(self) -> list[Stage]:
        return [
            Stage("market", *self._market()),
            Stage("models", StageStatus.DONE, self._models()),
            Stage("recall", *self._recall()),
            Stage("hypothesis", *self._hypothesis()),
            Stage("trade", *self._trade()),
            Stage("reflection", *self._reflection()),
        ]

    def _market(self) -> tuple[StageStatus, str]:
        where = self.standpoint
        if jump := where.history.recent_jump:
            return StageStatus.DEGRADED, f"{jump} Until you say if it was one, these indicators may be wrong."
        age = f" They are {formats.count(where.age, 'day')} old." if where.is_stale else ""
        return StageStatus.DONE, f"Candles to {formats.day(self.snapshot.day)}, from {where.source}.{age}"

    def _models(self) -> str:
        fitted = formats.day(self.forecast.trained_through)
        record = self.forecast.direction_record
        return f"Fitted on candles to {fitted}. Direction is {record}."

    def _recall(self) -> tuple[StageStatus, str]:
        story = self.recall.story
        if not self.recall.is_on:
            return StageStatus.SKIPPED, "Memory is off. Your rules still hold."
        if story.link is Link.OFFLINE:
            return StageStatus.DEGRADED, f"The journal alone. {story.trouble}"
        if story.link is Link.ONLINE:
            return StageStatus.DONE, "The journal and Hindsight."
        return StageStatus.DONE, "The journal. Hindsight is optional, not connected."

    def _hypothesis(self) -> tuple[StageStatus, str]:
        if self.hypothesis.fallback:
            return StageStatus.DEGRADED, f"The built-in analyst answered instead. {self.hypothesis.fallback}"
        if self.hypothesis.analyst == "groq":
            return StageStatus.DONE, "Written by Groq and checked by code."
        return StageStatus.DONE, "The built-in analyst. Groq is optional, not connected."

    def _trade(self) -> tuple[StageStatus, str]:
        trade = self.standpoint.trade
        if trade is None:
            return StageStatus.PENDING, "No order has been placed."
        if trade.exit_reason:
            return StageStatus.DONE, f"Trade {trade.id}: {trade.exit_reason.label}."
        waits_for = "its entry" if trade.status is TradeStatus.PENDING else "its exit"
        return StageStatus.PENDING, f"Trade {trade.id} is waiting for {waits_for}."

    def _reflection(self) -> tuple[StageStatus, str]:
        if lesson := self.standpoint.lesson:
            is_wrong = lesson.status is MemoryStatus.WRONG
            return StageStatus.DONE, "Its lesson is marked wrong." if is_wrong else f"Lesson {lesson.id} is written."
        return StageStatus.PENDING, "No outcome, no lesson: one is written when a trade closes."
