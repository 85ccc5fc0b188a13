"""Which lots are one position: one account and one share, from flat to flat."""

import numpy as np
import pandas as pd

from core.trading.trade_columns import PRODUCTS

DAY = 24 * 60 * 60  # moments are in seconds
NEVER = 10**10  # when an open lot ends
TOGETHER = 5 * 60  # the longest wait between the legs of a spread
FUTURES, OPTIONS = PRODUCTS.index("futures"), PRODUCTS.index("options")


def moments(fills: pd.DataFrame) -> np.ndarray:
    """Of each fill. With no time, it is the start of its day."""
    return fills["time"].fillna(fills["day"]).to_numpy().astype("M8[s]").view("i8")


def _spans(lots: pd.DataFrame, fills: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """When each lot started and ended. In a file with no times, a day's purchases are taken to precede its sales."""
    lot = lots.index.get_indexer(fills.index)
    is_entry, at = fills["leg"].to_numpy() == 0, moments(fills)
    is_untimed = fills["time"].isna().to_numpy() & lots["is_imported"].to_numpy()[lot]
    starts, ends = np.zeros(len(lots), int), np.zeros(len(lots), int)
    starts[lot[is_entry]] = at[is_entry]
    np.maximum.at(ends, lot, at + is_untimed * (DAY - 1))
    return starts, np.where((lots["status"] == "closed").to_numpy(), ends, NEVER)


def _kinds(lots: pd.DataFrame) -> np.ndarray:
    """The same number for lots that may be one position. Only a broker's shares and options net long with short."""
    product = lots["product"].to_numpy()
    nets = lots["is_imported"].to_numpy() & (product != FUTURES)
    terms = {
        "account": lots["account"].cat.codes,
        "symbol": lots["symbol"].cat.codes,
        "product": product,
        "contract": np.where(product == OPTIONS, lots["contract"].cat.codes, 0),
        "side": np.where(nets & (product != OPTIONS), -1, lots["side"].cat.codes),
    }
    return pd.DataFrame(terms).groupby(list(terms)).ngroup().to_numpy()


def _join_rolls(lots: pd.DataFrame, starts: np.ndarray, ends: np.ndarray, firsts: np.ndarray) -> None:
    """A future is rolled if another month's is opened on the day that it is closed. `lots` are in turn."""
    kinds, contracts = lots["kind"].to_numpy(), lots["contract"].cat.codes.to_numpy()
    last_to_end: dict[int, int] = {}
    rolled_from: dict[int, int] = {}
    for lot in np.flatnonzero(lots["product"].to_numpy() == FUTURES).tolist():
        before = last_to_end.setdefault(kinds[lot], lot)
        is_rolled = contracts[lot] != contracts[before] and starts[lot] // DAY == ends[before] // DAY
        if firsts[lot] == lot and is_rolled:
            rolled_from[lot] = firsts[before]
        firsts[lot] = rolled_from.get(firsts[lot], firsts[lot])
        if ends[lot] >= ends[before]:
            last_to_end[kinds[lot]] = lot


def _join_legs(lots: pd.DataFrame, starts: np.ndarray, ends: np.ndarray, firsts: np.ndarray) -> None:
    """An option joins one on the same underlying that was opened just before it, and is still held."""
    options = np.flatnonzero(lots["product"].to_numpy() == OPTIONS)
    leg_ends = np.zeros(len(lots), int)
    np.maximum.at(leg_ends, firsts[options], ends[options])
    legs = options[firsts[options] == options]
    accounts, symbols = lots["account"].cat.codes.to_numpy(), lots["symbol"].cat.codes.to_numpy()
    latest: dict[tuple[int, int], int] = {}
    joined = np.arange(len(lots))
    for leg in legs[np.lexsort((lots.index[legs], starts[legs]))].tolist():
        underlying = accounts[leg], symbols[leg]
        first = latest.setdefault(underlying, leg)
        if starts[leg] - starts[first] <= TOGETHER and starts[leg] < leg_ends[first]:
            joined[leg] = first
        else:
            latest[underlying] = leg
    firsts[:] = joined[firsts]


def of_lots(lots: pd.DataFrame, fills: pd.DataFrame) -> np.ndarray:
    """Each lot's position, which is the id of its first lot. One with no fills, such as a shadow, stands alone."""
    positions = lots.index.to_numpy().copy()
    entered = np.flatnonzero(lots.index.isin(fills.index) & (lots["status"] != "cancelled").to_numpy())
    if not len(entered):
        return positions
    starts, ends = _spans(lots, fills)
    kinds = _kinds(lots)
    turn = entered[np.lexsort((positions[entered], starts[entered], kinds[entered]))]
    starts, ends, kinds = starts[turn], ends[turn], kinds[turn]
    # Each kind's moments are set after those of the kind before, so one running maximum serves them all.
    shift = kinds * 2 * NEVER
    held_until = np.maximum.accumulate(np.maximum(ends, starts + 1) + shift)
    is_first = np.concatenate([[True], (starts + shift)[1:] >= held_until[:-1]])
    firsts = np.flatnonzero(is_first)[is_first.cumsum() - 1]
    if (lots["contract"] != "").any():
        in_turn = lots.iloc[turn].assign(kind=kinds)
        _join_rolls(in_turn, starts, ends, firsts)
        _join_legs(in_turn, starts, ends, firsts)
    positions[turn] = positions[turn][firsts]
    return positions
