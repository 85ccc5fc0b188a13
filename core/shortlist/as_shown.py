"""Tonight's shortlist as it was last shown, and what the trader has done with each share on it.

Only the list is saved. What was done is read from the book's orders, its skips and its alerts.
"""

import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from pydantic import TypeAdapter, ValidationError

from core.base.errors import Refusal
from core.base.side import Side
from core.desk import choices
from core.market import series
from core.market.candles import Candles
from core.paper import settlement
from core.scan import alerts
from core.scan.alerts import Alert
from core.scan.evening_scan import Scan
from core.scan.readings import IN_A_CHART
from core.shortlist import picks
from core.shortlist.picks import Pick
from core.trading.books import Book
from core.workspace import Workspace

DRAWING_SECONDS = 0.3  # for which the browser is still drawing a page, and needs the processor
AS_JSON = TypeAdapter(tuple[date, list[Pick]])


class Done(StrEnum):
    PLANNED = "planned"
    SKIPPED = "skipped"
    WATCHED = "watched"


@dataclass(frozen=True)
class Shortlist:
    picks: list[Pick]
    done: dict[str, Done]  # by symbol

    def place_of(self, symbol: str) -> int | None:
        """From 0."""
        return next((at for at, pick in enumerate(self.picks) if pick.symbol == symbol), None)

    def next_to_do(self, after: int = -1) -> Pick | None:
        """The first that is still to be decided after that place, and then from the top."""
        rest = [*self.picks[after + 1 :], *self.picks[: max(after, 0)]]
        return next((pick for pick in rest if pick.symbol not in self.done), None)

    @property
    def tally(self) -> str:
        """As in "2 planned, 1 skipped". Empty until something is done."""
        counts = {what: list(self.done.values()).count(what) for what in Done}
        return ", ".join(f"{count} {what}" for what, count in counts.items() if count)


def _newest_day(workspace: Workspace, book: Book) -> date:
    span = series.span(workspace.store)
    return min(span[1] if span else date.max, workspace.last_close(book))


def _saved(workspace: Workspace, book: Book) -> list[Pick]:
    """Empty once a newer candle has come."""
    try:
        day, listed = AS_JSON.validate_json(workspace.store.meta(f"shortlist {book.name}") or "")
    except ValidationError:
        return []
    return listed if day == _newest_day(workspace, book) else []


def _with_what_was_done(workspace: Workspace, book: Book, listed: list[Pick]) -> Shortlist:
    working = settlement.funds(workspace, book).tied_up
    watched = alerts.days_set(workspace, book)
    done = {}
    for pick in listed:
        if pick.traded_as in working:
            done[pick.symbol] = Done.PLANNED
        elif choices.is_skipped(workspace, book, pick.symbol, pick.day):
            done[pick.symbol] = Done.SKIPPED
        elif (pick.symbol, pick.day) in watched:
            done[pick.symbol] = Done.WATCHED
    return Shortlist(listed, done)


def read_shortlist(workspace: Workspace, book: Book) -> Shortlist:
    """As `draw_up` last left it. It scans nothing, and is empty until tonight's has been drawn up."""
    return _with_what_was_done(workspace, book, _saved(workspace, book))


def draw_up(workspace: Workspace, book: Book, scan: Scan) -> Shortlist:
    """Tonight's best, saved for the Desk. A share that has been dealt with keeps its place for the evening."""
    before = read_shortlist(workspace, book)
    listed = [pick for pick in picks.best_of(workspace, book, scan) if pick.symbol not in before.done]
    del listed[picks.MOST - len(before.done) :]
    for at, pick in enumerate(before.picks):
        if pick.symbol in before.done:
            listed.insert(at, pick)
    if listed != before.picks:
        saved = AS_JSON.dump_json((_newest_day(workspace, book), listed))
        workspace.store.set_meta(f"shortlist {book.name}", saved.decode())
    return _with_what_was_done(workspace, book, listed)


def candles_of(workspace: Workspace, pick: Pick) -> Candles:
    """For its small chart."""
    return series.latest(workspace.store, pick.symbol, pick.day, IN_A_CHART)


def watch(workspace: Workspace, book: Book, pick: Pick) -> Alert:
    """Sets an alert for a close beyond tonight's candle, in the direction of the trade."""
    candles = candles_of(workspace, pick)
    when = f"close > {candles.high[-1]:.2f}" if pick.side is Side.LONG else f"close < {candles.low[-1]:.2f}"
    return alerts.add_alert(workspace, pick.symbol, when, book.name)


_preparing = threading.Lock()


def prepare(workspace: Workspace, pick: Pick) -> None:
    """Fits its models in the background, so that the Desk need not wait for them. One share at a time."""

    def fit() -> None:
        with _preparing, suppress(Refusal):  # the Desk will show it
            history = workspace.timeline(pick.symbol).as_of(pick.day)
            history.snapshot()
            history.forecast()

    if not _preparing.locked():
        threading.Timer(DRAWING_SECONDS, fit).start()
