"""A real position's stop and target. The candles start on Friday 1 March 2024."""

from datetime import date
from decimal import Decimal

import pytest

import core
from core.trading import books
from tests.desks import QUIET, as_file, candles, cli, cli_json
from tests.tradebook.files import brought, file, row, trades

UP, THROUGH, LOWER = (104, 111, 104, 110), (99, 100, 93, 94), (93, 94, 89, 90)


def prices(workspace, *rows):
    """Up to Tuesday 5 March it is quiet at 100. The rows follow, from Wednesday."""
    core.import_files(workspace, [as_file(candles([QUIET, QUIET, QUIET, *rows]))])


def held(workspace):
    [holding] = core.paper.list_holdings(workspace, books.get(workspace.store, "broker"))
    return holding


def position(workspace):
    return core.list_positions(workspace, "broker")[-1]


@pytest.fixture
def two_lots(workspace):
    prices(workspace)
    brought(workspace, row(4, "buy", 10, 100), row(5, "buy", 10, 100))


def test_a_stop_given_to_one_lot_is_the_whole_positions(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95, target=120)
    assert [(lot.stop, lot.target, lot.risk) for lot in trades(workspace)] == [(95, 120, 50)] * 2
    assert (held(workspace).quantity, held(workspace).stop, position(workspace).stop) == (20, 95, 95)


def test_a_stop_moves_past_break_even_and_r_stays(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, UP)
    core.amend_trade(workspace, 2, stop=103)
    assert [(lot.stop, lot.risk, lot.open_risk) for lot in trades(workspace)] == [(103, 50, 0)] * 2
    assert held(workspace).broken is None


def test_a_candle_through_the_stop_closes_nothing_and_staying_in_is_priced(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, THROUGH, LOWER)
    holding = held(workspace)
    assert (holding.quantity, holding.broken.day, holding.cost_of_waiting) == (20, date(2024, 3, 6), 100)
    brought(workspace, row(7, "sell", 20, 90))
    assert position(workspace).parts["handling"] == -100
    lesson = core.lesson_of(workspace, 1).text.replace("\xa0", " ")
    assert lesson.count("Staying in after the stop at 95.00 was broken on 6 Mar 2024 cost ₹100") == 1
    assert "the first time you have stayed" in lesson


def test_staying_in_that_ends_well_is_priced_too(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, THROUGH, UP)
    brought(workspace, row(7, "sell", 20, 108))
    assert position(workspace).parts["handling"] == 260


@pytest.mark.parametrize(("candle", "price"), [(THROUGH, 95), (THROUGH, 94.8), (UP, 108)])
def test_a_sale_at_the_stop_or_with_no_target_to_wait_for_is_no_handling(workspace, two_lots, candle, price):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, candle)
    brought(workspace, row(6, "sell", 20, price))
    assert position(workspace).parts["handling"] == 0
    assert "left the plan" not in core.lesson_of(workspace, 1).text.replace("\xa0", " ")


def test_widening_is_priced_against_the_first_stop(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, QUIET)
    core.amend_trade(workspace, 1, stop=90, reason="It will come back")
    prices(workspace, QUIET, THROUGH, LOWER)
    brought(workspace, row(8, "sell", 20, 90))
    lesson = core.lesson_of(workspace, 1).text.replace("\xa0", " ")
    assert "Widening the stop from 95.00 to 90.00 on 6 Mar 2024 cost ₹100" in lesson
    assert lesson.count("It will come back") == 1


def test_a_rule_against_widening_holds(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    core.tell(workspace, core.read_statement(workspace, "Never widen a stop"), as_rule=True)
    with pytest.raises(core.Refusal, match=r"from 95\.00 to 90\.00"):
        core.amend_trade(workspace, 1, stop=90)
    assert core.amend_trade(workspace, 1, stop=90, override=True).stop == 90


def test_a_trailing_stop_follows_each_close_and_never_falls(workspace):
    history = [QUIET] * 30
    core.import_files(workspace, [as_file(candles(history))])
    brought(workspace, row(4, "buy", 10, 100))
    core.amend_trade(workspace, 1, stop=90, trail_atrs=2)
    core.import_files(workspace, [as_file(candles([*history, (100, 102, 100, 102)]))])
    assert (held(workspace).stop_before, held(workspace).stop, position(workspace).stop) == (90, 98, 98)
    core.import_files(workspace, [as_file(candles([*history, (100, 102, 100, 102), (101, 102, 100, 100)]))])
    assert (held(workspace).stop_before, held(workspace).stop) == (None, 98)


def test_a_first_stop_that_is_broken_already_is_kept_with_a_word_and_a_later_one_is_refused(workspace, two_lots):
    prices(workspace, THROUGH, LOWER)
    with pytest.raises(core.Refusal, match="broken already"):
        core.amend_trade(workspace, 1, stop=950)
    [word] = core.orders.after_change(workspace, core.amend_trade(workspace, 1, stop=95))
    assert "broken already" in word
    assert held(workspace).is_past_stop
    with pytest.raises(core.Refusal, match="broken already"):
        core.amend_trade(workspace, 1, stop=96)


def test_a_stop_that_the_price_broke_earlier_draws_a_word_and_counts_from_now(workspace, two_lots):
    prices(workspace, THROUGH, LOWER, (96, 101, 96, 100))
    unsaved = core.orders.check_change(workspace, 1, core.orders.Change(stop=95)).outcome
    [word] = core.orders.after_change(workspace, core.amend_trade(workspace, 1, stop=95))
    assert "has broken 95.00 on 2 days" in word
    assert core.orders.broken_already(workspace, unsaved) == word
    assert core.orders.after_change(workspace, core.amend_trade(workspace, 1, target=120)) == []
    assert held(workspace).broken is None


def test_a_later_purchase_takes_the_stop_and_one_below_it_is_noticed(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, THROUGH, LOWER)
    brought(workspace, row(7, "buy", 5, 91))
    holding = held(workspace)
    assert ([lot.stop for lot in holding.lots], [lot.cost for lot in holding.bought_past_stop]) == ([95] * 3, [91])
    prices(workspace, THROUGH, LOWER, LOWER)
    brought(workspace, row(8, "sell", 25, 90))
    assert position(workspace).parts["handling"] == -105
    assert "Adding past the stop at 95.00" in core.lesson_of(workspace, 1).text


def test_the_command_line_has_a_word_for_a_broken_stop_and_a_purchase_below_it(workspace, two_lots, tmp_path):
    prices(workspace, THROUGH, LOWER)
    assert "broken already" in cli("trade", "label", 1, "--stop", 95).stderr
    (tmp_path / "day.csv").write_bytes(file(row(7, "buy", 5, 91)).content)
    assert "past its stop" in cli_json("tradebook", tmp_path / "day.csv", "--book", "broker")["notices"][0]


def test_a_stop_outlives_the_lot_that_it_was_stored_on(workspace):
    prices(workspace)
    brought(workspace, row(4, "buy", 10, 100))
    brought(workspace, row(5, "buy", 7, 100))
    core.amend_trade(workspace, 1, stop=95)
    core.tradebook.undo_file(workspace, "broker", core.tradebook.list_files(workspace, "broker")[-1].id)
    assert (held(workspace).quantity, held(workspace).stop) == (10, 95)
    brought(workspace, row(1, "buy", 3, 100), row(5, "buy", 7, 100))
    assert [lot.stop for lot in held(workspace).lots] == [95] * 3


def test_a_late_file_moves_a_stop_to_the_position_that_was_really_held(workspace):
    prices(workspace, QUIET, QUIET)
    brought(workspace, row(4, "buy", 10, 100))
    core.amend_trade(workspace, 1, stop=95)
    brought(workspace, row(5, "sell", 10, 100), row(6, "buy", 10, 100))
    assert (held(workspace).id, held(workspace).stop) == (2, 95)


def test_a_new_position_does_not_take_the_last_ones_stop(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, QUIET, QUIET)
    brought(workspace, row(6, "sell", 20, 100), row(7, "buy", 10, 100))
    assert held(workspace).stop is None


def test_a_split_restates_the_levels_and_breaks_nothing(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95, target=120)
    prices(workspace, (50, 51, 49, 50))
    assert held(workspace).broken is None
    core.record_split(workspace, "ACME", date(2024, 3, 6))
    holding = held(workspace)
    assert (holding.quantity, holding.stop, holding.target, holding.broken) == (40, Decimal("47.5"), 60, None)


def test_a_holding_with_no_prices_takes_a_stop_from_the_command_line(workspace):
    brought(workspace, row(4, "buy", 10, 100))
    assert cli_json("trade", "amend", 1, "--stop", 101)["stop"] == 101
    assert cli_json("positions", "--book", "broker")[0]["stop"] == 101


def test_a_typed_exit_closes_every_lot_and_its_words_outlive_the_brokers_fill(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, THROUGH, LOWER)
    closed = core.close_trade(workspace, 2, price=91, day=date(2024, 3, 7), reason="Gave up", note="Hoped too long")
    assert (closed.id, closed.status, closed.gross_pnl) == (1, "closed", -180)
    assert position(workspace).parts["handling"] == -80
    assert workspace.store.value("SELECT count(*) FROM syntheses") == 1
    brought(workspace, row(7, "sell", 20, 90))
    assert (position(workspace).gross, position(workspace).parts["handling"]) == (-200, -100)
    lesson = core.lesson_of(workspace, 1).text
    assert "Your reason for closing: Gave up" in lesson
    assert "Your note: Hoped too long" in lesson


def test_a_part_exit_leaves_the_rest_with_its_stop_and_is_as_previewed(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, UP)
    how = {"price": 108, "day": date(2024, 3, 6), "quantity": 15}
    previewed = core.orders.preview_close(workspace, 1, core.orders.Close(**how))
    assert core.close_trade(workspace, 1, **how).realised == pytest.approx(previewed.realised, abs=2)
    assert (held(workspace).id, held(workspace).quantity, held(workspace).stop) == (1, 5, 95)
    assert core.amend_trade(workspace, 1, stop=100).id == 2


@pytest.mark.parametrize(
    ("how", "why"),
    [({}, "give the price"), ({"price": 100, "quantity": 21}, "from 1 to 20"), ({"price": 150}, "150")],
)
def test_an_exit_that_cannot_be_is_refused_and_keeps_no_note(workspace, two_lots, how, why):
    with pytest.raises(core.Refusal, match=why):
        core.close_trade(workspace, 1, day=date(2024, 3, 5), note="Oops", **how)
    assert [(lot.remaining, lot.note) for lot in trades(workspace)] == [(10, "")] * 2


def test_selling_short_of_a_target_is_priced_once_the_plan_ends(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95, target=110)
    prices(workspace, QUIET)
    core.close_trade(workspace, 1, price=101, day=date(2024, 3, 6))
    assert position(workspace).parts["handling"] == 0
    prices(workspace, QUIET, UP)
    assert position(workspace).parts["handling"] == -180


def test_staying_in_becomes_a_habit_that_counts_positions(workspace):
    rounds = [QUIET, THROUGH, LOWER]
    days = [candles([QUIET] * 3 + rounds * 3).day(at) for at in range(3, 12)]
    for turn in range(3):
        bought, _, sold = days[3 * turn : 3 * turn + 3]
        prices(workspace, *rounds * turn, QUIET)
        brought(workspace, row(bought, "buy", 10, 100))
        core.amend_trade(workspace, held(workspace).id, stop=95)
        prices(workspace, *rounds * (turn + 1))
        brought(workspace, row(sold, "sell", 10, 90))
    [habit] = [each for each in cli_json("habits", "--book", "broker") if each["name"] == "overstayed"]
    assert habit["count"] == 3
    assert "the third time you have stayed" in core.lesson_of(workspace, 3).text


def test_a_sale_typed_for_a_day_that_a_file_has_is_refused_and_not_dropped(workspace):
    brought(workspace, row(4, "buy", 100, 100), row(6, "sell", 40, 101))
    with pytest.raises(core.Refusal) as refused:
        core.close_trade(workspace, 1, price=102, day=date(2024, 3, 6))
    assert refused.value.code == "exists" and core.get_trade(workspace, 1).remaining == 60


def test_a_mistyped_first_stop_is_questioned_and_sets_no_r_once_it_is_put_right_that_evening(workspace, two_lots):
    slip = core.amend_trade(workspace, 1, stop=9.5)
    assert "A stop of 9.50 is 90% from ACME's last close" in core.orders.broken_already(workspace, slip)
    assert core.orders.broken_already(workspace, core.amend_trade(workspace, 1, stop=95)) is None
    prices(workspace, QUIET)
    core.amend_trade(workspace, 1, stop=98)
    assert [lot.risk for lot in trades(workspace)] == [50, 50]


def test_sitting_through_one_stop_is_one_time_in_the_review_and_no_rule_is_offered_for_it(workspace, two_lots):
    core.amend_trade(workspace, 1, stop=95)
    prices(workspace, THROUGH, LOWER)
    brought(workspace, row(7, "sell", 20, 90))
    core.paper.update_memory(workspace)
    said = core.journal.review_sections(core.journal.read_review(workspace, "broker"))
    assert said.to_fix.startswith("Staying past the plan, once this week.")
    assert any("staying past the plan, once this week" in line for line in said.parts["Habits"])
    step = core.reflection.reflection_of(workspace, core.lesson_of(workspace, 1)).step
    assert (step.about, step.rule) == ("overstayed", None)


def test_a_capital_far_below_the_holdings_is_refused(workspace, two_lots):
    with pytest.raises(core.Refusal, match="holdings alone come to ₹2,000, so ₹300 looks mistyped"):
        core.tradebook.state_worth(workspace, "broker", 300)
    assert core.funds(workspace, core.tradebook.state_worth(workspace, "broker", 1900)).equity == 1900


def test_an_order_follows_a_loss_only_until_a_later_trade_closes(workspace):
    brought(workspace, row(4, "buy", 10, 100), row(5, "sell", 10, 90), row(6, "buy", 10, 100), row(7, "sell", 10, 120))
    record = core.funds(workspace, books.get(workspace.store, "broker")).record
    assert [record.follows_a_loss(date(2024, 3, day)) for day in (4, 5, 6, 7)] == [False, True, True, False]
