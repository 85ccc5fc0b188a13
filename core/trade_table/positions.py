"""A row for each position, put together from its lots."""

import numpy as np
import pandas as pd

from core.base.side import Side
from core.market.trading_days import WEEKDAYS_OPEN
from core.trading import positions

SUMMED = ("net_pnl", "gross", "unrealised", "dividends", "charges", "risk")  # no risk is known unless every lot's is
OF_THE_LAST_TO_CLOSE = ["status", "exit", "exit_date", "exit_time", "valued_on"]


def moments(fills: pd.DataFrame) -> np.ndarray:
    """Of each fill, in seconds. With no time, it is the start of its day."""
    return fills["time"].fillna(fills["day"]).to_numpy().astype("M8[s]").view("i8")


def of_lots(lots: pd.DataFrame, fills: pd.DataFrame) -> np.ndarray:
    """Each lot's position. One with no fills, such as a shadow, stands alone."""
    lot, at = lots.index.get_indexer(fills.index), moments(fills)
    is_entry = fills["leg"].to_numpy() == 0
    starts, ends = np.zeros((2, len(lots)), np.int64)
    starts[lot[is_entry]] = at[is_entry]
    np.maximum.at(ends, lot, at)
    columns = positions.Lots(
        ids=lots.index.to_numpy(),
        account=lots["account"].cat.codes.to_numpy(np.int64),
        underlying=lots["symbol"].cat.codes.to_numpy(np.int64),
        contract=lots["contract"].cat.codes.to_numpy(np.int64),
        product=lots["product"].to_numpy(),
        is_long=(lots["side"] == Side.LONG).to_numpy(),
        is_imported=lots["is_imported"].to_numpy(),
        starts=starts,
        ends=np.where(lots["status"] == "closed", ends, positions.NEVER),
    )
    found: np.ndarray = columns.ids.copy()
    found[lot[is_entry]] = positions.of_lots(columns.at(lot[is_entry]))
    return found


def in_order_of_closing(rows: pd.DataFrame) -> pd.DataFrame:
    """With those that have not closed last."""
    moment = rows["exit_time"].fillna(rows["exit_date"])
    return rows.iloc[np.lexsort((rows.index, moment.to_numpy()))]


def with_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    # Ratios of whole paise, so that an R here is exactly the trade's own.
    net, entered, risk = ((rows[name] * 100).round() for name in ("net_pnl", "entered", "risk"))
    in_r = entered / risk
    return rows.assign(
        change=net / entered.where(entered > 1),  # shares that cost nothing are entered at a paisa
        r=net / risk,
        best_r=rows["best"] * in_r,
        worst_r=rows["worst"] * in_r,
    )


def _most_invested(fills: pd.DataFrame) -> "pd.Series[float]":
    """By position, at cost. Money that came out and went in again is counted once."""
    is_exit = fills["leg"].to_numpy() > 0
    changes = pd.Series(np.where(is_exit, -fills["cost"], fills["cost"]), fills["position"].to_numpy())
    in_turn = changes.iloc[np.lexsort((is_exit, moments(fills)))]
    return in_turn.groupby(level=0).cumsum().groupby(level=0).max().round(2)


def of(lots: pd.DataFrame, fills: pd.DataFrame) -> pd.DataFrame:
    """`lots` are in the order of closing. What cannot be added up, such as the setup, is the first lot's."""
    is_first = lots["position"].to_numpy() == lots.index
    rows = lots[is_first].drop(columns="position").assign(lots=1)
    if is_first.all():
        return rows
    lots = lots[lots["position"].isin(lots["position"][~is_first])]
    codes, ids = pd.factorize(lots["position"], sort=True)
    last = lots.drop_duplicates("position", keep="last").set_index("position").loc[ids]
    several = rows.loc[ids].assign(**{name: last[name] for name in OF_THE_LAST_TO_CLOSE}, lots=np.bincount(codes))
    for name in SUMMED:
        several[name] = np.bincount(codes, lots[name]).round(2)
    for name in ("best", "worst"):
        several[name] = np.bincount(codes, lots[name] * lots["entered"]) / np.bincount(codes, lots["entered"])
    several["entered"] = _most_invested(fills[fills["position"].isin(ids)])
    first_entry, last_entry = (each["entry_date"].to_numpy().astype("M8[D]") for each in (several, last))
    waited = np.busday_count(first_entry, last_entry, busdaycal=WEEKDAYS_OPEN)
    several["days_held"] = np.maximum(several["days_held"], waited + last["days_held"])
    return in_order_of_closing(pd.concat([rows.drop(ids), with_ratios(several)]).rename_axis("id"))
