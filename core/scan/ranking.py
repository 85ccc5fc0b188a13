"""The evening scan: what on the list is worth a look tonight."""

import math
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from core import loop
from core.analyst.brief import Brief, side_in_question
from core.analyst.hypothesis import Hypothesis
from core.base import clock, formats
from core.base.errors import Refusal
from core.base.progress import Progress, unreported
from core.desk import tickets
from core.desk.tickets import Ticket
from core.market import calendar, series
from core.market.calendar import Event
from core.market.instruments import DEFAULTS, VIX
from core.memory import recall, records
from core.memory.precedents import BaseRate
from core.paper import order_checks, settlement
from core.scan import snapshot_cache
from core.technicals import setup_rows
from core.timeline import Snapshot, TooLittleHistory
from core.trading import books, trade_rows
from core.trading.books import Book
from core.trading.funds import Funds
from core.trading.trade import LIVE
from core.workspace import Workspace


@dataclass(frozen=True)
class Sighting:
    """One instrument, as the rules analyst would put it on the Desk."""

    snapshot: Snapshot
    hypothesis: Hypothesis
    ticket: Ticket
    base_rate: BaseRate | None
    age: int  # days
    doubt: str | None  # why its prices cannot be acted on tonight
    events: list[Event]
    is_held: bool

    @property
    def is_worth_a_look(self) -> bool:
        return self.hypothesis.advised and self.doubt is None

    @property
    def rank(self) -> tuple[object, ...]:
        """Advised first, then setups that can be traded, then the rest; within each, by its precedents' low end."""
        evidence = self.base_rate.mean_r.low if self.base_rate and self.base_rate.is_evidence else -math.inf
        return (
            not self.is_worth_a_look,
            not self.hypothesis.advised,
            self.hypothesis.setup is None,
            self.ticket.size.quantity == 0,
            -evidence,
            self.snapshot.symbol,
        )


@dataclass(frozen=True)
class Scan:
    """The market in a line, each instrument best first, and why any was passed over."""

    market: str
    rows: list[Sighting] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)

    @property
    def headline(self) -> str:
        worth = sum(row.is_worth_a_look for row in self.rows)
        setups = sum(bool(row.hypothesis.setup) for row in self.rows)
        scanned = formats.count(len(self.rows), "instrument")
        doubts = sum(bool(row.doubt) for row in self.rows)
        if worth:
            return f"{worth} of {scanned} {'is' if worth == 1 else 'are'} worth a look."
        if doubts == len(self.rows):
            return "Nothing tonight: no instrument on the list has fresh prices and enough history."
        found = f"{formats.count(setups, 'setup')}, and none advised on fresh prices" if setups else "no setup"
        return f"Nothing tonight: {scanned} {'shows' if len(self.rows) == 1 else 'show'} {found}."


def scan_list(workspace: Workspace, everything: bool = False) -> list[str]:
    """The default instruments and the watchlist; with an empty watchlist, everything that has prices."""
    stored = series.symbols(workspace.store)
    watched = series.watchlist(workspace.store)
    return stored if everything or not watched else [name for name in stored if name in (*DEFAULTS, *watched)]


def _market_line(workspace: Workspace, last_close: date) -> str:
    market = workspace.backdrop
    try:
        index = workspace.timeline(market.index_symbol or DEFAULTS[0]).as_of(last_close).snapshot()
    except Refusal:
        return "There are too few NIFTY 50 prices to describe the market as a whole."
    day = np.array([index.day], "datetime64[D]")
    change = formats.percent(index.change, 1, signed=True)
    vix = market.close_on(VIX, day)[0]
    breadth = market.breadth_on(day)[0]
    calm = index.mood["India VIX"]
    closed = f"{formats.number(index.close)} ({change}) on {formats.day(index.day)}"
    said = [f"{index.symbol} closed at {closed}: {index.regime}."]
    if math.isfinite(vix):
        said.append(
            f"India VIX was {vix:.1f}"
            + ("." if calm is None else f", higher than on {1 - calm:.0%} of the last year's days.")
        )
    if math.isfinite(breadth):
        count = market.shares_in_breadth_on(day)[0]
        said.append(
            f"{breadth * count:.0f} of {count:.0f} large shares ({breadth:.0%}) were above their 50-day average."
        )
    if clock.is_stale(index.day, last_close):
        said.append(f"All of that is {formats.count((last_close - index.day).days, 'day')} old.")
    return " ".join(said)


def _sighting(workspace: Workspace, book: Book, symbol: str, funds: Funds, set_aside: frozenset[int]) -> Sighting:
    reading = snapshot_cache.as_of(workspace, symbol, workspace.last_close(book))
    today = workspace.date_in(book)
    snapshot = reading.snapshot
    side = side_in_question(snapshot, None)
    recalled = recall.gather(
        workspace.store, snapshot, side, today, recall.NO_STORY, set_aside, is_on=True, one_side=True
    )
    brief = Brief(snapshot, reading.forecast, recalled, funds)
    hypothesis = loop.decide(brief)
    age = (today - snapshot.day).days
    ticket = tickets.ticket_for(workspace, brief, hypothesis, today)
    plan, doubt = ticket.plan, None
    if reading.has_open_jump:
        doubt = "a price jump waits for your answer"
    elif clock.is_stale(snapshot.day, workspace.last_close(book)):
        doubt = f"{formats.count(age, 'day')} old"
    coming = calendar.within(
        workspace.store,
        plan.symbol,
        order_checks.first_open(workspace, book),
        plan.hold,
        is_future=plan.contract.product.is_future,
    )
    return Sighting(snapshot, hypothesis, ticket, brief.base_rate(side), age, doubt, coming, symbol in funds.tied_up)


def run_scan(
    workspace: Workspace, book: str = LIVE, *, everything: bool = False, progress: Progress = unreported
) -> Scan:
    """Ranks the scan list, or `everything`, as of the book's date. It calls no outside service."""
    settlement.settle(workspace, book)
    account = books.get(workspace.store, book)
    symbols = scan_list(workspace, everything)
    if not symbols:
        raise Refusal("There are no prices to scan. Fetch or import some first.")
    funds = settlement.funds(workspace, account)
    set_aside = records.set_aside(workspace.store)
    result = Scan(_market_line(workspace, workspace.last_close(account)))
    for done, symbol in enumerate(symbols):
        progress(done / len(symbols), f"Scanning {symbol} ({done + 1} of {len(symbols)})")
        try:
            result.rows.append(_sighting(workspace, account, symbol, funds, set_aside))
        except TooLittleHistory as refusal:
            result.passed_over[symbol] = str(refusal)
    result.rows.sort(key=lambda row: row.rank)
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
    )
