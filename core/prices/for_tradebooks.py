"""Fetching the prices that a tradebook's trades lack."""

from core.base import formats
from core.base.errors import Refusal
from core.base.progress import Progress, unreported
from core.market.instruments import NIFTY
from core.prices import yahoo_sync
from core.tradebook import book_symbols
from core.workspace import Workspace


def fetch_for_tradebook(workspace: Workspace, book: str, progress: Progress = unreported) -> str:
    """Says what came of it. Refused if nothing could be fetched."""
    wanted = book_symbols.without_prices(workspace, book).symbols
    if not wanted:
        return "Every symbol in this book has its prices."
    # NIFTY comes too, to set the results against. The Journal says so if it is still lacking.
    refreshed = yahoo_sync.refresh(workspace, [*wanted, NIFTY], progress)
    failed = {symbol: cause for symbol, cause in refreshed.failed.items() if symbol in wanted}
    if not failed:
        return f"Fetched prices for {formats.count(len(wanted), 'symbol')}."
    first_cause = next(iter(failed.values()))
    why = f"None came for {formats.some_of(list(failed), 8)}, whose trades count all the same. {first_cause}"
    if len(failed) == len(wanted):
        raise Refusal(f"No prices were fetched. {why}")
    return f"Fetched prices for {len(wanted) - len(failed)} of {len(wanted)} symbols. {why}"
