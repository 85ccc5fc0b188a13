"""The chance that the close is higher in five candles."""

import numpy as np
import scipy
from pydantic import BaseModel

from core import boosting
from core.market.candles import Floats
from core.models.features import Table

# Direction is close to unpredictable, so the trees get a fifth of the say and the base rate the rest.
TRUST = 0.2


class DirectionModel(BaseModel, frozen=True):
    base_rate: float
    trees: str

    @classmethod
    def fit(cls, past: Table) -> "DirectionModel":
        rose = (past.future_return > 0).astype(float)
        base_rate = float((rose.sum() + 1) / (len(rose) + 2))
        start = np.full(len(rose), scipy.special.logit(base_rate))
        return cls(
            base_rate=base_rate, trees=boosting.fit({"objective": "binary"}, past.trend, rose, rounds=40, start=start)
        )

    def predict(self, rows: Table) -> Floats:
        log_odds = scipy.special.logit(self.base_rate) + boosting.correction(self.trees, rows.trend)
        raw: Floats = scipy.special.expit(log_odds)
        return self.base_rate + TRUST * (raw - self.base_rate)

    def contributions(self, row: Table) -> Floats:
        """Each feature's share of how far the chance lies from the base rate."""
        raw = float(boosting.correction(self.trees, row.trend)[0])
        slope = (float(self.predict(row)[0]) - self.base_rate) / raw if abs(raw) > 1e-9 else 0
        return slope * boosting.contributions(self.trees, row.trend)
