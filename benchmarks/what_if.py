"""The what-if: its speed, and whether its chances came true on real candles."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result, real_market, seconds
from core.trading import trade_rows
from core.trading.charges import STANDARD
from core.trading.trade import STUDY
from core.whatif import comparison

SINCE, EVERY = date(2015, 1, 1), 3


def _speed(folder: Path) -> float:
    """For a ten-day ticket, with three other orders and positions in the book."""
    demo = core.open_workspace("demo", home=folder)
    for symbol in ("SIM-STEEL", "SIM-SOFT", "SIM-INDEX", "SIM-BANK"):
        seen = core.analyze(demo, symbol, "practice", side=core.Side.LONG)
        order = replace(core.recommended_ticket(demo, seen).order, quantity=25, hold=10)
        if len(core.list_trades(demo, "practice")) < 3:
            core.place(demo, replace(order, stop=float(order.stop) * 0.9, target=10**6, hold=15), "practice")
            core.advance(demo, "practice")
    assert core.what_if(demo, seen, order).positions == 3
    return seconds(lambda: core.what_if(demo, seen, order), 25)


def _replayed(workspace: core.Workspace) -> Iterator[tuple[float, ...]]:
    """Each prediction is made as of its trade's own date, from the precedents known by then."""
    core.study(workspace)
    trades = trade_rows.select(workspace.store, "book = ? AND decided_on >= ?", STUDY, SINCE.isoformat())
    for trade in trades[::EVERY]:
        seen = core.analyze(workspace, trade.symbol, as_of=trade.decided_on, side=trade.side, services=False)
        order = replace(
            trade, status=core.TradeStatus.PENDING, entry=None, exits=(), days_held=0, seen_through=trade.decided_on
        )
        said = comparison.predict(workspace, seen, order, STANDARD)
        if said:
            ending, net = str(trade.exit_reason), trade.realised
            yield (
                said.stop,
                "stop" in ending,
                said.target,
                "target" in ending,
                said.loss,
                net < 0,
                0.8,
                said.p10 <= net <= said.p90,
            )


def measure(folder: Path, b: float) -> Iterator[Result]:
    yield Result("A what-if of 5,000 worlds, with three trades open", _speed(folder) / b, 0.7, "B")
    if (workspace := real_market(folder)) is None:
        return
    rows = np.array(list(_replayed(workspace)))
    means = rows.mean(axis=0).reshape(-1, 2)
    for name, (said, happened) in zip(("Stop", "Target", "Loss", "Inside the 80% range"), means, strict=True):
        print(f"| {name} | {said:.1%} | {happened:.1%} |")
    for third in np.array_split(rows[rows[:, 0].argsort()], 3):
        print(f"| Stop, a third of the trades | {third[:, 0].mean():.1%} | {third[:, 1].mean():.1%} |")
    yield Result("Replayed trades", len(rows), np.inf, "", least=2000)
    yield Result("Chance of a stop, against what happened", abs(means[0, 0] - means[0, 1]) * 100, 5, "pts")
