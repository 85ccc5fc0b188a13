"""A trader's own sheet, in which a row is a whole trade: an entry and, unless it is open, an exit."""

import math
import re
from collections import Counter
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from core.base.money import PAISA, rounded
from core.base.side import Side
from core.tradebook import rows
from core.tradebook.broker_fills import BrokerFill, Place, Written
from core.tradebook.columns import TradebookHeader
from core.tradebook.rows import Unusable

LONGS, SHORTS = {"long", "buy", "b", "l", "bought", "purchase"}, {"short", "sell", "s", "sold", "sale"}
STILL_HELD = re.compile(r"open|hold(ing)?|active|running|ongoing|live|in progress", re.IGNORECASE)
NOT_TAKEN = re.compile(r"cancel|reject|plan(ned)?$|watch|pending|missed|skip|not (taken|triggered)", re.IGNORECASE)
NOTHING = re.compile(r"[-\u2013\u2014]*|n/?a|nil|none|open|0+(\.0+)?", re.IGNORECASE)


def _amount(row: Any, meaning: str) -> Decimal | None:
    amount = getattr(row, f"{meaning}_read")
    return rounded(Decimal(str(amount))) if float(PAISA) <= amount < rows.MOST else None


def _side(row: Any, header: TradebookHeader) -> Side:
    """As the row says it. Failing that, as its quantity, the order of its dates, its levels or its result show it."""
    words = set(re.findall("[a-z]+", row.side.lower()))
    if words & (LONGS | SHORTS) and "term" not in words:  # Short term is a holding time
        return Side.SHORT if "short" in words or not words & LONGS else Side.LONG
    if row.side and header.names_the_side:
        raise Unusable("neither a purchase nor a sale", f"its side, {row.side[:30]!r}, is neither long nor short")
    if row.quantity_read < 0:
        return Side.SHORT
    if header.has_a_price_a_side:
        is_sold_first = header.has_a_date_a_side and (row.exit_seconds < row.seconds or not row.date)
        return Side.SHORT if is_sold_first or (_amount(row, "exit_price") and not row.price) else Side.LONG
    if row.stop_read > row.price_read > row.target_read > 0:
        return Side.SHORT
    move = (row.exit_price_read - row.price_read) * row.quantity_read
    is_opposite = row.exit_price_read > 0 and abs(row.result_read + move) < abs(move) / 10
    return Side.SHORT if is_opposite else Side.LONG


def _price(row: Any, meaning: str, name: str) -> Decimal:
    """As it was typed, since an average price may have more than two decimals."""
    if _amount(row, meaning) is None:
        raise Unusable(
            "with no price", f"its {name} price, {getattr(row, meaning)[:30]!r}, is not an amount above zero"
        )
    return Decimal(str(getattr(row, f"{meaning}_read")))


def _written(row: Any, price: Decimal) -> Written:
    """A level that is no price, such as 'below the swing low' or '5%', is kept in the note."""
    levels, lines = {}, [row.note]
    for name in ("stop", "target"):
        cell, level = getattr(row, name), _amount(row, name)
        levels[name] = None if "%" in cell else level
        if levels[name] is None and not NOTHING.fullmatch(cell):
            lines.append(f"{name.capitalize()}: {cell}")
    return Written(rounded(price), levels["stop"], levels["target"], "\n".join(filter(None, lines)))


def _exit_moment(dated: tuple[float, str], entered: datetime, today: date) -> datetime:
    left = rows.moment_of(*dated, today, "exit date")
    if left.date() == entered.date() and left.time() == time():
        return entered
    if left < entered:
        raise Unusable("with an exit before its entry", "its exit comes before its entry")
    return left


def is_a_total(row: Any) -> bool:
    """A sum or a remark below the table, or a row that holds only formulas."""
    is_dated = not (math.isnan(row.seconds) and math.isnan(row.exit_seconds))
    is_a_sum = re.search(r"\b(total|sum|average|net)\b", f"{row.date} {row.symbol}", re.IGNORECASE)
    return not is_dated and bool(is_a_sum or not row.symbol or math.isnan(row.price_read))


def fills_in(row: Any, place: Place, header: TradebookHeader, today: date, seen: Counter[str]) -> list[BrokerFill]:
    """Raises Unusable for a row that is no trade. `seen` counts the sheet's entries, so that two alike stay two."""
    rows.require_in_line(row)
    if NOT_TAKEN.match(row.status):
        raise Unusable("a trade that was not taken", f"its status is {row.status[:30]!r}")
    side = _side(row, header)
    prices, dated = ["price", "exit_price"], [(row.seconds, row.date), (row.exit_seconds, row.exit_date)]
    if side is Side.SHORT and header.has_a_price_a_side:
        prices.reverse()
    if side is Side.SHORT and header.has_a_date_a_side:
        dated.reverse()
    entered = rows.moment_of(*dated[0], today)
    naming, contract = rows.instrument_in(row, entered.date(), None)
    quantity, price = rows.whole_quantity(row.quantity_read, row.quantity), _price(row, prices[0], "entry")
    legs = [(entered, quantity, price)]
    has_exit_date = "exit_date" in header.places and not NOTHING.fullmatch(dated[1][1])
    has_exit_price = not NOTHING.fullmatch(getattr(row, prices[1]))
    if has_exit_date or (has_exit_price and not STILL_HELD.fullmatch(row.status)):
        sold = quantity
        if not NOTHING.fullmatch(row.exit_quantity):
            sold = rows.whole_quantity(row.exit_quantity_read, row.exit_quantity)
        if sold > quantity:
            raise Unusable("with an exit larger than its entry", f"it leaves {sold}, but entered only {quantity}")
        has_lapsed = contract and contract.right and getattr(row, f"{prices[1]}_read") == 0
        exit_price = Decimal(0) if has_lapsed else _price(row, prices[1], "exit")
        legs.append((_exit_moment(dated[1], entered, today), sold, exit_price))
    if any(count * paid >= rows.MOST for _, count, paid in legs):
        raise Unusable("with no price", "its value is too large to be real")
    entry = f"{side} {entered.date()} {quantity} {rounded(price)} {naming.name} {contract.key if contract else ''}"
    seen[entry] += 1
    fills = [
        BrokerFill(naming, contract, moment, is_purchase, count, rounded(count * paid), place)
        for (moment, count, paid), is_purchase in zip(legs, (side is Side.LONG, side is Side.SHORT), strict=False)
    ]
    for fill in fills:
        fill.own_row = f"{entry} {seen[entry]}"
    fills[0].written = _written(row, price)
    rows.share_charges(row, fills)
    return fills
