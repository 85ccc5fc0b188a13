"""The one walk through an instrument's history: which days are signals, and how each one's plan ends.

Memory is off while it decides, and every signal is followed whether advised or not. The results then do not depend
on the order in which instruments are walked, and a setup that once lost can still clear its name.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from core.analyst.brief import Brief
from core.analyst.hypothesis import Hypothesis, thesis
from core.base.clock import ONE_DAY
from core.base.side import Side
from core.loop import decide
from core.market.corporate_actions import PriceJump
from core.memory import recall
from core.memory.thesis import Thesis
from core.models.forecast import LEAST_HISTORY, Forecast
from core.technicals import setups
from core.technicals.definitions import Definition, Setup
from core.timeline import Snapshot, Timeline
from core.trading import endings, fills
from core.trading.contracts import obstacle
from core.trading.funds import UNTOUCHED
from core.trading.market_results import DayResult
from core.trading.plans import Plan
from core.trading.tape import Tape
from core.trading.trade import STUDY, ExitReason, Trade, TradeStatus


@dataclass(frozen=True)
class Signal:
    """A setup on one side, and what the built-in analyst's plan for it went on to do. No decision may read `trade`."""

    snapshot: Snapshot
    forecast: Forecast
    evidence: Thesis
    trade: Trade
    market: DayResult | None = field(default=None, kw_only=True)  # what that plan made in its day's market

    @property
    def brief(self) -> Brief:
        """With nothing recalled, for an untouched book."""
        return Brief(self.snapshot, self.forecast, recall.NOTHING, UNTOUCHED)


def follow(order: Trade, tape: Tape, jumps: Sequence[PriceJump], last: date) -> Trade:
    """An order from history, after every candle up to `last`. It runs on over missing days, as over a suspension.

    Leaving out the trades that meet one would keep only the quick endings, and drop the worst.
    """
    tape = tape.through(last)
    final_day = tape.candles.day(-1)
    has_ended = final_day < endings.last_session(last)
    for jump in jumps:
        if order.decided_on < jump.day <= final_day and endings.ends_a_trade(jump, order.side):
            tape, has_ended = tape.through(jump.since), True
            break
    trade = fills.follow(order, tape)
    if trade.status is TradeStatus.OPEN and (has_ended or fills.is_locked_in(trade, tape)):
        return fills.at_last_price(trade, tape)
    return trade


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
        tactics=plan.tactics,
        anchor=float(plan.entry),
    )
    return follow(order, Tape.whole(line), line.jumps, last)


def _setup_days(line: Timeline, wanted: Sequence[Definition], first: date, last: date) -> list[tuple[int, Definition]]:
    """The index of each candle with a setup that can be held, and the setup. Oldest first.

    Of the built-in setups, only the foremost on each side counts. Each of the trader's counts whatever else holds.
    """
    start = max(LEAST_HISTORY - 1, line.candles.count_through(max(first, line.candles.day(0)) - ONE_DAY))
    end = line.candles.count_through(last)
    foremost = {side: line.leading(side, saved=False) for side in Side}
    holding = {each: line.holds(each.when) if each.is_saved else foremost[each.side] == each.name for each in wanted}
    found = [
        (start + offset, each)
        for each, holds in holding.items()
        if not obstacle(line.instrument, each.side, line.candles.day(-1))
        for offset in np.flatnonzero(holds[start:end]).tolist()
    ]
    return sorted(found, key=lambda signal: (signal[0], signal[1].side))


def _as_seen_for(snapshot: Snapshot, setup: Definition) -> Snapshot:
    """Without any other of the trader's setups, so that saving one changes no lesson of another."""
    built_in = tuple(each for each in snapshot.holding if not each.is_saved)
    return replace(snapshot, holding=(setup, *built_in) if setup.is_saved else built_in)


def walk(
    line: Timeline,
    first: date = date.min,
    last: date = date.max,
    already_ended: Mapping[tuple[date, Side, Setup], date] | None = None,
    wanted: Sequence[Definition] = setups.BUILT_IN,
    *,
    with_models: bool = True,
    only_on: Container[date] | None = None,
) -> Iterator[tuple[Signal, Hypothesis]]:
    """Every signal of the `wanted` setups from `first` to `last`, with the hypothesis that planned it.

    A setup gives one trade at a time on each side, as a trader would hold them. `already_ended` gives the exit date
    of signals that an earlier walk followed, by day, side and setup; those are not worked out or returned again.
    """
    busy_until: dict[Definition, date] = {}
    for index, setup in _setup_days(line, wanted, first, last):
        day = line.candles.day(index)
        if day < busy_until.get(setup, day) or (only_on is not None and day not in only_on):
            continue
        if already_ended and (ended := already_ended.get((day, setup.side, setup.label))):
            busy_until[setup] = ended
            continue
        history = line.as_of(day)
        snapshot = _as_seen_for(history.snapshot(), setup)
        brief = Brief(snapshot, history.forecast(with_models=with_models), recall.NOTHING, UNTOUCHED, setup.side)
        hypothesis = decide(brief)
        trade = follow_plan(line, hypothesis.plan, hypothesis.size.quantity, day, last)
        has_left = not trade.is_working and trade.exit_reason is not ExitReason.LAST_PRICE
        busy_until[setup] = trade.seen_through if has_left else trade.seen_through + ONE_DAY
        yield Signal(brief.snapshot, brief.forecast, thesis(brief, hypothesis), trade), hypothesis
