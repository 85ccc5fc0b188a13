"""Made-up fills, written as each broker writes them."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

import core

# Symbol: its ISIN, its name as the exchange shortens it, ICICI's code and BSE's.
SHARES = {
    "INFY": ("INE009A01021", "INFOSYS LIMITED", "INFTEC", "500209"),
    "SBIN": ("INE062A01020", "STATE BANK OF INDIA", "STABAN", "500112"),
    "TCS": ("INE467B01029", "TATA CONSULTANCY SERV LT", "TCS", "532540"),
    "M&M": ("INE101A01026", "MAHINDRA & MAHINDRA LTD", "MAHMAH", "500520"),
}
FUTURE, OPTION = "NIFTY50 Mar 2024 FUT", "NIFTY50 28 Mar 2024 22000 CE"


@dataclass(frozen=True)
class Made:
    number: int
    name: str
    at: datetime
    side: str
    quantity: int
    price: Decimal

    @property
    def value(self):
        return self.price * self.quantity

    @property
    def isin(self):
        return SHARES.get(self.name, [""])[0]

    def called(self, share, future, option):
        """`share` is a place in SHARES, or None for the symbol."""
        if self.name in SHARES:
            return self.name if share is None else SHARES[self.name][share]
        return future if self.name == FUTURE else option

    @property
    def symbol(self):
        return self.called(None, "NIFTY24MARFUT", "NIFTY24MAR22000CE")


def _console(f):
    what = f.symbol, f.isin, f.at.date(), "NSE", "EQ", "EQ", f.side, "false"
    return [[*what, f"{f.quantity:.6f}", f"{f.price:.6f}", f.number, 1100000000000000 + f.number, f.at.isoformat()]]


def _kite(f):
    status = "COMPLETE" if f.number % 3 else "CANCELLED"
    ordered = f.quantity if f.number % 3 else f.quantity + 5
    return [[f.at, f.side.upper(), f.symbol, "NRML", f"{f.quantity}/{ordered}", f.price, status]]


def _groww(f):
    what = f.called(1, f.symbol, f.symbol), f.symbol, f.isin, f.side.upper(), f.quantity, f.value
    return [[*what, "NSE", f.number, f"{f.at:%d-%m-%Y %I:%M %p}", "Executed"]]


def _upstox(f):
    terms = {FUTURE: ("FUTIDX", 0, "28-03-2024"), OPTION: ("European Call", 22000, "28-03-2024")}
    what = f.called(1, "NIFTY", "NIFTY"), f"₹{f.value:,}", "NSE", "EQ", 1, *terms.get(f.name, ("Equity", 0, ""))
    return [[f"{f.at:%d-%m-%Y}", *what, f.number, f.at.time(), f.side.title(), f.quantity, f"₹{f.price}"]]


def _angel(f):
    name = f.called(1, "FUTIDX NIFTY Mar 28 2024", "OPTIDX NIFTY Mar 28 2024 22000.00 CE (BT)")
    prices = (f.price, "") if f.side == "buy" else ("", f.price)
    day = f"{f.at.month}/{f.at.day}/{f.at:%y} 0:00"
    return [
        [name, f.side.title(), *prices, f.quantity, 0, 0, 1, "NSE", f.number, f.number, day],
        [name, f.side.title(), 0, "", 0, 2, 0.36, 0, "NSE", f.number, "", day],
    ]


def _fyers(f):
    name = f.called(None, "NIFTY24MARFUT", "NIFTY2432822000CE")
    other = "SELL" if f.side == "buy" else "BUY"
    money = f.quantity, f"{f.price:,}", f"{f.value:,}"
    return [
        [name, name, f"{f.at:%d %b %Y, %I:%M:%S %p}", f.side.upper(), "Overnight", *money, "1.1E+15"],
        [name, name, f"{f.at:%d %b %Y}, 12:00:00 AM", other, "-", *money, f"NDIR{f.number}"],
    ]


def _icici(f):
    what = f.called(2, "", ""), f.called(1, "", ""), f.isin, f.side.title(), f.quantity, f.price
    return [[*what, 9, 0.5, 1, "STT Paid", f"{f.at:%d-%b-%Y}", "NSE", ""]]


def _kotak(f):
    name = f.called(1, "FUTIDXNIFTY 28MAR2024", "OPTIDXNIFTY 28MAR2024CE 22000.00")
    what = name, f.isin, "NSE", "Mobile", f.side.title(), f.quantity, f.price, f.value
    return [[f"{f.at:%d/%m/%Y}", f.at.time(), *what, 2, 10, 3, 15, 1]]


def _paytm(f):
    what = f.called(3, "", ""), f.isin, "NSE", f.side.upper(), f.quantity, f.price
    return [[f"{f.at:%d-%m-%Y}", *what, 20, 0.5, 1, f.number, 0, ""]]


def _dhan(fills):
    """One row for each instrument and day."""
    days = defaultdict(list)
    for f in fills:
        days[f.at.date(), f.called(1, "FUT NIFTY 28 Mar 2024", "OPT NIFTY 28 Mar 2024 22000 CE")].append(f)
    for (day, name), own in days.items():
        sides = [[f for f in own if f.side == side] for side in ("buy", "sell")]
        totals = [total for each in sides for total in (sum(f.quantity for f in each), sum(f.value for f in each))]
        yield [f"{day:%d %b %Y} 00:00:00", name, "NSE", f"{day:%m%d}", *totals, 20, 1]
    yield ["Net P&L", "1.00", "Brokerage", "0.00", "Gross P&L", "1.00", "Total Charges", "0.00"]


def _each(write):
    return lambda fills: (row for fill in fills for row in write(fill))


LAYOUTS = {
    "Zerodha Console": (
        "symbol,isin,trade_date,exchange,segment,series,trade_type,auction,quantity,price,trade_id,order_id,"
        "order_execution_time",
        _each(_console),
    ),
    "Kite orders": ("Time,Type,Instrument,Product,Qty.,Avg. price,Status", _each(_kite)),
    "Groww": (
        "Stock name,Symbol,ISIN,Type,Quantity,Value,Exchange,Exchange Order Id,Execution date and time,Order status",
        _each(_groww),
    ),
    "Upstox": (
        "Date,Company,Amount,Exchange,Segment,Scrip Code,Instrument Type,Strike Price,Expiry,Trade Num,Trade Time,"
        "Side,Quantity,Price",
        _each(_upstox),
    ),
    "Angel One": (
        "Scrip/Contract,Buy/Sell,Buy Price,Sell Price,Quantity,Brokerage,GST,STT,Exchange,Order ID,Trade ID,Date",
        _each(_angel),
    ),
    "Dhan": ("Date,Scrip Name,Exchange,Bill No.,Buy Qty.,Buy Value,Sell Qty.,Sell Value,Brokerage,STT", _dhan),
    "Fyers": (
        "Symbol name,Symbol code,Date & time,Side,Product type,Qty,Traded price,Total value,Exchange order ID",
        _each(_fyers),
    ),
    "ICICI Direct": (
        "Stock Symbol,Company Name,ISIN Code,Action,Quantity,Transaction Price,Brokerage,Transaction Charges,"
        "StampDuty,STT Paid/Not Paid,Transaction Date,Exchange,",
        _each(_icici),
    ),
    "Kotak": (
        "Trade Date,Trade Time,Security Name,ISIN,Exchange,Order Source,Transaction Type,Quantity,Market Rate,Total,"
        "GST,Brokerage,Misc.,Total Charges,STT/CTT",
        _each(_kotak),
    ),
    "Paytm Money": (
        "Date,Script,ISIN,Exchange,Type,Quantity,Price,Brokerage,ETT,STT,Order Number,Trade Number,Trade Time",
        _each(_paytm),
    ),
}
SHARES_ONLY = ("ICICI Direct", "Paytm Money")
PERSONAL = "Name,Sample Holder\nClient ID,ZZ9999\n\n"


def written(layout, fills):
    header, write = LAYOUTS[layout]
    out = io.StringIO()
    csv.writer(out).writerows(write(fills))
    return core.PriceFile("trades.csv", f"{PERSONAL}{header}\n{out.getvalue()}".encode())
