"""Which trades show each habit. Every function takes the trade table's `handled` rows, in the order of ordering."""

import numpy as np
import pandas as pd

from core.habits.habit import OVERSIZED, QUICK
from core.market import trading_days
from core.market.candles import Floats, Mask

LEAST_EARLIER = 3  # trades, before any is called larger than usual
SAME_DAY_LOSS = 0.005  # a broker's fills a few paise apart are one purchase, and no averaging down
MUCH_LONGER, LEAST_DAYS_LONGER, LEAST_OF_EACH = 1.5, 2, 3


def _times_usual(amounts: "pd.Series[float]") -> Floats:
    usual = amounts.expanding(LEAST_EARLIER).median().shift()
    return (amounts / usual).to_numpy(float)


def times_usual_size(rows: pd.DataFrame) -> Floats:
    """Its risk over the median of the earlier trades' or, with no stop, its cost over theirs. NaN for the first few."""
    has_stop = rows["planned_risk"].notna().to_numpy()
    by_cost = np.full(len(rows), np.nan)
    for market in np.unique(rows["market"]):  # a future's value says nothing beside a share's, or an option's premium
        is_in_it = (rows["market"] == market).to_numpy()
        by_cost[is_in_it] = _times_usual(rows["entered"][is_in_it])
    by_risk = _times_usual(rows["planned_risk"])
    return np.where(has_stop & (rows["has_plan"].to_numpy() | np.isfinite(by_risk)), by_risk, by_cost)


def is_oversized(times_usual: Floats | float) -> Mask:
    """Rounded, so that exactly one and a half times is not over."""
    return np.asarray(np.round(times_usual, 9) > OVERSIZED)


def cost_of_size(rows: pd.DataFrame, times_usual: Floats) -> Floats:
    """What the same trade at the usual size would have made, less what it did."""
    grows_with_size = (rows["net_pnl"] + rows["dp"]).to_numpy(float)
    cost: Floats = grows_with_size / times_usual - grows_with_size
    return cost


def quick_reentries(rows: pd.DataFrame, holidays: trading_days.Holidays) -> Mask:
    """Only a trade that was ordered earlier can be the loss, which settles the order of things on one day."""
    ordered = trading_days.numbered(rows["ordered_on"].to_numpy("M8[D]"), holidays).tolist()
    is_loss = (rows["net_pnl"] < 0).to_numpy()
    closed = np.zeros(len(rows), np.int64)
    closed[is_loss] = trading_days.numbered(rows["exit_date"].to_numpy("M8[D]")[is_loss], holidays)
    loss_days = set[int]()
    found = []
    for ordered_on, lost, closed_on in zip(ordered, is_loss.tolist(), closed.tolist(), strict=True):
        found.append(not loss_days.isdisjoint(range(ordered_on - QUICK, ordered_on + 1)))
        if lost:
            loss_days.add(closed_on)
    return np.array(found, bool)


def averaged_down(rows: pd.DataFrame) -> Mask:
    """Ordered at a price at which what was already held in that instrument, on that side, stood at a loss."""
    never = np.datetime64("9999-12-31")
    days = (rows[name].to_numpy("M8[D]") for name in ("ordered_on", "entry_date", "exit_date"))
    ordered, entered, left = (np.where(np.isnat(each), never, each).astype(np.int64).tolist() for each in days)
    values = (rows[name].tolist() for name in ("symbol", "sign", "order_price", "entry_price", "entered"))
    symbols, signs, order_prices, entry_prices, costs = values
    has_plan = rows["has_plan"].tolist()
    earlier: dict[tuple[str, int], list[int]] = {}
    found = []
    for at, position in enumerate(zip(symbols, signs, strict=True)):
        still_open = [other for other in earlier.get(position, ()) if left[other] > ordered[at]]
        held = [other for other in still_open if entered[other] <= ordered[at]]
        earlier[position] = [*still_open, at]
        if not held:
            found.append(False)
            continue
        mean_price = sum(costs[other] for other in held) / sum(costs[other] / entry_prices[other] for other in held)
        leeway = SAME_DAY_LOSS if entered[held[0]] == ordered[at] and not has_plan[at] else 1e-9
        found.append(signs[at] * (order_prices[at] / mean_price - 1) < -leeway)
    return np.array(found, bool)


def days_held(rows: pd.DataFrame) -> tuple[float, float] | None:
    """The losers' mean and the winners', if the losers' is much the longer."""
    losers, winners = (rows["days_held"][each] for each in (rows["net_pnl"] < 0, rows["net_pnl"] > 0))
    if min(len(losers), len(winners)) < LEAST_OF_EACH:
        return None
    long, short = float(losers.mean()), float(winners.mean())
    return (long, short) if long >= max(MUCH_LONGER * short, short + LEAST_DAYS_LONGER) else None


def held_losers(rows: pd.DataFrame, winners_days: float) -> Mask:
    """A trade that was left to its plan was held by the plan, and not by the trader."""
    is_own_doing = ~rows["has_plan"] | rows["is_touched"]
    return ((rows["net_pnl"] < 0) & (rows["days_held"] >= MUCH_LONGER * winners_days) & is_own_doing).to_numpy(bool)
