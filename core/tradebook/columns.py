"""Finds a tradebook's header, and what each column means."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from core.base.errors import Refusal
from core.market.files import headings
from core.market.files.headings import NoHeader, Vocabulary
from core.market.files.sheets import Row
from core.tradebook import layouts
from core.tradebook.layouts import Layout

# Each meaning's headings. Where a file has several, the earliest counts.
FILL_NAMES = {
    "date": "tradedate date transactiondate executiondate executiondateandtime dateandtime datetime orderdate "
    "orderdatetime "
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
    "code": "scripcode bsecode",
    "client": "clientid clientcode uniqueclientcode ucc uccid ucccode userid accountid accountno accountnumber",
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
# In a trader's own sheet a row is a whole trade. Its date, time and price are those of the entry.
BUY_DATES = "buydate buyingdate purchasedate dateofpurchase boughton boughtdate"
SELL_DATES = "selldate sellingdate saledate dateofsale soldon solddate"
BUY_PRICES = f"{FILL_NAMES['buy_price']} buyingprice purchaseprice purchaserate boughtat buyat boughtprice buy"
SELL_PRICES = f"{FILL_NAMES['sell_price']} sellingprice saleprice salerate soldat sellat soldprice sell"
SIDE_NAMES = "side direction longshort ls buysell bs"
OWN_NAMES = NAMES | {
    "date": f"entrydate dateofentry entrydatetime opendate dateopened opened datein {BUY_DATES} {FILL_NAMES['date']}",
    "time": "entrytime timein time",
    "symbol": f"{FILL_NAMES['symbol']} share stocks",
    "side": f"{SIDE_NAMES} position tradetype action type trade",
    "quantity": f"{FILL_NAMES['quantity']} entryqty entryquantity {FILL_NAMES['buy_quantity']} size positionsize",
    "price": f"entryprice entry entryrate avgentry avgentryprice {BUY_PRICES} costprice avgprice price rate",
    "exit_date": f"exitdate dateofexit exitdatetime closedate closingdate dateclosed closedon dateout {SELL_DATES}",
    "exit_time": "exittime timeout",
    "exit_price": f"exitprice exit exitrate avgexit avgexitprice {SELL_PRICES}",
    "exit_quantity": f"exitqty exitquantity {FILL_NAMES['sell_quantity']}",
    "stop": "initialstop initialsl initialstoploss stoploss sl stop stopprice slprice stoplossprice",
    "target": "target targetprice tgt tp takeprofit target1 tgt1 t1",
    "result": "pl pnl grosspl grosspnl profitloss profit netpl netpnl",
    "note": "notes note comments comment remarks remark reason entryreason reasonforentry exitreason reasonforexit "
    "setup strategy lesson lessons learning learnings mistake mistakes tags",
}
OWN_VOCABULARY = Vocabulary(OWN_NAMES)
OWN_NEEDED = {meaning: (meaning,) for meaning in ("date", "symbol", "quantity", "price")}
# A broker's tax report pairs purchases with sales too, but only it has these, and it never has a plan.
TAX_NAMES = (
    f"{headings.ISIN_NAMES} realizedpl realisedpl realizedpnl realisedpnl taxableprofit periodofholding shorttermpl "
    "longtermpl shortterm longterm stcg ltcg fairmarketvalue capitalgain turnover"
)
TAX_TITLE = re.compile(r"\btax\b|capital gain|(p ?& ?l|pnl|profit (and|&) loss) (report|statement)", re.IGNORECASE)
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
    is_own_sheet: bool = False

    def _is_headed(self, meaning: str, names: str) -> bool:
        return meaning in self.places and layouts.has_any([self.cells[self.places[meaning]]], names)

    @cached_property
    def has_a_price_a_side(self) -> bool:
        """Whether an own sheet's prices are the purchase's and the sale's, so that a short enters at the second."""
        return self._is_headed("price", BUY_PRICES) and self._is_headed("exit_price", SELL_PRICES)

    @cached_property
    def has_a_date_a_side(self) -> bool:
        return self._is_headed("date", BUY_DATES) and self._is_headed("exit_date", SELL_DATES)

    @cached_property
    def names_the_side(self) -> bool:
        """Not if its heading is as vague as Type, which may hold Swing or Intraday."""
        return self._is_headed("side", SIDE_NAMES)

    @property
    def mapping(self) -> dict[str, str]:
        """Each meaning's heading."""
        return {meaning: self.cells[at] for meaning, at in self.places.items()}

    @property
    def missing(self) -> list[str]:
        """The meanings that are needed and have no column."""
        needed = OWN_NEEDED if self.is_own_sheet else NEEDED
        return [meaning for meaning, any_of in needed.items() if self.places.keys().isdisjoint(any_of)]


def score(cells: list[str]) -> int:
    """Known names count most. Failing those, the row with the most words is the likeliest header."""
    whole = [cell for cell in cells[:WIDEST] if cell == cell.strip(",;|")]  # or the separator is another
    known = max(len(set(names.places(whole).values())) for names in (VOCABULARY, OWN_VOCABULARY))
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


def _is_own_sheet(head: list[Row], at: int, told: Mapping[str, str]) -> bool:
    """Whether each row below the header at `at` is a whole trade, and the sheet is no broker's report."""
    cells = head[at][1][:WIDEST]
    places = OWN_VOCABULARY.places(cells)
    if any(heading and meaning in OWN_NAMES.keys() - NAMES.keys() for meaning, heading in told.items()):
        return True
    if not places.keys() >= {"price", "exit_price"}:
        has_entries = layouts.has_any(cells, "entry entryprice entrydate") and "price" in places
        return has_entries and bool(places.keys() & {"stop", "target"})
    if places.keys() & {"stop", "target"} or layouts.has_any(cells, "notes note setup strategy"):
        return True
    titles = " ".join(cell for _, above in head[:at] for cell in above)
    if layouts.has_any(cells, TAX_NAMES) or TAX_TITLE.search(titles):
        return False
    if "exit_date" in places or layouts.has_any(cells, "entry entryprice"):
        return True
    # Some brokers have a column for each side's price, and fill one in a row or give each side its own quantity.
    return "exit_quantity" not in places and any(
        all(re.search("[1-9]", "".join(below[places[meaning] :][:1])) for meaning in ("price", "exit_price"))
        for _, below in head[at + 1 :]
    )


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
    is_own_sheet = not layout and _is_own_sheet(head, at, told)
    names, vocabulary = (OWN_NAMES, OWN_VOCABULARY) if is_own_sheet else (NAMES, VOCABULARY)
    places = vocabulary.places(cells[:WIDEST])
    for meaning, heading in {**(layout.columns if layout else {}), **told}.items():
        if meaning not in OWN_NAMES:
            raise Refusal(f"{meaning[:40]!r} is not something a column can mean. Choose from: {', '.join(OWN_NAMES)}.")
        if not heading:
            places.pop(meaning, None)
        elif heading in cells:
            places[meaning] = cells.index(heading)
        elif headings.plain(heading) in plain:
            places[meaning] = plain.index(headings.plain(heading))
        else:
            raise Refusal(f"{name} row {row} has no column {heading[:40]!r}. It has: {', '.join(cells[:30])}.")
    header = TradebookHeader(
        cells, row, {meaning: places[meaning] for meaning in names if meaning in places}, layout, is_own_sheet
    )
    pairs_days = not (layout or is_own_sheet) and layouts.has_any(cells, OWN_NAMES["exit_date"])
    if (header.missing or pairs_days) and not told:
        _refuse_another_kind(name, head)
    return header
