"""The what-if's worlds, and its fills against the book's."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import talib

import core
from core.base.money import rounded
from core.market.candles import Candles
from core.market.instruments import Instrument
from core.memory import similar_trades
from core.trading import fills
from core.trading.charges import Broker, Costs
from core.trading.contracts import Product
from core.trading.price_feed import PriceFeed
from core.trading.tactics import EntryKind, Tactics
from core.trading.trade import Trade
from core.whatif import simulated_fills as simulated
from core.whatif import worlds
from tests.desks import LONG, SHORT, STEEL, made_up, stored, take

ACME, COMPARED = Instrument("ACME"), 120


@pytest.fixture(scope="module")
def history():
    """Every ninth day is locked at a circuit."""
    past = made_up(count=400)
    for at in range(5, 399, 9):
        past.open[at] = past.high[at] = past.low[at] = past.close[at]
    return past


def feed_of(past, paths, world):
    days = pd.bdate_range(past.day(-1), periods=len(paths.close) + 1)[1:].to_numpy().astype("datetime64[D]")
    prices = [
        np.append(getattr(past, name), getattr(paths, name)[:, world]) for name in ("open", "high", "low", "close")
    ]
    candles = Candles(np.append(past.days, days), *prices, np.ones(len(prices[0])))
    return PriceFeed(ACME, candles, talib.ATR(candles.high, candles.low, candles.close, 14))


@pytest.mark.parametrize("side", [LONG, SHORT])
@pytest.mark.parametrize("slippage", [0, 12])
@pytest.mark.parametrize(
    ("offset", "tactics", "days_in"),
    [
        (0, Tactics(), 0),
        (-1, Tactics(EntryKind.LIMIT, 3, first_quantity=100), 0),
        (1, Tactics(EntryKind.STOP, 2, break_even_r=0.5), 0),
        (0, Tactics(trail_atrs=1, first_quantity=100), 0),
        (0, Tactics(break_even_r=0.7), 1),
    ],
)
def test_the_simulators_fills_and_money_are_the_books_on_the_same_paths(
    history, side, slippage, offset, tactics, days_in
):
    def level(percent):
        return rounded(history.close[-1 - days_in] * (1 + side.sign * percent / 100))

    day, costs = history.day(-1 - days_in), Costs(Broker(), slippage)
    tactics = replace(tactics, first_target=level(2) if tactics.first_quantity else None)
    product = Product.DELIVERY if side is LONG else Product.FUTURES
    trade = Trade(
        1, "p", "ACME", side, product, Decimal(1), 300, level(offset), level(-4), level(5), 6, day, day, tactics
    )
    atr = talib.ATR(history.high, history.low, history.close, 14)
    trade = fills.follow(trade, PriceFeed(ACME, history, atr), costs)
    assert trade.status == ("open" if days_in else "pending")
    paths = worlds.paths(history, worlds.draw(history, 12, seed=1)[0][:, :COMPARED], 0.025)
    out = simulated.follow(trade, paths, ACME, atr[-1], slippage)
    gains, endings = simulated.gains_by_day(trade, 300, tactics.first_quantity, out, paths, Broker())[-1], set()
    so_far = trade.realised + trade.gain_at(history.at(-1).close) if days_in else 0
    for world in range(COMPARED):
        feed = feed_of(history, paths, world)
        real = fills.follow(trade, feed, costs)
        legs = [leg for leg in (out.entry, out.first_target, out.last) if leg.happened[world]]
        ours = [(feed.candles.day(len(history) + leg.day[world]), round(abs(leg.price[world]), 2)) for leg in legs]
        assert ours == [(fill.day, float(fill.price)) for fill in real.fills]
        assert out.ending[world] == {"stop": 1, "target": 2}.get(str(real.exit_reason).removeprefix("gap_"), 0)
        # The book rounds STT and stamp duty to the rupee, and charges DP once where both parts leave on one day.
        is_one_day = len({fill.day for fill in real.exits}) < len(real.exits)
        assert gains[world] == pytest.approx(float(real.realised - so_far), abs=3 + 20 * is_one_day)
        endings.add(str(real.exit_reason))
    assert len(endings) >= 3


def test_a_futures_long_pays_about_the_books_carry(history):
    day, close = history.day(-1), history.at(-1).close
    trade = Trade(1, "p", "ACME", LONG, Product.FUTURES, Decimal(1), 1000, close, close / 2, close * 2, 11, day, day)
    paths = worlds.paths(history, worlds.draw(history, 11, seed=1)[0][:, :3], 0.001)
    gains = simulated.gains_by_day(trade, 1000, 0, simulated.follow(trade, paths, ACME, 1, 0), paths, Broker())
    real = fills.follow(trade, feed_of(history, paths, 0))
    assert real.charges.carry > 1000 and gains[-1, 0] == pytest.approx(float(real.net_pnl), abs=5)


def test_worlds_have_the_forecast_volatility_the_given_drift_and_sound_candles(history):
    drawn, _ = worlds.draw(history, 5, seed=2)
    still, rising = (worlds.paths(history, drawn, 0.02, a_day) for a_day in (0, 0.001))
    assert np.diff(np.log(still.close), axis=0).std() == pytest.approx(0.02, rel=0.02)
    assert still.close[-1].mean() / still.last_close == pytest.approx(1, abs=0.004)
    assert rising.close[-1].mean() / still.close[-1].mean() == pytest.approx(1.005, abs=0.0001)
    assert ((still.low <= still.open) & (still.open <= still.high)).all() and (still.open[1:] != still.close[:-1]).any()
    assert (worlds.draw(history, 20, seed=2)[0][:5] == drawn).all()


def test_a_holding_has_no_drift_and_its_own_volatility_on_another_instruments_dates(history):
    for calendar in (history[-60:], history[np.arange(400) % 3 > 0]):
        for held in (history, history[::2]):
            paths = worlds.paths(held, worlds.draw(calendar, 5, seed=3)[0], 0.02)
            assert paths.close[-1].mean() / paths.last_close == pytest.approx(1, abs=0.003)
            assert np.diff(np.log(paths.close), axis=0).std() == pytest.approx(0.02, rel=0.05)


def test_a_belief_moves_from_no_edge_only_as_evidence_grows():
    def after(count):
        gains = np.random.default_rng(0).normal(0.5, 1.8, count)
        return similar_trades._drift(gains, np.full(count, 5.0), np.datetime64("2015-01-01") + np.arange(count) * 9)

    few, many = after(15), after(4000)
    assert abs(few.mean) < 0.02 and few.spread > 0.025
    assert many.mean == pytest.approx(0.1, abs=0.02) and many.spread < 0.01


def look(demo, symbol=STEEL, **changes):
    seen = core.analyze(demo, symbol, "practice", side=LONG)
    return core.what_if(demo, seen, replace(core.recommended_ticket(demo, seen).order, **changes))


def test_every_choice_meets_the_same_worlds_with_the_open_book_in_them(demo):
    alone = look(demo, quantity=30)
    assert not alone.nothing.fan.any() and alone.test.quantity == 10
    assert alone.test.fan[:, -1] == pytest.approx(alone.plan.fan[:, -1] / 3, abs=15)  # but for DP, which is flat
    take(demo)
    beside = look(demo, quantity=30)
    assert (beside.alone, beside.positions) == (alone.alone, 1)
    # The same share twice over is no diversification, so the bad cases add up.
    assert beside.plan.fan[0, -1] == pytest.approx(beside.nothing.fan[0, -1] + alone.plan.fan[0, -1], rel=0.05)


def test_the_what_if_follows_the_ticket(demo):
    close = core.analyze(demo, STEEL, "practice").snapshot.close
    usual, tight = look(demo), look(demo, stop=close - 10)
    assert tight.alone.stop > usual.alone.stop + 0.2 and tight.alone.p10 > usual.alone.p10
    assert look(demo, limit=close - 40).filled < 0.6
    assert "hardly ever fill" in look(demo, limit=close / 2, stop=1).verdict


def test_the_verdict_is_the_range_and_heavy_charges_lower_it(demo):
    usual = look(demo)
    assert usual.verdict.startswith("Likely result")
    core.change_book(
        demo, "practice", broker=core.paper.Broker(delivery_percent=Decimal(1), delivery_cap=Decimal(10**5))
    )
    assert look(demo).alone.p50 < usual.alone.p50 and look(demo).alone.loss > usual.alone.loss


def test_taking_commits_the_prediction_and_closing_grades_it(demo):
    shown, trade = look(demo).alone, take(demo)
    assert core.paper.prediction_for(demo, trade) == shown
    core.advance(demo, "practice", 20)
    is_inside = shown.p10 <= core.get_trade(demo, 1).net_pnl <= shown.p90
    assert ("fell inside its likely range" in core.lesson_of(demo, 1).text) == is_inside
    core.orders.advance_and_close(demo, take(demo).id)
    grades = core.read_journal(demo, "practice").grades
    assert [(each.name, each.count) for each in grades] == [("Left to run", 1), ("Changed or closed by hand", 1)]
    assert (grades[0].inside.mean, grades[0].stops[0]) == (is_inside, shown.stop)


def test_later_prices_change_no_what_if(tmp_path):
    seen = []
    for count in (420, 600):
        workspace = core.open_workspace(home=tmp_path / str(count))
        stored(workspace, "TCS", made_up(count=count))
        core.study(workspace)
        core.new_book(workspace, "practice", made_up().day(419))
        result = look(workspace, "TCS")
        seen.append((result.alone, result.plan.fan.tolist()))
    assert seen[0] == seen[1]
