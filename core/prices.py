"""Getting prices into a profile, and out again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from core import ledger
from core.errors import Refusal
from core.market import price_files, series
from core.market.instruments import canonical
from core.market.series import Series
from core.timeline import chart_rows
from core.trading import books
from core.trading.books import Book
from core.trading.trade import Trade
from core.workspace import Workspace


@dataclass(frozen=True)
class PriceFile:
    name: str
    content: bytes


@dataclass(frozen=True)
class Imported:
    symbol: str
    source: str
    rows: int
    added: int


def files_at(paths: Sequence[Path]) -> list[PriceFile]:
    found = []
    for path in paths:
        try:
            inside = sorted(p for p in path.iterdir() if p.suffix.lower() == ".csv") if path.is_dir() else [path]
            found += [PriceFile(file.name, file.read_bytes()) for file in inside]
        except OSError as error:
            raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
        if not inside:
            raise Refusal(f"{path} holds no CSV file.")
    return found


def import_files(workspace: Workspace, files: Sequence[PriceFile], symbol: str | None = None) -> list[Imported]:
    """All of the files or none of them."""
    if workspace.is_simulated:
        raise Refusal("The demo profile holds only simulated prices. Import into the default profile.")
    read = [(canonical(symbol or Path(f.name).stem), f.name, price_files.read(f.name, f.content)) for f in files]
    results = []
    with workspace.store.write():
        for name, source, candles in read:
            final = candles.through(workspace.last_close())
            results.append(
                Imported(name, source, len(final), series.add(workspace.store, name, final, source, workspace.now()))
            )
    for book in books.every(workspace.store):
        ledger.settle(workspace, book.name)
    return results


def list_series(workspace: Workspace) -> list[Series]:
    return series.catalogue(workspace.store)


def symbols(workspace: Workspace) -> list[str]:
    return series.symbols(workspace.store)


def price_span(workspace: Workspace) -> tuple[date, date] | None:
    return series.span(workspace.store)


def candles(workspace: Workspace, symbol: str) -> pd.DataFrame:
    return series.load(workspace.store, workspace.known_symbol(symbol)).to_frame()


def forecasts(workspace: Workspace, symbol: str, since: date) -> pd.DataFrame:
    line = workspace.timeline(symbol)
    line.as_of(line.candles.day(-1))
    return line.forecaster.since(int((line.candles.days < pd.Timestamp(since)).sum()))


def candles_around(workspace: Workspace, trade: Trade, book: Book) -> pd.DataFrame:
    """A trade's surroundings with their indicators, as far as the clock of `book` allows."""
    line = workspace.timeline(trade.symbol)
    count = line.candles.count_through
    end = min(count(trade.seen_through) + 10, count(workspace.last_close(book)))
    return chart_rows(line, slice(max(count(trade.decided_on) - 50, 0), end))
