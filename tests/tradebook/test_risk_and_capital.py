"""A real book's equity, open risk and capital."""

from datetime import date

import pytest

import core
from core.trading import priced_plans, sizing
from tests.app.test_pages import press, visit, words
from tests.desks import made_up, stored
from tests.tradebook.files import brought, row, trades


def funds(workspace):
    return core.funds(workspace, core.get_book(workspace, "broker"))


def test_a_holding_with_no_stop_risks_all_that_it_cost(workspace):
    brought(workspace, row(4, "buy", 100, 100), row(4, "buy", 10, 500, "OTHER"))
    core.tradebook.set_stop(workspace, next(t.id for t in trades(workspace) if t.symbol == "ACME"), 95)
    assert (funds(workspace).open_risk, funds(workspace).without_stop) == (500 + 5000, 5000)


def test_holdings_with_no_stop_leave_no_risk_for_a_new_plan(workspace):
    stored(workspace, "ACME", made_up())
    brought(workspace, row(4, "buy", 100, 1000, "OTHER"))
    core.change_book(workspace, "broker", capital=1_000_000)
    plan = priced_plans.build(core.analyze(workspace, "ACME", book="broker").snapshot, core.Side.LONG, "swing")
    size = sizing.size(plan, funds(workspace))
    assert size.quantity == 0 and size.reason.startswith("You hold ₹1,00,000 with no stop")


def test_equity_leaves_out_a_share_in_doubt(workspace):
    bought = row(date(2023, 2, 6), "buy", 20, 4000, isin="INE900Z01015")
    brought(workspace, bought, row(4, "sell", 10, 500, isin="INE900Z01023"))
    assert funds(workspace).equity == core.get_book(workspace, "broker").capital == 80_000


def test_a_real_book_asks_once_what_it_is_worth_now(workspace):
    brought(workspace, row(4, "buy", 100, 100), row(5, "sell", 100, 150))
    core.upkeep.remember_profile(workspace)
    core.upkeep.set_preference(workspace, "book", "broker")
    app = visit("trades")
    assert "about ₹14," in words(app)
    next(box for box in app.number_input if box.label.startswith("Sizes come")).set_value(300_000)
    assert "Use this capital" not in [button.label for button in press(app, "Use this capital").button]
    assert funds(workspace).equity == 300_000 and "· ₹3,00,000" in words(app)
    with pytest.raises(core.Refusal, match="taken profits out"):
        core.tradebook.state_worth(workspace, "broker", 1000)


def test_the_top_line_links_to_the_same_page_in_each_other_book(workspace):
    brought(workspace, row(4, "buy", 100, 100))
    core.upkeep.remember_profile(workspace)
    assert 'href="journal?book=broker&amp;chosen=1&amp;profile=default"' in words(visit("journal"))
