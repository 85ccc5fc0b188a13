"""The journal's figures for a set of closed trades."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.base.intervals import Estimate
from core.market.candles import Floats, Mask

EXCURSIONS = ("best", "worst", "best_r", "worst_r")
MEASURED = ("net_pnl", "r", "charges", "days_held", *EXCURSIONS)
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


def _streaks(is_won: Mask, groups: np.ndarray) -> list[list[int]]:
    """Each group's longest of losses, and of wins. The trades come group by group."""
    kinds = groups * 2 + is_won
    starts = np.flatnonzero(np.diff(kinds, prepend=-1))
    longest = np.zeros(groups[-1] * 2 + 2, int)
    np.maximum.at(longest, kinds[starts], np.diff(starts, append=len(kinds)))
    return [longest[start::2].tolist() for start in (0, 1)]


def _figures(columns: dict[str, np.ndarray], groups: np.ndarray) -> list[Figures]:
    """For each group. They are numbered from 0, and the trades come group by group, in the order of closing."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))

    def sums(values: np.ndarray) -> list[float]:
        found: list[float] = np.add.reduceat(values, starts, dtype=float).tolist()
        return found

    def means(values: np.ndarray, counts: Mask) -> list[float | None]:
        totals = zip(sums(np.where(counts, values, 0)), sums(counts), strict=True)
        return [total / count if count else None for total, count in totals]

    net, r, days, months = (columns[name] for name in ("net_pnl", "r", "days_held", "month"))
    is_won, has_stop = net > 0, np.isfinite(r)
    won, mean_net = intervals.of_groups(is_won, months, groups), intervals.of_groups(net, months, groups)
    mean_r = intervals.of_groups(r[has_stop], months[has_stop], groups[has_stop])
    loss_streaks, win_streaks = _streaks(is_won, groups)
    gains_and_losses = zip(sums(net * is_won), sums(net * ~is_won), strict=True)
    by_name: dict[str, Iterable[Any]] = {
        "count": [estimate.count for estimate in won.values()],
        "with_stop": map(int, sums(has_stop)),
        "net": [round(total, 2) for total in sums(net)],
        "charges": [round(total, 2) for total in sums(columns["charges"])],
        "won": won.values(),
        "mean_net": mean_net.values(),
        "mean_r": map(mean_r.get, won),
        "profit_factor": [abs(gains / losses) if losses else None for gains, losses in gains_and_losses],
        **{name: means(columns[name], np.isfinite(columns[name])) for name in EXCURSIONS},
        "average_win": means(net, is_won),
        "average_loss": means(net, ~is_won),
        "days_held": means(days, np.ones(len(days), bool)),
        "winners_days": means(days, is_won),
        "losers_days": means(days, ~is_won),
        "win_streak": win_streaks,
        "loss_streak": loss_streaks,
        "with_candles": map(int, sums(np.isfinite(columns["best"]))),
    }
    return list(map(Figures, *(by_name[field.name] for field in fields(Figures))))


def columns_of(trades: pd.DataFrame) -> dict[str, np.ndarray]:
    months = pd.factorize(trades["entry_date"].to_numpy().astype("datetime64[M]"))[0]
    return {name: trades[name].to_numpy() for name in MEASURED} | {"month": months}


def figures(trades: pd.DataFrame) -> Figures | None:
    return _figures(columns_of(trades), np.zeros(len(trades), int))[0] if len(trades) else None


def by_group(columns: dict[str, np.ndarray], ids: pd.Index, labels: "pd.Series[str]") -> dict[str, Figures]:
    """From the `columns_of` the trades with those ids. `labels` may name a trade several times, and all are in use."""
    if not len(labels):
        return {}
    rows, codes = ids.get_indexer(labels.index), labels.cat.codes.to_numpy()
    turn = np.lexsort((rows, codes))
    in_order = rows[turn]
    found = _figures({name: column[in_order] for name, column in columns.items()}, codes[turn].astype(int))
    return dict(zip(labels.cat.categories.tolist(), found, strict=True))


def drawdown(equity: Floats, capital: float = 0) -> Floats:
    """The share by which each day, along the last axis, stands below the highest before it or the `capital`."""
    return equity / np.maximum(np.maximum.accumulate(equity, axis=-1), capital) - 1
