"""A week at a broker, with eight holdings. Every share closes at 500 on Monday 1 July 2024."""

import re
import time
from datetime import date

import pandas as pd
import pytest
from playwright.sync_api import expect

import core
from core.market import trading_days
from core.market.candles import Candles
from tests.desks import as_file, shares
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled
from tests.tradebook.files import brought, file, row

PRICES = ["open", "high", "low", "close"]
HELD, NEW, NEXT = [f"S{number:02}" for number in range(8)], "S08", "S09"
STILL = (500, 503, 497, 500)
# From Tuesday: it rises, its stop is raised to 495, Thursday breaks that stop, and Friday is worse.
NEW_CANDLES = [(502, 512, 501, 510), (510, 522, 508, 520), (515, 516, 488, 490), (488, 489, 476, 478)]
NOTE = "I saw the stop go, and hoped."
CLICKS_TO_CHOOSE_A_FILE = 2  # Upload, and the file; dragging it in is one


def july(day):
    return date(2024, 7, day)


class Week:
    """Moves the running app's clock to an evening, and brings that day's candles."""

    def __init__(self, workspace, clock, folder):
        self.workspace, self.clock, self.clock_file = workspace, clock, folder / "clock"
        days = trading_days.weekdays_open(date(2023, 1, 1), july(5))
        self.frames = {}
        for symbol, history in shares(10, len(days) - 4).items():
            past = history.to_frame()[PRICES]
            later = pd.DataFrame(NEW_CANDLES if symbol == NEW else [STILL] * 4, columns=PRICES)
            whole = pd.concat([(past * 500 / past["close"].iloc[-1]).round(2), later], ignore_index=True)
            self.frames[symbol] = whole.assign(date=days, volume=1e6)

    def evening(self, day):
        self.clock.set(f"{july(day)} 19:00")
        self.clock_file.write_text(str(self.clock().timestamp() - time.time()))
        known = {symbol: Candles.from_frame(frame).through(july(day)) for symbol, frame in self.frames.items()}
        core.import_files(self.workspace, [as_file(candles, f"{symbol}.csv") for symbol, candles in known.items()])

    def trade_in(self, symbol):
        [trade] = core.list_trades(self.workspace, "broker", symbol=symbol)
        return trade


@pytest.fixture
def week(workspace, clock, tmp_path):
    week = Week(workspace, clock, tmp_path)
    week.evening(1)
    brought(workspace, *(row(july(1), "buy", 50, 500, symbol) for symbol in HELD))
    core.tradebook.state_worth(workspace, "broker", 1_000_000)
    for symbol in HELD:
        core.amend_trade(workspace, week.trade_in(symbol).id, stop=470)
    core.tell(workspace, core.read_statement(workspace, "Never widen my stop"), as_rule=True)
    return week


def drop(tab, *rows):
    settled(tab)
    chosen = {"name": "tradebook.csv", "mimeType": "text/csv", "buffer": file(*rows).content}
    tab.locator("input[type=file]").first.set_input_files(chosen)
    expect(tab.get_by_test_id("stToast").first).to_contain_text("Added 1 fill")


def type_in(tab, name, value):
    settled(tab)
    tab.get_by_role("spinbutton", name=name, exact=True).fill(str(value))
    tab.keyboard.press("Enter")


def count_clicks(tab):
    clicks = []
    tab.expose_function("clicked", lambda: clicks.append(1))
    tab.add_init_script("addEventListener('pointerdown', () => clicked(), true)")
    tab.reload()
    return clicks


def type_a_stop(tab, place, stop):
    """Into the holdings table, which is a canvas: its stops are in the sixth of nine equal columns."""
    settled(tab)
    table = tab.get_by_test_id("stDataFrame").first
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    rows = len(HELD) + 2  # with the new holding and the headings
    tab.mouse.click(box["x"] + box["width"] * 0.59, box["y"] + box["height"] * (place + 1.5) / rows)
    expect(table.locator('[aria-selected="true"]')).to_have_count(1)
    tab.keyboard.press("Enter")
    tab.locator("#portal input").fill(str(stop))
    tab.keyboard.press("Enter")


def go_to(tab, page):
    press(tab, page, role="link", within=tab.get_by_test_id("stHeader"))


def plan_on_monday(tab, week):
    for name, value in (("Stop", 480), ("Target", 560), ("Quantity", 100)):
        type_in(tab, name, value)
    sees(tab, "Nothing is sent to your broker")
    press(tab, re.compile("^Plan"))
    sees(tab, "buy 100 near 500.00, stop 480.00, target 560.00.")
    sees(tab, "Expires after 4 Jul 2024.")
    go_to(tab, "Trades")
    sees(tab, f"buy 100 {NEW}")
    press(tab, "Tick all")
    assert week.trade_in(NEW).status == "pending"


def an_ordinary_tuesday(tab, week):
    """The day's file, a raised stop, a new plan from the Scan, and the orders ticked off."""
    go_to(tab, "Trades")
    drop(tab, row(july(2), "buy", 100, 503, NEW))
    sees(tab, "You paid 503.00 against a planned 500.00, which cost ₹300.")
    type_a_stop(tab, 0, 485)
    press(tab, "Save the change")
    go_to(tab, "Scan")
    press(tab, NEXT, role="link")
    press(tab, re.compile("^Plan"))
    go_to(tab, "Trades")
    sees(tab, re.compile(f"Change the GTT.*{HELD[0]}.*485.00"))
    press(tab, "Tick all")
    sees(tab, "All done at your broker")
    assert (week.trade_in(NEW).stop, week.trade_in(NEXT).status) == (480, "pending")


def trail_and_be_warned_on_wednesday(tab, week):
    press(tab, "It filled")
    tab.get_by_role("spinbutton", name="Quantity filled").fill("10")
    tab.get_by_role("spinbutton", name="Price filled").fill("501")
    press(tab, "Record the fill")
    sees(tab, "1 typed fill, in no file yet")
    drop(tab, row(july(3), "buy", 10, 501.5, NEXT))
    sees(tab, "bought 10 at 501.50 on 3 Jul 2024.")
    press(tab, "Not this plan")
    press(tab, "Undo the pairing")
    expect(tab.locator(".st-key-plans").get_by_text("no plan", exact=True)).to_be_visible()
    assert [lot.quantity for lot in core.list_trades(week.workspace, "broker", symbol=NEXT) if lot.entry] == [10]

    tab.goto(f"{tab.url}&id={week.trade_in(NEW).id}")
    type_in(tab, "New stop", 495)
    press(tab, "Save the change")
    type_in(tab, "New stop", 470)
    sees(tab, "That breaks your rule")
    press(tab, "Keep my stop")
    assert core.paper.as_amended(week.trade_in(NEW)).stop == 495


def ignore_the_stop_on_thursday(tab, week):
    go_to(tab, "Scan")
    tonight = tab.locator(".st-key-tonight")
    expect(tonight).to_contain_text(re.compile(f"{NEW}.*495.00.*₹500"))  # 100 shares, from 495 to 490
    assert week.trade_in(NEW).status == "open"


def close_and_read_the_cost_on_friday(tab, week):
    tonight = tab.locator(".st-key-tonight")
    expect(tonight).to_contain_text("₹1,700")  # from 495 to 478
    press(tab, NEW, role="link", within=tonight)
    tab.locator(".st-key-manage").get_by_text("Close", exact=True).click()
    type_in(tab, "Exit price", 480)
    tab.get_by_role("textbox", name="Note", exact=True).fill(NOTE)
    press(tab, re.compile("^Close (the trade|it anyway)"))
    sees(tab, NOTE)
    drop(tab, row(july(5), "sell", 100, 480, NEW))
    closed = week.trade_in(NEW)
    assert (closed.gross_pnl, closed.note) == (-2300, NOTE)
    # 100 shares from 495 to 480, less the charges saved on the smaller sale.
    sees(tab, re.compile("[Ss]taying in.* cost ₹1,49[89]"))


def test_five_evenings(week, home, browser):
    with app_at(home, CLOCK_FILE=str(week.clock_file)) as url:
        tab = browser(f"{url}/?profile=default&book=broker&symbol={NEW}")
        plan_on_monday(tab, week)

        week.evening(2)
        go_to(tab, "Desk")
        clicks = count_clicks(tab)
        an_ordinary_tuesday(tab, week)
        assert len(clicks) + CLICKS_TO_CHOOSE_A_FILE == 10

        evenings = trail_and_be_warned_on_wednesday, ignore_the_stop_on_thursday, close_and_read_the_cost_on_friday
        for day, live in enumerate(evenings, 3):
            week.evening(day)
            tab.reload()
            live(tab, week)
