"""An entry recorded after the fact is closed by candles only until the trader says how it really ended."""

from datetime import date

import pytest

import core
from core.paper import contradictions
from core.trading import handling_rows
from tests.desks import LONG, QUIET, candles, cli, cli_json, stored

# From Friday 1 March 2024. Tuesday the 5th reaches the stop at 95, and Thursday the 7th the target at 110.
ROWS = [QUIET, QUIET, (99, 100, 94, 96), (96, 97, 90, 92), (100, 112, 100, 108), (108, 109, 104, 105)]


@pytest.fixture
def stopped(workspace, clock):
    clock.set("2024-03-08 18:00")
    stored(workspace, "ACME", candles(ROWS))
    order = core.Order("ACME", LONG, 10, 95, 110, entry_price=100, entry_day=date(2024, 3, 4))
    trade = core.place(workspace, order).trade
    assert (trade.exit_reason, trade.gross_pnl) == ("stop", -50)
    assert "You kept to your plan" not in core.lesson_of(workspace, 1).text
    return trade


def left(workspace, price, day):
    return core.paper.correct_trade(workspace, 1, None, price, days=[None, date(2024, 3, day)])


def next_candle(workspace, clock, row):
    clock.set("2024-03-11 18:00")
    stored(workspace, "ACME", candles([row], first="2024-03-11"))
    return core.list_trades(workspace)[0]


@pytest.mark.parametrize(
    ("price", "day", "acts"),
    [(101, 4, ["early_exit"]), (95.5, 5, ["early_exit"]), (91, 6, ["overstayed"]), (105, 8, ["overstayed"])],
)
def test_the_traders_own_exit_replaces_the_candles(workspace, stopped, price, day, acts):
    trade = left(workspace, price, day)
    assert (trade.exit.day.day, trade.exit_reason, trade.gross_pnl) == (day, "manual", 10 * (price - 100))
    handling = handling_rows.of(workspace.store, 1)
    assert (handling.acts, len(handling.interventions)) == (acts, 1)
    assert handling.price.cost == stopped.net_pnl - trade.net_pnl
    assert "You left the plan" in core.lesson_of(workspace, 1).text
    with workspace.store.write():
        contradictions.check_since(workspace, "ACME", date(2024, 3, 1))
    assert core.get_trade(workspace, 1) == trade


def test_that_exit_can_be_corrected_again(workspace, stopped):
    left(workspace, 91, 6)
    assert left(workspace, 105, 8).gross_pnl == 50
    assert left(workspace, 96, 6).gross_pnl == -40
    assert len(core.get_trade(workspace, 1).amendments) == 1


def test_a_trade_whose_exit_moves_later_is_not_counted_as_an_earlier_one(workspace, stopped):
    for price, day in [(91, 6), (105, 8)]:
        left(workspace, price, day)
        assert "That is the first time you have stayed" in core.lesson_of(workspace, 1).text


def test_a_price_that_did_not_trade_changes_nothing(workspace, stopped):
    with pytest.raises(core.Refusal, match="did not trade"):
        left(workspace, 120, 8)
    assert core.get_trade(workspace, 1) == stopped


def test_an_exit_before_its_candle_has_come_stands(workspace, stopped, clock):
    clock.set("2024-03-11 12:00")
    left(workspace, 103, 11)
    trade = next_candle(workspace, clock, (104, 105, 90, 91))
    assert (trade.gross_pnl, trade.exit.origin) == (30, "confirmed")


def test_a_trade_that_is_still_held_is_opened_again(workspace, stopped, clock):
    trade = core.paper.reopen_trade(workspace, 1)
    assert (trade.status, trade.exits, trade.days_held) == ("open", (), 5)
    trade = next_candle(workspace, clock, (106, 111, 105, 110))
    assert (trade.exit_reason, trade.gross_pnl) == ("target", 100)
    assert handling_rows.of(workspace.store, 1).acts == ["overstayed"]


def test_a_first_target_that_was_really_sold_at_another_price_is_not_sold_twice(workspace, clock):
    clock.set("2024-03-08 18:00")
    stored(workspace, "ACME", candles([QUIET, QUIET, *[(104, 107, 103, 106)] * 4]))
    entered = {"entry_price": 100, "entry_day": date(2024, 3, 4), "first_target": 105, "first_quantity": 4}
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110, **entered))
    trade = left(workspace, 107, 6)
    assert [(fill.quantity, fill.price) for fill in trade.exits] == [(4, 107)]


def test_a_paper_trade_that_candles_entered_keeps_their_exit(paper):
    paper.market(*ROWS[1:]).order()
    paper.advance(5)
    with pytest.raises(core.Refusal, match="no exit price of your own"):
        left(paper.workspace, 105, 8)
    with pytest.raises(core.Refusal, match="is not one that"):
        core.paper.reopen_trade(paper.workspace, 1)


def test_the_command_line_offers_both_and_takes_them(stopped):
    assert "trade reopen 1" in cli("trade", "correct", 1).stdout
    own = "trade", "close", 1, "--price", 91, "--date", "2024-03-06"
    assert cli_json(*own, "--dry-run")["gross_pnl"] == -90
    assert cli_json("trade", "list")[0]["gross_pnl"] == -50
    part = cli_json(*own, "--quantity", 4)
    assert (part["gross_pnl"], part["exit_reason"]) == (4 * -9 + 6 * 10, "target")
    assert cli_json("trade", "reopen", 1)["remaining"] == 6


def test_candles_that_arrive_late_do_not_undo_the_traders_own_exit(workspace, clock):
    clock.set("2024-03-08 18:00")
    stored(workspace, "ACME", candles(ROWS[:2]))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110, entry_price=100, entry_day=date(2024, 3, 4)))
    core.close_trade(workspace, 1, price=105, day=date(2024, 3, 7))
    stored(workspace, "ACME", candles(ROWS)[2:])
    [trade] = core.list_trades(workspace)
    assert (trade.gross_pnl, trade.exit.origin, trade.days_held) == (50, "confirmed", 4)
    assert handling_rows.of(workspace.store, 1).acts == ["overstayed"]
    with workspace.store.write():
        contradictions.check_since(workspace, "ACME", date(2024, 3, 1))
    assert not core.get_trade(workspace, 1).is_contradicted
