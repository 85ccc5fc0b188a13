"""From one row of a tradebook, with its dates and numbers read, to fills."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from core.base.money import LARGEST, PAISA, ZERO, rounded
from core.market.files import dates
from core.tradebook import contract_names
from core.tradebook.broker_fills import BrokerFill, Naming, Place
from core.tradebook.contract_names import CALL, PUT, Derivative
from core.tradebook.layouts import Layout
from core.trading.charges import Charges

MOST = float(LARGEST)
FREE_SHARES = ("bonus", "split")
PURCHASES = ("buy", "b", "bought", "purchase", "ipo", "allotment", "rights", *FREE_SHARES)
SIDES = dict.fromkeys(PURCHASES, True) | dict.fromkeys(("sell", "s", "sold", "sale"), False)
EXECUTED = ("", "executed", "complete", "completed", "traded", "filled", "success", "successful", "fully executed")
A_CONTRACT = re.compile("fut|opt", re.IGNORECASE)
RIGHTS = {CALL: re.compile(r"\b(ce|call)\b", re.IGNORECASE), PUT: re.compile(r"\b(pe|put)\b", re.IGNORECASE)}
ISIN = re.compile(r"IN[A-Z0-9]{9}[0-9]")
BSE_CODE = re.compile(r"5\d{5}(\.0)?")
FUND_MARKETS = {"MF", "BMF", "NMF", "MFSS", "MUTUAL FUND"}
# Their quantities are in lots whose size no file gives, so their P&L cannot be worked out.
OTHER_MARKETS = re.compile(r"\b(MCX|NCDEX|NCO|CDS|BCD|CD|COM|COMM|COMMODITY|CURRENCY|(FUT|OPT)(CUR|COM)|OPTFUT)\b")
OTHER_UNDERLYINGS = re.compile(
    r"(USD|EUR|GBP|JPY)(INR|USD|JPY)|CRUDEOILM?|NATURALGAS|NATGASMINI|GOLD(M|PETAL|GUINEA|TEN)?|SILVER(M|MIC)?"
    r"|COPPER|NICKEL|(ZINC|LEAD|ALU)(MINI)?|ALUMINI(UM)?|MENTHAOIL|COTTON(CNDY)?|MCX(BULL|METL)DEX"
)
STILL_WORKING = re.compile("open|pending", re.IGNORECASE)
# Which line of the charges each column belongs to.
LINES = {
    "brokerage": ("brokerage", "charges"),
    "stt": ("stt",),
    "exchange": ("exchange_charges", "ipft", "other_charges"),
    "sebi": ("sebi",),
    "stamp": ("stamp",),
    "gst": ("gst",),
    "dp": ("dp",),
}


class Unusable(Exception):
    """Why a row cannot be a fill: the cause that it shares with others, and what to say of this row."""

    def __init__(self, cause: str, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


def moment_of(seconds: float, cell: str, today: date, name: str = "date") -> datetime:
    if math.isnan(seconds):
        reason = f"its {name}, {cell[:30]!r}, cannot be read" if cell else f"it has no {name}"
        raise Unusable("with no date that can be read", reason)
    moment = dates.moment(seconds)
    if moment.date() > today:
        raise Unusable("dated in the future", f"its {name} is in the future")
    return moment


@lru_cache(maxsize=4096)
def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name[:100]).replace("\0", "").upper().split())


def _in_columns(row: Any) -> Derivative | None:
    """A contract whose terms have columns of their own."""
    if not (row.strike_read > 0 or A_CONTRACT.search(row.instrument_type) or row.expires > 0):
        return None
    if math.isnan(row.expires):
        raise Unusable("a contract that cannot be read", "it is a future or an option with no expiry")
    expiry = dates.moment(row.expires).date()
    right = next((right for right, pattern in RIGHTS.items() if pattern.search(row.instrument_type)), "")
    if right and 0 < row.strike_read < MOST:
        return Derivative(expiry, rounded(row.strike_read), right)
    if right or row.strike_read > 0 or "opt" in row.instrument_type.lower():
        raise Unusable("a contract that cannot be read", "it is an option, but lacks its strike or CE or PE")
    return Derivative(expiry)


def _instrument(row: Any, day: date, layout: Layout | None) -> tuple[Naming, Derivative | None]:
    name = tidy(row.symbol)
    isin = tidy(row.isin)
    if contract_names.is_named_like_one(name):
        if (found := contract_names.from_name(name, day)) is None:
            raise Unusable("a contract that cannot be read", f"its contract, {name[:40]!r}, cannot be read")
        underlying, contract = found
        if not math.isnan(row.expires):
            contract = replace(contract, expiry=dates.moment(row.expires).date())
        return Naming(underlying), contract
    if not (any(map(str.isalnum, name)) or ISIN.fullmatch(isin)):
        raise Unusable("with no instrument", "it names no instrument")
    if in_columns := _in_columns(row):
        return Naming(name), in_columns
    is_code = name.isdecimal() or bool(layout and layout.names_by_code)
    code = identifier(row.code) if BSE_CODE.fullmatch(row.code) else ""
    return Naming(name, tidy(row.company), isin if ISIN.fullmatch(isin) else "", is_code, code), None


def _is_of_another_market(row: Any, naming: Naming, contract: Derivative | None) -> bool:
    where = f"{row.exchange} {row.segment} {row.instrument_type} {row.symbol.partition(' ')[0] if contract else ''}"
    return bool(OTHER_MARKETS.search(tidy(where)) or (contract and OTHER_UNDERLYINGS.fullmatch(naming.name)))


def instrument_in(row: Any, day: date, layout: Layout | None) -> tuple[Naming, Derivative | None]:
    """Raises Unusable for what is not a share, a future or an option on NSE or BSE."""
    naming, contract = _instrument(row, day, layout)
    if _is_of_another_market(row, naming, contract):
        raise Unusable("a commodity or a currency", "it is a commodity or currency contract, which is not read")
    return naming, contract


def whole_quantity(amount: float, cell: str) -> int:
    quantity = abs(amount)
    if not (0 < quantity < 10**9 and quantity == int(quantity)):
        raise Unusable("with no whole quantity", f"its quantity, {cell[:30]!r}, is not a whole number above zero")
    return int(quantity)


def _value(row: Any, way: str, quantity: int, *, may_be_free: bool) -> Decimal:
    """`way` is buy or sell. Its own column of prices counts over a shared one, and a price over a total."""
    given = [
        (getattr(row, f"{name}_read"), getattr(row, name), times)
        for name, times in ((f"{way}_price", quantity), ("price", quantity), (f"{way}_value", 1), ("value", 1))
        if getattr(row, name)
    ]
    amount, cell, times = next((each for each in given if each[0] != 0), given[0] if given else (0, "", 1))
    amount = abs(amount) if times == 1 else amount
    if amount == 0 and may_be_free and (cell or row.side.lower() in FREE_SHARES):
        return ZERO
    if not (float(PAISA) * quantity * 0.999 <= amount * times < MOST):
        raise Unusable("with no price", f"its price, {cell[:30]!r}, is not an amount above zero")
    return rounded(Decimal(str(amount)) * times)


def identifier(cell: str) -> str:
    """A spreadsheet drops leading zeros, and ruins a long number by writing it as 1.1E+15."""
    if cell.isdecimal():
        return cell.lstrip("0")[:40]
    return "" if re.search(r"\d[eE]\+?\d", cell) else cell.strip("'=\"- ").removesuffix(".0").lstrip("0")[:40]


def charges_in(row: Any) -> Charges | None:
    """The broker's own, if the row gives any."""
    if not row.has_charges:
        return None
    amounts = {line: [getattr(row, f"{name}_read") for name in names] for line, names in LINES.items()}
    return Charges(
        **{line: rounded(sum(abs(each) for each in given if abs(each) < MOST)) for line, given in amounts.items()}
    )


def is_only_charges(row: Any) -> bool:
    """Some brokers bill an order in a row of its own, with no quantity."""
    return bool(row.has_charges and row.quantity_read == 0 and not row.status and not row.filled)


def is_a_footer(row: Any) -> bool:
    """A total or a note below the table, which has no date and no side."""
    if not math.isnan(row.seconds) or row.side.lower() in SIDES:
        return False
    quantities = row.quantity_read, row.filled_read, row.buy_quantity_read, row.sell_quantity_read
    return all(map(math.isnan, quantities)) or "total" in f"{row.date} {row.symbol}".lower()


def _sides(row: Any) -> Iterator[tuple[bool, int]]:
    """Whether it is a purchase, and its quantity. A row with columns for each side may be both."""
    if not (row.quantity or row.filled) and (row.buy_quantity or row.sell_quantity):
        both = ((True, row.buy_quantity_read, row.buy_quantity), (False, row.sell_quantity_read, row.sell_quantity))
        traded = [(way, amount, cell) for way, amount, cell in both if amount != 0 and cell.strip("-")]
        yield from ((way, whole_quantity(amount, cell)) for way, amount, cell in traded or both)
        return
    if STILL_WORKING.search(row.status):  # a later download would have it again, with more filled
        raise Unusable("an order that was still open", "its order was still open; import it once it has ended")
    # What was filled counts, though the rest of its order was cancelled.
    is_known = not math.isnan(row.filled_read)
    if row.filled_read == 0 or not (is_known or row.status.lower() in EXECUTED):
        why = f"its status is {row.status[:30]!r}, not executed" if row.status else "none of it was filled"
        raise Unusable("an order that was not executed", why)
    quantity = (
        whole_quantity(row.filled_read, row.filled) if is_known else whole_quantity(row.quantity_read, row.quantity)
    )
    if (is_purchase := SIDES.get(tidy(row.side).lower().rstrip("."))) is None:
        raise Unusable("neither a purchase nor a sale", f"its side, {row.side[:30]!r}, is neither buy nor sell")
    yield is_purchase, quantity


def require_in_line(row: Any) -> None:
    if row.is_ragged:
        raise Unusable("with more cells than the header", "it has more cells than the header, so they may have shifted")


def share_charges(row: Any, fills: list[BrokerFill]) -> None:
    """Gives a row's own charges to its fills, by their value."""
    if charges := charges_in(row):
        weights = [int(fill.value * 100) or 1 for fill in fills]
        for fill, part in zip(fills, charges.shared(weights), strict=True):
            fill.charges = part


def fills_in(row: Any, place: Place, layout: Layout | None, today: date) -> list[BrokerFill]:
    """Raises Unusable for a row that is no fill."""
    require_in_line(row)
    if FUND_MARKETS & {tidy(row.exchange), tidy(row.segment), tidy(row.instrument_type)}:
        raise Unusable("a mutual fund's units", "it is in a mutual fund's units, which are not traded")
    order_id = identifier(row.order_id)
    if layout and layout.mirror_order_ids and order_id.startswith(layout.mirror_order_ids):
        raise Unusable("the broker's mirror of a real fill", "it only mirrors a real fill")
    sides = list(_sides(row))
    moment = moment_of(row.seconds, row.date, today)
    naming, contract = instrument_in(row, moment.date(), layout)
    fills = []
    for is_purchase, quantity in sides:
        # Bonus shares and an option that lapsed have a price of 0. So has a market order in a list of orders.
        may_be_free = not row.status and (bool(contract.right) if contract else is_purchase)
        value = _value(row, "buy" if is_purchase else "sell", quantity, may_be_free=may_be_free)
        ids = identifier(row.trade_id), order_id, tidy(row.exchange)[:3]
        fills.append(BrokerFill(naming, contract, moment, is_purchase, quantity, value, place, *ids))
    share_charges(row, fills)
    return fills
