"""Finds a tradebook's header, and guesses what each column means."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from core.base.errors import Refusal
from core.market.files.columns import NoHeader

# Names without case, spaces or punctuation. Where a file has several, the earliest wins.
NAMES = {
    "date": "tradedate date transactiondate executiondate executiondateandtime dateandtime datetime orderdate "
    "orderexecutiontime tradetime timestamp time",
    "time": "orderexecutiontime tradetime executiontime time ordertime",
    "symbol": "symbol tradingsymbol ticker nsesymbol stocksymbol scrip stock scripname stockname company companyname "
    "securityname security name instrument contract",
    "side": "tradetype side buysell transactiontype bs action type ordertype",
    "quantity": "quantity qty tradedqty tradeqty tradedquantity filledqty shares noofshares units",
    "price": "price tradeprice tradedprice rate avgprice averageprice executionprice marketrate",
    "value": "value amount tradevalue total totalvalue turnover",
    "trade_id": "tradeid tradenum tradeno tradenumber exchangetradeid",
    "order_id": "orderid exchangeorderid orderno ordernum ordernumber orderref",
    "status": "orderstatus status",
    "instrument_type": "instrumenttype optiontype",
    "strike": "strikeprice strike",
    "expiry": "expirydate expiry",
}
NEEDED = ("date", "symbol", "side", "quantity")  # and a price or a value
ZERODHA = {"symbol", "isin", "tradedate", "tradetype", "quantity", "price", "tradeid", "orderid"}


@dataclass(frozen=True)
class TradebookHeader:
    cells: list[str]
    row: int
    places: dict[str, int]
    is_zerodhas: bool

    @property
    def mapping(self) -> dict[str, str]:
        return {meaning: self.cells[at] for meaning, at in self.places.items()}

    @property
    def missing(self) -> list[str]:
        has_price = self.places.keys() & {"price", "value"}
        return [meaning for meaning in NEEDED if meaning not in self.places] + ["price"] * (not has_price)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:80]).lower()
    return re.sub(r"[\W_]", "", re.sub(r"\(.*?\)|\[.*?\]", "", text) or text)


def _guess(cells: list[str]) -> dict[str, int]:
    at = {name: place for place, name in reversed(list(enumerate(map(_plain, cells[:200]))))}
    found = {meaning: next((at[n] for n in names.split() if n in at), None) for meaning, names in NAMES.items()}
    return {meaning: place for meaning, place in found.items() if place is not None}


def score(cells: list[str]) -> int:
    """Known names count most. Failing those, the row with the most words is the likeliest header."""
    words = sum(any(letter.isalpha() for letter in cell[:80]) and len(cell) < 40 for cell in cells[:200])
    known = len(set(_guess(cells).values()))
    return 100 * known * (known > 1) + min(words, 99) * (words >= len(NEEDED))


def find_header(name: str, head: list[list[str]], told: Mapping[str, str]) -> TradebookHeader:
    """`told` maps meanings to headings, over the guess. An empty heading says that there is no such column."""
    scores = [score(row) for row in head]
    if not any(scores):
        raise NoHeader(f"{name} does not look like a tradebook: no row names a date, symbol, side, quantity and price.")
    row = scores.index(max(scores))
    cells = [" ".join(cell.split()) for cell in head[row]]
    places, plain = _guess(cells), [_plain(cell) for cell in cells]
    for meaning, heading in told.items():
        if meaning not in NAMES:
            raise Refusal(f"{meaning[:40]!r} is not something a column can mean. Choose from: {', '.join(NAMES)}.")
        if heading and _plain(heading) not in plain:
            raise Refusal(f"{name} row {row + 1} has no column {heading[:40]!r}. It has: {', '.join(cells[:30])}.")
        places.pop(meaning, None)
        places |= (
            {meaning: cells.index(heading) if heading in cells else plain.index(_plain(heading))} if heading else {}
        )
    return TradebookHeader(
        cells, row + 1, {meaning: places[meaning] for meaning in NAMES if meaning in places}, set(plain) >= ZERODHA
    )
