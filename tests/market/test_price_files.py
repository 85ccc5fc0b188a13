import csv
import io
import json
import os
import random
import subprocess
import sys
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core import formats
from core.market.files import limits, reader

HEADER = "date,open,high,low,close,volume\n"
PLAIN = HEADER + "2024-03-13,100,102,99,101,500\n2024-03-14,101,103,100,102.5,600\n"
LAST_CLOSE = date(2026, 12, 1)


def reading(content, name="acme.csv", symbol=None, order=None):
    content = content.encode() if isinstance(content, str) else content
    return reader.read([core.PriceFile(name, content)], symbol, order, LAST_CLOSE)[0]


def rows_of(found):
    [candles] = found.candles.values()
    return [(str(row[0].date()), *row[1:]) for row in candles.to_frame().itertuples(index=False)]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_every_real_file_reads_as_expected(shared):
    for name, expected in json.loads((shared / "price-files" / "expected.json").read_text()).items():
        found = reading((shared / "price-files" / name).read_bytes(), name, expected.get("symbol"))
        rows = rows_of(found)
        assert rows[0][0] == expected["first_date"][:10], name
        if "T" in expected["first_date"]:  # 5-minute bars: three whole days of 75, and one cut short
            assert (len(rows), len(found.left_out["the last day is unfinished"])) == (3, 299 - 3 * 75), name
            continue
        assert (len(rows), rows[-1][0]) == (expected["candle_rows"], expected["last_date"]), name
        assert rows[-1][1:5] == pytest.approx(tuple(expected["last_candle"].values())), name
        assert len(found.left_out.get("a price is missing", [])) == expected["null_rows"], name


DATES = [
    *(f"{{:{form}}}" for form in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d%m%Y", "%d-%b-%y")),
    *(f"{{:{form}}}" for form in ("%B %d, %Y", "%a %d %b %Y", "%d%b%Y", "%Y/%m/%d 00:00:00", "%d-%m-%Y 03:30 PM")),
    "{:%a %b %d %Y} 00:00:00 GMT+0530 (India Standard Time)",
    "{before:%Y-%m-%d}T18:30:00.000Z",
    "{serial}",
    "{epoch}",
    "{epoch}000",
]
NUMBERS = [
    lambda value: f"{value:.2f}",
    lambda value: f"{value:,.2f}",
    lambda value: f"Rs. {formats.number(value)}",
    lambda value: f"{value:.2f}".replace(".", ","),
    lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value:,.2f}".translate(str.maketrans(",.", "\xa0,")),
]
HEADINGS = [
    ["Date", "Open", "High", "Low", "Close", "Volume"],
    ["Trade Date", "Opening Price (Rs)", "Day High", "Day Low", "Closing Price", "Total Traded Quantity"],
    ["<TIMESTAMP>", "O", "H", "L", "C", "Vol."],
    ["DateTime", "open_price", "HighPrice", "Low Index Value", "Price", "Shares Traded"],
]


@st.composite
def dialects(draw):
    """Random candles, and a file of them as someone might have saved it."""
    generator = random.Random(draw(st.integers(0, 10**6)))
    day, rows = date(generator.randint(2001, 2025), generator.randint(1, 12), 13), []
    for _ in range(generator.randint(1, 20)):
        low, opening, close, high = sorted(generator.randint(100, 20_000_000) / 100 for _ in range(4))
        rows.append((day, opening, high, low, close, generator.randint(0, 10**9)))
        day += timedelta(generator.choice([1, 1, 3]))
    spell, number, case = (
        draw(st.sampled_from(DATES)),
        draw(st.sampled_from(NUMBERS)),
        generator.choice([str, str.upper, str.lower]),
    )

    def dated(day):
        serial = (day - date(1899, 12, 30)).days
        return spell.format(day, before=day - timedelta(1), serial=serial, epoch=(serial - 25_569) * 86_400 - 19_800)

    order = generator.sample(range(6), 6)
    body = [[dated(row[0]), *map(number, row[1:])] for row in rows][:: generator.choice([1, -1])]
    table = [[case(row[at]) for at in order] for row in [draw(st.sampled_from(HEADINGS)), *body]]
    table.insert(generator.randint(1, len(table)), [""] * generator.choice([0, 6]))
    table = (
        [["Price history; all of it"], []] * draw(st.booleans()) + table + [["Source: a broker"]] * draw(st.booleans())
    )
    if not draw(st.integers(0, 7)):
        return rows, workbook(Sheet1=table)
    quoting, ending = generator.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), generator.choice(["\n", "\r\n", "\r"])
    csv.writer(
        text := io.StringIO(), delimiter=generator.choice(",;\t|"), quoting=quoting, lineterminator=ending
    ).writerows(table)
    content = text.getvalue().encode(generator.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]))
    return rows, zipped({"in/acme.csv": content}) if draw(st.booleans()) else content


@given(dialects())
def test_random_candles_in_a_random_dialect_read_back_the_same(case):
    rows, content = case
    assert rows_of(reading(content)) == [(str(row[0]), *row[1:]) for row in rows]


def test_a_damaged_file_gives_sound_candles_or_a_refusal_that_names_it():
    generator, outcomes = random.Random(1), set()
    bars = "".join(f"2024-03-{d} {h}:15,100,102,99,101,5\n" for d in (13, 14) for h in range(9, 16))
    seeds = [
        PLAIN,
        HEADER + bars,
        "SYMBOL;SERIES;DATE;OPEN;HIGH;LOW;CLOSE\nA;EQ;13/03/24;1,5;2;1;2\nB;BE;13/03/24;5;6;4;5\n",
    ]
    seeds = [
        *(seed.encode() for seed in seeds * 3),
        zipped({"a.csv": PLAIN}),
        workbook(A=csv.reader(PLAIN.splitlines())),
    ]
    scraps = [
        b",",
        b";",
        b'"',
        b"\n",
        b"\0",
        b"\xff",
        b"-",
        b"9" * 30,
        b"e999",
        b"nan",
        b":",
        b"+99",
        "²٣".encode(),
        b"",
    ]
    for _ in range(500):
        content = bytearray(generator.choice(seeds))
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(content) + 1)
            content[at : at + generator.choice([0, 0, 1, 4, 4, 10**6])] = generator.choice(scraps)
        try:
            found = reading(bytes(content))
        except core.Refusal as refusal:
            outcomes.add("refused" if "acme.csv" in str(refusal) else str(refusal))
            continue
        outcomes.add("read")
        for candles in found.candles.values():
            assert (np.diff(candles.days.astype(int)) > 0).all() and not np.isinf(candles.volume).any()
            assert ((candles.low > 0) & (candles.low <= candles.close) & (candles.close <= candles.high)).all()
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "acme.csv is empty"),
        (HEADER, "no rows of prices"),
        (bytes(range(256)) * 4, "binary data"),
        (b"\xd0\xcf\x11\xe0 and so on", "damaged workbook"),
        ("<!DOCTYPE html><p>Access denied", "web page"),
        ("name,age\nA,3\n", "does not look like prices"),
        ("date,open,low,close\n2024-03-13,1,1,1\n", "row 1: the header has no high column"),
        ("date,open,high,low,adj close\n2024-03-13,1,1,1,1\n", "no close column"),
        ("date,open,high,low,close,close\n2024-03-13,1,1,1,1,2\n", "2 columns could be the close"),
        (PLAIN + "2024-03-15,101,10", "row 4: the file is truncated"),
        (PLAIN + "2024-0", "row 4: the file is truncated"),
        (PLAIN + "2024-03-15,3420,3410,3455,3420,1\n", "row 4: high 3,410.00 is below low 3,455.00"),
        (PLAIN + "2024-03-15,1,2,-1,1,1\n", "row 4: low cannot be -1"),
        (PLAIN + "2024-03-15,1,2,1,abc,1\n", "row 4: close 'abc' is not a number"),
        (PLAIN + "2024-03-15,1,inf,1,1,1\n", "row 4: high 'inf' is not a number"),
        (PLAIN + "2024-02-31,1,2,1,1,1\n", "row 4: '2024-02-31' is not a date"),
        (PLAIN + "2024-03-14,1,2,1,1,1\n", "row 4: it has the same date as row 3"),
        (PLAIN + "2024-03-15,1,101,1,103,1,100,1,102,5\n", "row 4: it has 10 cells"),
        (HEADER + "".join(f"{date(2024, 1, 1) + timedelta(7 * n)},1,2,1,1,1\n" for n in range(12)), "weekly"),
        (zipped({"a.csv": PLAIN})[:-30], "truncated or damaged zip"),
        (zipped({"a.pdf": "x"}), "holds no CSV"),
        ("x" * 200_000, "not a table"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_bad_file_is_refused_by_name_row_and_cause(content, message):
    with pytest.raises(core.Refusal, match=r"acme\.csv") as refusal:
        reading(content)
    assert message in str(refusal.value)


def test_input_past_the_limit_is_refused_before_it_is_read(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(core.Refusal, match="limit of 200 MB"):
        core.files_at([tmp_path])
    monkeypatch.setattr(limits, "MOST_BYTES", 10**6)
    for members in ({"a.csv": "0" * 2 * 10**6}, {"xl/workbook.xml": "0" * 2 * 10**6}):
        with pytest.raises(core.Refusal, match="unpacked"):
            reading(zipped(members))


def test_each_row_left_out_has_its_number_and_reason():
    extra = "2024-03-14,101,103,100,102.5,600\n\n2024-03-15,,,,,900\n"
    extra += "2024-03-18,9,3,1,2,1\n2027-01-04,1,1,1,1,1\nTotal,1,1,1,1,9\n"
    assert reading("My prices\n" + PLAIN + extra).left_out == {
        "it repeats another row": [5],
        "a price is missing": [7],
        "its open or close lies outside its high and low": [8],
        "its day has not closed yet": [9],
        "it has no date: a heading, a note or a total": [10],
    }


@pytest.mark.parametrize(("moment", "kept"), [("2024-03-14 11:00", 1), ("2024-03-14 16:00", 2)])
def test_todays_row_counts_only_once_the_day_is_final(workspace, clock, moment, kept):
    clock.set(moment)
    assert core.import_files(workspace, [core.PriceFile("acme.csv", PLAIN.encode())])[0].merge.added == kept


def test_day_against_month_is_asked_only_when_no_row_settles_it():
    unclear = HEADER + "01/03/2024,1,1,1,1,1\n"
    with pytest.raises(core.prices.AmbiguousDates, match="01/03/2024"):
        reading(unclear)
    assert [rows_of(reading(unclear, order=order))[0][0] for order in core.DateOrder] == ["2024-03-01", "2024-01-03"]
    assert rows_of(reading(unclear + "01/15/2024,1,1,1,1,1\n"))[0][0] == "2024-01-03"


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles"])
def test_a_utc_stamp_is_the_same_trading_day_in_any_zone(tmp_path, zone):
    (tmp_path / "acme.csv").write_text(HEADER + "2024-03-04T18:30Z,1,1,1,1,1\n")
    command = [sys.executable, "-m", "trademind", "import", tmp_path / "acme.csv", "--json"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2], env=os.environ | {"TZ": zone})
    assert json.loads(printed)[0]["first"] == "2024-03-05"


def test_intraday_bars_become_days_and_an_unfinished_one_is_left_out():
    bars = [
        f"2024-03-{day},{hour}:15,{hour},{hour + 2},{hour - 1},{hour + 1},1K"
        for day in (13, 14)
        for hour in range(9, 16)
    ]
    found = reading("\n".join(["date,time,open,high,low,close,volume", *bars[:-1]]))
    assert rows_of(found) == [("2024-03-13", 9, 17, 8, 16, 7000)] and "intraday" in found.notices[0]


def test_a_bhavcopy_gives_each_symbol_its_eq_row_and_can_be_picked_from():
    rows = ["AAA,N1,9,9,9,9", "AAA,EQ,5,6,4,5", "AAA,BL,7,7,7,7", "M&M,BE,2,3,1,2", "BAD,EQ,2,1,3,2"]
    content = "SYMBOL,SERIES,OPEN,HIGH,LOW,CLOSE,TIMESTAMP,\n" + "".join(f"{row},01-AUG-2017,\n" for row in rows)
    assert {name: each.close[0] for name, each in reading(content).candles.items()} == {"AAA": 5, "M&M": 2}
    assert list(reading(content, symbol="m&m").candles) == ["M&M"]
    with pytest.raises(core.Refusal, match="no prices for TCS"):
        reading(content, symbol="tcs")


def test_tickers_side_by_side_are_read_apart():
    content = (
        "Price,Close,Close,High,High,Low,Low,Open,Open\nTicker" + ",TCS.NS,^NSEI" * 4 + "\nDate,,,,,,,,\n"
        "2024-03-13,5,50,6,60,4,40,5,50\n"
    )
    assert {name: each.high[0] for name, each in reading(content).candles.items()} == {"NIFTY50": 60, "TCS": 6}


def test_a_workbooks_sheets_name_their_instruments():
    rows = [HEADER.strip().split(","), [datetime.fromisoformat("2024-03-04"), 1, 2.5, 1, 2, 10]]
    found = reader.read(
        [core.PriceFile("a.xlsx", workbook(Notes=[["hello"]], TCS=rows, INFY=rows))], None, None, LAST_CLOSE
    )
    assert [list(each.candles) for each in found] == [["TCS"], ["INFY"]]
    assert rows_of(found[0]) == [("2024-03-04", 1, 2.5, 1, 2, 10)] and "sheet Notes" in found[-1].notices[0]


@pytest.mark.parametrize(
    ("title", "symbol"),
    [
        ("Quote-Equity-BAJAJ-AUTO-EQ-02-01-2024-to-02-01-2025", "BAJAJ-AUTO"),
        ("NIFTY 50-01-01-2024-to-31-12-2024", "NIFTY50"),
        ("NIFTY BANK_Price_2026", "BANKNIFTY"),
        ("NSE_NIFTY, 1D (1)", "NIFTY50"),
        ("Nifty 50 Historical Data", "NIFTY50"),
        ("hist_india_vix_-18-06-2024-to-17-06-2025", "INDIAVIX"),
        ("M&M.NS", "M&M"),
        ("reliance_5minute", "RELIANCE"),
        ("NIFTY Next 50", "NIFTYNEXT50"),
        ("ITC Hotels", "ITCHOTELS"),
        ("NSE_DLY_NIFTY, 1D", "NIFTY50"),
        ("NSE_M_M, 1D", "M&M"),
        ("01-01-2024-TO-31-12-2024-TCS-EQ-N", "TCS"),
        ("NIFTY 50_Historical_PR_01012024to31122024", "NIFTY50"),
        ("Untitled spreadsheet - Sheet1", None),
        ("data (2)", None),
        *((word, word) for word in ("BSE", "MAR", "3MINDIA", "ARE&M", "MCDOWELL-N")),
        *((title, "BSE") for title in ("BSE.NS", "BSE (1)", "NSE_BSE, 1D", "Quote-Equity-BSE-EQ-02-01-2024")),
        ("BSE_TCS", "TCS"),
        ("BSE data", None),
        ("Tata Consultancy Services Historical Data", "TCS"),
    ],
)
def test_a_files_name_suggests_its_symbol(title, symbol):
    assert reader.symbol_from(title) == symbol


@pytest.mark.parametrize(("titles", "symbol"), [(("BSE", "portfolio"), "BSE"), (("BSE", "TCS"), "TCS")])
def test_a_sheet_called_bse_is_that_share_unless_the_workbook_is_anothers(titles, symbol):
    assert reader.symbol_among(titles) == symbol


def days_of(*cells):
    return [row[0] for row in rows_of(reading(HEADER + "".join(f"{cell},1,1,1,1,1\n" for cell in cells)))]


def test_dates_that_a_spreadsheet_half_swapped_are_put_back():
    cells = "2023-10-01", "2023-11-01", "2023-12-01", "13-01-2023", "16-01-2023"
    assert days_of(*cells) == [f"2023-01-{day}" for day in (10, 11, 12, 13, 16)]


def test_short_dates_with_the_year_first_are_days_in_a_row():
    assert days_of("24-01-15", "24-01-16", "24-01-17") == ["2024-01-15", "2024-01-16", "2024-01-17"]


def test_one_file_settles_the_dates_of_its_fellows():
    files = [core.PriceFile("acme.csv", f"{HEADER}{day}-01-2024,1,1,1,1,1\n".encode()) for day in ("05", "15")]
    assert [rows_of(each)[0][0] for each in reader.read(files, None, None, LAST_CLOSE)] == ["2024-01-05", "2024-01-15"]


@pytest.mark.parametrize("spell", ["20240115,{:02}1500", "2024-01-15 00:00:00,{:02}:15:00", "15/01/2024 {}.15.00,"])
def test_times_are_read_however_they_stand_beside_the_date(spell):
    bars = "".join(f"{spell.format(hour)},1,{hour},1,1\n" for hour in range(9, 16))
    assert rows_of(reading("date,time,open,high,low,close\n" + bars))[0][:3] == ("2024-01-15", 1, 15)


def test_what_a_heading_says_in_brackets_counts_and_a_dividend_row_is_left_out():
    content = (
        "Date,Open,High,Low,Close (Prev),LTP,Volume (in lakhs)\n2024-01-15,5,6,4,4,6,12.5\n2024-01-15,9 Dividend\n"
    )
    assert rows_of(reading(content)) == [("2024-01-15", 5, 6, 4, 6, 1_250_000)]


def test_a_symbol_picks_among_files_that_name_themselves():
    files = [
        core.PriceFile("a.csv", f"symbol,{HEADER}{name},2024-01-15,1,1,1,1,1\n".encode()) for name in ("TCS", "INFY")
    ]
    assert [each.names_itself for each in reader.read(files, "TCS", None, LAST_CLOSE)] == ["TCS"]
    assert "say INFY" in reader.read(files[1:], "TCS", None, LAST_CLOSE)[0].notices[0]


def test_an_old_xls_workbook_reads():
    [file] = core.files_at([Path(__file__).parent / "fixtures"])
    assert rows_of(reading(file.content, file.name))[0][:5] == ("2024-03-04", 5, 6.5, 4, 5)
