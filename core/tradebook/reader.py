"""Reads a broker's file into fills, and says which rows it left out. It stores nothing."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import pandas as pd

from core.base.errors import Refusal
from core.base.money import LARGEST, PAISA, rounded
from core.market import company_names
from core.market.candles import Floats
from core.market.files import dates, numbers
from core.market.files.allowance import Allowance
from core.market.files.dates import AmbiguousDates, DateOrder
from core.market.files.headings import HEADER_WITHIN, NoHeader
from core.market.files.sheets import PriceFile, Row, Sheet, sheets_in
from core.tradebook import columns
from core.tradebook.columns import TradebookHeader

MOST_ROWS = 100_000
SIDES = dict.fromkeys(("buy", "b", "bought", "purchase"), True) | dict.fromkeys(("sell", "s", "sold", "sale"), False)
EXECUTED = ("", "executed", "complete", "completed", "traded", "filled", "success", "successful")
OPTION = re.compile(r".*\d ?(CE|PE)|.* (CALL|PUT)")
OPTION_TYPE = re.compile(r"opt|call|put|^(ce|pe)$", re.IGNORECASE)
FUTURE = re.compile(r"(.+?) ?(\d\d) ?([A-Z]{3}) ?FUT")
MONTHS = [month[:3].upper() for month in dates.MONTHS]


@dataclass(frozen=True)
class BrokerFill:
    """One purchase or sale in a broker's file. `value` is in rupees, before charges."""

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
        """Whether the broker gave it a trade id."""
        return "#" in self.key

    @property
    def day(self) -> date:
        """The day of the fill, in IST."""
        return self.moment.date()


@dataclass(frozen=True)
class LeftOut:
    """A row that was not used: its file and number, and why."""

    place: str
    reason: str


@dataclass
class Tradebook:
    """What a broker's files hold. `unknown` maps each name that has no prices to the symbol that it may be."""

    headers: dict[str, TradebookHeader] = field(default_factory=dict)
    fills: list[BrokerFill] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    unknown: dict[str, str | None] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)  # the trader's own table, kept on importing
    funds: frozenset[str] = frozenset()  # the symbols whose ISIN shows them to be ETFs


@dataclass(frozen=True)
class Hints:
    """What the trader can say where a tradebook does not.

    `columns` maps a meaning, such as `price`, to its heading, or to "" if there is no such column. `names` maps a
    company's name to its symbol. `dates` says whether the day or the month comes first.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None


class _Unusable(Exception):
    """Why a row cannot be a fill."""


def _seconds(
    sheet: Sheet, header: TradebookHeader, table: pd.DataFrame, order: DateOrder | None, notices: list[str]
) -> Floats:
    clocks = None if header.places.get("time") == header.places["date"] else table["time"]
    try:
        return dates.parse(sheet.name, table["date"], order, clocks=clocks, is_series=False).seconds
    except AmbiguousDates:
        if header.is_zerodhas:  # which writes ISO dates, so a spreadsheet has been at them
            raise
        notices.append(f"{sheet.name}: its dates were read with the day first, as Indian brokers write them.")
        return _seconds(sheet, header, table, DateOrder.DAY_FIRST, notices)


def _column(rows: list[Row], at: int | None) -> list[str]:
    return [cells[at].strip() if at is not None and at < len(cells) else "" for _, cells in rows]


def _table(
    sheet: Sheet, header: TradebookHeader, rows: Iterator[Row], hints: Hints, notices: list[str]
) -> pd.DataFrame:
    numbered = list(islice(rows, MOST_ROWS + 1))
    if len(numbered) > MOST_ROWS:
        raise Refusal(
            f"{sheet.name} has over {MOST_ROWS:,} rows, the limit for a tradebook. Import it a year at a time."
        )
    kept = [(number, cells) for number, cells in numbered if cells != header.cells]
    if not kept:
        raise Refusal(f"{sheet.name} has a header but no trades.")
    table = pd.DataFrame({meaning: _column(kept, header.places.get(meaning)) for meaning in columns.NAMES}, dtype=str)
    mark = numbers.decimal_mark([table["price"], table["value"], table["quantity"]], sheet.separator)
    if mark is None:
        raise Refusal(f"{sheet.name}: a number such as 1.234 could be a fraction or thousands. Export it afresh.")
    return table.assign(
        row=[number for number, _ in kept],
        is_ragged=[bool("".join(cells[len(header.cells) :]).strip()) for _, cells in kept],
        seconds=_seconds(sheet, header, table, hints.dates, notices),
        expires=dates.parse(sheet.name, table["expiry"], DateOrder.DAY_FIRST, is_series=False).seconds,
        **{f"{name}_read": numbers.parse(table[name], mark)[0] for name in ("quantity", "price", "value", "strike")},
    )


def _moment(row: Any, today: date) -> datetime:
    if math.isnan(row.seconds):
        raise _Unusable(f"its date, {row.date[:30]!r}, cannot be read" if row.date else "it has no date")
    moment = dates.moment(row.seconds)
    if moment.date() > today:
        raise _Unusable("its date is in the future")
    return moment


def _instrument(row: Any) -> tuple[str, str]:
    """Its name, and its contract month if it is a future."""
    name = " ".join(row.symbol[:100].upper().split())
    if OPTION.fullmatch(name) or OPTION_TYPE.search(row.instrument_type) or row.strike_read > 0:
        raise _Unusable("it is an option")
    if (future := FUTURE.fullmatch(name)) and future[3] in MONTHS:
        return future[1], f"20{future[2]}-{MONTHS.index(future[3]) + 1:02}"
    if not math.isnan(row.expires):
        return name, f"{dates.moment(row.expires):%Y-%m}"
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


def _symbol(name: str, into: Tradebook, stored: Collection[str]) -> str:
    symbol = company_names.symbol_for(name, into.names)
    if symbol is None or symbol not in stored:
        is_a_guess = " " in name and not company_names.listed_symbol(name)
        into.unknown[name] = None if is_a_guess else symbol
        raise _Unusable(f"{name} is an unknown name: this profile has no prices for it")
    return symbol


def _read_sheet(sheet: Sheet, into: Tradebook, hints: Hints, stored: Collection[str], today: date) -> None:
    head = list(islice(sheet.rows, HEADER_WITHIN))
    header = columns.find_header(sheet.name, head, hints.columns)
    if header.missing and sheet.is_optional:
        raise NoHeader(f"{sheet.name} row {header.row}: the header has no {' or '.join(header.missing)} column.")
    into.headers[sheet.name] = header
    if header.missing:
        return
    below = [(number, cells) for number, cells in head if number > header.row]
    table: Any = _table(sheet, header, chain(below, sheet.rows), hints, into.notices)
    seen: Counter[str] = Counter()
    for row in table.itertuples():
        place = f"{sheet.name} row {row.row}"
        try:
            if row.is_ragged:
                raise _Unusable("it has more cells than the header, so they may have shifted")
            if row.status.lower() not in EXECUTED:
                raise _Unusable(f"its status is {row.status[:30]!r}, not executed")
            moment = _moment(row, today)
            name, contract = _instrument(row)
            quantity, value = _amounts(row)
            if (is_purchase := SIDES.get(row.side.lower())) is None:
                raise _Unusable(f"its side, {row.side[:30]!r}, is neither buy nor sell")
            symbol = _symbol(name, into, stored)
        except _Unusable as why:
            into.left_out.append(LeftOut(place, str(why)))
            continue
        if company_names.is_fund(row.isin):
            into.funds |= {symbol}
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
    """The fills in every sheet that has a tradebook's header. `stored` are the symbols that have prices."""
    allowance = Allowance()
    found = Tradebook(names=hints.names)
    for file in files:
        allowance.spend(file.name, len(file.content))
        before = len(found.headers)
        passed_over = []
        for sheet in sheets_in(file, allowance, columns.score):
            try:
                _read_sheet(sheet, found, hints, set(stored), today)
            except NoHeader as refusal:
                passed_over.append(refusal)
        if passed_over and len(found.headers) == before:
            raise passed_over[0]
        found.notices += [f"Passed over: {refusal}" for refusal in passed_over]
    return found
