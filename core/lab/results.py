"""An experiment's figures, from its rulings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

import numpy as np

from core.base.clock import ONE_DAY, TRADING_YEAR
from core.lab import daily_pnl, notices, placebo
from core.lab.daily_pnl import Daily, DailyPnl
from core.lab.deciding import Ruling
from core.lab.design import Arm, Design, control_for, member_days, usable
from core.lab.leads import BLOCK
from core.lab.offers import Call, Offer
from core.lab.picks import Picks
from core.lab.verdict import Comparison
from core.market.candles import Days
from core.trade_table import statistics
from core.trading.books import DEFAULT_CAPITAL
from core.trading.market_results import Control
from core.workspace import Workspace


@dataclass(frozen=True)
class Showing:
    """How one arm did. Shares are of the capital, and the placebo's figures are means over its draws."""

    net_r: float | None
    net_return: float
    drawdown: float
    sharpe: float | None
    exposure: float
    trades: float
    charges: float
    abstentions: float
    model_failures: int
    equity: tuple[float, ...]
    running_r: tuple[float, ...]


@dataclass(frozen=True)
class Findings:
    capital: float
    days: tuple[date, ...]
    arms: dict[Arm, Showing]
    whole: Comparison
    parts: tuple[Comparison, ...]  # split at the design's `apart_from` and `cutoff`
    notices: tuple[str, ...]


def _showing(daily: Daily, capital: float, abstentions: float = 0, failures: int = 0) -> Showing:
    equity = capital + daily.gains.cumsum(axis=1)
    before = equity - daily.gains
    returns = daily.gains / np.maximum(before, 1)
    spread = returns.std(axis=1)
    sharpes = returns.mean(axis=1)[spread > 0] / spread[spread > 0] * np.sqrt(TRADING_YEAR)
    return Showing(
        net_r=None if daily.r is None else float(daily.r.sum(axis=1).mean()),
        net_return=float(equity[:, -1].mean() / capital - 1),
        drawdown=float(statistics.drawdown(equity, capital).min(axis=1).mean()),
        sharpe=float(sharpes.mean()) if len(sharpes) else None,
        exposure=float((daily.held / np.maximum(equity, 1)).mean()),
        trades=daily.trades,
        charges=round(daily.charges, 2),
        abstentions=abstentions,
        model_failures=failures,
        equity=tuple(equity.mean(axis=0).round(2).tolist()),
        running_r=() if daily.r is None else tuple(daily.r.mean(axis=0).cumsum().round(3).tolist()),
    )


def _compare(
    dailies: dict[Arm, Daily], rulings: Sequence[Ruling], days: Days, span: slice, design: Design
) -> Comparison:
    r = {arm: daily.r.mean(axis=0)[span] for arm, daily in dailies.items() if daily.r is not None}
    within: list[date] = days[span].tolist()
    rulings = [each for each in rulings if within[0] <= each.day <= within[-1]]
    leads = [(r[Arm.MEMORY_ON] - r[arm]).round(9) for arm in (Arm.MEMORY_OFF, Arm.PLACEBO)]
    block = max([BLOCK, *(each.plan.hold * 3 // 2 for each in design.setups)])
    compared = Comparison.of(within, [(each.day, each.differs) for each in rulings], leads, block)
    return replace(compared, picks=Picks.of(rulings, days[span], block))


def _positions(
    control: Control, signals: Sequence[Offer], calls: dict[Arm, list[Call]], design: Design, days: Days
) -> dict[Arm, list[DailyPnl | None]]:
    """Arms that give a signal the same order share its trade."""
    distinct = defaultdict[str, dict[tuple[int, object], tuple[Offer, Call]]](dict)
    for own in calls.values():
        for at, (signal, call) in enumerate(zip(signals, own, strict=True)):
            if call.quantity:
                distinct[signal.snapshot.symbol][at, call.order] = signal, call
    followed: dict[tuple[int, object], DailyPnl | None] = {}
    for member in control.panel.members:
        orders = distinct[member.instrument.symbol]
        trades = daily_pnl.positions(member, list(orders.values()), control.others, design, days)
        followed.update(zip(orders, trades, strict=True))
    return {arm: [followed.get((at, call.order)) for at, call in enumerate(own)] for arm, own in calls.items()}


def of(workspace: Workspace, design: Design, signals: Sequence[Offer], rulings: Sequence[Ruling]) -> Findings:
    control = control_for(workspace, design)
    members = control.panel.members
    days = np.unique(np.concatenate([usable(each.candles, design).days for each in members]))
    capital = float(DEFAULT_CAPITAL) * len(members)
    decided = [each.calls for each in rulings]
    calls: dict[Arm, list[Call]] = {
        arm: [each[arm] for each in decided] for arm in Arm if arm not in (Arm.PLACEBO, Arm.BUY_AND_HOLD)
    }
    weights = {arm: np.array([[call.quantity > 0 for call in each]], float) for arm, each in calls.items()}
    failures = {arm: sum(bool(call.failure) for call in each) for arm, each in calls.items()}
    calls[Arm.PLACEBO] = list(map(placebo.base, signals, rulings))
    weights[Arm.PLACEBO] = placebo.weights(calls[Arm.PLACEBO], rulings, design.seed)
    held = _positions(control, signals, calls, design, days)
    dailies = {arm: daily_pnl.weighted(held[arm], weights[arm], len(days)) for arm in Arm if arm in calls}
    arms = {
        arm: _showing(daily, capital, float((weights[arm] == 0).sum(axis=1).mean()), failures.get(arm, 0))
        for arm, daily in dailies.items()
    }
    joined = {symbol: own[0].item() for symbol, own in member_days(control, design).items()}
    arms[Arm.BUY_AND_HOLD] = _showing(daily_pnl.held_throughout(members, design, days, joined), capital)
    starts = [day for day in (design.apart_from, design.cutoff and design.cutoff + ONE_DAY) if day]
    cuts = sorted({0, len(days), *days.searchsorted(np.array(starts, "M8[D]")).tolist()})
    spans = [slice(None)]
    if len(cuts) > 2:
        spans += [slice(*ends) for ends in pairwise(cuts)]
    whole, *parts = (_compare(dailies, rulings, days, span, design) for span in spans)
    said = notices.of(design, members, days)
    return Findings(capital, tuple(days.tolist()), arms, whole, tuple(parts), said)
