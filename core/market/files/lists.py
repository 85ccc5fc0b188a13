"""Reads NSE's lists, each known by its headings: holidays, lots, symbols, corporate actions and board meetings."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from itertools import islice
from time import strptime

from core.base.errors import Refusal
from core.market.corporate_actions import Action, ActionKind, ActionState
from core.market.event_dates import Event
from core.market.files import constituents, dates, events, headings, holidays
from core.market.files.constituents import Constituents
from core.market.files.dates import DateOrder
from core.market.files.headings import HEADER_WITHIN, Vocabulary
from core.market.files.limits import Allowance
from core.market.files.list_table import ListTable
from core.market.files.sheets import PriceFile, Row, Sheet, sheets_by_file, sheets_in
from core.market.futures_lots import LARGEST_LOT
from core.market.instruments import InstrumentKind
from core.market.renames import Rename

MOST_ROWS = 50_000
SOURCE = "NSE's list"
VOCABULARY = Vocabulary(
    {
        "symbol": headings.SYMBOL_NAMES,
        "isin": headings.ISIN_NAMES,
        "listed": "dateoflisting listingdate",
        "industry": "industry sector",
        "old": "oldsymbol smkeysymbol",
        "new": "newsymbol smnewsymbol",
        "purpose": "purpose subject",
        "ex_date": "exdate",
        "meeting": "meetingdate boardmeetingdate bmdate",
        "date": "date holidaydate tradingdate smapplicablefrom applicablefrom effectivedate",
        "weekday": "day weekday",
        "serial": "srno sno slno",
        "description": "description holiday holidays holidayname occasion",
    }
)
SYMBOL = re.compile(r"[0-9]*[A-Z][A-Z0-9&_-]*")
RUPEES = r"(?:r[se]\.?|₹|inr)\s*(\d+(?:,\d+)*(?:\.\d+)?)"
DIVIDEND = re.compile(rf"div(?:idend)?\b[^\w₹]*(?:of\s*)?{RUPEES}")
BONUS = re.compile(r"bonus(?: issue| shares)?\W*([1-9]\d*)\s*:\s*([1-9]\d*)")  # not of debentures or preferences
FACE_VALUE = re.compile(rf"(?:split|splt|sub\W?division|consolidation).*?{RUPEES}\D*?to\s*{RUPEES}")

# As NSE writes a month, and as a spreadsheet saves it again.
MONTH_FORMS = ("%b-%y", "%y-%b", "%b-%Y", "%B-%y", "%B-%Y", "%Y-%m-01", "%Y-%m-01-00:00:00", "01-%b-%y", "01-%m-%Y")
FUTURES_MONTHS = 3  # the later columns are those of long-dated options

Lots = dict[str, dict[date, int]]  # by symbol and contract month; 0 where a share's contracts have ended


def _contract_month(heading: str) -> date | None:
    spelling = re.sub(r"[\s/T]+(?=\d)", "-", heading.strip()[:30].title())
    for form in MONTH_FORMS:
        with suppress(ValueError):
            return date(*strptime(spelling, form)[:3])
    return None


def _lot(table: ListTable, number: int, cell: str) -> int:
    """0 for a month with no contract."""
    if cell in ("", "-"):
        return 0
    digits = re.sub(r"(?<=\d)[,.\s](?=\d{3}|\d{2},)|[.,]0{1,2}$", "", cell)
    if not re.fullmatch("[0-9]{1,9}", digits) or int(digits) > LARGEST_LOT:
        raise table.fault(number, f"{cell[:30]!r} is not a lot")
    return int(digits)


def _lots(table: ListTable, symbol_at: int) -> Lots:
    """NSE's file has a column for each contract month."""
    months = sorted((month, at) for at, heading in enumerate(table.header) if (month := _contract_month(heading)))
    lots: Lots = {}
    for month, at in months[:FUTURES_MONTHS]:
        for (number, _), symbol, cell in zip(table.rows, table.symbols(symbol_at), table.column(at), strict=True):
            lot = _lot(table, number, cell)
            if lot or symbol in lots:
                lots.setdefault(symbol, {})[month] = lot
    return lots


class ListKind(StrEnum):
    HOLIDAYS = "holidays"
    LOTS = "lots"
    SECURITIES = "securities"
    RENAMES = "renames"
    ACTIONS = "actions"
    MEETINGS = "meetings"
    MEMBERS = "members"


# The first whose columns are all there.
KNOWN_BY = (
    (ListKind.RENAMES, {"old", "new", "date"}),
    (ListKind.ACTIONS, {"symbol", "purpose", "ex_date"}),
    (ListKind.MEETINGS, {"symbol", "purpose", "meeting"}),
    (ListKind.MEETINGS, {"symbol", "purpose", "date"}),
    (ListKind.SECURITIES, {"symbol", "isin", "listed"}),
    (ListKind.MEMBERS, {"symbol", "industry"}),
    (ListKind.HOLIDAYS, {"serial", "date", "weekday", "description"}),
)


@dataclass
class ReadList:
    """What one table held. Only the fields of its kind are filled."""

    name: str
    kind: ListKind
    holidays: list[date] = field(default_factory=list)
    lots: dict[str, dict[date, int]] = field(default_factory=dict)
    kinds: dict[str, InstrumentKind] = field(default_factory=dict)
    renames: list[Rename] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)  # in the rupees and shares of their own day
    events: list[Event] = field(default_factory=list)
    members: Constituents = field(default_factory=Constituents)


def _filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _is_a_rename(cells: list[str]) -> bool:
    """NSE's list of them has no header. A row is the company, two symbols and a date."""
    cells = _filled(cells)
    return len(cells) >= 4 and all(map(SYMBOL.fullmatch, cells[-3:-1])) and dates.is_date(cells[-1])


def _kind_by_header(cells: list[str]) -> ListKind | None:
    found = VOCABULARY.places(cells).keys()
    if "symbol" in found and any(map(_contract_month, cells)):
        return ListKind.LOTS
    return next((kind for kind, needed in KNOWN_BY if found >= needed), None)


def _score(cells: list[str]) -> int:
    return len(VOCABULARY.places(cells)) + _is_a_rename(cells) + any(map(dates.is_date, cells[:HEADER_WITHIN]))


def _words_of(name: str, rows: list[Row]) -> str:
    return " ".join([name, *(cell for _, cells in rows for cell in cells)])


def _recognised(name: str, rows: list[Row]) -> tuple[ListKind, ListTable] | None:
    for at, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        preamble = _words_of(name, rows[:at])
        if kind := _kind_by_header(cells):
            return kind, ListTable(name, preamble, cells, rows[at + 1 :])
        if _is_a_rename(cells):
            dated_above = [row for row in rows[:at] if len(row[1]) == len(cells) and dates.is_date(row[1][-1])]
            return ListKind.RENAMES, ListTable(name, preamble, [], dated_above + rows[at:])
        # Any other list of dates, such as one of events, must not close the market.
        if any(map(dates.is_date, cells[:HEADER_WITHIN])) and "holiday" in preamble.lower():
            return ListKind.HOLIDAYS, ListTable(name, preamble, [], rows[at:])
    return None


def _without_remarks(table: ListTable) -> ListTable:
    """Leaves out repeated headers, totals and lines such as "Source: NSE"."""

    def is_data(cells: list[str]) -> bool:
        first, *rest = _filled(cells)
        is_total = first.lower() in ("total", "grand total") and not first.isupper()
        is_remark = not rest and not SYMBOL.fullmatch(first)
        return not (is_total or is_remark or _kind_by_header(cells))

    return replace(table, rows=[(number, cells) for number, cells in table.rows if is_data(cells)])


def _renames(table: ListTable, order: DateOrder | None) -> list[Rename]:
    places = VOCABULARY.places(table.header)
    if not table.header:  # counted from the end, since a company's name may hold the separator
        table = replace(table, rows=[(number, _filled(cells)) for number, cells in table.rows])
        places = {"old": -3, "new": -2, "date": -1}
    columns = table.symbols(places["old"]), table.symbols(places["new"]), table.days(places["date"], order)
    return [Rename(old, new, day) for old, new, day in zip(*columns, strict=True) if old != new]


def _kinds(table: ListTable) -> dict[str, InstrumentKind]:
    places = VOCABULARY.places(table.header)
    listed = zip(table.symbols(places["symbol"]), table.column(places["isin"]), strict=True)
    return {
        symbol: InstrumentKind.ETF if isin.startswith("INF") else InstrumentKind.SHARE
        for symbol, isin in listed
        if isin[:2] == "IN"
    }


def _rupees(digits: str) -> float:
    return float(digits.replace(",", ""))


def dividend_in(purpose: str) -> float:
    """Rupees a share, or 0. A trust's distribution counts whole, whatever it consists of."""
    text = purpose.lower()
    if distribution := re.match(rf"distribution[^\w₹]*{RUPEES}", text):
        return _rupees(distribution[1])
    return sum(map(_rupees, DIVIDEND.findall(text)))


def split_ratio_in(purpose: str) -> float:
    """What a bonus, a split or both divide earlier prices by, or 1."""
    text = purpose.lower()
    ratios = [1 + int(new) / int(held) for new, held in BONUS.findall(text)]
    values = [(_rupees(before), _rupees(after)) for before, after in FACE_VALUE.findall(text)]
    return math.prod(ratios + [before / after for before, after in values if before and after])


def _actions(announced: list[Event]) -> list[Action]:
    """One day's dividends add up, and its split and bonus multiply."""
    by_day: dict[tuple[str, date], set[str]] = defaultdict(set)
    for event in announced:
        by_day[event.symbol or "", event.day].add(event.title)
    found = []
    for (symbol, day), said in by_day.items():
        ratio, rupees = 1.0, 0.0
        for purpose in said:
            ratio *= split_ratio_in(purpose)
            rupees += dividend_in(purpose)
        if ratio != 1:
            found.append(Action(symbol, day, ActionKind.SPLIT, ratio, ActionState.WAITING, SOURCE))
        if rupees:
            found.append(Action(symbol, day, ActionKind.DIVIDEND, rupees, ActionState.NOTED, SOURCE))
    return found


def _read_sheet(sheet: Sheet, order: DateOrder | None, known: Collection[str]) -> ReadList | None:
    rows = list(islice(sheet.rows, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise Refusal(f"{sheet.name} has over {MOST_ROWS:,} rows, the limit for a list. Import it in parts.")
    recognised = _recognised(sheet.name, rows)
    if recognised is None:
        return None
    kind, table = recognised
    found = ReadList(sheet.name, kind)
    if kind is ListKind.HOLIDAYS:
        found.holidays = holidays.read(table, order)
        return found
    if kind in (ListKind.ACTIONS, ListKind.MEETINGS):
        found.events = list(events.in_sheet(replace(sheet, rows=iter(rows)), order, known))
        found.actions = _actions(found.events) if kind is ListKind.ACTIONS else []
        return found
    table = _without_remarks(table)
    if not table.rows:
        raise Refusal(f"{sheet.name} has a header and no rows.")
    if kind is ListKind.LOTS:
        found.lots = _lots(table, VOCABULARY.places(table.header)["symbol"])
    elif kind is ListKind.RENAMES:
        found.renames = _renames(table, order)
    elif kind is ListKind.SECURITIES:
        found.kinds = _kinds(table)
    elif kind is ListKind.MEMBERS:
        constituents.read_sheet(replace(sheet, rows=iter(rows)), found.members)
    return found


def is_a_list(file: PriceFile) -> bool:
    """Whether its first rows are those of a list that `read` knows."""
    sheets = sheets_in(file, Allowance(), _score)
    return any(_recognised(sheet.name, list(islice(sheet.rows, HEADER_WITHIN))) for sheet in sheets)


def read(files: Sequence[PriceFile], order: DateOrder | None, known: Collection[str]) -> list[ReadList]:
    """Each list in the files, or a refusal that names the file or row at fault. `known` are the trader's symbols."""
    every = []
    for file, sheets in sheets_by_file(files, _score):
        found = [read_list for sheet in sheets if (read_list := _read_sheet(sheet, order, known))]
        if not found:
            raise Refusal(
                f"{file.name} is not NSE's list of holidays, lots, securities, symbol changes, corporate actions or "
                'board meetings. If it lists holidays, put "holidays" in its name.'
            )
        every += found
    return every
