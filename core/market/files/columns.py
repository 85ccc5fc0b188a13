"""Finds the header of a table of prices, and where each instrument's columns are."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from core.base.errors import Refusal
from core.market.files import headings
from core.market.files.headings import HEADER_WITHIN, NoHeader, Vocabulary
from core.market.files.sheets import Row

PRICES = ("open", "high", "low", "close")
NEEDED = ("date", *PRICES)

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
    "symbol": f"{headings.SYMBOL_NAMES} indexname index scrip stock scripname scname security instrument",
    "company": headings.COMPANY_NAMES,
    "isin": headings.ISIN_NAMES,
    "series": "series sctysrs",
    "expiry": "expiry expirydate expirydt xprydt",
}
FILLER = "price prices value index rate px day days daily eod ch session todays s"
VOCABULARY = Vocabulary(NAMES, FILLER.split(), endings=("price", "indexvalue"))
VOLUME_UNITS = {"lakh|lac": 1e5, r"crore|\bcr\b": 1e7, r"million|\bmn\b": 1e6, "thousand|000": 1e3}
# pandas writes its dates under an empty heading, and yfinance under "Price".
ABOVE_UNNAMED_DATES = ("", "price", "unnamed0", "index")


@dataclass(frozen=True)
class PriceColumns:
    """Where one instrument's columns are. A download of several tickers side by side has one for each."""

    places: dict[str, int]
    ticker: str | None = None


@dataclass(frozen=True)
class Header:
    """A price table's headings. `rows_above_data` counts only rows that hold something."""

    cells: list[str]
    rows_above_data: int
    layouts: list[PriceColumns]

    @property
    def volume_unit(self) -> float:
        """How many shares one unit of volume is: 100,000 under "Volume (in lakhs)"."""
        at = self.layouts[0].places.get("volume")
        heading = "" if at is None else self.cells[at].lower()
        return next((unit for words, unit in VOLUME_UNITS.items() if re.search(words, heading)), 1)

    def __str__(self) -> str:
        places = self.layouts[0].places
        return ", ".join(f"{meaning} from “{' '.join(self.cells[at].split())}”" for meaning, at in places.items())


def _candidates(cells: list[str]) -> dict[str, list[int]]:
    found = VOCABULARY.candidates(cells)
    if "date" not in found and found.get("close") != [0] and headings.plain(cells[0]) in ABOVE_UNNAMED_DATES:
        found["date"] = [0]
    if "symbol" in found:
        found.pop("company", None)
    return {meaning: places for meaning, places in found.items() if meaning == "date" or places != found.get("date")}


def _missing(cells: list[str]) -> list[str]:
    found = _candidates(cells)
    return [meaning for meaning in NEEDED if meaning not in found]


def score(cells: list[str]) -> int:
    """How many of the needed columns a row names."""
    words = [cell for cell in cells[: headings.MOST_COLUMNS] if not cell[:1].isdigit()]
    return len(NEEDED) - len(_missing(words)) if any(words) else 0


def _layouts(name: str, row: int, cells: list[str], tickers: list[str]) -> list[PriceColumns]:
    found = _candidates(cells)
    dates = found.pop("date")
    ticker_above = dict(enumerate(ticker.strip() for ticker in tickers))
    owned: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for meaning, candidates in found.items():
        for at in candidates:
            owned[ticker_above.get(at), meaning].append(at)
    layouts = []
    for ticker in dict.fromkeys(ticker_above.get(at) for at in found["close"]):
        places = {"date": dates[0]}
        for meaning in found:
            own = owned[ticker, meaning]
            if meaning in PRICES and len(own) != 1:
                raise Refusal(f"{name} row {row}: {len(own)} columns could be the {meaning}. Keep exactly one.")
            if own:
                places[meaning] = own[0]
        layouts.append(PriceColumns(places, ticker))
    return layouts


def _tickers_beside(rows: list[list[str]], at: int) -> list[str]:
    """The row, just above or below the header, in which yfinance says whose each column is."""
    beside = rows[max(at - 1, 0) : at] + rows[at + 1 : at + 2]
    return next((row for row in beside if len(row) > len(PRICES) and headings.plain(row[0]) == "ticker"), [])


def find_header(name: str, head: list[Row]) -> Header:
    """`head` is the top of the sheet, where titles may stand above the header and tickers beside it."""
    rows = [cells for _, cells in head]
    at = headings.best_row(rows, score)
    if at is not None:
        number, cells = head[at]
        if not _missing(cells):
            return Header(cells, at + 1, _layouts(name, number, cells, _tickers_beside(rows, at)))
        for upper in range(max(at - 1, 0), min(at + 1, len(rows) - 1)):  # headings that run over two rows
            joined = [" ".join(pair) for pair in zip_longest(rows[upper], rows[upper + 1], fillvalue="")]
            if not _missing(joined):
                return Header(joined, upper + 2, _layouts(name, number, joined, []))
        if score(cells) >= 2:
            raise NoHeader(
                f"{name} row {number}: the header has no {' or '.join(_missing(cells))} column. "
                "Candles need a date, an open, a high, a low and a close."
            )
    raise NoHeader(
        f"{name} does not look like prices: none of its first {HEADER_WITHIN} rows is a header that names "
        "the date, open, high, low and close."
    )
