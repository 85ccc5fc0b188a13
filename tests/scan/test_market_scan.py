"""The scan of a whole market: its order, figures, filters and exports, and what needs the trader."""

import csv
import io
from dataclasses import replace
from datetime import date

import pytest

import core
from core.scan import readings
from tests.desks import LONG, QUIET, candles, cli, cli_json, shares, stored


def symbols(rows):
    return [row["symbol"] for row in rows]


def test_signals_are_ranked_by_edge_and_say_what_the_desk_would(market):
    verdicts = set()
    for _ in range(10):
        core.advance(market, "p")
        found = core.run_scan(market, "p")
        places = [(row.hypothesis.advised, row.edge.mean.mean) for row in found.rows if row.edge]
        assert places == sorted(places, reverse=True)
        verdicts |= {is_advised for is_advised, _ in places}
    assert verdicts == {True, False}
    assert not list((market.home / "models").glob("*"))
    signals = [row for row in found.rows if row.hypothesis.setup]
    for row in signals:
        desk = core.analyze(market, row.snapshot.symbol, "p")
        assert (row.hypothesis.verdict, row.ticket) == (desk.hypothesis.verdict, core.recommended_ticket(market, desk))
    assert "of the 34 most traded shares closed above their 50-day average" in found.market
    assert core.place(market, found.rows[0].ticket.order, "p").trade.status == "pending"


def test_an_order_that_could_not_be_filled_is_not_worth_a_look(market):
    while not (row := core.run_scan(market, "p").rows[0]).is_worth_a_look:
        core.advance(market, "p")
    quantity = row.ticket.size.quantity
    large, too_large, locked = (
        replace(row, standing=replace(row.standing, usual_volume=quantity * times, is_locked=is_locked))
        for times, is_locked in ((50, False), (4, False), (500, True))
    )
    assert (large.is_worth_a_look, large.cautions) == (True, ["the order is 2% of a day's volume"])
    assert (too_large.is_worth_a_look, too_large.cautions) == (False, ["the order is 25% of a day's volume"])
    assert (locked.is_worth_a_look, locked.cautions) == (False, ["locked at its circuit limit"])
    assert large.rank < locked.rank


def test_recent_candles_give_the_figures_of_the_whole_history(workspace):
    for symbol, history in shares(31, 1000).items():
        stored(workspace, symbol, history)
    day = history.day(-5)
    reading, whole = readings.evening(workspace, day).reading("S30"), workspace.timeline("S30").as_of(day)
    assert reading.snapshot.state == pytest.approx(whole.snapshot().state, abs=1e-9)
    assert reading.snapshot.indicators == pytest.approx(whole.snapshot().indicators)
    assert reading.standing.rs_rank == workspace.market.standings().rs_rank(whole.candles)[-1]
    assert reading.standing.from_high == history.close[-5] / history.high[-256:-4].max() - 1


def test_a_saved_setup_that_looks_back_years_holds_where_it_does_on_the_desk(workspace):
    for symbol, history in shares(31, 1000).items():
        stored(workspace, symbol, history)
    cli_json("setup", "add", "far", "--when", "close > sma(close, 500)[200]")
    day = history.day(-5)
    scanned = {
        each: readings.evening(workspace, day).reading(each).snapshot.holding for each in core.symbols(workspace)
    }
    assert scanned == {each: workspace.timeline(each).as_of(day).snapshot().holding for each in scanned}
    assert 0 < sum(bool(held) and held[0].is_saved for held in scanned.values()) < 31


def test_short_and_ended_series_are_reported_and_the_rest_goes_on(market):
    others = shares(2, 620, seed=2)
    stored(market, "GONE", others["S00"][:400])
    stored(market, "NEW", others["S01"][560:])
    stored(market, "LATER", others["S01"][615:])
    found = core.run_scan(market, "p")
    assert set(found.passed_over) == {"NEW", "LATER"} and len(found.rows) == 35
    assert found.rows[-1].snapshot.symbol == "GONE" and "days old" in found.rows[-1].doubt
    assert " 34 instruments" in found.headline


def test_it_filters_and_sorts(market):
    every = cli_json("scan", "--book", "p")
    strong = cli_json("scan", "--book", "p", "--where", "rs_rank > 70", "--sort", "strength")
    assert symbols(strong) == symbols(
        sorted((row for row in every if row["rs_rank"] > 70), key=lambda row: -row["rs_rank"])
    )
    name = every[0]["setup"]
    holding = [
        row for row in every if any((each["name"], each["side"]) == (name, "long") for each in row["setups_holding"])
    ]
    assert symbols(cli_json("scan", "--book", "p", "--setup", name.upper())) == symbols(holding) != symbols(every)
    assert "no setup named 'brekout'" in cli("scan", "--setup", "brekout").stderr
    assert "Did you mean" in cli("scan", "--where", "clsoe > 5").stderr


def test_it_exports_in_tradingviews_spelling_and_as_a_sheet(workspace, tmp_path):
    for symbol, history in zip(("M&M", "BAJAJ-AUTO", "NIFTY50"), shares(3, 250).values(), strict=True):
        stored(workspace, symbol, history)
    for name in ("list.txt", "list.csv"):
        cli("scan", "--sort", "symbol", "--export", tmp_path / name)
    assert (tmp_path / "list.txt").read_text() == "NSE:BAJAJ_AUTO,NSE:M_M,NSE:NIFTY"
    rows = list(csv.DictReader(io.StringIO((tmp_path / "list.csv").read_text("utf-8-sig"))))
    assert [(row["symbol"], row["verdict"], row["quantity"]) for row in rows] == [
        (symbol, "no trade", "") for symbol in ("BAJAJ-AUTO", "M&M", "NIFTY50")
    ]
    assert "is there already" in cli("scan", "--export", tmp_path / "list.txt").stderr


def test_the_sheet_has_an_order_only_for_what_is_worth_a_look(market):
    while not (rows := core.run_scan(market, "p").rows)[0].is_worth_a_look:
        core.advance(market, "p")
    sheet = csv.DictReader(io.StringIO(core.scan.as_sheet(rows).decode("utf-8-sig")))
    assert [row["stop"] for row in sheet] == [f"{row.ticket.plan.stop:.2f}" * row.is_worth_a_look for row in rows]


def test_a_share_that_lacks_the_markets_last_candle_is_in_doubt(workspace):
    for symbol, history in shares(32, 250).items():
        stored(workspace, symbol, history[:-1] if symbol == "S05" else history)
    core.new_book(workspace, "p", history.day(-1))
    doubts = {row.snapshot.symbol: row.doubt for row in core.run_scan(workspace, "p").rows if row.doubt}
    assert doubts == {"S05": f"no candle after {core.formats.day(history.day(-2))}"}


def concerns(paper):
    found = core.scan.read_tonight(paper.workspace, core.get_book(paper.workspace, "p"))
    return [each.text for each in found.concerns]


def test_a_trade_needs_the_trader_when_it_nears_its_stop_its_end_or_an_event_and_when_it_ends(paper):
    paper.market(QUIET, (99, 99, 95.5, 96), QUIET, (96, 97, 90, 91), QUIET).order(hold=4)
    paper.advance()
    assert concerns(paper) == []
    paper.advance()
    assert concerns(paper) == ["It closed 1.0% from its stop of 95.00."]
    core.scan.add_event(paper.workspace, date(2024, 3, 7), "Results", "ACME")
    paper.advance()
    assert concerns(paper) == ["Its holding time ends at the next close.", "It is held through Results on 7 Mar 2024."]
    paper.advance()
    assert "It ended on 7 Mar 2024" in concerns(paper)[0] and "and lost ₹" in concerns(paper)[0]
    paper.advance()
    assert "It ended on 7 Mar 2024" in concerns(paper)[0]  # for a trader who missed that evening
    paper.order()
    assert concerns(paper) == []


def test_a_share_that_is_suspended_with_a_trade_open_is_named(paper):
    stored(paper.workspace, "OTHER", candles([QUIET] * 6))
    paper.market(QUIET).order(side=LONG)
    paper.advance(3)
    assert concerns(paper) == ["It has no candle after 4 Mar 2024, so its stop cannot act."]


def test_an_alert_is_met_only_by_a_later_candle_that_the_book_has_seen(paper):
    paper.market(QUIET, (100, 106, 99, 105), QUIET)
    assert [
        cli_json("alert", "add", "acme", when, "--book", "p")["when"] for when in ("₹105", "90", "close = 100")
    ] == [
        "high >= 105",
        "low <= 90",
        "close = 100",
    ]

    def met():
        return {each["id"]: each["met_on"] for each in cli_json("alert", "list", "--book", "p") if each["met_on"]}

    assert met() == {}
    core.advance(paper.workspace, "p", 3)
    assert met() == {1: "2024-03-05", 3: "2024-03-04"}
    assert "Alert 1, ACME: the high is at least 105. That happened on 5 Mar 2024." in cli("scan", "--book", "p").stdout
    cli("alert", "remove", 1)
    assert met() == {3: "2024-03-04"} and "no alert 1" in cli("alert", "remove", 1).stderr
    assert "always or never" in cli("alert", "add", "ACME", "close > high").stderr
    assert "looks like a slip" in cli("alert", "add", "ACME", "10500").stderr
    assert cli_json("alert", "add", "ACME", "> 104")["when"] == "close > 104"
