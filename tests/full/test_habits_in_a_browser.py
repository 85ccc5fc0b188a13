"""A trader who has widened the stop on five TITAN trades comes back for a sixth."""

import re

import pytest
from playwright.sync_api import expect

import core
from core import formats
from tests.full.processes import app_at
from tests.full.steps import press, sees, twice
from tests.habits.traders import five_widened_stops

NOTE = "I widened my stop AGAIN and hoped. Never widen the stop."


@pytest.fixture
def trader(shared):
    workspace = core.open_workspace()
    core.import_files(workspace, core.files_at([shared / "market" / "TITAN.csv"]))
    return five_widened_stops(workspace, NOTE)


@pytest.fixture
def visit(trader, home, browser):
    with app_at(home) as url:
        yield lambda page="", query="": browser(f"{url}/{page}?profile=default&book=p&{query}")


def type_a_wider_stop(tab, stop):
    press(tab, "Move the stop or target", role="tab")
    tab.get_by_role("spinbutton", name="New stop").fill(f"{stop * 0.97:.2f}")


def test_the_sixth_time_is_met_on_the_desk_at_the_stop_and_in_the_lesson(trader, visit):
    workspace = trader.workspace
    lost = formats.rupees(-sum(trade.net_pnl for trade in core.list_trades(workspace, "p")))
    cost = formats.rupees(trader.habits()["widened_stop"].cost)
    record = f"You have widened a stop 5 times. All 5 lost, and you are {cost} worse off than with your original stops."
    tab = visit(query="symbol=TITAN")
    for words in (record, NOTE, f"Your 5 trades in TITAN lost {lost}; none won."):
        sees(tab, words)
    trade = trader.order(trader.plan(times=2))
    trader.wait()

    tab = visit("trades", f"id={trade.id}")
    type_a_wider_stop(tab, float(trade.stop))
    tab.get_by_role("button", name="Save the change").click()  # straight from the box, before any warning is drawn
    warning = tab.locator(".st-key-warning-change")
    expect(warning).to_contain_text(record)
    expect(warning).to_contain_text(NOTE)
    twice(tab, "Keep my stop")
    expect(warning).to_have_count(0)
    assert trader.now(trade).amendments == ()

    type_a_wider_stop(tab, float(trade.stop))
    tab.keyboard.press("Enter")
    twice(tab, "Make this a rule")
    sees(tab, "That breaks your rule")
    assert len(core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.RULE))) == 1
    twice(tab, "Override my rule")
    assert len(trader.now(trade).amendments) == 1

    trader.finish(trade)
    tab.reload()
    for words in (re.compile("^You lost ₹"), "Left alone, it would have lost", "6th time you have widened a stop"):
        sees(tab, words)
    tab = visit("memory")
    press(tab, "Your habits", role="link")
    sees(tab, "You went ahead after 3 warnings.")
    press(tab, "Wrong", within=tab.locator("[class*=st-key-habit-widened_stop]"))
    tab.get_by_role("textbox", name=re.compile("Why is M-.* wrong")).fill("those were tests")
    press(tab, "Mark wrong")
    sees(tab, "Widening the stop is marked wrong")
    assert core.analyze(workspace, "TITAN", "p").hypothesis.warnings == ()


def falls_a_little(later, close):
    return later.low[0] > 0.98 * close and later.close[0] < 0.995 * later.open[0]


def test_the_ticket_and_the_close_form_warn_before_their_buttons_are_pressed(trader, visit):
    workspace = trader.workspace
    prices = workspace.timeline("TITAN").candles
    for _ in range(3):
        while not falls_a_little(prices.after(trader.today), trader.close):  # size warns only once it has cost money
            trader.wait()
        core.orders.advance_and_close(workspace, trader.order(trader.plan(times=6)).id)
        trader.wait(12)
    tab = visit(query="symbol=TITAN")
    press(tab, "Long", role="radio")
    tab.get_by_role("spinbutton", name="Quantity").fill("3000")
    tab.keyboard.press("Enter")
    expect(tab.locator(".st-key-warning-ticket")).to_contain_text("times your usual")
    twice(tab, re.compile("^Use my usual size"))
    expect(tab.locator(".st-key-warning-ticket").get_by_text("times your usual")).to_have_count(0)
    press(tab, re.compile("^Take"))
    trader.wait()
    trade = core.list_trades(workspace, "p")[-1]
    assert trade.quantity < 1000 and trade.status == "open"

    tab = visit("trades", f"id={trade.id}")
    expect(tab.locator(".st-key-warning-close")).to_contain_text("You have closed a trade early 3 times.")
    twice(tab, "Keep it open")
    sees(tab, "You chose to keep it open.")
    twice(tab, "Close it anyway")
    sees(tab, "cost is not known yet")
    trader.wait(trade.hold)
    tab.reload()
    sees(tab, "Left alone, it would have")
    heeding = {each.habit.name: each.heeding for each in core.journal.read_habits(workspace, "p").habits}
    assert (heeding["oversized"].heeded, heeding["early_exit"].heeded, heeding["early_exit"].ignored) == (1, 0, 1)
