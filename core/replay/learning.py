"""Replayed trades become lessons in two steps: any core can write them out, and one process stores them."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from core.base.clock import ONE_DAY
from core.base.money import from_paise
from core.base.side import Side
from core.memory import confounders, lesson_text, lessons, records, thesis
from core.memory.lessons import NewLesson
from core.memory.outcomes import Outcome
from core.memory.records import MemoryKind, Provenance
from core.memory.similar_rows import LEAST_RISK_IN_ATRS, STATE, NewRow
from core.memory.thesis import Thesis
from core.replay.as_trades import Closed
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.setups import BUILT_IN_NAMES
from core.trading import trade_rows
from core.trading.trade import ExitReason
from core.trading.trade_rows import NewTrade


class Learned(NamedTuple):
    """A closed trade and its lesson, as rows that lack only their ids."""

    ticket: str
    setup: Setup | None
    hold: int
    ended_on: date
    known_on: date
    r: float
    trade: NewTrade
    lesson: NewLesson


def _outcome(trade: Closed, evidence: Thesis) -> Outcome:
    row, entered = trade.row, trade.fills[0].value
    net = row.realised
    return Outcome(
        side=Side(row.side),
        setup=evidence.setup,
        regime=evidence.regime,
        decided_on=trade.decided_on,
        r=net / trade.risk,
        change=net / entered,
        exit_reason=trade.reason,
        days_held=row.days_held,
        unconfirmed=False,
        is_set_apart=confounders.holds_back(evidence.confounders),
        note="",
        net=from_paise(net),
    )


def _precedent(trade: Closed, evidence: Thesis, outcome: Outcome, known_on: date) -> NewRow:
    """As precedent_rows.as_row gives for a trade in a book."""
    row = trade.row
    an_atr = evidence.atr / float(evidence.close) * (trade.fills[0].value / 100)
    return NewRow(
        symbol=row.symbol,
        side=row.side,
        setup=evidence.setup or "",
        decided_on=row.decided_on,
        known_on=known_on.isoformat(),
        provenance="replayed",
        trend=str(evidence.regime.trend),
        volatility=str(evidence.regime.volatility),
        r=row.realised / 100 / max(trade.risk / 100, LEAST_RISK_IN_ATRS * an_atr),
        is_set_apart=int(outcome.is_set_apart),
        gain_in_atrs=(row.realised + trade.charges) / 100 / an_atr if an_atr else 0,
        days_held=row.days_held,
        state=STATE.pack(*evidence.state),
    )


def written(trade: Closed, evidence: Thesis) -> Learned:
    row, setup, regime = trade.row, evidence.setup, evidence.regime
    assert setup
    ticket = f"{evidence.symbol} {row.decided_on} {row.side}"
    if setup not in BUILT_IN_NAMES:  # of which a day has one a side
        ticket += f" {setup}"
    # That a price was the last shows only after its day.
    known_on = trade.left_on + ONE_DAY if trade.reason is ExitReason.LAST_PRICE else trade.left_on
    outcome = _outcome(trade, evidence)
    text = lesson_text.of_a_replay(evidence.symbol, outcome, evidence.confounders)
    memory = records.as_row(
        MemoryKind.OUTCOME, Provenance.REPLAYED, text, outcome, known_on=known_on, symbol=evidence.symbol, regime=regime
    )
    rows = trade_rows.as_new(row, trade.fills, ticket, setup, regime, thesis.to_json(evidence))
    lesson = memory, tuple(_precedent(trade, evidence, outcome, known_on))
    return Learned(ticket, setup, row.hold, trade.left_on, known_on, row.realised / trade.risk, rows, lesson)


def keep(store: Store, learned: Sequence[Learned]) -> range:
    """Returns the lessons' numbers. Call inside a transaction."""
    ids = trade_rows.insert_replays(store, [each.trade for each in learned])
    return lessons.add(store, dict(zip(ids, (each.lesson for each in learned), strict=True)))
