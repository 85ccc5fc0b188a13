"""Small markets, and the steps that many tests share."""

import json
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

import core
from app.cli import trademind
from core.base.clock import IST, now
from core.market import series, simulated, trading_days
from core.market.candles import Candles
from core.paper import settlement
from tests import four_tickers

STEEL = "SIM-STEEL"
QUIET = (100, 101, 99, 100)
LONG, SHORT = core.Side.LONG, core.Side.SHORT


class Clock:
    def __init__(self, moment):
        self.set(moment)

    def set(self, moment):
        self.moment = datetime.fromisoformat(moment).replace(tzinfo=IST)

    def __call__(self):
        return self.moment


def new_profile(home, clock=now):
    return core.open_workspace(home=Path(home), now=clock)


def candles(rows, first="2024-03-01"):
    frame = pd.DataFrame(rows, columns=["open", "high", "low", "close"], dtype=float)
    return Candles.from_frame(frame.assign(date=pd.bdate_range(first, periods=len(rows)), volume=1000.0))


def made_up(symbol=STEEL, count=900):
    return four_tickers.simulate()[symbol][:count]


def shares(count, length, first=date(2018, 1, 1), seed=0):
    """Made-up shares that move together, on NSE's trading days. The later names trade more."""
    random = np.random.default_rng(seed)
    days = trading_days.weekdays_open(first, first.replace(year=first.year + 2 + length // 240))[:length]
    common, found = random.normal(0, 0.009, length), {}
    for number in range(count):
        returns = common + random.normal(0, 0.014, length)
        frame = simulated.candles_along(random, 500, returns, np.full(length, 0.017))
        volume = 1.3**number * 1e8 / frame["close"]
        found[f"S{number:02}"] = Candles.from_frame(frame.assign(date=days, volume=volume.round()))
    return found


def stored(workspace, symbol, history):
    series.add(workspace.store, {symbol: history}, "test", workspace.now())
    settlement.settle_all(workspace)  # as an import does


def as_file(history, name="ACME.csv"):
    return core.PriceFile(name, history.to_frame().to_csv(index=False).encode())


def flat(count):
    return candles(np.full((count, 4), 100.0), first="2020-01-01")


class Paper:
    """A practice book that stands on Friday 1 March 2024, with a close of 100."""

    def __init__(self, workspace):
        self.workspace = workspace

    def market(self, *later, symbol="ACME", capital=100_000, slippage=0):
        stored(self.workspace, symbol, candles([QUIET, *later]))
        core.new_book(self.workspace, "p", date(2024, 3, 1), capital, slippage)
        return self

    def order(self, quantity=10, stop=95, target=110, side=LONG, symbol="ACME", book="p", **more):
        return core.place(self.workspace, core.Order(symbol, side, quantity, stop, target, **more), book).trade

    def advance(self, days=1):
        core.advance(self.workspace, "p", days)
        return core.list_trades(self.workspace, "p")[-1]

    def funds(self):
        book = core.list_books(self.workspace)[-1]
        return core.funds(self.workspace, book)


def take(workspace, symbol=STEEL, book="practice", on_the_desk=True):
    """Off the Desk it is an order of the trader's own, which leaves no decision to remember."""
    analysis = core.analyze(workspace, symbol, book, services=False)
    plan, size = analysis.hypothesis.plan, analysis.hypothesis.size
    order = core.Order(symbol, plan.side, size.quantity, plan.stop, plan.target, plan.hold)
    return core.place(workspace, order, book, seen=analysis if on_the_desk else None).trade


def learn(workspace, symbol=STEEL, book="practice", note="", on_the_desk=True):
    """Takes the plan, closes it a day later, and returns its lesson."""
    return core.lesson_of(
        workspace, core.orders.advance_and_close(workspace, take(workspace, symbol, book, on_the_desk).id, note=note).id
    )


def recalled(analysis, source=None):
    return [item.memory.id for item in analysis.recall.memories if source in (None, *item.sources)]


def cli(*arguments):
    return CliRunner().invoke(trademind, [str(argument) for argument in arguments], catch_exceptions=False)


def cli_json(*arguments):
    result = cli(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
