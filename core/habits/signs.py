"""Which positions show each way of entering, and how often chance would have it. They come in the order of opening."""

import numpy as np
import pandas as pd

from core.habits import evidence
from core.habits.habit_or_chance import BEYOND_CHANCE, OVERSIZED, QUICK, TOO_FEW, Often
from core.market import trading_days
from core.market.candles import Floats, Mask

LEAST_EARLIER = 3  # positions, before any is called larger than usual
USUAL_OF = 50  # the latest positions, since an account grows
UNUSUAL = 3  # times as far above the median as the lower quartile is below it: about one size in forty
NEIGHBOURS = 41  # positions around one, whose sizes it is set beside
CLEARLY_BIGGER = 1.25  # times
SAME_DAY_LOSS = 0.005  # a broker's fills a few paise apart are one purchase, and no averaging down
MUCH_LONGER, LEAST_DAYS_LONGER, LEAST_OF_EACH = 1.5, 2, 3


def _measures(positions: pd.DataFrame) -> list["pd.Series[float]"]:
    """Sizes that can be compared: each market's costs, and then the risks, which count wherever there is one.

    A future's value says nothing beside a share's, or an option's premium.
    """
    costs = [sizes.dropna() for _, sizes in positions["size"].groupby(positions["market"])]
    return [*costs, positions["planned_risk"].dropna()]


def too_big(median: "pd.Series[float] | float", lower_quartile: "pd.Series[float] | float") -> Floats:
    """Times the median. The spread is read from the smaller sizes, which the big ones cannot stretch."""
    return np.asarray(np.maximum(np.divide(median, lower_quartile) ** UNUSUAL, OVERSIZED))


def is_over(times_usual: Floats | float, limit: Floats | float) -> Mask:
    """Rounded, so that exactly the limit is not over it."""
    return np.asarray(np.round(times_usual, 9) > limit)


def sizes(positions: pd.DataFrame) -> pd.DataFrame:
    """Each size as `times_usual` of the earlier ones, the `limit` above which that is unusual, and `times_nearby`.

    The first two are NaN for the first few.
    """
    found = pd.DataFrame(np.nan, positions.index, ["times_usual", "limit", "times_nearby"])
    for amounts in _measures(positions):
        earlier = amounts.shift().rolling(USUAL_OF, LEAST_EARLIER)
        median = earlier.median()
        nearby = amounts.transform("log").rolling(NEIGHBOURS, 1, center=True).mean().transform("exp")
        limit = too_big(median, earlier.quantile(0.25))
        found.update(pd.DataFrame({"times_usual": amounts / median, "limit": limit, "times_nearby": amounts / nearby}))
    return found


def _closings(positions: pd.DataFrame) -> pd.DataFrame:
    return (
        positions[["closed_at", "exit_date", "result"]]
        .dropna(subset="closed_at")
        .sort_values("closed_at", kind="stable")
    )


def follows_a_loss(positions: pd.DataFrame) -> Mask:
    """Whether the last position to close before each was opened had lost."""
    closed = _closings(positions)
    lost = np.concatenate([[False], closed["result"].to_numpy() < 0])
    found: Mask = lost[np.searchsorted(closed["closed_at"].to_numpy(), positions["opened_at"].to_numpy())]
    return found


def bigger_after_a_loss(positions: pd.DataFrame, times_nearby: Floats, is_after: Mask) -> Often | None:
    """The typical size after a loss and at other times. None unless the first is the larger beyond chance."""
    logs = np.log(times_nearby)
    after, otherwise = (logs[chosen & np.isfinite(logs)] for chosen in (is_after, ~is_after))
    if min(len(after), len(otherwise)) < TOO_FEW or after.mean() - otherwise.mean() < np.log(CLEARLY_BIGGER):
        return None
    luck = evidence.luck_of_higher(logs, is_after, positions["ordered_on"].to_numpy())
    if luck >= BEYOND_CHANCE:
        return None
    return Often(seen=np.exp(after.mean()), by_chance=np.exp(otherwise.mean()), luck=luck)


def quick_reentries(positions: pd.DataFrame, holidays: trading_days.Holidays) -> tuple[Mask, Often | None]:
    """Those opened soon after a loss. A busy trader is always soon after something, so wins are the control."""

    def sessions(moments: np.ndarray) -> np.ndarray:
        return trading_days.numbered(moments.astype("M8[D]"), holidays)

    closed, opened = _closings(positions), positions["opened_at"].to_numpy()
    losses = closed["closed_at"][closed["result"] < 0].to_numpy()
    last_loss = np.concatenate([[-np.inf], sessions(losses)])[np.searchsorted(losses, opened)]
    last_of_day = closed.drop_duplicates("exit_date", keep="last")
    ends = last_of_day["closed_at"].to_numpy()
    next_opening = np.concatenate([sessions(opened), [np.inf]])[np.searchsorted(opened, ends, side="right")]
    often = evidence.against_other_times(next_opening - sessions(ends) <= QUICK, last_of_day["result"].to_numpy() < 0)
    return sessions(opened) - last_loss <= QUICK, often


def additions(entries: pd.DataFrame) -> Floats:
    """For each entry: 1 if what was already held stood at a loss at its price, 0 if not, and NaN if nothing was held.

    More at the same price on the same day is the same purchase, and so is NaN too.
    """
    found = np.full(len(entries), np.nan)
    # An order may fill only after what it was to add to has been stopped out, so those with plans go by their share.
    entries = entries.assign(position=entries["position"].mask(entries["has_plan"], 0))
    is_in_several = entries.duplicated(["position", "symbol"], keep=False) & entries["size"].notna()
    groups = entries.groupby(["position", "symbol", "sign"], observed=True).ngroup().tolist()
    opened_at, closed_at, ordered_on, entered_on = (
        (entries[name] - pd.Timestamp(0)).dt.total_seconds().tolist()
        for name in ("opened_at", "closed_at", "ordered_on", "entry_date")
    )
    cost, entry_price, order_price, sign, has_plan = (
        entries[name].tolist() for name in ("entered", "entry_price", "order_price", "sign", "has_plan")
    )
    earlier: dict[int, list[int]] = {}
    for lot in np.flatnonzero(is_in_several).tolist():
        still_open = [other for other in earlier.get(groups[lot], ()) if not closed_at[other] <= opened_at[lot]]
        earlier[groups[lot]] = [*still_open, lot]
        held = [other for other in still_open if entered_on[other] <= ordered_on[lot]]
        if not held:
            continue
        mean_price = sum([cost[other] for other in held]) / sum([cost[other] / entry_price[other] for other in held])
        gain = sign[lot] * (order_price[lot] / mean_price - 1)
        leeway = SAME_DAY_LOSS if entered_on[held[0]] == ordered_on[lot] and not has_plan[lot] else 1e-9
        if abs(gain) > leeway:
            found[lot] = gain < 0
    return found


def days_held(positions: pd.DataFrame) -> tuple[float, float] | None:
    """The losers' mean and the winners', open ones included, if the losers' is much the longer."""
    losers, winners = (positions["days_held"][each] for each in (positions["result"] < 0, positions["result"] > 0))
    if min(len(losers), len(winners)) < LEAST_OF_EACH:
        return None
    long, short = float(losers.mean()), float(winners.mean())
    return (long, short) if long >= max(MUCH_LONGER * short, short + LEAST_DAYS_LONGER) else None


def luck_of_holding_losers(positions: pd.DataFrame) -> float:
    ranks = np.asarray(positions["days_held"].rank(), float)
    return evidence.luck_of_higher(ranks, (positions["result"] < 0).to_numpy(), positions["ordered_on"].to_numpy())


def held_losers(positions: pd.DataFrame, winners_days: float) -> Mask:
    is_long = positions["days_held"] >= MUCH_LONGER * winners_days
    return ((positions["result"] < 0) & is_long & positions["is_own_doing"]).to_numpy(bool)
