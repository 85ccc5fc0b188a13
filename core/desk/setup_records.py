"""How each setup has done on an instrument."""

from core.analysis import Analysis
from core.analyst.brief import side_that_fits
from core.base.side import Side
from core.memory import records, similar_trades
from core.memory.similar_trades import SetupRecord
from core.paper import settlement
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
        similar_trades.setup_record(workspace.store, snapshot, setup, set_aside)
        for setup in dict.fromkeys([*snapshot.holding, *setup_rows.current(workspace.store), *built_in])
        if not obstacle(snapshot.instrument, setup.side, snapshot.day)
    ]


def setups_to_choose_from(
    workspace: Workspace, symbol: str, book: Book, side: Side | None, wanted: str | None = None
) -> list[str]:
    """`wanted` if it holds, the trader's own that do, and the foremost built-in one on each side.

    Empty if there is no such choice.
    """
    if not (wanted or setup_rows.current(workspace.store)):
        return []
    snapshot = workspace.timeline(symbol).as_of(workspace.last_close(book)).snapshot()
    usable = [
        each
        for each in snapshot.holding
        if side in (None, each.side) and not obstacle(snapshot.instrument, each.side, snapshot.day)
    ]
    own = [each for each in usable if each.is_saved]
    foremost = {each.side: each for each in reversed(usable) if not each.is_saved}
    linked = [each for each in usable if setups.title(each) == wanted]
    best = side or side_that_fits(snapshot, settlement.funds(workspace, book))
    choices = list(
        dict.fromkeys([*linked, *sorted([*own, *foremost.values()], key=lambda each: each.side is not best)])
    )
    # A lone setup needs naming only where the Desk would otherwise judge the other side.
    is_a_choice = (linked or own) and (len(choices) > 1 or (linked and linked[0].side is not best))
    return [setups.title(each) for each in choices] if is_a_choice else []
