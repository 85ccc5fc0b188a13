"""The demo profile: a simulated market whose memories come from really studying it."""

from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base.errors import Refusal, RefusalCode
from core.base.side import Side
from core.loop import analyze
from core.market import series, simulated
from core.memory import corrections, precedent_rows, records
from core.memory.records import Provenance
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.paper import practice
from core.replay.studies import study
from core.store import private_files
from core.store.connection import Store, upkeep_lock
from core.teaching import correct_memory, statements
from core.trading import books
from core.upkeep import replacing, sample_trader
from core.workspace import Workspace

SYMBOL, BOOK = "SIM-STEEL", "practice"
OPENS_AFTER, OPENS_BY = date(2024, 1, 1), date(2024, 12, 31)  # which leaves a year of candles in reserve
SAMPLE_RULE_SHARES = 35


def _day_worth_opening_on(workspace: Workspace) -> date:
    """The advised long with the best precedents and a like day to come. How it ends is not consulted."""
    line = workspace.timeline(SYMBOL)
    signals = line.candles[line.leading(Side.LONG) != ""].after(OPENS_AFTER).through(OPENS_BY)
    backing = {}
    for candle in signals:
        analysis = analyze(workspace, SYMBOL, as_of=candle.day, services=False)
        if analysis.hypothesis.verdict == Side.LONG and analysis.base_rate and not analysis.base_rate.is_thin:
            backing[candle.day] = analysis.base_rate.mean_r.low
    best_first = sorted(backing, key=lambda day: -backing[day])
    return next(day for day in best_first if max(practice.similar_days(line, day, Side.LONG)) > day)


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
    last_day = (practice_book and practice_book.start) or _day_worth_opening_on(workspace)
    with store.write():
        name = sample_trader.add(workspace, SYMBOL, last_day, SAMPLE_RULE_SHARES).name
        store.set_meta("sample_book", name)
        store.set_meta("open_tour_step", None)
    return name


def restart_tour(workspace: Workspace) -> str:
    """Brings back what the tour uses up: an open trade, and the sample rule. Returns the sample book's name."""
    store = workspace.store
    name = add_sample_trader(workspace)
    with store.write():
        for rule in records.select(store, "kind = 'rule' AND status = 'wrong' AND provenance = ?", Provenance.SAMPLE):
            with suppress(Refusal):  # a newer rule of the trader's contradicts it
                correct_memory.restore_memory(workspace, rule.id)
        corrections.dismiss(store)
        sample_trader.buy_again(workspace, books.get(store, name), SYMBOL, SAMPLE_RULE_SHARES)
        store.set_meta("open_tour_step", None)
    return name


def build(workspace: Workspace, *, with_sample_trader: bool = True) -> None:
    """In a scratch store, so that an interrupted build leaves the profile as it was."""
    with private_files.draft_folder(workspace.home) as folder, closing(Store(folder / "demo.sqlite")) as store:
        draft = replace(workspace, store=store)
        for symbol, candles in simulated.simulate().items():
            series.add(store, symbol, candles, simulated.SOURCE, workspace.now())
        study(draft)
        start = _day_worth_opening_on(draft)
        practice.new_book(draft, BOOK, start)
        store.set_meta("open_book", add_sample_trader(draft) if with_sample_trader else BOOK)  # before the rule binds
        rule = Rule(limit=Limit.QUANTITY, amount=Decimal(SAMPLE_RULE_SHARES), symbol=SYMBOL)
        said = statements.Statement(
            f"Sample rule: never more than {rule.amount} shares of {SYMBOL}.", rule, SYMBOL, rule.layer, start
        )
        statements.tell(draft, said, as_rule=True, origin=Provenance.SAMPLE)
        store.set_meta("open_symbol", SYMBOL)
        precedent_rows.release(store)
        workspace.store.replace_with(store)


def ensure_built(workspace: Workspace) -> None:
    """Builds the demo unless it is there. Starts that race share one build."""
    if not series.symbols(workspace.store):
        with upkeep_lock(workspace.store.path):
            workspace.store.close()  # to start afresh on what another may have built meanwhile
            if not series.symbols(workspace.store):
                build(workspace)


def reset_demo(workspace: Workspace) -> None:
    """Discards the demo's trades, marks and rules. It gets a new Hindsight bank, and the old one is removed."""
    if not workspace.is_simulated:
        raise Refusal("Only the demo profile can be reset.", RefusalCode.WRONG_STATE)
    with replacing.sole_use(workspace):
        build(workspace)
