"""Stages 1 and 2 for one instrument and day, kept on disk so that a repeat scan need not redo a whole history."""

from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from core.market import backdrop, series
from core.models.forecast import Forecast
from core.store import cache_files
from core.technicals import setup_rows
from core.timeline import Snapshot
from core.workspace import Workspace


@dataclass(frozen=True)
class MarketReading:
    snapshot: Snapshot
    forecast: Forecast
    has_open_jump: bool


_JSON = TypeAdapter(MarketReading)


def as_of(workspace: Workspace, symbol: str, day: date) -> MarketReading:
    """One file an instrument, which the next day's reading replaces."""
    store = workspace.store
    path = workspace.home / "models" / cache_files.digest(f"{store.path} {symbol}".encode())
    saved = setup_rows.current(store)
    read = sorted({symbol}.union(*(each.other_series for each in saved)))
    revisions = [series.revision(store, each) for each in read]
    inputs = cache_files.code_version(), revisions, backdrop.revision(store), saved, day
    if kept := cache_files.read(path, repr(inputs)):
        return _JSON.validate_json(kept)
    history = workspace.timeline(symbol).as_of(day)
    reading = MarketReading(history.snapshot(), history.forecast(), history.recent_jump is not None)
    cache_files.write(path, _JSON.dump_json(reading).decode(), repr(inputs))
    return reading
