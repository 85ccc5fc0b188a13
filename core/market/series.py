"""Stored candles. Each belongs to an import, and where two imports have a day the newer one shows."""

import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base import garbage
from core.base.caches import by_revision
from core.market.candles import COLUMNS, Candles, Days
from core.market.instruments import DEFAULTS, VIX, Instrument, InstrumentKind
from core.store.connection import Store, upkeep_lock

STAGED_AT_ONCE = 20_000
KEPT_LOADED = 1200  # series of about 150 kB
PUBLISHED = "(import_id NOT IN (SELECT id FROM imports WHERE NOT published))"


@dataclass(frozen=True)
class Series:
    """A stored series. `source` and `imported_at` are those of its newest candle."""

    symbol: str
    first: date
    last: date
    count: int
    source: str
    imported_at: datetime


@dataclass(frozen=True)
class Import:
    id: int
    label: str
    imported_at: datetime
    symbols: int
    candles: int


@dataclass(frozen=True)
class Addition:
    symbol: str
    source: str
    candles: Candles
    all_days: Days  # those of the series once it is added


def symbols(store: Store) -> list[str]:
    """What can be traded, the default instruments first."""
    names = [name for (name,) in store.run("SELECT symbol FROM series WHERE symbol != ? ORDER BY 1", VIX)]
    return [name for name in DEFAULTS if name in names] + [name for name in names if name not in DEFAULTS]


def watchlist(store: Store) -> list[str]:
    return [symbol for (symbol,) in store.run("SELECT symbol FROM watchlist ORDER BY symbol")]


def revision(store: Store, symbol: str) -> str | None:
    """Changes whenever the series does. No two stores have the same one for different candles."""
    token: str | None = store.value("SELECT revision FROM series WHERE symbol = ?", symbol)
    return token


def revision_of_all(store: Store) -> str | None:
    """Changes whenever any series gains or loses a day, or the calendar a holiday."""
    return store.meta("days_revision")


def revisions(store: Store) -> str:
    """Changes whenever any series does, in any way."""
    return str(store.value("SELECT group_concat(revision) FROM series"))


def touch(store: Store, symbol: str) -> None:
    store.run("UPDATE series SET revision = ? WHERE symbol = ?", uuid.uuid4().hex, symbol)


def touch_across(store: Store, day: date) -> None:
    """For a change to the calendar, which concerns every series that spans the day."""
    store.run("UPDATE series SET revision = lower(hex(randomblob(16))) WHERE first < ?1 AND last > ?1", day.isoformat())
    store.set_meta("days_revision", uuid.uuid4().hex)


def any_has(store: Store, day: date) -> bool:
    """Whether any stored series has a candle on the day."""
    sql = f"SELECT 1 FROM candles WHERE symbol IN (SELECT symbol FROM series) AND day = ? AND {PUBLISHED} LIMIT 1"
    return bool(store.value(sql, day.isoformat()))


def instrument(store: Store, symbol: str) -> Instrument:
    lot = store.value("SELECT lot FROM lots WHERE symbol = ?", symbol)
    kind = store.value("SELECT kind FROM instrument_kinds WHERE symbol = ?", symbol)
    listed = store.run("SELECT month, lot FROM listed_lots WHERE symbol = ? ORDER BY month", symbol)
    lots = tuple((date.fromisoformat(month), size) for month, size in listed)
    return Instrument(symbol, lot, kind and InstrumentKind(kind), lots)


def set_kind(store: Store, symbol: str, kind: InstrumentKind) -> None:
    store.run("INSERT OR REPLACE INTO instrument_kinds VALUES (?, ?)", symbol, kind)
    touch(store, symbol)


def note_kinds(store: Store, kinds: Mapping[str, InstrumentKind]) -> None:
    """For symbols whose ISIN shows their kind. What the trader has said of one stands."""
    for symbol, kind in kinds.items():
        if store.run("INSERT OR IGNORE INTO instrument_kinds VALUES (?, ?)", symbol, kind).rowcount:
            touch(store, symbol)


def note_funds(store: Store, symbols: Iterable[str]) -> None:
    note_kinds(store, dict.fromkeys(symbols, InstrumentKind.ETF))


def add_listed_lots(store: Store, symbol: str, by_month: Mapping[date, int]) -> None:
    """From NSE's file. A lot of 0 means that there are no contracts from that month."""
    for month, lot in by_month.items():
        store.run("INSERT OR REPLACE INTO listed_lots VALUES (?, ?, ?)", symbol, month.isoformat(), lot)
    touch(store, symbol)


def set_lot(store: Store, symbol: str, lot: int | None) -> None:
    store.run("DELETE FROM lots WHERE symbol = ?", symbol)
    if lot:
        store.run("INSERT INTO lots VALUES (?, ?)", symbol, lot)
    touch(store, symbol)


def _shown(stored: Iterable[tuple[Any, ...]], names: Sequence[str]) -> list[NDArray[Any]]:
    """Of rows in order of day and import, each day's newest."""
    rows = np.fromiter(stored, [("day", "datetime64[D]"), *((name, "f8") for name in names)])
    is_newest = rows["day"] != np.append(rows["day"][1:], np.datetime64("NaT", "D"))
    return [rows[name][is_newest] for name in ("day", *names)]


def columns(store: Store, symbol: str, names: Sequence[str]) -> list[NDArray[Any]]:
    """The days, then each column that is named."""
    sql = f"SELECT {', '.join(['day', *names])} FROM candles WHERE symbol = ? AND {PUBLISHED} ORDER BY day, import_id"
    return _shown(store.run(sql, symbol), names)


def load(store: Store, symbol: str) -> Candles:
    return Candles(*columns(store, symbol, COLUMNS))


def latest(store: Store, symbol: str, through: date, count: int) -> Candles:
    """The last `count` candles up to a day, without reading those before them."""
    sql = f"""SELECT day, {", ".join(COLUMNS)} FROM candles WHERE symbol = ? AND day <= ? AND {PUBLISHED}
              ORDER BY day DESC, import_id DESC"""
    with closing(store.run(sql, symbol, through.isoformat())) as rows:
        newest = [next(of_a_day) for _, of_a_day in islice(groupby(rows, itemgetter(0)), count)]
    return Candles(*_shown(reversed(newest), COLUMNS))


@by_revision(revision, most=KEPT_LOADED)
def cached(store: Store, symbol: str) -> Candles:
    """Like `load`, but shared between callers, who must not change it."""
    return load(store, symbol)


def _origin(store: Store, symbol: str, day: str) -> tuple[str, str]:
    source, imported_at = store.run(
        """SELECT source, imported_at FROM candles JOIN contributions USING (import_id, symbol)
           JOIN imports ON id = import_id WHERE symbol = ? AND day = ? AND published ORDER BY id DESC""",
        symbol,
        day,
    ).fetchone()
    return source, imported_at


def source_on(store: Store, symbol: str, day: date) -> str:
    return _origin(store, symbol, day.isoformat())[0]


def catalogue(store: Store) -> list[Series]:
    found = []
    for symbol, first, last, count in store.rows("SELECT symbol, first, last, count FROM series ORDER BY symbol"):
        source, at = _origin(store, symbol, last)
        days = date.fromisoformat(first), date.fromisoformat(last)
        found.append(Series(symbol, *days, count, source, datetime.fromisoformat(at)))
    return sorted(found, key=lambda stored: stored.symbol not in DEFAULTS)


def span(store: Store) -> tuple[date, date] | None:
    """The first and last day on which anything tradable has a candle."""
    first, last = store.run("SELECT min(first), max(last) FROM series WHERE symbol != ?", VIX).fetchone()
    return (date.fromisoformat(first), date.fromisoformat(last)) if first else None


def spans(store: Store) -> list[tuple[date, date]]:
    """The first and last day of each tradable series."""
    rows = store.run("SELECT first, last FROM series WHERE symbol != ?", VIX)
    return [(date.fromisoformat(first), date.fromisoformat(last)) for first, last in rows]


def trading_days_after(store: Store, day: date, most: int) -> list[date]:
    rows = store.run(
        f"""SELECT DISTINCT day FROM candles WHERE symbol IN (SELECT symbol FROM series WHERE symbol != ?)
            AND day > ? AND {PUBLISHED} ORDER BY day LIMIT ?""",
        VIX,
        day.isoformat(),
        most,
    )
    return [date.fromisoformat(text) for (text,) in rows]


def imports(store: Store) -> list[Import]:
    """Newest first."""
    rows = store.run(
        """SELECT id, label, imported_at, count(*), sum(count) FROM imports JOIN contributions ON import_id = id
           WHERE published GROUP BY id ORDER BY id DESC"""
    )
    return [Import(number, label, datetime.fromisoformat(at), *counts) for number, label, at, *counts in rows]


def first_days_of(store: Store, import_id: int) -> dict[str, date]:
    """The symbols to which a published import added, each with the first day added."""
    rows = store.run(f"SELECT symbol, first FROM contributions WHERE import_id = ? AND {PUBLISHED}", import_id)
    return {symbol: date.fromisoformat(first) for symbol, first in rows}


def _sweep(store: Store) -> None:
    """Deletes, a symbol at a time, what was undone or was staged by an import that died."""
    for import_id, symbol in store.rows(f"SELECT import_id, symbol FROM contributions WHERE NOT {PUBLISHED}"):
        with store.write():
            for table in ("candles", "contributions"):
                store.run(f"DELETE FROM {table} WHERE symbol = ? AND import_id = ?", symbol, import_id)


@contextmanager
def changing(store: Store) -> Iterator[None]:
    """Keeps out other price changes, restores and migrations, while trades go on.

    Take it before any transaction, and never twice: the inner one would sweep away what the outer has staged.
    """
    with upkeep_lock(store.path):
        _sweep(store)
        yield
        _sweep(store)


@garbage.collecting_seldom()
def stage(store: Store, label: str, additions: Sequence[Addition], moment: datetime) -> int:
    """Writes candles that nothing can see yet, in short transactions."""
    with store.write():
        number = store.insert("imports", {"label": label, "imported_at": moment.isoformat(), "published": False})
        for addition in additions:
            values = number, addition.symbol, addition.source, str(addition.candles.day(0)), len(addition.candles)
            store.run("INSERT INTO contributions VALUES (?, ?, ?, ?, ?)", *values)
    rows = chain.from_iterable(
        zip(
            repeat(addition.symbol),
            addition.candles.days.astype(str).tolist(),
            repeat(number),
            *(getattr(addition.candles, name).tolist() for name in COLUMNS),
        )
        for addition in additions
    )
    while batch := list(islice(rows, STAGED_AT_ONCE)):
        with store.write():
            store.insert_values("candles", ("symbol", "day", "import_id", *COLUMNS), batch)
        if len(batch) == STAGED_AT_ONCE:
            time.sleep(0.005)  # SQLite has no queue: a waiting writer gets in only if it finds the lock free
    return number


def _summarise(store: Store, symbol: str, days: Days) -> None:
    store.run("DELETE FROM series WHERE symbol = ?", symbol)
    store.set_meta("days_revision", uuid.uuid4().hex)
    if len(days):
        values = symbol, uuid.uuid4().hex, str(days[0]), str(days[-1]), len(days)
        store.run("INSERT INTO series VALUES (?, ?, ?, ?, ?)", *values)
    else:
        for table in ("actions", "days_without_trading"):
            store.run(f"DELETE FROM {table} WHERE symbol = ?", symbol)


def publish(store: Store, import_id: int, additions: Sequence[Addition]) -> None:
    store.run("UPDATE imports SET published = TRUE WHERE id = ?", import_id)
    for addition in additions:
        _summarise(store, addition.symbol, addition.all_days)


def add(store: Store, by_symbol: Mapping[str, Candles], source: str, moment: datetime) -> None:
    """Stores candles without comparing them with any that are there."""
    with changing(store):
        additions = [
            Addition(symbol, source, candles, np.union1d(load(store, symbol).days, candles.days))
            for symbol, candles in by_symbol.items()
        ]
        import_id = stage(store, source, additions, moment)
        with store.write():
            publish(store, import_id, additions)


def days_without(store: Store, import_id: int) -> dict[str, Days]:
    """What each series that an import touched would have without it."""
    sql = f"SELECT DISTINCT day FROM candles WHERE symbol = ? AND import_id != ? AND {PUBLISHED} ORDER BY day"
    return {
        symbol: np.array([day for (day,) in store.run(sql, symbol, import_id)], "datetime64[D]")
        for symbol in first_days_of(store, import_id)
    }


def withdraw(store: Store, import_id: int, remaining: dict[str, Days]) -> None:
    store.run("UPDATE imports SET published = FALSE WHERE id = ?", import_id)
    for symbol, days in remaining.items():
        _summarise(store, symbol, days)


def remove(store: Store, symbol: str) -> None:
    for table in ("candles", "contributions"):
        store.run(f"DELETE FROM {table} WHERE symbol = ?", symbol)
    _summarise(store, symbol, np.array([], "datetime64[D]"))
