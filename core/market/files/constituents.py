"""Reads a list of shares, such as NSE's file of an index's constituents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from core.base.errors import Refusal
from core.market.files import headings
from core.market.files.headings import HEADER_WITHIN, NoHeader, Vocabulary
from core.market.files.sheets import PriceFile, Sheet, sheets_by_file
from core.market.instruments import Instrument, InstrumentKind, canonical

MOST_SHARES = 1_000  # NSE's widest index has 750
VOCABULARY = Vocabulary(
    {
        "symbol": f"{headings.SYMBOL_NAMES} symbols",
        "company": headings.COMPANY_NAMES,
        "isin": headings.ISIN_NAMES,
        "industry": "industry sector",
    }
)
LONGEST_INDUSTRY = 60  # letters
REMARK = re.compile(r"[*#©]|(source|notes?|disclaimer|total|generated|downloaded)\b", re.IGNORECASE)
PLACEHOLDER = "DUMMY"  # NSE's stand-in for a demerged company that has not listed yet


@dataclass(frozen=True)
class Constituents:
    """The symbols in the file's order, each once, and a line for each row that gave none."""

    symbols: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    industries: dict[str, str] = field(default_factory=dict)  # by symbol, where the file gives one


def _score(cells: list[str]) -> int:
    found = VOCABULARY.places(cells)
    return len(found) if "symbol" in found else 0


def _width(cells: list[str]) -> int:
    return max(at + 1 for at, cell in enumerate(cells) if cell.strip())


def _is_remark(cells: list[str], spelling: str) -> bool:
    """Whether it is a line such as "Source: NSE" or a total, and not a share whose symbol is missing."""
    first, *rest = filter(None, map(str.strip, cells))
    if not spelling:
        return not rest or REMARK.match(first) is not None
    # TOTAL is also a share, so a word that stands alone in capitals is taken as a symbol.
    return REMARK.match(first) is not None and not re.fullmatch(r"[0-9]*[A-Z][A-Z0-9&-]*", spelling)


def _symbol(spelling: str) -> str:
    if not spelling:
        raise Refusal("it has no symbol")
    try:
        symbol = canonical(spelling)
    except Refusal:
        raise Refusal(f"{spelling[:30]!r} is not a symbol") from None
    if symbol.isdigit():
        raise Refusal(f"{symbol} is a number, not an NSE symbol")
    if symbol.startswith(PLACEHOLDER):
        raise Refusal(f"{symbol} is NSE's placeholder for a share that has not listed")
    if Instrument(symbol).kind not in (InstrumentKind.SHARE, InstrumentKind.ETF):
        raise Refusal(f"{spelling} is an index")
    return symbol


def _industry(cells: list[str], at: int | None) -> str:
    """Empty for a cell that names none, such as a dash or N/A."""
    name = " ".join(cells[at].split()) if at is not None and at < len(cells) else ""
    return name[:LONGEST_INDUSTRY] if re.search(r"[^\W\d]{2}", name) and name.upper() not in ("NA", "NULL") else ""


def read_sheet(sheet: Sheet, found: Constituents) -> None:
    """Adds its shares to `found`."""
    head = list(islice(sheet.rows, HEADER_WITHIN))
    top = headings.best_row([cells for _, cells in head], _score)
    if top is None:
        if sheet.is_optional:
            return
        raise NoHeader(f"{sheet.name} has no column headed Symbol. Use NSE's list, such as ind_nifty500list.csv.")
    _, header = head[top]
    places = VOCABULARY.places(header)
    at = places["symbol"]
    rows = [*head[top + 1 :], *islice(sheet.rows, 2 * MOST_SHARES)]
    if next(sheet.rows, None):
        raise Refusal(f"{sheet.name} is too long for a list of shares, which may have up to {MOST_SHARES:,}.")
    for number, cells in rows:
        spelling = cells[at].strip() if at < len(cells) else ""
        if spelling == header[at].strip() or _is_remark(cells, spelling):
            continue
        try:
            # A stray separator would put the industry under Symbol, and POWER would pass for a share.
            if sheet.separator and _width(cells) > len(header):
                raise Refusal("it has more cells than the header")
            if sheet.ends_abruptly and number == rows[-1][0] and len(cells) == at + 1 < _width(header):
                raise Refusal("the file is cut short there")
            found.symbols.append(_symbol(spelling))
            if industry := _industry(cells, places.get("industry")):
                found.industries[found.symbols[-1]] = industry
        except Refusal as cause:
            found.left_out.append(f"{sheet.name} row {number} is left out: {cause}.")


def read(files: Sequence[PriceFile]) -> Constituents:
    """The shares of all the files together. Refused if a file names none, or if there are over `MOST_SHARES`."""
    found = Constituents()
    for file, sheets in sheets_by_file(files, _score):
        before = len(found.symbols)
        for sheet in sheets:
            read_sheet(sheet, found)
        if len(found.symbols) == before:
            raise Refusal(" ".join([f"{file.name} lists no shares under a Symbol heading.", *found.left_out[-1:]]))
    symbols = list(dict.fromkeys(found.symbols))
    if len(symbols) > MOST_SHARES:
        raise Refusal(f"That is {len(symbols):,} shares, and a list may have up to {MOST_SHARES:,}. Use a shorter one.")
    return Constituents(symbols, found.left_out, found.industries)
