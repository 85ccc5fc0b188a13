"""The demo profile: a simulated market whose memories come from really studying it.

`build` makes what the first screen rests on, and `finish` the rest, which changes nothing on that screen.
"""

from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base.clock import ONE_DAY
from core.base.errors import Refusal, RefusalCode
from core.base.progress import Progress, unreported
from core.base.side import Side
from core.loop import analyze
from core.market import industries, series, simulated
from core.memory import corrections, records, similar_index
from core.memory.records import Memory, Provenance
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.paper import practice
from core.ranks import stored as stored_ranks
from core.replay import studies
from core.store import private_files
from core.store.connection import Store, upkeep_lock
from core.teaching import correct_memory, statements
from core.technicals import setup_rows
from core.trading import books, trade_rows
from core.trading.books import Book
from core.upkeep import sample_trader
from core.workspace import Workspace

SYMBOL, BOOK = "SIM-STEEL", "practice"
# A long is advised on this day and the next, and only because of memory. How it ends was not consulted.
OPENS_ON = date(2023, 12, 27)
SAMPLE_RULE_SHARES = 35
UNFINISHED = "demo_is_unfinished"


def sample_book(workspace: Workspace) -> str | None:
    """The name of the sample trader's book. A demo from an earlier release has none until its tour is asked for."""
    return workspace.store.meta("sample_book")


def add_sample_trader(workspace: Workspace) -> str:
    """In a book of its own, so that whatever else the demo holds is kept. Returns the book's name."""
    store = workspace.store
    if not workspace.is_simulated:
        raise Refusal("Only the demo profile has a sample trader.", RefusalCode.WRONG_STATE)
    if (name := sample_book(workspace)) and books.find(store, name):
        return name
    practice_book = books.find(store, BOOK)
    last_day = (practice_book and practice_book.start) or OPENS_ON
    with store.write():
        name = sample_trader.add(workspace, last_day).name
        store.set_meta("sample_book", name)
        store.set_meta("open_tour_step", None)
    return name


def add_sample_rule(workspace: Workspace, day: date) -> None:
    rule = Rule(limit=Limit.QUANTITY, amount=Decimal(SAMPLE_RULE_SHARES), symbol=SYMBOL)
    text = f"Sample rule: never more than {rule.amount} shares of {SYMBOL}."
    said = statements.Statement(text, rule, SYMBOL, rule.layer, day)
    statements.tell(workspace, said, as_rule=True, origin=Provenance.SAMPLE)


def _move_to_an_advised_long(workspace: Workspace, book: Book) -> None:
    """The book stays if it holds the tour's share already, or if no such day is left."""
    if any(trade.symbol == SYMBOL for trade in trade_rows.working(workspace.store, book.name)):
        return
    line = workspace.timeline(SYMBOL)
    for candle in line.candles[line.leading(Side.LONG) != ""].after(workspace.date_in(book) - ONE_DAY):
        if analyze(workspace, SYMBOL, as_of=candle.day, services=False).hypothesis.verdict == Side.LONG:
            practice.move_to(workspace, book, candle.day)
            return


def marked_in_the_tour(workspace: Workspace) -> list[Memory]:
    """What is marked wrong, of the memories that can change its decision: a setup's record, and the sample rule."""
    which = "status = 'wrong' AND (kind = 'observation' OR provenance = ?)"
    return records.select(workspace.store, which, Provenance.SAMPLE)


def restart_tour(workspace: Workspace) -> str:
    """Brings back what the tour uses up: a long to take, and what was marked. Returns the sample book's name."""
    store = workspace.store
    name = add_sample_trader(workspace)
    with store.write():
        for memory in marked_in_the_tour(workspace):
            with suppress(Refusal):  # a newer rule of the trader's contradicts it
                correct_memory.restore_memory(workspace, memory.id)
        corrections.dismiss(store)
        _move_to_an_advised_long(workspace, books.get(store, name))
        store.set_meta("open_tour_step", None)
    return name


def _fill(workspace: Workspace) -> None:
    """An empty profile, in one transaction, so that an interrupted build leaves it empty."""
    store = workspace.store
    try:
        with store.write():
            series.add(store, simulated.simulate(), simulated.SOURCE, workspace.now())
            industries.save(store, simulated.INDUSTRIES)
            setup = workspace.timeline(SYMBOL).as_of(OPENS_ON).snapshot().holding[0]
            studies.study_one_setup(workspace, setup, OPENS_ON)
            stored_ranks.refresh(store, last_year=OPENS_ON.year)
            practice.new_book(workspace, BOOK, OPENS_ON)
            store.set_meta("open_book", add_sample_trader(workspace))
            add_sample_rule(workspace, OPENS_ON)
            store.set_meta("open_symbol", SYMBOL)
            store.set_meta(UNFINISHED, "yes")
    finally:
        similar_index.release(store)  # which may hold lessons that were never committed


def build(workspace: Workspace) -> None:
    """Anew, in a scratch store, so that an interrupted build leaves the profile as it was."""
    with private_files.draft_folder(workspace.home) as folder, closing(Store(folder / "demo.sqlite")) as store:
        _fill(replace(workspace, store=store))
        store.set_meta(setup_rows.REVISION, store.uid)  # or cached timelines would go on reading the scratch store
        workspace.store.replace_with(store)


def is_unfinished(workspace: Workspace) -> bool:
    return bool(workspace.store.meta(UNFINISHED))


def finish(workspace: Workspace, progress: Progress = unreported) -> None:
    """Studies the other setups and the later years, and ranks those years. It carries on from where it was stopped."""
    if not is_unfinished(workspace):
        return
    store, uid = workspace.store, workspace.store.uid
    studies.study(workspace, progress=progress)
    stored_ranks.refresh(store, progress)
    with store.write():
        if store.uid == uid:  # or it was reset meanwhile
            store.set_meta(UNFINISHED, None)


def ensure_built(workspace: Workspace) -> None:
    """Builds the demo unless it is there. Starts that race share one build."""
    if not series.symbols(workspace.store):
        with upkeep_lock(workspace.store.path):
            workspace.store.close()  # to start afresh on what another may have built meanwhile
            if not series.symbols(workspace.store):
                _fill(workspace)


def reset_demo(workspace: Workspace) -> None:
    """Discards the demo's trades, marks and rules. It gets a new Hindsight bank, and the old one is removed."""
    from core.upkeep import replacing  # which loads the Lab, and would slow a first start

    if not workspace.is_simulated:
        raise Refusal("Only the demo profile can be reset.", RefusalCode.WRONG_STATE)
    with replacing.sole_use(workspace):
        build(workspace)
