"""A broker's fills in the store. They are kept as they came, so that a later file can be matched with them."""

import json
from collections.abc import Iterable
from datetime import date, datetime

from core.base.money import from_paise, to_paise
from core.store.connection import Row, Store
from core.tradebook import derivatives
from core.tradebook.broker_fills import BrokerFill, Naming, Place
from core.trading.charges import Charges

AS_THEY_ARE = ("key", "symbol", "quantity", "trade_id", "order_id", "exchange", "sequence")
NAMING = ", ".join(Naming._fields)


def _charges_json(fill: BrokerFill) -> str | None:
    """An STT that the file did not give is null."""
    if fill.charges is None:
        return None
    return json.dumps(fill.charges.in_paise | ({"stt": None} if fill.lacks_stt else {}))


def _fill(row: Row) -> BrokerFill:
    lines = json.loads(row["charges"] or "{}")
    return BrokerFill(
        **{name: row[name] for name in AS_THEY_ARE},
        naming=Naming(row["name"], row["company"], row["isin"], bool(row["is_code"])),
        place=Place(row["file"], row["file_row"]),
        derivative=derivatives.stored(row["contract"], row["expiry"]),
        moment=datetime.fromisoformat(row["moment"]),
        is_purchase=bool(row["is_purchase"]),
        value=from_paise(row["value"]),
        is_whole_order=bool(row["is_whole_order"]),
        charges=row["charges"] and Charges.from_paise({name: paise or 0 for name, paise in lines.items()}),
        lacks_stt=lines.get("stt", 0) is None,
    )


def load(store: Store, book: str, symbol: str) -> list[BrokerFill]:
    return list(map(_fill, store.rows("SELECT * FROM broker_fills WHERE book = ? AND symbol = ?", book, symbol)))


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


def add(store: Store, book: str, fills: Iterable[BrokerFill]) -> None:
    store.insert_many("broker_fills", [_row(book, fill) for fill in fills])


def namings(store: Store, book: str) -> dict[Naming, tuple[str, date]]:
    """Each way in which the book's files name something, with its symbol and the last day on which it was used."""
    rows = store.run(f"SELECT {NAMING}, symbol, max(moment) FROM broker_fills WHERE book = ? GROUP BY 1, 2, 3, 4", book)
    return {
        Naming(name, company, isin, bool(is_code)): (symbol, datetime.fromisoformat(latest).date())
        for name, company, isin, is_code, symbol, latest in rows
    }


def set_symbol(store: Store, book: str, naming: Naming, symbol: str) -> None:
    store.run(f"UPDATE broker_fills SET symbol = ? WHERE book = ? AND ({NAMING}) = (?, ?, ?, ?)", symbol, book, *naming)


def symbols(store: Store, book: str) -> list[str]:
    """The most traded first."""
    sql = "SELECT symbol FROM broker_fills WHERE book = ? GROUP BY symbol ORDER BY count(*) DESC, symbol"
    return [symbol for (symbol,) in store.run(sql, book)]


def books_with(store: Store, symbol: str) -> list[str]:
    return [book for (book,) in store.run("SELECT DISTINCT book FROM broker_fills WHERE symbol = ?", symbol)]


def clear(store: Store, book: str) -> None:
    """With what was asked and answered about them."""
    for table in ("broker_fills", "broker_questions", "broker_answers"):
        store.run(f"DELETE FROM {table} WHERE book = ?", book)
