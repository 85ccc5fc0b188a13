"""How near two markets must be for a trade in one to count as similar in the other."""

import numpy as np

from core.market.candles import Floats
from core.technicals.regime import STATE_SIZE

NEAR = 0.6  # root mean square difference between two states


def distance(states: Floats, state: Floats) -> Floats:
    squares = sum((states[..., part] - state[part]) ** 2 for part in range(STATE_SIZE))
    result: Floats = np.sqrt(squares / STATE_SIZE)
    return result
