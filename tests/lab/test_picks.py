"""The experiment on a market: its members, the trader's setups, the same-day placebo and leaks of an edge."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import core
from core.lab.offers import ArmChoice
from core.lab.verdict import Picks
from core.market.candles import Candles
from core.memory import similar_trades
from core.trading import market_control
from tests.desks import LONG, SHORT, cli, cli_json, shares, stored

DAYS = np.arange("2020-01-01", "2021-06-01", dtype="M8[D]")


def ruling(day, r, *, kept, side=LONG):
    off = ArmChoice(side, "swing", 10, 10)
    return core.Ruling("ACME", day, "trend", "", replace(off, quantity=10 * kept), off, off, r)


def picks(each_day):
    luck = np.random.default_rng(0).normal(0, 1, len(DAYS))
    return Picks.of([one for day, r in zip(DAYS.tolist(), luck, strict=True) for one in each_day(day, r)], DAYS, 21)


@pytest.mark.parametrize(("ahead", "verdict"), [(0.2, "better"), (-0.2, "worse"), (0, "unclear")])
def test_the_lead_is_what_the_kept_made_over_their_days_share_whatever_the_market_did(ahead, verdict):
    found = picks(lambda day, r: [ruling(day, r + ahead, kept=True), ruling(day, r, kept=False)])
    assert (found.verdict, found.lead.r) == (verdict, pytest.approx(len(DAYS) * ahead / 2))
    assert found.kept_mean_r - found.mean_r == pytest.approx(ahead / 2)


def test_knowing_the_good_days_or_the_good_side_earns_nothing():
    found = picks(lambda day, r: [ruling(day, r, kept=r > 0), ruling(day, -r, kept=r < 0, side=SHORT)] * 2)
    assert (found.lead.r, found.is_thin, found.verdict) == (0, True, "unclear")
    assert "too few to compare" in found.meaning(with_charges=True)


def test_signals_come_from_the_most_traded_and_picks_are_reported(market):
    found = cli_json("experiment", "--most-traded", 30, "--apart-from", "2020-01-01")
    assert {each["symbol"] for each in found["decisions"]} == {f"S{number:02}" for number in range(4, 34)}
    picked = found["picks"]
    assert (
        picked["interval"][0] <= picked["difference"] <= picked["interval"][1]
        and 0 < picked["kept"] < picked["signals"]
    )
    assert sum(part["picks"]["difference"] for part in found["parts"]) == pytest.approx(picked["difference"])
    assert "after charges, against" in cli("experiments", "show", 1).stdout
    assert "must be at least 1" in cli("experiment", "--most-traded", 0).stderr


def test_over_a_whole_market_memory_on_decides_as_the_desk_does(market):
    number = core.new_experiment(market, core.Design()).id
    core.run_experiment(market, number)
    compared = []
    for each in core.experiment_rulings(market, number)[-60::3]:
        desk = core.analyze(market, each.symbol, as_of=each.day)
        if desk.base_rate and desk.base_rate.deciding_edge:
            assert ArmChoice.of(desk.hypothesis) == each.on
            compared.append(bool(each.on.quantity))
    assert set(compared) == {True, False}


def test_it_takes_the_traders_own_setups(market):
    cli("setup", "add", "dip", "--when", "rsi(2) < 10 and rs_rank(20) < 50", "--stop", 3, "--hold", 4)
    for number, only in enumerate((["--setup", "dip"], []), 1):
        assert cli_json("experiment", "--from", "2020-03-01", *only)["design"]["setups"][0]["name"] == "dip"
        setups = {each.setup for each in core.experiment_rulings(market, number)}
        assert setups == {"long dip"} if only else {"long dip", "long breakout"} < setups
    assert "not one of your saved setups" in cli("experiment", "--setup", "NR7").stderr


def run(workspace):
    core.run_experiment(workspace, core.new_experiment(workspace, core.Design(first=date(2019, 9, 1))).id)


def test_an_edge_recalled_before_its_date_is_caught(market, monkeypatch):
    honest = similar_trades._edge
    monkeypatch.setattr(similar_trades, "_edge", lambda rows, months, day: honest(rows, months, date.max))
    with pytest.raises(core.Refusal, match="look-ahead check failed: an edge"):
        run(market)


def test_a_days_result_that_is_dated_too_early_is_caught(market, monkeypatch):
    honest = market_control.DayResult
    monkeypatch.setattr(market_control, "DayResult", lambda r, known_on: honest(r, known_on - timedelta(1)))
    with pytest.raises(core.Refusal, match="look-ahead check failed: the market's result"):
        run(market)


@pytest.mark.parametrize("missing", [2, 9])
def test_replays_run_on_over_a_hole_so_that_not_only_quick_stops_are_learned(missing):
    workspace = core.open_workspace()
    for symbol, history in shares(31, 300).items():
        frame = history.to_frame()
        stored(workspace, symbol, Candles.from_frame(frame.drop(frame.index[260 : 260 + missing])))
    hole = history.day(260)
    core.study(workspace)
    crossing = "SELECT count(*) FROM trades WHERE status = 'closed' AND decided_on < ?1 AND seen_through > ?1"
    assert workspace.store.value(crossing, hole.isoformat())
    report = core.run_experiment(workspace, core.new_experiment(workspace, core.Design()).id)
    before = [each for each in core.experiment_rulings(workspace, 1) if each.day < history.day(259)]
    assert all(each.signal_r is not None for each in before)
    [notice] = [each for each in report.caveats if each.startswith(f"Candles are missing on {missing} trading days")]
    assert "Trades run on" in notice
