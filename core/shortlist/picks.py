"""Which few charts are worth the evening, and in what order."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import chain, islice, zip_longest

from core.base.errors import Refusal
from core.base.side import Side
from core.market import industries, series
from core.ranks import stored
from core.ranks.record import MIDDLE_RANK
from core.scan import narrowing
from core.scan.evening_scan import Scan
from core.scan.rows import Scanner, Sighting
from core.setups import next_orders
from core.technicals import conditions, setup_rows, setups
from core.technicals.definitions import Definition
from core.trading.books import Book
from core.workspace import Workspace

MOST = 12


@dataclass(frozen=True)
class Pick:
    """One share, with the plan that the Desk will offer. The levels are on the scale of its own chart."""

    symbol: str
    day: date
    change: float
    setup: str  # as the Desk is asked for it
    side: Side
    entry: Decimal
    stop: Decimal | None
    target: Decimal | None
    traded_as: str  # an ETF, where an index is too large for the book
    order: str  # in words, or why it has no size
    is_advised: bool
    cautions: tuple[str, ...]
    is_ordered: bool = False  # it is one of the next orders of the setup's account
    industry: str | None = None
    has_size: bool = True


def _order_in_words(row: Sighting) -> str:
    plan, size = row.ticket.plan, row.ticket.size
    if not size.quantity:
        return size.reason
    instead = f" of {plan.symbol}" if plan.symbol != row.snapshot.symbol else ""
    verb = "Buy" if plan.side is Side.LONG else "Short"
    return f"{verb} {plan.contract.in_words(size.quantity)}{instead} {plan.way_in}"


def _pick(row: Sighting) -> Pick:
    snapshot, plan = row.snapshot, row.hypothesis.plan
    setup = snapshot.leading(plan.side)
    assert setup
    return Pick(
        symbol=snapshot.symbol,
        day=snapshot.day,
        change=snapshot.change,
        setup=setups.title(setup),
        side=plan.side,
        entry=plan.entry,
        stop=plan.stop,
        target=plan.target,
        traded_as=row.ticket.plan.symbol,
        order=_order_in_words(row),
        is_advised=row.hypothesis.advised,
        cautions=(*row.cautions, *(str(event) for event in row.events if event.symbol)),
        has_size=bool(row.ticket.size.quantity),
    )


def _ordered_by(workspace: Workspace, book: Book, setup: Definition) -> Iterator[Pick]:
    """What its account buys next, the best first."""
    buys = []
    with suppress(Refusal):  # it is told beside the setup's name
        buys = next_orders.orders_of(workspace, setup, book).buys
    scanner = Scanner(workspace, book)
    for buy in buys:
        with suppress(Refusal):  # a share too new to analyse stays among the setup's orders
            row = scanner.row_for(buy.symbol, setup.name, buy.quantity)
            if row.hypothesis.setup:
                yield replace(_pick(row), stop=buy.stop, is_ordered=True)


def _can_be_taken(row: Sighting, scan: Scan) -> bool:
    """Where every price is old, the newest are still shown, under the Scan's one warning."""
    is_barred = row.ticket.plan.obstacle or (row.ticket.size.rule and not row.ticket.size.quantity)
    is_sound = row.doubt in (None, scan.shared_doubt) and row.can_be_placed
    return bool(row.hypothesis.setup) and is_sound and not (is_barred or row.is_held)


def _by_verdict_and_rank(workspace: Workspace, rows: Sequence[Sighting]) -> list[Sighting]:
    """A short is the better for a low rank. Without ranks, the scan's own order stands."""
    ranks = {day: stored.of(workspace.store).on(day) for day in {row.snapshot.day for row in rows}}

    def place(row: Sighting) -> tuple[object, ...]:
        ranked = ranks[row.snapshot.day].get(row.snapshot.symbol)
        lead = row.hypothesis.plan.side.sign * (ranked.rank - MIDDLE_RANK) if ranked else -math.inf
        return not row.ticket.size.quantity, not row.hypothesis.advised, -lead, row.rank

    return sorted(rows, key=place)


def _by_own_rank(workspace: Workspace, setup: Definition, rows: Sequence[Sighting]) -> list[Sighting]:
    """The highest first, and an unknown one last."""
    formula = conditions.value(setup.picking.rank_by)
    sources = formula.sources(workspace.market)

    def place(row: Sighting) -> float:
        candles = series.cached(workspace.store, row.snapshot.symbol)
        value = float(formula.values_in(candles, sources)[candles.count_through(row.snapshot.day) - 1])
        return -value if math.isfinite(value) else math.inf

    return sorted(rows, key=place)


def _in_turn(lists: Sequence[Iterator[Pick]]) -> Iterator[Pick]:
    """The best of each, then the second best of each, so that no setup crowds another out."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _own_signals(workspace: Workspace, scan: Scan) -> Iterator[Pick]:
    own = setup_rows.current(workspace.store)
    judged = narrowing.with_setups(workspace, scan.rows, [setup.name for setup in own])
    ranked = {setup.name: setup for setup in own if setup.picking.rank_by}
    groups: dict[Definition | None, list[Sighting]] = defaultdict(list)
    for row in _by_verdict_and_rank(workspace, [row for row in judged if _can_be_taken(row, scan)]):
        groups[ranked.get(row.asked_for or "")].append(row)
    return _in_turn(
        [map(_pick, _by_own_rank(workspace, setup, rows) if setup else rows) for setup, rows in groups.items()]
    )


def _each_share_once(picks: Iterator[Pick]) -> Iterator[Pick]:
    seen = set()
    for pick in picks:
        if pick.symbol not in seen:
            seen.add(pick.symbol)
            yield pick


def _best_first(workspace: Workspace, book: Book, scan: Scan) -> Iterator[Pick]:
    if own := setup_rows.with_rotations(workspace.store):
        yield from _in_turn([_ordered_by(workspace, book, setup) for setup in own])
        yield from _own_signals(workspace, scan)
    else:
        advised = [row for row in scan.rows if row.hypothesis.advised and _can_be_taken(row, scan)]
        yield from map(_pick, _by_verdict_and_rank(workspace, advised))


def best_of(workspace: Workspace, book: Book, scan: Scan) -> list[Pick]:
    """At most a dozen: the next orders of the trader's setups, then their other signals.

    Until a setup is saved, they are the built-in setups that the analyst advises.
    """
    best = list(islice(_each_share_once(_best_first(workspace, book, scan)), MOST))
    industry_of = industries.of(workspace.store, (pick.symbol for pick in best))
    return [replace(pick, industry=industry_of.get(pick.symbol)) for pick in best]
