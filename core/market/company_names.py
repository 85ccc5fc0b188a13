"""From what a broker or a trader calls a company to a symbol."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from core.base.errors import Refusal
from core.market.instruments import DEFAULTS, SPELLINGS, canonical

# Only whole names count: a first word would make Reliance Power into RELIANCE.
COMPANIES = {
    "ADANIENT": "adani enterprises",
    "ADANIPORTS": "adani ports & special economic zone|adani ports",
    "APOLLOHOSP": "apollo hospitals enterprise|apollo hospitals",
    "ASIANPAINT": "asian paints",
    "AXISBANK": "axis bank",
    "BAJAJ-AUTO": "bajaj auto",
    "BAJAJFINSV": "bajaj finserv",
    "BAJFINANCE": "bajaj finance",
    "BANKBARODA": "bank of baroda",
    "BEL": "bharat electronics",
    "BHARTIARTL": "bharti airtel",
    "BPCL": "bharat petroleum corporation|bharat petroleum",
    "BRITANNIA": "britannia industries",
    "CIPLA": "cipla",
    "COALINDIA": "coal india",
    "DRREDDY": "dr reddys laboratories",
    "EICHERMOT": "eicher motors",
    "GRASIM": "grasim industries",
    "HAL": "hindustan aeronautics",
    "HCLTECH": "hcl technologies",
    "HDFCBANK": "hdfc bank",
    "HDFCLIFE": "hdfc life insurance company|hdfc life insurance",
    "HEROMOTOCO": "hero motocorp",
    "HINDALCO": "hindalco industries",
    "HINDUNILVR": "hindustan unilever",
    "ICICIBANK": "icici bank",
    "INDIGO": "interglobe aviation",
    "INDUSINDBK": "indusind bank",
    "IOC": "indian oil corporation",
    "ITC": "itc",
    "JIOFIN": "jio financial services",
    "JSWSTEEL": "jsw steel",
    "KOTAKBANK": "kotak mahindra bank",
    "LT": "larsen & toubro",
    "M&M": "mahindra & mahindra",
    "MARUTI": "maruti suzuki india|maruti suzuki",
    "NESTLEIND": "nestle india",
    "NTPC": "ntpc",
    "ONGC": "oil & natural gas corporation",
    "PNB": "punjab national bank",
    "POWERGRID": "power grid corporation of india",
    "RELIANCE": "reliance industries",
    "SBILIFE": "sbi life insurance company|sbi life insurance",
    "SBIN": "state bank of india",
    "SHRIRAMFIN": "shriram finance",
    "SUNPHARMA": "sun pharmaceutical industries|sun pharmaceutical",
    "TATACONSUM": "tata consumer products",
    "TATAPOWER": "tata power company|tata power",
    "TATASTEEL": "tata steel",
    "TCS": "tata consultancy services|tata consultancy serv",
    "TECHM": "tech mahindra",
    "TITAN": "titan company",
    "TRENT": "trent",
    "ULTRACEMCO": "ultratech cement",
    "WIPRO": "wipro",
}
BY_NAME = {name: symbol for symbol, names in COMPANIES.items() for name in names.split("|")}
WELL_KNOWN = {*COMPANIES, *DEFAULTS, *SPELLINGS.values()}


def plain(name: str) -> str:
    """A company's name in lower case, without full stops, "Ltd" or a series."""
    words = " ".join(re.sub(r"\band\b|&", " & ", name.lower().replace(".", " ")).split())
    return re.sub(r"( limited| ltd| lt|-(eq|be|bz|sm))$", "", words)


def listed_symbol(name: str) -> str | None:
    """The symbol of a company that is in the table by this name."""
    return BY_NAME.get(re.sub("['\u2019]", "", plain(name)))


def symbol_for(name: str, told: Mapping[str, str]) -> str | None:
    """`told` is the trader's own table, by plain name. Many symbols are the company's name without its spaces."""
    words = plain(name)
    with suppress(Refusal):
        return told.get(words) or listed_symbol(name) or canonical(words)
    return None


def known_symbol(name: str, stored: Collection[str] = ()) -> str | None:
    """The symbol that a name or a symbol stands for, if it is a well-known one or among `stored`."""
    symbol = symbol_for(name, {})
    return symbol if symbol in WELL_KNOWN or symbol in stored else None


def is_fund(isin: str) -> bool:
    """The ISIN of an ETF, like that of any mutual fund's units, starts with INF. A company's starts with INE."""
    return isin.strip().upper().startswith("INF")
