"""Whether a change or a close keeps each rule on handling a trade. A check returns what is wrong, or None.

`now` is the trade with its earlier changes in force.
"""

from core.base import formats
from core.trading.tactics import Amendment
from core.trading.trade import Trade


def widened(now: Trade, change: Amendment) -> str | None:
    if change.stop and now.stop and now.side.sign * (change.stop - now.stop) < 0:
        return f"This moves it from {formats.number(now.stop)} to {formats.number(change.stop)}."
    return None


def extended(now: Trade, change: Amendment) -> str | None:
    if change.hold and 0 < now.hold < change.hold:
        return f"This takes it from {now.hold} to {change.hold} trading days."
    return None


def closed_early(now: Trade) -> str | None:
    if not (now.stop and now.hold):
        return None
    levels = f"its stop at {formats.number(now.stop)}"
    if now.target:
        levels += f" or its target at {formats.number(now.target)}"
    left = formats.count(max(now.hold - now.days_held, 1), "more trading day")
    return f"This trade runs until {levels}, for at most {left}."
