"""Placing a paper order or a real book's plan, with the record of the decision behind it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace

from core.analysis import Analysis
from core.analyst.hypothesis import Hypothesis, thesis
from core.base.side import Side
from core.desk import choices, memory_effect, order_warnings
from core.loop import analyze
from core.market.instruments import ETFS
from core.memory import rules
from core.memory.thesis import Thesis, insert_trade
from core.paper import heeding, order_checks, settlement
from core.paper.change_checks import Concerns
from core.paper.memory_updates import changing_trades
from core.paper.order_checks import Order
from core.timeline import TooLittleHistory
from core.tradebook import real_plans
from core.trading import books, charges, handling_rows, predictions, rerun, trade_rows
from core.trading.books import Book
from core.trading.entry_rules import NO_CAP
from core.trading.trade import LIVE, Trade, joined_words
from core.whatif import comparison
from core.workspace import Workspace


@dataclass(frozen=True)
class Placed:
    trade: Trade
    is_new: bool  # False if this ticket had been placed already


def _is_about(seen: Analysis, trade: Trade) -> bool:
    symbol = seen.snapshot.symbol
    is_same_day = seen.snapshot.day == trade.decided_on
    return is_same_day and trade.symbol in (symbol, ETFS.get(symbol)) and seen.hypothesis.plan.side is trade.side


def _analysis_for(workspace: Workspace, trade: Trade) -> Analysis | None:
    with suppress(TooLittleHistory):
        now = analyze(workspace, trade.symbol, trade.book, side=trade.side, services=False)
        if now.snapshot.day == trade.decided_on:
            return now
        return analyze(workspace, trade.symbol, as_of=trade.decided_on, side=trade.side, services=False)
    return None


def _advice(hypothesis: Hypothesis) -> dict[str, object]:
    plan = hypothesis.plan
    levels = {"stop": float(plan.stop), "target": plan.target and float(plan.target), "hold": plan.hold}
    return {"verdict": hypothesis.verdict, "quantity": hypothesis.size.quantity, **levels}


def _records(workspace: Workspace, trade: Trade, analysis: Analysis | None, reason: str) -> dict[str, str]:
    action = {
        "placed_at": workspace.now().isoformat(),
        "quantity": trade.quantity,
        "stop": float(trade.stop or 0),
        "target": trade.target and float(trade.target),
        "hold": trade.hold,
        "tactics": trade.tactics.in_words(trade.reference),
        "reason": workspace.own_words(reason, "reason"),
    }
    otherwise = analysis and {
        "advised": _advice(analysis.hypothesis),
        "without_memory": _advice(memory_effect.without_memory(workspace, analysis)),
    }
    return {"action": json.dumps(action), "counterfactual": json.dumps(otherwise)}


def _constraints(
    workspace: Workspace, book: Book, trade: Trade, order: Order, tags: list[str], is_advised: bool
) -> tuple[dict[str, object], Concerns]:
    assert trade.stop
    funds = settlement.funds(workspace, book)
    is_long = trade.side is Side.LONG
    fees = charges.for_order(trade.product, trade.open_cost, trade.seen_through, book.broker, buying=is_long).total
    order_checks.require_cash(trade.blocked + fees, funds.free_cash)
    standing, situation = order_checks.rules_for(workspace, book, trade, abs(trade.cost - trade.stop))
    concerns = order_warnings.concerns_of(
        workspace, book, trade, standing, situation, tags, reason=order.reason, is_advised=is_advised
    )
    rules.refuse(concerns.breaches, order.override)
    caps = (rules.cap(rule, situation) for rule in standing)
    limits = {
        "equity": float(funds.equity),
        "free_cash": float(funds.free_cash),
        "open_risk": float(funds.open_risk),
        "risk_percent": funds.risk_percent,
        "rules": {cap.memory_id: cap.quantity for cap in caps if cap.quantity < NO_CAP},
        "overridden": [breach.memory_id for breach in concerns.breaches],
    }
    return limits, concerns


def _with_words(workspace: Workspace, earlier: Trade, reason: str, tags: list[str]) -> Trade:
    """An order that is sent again makes no second trade, but a new reason or tag is kept."""
    store, reason = workspace.store, workspace.own_words(reason, "reason")
    trade_rows.set_tags(store, earlier.id, {*trade_rows.tags(store, earlier.id), *tags})
    if reason == json.loads(trade_rows.decision(store, earlier.id)["action"])["reason"]:
        return earlier
    return settlement.save(workspace, replace(earlier, note=joined_words(earlier.note, reason)))


def place_scripted(workspace: Workspace, order: Order, book: Book, evidence: Thesis) -> None:
    """A paper order of the demo's sample trader, who asks for no analysis and reads no warning."""
    trade = order_checks.draft(workspace, book, order)
    decision = _records(workspace, trade, None, order.reason)
    with workspace.store.write():
        insert_trade(workspace.store, trade, trade_rows.ticket_of(trade), evidence, decision)


def place(workspace: Workspace, order: Order, book: str = LIVE, *, seen: Analysis | None = None) -> Placed:
    """Places a paper order or, in a real book, a plan that waits for its fill. The same order twice is one trade.

    `seen` is the analysis on the trader's screen: it is kept as the evidence, and the choice as a memory.
    Refused if its levels make no sense, the book lacks the cash, or it breaks a rule without `override`.
    """
    store = workspace.store
    account = books.get(workspace.store, book)
    trade = order_checks.draft(workspace, account, order)
    typed = trade.entry if account.is_tradebook else None
    trade = rerun.as_ordered(replace(trade, entry=None)) if typed else trade
    tags = order_checks.clean_tags(workspace, order.tags)
    shown = seen if seen and _is_about(seen, trade) else None
    analysis = shown or _analysis_for(workspace, trade)
    is_advised = bool(shown and shown.hypothesis.advised)
    decision = _records(workspace, trade, analysis, order.reason)
    confounders = order_checks.confounders_of(workspace, account, trade, tags)
    evidence = thesis(analysis.brief, analysis.hypothesis, confounders) if analysis else None
    is_to_come = order.entry_price is None
    prediction = comparison.predict(workspace, analysis, trade, account.costs) if analysis and is_to_come else None
    with changing_trades(workspace):
        choices.require_same_day(workspace, account, seen)
        settlement.settle(workspace, book)
        earlier = trade_rows.by_ticket(store, account.name, trade_rows.ticket_of(trade))
        if earlier := earlier or real_plans.placed_before(workspace, trade):
            return Placed(_with_words(workspace, earlier, order.reason, tags), is_new=False)
        limits, concerns = _constraints(workspace, books.get(store, book), trade, order, tags, is_advised)
        trade = insert_trade(
            store, trade, trade_rows.ticket_of(trade), evidence, decision | {"constraints": json.dumps(limits)}
        )
        trade_rows.set_tags(store, trade.id, tags, is_from_entry=True)
        handling_rows.add_overrides(store, trade.id, (breach.memory_id for breach in concerns.breaches))
        heeding.went_ahead(workspace, account, concerns, trade.id)
        if account.is_tradebook:
            real_plans.keep_plan(workspace, trade, order.expiry)
        if typed:
            real_plans.type_entry(workspace, trade.id, typed.price, typed.day)
        elif trade.entry:
            settlement.save(workspace, trade)
        # The what-if ignores exit conditions, so it would be unfair to grade it.
        if prediction and not trade.tactics.exit_when:
            predictions.commit(store, trade.id, prediction)
        if shown and shown.standpoint.book:
            choices.record(workspace, account, shown, trade, order.reason, overrode=bool(concerns.breaches))
        settlement.settle(workspace, book)
        return Placed(trade_rows.get(store, trade.id), is_new=True)
