"""The Desk's chart, and the tour that begins on it."""

import re

from playwright.sync_api import expect

import core
from tests.full.processes import app_at, eventually
from tests.full.steps import mark_wrong, press, sees, settled

AXES = "document.querySelector('.js-plotly-plot').layout"


def place_of(tab, name):
    """A line has no place while the chart is being drawn again."""
    settled(tab)
    return eventually(tab.locator(f".level[data-name={name}]").bounding_box)


def drag(tab, name, pixels_down):
    line = place_of(tab, name)
    tab.mouse.move(line["x"] + 300, line["y"] + 6)
    tab.mouse.down()
    tab.mouse.move(line["x"] + 300, line["y"] + 6 + pixels_down, steps=3)
    tab.mouse.up()
    settled(tab)


def number(tab, name):
    return float(tab.get_by_role("spinbutton", name=name, exact=True).input_value())


def test_the_tour_from_a_first_start(browser, home):
    with app_at(home) as url:
        tab = browser(url)
        for words in ("Simulated market, sample trader", "Tour 1 of 6"):
            sees(tab, words)
        drag(tab, "Stop", 30)
        for words in ("Tour 2 of 6", "This widens the stop.", "worse off", "The stop is too obvious a level."):
            sees(tab, words)
        tab.locator("[class*=st-key-warning]").get_by_role("link").first.click()
        sees(tab, "Tour 3 of 6")
        press(tab, re.compile(r"^\d+$"), "link", within=tab.locator(".st-key-memory-in-full"))
        sees(tab, "Your reason for a change")
        press(tab, "Open Desk")
        press(tab, re.compile("^Close$"), "radio")
        press(tab, "Close the trade")
        for words in ("Tour 4 of 6", re.compile(r"You lost ₹[\d,]+ on SIM-STEEL")):
            sees(tab, words)
        assert number(tab, "Quantity") == 35
        mark_wrong(tab, tab.locator("[class*=key-card-]", has_text="Sample rule").get_by_role("link").inner_text())
        assert number(tab, "Quantity") > 35
        press(tab, "Open Setups")
        sees(tab, "Tour 6 of 6")
        for door in ("Import your tradebook", "Use real prices"):
            expect(tab.locator(".st-key-tour").get_by_role("button", name=door)).to_be_visible()
        press(tab, "Demo")
        press(tab, "Reset the demo")
        sees(tab, "Tour 1 of 6")


def test_the_ticket_follows_a_drag_and_a_kept_level_reaches_the_scan(browser, demo, home):
    with app_at(home) as url:
        tab = browser(url)
        sees(tab, "Take long")
        before = number(tab, "Stop"), number(tab, "Target")
        drag(tab, "Stop", 25)
        drag(tab, "Target", 20)
        drag(tab, "Entry", 12)
        stop, target = number(tab, "Stop"), number(tab, "Target")
        assert stop < before[0] and target < before[1]
        sees(tab, f"Stop {stop:,.2f}")
        press(tab, "Take as modified")
        [order] = core.list_trades(demo, "practice")
        assert (float(order.stop), float(order.target)) == (stop, target) and order.tactics.expiry

        entry = place_of(tab, "Entry")
        tab.mouse.click(entry["x"] + 200, entry["y"] - 8)
        press(tab, "with an alert")
        tab.reload()
        expect(tab.locator(".level.kept")).to_have_count(1)
        core.advance(demo, "practice", 10)
        [alert] = core.scan.list_alerts(demo, core.list_books(demo)[-1])
        sees(browser(f"{url}/scan"), f"That happened on {core.formats.day(alert.met_on)}")


def test_zooming_asks_nothing_of_the_server_and_choices_are_remembered(browser, demo, home):
    with app_at(home) as url:
        tab, sent = browser(url), []
        tab.on("websocket", lambda socket: socket.on("framesent", sent.append))
        tab.reload()
        sees(tab, re.compile(r"200-day \d"))
        settled(tab)
        before, count = tab.evaluate(f"{AXES}.yaxis.range"), len(sent)
        tab.mouse.move(400, 500)
        for _ in range(8):
            tab.mouse.wheel(0, 100)
        tab.wait_for_function(f"{AXES}.yaxis.range[0] < {before[0]}")
        tab.mouse.down()
        tab.mouse.move(700, 500, steps=3)
        tab.mouse.up()
        tab.mouse.move(400, 500)
        sees(tab, re.compile(r"\d+ \w+ 202[23] +O [\d,.]+ +H "))
        settled(tab)
        assert count and len(sent) == count
        press(tab, "Weekly")
        tab.get_by_text("Indicators").click()
        tab.get_by_role("checkbox", name="52-week high").check()
        settled(tab)
        other = browser(url)
        sees(other, re.compile(r"52-week high [\d,.]+"))
        expect(other.get_by_role("button", name="Weekly")).to_have_attribute("aria-pressed", "true")
