"""Delistings, suspensions, crashes that look like splits and locked circuits count, wherever history is replayed."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.lab import offers
from core.lab.design import checked
from core.market import panel as panels
from core.market import trading_days
from core.market.instruments import Instrument
from core.market.panel import Member, Panel
from core.setups import Definition, Plan, Scope, backtest, backtest_words
from core.technicals import conditions
from core.trading import array_trades, trade_rows
from core.trading.market_control import Control
from tests.desks import LONG, QUIET, SHORT, as_file, candles, shares, stored

DAYS = trading_days.weekdays_open(date(2022, 1, 3), date(2024, 12, 31))
SIGNAL = (100.5, 101, 99, 100)  # the ATR is 2, so a long's stop is 97 and its target 106
BEFORE = [*[QUIET] * 230, SIGNAL, QUIET]
OPENED = Scope(is_revealed=True, with_charges=False)
LOCKED_DOWN = [(price,) * 4 for price in (95, 90.25, 85.75, 82)]
AS_IF_SPLIT = [(49, 50, 48, 49)] * 30


def history(rows, days=DAYS):
    return replace(candles(rows), days=days[: len(rows)])


def setup(side=LONG):
    return Definition("one", side, "open = 100.5")


def replayed(workspace):
    return trade_rows.select(workspace.store, "setup = 'one' AND status = 'closed'")


def suspended():
    return history([*BEFORE, *[(76, 77, 75, 76)] * 30], np.delete(DAYS, slice(len(BEFORE), len(BEFORE) + 120)))


CASES = {
    "locked down to its delisting": (history([*BEFORE, *LOCKED_DOWN]), LONG, 82, -6),
    "a crash that looks like a split": (history([*BEFORE, *AS_IF_SPLIT]), LONG, 49, -17),
    "a short earns nothing from that": (history([*BEFORE, *AS_IF_SPLIT]), SHORT, 100, 0),
    "a suspension": (suspended(), LONG, 76, -8),
    "a merger": (history([*BEFORE, (100, 102, 100, 101.5)]), LONG, 101.5, 0.5),
    "locked above the target": (history([*BEFORE, (110,) * 4, (104, 104, 93, 94)]), LONG, 110, 10 / 3),
}


@pytest.mark.parametrize("case", CASES)
def test_it_counts_in_a_test_its_control_a_study_and_the_experiment(workspace, case):
    prices, side, exit_price, r = CASES[case]
    stored(workspace, "ACME", prices)
    stored(workspace, "OTHER", history([QUIET] * 500))
    core.prices.set_futures_lot(workspace, "ACME", 1)
    saved = core.setups.save_setup(workspace, setup(side))

    tested = backtest(workspace, saved, OPENED)
    [trade] = tested.trades.itertuples()
    assert (trade.exit, trade.r) == (exit_price, pytest.approx(r))
    assert tested.every_day.r[tested.every_day.rows == trade.row] == pytest.approx([r])

    core.study(workspace)
    [lesson] = replayed(workspace)
    assert float(lesson.exit_price) == exit_price

    design = checked(workspace, core.Design(charges=False, built_in=False))
    [signal] = offers.every_signal(workspace, design, lambda *_: None)
    assert signal.trade.r == pytest.approx(r)


def test_a_trade_locked_in_counts_even_where_every_series_ends(workspace):
    stored(workspace, "ACME", history([*BEFORE, *LOCKED_DOWN]))
    tested = backtest(workspace, setup(), OPENED)
    assert tested.mean_r.mean == -6 and "closed at the last one" in " ".join(backtest_words.small_print(tested))


def test_a_trade_that_is_still_running_is_valued_at_its_last_close(workspace):
    stored(workspace, "ACME", history([*BEFORE, (100, 100, 98, 98.5)]))
    tested = backtest(workspace, setup(), OPENED)
    assert tested.open_r.tolist() == [-0.5] and backtest_words.in_rupees(-0.5) in " ".join(
        backtest_words.small_print(tested)
    )


def test_an_unanswered_fall_is_named_and_its_answer_is_followed(workspace):
    stored(workspace, "ACME", history([*BEFORE, *AS_IF_SPLIT]))
    assert "could be a split: ACME" in " ".join(backtest_words.details(backtest(workspace, setup(), OPENED)))
    core.record_split(workspace, "ACME", DAYS[len(BEFORE)].item(), 2)
    tested = backtest(workspace, Definition("one", LONG, "open = 50.25"), OPENED)
    assert tested.trades["r"].tolist() == pytest.approx([-1]) and not tested.jumps


def test_a_lesson_at_the_last_price_is_learned_again_when_the_prices_go_on(workspace):
    stored(workspace, "OTHER", history([QUIET] * 500))
    core.import_files(workspace, [as_file(history(BEFORE))])
    core.setups.save_setup(workspace, setup())
    core.study(workspace)
    assert [trade.exit_reason for trade in replayed(workspace)] == ["last_price"]
    core.import_files(workspace, [as_file(history([*BEFORE, (101, 107, 100, 106)]))])
    assert not replayed(workspace) and core.replay.needing_study(workspace) == ["ACME"]
    core.study(workspace)
    assert [trade.exit_reason for trade in replayed(workspace)] == ["target"]


def test_a_days_market_result_has_the_share_that_was_locked_down():
    quiet = [Member(Instrument(f"S{number}"), history([QUIET] * 300)) for number in range(31)]
    dead = Member(Instrument("DEAD"), history([*BEFORE, *LOCKED_DOWN]))
    control = Control(Panel([*quiet, dead]), conditions.NO_MARKET, with_charges=False)
    assert control.by_day(LONG, Plan())[DAYS[230].item()].r == pytest.approx(-6 / 32)


def test_buy_and_hold_takes_an_unanswered_fall(workspace):
    stored(workspace, "ACME", history([*BEFORE, *AS_IF_SPLIT]))
    experiment = core.new_experiment(workspace, core.Design(charges=False))
    held = core.run_experiment(workspace, experiment.id).findings.arms[core.Arm.BUY_AND_HOLD]
    assert held.net_return == pytest.approx(-0.51)


TWO = shares(2, 320)


@settings(max_examples=40)
@given(
    length=st.integers(30, 319),
    side=st.sampled_from([LONG, SHORT]),
    plan=st.sampled_from([Plan(), Plan(stop=4, target=None, hold=60, trail=3)]),
)
def test_cutting_a_series_short_removes_no_trade_that_had_begun(length, side, plan):
    def trades(count):
        panel = Panel([Member(Instrument("S00"), TWO["S00"][:count]), Member(Instrument("S01"), TWO["S01"])])
        trader = array_trades.Trader(panel, side)
        signals = np.flatnonzero(trader.can_plan & (panel.owner == 0))
        fills = trader.fills(signals, plan, TWO["S01"].day(-1))
        return fills[array_trades.one_at_a_time(signals, fills.busy_through)]

    whole, cut = trades(320), trades(length)
    begun = whole[whole.is_entered & (whole.entry < length)]
    assert cut[cut.has_ended].entry.tolist() == begun.entry.tolist()


def test_a_condition_on_the_index_alone_is_set_against_other_days(workspace):
    for symbol, prices in shares(31, 400).items():
        stored(workspace, symbol, prices)
    stored(workspace, "NIFTY50", shares(1, 400, seed=1)["S00"])
    tested = backtest(workspace, Definition("timing", LONG, "nifty change(1) < -1", Plan(hold=1)), OPENED)
    assert tested.control == "any_day" and abs(tested.edge.mean) > 1e-3


def test_an_index_is_not_set_against_itself_before_the_shares_begin(workspace):
    for symbol, prices in shares(31, 400, first=date(2019, 1, 1)).items():
        stored(workspace, symbol, prices)
    stored(workspace, "NIFTY50", shares(1, 640, seed=1)["S00"])
    tested = backtest(workspace, Definition("dip", LONG, "rsi(2) < 15"), OPENED)
    early = tested.trades[tested.trades["signal_date"] < "2019-01-01"]
    panel = panels.load(workspace.store, core.symbols(workspace))
    own_mean = tested.every_day.r[panel.symbols[panel.owner[tested.every_day.rows]] == "NIFTY50"].mean()
    assert (
        tested.control == "same_day"
        and len(early)
        and early["control"].tolist() == pytest.approx([own_mean] * len(early))
    )


def test_an_earlier_releases_study_is_mended_once(workspace):
    stored(workspace, "ACME", history([*BEFORE, (110,) * 4, *[QUIET] * 20]))
    core.setups.save_setup(workspace, setup())
    core.study(workspace)
    workspace.store.set_meta("repair replays", "due")
    assert core.replay.needing_study(core.open_workspace()) == ["ACME"] and not replayed(workspace)
    core.study(workspace)
    assert not core.replay.needing_study(core.open_workspace()) and replayed(workspace)
