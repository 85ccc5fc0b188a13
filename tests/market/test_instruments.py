import csv
import re
import zipfile
from datetime import date

import pytest

import core
from core.market import instruments
from core.market.instruments import Instrument, InstrumentKind
from tests.desks import QUIET, SHORT, cli


@pytest.mark.parametrize(
    ("symbol", "stt"), [("MOMENTUM50", 1), ("GROWWNIFTY", 1), ("NIFTY100EW", 1), ("SBISILVER", 0), ("CASHIETF", 0)]
)
def test_a_fund_with_no_isin_is_billed_as_one(paper, symbol, stt):
    paper.market(QUIET, (100, 101, 99, 100), symbol=symbol, capital=1_000_000).order(1000, symbol=symbol, hold=2)
    assert paper.advance(2).charges.stt == stt


@pytest.mark.parametrize("symbol", ["NIFTY100", "NIFTYMIDCAP150", "NIFTYNEXT50", "FINNIFTY", "MIDCPNIFTY", "SENSEX"])
def test_an_index_is_not_taken_for_its_fund(symbol):
    assert Instrument(symbol).kind is InstrumentKind.INDEX


def test_no_listed_share_is_taken_for_a_fund_or_an_index(shared):
    with (shared / "lists" / "EQUITY_L.csv").open() as file:
        listed = [row["SYMBOL"] for row in csv.DictReader(file)]
    traded = [name.removesuffix(".csv") for name in zipfile.ZipFile(shared / "universe" / "most-traded.zip").namelist()]
    others = {symbol for symbol in listed + traded if Instrument(symbol).kind is not InstrumentKind.SHARE}
    assert others == {"HDFCGOLD", "KOTAKGOLD", "TATAGOLD", "TATSILV"}  # funds that were among the most traded


def test_any_share_with_futures_can_be_shorted(paper):
    trade = paper.market(QUIET, symbol="SBIN").order(750, 105, 90, SHORT, "SBIN")
    assert trade.product.is_future
    assert [Instrument("DALBHARAT").lot(date(2026, month, 5)) for month in (8, 9)] == [325, None]


def test_a_list_says_when_nse_has_reviewed_it_since():
    fifty, hundred = map(core.prices.built_in_market, ("nifty50", "nifty100"))
    assert "BSE" in fifty.symbols and "WIPRO" not in fifty.symbols
    assert fifty.age_notice(date(2027, 1, 1)) is None
    assert "1 review behind" in hundred.age_notice(date(2027, 1, 1))
    assert "6 reviews behind" in fifty.age_notice(date(2030, 1, 1))


def test_a_tradebooks_fund_that_an_earlier_release_billed_as_a_share_is_billed_again(workspace, tmp_path, monkeypatch):
    fills = tmp_path / "fills.csv"
    rows = [
        "symbol,date,side,quantity,price",
        "SBISILVER,2024-03-04,buy,1000,100",
        "SBISILVER,2024-03-07,sell,1000,100",
    ]
    fills.write_text("\n".join(rows) + "\n")
    with monkeypatch.context() as earlier:
        earlier.setattr(instruments, "ETF_NAMES", re.compile(".+BEES"))
        cli("tradebook", fills, "--yes")
    assert core.list_trades(workspace, "broker")[0].charges.stt == 200
    workspace.store.set_meta("repair positions", "due")
    assert core.list_trades(core.open_workspace(), "broker")[0].charges.stt == 0
