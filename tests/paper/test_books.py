import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import core
from core.memory import lessons
from tests.desks import LONG, QUIET, SHORT, STEEL, as_file, candles, stored, take
from tests.refusals import refused

MONDAY, TUESDAY = date(2024, 3, 4), date(2024, 3, 5)


def test_missed_days_are_settled_in_order_and_only_once(paper, workspace):
    paper.market(QUIET, (100, 101, 94, 96), (96, 105, 96, 104)).order()
    trade = paper.advance(3)
    assert (trade.exit.day, trade.exit.price) == (TUESDAY, 95)
    assert core.settle(workspace, "p") == []
    assert [memory.trade_id for memory in core.list_memories(workspace)] == [trade.id]


def test_a_cancelled_order_leaves_no_lesson(paper, workspace):
    paper.market((93, 99, 92, 98)).order()
    assert paper.advance().status == "cancelled"
    assert (core.list_memories(workspace), paper.funds().free_cash) == ([], 100_000)


def test_another_instruments_candles_fill_nothing(paper, workspace):
    stored(workspace, "NIFTY50", candles([QUIET] * 3))
    paper.market().order()
    assert paper.advance(2).status == "pending"


def test_a_holiday_is_skipped_by_counting_candles(paper, workspace, clock):
    clock.set("2024-11-19 18:00")
    stored(workspace, "ACME", candles([QUIET], "2024-11-19"))
    paper.order(book="live")
    clock.set("2024-11-21 18:00")
    core.import_files(workspace, [as_file(candles([QUIET], "2024-11-21"))])
    assert core.get_trade(workspace, 1).entry.day == date(2024, 11, 21)


@pytest.mark.parametrize(
    ("placed", "filled"),
    [("2024-03-04 09:00", "2024-03-04"), ("2024-03-04 11:00", "2024-03-05"), ("2024-06-03 11:00", "2024-06-04")],
)
def test_a_live_order_fills_at_the_first_open_after_it_was_placed(paper, workspace, clock, placed, filled):
    stored(workspace, "ACME", candles([QUIET]))
    clock.set(placed)
    paper.order(book="live")
    clock.set("2024-12-31 18:00")
    core.import_files(workspace, [as_file(candles([QUIET] * 100))])
    assert core.get_trade(workspace, 1).entry.day.isoformat() == filled


def test_a_short_changes_equity_only_by_its_gain_and_charges(paper, workspace):
    paper.market(QUIET, (95, 96, 89, 91), symbol="NIFTYIT").order(side=SHORT, stop=105, target=90, symbol="NIFTYIT")
    assert paper.advance().charges.total + paper.funds().equity == 100_000
    assert paper.advance().charges.total + paper.funds().equity == 100_100


def test_committed_cash_cannot_be_spent_again(paper):
    paper.market(QUIET).order(800)
    with pytest.raises(core.Refusal, match="₹20,000 free"):
        paper.order(300)


def test_one_ticket_from_many_tabs_is_one_order(paper, workspace):
    paper.market(QUIET)
    with ThreadPoolExecutor(6) as tabs:
        assert set(tabs.map(lambda _: paper.order().id, range(6))) == {1}
    assert paper.funds().free_cash == 99_000


def test_a_ticket_drawn_before_the_clock_moved_is_refused(demo):
    seen = core.analyze(demo, STEEL, "practice")
    core.advance(demo, "practice")
    with refused("wrong_state"):
        core.place(demo, core.Order(STEEL, LONG, 1, 1, 9999), "practice", seen=seen)


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"stop": 101}, "stop must be below"),
        ({"target": 100}, "target must be above"),
        ({"quantity": 0}, "at least 1"),
        ({"stop": float("nan")}, "stop must be at least"),
        ({"target": "inf"}, "target must be at least"),
        ({"stop": "abc"}, "must be a number"),
        ({"hold": 0}, "holding time"),
        ({"symbol": "NOPE"}, "no prices for NOPE"),
        ({"symbol": "../x"}, "not a symbol"),
        ({"book": "(study)"}, "no book named"),
        ({"side": SHORT, "stop": 105, "target": 90}, "cannot be held short"),
        ({"symbol": "NIFTY50"}, "lots of 50"),
        ({"symbol": "INDIAVIX"}, "not something to trade"),
        ({"entry_price": 103}, "from 99.00 to 101.00"),
        ({"entry_price": 100, "entry_day": MONDAY}, "has not happened yet"),
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(paper, workspace, terms, message):
    for symbol in ("NIFTY50", "INDIAVIX"):
        stored(workspace, symbol, candles([QUIET]))
    with pytest.raises(core.Refusal, match=message):
        paper.market(QUIET).order(**terms)
    assert core.list_trades(workspace, "p") == []


def test_an_entry_by_hand_is_not_stopped_by_its_own_candle(paper):
    assert paper.market((100, 101, 99.6, 100)).order(stop=99.5, entry_price=100).status == "open"
    assert paper.advance().status == "open"


def test_closing_at_the_newest_close_is_traded_and_at_ones_own_price_is_manual(paper, workspace):
    paper.market((100, 104, 99, 103))
    paper.order(), paper.order(20), paper.advance()
    assert core.close_trade(workspace, 1).exit.price == 103
    assert core.close_trade(workspace, 2, price="103.5").gross_pnl == 70
    assert [core.lesson_of(workspace, number).provenance for number in (1, 2)] == ["traded", "manual"]


def test_closing_at_the_next_open_waits_for_it(paper, workspace):
    paper.market(QUIET, (102, 111, 94, 100)).order()
    paper.advance()
    assert core.close_trade(workspace, 1, next_open=True, note="enough").status == "open"
    trade = paper.advance()
    assert (trade.exit.price, trade.exit_reason) == (102, "manual")
    assert "Your note: enough" in core.lesson_of(workspace, 1).text


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"price": 150}, "did not trade"),
        ({"price": 100, "day": date(2024, 3, 1)}, "before the entry"),
        ({"price": 100, "day": TUESDAY}, "has not happened"),
        ({"price": -1}, "at least"),
        ({"note": "x" * 2001}, "limit is 2,000"),
    ],
)
def test_a_bad_close_is_refused_and_changes_nothing(paper, workspace, how, message):
    paper.market(QUIET, QUIET).order()
    before = paper.advance()
    with pytest.raises(core.Refusal, match=message):
        core.close_trade(workspace, 1, **how)
    assert (core.get_trade(workspace, 1), core.list_memories(workspace)) == (before, [])


def test_a_trade_closes_once(paper, workspace):
    paper.market(QUIET).order()
    core.orders.advance_and_close(workspace, 1)
    with refused("wrong_state"):
        core.close_trade(workspace, 1)


def test_a_trade_does_not_close_without_its_lesson(paper, workspace, monkeypatch):
    paper.market(QUIET).order()
    paper.advance()
    monkeypatch.setattr(lessons, "_written", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        core.close_trade(workspace, 1)
    assert core.get_trade(workspace, 1).status == "open"


@pytest.mark.parametrize(("high", "says"), [(104, "You chose a price yourself"), (102, "outside that day's candle")])
def test_a_live_trade_made_by_hand_today_is_unconfirmed_until_its_candle(paper, workspace, clock, high, says):
    clock.set("2024-03-04 12:00")
    stored(workspace, "ACME", candles([QUIET]))
    paper.order(book="live", entry_price=100)
    assert core.close_trade(workspace, 1, price=103).is_unconfirmed
    assert "Unconfirmed" in core.lesson_of(workspace, 1).text
    clock.set("2024-03-04 17:00")
    core.import_files(workspace, [as_file(candles([(100, high, 99, 101)], "2024-03-04"))])
    [lesson] = core.list_memories(workspace)
    assert says in lesson.text and "Unconfirmed" not in lesson.text
    assert core.get_trade(workspace, 1).gross_pnl == Decimal(30)


def test_a_pending_live_order_can_be_entered_by_hand_or_cancelled(paper, workspace):
    stored(workspace, "ACME", candles([QUIET]))
    paper.order(book="live"), paper.order(5, book="live")
    assert core.orders.enter_by_hand(workspace, 1, 101).entry.price == 101
    assert core.cancel_order(workspace, 2).status == "cancelled"


def test_a_decision_is_four_records_that_cannot_be_rewritten(demo):
    records = core.paper.decision_records(demo, take(demo))
    assert set(records) == {"evidence", "constraints", "action", "counterfactual"}
    assert list(records["constraints"]["rules"].values()) == [35]
    for change in ("UPDATE decision_records SET body = ''", "DELETE FROM decision_records"):
        with pytest.raises(sqlite3.IntegrityError, match="kept as it was made"):
            demo.store.run(change)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("P", MONDAY), "already a book"),
        (("a/b", MONDAY), "cannot name a book"),
        (("q", date(2030, 1, 1)), "outside the stored prices"),
        (("q", MONDAY, 0), "capital must be"),
        (("q", MONDAY, 1000, float("nan")), "Slippage must be"),
    ],
)
def test_a_bad_book_is_refused(paper, workspace, arguments, message):
    paper.market(QUIET)
    with pytest.raises(core.Refusal, match=message):
        core.new_book(workspace, *arguments)
    assert [book.name for book in core.list_books(workspace)] == ["live", "p"]


def test_a_clock_moves_only_where_there_are_candles(paper, workspace):
    paper.market(QUIET)
    for book, days, message in [("p", 2, "1 trading day after"), ("p", 0, "moves forward"), ("live", 1, "cannot be")]:
        with pytest.raises(core.Refusal, match=message):
            core.advance(workspace, book, days)
    assert core.advance(workspace, "p", np.int64(1)).book.clock == MONDAY


def test_the_jumps_land_on_an_exit_and_on_a_setup(demo):
    trade = take(demo)
    moved = core.paper.jump(demo, "practice", STEEL, core.paper.Jump.EXIT)
    assert core.get_trade(demo, trade.id).exit.day == moved.book.clock
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.NEXT_SETUP)
    assert core.analyze(demo, STEEL, "practice").hypothesis.setup is not None


def test_a_mistyped_live_price_is_refused_or_can_be_corrected_within_its_candle(paper, workspace, clock):
    clock.set("2024-03-04 12:00")
    stored(workspace, "ACME", candles([QUIET]))
    paper.order(book="live", entry_price=100)
    with pytest.raises(core.Refusal, match="too far from the last close"):
        core.close_trade(workspace, 1, price=1030)
    core.close_trade(workspace, 1, price=130)
    assert core.paper.correct_trade(workspace, 1, None, 103).gross_pnl == 30
    assert "out at 103.00" in core.lesson_of(workspace, 1).text
    clock.set("2024-03-04 17:00")
    core.import_files(workspace, [as_file(candles([(100, 104, 99, 101)], "2024-03-04"))])
    with pytest.raises(core.Refusal, match="did not trade"):
        core.paper.correct_trade(workspace, 1, None, 105)
    assert core.paper.correct_trade(workspace, 1, None, 104).gross_pnl == 40


def test_a_ticket_closed_by_hand_can_be_entered_again(paper, workspace):
    core.close_trade(workspace, paper.market(QUIET).order(entry_price=100).id)
    assert paper.order(entry_price=100).id == 2


def test_a_backdated_entry_was_decided_before_that_days_close(paper, workspace):
    core.advance(paper.market(QUIET, QUIET).workspace, "p", 2)
    assert paper.order(entry_price=100, entry_day=MONDAY).decided_on == date(2024, 3, 1)


def test_a_trade_that_candles_closed_can_be_given_a_note(paper, workspace):
    paper.market((100, 101, 94, 96)).order()
    before = paper.advance()
    assert core.paper.set_note(workspace, 1, "too eager").net_pnl == before.net_pnl
    assert core.teaching.Outcome.of(core.lesson_of(workspace, 1)).note == "too eager"
