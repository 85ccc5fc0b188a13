"""The journal's figures for a set of closed trades."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.base.intervals import Estimate
from core.market.candles import Floats

MEASURED = ("net_pnl", "r", "charges", "best", "worst", "best_r", "worst_r", "days_held")
HUGE_FACTOR = 100  # beyond it, the figure says only that the losses were a few rupees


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
    average_win: float | None = None
    average_loss: float | None = None  # negative. A trade that made nothing is among the losers.
    days_held: float = 0  # trading days, on average
    winners_days: float | None = None
    losers_days: float | None = None
    win_streak: int = 0  # the longest, in the order of closing
    loss_streak: int = 0
    with_candles: int = 0  # the trades that `best` and `worst` are the means of

    @property
    def r_covers(self) -> str:
        """Which trades `mean_r` is the mean of. Empty if it is all of them, or none."""
        return f"of the {formats.number(self.with_stop, 0)} with a stop" if 0 < self.with_stop < self.count else ""

    @property
    def gross(self) -> float:
        """Before charges."""
        return round(self.net + self.charges, 2)

    @property
    def is_thin(self) -> bool:
        return intervals.is_thin(self.count, self.won.months)


def factor_in_words(factor: float | None) -> str:
    """A profit factor. With no loss it is None, or infinite."""
    if factor is None or np.isinf(factor):
        return "no loss"
    return f"over {HUGE_FACTOR}" if factor > HUGE_FACTOR else formats.number(factor)


def _mean(values: Floats) -> float | None:
    """Of those that are known."""
    if len(values) and math.isfinite(total := values.sum()):  # all are, which is usual
        return float(total) / len(values)
    known = values[np.isfinite(values)]
    return float(known.sum()) / len(known) if len(known) else None


def _streaks(is_won: np.ndarray) -> tuple[int, int]:
    """The longest of wins, and of losses."""
    ends = np.flatnonzero(np.concatenate([[True], is_won[1:] != is_won[:-1], [True]]))
    lengths = (ends[1:] - ends[:-1]).tolist()
    first, second = max(lengths[::2]), max(lengths[1::2], default=0)
    return (first, second) if is_won[0] else (second, first)


def _figures(columns: dict[str, np.ndarray]) -> Figures:
    net = columns["net_pnl"]
    days = columns["month"]
    known = np.isfinite(columns["r"])
    with_stop = int(np.count_nonzero(known))
    is_won = net > 0
    count, wins = len(net), int(np.count_nonzero(is_won))
    gains, losses = float(net @ is_won), -float(net @ ~is_won)
    all_days, winners_days = int(columns["days_held"].sum()), int(columns["days_held"] @ is_won)
    win_streak, loss_streak = _streaks(is_won)
    return Figures(
        count=count,
        with_stop=with_stop,
        net=round(float(net.sum()), 2),
        charges=round(float(columns["charges"].sum()), 2),
        won=intervals.share_of(is_won, days),
        mean_net=intervals.mean_of(net, days),
        mean_r=intervals.mean_of(columns["r"][known], days[known]) if with_stop else None,
        profit_factor=gains / losses if losses else None,
        best=_mean(columns["best"]),
        worst=_mean(columns["worst"]),
        best_r=_mean(columns["best_r"]),
        worst_r=_mean(columns["worst_r"]),
        average_win=gains / wins if wins else None,
        average_loss=-losses / (count - wins) if wins < count else None,
        days_held=all_days / count,
        winners_days=winners_days / wins if wins else None,
        losers_days=(all_days - winners_days) / (count - wins) if wins < count else None,
        win_streak=win_streak,
        loss_streak=loss_streak,
        with_candles=int(np.count_nonzero(np.isfinite(columns["best"]))),
    )


def columns_of(trades: pd.DataFrame) -> dict[str, np.ndarray]:
    months = trades["entry_date"].to_numpy().astype("datetime64[M]")
    return {name: trades[name].to_numpy() for name in MEASURED} | {"month": months}


def figures(trades: pd.DataFrame) -> Figures | None:
    return _figures(columns_of(trades)) if len(trades) else None


def by_group(columns: dict[str, np.ndarray], ids: pd.Index, labels: "pd.Series[str]") -> dict[str, Figures]:
    """From the `columns_of` the trades with those ids. `labels` may name a trade several times."""
    rows, codes = ids.get_indexer(labels.index), labels.cat.codes.to_numpy()
    in_order = rows[np.lexsort((rows, codes))]
    columns = {name: column[in_order] for name, column in columns.items()}
    ends = np.concatenate([[0], np.bincount(codes, minlength=len(labels.cat.categories)).cumsum()]).tolist()
    return {
        str(label): _figures({name: column[start:end] for name, column in columns.items()})
        for label, (start, end) in zip(labels.cat.categories.tolist(), pairwise(ends), strict=True)
        if end > start
    }


def drawdown(equity: Floats, capital: float = 0) -> Floats:
    """The share by which each day, along the last axis, stands below the highest before it or the `capital`."""
    return equity / np.maximum(np.maximum.accumulate(equity, axis=-1), capital) - 1
