"""The journal's figures for a set of closed trades."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.base import intervals
from core.base.intervals import Estimate
from core.market.candles import Floats

MEASURED = ("net_pnl", "r", "charges", "best", "worst", "best_r", "worst_r")


@dataclass(frozen=True)
class Figures:
    """Amounts are rupees after charges. What is in R rests on the `with_stop` trades alone."""

    count: int
    with_stop: int
    net: float
    charges: float
    won: Estimate
    mean_net: Estimate
    mean_r: Estimate | None
    profit_factor: float | None  # gains over losses; None with no loss
    best: float | None  # the mean of each trade's best excursion, as a share of its entry price; None with no candles
    worst: float | None
    best_r: float | None
    worst_r: float | None

    @property
    def is_thin(self) -> bool:
        return intervals.is_thin(self.count, self.won.months)


def _mean(values: Floats) -> float | None:
    """Of those that are known."""
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else None


def _figures(columns: dict[str, np.ndarray]) -> Figures:
    net = columns["net_pnl"]
    days = columns["month"]
    known = np.isfinite(columns["r"])
    losses = -net[net < 0].sum()
    return Figures(
        count=len(net),
        with_stop=int(known.sum()),
        net=round(float(net.sum()), 2),
        charges=round(float(columns["charges"].sum()), 2),
        won=intervals.share_of(net > 0, days),
        mean_net=intervals.mean_of(net, days),
        mean_r=intervals.mean_of(columns["r"][known], days[known]) if known.any() else None,
        profit_factor=float(net[net > 0].sum() / losses) if losses else None,
        best=_mean(columns["best"]),
        worst=_mean(columns["worst"]),
        best_r=_mean(columns["best_r"]),
        worst_r=_mean(columns["worst_r"]),
    )


def _columns(trades: pd.DataFrame) -> dict[str, np.ndarray]:
    months = trades["entry_date"].to_numpy().astype("datetime64[M]")
    return {name: trades[name].to_numpy() for name in MEASURED} | {"month": months}


def figures(trades: pd.DataFrame) -> Figures | None:
    return _figures(_columns(trades)) if len(trades) else None


def by_group(trades: pd.DataFrame, labels: "pd.Series[str]") -> dict[str, Figures]:
    """`labels` is indexed like `trades`, and may name a trade several times."""
    columns = _columns(trades)
    rows = trades.index.get_indexer(labels.index)
    return {
        str(label): _figures({name: column[rows[members]] for name, column in columns.items()})
        for label, members in labels.groupby(labels, observed=True).indices.items()
    }


def drawdown(equity: Floats, capital: float = 0) -> Floats:
    """The share by which each day, along the last axis, stands below the highest before it or the `capital`."""
    return equity / np.maximum(np.maximum.accumulate(equity, axis=-1), capital) - 1
