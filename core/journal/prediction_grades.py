"""How well the predictions committed with a book's trades held."""

from dataclasses import dataclass

import pandas as pd

from core.base import intervals
from core.base.intervals import Estimate


@dataclass(frozen=True)
class Grade:
    """`stops` and `losses` are each the share predicted and the share that happened."""

    name: str
    count: int
    inside: Estimate  # 80%, if the ranges are right
    below: int
    above: int
    stops: tuple[float, float]
    losses: tuple[float, float]


def _grade(name: str, trades: pd.DataFrame) -> Grade:
    net = trades["net_pnl"]
    below, above = net < trades["p10"], net > trades["p90"]
    return Grade(
        name=name,
        count=len(trades),
        inside=intervals.share_of((~below & ~above).to_numpy(), trades["entry_date"].to_numpy()),
        below=int(below.sum()),
        above=int(above.sum()),
        stops=(float(trades["chance_of_stop"].mean()), float(trades["was_stopped"].mean())),
        losses=(float(trades["chance_of_loss"].mean()), float((net < 0).mean())),
    )


def of(closed: pd.DataFrame) -> list[Grade]:
    """A prediction is of the order as placed, so trades that the trader then changed are graded apart."""
    predicted = closed[closed["p10"].notna()]
    was_handled = predicted["was_handled"] == 1
    kinds = {"Left to run": predicted[~was_handled], "Changed or closed by hand": predicted[was_handled]}
    return [_grade(name, trades) for name, trades in kinds.items() if len(trades)]
