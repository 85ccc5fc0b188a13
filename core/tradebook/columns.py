"""Finds a tradebook's header, and guesses what each column means."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.base.errors import Refusal
from core.market.files import headings
from core.market.files.headings import NoHeader, Vocabulary
from core.market.files.sheets import Row

NAMES = {
    "date": "tradedate date transactiondate executiondate executiondateandtime dateandtime datetime orderdate "
    "orderexecutiontime tradetime timestamp time",
    "time": "orderexecutiontime tradetime executiontime time ordertime",
    "symbol": f"{headings.SYMBOL_NAMES} scrip stock scripname {headings.COMPANY_NAMES} "
    "security name instrument contract",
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
    "isin": headings.ISIN_NAMES,
}
VOCABULARY = Vocabulary(NAMES)
WIDEST = 200  # columns that are looked at
NEEDED = ("date", "symbol", "side", "quantity")  # and a price or a value
ZERODHA = {"symbol", "isin", "tradedate", "tradetype", "quantity", "price", "tradeid", "orderid"}


@dataclass(frozen=True)
class TradebookHeader:
    """A tradebook's headings, the number of their row, and the column that each meaning was given."""

    cells: list[str]
    row: int
    places: dict[str, int]
    is_zerodhas: bool

    @property
    def mapping(self) -> dict[str, str]:
        """Each meaning's heading."""
        return {meaning: self.cells[at] for meaning, at in self.places.items()}

    @property
    def missing(self) -> list[str]:
        """The meanings that are needed and have no column."""
        missing = [meaning for meaning in NEEDED if meaning not in self.places]
        if "price" not in self.places and "value" not in self.places:
            missing.append("price")
        return missing


def score(cells: list[str]) -> int:
    """Known names count most. Failing those, the row with the most words is the likeliest header."""
    known = len(set(VOCABULARY.places(cells[:WIDEST]).values()))
    words = sum(len(cell) < 40 and any(map(str.isalpha, cell)) for cell in cells[:WIDEST])
    points = min(words, 99) if words >= len(NEEDED) else 0
    if known > 1:
        points += 100 * known
    return points


def find_header(name: str, head: list[Row], told: Mapping[str, str]) -> TradebookHeader:
    """`told` maps meanings to headings, over the guess. An empty heading says that there is no such column."""
    at = headings.best_row([cells for _, cells in head], score)
    if at is None:
        raise NoHeader(f"{name} does not look like a tradebook: no row names a date, symbol, side, quantity and price.")
    row, spelt = head[at]
    cells = [" ".join(cell.split()) for cell in spelt]
    plain = [headings.plain(cell) for cell in cells]
    places = VOCABULARY.places(cells[:WIDEST])
    for meaning, heading in told.items():
        if meaning not in NAMES:
            raise Refusal(f"{meaning[:40]!r} is not something a column can mean. Choose from: {', '.join(NAMES)}.")
        if not heading:
            places.pop(meaning, None)
        elif heading in cells:
            places[meaning] = cells.index(heading)
        elif headings.plain(heading) in plain:
            places[meaning] = plain.index(headings.plain(heading))
        else:
            raise Refusal(f"{name} row {row} has no column {heading[:40]!r}. It has: {', '.join(cells[:30])}.")
    in_order = {meaning: places[meaning] for meaning in NAMES if meaning in places}
    return TradebookHeader(cells, row, in_order, is_zerodhas=set(plain) >= ZERODHA)
