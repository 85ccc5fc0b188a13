"""A trade's four decision records, as they were when its order was placed."""

from datetime import datetime
from typing import Any

import core
from app import markup, session
from app.widgets.trades import tables
from core import formats


def _terms(plan: dict[str, Any]) -> str:
    levels = core.paper.levels_in_words(plan["stop"], plan["target"])
    return f"quantity {formats.number(plan['quantity'], 0)}, {levels}, {formats.count(plan['hold'], 'day')}"


def _evidence(trade: core.Trade) -> str:
    thesis = core.paper.thesis_of(session.workspace(), trade)
    if thesis is None:
        return "There were too few candles to describe the market."
    market = f"{thesis.symbol} on {formats.day(trade.decided_on)}: {thesis.setup or 'no setup'}; {thesis.regime}."
    if thesis.analyst is None:
        return f"{market} Rebuilt from candles; nothing was advised."
    advice = f"{'Advised' if thesis.advised else 'Not advised'}, {thesis.confidence} confidence."
    wrong_if = f"Wrong if {', or '.join(condition.text for condition in thesis.invalidation)}."
    return markup.stacked(f"{market} {advice}", *map(markup.phrased, thesis.reasons), wrong_if)


def _constraints(limits: dict[str, Any]) -> str:
    sums = (formats.rupees(limits[name]) for name in ("equity", "free_cash", "open_risk"))
    rules = (
        f"[{rule}] allowed {formats.number(most, 0)}{', which you overrode' if rule in limits['overridden'] else ''}."
        for rule, most in limits["rules"].items()
    )
    money = "Equity {}, free cash {}, {} at risk already.".format(*sums)
    return markup.join(money, f"Risk a trade: {limits['risk_percent']:g}%.", *map(markup.cited, rules))


def _action(action: dict[str, Any]) -> str:
    at = datetime.fromisoformat(action["placed_at"])
    placed = f"Placed on {formats.day(at)} at {at:%H:%M} IST: {', '.join([_terms(action), *action['tactics']])}."
    return markup.join(placed, action["reason"] and markup.exact(f"Your reason: {action['reason']}"))


def _counterfactual(otherwise: dict[str, Any]) -> str:
    said = {"The analyst": otherwise["advised"], "Without memory": otherwise["without_memory"]}
    return " ".join(f"{who}: {plan['verdict']}; {_terms(plan)}." for who, plan in said.items())


def show(trade: core.Trade) -> None:
    workspace = session.workspace()
    records = core.paper.decision_records(workspace, trade)
    rows = {"Evidence": _evidence(trade)}
    for part, describe in (("constraints", _constraints), ("action", _action), ("counterfactual", _counterfactual)):
        if records.get(part):
            rows[part.title()] = describe(records[part])
    if said := core.paper.prediction_for(workspace, trade):
        rows["What-if"] = markup.join(str(said), "" if trade.net_pnl is None else said.grade(trade.net_pnl))
    if found := core.desk.decision_on(workspace, trade):
        memory, other = found
        if memory.status is core.MemoryStatus.ACTIVE:
            rows["Remembered"] = markup.cited(f"[{memory.id}] You {core.teaching.Decision.of(memory).in_short}.")
        if other:
            name = "What you did" if trade.kind is core.TradeKind.SHADOW else "As recommended"
            rows[name] = markup.join(
                markup.link(other.name, "trades", id=other.id), tables.result(other) or other.status
            )
    markup.show(markup.table((markup.quiet(name), value) for name, value in rows.items()))
