"""The rank: how long it takes, its skill on real shares, and that it has none on shuffled ones."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result, in_a_new_process, peak_megabytes, real_universe, seconds
from core.market import panel as panels
from core.market.candles import Candles
from core.market.panel import MARKET_SIZE, Panel
from core.ranks import record
from core.ranks.walk_forward import Walk

SINCE = date(2015, 1, 1)
PERIODS = {"2015 to 2020": (date(2020, 12, 31), SINCE), "2021 on": (date.max, date(2021, 1, 1))}


def _stored(home: Path) -> Panel:
    workspace = core.open_workspace(home=home)
    return panels.load(workspace.store, core.symbols(workspace))


def _times(home: Path) -> tuple[float, float, float]:
    """In a new process, with the prices read: the seconds for every year and for one more day, and the megabytes."""
    whole, stem = _stored(home), home / "rank"
    eve = whole.through(np.unique(whole.days)[-2].item())
    every_year = seconds(lambda: list(Walk(eve, MARKET_SIZE).years(stem)))
    return every_year, seconds(lambda: list(Walk(whole, MARKET_SIZE).years(stem))), peak_megabytes(os.getpid())


def shuffled(panel: Panel, random: np.random.Generator) -> Panel:
    """On each day, every share gets the candle's shape and move of another, so that nothing of its past bears on it."""
    candles = panel.candles
    before = np.roll(candles.close, 1)
    before[panel.starts] = candles.open[panel.starts]
    by_day, drawn = (
        np.argsort(panel.day_number, kind="stable"),
        np.argsort(panel.day_number + random.random(len(before))),
    )
    source = np.empty(len(before), int)
    source[by_day] = drawn
    members = []
    for start, member in zip(panel.starts, panel.members, strict=True):
        rows = source[start : start + len(member.candles)]
        close = 100 * np.cumprod(candles.close[rows] / before[rows])
        prices = (close * each[rows] / candles.close[rows] for each in (candles.open, candles.high, candles.low))
        volume = member.candles.volume * member.candles.close / close
        opening, high, low = prices
        members.append(replace(member, candles=Candles(member.candles.days, opening, high, low, close, volume)))
    return Panel(members)


def _correlation(panel: Panel) -> core.Estimate:
    graded = [record.by_day(year) for year in Walk(panel, MARKET_SIZE).years() if year.trees]
    for name, (known_by, since) in {**PERIODS, "2015 on": (date.max, SINCE)}.items():
        found = record.of(graded, known_by, since)
        assert found
        worst, *_, best = filter(None, found.fifths)
        print(
            f"{name}: correlation {found.correlation.mean:.3f} ({found.correlation.ends('{:.3f}'.format)}). "
            f"The best fifth led {best.led.mean:.1%} of the time, by {best.lead.mean:.2%} "
            f"({best.lead.ends('{:.2%}'.format)}); the worst {worst.led.mean:.1%}, by {worst.lead.mean:.2%}."
        )
    assert found
    return found.correlation


def measure(folder: Path, b: float) -> Iterator[Result]:
    if real_universe(folder / "longest", 200) is None:
        return
    every_year, new_day, megabytes = in_a_new_process(_times, folder / "longest")
    yield Result("Every year's fit and ranks, for 200 shares", every_year / b, 1000, "B")
    yield Result("Its peak memory", megabytes, 2000, "MB")
    yield Result("A new day's ranks", new_day / b, 20, "B")
    real_universe(folder / "whole")
    whole = _stored(folder / "whole")
    yield Result("Rank correlation with the next five days, from 2015", _correlation(whole).mean, math.inf, "", 0.05)
    print("With each day's moves shuffled among the shares:")
    by_chance = _correlation(shuffled(whole, np.random.default_rng(0))).mean
    yield Result("The same on shuffled returns", by_chance, 0.01, "", -0.01)
