import builtins
import math
from dataclasses import replace
from datetime import date
from itertools import pairwise

import numpy as np
import pytest
from arch import arch_model

import core
from core.analyst import prompt
from core.base import intervals
from core.market.candles import Candles
from core.market.index_and_vix import Backdrop
from core.market.instruments import Instrument
from core.market.panel import Member
from core.models import baselines, features, forecast
from core.timeline import Timeline
from tests.desks import LONG, SHORT, candles, cli_json, flat, made_up, stored
from tests.refusals import refused


def timeline(history, folder, **market):
    return Timeline(Member(Instrument("ACME"), history), Backdrop(market), folder)


def tripled_after(history, day):
    factor = np.where(history.days > np.datetime64(day), 3, 1)
    return Candles(
        history.days, *(getattr(history, name) * factor for name in ("open", "high", "low", "close", "volume"))
    )


@pytest.mark.parametrize("day", [date(2018, 12, 31), date(2019, 1, 1), date(2019, 11, 14)])
def test_later_prices_change_no_indicator_forecast_recall_or_prompt(tmp_path, day):
    seen = []
    for number, changed in enumerate([lambda c: c, lambda c: tripled_after(c, day), lambda c: c.through(day)]):
        workspace = core.open_workspace(home=tmp_path / str(number))
        stored(workspace, "TCS", changed(made_up()))
        stored(workspace, "INDIAVIX", changed(made_up("SIM-BANK")))
        for symbol in ("NIFTY50", "ITC", "LT", "SBIN", "INFY"):
            stored(workspace, symbol, changed(made_up("SIM-INDEX" if symbol == "NIFTY50" else "SIM-SOFT")))
        core.study(workspace, ["TCS"])
        analysis = core.analyze(workspace, "TCS", as_of=day)
        rates = {side: rate and (rate.won, rate.mean_r) for side, rate in analysis.recall.base_rates.items()}
        texts = [item.memory.text for item in analysis.recall.memories]
        told = prompt.told(replace(analysis.brief, recall=replace(analysis.recall, memories=())))
        seen.append((analysis.snapshot, analysis.forecast, rates, texts, told))
    assert seen[0] == seen[1] == seen[2]
    assert seen[0][3] and None not in seen[0][0].mood.values()


def test_deciding_at_candle_100_trains_up_to_row_95():
    rows = np.arange(200.0)
    assert features.Table(*[rows] * 6).known_at(100).future_return[-1] == 95


def test_targets_follow_their_definitions(tmp_path):
    history = made_up(count=300)
    table = features.build(history, timeline(history, tmp_path).indicators, np.full(300, np.nan))
    returns = np.diff(np.log(history.close[100:106]))
    assert (table.future_return[100], table.future_variance[100]) == pytest.approx((sum(returns), np.mean(returns**2)))


def test_indicators_match_their_textbook_definitions(tmp_path):
    history = made_up(count=400)
    snapshot = timeline(history, tmp_path).as_of(history.day(-1)).snapshot()
    moves = np.diff(history.close)
    gain, loss = moves[:14].clip(0).mean(), (-moves[:14]).clip(0).mean()
    for move in moves[14:]:
        gain, loss = (13 * gain + max(move, 0)) / 14, (13 * loss + max(-move, 0)) / 14
    assert snapshot["rsi_14"] == pytest.approx(100 * gain / (gain + loss))
    assert snapshot["sma_50"] == pytest.approx(history.close[-50:].mean())
    assert snapshot["bb_upper"] == pytest.approx(history.close[-20:].mean() + 2 * history.close[-20:].std())


@pytest.mark.parametrize(("step", "side", "reversal"), [(1, LONG, "overbought"), (-1, SHORT, "oversold")])
def test_a_steady_run_is_a_breakout_one_way_and_a_reversal_setup_the_other(tmp_path, step, side, reversal):
    closes = 1000 + step * np.arange(260.0) * (1 if step > 0 else 2)
    line = timeline(candles([(c, c + 0.2, c - 0.2, c) for c in closes]), tmp_path)
    other = SHORT if side is LONG else LONG
    assert line.leading(side)[-1] in ("breakout", "squeeze")
    assert line.leading(other)[-1] == reversal


@pytest.mark.parametrize("volume", [0, np.nan])
def test_a_forecast_is_made_without_volume(tmp_path, volume):
    history = made_up()
    history.volume[-20:] = volume
    view = timeline(history, tmp_path).as_of(history.day(-1))
    assert view.snapshot().indicators["volume_ratio"] is view.snapshot().mood["volume pressure"] is None
    assert 0 < view.forecast().p_up < 1 and 0 < view.forecast().variance < 0.01


def test_a_flat_series_still_gets_a_finite_plan(workspace):
    stored(workspace, "ACME", flat(400))
    analysis = core.analyze(workspace, "ACME")
    plan = analysis.hypothesis.plan
    assert plan.stop < plan.entry < plan.target and math.isfinite(analysis.forecast.variance)
    assert "nan" not in " ".join(analysis.hypothesis.evidence)


def test_too_little_history_says_how_much_is_needed(workspace):
    stored(workspace, "ACME", made_up(count=150))
    with pytest.raises(core.Refusal, match=r"has 150 candles.*needs 200\. Import 50 more"):
        core.analyze(workspace, "ACME")


def test_a_damaged_model_cache_is_rebuilt(tmp_path):
    history = made_up(count=400)
    first = timeline(history, tmp_path).as_of(history.day(-1)).forecast()
    for path in tmp_path.iterdir():
        path.write_text(path.read_text().replace("leaf_value=", "leaf_value=9"))
    assert timeline(history, tmp_path).as_of(history.day(-1)).forecast() == first


def test_a_missing_openmp_library_gets_its_remedy(workspace, monkeypatch):
    real_import = builtins.__import__

    def without_openmp(name, *rest):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return real_import(name, *rest)

    stored(workspace, "ACME", made_up(count=250))
    monkeypatch.setattr(builtins, "__import__", without_openmp)
    with pytest.raises(core.Refusal, match=r"OpenMP.*(libgomp1|libomp|Redistributable)"):
        core.analyze(workspace, "ACME")


def test_results_that_move_together_get_a_wider_interval():
    values = np.repeat([1.0, -1.0] * 6, 10)
    by_month = np.repeat(np.arange("2020-01", "2021-01", dtype="datetime64[M]"), 10).astype("datetime64[D]")
    spread_out = np.arange("2010-01", "2020-01", dtype="datetime64[M]").astype("datetime64[D]")
    # Twelve independent results of +1 or -1: t(11) = 2.201 times a standard error of 1 / sqrt(11).
    assert intervals.mean_of(values, by_month).high == pytest.approx(2.201 / math.sqrt(11), abs=1e-3)
    assert intervals.mean_of(values, spread_out).high < 0.2
    assert intervals.share_of(values > 0, by_month).low < intervals.share_of(values > 0, spread_out).low


def test_the_simulated_market_clusters_its_volatility_and_gaps():
    history = made_up("SIM-BANK", 3000)
    size = np.abs(np.diff(np.log(history.close)))
    assert np.corrcoef(size[1:], size[:-1])[0, 1] > 0.1
    assert np.mean((history.low[1:] > history.high[:-1]) | (history.high[1:] < history.low[:-1])) > 0.02
    assert (history.low <= np.minimum(history.open, history.close)).all()


def test_the_rhythm_of_results_days_is_learnt_from_earlier_quarters_only():
    days = np.arange("2020-01-01", "2023-01-01", dtype="datetime64[D]")
    is_results_day = np.array([day.month % 3 == 1 and day.day == 15 for day in days.tolist()])
    season = dict(
        zip(days.tolist(), features.seasonal_swing(days, np.where(is_results_day, 20.0, 1), "quarter"), strict=True)
    )
    assert season[date(2020, 1, 11)] == 0
    assert season[date(2022, 10, 11)] > 0.7 and season[date(2022, 10, 25)] < 0 and season[date(2022, 9, 20)] < 0


def test_the_garch_baseline_agrees_with_the_arch_package():
    returns = features.daily_returns(made_up("SIM-BANK", 1500))
    fitted = arch_model(returns * 100, mean="Zero").fit(last_obs=1200, disp="off")
    theirs = fitted.forecast(horizon=5, start=1200).variance.mean(axis=1).to_numpy() / 10_000
    assert baselines.garch(returns, 1199)[1200:] == pytest.approx(theirs, rel=0.05)


def test_a_forecast_is_its_usual_level_plus_its_drivers(tmp_path):
    history = made_up()
    table = features.build(history, timeline(history, tmp_path).indicators, np.full(len(history), np.nan))
    models = forecast.fitted_models(table.known_at(700), tmp_path)
    rows = [table[at : at + 1] for at in (750, 820)]
    moved = np.log(models.volatility.predict(rows[1]) / models.volatility.predict(rows[0]))[0]
    assert moved == pytest.approx(
        sum(models.volatility.contributions(rows[1]) - models.volatility.contributions(rows[0]))
    )
    leaned = models.direction.predict(rows[1])[0] - models.direction.base_rate
    assert abs(leaned) > 0.005 and leaned == pytest.approx(sum(models.direction.contributions(rows[1])), abs=0.001)
    assert (len(features.SWING_NAMES), len(features.TREND_NAMES)) == (table.swings.shape[1], table.trend.shape[1])


def test_breadth_counts_the_fixed_list_of_shares_and_is_missing_under_five():
    rising, falling = (candles([(100 + step * n,) * 4 for n in range(60)]) for step in (1, -1))
    shares = {"TCS": rising, "INFY": rising, "ITC": rising, "LT": falling, "OTHER": falling}
    assert np.isnan(Backdrop(shares).breadth_on(rising.days)[-1])
    assert Backdrop(shares | {"SBIN": falling}).breadth_on(rising.days)[-1] == 0.6


def wild():
    prices = 100 * np.exp(np.random.default_rng(0).standard_t(2, 400).clip(-3, 3).cumsum() / 8)
    return candles(
        [(before, max(before, now) * 1.2, min(before, now) / 1.2, now) for before, now in pairwise(prices)],
        "2020-01-01",
    )


@pytest.mark.parametrize(
    ("history", "caveat"),
    [
        (made_up(count=200), "only 200 candles"),
        (flat(400), "does not move"),
        (made_up(count=500)[np.arange(500) % 100 >= 50], "have a hole"),
        (wild(), "over a quarter"),
    ],
    ids=["short", "flat", "gappy", "wild"],
)
def test_an_odd_series_gets_a_finite_forecast_and_what_if_with_its_caveat(workspace, history, caveat):
    stored(workspace, "ACME", history)
    analysis = cli_json("analyze", "ACME")  # which refuses to print NaN
    assert caveat in " ".join(analysis["forecast"]["caveats"]) and analysis["what_if"]["verdict"]
    assert 0 < analysis["forecast"]["variance"] <= 1 and analysis["forecast"]["p10"] <= analysis["forecast"]["p90"]


def test_the_scorecard_grades_only_what_the_books_date_has_seen(workspace):
    stored(workspace, "ACME", history := made_up())
    core.new_book(workspace, "p", history.day(700))
    card = core.lab.read_scorecard(workspace, "ACME", "p")
    assert card.days["date"].iloc[-1].date() == history.day(695)
    said = core.forecasts(workspace, "ACME", date(2015, 1, 1))["variance"].to_numpy()[:497]
    followed = np.array([np.mean(np.diff(np.log(history.close[at : at + 6])) ** 2) for at in range(199, 696)])
    loss, hars = (np.mean(followed / each - np.log(followed / each) - 1) for each in (said, card.days["har"]))
    assert card.overall.record.qlike_over_har == pytest.approx(loss / hars)
    with refused("too_little_data"):
        core.lab.read_scorecard(workspace, "ACME", "p", history.day(680))
