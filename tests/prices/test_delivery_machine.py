"""However the same candles arrive, the book ends as it does when they arrive in order."""

import tempfile
from contextlib import suppress
from datetime import date
from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import core
from core.market import corporate_actions
from tests.desks import LONG, SHORT, Clock, as_file, candles, new_profile

pytestmark = pytest.mark.usefixtures("habits_found_on_opening_only")
HISTORY, DAYS, SPLIT_AT = 20, 14, 7  # the split comes on the seventh of the days that are delivered
REPLACE = core.OnConflict.REPLACE
ORDERS = [
    core.Order("ACME", LONG, 10, 190, 212),
    core.Order("ACME", LONG, 20, 180, 240, hold=12, trail_atrs=2),
    core.Order("ACME", LONG, 30, 186, 220, limit=196, expiry=5, first_target=204, first_quantity=10),
    core.Order("ACME", SHORT, 10, 210, 184, hold=11),
    core.Order("ACME", LONG, 8, 170, 260, entry_price=200, hold=13),
]


@cache
def market(seed):
    """Raw prices, halved by a bonus partway. Every price is a whole number of rupees after it too."""
    random = np.random.default_rng(seed)
    closes = 200 + 2 * np.concatenate([np.zeros(HISTORY), random.integers(-3, 4, DAYS).cumsum()])
    opens = np.concatenate([[200], closes[:-1]]) + 2 * np.concatenate([np.zeros(HISTORY), random.integers(-1, 2, DAYS)])
    reach = 2 * random.integers(1, 3, (2, HISTORY + DAYS))
    rows = np.column_stack([opens, np.maximum(opens, closes) + reach[0], np.minimum(opens, closes) - reach[1], closes])
    rows[HISTORY + SPLIT_AT :] /= 2
    return candles(rows, "2025-06-02")


def start(folder, raw):
    clock = Clock(f"{raw.day(HISTORY - 1)} 17:00")
    workspace = new_profile(folder, clock)
    core.import_files(workspace, [as_file(raw[:HISTORY])])
    core.prices.set_futures_lot(workspace, "ACME", 10)
    for order in ORDERS:
        core.place(workspace, order)
    clock.set(f"{raw.day(-1)} 17:00")
    return workspace


def ending(workspace):
    trades = core.list_trades(workspace)
    lessons = core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.OUTCOME))
    return (
        [
            (trade.status, [(fill.day, fill.value, fill.reason) for fill in trade.fills], trade.realised)
            for trade in trades
        ],
        sorted((lesson.trade_id, lesson.known_on, core.teaching.Outcome.of(lesson).change) for lesson in lessons),
        core.funds(workspace, core.get_book(workspace, "live")).free_cash,
    )


@cache
def in_order(seed):
    raw = market(seed)
    with tempfile.TemporaryDirectory() as folder:
        workspace = start(folder, raw)
        for at in range(HISTORY, len(raw)):
            core.import_files(workspace, [as_file(raw[at : at + 1])])
            if at == HISTORY + SPLIT_AT:
                core.record_split(workspace, "ACME", raw.day(at))
        return ending(workspace)


class Deliveries(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 4))
    def begin(self, seed):
        self.seed, self.raw, self.folder = seed, market(seed), tempfile.TemporaryDirectory()
        self.workspace = start(self.folder.name, self.raw)
        self.ex_date: date = self.raw.day(HISTORY + SPLIT_AT)

    def bring(self, part):
        """As the stored series stands: adjusted once the bonus has been applied, and raw until then."""
        is_applied = any(each.state == "applied" for each in core.prices.list_actions(self.workspace, "ACME"))
        part = corporate_actions.rescaled(part, self.ex_date, 2) if is_applied else part
        core.import_files(self.workspace, [as_file(part)], on_conflict=REPLACE)

    @rule(days=st.sets(st.integers(HISTORY, HISTORY + DAYS - 1), min_size=1))
    def some_days_arrive(self, days):
        self.bring(self.raw[np.isin(np.arange(len(self.raw)), list(days))])

    @rule(at=st.integers(HISTORY, HISTORY + DAYS - 1), is_low=st.booleans())
    def a_bad_candle_arrives(self, at, is_low):
        bad = self.raw[at : at + 1].scaled(1)
        (bad.low if is_low else bad.high)[0] *= 0.9 if is_low else 1.1
        self.bring(bad)

    @rule(back=st.integers(0, 3))
    def an_import_is_undone(self, back):
        later = core.prices.list_imports(self.workspace)[:-1]
        if later:
            core.prices.undo_import(self.workspace, later[back % len(later)].id, under_open_trades=True)

    @rule()
    def the_split_is_recorded(self):
        core.record_split(self.workspace, "ACME", self.ex_date, 2)

    @rule()
    def the_split_is_undone(self):
        with suppress(core.Refusal):
            core.prices.undo_adjustment(self.workspace, "ACME", self.ex_date)

    @rule()
    def flagged_trades_are_settled_again(self):
        for trade in core.paper.contradicted(self.workspace):
            core.paper.settle_again(self.workspace, trade.id)

    def teardown(self):
        if hasattr(self, "workspace"):
            with self.folder:
                self.bring(self.raw)
                self.the_split_is_recorded()
                self.flagged_trades_are_settled_again()
                assert ending(self.workspace) == in_order(self.seed)
                self.workspace.store.close()


TestDeliveries = Deliveries.TestCase
TestDeliveries.settings = settings(
    max_examples=25, stateful_step_count=8, phases=[Phase.generate]
)  # shrinking takes minutes


def test_the_markets_end_trades_in_many_ways():
    reasons = {fill[2] for seed in range(5) for _, fills, _ in in_order(seed)[0] for fill in fills}
    assert reasons >= {"stop", "target", "first_target", "time"}
