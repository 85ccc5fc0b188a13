"""The models' scores on real candles, from 2015."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result, real_market
from core.lab.scorecard import TUNED_FROM, Scores
from core.market.instruments import DEFAULTS, Instrument, InstrumentKind
from core.models import features, volatility


def common_weights(workspace: core.Workspace, symbols: list[str]) -> list[float]:
    """Fitted on all the series together, each against its own means, on the years before the scorecard's first."""
    centred, targets = [], []
    for line in map(workspace.timeline, symbols):
        last = int(np.searchsorted(line.candles.days, np.datetime64(f"{TUNED_FROM}-01-01"))) - 1
        past = features.build(line.candles, line.indicators, line.vix).known_at(last)
        centred.append(past.swings - past.swings.mean(axis=0))
        targets.append(volatility.target_of(past) / np.exp(np.log(past.future_range).mean()))
    rows = np.vstack(centred)
    weights = volatility.fit_weights(rows, np.concatenate(targets), np.zeros(rows.shape[1]), np.ones(len(rows)), 100)
    return [round(weight, 2) for weight in weights.tolist()]


def _row(name: str, periods: list[list[Scores]]) -> list[float]:
    """Prints and returns the means over some instruments."""
    cells = [
        [
            *(each.record.qlike_over_har for each in own),
            own[0].garch_over_har,
            own[0].ewma_over_har,
            own[0].record.brier_skill,
            own[0].record.coverage,
        ]
        for own in periods
    ]
    means: list[float] = np.mean(cells, axis=0).tolist()
    print(f"| {name} | {' | '.join(f'{each:.3f}' for each in means[:5])} | {means[5]:+.4f} | {means[6]:.1%} |")
    return means


def measure(folder: Path, b: float) -> Iterator[Result]:
    if (workspace := real_market(folder)) is None:
        return
    others = [
        name
        for name in core.symbols(workspace)
        if name not in DEFAULTS and Instrument(name).kind is InstrumentKind.SHARE
    ]
    cards = {name: list(core.lab.read_scorecard(workspace, name).periods.values()) for name in [*DEFAULTS, *others]}
    print("| | QLIKE over HAR's | 2015 to 2020 | 2021 on | GARCH's | EWMA's | Brier skill | 80% range held |")
    own = [_row(name, [cards[name]]) for name in DEFAULTS]
    five = _row("Those five", [cards[name] for name in DEFAULTS])
    rest = _row(f"{len(others)} other shares", [cards[name] for name in others])
    print(f"Better than HAR on {sum(each[0].record.qlike_over_har < 1 for each in cards.values())} of {len(cards)}.")
    print("Common weights, refitted:", weights := common_weights(workspace, list(cards)))
    yield Result("QLIKE over HAR's, five defaults", five[0], 0.92, "")
    yield Result("QLIKE over GARCH's or EWMA's, at worst", max(row[0] / min(row[3:5]) for row in own), 1, "")
    yield Result("Brier skill, five defaults", five[5], math.inf, "", least=-0.005)
    yield Result("80% ranges held, five defaults", five[6] * 100, 83, "%", least=77)
    yield Result("QLIKE over HAR's, other shares", rest[0], 0.98, "")
    yield Result(
        "Common weights against their refit", float(np.abs(volatility.COMMON_WEIGHTS - weights).max()), 0.011, ""
    )
