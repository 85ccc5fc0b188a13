"""Industries, and a book that is crowded in one."""

import pytest

import core
from core.market import companies, industries, series
from tests.desks import QUIET, cli_json, stored

LIST = "Company Name,Industry,Symbol\nAcme,Power,ACME\nBolt,  Capital   Goods ,BOLT\nCog,-,COG\nTata,Space,TCS\n"


def as_list(text=LIST):
    return [core.PriceFile("ind_niftylist.csv", text.encode())]


def test_every_built_in_company_has_an_industry_under_each_of_its_symbols(workspace):
    assert all(company.industry for company in companies._listed())
    assert industries.of(workspace.store, ["TCS", "ZOMATO", "ACME"]) == {
        "TCS": "Information Technology",
        "ZOMATO": "Consumer Services",
    }


def bring_as_a_list(workspace, files):
    return core.prices.save_lists(workspace, core.prices.read_lists(workspace, files))


def choose_as_the_market(workspace, files):
    core.prices.choose_market(workspace, core.prices.read_market(workspace, files)[0])


@pytest.mark.parametrize("bring", [bring_as_a_list, choose_as_the_market])
def test_a_list_adds_industries_and_overrides_the_built_in_ones(workspace, bring):
    bring(workspace, as_list())
    bring(workspace, as_list("Symbol,Sector\nDYE,Chemicals\n"))
    assert industries.of(workspace.store, ["ACME", "BOLT", "COG", "DYE", "TCS"]) == {
        "ACME": "Power",
        "BOLT": "Capital Goods",
        "DYE": "Chemicals",
        "TCS": "Space",
    }


def test_a_row_that_gives_no_share_is_named(workspace):
    [said] = bring_as_a_list(workspace, as_list(f"{LIST}Dye, Ink,Power,DYE\n"))
    assert "The industries of 3 shares. ind_niftylist.csv row 6 is left out" in said


@pytest.mark.parametrize(
    ("bought", "warning"),
    [
        ({"TCS": 200, "INFY": 200}, ["40% of your book is in Information Technology: INFY, TCS."]),
        ({"TCS": 160, "INFY": 160}, []),
        ({"TCS": 400}, []),
        ({"TCS": 200, "SBIN": 200}, []),
    ],
)
def test_tonight_warns_of_over_a_third_of_the_book_in_several_shares_of_one_industry(paper, bought, warning):
    paper.market(QUIET)
    for symbol, quantity in bought.items():
        stored(paper.workspace, symbol, series.cached(paper.workspace.store, "ACME"))
        paper.order(quantity, symbol=symbol)
    told = cli_json("tonight", "--book", "p")
    assert [each["text"] for each in told if each["kind"] == "crowded"] == warning


def test_the_quote_counts_the_order_itself(market):
    industries.save(market.store, {"S01": "Power", "S02": "Power", "S03": "Realty"})

    def order_of(symbol):
        analysis = core.analyze(market, symbol, "p", side=core.Side.LONG)
        close = analysis.snapshot.close
        return analysis, core.Order(symbol, core.Side.LONG, int(1_000_000 / close), close / 2, close * 2)

    core.place(market, order_of("S01")[1], "p")
    assert str(core.desk.quote(market, *order_of("S02")).crowd) == "40% of your book is in Power: S01, S02."
    assert core.desk.quote(market, *order_of("S03")).crowd is None
