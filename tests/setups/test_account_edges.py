"""An account on awkward prices and plans."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core.base.side import Side
from core.market.candles import Candles
from core.paper.memory_updates import changing_trades
from core.setups import Period, Picking, Plan, account_words
from core.technicals.plan import EntryKind, Percent, Value
from tests.desks import LONG, QUIET, cli, cli_json, shares, stored
from tests.setups.test_account import DIP, LAKH, MARKED, ROTATION, SIGNAL, account, liquid

WEEKLY = replace(ROTATION, picking=Picking("close", Period.WEEKLY))


@pytest.fixture
def market(workspace):
    for symbol, history in shares(8, 260).items():
        stored(workspace, symbol, history)
    return workspace


def with_a_copy_on(history, day):
    """With one more candle, the same as the one before it."""
    frame = history.to_frame()
    extra = frame[frame["date"] < day].tail(1).assign(date=pd.Timestamp(day))
    return Candles.from_frame(pd.concat([frame, extra]).sort_values("date", ignore_index=True))


@pytest.mark.parametrize("having_it", [1, 6])
@pytest.mark.parametrize(
    ("period", "saturday"),
    [(Period.WEEKLY, "2018-06-09"), (Period.MONTHLY, "2018-06-30"), (Period.MONTHLY, "2018-09-01")],
)
def test_a_session_that_some_files_lack_changes_no_rotation(market, tmp_path, period, saturday, having_it):
    patchy = core.open_workspace(home=tmp_path / "patchy")
    for number, (symbol, history) in enumerate(shares(8, 260).items()):
        stored(patchy, symbol, with_a_copy_on(history, saturday) if number < having_it else history)
    setup = replace(ROTATION, picking=Picking("close / open", period))
    plain, found = (account(each, setup, positions=3) for each in (market, patchy))
    assert found.trades.drop(columns="signal_date").equals(plain.trades.drop(columns="signal_date"))
    assert found.members.end == pytest.approx(plain.members.end)


def test_a_rotations_trades_give_the_same_cash_in_a_practice_book(market):
    setup = replace(ROTATION, plan=Plan(Percent(8), None, 250), picking=Picking("change(20)", Period.MONTHLY, 4))
    found = account(market, setup, positions=3)
    trades = found.trades[found.trades["exit_date"].notna()]
    book, placed = core.new_book(market, "p", found.curve.first, 10 * LAKH, found.rules.slippage_bps), {}
    with changing_trades(market):  # so that habits are found once
        for day, next_day in zip(found.curve.days[:-1], found.curve.days[1:], strict=True):
            for trade in trades[(trades["exit_date"] == next_day) & (trades["ending"] != "stop")].itertuples():
                core.close_trade(market, placed[trade.Index], next_open=True)
            for trade in trades[trades["signal_date"] == day].itertuples():
                order = core.Order(trade.symbol, LONG, trade.quantity, trade.stop, None, 250)
                placed[trade.Index] = core.place(market, order, "p").trade.id
            core.advance(market, "p", 1)
    assert len(trades) > 10 and trades["ending"].nunique() > 1
    assert float(core.funds(market, book).free_cash - 10 * LAKH) == round(trades["net"].sum(), 2)


def test_a_gap_on_a_later_day_changes_no_order_before_it(workspace):
    stored(workspace, "SLOW", liquid([QUIET] * 20 + [(100.5, 102, 99, 100), QUIET, QUIET, (112, 113, 111, 112)]))
    stored(workspace, "FAST", liquid([QUIET] * 21 + [(100.5, 102, 99, 100), (102, 103, 101, 102), QUIET]))
    plan = Plan(Percent(5), None, entry=EntryKind.STOP, entry_at=Value("high"), expiry=3)
    found = account(workspace, replace(MARKED, plan=plan), with_charges=False, positions=2, slippage_bps=0)
    # Half a lakh buys 490 at 102. That leaves ₹50,020, which buys 446 at 112.
    assert found.trades[["symbol", "quantity"]].values.tolist() == [["FAST", 490], ["SLOW", 446]]


def test_an_order_keeps_its_place_while_nobody_knows_that_its_share_has_gone(workspace):
    stored(workspace, "GONE", liquid([QUIET] * 20 + [SIGNAL]))
    stored(workspace, "SOON", liquid([QUIET] * 25 + [SIGNAL] + [QUIET] * 30))
    stored(workspace, "LATE", liquid([QUIET] * 45 + [SIGNAL] + [QUIET] * 10))
    assert account(workspace, MARKED, positions=1).trades["symbol"].tolist() == ["LATE"]


def test_an_account_that_loses_everything_does_not_recover(workspace):
    closes = np.concatenate([np.full(25, 100.0), np.arange(105, 250, 10), np.arange(240, 50, -10)])
    stored(workspace, "ACME", liquid([(close, close + 1, close - 1, close) for close in closes]))
    found = account(workspace, replace(WEEKLY, side=Side.SHORT), positions=1, with_charges=False, slippage_bps=0)
    # 1,000 shares sold at 100 have cost the whole lakh at the first close over 200.
    assert (found.curve.end, found.curve.cagr, found.curve.max_drawdown) == (-5000, -1, 1)
    assert account_words.headline(found) == "₹1 lakh was all lost by 19 Apr 2024, so the test ends there."
    assert "No futures lot is on record for ACME" in account_words.small_print(found)[0]


def test_a_rotation_names_the_possible_split_that_it_held_through(workspace):
    stored(workspace, "ACME", liquid([QUIET] * 30 + [tuple(price / 5 for price in QUIET)] * 10))
    assert "could be a split: ACME on 12 Apr 2024" in account_words.small_print(account(workspace, WEEKLY))[0]


def test_the_end_of_a_list_that_is_only_kept_is_not_passed_over(market):
    found = account(market, replace(ROTATION, picking=replace(ROTATION.picking, keep=6)), positions=3)
    assert len(found.trades) and not found.passed


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        (Plan(entry=EntryKind.STOP, entry_at=Value("close * 3")), "none filled"),
        (Plan(stop=Value("close * 2")), "on the wrong side of the entry"),
    ],
)
def test_no_trade_is_put_down_to_its_real_cause(market, plan, reason):
    assert reason in account_words.headline(account(market, replace(DIP, plan=plan), positions=1))


def test_an_order_for_the_day_after_the_last_has_not_failed_to_fill(workspace):
    stored(workspace, "ACME", liquid([QUIET] * 20 + [SIGNAL, QUIET, QUIET]))
    stored(workspace, "LATE", liquid([QUIET] * 22 + [SIGNAL]))
    found = account(workspace, MARKED)
    assert (len(found.trades), found.unfilled) == (1, 0)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_stop_on_the_entry_of_a_random_share_raises_no_warning(market):
    plan = Plan(Value("highest(high, 2)"), entry=EntryKind.LIMIT, entry_at=Value("high"))
    assert account(market, replace(DIP, side=Side.SHORT, plan=plan), risk_percent=1).luck


def test_break_even_reads_r_and_needs_a_stop(workspace):
    assert cli_json("setup", "add", "a", "--when", "close > 1", "--break-even", "2R")["break_even_r"] == 2
    assert "measured in R" in cli("setup", "edit", "a", "--break-even", "5%").stderr
    assert "needs a stop" in cli("setup", "edit", "a", "--rebalance", "weekly", "--stop", "none").stderr
