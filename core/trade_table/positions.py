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


def _closings(rows: pd.DataFrame) -> np.ndarray:
    return rows["exit_time"].fillna(rows["exit_date"]).to_numpy()


def in_order_of_closing(rows: pd.DataFrame) -> pd.DataFrame:
    """With those that have not closed last."""
    return rows.iloc[np.lexsort((rows.index, _closings(rows)))]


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


def _most_invested(fills: pd.DataFrame, ids: np.ndarray) -> np.ndarray:
    """For each of those positions, at cost. Money that came out and went in again is counted once."""
    is_exit, paise = fills["leg"].to_numpy() > 0, (fills["cost"].to_numpy() * 100).round()
    position = pd.Index(ids).get_indexer(pd.Index(fills["position"]))
    turn = np.lexsort((is_exit, moments(fills), position))
    changes, position = np.where(is_exit, -paise, paise)[turn], position[turn]
    totals, most = changes.cumsum(), np.zeros(len(ids))
    starts = np.flatnonzero(np.diff(position, prepend=-1))
    most[position[starts]] = np.maximum.reduceat(totals, starts) - (totals - changes)[starts]
    return most / 100


def of(lots: pd.DataFrame, fills: pd.DataFrame) -> pd.DataFrame:
    """`lots` are in the order of closing. What cannot be added up, such as the setup, is the first lot's."""
    codes, ids = pd.factorize(lots["position"].to_numpy())
    if len(ids) == len(lots):
        return lots.drop(columns="position").assign(lots=1)
    last = np.zeros(len(ids), np.int64)
    np.maximum.at(last, codes, np.arange(len(lots)))
    turn = np.lexsort((ids, _closings(lots)[last]))
    codes, ids, last = np.argsort(turn)[codes], ids[turn], last[turn]
    first, counts = lots.index.get_indexer(pd.Index(ids)), np.bincount(codes)
    columns = {name: lots[name].array.take(last if name in OF_THE_LAST_TO_CLOSE else first) for name in lots.columns}
    del columns["position"]
    rows = pd.DataFrame(columns | {"lots": counts}, pd.Index(ids, name="id"), copy=False)
    several = counts > 1
    for name in SUMMED:
        rows[name] = np.bincount(codes, lots[name]).round(2)
    for name in ("best", "worst"):
        mean = np.bincount(codes, lots[name] * lots["entered"]) / np.bincount(codes, lots["entered"])
        rows[name] = np.where(several, mean, rows[name])
    rows["entered"] = np.where(several, _most_invested(fills, ids), rows["entered"])
    entered_on, days_held = lots["entry_date"].to_numpy().astype("M8[D]"), lots["days_held"].to_numpy()
    first, last = first[several], last[several]
    waited = np.busday_count(entered_on[first], entered_on[last], busdaycal=WEEKDAYS_OPEN)
    rows.loc[several, "days_held"] = np.maximum(days_held[first], waited + days_held[last])
    return rows
