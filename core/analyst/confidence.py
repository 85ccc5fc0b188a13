"""How sure a hypothesis is, whichever analyst argued it."""

from enum import StrEnum

from core.base.side import Side
from core.memory.similar_trades import BaseRate
from core.models.forecast import Forecast

LEAST_FOR_HIGH = 100  # similar trades


class Confidence(StrEnum):
    """Set by code from the similar trades and the model's record, never by the analyst."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


def confidence(acts: bool, side: Side, base_rate: BaseRate | None, forecast: Forecast | None) -> Confidence:
    """Only similar trades whose interval excludes zero lift it, and only a model with shown skill lifts it further."""
    if base_rate is None or not (base_rate.clearly_pays if acts else base_rate.clearly_loses):
        return Confidence.LOW
    model_agrees = forecast and forecast.has_skill and (side.sign * (forecast.p_up - 0.5) > 0) == acts
    return Confidence.HIGH if model_agrees and base_rate.count >= LEAST_FOR_HIGH else Confidence.MEDIUM
