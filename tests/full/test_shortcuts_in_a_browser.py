"""A key acts on what is on screen, and what is typed stays where it was typed."""

import json
from decimal import Decimal

import pytest
from playwright.sync_api import expect

import core
from core.trading import trade_rows
from tests.desks import as_file, cli, made_up
from tests.full.processes import app_at, eventually
from tests.full.steps import press, sees, settled

HISTORY = made_up(count=420)
TODAY = 400
CLOSE = round(HISTORY.close[TODAY])
EXIT = "close < sma(close, 200)"


@pytest.fixture
def profile():
    workspace = core.open_workspace()
    core.import_files(workspace, [as_file(HISTORY)])
    core.new_book(workspace, "p", HISTORY.day(TODAY))
    return workspace


@pytest.fixture
def visit(profile, home, browser):
    with app_at(home) as url:
        yield lambda page="", book="p": browser(f"{url}/{page}?profile=default&book={book}")


def box(tab, label):
    return tab.locator(f'input[aria-label="{label}"], [aria-label="{label}"] input').first


def type_in(tab, label, text):
    settled(tab)
    box(tab, label).fill("")
    tab.keyboard.type(str(text))


def open_modify(tab):
    settled(tab)
    tab.get_by_text("Modify:").click()


def reason_of(workspace, trade):
    return json.loads(trade_rows.decision(workspace.store, trade.id)["action"])["reason"]


def test_take_orders_what_is_in_each_field_that_the_cursor_has_not_left(profile, visit):
    fields = {
        "Quantity": (50, lambda trade: trade.quantity),
        "Stop": (CLOSE - 30, lambda trade: trade.stop),
        "Target": (CLOSE + 70, lambda trade: trade.target),
        "Days": (7, lambda trade: trade.hold),
        "Why": ("no news", lambda trade: reason_of(profile, trade)),
        "Limit price": (CLOSE - 2, lambda trade: trade.reference),
        "Stands for, days": (9, lambda trade: trade.tactics.expiry),
        "Trigger price": (CLOSE + 2, lambda trade: trade.reference),
        "Break-even after, R": (1.5, lambda trade: trade.tactics.break_even_r),
        "Trail by, ATRs": (2.5, lambda trade: trade.tactics.trail_atrs),
        "First target": (CLOSE + 5, lambda trade: trade.tactics.first_target),
        "Shares to sell at the first target": (11, lambda trade: trade.tactics.first_quantity),
        "Also leave when": (EXIT, lambda trade: trade.tactics.exit_when),
    }
    ways_in = {"Limit price": "Limit", "Stands for, days": "Limit", "Trigger price": "Stop entry"}
    tab = visit()
    for placed, (label, (typed, read)) in enumerate(fields.items()):
        if placed >= list(fields).index("Limit price"):
            open_modify(tab)
        if label in ways_in:
            tab.get_by_text(ways_in[label], exact=True).click()
        if label.startswith("Shares"):
            type_in(tab, "First target", CLOSE + 5)
            tab.keyboard.press("Enter")
        type_in(tab, label, typed)
        quantity_shown = int(box(tab, "Quantity").input_value())
        tab.keyboard.press("Alt+t")
        [trade] = eventually(lambda: trade_rows.working(profile.store, "p"), 20)
        assert (read(trade), trade.quantity) == (typed, quantity_shown), label
        sees(tab, "For another trade today")
        press(tab, "Close", "radio")
        press(tab, "Cancel the order")
    assert core.get_book(profile, "p").clock == HISTORY.day(TODAY)  # though an n was typed


def test_a_key_does_nothing_where_the_screen_would_not_be_what_happens(profile, visit):
    tab = visit()

    def press_keys(*keys):
        for key in keys:
            tab.keyboard.press(key)
        settled(tab)

    for label, slip in (("Quantity", 7.5), ("Stop", ""), ("Days", 999)):
        type_in(tab, label, slip)
        press_keys("Alt+t")
    press(tab, "Take")
    expect(box(tab, "Days")).to_be_focused()
    type_in(tab, "Days", 9)
    open_modify(tab)
    type_in(tab, "Tags", "half typed")
    press_keys("Alt+t", "Escape", "Tab", "Tab")
    type_in(tab, "Also leave when", "close <")
    press_keys("Alt+t")
    type_in(tab, "Also leave when", "")
    press_keys("Enter")
    press(tab, "I entered at this price")
    type_in(tab, "Entry price", CLOSE)
    press_keys("Alt+t", "Escape")
    assert core.list_trades(profile, "p") == []

    type_in(tab, "Quantity", 5)
    press_keys("n", "Alt+t")
    type_in(tab, "New stop", CLOSE - 1)
    press_keys("Alt+t")  # the next ticket is folded away
    press(tab, "Details")
    tab.get_by_text("Entered wrongly?").click()
    press(tab, "Void this trade")
    tab.get_by_role("dialog").get_by_role("button", name="Cancel").focus()
    press_keys("n")
    assert [trade.quantity for trade in core.list_trades(profile, "p")] == [5]
    assert core.get_book(profile, "p").clock == HISTORY.day(TODAY)
    press(tab, "Cancel", within=tab.get_by_role("dialog"))
    press_keys("n")
    assert eventually(lambda: core.get_book(profile, "p").clock == HISTORY.day(TODAY + 1), 20)


def test_what_is_typed_in_one_profile_is_not_saved_in_another_and_an_emptied_rate_is_saved(profile, visit):
    other = core.upkeep.new_profile("other")
    core.change_book(other, "live", broker=core.paper.Broker(dp=Decimal(20)))
    tab = visit("settings", "live")
    type_in(tab, "Starting capital, ₹", 123456)
    box(tab, "Open profile").click()
    press(tab, "other", "option")
    sees(tab, "Profile: other")
    tab.get_by_text("The broker's rates").click()
    type_in(tab, "DP, ₹ a scrip a selling day", "")
    press(tab, "Save the book's settings")
    saved = core.get_book(other, "live")
    assert (saved.capital, saved.broker.dp) == (5_000_000, None)


def test_on_old_prices_the_key_opens_the_warning_and_then_makes_the_plan(profile, visit):
    assert cli("book", "new-real", "broker", "--capital", "1000000").exit_code == 0
    tab = visit(book="broker")
    settled(tab)
    tab.keyboard.press("Alt+t")
    expect(tab.get_by_text("check the levels against your broker's")).to_be_visible()
    assert core.list_trades(profile, "broker") == []
    tab.keyboard.press("Alt+t")
    assert eventually(lambda: core.tradebook.waiting_plans(profile, core.get_book(profile, "broker")), 20)


def test_a_tap_on_save_straight_from_the_condition_saves_it(profile, visit):
    tab = visit("setups")
    settled(tab)
    tab.get_by_role("textbox", name="Name").fill("tapped")
    tab.get_by_role("textbox", name="Enter when").fill("rsi(2) < 10")
    tab.get_by_role("button", name="Save to my setups").click()
    assert eventually(lambda: core.setups.saved_setups(profile), 20)
    assert [(setup.name, setup.when) for setup in core.setups.saved_setups(profile)] == [("tapped", "rsi(2) < 10")]
