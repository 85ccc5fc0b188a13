"""Replayed lessons go when the candles that they were learned from change. The next study learns them anew."""

import json
import zlib
from collections.abc import Sequence
from datetime import date

import numpy as np

from core.market import fingerprints, overnight_jumps, panel, series
from core.memory import corrections, records, similar_rows
from core.memory.corrections import Change
from core.memory.records import MemoryStatus
from core.store.connection import Store
from core.technicals import conditions, setup_rows
from core.technicals.definitions import Definition
from core.trading import trade_queries, trade_rows
from core.trading.trade import STUDY, ExitReason, TradeStatus
from core.workspace import Workspace


def _replayed(
    store: Store, *, symbol: str | None = None, setup: str | None = None, since: date | None = None
) -> list[int]:
    return trade_queries.ids(store, book=STUDY, status=TradeStatus.CLOSED, symbol=symbol, setup=setup, since=since)


def first_cut_short(workspace: Workspace, symbol: str) -> date:
    """The day on which replayed trades were closed at a last price that no longer is one, or else date.max."""
    store = workspace.store
    rows = trade_queries.distinct(
        store, "seen_through", book=STUDY, symbol=symbol, status=TradeStatus.CLOSED, exit_reason=ExitReason.LAST_PRICE
    )
    days = {date.fromisoformat(day) for (day,) in rows}
    if days and series.revision(store, symbol):
        days -= {jump.since for jump in overnight_jumps.jumps_in(store, symbol)}
        days -= {series.cached(store, symbol).day(-1)}
    return min(days, default=date.max)


def count_since(store: Store, symbol: str, since: date) -> int:
    return len(_replayed(store, symbol=symbol, since=since))


def _withdraw(store: Store, why: str, ids: list[int]) -> bool:
    lessons = records.select(store, "trade_id IN (SELECT value FROM json_each(?))", json.dumps(ids))
    if not lessons:
        return False
    for lesson in lessons:
        corrections.withdraw(store, lesson)
    similar_rows.remove(store, [lesson.number for lesson in lessons])
    trade_rows.void_replays(store, ids, why)
    return True


def withdraw_since(store: Store, symbol: str, since: date) -> None:
    """Indicators and models look back, so every trade that ended from `since` on goes. Call inside a transaction.

    So do those, in any instrument, of each setup that reads this series.
    """
    if _withdraw(store, "Its candles changed.", _replayed(store, symbol=symbol, since=since)):
        fingerprints.set_needs_study(store, symbol, True)
    for setup in setup_rows.current(store):
        if symbol in setup.other_series and since < date.max:
            _withdraw(store, f"The candles of {symbol} changed.", _replayed(store, setup=setup.label, since=since))
            setup_rows.set_studied(store, setup, False)


def _signals_by_day(workspace: Workspace, setup: Definition) -> dict[str, float]:
    """A number for each day that changes with the shares in which the setup enters or leaves."""
    whole = panel.load(workspace.store, series.symbols(workspace.store))
    names = np.array([zlib.crc32(symbol.encode()) for symbol in whole.symbols.tolist()])
    texts = filter(None, (setup.when, setup.plan.exit_when))
    holds = sum(
        conditions.stored(text).holds_across(whole, workspace.market) * weight for weight, text in enumerate(texts, 1)
    )
    days, which = np.unique(whole.days, return_inverse=True)
    return dict(zip(days.astype(str).tolist(), np.bincount(which, holds * names[whole.owner]).tolist(), strict=True))


def follow_the_market(workspace: Workspace) -> None:
    """Any share can move a rank or breadth, so a setup that reads them loses its lessons from the first day changed."""
    store = workspace.store
    for setup in setup_rows.current(store):
        if setup.reads_the_market and series.symbols(store):
            key = f"signals of {setup.label}"
            then, now = json.loads(store.meta(key) or "{}"), _signals_by_day(workspace, setup)
            with store.write():
                if changed := [day for day in then if then[day] != now.get(day, 0)]:
                    ids = _replayed(store, setup=setup.label, since=date.fromisoformat(min(changed)))
                    _withdraw(store, "The market's shares changed.", ids)
                    setup_rows.set_studied(store, setup, False)
                store.set_meta(key, json.dumps(now))


def withdraw_setup(store: Store, setup: Definition) -> None:
    """For a version that has been replaced or removed. Call inside a transaction."""
    _withdraw(store, "Its setup was changed or removed.", _replayed(store, setup=setup.label))


def watch_series_of(store: Store, saved: Sequence[Definition]) -> None:
    """So that a change to a series that they read is noticed, though nothing is traded in it."""
    with store.write():
        for symbol in set[str]().union(*(each.other_series for each in saved)):
            if not store.value("SELECT 1 FROM fingerprints WHERE symbol = ?", symbol):
                fingerprints.record(store, symbol)


def carry_marks(workspace: Workspace, symbol: str) -> None:
    """A lesson that the trader marked wrong or deleted stays so when the same trade is learned again."""
    store = workspace.store
    with store.write():
        for number, (change, reason) in trade_queries.corrections_to_carry(store, symbol).items():
            lesson = records.lesson_of(store, number)
            if lesson is None or corrections.history(store, lesson):
                continue
            if change == Change.WRONG:
                corrections.set_status(store, lesson, MemoryStatus.WRONG, reason, workspace.now())
                corrections.dismiss(store)
            elif change == Change.DELETED:
                corrections.delete(store, lesson, reason, workspace.now())
