"""How well the predictions committed with a book's trades held."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from core.base import intervals
from core.base.intervals import Estimate
from core.trading.books import Book
from core.workspace import Workspace

GRADED = """
SELECT id, entry_day, realised < p10, realised > p90, realised < 0, exit_reason LIKE '%stop', loss, predictions.stop,
       amendments != '[]'
       OR EXISTS (SELECT 1 FROM fills WHERE trade_id = id AND (reason = 'manual' OR origin != 'candle'))
FROM predictions JOIN trades ON id = predictions.trade_id JOIN results ON results.trade_id = id
WHERE book = ? AND status = 'closed'
"""
KINDS = {"id": "i8", "day": "M8[D]"} | dict.fromkeys(("below", "above", "lost", "stopped"), "?")
KINDS |= {"loss": "f8", "stop": "f8", "by_hand": "?"}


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


def of(workspace: Workspace, book: Book, only: Collection[int]) -> list[Grade]:
    """A prediction is of the order as placed, so trades that the trader then changed are graded apart."""
    every, grades = workspace.store.columns(GRADED, KINDS, book.name), []
    for name, by_hand in (("Left to run", False), ("Changed or closed by hand", True)):
        chosen = np.isin(every["id"], np.asarray(only)) & (every["by_hand"] == by_hand)
        if chosen.any():
            rows = {column: values[chosen] for column, values in every.items()}
            inside = intervals.share_of(~(rows["below"] | rows["above"]), rows["day"])
            stops, losses = (
                (float(rows[a].mean()), float(rows[b].mean())) for a, b in (("stop", "stopped"), ("loss", "lost"))
            )
            grades.append(
                Grade(
                    name, int(chosen.sum()), inside, int(rows["below"].sum()), int(rows["above"].sum()), stops, losses
                )
            )
    return grades
