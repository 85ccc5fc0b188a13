"""A study and the experiment on real shares, each in a new process."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result, in_a_new_process, real_universe, with_peak
from core.lab.verdict import BLOCK, Picks

DESIGN = core.Design(first=date(2015, 1, 1), apart_from=date(2021, 1, 1), most_traded=200)
PERIODS = (("2015 to 2020", 2015, 2020), ("2021 on", 2021, 9999), ("both", 2015, 9999))
BEST_FIFTH = 80


def _study(folder: Path) -> tuple[int, float]:
    workspace = core.open_workspace(home=folder)
    studied, taken, _ = with_peak(lambda progress: core.study(workspace, progress=progress))
    return sum(studied.added.values()), taken


def _experiment(folder: Path) -> tuple[core.ExperimentReport, float, float]:
    workspace = core.open_workspace(home=folder)
    return with_peak(
        lambda progress: core.run_experiment(workspace, core.new_experiment(workspace, DESIGN).id, progress)
    )


def _what_the_rank_adds(folder: Path) -> None:
    """Of the signals that memory kept, only those in the rank's best fifth, or its worst for a short."""
    workspace = core.open_workspace(home=folder)
    table = core.lab.ranks(workspace, DESIGN.first)
    ranks = dict(zip(zip(table["symbol"], table["date"].dt.date, strict=True), table["rank"], strict=True))
    kept = []
    for ruling in core.experiment_rulings(workspace, core.list_experiments(workspace)[0].id):
        if ruling.on.quantity:
            in_favour = 50 + ruling.on.side.sign * (ranks.get((ruling.symbol, ruling.day), 50) - 50)
            kept.append(ruling if in_favour >= BEST_FIFTH else replace(ruling, on=replace(ruling.on, quantity=0)))
    for name, first, last in PERIODS:
        within = [ruling for ruling in kept if first <= ruling.day.year <= last]
        picks = Picks.of(within, np.unique(np.array([ruling.day for ruling in within], "M8[D]")), BLOCK)
        print(
            f"With the rank too, {name}: a lead of {picks.lead}, keeping {picks.kept:,} of {picks.signals:,}, "
            f"which made {picks.kept_mean_r:+.3f} R against {picks.mean_r:+.3f} R."
        )


def measure(folder: Path, b: float) -> Iterator[Result]:
    if real_universe(folder / "200", 200) is None:
        return
    lessons, taken = in_a_new_process(_study, folder / "200")
    yield Result(f"Studying 200 shares over 16 years: {lessons:,} lessons", taken / b, 400, "B")
    real_universe(folder / "all")
    report, taken, peak = in_a_new_process(_experiment, folder / "all")
    for row in (*report.periods, *report.arms):
        print(f"| {' | '.join(row)} |")
    for part in (report.findings.whole, *report.findings.parts):
        print(part.picks and part.picks.meaning(with_charges=True))
    _what_the_rank_adds(folder / "all")
    yield Result("The experiment on the 200 most traded, from 2015", taken / b, 6000, "B")
    yield Result("Its peak memory, workers included", peak, 3000, "MB")
