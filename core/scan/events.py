"""The trader's list of dated events, and the warnings that it gives."""

from collections.abc import Sequence
from datetime import date

from core.base.errors import Refusal, RefusalCode
from core.market import event_dates, series
from core.market.event_dates import Event
from core.market.files import events as event_files
from core.market.files.dates import FIRST_YEAR, LAST_YEAR, DateOrder
from core.market.files.sheets import PriceFile
from core.market.instruments import canonical
from core.workspace import Workspace

LONGEST_TITLE = 120


def list_events(workspace: Workspace, since: date = date.min) -> list[Event]:
    """The events on or after a day, soonest first."""
    return event_dates.select(workspace.store, "day >= ?", since.isoformat())


def _checked(workspace: Workspace, day: date, title: str, symbol: str | None) -> Event:
    title = " ".join(workspace.own_words(title, "event").split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise Refusal(f"An event needs a name of up to {LONGEST_TITLE} characters, such as Results or RBI policy.")
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise Refusal(f"An event's year must be from {FIRST_YEAR} to {LAST_YEAR}, not {day.year}.")
    return Event(day, title, canonical(symbol) if symbol else None)


def remove_event(workspace: Workspace, event_id: int) -> None:
    """Refuses an id that no event has."""
    with workspace.store.write():
        if not (0 < event_id < 2**63 and workspace.store.run("DELETE FROM events WHERE id = ?", event_id).rowcount):
            raise Refusal(f"There is no event {event_id}.", RefusalCode.NOT_FOUND)


def add_event(
    workspace: Workspace, day: date, title: str, symbol: str | None = None, *, replacing: int | None = None
) -> None:
    """With no symbol it concerns the whole market."""
    event = _checked(workspace, day, title, symbol)
    with workspace.store.write():
        if replacing is not None:
            remove_event(workspace, replacing)
        event_dates.add(workspace.store, event)


def import_events(workspace: Workspace, files: Sequence[PriceFile], dates: DateOrder | None = None) -> int:
    """All or nothing. Returns how many were new."""
    known = {*series.symbols(workspace.store), *series.watchlist(workspace.store)}
    return save_events(workspace, event_files.read(files, dates, known))


def save_events(workspace: Workspace, read: Sequence[Event]) -> int:
    """Long titles are cut short. Returns how many were new."""
    events = [_checked(workspace, event.day, event.title[:LONGEST_TITLE], event.symbol) for event in read]
    with workspace.store.write():
        return sum(event_dates.add(workspace.store, event) for event in events)
