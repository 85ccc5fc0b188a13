"""What the commands print, as JSON and as text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from app.cli.base import core


def _charges_json(charges: core.Charges) -> dict[str, Any]:
    return charges.lines | {"total": charges.total}


def trade_json(trade: core.Trade) -> dict[str, Any]:
    terms = ("id", "book", "symbol", "side", "product", "status", "quantity", "stop", "target", "hold", "contract")
    return {name: getattr(trade, name) for name in terms} | {
        "entry_date": trade.entry and trade.entry.day,
        "entry_price": trade.entry and trade.entry.price,
        "exit_date": trade.exit and trade.exit.day,
        "exit_price": trade.exit_price,
        "exit_reason": trade.exit_reason,
        "ambiguous": trade.ambiguous,
        "unconfirmed": trade.is_unconfirmed,
        "closing_at_next_open": trade.close_from is not None,
        "gross_pnl": trade.gross_pnl,
        "charges": _charges_json(trade.charges),
        "net_pnl": trade.net_pnl,
        "r": trade.r,
        "dividends": trade.dividends,
        "remaining": trade.remaining if trade.is_working else 0,
        "first_stop": trade.first_stop,
        "days_held": trade.days_held,
        "shadow": trade.kind is core.TradeKind.SHADOW,
        "tactics": asdict(trade.tactics) | {"level": trade.reference if trade.tactics.expiry else None},
        "amendments": [asdict(change) for change in trade.amendments],
        "fills": [
            {"date": fill.day, **{name: getattr(fill, name) for name in ("quantity", "price", "value", "reason")}}
            | {"charges": _charges_json(fill.charges)}
            for fill in trade.fills
        ],
        "remark": trade.remark,
        "note": trade.note,
        "setup": trade.setup,
        "contradicted": trade.is_contradicted,
        "cancel_reason": trade.cancel_reason,
        "warnings": [],  # which the command that places, changes or closes it fills in
    }


def estimate_json(estimate: core.Estimate | None) -> dict[str, float | None] | None:
    if estimate is None:
        return None
    is_bounded = math.isfinite(estimate.high - estimate.low)
    return {
        "mean": estimate.mean,
        "low": estimate.low if is_bounded else None,
        "high": estimate.high if is_bounded else None,
    }


def figures_json(of: core.journal.Figures) -> dict[str, Any]:
    estimates = {name: estimate_json(getattr(of, name)) for name in ("won", "mean_net", "mean_r")}
    return vars(of) | estimates | {"thin": of.is_thin}


def base_rate_json(rate: core.BaseRate | None) -> dict[str, Any] | None:
    if rate is None:
        return None
    figures = {
        "count": rate.count,
        "thin": rate.is_thin,
        "won": estimate_json(rate.won),
        "r": estimate_json(rate.mean_r),
        "edge": rate.edge
        and {"count": len(rate.edge.members), "thin": rate.edge.is_thin, **(estimate_json(rate.edge.mean) or {})},
    }
    return figures | {"with_those_set_apart": base_rate_json(rate.with_those_set_apart)}


def ticket_json(ticket: core.Ticket) -> dict[str, Any]:
    terms = {name: getattr(ticket.order, name) for name in ("symbol", "side", "quantity", "stop", "target", "hold")}
    return terms | {"product": ticket.plan.contract.product, "note": ticket.note}


def setups_json(holding: Sequence[core.setups.Definition]) -> list[dict[str, Any]]:
    return [{"name": each.name, "side": each.side} for each in holding]


def event_json(event: core.scan.Event) -> dict[str, Any]:
    return {"id": event.id or None, "date": event.day, "title": event.title, "symbol": event.symbol}


def what_if_json(result: core.WhatIf) -> dict[str, Any]:
    arms = {
        name: {"quantity": arm.quantity, "loss": arm.loss}
        | dict(zip(("p10", "p50", "p90"), arm.fan[:, -1].round(2).tolist(), strict=True))
        for name, arm in (("nothing", result.nothing), ("plan", result.plan), ("test", result.test))
        if arm
    }
    alone = asdict(result.alone) if result.alone else None
    return {"verdict": result.verdict, "filled": result.filled, "alone": alone, "book": arms}


def memory_json(memory: core.Memory) -> dict[str, Any]:
    names = ("id", "kind", "status", "text", "trade_id", "provenance", "symbol", "known_on")
    return {name: getattr(memory, name) for name in names}


def hypothesis_json(hypothesis: core.Hypothesis) -> dict[str, Any]:
    plan = hypothesis.plan
    return {
        "direction": hypothesis.direction,
        "advised": hypothesis.advised,
        "confidence": hypothesis.confidence,
        "setup": hypothesis.setup,
        "side": plan.side,
        "product": plan.contract.product,
        "entry": plan.entry,
        "stop": plan.stop,
        "target": plan.target,
        "hold": plan.hold,
        "quantity": hypothesis.size.quantity,
        "sizing": hypothesis.size.reason,
        "evidence": hypothesis.evidence,
        "points": [asdict(point) for point in hypothesis.points],
        "invalidation": [asdict(condition) for condition in hypothesis.invalidation],
        "risk": hypothesis.risk,
        "cited": hypothesis.cited,
        "applies": {citation.id: citation.applies for citation in hypothesis.citations},
        "analyst": hypothesis.analyst,
        "fallback": hypothesis.fallback,
    }


def analysis_json(analysis: core.Analysis, ticket: core.Ticket) -> dict[str, Any]:
    snapshot, history = analysis.snapshot, analysis.standpoint.history

    return {
        "symbol": snapshot.symbol,
        "as_of": snapshot.day,
        "close": snapshot.close,
        "source": analysis.standpoint.source,
        "stale": analysis.standpoint.is_stale,
        "stages": [asdict(stage) for stage in analysis.stages],
        "indicators": dict(snapshot.indicators),
        "regime": asdict(snapshot.regime),
        "forecast": asdict(analysis.forecast)
        | {"sentiment": snapshot.regime.sentiment, "drivers": asdict(history.drivers()), "caveats": history.caveats()},
        "mood": dict(snapshot.mood),
        "setups_holding": setups_json(snapshot.holding),
        "hindsight": analysis.recall.story.link,
        "memories": [
            {"id": item.memory.id, "source": source, "text": item.memory.text, "role": item.role}
            for item in analysis.recall.memories
            for source in item.sources
        ],
        "base_rate": base_rate_json(analysis.base_rate),
        "hypothesis": hypothesis_json(analysis.hypothesis),
        "ticket": ticket_json(ticket),
    }


def analysis_text(analysis: core.Analysis, ticket: core.Ticket) -> str:
    snapshot, hypothesis, formats = analysis.snapshot, analysis.hypothesis, core.formats
    plan = ticket.plan
    return "\n".join(
        [
            f"{snapshot.symbol} {formats.number(snapshot.close)} as of {formats.day(snapshot.day)}",
            *(f"  {n} {stage.name}: {stage.status}. {stage.reason}" for n, stage in enumerate(analysis.stages, 1)),
            f"{hypothesis.verdict.upper()}, {hypothesis.confidence} confidence",
            *(f"  {line}" for line in hypothesis.evidence),
            f"Best plan: {plan.side} {plan.contract.in_words(ticket.size.quantity)} {plan.way_in}, "
            f"{plan}, {plan.hold} days. "
            f"{ticket.size.reason} {ticket.note}".strip(),
            f"Wrong if {' or '.join(condition.text for condition in hypothesis.invalidation)}.",
            f"Risk: {hypothesis.risk}",
            f"Remembered: {analysis.base_rate or 'nothing like this'}.",
        ]
    )
