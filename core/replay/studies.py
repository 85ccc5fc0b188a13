"""A study: the lessons of every signal in an instrument's history, so that memory has precedents on the first day."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

import numpy as np

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.garbage import collecting_seldom
from core.base.progress import Progress, unreported
from core.base.side import Side
from core.market import event_dates, fingerprints, panel, series
from core.memory import confounders, observations
from core.memory.confounders import Confounder
from core.memory.hindsight import outbox
from core.models.forecast import LEAST_HISTORY
from core.replay import edges, learning, seal_and_tries, signals, withdrawal, workers
from core.replay.learning import Learned
from core.store.connection import Store
from core.technicals import setup_rows
from core.technicals.definitions import Definition
from core.technicals.setups import BUILT_IN, BUILT_IN_NAMES
from core.trading import trade_queries, trade_rows
from core.trading.trade import STUDY, TradeStatus
from core.workspace import Workspace

BATCH = 5000  # lessons in a transaction: an order never waits long, and the indexes are not rewritten often
WORTH_WORKERS = 20  # instruments


@dataclass(frozen=True)
class Studied:
    added: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    sealed: list[str] = field(default_factory=list)  # the setups that were studied only up to the seal


def _events(store: Store, symbol: str, decided_on: date, hold: int, is_future: bool) -> tuple[Confounder, ...]:
    """The trader's listed events that fell within a trade's holding time."""
    return confounders.found(event_dates.within(store, symbol, decided_on + ONE_DAY, hold, is_future=is_future), (), ())


def _already_ended(store: Store, symbol: str) -> signals.Ended:
    columns = "side", "setup", "decided_on", "seen_through"
    rows = trade_queries.distinct(store, *columns, book=STUDY, symbol=symbol, status=TradeStatus.CLOSED)
    ended: dict[tuple[Side, str], dict[date, date]] = defaultdict(dict)
    for side, setup, day, left in rows:
        ended[Side(side), setup][date.fromisoformat(day)] = date.fromisoformat(left)
    return ended


@dataclass(frozen=True)
class _Prices:
    """Read once, for the walk and for the edges, and handed to a worker."""

    revision: str | None
    member: panel.Member

    @classmethod
    def of(cls, store: Store, symbol: str) -> "_Prices":
        return cls(series.revision(store, symbol), panel.member_of(store, symbol))


@dataclass(frozen=True)
class _Replayed:
    """An instrument's lessons that are not stored yet, and the revision of the candles that they were made on."""

    revision: str | None
    learned: list[Learned]


@dataclass(frozen=True)
class _Study:
    newest: date  # of all the stored candles
    with_models: bool
    has_events: bool

    def __call__(self, workspace: Workspace, prices: _Prices) -> _Replayed:
        store, symbol = workspace.store, prices.member.instrument.symbol
        line = workspace.timeline_of(prices.member)
        events = partial(_events, store, symbol) if self.has_events else None
        walk = signals.Walk(line, max(self.newest, line.candles.day(-1)), self.with_models, events=events)
        replays = walk.replays((*line.saved, *BUILT_IN), ended=_already_ended(store, symbol))
        return _Replayed(prices.revision, [replay.trade for replay in replays if replay.trade])


def _keep(workspace: Workspace, by_symbol: Mapping[str, _Replayed], sealed: Container[str]) -> dict[str, int]:
    """Returns how many lessons each gained, leaving out any whose candles changed meanwhile.

    `sealed` has the labels of the setups whose results on the sealed dates must not be shown.
    """
    store, added, new = workspace.store, {}, []
    with store.in_bulk(), store.write():
        seal = seal_and_tries.stored_seal(store) or date.max
        # A setup may have been changed or removed meanwhile, and another process may be studying too.
        standing = {*BUILT_IN_NAMES, *(setup.label for setup in setup_rows.current(store))}
        for symbol, replayed in by_symbol.items():
            if series.revision(store, symbol) == replayed.revision:
                known = trade_rows.replayed_tickets(store, symbol)
                unsealed = (each for each in replayed.learned if each.setup not in sealed or each.ended_on < seal)
                its = [each for each in unsealed if each.setup in standing and each.ticket not in known]
                added[symbol] = len(its)
                new += its
        learning.keep(store, new)
        for symbol in added:
            withdrawal.carry_marks(workspace, symbol)
            fingerprints.set_needs_study(store, symbol, False)
        outbox.leave_out_surplus(store)
    return added


@collecting_seldom()
def study(workspace: Workspace, symbols: Sequence[str] = (), progress: Progress = unreported) -> Studied:
    """Learns from each instrument's history, or from every instrument's if none is named.

    Work is saved as it goes, and a second run adds only what is new. A saved setup is studied on the sealed dates only
    once the trader has opened them for it.
    """
    store = workspace.store
    wanted = list(dict.fromkeys(map(workspace.tradable_symbol, symbols))) or series.symbols(store)
    saved = setup_rows.current(store)
    result = Studied(sealed=[setup.label for setup in seal_and_tries.still_sealed(store, saved)])
    withdrawal.watch_series_of(store, saved)
    withdrawal.follow_the_market(workspace)
    counts = {each.symbol: each.count for each in series.catalogue(store)}
    for symbol in wanted:
        if counts[symbol] < LEAST_HISTORY:
            have = formats.count(counts[symbol], "candle")
            result.skipped[symbol] = f"{symbol} has {have}, and a study needs {LEAST_HISTORY}. Import more."
            fingerprints.set_needs_study(store, symbol, False)
    long_enough = [symbol for symbol in wanted if symbol not in result.skipped]
    newest = max((last for _, last in series.spans(store)), default=date.min)
    # A whole market has too many signals to fit models for, and its edges are those of the usual plan.
    replay = _Study(
        newest, with_models=not panel.has_enough_shares(store), has_events=bool(event_dates.select(store, "TRUE"))
    )
    is_long = len(long_enough) >= WORTH_WORKERS and not workspace.is_simulated  # whose history is short
    prices = (_Prices.of(store, workspace.tradable_symbol(symbol)) for symbol in long_enough)
    prepare = partial(edges.prepare, workspace)
    walks = workers.each_of(
        workspace, prices, replay, is_long=is_long, is_busy=not replay.with_models, meanwhile=prepare
    )
    waiting: dict[str, _Replayed] = {}
    for done, symbol in enumerate(long_enough):
        progress(done / len(long_enough), f"Studying {symbol} ({done + 1} of {len(long_enough)})")
        waiting[symbol] = next(walks)
        is_full = sum(len(replayed.learned) for replayed in waiting.values()) >= BATCH
        if is_full or replay.with_models or symbol == long_enough[-1]:  # with models, each takes a while
            while waiting:
                result.added.update(_keep(workspace, waiting, result.sealed))
                changed = [workspace.tradable_symbol(each) for each in waiting if each not in result.added]
                waiting = {each: replay(workspace, _Prices.of(store, each)) for each in changed}
        progress((done + 1) / len(long_enough), f"Studying {symbol} ({done + 1} of {len(long_enough)})")
    if set(wanted) >= set(series.symbols(store)):
        with store.write():
            opened_meanwhile = set(result.sealed) - {setup.label for setup in seal_and_tries.still_sealed(store, saved)}
            for setup in saved:
                setup_rows.set_studied(store, setup, setup.label not in opened_meanwhile)
    if edges.edges_are_behind(workspace):
        progress(1, "Comparing each trade with its day's market")
        edges.measure_edges(workspace)
    observations.consolidate(store)
    return result


@collecting_seldom()
def study_one_setup(workspace: Workspace, setup: Definition, last: date) -> None:
    """The part of a new market's study that a decision on that setup rests on: its signals up to `last`."""
    store, replayed = workspace.store, {}
    for symbol in series.symbols(store):
        line = workspace.timeline(symbol)
        walk = signals.Walk(line, line.candles.day(-1), with_models=False)
        replays = walk.replays([setup], line.candles.days <= np.datetime64(last))
        learned = [replay.trade for replay in replays if replay.trade]
        replayed[symbol] = _Replayed(series.revision(store, symbol), learned)
    _keep(workspace, replayed, ())
    edges.measure_edges(workspace)


def studied(workspace: Workspace) -> dict[str, int]:
    """How many replayed trades each instrument has."""
    return trade_queries.count_by_symbol(workspace.store, book=STUDY, status=TradeStatus.CLOSED)


def needing_study(workspace: Workspace) -> list[str]:
    """The instruments whose replayed lessons went when their candles changed, or all if a setup is new."""
    if setup_rows.unstudied(workspace.store):
        return series.symbols(workspace.store)
    return fingerprints.needing_study(workspace.store)
