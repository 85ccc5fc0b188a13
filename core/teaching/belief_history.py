"""What is believed of each setup in each regime, as of a book's date, and how that belief came about."""

from datetime import date

from core.memory import beliefs, records
from core.memory.beliefs import Belief
from core.technicals import setup_rows, setups
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace


def list_beliefs(workspace: Workspace, book: str = LIVE) -> list[Belief]:
    """As of the book's date, the best supported first."""
    store = workspace.store
    day = workspace.date_in(books.get(store, book))
    aside = records.set_aside(store)
    scanned = (*setup_rows.current(store), *setups.BUILT_IN)
    found = [each for setup in scanned for each in beliefs.of_setup(store, setup.side, setup.label, day, aside)]
    return sorted(found, key=lambda each: -each.count)


def belief_path(workspace: Workspace, belief: Belief, book: str = LIVE) -> dict[date, Belief]:
    store = workspace.store
    return beliefs.path(store, belief, workspace.date_in(books.get(store, book)), records.set_aside(store))
