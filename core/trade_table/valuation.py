"""What the shares that are still held have made so far."""

from datetime import date

import numpy as np
import pandas as pd

from core.base.clock import ONE_DAY
from core.market import overnight_jumps, series
from core.market.candles import Candles
from core.store.connection import Store
from core.trade_table.positions import moments
from core.trading import excursions, positions


def _last_close(store: Store, candles: Candles, symbol: str, entered: date) -> tuple[date, float] | None:
    """None with no candle since the entry. A jump that may be a split, and all after it, is passed over."""
    if not len(candles):
        return None
    jumps = (jump.day for jump in overnight_jumps.jumps_in(store, symbol) if jump.day > entered)
    last = candles.count_through(next(jumps, date.max) - ONE_DAY) - 1
    return (candles.day(last), float(candles.close[last])) if last >= 0 and candles.day(last) >= entered else None


def _last_fills(lots: pd.DataFrame, fills: pd.DataFrame) -> dict[tuple[str, str], tuple[date, float]]:
    """The day and price of each symbol's and contract's. A bonus, and an option that lapsed, have no price."""
    priced = fills[fills["value"] > 0.01]
    in_turn = priced[["day", "price"]].iloc[np.argsort(moments(priced), kind="stable")]
    latest = in_turn.join(lots[["symbol", "contract"]]).drop_duplicates(["symbol", "contract"], keep="last")
    return {(symbol, contract): (day.date(), price) for day, price, symbol, contract in latest.to_numpy()}


def of_open_lots(store: Store, lots: pd.DataFrame, fills: pd.DataFrame, through: date) -> pd.DataFrame:
    """For each open lot: `unrealised`, at its last close or else its last fill, and the day that it is `valued_on`."""
    is_held = (lots["status"] == "open") & ~lots["is_shadow"]
    if not is_held.any():
        return pd.DataFrame({"unrealised": np.array([], float), "valued_on": np.array([], "M8[D]")}, lots.index[:0])
    held = lots.loc[is_held, ["symbol", "contract", "product", "side", "entry_date", "decided_on", "anchor"]]
    own = fills[fills.index.isin(held.index)]
    held = held.join(own[["quantity", "cost"]].mul(np.where(own["leg"] == 0, 1, -1), axis=0).groupby("id").sum())
    last_fills = _last_fills(lots, fills[fills["day"] >= held["entry_date"].min()])
    markets = {symbol: series.cached(store, symbol).through(through) for symbol in held["symbol"].unique()}
    gains, days = [], []
    for symbol, contract, product, side, entered, decided_on, anchor, quantity, cost in held.to_numpy():
        day, price = last_fills.get((symbol, contract), (entered.date(), cost / quantity))
        candles = markets[symbol]
        close = None if product == positions.OPTIONS else _last_close(store, candles, symbol, entered.date())
        if close and (close[0] >= day or close[0] < candles.day(-1)):
            scale = excursions.scale_at(None if np.isnan(anchor) else anchor, decided_on.date(), candles)
            day, price = close[0], round(close[1] * scale, 2)
        gains.append(round((price * quantity - cost) * (1 if side == "long" else -1), 2))
        days.append(day)
    return pd.DataFrame({"unrealised": np.array(gains, float), "valued_on": np.array(days, "M8[D]")}, held.index)
