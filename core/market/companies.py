"""NSE's larger companies, found by ISIN, by a present or former symbol, or by a name that a broker has shortened."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SMALL_WORDS = {"the", "of", "and", "ltd", "limited", "lt", "co", "company", "eq"}
OFTEN_DROPPED = {"india", "corporation", "industries", "enterprise"}  # from the end of a name
CUT_AT = 22  # letters, from which a name may have lost its end to the exchange's limit


@dataclass(frozen=True)
class Company:
    symbol: str
    isin: str
    name: str
    former_symbols: tuple[str, ...]
    industry: str  # as NSE classed it in July 2026

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.symbol, *self.former_symbols


@cache
def _listed() -> list[Company]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        Company(row["symbol"], row["isin"], row["name"], tuple(row["former_symbols"].split()), row["industry"])
        for row in rows
    ]


def share_of(isin: str) -> str:
    """What stays of an ISIN through a split, which gives a company's ordinary shares a new serial number."""
    return isin[:9] if isin.startswith("INE") and isin[7:9] == "01" else isin


@cache
def _by_code() -> dict[str, Company]:
    return {code: each for each in _listed() for code in (share_of(each.isin), *each.symbols) if code}


def by_isin(isin: str) -> Company | None:
    return _by_code().get(share_of(isin))


def by_symbol(symbol: str) -> Company | None:
    return _by_code().get(symbol)


def _words(name: str) -> list[str]:
    return [word for word in re.findall("[a-z0-9]+", re.sub("['\u2019]", "", name.lower())) if word not in SMALL_WORDS]


@cache
def _by_first_word() -> dict[str, list[tuple[list[str], Company]]]:
    grouped = defaultdict(list)
    for each in _listed():
        words = _words(each.name)
        grouped[words[0]].append((words, each))
    return dict(grouped)


def _abbreviates(short: list[str], full: list[str], *, is_cut: bool) -> bool:
    if len(short) > len(full) and short[-1] in ("l", "li", "lim", "limi", "limit", "limite"):
        short = short[:-1]
    rest = full[len(short) :]
    is_whole = not rest or (len(short) > 1 and (is_cut or OFTEN_DROPPED.issuperset(rest)))
    return is_whole and len(short) <= len(full) and all(map(str.startswith, full, short))


def by_name(name: str) -> Company | None:
    """The one company whose name has these words or their beginnings. A first word alone is never enough."""
    short = _words(name)
    alike = _by_first_word().get(short[0], []) if short else []
    found = [each for full, each in alike if full == short]
    found = found or [each for full, each in alike if _abbreviates(short, full, is_cut=len(name) >= CUT_AT)]
    return found[0] if len(found) == 1 else None
