"""A plan at one instrument's prices, on one day."""

import math
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np

from core.base import formats
from core.base.money import from_paise, rounded
from core.base.side import Side
from core.market.candles import Candle, Floats
from core.market.instruments import Instrument
from core.technicals.plan import EntryKind, Plan
from core.timeline import Snapshot
from core.trading import levels
from core.trading.contracts import Contract, contract_for, obstacle
from core.trading.levels import Chart, Levels
from core.trading.plan_styles import STYLES, styles_for
from core.trading.tactics import Tactics, levels_in_words


@dataclass(frozen=True)
class PricedPlan:
    symbol: str
    style: str
    side: Side
    contract: Contract
    entry: Decimal  # its level, or else the last close, standing in for the next open
    stop: Decimal
    target: Decimal | None
    hold: int
    obstacle: str | None
    tactics: Tactics = field(default_factory=Tactics)
    first_target: Decimal | None = None
    first_share: float = 0  # of the position, which leaves there

    def tactics_for(self, quantity: int) -> Tactics:
        """With whole lots for the first target. A position too small to part has none."""
        lot = self.contract.lot
        part = math.floor(quantity // lot * self.first_share) * lot
        return self.tactics.with_first_target(self.first_target, part) if self.first_target and part else self.tactics

    def __str__(self) -> str:
        return ", ".join([levels_in_words(self.stop, self.target), *self.tactics_in_words])

    @property
    def way_in(self) -> str:
        """As in "at the next open", or "above 101.50"."""
        if self.tactics.entry is EntryKind.NEXT_OPEN:
            return "at the next open"
        is_above = (self.tactics.entry is EntryKind.STOP) == (self.side is Side.LONG)
        return f"{'above' if is_above else 'below'} {formats.number(self.entry)}"

    @property
    def tactics_in_words(self) -> list[str]:
        said = self.tactics.in_words(self.entry)
        if self.first_target:
            said.append(f"{formats.percent(self.first_share)} out at {formats.number(self.first_target)}")
        return said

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


def _levels(snapshot: Snapshot, side: Side, plan: Plan) -> Levels:
    def in_paise(rupees: Decimal | float | None) -> Floats:
        return np.array([math.nan if rupees is None else float(rupees * 100)])

    tick = snapshot.instrument.tick(snapshot.day, snapshot.close)
    values = {value: in_paise(snapshot.levels.get(value)) for value in plan.values}
    chart = Chart(side, side.sign * in_paise(snapshot.close), in_paise(snapshot["atr_14"]), in_paise(tick), values)
    return levels.of(plan, chart)


def build(snapshot: Snapshot, side: Side, style: str) -> PricedPlan:
    """A plan whose levels cannot be set today gets the usual one's, with an obstacle that says so."""

    def in_rupees(paise: Floats) -> Decimal:
        return from_paise(abs(int(paise[0])))

    instrument, day = snapshot.instrument, snapshot.day
    plan, barred = styles_for(snapshot, side)[style], obstacle(instrument, side, day)
    priced = _levels(snapshot, side, plan)
    if not priced.are_usable[0]:
        barred = barred or f"Its plan cannot be placed today: a level is unknown, or on the wrong side ({plan})."
        plan = STYLES["swing"]
        priced = _levels(snapshot, side, plan)
    first_target = in_rupees(priced.first_target) if np.isfinite(priced.first_target[0]) else None
    return PricedPlan(
        symbol=instrument.symbol,
        style=style,
        side=side,
        contract=contract_for(instrument, side, day),
        entry=in_rupees(priced.entry),
        stop=in_rupees(priced.stop),
        target=in_rupees(priced.target) if plan.target else None,
        hold=plan.hold,
        obstacle=barred,
        tactics=Tactics.of(plan),
        first_target=first_target,
        first_share=plan.first_share,
    )


def through_etf(plan: PricedPlan, etf: Instrument, candle: Candle) -> PricedPlan:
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
        first_target=plan.first_target and max(scaled(plan.first_target), candle.close + tick),
    )
