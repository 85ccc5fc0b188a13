"""Made-up values in the layouts of NSE's lists."""

from datetime import date

import pytest

import core
from core.market import renames, series
from core.market.files import lists
from tests.desks import QUIET, as_file, candles, cli, cli_json, stored

HOLIDAYS = """Trading holidays for 2027
Sr. No,Date,Day,Description
1,26-Jan-2027,Tuesday,Republic Day
2,22-Mar-2027,Monday,Holi
3,"October 29, 2027",Friday,Diwali Laxmi Pujan*
4,15-Aug-2027,Sunday,Independence Day
*Muhurat Trading will be conducted on Friday, October 29, 2027.
Clearing holidays
Sr. No,Date,Day,Description
1,01-Apr-2027,Thursday,Annual bank closing
"""
LOTS = """UNDERLYING    ,SYMBOL    ,JAN-27     ,FEB-27     ,MAR-27     ,JUN-27
NIFTY 50      ,NIFTY     ,65         ,65         ,60         ,50
Derivatives on Individual Securities,Symbol    ,JAN-27     ,FEB-27     ,MAR-27     ,
ACME LIMITED  ,ACME      ,1200       ,1200       ,900        ,
TCS LIMITED   ,TCS       ,175        ,           ,           ,
"""
ACTIONS = """SYMBOL,COMPANY NAME,SERIES,PURPOSE,FACE VALUE,EX-DATE,RECORD DATE
ACME,Acme Limited,EQ,Dividend - Rs 3 Per Share,10,04-Mar-2024,04-Mar-2024
ACME,Acme Limited,EQ,Bonus 1:1,10,05-Mar-2024,05-Mar-2024
OTHER,Other Limited,EQ,Dividend - Re 1 Per Share,10,05-Mar-2024,05-Mar-2024
"""


def bring(workspace, text, name="list.csv"):
    return core.prices.save_lists(workspace, core.prices.read_lists(workspace, [core.PriceFile(name, text.encode())]))


def lot(workspace, symbol, *day):
    return series.instrument(workspace.store, symbol).lot(date(*day))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (HOLIDAYS, "list.csv"),
        ("S.No\tDate\tDay\tDescription\n1\tMarch 22, 2027\tMonday\tHoli\n", "pasted.txt"),
        ("22/03/2027\n26/01/2027\n", "holidays.txt"),
        ("Holiday,Date\nHoli,2027-03-22\n", "mine.csv"),
    ],
)
def test_only_the_weekdays_on_which_nse_does_not_trade_become_holidays(workspace, text, name):
    bring(workspace, text, name)
    assert core.prices.list_holidays(workspace) == [date(2027, 3, 22)]


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("Date,Event\n2027-02-01,Budget\n", "events.csv", "is not NSE's list"),
        ("Date,Description\n2027-04-01,Bank closing\n", "clearing holidays.csv", "on some of which NSE trades"),
        (HOLIDAYS.replace("22-Mar", "23-Mar"), "h.csv", "row 4: 23 Mar 2027 is a Tuesday, not a Monday"),
        (HOLIDAYS.replace("22-Mar", "32-Mar"), "h.csv", "row 4: it has no date"),
        (LOTS.replace("900", "9x0"), "lots.csv", "row 4: '9x0' is not a lot"),
    ],
)
def test_a_list_that_cannot_be_trusted_is_refused(workspace, text, name, why):
    with pytest.raises(core.Refusal, match=why):
        bring(workspace, text, name)


def test_lots_hold_by_contract_month_and_end_with_the_contracts(workspace):
    bring(workspace, LOTS)
    assert [lot(workspace, "NIFTY50", *day) for day in [(2024, 6, 3), (2027, 2, 26), (2030, 1, 1)]] == [25, 65, 60]
    assert [lot(workspace, "ACME", 2027, month, 1) for month in (2, 3)] == [1200, 900]
    assert [lot(workspace, "TCS", *month, 1) for month in [(2026, 12), (2027, 1), (2027, 2)]] == [225, 175, None]
    assert lot(workspace, "INFY", 2027, 3, 1) == 400


def test_a_share_that_a_whole_list_lacks_has_lost_its_futures_but_not_to_an_older_list(workspace):
    whole = LOTS + "".join(f"Company,S{number},100,100,100,\n" for number in range(100))
    bring(workspace, whole.replace("-27", "-25"))
    assert (lot(workspace, "INFY", 2027, 1, 4), lot(workspace, "TCS", 2027, 1, 4)) == (400, 225)
    bring(workspace, whole)
    assert (lot(workspace, "INFY", 2026, 12, 1), lot(workspace, "INFY", 2027, 1, 4)) == (400, None)


def test_a_series_that_ended_with_a_change_of_symbol_is_known_as_renamed(workspace, yahoo):
    stored(workspace, "OLDCO", candles([QUIET] * 2))
    [line] = bring(workspace, "Acme, Bolt and Co,OLDCO,NEWCO,05-MAR-2024\nOnce Ltd,REUSED,GONE,15-JUN-2004\n")
    assert "OLDCO became NEWCO" in line
    assert renames.renamed_to(workspace.store, "REUSED", date(2024, 3, 4)) is None
    yahoo.list({})
    assert "changed to NEWCO" in core.refresh(workspace, ["OLDCO"]).failed["OLDCO"]


def test_a_list_of_securities_corrects_what_a_name_suggests(workspace):
    header = "SYMBOL,NAME OF COMPANY, DATE OF LISTING, ISIN NUMBER\n"
    bring(workspace, f"{header}BOOKCASE,A,06-OCT-2028,INE000A01010\nNEWFUND,B,06-OCT-2028,INF000A01010\n")
    assert [series.instrument(workspace.store, symbol).kind for symbol in ("BOOKCASE", "NEWFUND")] == ["share", "etf"]


def test_corporate_actions_adjust_a_stored_series_once(workspace):
    core.import_files(workspace, [as_file(candles([QUIET, QUIET, (50, 51, 49, 50)]))])
    for _ in range(2):
        bring(workspace, ACTIONS)
    recorded = [(action.kind, action.amount) for action in core.prices.list_actions(workspace, "ACME")]
    assert recorded == [("dividend", 1.5), ("split", 2)]
    assert core.candles(workspace, "ACME")["close"].tolist() == [50, 50, 50]
    assert len(core.scan.list_events(workspace)) == 3


@pytest.mark.parametrize(
    ("purpose", "rupees", "ratio"),
    [
        ("Dividend - Rs 2 Per Share & Special Dividend Re 1 Per Share", 3, 1),
        ("Annual General Meeting/Dividend - Rs 1,250.50 Per Sh", 1250.5, 1),
        ("Distribution - Rs 3.55 Per Unit Consists Of Interest Rs 2 And Dividend Rs 1.55", 3.55, 1),
        ("Bonus 1:2", 0, 1.5),
        ("Bonus 4:1/Face Value Split (Sub-Division) - From Rs 2/- Per Share To Re 1/- Per Share", 0, 10),
        ("Consolidation Of Equity Shares From Re 1 Per Share To Rs 10 Per Share", 0, 0.1),
        ("Scheme Of Arrangement - Bonus Ncrps 4:1", 0, 1),
        ("Rights 2:5 @ Premium Rs 1.17/-", 0, 1),
    ],
)
def test_a_purpose_gives_its_dividend_and_its_ratio(purpose, rupees, ratio):
    assert (lists.dividend_in(purpose), lists.split_ratio_in(purpose)) == (rupees, ratio)


def test_one_refused_list_leaves_the_others_unsaved(workspace):
    stored(workspace, "ACME", candles([QUIET], "2027-03-22"))
    files = [core.PriceFile("lots.csv", LOTS.encode()), core.PriceFile("holidays.csv", HOLIDAYS.encode())]
    with pytest.raises(core.Refusal, match="was no holiday"):
        core.prices.save_lists(workspace, core.prices.read_lists(workspace, files))
    assert lot(workspace, "ACME", 2027, 3, 1) is None


def test_nses_own_files_read_as_they_come(shared):
    said = cli("data", "lists", shared / "lists").stdout
    assert "Futures lots of 213 symbols, for Aug 2026 to Oct 2026" in said and len(said.splitlines()) == 6
    assert len(cli_json("market", shared / "lists" / "ind_nifty500list.csv", "--no-fetch")["symbols"]) == 500


def test_a_list_that_is_brought_as_prices_is_pointed_to_its_place(workspace):
    with pytest.raises(core.Refusal, match="one of NSE's lists, not prices"):
        core.import_files(workspace, [core.PriceFile("fo_mktlots.csv", LOTS.encode())])
