"""Other ways to use memory, tried on 2015 to 2020 alone.

One real experiment supplies the signals. Each variant then decides on arrays, and the product's own variant must
reproduce that experiment's decisions exactly.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks.measure import Result, real_market
from core.base import intervals
from core.base.intervals import ENOUGH, ENOUGH_MONTHS
from core.base.progress import unreported
from core.lab import offers
from core.market.candles import Floats
from core.memory import precedent_rows
from core.replay.signals import Signal
from core.technicals.regime import NEAR, distance

TUNING = core.Design(first=date(2015, 1, 1), last=date(2020, 12, 31))
PRIOR = 100  # trades that made nothing, which a belief starts from


@dataclass(frozen=True)
class Variant:
    near: float = NEAR
    nearest: int | None = None  # this many, however far
    widen_to: int = 0  # reach further, up to 1.0, for this many
    least: int = ENOUGH
    pool: str = "setup"  # the same setup anywhere; or only in this `instrument`; or any setup on this `side`
    half_life: float | None = None  # days
    acts: str = "veto"  # on a negative mean; or only on a `clear` loss; or `size` by belief


VARIANTS = {
    "As built": Variant(),
    **{f"Near within {near}": Variant(near=near) for near in (0.4, 0.8, 1.0)},
    "Any distance": Variant(near=99),
    **{f"The nearest {count}": Variant(nearest=count) for count in (50, 200)},
    **{f"Within 0.6, or up to 1.0 to find {count}": Variant(widen_to=count) for count in (50, 100)},
    "At least 100 precedents": Variant(least=100),
    "This instrument only, within 1.0": Variant(pool="instrument", near=1),
    "Any setup on the side": Variant(pool="side"),
    **{f"Half-life of {years} year{'s' * (years > 1)}": Variant(half_life=365 * years) for years in (1, 3)},
    "Size by belief": Variant(acts="size"),
    "Veto only clear losers": Variant(acts="clear"),
}


def _row(signal: Signal) -> dict[str, object]:
    trade = signal.trade
    off = signal.off if isinstance(signal, offers.Offer) else None
    return {
        "symbol": trade.symbol,
        "side": trade.side,
        "setup": signal.evidence.setup,
        "day": trade.decided_on,
        "known": trade.exit.day if trade.exit else date.max,
        "remembered": (trade.exit and precedent_rows.weighed_r(trade, signal.evidence)) or 0,
        "r": trade.r or 0,
        "off": float(bool(off and off.quantity)),
        "fits": bool(off and off.full),
    }


def _weight(variant: Variant, r: Floats, days: np.ndarray, today: np.datetime64, off: float) -> float:
    if len(r) < variant.least or (mean := intervals.mean_of(r, days)).months < ENOUGH_MONTHS:
        return off
    if variant.half_life:
        mean = replace(mean, mean=np.average(r, weights=0.5 ** ((today - days).astype(float) / variant.half_life)))
    if variant.acts == "size":
        return max(off, mean.low > 0) * float(np.clip(1 + 5 * r.sum() / (len(r) + PRIOR), 0, 1))
    return 0 if (mean.high if variant.acts == "clear" else mean.mean) < 0 else max(off, mean.low > 0)


def weights(variant: Variant, table: pd.DataFrame, states: Floats) -> Floats:
    found, keys = np.zeros(len(table)), {"setup": ["setup"], "instrument": ["setup", "symbol"], "side": []}
    days, known = (np.array(table[name].tolist(), "M8[D]") for name in ("day", "known"))
    r, off = table["remembered"].to_numpy(float), table["off"].to_numpy()
    for group in table.groupby(["side", *keys[variant.pool]]).indices.values():
        for at in group:
            past = np.asarray(group)[known[group] <= days[at]]
            apart = distance(states[past], states[at])
            count = max((apart <= variant.near).sum(), min((apart <= 1).sum(), variant.widen_to))
            like = past[apart.argsort()[: variant.nearest or count]]
            found[at] = _weight(variant, r[like], days[like], days[at], off[at])
    return found * table["fits"].to_numpy()


def leads(table: pd.DataFrame, on: Floats) -> Iterator[intervals.Estimate]:
    """Over memory off and over the placebo's expectation, in R a signal, clustered by month."""
    groups = table.assign(on=on, year=[day.year for day in table["day"]]).groupby(["side", "year", "off", "fits"])
    for other in (table["off"], groups["on"].transform("mean")):
        yield intervals.mean_of(((on - other) * table["r"]).to_numpy(), np.array(table["day"].tolist(), "M8[D]"))


def measure(folder: Path, b: float) -> Iterator[Result]:
    if (workspace := real_market(folder)) is None:
        return
    experiment = core.new_experiment(workspace, TUNING)
    core.run_experiment(workspace, experiment.id)
    found = offers.every_signal(workspace, experiment.design, unreported)
    is_decided = np.array([isinstance(each, offers.Offer) for each in found])
    table = pd.DataFrame(map(_row, found))
    states = np.array([each.snapshot.state for each in found])
    decided = table[is_decided]
    for name, variant in VARIANTS.items():
        on, count = weights(variant, table, states)[is_decided], len(decided)
        shown = (f"{e.mean * count:+.0f} ({e.low * count:+.0f} to {e.high * count:+.0f})" for e in leads(decided, on))
        print(f"| {name} | {(on != decided['off']).sum():,} | {' | '.join(shown)} |")
    real = [each.on.share for each in core.experiment_rulings(workspace, experiment.id)]
    yield Result(
        "Decisions on which the arrays and the product differ",
        (weights(Variant(), table, states)[is_decided] != real).sum(),
        0,
        "",
    )
