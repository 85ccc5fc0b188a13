"""The plans that code builds for an analyst to choose from."""

import math
from dataclasses import dataclass, field, replace
from decimal import Decimal

from core.base.money import rounded
from core.base.side import Side
from core.market.candles import Candle
from core.market.instruments import Instrument
from core.technicals.definitions import Definition, ExitPlan
from core.timeline import Snapshot
from core.trading.contracts import Contract, contract_for, obstacle
from core.trading.tactics import Tactics, levels_in_words

STYLES = {"swing": ExitPlan(1.5, 3.0, 10), "quick": ExitPlan(1.0, 2.0, 5), "wide": ExitPlan(2.0, 4.0, 15)}
FURTHEST_LEVEL = Decimal("0.9")  # of the close
OWN = "own"  # the style of the plan that comes with one of the trader's setups


@dataclass(frozen=True)
class Plan:
    symbol: str
    style: str
    side: Side
    contract: Contract
    entry: Decimal  # the last close, standing in for the next open
    stop: Decimal
    target: Decimal | None
    hold: int
    obstacle: str | None
    tactics: Tactics = field(default_factory=Tactics)

    def __str__(self) -> str:
        return ", ".join([levels_in_words(self.stop, self.target), *self.tactics.in_words(self.entry)])

    @property
    def id(self) -> str:
        return f"{self.side}-{self.style}"

    @property
    def risk(self) -> Decimal:
        """For one share or unit."""
        return abs(self.entry - self.stop)

    @property
    def reward_to_risk(self) -> float:
        """Infinite with no target."""
        return float(abs(self.target - self.entry) / self.risk) if self.target else math.inf


def styles_for(snapshot: Snapshot, side: Side) -> dict[str, ExitPlan]:
    """The exit plans to choose from. A setup of the trader's own brings the only one."""
    setup = snapshot.leading(side)
    return {OWN: setup.plan} if setup and setup.is_saved else STYLES


def exit_plan_of(setup: Definition | None, hold: int) -> ExitPlan:
    """That of a replayed trade: its setup's if that is the trader's own, or else the style with this holding time."""
    return setup.plan if setup and setup.is_saved else next(each for each in STYLES.values() if each.hold == hold)


def build(snapshot: Snapshot, side: Side, style: str) -> Plan:
    instrument, day, close = snapshot.instrument, snapshot.day, snapshot.close
    tick = instrument.tick(day, close)

    def level(atrs: float, direction: int) -> Decimal:
        # Flat or wild prices must still give levels that are apart from the close and above zero.
        distance = min(max(Decimal(atrs * snapshot["atr_14"]), 2 * tick), close * FURTHEST_LEVEL)
        on_grid = rounded(close + direction * distance, tick)
        return on_grid if on_grid > 0 and direction * (on_grid - close) > 0 else close + direction * close / 2

    exits = styles_for(snapshot, side)[style]
    return Plan(
        instrument.symbol,
        style,
        side,
        contract_for(instrument, side, day),
        close,
        level(exits.stop, -side.sign),
        level(exits.target, side.sign) if exits.target else None,
        exits.hold,
        obstacle(instrument, side, day),
        Tactics(trail_atrs=exits.trail, exit_when=exits.exit_when),
    )


def through_etf(plan: Plan, etf: Instrument, candle: Candle) -> Plan:
    """The same plan, at the prices of an ETF that tracks its index."""
    tick = etf.tick(candle.day, candle.close)

    def scaled(level: Decimal) -> Decimal:
        return rounded(level * candle.close / plan.entry, tick)

    return replace(
        plan,
        symbol=etf.symbol,
        contract=contract_for(etf, plan.side, candle.day),
        entry=candle.close,
        stop=min(scaled(plan.stop), candle.close - tick),
        target=plan.target and max(scaled(plan.target), candle.close + tick),
    )
