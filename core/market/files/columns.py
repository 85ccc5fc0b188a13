"""Finds a table's header, and knows each column by its meaning."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

from core.base.errors import Refusal

HEADER_WITHIN = 100  # rows
PRICES = ("open", "high", "low", "close")
NEEDED = ("date", *PRICES)

# Names without case, spaces, punctuation or the words in FILLER. Where a file has several, the earliest wins.
NAMES = {
    "date": "date tradedate tradingdate traddt date1 datetime dateandtime timestamp chtimestamp mtimestamp "
    "eodtimestamp historicaldate indexdate tradingday sessiondate session day dt dtyyyymmdd gmttime localtime "
    "opentime starttime time period t दिनांक तारीख",
    "time": "time tradetime",
    "open": "open opening opnpric opn first o",
    "high": "high highest hghpric tradehigh hi max maximum h",
    "low": "low lowest lwpric tradelow lo min minimum l",
    "close": "close closing clspric cls closelast closecloseadjustedforsplits c last lasttraded ltp price",
    "volume": "volume vol totalvolume tradedvolume volumetraded totaltradedvolume totaltradedquantity tottrdqty "
    "ttltrdqnty ttltradgvol tottradedqty totaltradedqty tradedquantity tradedqty quantitytraded sharestraded "
    "noofshares noofshrs numberofshares quantity qty shares v",
    "symbol": "symbol tckrsymb ticker tickersymbol tradingsymbol nsesymbol nsecode indexname index scrip stock "
    "scripname scname security instrument",
    "series": "series sctysrs",
    "expiry": "expiry expirydate expirydt xprydt",
}
RANKS = {meaning: {name: rank for rank, name in enumerate(names.split())} for meaning, names in NAMES.items()}
FILLER = {"price", "prices", "value", "index", "rate", "px", "rs", "inr", "usd", "in", "day", "days", "daily"}
FILLER |= {"eod", "ch", "ist", "utc", "session", "todays", "s"}
NOT_ITSELF = re.compile(r"%|[(\[]\s*(prev|adj)", re.IGNORECASE)  # Close (Prev), Close (Adj), Volume %
VOLUME_UNITS = {"lakh|lac": 1e5, r"crore|\bcr\b": 1e7, r"million|\bmn\b": 1e6, "thousand|000": 1e3}
JOINED_FILLER = re.compile(r"(?<=[a-z]{3})(price|indexvalue)$")


class NoHeader(Refusal):
    """Nothing in the sheet looks like a table of prices."""


@dataclass(frozen=True)
class Layout:
    """Where one instrument's columns are. A download of several tickers side by side has one for each."""

    places: dict[str, int]
    ticker: str | None = None


@dataclass(frozen=True)
class Header:
    cells: list[str]
    rows_above_data: int
    layouts: list[Layout]

    @property
    def volume_unit(self) -> float:
        at = self.layouts[0].places.get("volume")
        heading = "" if at is None else self.cells[at].lower()
        return next((unit for words, unit in VOLUME_UNITS.items() if re.search(words, heading)), 1)

    def __str__(self) -> str:
        places = self.layouts[0].places
        return ", ".join(f"{meaning} from “{' '.join(self.cells[at].split())}”" for meaning, at in places.items())


def _spellings(cell: str) -> tuple[str, str, str]:
    text = re.sub(r"\(.*?\)|\[.*?\]", " ", unicodedata.normalize("NFKC", cell[:80])).lower()
    words = [] if NOT_ITSELF.search(cell[:80]) else re.findall(r"[a-z0-9\u0900-\u097f]+", text)
    whole = "".join(words)
    return whole, "".join(word for word in words if word not in FILLER), JOINED_FILLER.sub("", whole)


def _candidates(cells: list[str]) -> dict[str, list[int]]:
    """For each meaning, the columns with its best name."""
    spellings, found = [_spellings(cell) for cell in cells], {}
    for meaning, ranks in RANKS.items():
        ranked = {
            at: min(ranks[s] for s in names if s in ranks) for at, names in enumerate(spellings) if ranks.keys() & names
        }
        if ranked:
            found[meaning] = [at for at, rank in ranked.items() if rank == min(ranked.values())]
    # pandas writes its dates under an empty heading, and yfinance under "Price".
    if (
        "date" not in found
        and cells
        and spellings[0][0] in ("", "price", "unnamed0", "index")
        and found.get("close") != [0]
    ):
        found["date"] = [0]
    return {meaning: places for meaning, places in found.items() if meaning == "date" or places != found.get("date")}


def score(cells: list[str]) -> int:
    """How many of the needed columns a row names."""
    words = [cell for cell in cells[:500] if not cell[:1].isdigit()]
    return len(_candidates(words).keys() & NEEDED) if any(words) else 0


def _layouts(name: str, row: int, cells: list[str], tickers: list[str]) -> list[Layout]:
    found, layouts = _candidates(cells), []
    owner = dict(enumerate(ticker.strip() for ticker in tickers))
    for ticker in dict.fromkeys(owner.get(at) for at in found["close"]):
        places: dict[str, int] = {}
        for meaning, candidates in found.items():
            own = [at for at in candidates if meaning == "date" or owner.get(at) == ticker]
            if meaning in PRICES and len(own) != 1:
                raise Refusal(f"{name} row {row}: {len(own)} columns could be the {meaning}. Keep exactly one.")
            places |= {meaning: own[0]} if own else {}
        layouts.append(Layout({meaning: places[meaning] for meaning in NAMES if meaning in places}, ticker))
    return layouts


def find_header(name: str, head: list[list[str]]) -> Header:
    """`head` is the top of the sheet, where titles may stand above the header and tickers beside it."""
    scores = [score(row) for row in head]
    best = max(scores, default=0)
    at = scores.index(best) if scores else 0
    if best == len(NEEDED):
        beside = head[max(at - 1, 0) : at + 2]
        tickers = next(
            (row for row in beside if len(row) > 4 and row[0].strip().lower() == "ticker" and row is not head[at]), []
        )
        if _candidates(head[at]).keys() >= set(NEEDED):
            return Header(head[at], at + 1, _layouts(name, at + 1, head[at], tickers))
    for first in range(max(at - 1, 0), min(at + 1, len(head) - 1)):
        joined = [" ".join(pair) for pair in zip_longest(head[first], head[first + 1], fillvalue="")]
        if _candidates(joined).keys() >= set(NEEDED):
            return Header(joined, first + 2, _layouts(name, first + 1, joined, []))
    if best < 2:
        raise NoHeader(
            f"{name} does not look like prices: none of its first {HEADER_WITHIN} rows is a header that names "
            "the date, open, high, low and close."
        )
    missing = [meaning for meaning in NEEDED if meaning not in _candidates(head[at])]
    raise NoHeader(
        f"{name} row {at + 1}: the header has no {' or '.join(missing)} column. "
        "Candles need a date, an open, a high, a low and a close."
    )
