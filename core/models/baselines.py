"""EWMA and GARCH(1,1): the usual volatility forecasts, for the scorecard to stand beside."""

import numpy as np

from core.market.candles import Floats
from core.models.features import HORIZON, LEAST_VARIANCE

EWMA_DECAY = 0.94  # RiskMetrics


def _next_day(squares: Floats, constant: float, reaction: float, decay: float) -> Floats:
    """The variance forecast at each close for the day after."""
    from scipy.signal import lfilter  # slow to load, and only the scorecard needs it

    start = [decay * squares[:22].mean()]
    variance: Floats = lfilter([1], [1, -decay], constant + reaction * squares, zi=start)[0]
    return np.maximum(variance, LEAST_VARIANCE)


def ewma(returns: Floats) -> Floats:
    return _next_day(returns**2, 0, 1 - EWMA_DECAY, EWMA_DECAY)


def garch(returns: Floats, fitted_at: int) -> Floats:
    """The mean variance of the next five days, with zero mean and normal errors, fitted up to candle `fitted_at`."""
    from scipy.optimize import minimize

    squares = returns**2
    past = squares[: fitted_at + 1]
    usual = max(float(past.mean()), LEAST_VARIANCE)

    def parts(point: Floats) -> tuple[float, float, float]:
        log_constant, persistence, share = point
        return usual * np.exp(log_constant), persistence * share, persistence * (1 - share)

    def misfit(point: Floats) -> float:
        variance = _next_day(past, *parts(point))[:-1]
        return float(np.mean(np.log(variance) + past[1:] / variance))

    constant, reaction, decay = parts(minimize(misfit, [-3, 0.95, 0.1], bounds=[(-12, 1), (0, 0.9999), (0, 1)]).x)
    ahead = [_next_day(squares, constant, reaction, decay)]
    for _ in range(HORIZON - 1):
        ahead.append(constant + (reaction + decay) * ahead[-1])
    result: Floats = np.mean(ahead, axis=0)
    return result
