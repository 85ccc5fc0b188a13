"""Scripted traders on real prices: how often a habit is found where there is none, and where one is planted.

Each trader has a style of their own, and is imported as a Zerodha tradebook. HABITS_SEED picks another set of them.
"""

import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks.measure import Result
from core.market import series

SHARED = Path(__file__).parents[2] / "shared"
TRADERS, POSITIONS, SHARES = 40, 100, 80
HEADER = (
    "symbol,isin,trade_date,exchange,segment,series,trade_type,quantity,price,trade_id,order_id,order_execution_time"
)
FOUND_AS = {"keeps losers": "sold_winners", "doubles after a loss": "oversized", "buys spikes": "chased"}
SPIKE, SPIKE_DAYS, FADE_DAYS = 0.06, 3, 10
LONGEST = 1200  # days that a trader needs


@dataclass
class _Holding:
    quantity: int
    paid: float
    due: int  # the day of its sale
    adds_on: int


class _Trader:
    """Trades at the closes. Unless a habit is planted, no choice looks at a price."""

    def __init__(self, closes: pd.DataFrame, seed: list[int], planted: str) -> None:
        self.random = random = np.random.default_rng(seed)
        self.days, self.symbols, self.closes = closes.index, closes.columns, closes.to_numpy()
        self.planted = planted
        self.hold = int(random.choice([3, 8, 20, 40]))
        self.keeps_time = random.random() < 0.3  # holds every position for about as long
        self.most_held = max(int(random.choice([1, 3, 8, 15])), self.hold // 4)
        self.size_spread = random.choice([0.1, 0.4, 0.8])
        self.adds = random.choice([0, 0.2, 0.5])
        self.spikes = random.choice([0.3, 0.6, 1])  # the share of entries, where that is planted
        self.held: dict[int, _Holding] = {}
        self.rows: list[str] = []
        self.has_lost = False

    def _fill(self, day: int, share: int, way: str, quantity: int) -> None:
        number, when = len(self.rows) + 1, f"{self.days[day]:%Y-%m-%d}"
        time = f"{when}T{10 + number // 3600}:{number // 60 % 60:02}:{number % 60:02}"
        terms = f"{way},{quantity},{self.closes[day, share]:.2f},{number},{number}"
        self.rows.append(f"{self.symbols[share]},,{when},NSE,EQ,EQ,{terms},{time}")

    def _manage(self, day: int) -> None:
        for share, holding in list(self.held.items()):
            price = self.closes[day, share]
            is_down = price * holding.quantity < holding.paid
            if day >= holding.due and not (is_down and self.planted == "keeps losers"):
                self._fill(day, share, "sell", self.held.pop(share).quantity)
                self.has_lost = is_down
            elif day == holding.adds_on:
                self._fill(day, share, "buy", holding.quantity)
                holding.paid += price * holding.quantity
                holding.quantity *= 2

    def _buy(self, day: int, wants_a_spike: bool) -> bool:
        random, today = self.random, self.closes[day]
        can_buy = ~np.isin(np.arange(len(today)), list(self.held))
        if wants_a_spike:
            can_buy &= (today > self.closes[day - SPIKE_DAYS] * (1 + SPIKE)) & (self.closes[day + FADE_DAYS] < today)
        if not can_buy.any():
            return False
        share = int(random.choice(np.flatnonzero(can_buy)))
        is_doubled = self.has_lost and self.planted == "doubles after a loss"
        quantity = max(round(random.lognormal(np.log(100_000), self.size_spread) * (1 + is_doubled) / today[share]), 1)
        hold = self.hold + int(random.integers(2)) if self.keeps_time else int(random.geometric(1 / self.hold))
        adds_on = day + int(random.integers(1, hold + 1)) if random.random() < self.adds else 0
        self.held[share] = _Holding(quantity, quantity * today[share], day + hold, adds_on)
        self._fill(day, share, "buy", quantity)
        return True

    def tradebook(self) -> str:
        day, opened = int(self.random.integers(100, len(self.days) - LONGEST)), 0
        wants_a_spike = False
        while opened < POSITIONS and day < len(self.days) - FADE_DAYS:
            self._manage(day)
            busy = sum(holding.due > day for holding in self.held.values())  # a kept loser stops no new purchase
            for _ in range(min(self.most_held - busy, self.random.poisson(0.8), POSITIONS - opened)):
                if self._buy(day, wants_a_spike):
                    opened += 1
                    wants_a_spike = self.planted == "buys spikes" and self.random.random() < self.spikes
            day += 1
        return "\n".join([HEADER, *self.rows])


def first_habit(workspace: core.Workspace, closes: pd.DataFrame, seed: list[int], planted: str = "") -> str:
    """The name of the habit that is headlined for one such trader. Empty if there is none."""
    file = core.PriceFile("tradebook.csv", _Trader(closes, seed, planted).tradebook().encode())
    book = f"trader {len(core.list_books(workspace))}"
    core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, [file]), book)
    return next((line.habit.name for line in core.journal.read_habits(workspace, book).established), "")


def closes_of(workspace: core.Workspace, symbols: list[str]) -> pd.DataFrame:
    stored = {symbol: series.cached(workspace.store, symbol) for symbol in symbols}
    return pd.DataFrame({symbol: pd.Series(its.close, its.days) for symbol, its in stored.items()}).dropna().round(2)


def _real_prices(workspace: core.Workspace, seed: int) -> pd.DataFrame:
    """Shares that traded all through, picked at random."""
    with zipfile.ZipFile(SHARED / "universe" / "most-traded.zip") as archive:
        files = [core.PriceFile(name, archive.read(name)) for name in archive.namelist()]
    lengths = np.array([file.content.count(b"\n") for file in files])
    picked = np.random.default_rng(seed).choice(np.flatnonzero(lengths >= lengths.max() - 2), SHARES, replace=False)
    core.import_files(workspace, [files[at] for at in picked])
    closes = closes_of(workspace, list(series.symbols(workspace.store)))
    core.import_files(workspace, core.files_at([SHARED / "market" / "NIFTY50.csv"]))
    return closes


def measure(folder: Path, b: float) -> Iterator[Result]:
    seed = int(os.environ.get("HABITS_SEED", "0"))
    workspace = core.open_workspace(home=folder)
    closes = _real_prices(workspace, seed)
    told = sum(bool(first_habit(workspace, closes, [seed, 0, number])) for number in range(TRADERS))
    yield Result(f"Of {TRADERS} random traders, told of a habit", told, 2, "")
    for group, (planted, name) in enumerate(FOUND_AS.items(), 1):
        found = sum(first_habit(workspace, closes, [seed, group, n], planted) == name for n in range(TRADERS))
        yield Result(f"Of {TRADERS} where each {planted}, told that first", found, np.inf, "", least=32)
