"""Memory's changes, dealt out at random.

A rule that loses money improves under any veto, and most under a veto of its worse side. So the placebo skips, resizes
and adds exactly as often as memory did in each side and year, and differs from it only in which signals it picks.
It keeps memory off's side and plan, even where Groq with memory chose another.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.lab.deciding import Ruling
from core.lab.offers import ArmChoice, Offer
from core.market.candles import Floats

DRAWS = 200


def base(signal: Offer, ruling: Ruling) -> ArmChoice:
    """What the weights apply to: memory off's trade or, where it passed, the signal at full size."""
    return ruling.off if ruling.off.quantity else replace(signal.off, quantity=signal.off.full)


def weights(bases: Sequence[ArmChoice], rulings: Sequence[Ruling], seed: int) -> Floats:
    """A row for each draw."""
    random = np.random.default_rng([seed, 1])
    drawn = np.zeros((DRAWS, len(rulings)))
    groups: dict[object, list[int]] = defaultdict(list)
    for at, (call, ruling) in enumerate(zip(bases, rulings, strict=True)):
        if call.quantity:
            drawn[:, at] = ruling.on.share / call.share
            groups[call.side, ruling.day.year, bool(ruling.off.quantity)].append(at)
    for members in groups.values():
        drawn[:, members] = random.permuted(drawn[:, members], axis=1)
    return drawn
