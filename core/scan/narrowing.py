"""A scan's rows, narrowed, sorted and written out for other programs."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum

from core.base import formats
from core.base.errors import Refusal
from core.base.spreadsheets import Cell, as_csv
from core.market import series
from core.market.instruments import BANKNIFTY, NIFTY
from core.scan.rows import Scanner, Sighting
from core.technicals import conditions, setup_rows, setups
from core.technicals.definitions import Definition
from core.trading import books
from core.workspace import Workspace

IN_TRADINGVIEW = {
    NIFTY: "NIFTY",
    BANKNIFTY: "BANKNIFTY",
    "NIFTYIT": "CNXIT",
    "NIFTYFMCG": "CNXFMCG",
    "NIFTYPHARMA": "CNXPHARMA",
    "NIFTYNEXT50": "NIFTYJR",
}
COLUMNS = (
    *("symbol", "date", "verdict", "setup", "side", "quantity", "close", "stop", "target", "hold"),
    *("edge_r", "mean_r", "precedents", "rs_rank", "volume_ratio", "from_high_percent", "notes"),
)


class SortBy(StrEnum):
    EDGE = "edge"
    STRENGTH = "strength"
    VOLUME = "volume"
    HIGH = "high"
    SYMBOL = "symbol"


HIGHEST_FIRST: dict[SortBy, Callable[[Sighting], float | None]] = {
    SortBy.STRENGTH: lambda row: row.standing.rs_rank if row.standing else None,
    SortBy.VOLUME: lambda row: row.snapshot.indicators["volume_ratio"],
    SortBy.HIGH: lambda row: row.standing.from_high if row.standing else None,
}


def setup_names(workspace: Workspace) -> list[str]:
    """Those that a scan looks for, the trader's own first."""
    return [setups.title(setup) for setup in (*setup_rows.current(workspace.store), *setups.BUILT_IN)]


def with_setups(workspace: Workspace, rows: Sequence[Sighting], names: Sequence[str]) -> list[Sighting]:
    """Those in which any of the setups holds, each judged as that setup, or as the best of them."""
    known = setup_names(workspace)
    wanted = {name.strip().casefold() for name in names}
    if unknown := sorted(wanted - {name.casefold() for name in known}):
        raise Refusal(f"The scan looks for no setup named {unknown[0][:40]!r}. It has {formats.some_of(known, 12)}.")
    if not rows:
        return []
    scanner = Scanner(workspace, books.get(workspace.store, rows[0].book))

    def judged_as(row: Sighting, setup: Definition) -> Sighting:
        if setup == row.snapshot.leading(row.hypothesis.plan.side):
            return replace(row, asked_for=setups.title(setup))
        return scanner.row_for(row.snapshot.symbol, setup=setups.title(setup))

    found = []
    for row in rows:
        judged = [judged_as(row, setup) for setup in row.snapshot.holding if setups.title(setup).casefold() in wanted]
        if judged:
            found.append(min(judged, key=lambda candidate: candidate.rank))
    return found


def where(workspace: Workspace, rows: Sequence[Sighting], text: str) -> list[Sighting]:
    """Those in which a condition holds at the close that was scanned."""
    condition = workspace.computable(text)
    sources = condition.sources(workspace.market)

    def holds(row: Sighting) -> bool:
        candles = series.cached(workspace.store, row.snapshot.symbol).through(row.snapshot.day)
        return bool(condition.holds(conditions.Evaluator(candles, sources))[-1:].any())

    return list(filter(holds, rows))


def in_order(rows: Sequence[Sighting], by: SortBy) -> list[Sighting]:
    """By edge is the scan's own order. A share whose prices have stopped comes last."""
    if by is SortBy.EDGE:
        return sorted(rows, key=lambda row: row.rank)
    if by is SortBy.SYMBOL:
        return sorted(rows, key=lambda row: row.snapshot.symbol)

    def place(row: Sighting) -> tuple[bool, float]:
        value = HIGHEST_FIRST[by](row)
        return row.is_behind, math.inf if value is None else -value

    return sorted(rows, key=place)


def for_tradingview(rows: Sequence[Sighting]) -> bytes:
    """A watchlist file. TradingView writes M&M as M_M, and BAJAJ-AUTO as BAJAJ_AUTO."""
    symbols = (row.snapshot.symbol for row in rows)
    return ",".join(f"NSE:{IN_TRADINGVIEW.get(symbol) or re.sub('[&-]', '_', symbol)}" for symbol in symbols).encode()


def _rounded(value: float | None, places: int) -> float | None:
    return None if value is None else round(value, places) or 0.0  # never -0.0


def _cells(row: Sighting) -> list[Cell]:
    plan, rate, standing = row.ticket.plan, row.base_rate, row.standing
    figures = (
        _rounded(row.edge.mean.mean if row.edge else None, 3),
        _rounded(rate.mean_r.mean if rate and row.hypothesis.setup else None, 3),
        rate.count if rate and row.hypothesis.setup else None,
        _rounded(standing.rs_rank if standing else None, 0),
        _rounded(row.snapshot.indicators["volume_ratio"], 2),
        _rounded(100 * standing.from_high if standing else None, 1),
    )
    order: tuple[Cell, ...] = None, None, row.snapshot.close, None, None, None
    idea = row.snapshot.symbol, row.snapshot.day, "no trade", row.hypothesis.setup
    if row.is_worth_a_look:
        order = plan.side, row.ticket.size.quantity, plan.entry, plan.stop, plan.target, plan.hold
        idea = plan.symbol, row.snapshot.day, row.hypothesis.verdict, row.hypothesis.setup
    tactics = plan.tactics_in_words if row.is_worth_a_look else []
    notes = "; ".join(filter(None, [*tactics, row.doubt, *row.cautions, *map(str, row.events)]))
    return [*idea, *order, *figures, notes]


def as_sheet(rows: Sequence[Sighting]) -> bytes:
    """CSV. Only a row that is worth a look has an order, since orders are keyed in from it."""
    return as_csv(COLUMNS, map(_cells, rows))
