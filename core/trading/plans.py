"""The plans that code builds for an analyst to choose from."""

from dataclasses import dataclass, replace
from decimal import Decimal

from core.base.money import rounded
from core.base.side import Side
from core.market.candles import Candle
from core.market.instruments import Instrument
from core.timeline import Snapshot
from core.trading.contracts import Contract, contract_for, obstacle

# Stop and target in ATRs from the close, and the most candles to hold.
STYLES = {"swing": (1.5, 3.0, 10), "quick": (1.0, 2.0, 5), "wide": (2.0, 4.0, 15)}


@dataclass(frozen=True)
class Plan:
    symbol: str
    style: str
    side: Side
    contract: Contract
    entry: Decimal  # the last close, standing in for the next open
    stop: Decimal
    target: Decimal
    hold: int
    obstacle: str | None

    @property
    def id(self) -> str:
        return f"{self.side}-{self.style}"

    @property
    def risk(self) -> Decimal:
        """For one share or unit."""
        return abs(self.entry - self.stop)

    @property
    def reward_to_risk(self) -> float:
        return float(abs(self.target - self.entry) / self.risk)


def build(snapshot: Snapshot, side: Side, style: str) -> Plan:
    instrument, day, close = snapshot.instrument, snapshot.day, snapshot.close
    tick = instrument.tick(day, close)

    def level(atrs: float, direction: int) -> Decimal:
        # Flat or wild prices must still give levels that are apart from the close and above zero.
        distance = min(max(Decimal(atrs * snapshot["atr_14"]), 2 * tick), close * Decimal("0.9"))
        on_grid = rounded(close + direction * distance, tick)
        return on_grid if on_grid > 0 and direction * (on_grid - close) > 0 else close + direction * close / 2

    stop, target, hold = STYLES[style]
    levels = level(stop, -side.sign), level(target, side.sign)
    return Plan(
        instrument.symbol,
        style,
        side,
        contract_for(instrument, side, day),
        close,
        *levels,
        hold,
        obstacle(instrument, side, day),
    )


def through_etf(plan: Plan, etf: Instrument, candle: Candle) -> Plan:
    """The same plan, at the prices of an ETF that tracks its index."""
    tick = etf.tick(candle.day, candle.close)
    stop, target = (rounded(level * candle.close / plan.entry, tick) for level in (plan.stop, plan.target))
    return replace(
        plan,
        symbol=etf.symbol,
        contract=contract_for(etf, plan.side, candle.day),
        entry=candle.close,
        stop=min(stop, candle.close - tick),
        target=max(target, candle.close + tick),
    )
