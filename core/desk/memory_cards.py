"""What the Desk shows of memory: a few past trades on their candles, and how all such trades ended."""

from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.desk.memory_effect import Part, Use, effect_of_record, parts_played
from core.market import series
from core.market.candles import Candles, Floats
from core.memory import corrections, whole_records
from core.memory.recall import Recalled, Role
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.similar_index import index_of
from core.memory.similar_rows import joined
from core.trading import trade_rows
from core.trading.excursions import OFF_THE_CANDLE
from core.workspace import Workspace

MOST_CARDS, MOST_IN_WORDS = 4, 2
BEFORE_ENTRY, MOST_CANDLES = 18, 90


@dataclass(frozen=True)
class TradeChart:
    """A closed trade on its candles, which end at its exit. Prices are on the candles' scale, after any later split."""

    candles: Candles
    entered: int  # the entry's candle
    entry: float
    stop: float | None


@dataclass(frozen=True)
class Card:
    recalled: Recalled
    part: Part
    chart: TradeChart | None


@dataclass(frozen=True)
class Remembered:
    cards: list[Card]
    others: list[Card]  # recalled too, and without charts
    results: Floats  # in R, of every trade behind the setup's record; empty on a day with no setup
    effect: str  # of that record on the decision; empty if it changed nothing


def chart_of(workspace: Workspace, lesson: Memory, analysis: Analysis) -> TradeChart | None:
    """Never past the analysis's candle. None where the stored candles do not bear out the entry."""
    trade = trade_rows.get(workspace.store, lesson.trade_id) if lesson.trade_id else None
    if trade is None or trade.entry is None:
        return None
    last = min(lesson.known_on, analysis.snapshot.day)
    wanted = min(BEFORE_ENTRY + int(np.busday_count(trade.entry.day, last)) + 1, MOST_CANDLES)
    candles = series.latest(workspace.store, trade.symbol, last, max(wanted, 1))
    decided, entered = candles.count_through(trade.decided_on) - 1, candles.count_through(trade.entry.day) - 1
    if decided < 0 or candles.day(entered) != trade.entry.day:
        return None
    scale = float(candles.close[decided]) / trade.anchor if trade.anchor else 1
    entry = float(trade.entry.price) * scale
    if not candles.low[entered] / OFF_THE_CANDLE <= entry <= candles.high[entered] * OFF_THE_CANDLE:
        return None
    return TradeChart(candles, entered, entry, float(trade.first_stop) * scale if trade.first_stop else None)


def _foremost(analysis: Analysis, parts: dict[str, Part]) -> list[Recalled]:
    """The trader's own trades, then their words that bear on today, then the nearest trades from history."""
    rate = analysis.base_rate
    own, words, history = list[Recalled](), list[Recalled](), list[Recalled]()
    for item in analysis.recall.memories:
        memory, use = item.memory, parts[item.memory.id].use
        if memory.kind is MemoryKind.OUTCOME:
            is_own = memory.provenance not in (Provenance.REPLAYED, Provenance.SHADOW)
            if item.role is not Role.PRECEDENT or not (rate and rate.is_of_other_setups):
                (own if is_own else history).append(item)
        elif item.role in (Role.NOTE, Role.STORY) or (item.role is Role.RULE and use is Use.APPLIED):
            words.append(item)
    words = words[:MOST_IN_WORDS]
    history.sort(key=lambda item: "hindsight" not in item.sources)
    return [*own[: MOST_CARDS - len(words)], *words, *history][:MOST_CARDS]


def _results(workspace: Workspace, analysis: Analysis) -> Floats:
    rate, idea = analysis.base_rate, analysis.hypothesis
    if rate is None or idea.setup is None:
        return np.empty(0)
    rows = joined(index_of(workspace.store).of(idea.plan.side, idea.setup))
    results: Floats = rows["r"][np.isin(rows["number"], np.asarray(rate.members))]
    return results


def remembered(workspace: Workspace, analysis: Analysis) -> Remembered:
    """The memories behind a hypothesis, with the part that each played."""
    parts = parts_played(workspace, analysis)
    first = _foremost(analysis, parts)

    def card(item: Recalled) -> Card:
        is_drawn = item in first and item.memory.kind is MemoryKind.OUTCOME
        return Card(item, parts[item.memory.id], chart_of(workspace, item.memory, analysis) if is_drawn else None)

    return Remembered(
        cards=list(map(card, first)),
        others=[card(item) for item in analysis.recall.memories if item not in first],
        results=_results(workspace, analysis),
        effect=effect_of_record(analysis),
    )


def mark_record_wrong(workspace: Workspace, analysis: Analysis, reason: str) -> None:
    """Keeps the whole record of the hypothesis's setup out of every decision. Refused without a reason."""
    store, idea = workspace.store, analysis.hypothesis
    assert idea.setup
    reason = workspace.own_words(reason, "reason")
    ended = joined(index_of(store).of(idea.plan.side, idea.setup))["known_on"]
    first_day = ended.min().item() if len(ended) else analysis.snapshot.day
    with store.write():
        record = whole_records.memory_of(store, idea.plan.side, idea.setup, first_day)
        corrections.set_status(store, record, MemoryStatus.WRONG, reason, workspace.now())
