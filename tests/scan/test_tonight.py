"""Tonight. The candles start on Friday 1 March 2024."""

from datetime import date

import pytest

import core
from tests.app.test_pages import checked, visit, words
from tests.desks import QUIET, as_file, candles, cli, cli_json
from tests.tradebook.files import brought, row, trades

UP, THROUGH, LOWER = (104, 111, 104, 110), (99, 100, 93, 94), (93, 94, 89, 90)


@pytest.fixture
def evening(home, travel):
    """Gives the candles from Wednesday 6 March on, and moves to the evening of the last."""

    def go(*rows):
        history = candles([QUIET, QUIET, QUIET, *rows])
        travel(f"{history.day(-1)} 19:00")
        opened = core.open_workspace()
        core.import_files(opened, [as_file(history)])
        return opened

    return go


@pytest.fixture
def held(evening):
    opened = evening()
    brought(opened, row(4, "buy", 10, 100), row(5, "buy", 10, 100))
    return opened


def said(kind=None, *options):
    return [each["text"] for each in cli_json("tonight", "--book", "broker", *options) if kind in (None, each["kind"])]


def test_a_holding_with_no_stop_is_named_once_however_many_lots_it_has(held):
    assert cli_json("tonight", "--book", "broker") == [
        {"kind": "no_stop", "symbol": "ACME", "text": "ACME: ₹2,000 is held with no stop."}
    ]


def test_a_broken_stop_says_when_and_what_waiting_has_cost(held, evening):
    core.amend_trade(held, 1, stop=95)
    evening(THROUGH, LOWER)
    broken = "ACME: Its stop of 95.00 was broken on 6 Mar 2024."
    assert said() == [
        f"{broken} If you still hold it, waiting has cost ₹100, at 90.00.",
        "Place an order to sell 20 ACME at the open, if you still hold it: it is past its stop.",
    ]
    assert core.funds(held, core.get_book(held, "broker")).open_risk == 200
    brought(held, row(7, "buy", 1, 50, "OTHER"))
    assert said("stop_broken") == [f"{broken} Waiting has cost ₹100, at 90.00."]
    evening(THROUGH, LOWER, (92, 99, 92, 98))
    assert said("stop_broken") == [f"{broken} It has come back to 98.00."]


def test_a_purchase_below_the_stop_is_named(held, evening):
    core.amend_trade(held, 1, stop=95)
    brought(evening(THROUGH, LOWER), row(7, "buy", 5, 90))
    assert "ACME: You added 5 at 90.00 on 7 Mar 2024, past its stop." in said("stop_broken")


def test_ticked_orders_come_back_only_when_they_change(held, evening):
    core.amend_trade(held, 1, stop=95, target=120)
    assert said("order", "--tick") == ["Place a GTT to sell 20 ACME: stop 95.00, target 120.00."]
    assert said() == [] and cli("tonight", "--book", "broker").stdout == "Nothing needs you tonight.\n"
    evening(UP)
    assert core.scan.read_tonight(held, core.get_book(held, "broker")).orders == []
    core.amend_trade(held, 1, stop=100)
    brought(held, row(6, "sell", 5, 110))
    was = "(was 20 shares, stop 95.00, target 120.00)"
    assert said("order", "--tick") == [f"Change the GTT to sell 15 ACME: stop 100.00, target 120.00 {was}."]
    brought(evening(UP, UP), row(7, "sell", 15, 110))
    assert said("order", "--tick") == [
        "Cancel, if it is still there, the GTT to sell 15 ACME: stop 100.00, target 120.00."
    ]
    assert said("order") == []


def test_an_exit_wants_its_note_until_it_has_one_or_is_old(held, evening):
    brought(evening(UP), row(6, "sell", 20, 110))
    assert said() == ["ACME: You closed it on 6 Mar 2024. What do you want to remember?"]
    core.paper.set_note(held, trades(held)[0].id, "Sold into strength.")
    assert said() == []
    core.paper.set_note(held, trades(held)[0].id, "")
    evening(*[UP] * 6)
    assert said() == []


def test_results_that_are_due_are_named(held):
    core.scan.add_event(held, date(2024, 3, 7), "Results", "ACME")
    core.scan.add_event(held, date(2024, 4, 7), "AGM", "ACME")
    assert said("event") == ["ACME: It is held through Results on 7 Mar 2024."]


def test_an_old_import_says_that_the_book_may_be_behind(held, evening):
    assert said("behind") == []
    evening(*[QUIET] * 8)
    assert said("behind")[0].startswith("This book may be behind: its newest fill is from 5 Mar 2024.")


def test_a_stop_that_trails_is_told_on_the_evening_that_it_moves(held, evening):
    core.amend_trade(held, 1, stop=95, break_even_r=1)
    said("order", "--tick")
    evening(UP)
    assert said() == [
        "ACME: Its stop has trailed from 95.00 to 100.00.",
        "Change the GTT to sell 20 ACME: stop 100.00 (was stop 95.00).",
    ]
    evening(UP, UP)
    assert said("stop_moved") == []


def test_a_paper_book_has_its_moved_stops_and_no_orders(paper):
    paper.market(QUIET, UP, UP).order(target=130, break_even_r=1)
    paper.advance(2)
    assert [each["text"] for each in cli_json("tonight", "--book", "p")] == ["ACME: Its stop has trailed to 100.00."]
    paper.advance()
    assert cli_json("tonight", "--book", "p") == []


def test_thirty_holdings_with_no_stop_are_one_line_and_a_tick_can_be_taken_back(held):
    brought(held, *(row(5, "buy", 10, 100, f"SHARE{number}", order=f"o{number}") for number in range(30)))
    core.amend_trade(held, 1, stop=95)
    core.upkeep.remember_profile(held)
    core.upkeep.set_preference(held, "book", "broker")
    app = visit("scan")
    assert "30 holdings have no stop, so all ₹30,000 in them is at risk" in words(app)
    assert "1 order to place or change at your broker" in words(app)
    app = visit("trades")
    assert "30 holdings have no stop" not in words(app) and "what needs you tonight" in words(app)
    checked(next(box for box in app.checkbox if "GTT" in box.label).check().run())
    assert said("order") == []
    checked(next(box for box in app.checkbox if "GTT" in box.label).uncheck().run())
    assert said("order") == ["Place a GTT to sell 20 ACME: stop 95.00."]


def test_a_plan_is_an_order_and_its_fill_turns_that_into_a_gtt(evening):
    opened = evening()
    core.tradebook.start_real_book(opened, "broker", 1_000_000)
    core.place(opened, core.Order("ACME", core.Side.LONG, 10, 95, 120, limit=99.5), "broker")
    assert said("order", "--tick") == ["Place a GTT to buy 10 ACME: limit 99.50."]
    brought(evening(QUIET), row(6, "buy", 10, 99.5))
    assert said() == ["Place a GTT to sell 10 ACME: stop 95.00, target 120.00."]


def test_a_plan_that_expires_is_told_and_its_gtt_is_cancelled(evening):
    opened = evening()
    core.tradebook.start_real_book(opened, "broker", 1_000_000)
    core.place(opened, core.Order("ACME", core.Side.LONG, 10, 90, 120, limit=96, expiry=2), "broker")
    said("order", "--tick")
    evening(QUIET, QUIET)
    assert said() == [
        "ACME: The plan expired on 7 Mar 2024 with no fill.",
        "Cancel, if it is still there, the GTT to buy 10 ACME: limit 96.00.",
    ]
