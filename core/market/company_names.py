"""From what a broker or a trader calls a company to a symbol."""

import re
from collections.abc import Mapping
from contextlib import suppress

from core.base.errors import Refusal
from core.market.instruments import canonical

# Only whole names count: a first word would make Reliance Power into RELIANCE.
COMPANIES = {
    "ASIANPAINT": "asian paints",
    "BAJFINANCE": "bajaj finance",
    "BHARTIARTL": "bharti airtel",
    "HCLTECH": "hcl technologies",
    "HINDUNILVR": "hindustan unilever",
    "KOTAKBANK": "kotak mahindra bank",
    "LT": "larsen & toubro",
    "M&M": "mahindra & mahindra",
    "MARUTI": "maruti suzuki india|maruti suzuki",
    "ONGC": "oil & natural gas corporation",
    "POWERGRID": "power grid corporation of india",
    "RELIANCE": "reliance industries",
    "SBIN": "state bank of india",
    "SUNPHARMA": "sun pharmaceutical industries|sun pharmaceutical",
    "TCS": "tata consultancy services|tata consultancy serv",
    "TITAN": "titan company",
    "ULTRACEMCO": "ultratech cement",
}
BY_NAME = {name: symbol for symbol, names in COMPANIES.items() for name in names.split("|")}


def plain(name: str) -> str:
    words = " ".join(re.sub(r"\band\b|&", " & ", name.lower().replace(".", " ")).split())
    return re.sub(r"( limited| ltd| lt|-(eq|be|bz|sm))$", "", words)


def symbol_for(name: str, told: Mapping[str, str]) -> str | None:
    """`told` is the trader's own table, by plain name. Many symbols are the company's name without its spaces."""
    words = plain(name)
    with suppress(Refusal):
        return told.get(words) or BY_NAME.get(words) or canonical(words)
    return None
