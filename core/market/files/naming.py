"""The symbol that a file's name suggests: RELIANCE.NS, Quote-Equity-TCS-EQ-01-01-2024-to-31-12-2024."""

import re
from contextlib import suppress

from core.errors import Refusal
from core.market.instruments import canonical

CLUTTER = re.compile(
    r"\(\d+\)|\d\d-\d\d-\d{4}|\d{4}-\d\d-\d\d|(?<![a-z0-9])((19|20)\d\d(\d{4})?|\d+(d|m|h|min|minute))(?![a-z0-9])"
    r"|,.*|ALLN$|\.(ns|bo)\b",
    re.IGNORECASE,
)
NOISE = re.compile(
    r"nse|quote|equity|eq|to|hist|history|historical|data|prices?|daily|day|eod|ohlcv?|candles|stock|share|index"
    r"|export|download|copy|of|(un)?adjusted|raw|chart|sheet\d*|book\d*|old|new|final",
    re.IGNORECASE,
)


def symbol_from(title: str) -> str | None:
    words = [word for word in re.split(r"[\s_.^-]+", CLUTTER.sub(" ", title)) if word and not NOISE.fullmatch(word)]
    # In a name of mixed case the ticker is the part in capitals.
    if any(word.isupper() for word in words):
        words = [word for word in words if word.isupper() or word.isdigit() or word.lower() in ("vix", "bank")]
    elif words and re.fullmatch(r"5\d{5}", words[-1]):  # a BSE code
        words = words[-1:]
    hyphenated = "-".join(words)
    if 0 < len(words) <= 3:
        with suppress(Refusal):
            is_one_name = hyphenated in title and not re.search("NIFTY|VIX", hyphenated.upper())
            return canonical(hyphenated if is_one_name else "".join(words))
    return None
