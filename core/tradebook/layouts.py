"""Brokers' files, known by their headings: those that list trades, and those that are often taken for one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from core.market.files import headings


@dataclass(frozen=True)
class Layout:
    """How one broker's file differs from what its headings say. Headings are plain, and between spaces."""

    name: str
    headings: str  # which together show it to be this one
    where: str  # the trader finds it
    columns: Mapping[str, str] = field(default_factory=dict)  # for the meanings that the guess would get wrong
    has_iso_dates: bool = False  # so any others were written by a spreadsheet, in an order that cannot be assumed
    is_month_first: bool = False  # where its dates are like 3/4/25
    names_by_code: bool = False  # the broker's own code stands where a symbol would
    lists_orders: bool = False  # a row is a whole order at its average price
    mirror_order_ids: str = ""  # what starts the id of a row that only mirrors a real fill
    broker: str = ""  # where the name says more than that
    codes: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # by meaning, the words that numbers stand for

    @property
    def account(self) -> str:
        """What an account at this broker is called until the trader names it."""
        return self.broker or self.name


CONSOLE = Layout(
    "Zerodha Console",
    "symbol tradedate tradetype quantity price tradeid orderid",
    "Console, Reports, Tradebook",
    has_iso_dates=True,
    broker="Zerodha",
)
FYERS_CODES = {
    "side": {1: "buy", -1: "sell"},
    "status": {1: "cancelled", 2: "traded", 4: "pending", 5: "rejected", 6: "pending", 7: "expired"},
}
LAYOUTS = (
    CONSOLE,
    Layout(
        "Kite orders",
        "time type instrument product qty avgprice status",
        "Kite, Orders, Download (that day's only)",
        has_iso_dates=True,
        lists_orders=True,
        broker="Zerodha",
    ),
    Layout("Groww", "stockname symbol type value executiondateandtime", "Profile, Reports, Order history"),
    Layout("Upstox", "company scripcode tradenum tradetime side", "Account, Reports, Trade report"),
    Layout(
        "Angel One",
        "scripcontract buysell buyprice sellprice",
        "Account, Trades and charges",
        is_month_first=True,
    ),
    Layout(
        "Dhan",
        "scripname billno buyqty buyvalue sellqty sellvalue",
        "Reports, Global transaction report",
        columns={"order_id": "billno"},
    ),
    Layout("Fyers", "symbolname symbolcode datetime tradedprice", "Reports, Tradebook", mirror_order_ids="NDIR"),
    Layout(
        "Fyers API orders",
        "id filledqty status symbol orderdatetime side tradedprice",
        "The order book of its API, saved as a table",
        lists_orders=True,
        broker="Fyers",
        codes=FYERS_CODES,
    ),
    Layout(
        "ICICI Direct",
        "stocksymbol companyname isincode transactionprice transactiondate",
        "Portfolio, Equity, Download all transactions",
        names_by_code=True,
    ),
    Layout("Kotak", "securityname ordersource transactiontype marketrate", "Reports, Transaction statement"),
    Layout("Paytm Money", "script isin ett ordernumber tradenumber", "Statements, Trade book"),
)

# What a file is, and the headings of which any one set shows that. The first that fits counts.
OTHER_FILES = {
    "a tax or P&L report, which pairs purchases with sales and leaves out what you still hold": (
        "buydate|purchasedate|entrydate|dateofpurchase selldate|saledate|exitdate|dateofsale",
        "realizedpl|realisedpl|realizedpnl|realisedpnl|taxableprofit|periodofholding|shorttermpl",
    ),
    "a ledger, which lists money paid in and out": (
        "debit|debitamount|dr credit|creditamount|cr",
        "particulars|narration|vouchertype balance|netbalance|runningbalance",
    ),
    "a list of holdings, which shows what you own and not when you traded it": (
        "ltp|cmp|curval|currentvalue|closingvalue|marketvalue|valueatmarketprice|presentvalue",
        "quantityavailable|avgcost|averagecost|averagebuyprice|averagecostprice|investedvalue|unrealizedpl|unrealisedpl",
    ),
    "a file of prices, which goes on the Data page": ("open|openprice high|highprice low|lowprice",),
}
WHERE_TO_FIND = "; ".join(f"{each.name}: {each.where}" for each in LAYOUTS if not each.lists_orders)


def has_any(cells: Sequence[str], names: str) -> bool:
    """Whether a header has one of these plain headings."""
    return not set(names.split()).isdisjoint(map(headings.plain, cells))


def layout_of(cells: Sequence[str]) -> Layout | None:
    """The broker's layout that has this header."""
    present = set(map(headings.plain, cells))
    return next((each for each in LAYOUTS if present.issuperset(each.headings.split())), None)


def other_kind(head: Sequence[Sequence[str]]) -> str | None:
    """What a sheet with these first rows is, if it is one of the files often taken for a tradebook."""
    rows = [set(map(headings.plain, cells)) for cells in head]
    for kind, signs in OTHER_FILES.items():
        for sign in signs:
            if any(all(row.intersection(names.split("|")) for names in sign.split()) for row in rows):
                return kind
    return None
