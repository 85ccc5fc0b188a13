"""Which positions show each way of entering, and how often chance would have it. They come in the order of opening."""

import numpy as np
import pandas as pd

from core.base.grouping import counting_up
from core.habits import against_chance
from core.habits.definition import BEYOND_CHANCE, OVERSIZED, QUICK, TOO_FEW, Often
from core.market import trading_days
from core.market.candles import Floats, Mask
from core.trading.positions import NEVER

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
    found = np.full((len(positions), 3), np.nan)
    for amounts in _measures(positions):
        earlier = amounts.shift().rolling(USUAL_OF, LEAST_EARLIER)
        median = earlier.median()
        nearby = amounts.transform("log").rolling(NEIGHBOURS, 1, center=True).mean().transform("exp")
        limit = too_big(median, earlier.quantile(0.25))
        measured = np.column_stack([amounts / median, limit, amounts / nearby])
        places = positions.index.get_indexer(amounts.index)
        found[places] = np.where(np.isnan(measured), found[places], measured)
    return pd.DataFrame(found, positions.index, ["times_usual", "limit", "times_nearby"])


def _closings(positions: pd.DataFrame) -> pd.DataFrame:
    closed = positions[["closed_at", "exit_date", "result"]][positions["closed_at"].notna()]
    return closed.sort_values("closed_at", kind="stable")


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
    luck = against_chance.luck_of_higher(logs, is_after, positions["ordered_on"].to_numpy())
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
    often = against_chance.against_other_times(
        next_opening - sessions(ends) <= QUICK, last_of_day["result"].to_numpy() < 0
    )
    return sessions(opened) - last_loss <= QUICK, often


def _open_together(entries: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The places of each pair of entries in one position, of which the first had not closed when the second opened."""
    # An order may fill only after what it was to add to has been stopped out, so those with plans go by their share.
    keys = [entries["position"].mask(entries["has_plan"], 0), entries["traded_as"], entries["sign"]]
    group = entries.groupby(keys, observed=True).ngroup().to_numpy()
    turn = np.argsort(group, kind="stable")
    turn = turn[entries["size"].notna().to_numpy()[turn]]
    opened, closed = (entries[name].to_numpy("M8[s]").view("i8") for name in ("opened_at", "closed_at"))
    closed = np.where(entries["closed_at"].isna(), NEVER, closed)
    # Each group's moments are set after those of the group before, so one search serves them all.
    shift = group * 2 * NEVER
    next_one = np.arange(len(turn)) + 1
    later = np.maximum(np.searchsorted((opened + shift)[turn], (closed + shift)[turn]) - next_one, 0)
    return np.repeat(turn, later), turn[np.repeat(next_one, later) + counting_up(later)]


def additions(entries: pd.DataFrame) -> Floats:
    """For each entry: 1 if what was already held stood at a loss at its price, 0 if not, and NaN if nothing was held.

    More at the same price on the same day is the same purchase, and so is NaN too.
    """
    entered_on, ordered_on = entries["entry_date"].to_numpy(), entries["ordered_on"].to_numpy()
    held, added = _open_together(entries)
    has_filled = entered_on[held] <= ordered_on[added]
    held, added = held[has_filled], added[has_filled]
    cost = entries["entered"].to_numpy()[held]
    paid = pd.Series(np.bincount(added, cost, len(entries)), entries.index)
    mean_price = paid / np.bincount(added, cost / entries["entry_price"].to_numpy()[held], len(entries))
    gain = entries["sign"] * (entries["order_price"] / mean_price - 1)
    oldest = np.arange(len(entries))
    np.minimum.at(oldest, added, held)
    leeway = np.where((entered_on[oldest] == ordered_on) & ~entries["has_plan"], SAME_DAY_LOSS, 1e-9)
    return np.where(gain.abs() > leeway, gain < 0, np.nan)


def days_held(positions: pd.DataFrame) -> tuple[float, float] | None:
    """The losers' mean and the winners', open ones included, if the losers' is much the longer."""
    losers, winners = (positions["days_held"][each] for each in (positions["result"] < 0, positions["result"] > 0))
    if min(len(losers), len(winners)) < LEAST_OF_EACH:
        return None
    long, short = float(losers.mean()), float(winners.mean())
    return (long, short) if long >= max(MUCH_LONGER * short, short + LEAST_DAYS_LONGER) else None


def luck_of_holding_losers(positions: pd.DataFrame) -> float:
    ranks = np.asarray(positions["days_held"].rank(), float)
    return against_chance.luck_of_higher(
        ranks, (positions["result"] < 0).to_numpy(), positions["ordered_on"].to_numpy()
    )


def held_losers(positions: pd.DataFrame, winners_days: float) -> Mask:
    is_long = positions["days_held"] >= MUCH_LONGER * winners_days
    return ((positions["result"] < 0) & is_long & positions["is_own_doing"]).to_numpy(bool)
