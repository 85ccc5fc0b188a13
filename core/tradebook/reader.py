"""Reads a broker's files into fills, and says which rows it left out. It stores nothing."""

import csv
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from core.base.errors import Refusal
from core.base.grouping import grouped
from core.market.candles import Floats
from core.market.files import dates, numbers
from core.market.files.dates import AmbiguousDates, DateOrder
from core.market.files.headings import HEADER_WITHIN, NoHeader
from core.market.files.sheets import PriceFile, Row, Sheet, sheets_by_file
from core.tradebook import accounts, columns, own_sheet, rows
from core.tradebook.broker_fills import BrokerFill, LeftOut, Place
from core.tradebook.columns import CHARGE_NAMES, TradebookHeader
from core.tradebook.fill_rows import BookFile
from core.trading.charges import Charges

MOST_ROWS = 100_000
AMOUNTS = ("price", "value", "buy_price", "buy_value", "sell_price", "sell_value")
QUANTITIES = ("quantity", "filled", "buy_quantity", "sell_quantity")
OWN_NUMBERS = ("exit_price", "exit_quantity", "stop", "target", "result")


@dataclass
class Tradebook:
    """What a broker's files hold. `files` has the fills of each, apart for each client if it has several."""

    headers: dict[str, TradebookHeader] = field(default_factory=dict)
    files: list[tuple[BookFile, list[BrokerFill]]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)  # the trader's own table, kept on importing
    assumed_order: DateOrder | None = None  # of day and month, where a sheet's dates did not settle it

    @property
    def fills(self) -> list[BrokerFill]:
        return [fill for _, fills in self.files for fill in fills]


@dataclass(frozen=True)
class Hints:
    """What the trader can say where a tradebook does not.

    `columns` maps a meaning, such as `price`, to its heading, or to "" if there is no such column. `names` maps a
    company's name to its symbol. `dates` says whether the day or the month comes first.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None


def _seconds(
    sheet: Sheet, header: TradebookHeader, table: pd.DataFrame, order: DateOrder | None, into: Tradebook
) -> Floats:
    clocks = None if header.places.get("time") == header.places["date"] else table["time"]
    layout, days = header.layout, table["date"]
    if header.is_own_sheet:  # its exits follow its entries, so that all are read in one order of day and month
        exits = table["exit_date" if "exit_date" in header.places else "date"]
        days = pd.concat([days, exits], ignore_index=True)
        clocks = None if clocks is None else pd.concat([clocks, table["exit_time"]], ignore_index=True)
    try:
        return dates.parse(sheet.name, days, order, clocks=clocks, is_series=False).seconds
    except AmbiguousDates:
        if layout and layout.has_iso_dates:
            raise
    if layout and layout.is_month_first and table["date"].str.contains(r"^[1-9]/|/[1-9]/|/\d\d(?: |$)").any():
        into.assumed_order = DateOrder.MONTH_FIRST
        into.notices.append(f"{sheet.name}: its dates were read with the month first, as {layout.name} writes them.")
    else:
        into.assumed_order = DateOrder.DAY_FIRST
        into.notices.append(f"{sheet.name}: its dates were read with the day first, as is usual in India.")
    return _seconds(sheet, header, table, into.assumed_order, into)


def _column(numbered: list[Row], at: int | None) -> list[str]:
    if at is None:
        return [""] * len(numbered)
    return [cells[at].strip() if at < len(cells) else "" for _, cells in numbered]


def _notes(header: TradebookHeader, numbered: list[Row]) -> list[str]:
    """The note's column as it is, and then each other column of words under its heading."""
    first = header.places.get("note")
    others = [at for at, cell in enumerate(header.cells) if "note" in columns.OWN_VOCABULARY.places([cell])]
    lines = [_column(numbered, first)]
    for at in others if first is not None else ():
        if at != first:
            lines.append([cell and f"{header.cells[at]}: {cell}" for cell in _column(numbered, at)])
    return ["\n".join(filter(None, cells)) for cells in zip(*lines, strict=True)]


def _cells(header: TradebookHeader, numbered: list[Row]) -> pd.DataFrame:
    places = dict(header.places)
    if len(places.keys() & CHARGE_NAMES.keys()) > 1:
        places.pop("charges", None)
    names = columns.OWN_NAMES if header.is_own_sheet else columns.NAMES
    table = pd.DataFrame({meaning: _column(numbered, places.get(meaning)) for meaning in names}, dtype=str)
    if header.is_own_sheet:
        return table.assign(note=_notes(header, numbered))
    for meaning, words in header.layout.codes.items() if header.layout else ():
        codes = pd.Series(numbers.parse(table[meaning].str.replace(",", "."), ".")[0])
        table[meaning] = codes.map(dict(words)).fillna(table[meaning]).astype(str)
    # A list of orders may write 40/100 for filled of ordered, and 1705 / 1700 trg. for a price with its trigger.
    filled = table["quantity"].str.extract(r"^([\d,]+) ?/ ?[\d,]+$", expand=False)
    return table.assign(
        filled=filled.fillna(table["filled"]), price=table["price"].str.replace(r" / .*", "", regex=True)
    )


def _table(sheet: Sheet, header: TradebookHeader, below: Iterator[Row], hints: Hints, into: Tradebook) -> pd.DataFrame:
    numbered = list(islice(below, MOST_ROWS + 1))
    if len(numbered) > MOST_ROWS:
        raise Refusal(
            f"{sheet.name} has over {MOST_ROWS:,} rows, the limit for a tradebook. Import it a year at a time."
        )
    # A spreadsheet that did not split a row saves the whole of it as one cell.
    split = (
        (at, next(csv.reader(cells[:1])) if len(cells) == 1 and "\n" not in cells[0] else cells)
        for at, cells in numbered
    )
    kept = [(number, cells) for number, cells in split if cells != header.cells]
    if not kept:
        raise Refusal(f"{sheet.name} has a header but no trades.")
    table = _cells(header, kept)
    numeric = (*AMOUNTS, *QUANTITIES, "strike", *CHARGE_NAMES, *(OWN_NUMBERS if header.is_own_sheet else ()))
    mark = numbers.decimal_mark([table[name] for name in numeric], sheet.separator)
    if mark is None:
        raise Refusal(f"{sheet.name}: a number such as 1.234 could be a fraction or thousands. Export it afresh.")
    read = {f"{name}_read": numbers.parse(table[name], mark)[0] for name in numeric}
    seconds = _seconds(sheet, header, table, hints.dates, into)
    if header.is_own_sheet:
        seconds, read["exit_seconds"] = np.split(seconds, 2)
    return table.drop(columns=list(CHARGE_NAMES)).assign(
        row=[number for number, _ in kept],
        is_ragged=[bool("".join(cells[len(header.cells) :]).strip()) for _, cells in kept],
        seconds=seconds,
        expires=dates.parse(sheet.name, table["expiry"], DateOrder.DAY_FIRST, is_series=False).seconds,
        has_charges=np.isfinite([read[f"{name}_read"] for name in CHARGE_NAMES]).sum(axis=0) > 0,
        **read,
    )


def _add_charges(billed: list[tuple[Any, Place]], fills: list[tuple[Any, BrokerFill]]) -> Iterator[LeftOut]:
    """A row of charges alone belongs to its order or, failing that, to the same instrument's fills of that day."""
    by_order, by_day = defaultdict(list), defaultdict(list)
    for row, fill in fills if billed else ():
        by_order[rows.tidy(row.symbol), row.date, fill.order_id].append(fill)
        by_day[rows.tidy(row.symbol), row.date].append(fill)
    for row, place in billed:
        charges = rows.charges_in(row) or Charges()
        payers = (
            by_order[rows.tidy(row.symbol), row.date, rows.identifier(row.order_id)]
            or by_day[rows.tidy(row.symbol), row.date]
        )
        if not payers and charges.total:
            yield LeftOut(place, f"it is a charge of ₹{charges.total} on no fill in this file", "a charge on no fill")
        for fill, part in zip(payers, charges.shared([fill.quantity for fill in payers]), strict=True):
            fill.charges = (fill.charges or Charges()) + part


def _fills(name: str, header: TradebookHeader, table: Any, today: date, left_out: list[LeftOut]) -> list[BrokerFill]:
    found: list[tuple[Any, BrokerFill]] = []
    billed = []
    has_rows_of_charges = (table["has_charges"] & (table["quantity_read"] == 0)).any()
    for row in table.astype(object).itertuples():  # far quicker than over its own text columns
        place = Place(name, int(row.row))
        if rows.is_only_charges(row):
            billed.append((row, place))
        elif not rows.is_a_footer(row):
            try:
                fills = rows.fills_in(row, place, header.layout, today)
                found += [(row if has_rows_of_charges else None, fill) for fill in fills]
            except rows.Unusable as why:
                left_out.append(LeftOut(place, str(why), why.cause))
    left_out += _add_charges(billed, found)
    fills = [fill for _, fill in found]
    is_newest_first = bool(fills) and fills[0].moment > fills[-1].moment
    for sequence, fill in enumerate(reversed(fills) if is_newest_first else fills):
        fill.sequence = sequence
        fill.is_whole_order = bool(header.layout and header.layout.lists_orders)
    return fills


def _own_fills(name: str, header: TradebookHeader, table: Any, today: date, into: Tradebook) -> list[BrokerFill]:
    fills, seen = [], Counter[str]()
    for row in table.astype(object).itertuples():
        place = Place(name, int(row.row))
        try:
            fills += [] if own_sheet.is_a_total(row) else own_sheet.fills_in(row, place, header, today, seen)
        except rows.Unusable as why:
            into.left_out.append(LeftOut(place, str(why), why.cause))
    if "exit_price" in header.places and "exit_date" not in header.places:
        into.notices.append(f"{name} has no exit dates, so each trade is taken to have ended on the day it began.")
    return fills


def _digest(fills: list[BrokerFill]) -> str:
    """The same for the same fills, whatever their file is called."""
    digest = hashlib.sha256()
    for fill in fills:
        terms = fill.naming, fill.contract, fill.moment, fill.is_purchase, fill.quantity, fill.value
        digest.update(repr((*terms, fill.trade_id, fill.order_id, fill.exchange, fill.own_row)).encode())
    return digest.hexdigest()


def _read_sheet(sheet: Sheet, into: Tradebook, hints: Hints, today: date) -> dict[tuple[str, str], list[BrokerFill]]:
    """Its fills, by their broker and client."""
    head = list(islice(sheet.rows, HEADER_WITHIN))
    header = columns.find_header(sheet.name, head, hints.columns)
    if header.missing and sheet.is_optional:
        raise NoHeader(f"{sheet.name} row {header.row}: the header has no {' or '.join(header.missing)} column.")
    into.headers[sheet.name] = header
    if header.missing:
        return {}
    below = [(number, cells) for number, cells in head if number > header.row]
    table = _table(sheet, header, chain(below, sheet.rows), hints, into)
    if header.is_own_sheet:
        fills = _own_fills(sheet.name, header, table, today, into)
    else:
        fills = _fills(sheet.name, header, table, today, into.left_out)
    if "brokerage" in header.places and "stt" not in header.places:
        for fill in fills:
            fill.lacks_stt = fill.charges is not None
        into.notices.append(f"{sheet.name} gives its own charges but no STT, so STT is estimated.")
    broker = accounts.broker_of(header)
    client = accounts.client_of(sheet.name, [row for row in head if row[0] < header.row])
    client_in_row = dict(zip(table["row"].tolist(), table["client"].tolist(), strict=True))
    return grouped(fills, lambda fill: (broker, accounts.checksum(client_in_row[fill.place.row]) or client))


def read(files: Sequence[PriceFile], hints: Hints, today: date) -> Tradebook:
    """The fills in every sheet that has a tradebook's header. Nothing above a header is kept."""
    found = Tradebook(names=hints.names)
    for file, sheets in sheets_by_file(files, columns.score):
        is_read = False
        passed_over = []
        by_client: dict[tuple[str, str], list[BrokerFill]] = defaultdict(list)
        for sheet in sheets:
            try:
                for whose, fills in _read_sheet(sheet, found, hints, today).items():
                    by_client[whose] += fills
                is_read = True
            except NoHeader as refusal:
                passed_over.append(refusal)
        if passed_over and not is_read:
            raise max(passed_over, key=lambda refusal: bool(refusal.way_out))  # one that knows what the file is
        found.files += [(BookFile(file.name, *whose, _digest(fills)), fills) for whose, fills in by_client.items()]
        found.notices += [f"Passed over: {refusal.finding}" for refusal in passed_over]
    return found
