"""The holidays that the trader adds to NSE's calendar, which ends."""

from collections.abc import Iterable
from datetime import date

from core.base import formats
from core.base.errors import Refusal
from core.market import missing_days, series, trading_days
from core.market.files.dates import LAST_YEAR
from core.prices import derived
from core.workspace import Workspace

HOLIDAYS_KNOWN_THROUGH = trading_days.LAST_KNOWN


def list_holidays(workspace: Workspace) -> list[date]:
    """Those that the trader has entered, imported or given as an answer, oldest first."""
    return sorted(trading_days.added_holidays(workspace.store))


def _check(workspace: Workspace, day: date) -> None:
    if not trading_days.FIRST_KNOWN.year <= day.year <= LAST_YEAR:
        raise Refusal(f"A holiday's year must be from {trading_days.FIRST_KNOWN.year} to {LAST_YEAR}, not {day.year}.")
    if series.any_has(workspace.store, day):
        raise Refusal(f"{formats.day(day)} was no holiday: a stored series has a candle for it. Nothing was added.")


def save(workspace: Workspace, days: Iterable[date]) -> list[date]:
    """`add_holidays`, for a caller that is inside a change of prices already."""
    known = trading_days.added_holidays(workspace.store)
    new = [day for day in sorted(set(days) - trading_days.WEEKENDS_OPEN) if trading_days.is_open(day, known)]
    for day in new:
        _check(workspace, day)
        missing_days.add_holiday(workspace.store, day)
    return new


def add_holidays(workspace: Workspace, days: Iterable[date]) -> list[date]:
    """Adds all or none, and returns those that are new. Weekends and known holidays are passed over.

    Refused if a stored series has a candle on one of the days.
    """
    workspace.require_real_prices()
    with derived.changing(workspace), workspace.store.write():
        return save(workspace, days)


def remove_holiday(workspace: Workspace, day: date) -> None:
    """A trade that went past the day is checked again."""
    with derived.changing(workspace), workspace.store.write():
        if day not in trading_days.added_holidays(workspace.store):
            raise Refusal(f"{formats.day(day)} is not among the holidays that you added.")
        missing_days.remove_holiday(workspace.store, day)
