"""How each setup has done on an instrument."""

from core.analysis import Analysis
from core.base.side import Side
from core.memory import precedents, records
from core.memory.precedents import SetupRecord
from core.technicals import setup_rows, setups
from core.trading.books import Book
from core.trading.contracts import obstacle
from core.workspace import Workspace


def read_setup_records(workspace: Workspace, analysis: Analysis) -> list[SetupRecord]:
    """Every setup that the instrument can be traded on: today's first, then the trader's own."""
    snapshot = analysis.snapshot
    set_aside = records.set_aside(workspace.store)
    built_in = sorted(setups.BUILT_IN, key=lambda each: each.side)
    return [
        precedents.setup_record(workspace.store, snapshot, setup, set_aside)
        for setup in dict.fromkeys([*snapshot.holding, *setup_rows.current(workspace.store), *built_in])
        if not obstacle(snapshot.instrument, setup.side, snapshot.day)
    ]


def setups_to_choose_from(workspace: Workspace, symbol: str, book: Book, side: Side | None) -> list[str]:
    """The trader's own that hold, and the foremost built-in one on each side. Empty if there is no such choice."""
    if not setup_rows.current(workspace.store):
        return []
    snapshot = workspace.timeline(symbol).as_of(workspace.last_close(book)).snapshot()
    usable = [
        each
        for each in snapshot.holding
        if side in (None, each.side) and not obstacle(snapshot.instrument, each.side, snapshot.day)
    ]
    own = [each for each in usable if each.is_saved]
    foremost = {each.side: each for each in reversed(usable) if not each.is_saved}
    choices = [*own, *foremost.values()]
    return [setups.title(each) for each in choices] if own and choices[1:] else []
