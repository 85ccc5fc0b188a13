from datetime import date
from decimal import Decimal

import pytest

import core
from tests.app.test_pages import press, visit
from tests.desks import QUIET, as_file, candles, cli, cli_json
from tests.refusals import refused

EX_DATE = date(2024, 3, 6)
AFTER = (37, 37.5, 36.5, 37)  # 63% of the price has gone to the new company


@pytest.fixture
def held(paper):
    """100 shares from 100, with a stop of 95 and a target of 110."""
    paper.market(QUIET, QUIET, AFTER, (38, 41, 38, 40)).order(100)
    return paper


def test_a_demerger_divides_the_prices_and_leaves_the_quantity_and_the_equity(held):
    workspace = held.workspace
    assert held.advance(3).seen_through < EX_DATE
    before = held.funds().equity
    core.prices.record_demerger(workspace, "ACME", EX_DATE)
    [trade] = core.list_trades(workspace, "p")
    assert (trade.quantity, trade.entry.price, trade.stop, trade.target) == (100, 37, *map(Decimal, ("35.15", "40.7")))
    assert (trade.seen_through, trade.is_contradicted, held.funds().equity) == (EX_DATE, False, before)
    assert core.prices.price_jumps(workspace, "ACME") == []
    closed = held.advance()
    assert (closed.exit_reason, closed.exit.gain, closed.is_contradicted) == ("target", 370, False)


def test_a_demerger_is_undone_whole(held):
    before = held.advance(2)
    core.prices.record_demerger(held.workspace, "ACME", EX_DATE)
    with refused("wrong_state"):
        core.record_split(held.workspace, "ACME", EX_DATE)
    core.prices.undo_adjustment(held.workspace, "ACME", EX_DATE)
    assert core.list_trades(held.workspace, "p") == [before]
    assert core.candles(held.workspace, "ACME")["close"][0] == pytest.approx(100)


def test_a_day_with_no_fall_is_no_demerger(held):
    with pytest.raises(core.Refusal, match="show no fall"):
        core.prices.record_demerger(held.workspace, "ACME", date(2024, 3, 5))


def test_a_brokers_holding_keeps_its_count_and_shows_no_false_loss(workspace, tmp_path):
    core.import_files(workspace, [as_file(candles([QUIET, QUIET, QUIET, AFTER, (38, 41, 38, 40)]))])
    fills = tmp_path / "fills.csv"
    fills.write_text("symbol,date,side,quantity,price\nACME,2024-03-04,buy,100,100\nACME,2024-03-07,sell,100,40\n")
    assert cli("tradebook", fills, "--yes").exit_code == 0
    assert "63.0% of earlier prices" in cli("adjust", "ACME", EX_DATE, "--demerger").stdout
    [trade] = cli_json("trade", "list", "--book", "broker")
    assert (trade["status"], trade["quantity"], trade["entry_price"]) == ("closed", 100, 37)


def test_undo_takes_back_the_record_that_is_named_and_never_guesses(held):
    workspace = held.workspace
    core.record_split(workspace, "ACME", EX_DATE, 2.7)
    core.record_dividend(workspace, "ACME", EX_DATE, 1)
    assert "Say which to undo" in cli("adjust", "ACME", EX_DATE, "--undo").stderr
    assert cli("adjust", "ACME", EX_DATE, "--undo", "--kind", "dividend").exit_code == 0
    assert [action.kind for action in core.prices.list_actions(workspace, "ACME")] == ["split"]


def test_the_data_page_takes_a_demerger_and_undoes_the_record_beside_the_button(held):
    workspace = held.workspace
    core.upkeep.remember_profile(workspace)
    core.record_dividend(workspace, "ACME", EX_DATE, 1)
    app = press(visit("data"), "It was a demerger")
    app.button(key=f"undo ACME dividend {EX_DATE}").click().run()
    assert [action.kind for action in core.prices.list_actions(workspace, "ACME")] == ["demerger"]
