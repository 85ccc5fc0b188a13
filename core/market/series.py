"""Stored candles, with the source and time of each."""

import uuid
from dataclasses import dataclass
from datetime import date, datetime
from itertools import repeat

import numpy as np

from core import formats
from core.errors import Refusal
from core.market.candles import COLUMNS, Candles
from core.market.instruments import DEFAULTS, VIX
from core.store.connection import Store


@dataclass(frozen=True)
class Series:
    """A stored series. `source` and `imported_at` are those of its newest candle."""

    symbol: str
    first: date
    last: date
    count: int
    source: str
    imported_at: datetime


def symbols(store: Store) -> list[str]:
    """What can be traded, the default instruments first."""
    names = [name for (name,) in store.run("SELECT symbol FROM series WHERE symbol != ? ORDER BY 1", VIX)]
    return [name for name in DEFAULTS if name in names] + [name for name in names if name not in DEFAULTS]


def revision(store: Store, symbol: str) -> str | None:
    """Changes whenever the series does."""
    token: str | None = store.value("SELECT revision FROM series WHERE symbol = ?", symbol)
    return token


def load(store: Store, symbol: str) -> Candles:
    sql = "SELECT day, open, high, low, close, volume FROM candles WHERE symbol = ? ORDER BY day"
    days, *columns = list(zip(*store.run(sql, symbol), strict=True)) or [()] * 6
    return Candles(np.array(days, "datetime64[D]"), *(np.array(column, float) for column in columns))


def source_on(store: Store, symbol: str, day: date) -> str:
    sql = "SELECT source FROM candles JOIN imports ON id = import_id WHERE symbol = ? AND day = ?"
    return str(store.value(sql, symbol, day.isoformat()))


def catalogue(store: Store) -> list[Series]:
    rows = store.run(
        """SELECT s.symbol, first, last, count, source, imported_at
           FROM (SELECT symbol, min(day) first, max(day) last, count(*) count FROM candles GROUP BY 1) s
           JOIN candles c ON c.symbol = s.symbol AND c.day = last JOIN imports ON id = import_id"""
    )
    return [
        Series(name, date.fromisoformat(first), date.fromisoformat(last), count, source, datetime.fromisoformat(at))
        for name, first, last, count, source, at in rows
    ]


def span(store: Store) -> tuple[date, date] | None:
    """The first and last day on which anything tradable has a candle."""
    first, last = store.run(
        """SELECT min((SELECT min(day) FROM candles WHERE symbol = s.symbol)),
                  max((SELECT max(day) FROM candles WHERE symbol = s.symbol))
           FROM series s WHERE symbol != ?""",
        VIX,
    ).fetchone()
    return (date.fromisoformat(first), date.fromisoformat(last)) if first else None


def trading_days_after(store: Store, day: date, most: int) -> list[date]:
    rows = store.run(
        """SELECT DISTINCT day FROM candles
           WHERE symbol IN (SELECT symbol FROM series WHERE symbol != ?) AND day > ? ORDER BY day LIMIT ?""",
        VIX,
        day.isoformat(),
        most,
    )
    return [date.fromisoformat(text) for (text,) in rows]


def add(store: Store, symbol: str, candles: Candles, source: str, moment: datetime) -> int:
    """Stores the days that are new and returns how many. Two sources that disagree are never mixed."""
    with store.write():
        stored = load(store, symbol)
        known = np.isin(candles.days, stored.days)
        ours, theirs = stored[np.isin(stored.days, candles.days)], candles[known]
        differ = ~np.isclose(ours.close, theirs.close, rtol=1e-4, atol=0.011)
        if differ.any():
            row = int(differ.argmax())
            raise Refusal(
                f"{source}: {symbol} closes at {formats.number(theirs.close[row])} on "
                f"{formats.day(ours.day(row))}, but {formats.number(ours.close[row])} is stored. "
                "Import it under another symbol or into another profile."
            )
        new = candles[~known]
        if len(new):
            store.run(
                "INSERT INTO series VALUES (?, ?) ON CONFLICT DO UPDATE SET revision = excluded.revision",
                symbol,
                uuid.uuid4().hex,
            )
            batch = store.insert("imports", {"source": source, "imported_at": moment.isoformat()})
            columns = [getattr(new, name).tolist() for name in COLUMNS]
            rows = zip(repeat(symbol), new.days.astype(str).tolist(), *columns, repeat(batch))
            store.db.conn.executemany("INSERT INTO candles VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    return len(new)
