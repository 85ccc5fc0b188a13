"""Tests the same-day placebo, on simulated markets that are wide enough for memory to keep edges."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import joblib
import numpy as np

import core
from benchmarks.fair_test import SEEDS
from benchmarks.markets import market
from benchmarks.measure import Result

SHARES, CANDLES = 32, 1250


def _try(folder: Path, seed: int, edge: bool) -> tuple[core.lab.Picks, str]:
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # the markets share the cores already
    workspace = market(folder, seed, SHARES, edge=edge, length=CANDLES)
    number = core.new_experiment(workspace, core.Design(seed=seed, charges=False)).id
    whole = core.run_experiment(workspace, number).findings.whole
    shutil.rmtree(folder)
    assert whole.picks
    return whole.picks, whole.verdict


def measure(folder: Path, b: float) -> Iterator[Result]:
    for edge, name in ((False, "No edge"), (True, "A planted edge")):
        runs = joblib.Parallel(-1)(joblib.delayed(_try)(folder / f"{edge}{seed}", seed, edge) for seed in SEEDS)
        said, leads = Counter(picks.verdict.value for picks, _ in runs), [picks.lead.r for picks, _ in runs]
        spread = f"{np.mean(leads):+.0f} R ({np.std(leads, ddof=1) / np.sqrt(len(leads)):.0f})"
        helps = sum(verdict == "helps" for _, verdict in runs)
        print(f"| {name} | {said['better']} | {said['unclear']} | {said['worse']} | {spread} | {helps} |", flush=True)
        yield Result(
            f'{name}: "better", of {len(SEEDS)}', said["better"], *((np.inf, "", 32) if edge else (2, "", -np.inf))
        )
