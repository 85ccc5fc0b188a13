"""The trader's rules on handling a trade: moving its stop, holding it longer and closing it by hand."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.memory import records, rules
from core.memory.records import Memory
from core.memory.rule_kinds import Limit
from core.memory.rules import Breach, Rule
from core.paper import order_checks
from core.trading import fills
from core.trading.books import Book
from core.trading.tactics import Amendment
from core.trading.trade import Trade
from core.workspace import Workspace


def _standing(workspace: Workspace, book: Book, trade: Trade, *limits: Limit) -> list[Memory]:
    store = workspace.store
    in_force = rules.in_force(store, trade.symbol, workspace.date_in(book), records.set_aside(store))
    typed = ((memory, Rule.of(memory)) for memory in in_force)
    return [memory for memory, rule in typed if rule.limit in limits and rule.scope.covers(trade.symbol, trade.side)]


def _over_risk(workspace: Workspace, book: Book, now: Trade, stop: Decimal) -> list[Breach]:
    wider = replace(now, stop=stop)
    on_risk = _standing(workspace, book, now, Limit.RISK_PERCENT, Limit.RISK_RUPEES)
    if not on_risk or wider.open_risk <= now.open_risk:
        return []
    _, situation = order_checks.rules_for(workspace, book, now, wider.open_risk / wider.remaining)
    return rules.breaches(on_risk, situation, now.remaining, "Keep the stop nearer")


def broken_by_change(workspace: Workspace, book: Book, trade: Trade, amendment: Amendment) -> list[Breach]:
    """The rules that a change would break, measured from the trade with its earlier changes in force."""
    now = fills.amended(trade, date.max)
    found = []
    if amendment.stop and now.stop and now.side.sign * (amendment.stop - now.stop) < 0:
        why = f"This moves it from {formats.number(now.stop)} to {formats.number(amendment.stop)}."
        found += [Breach.of(rule, why) for rule in _standing(workspace, book, trade, Limit.NO_WIDENING)]
    if amendment.hold and 0 < now.hold < amendment.hold:
        why = f"This takes it from {now.hold} to {amendment.hold} trading days."
        found += [Breach.of(rule, why) for rule in _standing(workspace, book, trade, Limit.NO_EXTENDING)]
    if amendment.stop:
        found += _over_risk(workspace, book, now, amendment.stop)
    return found


def broken_by_close(workspace: Workspace, book: Book, trade: Trade, price: Decimal | None = None) -> list[Breach]:
    """The rules that closing by hand, whole or in part, would break.

    The trader's own `price` at or past the stop or the target is the plan's end, reported before its candle.
    """
    now = fills.amended(trade, date.max)
    if not (now.stop and now.hold):
        return []
    if price is not None and (trade.stop_reached(price) or trade.target_reached(price)):
        return []
    levels = f"its stop at {formats.number(now.stop)}"
    if now.target:
        levels += f" or its target at {formats.number(now.target)}"
    left = formats.count(max(now.hold - now.days_held, 1), "more trading day")
    why = f"This trade runs until {levels}, for at most {left}."
    return [Breach.of(rule, why) for rule in _standing(workspace, book, trade, Limit.NO_EARLY_EXIT)]
