"""What was known and advised when a trade was decided: its evidence record."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from pydantic import TypeAdapter

from core.base.side import Side
from core.memory.confounders import Confounder
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.regime import Regime
from core.timeline import Snapshot
from core.trading import trade_rows
from core.trading.trade import Trade


class Tripwire(StrEnum):
    CLOSE = "close"  # past a level, against the trade
    TREND = "trend"  # turning against it
    STOP = "stop"


@dataclass(frozen=True)
class Invalidation:
    """Something that would show the idea to be wrong."""

    kind: Tripwire
    level: Decimal | None
    text: str


@dataclass(frozen=True)
class Thesis:
    """For a trade from the trader's history only the market is known, and `analyst` is None."""

    symbol: str  # what was analysed: the index, where an ETF is traded in its place
    close: Decimal
    setup: Setup | None
    regime: Regime
    state: tuple[float, ...]
    atr: float
    p_up: float | None = None
    daily_move: float | None = None
    advised: bool = False
    confidence: str | None = None
    analyst: str | None = None
    reasons: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    invalidation: tuple[Invalidation, ...] = ()
    confounders: tuple[Confounder, ...] = ()

    @classmethod
    def of_market(cls, at: Snapshot, side: Side) -> "Thesis":
        return cls(at.symbol, at.close, at.setups.get(side), at.regime, at.state, at["atr_14"])


_JSON: TypeAdapter[Thesis | None] = TypeAdapter(Thesis | None)


def to_json(thesis: Thesis | None) -> str:
    return _JSON.dump_json(thesis).decode()


def from_json(text: str) -> Thesis | None:
    return _JSON.validate_json(text)


def in_the_light_of(trade: Trade, evidence: Thesis) -> Trade:
    """With the regime of its evidence, and any setup that it lacks."""
    return replace(trade, setup=trade.setup or evidence.setup, regime=evidence.regime)


def insert_trade(
    store: Store, trade: Trade, ticket: str, evidence: Thesis | None, records: Mapping[str, str] | None = None
) -> Trade:
    """Stores a new trade with its evidence, from which it takes its regime and any setup that it lacks."""
    if evidence:
        trade = in_the_light_of(trade, evidence)
    return trade_rows.insert(store, trade, ticket, {"evidence": to_json(evidence), **(records or {})})


def add_evidence(store: Store, trade: Trade, evidence: Thesis) -> None:
    """For a trade made elsewhere, which has no record until its candles are stored."""
    store.run("INSERT OR IGNORE INTO decision_records VALUES (?, 'evidence', ?)", trade.id, to_json(evidence))
