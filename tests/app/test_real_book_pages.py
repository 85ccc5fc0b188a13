"""The Desk and Trades in a real book."""

import pytest

import core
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
