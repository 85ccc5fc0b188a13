from datetime import date, datetime
from decimal import Decimal

import pytest

import core
from core.market import companies
from core.tradebook import contract_names
from tests.desks import cli, cli_json
from tests.tradebook.brokers import LAYOUTS, Made, written
from tests.tradebook.files import brought, file, reasons, row, summary, trades

BOUGHT = Made(1, "INFY", datetime.fromisoformat("2024-03-04 10:00"), "buy", 10, Decimal(1680))
SOLD = Made(2, "INFY", datetime.fromisoformat("2024-03-06 11:00"), "sell", 10, Decimal(1710))
# ICICI's file has charges of 21 and no STT, which is estimated at 17 + 17.
OWN_CHARGES = {"Angel One": "6.72", "Dhan": "42", "ICICI Direct": "55", "Kotak": "32", "Paytm Money": "43"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_known_layout_needs_no_yes_and_no_prices_and_keeps_nothing_personal(workspace, tmp_path, layout):
    (path := tmp_path / "trades.csv").write_bytes(written(layout, [BOUGHT, SOLD]).content)
    done = cli_json("tradebook", path)
    [trade] = trades(workspace)
    assert (trade.symbol, trade.entry.day, trade.exit.day) == ("INFY", date(2024, 3, 4), date(2024, 3, 6))
    # The estimate: STT 17 + 17, stamp 3, exchange 0.56 + 0.57, SEBI 0.02 + 0.02, GST 0.10 + 0.11, DP 15.93.
    assert (done["realised"]["gross"], trade.charges.total) == (300, Decimal(OWN_CHARGES.get(layout, "54.31")))
    assert (done["without_prices"], done["layouts"]) == (["INFY"], {"trades.csv": layout})
    everything = "\n".join(workspace.store.db.conn.iterdump())
    assert "INFY" in everything and "Sample Holder" not in everything and "ZZ9999" not in everything


def test_what_was_filled_counts_at_its_average_price_though_the_order_was_cancelled(workspace):
    head = "Date,Symbol,Side,Qty,Traded Qty,Price,Avg Price,Status"
    orders = "2024-03-04,INFY,BUY,100,40,1695,1680,Cancelled", "2024-03-05,INFY,BUY,9,0,1600,0,Rejected"
    tally = brought(workspace, file(*orders, "2024-03-06,INFY,SELL,40,40,1700,1710,Traded", header=head))
    assert (summary(workspace), list(reasons(tally))) == ([("long", 40, 0, 1200)], [3])


def test_fills_that_differ_in_any_way_are_never_repeats(workspace):
    head = "Date,Time,Symbol,Side,Qty,Price,Exchange,Order ID,Trade ID"
    first = "2024-03-04,10:00,ACME,BUY,10,100,NSE,1,7"
    others = [first.replace(*change) for change in ((",10,", ",6,"), ("NSE", "BSE"), (",1,7", ",2,7"), (",7", ",8"))]
    for count, each in enumerate([first, *others], 1):
        assert (brought(workspace, file(each, header=head)).fills, count) == (1, count)
    assert brought(workspace, file(first, first, *others, header=head)).fills == 0
    by_time_alone = [file(f"2024-03-05,{time},ACME,BUY,10,100,,,", header=head) for time in ("10:00", "14:40")]
    assert brought(workspace, *by_time_alone).fills == 2


def test_a_file_that_a_spreadsheet_has_resaved_adds_nothing(workspace):
    head = "Date,Symbol,Side,Qty,Price,Order ID"
    brought(workspace, file("2024-03-04 10:00:31,ACME,BUY,10,100,1100000000000123", header=head))
    for order_id in ("1.1E+15", "1100000000000120"):
        assert brought(workspace, file(f"2024-03-04 10:00,ACME,BUY,10,100,{order_id}", header=head)).fills == 0


def test_a_days_orders_and_its_tradebook_are_the_same_trading(workspace):
    order = Made(1, "INFY", datetime.fromisoformat("2024-03-04 09:20"), "buy", 30, Decimal("100.67"))
    brought(workspace, written("Kite orders", [order]))
    fills = row(4, "buy", 10, 100, "INFY", 7), row(4, "buy", 20, 101, "INFY", 7), row(4, "buy", 1, 101, "INFY")
    assert (brought(workspace, *fills).fills, sum(each.quantity for each in trades(workspace))) == (1, 31)


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Instrument,Qty.,Avg. cost,LTP,Cur. val,P&L", "a list of holdings"),
        ("Stock Name,ISIN,Quantity,Average buy price,Buy value,Closing price,Closing value", "a list of holdings"),
        ("particulars,posting_date,cost_center,voucher_type,debit,credit,net_balance", "a ledger"),
        ("Symbol,ISIN,Entry Date,Exit Date,Quantity,Buy Value,Sell Value,Profit", "a tax or P&L report"),
        ("Stock name,Quantity,Buy date,Buy price,Sell date,Sell price,Realised P&L", "a tax or P&L report"),
        ("Date,Open,High,Low,Close", "a file of prices"),
    ],
)
def test_another_kind_of_file_is_named_with_where_to_find_the_right_one(workspace, header, kind):
    with pytest.raises(core.Refusal, match=f"is {kind}.*Zerodha Console: Console, Reports, Tradebook"):
        brought(workspace, file(header, ",".join("1" * header.count(",")), header="Client ID,ZZ9999"))


def test_rows_left_out_are_summarised_by_cause(workspace, tmp_path):
    gold = [row(4, "buy", count, 60_000, "GOLDM24APRFUT") for count in range(1, 300)]
    (path := tmp_path / "t.csv").write_bytes(file(row(4, "buy", 1, 100), *gold).content)
    assert [line for line in cli("tradebook", path).stderr.splitlines() if "Left out" in line] == [
        "Left out 299 rows, each a commodity or a currency. The first is t.csv row 3: it is a commodity or currency "
        "contract, which is not read."
    ]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("NIFTY25MARFUT", "NIFTY Mar 2025 FUT"),
        ("NSE:M&M25APRFUT", "M&M Apr 2025 FUT"),
        ("BAJAJ-AUTO27MAR25FUT", "BAJAJ-AUTO Mar 2025 FUT"),
        ("FUT-NIFTY-27-MAR-2025", "NIFTY Mar 2025 FUT"),
        ("NIFTY MAR FUT", "NIFTY Mar 2025 FUT"),
        ("NIFTYNXT5025MARFUT", "NIFTYNXT50 Mar 2025 FUT"),
        ("NIFTY25MAR23000CE", "NIFTY 27 Mar 2025 23000 CE"),
        ("NIFTY27MAR2523000CE", "NIFTY 27 Mar 2025 23000 CE"),
        ("NIFTY2531322500PE", "NIFTY 13 Mar 2025 22500 PE"),
        ("NIFTY2531325100PE", "NIFTY 13 Mar 2025 25100 PE"),
        ("NIFTY25O0725000PE", "NIFTY 7 Oct 2025 25000 PE"),
        ("SENSEX25MAR74000CE", "SENSEX 25 Mar 2025 74000 CE"),
        ("IDEA25MAR7.5PE", "IDEA 27 Mar 2025 7.5 PE"),
        ("360ONE25MAR900CE", "360ONE 27 Mar 2025 900 CE"),
        ("NIFTY 13 MAR 22500 PUT", "NIFTY 13 Mar 2025 22500 PE"),
        ("NIFTY 25 MAR 22500 CALL", "NIFTY 25 Mar 2025 22500 CE"),
        ("NIFTY 13TH W MAR 22500 CE", "NIFTY 13 Mar 2025 22500 CE"),
        ("BSXOPT SENSEX MAR 11 2025 74000.00 PE (BT)", "SENSEX 11 Mar 2025 74000 PE"),
        ("OPTSTKSBIN 27MAR2025PE 720.00", "SBIN 27 Mar 2025 720 PE"),
    ],
)
def test_a_contract_is_read_however_it_is_spelt(spelling, name):
    underlying, contract = contract_names.from_name(spelling, date(2025, 3, 6))
    assert (contract_names.is_named_like_one(spelling), contract.name(underlying)) == (True, name)


@pytest.mark.parametrize("name", ["FUTURE RETAIL LTD", "OPTIEMUS", "BAJFINANCE", "ACE", "ONE POINT ONE", "3MINDIA"])
def test_a_share_is_not_taken_for_a_contract(name):
    assert not contract_names.is_named_like_one(name)


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("SUN PHARMACEUTICAL IND L", "SUNPHARMA"),
        ("HINDUSTAN UNILEVER LTD.", "HINDUNILVR"),
        ("Dr. Reddy's Laboratories", "DRREDDY"),
        ("INDIAN OIL CORP LTD", "IOC"),
        ("Reliance Power", "RPOWER"),
        ("Reliance", None),
        ("Tata Steel Long Products", None),
    ],
)
def test_a_company_is_known_by_its_shortened_name_and_never_by_a_part(name, symbol):
    assert getattr(companies.by_name(name), "symbol", None) == symbol


def test_one_share_under_many_names_is_one_holding(workspace):
    spellings = ["ACME.NS", "ACME-BE", "NSE:ACME-EQ", "acme.bo", "ACME-T"]
    bought = [row(4, "buy", 1, 100, name, time=f"10:0{at}") for at, name in enumerate(spellings)]
    old_and_new = row(5, "buy", 1, 100, isin="INE000X01010"), row(6, "sell", 6, 101, "NEWCO", isin="INE000X01028")
    brought(workspace, *bought, *old_and_new, row(4, "buy", 1, 100, "ZOMATO"), row(6, "sell", 1, 101, "ETERNAL"))
    assert sorted((each.symbol, each.gross_pnl) for each in trades(workspace)) == [("ETERNAL", 1), *[("NEWCO", 1)] * 6]


def test_two_isins_are_two_shares_though_one_company_issued_both(workspace):
    head = "Date,Company,ISIN,Side,Qty,Price"
    named = {
        "BHARTI AIRTEL LTD": ("INE397D01024", "IN9397D01014"),
        "ACME MUTUAL FUND": ("INF000X01011", "INF000X01029"),
    }
    rows = [
        f"2024-03-{day},{company},{isins[which]},{side},10,{price}"
        for company, isins in named.items()
        for day, which, side, price in ((13, 0, "B", 900), (14, 1, "B", 600), (15, 1, "S", 650))
    ]
    brought(workspace, file(*rows, header=head))
    assert [each.gross_pnl for each in trades(workspace) if each.exit] == [500, 500]


def test_a_name_learnt_later_moves_its_trades_with_their_notes(workspace):
    head = "Date,Company,Side,Qty,Price"
    brought(workspace, file("2024-03-04,Acme Widgets Ltd,B,10,100", header=head))
    core.paper.set_note(workspace, 1, "mine")
    assert core.tradebook.without_prices(workspace, "broker").names == {"ACMEWIDGETS": "ACME WIDGETS LTD"}
    brought(workspace, row(6, "sell", 10, 110))
    assert cli("fills", "name", "Acme Widgets", "acme").stdout == "Acme Widgets is ACME from now on.\n"
    assert [(each.id, each.symbol, each.note, each.gross_pnl) for each in trades(workspace)] == [
        (1, "ACME", "mine", 100)
    ]
    assert brought(workspace, file("2024-03-04,Acme Widgets Ltd,B,10,100", header=head)).repeats == 1
