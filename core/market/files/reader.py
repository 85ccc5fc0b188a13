"""Reads price files into candles, and says what it left out. It stores nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice

import pandas as pd

from core.base import garbage
from core.base.errors import Refusal
from core.market import candle_checks, company_names
from core.market.candle_checks import Sifting
from core.market.candles import Candles
from core.market.files import columns, values
from core.market.files.dates import AmbiguousDates, DateOrder
from core.market.files.headings import HEADER_WITHIN, NoHeader
from core.market.files.limits import Allowance
from core.market.files.sheets import PriceFile, Sheet, sheets_in
from core.market.instruments import canonical

SHARE_SERIES = ("EQ", "", "BE", "BZ", "SM", "ST", "SZ")  # best first
UNNAMED = ""
CLUTTER = re.compile(
    r"\(\d+\)|\d\d-\d\d-\d{4}|\d{4}-\d\d-\d\d|(?<![a-z0-9])((19|20)\d\d(\d{4})?|\d+(d|m|h|min|minute))(?![a-z0-9])"
    r"|\d\d(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\d*|(?<![a-z0-9])\d{8}(to\d{8})?(?![0-9])|-(EQ|ALL)-N\b|,.*|ALLN$|\.(ns|bo)\b",
    re.IGNORECASE,
)
NOISE = re.compile(
    r"[nb]se|dly|pr|untitled|spreadsheet|quote|equity|eq|to|hist|history|historical|data|prices?|daily|day|eod|ohlcv?|candles|stock|share|index"
    r"|export|download|copy|of|(un)?adjusted|raw|chart|sheet\d*|book\d*|old|new|final"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec",
    re.IGNORECASE,
)
PART_OF_A_NAME = ("vix", "india", "bank", "next", "fut", "futures")
CAPITALS = re.compile(r"[0-9]*[A-Z][A-Z0-9&]*")
# BSE is an exchange in BSE_TCS, but a share in BSE (1), BSE.NS, NSE_BSE and Quote-Equity-BSE-EQ.
BSE_THE_SHARE = re.compile(r"(?i)\s*BSE[\s_-]*$|.*NSE_(DLY_)?BSE|.*BSE-EQ")


@dataclass(frozen=True)
class PriceSheet:
    """One sheet. `left_out` maps each reason to its row numbers."""

    source: str
    layout: str
    candles: dict[str, Candles]
    left_out: dict[str, list[int]]
    notices: list[str]
    names_itself: str | None  # the one symbol that its contents give
    date_order: DateOrder | None  # if its own dates settle it
    funds: frozenset[str] = frozenset()  # the symbols whose ISIN shows them to be ETFs


def symbol_from(title: str) -> str | None:
    """The symbol in a file's or a sheet's name, if there is one. One word in capitals always is."""
    with suppress(Refusal):
        if CAPITALS.fullmatch(title):
            return canonical(title)
    bare = CLUTTER.sub(" ", title)
    words = [word for word in re.split(r"[\s_.^-]+", bare) if word and not NOISE.fullmatch(word)]
    if not words and BSE_THE_SHARE.match(bare):
        return "BSE"
    if listed := company_names.listed_symbol(" ".join(words)):
        return listed
    # In kite_api_TCS the words in lower case are a description; in NIFTY Next 50 or ITC Hotels each word counts.
    if " " not in title and any(word.isupper() for word in words):
        words = [word for word in words if not word.islower() or word in PART_OF_A_NAME]
    elif words and re.fullmatch(r"5\d{5}", words[-1]):  # a BSE code
        words = words[-1:]
    hyphenated = "-".join(words)
    if 0 < len(words) <= 3:
        with suppress(Refusal):
            is_one_name = hyphenated in title and not re.search("NIFTY|VIX", hyphenated.upper())
            return canonical(hyphenated if is_one_name else "".join(words))
    return None


def symbol_among(titles: Sequence[str]) -> str | None:
    """The symbol in the first title that has one. A sheet called NSE or DATA in TCS.xlsx is still TCS's."""
    if any(CAPITALS.fullmatch(title) and not NOISE.fullmatch(title) for title in titles):
        titles = [title for title in titles if not NOISE.fullmatch(title)]
    return next(filter(None, map(symbol_from, titles)), None)


def _symbol_or_blank(spelling: str) -> str:
    with suppress(Refusal):
        return company_names.listed_symbol(spelling) or canonical(spelling)
    return UNNAMED


def _company_or_blank(name: str) -> str:
    """A company's name without its spaces is seldom its symbol, and the file's name may know better."""
    if name.isupper() and len(name.split()) == 1:
        return _symbol_or_blank(name)
    return company_names.known_symbol(name) or UNNAMED


def _named(frame: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    if "symbol" in frame:
        spellings = frame["symbol"]
        names = {spelling: _symbol_or_blank(spelling) for spelling in spellings.unique()}
    elif "company" in frame:
        spellings = frame["company"]
        names = {spelling: _company_or_blank(spelling) for spelling in spellings.unique()}
    else:
        return frame.assign(symbol=UNNAMED)
    frame = frame.assign(symbol=spellings.map(names))
    found = set(names.values()) - {UNNAMED}
    has_unreadable = any(spelling.strip() and not name for spelling, name in names.items())
    if not found or (len(found) == 1 and not has_unreadable):
        return frame.assign(symbol=next(iter(found), UNNAMED))
    return sifting.drop(frame, frame["symbol"] == UNNAMED, "its symbol is missing or not a symbol")


def _shares_first(frame: pd.DataFrame, sifting: Sifting) -> pd.DataFrame:
    """One symbol can have shares, bonds, block deals and futures on one day."""
    if "expiry" in frame:
        frame = sifting.drop(frame, frame["expiry"].str.contains(r"\d"), "it is a future or an option")
    if "series" not in frame:
        return frame
    series = frame["series"].str.strip().str.upper()
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys([*SHARE_SERIES, *sorted(series.unique())]))}
    rank = series.map(ranks).astype(int)
    best_ever = rank.groupby(frame["symbol"]).transform("min")
    best_that_day = rank.groupby([frame["symbol"], frame["seconds"]]).transform("min")
    is_other = (rank > best_that_day) | ((rank >= len(SHARE_SERIES)) & (rank > best_ever))
    return sifting.drop(frame, is_other, "the symbol has a better series, such as EQ")


def _chosen(frame: pd.DataFrame, sheet: Sheet, symbol: str | None) -> pd.DataFrame:
    """`symbol` names a sheet of one instrument, and picks from a sheet of many."""
    found = frame["symbol"].unique()
    if len(found) > 1:
        return frame.loc[frame["symbol"] == symbol] if symbol else frame
    name = symbol or found[0] or symbol_among(sheet.titles)
    if name is None:
        raise Refusal(f"{sheet.name} does not say which instrument it holds. Give the symbol (--symbol).")
    return frame.assign(symbol=name)


def _funds(frame: pd.DataFrame) -> frozenset[str]:
    if "isin" not in frame:
        return frozenset()
    isins = [isin for isin in frame["isin"].unique().tolist() if company_names.is_fund(isin)]
    return frozenset(frame.loc[frame["isin"].isin(isins), "symbol"].unique())


def _read_sheet(
    sheet: Sheet, allowance: Allowance, symbol: str | None, order: DateOrder | None, last_close: date
) -> PriceSheet:
    head = list(islice(sheet.rows, HEADER_WITHIN))
    header = columns.find_header(sheet.name, head)
    body = values.read_body(sheet, header, chain(head[header.rows_above_data :], sheet.rows), allowance)
    sifting = Sifting(sheet.name)
    frames = []
    for layout in header.layouts:
        frame, settled = values.parse(sheet, body, header, layout, order, sifting)
        frames.append(frame.assign(symbol=layout.ticker) if layout.ticker else frame)
    frame = _named(pd.concat(frames, ignore_index=True), sifting)
    if frame.empty:
        raise Refusal(f"{sheet.name} has a header but no rows of prices.")
    # One bad row in an exchange's file of thousands of symbols should not keep out the rest.
    is_one_instrument = frame["symbol"].nunique() == 1
    own_name = frame["symbol"].iloc[0] if is_one_instrument else None
    if symbol and own_name and own_name != symbol:
        sifting.notices.append(f"Its rows say {own_name}, but they were read as {symbol}, as you asked.")
    frame = _chosen(frame, sheet, symbol)
    frame = candle_checks.possible(_shares_first(frame, sifting), sifting, strict=is_one_instrument)
    frame = candle_checks.final(candle_checks.without_repeats(frame, sifting), sifting, last_close)
    funds = _funds(frame)
    candles = candle_checks.by_symbol(candle_checks.daily(frame, sifting))
    if not candles and sifting.left_out and (is_one_instrument or not symbol):
        reason, rows = max(sifting.left_out.items(), key=lambda item: len(item[1]))
        raise Refusal(f"{sheet.name} has no row that can be used. In row {rows[0]}, for one, {reason}.")
    left_out = {reason: sorted(set(rows)) for reason, rows in sifting.left_out.items()}
    notices = list(dict.fromkeys(sifting.notices))
    return PriceSheet(sheet.name, str(header), candles, left_out, notices, own_name or None, settled, funds)


@garbage.collecting_seldom()
def _read_all(
    files: Sequence[PriceFile], symbol: str | None, order: DateOrder | None, last_close: date
) -> tuple[list[PriceSheet], list[AmbiguousDates]]:
    allowance = Allowance()
    readings: list[PriceSheet] = []
    unclear: list[AmbiguousDates] = []
    for file in files:
        allowance.spend(file.name, len(file.content))
    for file in files:
        before = len(readings) + len(unclear)
        passed_over = []
        for sheet in sheets_in(file, allowance, columns.score):
            try:
                readings.append(_read_sheet(sheet, allowance, symbol, order, last_close))
            except AmbiguousDates as question:
                unclear.append(question)
            except NoHeader as refusal:
                if not sheet.is_optional:
                    raise
                passed_over.append(refusal)
        if len(readings) + len(unclear) == before:
            raise passed_over[0] if passed_over else Refusal(f"{file.name} is empty.")
        if readings:
            readings[-1].notices.extend(f"Passed over: {refusal}" for refusal in passed_over)
    return readings, unclear


def read(files: Sequence[PriceFile], symbol: str | None, order: DateOrder | None, last_close: date) -> list[PriceSheet]:
    """A reading of each sheet, without rows after `last_close`. One bad file refuses them all."""
    symbol = canonical(symbol) if symbol else None
    readings, unclear = _read_all(files, symbol, order, last_close)
    if unclear:
        # Among daily files from one source, those of the 13th and later settle the rest.
        settled = {reading.date_order for reading in readings} - {None}
        if len(settled) != 1:
            raise unclear[0]
        readings, _ = _read_all(files, symbol, settled.pop(), last_close)
        if len({reading.layout for reading in readings}) > 1:
            raise unclear[0]
    if symbol and any(reading.names_itself == symbol for reading in readings):
        readings = [reading for reading in readings if reading.names_itself in (symbol, None)]
    if not any(reading.candles for reading in readings):
        raise Refusal(f"{files[0].name}{' and the rest have' if len(files) > 1 else ' has'} no prices for {symbol}.")
    return readings
