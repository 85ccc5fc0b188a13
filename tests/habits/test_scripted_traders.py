from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import core
from core.habits import against_chance
from core.trading import fills
from core.trading.price_feed import PriceFeed
from core.trading.tactics import Amendment
from tests.habits.traders import Trader, left_alone

HANDLING = {"widened_stop", "early_exit", "overstayed", "held_losers"}


@pytest.fixture
def market(workspace, shared):
    core.import_files(workspace, core.files_at([shared / "market" / "TITAN.csv"]))
    return workspace


def widen(trader, trade):
    trader.change(trade, stop=round(float(trade.stop) * 0.97, 1))


def close_early(trader, trade):
    core.close_trade(trader.workspace, trade.id)


def sell_half(trader, trade):
    core.close_trade(trader.workspace, trade.id, quantity=trade.quantity // 2)


def extend(trader, trade):
    trader.change(trade, hold=20)


@pytest.mark.parametrize(
    ("name", "act"),
    [("widened_stop", widen), ("early_exit", close_early), ("early_exit", sell_half), ("overstayed", extend)],
)
def test_a_planted_way_of_handling_is_found_with_its_cost_to_the_paisa(market, name, act):
    trader, planted, cost = Trader(market, "t"), [], 0
    for _ in range(6):
        order, day = trader.plan(), trader.today
        trade = trader.order(order)
        trader.wait()
        if trader.now(trade).status == "open":
            act(trader, trade)
            planted.append(trade.id)
        cost += left_alone(market, order, day) - trader.finish(trade).realised
        trader.wait(12)
    habits = trader.habits()
    assert (list(habits[name].trades), habits[name].cost) == (planted, float(cost)) and len(planted) > 4 and cost
    assert habits.keys() & HANDLING - {"held_losers"} == {name}


def test_planted_entries_are_found_with_their_costs(market):
    trader = Trader(market, "t")
    big, after_loss, tagged, cost_of_size = [], [], [], 0
    last = None
    for number in range(16):
        is_big, is_tagged = number > 3 and number % 3 == 0, number % 4 == 1
        is_quick = last is not None and last.realised < 0
        if not is_quick:
            trader.wait(3)
        usual, day = trader.plan(tags=("fomo",) if is_tagged else ()), trader.today
        last = trader.finish(trader.order(replace(usual, quantity=usual.quantity * (3 if is_big else 1))))
        for planted, applies in ((big, is_big), (after_loss, is_quick), (tagged, is_tagged)):
            planted += [last] if applies else []
        cost_of_size += left_alone(market, usual, day) - last.realised if is_big else 0
    habits = trader.habits()
    for name, planted in (("quick_reentry", after_loss), ("tag:fomo", tagged)):
        assert list(habits[name].trades) == [trade.id for trade in planted] and len(planted) > 3
        assert habits[name].cost == -float(sum(trade.realised for trade in planted))
    assert list(habits["oversized"].trades) == [trade.id for trade in big]
    # The twins hold whole shares, so each risks up to one share's worth more or less than the median does.
    assert habits["oversized"].cost == pytest.approx(float(cost_of_size), abs=35 * len(big))


def test_chasing_and_averaging_down_are_found_where_the_candles_show_them(market):
    frame = core.candles(market, "TITAN").set_index("date")
    high_low = frame["high"].combine(frame["close"].shift(), max) - frame["low"].combine(frame["close"].shift(), min)
    run = (frame["close"].diff(3) / high_low.ewm(alpha=1 / 14, adjust=False).mean().shift(3))["2019":"2019"]
    trader, chased, added = Trader(market, "t"), [], []
    while len(chased) < 4:
        trader.wait()
        if run[str(trader.today)] > 1.6:
            chased.append(trader.finish(trader.order(trader.plan())))
    while len(added) < 4:
        trader.wait()
        if run[str(trader.today)] < 0:
            first = trader.order(trader.plan())
            trader.wait()
            if trader.now(first).status == "open" and trader.close < trader.now(first).cost:
                added.append(trader.finish(trader.order(trader.plan())))
            trader.finish(first)
    habits = trader.habits()
    for name, planted in (("chased", chased), ("averaged_down", added)):
        assert list(habits[name].trades) == [trade.id for trade in planted]
        assert habits[name].cost == -float(sum(trade.realised for trade in planted))
    # Three chases in three entries are beyond chance. Three additions are not, and these made money, so do not warn.
    assert sum(trade.realised for trade in added[:3]) > 0
    assert [each.name for each in trader.warnings if each.name != "quick_reentry"] == ["chased"]


def test_a_disciplined_trader_gets_no_warning_about_handling(market):
    trader = Trader(market, "t")
    for _ in range(25):
        trade = trader.order(trader.plan())
        trader.wait(2)
        if (now := trader.now(trade)).status == "open" and trader.close > now.cost:
            trader.change(trade, stop=now.cost)
        trader.finish(trade)
        trader.wait(3)
    named = {each.name for each in [*trader.warnings, *core.analyze(market, "TITAN", "t").hypothesis.warnings]}
    assert named | trader.habits().keys() <= {"chased"}


def costs_of_widening(line, days):
    costs = []
    for day in days:
        close = line.candles.on(day).close
        order = core.Trade(
            0, "t", "X", core.Side.LONG, "delivery", 1, int(200_000 / close), close, None, None, 10, day, day
        )
        order = replace(order, stop=close * 97 / 100, target=close * 106 / 100)
        wider = replace(order, amendments=(Amendment(day, stop=close * 94 / 100),))
        feed = PriceFeed.of(line, day)
        costs.append(float(fills.follow(order, feed).realised - fills.follow(wider, feed).realised))
    return np.array(costs)


def test_few_harmless_traders_are_ever_told_that_their_habit_is_costly_and_most_harmed_ones_are(market):
    """Real costs of widening, less their mean: the habit is harmless, and as lopsided as it really is."""
    line = market.timeline("TITAN")
    costs = costs_of_widening(line, line.candles.after(date(2012, 1, 1)).days[:-20:3].tolist())
    mattered = np.abs(costs) > 0.5
    harmless = np.where(mattered, costs - costs[mattered].mean(), 0)

    def told(pool):
        histories = [np.random.default_rng(seed).choice(pool, 80) for seed in range(40)]
        return sum(any(against_chance.against_zero(each[:n]) == "costly" for n in range(1, 81)) for each in histories)

    assert told(harmless) <= 2
    assert told(np.where(mattered, harmless + 6000, 0)) >= 30  # 1 R worse each time that it mattered


def test_no_warning_changes_with_candles_or_trades_from_after_its_date(market, shared, tmp_path):
    def story(workspace):
        trader = Trader(workspace, "t")
        for act in [widen, close_early] * 5:
            trade = trader.order(trader.plan())
            trader.wait()
            if trader.now(trade).status == "open":
                trader.warnings += core.orders.check_close(workspace, trade.id, core.orders.Close()).warnings
                act(trader, trade)
            trader.finish(trade)
        return trader, [each.text for each in trader.warnings]

    later = Trader(market, "later", date(2022, 1, 3))
    for _ in range(5):
        trade = later.order(later.plan())
        widen(later, trade)
        later.finish(trade)
    trader, with_the_future = story(market)
    frame = core.candles(market, "TITAN")
    blind = core.open_workspace(home=tmp_path / "blind")
    core.import_files(
        blind, [core.PriceFile("TITAN.csv", frame[frame["date"] <= str(trader.today)].to_csv(index=False).encode())]
    )
    assert story(blind)[1] == with_the_future and len(with_the_future) > 4
