"""Jumps and missing days in several shares, answered together."""

from datetime import date

import pytest

import core
from core.prices import derived
from tests.app.test_pages import press, visit
from tests.desks import QUIET, candles, cli, cli_json, stored
from tests.prices.test_yahoo import without

HALF, QUARTER = (50, 51, 49, 50), (25, 26, 24, 25)


@pytest.fixture
def jumpy(paper, workspace):
    """ACME halves on Tuesday and on Wednesday, BOLT on Tuesday, and CALM reaches its target. Each has a long."""
    paper.market(QUIET, HALF, QUARTER)
    stored(workspace, "BOLT", candles([QUIET, QUIET, HALF, HALF]))
    stored(workspace, "CALM", candles([QUIET, QUIET, QUIET, (100, 111, 99, 110)]))
    for symbol in ("ACME", "BOLT", "CALM"):
        paper.order(symbol=symbol)
    paper.advance(3)
    return [jump for symbol in ("ACME", "BOLT") for jump in core.prices.price_jumps(workspace, symbol)]


def standing(workspace):
    return [(trade.status, trade.quantity) for trade in core.list_trades(workspace, "p")]


def test_a_jump_holds_up_only_its_own_share(jumpy, workspace):
    assert standing(workspace) == [("open", 10), ("open", 10), ("closed", 10)]


def test_many_jumps_are_adjusted_once_each_and_in_one_pass(jumpy, workspace, monkeypatch):
    passes = []
    follow = derived.follow_prices
    monkeypatch.setattr(derived, "follow_prices", lambda opened: passes.append(follow(opened)))
    assert len(core.prices.answer_jumps(workspace, jumpy[::-1] * 2, are_splits=True)) == 3 and len(passes) == 1
    assert core.candles(workspace, "ACME")["close"].tolist() == [25] * 4
    assert standing(workspace)[:2] == [("open", 40), ("open", 20)]
    assert core.prices.answer_jumps(workspace, jumpy, are_splits=False) == []


def test_an_adjustment_by_another_ratio_is_not_written_over(workspace):
    stored(workspace, "ACME", candles([QUIET, (20, 21, 19, 20)]))
    core.record_split(workspace, "ACME", date(2024, 3, 4), 2.5)
    assert "Passed over 1" in cli("data", "jumps", "--real-moves").stdout
    assert [action.amount for action in core.prices.list_actions(workspace, "ACME")] == [2.5]


def test_the_command_answers_the_jumps_that_it_lists(jumpy, workspace):
    assert cli("data", "jumps", "--adjust", "--real-moves").exit_code == 2
    assert len(cli_json("data", "jumps", "--adjust", "--dry-run")) == len(cli_json("data", "jumps")) == 3
    assert cli("data", "jumps", "bolt", "--real-moves").stdout == "Took 1 jump as real.\n"
    assert cli("data", "jumps", "--on", "2024-03-05", "--adjust").stdout == "Adjusted for 1 jump.\n"
    assert [(jump["symbol"], jump["day"]) for jump in cli_json("data", "jumps")] == [("ACME", "2024-03-06")]
    assert standing(workspace)[:2] == [("open", 20), ("closed", 10)]


def test_a_day_that_many_shares_lack_is_answered_for_all_of_them(workspace):
    for symbol in ("ACME", "BOLT"):
        stored(workspace, symbol, without(candles([QUIET] * 5), 1, 3))
    answered = cli("data", "gaps", "--on", "2024-03-04", "--no-trading")
    assert answered.stdout == "Recorded no trading on 2 missing days in 2 series.\n"
    assert [gap["days"] for gap in cli_json("data", "gaps")] == [["2024-03-06"]] * 2
    cli("data", "gaps", "bolt", "--no-trading")
    assert [gap["symbol"] for gap in cli_json("data", "gaps")] == ["ACME"]


def test_the_data_page_lists_many_jumps_in_one_table(jumpy, workspace):
    stored(workspace, "DYE", candles([QUIET, HALF]))
    core.upkeep.remember_profile(workspace)
    app = visit("data")
    assert sorted(app.dataframe[0].value["Symbol"]) == ["ACME", "ACME", "BOLT", "DYE"]
    assert "4 of 4 jumps selected" in [caption.value for caption in press(app, "Select all").caption]
