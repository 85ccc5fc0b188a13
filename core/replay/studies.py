"""A study: the lessons of every signal in an instrument's history, so that memory has precedents on the first day."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.progress import Progress, unreported
from core.base.side import Side
from core.market import calendar, fingerprints, panel, series
from core.market.candles import Candles
from core.memory import confounders, lessons
from core.memory.hindsight import outbox
from core.memory.thesis import Thesis, insert_trade
from core.models.forecast import LEAST_HISTORY
from core.replay import edges, signals, withdrawal, workers
from core.store.connection import Store
from core.technicals import setup_rows, tries
from core.technicals.setups import BUILT_IN, BUILT_IN_NAMES
from core.trading import excursions, trade_rows
from core.trading.trade import STUDY, Trade
from core.workspace import Workspace

BATCH = 100
WORTH_WORKERS = 20  # instruments


@dataclass(frozen=True)
class Studied:
    added: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    sealed: list[str] = field(default_factory=list)  # the setups that were studied only up to the seal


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


@dataclass(frozen=True)
class _Replayed:
    """An instrument's closed trades that are not stored yet, and the candles that they were made on."""

    revision: str | None
    candles: Candles
    trades: list[tuple[Trade, Thesis]]


def _replayed(workspace: Workspace, symbol: str) -> _Replayed:
    """A whole market has too many signals to fit models for, and its edges are those of the usual plan."""
    store = workspace.store
    is_a_market = panel.has_enough_shares(store)
    revision = series.revision(store, symbol)
    line = workspace.timeline(symbol)
    rows = store.run(
        "SELECT decided_on, side, setup, seen_through FROM trades WHERE book = ? AND symbol = ? AND status = 'closed'",
        STUDY,
        symbol,
    )
    ended = {(date.fromisoformat(day), Side(side), setup): date.fromisoformat(left) for day, side, setup, left in rows}
    newest = max(last for _, last in series.spans(store))
    wanted = (*line.saved, *BUILT_IN)
    found = signals.walk(line, last=newest, already_ended=ended, wanted=wanted, with_models=not is_a_market)
    has_events = bool(calendar.select(store, "TRUE"))
    closed = [
        (signal.trade, _with_events(store, signal) if has_events else signal.evidence)
        for signal, _ in found
        if signal.trade.exit
    ]
    return _Replayed(revision, line.candles, closed)


def _keep(
    workspace: Workspace, symbol: str, replayed: _Replayed, sealed: Container[str], progress: Callable[[float], None]
) -> int:
    """`sealed` has the labels of the setups whose results on the sealed dates must not be shown."""
    store = workspace.store
    seal = tries.stored_seal(store) or date.max
    added = 0
    for start in range(0, len(replayed.trades), BATCH):
        with store.write():
            if series.revision(store, symbol) != replayed.revision:
                break
            standing = {*BUILT_IN_NAMES, *(each.label for each in setup_rows.current(store))}
            for trade, evidence in replayed.trades[start : start + BATCH]:
                is_sealed = evidence.setup in sealed and trade.seen_through >= seal
                if evidence.setup in standing and not is_sealed:  # it may have been changed or removed meanwhile
                    added += learn(store, trade, evidence, replayed.candles)
        progress(min((start + BATCH) / len(replayed.trades), 1))
    if series.revision(store, symbol) != replayed.revision:  # its candles changed meanwhile
        return added + _keep(workspace, symbol, _replayed(workspace, symbol), sealed, progress)
    withdrawal.carry_marks(workspace, symbol)
    fingerprints.set_needs_study(store, symbol, False)
    return added


def study(workspace: Workspace, symbols: Sequence[str] = (), progress: Progress = unreported) -> Studied:
    """Learns from each instrument's history, or from every instrument's if none is named.

    Work is saved as it goes, and a second run adds only what is new. A saved setup is studied on the sealed dates only
    once the trader has opened them for it.
    """
    store = workspace.store
    wanted = list(dict.fromkeys(map(workspace.tradable_symbol, symbols))) or series.symbols(store)
    saved = setup_rows.current(store)
    result = Studied(sealed=[setup.label for setup in tries.still_sealed(store, saved)])
    withdrawal.watch_series_of(store, saved)
    withdrawal.follow_the_market(workspace)
    counts = {each.symbol: each.count for each in series.catalogue(store)}
    for symbol in wanted:
        if counts[symbol] < LEAST_HISTORY:
            have = formats.count(counts[symbol], "candle")
            result.skipped[symbol] = f"{symbol} has {have}, and a study needs {LEAST_HISTORY}. Import more."
            fingerprints.set_needs_study(store, symbol, False)
    long_enough = [symbol for symbol in wanted if symbol not in result.skipped]
    walks = workers.each_of(workspace, long_enough, _replayed, is_long=len(long_enough) >= WORTH_WORKERS)
    for position, symbol in enumerate(long_enough):

        def report(share: float, position: int = position, symbol: str = symbol) -> None:
            count = len(long_enough)
            progress((position + share) / count, f"Studying {symbol} ({position + 1} of {count})")

        report(0)
        result.added[symbol] = _keep(workspace, symbol, next(walks), result.sealed, report)
        outbox.leave_out_surplus(store)
    if set(wanted) >= set(series.symbols(store)):
        with store.write():
            opened_meanwhile = set(result.sealed) - {setup.label for setup in tries.still_sealed(store, saved)}
            for setup in saved:
                setup_rows.set_studied(store, setup, setup.label not in opened_meanwhile)
    if edges.edges_are_behind(workspace):
        progress(1, "Comparing each trade with its day's market")
        edges.measure_edges(workspace)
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
