"""Every result is market + pick + handling - charges."""

from collections import deque
from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import core
from core.trade_table import parts
from core.trade_table.table import TradeTable
from tests.desks import SHORT, candles, stored
from tests.tradebook.files import brought, file, row


def closes(*prices):
    """From Friday 1 March 2024."""
    return candles([(price, price + 1, price - 1, price) for price in prices])


def total(workspace, book="broker"):
    return parts.total(parts.of_positions(TradeTable(workspace.store, book)))


def paise(rupees):
    return round(np.nan_to_num(rupees) * 100)


def random_fills(random, days, prices):
    fills = []
    for symbol, history in prices.items():
        held = 0
        for at in np.sort(random.choice(len(days), 14, replace=False)):
            is_purchase = not held or random.random() < 0.5
            quantity = int(random.integers(1, 90)) if is_purchase else max(held // int(random.integers(1, 3)), 1)
            held += quantity if is_purchase else -quantity
            fills.append((days[at], "buy" if is_purchase else "sell", quantity, float(history.close[at]), symbol))
    return fills


def plainly_in_the_index(fills, index, last_day):
    """Share by share, first in and first out."""
    made, queues = 0.0, {symbol: deque() for *_, symbol in fills}
    for day, side, quantity, price, symbol in fills:
        for _ in range(quantity):
            if side == "buy":
                queues[symbol].append((price / index[day], price))
            else:
                units, cost = queues[symbol].popleft()
                made += units * index[day] - cost
    return made + sum(units * index[last_day] - cost for queue in queues.values() for units, cost in queue)


@pytest.mark.parametrize("seed", range(8))
def test_the_parts_add_up_to_the_paisa_and_the_market_is_as_plainly_worked_out(workspace, seed):
    random = np.random.default_rng(seed)
    walks = {name: closes(*(300 * random.normal(1, 0.01, 60).cumprod()).round(2)) for name in ("NIFTY50", "A", "B")}
    for symbol, history in walks.items():
        stored(workspace, symbol, history)
    index = walks.pop("NIFTY50")
    days = index.days.tolist()
    fills = random_fills(random, days, walks)
    rows = [row(*fills[at]) for at in random.permutation(len(fills))]
    for half in (rows[::2], rows[1::2]):
        brought(workspace, file(*half))
    table = TradeTable(workspace.store, "broker")
    for found in (parts.of_lots(table), parts.of_positions(table)):
        for of in found.itertuples():
            assert paise(of.market) + paise(of.pick) + paise(of.handling) - paise(of.charges) == paise(of.net)
    trades = core.list_trades(workspace, "broker")
    last = {symbol: Decimal(str(history.close[-1])) for symbol, history in walks.items()}
    assert total(workspace).net == float(sum(trade.realised + trade.gain_at(last[trade.symbol]) for trade in trades))
    plainly = plainly_in_the_index(fills, dict(zip(days, index.close, strict=True)), days[-1])
    assert total(workspace).market == pytest.approx(plainly, abs=0.005 * len(trades))


def test_a_part_sale_and_what_is_still_held_each_have_their_own_days(workspace):
    stored(workspace, "NIFTY50", closes(1000, 1000, 1010, 1050))
    stored(workspace, "ACME", closes(100, 100, 104, 98))
    brought(workspace, row(4, "buy", 10, 100), row(5, "sell", 4, 104))
    found = total(workspace)
    assert (found.market, found.pick, found.handling) == (4 + 30, 16 - 12 - 34, 0)


@pytest.mark.parametrize("index", [(), (1000, 1000, 1010)])
def test_without_the_index_on_every_day_market_and_pick_stay_together(workspace, index):
    if index:
        stored(workspace, "NIFTY50", closes(*index))
    brought(workspace, row(4, "buy", 10, 100), row(5, "buy", 10, 100), row(5, "sell", 10, 104), row(6, "sell", 10, 99))
    found = total(workspace)
    assert (found.market, found.pick, found.together) == (None, 30, 30)


def test_an_option_is_not_set_against_the_index(workspace):
    stored(workspace, "NIFTY50", closes(1000, 1000, 1010))
    option = "NIFTY24MAR22000CE"
    shares = row(4, "buy", 10, 100), row(5, "sell", 10, 104)
    brought(workspace, *shares, row(4, "buy", 50, 20, option), row(5, "sell", 50, 30, option))
    found = total(workspace)
    assert (found.market, found.pick, found.together) == (10, 530, 500)


def test_the_market_is_reversed_for_a_short(workspace):
    stored(workspace, "NIFTY50", closes(1000, 1000, 1010))
    brought(workspace, row(4, "sell", 50, 1000, "NIFTY24MARFUT"), row(5, "buy", 50, 1004, "NIFTY24MARFUT"))
    assert core.list_trades(workspace, "broker")[0].side is SHORT
    assert (total(workspace).market, total(workspace).pick) == (-500, 300)


def test_handling_waits_for_the_plan_and_the_market_then_takes_the_plans_days(paper, workspace):
    stored(workspace, "NIFTY50", closes(1000, 1000, 1010, 1020, 1030))
    paper.market((100, 101, 99, 100), (100, 103, 99, 102), (102, 105, 101, 104), (104, 111, 103, 109))
    trade = paper.order()
    paper.advance(2)
    core.close_trade(workspace, trade.id)
    early = total(workspace, "p")
    assert (early.is_pending, early.market, early.pick, early.handling) == (True, 10, 10, 0)
    paper.advance(2)
    ended = total(workspace, "p")
    assert (ended.is_pending, ended.market, ended.pick, ended.handling) == (False, 30, 70, -80)
    assert ended.net == early.net


def test_a_dividend_is_part_of_the_pick(paper, workspace):
    stored(workspace, "NIFTY50", closes(1000, 1000, 1010))
    paper.market((100, 101, 99, 100), (100, 101, 99, 100))
    core.record_dividend(workspace, "ACME", date(2024, 3, 5), 2)
    paper.order()
    paper.advance(2)
    assert (total(workspace, "p").market, total(workspace, "p").pick) == (10, 10)
