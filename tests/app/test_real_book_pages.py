"""The Desk and Trades in a real book."""

import json
import threading

import pytest

import core
from core.market import series
from tests.app.test_pages import checked, field, press, visit, words
from tests.desks import LONG, shares, stored
from tests.tradebook.files import brought, file, row


@pytest.fixture
def real(travel):
    """It holds S00 with no stop, and a share that has no prices."""
    market = shares(2, 300)
    last = market["S00"].day(-1)
    travel(f"{last} 19:00")
    workspace = core.open_workspace()
    for symbol, history in market.items():
        stored(workspace, symbol, history)
    brought(workspace, row(last, "buy", 10, market["S00"].at(-1).close, "S00"), row(last, "buy", 5, 50, "UNPRICED"))
    core.tradebook.state_worth(workspace, "broker", 1_000_000)
    core.upkeep.remember_profile(workspace)
    core.upkeep.set_preference(workspace, "book", "broker")
    return workspace


def test_the_what_if_counts_a_holding_with_no_stop_and_names_one_with_no_prices(real):
    analysis = core.analyze(real, "S01", "broker", side=LONG)
    result = core.what_if(real, analysis, core.recommended_ticket(real, analysis).order)
    assert (result.positions, [trade.symbol for trade in result.left_out]) == (1, ["UNPRICED"])
    spread = result.nothing.fan[-1] - result.nothing.fan[0]
    assert spread[-1] > 2 * spread[0]  # it is held for all the days, and not just the first


def test_a_plan_to_add_is_shown_beside_the_holding_and_can_be_cancelled(real):
    app = visit("desk", symbol="S00")
    field(app.number_input, "Quantity").set_value(7).run()
    press(app, next(button.label for button in app.button if button.label.startswith("Plan")))
    assert "10 held at" in words(app) and " 7 near " in words(app)
    press(app, "Cancel")
    assert core.tradebook.waiting_plans(real, core.get_book(real, "broker")) == []


@pytest.mark.parametrize(("side", "is_saved"), [("buy", True), ("swapped", False)])
def test_a_dropped_file_goes_straight_in_only_if_every_row_reads(real, side, is_saved):
    dropped = file(row(real.today, "buy", 1, 60, "ONE"), row(real.today, side, 2, 70, "TWO"))
    app = visit("trades")
    checked(app.file_uploader[0].set_value([(dropped.name, dropped.content, "text/csv")]).run())
    assert bool(core.list_trades(real, "broker", symbol="ONE")) is is_saved
    assert ("Nothing is saved yet" in words(app)) is not is_saved


def test_a_files_questions_are_asked_in_the_journal_and_trades_links_to_them(real):
    brought(real, row(real.today, "sell", 1, 5, "NEVERBOUGHT"))
    trades, journal = visit("trades"), visit("journal", view="questions")
    assert "1 question could change these figures." in words(trades) and "view=questions" in words(trades)
    assert "Save these answers" not in [button.label for button in trades.button]
    assert "Save these answers" in [button.label for button in journal.button]


def test_money_at_risk_is_not_given_twice_when_nothing_has_a_stop(real):
    assert "all of it held with no stop" in words(visit("trades"))


def test_the_index_is_drawn_only_as_far_as_its_prices_go(real):
    index = series.cached(real.store, "S01")
    stored(real, "NIFTY50", index.through(index.day(-6)))
    brought(real, row(index.day(-20), "buy", 10, index.at(-20).close, "S01"))
    charts = [json.loads(chart.proto.spec)["data"] for chart in visit("journal").get("plotly_chart")]
    ends = {line["name"]: line["x"][-1] for lines in charts for line in lines if line.get("showlegend")}
    assert ends["This book"] == core.formats.day(index.day(-1))
    assert ends["Buy and hold NIFTY50"] == core.formats.day(index.day(-6))


def test_the_desk_offers_no_study_while_a_job_is_running(real):
    offer, may_end = "Study this instrument", threading.Event()
    assert offer in words(visit("desk", symbol="S01"))
    core.upkeep.start_job(real, lambda _: str(may_end.wait(60)))
    page = words(visit("desk", symbol="S01"))
    may_end.set()
    assert offer not in page and "its history is still to be studied" in page
