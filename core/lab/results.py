"""An experiment's figures, from its rulings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

import numpy as np

from core.base import formats
from core.base.clock import ONE_DAY, TRADING_YEAR
from core.lab import daily_pnl
from core.lab.daily_pnl import Daily, DailyPnl
from core.lab.deciding import Ruling
from core.lab.design import Arm, Design, control_for, member_days, usable
from core.lab.offers import ArmChoice, Offer
from core.lab.verdict import BLOCK, Comparison, Picks
from core.market.candles import Days, Floats
from core.market.panel import Member
from core.models.forecast import LEAST_HISTORY
from core.trade_table import statistics
from core.trading.books import DEFAULT_CAPITAL
from core.trading.market_control import Control
from core.workspace import Workspace

MOST_JUMPS = 3  # that are told one by one
SLACK = np.timedelta64(10, "D")
ALWAYS_SAID = (
    "Every arm decides on the same signals. Each instrument has a book of {}, and each signal is sized as if that book "
    "were untouched, so sizes do not compound and overlapping trades can pass the Desk's limit for one instrument."
)

DRAWS = 200


def _placebo_order(signal: Offer, ruling: Ruling) -> ArmChoice:
    """What the weights apply to: memory off's trade or, where it passed, the signal at full size."""
    return ruling.off if ruling.off.quantity else replace(signal.off, quantity=signal.off.full)


def placebo_weights(bases: Sequence[ArmChoice], rulings: Sequence[Ruling], seed: int) -> Floats:
    """Memory's changes, dealt out at random. A row for each draw.

    A rule that loses money improves under any veto, and most under a veto of its worse side. So the placebo skips,
    resizes and adds exactly as often as memory did in each side and year, and differs from it only in which signals it
    picks. It keeps memory off's side and plan, even where Groq with memory chose another.
    """
    random = np.random.default_rng([seed, 1])
    drawn = np.zeros((DRAWS, len(rulings)))
    groups: dict[object, list[int]] = defaultdict(list)
    for at, (call, ruling) in enumerate(zip(bases, rulings, strict=True)):
        if call.quantity:
            drawn[:, at] = ruling.on.share / call.share
            groups[call.side, ruling.day.year, bool(ruling.off.quantity)].append(at)
    for members in groups.values():
        drawn[:, members] = random.permuted(drawn[:, members], axis=1)
    return drawn


@dataclass(frozen=True)
class ArmResult:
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
class ExperimentResults:
    capital: float
    days: tuple[date, ...]
    arms: dict[Arm, ArmResult]
    whole: Comparison
    parts: tuple[Comparison, ...]  # split at the design's `apart_from` and `cutoff`
    notices: tuple[str, ...]


def _arm_result(daily: Daily, capital: float, abstentions: float = 0, failures: int = 0) -> ArmResult:
    equity = capital + daily.gains.cumsum(axis=1)
    before = equity - daily.gains
    returns = daily.gains / np.maximum(before, 1)
    spread = returns.std(axis=1)
    sharpes = returns.mean(axis=1)[spread > 0] / spread[spread > 0] * np.sqrt(TRADING_YEAR)
    return ArmResult(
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
    rulings = [ruling for ruling in rulings if within[0] <= ruling.day <= within[-1]]
    leads = [(r[Arm.MEMORY_ON] - r[arm]).round(9) for arm in (Arm.MEMORY_OFF, Arm.PLACEBO)]
    block = max([BLOCK, *(setup.plan.hold * 3 // 2 for setup in design.setups)])
    compared = Comparison.of(within, [(ruling.day, ruling.differs) for ruling in rulings], leads, block)
    return replace(compared, picks=Picks.of(rulings, days[span], block))


def _positions(
    control: Control, signals: Sequence[Offer], calls: dict[Arm, list[ArmChoice]], design: Design, days: Days
) -> dict[Arm, list[DailyPnl | None]]:
    """Arms that give a signal the same order share its trade."""
    distinct = defaultdict[str, dict[tuple[int, object], tuple[Offer, ArmChoice]]](dict)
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


def _on_missing_days(design: Design, members: Sequence[Member]) -> list[str]:
    gaps = [gap for member in members for gap in member.gaps if design.first <= gap.day <= design.last]
    if not gaps:
        return []
    days = formats.count(len({day for gap in gaps for day in gap.days}), "trading day")
    names = formats.some_of(list(dict.fromkeys(gap.symbol for gap in gaps)), 8)
    return [f"Candles are missing on {days}, in {names}. Trades run on over them."]


def _notices(design: Design, members: Sequence[Member], days: Days) -> tuple[str, ...]:
    said = [ALWAYS_SAID.format(formats.rupees(DEFAULT_CAPITAL))]
    spans = {member.instrument.symbol: usable(member.candles, design).days for member in members}
    if partly := [symbol for symbol, own in spans.items() if np.diff(np.r_[days[0], own, days[-1]]).max() > SLACK]:
        names = formats.some_of(partly, 8)
        said.append(
            f"These have prices for only part of the window: {names}. A trade whose prices end closes at the last one."
        )
    if days[0] - np.datetime64(design.first) > SLACK:
        said.append(
            f"It begins on {formats.day(days[0].item())}, once the models have {LEAST_HISTORY} candles to learn from."
        )
    jumps = [jump for member in members for jump in member.jumps if design.first <= jump.day <= design.last]
    meanwhile = "it counts against a trade in full, and earns a trade nothing."
    if len(jumps) <= MOST_JUMPS:
        said += [f"{jump} Until you say on the Data page if it was one, {meanwhile}" for jump in jumps]
    else:
        names = formats.some_of(list(dict.fromkeys(jump.symbol for jump in jumps)), 8)
        said.append(
            f"{len(jumps)} moves look like splits, in {names}. Until you answer for one on the Data page, {meanwhile}"
        )
    said += _on_missing_days(design, members)
    if design.most_traded:
        said.append(
            f"Signals come only from each month's {design.most_traded} most traded shares. All {len(members)} that "
            "ever were among them have a book, so much of the capital lies idle. Buy and hold buys each share "
            "on the day that it joins them."
        )
    if not any(member.dividends for member in members):
        said.append("No dividends are on record, so every return is from price alone.")
    if design.hindsight and not design.groq:
        said.append("Hindsight's recall is shown with each decision, but the built-in analyst uses only the journal.")
    return tuple(said)


def of(workspace: Workspace, design: Design, signals: Sequence[Offer], rulings: Sequence[Ruling]) -> ExperimentResults:
    control = control_for(workspace, design)
    members = control.panel.members
    days = np.unique(np.concatenate([usable(member.candles, design).days for member in members]))
    capital = float(DEFAULT_CAPITAL) * len(members)
    decided = [ruling.calls for ruling in rulings]
    calls: dict[Arm, list[ArmChoice]] = {
        arm: [by_arm[arm] for by_arm in decided] for arm in Arm if arm not in (Arm.PLACEBO, Arm.BUY_AND_HOLD)
    }
    weights = {arm: np.array([[call.quantity > 0 for call in choices]], float) for arm, choices in calls.items()}
    failures = {arm: sum(bool(call.failure) for call in choices) for arm, choices in calls.items()}
    calls[Arm.PLACEBO] = list(map(_placebo_order, signals, rulings))
    weights[Arm.PLACEBO] = placebo_weights(calls[Arm.PLACEBO], rulings, design.seed)
    held = _positions(control, signals, calls, design, days)
    dailies = {arm: daily_pnl.weighted(held[arm], weights[arm], len(days)) for arm in Arm if arm in calls}
    arms = {
        arm: _arm_result(daily, capital, float((weights[arm] == 0).sum(axis=1).mean()), failures.get(arm, 0))
        for arm, daily in dailies.items()
    }
    joined = {symbol: own[0].item() for symbol, own in member_days(control, design).items()}
    arms[Arm.BUY_AND_HOLD] = _arm_result(daily_pnl.held_throughout(members, design, days, joined), capital)
    starts = [day for day in (design.apart_from, design.cutoff and design.cutoff + ONE_DAY) if day]
    cuts = sorted({0, len(days), *days.searchsorted(np.array(starts, "M8[D]")).tolist()})
    spans = [slice(None)]
    if len(cuts) > 2:
        spans += [slice(*ends) for ends in pairwise(cuts)]
    whole, *parts = (_compare(dailies, rulings, days, span, design) for span in spans)
    said = _notices(design, members, days)
    return ExperimentResults(capital, tuple(days.tolist()), arms, whole, tuple(parts), said)
