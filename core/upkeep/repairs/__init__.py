"""Repairs of what an earlier release stored. A migration asks for each, which then runs once, on opening."""

from collections.abc import Callable
from datetime import date

from core.market import fingerprints, panel, series
from core.memory import notes, records
from core.memory.records import Urgency
from core.replay import withdrawal
from core.trading import books
from core.trading.array_trades import circuits_of
from core.upkeep.repairs import conditions, format_1
from core.workspace import Workspace


def _replay_what_was_left_out(workspace: Workspace) -> None:
    """Up to format 3 nothing filled on a locked day, and a replay that met a gap, a jump or an end was dropped."""
    from core.replay import edges, studies  # slow to load, and seldom needed here

    store = workspace.store
    studied = set(studies.studied(workspace)) & set(series.symbols(store))
    if not studied:
        return
    for symbol in fingerprints.unrecorded(store, studied):  # the need for a study is kept with the fingerprint
        fingerprints.record(store, symbol)
    newest = max(last for _, last in series.spans(store))
    for member in panel.load(store, list(studied)).members:
        symbol, candles = member.instrument.symbol, member.candles
        locked = circuits_of(member)
        if locked.any():
            withdrawal.withdraw_since(store, symbol, candles.days[locked != 0][0].item())
        if member.gaps or member.jumps or candles.day(-1) < newest:
            fingerprints.set_needs_study(store, symbol, True)
    if store.meta(edges.MEASURED_ON):
        store.set_meta(edges.MEASURED_ON, "an earlier release")


def _match_again(workspace: Workspace) -> None:
    """Up to format 3 a trade's fills had no times, each lot had a lesson, and many funds were billed as shares."""
    from core.tradebook import book_trades, fill_rows, questions  # slow to load, and seldom needed here

    store = workspace.store
    for name, symbol in store.rows("SELECT DISTINCT book, symbol FROM broker_fills"):
        book = books.get(store, name)
        rematch = book_trades.work_out(workspace, book, symbol, fill_rows.load(store, name, symbol))
        then, now = (
            {ticket: trade.fills for ticket, trade in trades.items()}
            for trades in (rematch.present, rematch.matched.trades)
        )
        asked = [question for question in questions.of_book(store, name) if question.symbol == symbol]
        if then != now or asked != list(rematch.matched.questions):  # or its lessons stay as they were written
            book_trades.keep(workspace, book, rematch)


def _send_standing_notes_again(workspace: Workspace) -> None:
    """Hindsight had them tagged by date, which hid them from a book at an earlier date."""
    for note in records.select(workspace.store, f"status = 'active' AND {notes.STANDING}"):
        records.enqueue(workspace.store, note.number, Urgency.OWN)


REPAIRS: dict[str, Callable[[Workspace], None]] = {
    "repair conditions": conditions.reread,
    "repair fingerprints": format_1.check_against_prices,
    "repair handlings": format_1.work_out_handlings,
    "repair note tags": _send_standing_notes_again,
    "repair replays": _replay_what_was_left_out,
    "repair positions": _match_again,
}


def run_due(workspace: Workspace) -> None:
    """Each is done whole or not at all. Quick when none is due."""
    store = workspace.store
    for name, repair in REPAIRS.items():
        if store.meta(name):
            with store.write():
                if store.meta(name):  # or another process did it, while this one waited
                    repair(workspace)
                    store.set_meta(name, None)
