"""What the candles say of a book's positions: how each stood on every day, and how often its share could be chased."""

from typing import Any

import numpy as np
import pandas as pd
import talib

from core.base.grouping import counting_up
from core.habits import against_chance
from core.habits.definition import TOO_FEW, Often
from core.market import series
from core.market.candles import Candles, Floats
from core.store.connection import Store
from core.trading import chasing

DAYS_BELOW = 10**6  # so that a position and a day make one number that sorts
CANDLES_BEFORE = 60  # before a book's first entry, from which its shares' ordinary days are counted
KINDS = {"position": "i8", "day": "M8[s]", "age": "i8", "close": "f8"}


def _keys(rows: pd.DataFrame, day: str) -> np.ndarray:
    return np.asarray(rows["position"].to_numpy() * DAYS_BELOW + rows[day].to_numpy("M8[D]").view("i8"))


def _days_held(store: Store, positions: pd.DataFrame, last_day: pd.Timestamp) -> pd.DataFrame:
    ids, entered = positions.index.to_numpy(), positions["entry_date"].to_numpy("M8[D]")
    left = positions["exit_date"].fillna(last_day).to_numpy("M8[D]")
    found = [[np.empty(0, kind) for kind in KINDS.values()]]
    for symbol, its in positions.groupby("traded_as", observed=True).indices.items():
        candles = series.cached(store, str(symbol))
        first, after = (np.searchsorted(candles.days, days[its], side="right") for days in (entered, left))
        lengths = np.where(first > 0, after - first, 0)
        ages = counting_up(lengths)
        at = np.repeat(first, lengths) + ages
        found.append([np.repeat(ids[its], lengths), candles.days[at], ages + 1, candles.close[at]])
    return pd.DataFrame(dict(zip(KINDS, map(np.concatenate, zip(*found, strict=True)), strict=True)))


def day_by_day(store: Store, positions: pd.DataFrame, entries: pd.DataFrame, sales: pd.DataFrame) -> pd.DataFrame:
    """A row for each position on each `day` after its first: its `age`, and whether it `is_up` and `is_sold`.

    It is up if its sale that day, or else the close, is beyond its mean purchase price. Those with no candles are left
    out, and so are the days after the book's last fill, of which nothing is known.
    """
    days = _days_held(store, positions, positions["last_fill"].max())
    keys = _keys(days, "day")
    bought = entries[["position", "entry_date", "entered", "entry_price"]].sort_values(["position", "entry_date"])
    shares = bought["entered"] / bought["entry_price"]
    mean_prices = bought["entered"].groupby(bought["position"]).cumsum() / shares.groupby(bought["position"]).cumsum()
    paid = mean_prices.to_numpy()[np.searchsorted(_keys(bought, "entry_date"), keys) - 1]
    sold_at = sales["price"].groupby(_keys(sales, "day")).mean().reindex(keys).to_numpy()
    price = np.where(np.isnan(sold_at), days["close"], sold_at)
    gain = positions["sign"].reindex(days["position"]).to_numpy() * (price / paid - 1)
    return days.assign(is_up=gain > 0, is_sold=np.isfinite(sold_at))[np.abs(gain) > 1e-9]


def selling_winners(holdings: pd.DataFrame) -> Often | None:
    """Odean's count over the days with a sale: the share sold of the holdings that were up, and of those down.

    One who holds a position at a time has nothing else to sell on those days, so there every day counts.
    """
    counted = holdings[holdings["day"].isin(holdings["day"][holdings["is_sold"]])]
    if (~counted["is_sold"]).sum() < TOO_FEW:
        counted = holdings
    up, down = counted["is_sold"][counted["is_up"]], counted["is_sold"][~counted["is_up"]]
    if not (len(up) and len(down)):
        return None
    # With no loser sold at all, one is supposed, so that there is a ratio.
    by_chance = max(down.sum(), 1) / len(down)
    return Often(seen=up.mean(), by_chance=by_chance, luck=against_chance.luck_of_selling_winners(holdings))


def share_at_a_loss(holdings: pd.DataFrame) -> float:
    """The chance that adding on any day is adding to a loser, whether it is the day or the position that is random."""
    if not len(holdings):
        return 0.5
    is_down = ~holdings["is_up"]
    return float(max(is_down.mean(), is_down.groupby(holdings["position"]).mean().mean()))


def _runs(candles: Candles, sign: int, span: int, start: int) -> Floats:
    """`chasing.atrs_run` for an order at each close from `start` on, with a run of `span` candles."""
    close, atr = candles.close, talib.ATR(candles.high, candles.low, candles.close, 14)
    at = np.arange(start, len(candles))
    gap_at = at - span + chasing.RUN_CANDLES
    with np.errstate(divide="ignore", invalid="ignore"):
        gap = (candles.open[gap_at] - close[gap_at - 1]) / atr[gap_at - 1]
        return np.asarray(np.fmax(sign * gap, sign * (close[at] - close[at - span]) / atr[at - span]))


def odds_of_chasing(store: Store, positions: pd.DataFrame) -> Floats:
    """For each, the share of days in the book's time on which an entry in its share would have been a chase."""
    odds = np.zeros(len(positions))
    if not len(positions):
        return odds
    first, last = positions["ordered_on"].min().date(), positions["ordered_on"].max().date()
    alike: Any = positions.groupby(["traded_as", "sign", "has_plan"], observed=True).indices
    for (symbol, sign, has_plan), its in alike.items():
        candles = series.cached(store, symbol).through(last)
        if len(candles) > chasing.CANDLES_NEEDED:
            start = max(candles.count_through(first) - CANDLES_BEFORE, chasing.CANDLES_NEEDED)
            # A broker's fill comes a day after the last candle that its run is measured on.
            runs = _runs(candles, sign, chasing.RUN_CANDLES + (not has_plan), start)
            odds[its] = (runs > chasing.TOO_FAR).mean()
    return odds
