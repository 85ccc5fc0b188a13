"""What holds for all three kinds of file: prices, events and tradebooks."""

import io
import random
import zipfile
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from openpyxl.styles import Font

import core
from core.market.files import events, limits, reader
from core.tradebook import book_symbols
from core.tradebook import reader as tradebooks
from tests.market.test_price_files import zipped

TODAY = date(2026, 12, 1)


def prices(file):
    return [symbol for reading in reader.read([file], None, None, TODAY) for symbol in reading.candles]


def dated_events(file):
    return [event.symbol for event in events.read([file], None, ())]


def tradebook(file):
    return tradebooks.read([file], core.Hints(), TODAY)


def fills(file):
    found = tradebook(file).fills
    symbols = book_symbols._resolve({fill.naming: fill.day for fill in found}, {}, ["TCS"])
    return [symbols[fill.naming].symbol for fill in found]


KINDS = {
    prices: "Symbol,Date,Open,High,Low,Close\nTCS,2024-03-13,5,6,4,5\n",
    dated_events: "Symbol,Date,Event\nTCS,2027-01-13,Results\n",
    fills: "Symbol,Date,Side,Quantity,Price\nTCS,2024-03-13,buy,1,5\n",
}
every_kind = pytest.mark.parametrize("read", KINDS)


def text(content):
    return core.PriceFile("a.csv", content.encode())


def workbook(table, bold=(), values=(), corner=(1, 1)):
    book = openpyxl.Workbook()
    for row, line in enumerate(table.splitlines(), corner[0]):
        for column, cell in enumerate(line.split(","), corner[1]):
            book.active.cell(row, column, cell)
    for place in bold:
        book.active[place].font = Font(bold=True)
    for place in values:
        book.active[place] = "x"
    book.save(buffer := io.BytesIO())
    return core.PriceFile("a.xlsx", buffer.getvalue())


@every_kind
@pytest.mark.parametrize("heading", ["NSE Symbol", "[Ticker]", "trading_symbol", "Company", "Stock Name (NSE)"])
@pytest.mark.parametrize("name", ["TCS", "Tata Consultancy Services Ltd."])
def test_a_share_is_known_under_the_same_headings_and_names(read, heading, name):
    assert read(text(KINDS[read].replace("Symbol", heading).replace("TCS", name))) == ["TCS"]


@every_kind
def test_a_footer_is_left_out(read):
    assert read(text(KINDS[read] + "\nSource: NSE, as on 12 Jan\n")) == ["TCS"]


@every_kind
def test_cells_with_only_formatting_are_not_even_counted(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BLANK_CELLS", 0)
    assert read(workbook(KINDS[read], bold=["A1048576", "XFD1", "XFD2", "XFD1048576"])) == ["TCS"]


@every_kind
def test_a_value_far_from_the_table_is_refused_by_its_place(read):
    with pytest.raises(core.Refusal, match="column XFD and row 6,000"):
        read(workbook(KINDS[read], values=["XFD6000"]))


@every_kind
def test_blank_rows_do_not_count_as_rows_of_the_table(read):
    assert read(text(KINDS[read] + ",,,\n" * 110_000)) == ["TCS"]


@every_kind
@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ("\n" * 3000, "blank rows"),
        (",,,,,\n" * 3000, "blank rows"),
        (("," * 9000 + "\n") * 3, "empty cells"),
        (("x" + "," * 9000 + "\n") * 3, "empty cells"),
        ("\n" * 2_000_000, "over 100 times its size"),
    ],
    ids=["blank", "commas", "wide commas", "wide and hollow", "swollen"],
)
def test_a_hollow_file_is_refused(read, tail, message, monkeypatch):
    for limit, value in {"MOST_BLANK_ROWS": 2000, "MOST_BLANK_CELLS": 20_000, "FREE_SWELLING": 100_000}.items():
        monkeypatch.setattr(limits, limit, value)
    with pytest.raises(core.Refusal, match=message):
        read(core.PriceFile("a.zip", zipped({"a.csv": KINDS[read] + tail})))


@every_kind
def test_forty_thousand_headings_are_refused(read):
    with pytest.raises(core.Refusal, match="row 1 has over 5,000 columns"):
        read(text(KINDS[read].replace("\n", ",x" * 40_000 + "\n", 1)))


def test_prices_are_refused_at_the_first_long_run_of_rows_with_no_date():
    with pytest.raises(core.Refusal, match="row 1002: 'y' is not a date, and the next 999"):
        prices(text(KINDS[prices] + "x,y\n" * 5000))


def test_rows_keep_their_numbers_in_a_table_that_starts_far_from_the_corner():
    table = KINDS[fills] + "\nTCS,2024-03-13,hold,1,5\n"
    assert [each.place for each in tradebook(workbook(table, corner=(5, 3))).left_out] == [("a.xlsx", 8)]


def test_a_workbook_with_damaged_cells_is_read_or_refused():
    archive = zipfile.ZipFile(io.BytesIO(workbook(KINDS[prices]).content))
    chance = random.Random(0)
    read = 0
    for _ in range(60):
        parts = {name: bytearray(archive.read(name)) for name in archive.namelist()}
        cells = parts["xl/worksheets/sheet1.xml"]
        at = chance.randrange(len(cells))
        cells[at : at + chance.randint(0, 3)] = chance.choice([b"", b"<", b'"', b"99", b"\xff"])
        with suppress(core.Refusal):
            read += prices(core.PriceFile("a.xlsx", zipped(parts))) == ["TCS"]
    assert 0 < read < 60


@pytest.mark.parametrize(
    ("day", "time", "expected"),
    [
        ("2024-03-13", "14:05:09", "14:05:09"),
        ("2024-03-13", "2:05 PM", "14:05:00"),
        ("2024-03-13", "140509", "14:05:09"),
        ("2024-03-13", "14.05", "14:05:00"),
        ("2024-03-13", "0.625", "15:00:00"),
        ("2024-03-13", "1899-12-30 14:05:09", "14:05:09"),
        ("2024-03-13", "2024-03-13T08:35:09Z", "14:05:09"),
        ("2024-03-12T18:30:00Z", "14:05", "14:05:00"),
        ("2024-03-13 09:15", "14:05", "14:05:00"),
        ("2024-03-13 09:15", "00:00:00", "09:15:00"),
        ("2024-03-13", "25:61", "00:00:00"),
    ],
)
def test_a_fills_time_is_read_as_a_candles_is(day, time, expected):
    [fill] = tradebook(text(f"Symbol,Date,Time,Side,Quantity,Price\nTCS,{day},{time},buy,1,5\n")).fills
    assert str(fill.moment) == f"2024-03-13 {expected}"


def test_an_isin_that_starts_with_inf_shows_a_fund():
    rows = "TCS,INE467B01029,2024-03-13,{0}\nMON100,INF247L01AP3,2024-03-13,{0}\n"
    bhavcopy = text("SYMBOL,ISIN,TIMESTAMP,OPEN,HIGH,LOW,CLOSE\n" + rows.format("5,6,4,5"))
    funds = [reader.read([bhavcopy], symbol, None, TODAY)[0].funds for symbol in (None, "TCS")]
    assert funds == [{"MON100"}, set()]


def test_the_question_about_dates_has_its_doubt_apart_from_its_way_out():
    with pytest.raises(core.prices.AmbiguousDates, match="--dates") as question:
        dated_events(text("date,event\n01/02/2027,Budget\n"))
    assert (
        question.value.doubt
        == "a.csv: '01/02/2027' could have the day or the month first, and no other row settles it."
    )
