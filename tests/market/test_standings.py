"""The market's members, ranks, breadth and daily results, and that none of them rests on a later day."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from core.market import breadth_and_strength
from core.market.instruments import Instrument
from core.market.panel import Member, Panel
from core.technicals import indicators
from core.technicals.conditions import NO_MARKET
from core.technicals.plan import Plan
from core.trading import array_results, array_trades
from core.trading.market_control import Control
from tests.desks import LONG, SHORT, cli, cli_json, made_up, shares, stored
from tests.refusals import refused

WHOLE = shares(44, 700)
DAYS = WHOLE["S00"].days
# The most traded list late, one ends early, one has holes and one is suspended for a month.
RAGGED = WHOLE | {
    "S43": WHOLE["S43"][450:],
    "S42": WHOLE["S42"][300:],
    "S41": WHOLE["S41"][:400],
    "S40": WHOLE["S40"][np.arange(700) % 17 != 0],
    "S39": WHOLE["S39"][(np.arange(700) < 380) | (np.arange(700) > 402)],
}


def panel_of(histories, last=date.max):
    listed = {symbol: each.through(last) for symbol, each in histories.items()}
    return Panel([Member(Instrument(symbol), each) for symbol, each in listed.items() if len(each)])


def members_on(panel, day, size):
    return set(panel.symbols[panel.owner[panel.market(size) & (panel.days == np.datetime64(day))]])


def test_a_rank_and_breadth_are_what_a_table_of_closes_gives():
    closes = pd.DataFrame({symbol: each.close for symbol, each in WHOLE.items()})
    found = breadth_and_strength.Standings(panel_of(WHOLE))
    ranks = 100 * ((closes / closes.shift(252)).rank(axis=1) - 1) / 44
    np.testing.assert_allclose(found.rs_rank(WHOLE["S07"])[252:], ranks["S07"][252:])
    above = 100 * (closes > closes.rolling(50).mean()).mean(axis=1)
    np.testing.assert_allclose(found.breadth(WHOLE["S07"], 50)[150:], above[150:])
    assert np.isnan(found.rs_rank(WHOLE["S07"])[:252]).all()


def test_a_share_joins_once_it_has_traded_enough_and_leaves_when_it_ends():
    panel = panel_of(RAGGED)
    assert members_on(panel, DAYS[350].item(), 30) == {f"S{number}" for number in range(12, 42)}
    assert members_on(panel, DAYS[690].item(), 30) == {f"S{number}" for number in range(13, 44)} - {"S41"}
    assert not panel.market(29).any()


@pytest.mark.parametrize("at", [299, 385, 395, 405, 460, 580])
def test_nothing_on_a_date_changes_without_later_candles_or_shares_that_list_later(at):
    day = DAYS[at].item()
    now, then = panel_of(RAGGED), panel_of(RAGGED, day)
    assert members_on(now, day, 35) == members_on(then, day, 35) != set()
    own = RAGGED["S20"].through(day)
    for figure in (lambda of: of.rs_rank(own, 60), lambda of: of.breadth(own, 50)):
        np.testing.assert_array_equal(
            figure(breadth_and_strength.Standings(now)), figure(breadth_and_strength.Standings(then))
        )
        assert np.isfinite(figure(breadth_and_strength.Standings(then))[-1])
    for side, plan in ((LONG, Plan()), (SHORT, Plan(3, None, 30, 3, "close > sma(close, 5)"))):
        later, earlier = (Control(each, NO_MARKET, 35).by_day(side, plan) for each in (now, then))
        assert earlier == {signal: each for signal, each in later.items() if each.known_on <= day} != {}


def test_a_days_result_is_the_mean_of_its_shares_and_is_known_when_the_holding_time_has_passed():
    panel, day = panel_of(WHOLE), DAYS[400].item()
    control = Control(panel, NO_MARKET)
    result = control.by_day(LONG, Plan())[day]
    trader = array_trades.trader(panel, LONG)
    fills = trader.fills(np.flatnonzero(panel.days == DAYS[400]), Plan(), date.max)
    assert (result.r, result.known_on) == (
        pytest.approx(array_results.results(trader, fills[fills.has_ended]).r.mean()),
        DAYS[410],
    )
    assert replace(control, with_charges=False).by_day(LONG, Plan())[day].r > result.r


def test_a_setup_can_use_ranks_and_breadth(market):
    cli("setup", "add", "leaders", "--when", "rs rank > 90 and market breadth > 40")
    signals = pd.DataFrame(cli_json("setup", "signals", "leaders"))
    assert signals.groupby("date").size().max() == 3  # of 34, those that beat more than 30
    assert "relative strength rank is above 90" in cli_json("setup", "check", "rs_rank > 90")["reading"]


def test_ranks_are_refused_among_a_few_shares(workspace):
    stored(workspace, "ACME", made_up(count=300))
    with refused("too_little_data"):
        workspace.computable("rs_rank > 80")


@pytest.mark.parametrize("window", [1, 5, 250, 900])
def test_a_trailing_rank_is_the_rolling_rank_of_pandas(window):
    values = np.random.default_rng(0).choice([np.nan, np.inf, *range(40)], 700)
    expected = pd.Series(values).rolling(window, min_periods=min(window, 60)).rank(pct=True)
    np.testing.assert_array_equal(indicators.trailing_rank(values, window), expected)


@pytest.mark.parametrize("length", [1, 30, 61, 70, 251, 700])
def test_the_last_rank_is_the_last_of_the_trailing_ranks(length):
    values = np.random.default_rng(length).choice([np.nan, np.inf, *range(40)], length)
    np.testing.assert_array_equal(indicators.last_rank(values)[-1], indicators.trailing_rank(values)[-1])


@pytest.mark.parametrize("length", [0, 5, 300])
def test_mean_volume_is_the_rolling_mean_of_pandas(length):
    volume = np.random.default_rng(0).choice([np.nan, np.nan, 100, 2500.5], length)
    np.testing.assert_allclose(indicators.mean_volume(volume), pd.Series(volume).rolling(20, min_periods=10).mean())
