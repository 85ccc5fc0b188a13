"""The Desk's chart."""

import re
from itertools import combinations

from playwright.sync_api import expect

import core
from tests.desks import STEEL
from tests.full.processes import app_at, eventually
from tests.full.steps import press, sees, settled

AXES = "document.querySelector('.js-plotly-plot').layout"


def place_of(tab, name):
    """A line has no place while the chart is being drawn again."""
    settled(tab)
    return eventually(tab.locator(f".level[data-name={name}]").bounding_box)


def drag(tab, name, pixels_down, then=settled):
    line = place_of(tab, name)
    tab.mouse.move(line["x"] + 300, line["y"] + 6)
    tab.mouse.down()
    tab.mouse.move(line["x"] + 300, line["y"] + 6 + pixels_down, steps=3)
    tab.mouse.up()
    then(tab)


def number(tab, name):
    return float(tab.get_by_role("spinbutton", name=name, exact=True).input_value())


def draw(tab, start, end):
    """Each is a share of the chart's width and of its height."""
    box = tab.locator(".price-chart .frame").bounding_box()
    tab.mouse.move(box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"])
    tab.mouse.down()
    tab.mouse.move(box["x"] + end[0] * box["width"], box["y"] + end[1] * box["height"], steps=3)
    tab.mouse.up()
    settled(tab)


def colliding_labels(tab):
    labels = ".level span, .plot text, .titles div, .results span, .values span, .tools button"
    boxes = (
        tab.locator(".price-chart")
        .locator(labels)
        .evaluate_all(
            "(all) => all.filter((each) => each.textContent && each.checkVisibility())"
            ".map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"
        )
    )
    assert len(boxes) > 15
    return [
        (name, other_name)
        for (name, one), (other_name, other) in combinations(boxes, 2)
        if min(one["right"], other["right"]) - max(one["left"], other["left"]) > 1
        and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > 1
    ]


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


def test_a_click_straight_after_a_drag_does_not_undo_it(browser, demo, home):
    slow = {"offline": False, "latency": 600, "downloadThroughput": -1, "uploadThroughput": -1}

    def a_click_on(words):
        box = tab.get_by_text(words).bounding_box()

        def click(tab):
            tab.wait_for_timeout(200)
            tab.mouse.click(box["x"] + 10, box["y"] + 5)
            tab.wait_for_timeout(2 * slow["latency"])

        return click

    with app_at(home) as url:
        tab = browser(url)
        sees(tab, "Take long")
        settled(tab)
        before, network = number(tab, "Stop"), tab.context.new_cdp_session(tab)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", slow)
        drag(tab, "Stop", 25, then=a_click_on("Modify:"))
        settled(tab)
        stop = number(tab, "Stop")
        assert stop < before
        sees(tab, f"Stop {stop:,.2f}")
        drag(tab, "Entry", 12, then=a_click_on("Modify:"))
        sees(tab, "limit at")
        press(tab, "Take as modified")
    [trade] = core.list_trades(demo, "practice")
    assert (trade.tactics.entry, float(trade.stop)) == ("limit", stop)


def test_zooming_asks_nothing_of_the_server_and_choices_are_remembered(browser, demo, home):
    with app_at(home) as url:
        tab, sent = browser(url), []
        tab.on("websocket", lambda socket: socket.on("framesent", sent.append))
        tab.reload()
        sees(tab, re.compile(r"SMA 200 \d"))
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
        tab.get_by_text("Indicators", exact=True).click()
        tab.get_by_role("checkbox", name="52-week high").check()
        settled(tab)
        other = browser(url)
        sees(other, re.compile(r"52-week high [\d,.]+"))
        expect(other.get_by_role("button", name="Weekly")).to_have_attribute("aria-pressed", "true")


def test_a_typed_average_and_a_trendline_outlive_a_restart_and_the_ruler_measures(browser, demo, home):
    known = core.candles(demo, STEEL).query("date <= '2024-05-09'")
    average = f"SMA 44 {known['close'][-44:].mean():,.2f}"
    with app_at(home) as url:
        tab = browser(url)
        sees(tab, re.compile(r"SMA 200 \d"))
        tab.get_by_text("Indicators", exact=True).click()
        tab.get_by_role("spinbutton", name="Length").fill("44")
        tab.keyboard.press("Enter")
        sees(tab, average)
        press(tab, "Trendline")
        draw(tab, (0.2, 0.4), (0.5, 0.2))
        eventually(lambda: core.prices.list_trendlines(demo, STEEL, core.list_books(demo)[0]))
        press(tab, "Measure")
        draw(tab, (0.3, 0.4), (0.99, 0.1))  # past the last candle, where it stops
        said = tab.locator(".measured").inner_text()
        bars, days = map(int, re.fullmatch(r"\+[\d.]+% \([\d,.]+\), (\d+) bars, (\d+) days", said).groups())
        assert days == (known["date"].iloc[-1] - known["date"].iloc[-1 - bars]).days
        tab.close()
    with app_at(home) as url:
        tab = browser(url)
        sees(tab, average)
        settled(tab)
        line = tab.locator(".trendline line").first.bounding_box()
        tab.mouse.click(line["x"] + line["width"] / 2, line["y"] + line["height"] / 2)
        press(tab, "Remove the trendline")
        expect(tab.locator(".trendline")).to_have_count(0)
        assert core.prices.list_trendlines(demo, STEEL, core.list_books(demo)[0]) == {}


def test_a_tab_that_lacks_the_history_asks_for_it_again(browser, demo, home):
    with app_at(home) as url:
        tab = browser(url)
        sees(tab, re.compile("9 May 2024 +O "))
        tab.evaluate("delete window.priceChartHistory")
        press(tab, "Next day")
        sees(tab, re.compile("10 May 2024 +O "))
        assert tab.locator(".boxlayer path").count() > 100


def test_no_labels_collide_at_any_size(browser, demo, home):
    close = core.candles(demo, STEEL).query("date <= '2024-05-09'")["close"].iloc[-1]
    for apart in (1, 2, 3):
        core.scan.add_alert(demo, STEEL, f"{close + apart:.2f}", "practice")
    core.upkeep.set_preference(demo, "chart", '{"shown": ["Volume", "RSI", "MACD", "50-day average"]}')
    with app_at(home) as url:
        tab = browser(url)
        expect(tab.locator(".level.kept")).to_have_count(3)
        for width, height in ((1440, 900), (1280, 800), (390, 844)):
            tab.set_viewport_size({"width": width, "height": height})
            for span in ("3M", "All"):
                press(tab, span, within=tab.locator(".price-chart"))
                assert colliding_labels(tab) == []
