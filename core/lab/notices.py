"""What a reader of an experiment should know about its prices and its books."""

from collections.abc import Sequence

import numpy as np

from core.base import formats
from core.lab.design import Design, usable
from core.market.candles import Days
from core.market.panel import Member
from core.models.forecast import LEAST_HISTORY
from core.trading.books import DEFAULT_CAPITAL

MOST_JUMPS = 3  # that are told one by one
SLACK = np.timedelta64(10, "D")
ALWAYS_SAID = (
    "Every arm decides on the same signals. Each instrument has a book of {}, and each signal is sized as if that book "
    "were untouched, so sizes do not compound and overlapping trades can pass the Desk's limit for one instrument."
)


def _on_missing_days(design: Design, members: Sequence[Member]) -> list[str]:
    gaps = [gap for member in members for gap in member.gaps if design.first <= gap.day <= design.last]
    if not gaps:
        return []
    days = formats.count(len({day for gap in gaps for day in gap.days}), "trading day")
    names = formats.some_of(list(dict.fromkeys(gap.symbol for gap in gaps)), 8)
    return [f"Candles are missing on {days}, in {names}. Trades run on over them."]


def of(design: Design, members: Sequence[Member], days: Days) -> tuple[str, ...]:
    said = [ALWAYS_SAID.format(formats.rupees(DEFAULT_CAPITAL))]
    spans = {member.instrument.symbol: usable(member.candles, design).days for member in members}
    if partly := [symbol for symbol, own in spans.items() if np.diff(np.r_[days[0], own, days[-1]]).max() > SLACK]:
        names = formats.some_of(partly, 8)
        said.append(
            f"These have prices for only part of the window: {names}. A trade whose prices end closes at the last one."
        )
    if days[0] - np.datetime64(design.first) > SLACK:
        said.append(
            f"It begins on {formats.day(days[0].item())}, once the models have {LEAST_HISTORY} candles to learn from."
        )
    jumps = [jump for member in members for jump in member.jumps if design.first <= jump.day <= design.last]
    meanwhile = "it counts against a trade in full, and earns a trade nothing."
    if len(jumps) <= MOST_JUMPS:
        said += [f"{jump} Until you say on the Data page if it was one, {meanwhile}" for jump in jumps]
    else:
        names = formats.some_of(list(dict.fromkeys(jump.symbol for jump in jumps)), 8)
        said.append(
            f"{len(jumps)} moves look like splits, in {names}. Until you answer for one on the Data page, {meanwhile}"
        )
    said += _on_missing_days(design, members)
    if design.most_traded:
        said.append(
            f"Signals come only from each month's {design.most_traded} most traded shares. All {len(members)} that "
            "ever were among them have a book, so much of the capital lies idle. Buy and hold buys each share "
            "on the day that it joins them."
        )
    if not any(member.dividends for member in members):
        said.append("No dividends are on record, so every return is from price alone.")
    if design.hindsight and not design.groq:
        said.append("Hindsight's recall is shown with each decision, but the built-in analyst uses only the journal.")
    return tuple(said)
