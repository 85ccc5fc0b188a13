"""Processes that are killed, or that race, against real SQLite and a real Hindsight."""

import multiprocessing
import random
import time
from collections import Counter
from decimal import Decimal

import pytest

import core
from tests.desks import LONG, as_file, made_up, stored
from tests.full.test_hindsight import connected, units

ROUNDS = 50
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "hindsight_client", "aiohttp", "core.habits.finding"])


def importing(workspace, number):
    core.import_files(workspace, [as_file(made_up(count=1500), f"NEW{number}.csv")])


def settling(workspace, number):
    core.advance(workspace, "p", 3)


def closing(workspace, number):
    for trade in core.list_trades(workspace, "p"):
        if trade.status == "open":
            core.close_trade(workspace, trade.id, note=f"round {number}")


def sending(workspace, number):
    assert core.send_all(workspace).waiting == 0


def child(work, home, settings, number, pipe):
    workspace = core.open_workspace(home=home)
    workspace = core.Workspace(home, workspace.profile, workspace.store, settings)
    workspace.timeline("ACME")
    made_up()
    pipe.send("begun")
    work(workspace, number)
    pipe.send("finished")


def killed(work, workspace, number, seconds):
    """Whether the work was still going on after so long."""
    ours, theirs = PROCESSES.Pipe()
    process = PROCESSES.Process(target=child, args=(work, workspace.home, workspace.settings, number, theirs))
    process.start()
    theirs.close()
    assert ours.recv() == "begun"
    ours.poll(seconds)
    process.kill()
    process.join()
    try:
        return ours.recv() != "finished"
    except EOFError:
        assert process.exitcode == -9  # and not an error of its own
        return True


def order(workspace, count, hold):
    close = core.analyze(workspace, "ACME", "p", services=False).snapshot.close
    for _ in range(count):
        quantity = len(core.list_trades(workspace, "p")) + 1  # or it would be taken for a repeated click
        core.place(workspace, core.Order("ACME", LONG, quantity, round(close / 2), round(close * 2), hold), "p")


def prepare(work, workspace):
    if work is settling:
        order(workspace, 2, hold=2)
    if work in (closing, sending):
        order(workspace, 1, hold=20)
        core.advance(workspace, "p")
    if work is sending:
        closing(workspace, 0)


def check(workspace):
    store = workspace.store
    assert (store.value("PRAGMA integrity_check"), store.value("PRAGMA foreign_key_check")) == ("ok", None)
    assert {each.count for each in core.prices.list_series(workspace) if each.symbol != "ACME"} <= {1500}
    trades, book = core.list_trades(workspace, "p"), core.get_book(workspace, "p")
    close = Decimal(str(workspace.timeline("ACME").candles.through(book.clock).close[-1]))
    equity = book.capital - sum(fill.charges.total for trade in trades for fill in trade.fills)
    for trade in (trade for trade in trades if trade.entry):
        equity += sum(fill.value for fill in trade.exits) + trade.remaining * close - trade.entry.value
    assert core.funds(workspace, book).equity == equity
    lessons = [number for (number,) in store.run("SELECT trade_id FROM memories WHERE kind = 'outcome' ORDER BY 1")]
    assert lessons == [trade.id for trade in trades if trade.status == "closed"]


def booked():
    workspace = core.open_workspace()
    stored(workspace, "ACME", made_up(count=2000))
    core.new_book(workspace, "p", made_up().day(250))
    return workspace


def test_two_hundred_kills_lose_nothing(serve):
    with serve() as server, connected(server):
        workspace, moments, number = booked(), random.Random(0), 0
        for work in (sending, importing, settling, closing):
            kills, usual = 0, 2.0
            while kills < ROUNDS:
                prepare(work, workspace)
                number, started = number + 1, time.monotonic()
                wait = moments.random() * usual
                if killed(work, workspace, number, wait):
                    kills, usual = kills + 1, usual * 1.05
                else:  # it finished first, so the moments are drawn from a shorter span
                    usual = min(usual * 0.8, time.monotonic() - started)
                check(workspace)
                work(workspace, number)
        check(workspace)
        assert core.send_all(workspace).waiting == 0
        lessons = core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.OUTCOME))
        held = Counter(unit.document_id.partition(".")[0] for unit in units(workspace))
        assert len(lessons) >= 4 * ROUNDS and {held[lesson.uuid] for lesson in lessons} == {1}


def racer(home, trade_id, gate, results):
    workspace = core.open_workspace(home=home)
    gate.wait()
    try:
        results.put(str(core.close_trade(workspace, trade_id).status))
    except core.Refusal as refusal:
        results.put(str(refusal))


@pytest.mark.parametrize("_", range(3))
def test_eight_processes_close_one_trade_once(home, _):
    workspace, gate, results = booked(), PROCESSES.Barrier(8), PROCESSES.Queue()
    prepare(closing, workspace)
    for process in [PROCESSES.Process(target=racer, args=(home, 1, gate, results)) for _ in range(8)]:
        process.start()
    assert Counter(results.get(timeout=120) for _ in range(8)) == {"closed": 1, "Trade 1 is already closed.": 7}
    assert len(core.list_trades(workspace, "p")[0].exits) == 1
    check(workspace)
