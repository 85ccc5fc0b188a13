"""The chance that the close is higher in five candles."""

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, logit

from core.market.candles import Floats
from core.models import boosting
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
        start = np.full(len(rose), logit(base_rate))
        return cls(base_rate=base_rate, trees=boosting.fit("binary", past.trend, rose, start, rounds=40))

    def predict(self, rows: Table) -> Floats:
        raw: Floats = expit(logit(self.base_rate) + boosting.correction(self.trees, rows.trend))
        return self.base_rate + TRUST * (raw - self.base_rate)
