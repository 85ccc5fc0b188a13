"""Changes of symbol: those in NSE's list, if the trader has imported it, and those of the larger companies."""

from dataclasses import dataclass
from datetime import date

from core.market import companies
from core.store.connection import Store


@dataclass(frozen=True)
class Rename:
    old: str
    new: str
    day: date  # the first under the new symbol


def save(store: Store, rename: Rename) -> None:
    store.run("INSERT OR REPLACE INTO renames VALUES (?, ?, ?)", rename.old, rename.day.isoformat(), rename.new)


def renamed_to(store: Store, symbol: str, last_day: date) -> str | None:
    """The symbol under which a series that ends on `last_day` went on trading, if that is known.

    NSE gives old symbols out again, so a change from before `last_day` is another company's.
    """
    sql = "SELECT new FROM renames WHERE old = ? AND day >= ? ORDER BY day"
    listed: str | None = store.value(sql, symbol, last_day.isoformat())
    if listed:
        return listed
    company = companies.by_symbol(symbol)
    return company.symbol if company and symbol in company.former_symbols else None
