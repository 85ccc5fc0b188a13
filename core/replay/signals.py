"""The one walk through an instrument's history: which days are signals, and how each one's plan ends.

Memory is off while it decides, and every signal is followed whether advised or not. The results then do not depend
on the order in which instruments are walked, and a setup that once lost can still clear its name.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.analyst.brief import Brief
from core.analyst.hypothesis import Hypothesis, thesis
from core.base.clock import ONE_DAY
from core.base.side import Side
from core.loop import decide
from core.memory import recall
from core.memory.thesis import Thesis
from core.models.forecast import LEAST_HISTORY, Forecast
from core.timeline import Snapshot, Timeline
from core.trading import fills
from core.trading.contracts import obstacle
from core.trading.funds import UNTOUCHED
from core.trading.plans import Plan
from core.trading.tape import Tape
from core.trading.trade import STUDY, Trade


@dataclass(frozen=True)
class Signal:
    """A setup on one side, and what the rules analyst's plan for it went on to do. No decision may read `trade`."""

    snapshot: Snapshot
    forecast: Forecast
    evidence: Thesis
    trade: Trade

    @property
    def brief(self) -> Brief:
        """With nothing recalled, for an untouched book."""
        return Brief(self.snapshot, self.forecast, recall.NOTHING, UNTOUCHED)


def follow_plan(line: Timeline, plan: Plan, quantity: int, day: date, last: date) -> Trade:
    """A plan made at the close of `day`, after every candle up to `last`."""
    order = Trade(
        id=0,
        book=STUDY,
        symbol=plan.symbol,
        side=plan.side,
        product=plan.contract.product,
        margin=plan.contract.margin,
        quantity=quantity or plan.contract.lot,  # it touches no cash, so one lot always fits
        reference=plan.entry,
        stop=plan.stop,
        target=plan.target,
        hold=plan.hold,
        decided_on=day,
        seen_through=day,
        anchor=float(plan.entry),
    )
    return fills.follow(order, Tape.of(line, day, last))


def _setup_days(line: Timeline, first: date, last: date) -> list[tuple[int, Side]]:
    """The index of each candle with a setup that can be held, and its side. Oldest first."""
    start = max(LEAST_HISTORY - 1, line.candles.count_through(max(first, line.candles.day(0)) - ONE_DAY))
    end = line.candles.count_through(last)
    sides = [side for side in Side if not obstacle(line.instrument, side, line.candles.day(-1))]
    return sorted(
        (start + int(offset), side) for side in sides for offset in np.flatnonzero(line.setups[side][start:end] != "")
    )


def walk(
    line: Timeline,
    first: date = date.min,
    last: date = date.max,
    already_ended: Mapping[tuple[date, Side], date] | None = None,
) -> Iterator[tuple[Signal, Hypothesis]]:
    """Every signal from `first` to `last`, with the hypothesis that planned it.

    A setup gives one trade at a time on each side, as a trader would hold them. `already_ended` gives the exit date
    of signals that an earlier walk followed, by day and side; those are not worked out or returned again.
    """
    busy_until: dict[tuple[Side, str], date] = {}
    for index, side in _setup_days(line, first, last):
        day = line.candles.day(index)
        idea = side, str(line.setups[side][index])
        history = line.as_of(day)
        if day < busy_until.get(idea, day) or history.recent_jump:
            continue
        if already_ended and (day, side) in already_ended:
            busy_until[idea] = already_ended[day, side]
            continue
        brief = Brief(history.snapshot(), history.forecast(), recall.NOTHING, UNTOUCHED, side)
        hypothesis = decide(brief)
        trade = follow_plan(line, hypothesis.plan, hypothesis.size.quantity, day, last)
        # A trade that waits at a jump or a missing day never ends, and must not hold up the years after it.
        runs_on = trade.is_working and not line.obstacle_after(day)
        busy_until[idea] = date.max if runs_on else trade.seen_through
        yield Signal(brief.snapshot, brief.forecast, thesis(brief, hypothesis), trade), hypothesis
