"""Reads a broker's file into fills, and says which rows it left out. It stores nothing."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import pandas as pd

from core.base.errors import Refusal
from core.base.money import LARGEST, PAISA, rounded
from core.market import company_names
from core.market.files import dates, numbers
from core.market.files.columns import HEADER_WITHIN, NoHeader
from core.market.files.dates import AmbiguousDates, DateOrder
from core.market.files.sheets import Allowance, PriceFile, Sheet, sheets_in
from core.tradebook import columns
from core.tradebook.columns import TradebookHeader

MOST_ROWS = 100_000
SIDES = dict.fromkeys(("buy", "b", "bought", "purchase"), True) | dict.fromkeys(("sell", "s", "sold", "sale"), False)
EXECUTED = ("", "executed", "complete", "completed", "traded", "filled", "success", "successful")
OPTION = re.compile(r".*\d ?(CE|PE)|.* (CALL|PUT)")
OPTION_TYPE = re.compile(r"opt|call|put|^(ce|pe)$", re.IGNORECASE)
FUTURE = re.compile(r"(.+?) ?(\d\d) ?([A-Z]{3}) ?FUT")
MONTHS = [month[:3].upper() for month in dates.MONTHS]
TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([ap](?=\.?m))?", re.IGNORECASE)
EPOCH = datetime.fromisoformat("1970-01-01")


@dataclass(frozen=True)
class BrokerFill:
    key: str  # the same whenever the fill is read, from whichever file
    symbol: str
    contract: str  # a future's month, as 2024-06; empty for shares
    moment: datetime  # IST; midnight where the file has no times
    is_purchase: bool
    quantity: int
    value: Decimal
    order_id: str
    place: str  # the file and row that it came from

    @property
    def has_id(self) -> bool:
        return "#" in self.key

    @property
    def day(self) -> date:
        return self.moment.date()


@dataclass(frozen=True)
class LeftOut:
    place: str
    reason: str


@dataclass
class Tradebook:
    """`unknown` maps each name that has no prices to the symbol that it may be."""

    headers: dict[str, TradebookHeader] = field(default_factory=dict)
    fills: list[BrokerFill] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    unknown: dict[str, str | None] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)  # the trader's own table, kept on importing


@dataclass(frozen=True)
class Hints:
    """What the trader can say where a file does not."""

    columns: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None


class _Unusable(Exception):
    """Why a row cannot be a fill."""


def _days(
    sheet: Sheet, header: TradebookHeader, cells: "pd.Series[str]", order: DateOrder | None, notices: list[str]
) -> Any:
    try:
        return dates.parse(sheet.name, cells, order, is_series=False).seconds
    except AmbiguousDates:
        if header.is_zerodhas:  # which writes ISO dates, so a spreadsheet has been at them
            raise
        notices.append(f"{sheet.name}: its dates were read with the day first, as Indian brokers write them.")
        return dates.parse(sheet.name, cells, DateOrder.DAY_FIRST, is_series=False).seconds


def _table(
    sheet: Sheet, header: TradebookHeader, rows: Iterator[list[str]], hints: Hints, notices: list[str]
) -> pd.DataFrame:
    numbered = list(islice(enumerate(rows, header.row + 1), MOST_ROWS + 1))
    if len(numbered) > MOST_ROWS:
        raise Refusal(
            f"{sheet.name} has over {MOST_ROWS:,} rows, the limit for a tradebook. Import it a year at a time."
        )
    kept = [(number, row) for number, row in numbered if "".join(row).strip() and row != header.cells]
    if not kept:
        raise Refusal(f"{sheet.name} has a header but no trades.")
    at = {meaning: header.places.get(meaning, math.inf) for meaning in columns.NAMES}
    text = {name: [row[int(at[name])].strip() if at[name] < len(row) else "" for _, row in kept] for name in at}
    table = pd.DataFrame(text, dtype=str)
    mark = numbers.decimal_mark([table["price"], table["value"], table["quantity"]], sheet.separator)
    if mark is None:
        raise Refusal(f"{sheet.name}: a number such as 1.234 could be a fraction or thousands. Export it afresh.")
    return table.assign(
        row=[number for number, _ in kept],
        is_ragged=[any(cell.strip() for cell in row[len(header.cells) :]) for _, row in kept],
        seconds=_days(sheet, header, table["date"], hints.dates, notices),
        expires=dates.parse(sheet.name, table["expiry"], DateOrder.DAY_FIRST, is_series=False).seconds,
        **{f"{name}_read": numbers.parse(table[name], mark)[0] for name in ("quantity", "price", "value", "strike")},
    )


def _moment(row: Any, today: date) -> datetime:
    if math.isnan(row.seconds):
        raise _Unusable(f"its date, {row.date[:30]!r}, cannot be read" if row.date else "it has no date")
    moment = EPOCH + timedelta(seconds=row.seconds)
    if moment.date() > today:
        raise _Unusable("its date is in the future")
    if clock := TIME.search(row.time):
        hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
        return moment.replace(hour=hour % 24, minute=int(clock[2]) % 60, second=int(clock[3] or 0) % 60)
    return moment


def _instrument(row: Any) -> tuple[str, str]:
    """Its name, and its contract month if it is a future."""
    name = " ".join(row.symbol[:100].upper().split())
    if OPTION.fullmatch(name) or OPTION_TYPE.search(row.instrument_type) or row.strike_read > 0:
        raise _Unusable("it is an option")
    if (future := FUTURE.fullmatch(name)) and future[3] in MONTHS:
        return future[1], f"20{future[2]}-{MONTHS.index(future[3]) + 1:02}"
    if not math.isnan(row.expires):
        return name, f"{EPOCH + timedelta(seconds=row.expires):%Y-%m}"
    if "fut" in row.instrument_type.lower():
        raise _Unusable("it is a future with no expiry")
    if not name:
        raise _Unusable("it names no instrument")
    return name, ""


def _amounts(row: Any) -> tuple[int, Decimal]:
    quantity = abs(row.quantity_read)
    if not (0 < quantity < 10**9 and quantity == int(quantity)):
        raise _Unusable(f"its quantity, {row.quantity[:30]!r}, is not a whole number above zero")
    value = row.price_read * quantity if row.price else abs(row.value_read)
    if not (float(PAISA) * quantity <= value < LARGEST):
        raise _Unusable(f"its price, {(row.price or row.value)[:30]!r}, is not an amount above zero")
    return int(quantity), rounded(Decimal(str(row.price_read)) * int(quantity) if row.price else value)


def _identifier(cell: str) -> str:
    """A spreadsheet drops leading zeros, and ruins a long number by writing it as 1.1E+15."""
    return "" if re.search(r"\d[eE]\+?\d", cell) else cell.strip("'=\" ").removesuffix(".0").lstrip("0")[:40]


def _read_sheet(sheet: Sheet, into: Tradebook, hints: Hints, stored: Sequence[str], today: date) -> None:
    head = list(islice(sheet.rows, HEADER_WITHIN))
    header = columns.find_header(sheet.name, head, hints.columns)
    if header.missing and sheet.is_optional:
        raise NoHeader(f"{sheet.name} row {header.row}: the header has no {' or '.join(header.missing)} column.")
    into.headers[sheet.name] = header
    if header.missing:
        return
    seen, known = Counter[str](), set(stored)
    table: Any = _table(sheet, header, chain(head[header.row :], sheet.rows), hints, into.notices)
    for row in table.itertuples():
        place = f"{sheet.name} row {row.row}"
        try:
            if row.is_ragged:
                raise _Unusable("it has more cells than the header, so they may have shifted")
            if row.status.lower() not in EXECUTED:
                raise _Unusable(f"its status is {row.status[:30]!r}, not executed")
            moment, (name, contract), (quantity, value) = _moment(row, today), _instrument(row), _amounts(row)
            if (is_purchase := SIDES.get(row.side.lower())) is None:
                raise _Unusable(f"its side, {row.side[:30]!r}, is neither buy nor sell")
            if (symbol := company_names.symbol_for(name, hints.names)) is None or symbol not in known:
                into.unknown[name] = (
                    None if " " in name and company_names.plain(name) not in company_names.BY_NAME else symbol
                )
                raise _Unusable(f"{name} is an unknown name: this profile has no prices for it")
        except _Unusable as why:
            into.left_out.append(LeftOut(place, str(why)))
            continue
        key = f"{moment.date()} {symbol} {contract} {is_purchase}"
        if trade_id := _identifier(row.trade_id):
            key += f" #{trade_id}"
        else:  # two equal rows in one file are two fills; the same row in another file is the same fill
            key += f" {quantity} {value}"
            seen[key] += 1
            key += f" {seen[key]}"
        order_id = _identifier(row.order_id)
        into.fills.append(BrokerFill(key, symbol, contract, moment, is_purchase, quantity, value, order_id, place))


def read(files: Sequence[PriceFile], hints: Hints, stored: Sequence[str], today: date) -> Tradebook:
    """`stored` are the symbols that have prices."""
    allowance, found = Allowance(), Tradebook(names=hints.names)
    for file in files:
        allowance.spend(file.name, len(file.content))
        before, passed_over = len(found.headers), []
        for sheet in sheets_in(file, allowance, columns.score):
            try:
                _read_sheet(sheet, found, hints, stored, today)
            except NoHeader as refusal:
                passed_over.append(refusal)
        if passed_over and len(found.headers) == before:
            raise passed_over[0]
        found.notices += [f"Passed over: {refusal}" for refusal in passed_over]
    return found
