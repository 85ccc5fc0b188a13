"""A Chartink scan, from pasting it to the lesson of its first trade."""

import re

import pytest
import talib
from playwright.sync_api import expect

import core
from tests.desks import made_up, stored
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled, twice

SCAN = "( {cash} ( latest rsi( 2 ) < 10 and latest close > latest sma( close,200 ) and market cap > 500 ) )"


@pytest.fixture
def profile():
    workspace, history = core.open_workspace(), made_up(count=1500)
    stored(workspace, "ACME", history)
    holds = (talib.RSI(history.close, 2) < 10) & (history.close > talib.SMA(history.close, 200))
    core.new_book(workspace, "p", history.days[:1450][holds[:1450]][-1].item())
    return workspace


def test_a_pasted_scan_is_tested_saved_scanned_traded_and_learned_from(profile, home, browser):
    with app_at(home) as url:
        tab = browser(f"{url}/setups?profile=default&book=p&name=")
        tab.get_by_role("textbox", name="Enter when").fill(SCAN)
        tab.keyboard.press("Control+Enter")
        sees(tab, "market cap (a company figure)")
        twice(tab, "Leave that out")
        sees(tab, "RSI(2) is below 10, and the close is above the 200-day SMA.")
        sees(tab, re.compile("^₹50 lakh became"))
        tab.set_viewport_size({"width": 1280, "height": 800})
        expect(tab.get_by_test_id("stPlotlyChart").first).to_be_in_viewport(ratio=1)
        sees(tab, "for each ₹1,000 risked")
        tab.get_by_role("spinbutton", name="Most days to hold").fill("2")
        tab.keyboard.press("Enter")
        sees(tab, "Your tests come to 2 separate tries.")
        tab.get_by_role("combobox", name="Target", exact=True).fill("15%")
        tab.keyboard.press("Enter")
        sees(tab, "Your tests come to 3 separate tries.")
        press(tab, "Open the sealed dates")
        sees(tab, "The seal is open")
        tab.get_by_role("textbox", name="Name").fill("my dip")
        twice(tab, "Save to my setups")
        [saved] = core.setups.saved_setups(profile)
        assert (saved.label, saved.terms) == ("my dip", "stop 1.5 ATR, target 15%, up to 2 days")

        tab.goto(f"{url}/scan?profile=default&book=p")
        sees(tab, "my dip")
        press(tab, "ACME", role="link")
        settled(tab)
        expect(tab.get_by_role("spinbutton", name="Days", exact=True)).to_have_value("2")
        press(tab, re.compile("^Take"))
        press(tab, "Next day")
        core.advance(profile, "p")
        tab.goto(f"{url}/trades?profile=default&book=p")
        sees(tab, re.compile("^You (made|lost) ₹"))
        settled(tab)
        tab.get_by_text("The whole trade").first.click()
        sees(tab, "ACME long my dip")
