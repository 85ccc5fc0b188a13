"""Tests the test: what the experiment says of markets whose truth is known."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import joblib
import numpy as np

import core
from benchmarks.markets import market
from benchmarks.measure import Result

SEEDS, INSTRUMENTS = range(40), 10
WITH_THE_TREND = ("breakout", "squeeze", "trend")


def _edges(workspace: core.Workspace, rulings: list[core.Ruling]) -> list[float]:
    """The mean R of signals that follow a trend, in calm markets and in wild ones."""
    results: dict[str, list[float]] = defaultdict(list)
    for each in rulings:
        market = workspace.timeline(each.symbol).as_of(each.day).snapshot()
        if market.setups[each.off.side] in WITH_THE_TREND and each.signal_r is not None:
            results[market.regime.volatility].append(each.signal_r)
    return [float(np.mean(results[band])) for band in ("low", "high")]


def _try(folder: Path, seed: int, edge: bool) -> tuple[list[str], list[float]]:
    """The verdicts without charges and with them; the edges; and the two leads without charges."""
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # the markets share the cores already
    workspace = market(folder, seed, INSTRUMENTS, edge=edge)
    numbers = [core.new_experiment(workspace, core.Design(seed=seed, charges=paid)).id for paid in (False, True)]
    free, charged = (core.run_experiment(workspace, number).findings.whole for number in numbers)
    figures = [*_edges(workspace, core.experiment_rulings(workspace, numbers[0])), free.over_off.r, free.over_placebo.r]
    shutil.rmtree(folder)
    return [free.verdict, charged.verdict], figures


def measure(folder: Path, b: float) -> Iterator[Result]:
    for edge, name in ((False, "No edge"), (True, "A planted edge")):
        runs = joblib.Parallel(-1)(joblib.delayed(_try)(folder / f"{edge}{seed}", seed, edge) for seed in SEEDS)
        figures = np.array([each for _, each in runs])
        (calm, wild, *leads), errors = figures.mean(axis=0), figures.std(axis=0, ddof=1)[2:] / np.sqrt(len(runs))
        print(f"{name}: trend signals made {calm:+.2f} R when calm and {wild:+.2f} R when wild, before charges.")
        for other, lead, error in zip(("memory off", "the placebo"), leads, errors, strict=True):
            print(f"The mean lead over {other} was {lead:+.0f} R, with a standard error of {error:.0f}.")
        free, charged = (Counter(verdicts[at] for verdicts, _ in runs) for at in (0, 1))
        for charges, said in (("none", free), ("standard", charged)):
            print(f"| {name} | {charges} | {said['helps']} | {said['inconclusive']} | {said['hurts']} |", flush=True)
        yield Result(
            f'{name}: "helps", of {len(SEEDS)}', free["helps"], *((np.inf, "", 32) if edge else (2, "", -np.inf))
        )
