"""Managing a trade, the money behind it, and the ticket."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

import core
from core.market.candles import Candles
from core.trading import sizing
from core.trading.funds import Funds
from tests.desks import LONG, QUIET, SHORT, candles, made_up, stored
from tests.refusals import refused


def test_a_moved_stop_holds_from_the_next_candle_and_leaves_r_alone(paper):
    paper.market(QUIET, (100, 106, 97, 105), (104, 105, 101, 103)).order()
    paper.advance(2)
    assert core.amend_trade(paper.workspace, 1, stop=102).status == "open"
    trade = paper.advance()
    assert (trade.exit_price, trade.first_stop, trade.risk) == (102, 95, 50)
    assert "The stop had moved to 102.00" in core.lesson_of(paper.workspace, 1).text


def test_a_live_change_made_in_the_session_does_not_reach_back_to_that_day(workspace, clock):
    stored(workspace, "ACME", candles([QUIET, QUIET, (100, 101, 96, 99), (99, 100, 96.5, 98)], "2026-03-02"))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110))
    clock.set("2026-03-04 11:00")
    assert core.amend_trade(workspace, 1, stop=97).stop == 95
    clock.set("2026-03-05 17:00")
    core.settle(workspace)
    [trade] = core.list_trades(workspace)
    assert (trade.exit.day, trade.exit_price) == (date(2026, 3, 5), 97)


def test_a_close_can_be_taken_back_only_before_its_open(workspace, clock):
    stored(workspace, "ACME", candles([QUIET] * 4, "2026-03-02"))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110))
    clock.set("2026-03-03 17:00")
    core.close_trade(workspace, 1)
    assert core.orders.keep_open(workspace, 1).close_from is None
    core.close_trade(workspace, 1, quantity=4)
    clock.set("2026-03-04 09:30")
    with refused("wrong_state"):
        core.orders.keep_open(workspace, 1)
    clock.set("2026-03-05 17:00")
    core.settle(workspace)
    assert core.list_trades(workspace)[0].remaining == 6


def test_partial_exits_give_one_lesson_at_the_end_and_the_preview_is_the_result(paper):
    paper.market(QUIET, (100, 105, 99, 104), (104, 108, 103, 107)).order(100)
    paper.advance(2)
    part = core.close_trade(paper.workspace, 1, quantity=40)
    assert (part.status, part.remaining, part.net_pnl, core.lesson_of(paper.workspace, 1)) == ("open", 60, None, None)
    assert paper.funds().invested == 6000
    paper.advance()
    preview, closed = (
        core.orders.preview_close(paper.workspace, 1, core.orders.Close()),
        core.close_trade(paper.workspace, 1),
    )
    assert (closed.gross_pnl, closed.exit_price, closed.net_pnl) == (580, Decimal("105.80"), preview.net_pnl)
    assert paper.funds().equity == 100_000 + closed.net_pnl
    assert "in 2 parts averaging 105.80" in core.lesson_of(paper.workspace, 1).text


def test_only_the_shares_sold_on_the_first_day_are_billed_as_intraday(paper):
    paper.market(QUIET, QUIET, capital=10**6).order(5000)
    paper.advance()
    trade = core.close_trade(paper.workspace, 1, quantity=2000)
    assert (trade.entry.charges.stt, trade.entry.charges.stamp, trade.entry.charges.brokerage) == (300, 45 + 6, 20)
    assert (trade.exits[0].charges.stt, trade.exits[0].charges.dp) == (50, 0)


def test_dp_is_charged_once_for_two_trades_sold_on_one_day(paper):
    paper.market(QUIET, (100, 101, 94, 96)).order(10)
    paper.order(20)
    paper.advance(2)
    assert [trade.charges.dp for trade in core.list_trades(paper.workspace, "p")] == [Decimal("15.93"), 0]


def test_new_rates_reach_later_fills_and_new_books_but_no_earlier_fill(paper):
    paper.market(QUIET, QUIET).order(100)
    paper.advance()
    dear = core.paper.Broker(delivery_percent=Decimal("0.5"), delivery_cap=Decimal(1000), dp=Decimal(25))
    for name in ("p", "live"):
        core.change_book(paper.workspace, name, broker=dear)
    paper.advance()
    trade = core.close_trade(paper.workspace, 1)
    assert [(fill.charges.brokerage, fill.charges.dp) for fill in trade.fills] == [(0, 0), (50, 25)]
    assert core.new_book(paper.workspace, "q", date(2024, 3, 1)).broker == dear


def test_an_entry_that_gaps_beyond_the_cash_is_cancelled(paper):
    paper.market((105, 106, 104, 105)).order(990)
    assert "needs more cash" in paper.advance().remark
    assert paper.funds().free_cash == 100_000


def test_a_split_restates_a_part_closed_trade_and_its_waiting_levels(paper):
    paper.market(QUIET, QUIET, (50.5, 51, 50, 50.8), (51, 53, 50.5, 52)).order(10, first_target=105, first_quantity=2)
    paper.advance(2)
    before = core.close_trade(paper.workspace, 1, quantity=3)
    core.record_split(paper.workspace, "ACME", date(2024, 3, 6), 2)
    trade = paper.advance(2)
    assert [(fill.quantity, fill.price) for fill in trade.fills] == [(20, 50), (6, 50), (4, Decimal("52.50"))]
    assert (trade.exits[0].value, trade.risk, trade.remaining) == (before.exits[0].value, before.risk, 10)


def test_a_dividend_recorded_late_is_credited_once_to_an_open_trade(paper):
    paper.market(QUIET, QUIET, QUIET).order(10)
    paper.advance(2)
    before = paper.funds().equity
    for _ in range(2):
        core.record_dividend(paper.workspace, "ACME", date(2024, 3, 5), 3)
    assert paper.advance().dividends == paper.funds().equity - before == 30


def test_a_lot_from_the_trader_lets_a_share_be_held_short(paper):
    core.prices.set_futures_lot(paper.market(QUIET).workspace, "ACME", 50)
    trade = paper.order(100, 105, 90, SHORT)
    assert (trade.product, paper.funds().reserved) == ("futures", 2000)
    paper.advance()
    with pytest.raises(core.Refusal, match="in lots of 50"):
        core.close_trade(paper.workspace, trade.id, quantity=30)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"limit": "nan"}, "limit must be"),
        ({"limit": 94}, "stop must be below its entry"),
        ({"limit": 98, "trigger": 102}, "one of a limit"),
        ({"trigger": 99}, "trigger must be above"),
        ({"limit": 98, "expiry": 0}, "stands for 1 to 60"),
        ({"trail_atrs": float("nan")}, "trailing stop must be"),
        ({"break_even_r": -1}, "Break-even must be"),
        ({"first_target": 111, "first_quantity": 4}, "must lie between"),
        ({"first_target": 105, "first_quantity": 10}, "must be part of"),
        ({"first_quantity": 4}, "first target must be"),
        ({"tags": ("x" * 41,)}, "up to 40 characters"),
    ],
)
def test_bad_tactics_are_refused_and_leave_the_book_empty(paper, more, message):
    with pytest.raises(core.Refusal, match=message):
        paper.market(QUIET).order(**more)
    assert core.list_trades(paper.workspace, "p") == []


@pytest.mark.parametrize(
    ("action", "named", "message"),
    [
        (core.amend_trade, {"stop": 100}, "stop must be below the last price"),
        (core.amend_trade, {"target": "inf"}, "target must be"),
        (core.amend_trade, {"stop": 95}, "changes nothing"),
        (core.amend_trade, {"hold": 1}, "held for 1 day already"),
        (core.close_trade, {"quantity": 0}, "from 1 to 10"),
        (core.close_trade, {"quantity": 11}, "from 1 to 10"),
    ],
)
def test_a_bad_change_leaves_the_trade_as_it_was(paper, action, named, message):
    paper.market(QUIET).order()
    before = paper.advance()
    with pytest.raises(core.Refusal, match=message):
        action(paper.workspace, 1, **named)
    assert core.get_trade(paper.workspace, 1) == before


def test_a_locked_close_cannot_be_had_by_hand_either(paper):
    paper.market(QUIET, (97, 97, 97, 97)).order()
    paper.advance(2)
    with pytest.raises(core.Refusal, match="locked at its circuit"):
        core.close_trade(paper.workspace, 1)


@pytest.fixture
def desk(workspace):
    """A book with no precedents or rules, so that only its limits size the ticket."""
    history = made_up(count=420)
    stored(workspace, "ACME", history)
    core.new_book(workspace, "p", history.day(400), 10**6)

    def look(symbol="ACME"):
        seen = core.analyze(workspace, symbol, "p", side=LONG)
        return seen, core.recommended_ticket(workspace, seen).order

    return look


def test_the_size_follows_the_stop_and_the_books_limits(workspace, desk):
    core.change_book(workspace, "p", risk_percent=0.5, open_risk_percent=0.7)
    seen, order = desk()
    close = seen.snapshot.close
    wide, tight = (replace(order, stop=close - distance) for distance in (100, 1))
    assert core.desk.size_for(workspace, seen, wide).quantity == 50
    assert core.desk.size_for(workspace, seen, tight).quantity == int(200_000 / close)
    assert core.desk.quote(workspace, seen, replace(wide, quantity=51)).over == ["0.5% of the book at risk"]
    core.place(workspace, replace(wide, quantity=50), "p")
    second = core.desk.size_for(workspace, desk()[0], wide)
    assert (second.quantity, second.reason) == (20, "Sized to 0.7% at risk on all open trades.")
    assert second.is_book_full


def test_a_share_that_is_already_a_fifth_of_the_book_is_named_as_the_cause(workspace, desk):
    seen, order = desk()
    held = Funds(Decimal(1_000_000), tied_up={order.symbol: Decimal(200_000)})
    size = sizing.size(seen.hypothesis.plan, held)
    assert size.quantity == 0 and size.reason.startswith(f"You already have ₹2,00,000 in {order.symbol}")


def test_leaving_at_the_tickets_break_even_just_pays_the_charges(workspace, desk):
    seen, order = desk()
    stakes = core.desk.quote(workspace, seen, order).stakes
    gross = (stakes.break_even - seen.snapshot.close) * order.quantity
    assert 0 <= gross - stakes.charges.total < Decimal("0.01") * order.quantity
    assert stakes.risk == (seen.snapshot.close - order.stop) * order.quantity


def test_an_index_long_too_small_for_a_lot_goes_through_its_etf(workspace, desk):
    index = made_up("SIM-INDEX", 420)
    stored(workspace, "NIFTY50", index)
    core.change_book(workspace, "p", capital=100_000)
    assert desk("NIFTY50")[1].quantity == 0
    prices = (each / 100 for each in (index.open, index.high, index.low, index.close))
    stored(workspace, "NIFTYBEES", Candles(index.days, *prices, index.volume))
    seen, order = desk("NIFTY50")
    assert (order.symbol, order.quantity > 0) == ("NIFTYBEES", True)
    assert abs(order.stop - seen.hypothesis.plan.stop / 100) <= Decimal("0.05")
    trade = core.place(workspace, order, "p", seen=seen).trade
    assert (trade.product, core.paper.thesis_of(workspace, trade).symbol) == ("etf", "NIFTY50")
    assert core.teaching.Decision.of(core.desk.decision_on(workspace, trade)[0]).choice == "take"


def test_an_invalidation_condition_is_reported_from_the_candle_that_made_it_true(workspace):
    climb = [(price, price + 9, price - 9, price) for price in range(100, 500)]
    slide = [(price + 4, price + 9, price - 1, price) for price in range(494, 290, -5)]
    history = candles(climb + slide, "2020-01-01")
    stored(workspace, "ACME", history)
    core.new_book(workspace, "p", history.day(399))
    core.place(workspace, core.Order("ACME", LONG, 10, 200, 900, 50), "p")
    assert core.paper.positions(workspace, core.advance(workspace, "p", 4).book)[0].come_true == []
    [now] = core.paper.positions(workspace, core.advance(workspace, "p", 26).book)
    turned = (history.to_frame()["close"].rolling(50).mean().diff(10) < 0).argmax()
    assert [(day, condition.text) for day, condition in now.come_true] == [
        (history.day(404), "it closes below the 50-day average (474.50)"),
        (history.day(turned), "the trend turns down"),
    ]
    assert (now.last, now.to_stop, now.trade.days_held) == (349, 149 / 349, 30)
    assert now.r == pytest.approx((349 - 498) / 298, abs=0.01)


@pytest.fixture
def live(workspace, clock):
    """A live long of 100, in at 100 on Tuesday 3 March 2026. Later candles arrive when told."""
    stored(workspace, "ACME", candles([QUIET, QUIET], "2026-03-02"))
    core.place(workspace, core.Order("ACME", LONG, 100, 95, 110))

    def arrive(moment, *rows):
        clock.set(moment)
        if rows:
            stored(workspace, "ACME", candles(rows, "2026-03-04"))
        return core.list_trades(workspace)[0]

    return arrive


@pytest.mark.parametrize(("quantity", "exits"), [(None, [(200, 51)]), (50, [(50, 51)])])
def test_an_exit_typed_on_an_ex_date_is_at_the_new_prices_already(workspace, live, quantity, exits):
    live("2026-03-04 12:00")
    core.close_trade(workspace, 1, price=51, quantity=quantity)
    live("2026-03-04 17:00", (50.5, 52, 50, 51))
    core.record_split(workspace, "ACME", date(2026, 3, 4))
    trade = core.get_trade(workspace, 1)
    assert ([(fill.quantity, fill.price) for fill in trade.exits], trade.exits[0].gain) == (exits, exits[0][0])
    assert trade.is_working or "Net gain" in core.lesson_of(workspace, 1).text


@pytest.mark.parametrize("quantity", [None, 50])
@pytest.mark.parametrize(("low", "first_exit"), [(94, (4, 95)), (99, (6, 104))])
def test_candles_that_arrive_late_come_before_a_later_exit_by_hand(workspace, live, quantity, low, first_exit):
    live("2026-03-06 12:00")
    core.close_trade(workspace, 1, price=104, quantity=quantity)
    trade = live("2026-03-06 17:00", (100, 101, low, 100), QUIET, (103, 105, 102, 104))
    assert [(fill.day.day, fill.price) for fill in trade.exits] == [first_exit]
    assert (trade.days_held, trade.is_unconfirmed) == (first_exit[0] - 2, False)


@pytest.mark.parametrize(("limit", "status", "gross"), [(None, "closed", -200), (97, "cancelled", None)])
def test_a_live_order_cannot_be_cancelled_out_of_a_session_that_has_begun(workspace, clock, limit, status, gross):
    stored(workspace, "ACME", candles([QUIET, QUIET, (98, 99, 96, 98)], "2026-03-02"))
    core.place(workspace, core.Order("ACME", LONG, 100, 95, 110, limit=limit))
    clock.set("2026-03-03 15:00")
    assert core.cancel_order(workspace, 1).status == "pending"
    clock.set("2026-03-04 17:00")
    core.settle(workspace)
    [trade] = core.list_trades(workspace)
    assert (trade.status, trade.gross_pnl) == (status, gross)


def test_an_entry_of_ones_own_must_fit_the_cash_and_its_date_can_be_mended(workspace, clock):
    stored(workspace, "ACME", candles([QUIET] * 5, "2026-03-02"))
    clock.set("2026-03-09 12:00")
    core.change_book(workspace, "live", capital=100_000)
    core.place(workspace, core.Order("ACME", LONG, 990, 95, 130))
    with refused("no_cash"):
        core.orders.enter_by_hand(workspace, 1, 109)
    core.orders.enter_by_hand(workspace, 1, 100)
    with refused("no_cash"):
        core.paper.correct_trade(workspace, 1, 120)
    trade = core.paper.correct_trade(workspace, 1, days=[date(2026, 3, 5)])
    assert (trade.entry.origin, trade.days_held) == ("confirmed", 2)


def test_a_wider_stop_must_keep_the_rules_and_is_warned_about(paper):
    paper.market(QUIET).order(100)
    rule = core.teaching.add_rule(paper.workspace, core.teaching.Limit.RISK_PERCENT, 1)
    with pytest.raises(core.Refusal, match=f"{rule.id} allows 50"):
        core.amend_trade(paper.workspace, 1, stop=80)
    assert "2.0% of the book" in core.orders.over_risk_limits(
        paper.workspace, core.amend_trade(paper.workspace, 1, stop=80, override=True)
    )


def test_what_is_held_in_an_instrument_counts_toward_its_fifth_of_the_book(workspace, desk):
    seen, order = desk()
    tight = replace(order, stop=seen.snapshot.close - 1)
    whole = core.desk.size_for(workspace, seen, tight).quantity
    core.place(workspace, replace(tight, quantity=whole - 7), "p")
    assert core.desk.size_for(workspace, desk()[0], tight).quantity == 7


def test_reading_settles_nothing_and_opening_the_profile_does(workspace, clock):
    stored(workspace, "ACME", candles([QUIET, QUIET], "2026-03-02"))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110))
    clock.set("2026-03-03 17:00")
    assert core.list_trades(workspace)[0].status == "pending"
    assert core.list_trades(core.open_workspace(now=clock))[0].status == "open"


def test_an_order_sent_twice_is_one_trade_however_its_tactics_are_worded(paper, monkeypatch):
    first = paper.market(QUIET).order(break_even_r=1)
    monkeypatch.setattr(type(first.tactics), "in_words", lambda *_: ["other words"])
    assert paper.order(break_even_r=1).id == first.id
    assert paper.order(break_even_r=2).id != first.id
