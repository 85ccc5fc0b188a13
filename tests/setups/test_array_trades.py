"""The fast engine against the paper book's own rules, trade by trade."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import core
from core.market import missing_days, series
from core.market import panel as panels
from core.market.candles import Candles
from core.memory import lesson_text, lessons, outcomes
from core.memory.thesis import Thesis
from core.replay import as_trades, learning
from core.setups import Definition, Plan, Scope, backtest
from core.technicals.plan import EntryKind, InR, Percent, Value
from core.technicals.regime import Regime
from core.trading import array_fills, array_results, array_trades, fills, plan_styles, priced_plans, sizing, trade_rows
from core.trading.funds import UNTOUCHED
from core.trading.price_feed import PriceFeed
from core.trading.trade import STUDY, Trade, TradeKind
from tests.desks import LONG, SHORT, made_up, stored

PLANS = [
    Plan(),
    Plan(stop=0.2, target=0.3, hold=1),
    Plan(stop=3, target=None, hold=40, trail=1.5),
    Plan(stop=2, target=6, hold=15, exit_when="close > sma(close, 5)"),
    Plan(stop=Percent(3), target=InR(3), hold=20, first_target=InR(0.3), break_even_r=1, trail=Percent(4)),
    Plan(stop=Value("sma(close, 9)"), target=None, hold=9, first_target=0.5, trail=InR(1), exit_when="rsi(2) > 80"),
    Plan(stop=1, target=Percent(2), entry=EntryKind.STOP, entry_at=Value("hl2"), expiry=3, first_target=0.3),
    Plan(stop=0.5, target=1, entry=EntryKind.LIMIT, entry_at=Percent(0.5), expiry=2, first_target=0.2),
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


def by_the_book(line, setup, day):
    """As a paper trade of the ticket's order, or None if the plan has no levels that day."""
    saved = replace(setup, version=1)
    history = line.as_of(day)
    levels = line.levels_of([saved], len(history.candles) - 1)
    plan = priced_plans.build(replace(history.snapshot(), holding=(saved,), levels=levels), setup.side, plan_styles.OWN)
    if "cannot be placed" in (plan.obstacle or ""):
        return None
    quantity = sizing.size(replace(plan, obstacle=None), UNTOUCHED).quantity or plan.contract.lot
    order = Trade(
        id=0,
        kind=TradeKind.REPLAYED,
        book=STUDY,
        symbol=plan.symbol,
        side=plan.side,
        product=plan.contract.product,
        margin=plan.contract.margin,
        quantity=quantity,
        reference=plan.entry,
        stop=plan.stop,
        target=plan.target,
        hold=plan.hold,
        decided_on=day,
        seen_through=day,
        tactics=plan.tactics_for(quantity),
        anchor=float(history.snapshot().close),
    )
    return fills.follow(order, PriceFeed.of(line, day))


def read_back(store, closed):
    regime = Regime.from_stored("up", "low", "neutral")
    new = [trade_rows.as_new(each.row, each.fills, each.row.decided_on, "", regime, "null") for each in closed]
    with store.rehearsal():
        return [replace(trade_rows.get(store, n), id=0, regime=None) for n in trade_rows.insert_replays(store, new)]


def assert_same_lesson(closed, real, line):
    """What a study writes from the arrays is what a book writes for the trade."""
    seen = line.as_of(real.decided_on).snapshot()
    evidence = replace(Thesis.of_market(seen, real.side), setup="trend", daily_move=0.012)
    real = replace(real, setup="trend")
    outcome = outcomes.of_trade(real, evidence)
    text = lesson_text.of_a_replay(real.symbol, outcome, evidence.confounders)
    expected = lessons._as_new(real, evidence, text, outcome)
    assert learning.written(closed, evidence).lesson == expected


def assert_alike(workspace, setup, every):
    compared = []
    for symbol in series.symbols(workspace.store):
        with workspace.store.write():
            series.set_lot(workspace.store, symbol, 7)
        for gap in workspace.timeline(symbol).gaps:
            missing_days.accept(workspace.store, gap)
        line = workspace.timeline(symbol)
        trader = array_trades.Trader(panels.load(workspace.store, [symbol]), setup.side)
        fast = trader.fills(np.arange(200, len(line.candles), every), setup.plan, date.max)
        fast = fast[fast.ending != array_fills.AT_LAST_PRICE]
        ended = fast[fast.has_ended]
        results = array_results.results(trader, ended)
        rows = as_trades.closed_trades(trader, ended, setup.plan)
        closed = zip(rows, read_back(workspace.store, rows), results.net, results.r, strict=True)
        for at, row in enumerate(fast.signal):
            real = by_the_book(line, setup, line.candles.day(row))
            assert (bool(real and real.entry), bool(real and real.exit)) == (fast.is_entered[at], fast.has_ended[at])
            if real and real.exit:
                its_rows, trade, net, r = next(closed)
                assert trade == real
                assert_same_lesson(its_rows, real, line)
                assert (net, r) == (real.net_pnl * 100, pytest.approx(real.r, abs=1e-9))
            compared.append(bool(real and real.exit))
    assert np.mean(compared) > 0.2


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
