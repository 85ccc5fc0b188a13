"""The fast engine against the paper book's own rules, trade by trade."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import core
from core.market import missing_days, series
from core.market import panel as panels
from core.market.candles import Candles
from core.replay import signals
from core.setups import Definition, ExitPlan, Scope, backtest
from core.trading import array_trades, plans, sizing, trade_rows
from core.trading.funds import UNTOUCHED
from tests.desks import LONG, SHORT, made_up, stored

PLANS = [
    ExitPlan(),
    ExitPlan(stop=0.2, target=0.3, hold=1),
    ExitPlan(stop=3, target=None, hold=40, trail=1.5),
    ExitPlan(stop=2, target=6, hold=15, exit_when="close > sma(close, 5)"),
]


def rough(history, seed):
    """Prices off the tick, locked days and a missing day, across changes of rates and ticks."""
    random = np.random.default_rng(seed)
    opening, high, low, close = (each * 0.7137 for each in (history.open, history.high, history.low, history.close))
    for row in random.choice(np.arange(1, len(close) - 1), 25):
        for locked in (row, row + 1)[: random.integers(1, 3)]:
            opening[locked] = high[locked] = low[locked] = close[locked] = close[locked - 1] * random.choice(
                [0.95, 1.05]
            )
    return Candles(history.days, opening, high, low, close, history.volume)[np.arange(len(close)) != 400]


def by_the_book(workspace, symbol, setup, day):
    line = workspace.timeline(symbol)
    snapshot = replace(line.as_of(day).snapshot(), holding=(replace(setup, version=1),))
    plan = plans.build(snapshot, setup.side, plans.OWN)
    return signals.follow_plan(line, plan, sizing.size(replace(plan, obstacle=None), UNTOUCHED).quantity, day, date.max)


def assert_alike(workspace, setup, every):
    for symbol in series.symbols(workspace.store):
        for gap in workspace.timeline(symbol).gaps:
            missing_days.accept(workspace.store, gap)
    panel = panels.load(workspace.store, series.symbols(workspace.store))
    trader = array_trades.Trader(panel, setup.side)
    rows = np.flatnonzero(np.arange(len(panel.owner)) - panel.starts[panel.owner] >= 200)[::every]
    exits = [workspace.timeline(each).holds(setup.plan.exit_when or "close < 0") for each in panel.symbols]
    fills = trader.fills(rows, setup.plan, date.max, np.concatenate(exits))
    results, ended = trader.results(fills[fills.has_ended]), 0
    for at, row in enumerate(rows):
        real = by_the_book(workspace, panel.symbols[panel.owner[row]], setup, panel.days[row].item())
        assert (bool(real.entry), bool(real.exit)) == (fills.is_entered[at], fills.has_ended[at])
        assert real.seen_through == panel.days[fills.seen_through[at]].item()
        if real.exit:
            assert real.entry.day == panel.days[fills.entry[at]].item()
            assert [float(fill.price * 100) for fill in real.fills] == [fills.entry_price[at], fills.exit_price[at]]
            money = [float(each * 100) for each in (real.charges.total, real.net_pnl)]
            assert [real.quantity, *money] == [results.quantity[ended], results.charges[ended], results.net[ended]]
            assert real.r == pytest.approx(results.r[ended], abs=1e-9)
            ended += 1
    assert ended > len(rows) / 2


@pytest.mark.parametrize("side", [LONG, SHORT])
@pytest.mark.parametrize("plan", PLANS, ids=str)
def test_its_trades_equal_the_paper_books_to_the_paisa(workspace, side, plan):
    kinds = {"ACME": "SIM-STEEL", "TCS": "SIM-SOFT", "GOLDBEES": "SIM-BANK", "NIFTY50": "SIM-INDEX"}
    for seed, (symbol, source) in enumerate(kinds.items()):
        stored(workspace, symbol, rough(made_up(source, 2348)[-800:], seed))
    for row in range(250, 800, 60):
        core.record_dividend(workspace, "ACME", workspace.timeline("ACME").candles.day(row), 1.35)
    assert_alike(workspace, Definition("any", side, "close > 0", plan), every=5)


@pytest.mark.parametrize("plan", PLANS, ids=str)
def test_and_on_real_candles(workspace, shared, plan):
    core.import_files(workspace, core.files_at([shared / "market" / f"{name}.csv" for name in ("ITC", "MARUTI")]))
    assert_alike(workspace, Definition("any", LONG, "close > 0", plan), every=17)


def test_a_test_takes_the_same_trades_as_a_study(workspace):
    stored(workspace, "ACME", made_up(count=700))
    setup = core.setups.save_setup(workspace, Definition("dip", LONG, "rsi(2) < 20", PLANS[3]))
    core.study(workspace)
    studied = trade_rows.select(workspace.store, "setup = 'dip' AND status = 'closed'")
    trades = backtest(workspace, setup, Scope(first=made_up().day(199), is_revealed=True)).trades
    assert len(studied) > 20
    assert [(each.decided_on, float(each.net_pnl)) for each in studied] == list(
        zip(trades["signal_date"].dt.date, trades["net"], strict=True)
    )
