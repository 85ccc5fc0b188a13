"""A saved setup's whole plan, and a rotation, wherever a setup is used."""

from dataclasses import replace
from datetime import date

import pytest

import core
from core.setups import Definition, Period, Plan, save_setup
from core.technicals.plan import EntryKind, InR, Percent, Value
from tests.app.test_pages import field, opened, visit, words
from tests.desks import LONG, cli, cli_json, shares, stored
from tests.setups.test_account import LAKH, ROTATION

PLAN = Plan(
    Value("lowest(low, 5)"),
    None,
    15,
    trail=Percent(8),
    entry=EntryKind.STOP,
    entry_at=Value("highest(high, 5) + 1"),
    expiry=2,
    first_target=InR(2),
    first_share=0.25,
    break_even_r=1,
)
BASE = Definition("base", LONG, "close > 0", PLAN)


@pytest.fixture
def market(workspace):
    for symbol, history in shares(3, 280).items():
        stored(workspace, symbol, history)
    save_setup(workspace, BASE), save_setup(workspace, ROTATION)
    core.new_book(workspace, "p", date(2018, 11, 30), 10 * LAKH)
    core.upkeep.remember_profile(workspace)
    core.upkeep.set_preference(workspace, "book", "p")
    return workspace


def assert_has_the_whole_plan(workspace, trade):
    candles, tactics = workspace.market.candles(trade.symbol).through(date(2018, 11, 30)), trade.tactics
    assert float(trade.reference) == pytest.approx(candles.high[-5:].max() + 1, abs=0.03)
    assert float(trade.stop) == pytest.approx(candles.low[-5:].min(), abs=0.03)
    assert (tactics.entry, tactics.expiry, tactics.break_even_r, tactics.trail_percent) == (EntryKind.STOP, 2, 1, 8)
    assert (tactics.first_target, tactics.first_quantity) == (3 * trade.reference - 2 * trade.stop, trade.quantity // 4)
    assert (trade.setup, trade.hold, trade.target) == ("base", 15, None)


@pytest.mark.parametrize("is_modify_open", [False, True])
def test_the_desks_ticket_takes_the_whole_plan_unmodified(market, is_modify_open):
    app = visit("desk", symbol="S00", setup="base")
    if is_modify_open:
        assert field(opened(app, "modify ").radio, "Enter at").value == "Stop entry"
    field(app.button, "Take long").click().run()
    [trade] = core.list_trades(market, "p")
    assert_has_the_whole_plan(market, trade)
    assert not core.list_trades(market, "p", shadows=True)


def test_the_desk_can_enter_such_a_plan_at_the_next_open(market):
    app = opened(visit("desk", symbol="S00", setup="base"), "modify ")
    field(app.radio, "Enter at").set_value("Next open").run()
    field(app.button, "Take as modified").click().run()
    assert core.list_trades(market, "p")[0].tactics.entry is EntryKind.NEXT_OPEN


def test_the_command_takes_the_whole_plan_at_any_quantity(market):
    cli_json("trade", "take", "S00", "--book", "p", "--setup", "base", "--quantity", 40)
    assert_has_the_whole_plan(market, core.list_trades(market, "p")[0])
    cli_json("trade", "take", "S01", "--book", "p", "--setup", "base", "--quantity", 1)
    close = core.analyze(market, "S02", "p").snapshot.close
    cli_json("trade", "take", "S02", "--book", "p", "--setup", "base", "--limit", close)
    _, too_small_to_part, at_a_limit = core.list_trades(market, "p")
    assert too_small_to_part.tactics.first_target is None and at_a_limit.tactics.entry is EntryKind.LIMIT


@pytest.mark.parametrize("name", ["base", "rotation"])
def test_a_buy_on_the_scan_leads_to_a_ticket_of_its_quantity(market, name):
    buy = cli_json("setup", "orders", name, "--book", "p")["buys"][0]
    assert f"symbol={buy['symbol']}&amp;setup={name}&amp;sized=account" in words(visit("scan"))
    field(visit("desk", symbol=buy["symbol"], setup=name, sized="account").button, "Take long").click().run()
    [trade] = core.list_trades(market, "p")
    assert (trade.symbol, trade.quantity, trade.setup) == (buy["symbol"], buy["quantity"], name)
    assert "is not among the next orders" in (
        cli("trade", "take", buy["symbol"], "--book", "p", "--setup", name, "--account").stderr
    )
    core.advance(market, "p", 20)
    assert not visit("trades", id=str(trade.id)).exception and not visit("journal").exception


def test_a_rotations_buy_is_planned_in_a_real_book(market):
    weekly = save_setup(
        market, replace(ROTATION, name="weekly", picking=replace(ROTATION.picking, rebalance=Period.WEEKLY))
    )
    assert cli("book", "new-real", "real", "--capital", 10 * LAKH).exit_code == 0
    buy = cli_json("setup", "orders", weekly.name, "--book", "real")["buys"][0]
    cli_json("trade", "take", buy["symbol"], "--book", "real", "--setup", weekly.name)
    [plan] = core.list_trades(market, "real")
    assert (plan.kind, plan.quantity, plan.setup, plan.hold) == ("plan", buy["quantity"], "weekly", 250)
    assert float(plan.stop) == pytest.approx(buy["price"] / 10, abs=0.05)
    after = cli_json("setup", "orders", weekly.name, "--book", "real")
    assert [each["symbol"] for each in after["keeps"]] == [buy["symbol"]] and len(after["buys"]) == 2


def test_blind_practice_gets_no_orders(demo):
    book = core.blind_practice.start(demo, core.list_books(demo)[0], 1)
    with pytest.raises(core.Refusal, match="Finish the blind practice"):
        core.setups.orders_of(demo, save_setup(demo, BASE), book)


def test_the_advisor_varies_the_exits_of_any_plan_and_answers_for_a_rotation(market):
    def answer(question):
        return cli("ask", question).stdout

    in_r = answer("test base with a 3R target")
    assert "with a 3R target" in in_r and "with no target" in in_r
    assert "with a stop at lowest(low, 5)" in answer("test base with a 2 ATR stop")
    assert "lakh became" in answer("backtest rotation")


def test_the_experiment_refuses_a_rotation(market):
    assert "rotation is a rotation" in cli("experiment", "--setup", "rotation").stderr


def test_the_setups_page_keeps_each_setups_account_for_the_scan(market):
    app = visit("setups", name="rotation")
    field(app.number_input, "Most positions").set_value(2).run()
    assert field(visit("setups", name="rotation").number_input, "Most positions").value == 2
    assert field(app.selectbox, "Setup").set_value("base").run().query_params["name"] in ("base", ["base"])
    assert len(cli_json("setup", "orders", "rotation", "--book", "p")["buys"]) == 2
    assert cli_json("setup", "orders", "base", "--book", "p")["positions"] == 10
    cli_json("setup", "test", "base", "--positions", 1, "--keep-account")
    assert len(cli_json("setup", "orders", "base", "--book", "p")["buys"]) == 1
