"""What the commands print, as JSON and as text."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from app.cli.base import core


def trade_json(trade: core.Trade) -> dict[str, Any]:
    terms = ("id", "book", "symbol", "side", "product", "status", "quantity", "stop", "target", "hold")
    return {name: getattr(trade, name) for name in terms} | {
        "entry_date": trade.entry and trade.entry.day,
        "entry_price": trade.entry and trade.entry.price,
        "exit_date": trade.exit and trade.exit.day,
        "exit_price": trade.exit and trade.exit.price,
        "exit_reason": trade.exit_reason,
        "ambiguous": trade.ambiguous,
        "unconfirmed": trade.is_unconfirmed,
        "closing_at_next_open": trade.close_from is not None,
        "gross_pnl": trade.gross_pnl,
        "charges": trade.charges.lines | {"total": trade.charges.total},
        "net_pnl": trade.net_pnl,
        "r": trade.r,
        "note": trade.note,
    }


def memory_json(memory: core.Memory) -> dict[str, Any]:
    names = ("id", "kind", "status", "text", "trade_id", "provenance", "symbol", "known_on")
    return {name: getattr(memory, name) for name in names}


def _hypothesis_json(hypothesis: core.Hypothesis) -> dict[str, Any]:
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
        "invalidation": [asdict(condition) for condition in hypothesis.invalidation],
        "risk": hypothesis.risk,
        "cited": hypothesis.cited,
        "applies": {citation.id: citation.applies for citation in hypothesis.citations},
        "analyst": hypothesis.analyst,
        "fallback": hypothesis.fallback,
    }


def analysis_json(analysis: core.Analysis) -> dict[str, Any]:
    snapshot, rate = analysis.snapshot, analysis.base_rate

    def interval(estimate: Any) -> dict[str, float | None]:
        ends = {"low": estimate.low, "high": estimate.high} if estimate.months > 1 else {"low": None, "high": None}
        return {"mean": estimate.mean, **ends}

    return {
        "symbol": snapshot.symbol,
        "as_of": snapshot.day,
        "close": snapshot.close,
        "source": analysis.standpoint.source,
        "stale": analysis.standpoint.is_stale,
        "stages": [asdict(stage) for stage in analysis.stages],
        "indicators": dict(snapshot.indicators),
        "regime": asdict(snapshot.regime),
        "forecast": asdict(analysis.forecast) | {"sentiment": snapshot.regime.sentiment},
        "hindsight": analysis.recall.story.link,
        "memories": [
            {"id": item.memory.id, "source": source, "text": item.memory.text, "role": item.role}
            for item in analysis.recall.memories
            for source in item.sources
        ],
        "base_rate": rate
        and {"count": rate.count, "thin": rate.is_thin, "won": interval(rate.won), "r": interval(rate.mean_r)},
        "hypothesis": _hypothesis_json(analysis.hypothesis),
    }


def analysis_text(analysis: core.Analysis) -> str:
    snapshot, hypothesis, formats = analysis.snapshot, analysis.hypothesis, core.formats
    plan = hypothesis.plan
    return "\n".join(
        [
            f"{snapshot.symbol} {formats.number(snapshot.close)} as of {formats.day(snapshot.day)}",
            *(f"  {n} {stage.name}: {stage.status}. {stage.reason}" for n, stage in enumerate(analysis.stages, 1)),
            f"{hypothesis.verdict.upper()}, {hypothesis.confidence} confidence",
            *(f"  {line}" for line in hypothesis.evidence),
            f"Best plan: {plan.side} {plan.contract.in_words(hypothesis.size.quantity)} at the next open, "
            f"stop {formats.number(plan.stop)}, target {formats.number(plan.target)}, {plan.hold} days. "
            f"{hypothesis.size.reason}",
            f"Wrong if {' or '.join(condition.text for condition in hypothesis.invalidation)}.",
            f"Risk: {hypothesis.risk}",
            f"Remembered: {analysis.base_rate or 'nothing like this'}.",
        ]
    )
