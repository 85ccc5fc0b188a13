"""The what-if's prediction for a trade, committed when it is taken and graded when it closes."""

from dataclasses import dataclass
from decimal import Decimal

from core.base import formats
from core.base.money import from_paise, rounded, to_paise
from core.store.connection import Store


@dataclass(frozen=True)
class Prediction:
    """Of the net result in rupees, if the order fills."""

    p10: Decimal
    p50: Decimal
    p90: Decimal
    loss: float
    stop: float
    target: float

    def __str__(self) -> str:
        ends = formats.between(self.p10, self.p90, formats.roughly)
        return f"Likely result: {ends} (8 simulations in 10). {self.loss:.0%} lose."

    def grade(self, net: Decimal) -> str:
        where = "below" if net < self.p10 else "above" if net > self.p90 else "inside"
        ends = formats.between(self.p10, self.p90, formats.gain)
        return f"The result fell {where} its likely range, {ends}."


def commit(store: Store, trade_id: int, said: Prediction) -> None:
    amounts = (to_paise(rounded(each)) for each in (said.p10, said.p50, said.p90))
    store.run(
        "INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?)", trade_id, *amounts, said.loss, said.stop, said.target
    )


def of(store: Store, trade_id: int) -> Prediction | None:
    for _, p10, p50, p90, loss, stop, target in store.run("SELECT * FROM predictions WHERE trade_id = ?", trade_id):
        return Prediction(from_paise(p10), from_paise(p50), from_paise(p90), loss, stop, target)
    return None
