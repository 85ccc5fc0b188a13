"""Filling a fixed list of signals, and the Journal's figures for 10,000 trades."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result, random_candles, seconds
from core.base.money import rounded
from core.market import series
from core.market.candles import Candles
from core.timeline import Timeline
from core.tradebook import book_trades
from core.trading import fills, trade_rows
from core.trading.contracts import Product
from core.trading.price_feed import PriceFeed

CANDLES, INSTRUMENTS, TRADES = 2500, 25, 10_000


def _order(line: Timeline, index: int) -> core.Trade:
    """B's own terms: 10 long, with a stop of 3%, a target of 6% and no time limit."""
    close, day = float(line.candles.close[index]), line.candles.day(index)
    terms = line.instrument.symbol, core.Side.LONG, Product.DELIVERY, Decimal(1), 10
    return core.Trade(
        0, "live", *terms, rounded(close), rounded(close * 0.97), rounded(close * 1.06), CANDLES, day, day
    )


def _fill_signals(line: Timeline) -> None:
    """B's own signals: a close above the 50-day average while no trade is open."""
    feed, free_from = PriceFeed.of(line, line.candles.day(0)), 0
    for index in np.flatnonzero(line.candles.close > line.indicators["sma_50"]).tolist():
        if index >= free_from:
            free_from = line.candles.count_through(fills.follow(_order(line, index), feed).seen_through) - 1


def fill_a_book(workspace: core.Workspace, lines: list[Timeline]) -> None:
    closed = 0
    book = core.get_book(workspace, "live")
    with workspace.store.write():
        for index in range(300, CANDLES, 5):
            for line in lines:
                trade = fills.follow(replace(_order(line, index), hold=10), PriceFeed.of(line, line.candles.day(index)))
                if trade.exit and closed < TRADES:
                    [saved] = book_trades.add_trades(workspace, book, trade.symbol, {str(closed): trade})
                    closed += 1
                    trade_rows.set_tags(workspace.store, saved.id, [f"tag {closed % 7}"])
    assert closed == TRADES


def _every_figure(workspace: core.Workspace) -> object:
    journal = core.read_journal(workspace)
    return journal.daily, [journal.by(grouping) for grouping in core.journal.Grouping]


def store_instruments(workspace: core.Workspace) -> list[Timeline]:
    for seed in range(INSTRUMENTS):
        history = Candles.from_frame(random_candles(CANDLES, seed).reset_index())
        series.add(workspace.store, {f"SHARE{seed}": history}, "benchmark", workspace.now())
    return [workspace.timeline(f"SHARE{seed}") for seed in range(INSTRUMENTS)]


def measure(folder: Path, b: float) -> Iterator[Result]:
    workspace = core.open_workspace(home=folder)
    lines = store_instruments(workspace)
    yield Result("Filling B's signals, with charges", seconds(lambda: _fill_signals(lines[0]), 15) / b, 1, "B")
    fill_a_book(workspace, lines)
    yield Result("Every Journal figure for 10,000 trades", seconds(lambda: _every_figure(workspace), 5) / b, 7, "B")
