"""A study: the lessons of every signal in an instrument's history, so that memory has precedents on the first day."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.progress import Progress, unreported
from core.base.side import Side
from core.market import calendar, fingerprints, series
from core.market.candles import Candles
from core.memory import confounders, lessons
from core.memory.thesis import Thesis, insert_trade
from core.models.forecast import LEAST_HISTORY
from core.replay import signals, withdrawal
from core.store.connection import Store
from core.technicals import setup_rows
from core.technicals.setups import BUILT_IN_NAMES
from core.timeline import Timeline
from core.trading import excursions, trade_rows
from core.trading.trade import STUDY, Trade
from core.workspace import Workspace

BATCH = 100


@dataclass(frozen=True)
class Studied:
    added: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)


def learn(store: Store, trade: Trade, evidence: Thesis, candles: Candles) -> bool:
    """Keeps a closed, replayed trade with its lesson, unless it is there already. Call inside a transaction."""
    ticket = f"{trade.symbol} {trade.decided_on} {trade.side}"
    if evidence.setup not in BUILT_IN_NAMES:  # of which a day has one a side
        ticket += f" {evidence.setup}"
    if trade_rows.by_ticket(store, STUDY, ticket):
        return False
    saved = insert_trade(store, trade, ticket, evidence)
    lessons.write(store, saved, evidence, excursions.excursion(trade, candles))
    return True


def _with_events(store: Store, signal: signals.Signal) -> Thesis:
    """Its evidence, with the trader's listed events that fell within its holding time."""
    trade = signal.trade
    first = trade.decided_on + ONE_DAY
    coming = calendar.within(store, trade.symbol, first, trade.hold, is_future=trade.product.is_future)
    return replace(signal.evidence, confounders=confounders.found(coming, (), ()))


def _study_one(workspace: Workspace, line: Timeline, progress: Callable[[float], None]) -> int:
    store, symbol = workspace.store, line.instrument.symbol
    rows = store.run(
        "SELECT decided_on, side, setup, seen_through FROM trades WHERE book = ? AND symbol = ? AND status = 'closed'",
        STUDY,
        symbol,
    )
    ended = {(date.fromisoformat(day), Side(side), setup): date.fromisoformat(left) for day, side, setup, left in rows}
    closed = (signal for signal, _ in signals.walk(line, already_ended=ended, saved=line.saved) if signal.trade.exit)
    has_events = bool(calendar.select(store, "TRUE"))
    added = 0
    while batch := list(islice(closed, BATCH)):
        with store.write():
            standing = {*BUILT_IN_NAMES, *(each.label for each in setup_rows.current(store))}
            for signal in batch:
                if signal.evidence.setup not in standing:  # changed or removed since the study began
                    continue
                evidence = _with_events(store, signal) if has_events else signal.evidence
                added += learn(store, signal.trade, evidence, line.candles)
        progress(line.candles.count_through(batch[-1].trade.decided_on) / len(line.candles))
    withdrawal.carry_marks(workspace, symbol)
    return added


def study(workspace: Workspace, symbols: Sequence[str] = (), progress: Progress = unreported) -> Studied:
    """Learns from each instrument's history, or from every instrument's if none is named.

    Work is saved as it goes, and a second run adds only what is new.
    """
    named = [workspace.timeline(symbol).instrument.symbol for symbol in symbols]
    wanted = list(dict.fromkeys(named)) or series.symbols(workspace.store)
    result = Studied()
    saved = setup_rows.current(workspace.store)
    withdrawal.watch_series_of(workspace.store, saved)
    counts = {each.symbol: each.count for each in series.catalogue(workspace.store)}
    for position, symbol in enumerate(wanted):

        def report(share: float, position: int = position, symbol: str = symbol) -> None:
            progress((position + share) / len(wanted), f"Studying {symbol} ({position + 1} of {len(wanted)})")

        report(0)
        if counts[symbol] < LEAST_HISTORY:
            have = formats.count(counts[symbol], "candle")
            result.skipped[symbol] = f"{symbol} has {have}, and a study needs {LEAST_HISTORY}. Import more."
        else:
            result.added[symbol] = _study_one(workspace, workspace.timeline(symbol), report)
        fingerprints.set_needs_study(workspace.store, symbol, False)
    if set(wanted) >= set(series.symbols(workspace.store)):
        with workspace.store.write():
            for each in saved:
                setup_rows.set_studied(workspace.store, each, True)
    return result


def studied(workspace: Workspace) -> dict[str, int]:
    """How many replayed trades each instrument has."""
    sql = "SELECT symbol, count(*) FROM trades WHERE book = ? AND status = 'closed' GROUP BY 1"
    return dict(workspace.store.run(sql, STUDY))


def needing_study(workspace: Workspace) -> list[str]:
    """The instruments whose replayed lessons went when their candles changed, or all if a setup is new."""
    if setup_rows.unstudied(workspace.store):
        return series.symbols(workspace.store)
    return fingerprints.needing_study(workspace.store)
