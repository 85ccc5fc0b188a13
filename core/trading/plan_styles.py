"""The swing, quick and wide plans that an analyst chooses from, and when the wide one is called for."""

import numpy as np

from core.base.side import Side
from core.market.candles import Floats, Mask
from core.technicals.definitions import Definition
from core.technicals.plan import Plan
from core.timeline import Snapshot

STYLES = {"swing": Plan(1.5, 3.0, 10), "quick": Plan(1.0, 2.0, 5), "wide": Plan(2.0, 4.0, 15)}
WIDE_ABOVE = 0.9  # a forecast daily move of this many ATRs; about 0.7 is usual
OWN = "own"  # the style of the plan that comes with one of the trader's setups


def styles_for(snapshot: Snapshot, side: Side) -> dict[str, Plan]:
    """The exit plans to choose from. A setup of the trader's own brings the only one."""
    setup = snapshot.leading(side)
    return {OWN: setup.plan} if setup and setup.is_saved else STYLES


def are_wilder(daily_move: Floats | float, close: Floats | float, atr: Floats | float) -> Mask:
    """Whether days are forecast to be wilder than the ATR allows for, which calls for the wide plan."""
    return np.logical_and(daily_move * close > WIDE_ABOVE * atr, atr > 0)


def exit_plan_of(setup: Definition | None, hold: int) -> Plan:
    """That of a replayed trade: its setup's if that is the trader's own, or else the style with this holding time."""
    return setup.plan if setup and setup.is_saved else next(each for each in STYLES.values() if each.hold == hold)
