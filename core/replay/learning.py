"""Replayed trades become lessons in two steps: any core can write them out, and one process stores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from core.market.candles import Candles
from core.memory import lessons, thesis
from core.memory.lessons import NewLesson
from core.memory.thesis import Thesis
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.setups import BUILT_IN_NAMES
from core.trading import excursions, trade_rows
from core.trading.trade import Trade
from core.trading.trade_rows import NewTrade


@dataclass(frozen=True)
class Learned:
    """A closed trade and its lesson, as rows that lack only their ids."""

    ticket: str
    setup: Setup | None
    ended_on: date
    trade: NewTrade
    lesson: NewLesson


def written(trade: Trade, evidence: Thesis, candles: Candles) -> Learned:
    ticket = f"{trade.symbol} {trade.decided_on} {trade.side}"
    if evidence.setup not in BUILT_IN_NAMES:  # of which a day has one a side
        ticket += f" {evidence.setup}"
    rows = trade_rows.as_new(trade, ticket, {"evidence": thesis.to_json(evidence)})
    lesson = lessons.of_a_replay(trade, evidence, excursions.excursion(trade, candles))
    return Learned(ticket, evidence.setup, trade.seen_through, rows, lesson)


def keep(store: Store, learned: Sequence[Learned]) -> range:
    """Returns the lessons' numbers. Call inside a transaction."""
    ids = trade_rows.insert_replays(store, [each.trade for each in learned])
    return lessons.add(store, dict(zip(ids, (each.lesson for each in learned), strict=True)))
