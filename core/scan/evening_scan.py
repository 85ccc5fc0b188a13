"""The evening scan: what on the list is worth a look tonight."""

import math
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np

from core.base import clock, formats
from core.base.errors import Refusal
from core.base.garbage import collecting_seldom
from core.base.progress import Progress, unreported
from core.market import market_list, monthly_fetches, series
from core.market.instruments import DEFAULTS, VIX
from core.memory import records, similar_rows
from core.paper import order_checks
from core.scan.market_picture import MarketPicture, picture_of
from core.scan.readings import Evening
from core.scan.rows import JUMP_WAITS, Scanner, Sighting
from core.technicals import setup_rows
from core.timeline import Snapshot, TooLittleHistory
from core.trading import books, trade_rows
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace


@dataclass(frozen=True)
class Scan:
    """The market in a line, each instrument best first, and why any was passed over."""

    market: str
    rows: list[Sighting] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    picture: MarketPicture | None = field(default=None, compare=False)

    @cached_property
    def shared_doubt(self) -> str | None:
        """The age of most of the prices, where none of them is fresh."""
        ages = Counter(row.doubt for row in self.rows if not row.is_behind and row.doubt != JUMP_WAITS)
        return ages.most_common(1)[0][0] if ages and None not in ages else None

    @property
    def headline(self) -> str:
        """It counts setups, not verdicts: after a rising market the analyst advises most of them."""
        setups = sum(bool(row.hypothesis.setup) and not row.is_behind for row in self.rows)
        listed = sum(not row.is_behind for row in self.rows)  # not those whose prices stopped long ago
        scanned = formats.count(listed, "instrument")
        doubts = sum(bool(row.doubt) for row in self.rows)
        if doubts == len(self.rows):
            return "Nothing tonight: no instrument on the list has fresh prices and enough history."
        if setups:
            return f"{setups} of {scanned} {'shows' if setups == 1 else 'show'} a setup."
        return f"Nothing tonight: {scanned} {'shows' if listed == 1 else 'show'} no setup."


def scan_list(workspace: Workspace, everything: bool = False, book: Book | None = None) -> list[str]:
    """The default instruments, the chosen market and the watchlist; with neither of those, all that has prices.

    The market's resting shares have no candle for tonight, so only a practice book scans them.
    """
    stored = series.symbols(workspace.store)
    left_out = set() if book and book.is_practice else monthly_fetches.behind(workspace.store)
    watched = {*series.watchlist(workspace.store), *(set(market_list.symbols(workspace.store)) - left_out)}
    return stored if everything or not watched else [name for name in stored if name in watched or name in DEFAULTS]


def _index(workspace: Workspace, evening: Evening) -> Snapshot | None:
    try:
        return evening.reading(workspace.known_symbol(workspace.backdrop.index_symbol or DEFAULTS[0])).snapshot
    except Refusal:
        return None


def _of_the_index(workspace: Workspace, index: Snapshot) -> list[str]:
    change = formats.percent(index.change, 1, signed=True)
    closed = f"{formats.number(index.close)} ({change}) on {formats.day(index.day)}"
    said = [f"{index.symbol} closed at {closed}: {index.regime}."]
    vix = workspace.backdrop.close_on(VIX, np.array([index.day], "datetime64[D]"))[0]
    if math.isfinite(vix):
        calm = index.mood["India VIX"]
        against = "" if calm is None else f", higher than on {1 - calm:.0%} of the last year's days"
        said.append(f"India VIX was {vix:.1f}{against}.")
    return said


def _breadth(workspace: Workspace, evening: Evening, index: Snapshot | None) -> list[str]:
    """Of the whole market if there is one, or else of the large shares on the index's day."""
    standings, newest = evening.standings, evening.newest and evening.newest[-1:]
    if standings and newest:
        short, long = (standings.breadth(newest, period)[0] for period in (50, 200))
        if math.isfinite(short):
            also = f", and {long:.0f}% above their 200-day" if math.isfinite(long) else ""
            shares = f"the {standings.size_on(newest.days)[0]} most traded shares"
            when = "" if index and index.day == newest.day(0) else f"On {formats.day(newest.day(0))}, "
            return [f"{when}{short:.0f}% of {shares} closed above their 50-day average{also}."]
    day = np.array([index.day if index else date.min], "datetime64[D]")
    breadth, count = workspace.backdrop.breadth_on(day)[0], workspace.backdrop.shares_in_breadth_on(day)[0]
    if not math.isfinite(breadth):
        return []
    return [f"{breadth * count:.0f} of {count:.0f} large shares ({breadth:.0%}) were above their 50-day average."]


def _market_in_words(workspace: Workspace, evening: Evening, last_close: date, today: date) -> str:
    index = _index(workspace, evening)
    said = [*(_of_the_index(workspace, index) if index else []), *_breadth(workspace, evening, index)]
    if not said:
        return "There are too few NIFTY 50 prices to describe the market as a whole."
    if index and clock.is_stale(index.day, last_close):
        said.append(f"The index's prices are {formats.count((today - index.day).days, 'day')} old.")
    return " ".join(said)


@collecting_seldom()
def run_scan(
    workspace: Workspace, book: str = LIVE, *, everything: bool = False, progress: Progress = unreported
) -> Scan:
    """Ranks the scan list, or `everything`, as of the book's date. It calls no outside service."""
    account = books.get(workspace.store, book)
    symbols = scan_list(workspace, everything, account)
    if not symbols:
        raise Refusal("There are no prices to scan. Fetch or import some first.")
    progress(0, "Reading the prices")
    scanner = Scanner(workspace, account)
    market = _market_in_words(workspace, scanner.evening, scanner.last_close, workspace.date_in(account))
    result = Scan(market, picture=picture_of(workspace, scanner.evening, _index(workspace, scanner.evening)))
    rows = result.rows
    for done, symbol in enumerate(symbols):
        progress(done / len(symbols), f"Scanning {symbol} ({done + 1} of {len(symbols)})")
        try:
            rows.append(scanner.row_for(symbol))
        except TooLittleHistory as refusal:
            result.passed_over[symbol] = str(refusal)
    rows.sort(key=lambda row: row.rank)
    return result


def scan_inputs(workspace: Workspace, book: Book) -> object:
    """Equal for as long as a scan of this book would give the same result."""
    sql = """SELECT (SELECT group_concat(revision) FROM series), (SELECT group_concat(symbol) FROM watchlist),
             (SELECT max(id) FROM memories), (SELECT max(id) FROM corrections),
             (SELECT count(*) || max(id) FROM events)"""
    store = workspace.store
    moment = workspace.date_in(book), workspace.last_close(book), order_checks.first_open(workspace, book)
    return (
        store.uid,
        book,
        moment,
        store.run(sql).fetchone(),
        trade_rows.working(store, book.name),
        records.set_aside(store),
        setup_rows.revision(store),
        market_list.chosen(store),
        store.meta(similar_rows.REVISION),
    )
