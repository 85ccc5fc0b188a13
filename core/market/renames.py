"""Changes of symbol: those in NSE's list, if the trader has imported it, and those of the larger companies."""

from dataclasses import dataclass
from datetime import date

from core.base.clock import ONE_DAY
from core.market import companies
from core.store.connection import Store


@dataclass(frozen=True)
class Rename:
    old: str
    new: str
    day: date  # the first under the new symbol


def save(store: Store, rename: Rename) -> None:
    store.run("INSERT OR REPLACE INTO renames VALUES (?, ?, ?)", rename.old, rename.day.isoformat(), rename.new)


def _listed(store: Store, symbol: str, last_day: date) -> Rename | None:
    sql = "SELECT new, day FROM renames WHERE old = ? AND day >= ? ORDER BY day"
    found = store.run(sql, symbol, last_day.isoformat()).fetchone()
    return Rename(symbol, found[0], date.fromisoformat(found[1])) if found else None


def later_symbols(store: Store, symbol: str, last_day: date) -> list[str]:
    """Each that NSE's list gives a share after `last_day`, in order."""
    found = []
    while rename := _listed(store, symbol, last_day):
        found.append(rename.new)
        symbol, last_day = rename.new, rename.day + ONE_DAY
    return found


def renamed_to(store: Store, symbol: str, last_day: date) -> str | None:
    """The symbol under which a series that ends on `last_day` went on trading, if that is known.

    NSE gives old symbols out again, so a change from before `last_day` is another company's.
    """
    if listed := _listed(store, symbol, last_day):
        return listed.new
    company = companies.by_symbol(symbol)
    return company.symbol if company and symbol in company.former_symbols else None
