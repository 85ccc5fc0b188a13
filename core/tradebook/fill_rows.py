"""A broker's fills in the store. They are kept as they came, so that a later file can be matched with them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from core.base.money import from_paise, to_paise
from core.store.connection import Store, marks
from core.tradebook.reader import BrokerFill


def load(store: Store, book: str, symbol: str) -> list[BrokerFill]:
    return [
        BrokerFill(
            **{name: row[name] for name in ("key", "symbol", "contract", "quantity", "order_id", "place")},
            moment=datetime.fromisoformat(row["moment"]),
            is_purchase=bool(row["is_purchase"]),
            value=from_paise(row["value"]),
        )
        for row in store.rows("SELECT * FROM broker_fills WHERE book = ? AND symbol = ?", book, symbol)
    ]


def unseen(fills: Iterable[BrokerFill], had: Sequence[BrokerFill]) -> list[BrokerFill]:
    """Those that are new. A fill read once with its trade id and once without is known by its terms."""

    def terms(fill: BrokerFill, has_id: bool) -> object:
        return fill.day, fill.contract, fill.is_purchase, fill.quantity, fill.value, has_id

    keys = {fill.key for fill in had}
    twins = Counter(terms(fill, fill.has_id) for fill in had)
    new = []
    for fill in fills:
        if fill.key not in keys and twins[twin := terms(fill, not fill.has_id)]:
            twins[twin] -= 1
        elif fill.key not in keys:
            new.append(fill)
        keys.add(fill.key)
    return new


def add(store: Store, book: str, fills: Iterable[BrokerFill]) -> None:
    for fill in fills:
        what = (
            fill.symbol,
            fill.contract,
            fill.moment.isoformat(),
            fill.is_purchase,
            fill.quantity,
            to_paise(fill.value),
        )
        values = book, fill.key, *what, fill.order_id, fill.place
        store.run(f"INSERT OR IGNORE INTO broker_fills VALUES ({marks(values)})", *values)


def clear(store: Store, book: str) -> None:
    store.run("DELETE FROM broker_fills WHERE book = ?", book)
