"""Plans in a real book, and the fills that join them. ACME closes at 100 on Monday 1 July 2024."""

from datetime import date
from decimal import Decimal

import pytest

import core
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import trade_queries
from tests.desks import LONG, QUIET, as_file, candles, cli_json, made_up
from tests.tradebook.files import asked, brought, row


def july(day):
    return date(2024, 7, day)


def prices(workspace, *later):
    core.import_files(workspace, [as_file(candles([QUIET, *later], first="2024-07-01"))])


def plan(workspace, quantity=100, stop=95, target=110, **more):
    return core.place(workspace, core.Order("ACME", LONG, quantity, stop, target, **more), "broker").trade


def held(workspace):
    return [(t.quantity, t.cost, t.stop) for t in core.list_trades(workspace, "broker") if t.entry]


def shadows(workspace):
    return core.list_trades(workspace, "broker", shadows=True)


def strayed(workspace):
    return {each.kind: each.cost for each in core.tradebook.list_departures(workspace, "broker")}


@pytest.fixture
def real(workspace):
    prices(workspace)
    core.tradebook.start_real_book(workspace, "broker", 100_000)
    return workspace


def test_candles_never_fill_a_plan_and_it_expires_into_a_shadow(real):
    made = plan(real)
    assert made.decided_on == july(1)
    prices(real, QUIET, QUIET)
    assert (core.get_trade(real, made.id).status, shadows(real)) == ("pending", [])
    prices(real, QUIET, QUIET, QUIET, (100, 111, 99, 108))
    assert core.get_trade(real, made.id).status == "cancelled"
    assert [shadow.gross_pnl for shadow in shadows(real)] == [1000]
    assert core.funds(real, core.get_book(real, "broker")).free_cash == 100_000
    assert core.tradebook.untraded_in_words(real, "broker") == ["Not traded: 1 plan, which would have made ₹960."]


def test_a_plan_needs_the_books_cash_and_is_made_once(real):
    assert plan(real, 600).id == plan(real, 600).id
    with pytest.raises(core.Refusal, match="40,000 free"):
        plan(real, 500)


def test_a_cancelled_plan_takes_no_later_fill_and_runs_on(real):
    core.cancel_order(real, plan(real).id)
    brought(real, row(july(2), "buy", 100, 100))
    assert (held(real), len(shadows(real)), strayed(real)) == ([(100, 100, None)], 1, {"no_plan": None})


def test_a_files_fill_takes_the_plans_number_levels_and_reason(real):
    made = plan(real, reason="Tight base", tags=("base",), setup="Mine")
    brought(real, row(july(2), "buy", 100, 100))
    [lot] = core.list_trades(real, "broker")
    assert (lot.id, lot.status, lot.stop, lot.target, lot.setup) == (made.id, "open", 95, 110, "Mine")
    assert core.paper.decision_records(real, lot)["action"]["reason"] == "Tight base"


@pytest.mark.parametrize("day", [july(2), None])
def test_a_typed_fill_is_replaced_by_the_brokers_in_parts(real, clock, day):
    clock.set("2024-07-03 08:00")
    made = plan(real)
    assert core.orders.enter_by_hand(real, made.id, "100.5", day).cost == Decimal("100.5")
    brought(real, row(july(2), "buy", 60, 100.4, order="7"), row(july(2), "buy", 40, 100.9, order="7"))
    assert held(real) == [(100, Decimal("100.6"), 95)]
    assert core.get_trade(real, made.id).entry.day == july(2)
    assert core.tradebook.list_typed_fills(real, "broker") == []
    core.tradebook.undo_file(real, "broker", 1)
    assert held(real) == [(100, Decimal("100.5"), 95)]


def test_a_typed_fill_can_be_undone(real):
    made = plan(real)
    core.orders.enter_by_hand(real, made.id, 100, july(2))
    core.tradebook.undo_typed_fill(real, "broker", 1)
    assert (held(real), core.get_trade(real, made.id).status) == ([], "pending")


@pytest.mark.parametrize(("price", "quantity"), [(94, 100), (1000, 100), (100, 0), ("x", 100)])
def test_a_bad_typed_fill_is_refused_and_the_plan_waits(real, price, quantity):
    made = plan(real)
    with pytest.raises(core.Refusal):
        core.orders.enter_by_hand(real, made.id, price, july(2), quantity)
    assert (core.get_trade(real, made.id), core.tradebook.list_typed_fills(real, "broker")) == (made, [])


def test_paying_more_and_buying_more_are_priced(real):
    made = plan(real)
    brought(real, row(july(2), "buy", 150, 101), row(july(4), "sell", 150, 99))
    lot = core.get_trade(real, made.id)
    assert strayed(real) == {"paid_more": 100, "bought_more": round(-lot.realised / 3, 2)}
    assert "101.00 against a planned 100.00, which cost ₹100" in core.lesson_of(real, made.id).text


def test_only_what_follows_the_first_plan_has_no_plan(real):
    old = [row(3, "buy", 10, 50, "OLD"), row(5, "sell", 10, 40, "OLD")]
    brought(real, *old, row(july(2), "buy", 10, 50, "NEW"), row(july(3), "sell", 10, 40, "NEW"))
    assert strayed(real) == {}
    plan(real)
    [found] = core.tradebook.list_departures(real, "broker")
    assert (found.symbol, found.cost) == ("NEW", -core.get_trade(real, found.position).realised)
    assert "with no plan" in core.lesson_of(real, found.position).text


def test_handling_is_the_result_less_the_untouched_plans(real):
    plan(real)
    prices(real, QUIET, (100, 103, 99, 102), (102, 111, 101, 109))
    brought(real, row(july(2), "buy", 100, 100), row(july(3), "sell", 100, 102))
    assert parts.total(parts.of_positions(TradeTable(real.store, "broker"))).handling == 200 - 1000


def test_a_late_file_takes_the_plan_back_from_its_shadow(real):
    made = plan(real)
    prices(real, *[QUIET] * 15)
    [shadow] = shadows(real)
    brought(real, row(july(3), "buy", 100, 100))
    assert (core.get_trade(real, made.id).status, shadows(real)) == ("open", [])
    assert core.get_trade(real, shadow.id).realised == 0


def test_part_fills_join_one_plan_and_two_plans_get_their_own(real):
    plan(real, 100, stop=95), plan(real, 30, stop=92)
    brought(real, row(july(2), "buy", 30, 100), row(july(3), "buy", 60, 100), row(july(4), "buy", 40, 100))
    assert (sorted(lot.quantity for lot in core.list_trades(real, "broker")), strayed(real)) == ([30, 40, 60], {})
    assert {lot.quantity: lot.first_stop for lot in core.list_trades(real, "broker")} == {30: 92, 60: 95, 40: 95}


def test_a_sale_before_its_purchase_is_one_question_until_that_comes(real):
    made = plan(real)
    brought(real, row(july(4), "sell", 100, 101))
    assert len(asked(real)) == 1
    core.orders.enter_by_hand(real, made.id, 100, july(2))
    assert (asked(real), core.get_trade(real, made.id).gross_pnl) == ([], 100)


@pytest.mark.parametrize("is_file_first", [True, False])
def test_a_split_between_plan_and_fill_restates_the_plan(real, is_file_first):
    made = plan(real)
    fill = row(july(2), "buy", 200, 50)
    if is_file_first:
        brought(real, fill)
    prices(real, (50, 51, 49.5, 50))
    core.record_split(real, "ACME", july(2), 2)
    brought(real, fill)
    assert (held(real), strayed(real)) == ([(200, 50, Decimal("47.5"))], {})
    assert core.get_trade(real, made.id).target == 55


def test_a_wrong_pairing_stays_undone(real):
    made = plan(real)
    core.orders.enter_by_hand(real, made.id, 100, july(2))
    assert core.tradebook.unpair(real, made.id).status == "pending"
    brought(real, row(july(2), "buy", 100, 100.1))
    prices(real, QUIET)
    assert (held(real), core.get_trade(real, made.id).status) == ([(100, Decimal("100.1"), None)], "pending")


def test_a_typed_exit_is_replaced_too(real):
    brought(real, row(july(2), "buy", 100, 100))
    [lot] = core.list_trades(real, "broker")
    assert core.tradebook.type_exit(real, lot.id, 100, 103, july(3)).gross_pnl == 300
    brought(real, row(july(3), "sell", 100, 103.1))
    assert ([each.gross_pnl for each in core.list_trades(real, "broker")], asked(real)) == ([310], [])


def test_the_command_line_plans_and_enters(real):
    cli_json("book", "new-real", "mine", "--capital", 50_000)
    terms = ["--side", "long", "--quantity", 100, "--stop", 95, "--target", 110]
    made = cli_json("trade", "open", "ACME", "--book", "mine", *terms)
    entered = cli_json("trade", "enter", made["id"], "--price", 101, "--quantity", 40, "--date", july(2))
    assert (made["status"], entered["id"], entered["quantity"], entered["stop"]) == ("pending", made["id"], 40, 95)
    assert [each["cost"] for each in cli_json("trade", "departures", "--book", "mine")] == [40]
    assert [each["quantity"] for each in cli_json("fills", "typed", "--book", "mine")] == [40]
    at_once = cli_json("trade", "open", "ACME", "--book", "broker", *terms, "--price", 100, "--date", july(2))
    assert (at_once["status"], at_once["stop"]) == ("open", 95)


def test_a_fill_that_is_typed_twice_or_after_its_file_counts_once(real):
    made = plan(real)
    for quantity in (None, None, 100):
        core.orders.enter_by_hand(real, made.id, 100, july(2), quantity)
    assert held(real) == [(100, 100, 95)]
    brought(real, row(july(2), "buy", 100, 100.2))
    core.orders.enter_by_hand(real, made.id, 100, july(2), 100)
    assert held(real) == [(100, Decimal("100.2"), 95)]


def test_a_short_plan_is_typed_as_a_future_and_replaced_by_any_months(workspace):
    core.import_files(workspace, [as_file(candles([(25000, 25100, 24900, 25000)], "2024-07-01"), "NIFTY.csv")])
    core.tradebook.start_real_book(workspace, "broker", 5_000_000)
    made = core.place(workspace, core.Order("NIFTY", core.Side.SHORT, 65, 25500, 24000), "broker").trade
    assert core.orders.enter_by_hand(workspace, made.id, 25050, july(2)).contract.endswith("Jul 2024 FUT")
    brought(workspace, row(july(2), "sell", 65, 25120, "NIFTY24AUGFUT"))
    assert held(workspace) == [(65, 25120, 25500)]


def test_plans_and_typed_fills_follow_a_renamed_book_and_share(real):
    made = plan(real)
    brought(real, row(july(2), "buy", 60, 100))
    core.orders.enter_by_hand(real, made.id, 100, july(3))
    core.paper.rename_book(real, "broker", "mine")
    core.tradebook.name_share(real, "mine", "ACME", "APEX")
    lots = core.list_trades(real, "mine")
    assert [(lot.symbol, lot.quantity, lot.stop) for lot in lots] == [("APEX", 60, 95), ("APEX", 40, 95)]


def test_a_typed_exit_closes_rows_of_your_own_sheet(real):
    sheet = (
        "Symbol,Qty,Entry Date,Entry Price,Exit Date,Exit Price\nACME,10,2024-07-01,100,,\nACME,20,2024-07-02,100,,\n"
    )
    brought(real, core.PriceFile("mine.csv", sheet.encode()))
    first = core.list_trades(real, "broker")[0]
    core.tradebook.type_exit(real, first.id, 15, 102, july(3))
    core.tradebook.type_exit(real, first.id + 1, 15, 104, july(4))
    assert [lot.gross_pnl for lot in core.list_trades(real, "broker")] == [20, 70]


def test_a_typed_sale_stays_with_its_account_when_the_purchase_is_replaced(real):
    made = plan(real)
    core.orders.enter_by_hand(real, made.id, 100, july(2))
    core.tradebook.type_exit(real, made.id, 100, 103, july(3))
    brought(real, row(july(2), "buy", 100, 100.5))
    assert [(lot.account, lot.gross_pnl) for lot in core.list_trades(real, "broker")] == [("Zerodha", 250)]


@pytest.mark.parametrize(("later", "first_stop"), [([], 93), ([QUIET], 95)])
def test_a_waiting_plan_is_rewritten_that_evening_and_changed_after_it(real, later, first_stop):
    made = plan(real)
    prices(real, *later)
    core.amend_trade(real, made.id, stop=93)
    brought(real, row(july(2), "buy", 100, 100))
    lot = core.get_trade(real, made.id)
    assert (lot.first_stop, lot.stop) == (first_stop, 93)


def test_a_position_of_several_lots_leaves_the_store_sound(real):
    brought(real, row(july(2), "buy", 10, 100), row(july(3), "buy", 10, 100), row(july(4), "sell", 20, 101))
    assert trade_queries.count_without_a_lesson(real.store) == 0


def test_a_choice_answers_for_every_part_of_its_fill(workspace):
    history = made_up(count=700)
    core.import_files(workspace, [as_file(history)])
    core.tradebook.start_real_book(workspace, "broker", 1_000_000)
    seen = core.analyze(workspace, "ACME", "broker", side=LONG, services=False)
    close, day = float(seen.snapshot.close), made_up(count=702).day
    core.place(workspace, core.Order("ACME", LONG, 30, round(close * 0.9), None), "broker", seen=seen)
    bought = [row(day(-2), "buy", 10, close), row(day(-2), "buy", 20, close, time="11:00")]
    brought(workspace, *bought, row(day(-1), "sell", 30, close + 10))
    [choice] = core.read_journal(workspace, "broker").departures
    made = float(sum(lot.realised for lot in core.list_trades(workspace, "broker")))
    assert (choice.name, choice.effect) == ("Traded against the advice", made)


@pytest.mark.parametrize(("made_in", "apart"), [("broker", "live"), ("live", "broker")])
def test_real_and_paper_results_stay_in_their_own_books(real, made_in, apart):
    order = core.Order("ACME", LONG, 100, 95, 110, entry_price=100, entry_day=july(2))
    core.close_trade(real, core.place(real, order, made_in).trade.id, price=97, day=july(3))
    assert core.read_journal(real, made_in).figures.count == 1
    other = core.get_book(real, apart)
    assert (core.read_journal(real, apart).figures, core.funds(real, other).equity) == (None, other.capital)


@pytest.mark.parametrize("second_day", [2, 3])
def test_a_moved_stop_stands_when_the_rest_of_the_plan_fills(real, second_day):
    made = plan(real)
    core.orders.enter_by_hand(real, made.id, 100, july(2), 60)
    core.amend_trade(real, made.id, stop=97)
    brought(real, row(july(2), "buy", 60, 100), row(july(second_day), "buy", 40, 100, time="11:00"))
    assert held(real) == [(60, 100, 97), (40, 100, 97)]
