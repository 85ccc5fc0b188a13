"""From what a broker or a trader calls a company to a symbol."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from core.base.errors import Refusal
from core.market import companies
from core.market.instruments import DEFAULTS, ETFS, SPELLINGS, VIX, canonical

NICKNAMES = {
    "airtel": "BHARTIARTL",
    "axis": "AXISBANK",
    "bnf": "BANKNIFTY",
    "hdfc": "HDFCBANK",
    "hul": "HINDUNILVR",
    "icici": "ICICIBANK",
    "kotak": "KOTAKBANK",
    "l&t": "LT",
    "ril": "RELIANCE",
    "sbi": "SBIN",
}
# A listed company has each of these as a symbol or a name. It is meant only where the trader has stored it.
EVERYDAY = frozenset(
    {"acc", "ace", "amber", "anthem", "brigade", "bse", "clean", "cub", "eternal", "fact", "foods", "gland", "idea"}
    | {"jubilant", "ltf", "ltm", "mankind", "max", "mcx", "oil", "rainbow", "rec", "rites", "sail", "telco", "urban"}
)
FAMILIAR = frozenset({*DEFAULTS, *SPELLINGS.values(), *ETFS.values()})
SHORTEST_RUN_TOGETHER = 6  # letters: "it I" is not ITI


def plain(name: str) -> str:
    """A company's name in lower case, without full stops, "Ltd" or a series."""
    words = " ".join(re.sub(r"\band\b|&", " & ", name.lower().replace(".", " ")).split())
    return re.sub(r"( limited| ltd| lt|-(eq|be|bz|sm))$", "", words)


def _as_symbol(name: str) -> str:
    """Many symbols are the company's name without its spaces. Empty if that can be none."""
    with suppress(Refusal):
        return canonical(name)
    return ""


def listed_symbol(name: str) -> str | None:
    """The symbol of a listed company by this name. A name that spells a symbol, even a former one, is that symbol."""
    words = plain(name)
    if words in EVERYDAY:
        return None
    if companies.by_symbol(_as_symbol(words)):
        return _as_symbol(words)
    company = companies.by_name(words)
    return company.symbol if company else None


def known_symbol(name: str, stored: Collection[str] = ()) -> str | None:
    """The symbol that a name or a symbol stands for, if it is listed, familiar or among `stored`."""
    symbol = _as_symbol(plain(name))
    if symbol in stored or symbol in FAMILIAR:
        return symbol
    listed = listed_symbol(name)
    company = companies.by_symbol(listed) if listed else None
    return next((each for each in company.symbols if each in stored), listed) if company else None


def in_a_sentence(words: Sequence[str], stored: Collection[str], ordinary: Collection[str] = ()) -> str | None:
    """The instrument that these words in lower case name, all of them. `ordinary` words alone name none."""
    if len(words) > 1 and "-".join(words).upper() in stored:
        return "-".join(words).upper()
    if len(words) == 2 and words[1].isdigit() and "".join(words).upper() in stored:  # a sentence's reader parts them
        return "".join(words).upper()
    if all(word in ordinary or word.isdigit() for word in words):
        return None
    phrase = " ".join(words)
    symbol = known_symbol(phrase, stored) or NICKNAMES.get(phrase)
    if symbol is None or symbol == VIX:
        return None
    if len(words) == 1:
        return symbol
    if symbol == _as_symbol(phrase):
        return symbol if len(symbol) >= SHORTEST_RUN_TOGETHER else None
    # Names may be cut short, so "Coal in" and "Titan and" would pass for names too.
    is_cut_wrongly = words[-1] in ordinary or len(words[-1]) < 3 or {words[0], words[-1]} & {"the", "of", "and", "lt"}
    return None if is_cut_wrongly and words[-1] != "india" else symbol


def names_of(symbol: str) -> list[str]:
    """What a trader may have called an instrument."""
    company = companies.by_symbol(symbol)
    others = [name for name, its in (NICKNAMES | SPELLINGS).items() if its == symbol]
    return [symbol, *others, *([plain(company.name)] if company else [])]


def is_fund(isin: str) -> bool:
    """The ISIN of an ETF, like that of any mutual fund's units, starts with INF. A company's starts with INE."""
    return isin.strip().upper().startswith("INF")
