"""Finds a tradebook's header, and what each column means."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.base.errors import Refusal
from core.market.files import headings
from core.market.files.headings import NoHeader, Vocabulary
from core.market.files.sheets import Row
from core.tradebook import layouts
from core.tradebook.layouts import Layout

# Each meaning's headings. Where a file has several, the earliest counts.
FILL_NAMES = {
    "date": "tradedate date transactiondate executiondate executiondateandtime dateandtime datetime orderdate "
    "orderexecutiontime tradetime timestamp time",
    "time": "orderexecutiontime tradetime executiontime time ordertime",
    "symbol": f"{headings.SYMBOL_NAMES} symbolname scripcontract scrip stock scripname {headings.COMPANY_NAMES} "
    "security name instrument contract contractname contractdescriptor",
    "company": f"{headings.COMPANY_NAMES} scripname",
    "side": "tradetype side buysell transactiontype bs action type ordertype",
    "quantity": "quantity qty tradeqty tradequantity orderqty orderquantity quantitylot shares noofshares units",
    "filled": "filledqty filledquantity tradedqty tradedquantity executedqty executedquantity filled",
    "price": "avgprice averageprice avgtradedprice averagetradedprice tradedprice tradeprice executionprice "
    "transactionprice marketrate price rate",
    "value": "value amount tradevalue total totalvalue turnover",
    "buy_quantity": "buyqty buyquantity boughtqty",
    "buy_price": "buyprice buyrate buyavg avgbuyprice",
    "buy_value": "buyvalue buyamount",
    "sell_quantity": "sellqty sellquantity soldqty",
    "sell_price": "sellprice sellrate sellavg avgsellprice",
    "sell_value": "sellvalue sellamount",
    "trade_id": "tradeid tradenum tradeno tradenumber exchangetradeid",
    "order_id": "orderid exchangeorderid orderno ordernum ordernumber orderref",
    "status": "orderstatus status",
    "exchange": "exchange exch",
    "segment": "segment",
    "instrument_type": "optiontype instrumenttype",
    "strike": "strikeprice strike",
    "expiry": "expirydate expiry",
    "isin": headings.ISIN_NAMES,
}
CHARGE_NAMES = {
    "brokerage": "brokerage brokerageinclgst brokerageincltaxes",
    "stt": "stt sttctt securitiestransactiontax",
    "exchange_charges": "exchangeturnovercharges exchangecharges transactioncharges txncharges ett "
    "transactionandsebiturnovercharges",
    "ipft": "ipftcharges ipft",
    "other_charges": "othercharges othcharges misc",
    "sebi": "sebitax sebifees sebicharges sebi",
    "stamp": "stampduty stamp",
    "gst": "gst servicetax",
    "dp": "dpcharges",
    "charges": "totalcharges charges fees",  # read only where no line of them has a column
}
NAMES = FILL_NAMES | CHARGE_NAMES
VOCABULARY = Vocabulary(NAMES)
WIDEST = 200  # columns that are looked at
# What a fill needs, and the columns of which any one gives it.
NEEDED = {
    "date": ("date",),
    "symbol": ("symbol", "isin"),
    "side": ("side", "sell_quantity"),
    "quantity": ("quantity", "filled", "sell_quantity"),
    "price": ("price", "value", "sell_price", "sell_value"),
}
LEAST_WORDS = 4  # in a header of which no word is known


@dataclass(frozen=True)
class TradebookHeader:
    """A tradebook's headings, the number of their row, and the column that each meaning was given."""

    cells: list[str]
    row: int
    places: dict[str, int]
    layout: Layout | None  # None if it is no known broker's, and its columns are a guess

    @property
    def mapping(self) -> dict[str, str]:
        """Each meaning's heading."""
        return {meaning: self.cells[at] for meaning, at in self.places.items()}

    @property
    def missing(self) -> list[str]:
        """The meanings that are needed and have no column."""
        return [meaning for meaning, any_of in NEEDED.items() if self.places.keys().isdisjoint(any_of)]


def score(cells: list[str]) -> int:
    """Known names count most. Failing those, the row with the most words is the likeliest header."""
    whole = [cell for cell in cells[:WIDEST] if not cell.endswith((",", ";", "|"))]  # or the separator is another
    known = len(set(VOCABULARY.places(whole).values()))
    words = sum(len(cell) < 40 and any(map(str.isalpha, cell)) for cell in cells[:WIDEST])
    points = min(words, 99) if words >= LEAST_WORDS else 0
    if layouts.layout_of(whole):
        points += 10_000
    if known > 1:
        points += 100 * known
    return points


def _refuse_another_kind(name: str, head: list[Row]) -> None:
    if kind := layouts.other_kind([cells[:WIDEST] for _, cells in head]):
        raise NoHeader(f"{name} is {kind}.", f"Download your tradebook instead. {layouts.WHERE_TO_FIND}.")


def find_header(name: str, head: list[Row], told: Mapping[str, str]) -> TradebookHeader:
    """`told` maps meanings to headings, over the guess. An empty heading says that there is no such column."""
    at = headings.best_row([cells for _, cells in head], score)
    if at is None:
        _refuse_another_kind(name, head)
        raise NoHeader(f"{name} does not look like a tradebook: no row names a date, symbol, side, quantity and price.")
    row, spelt = head[at]
    cells = [" ".join(cell.split()) for cell in spelt]
    plain = [headings.plain(cell) for cell in cells]
    layout = layouts.layout_of(cells[:WIDEST])
    places = VOCABULARY.places(cells[:WIDEST])
    for meaning, heading in {**(layout.columns if layout else {}), **told}.items():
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
    header = TradebookHeader(cells, row, {meaning: places[meaning] for meaning in NAMES if meaning in places}, layout)
    if header.missing and not told:
        _refuse_another_kind(name, head)
    return header
