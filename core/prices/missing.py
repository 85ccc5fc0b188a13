"""The days that stored series lack, the trader's word that there was no trading, and holidays past NSE's calendar."""

from collections.abc import Iterable, Sequence
from datetime import date

from core.base import formats
from core.base.caches import by_revision
from core.base.errors import Refusal
from core.market import missing_days, series, trading_days
from core.market.files.dates import LAST_YEAR
from core.market.missing_days import Gap, Sessions
from core.prices import derived
from core.store.connection import Store
from core.workspace import Workspace

HOLIDAYS_KNOWN_THROUGH = trading_days.LAST_KNOWN


@by_revision(lambda store, symbol, _: series.revision(store, symbol), most=4096)
def _gaps(store: Store, symbol: str, sessions: Sessions) -> list[Gap]:
    [days] = series.columns(store, symbol, [])
    return missing_days.find(symbol, days, sessions, trading_days.added_holidays(store, symbol))


def gaps_in(workspace: Workspace, symbol: str) -> list[Gap]:
    """Those that the trader has not answered, oldest first."""
    return _gaps(workspace.store, workspace.known_symbol(symbol), missing_days.sessions(workspace.store))


def answered_gaps(workspace: Workspace, symbol: str) -> list[Gap]:
    """Those on which the trader has said that there was no trading."""
    store, symbol = workspace.store, workspace.known_symbol(symbol)
    answered = trading_days.added_holidays(store, symbol)
    every = missing_days.find(symbol, series.cached(store, symbol).days, missing_days.sessions(store))
    return [gap for gap in every if answered.issuperset(gap.days)]


def gap_at(gaps: list[Gap], day: date) -> Gap | None:
    """A gap is named by any of its days, or by the day of the candle after it."""
    return next((gap for gap in gaps if gap.before < day <= gap.after), None)


def accept_gap(workspace: Workspace, symbol: str, day: date) -> Gap:
    """Says that the instrument did not trade on those days, so that trades go on past them.

    If the gap may be a holiday, that settles it for every series.
    """
    with derived.changing(workspace), workspace.store.write():
        gap = gap_at(gaps_in(workspace, symbol), day)
        if gap is None:
            raise Refusal(f"{workspace.known_symbol(symbol)} lacks no candle on {formats.day(day)}.")
        missing_days.accept(workspace.store, gap)
    return gap


def accept_gaps(workspace: Workspace, gaps: Sequence[Gap]) -> list[Gap]:
    """Like `accept_gap`, for many at once. Returns those that were still open."""
    store = workspace.store
    asked = set(gaps)
    with derived.changing(workspace):
        known = missing_days.sessions(store)
        symbols = sorted({gap.symbol for gap in asked})
        accepted = [gap for symbol in symbols for gap in _gaps(store, symbol, known) if gap in asked]
        with store.write():
            for gap in accepted:
                missing_days.accept(store, gap)
    return accepted


def reopen_gap(workspace: Workspace, gap: Gap) -> None:
    """Takes that answer back."""
    with derived.changing(workspace), workspace.store.write():
        missing_days.reopen(workspace.store, gap)


def list_holidays(workspace: Workspace) -> list[date]:
    """Those that the trader has entered, imported or given as an answer, oldest first."""
    return sorted(trading_days.added_holidays(workspace.store))


def _check_holiday(workspace: Workspace, day: date) -> None:
    if not trading_days.FIRST_KNOWN.year <= day.year <= LAST_YEAR:
        raise Refusal(f"A holiday's year must be from {trading_days.FIRST_KNOWN.year} to {LAST_YEAR}, not {day.year}.")
    if series.any_has(workspace.store, day):
        raise Refusal(f"{formats.day(day)} was no holiday: a stored series has a candle for it. Nothing was added.")


def save_holidays(workspace: Workspace, days: Iterable[date]) -> list[date]:
    """`add_holidays`, for a caller that is inside a change of prices already."""
    known = trading_days.added_holidays(workspace.store)
    new = [day for day in sorted(set(days) - trading_days.WEEKENDS_OPEN) if trading_days.is_open(day, known)]
    for day in new:
        _check_holiday(workspace, day)
        missing_days.add_holiday(workspace.store, day)
    return new


def add_holidays(workspace: Workspace, days: Iterable[date]) -> list[date]:
    """Adds all or none, and returns those that are new. Weekends and known holidays are passed over.

    Refused if a stored series has a candle on one of the days.
    """
    workspace.require_real_prices()
    with derived.changing(workspace), workspace.store.write():
        return save_holidays(workspace, days)


def remove_holiday(workspace: Workspace, day: date) -> None:
    """A trade that went past the day is checked again."""
    with derived.changing(workspace), workspace.store.write():
        if day not in trading_days.added_holidays(workspace.store):
            raise Refusal(f"{formats.day(day)} is not among the holidays that you added.")
        missing_days.remove_holiday(workspace.store, day)
