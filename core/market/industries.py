"""Each share's industry: from NSE's lists that the trader has brought, or else from the table of larger companies."""

import json
from collections.abc import Iterable, Mapping

from core.market import companies
from core.store.connection import Store

SAVED_AS = "industries"


def _imported(store: Store) -> dict[str, str]:
    found: dict[str, str] = json.loads(store.meta(SAVED_AS) or "{}")
    return found


def save(store: Store, by_symbol: Mapping[str, str]) -> None:
    """Adds to those already there, so that the lists of several indices together cover a market."""
    if by_symbol:
        store.set_meta(SAVED_AS, json.dumps(_imported(store) | dict(by_symbol)))


def of(store: Store, symbols: Iterable[str]) -> dict[str, str]:
    """By symbol, without those whose industry is not known."""
    imported, found = _imported(store), {}
    for symbol in symbols:
        company = companies.by_symbol(symbol)
        if industry := imported.get(symbol) or (company and company.industry):
            found[symbol] = industry
    return found
