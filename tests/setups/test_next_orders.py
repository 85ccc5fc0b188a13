"""What a setup's account would buy and sell at the next open."""

from dataclasses import replace
from datetime import date

import pytest

import core
from core.market.candles import Candles
from core.setups import AccountRules, Picking, Plan, order_words, save_setup
from core.setups.account_settings import keep_rules, rules_for
from core.setups.account_verdict import runs_of
from core.setups.next_orders import Why, orders_of
from core.setups.universe import Scope, Universe, read_by
from core.technicals.plan import Percent
from tests.desks import LONG, shares, stored
from tests.setups.test_account import BASE, DIP, LAKH, ROTATION

pytestmark = pytest.mark.usefixtures("habits_found_on_opening_only")
LEAVES = replace(DIP, plan=Plan(3, None, 4, exit_when="close > sma(close, 5)"))


@pytest.fixture
def market(workspace):
    """Each share opens at its last close, so that the evening knows what an order will cost."""
    for symbol, history in shares(8, 300).items():
        frame = history.to_frame()
        frame["open"] = frame["close"].shift().fillna(frame["open"])
        prices = frame[["open", "high", "low"]]
        stored(workspace, symbol, Candles.from_frame(frame.assign(high=prices.max(axis=1), low=prices.min(axis=1))))
    return workspace


def saved(workspace, setup, **rules):
    setup = save_setup(workspace, setup)
    keep_rules(workspace, setup, AccountRules(LAKH, **rules))
    return setup


def tonight(workspace, setup):
    return orders_of(workspace, setup, core.get_book(workspace, "p"))


def take(workspace, setup, buy):
    """Through the Desk's ticket, as the Scan's link does."""
    seen = core.analyze(workspace, buy.symbol, "p", setup=setup.name, quantity=buy.quantity)
    return core.place(workspace, core.recommended_ticket(workspace, seen).order, "p", seen=seen).trade


def follow(workspace, setup):
    orders = tonight(workspace, setup)
    for sell in orders.sells:
        if sell.why is Why.DROPPED:
            core.close_trade(workspace, sell.trade_id)
    for buy in orders.buys:
        take(workspace, setup, buy)
    return orders


def account_from(workspace, setup, first):
    """The account's orders by their evening, and its sales by the evening before."""
    universe = Universe.of(workspace, Scope(first=first, last=date(2030, 1, 1)))
    rules = rules_for(workspace, setup, core.get_book(workspace, "p"))
    outcome = runs_of(universe, setup, rules, read_by(workspace, setup)).own()
    orders, days = outcome.orders, outcome.orders.trading.sessions.days.tolist()
    buys, sells = {}, {}
    for at, symbol in enumerate(universe.panel.symbols[orders.owner].tolist()):
        order = symbol, outcome.planned[at], orders.fills.reference[at], orders.fills.stop[at]
        buys.setdefault(days[orders.signal_day[at]], []).append(order)
        if orders.fills.has_ended[at]:
            sells.setdefault(days[orders.exit_day[at] - 1], set()).add(symbol)
    return buys, sells


@pytest.mark.parametrize("setup", [LEAVES, BASE])
def test_a_book_that_follows_the_scan_places_the_accounts_orders(market, setup):
    setup, first = saved(market, setup, positions=3, risk_percent=0.5, most_in_one_percent=25), date(2018, 11, 1)
    core.new_book(market, "p", first, LAKH, 10)
    buys, sells = account_from(market, setup, first)
    placed = sold = 0
    for _ in range(25):
        orders = follow(market, setup)
        assert [(b.symbol, b.quantity, b.price * 100, b.stop * 100) for b in orders.buys] == buys.get(orders.as_of, [])
        assert {sell.symbol for sell in orders.sells} <= sells.get(orders.as_of, set())
        assert not tonight(market, setup).buys
        core.advance(market, "p")
        ended = [trade for trade in core.list_trades(market, "p") if trade.exit and trade.exit.day > orders.as_of]
        assert {t.symbol for t in ended if t.exit_reason in ("time", "condition")} <= {s.symbol for s in orders.sells}
        placed, sold = placed + len(orders.buys), sold + len(orders.sells)
    assert placed > 4 and (sold > 3 or setup.plan.entry_at)


def test_a_rotation_gives_the_accounts_list_on_its_day_and_its_next_day_on_others(market):
    setup = saved(market, ROTATION, positions=3)
    core.new_book(market, "p", date(2018, 10, 31), LAKH, 10)
    buys, sells = account_from(market, setup, date(2018, 11, 1))
    due = []
    for _ in range(45):
        orders = follow(market, setup)
        expected = buys.get(orders.as_of, [])
        assert [buy.symbol for buy in orders.buys] == [order[0] for order in expected]
        # The evening can only estimate what the sales will pay in charges.
        assert [buy.quantity for buy in orders.buys] == pytest.approx([order[1] for order in expected], abs=1, rel=0.01)
        assert {sell.symbol for sell in orders.sells} == sells.get(orders.as_of, set())
        due += [(orders.due_on, len(orders.keeps) + len(orders.buys))] if orders.due_on else []
        core.advance(market, "p")
    assert due == [(date(2018, 11, 1), 3), (date(2018, 12, 3), 3), (date(2019, 1, 1), 3)]
    assert order_words.in_lines(orders) == ["rotation: Next due on 1 Feb 2019."]
    assert {trade.setup for trade in core.list_trades(market, "p")} == {"rotation"}


def test_a_holiday_on_the_first_moves_a_rotations_day(market):
    setup = saved(market, ROTATION)
    core.new_book(market, "p", date(2018, 4, 30), LAKH)  # 1 May was a holiday
    assert tonight(market, setup).due_on == date(2018, 5, 2)
    book = core.new_book(market, "q", date(2018, 3, 28), LAKH)  # and so were 29 and 30 March
    assert orders_of(market, setup, book).due_on == date(2018, 4, 2)


def test_a_missed_rotation_keeps_its_list_until_it_is_done(market):
    setup = saved(market, ROTATION, positions=3)
    core.new_book(market, "p", date(2018, 10, 31), LAKH)
    follow(market, setup)
    while (on_time := tonight(market, setup)).due_on != date(2018, 12, 3):
        core.advance(market, "p")
    core.advance(market, "p", 8)
    late = follow(market, setup)
    assert late.sells == on_time.sells != [] and [b.symbol for b in late.buys] == [b.symbol for b in on_time.buys]
    assert order_words.headline(late).startswith("Was due on 3 Dec 2018: 2 to sell")
    core.advance(market, "p")
    core.close_trade(market, tonight(market, setup).keeps[0].trade_id)
    assert order_words.headline(tonight(market, setup)) == "Next due on 1 Jan 2019."
    untraded = core.new_book(market, "q", late.as_of, LAKH)
    assert not orders_of(market, setup, untraded).buys


def test_other_trades_take_cash_but_no_position_and_are_neither_sold_nor_bought_again(market):
    setup = saved(market, ROTATION, positions=2)
    core.new_book(market, "p", date(2018, 10, 31), LAKH)
    best, second = tonight(market, setup).buys
    order = core.Order(best.symbol, LONG, best.quantity * 3 // 2, best.price / 2, None, 100, setup="mine")
    core.place(market, order, "p")
    [buy] = tonight(market, setup).buys
    assert buy.symbol == second.symbol and buy.quantity == pytest.approx(second.quantity / 2, rel=0.05)


def test_a_setup_is_sized_as_its_book_until_it_has_rules_of_its_own(market):
    book = core.new_book(market, "p", date(2018, 10, 31), 2 * LAKH)
    setup = save_setup(market, DIP)
    assert rules_for(market, setup, book) == AccountRules.of(book)
    keep_rules(market, setup, AccountRules(LAKH, positions=4))
    edited = save_setup(market, replace(DIP, plan=Plan(Percent(5)), picking=Picking("close")), replacing=True)
    assert rules_for(market, edited, book) == AccountRules(2 * LAKH, positions=4)
    core.setups.remove_setup(market, "dip")
    assert rules_for(market, save_setup(market, DIP), book) == AccountRules.of(book)


def test_orders_that_take_the_book_past_its_limit_on_open_risk_say_so(market):
    setup = saved(market, replace(DIP, when="close > 0"), positions=3, risk_percent=0.5, most_in_one_percent=30)
    core.new_book(market, "p", date(2018, 11, 1), LAKH)
    assert not order_words.over_the_limit(tonight(market, setup))
    core.change_book(market, "p", open_risk_percent=1)
    orders = tonight(market, setup)
    percent = sum((buy.price - buy.stop) * buy.quantity for buy in orders.buys) / LAKH * 100
    assert f"  With all of these, {percent:.1f}% of the book is at risk, and your limit is 1%." in order_words.in_lines(
        orders
    )
