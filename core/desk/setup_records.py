"""How each setup has done on an instrument, and what is believed of it in each regime."""

from datetime import date

from core import setups
from core.analysis import Analysis
from core.memory import beliefs, precedents, records
from core.memory.beliefs import Belief
from core.memory.precedents import SetupRecord
from core.side import Side
from core.trading import books
from core.trading.contracts import obstacle
from core.trading.trade import LIVE
from core.workspace import Workspace


def read_setup_records(workspace: Workspace, analysis: Analysis) -> list[SetupRecord]:
    """Every setup that the instrument can be traded on, today's first."""
    snapshot, set_aside = analysis.snapshot, records.set_aside(workspace.store)
    sides = [side for side in Side if not obstacle(snapshot.instrument, side, snapshot.day)]
    found = [
        precedents.setup_record(workspace.store, snapshot, side, setup, set_aside)
        for side in sides
        for setup in setups.of(side)
    ]
    return sorted(found, key=lambda each: snapshot.setups.get(each.side) is not each.setup)


def list_beliefs(workspace: Workspace, book: str = LIVE) -> list[Belief]:
    """As of the book's date, the best supported first."""
    store = workspace.store
    day, aside = workspace.date_in(books.get(store, book)), records.set_aside(store)
    found = [
        each for side in Side for setup in setups.of(side) for each in beliefs.of_setup(store, side, setup, day, aside)
    ]
    return sorted(found, key=lambda each: -each.count)


def belief_path(workspace: Workspace, belief: Belief, book: str = LIVE) -> dict[date, Belief]:
    store = workspace.store
    return beliefs.path(store, belief, workspace.date_in(books.get(store, book)), records.set_aside(store))
