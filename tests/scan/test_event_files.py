import pytest

import core
from tests.desks import QUIET, candles, stored


def imported(workspace, content):
    core.scan.import_events(workspace, [core.PriceFile("events.csv", content.encode())])
    return [(event.symbol, event.title) for event in core.scan.list_events(workspace)]


@pytest.mark.parametrize(
    ("content", "symbol"),
    [
        ("Date,Company,Event\n12-Jan-2027,Infosys Limited,Results\n", "INFY"),
        ("Date,Company,Event\n12-Jan-2027,Acme Widgets Ltd,Results\n", "ACMEWIDGETS"),
        ("Date,Company,Event\n12-Jan-2027,NOPRICES,Results\n", "NOPRICES"),
        ("Date,Symbol,Company,Event\n12-Jan-2027,,State Bank of India,Results\n", "SBIN"),
        ("Date,Symbol,Event\n12-Jan-2027,Bank Nifty,Results\n", "BANKNIFTY"),
        ("Date,Symbol,Event\n12-Jan-2027,Whole market,Results\n", None),
        ("Date,Firm,Event\n12-Jan-2027,TCS,Results\n", "TCS"),
        ("Date,Name,Type\n12-Jan-2027,TCS,Results\n", "TCS"),
        ("Date,Name,Impact\n12-Jan-2027,Results,HIGH\n", None),
    ],
)
def test_an_event_goes_to_the_share_that_its_row_names(workspace, content, symbol):
    stored(workspace, "ACMEWIDGETS", candles([QUIET]))
    assert imported(workspace, content) == [(symbol, "Results")]


@pytest.mark.parametrize("name", ["Reliance Naval Limited", "Airtel"])
def test_a_company_that_is_not_known_is_never_made_into_a_symbol(workspace, name):
    with pytest.raises(core.Refusal, match=f"row 2: '{name}' .* needs its NSE symbol"):
        imported(workspace, f"Date,Company,Event\n12-Jan-2027,{name},Results\n")


@pytest.mark.parametrize("table", ["date,event\n2027-01-12,Budget\n", "event,date\nBudget,2027-01-12\n"])
@pytest.mark.parametrize("footer", ["Source: NSE", "* Dates may change, so check", "Total,1", "Last updated: today"])
def test_a_remark_under_the_events_is_left_out(workspace, table, footer):
    assert imported(workspace, f"{table}{footer}\n") == [(None, "Budget")]


@pytest.mark.parametrize("row", [",,RBI policy", "TBA,TCS,Results", "31-02-2027", ",TCS,Note: results"])
def test_an_event_with_no_date_is_not_taken_for_a_remark(workspace, row):
    with pytest.raises(core.Refusal, match=r"row 3: .* is not a date"):
        imported(workspace, f"date,symbol,event\n2027-01-12,TCS,Results\n{row}\n")
