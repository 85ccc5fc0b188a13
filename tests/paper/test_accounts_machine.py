"""Orders, candles, partial exits, splits and dividends in any order never break the accounts."""

import tempfile
from datetime import date
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import core
from tests.desks import LONG, QUIET, SHORT, Clock, candles, new_profile, stored

pytestmark = pytest.mark.usefixtures("habits_found_on_opening_only")
CAPITAL, SYMBOLS = 60_000, ("ACME", "RELIANCE")
picks = st.integers(0, 99)


class Book(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.workspace = new_profile(self.folder.name, Clock("2026-03-02 17:00"))
        self.day, self.closes, self.ended = date(2024, 3, 1), dict.fromkeys(SYMBOLS, 100), {}
        for symbol in SYMBOLS:
            stored(self.workspace, symbol, candles([QUIET]))
        core.prices.set_futures_lot(self.workspace, "RELIANCE", 25)
        core.new_book(self.workspace, "p", self.day, CAPITAL, slippage_bps=7)

    def teardown(self):
        core.paper.update_memory(self.workspace)  # habits can be found in any book
        self.workspace.store.close()
        self.folder.cleanup()

    def trades(self, *statuses):
        return [trade for trade in core.list_trades(self.workspace, "p") if trade.status in statuses or not statuses]

    def unchanged_if_refused(self, action, *given, **named):
        before = self.trades()
        try:
            action(self.workspace, *given, **named)
        except core.Refusal:
            assert self.trades() == before

    @rule(
        symbol=st.sampled_from(SYMBOLS),
        is_long=st.booleans(),
        lots=st.integers(2, 9),
        way=st.sampled_from([None, None, "limit", "trigger", "entry_price"]),
        scales_out=st.booleans(),
        trail=st.sampled_from([0, 1.5]),
    )
    def order(self, symbol, is_long, lots, way, scales_out, trail):
        side = LONG if is_long or symbol == "ACME" else SHORT
        lot = 25 if side is SHORT else 13

        def at(percent):
            return round(self.closes[symbol] * (1 + side.sign * percent / 100), 2)

        more = {way: at({"limit": -1, "trigger": 1, "entry_price": 0}[way])} if way else {}
        more |= {"first_target": at(3), "first_quantity": lot} if scales_out else {}
        order = core.Order(
            symbol, side, lots * lot, at(-9), at(12), 6, break_even_r=trail / 3, trail_atrs=trail, **more
        )
        self.unchanged_if_refused(core.place, order, "p")

    @rule(
        moves=st.tuples(*[st.integers(-500, 500)] * 2, *[st.integers(0, 300)] * 2),
        event=st.sampled_from([None, None, "locked", "dividend", 2, 1.5, 0.5]),
    )
    def candle(self, moves, event):
        self.day = (pd.Timestamp(self.day) + pd.offsets.BDay()).date()
        gap, move, up, down = (each / 10_000 for each in moves)
        ratio = event if isinstance(event, int | float) and min(self.closes.values()) > 20 else 1
        for symbol, last in self.closes.items():
            opening = last / ratio * (1 + gap)
            close = opening * (1 + move)
            row = opening, max(opening, close) * (1 + up), min(opening, close) * (1 - down), close
            row = [round(price, 2) for price in ([last * 0.95] * 4 if event == "locked" else row)]
            stored(self.workspace, symbol, candles([row], self.day))
            if ratio != 1:
                core.record_split(self.workspace, symbol, self.day, ratio)
            if event == "dividend":
                core.record_dividend(self.workspace, symbol, self.day, "0.35")
            self.closes[symbol] = row[-1]
        core.advance(self.workspace, "p")

    @precondition(lambda self: self.trades("open"))
    @rule(pick=picks, lots=st.integers(1, 5), next_open=st.booleans())
    def close_some(self, pick, lots, next_open):
        trade = (held := self.trades("open"))[pick % len(held)]
        quantity = min(lots * max(core.orders.lot_of(self.workspace, trade), 11), trade.remaining)
        self.unchanged_if_refused(core.close_trade, trade.id, quantity=quantity, next_open=next_open)

    @precondition(lambda self: self.trades())
    @rule(pick=picks, percent=st.integers(-8, 8), cancel=st.booleans())
    def amend_or_cancel(self, pick, percent, cancel):
        trade = (every := self.trades())[pick % len(every)]
        stop = {} if cancel else {"stop": round(self.closes[trade.symbol] * (1 + percent / 100), 2)}
        self.unchanged_if_refused(core.cancel_order if cancel else core.amend_trade, trade.id, **stop)

    @invariant()
    def equity_is_capital_plus_every_cash_flow_plus_what_is_held(self):
        equity = Decimal(CAPITAL)
        for trade in self.trades("open", "closed"):
            held = trade.entry.quantity - sum(fill.quantity for fill in trade.exits)
            assert (held > 0) == trade.is_working and held >= 0
            flows = sum(fill.value for fill in trade.exits) - trade.entry.value
            equity += trade.side.sign * (flows + held * Decimal(str(self.closes[trade.symbol]))) + trade.dividends
            equity -= sum(sum(fill.charges.lines.values()) for fill in trade.fills)
        funds = core.funds(self.workspace, core.get_book(self.workspace, "p"))
        assert funds.equity == equity
        assert funds.free_cash > 0
        if self.trades("open", "closed"):
            assert core.read_journal(self.workspace, "p").curve["equity"].iloc[-1] == float(equity)

    @invariant()
    def an_ended_trade_never_changes_and_has_one_lesson_if_it_closed(self):
        for trade in self.trades("closed", "cancelled"):
            assert self.ended.setdefault(trade.id, trade) == trade
        lessons = [memory.trade_id for memory in core.list_memories(self.workspace) if memory.kind != "habit"]
        assert sorted(lessons) == [trade.id for trade in self.trades("closed")]

    @invariant()
    def dp_is_charged_once_a_scrip_a_selling_day(self):
        charged = [(trade.symbol, fill.day) for trade in self.trades() for fill in trade.exits if fill.charges.dp]
        assert len(charged) == len(set(charged))


TestBook = Book.TestCase
TestBook.settings = settings(max_examples=20, stateful_step_count=30)


def test_a_later_split_does_not_contradict_a_trade_that_missed_break_even_by_a_paisa():
    book = Book()
    for moves in [(228, 282, 292, 234), (78, 222, 283, 296), (137, -147, 220, 260)]:
        book.candle(moves, None)
    book.order(is_long=True, lots=5, scales_out=False, symbol="RELIANCE", trail=1.5, way=None)
    book.candle((-37, 443, 188, 280), None)
    book.candle((-500, 212, 281, 50), None)
    core.close_trade(book.workspace, 1)
    book.candle((-189, 454, 116, 226), 1.5)
    [trade] = book.trades("closed")
    book.teardown()
    assert not trade.is_contradicted
