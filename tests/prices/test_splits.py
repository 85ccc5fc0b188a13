from dataclasses import replace
from datetime import date

import pytest

import core
from core.market.corporate_actions import rescaled
from core.trading import trade_rows
from tests.desks import as_file, candles, cli, made_up
from tests.refusals import refused

TUESDAY = date(2024, 3, 5)
THOUSAND, AFTER_BONUS = (1000, 1010, 990, 1000), (505, 510, 500, 508)
RAW = [THOUSAND, THOUSAND, AFTER_BONUS]


@pytest.fixture
def holding(paper, workspace):
    """Long 10 at 1,000 with the stop at 950, on the eve of a 1:1 bonus."""
    core.import_files(workspace, [as_file(candles(RAW[:2]))])
    core.new_book(workspace, "p", date(2024, 3, 1))
    paper.order(stop=950, target=1100), paper.advance()
    return paper


def position(trade):
    return trade.status, trade.quantity, trade.entry.price, trade.stop


def test_a_known_bonus_rescales_history_and_the_position_once(holding, workspace):
    assert core.record_split(workspace, "ACME", TUESDAY, 2).state == "waiting"
    for _ in range(2):
        core.import_files(workspace, [as_file(candles(RAW))])
        core.record_split(workspace, "ACME", TUESDAY, 2)
    trade = holding.advance()
    assert position(trade) == ("open", 20, 500, 475) and trade.gain_at(508) == 160
    assert core.candles(workspace, "ACME")[["close", "volume"]].values.tolist() == [
        [500, 2000],
        [500, 2000],
        [508, 1000],
    ]


def test_an_unexplained_jump_holds_the_trade_until_the_trader_answers(holding, workspace):
    [result] = core.import_files(workspace, [as_file(candles(RAW))])
    assert [(jump.day, jump.ratio) for jump in result.jumps] == [(TUESDAY, 2)]
    assert position(holding.advance()) == ("open", 10, 1000, 950) and core.list_memories(workspace) == []
    assert holding.funds().equity > 4_999_900
    with refused("needs_an_answer"):
        core.close_trade(workspace, 1)
    assert cli("adjust", "acme", TUESDAY).exit_code == 0
    assert position(core.get_trade(workspace, 1)) == ("open", 20, 500, 475)
    assert cli("adjust", "acme", TUESDAY, "--undo").exit_code == 0
    assert position(core.get_trade(workspace, 1)) == ("open", 10, 1000, 950)


def test_a_real_move_goes_through_the_stop(holding, workspace):
    core.import_files(workspace, [as_file(candles(RAW))])
    holding.advance()
    core.prices.accept_as_real_move(workspace, "ACME", TUESDAY)
    assert (core.get_trade(workspace, 1).exit.price, core.prices.price_jumps(workspace, "ACME")) == (505, [])


def test_a_closed_trade_keeps_its_prices_and_its_chart_still_fits_them(holding, workspace):
    before = core.close_trade(workspace, 1)
    core.import_files(workspace, [as_file(candles(RAW))])
    core.record_split(workspace, "ACME", TUESDAY)
    after = core.get_trade(workspace, 1)
    assert (after.fills, after.quantity, after.net_pnl) == (before.fills, 10, before.net_pnl)
    assert core.prices.candles_around(workspace, after, core.list_books(workspace)[-1])["close"].tolist() == [
        1000,
        1000,
    ]


def test_replacing_raw_prices_with_adjusted_ones_carries_the_position_along(holding, workspace):
    adjusted = as_file(rescaled(candles(RAW), TUESDAY, 2))
    core.import_files(workspace, [adjusted], on_conflict=core.OnConflict.REPLACE)
    assert position(holding.advance()) == ("open", 20, 500, 475)


def test_prices_on_an_unknown_basis_cannot_replace_those_under_a_position(holding, workspace):
    with pytest.raises(core.Refusal, match="another price basis"):
        core.import_files(
            workspace, [as_file(candles([(730, 735, 725, 730)] * 3))], on_conflict=core.OnConflict.REPLACE
        )


def test_a_revised_candle_rewrites_no_fill_or_decision(holding, workspace):
    before = core.get_trade(workspace, 1)
    records = core.paper.decision_records(workspace, before)
    core.import_files(
        workspace, [as_file(candles([THOUSAND, (980, 1010, 940, 1000)]))], on_conflict=core.OnConflict.REPLACE
    )
    assert (
        core.list_trades(workspace, "p") == [replace(before, is_contradicted=True)]
        and core.paper.decision_records(workspace, before) == records
    )


def test_a_study_counts_an_unanswered_fall_until_it_is_called_a_split(workspace):
    def worst_r():
        core.study(workspace)
        return min(trade.r for trade in trade_rows.select(workspace.store, "status = 'closed'"))

    history = made_up()
    day = history.day(500)
    core.import_files(workspace, [as_file(rescaled(history, day, 0.5))])
    assert core.analyze(workspace, "ACME", as_of=day).stages[0].status == "degraded"
    assert core.analyze(workspace, "ACME", as_of=history.day(499)).stages[0].status == "done"
    volume = rescaled(history, day, 0.5).volume[498]
    core.setups.save_setup(workspace, core.setups.Definition("before", core.Side.LONG, f"volume = {volume}"))
    assert worst_r() < -10
    core.record_split(workspace, "ACME", day)
    assert worst_r() > -4


@pytest.mark.parametrize("ratio", [0, 1, -2, float("nan"), float("inf")])
def test_a_ratio_must_be_a_split(holding, workspace, ratio):
    with pytest.raises(core.Refusal, match="is not a split"):
        core.record_split(workspace, "ACME", TUESDAY, ratio)


def test_unadjusted_reliance_names_its_three_bonuses_and_imports_again_unchanged(workspace, shared):
    files = core.files_at([shared / "awkward" / "RELIANCE_unadjusted.csv"])
    [result] = core.import_files(workspace, files)
    assert [str(jump.day) for jump in result.jumps] == ["2009-11-26", "2017-09-07", "2024-10-28"]
    for jump in result.jumps:
        core.record_split(workspace, "RELIANCE", jump.day)
    [again] = core.import_files(workspace, files)
    assert (again.merge.added, again.merge.disagreeing, again.jumps) == (0, 0, [])


def test_real_falls_are_not_flagged_and_adjusted_prices_rescale_nothing(workspace, shared):
    results = core.import_files(workspace, core.files_at([shared / "market"]))
    assert [jump for result in results for jump in result.jumps] == []
    core.new_book(workspace, "p", date(2024, 10, 23))
    core.place(workspace, core.Order("RELIANCE", core.Side.LONG, 10, 1000, 2000), "p")
    assert core.record_split(workspace, "RELIANCE", date(2024, 10, 28), 2).state == "included"
    [trade] = core.advance(workspace, "p", 5).changed
    assert (trade.status, trade.quantity, trade.stop) == ("open", 10, 1000)


def test_a_raw_file_is_rescaled_to_meet_an_adjusted_series(workspace):
    core.import_files(workspace, [as_file(rescaled(candles(RAW), TUESDAY, 2))])
    [result] = core.import_files(workspace, [as_file(candles([*RAW, AFTER_BONUS]))])
    assert "2024-03-05 (by 2)" in result.merge.notice and core.prices.list_actions(workspace, "ACME") == []
    assert core.candles(workspace, "ACME")["close"].tolist() == [500, 500, 508, 508]


def test_a_small_bonus_in_a_replacing_file_does_not_stop_the_trade_out(holding, workspace):
    adjusted = rescaled(candles([THOUSAND, THOUSAND, (910, 915, 905, 910)]), TUESDAY, 1.1)
    core.import_files(workspace, [as_file(adjusted)], on_conflict=core.OnConflict.REPLACE)
    assert position(holding.advance())[:2] == ("open", 11)


def test_an_ordinary_move_in_an_older_file_is_not_taken_for_a_small_bonus(workspace):
    core.import_files(workspace, [as_file(candles([(110,) * 4, (110,) * 4, (100,) * 4]))])
    core.record_split(workspace, "ACME", TUESDAY, 1.1)
    core.import_files(workspace, [as_file(candles([(106,) * 4], "2024-02-22"))])
    assert core.candles(workspace, "ACME")["close"][0] == 106


def test_an_undo_gives_back_the_fraction_of_a_share(holding, workspace):
    core.import_files(workspace, [as_file(candles([THOUSAND, THOUSAND, (750, 755, 745, 750)]))])
    core.record_split(workspace, "ACME", TUESDAY)
    assert core.get_trade(workspace, 1).quantity == 13
    core.prices.undo_adjustment(workspace, "ACME", TUESDAY)
    assert position(core.get_trade(workspace, 1)) == ("open", 10, 1000, 950)
