"""What is derived follows its source: replayed lessons, shadows, a tradebook's matching and the trader's own trades.

Every change to prices goes through `changing`. One that was cut short is followed up when the profile is next opened.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from core.base import formats
from core.market import fingerprints, series
from core.memory import observations
from core.paper import contradictions, event_outcomes, settlement
from core.replay import withdrawal
from core.trading import handling_rows, trade_queries
from core.trading.trade import TradeKind
from core.workspace import Workspace


def _follow_one(workspace: Workspace, symbol: str) -> None:
    from core.tradebook import book_trades  # slow to load, and every command comes by this module

    store = workspace.store
    since = fingerprints.changed_since(store, symbol)
    withdrawal.withdraw_since(store, symbol, min(since, withdrawal.first_cut_short(workspace, symbol)))
    contradictions.check_since(workspace, symbol, since)
    event_outcomes.forget_since(store, symbol, since)
    handling_rows.check_again(store, symbol)
    if series.revision(store, symbol):  # when a series is removed, the trades that it settled stay as they are
        book_trades.match_again(workspace, symbol, since)
    fingerprints.record(store, symbol)


def follow_prices(workspace: Workspace) -> None:
    """Withdraws, redoes or flags whatever rests on a series that has changed. Quick when none has."""
    outdated = fingerprints.outdated(workspace.store)
    for symbol in outdated:
        with workspace.store.write():
            _follow_one(workspace, symbol)
    if outdated:
        observations.consolidate(workspace.store)


@contextmanager
def changing(workspace: Workspace) -> Iterator[None]:
    """Holds the lock on prices. Afterwards, what rests on them follows, and every book is settled."""
    store = workspace.store
    with series.changing(store):
        for symbol in fingerprints.unrecorded(store, trade_queries.traded_series(store)):
            with store.write():
                fingerprints.record(store, symbol)
        yield
        follow_prices(workspace)
        with store.write():  # a plan that waited for a candle, or at a missing day, may now go on
            handling_rows.check_running_plans_again(store)
    settlement.settle_all(workspace)


@dataclass(frozen=True)
class Dependants:
    """What rests on some candles, and so what a change to them will touch."""

    lessons: int
    shadows: int
    trades: list[int]  # the trader's own
    tradebook_trades: int
    is_removal: bool = False

    @property
    def lines(self) -> list[str]:
        lessons, shadows = formats.count(self.lessons, "replayed lesson"), formats.count(self.shadows, "shadow")
        if self.is_removal:
            counted = {f"{lessons} will be withdrawn.": self.lessons, f"{shadows} will wait for prices.": self.shadows}
            return [line for line, count in counted.items() if count]
        said = []
        if self.lessons:
            said.append(f"{lessons} will be withdrawn, and learned again from the candles that remain.")
        if self.shadows:
            said.append(f"{shadows} will be run again.")
        if self.tradebook_trades:
            said.append(f"{formats.count(self.tradebook_trades, 'trade')} from your tradebook will be matched again.")
        if self.trades:
            names = formats.some_of([str(number) for number in self.trades], 8)
            said.append(
                f"Your {'trades' if self.trades[1:] else 'trade'} {names} will be checked. If the candles then give "
                "another result, you choose which stands."
            )
        return said


def resting_on(workspace: Workspace, first_days: Mapping[str, date]) -> Dependants:
    """`first_days` gives, for each symbol, the first day whose candle would change."""
    store = workspace.store
    lessons = imported = 0
    planned = []
    for symbol, first in first_days.items():
        lessons += withdrawal.count_since(store, symbol, first.replace(day=1))  # fingerprints are by the month
        planned += trade_queries.resting_on(store, symbol, first)
        imported += trade_queries.count(
            store, symbol=symbol, kind=TradeKind.IMPORTED, status=trade_queries.NOT_CANCELLED, since=first
        )
    own = sorted(trade.id for trade in planned if trade.kind is not TradeKind.SHADOW)
    return Dependants(lessons, len(planned) - len(own), own, imported)
