"""The same plans, typed fills, files and candles, delivered in any order, end in the same real book."""

import re
import tempfile

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import core
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import trade_queries
from tests.desks import LONG, QUIET, Clock, as_file, candles, new_profile
from tests.tradebook.files import asked, brought, row
from tests.tradebook.test_real_book import july

LATER = [QUIET, (100, 103, 98, 102), (101, 102, 94, 96), (96, 104, 96, 103), (103, 111, 102, 109), *[QUIET] * 5]
PRICES = {2: 99.2, 3: 102, 4: 96.5, 5: 103.5, 8: 107, 9: 100.6}  # by the day in July
SYMBOLS = ("ACME", "BETA")
# A plan is dated by its share's newest candle, so it is the same plan only if it is made before the next one arrives.
PLANS = st.lists(
    st.tuples(st.sampled_from(SYMBOLS), st.sampled_from([0, 0, 2]), st.sampled_from([40, 100])),
    min_size=1,
    max_size=3,
    unique=True,
)
# Each is a share, a day, a side, a quantity, and whether it was typed, is in a file, or both.
FILLS = st.lists(
    st.tuples(
        st.sampled_from(SYMBOLS),
        st.sampled_from(list(PRICES)),
        st.sampled_from(["buy", "buy", "sell"]),
        st.sampled_from([40, 60, 100]),
        st.sampled_from(["typed", "file", "both"]),
    ),
    min_size=2,
    max_size=6,
    unique_by=lambda fill: fill[:2],
)


class Book:
    def __init__(self, folder, plans, fills):
        self.workspace = new_profile(folder, Clock("2024-08-01 17:00"))
        self.plans, self.fills, self.made, self.newest = plans, fills, {}, {}
        for symbol in SYMBOLS:
            self.candles(symbol, 0)
        core.tradebook.start_real_book(self.workspace, "broker", 10_000_000)

    def candles(self, symbol, count):
        self.newest[symbol] = count
        core.import_files(self.workspace, [as_file(candles([QUIET, *LATER[:count]], "2024-07-01"), f"{symbol}.csv")])

    def plan(self, plan):
        symbol, after, quantity = plan
        order = core.Order(symbol, LONG, quantity, 95 - after - quantity // 100, 110, hold=5)
        self.made[plan] = core.place(self.workspace, order, "broker").trade.id

    def plan_for(self, fill):
        """The one on which it is typed. Only a purchase can be, and only the first on each plan."""
        same = [each for each in self.fills if each[0] == fill[0] and each[2] == "buy" and each[4] != "file"]
        plans = [plan for plan in self.plans if plan[0] == fill[0] and plan[1] == 0]
        return dict(zip(same, plans, strict=False)).get(fill)

    def type(self, fill):
        _, day, _, quantity, _ = fill
        core.orders.enter_by_hand(self.workspace, self.made[self.plan_for(fill)], PRICES[day], july(day), quantity)

    def file(self, fills):
        rows = [
            row(july(day), side, part, PRICES[day] + 0.05, symbol, order=f"{symbol}{day}", time=time)
            for symbol, day, side, quantity, _ in fills
            for part, time in ((10, "10:00"), (quantity - 10, "10:01"))
        ]
        brought(self.workspace, *rows)

    @property
    def typed(self):
        return [fill for fill in self.fills if self.plan_for(fill)]

    @property
    def filed(self):
        return [fill for fill in self.fills if fill[4] != "typed" or not self.plan_for(fill)]

    def catch_up(self):
        """Delivers the plans that are left, each on its evening, and then every candle."""
        for plan in sorted(set(self.plans) - set(self.made)):
            self.candles(plan[0], plan[1])
            self.plan(plan)
        for symbol in SYMBOLS:
            self.candles(symbol, len(LATER))

    def state(self):
        workspace = self.workspace

        def told(trade):
            lesson = core.lesson_of(workspace, trade.id) if trade.exit else None
            text = lesson.text if lesson and lesson.status == "active" else ""
            fills = [(fill.day, fill.quantity, fill.value) for fill in trade.fills]
            levels = trade.stop, trade.first_stop, trade.target, trade.decided_on
            return repr((trade.symbol, trade.kind, trade.status, trade.quantity, levels, fills, trade.realised, text))

        every = core.list_trades(workspace, "broker") + core.list_trades(workspace, "broker", shadows=True)
        positions = parts.of_positions(TradeTable(workspace.store, "broker"))
        return (
            sorted(map(told, every)),
            sorted(map(repr, positions.to_numpy().tolist())),
            sorted(each.text for each in core.tradebook.list_departures(workspace, "broker")),
            sorted(re.sub(r"\S+ row \d+", "", str(question)) for question in asked(workspace)),
        )


class AnyOrder(RuleBasedStateMachine):
    book = None

    @initialize(plans=PLANS, fills=FILLS)
    def start(self, plans, fills):
        self.folders = tempfile.TemporaryDirectory(), tempfile.TemporaryDirectory()
        self.book = Book(self.folders[0].name, plans, fills)
        self.to_type = self.book.typed

    def due(self):
        book = self.book
        return [plan for plan in book.plans if plan not in book.made and plan[1] == book.newest[plan[0]]]

    def typable(self):
        return [fill for fill in self.to_type if self.book.plan_for(fill) in self.book.made]

    @precondition(due)
    @rule(data=st.data())
    def a_plan_is_made(self, data):
        self.book.plan(data.draw(st.sampled_from(self.due())))

    @precondition(typable)
    @rule(data=st.data())
    def a_fill_is_typed(self, data):
        fill = data.draw(st.sampled_from(self.typable()))
        self.to_type.remove(fill)
        self.book.type(fill)

    @precondition(lambda self: self.book.filed)
    @rule(data=st.data())
    def a_file_arrives_and_may_repeat_or_overlap(self, data):
        self.book.file(data.draw(st.lists(st.sampled_from(self.book.filed), min_size=1, unique=True)))

    @rule(symbol=st.sampled_from(SYMBOLS), days=st.integers(1, 6))
    def candles_arrive(self, symbol, days):
        book = self.book
        evenings = [plan[1] for plan in book.plans if plan[0] == symbol and plan not in book.made]
        book.candles(symbol, min([book.newest[symbol] + days, len(LATER), *evenings]))

    @invariant()
    def every_result_adds_up(self):
        assert trade_queries.count_not_adding_up(self.book.workspace.store) == 0

    def teardown(self):
        if self.book is None:
            return
        in_turn = Book(self.folders[1].name, self.book.plans, self.book.fills)
        states = []
        for book, to_type in ((self.book, self.to_type), (in_turn, in_turn.typed)):
            book.catch_up()
            for fill in to_type:
                book.type(fill)
            if book.filed:
                book.file(book.filed)
            states.append(book.state())
            book.workspace.store.close()
        for folder in self.folders:
            folder.cleanup()
        assert states[0] == states[1]


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=15, stateful_step_count=12)
