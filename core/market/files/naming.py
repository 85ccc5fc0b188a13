"""The symbol that a file's name suggests: RELIANCE.NS, Quote-Equity-TCS-EQ-01-01-2024-to-31-12-2024."""

import re
from collections.abc import Sequence
from contextlib import suppress

from core.base.errors import Refusal
from core.market import company_names
from core.market.instruments import canonical

CLUTTER = re.compile(
    r"\(\d+\)|\d\d-\d\d-\d{4}|\d{4}-\d\d-\d\d|(?<![a-z0-9])((19|20)\d\d(\d{4})?|\d+(d|m|h|min|minute))(?![a-z0-9])"
    r"|\d\d(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\d*|(?<![a-z0-9])\d{8}(to\d{8})?(?![0-9])|-(EQ|ALL)-N\b|,.*|ALLN$|\.(ns|bo)\b",
    re.IGNORECASE,
)
NOISE = re.compile(
    r"[nb]se|dly|pr|untitled|spreadsheet|quote|equity|eq|to|hist|history|historical|data|prices?|daily|day|eod|ohlcv?|candles|stock|share|index"
    r"|export|download|copy|of|(un)?adjusted|raw|chart|sheet\d*|book\d*|old|new|final"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec",
    re.IGNORECASE,
)
PART_OF_A_NAME = ("vix", "india", "bank", "next", "fut", "futures")
CAPITALS = re.compile(r"[0-9]*[A-Z][A-Z0-9&]*")
# BSE is an exchange in BSE_TCS, but a share in BSE (1), BSE.NS, NSE_BSE and Quote-Equity-BSE-EQ.
BSE_THE_SHARE = re.compile(r"(?i)\s*BSE[\s_-]*$|.*NSE_(DLY_)?BSE|.*BSE-EQ")


def symbol_from(title: str) -> str | None:
    """The symbol in a file's or a sheet's name, if there is one. One word in capitals always is."""
    with suppress(Refusal):
        if CAPITALS.fullmatch(title):
            return canonical(title)
    bare = CLUTTER.sub(" ", title)
    words = [word for word in re.split(r"[\s_.^-]+", bare) if word and not NOISE.fullmatch(word)]
    if not words and BSE_THE_SHARE.match(bare):
        return "BSE"
    if listed := company_names.listed_symbol(" ".join(words)):
        return listed
    # In kite_api_TCS the words in lower case are a description; in NIFTY Next 50 or ITC Hotels each word counts.
    if " " not in title and any(word.isupper() for word in words):
        words = [word for word in words if not word.islower() or word in PART_OF_A_NAME]
    elif words and re.fullmatch(r"5\d{5}", words[-1]):  # a BSE code
        words = words[-1:]
    hyphenated = "-".join(words)
    if 0 < len(words) <= 3:
        with suppress(Refusal):
            is_one_name = hyphenated in title and not re.search("NIFTY|VIX", hyphenated.upper())
            return canonical(hyphenated if is_one_name else "".join(words))
    return None


def symbol_among(titles: Sequence[str]) -> str | None:
    """The symbol in the first title that has one. A sheet called NSE or DATA in TCS.xlsx is still TCS's."""
    if any(CAPITALS.fullmatch(title) and not NOISE.fullmatch(title) for title in titles):
        titles = [title for title in titles if not NOISE.fullmatch(title)]
    return next(filter(None, map(symbol_from, titles)), None)
