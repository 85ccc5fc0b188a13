"""The rules and warnings that a change or a close meets, and those that the trader's own words bring back."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.habits import memories, warning, wording
from core.habits.definition import HabitKind
from core.habits.warning import HabitWarning
from core.memory import own_words, records, rules
from core.memory.handling_words import cost_or_saved, made_or_lost
from core.memory.records import Memory, MemoryKind
from core.memory.rule_kinds import RuleKind
from core.memory.rules import Breach, Rule
from core.paper import order_checks, settlement
from core.trading import fills, handling, handling_rows, held_handling, trade_rows
from core.trading.books import Book
from core.trading.handling import Act
from core.trading.tactics import Amendment
from core.trading.trade import Trade
from core.workspace import Workspace

DOING = {
    Act.WIDENED_STOP: "This widens the stop.",
    Act.EARLY_EXIT: "This closes it before its plan would.",
    Act.OVERSTAYED: "This stays in past the plan.",
}


@dataclass(frozen=True)
class Concerns:
    """What speaks against an order, a change or a close."""

    warnings: list[HabitWarning] = field(default_factory=list)  # the costliest first
    breaches: list[Breach] = field(default_factory=list)  # any of which refuses it, without an override
    subject: str = ""  # what is asked for: one warning a day is recorded for each
    outcome: Trade | None = None  # the trade as it would stand if the trader went ahead

    @property
    def first_habit(self) -> HabitWarning | None:
        return next((each for each in self.warnings if each.habit), None)


def _standing(workspace: Workspace, book: Book, trade: Trade) -> list[tuple[Memory, RuleKind]]:
    store = workspace.store
    in_force = rules.in_force(store, trade.symbol, workspace.date_in(book), records.set_aside(store))
    typed = ((memory, Rule.of(memory)) for memory in in_force)
    return [(memory, rule.limit.kind) for memory, rule in typed if rule.scope.covers(trade.symbol, trade.side)]


def broken_by_change(workspace: Workspace, book: Book, trade: Trade, amendment: Amendment) -> list[Breach]:
    """The rules that a change would break, measured from the trade with its earlier changes in force."""
    now, standing = fills.amended(trade, date.max), _standing(workspace, book, trade)
    found = [
        Breach.of(rule, why)
        for rule, kind in standing
        if kind.why_change_barred and (why := kind.why_change_barred(now, amendment))
    ]
    on_risk = [rule for rule, kind in standing if kind.caps_risk]
    wider = replace(now, stop=amendment.stop or now.stop)
    if on_risk and wider.open_risk > now.open_risk:
        _, situation = order_checks.rules_for(workspace, book, now, wider.open_risk / wider.remaining)
        found += rules.breaches(on_risk, situation, now.remaining, "Keep the stop nearer")
    return found


def broken_by_close(workspace: Workspace, book: Book, trade: Trade, price: Decimal | None = None) -> list[Breach]:
    """The rules that closing by hand, whole or in part, would break.

    The trader's own `price` at or past the stop or the target is the plan's end, reported before its candle.
    """
    if price is not None and (trade.stop_reached(price) or trade.target_reached(price)):
        return []
    now = fills.amended(trade, date.max)
    return [
        Breach.of(rule, why)
        for rule, kind in _standing(workspace, book, trade)
        if kind.why_close_barred and (why := kind.why_close_barred(now))
    ]


def _warnings(workspace: Workspace, book: Book, repeated: dict[str, str], breaches: list[Breach]) -> list[HabitWarning]:
    if breaches:
        repeated = repeated | {HabitKind.BROKE_RULE: "This breaks one of your rules."}
    if not repeated:
        return []
    return warning.about(memories.that_warn(workspace.store, book.name, workspace.date_in(book)), book.name, repeated)


def of_change(workspace: Workspace, book: Book, trade: Trade, changed: Trade) -> Concerns:
    """`changed` is the trade with one more amendment."""
    breaches = broken_by_change(workspace, book, trade, changed.amendments[-1])
    acts = handling.acts_of_change(*(fills.amended(each, date.max) for each in (trade, changed)))
    repeated: dict[str, str] = {act: DOING[act] for act in acts}
    if acts and trade.entry and trade.gain_at(settlement.last_price(workspace, book, trade)) < 0:
        repeated[HabitKind.HELD_LOSERS] = "This gives a losing trade longer."
    return Concerns(_warnings(workspace, book, repeated, breaches), breaches, f"change {trade.id}", changed)


def of_close(workspace: Workspace, book: Book, trade: Trade, closed: Trade, price: Decimal | None) -> Concerns:
    """`price` is the trader's own. Any other lies between the stop and the target, or the plan would have ended."""
    breaches = broken_by_close(workspace, book, trade, price)
    acts = handling.acts_of_exit(trade, price) if price else (Act.EARLY_EXIT,)
    if held_handling.has_only_a_stop(trade):
        acts = tuple(act for act in acts if act is not Act.EARLY_EXIT)
    repeated: dict[str, str] = {act: DOING[act] for act in acts}
    return Concerns(_warnings(workspace, book, repeated, breaches), breaches, f"close {trade.id}", closed)


def _their_record(workspace: Workspace, trades: list[Trade], today: date) -> tuple[str, bool]:
    """In words, and whether they lost or their handling cost money."""
    net = sum(trade.realised for trade in trades)
    handled = (handling_rows.of(workspace.store, trade.id) for trade in trades)
    cost = sum(price.cost for each in handled if each and (price := each.as_of(today).price))
    those = f"The {len(trades)} trades on which you wrote so" if len(trades) > 1 else f"That {trades[0].symbol} trade"
    changes = f", and changing the plan {cost_or_saved(cost)}" if cost else ""
    return f"{those} {made_or_lost(net)}{changes}.", net < 0 or cost > 0


def _closed_trades(workspace: Workspace, found: tuple[Memory, ...], today: date) -> list[Trade]:
    numbers = dict.fromkeys(memory.trade_id for memory in found if memory.trade_id)
    trades = (trade_rows.get(workspace.store, number) for number in numbers)
    return [trade for trade in trades if trade.is_own and trade.exit and trade.exit.day <= today]


def own_words_warning(workspace: Workspace, book: Book, words: str) -> list[HabitWarning]:
    """One, if the trader wrote much the same in a note, or on trades that went badly. Call outside a transaction."""
    words = workspace.own_words(words, "reason")
    if not words:
        return []
    today = workspace.date_in(book)
    found = own_words.like(workspace.store, workspace.bank, words, today)
    trades = _closed_trades(workspace, found.memories, today)
    record, went_badly = _their_record(workspace, trades, today) if trades else ("", False)
    worth_reading = [
        memory
        for memory in found.memories
        if memory.kind is MemoryKind.NOTE or (went_badly and memory.trade_id in [trade.id for trade in trades])
    ]
    if not worth_reading:
        return []
    best = worth_reading[0]
    when = f"on {formats.day(best.known_on)}" if best.known_on <= today else "in a note"
    written = own_words.of(workspace.store, best).splitlines()
    now = f"You wrote something like this {when}: {' '.join(map(wording.quoted, filter(None, written)))}"
    return [HabitWarning(warning.OWN_WORDS, best.id, now, f"{record} (Found by {found.by}.)".strip())]
