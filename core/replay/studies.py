"""Runs the loop over an instrument's history, so that memory has precedents on the first day.

Memory is off while it decides, and every signal is followed whether advised or not: the results then do not
depend on the order in which instruments are studied, and a setup that once lost can still clear its name.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice

import numpy as np

from core.analyst.brief import Brief
from core.analyst.hypothesis import thesis
from core.base import formats
from core.base.clock import ONE_DAY
from core.base.progress import Progress, unreported
from core.base.side import Side
from core.loop import by_rules
from core.market import calendar, series
from core.market.candles import Candles
from core.memory import confounders, lessons, recall
from core.memory.thesis import Thesis, to_json
from core.models.forecast import LEAST_HISTORY
from core.store.connection import Store
from core.timeline import Timeline
from core.trading import excursions, fills, trade_rows
from core.trading.contracts import obstacle
from core.trading.funds import UNTOUCHED
from core.trading.plans import Plan
from core.trading.tape import Tape
from core.trading.trade import STUDY, Trade, TradeStatus
from core.workspace import Workspace

BATCH = 100


@dataclass(frozen=True)
class Studied:
    added: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)


def _ticket(symbol: str, day: date, side: Side) -> str:
    return f"{symbol} {day} {side}"


def order_for(plan: Plan, quantity: int, day: date) -> Trade:
    return Trade(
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


def learn(store: Store, trade: Trade, evidence: Thesis, candles: Candles) -> bool:
    """Keeps a closed, replayed trade with its lesson, unless it is there already. Call inside a transaction."""
    ticket = _ticket(trade.symbol, trade.decided_on, trade.side)
    if trade_rows.by_ticket(store, STUDY, ticket):
        return False
    saved = trade_rows.insert(store, trade, ticket, {"evidence": to_json(evidence)})
    lessons.write(store, saved, evidence, excursions.excursion(trade, candles))
    return True


def _follow_signal(line: Timeline, day: date, side: Side) -> tuple[Trade, Thesis]:
    history = line.as_of(day)
    brief = Brief(history.snapshot(), history.forecast(), recall.NOTHING, UNTOUCHED, side)
    hypothesis = by_rules(brief)
    order = order_for(hypothesis.plan, hypothesis.size.quantity, day)
    return fills.follow(order, Tape.of(line, day)), thesis(brief, hypothesis)


def _replay(line: Timeline, done: dict[str, date]) -> Iterator[tuple[Trade, Thesis]]:
    """One trade at a time for each setup and side, as a trader would hold them."""
    busy_until: dict[tuple[Side, str], date] = {}
    sides = [side for side in Side if not obstacle(line.instrument, side, line.candles.day(-1))]
    signals = sorted((int(index), side) for side in sides for index in np.flatnonzero(line.setups[side] != ""))
    for index, side in signals:
        day, idea = line.candles.day(index), (side, str(line.setups[side][index]))
        if index < LEAST_HISTORY - 1 or day < busy_until.get(idea, day) or line.as_of(day).recent_jump:
            continue
        if ended := done.get(_ticket(line.instrument.symbol, day, side)):
            busy_until[idea] = ended
            continue
        trade, evidence = _follow_signal(line, day, side)
        busy_until[idea] = date.max if trade.is_working and not line.jump_after(day) else trade.seen_through
        if trade.status is TradeStatus.CLOSED:
            yield trade, evidence


def _study_one(workspace: Workspace, line: Timeline, progress: Callable[[float], None]) -> int:
    store, symbol, added = workspace.store, line.instrument.symbol, 0
    rows = store.run("SELECT ticket, seen_through FROM trades WHERE book = ? AND symbol = ?", STUDY, symbol)
    replayed = _replay(line, {ticket: date.fromisoformat(day) for ticket, day in rows})
    has_events = bool(calendar.select(store, "TRUE"))
    while batch := list(islice(replayed, BATCH)):
        with store.write():
            for trade, evidence in batch:
                if has_events:
                    coming = calendar.within(
                        workspace.store,
                        symbol,
                        trade.decided_on + ONE_DAY,
                        trade.hold,
                        is_future=trade.product.is_future,
                    )
                    evidence = replace(evidence, confounders=confounders.found(coming, (), ()))
                added += learn(store, trade, evidence, line.candles)
        progress(line.candles.count_through(batch[-1][0].decided_on) / len(line.candles))
    return added


def study(workspace: Workspace, symbols: Sequence[str] = (), progress: Progress = unreported) -> Studied:
    """Every instrument if none is named. Work is saved as it goes, and a second run adds only what is new."""
    named = [workspace.timeline(symbol).instrument.symbol for symbol in symbols]
    wanted, result = list(dict.fromkeys(named)) or series.symbols(workspace.store), Studied()
    counts = {each.symbol: each.count for each in series.catalogue(workspace.store)}
    for position, symbol in enumerate(wanted):

        def report(share: float, position: int = position, symbol: str = symbol) -> None:
            progress((position + share) / len(wanted), f"Studying {symbol} ({position + 1} of {len(wanted)})")

        report(0)
        if counts[symbol] < LEAST_HISTORY:
            have = formats.count(counts[symbol], "candle")
            result.skipped[symbol] = f"{symbol} has {have}, and a study needs {LEAST_HISTORY}. Import more."
        else:
            result.added[symbol] = _study_one(workspace, workspace.timeline(symbol), report)
    return result


def studied(workspace: Workspace) -> dict[str, int]:
    """How many replayed trades each instrument has."""
    return dict(workspace.store.run("SELECT symbol, count(*) FROM trades WHERE book = ? GROUP BY 1", STUDY))
