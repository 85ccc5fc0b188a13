"""A study and the experiment on real shares, each in a new process."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

import core
from benchmarks.measure import Result, in_a_new_process, real_universe, with_peak

DESIGN = core.Design(first=date(2015, 1, 1), apart_from=date(2021, 1, 1), most_traded=200)


def _study(folder: Path) -> tuple[int, float]:
    workspace = core.open_workspace(home=folder)
    studied, taken, _ = with_peak(lambda progress: core.study(workspace, progress=progress))
    return sum(studied.added.values()), taken


def _experiment(folder: Path) -> tuple[core.ExperimentReport, float, float]:
    workspace = core.open_workspace(home=folder)
    return with_peak(
        lambda progress: core.run_experiment(workspace, core.new_experiment(workspace, DESIGN).id, progress)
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
    yield Result("The experiment on the 200 most traded, from 2015", taken / b, 6000, "B")
    yield Result("Its peak memory, workers included", peak, 3000, "MB")
