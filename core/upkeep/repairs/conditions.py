"""Stored conditions that were saved under an earlier reading of the language, and that now give other signals."""

import math
from collections.abc import Iterator

from core.base.errors import Refusal
from core.memory import records
from core.memory.rules import Rule
from core.replay import withdrawal
from core.setups import update_notices
from core.store.connection import Store
from core.technicals import conditions, setup_rows
from core.technicals.conditions import chartink, nodes
from core.technicals.conditions.nodes import Call, Node, Operation
from core.trading import trade_queries
from core.trading.trade import TradeKind
from core.workspace import Workspace

REDEFINED = {"cmo": "CMO", "trix": "TRIX", "sar": "the Parabolic SAR", "percent_rank": "the percent rank"}


def _redefined(call: Call, is_chartink: bool) -> str | None:
    """The indicator's name, if these settings give other values than they did."""
    if call.name == "hma" and int(root := math.sqrt(call.numbers[0])) != round(root):
        return "the Hull average"
    if call.name == "stoch_rsi" and call.numbers[1] > 1:
        return "Stochastic RSI"
    if call.name in chartink.CLOUD and not is_chartink:
        return "the Ichimoku cloud"
    if call.name in ("cci", "mfi") and call.parts != (Call((), "hlc3"),):
        return call.name.upper()
    return REDEFINED.get(call.name)


def _is_a_cross_of_longer_bars(node: Node) -> bool:
    if not (isinstance(node, Operation) and node.sign in nodes.CROSSES):
        return False
    return any(nodes.one_bar_before(side) != nodes.at_the_close_before(side) for side in node.parts)


def _what_changed(text: str) -> list[str]:
    """Each a clause. None if it gives the signals that it always gave."""
    try:
        condition = conditions.parse(text)
    except Refusal:
        return ["it can no longer be read, and never holds until you write it again"]
    changes = [] if condition.is_literal else ["some of its words were misread"]
    for node in condition.node.walk():
        if _is_a_cross_of_longer_bars(node):
            changes.append("a cross of weekly or longer bars now holds only on the day that it happens")
        if isinstance(node, Call) and (name := _redefined(node, condition.is_chartink)):
            changes.append(f"{name} is now as on TradingView")
    return changes


def _because(*texts: str) -> str:
    return "; ".join(dict.fromkeys(change for text in texts if text for change in _what_changed(text)))


def _renew_setups(store: Store) -> Iterator[str]:
    for old in setup_rows.current(store):
        if because := _because(old.when, old.plan.exit_when):
            withdrawal.withdraw_setup(store, old)
            new = setup_rows.add(store, old)
            why = f"An update changed its signals: {because}. So it became version {new.version}, with a fresh record."
            update_notices.explain_version(store, new, why)
            yield f"Your setup {old.name} is now version {new.version}, as an update changed its signals: {because}."


def _other_uses(store: Store) -> Iterator[tuple[str, str]]:
    """What else holds a condition and is still in force, each with its text."""
    for memory in records.select(store, "kind = 'rule' AND status = 'active'"):
        yield f"Your rule “{memory.text}”", Rule.of(memory).when
    for symbol, when in store.rows("SELECT symbol, condition FROM alerts"):
        yield f"Your alert on {symbol}", when
    for trade in trade_queries.find(store, kind=TradeKind.PAPER, status=trade_queries.WORKING):
        yield f"The exit condition of trade {trade.id}", trade.tactics.exit_when


def reread(workspace: Workspace) -> None:
    """A setup whose signals change gets a new version, and every change is left as a notice."""
    store = workspace.store
    notices = list(_renew_setups(store))
    for name, text in _other_uses(store):
        if because := _because(text):
            notices.append(f"{name} has changed with an update: {because}. Now: {conditions.stored(text).reading}")
    update_notices.leave(store, notices)
