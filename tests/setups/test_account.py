"""An account run over a setup's signals."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import core
from core.market.candles import Candles
from core.paper.memory_updates import changing_trades
from core.setups import AccountRules, Definition, Passed, Period, Picking, Plan, Scope, account_words, backtest
from core.technicals.plan import EntryKind, InR, Percent, Value
from core.technicals.setups import EVERY_SHARE, NO_EXITS
from core.trading import array_charges, charges
from core.trading.contracts import Product
from tests.desks import LONG, QUIET, candles, cli, cli_json, shares, stored

LAKH = Decimal(100_000)
DIP = Definition("dip", LONG, "rsi(2) < 20")
BASE = Definition(
    "base",
    LONG,
    "close > sma(close, 10)",
    Plan(
        Value("lowest(low, 5)"), None, 15, entry=EntryKind.STOP, entry_at=Value("high"), expiry=2, first_target=InR(1)
    ),
    picking=Picking("change(20)"),
)
ROTATION = Definition("rotation", LONG, EVERY_SHARE, NO_EXITS, picking=Picking("change(20)", Period.MONTHLY))
MARKED = Definition("marked", LONG, "open = 100.5", Plan(Percent(5), Percent(10), 5))
SIGNAL = (100.5, 101, 99, 100)


def account(workspace, setup, capital=LAKH, last=date(2030, 1, 1), with_charges=True, **rules):
    universe = backtest(workspace, setup, Scope(last=last, with_charges=with_charges)).universe
    return core.setups.try_account(workspace, setup, universe, AccountRules(capital, **rules))


def liquid(rows):
    return Candles.from_frame(candles(rows).to_frame().assign(volume=1e7))


@pytest.fixture
def market(workspace):
    for symbol, history in shares(8, 260).items():
        stored(workspace, symbol, history)
    return workspace


def test_an_account_is_worked_out_as_by_hand(workspace):
    stored(workspace, "ACME", liquid([QUIET] * 20 + [SIGNAL, (101, 102, 97, 98), (99, 111, 99, 108), QUIET]))
    found = account(workspace, MARKED, with_charges=False, positions=2, slippage_bps=0)
    # Half of ₹1 lakh at the close of 100 is 500 shares. They cost 101, and leave at the target of 110.
    assert found.trades[["quantity", "entry", "exit", "net"]].values.tolist() == [[500, 101, 110, 4500]]
    assert found.curve.equity.tolist() == [100_000, 98_500, 104_500, 104_500]
    assert found.curve.max_drawdown == pytest.approx(0.015)
    assert account_words.headline(found).startswith("₹1 lakh became ₹1.04 lakh (+4.5%), the max drawdown was 2%")
    by_risk = account(workspace, MARKED, risk_percent=1)
    assert by_risk.trades[["quantity", "entry"]].values.tolist() == [[200, 101.10]]


def test_the_highest_rank_is_taken_first_and_a_sale_is_not_spent_on_its_own_day(workspace):
    stored(workspace, "ACME", liquid([QUIET] * 20 + [SIGNAL, QUIET, (100, 111, 99, 108), QUIET, QUIET]))
    stored(workspace, "LESS", liquid([QUIET] * 20 + [(100.5, 100.6, 99, 100), *[QUIET] * 4]))
    stored(workspace, "SOON", liquid([QUIET] * 21 + [SIGNAL, *[QUIET] * 3]))
    stored(workspace, "THEN", liquid([QUIET] * 22 + [SIGNAL, *[QUIET] * 2]))
    found = account(workspace, replace(MARKED, picking=Picking("high")), positions=3, risk_percent=5)
    assert found.trades["symbol"].tolist() == ["ACME", "THEN"] and found.passed == {Passed.NO_CASH: 2}


def test_no_entry_is_over_its_share_of_the_volume(workspace):
    stored(workspace, "ACME", candles([QUIET] * 20 + [SIGNAL, QUIET]))  # 1,000 shares a day
    assert account(workspace, MARKED, positions=1).trades["quantity"].tolist() == [50]


def test_one_orders_charges_are_those_of_the_book():
    for value in np.random.default_rng(0).integers(100, 10**9, 300).tolist():
        terms = {"buying": value % 2 == 0, "same_day": value % 3 == 0, "symbol": ""}
        day, broker = date(2025, 1, 1), charges.STANDARD.broker
        rates = [float(rate) for rate in charges.rates_for(Product.DELIVERY, day, broker, **terms)]
        exact = charges.for_order(Product.DELIVERY, Decimal(value) / 100, day, broker, **terms)
        assert array_charges.total_of_one(value, rates) == exact.total * 100


@pytest.mark.parametrize("setup", [DIP, BASE])
def test_its_trades_give_the_same_cash_in_a_practice_book(market, setup):
    found = account(market, setup, last=date(2018, 6, 29), positions=3)
    trades, plan = found.trades[found.trades["exit_date"].notna()], setup.plan
    book = core.new_book(market, "p", found.curve.first, LAKH, found.rules.slippage_bps)
    with changing_trades(market):  # so that habits are found once
        for trade in trades.sort_values("signal_date").itertuples():
            while book.clock < trade.signal_date.date():
                core.advance(market, "p", 1)
                book = core.list_books(market)[-1]
            more = {}
            if plan.entry_at:
                candle = market.market.candles(trade.symbol).through(book.clock)
                trigger = round(max(candle.high[-1], candle.close[-1] + 0.05), 2)
                first_target = round(2 * trigger - trade.stop, 2)
                more = {
                    "trigger": trigger,
                    "expiry": 2,
                    "first_target": first_target,
                    "first_quantity": trade.quantity // 2,
                }
            target = None if np.isnan(trade.target) else trade.target
            core.place(
                market, core.Order(trade.symbol, LONG, trade.quantity, trade.stop, target, plan.hold, **more), "p"
            )
    core.advance(market, "p", 30)
    assert len(trades) > 15
    assert core.funds(market, book).free_cash == LAKH + Decimal(f"{trades['net'].sum():.2f}")


@pytest.mark.parametrize("setup", [DIP, BASE, ROTATION])
def test_cash_is_never_short_and_the_curve_adds_up(market, setup):
    found = account(market, setup, positions=3)
    trades = found.trades
    assert found.curve.end == pytest.approx(100_000 + trades["net"].sum(), abs=0.005)
    for day in trades["entry_date"].unique():
        held = trades[(trades["entry_date"] <= day) & ~(trades["exit_date"] <= day)]
        realised = trades.loc[trades["exit_date"] <= day, "net"].sum()
        assert len(held) <= 3 and held["symbol"].is_unique
        assert (held["entry"] * (held["quantity"] - held["part_quantity"])).sum() <= 100_000 + realised + (
            held["part_quantity"] * (held["part"] - held["entry"])
        ).sum()


@pytest.mark.parametrize("setup", [DIP, BASE, ROTATION])
def test_removing_later_candles_changes_no_earlier_trade(market, setup, tmp_path):
    cut = date(2018, 9, 12)
    earlier = core.open_workspace(home=tmp_path / "earlier")
    for symbol, history in shares(8, 260).items():
        stored(earlier, symbol, history.through(cut))
    stored(market, "LATER", shares(1, 60, date(2018, 10, 1))["S00"])
    whole, part = (account(each, setup, positions=3) for each in (market, earlier))
    ended = [each.trades[each.trades["exit_date"] <= str(cut)].reset_index(drop=True) for each in (whole, part)]
    assert len(ended[0]) > 5 and ended[0].equals(ended[1])
    assert whole.curve.equity[: len(part.curve.equity)] == pytest.approx(part.curve.equity)


def test_a_rotation_trades_at_each_months_first_open_and_keeps_what_still_ranks(market):
    histories = shares(8, 260)
    days = histories["S00"].days
    firsts = np.flatnonzero(np.diff(days.astype("datetime64[M]")).astype(int)) + 1
    for keep in (None, 5):
        trades = account(market, replace(ROTATION, picking=replace(ROTATION.picking, keep=keep)), positions=3).trades
        held = set()
        for first in firsts[firsts > 21]:
            best = sorted(
                histories, key=lambda name: -histories[name].close[first - 1] / histories[name].close[first - 21]
            )
            held &= set(best[: keep or 3])
            held |= set([name for name in best if name not in held][: 3 - len(held)])
            is_held = (trades["entry_date"] <= days[first]) & ~(trades["exit_date"] <= days[first])
            assert set(trades.loc[is_held, "symbol"]) == held
        assert set(trades["entry_date"]) | set(trades["exit_date"].dropna()) <= set(
            map(type(trades["entry_date"][0]), days[firsts])
        )


def test_random_accounts_make_as_many_trades_and_match_it_where_there_is_one_share(market, workspace, tmp_path):
    for setup in (DIP, ROTATION):
        found = account(market, setup, positions=3)
        assert found.luck.random_trades == pytest.approx(len(found.trades), rel=0.1) and np.ptp(found.luck.random) > 0.1
    alone = core.open_workspace(home=tmp_path / "alone")
    stored(alone, "ACME", shares(1, 260)["S00"])
    found = account(alone, DIP, positions=2)
    assert found.luck.random == pytest.approx(found.curve.cagr) and found.verdict() == "unclear"


def test_a_market_filter_is_credited_apart(market):
    index = shares(1, 260)["S00"]
    stored(market, "NIFTY50", index)
    found = account(market, replace(DIP, when=f"{DIP.when} and nifty close > nifty close[5]"))
    start = len(index) - len(found.curve.days)
    rose = (index.close > np.roll(index.close, 5))[start:-1]
    moves = found.members.equity[1:] / found.members.equity[:-1]
    assert found.market_filter.members.end == pytest.approx(100_000 * moves[rose].prod())
    assert "NIFTY50" not in set(found.trades["symbol"]) and account(market, DIP).market_filter is None


def test_a_share_delisted_while_held_is_sold_at_its_last_price(workspace):
    stored(workspace, "GONE", liquid([QUIET] * 20 + [SIGNAL, QUIET, (99, 99, 96, 97)]))
    stored(workspace, "ACME", liquid([QUIET] * 60))
    found = account(workspace, MARKED, slippage_bps=0)
    assert found.trades[["exit", "is_delisted"]].values.tolist() == [[97, True]]
    assert "GONE" in account_words.small_print(found)[0]


def test_what_cannot_trade_says_why(market):
    assert "too little for one share" in account_words.headline(account(market, DIP, capital=Decimal(500)))
    assert "no signal" in account_words.headline(account(market, replace(DIP, when="close > 1000000")))
    never_known = replace(ROTATION, picking=Picking("change(400)", Period.WEEKLY))
    assert "never known" in account_words.headline(account(market, never_known))


def test_the_command_line_takes_a_whole_plan_and_gives_the_account(market):
    plan = ["--entry-above", "high", "--stop", "lowest(low,10)", "--first-target", "2R", "--trail", "8%"]
    saved = cli_json("setup", "add", "base", "--when", "rsi(2) > 80", *plan, "--rank-by", "change(20)")
    assert list(saved["levels"].values()) == ["high", "lowest(low, 10)", "", "2R", "8%"]
    assert (saved["entry"], saved["stop"], saved["target"]) == ("stop", None, None)
    assert "rebalances" in cli("setup", "edit", "base", "--stop", "none", "--first-target", "none").stderr
    cli_json("setup", "add", "turn", "--rank-by", "change(20)", "--rebalance", "weekly", "--keep", 4, "--stop", "none")
    for name in ("base", "turn"):
        found = cli_json("setup", "test", name, "--capital", 500_000, "--positions", 3, "--reveal")["account"]
        assert found["end"] == found["curve"][-1]["equity"] and found["curve"][0]["equity"] == 500_000
        assert found["end"] == pytest.approx(500_000 + sum(trade["net"] for trade in found["trades"]))
        assert found["nifty"]["cagr"] is None and found["random"]["low"] < found["random"]["cagr"]
    assert "needs a stop" in cli("setup", "test", "turn", "--risk-percent", 1).stderr
