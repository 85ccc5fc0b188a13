"""The symbol that a file's name suggests: RELIANCE.NS, Quote-Equity-TCS-EQ-01-01-2024-to-31-12-2024."""

import re
from contextlib import suppress

from core.base.errors import Refusal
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


def symbol_from(title: str) -> str | None:
    words = [word for word in re.split(r"[\s_.^-]+", CLUTTER.sub(" ", title)) if word and not NOISE.fullmatch(word)]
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
