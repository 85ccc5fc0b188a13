"""What the trader wrote on a trade, and which of it is about a habit."""

import json
import re
from datetime import date, datetime

from core.base.clock import IST, ONE_DAY
from core.habits.definition import HabitKind, Words
from core.habits.kinds import KINDS
from core.store.connection import Store
from core.trading import books, handling_rows, trade_rows, trade_words
from core.trading.handling import Act, Handling
from core.trading.tactics import Amendment
from core.trading.trade import ExitReason, Origin, Trade


def _undated(trade: Trade, text: str) -> Words | None:
    return (
        Words(day=trade.exit.day if trade.exit else trade.decided_on, text=text, symbol=trade.symbol) if text else None
    )


def _for_the_order(store: Store, trade: Trade) -> Words | None:
    text = trade_words.for_the_order(store, trade.id)
    if not text:
        return None
    if not books.get(store, trade.book).is_practice:
        placed_at = json.loads(trade_rows.decision(store, trade.id)["action"])["placed_at"]
        return Words(day=datetime.fromisoformat(placed_at).astimezone(IST).date(), text=text)
    is_back_dated = trade.fills[0].origin is not Origin.CANDLE
    return _undated(trade, text) if is_back_dated else Words(day=trade.decided_on, text=text)


def _for_a_change(trade: Trade, changes: list[Amendment]) -> Words | None:
    latest = next((change for change in reversed(changes) if change.reason), None)
    if latest is None:
        return None
    return Words(day=latest.made_on, text=latest.reason) if latest.made_on else _undated(trade, latest.reason)


def _for_the_act(trade: Trade, handling: Handling, act: Act) -> Words | None:
    """The reason for the change, or for the exit by hand, that was this act."""
    days: set[date] = {each.day for each in handling.interventions if act in each.acts}
    changes = [
        change
        for change in trade.amendments
        if change.since - ONE_DAY in days and (change.stop if act is Act.WIDENED_STOP else change.hold)
    ]
    if act is not Act.EARLY_EXIT and (words := _for_a_change(trade, changes)):
        return words
    by_hand = any(fill.reason is ExitReason.MANUAL and fill.day in days for fill in trade.exits)
    return _undated(trade, trade.remark) if by_hand and act is not Act.WIDENED_STOP else None


def _reason(store: Store, trade: Trade, handling: Handling, kind: HabitKind) -> Words | None:
    """What was typed while doing it."""
    if kind.is_handling:
        return _for_the_act(trade, handling, Act(kind))
    if kind is HabitKind.HELD_LOSERS:
        return _for_the_act(trade, handling, Act.OVERSTAYED)
    if kind is HabitKind.SOLD_WINNERS:
        return _for_the_act(trade, handling, Act.EARLY_EXIT)
    if kind is HabitKind.BROKE_RULE:
        constraints = json.loads(trade_rows.decision(store, trade.id).get("constraints", "{}"))
        if not constraints.get("overridden"):
            return _for_a_change(trade, list(trade.amendments)) or _undated(trade, trade.remark)
    return _for_the_order(store, trade)


def _is_about(note: str, kind: HabitKind, tag: str, handling: Handling) -> bool:
    """A note that mentions no habit goes with the trade's handling or, if it had none, with its entry."""
    mentioned = {each for each in KINDS if re.search(rf"\b(?:{KINDS[each].mentions})\b", note, re.IGNORECASE)}
    if kind in mentioned or (tag and tag in note.casefold()):
        return True
    return not mentioned and (kind.is_handling or not handling.acts)


def about(store: Store, kind: HabitKind, tag: str, ids: list[int]) -> Words | None:
    """From the latest of these trades, oldest first, on which the trader wrote about the habit."""
    written = trade_words.on_trades(store, ids)
    for number in filter(written.__contains__, reversed(ids)):
        trade, handling = trade_rows.get(store, number), handling_rows.of(store, number) or Handling()
        if words := _reason(store, trade, handling, kind):
            return words
        if trade.note and _is_about(trade.note, kind, tag, handling):
            return _undated(trade, trade.note)
    return None
