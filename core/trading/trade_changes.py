"""The record of each correction to a trade, with the trade as it was."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from core.store.connection import Store
from core.trading.trade import Trade
from core.trading.trade_rows import TRADE_JSON


class ChangeKind(StrEnum):
    CORRECTED = "corrected"
    VOIDED = "voided"
    SETTLED_AGAIN = "settled_again"
    KEPT = "kept"  # as it was, though the candles gave another result


@dataclass(frozen=True)
class TradeChange:
    kind: ChangeKind
    reason: str
    other: Trade  # the version that no longer stands: the one before, or the one that the trader declined
    made_at: datetime


def add(store: Store, change: TradeChange) -> None:
    other = TRADE_JSON.dump_json(change.other, exclude_defaults=True).decode()
    row = {"trade_id": change.other.id, "kind": change.kind, "reason": change.reason, "other": other}
    store.insert("trade_changes", row | {"made_at": change.made_at.isoformat()})


def of(store: Store, trade_id: int) -> list[TradeChange]:
    """Oldest first."""
    rows = store.run("SELECT kind, reason, other, made_at FROM trade_changes WHERE trade_id = ? ORDER BY id", trade_id)
    return [
        TradeChange(ChangeKind(kind), reason, TRADE_JSON.validate_json(other), datetime.fromisoformat(at))
        for kind, reason, other, at in rows
    ]
