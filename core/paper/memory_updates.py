"""Habits and observations follow the trades and lessons under them. Reading memory updates neither."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.habits import memories
from core.memory import observations
from core.trading import books
from core.workspace import Workspace


def update_memory(workspace: Workspace) -> None:
    """Folds new outcomes into observations, and finds the habits of each book that has changed. Quick if none has."""
    store = workspace.store
    observations.consolidate(store)
    for book in memories.due(store):
        with store.write():
            memories.find_again(store, books.get(store, book.name))


@contextmanager
def changing_trades(workspace: Workspace) -> Iterator[None]:
    """A transaction after which memory is updated. Inside another transaction, that is left to the outer one.

    Habits are slow to find, so a day that only moves prices leaves that until a profile or a page is next opened.
    """
    is_outermost = not workspace.store.db.conn.in_transaction
    with workspace.store.write():
        yield
    if is_outermost and memories.warnings_are_behind(workspace.store):
        update_memory(workspace)
    elif is_outermost:
        observations.consolidate(workspace.store)
