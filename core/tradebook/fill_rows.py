"""A broker's files and fills in the store. Fills are kept as they came, to be matched with a later file's."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime

from core.base.money import from_paise, to_paise
from core.store.connection import Row, Store, marks
from core.tradebook import contract_names
from core.tradebook.broker_fills import BrokerFill, Naming, Place
from core.trading.charges import Charges

AS_THEY_ARE = (
    "key",
    "symbol",
    "quantity",
    "trade_id",
    "order_id",
    "exchange",
    "sequence",
    "account",
    "file_id",
    "own_row",
)
# A fill that an earlier file had is kept apart, and counts only if that file is undone.
COUNTED, REPEATED = TABLES = "broker_fills", "broker_repeats"
NAMING = ", ".join(Naming._fields)


@dataclass(frozen=True)
class BookFile:
    """One file's fills in one account. Of a file that an earlier release imported, only the name is known."""

    name: str
    broker: str = ""  # or, for a layout that is not known, a checksum of its headings
    client: str = ""  # a checksum of the client id, which is itself not kept
    digest: str = ""  # of its fills
    account: str = ""
    id: int = 0


def files(store: Store, book: str) -> list[BookFile]:
    """In the order of their import."""
    sql = "SELECT name, broker, client, digest, account, id FROM broker_files WHERE book = ? ORDER BY id"
    return [BookFile(*row) for row in store.run(sql, book)]


def add_file(store: Store, book: str, file: BookFile) -> BookFile:
    return replace(file, id=store.insert("broker_files", asdict(file) | {"id": None, "book": book}))


def remove_file(store: Store, file: BookFile) -> None:
    """With its fills."""
    store.run("DELETE FROM broker_fills WHERE file_id = ?", file.id)
    store.run("DELETE FROM broker_repeats WHERE file_id = ?", file.id)
    store.run("DELETE FROM broker_files WHERE id = ?", file.id)


def set_account(store: Store, file: BookFile, account: str) -> None:
    """With its fills."""
    store.run("UPDATE broker_fills SET account = ? WHERE file_id = ?", account, file.id)
    store.run("UPDATE broker_repeats SET account = ? WHERE file_id = ?", account, file.id)
    store.run("UPDATE broker_files SET account = ? WHERE id = ?", account, file.id)


def _charges_json(fill: BrokerFill) -> str | None:
    """An STT that the file did not give is null."""
    if fill.charges is None:
        return None
    return json.dumps(fill.charges.in_paise | ({"stt": None} if fill.lacks_stt else {}))


def _fill(row: Row) -> BrokerFill:
    lines = json.loads(row["charges"] or "{}")
    return BrokerFill(
        **{name: row[name] for name in AS_THEY_ARE},
        naming=Naming(row["name"], row["company"], row["isin"], bool(row["is_code"]), row["code"]),
        place=Place(row["file"], row["file_row"]),
        derivative=contract_names.stored(row["contract"], row["expiry"]),
        moment=datetime.fromisoformat(row["moment"]),
        is_purchase=bool(row["is_purchase"]),
        value=from_paise(row["value"]),
        is_whole_order=bool(row["is_whole_order"]),
        charges=row["charges"] and Charges.from_paise({name: paise or 0 for name, paise in lines.items()}),
        lacks_stt=lines.get("stt", 0) is None,
    )


def load(store: Store, book: str, symbol: str) -> list[BrokerFill]:
    return list(map(_fill, store.rows("SELECT * FROM broker_fills WHERE book = ? AND symbol = ?", book, symbol)))


def load_repeats(store: Store, book: str, symbol: str) -> list[BrokerFill]:
    return list(map(_fill, store.rows("SELECT * FROM broker_repeats WHERE book = ? AND symbol = ?", book, symbol)))


def of_account(store: Store, book: str, account: str) -> list[BrokerFill]:
    return list(map(_fill, store.rows("SELECT * FROM broker_fills WHERE book = ? AND account = ?", book, account)))


def _row(book: str, fill: BrokerFill) -> dict[str, object]:
    return {
        **{name: getattr(fill, name) for name in (*AS_THEY_ARE, "contract", "is_purchase", "is_whole_order")},
        **fill.naming._asdict(),
        "book": book,
        "file": fill.place.file,
        "file_row": fill.place.row,
        "expiry": fill.derivative and fill.derivative.expiry.isoformat(),
        "moment": fill.moment.isoformat(),
        "value": to_paise(fill.value),
        "charges": _charges_json(fill),
    }


def add(store: Store, book: str, fills: Iterable[BrokerFill], repeated: Iterable[BrokerFill] = ()) -> None:
    store.insert_many(COUNTED, [_row(book, fill) for fill in fills])
    store.insert_many(REPEATED, [_row(book, fill) for fill in repeated])


def remove(store: Store, book: str, symbol: str) -> None:
    for table in TABLES:
        store.run(f"DELETE FROM {table} WHERE book = ? AND symbol = ?", book, symbol)


def _all(columns: str, where: str) -> str:
    return " UNION ALL ".join(f"SELECT {columns} FROM {table} WHERE {where}" for table in TABLES)


def namings(store: Store, book: str) -> dict[Naming, tuple[str, date]]:
    """Each way in which the book's files name something, with its symbol and the last day on which it was used."""
    fills = _all(f"{NAMING}, symbol, moment", "book = ?1")
    rows = store.run(f"SELECT {NAMING}, symbol, max(moment) FROM ({fills}) GROUP BY {NAMING}", book)
    return {
        Naming(name, company, isin, bool(is_code), code): (symbol, datetime.fromisoformat(latest).date())
        for name, company, isin, is_code, code, symbol, latest in rows
    }


def set_symbol(store: Store, book: str, naming: Naming, symbol: str) -> None:
    for table in TABLES:
        sql = f"UPDATE {table} SET symbol = ? WHERE book = ? AND ({NAMING}) = ({marks(naming)})"
        store.run(sql, symbol, book, *naming)


def spans(store: Store, book: str) -> dict[int, tuple[int, date, date]]:
    """For each file's id: its number of fills, and their first and last day."""
    fills = _all("file_id, date(moment) AS day", "book = ?1")
    rows = store.run(f"SELECT file_id, count(*), min(day), max(day) FROM ({fills}) GROUP BY file_id", book)
    return {file: (count, date.fromisoformat(first), date.fromisoformat(last)) for file, count, first, last in rows}


def symbols_in(store: Store, file_ids: Sequence[int]) -> list[str]:
    fills = _all("symbol", "file_id IN (SELECT value FROM json_each(?1))")
    return [symbol for (symbol,) in store.run(f"SELECT DISTINCT symbol FROM ({fills})", json.dumps(file_ids))]


def symbols(store: Store, book: str) -> list[str]:
    """The most traded first."""
    sql = "SELECT symbol FROM broker_fills WHERE book = ? GROUP BY symbol ORDER BY count(*) DESC, symbol"
    return [symbol for (symbol,) in store.run(sql, book)]


def first_contract_day(store: Store, book: str) -> date:
    """Brokers export contracts apart from shares, so their files have a start of their own. `date.max` with none."""
    moment = store.value("SELECT min(moment) FROM broker_fills WHERE book = ? AND contract != ''", book)
    return datetime.fromisoformat(moment).date() if moment else date.max


def books_with(store: Store, symbol: str) -> list[str]:
    sql = "SELECT book FROM broker_fills WHERE symbol = ?1 UNION SELECT book FROM typed_fills WHERE symbol = ?1"
    return [book for (book,) in store.run(sql, symbol)]


def clear(store: Store, book: str) -> None:
    """With what was asked and answered about them."""
    for table in (*TABLES, "typed_fills", "broker_files", "broker_questions", "broker_answers"):
        store.run(f"DELETE FROM {table} WHERE book = ?", book)
