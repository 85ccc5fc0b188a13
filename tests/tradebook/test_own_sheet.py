import io
from datetime import date

import openpyxl
import pytest

import core
from tests.tradebook.files import brought, file, reasons, summary, trades

HEAD = "Symbol,Entry Date,Qty,Buy Price,Target Price,Stop Loss,Exit Date,Exit Price,Status,Notes"


def test_each_row_is_one_trade_with_its_stop_target_and_note_however_rows_overlap(workspace):
    rows = (
        "ACME,2024-03-04,10,100,120,95,2024-03-14,90,LOSS,Did not honour the stop",
        "ACME,2024-03-05,10,104,,99,2024-03-06,110,WIN,",
        "ACME,2024-03-06,5,111,5%,112,,,OPEN,Waiting",
        "Total,,25,,,,,,,",
    )
    assert reasons(brought(workspace, file(*rows, header=HEAD))) == {}
    assert [(trade.gross_pnl, trade.stop, trade.target, trade.note) for trade in trades(workspace)] == [
        (-100, 95, 120, "Did not honour the stop"),
        (60, 99, None, ""),
        (None, None, None, "Waiting\nTarget: 5%\nStop: 112.00"),
    ]


@pytest.mark.parametrize(
    ("header", "row", "side"),
    [
        ("Date,Script,Type,Quantity,Buy Price,Sell Price,Remarks", "18/03/2024,ACME,SELL,200,258,261,x", "short"),
        ("Date,Script,Type,Quantity,Buy Price,Sell Price,Remarks", "18/03/2024,ACME,Swing,200,258,261,x", "long"),
        ("Date ,Script ,Type ,Quantity ,Buy Price ,Sell Price ", "18/03/2024,ACME,BUY,200,258,261", "long"),
        ("Date,Stock,Type,Qty,Entry,Exit", "18/03/2024,ACME,Short term,200,258,261", "long"),
        ("Stock,Long/Short,Qty,Date,Entry,Exit,Exit date", "ACME,Short,200,4-Mar-24,261,258,18-Mar-24", "short"),
        ("Stock,Qty,Buy Date,Buy Rate,Sell Date,Sell Rate", "ACME,200,18.03.2024,258,04.03.2024,261", "short"),
        ("Ticker,Date,Shares,Entry,SL,TGT,Exit", "ACME,2024-03-04,200,261,265,250,258", "short"),
        ("Ticker,Date,Shares,Entry,Exit,P&L", "ACME,2024-03-04,200,261,258,600", "short"),
        ("Stock,Date,Qty,Entry (₹),Exit (₹)", 'ACME,14/03/2024,2,"₹1,00,000.50","₹1,00,300.50"', "long"),
    ],
)
def test_other_headings_and_shorts_read(workspace, header, row, side):
    brought(workspace, file(row, header=header))
    assert [(trade.side, trade.gross_pnl) for trade in trades(workspace)] == [(side, 600)]


def test_the_sheet_can_be_imported_again_as_it_grows(workspace):
    brought(workspace, file("ACME,2024-03-04,10,100,120,95,,,OPEN,Waiting", header=HEAD))
    core.paper.set_note(workspace, 1, "mine")
    for price in (101, 110):
        brought(workspace, file(f"ACME,2024-03-04,10,100,120,95,2024-03-04,{price},WIN,Sold early", header=HEAD))
    assert [(each.id, each.gross_pnl, each.note) for each in trades(workspace)] == [(1, 100, "mine\nSold early")]


def test_a_workbook_reads_and_a_row_with_half_an_exit_is_named(workspace):
    workbook, out = openpyxl.Workbook(), io.BytesIO()
    for cells in (
        ["My trades"],
        HEAD.split(","),
        ["ACME", date(2024, 3, 4), 10, 100, None, 95, date(2024, 3, 5), 103.5],
        ["ACME", date(2024, 3, 6), 10, 100, None, 95, date(2024, 3, 7)],
        ["ACME", date(2024, 3, 8), 10, 100, None, 95, None, 104],
        ["ACME", date(2024, 3, 8), 10, 100, None, 95, date(2024, 3, 1), 104],
    ):
        workbook.active.append(cells)
    workbook.save(out)
    tally = brought(workspace, core.PriceFile("mine.xlsx", out.getvalue()))
    assert (summary(workspace), list(reasons(tally))) == ([("long", 10, 0, 35)], [4, 5, 6])


@pytest.mark.parametrize(
    "header",
    [
        "Stock name,ISIN,Quantity,Buy date,Buy price,Sell date,Sell price,Realised P&L,Remark",
        "Scrip,Date,Type,Qty,Price,Buy Date,Sell Date,Taxable Profit",
        "Capital gains 2023-24\nScrip,Qty,Buy Date,Buy Rate,Sell Date,Sell Rate",
    ],
)
def test_a_brokers_tax_report_is_still_refused(workspace, header):
    with pytest.raises(core.Refusal, match="a tax or P&L report"):
        brought(workspace, file("ACME,1,1,1,1,1", header=header))
