"""The days that stored series lack, and the trader's word that there was no trading on them."""

from collections.abc import Sequence
from datetime import date

from core.base import formats
from core.base.caches import by_revision
from core.base.errors import Refusal
from core.market import missing_days, series
from core.market.missing_days import Gap, Sessions
from core.prices import derived
from core.store.connection import Store
from core.workspace import Workspace


@by_revision(lambda store, symbol, _: series.revision(store, symbol), most=4096)
def _gaps(store: Store, symbol: str, sessions: Sessions) -> list[Gap]:
    [days] = series.columns(store, symbol, [])
    return missing_days.find(symbol, days, sessions, missing_days.without_trading(store, symbol))


def gaps_in(workspace: Workspace, symbol: str) -> list[Gap]:
    """Those that the trader has not answered, oldest first."""
    return _gaps(workspace.store, workspace.known_symbol(symbol), missing_days.sessions(workspace.store))


def answered_gaps(workspace: Workspace, symbol: str) -> list[Gap]:
    """Those on which the trader has said that there was no trading."""
    store, symbol = workspace.store, workspace.known_symbol(symbol)
    answered = missing_days.without_trading(store, symbol)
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
