"""A trader who double-clicks, types and clicks at once, and misses days."""

import re

import pytest
from playwright.sync_api import expect

import core
from tests.desks import LONG, as_file, made_up
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled, twice

HISTORY = made_up(count=420)
TODAY = 400


@pytest.fixture
def profile():
    workspace = core.open_workspace()
    core.import_files(workspace, [as_file(HISTORY)])
    core.new_book(workspace, "p", HISTORY.day(TODAY))
    return workspace


@pytest.fixture
def visit(profile, home, browser):
    with app_at(home) as url:
        yield lambda page="", query="": browser(f"{url}/{page}?profile=default&book=p&{query}")


def wide_order(quantity=100):
    close = float(HISTORY.close[TODAY])
    return core.Order("ACME", LONG, quantity, round(close * 0.6), round(close * 1.6), hold=15)


@pytest.mark.parametrize("pause", [30, 450])
def test_each_button_on_the_desk_does_one_thing(profile, visit, pause):
    tab = visit()
    twice(tab, "Skip", pause=pause)
    assert len(core.list_trades(profile, "p", shadows=True)) == 1
    twice(tab, "Next day", pause=pause)
    assert core.get_book(profile, "p").clock == HISTORY.day(TODAY + 1)
    tab.get_by_role("spinbutton", name="Quantity").fill("7")
    tab.keyboard.press("Enter")
    twice(tab, re.compile("^Take"), pause=pause)
    assert [trade.quantity for trade in core.list_trades(profile, "p")] == [7]
    tab.get_by_text("For another trade today").click()
    settled(tab)
    tab.get_by_role("spinbutton", name="Quantity").fill("9")
    tab.keyboard.press("Enter")
    press(tab, "I entered at this price")
    twice(tab, "Record the entry", pause=pause)
    assert [trade.quantity for trade in core.list_trades(profile, "p")] == [7, 9]


def test_a_slip_under_modify_is_seen_on_a_laptop_without_scrolling(visit):
    tab = visit()
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.get_by_text("Modify:").click()
    settled(tab)
    field = tab.get_by_role("spinbutton", name="First target", exact=True)
    field.fill("1")
    tab.keyboard.press("Enter")
    settled(tab)
    expect(tab.get_by_text(re.compile("first target.*must", re.IGNORECASE))).to_be_in_viewport(ratio=1)
    expect(field).to_be_in_viewport(ratio=1)


def test_each_button_on_a_trade_does_one_thing(profile, visit):
    for quantity in (100, 50):
        core.place(profile, wide_order(quantity), "p")
    tab = visit("trades", "id=2")
    twice(tab, "Cancel the order")
    tab = visit("trades", "id=1")
    twice(tab, "Next day")
    tab.get_by_role("spinbutton", name="How many").fill("40")
    tab.keyboard.press("Enter")
    twice(tab, "Close that part")
    assert core.get_trade(profile, 1).remaining == 60
    press(tab, "Move the stop or target", "tab")
    tab.get_by_role("spinbutton", name="New target").fill(str(wide_order().target + 10))
    twice(tab, "Save the change")
    tab.get_by_text("Entered wrongly?").click()
    tab.get_by_role("spinbutton", name="The right entry quantity").fill("90")
    twice(tab, "Correct it")
    trade = core.get_trade(profile, 1)
    assert (trade.remaining, len(trade.amendments), len(core.paper.changes_to(profile, trade))) == (50, 1, 1)
    tab.get_by_text("Entered wrongly?").click()
    press(tab, "Void this trade")
    twice(tab, "Void it", within=tab.get_by_role("dialog"))
    assert [trade.cancel_reason for trade in core.list_trades(profile, "p")] == ["voided", "by_the_trader"]
    assert core.get_book(profile, "p").clock == HISTORY.day(TODAY + 1)


def test_the_first_click_after_typing_a_price_closes_the_trade(profile, visit):
    core.place(profile, wide_order(), "p")
    core.advance(profile, "p")
    tab, low = visit("trades", "id=1"), HISTORY.at(TODAY + 1).low
    tab.get_by_text("My own price and date").click()
    settled(tab)
    tab.get_by_role("spinbutton", name="Exit price").fill(str(low))
    tab.get_by_role("button", name="Close the trade").click(delay=150)
    sees(tab, "closed by hand")
    assert core.get_trade(profile, 1).exit_price == low


def test_each_button_about_prices_does_one_thing(profile, visit):
    core.prices.remove_series(profile, "ACME")
    for part in (HISTORY[: TODAY + 2], HISTORY[TODAY + 3 : TODAY + 5], HISTORY[TODAY + 6 : TODAY + 8]):
        core.import_files(profile, [as_file(part)])
    core.place(profile, wide_order(), "p")
    core.advance(profile, "p", 5)
    for page in ("", "journal", "trades"):
        tab = visit(page)
        sees(tab, "Trade 1 is waiting. ACME has no candle for")
    twice(tab, "There was no trading", pause=450)
    assert [gap.day for gap in core.prices.gaps_in(profile, "ACME")] == [HISTORY.day(TODAY + 5)]
    tab = visit("data")
    press(tab, "Imports", "tab")
    twice(tab, "Undo this import")
    twice(tab, "Undo it", within=tab.get_by_role("dialog"), pause=450)
    expect(tab.get_by_role("dialog")).to_have_count(0)
    assert len(core.prices.list_imports(profile)) == 2
    core.close_trade(profile, 1)
    moved = HISTORY[TODAY + 1 : TODAY + 2].scaled(1.01)
    core.import_files(profile, [as_file(moved)], on_conflict=core.OnConflict.REPLACE)
    tab = visit("trades", "id=1")
    twice(tab, "Settle it again", pause=450)
    trade = core.get_trade(profile, 1)
    assert trade.entry.price == moved.at(0).open and len(core.paper.changes_to(profile, trade)) == 1


def test_the_exit_that_candles_gave_to_an_earlier_entry_can_be_replaced(profile, visit):
    entry, last = HISTORY.at(TODAY - 10), HISTORY.at(TODAY)
    earlier = {"hold": 3, "entry_price": entry.close, "entry_day": entry.day}
    core.place(profile, core.Order("ACME", LONG, 10, round(entry.close / 2), None, **earlier), "p")
    tab = visit("trades", "id=1")
    sees(tab, "Is this how you left?")
    price = core.get_trade(profile, 1).exit.price
    own = HISTORY.on(core.get_trade(profile, 1).exit.day).low
    assert own != price
    tab.get_by_role("spinbutton", name="Your exit price").fill(str(own))
    press(tab, "Use my exit")
    sees(tab, "closed by hand")
    assert core.get_trade(profile, 1).exit_price == own

    core.place(profile, core.Order("ACME", LONG, 20, round(entry.close / 2), None, **earlier), "p")
    tab = visit("trades", "id=2")
    press(tab, "I still hold it")
    sees(tab, "Close this trade")
    assert core.get_trade(profile, 2).seen_through == last.day
