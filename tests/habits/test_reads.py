"""Reading changes nothing in the store. What changes a trade updates memory."""

from dataclasses import replace

import pytest

import core
from core.habits import memories
from tests.desks import made_up, stored
from tests.habits.traders import three_early_exits_that_cost
from tests.tradebook.files import brought, row

HABITS = core.MemoryFilter(kind=core.MemoryKind.HABIT)


@pytest.fixture
def behind(workspace):
    """Paper trades with a habit, a tradebook, and then candles that neither book's habits have been found on."""
    three_early_exits_that_cost(workspace)
    history = made_up(count=410)
    fills = [(300, "buy"), (305, "sell"), (310, "buy")]
    brought(workspace, *(row(history.day(at), side, 10, history.close[at]) for at, side in fills))
    stored(workspace, "ACME", history)
    assert len(memories.due(workspace.store)) == 2
    with workspace.store.write():
        workspace.store.run("UPDATE topics SET is_due = TRUE")
    return workspace


def read_a_book(workspace, book):
    analysis = core.analyze(workspace, "ACME", book)
    core.what_if(workspace, analysis, replace(core.recommended_ticket(workspace, analysis).order, quantity=1))
    core.funds(workspace, core.get_book(workspace, book))
    for read in (core.run_scan, core.read_journal, core.list_positions, core.export_csv, core.export_xlsx):
        read(workspace, book)
    for trade in core.list_trades(workspace, book):
        core.get_trade(workspace, trade.id)
        if lesson := core.lesson_of(workspace, trade.id):
            core.reflection.reflection_of(workspace, core.get_memory(workspace, lesson.id))


def test_no_public_read_writes(behind, tmp_path):
    behind.store.run("PRAGMA query_only = ON")
    for book in core.list_books(behind):
        read_a_book(behind, book.name)
    for read in (core.list_memories, core.symbols, core.watchlist, core.list_experiments):
        read(behind)
    core.forecasts(behind, "ACME", core.candles(behind, "ACME")["date"].iloc[-5].date())
    core.read_statement(behind, "Never risk more than 1% on a trade.")
    core.export_everything(behind, tmp_path / "everything.zip")
    assert len(memories.due(behind.store)) == 2


def test_opening_the_profile_updates_its_memory(behind, clock):
    store = core.open_workspace(now=clock).store
    assert not memories.due(store)
    assert not store.value("SELECT 1 FROM topics WHERE is_due")


def test_a_habit_is_a_memory_once_the_trades_that_make_it_have_closed(workspace):
    three_early_exits_that_cost(workspace)
    assert not memories.warnings_are_behind(workspace.store)
    assert "early_exit" in memories.that_warn(workspace.store, "p", workspace.today)
    assert core.list_memories(workspace, HABITS)
