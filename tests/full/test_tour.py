"""The demo's tour, from an empty data folder."""

import re

from playwright.sync_api import expect

from tests.full.processes import app_at
from tests.full.steps import press, sees, settled
from tests.full.test_chart_in_a_browser import drag


def test_the_tour_from_a_first_start(browser, home):
    with app_at(home) as url:
        tab = browser(url)
        tab.set_viewport_size({"width": 1280, "height": 800})
        for words in ("Simulated market, sample trader", "Tour 1 of 8"):
            sees(tab, words)
        hypothesis, record = tab.locator(".st-key-hypothesis"), tab.locator(".st-key-record")
        cards = tab.locator("[class*=st-key-card-]")
        expect(cards).to_have_count(4)
        take = tab.get_by_role("button", name="Take long")
        for part in (tab.locator(".js-plotly-plot").first, hypothesis, *cards.all(), record, take):
            expect(part).to_be_in_viewport(ratio=0.99)
        at_first = [*hypothesis.all_inner_texts(), *cards.all_inner_texts(), *record.all_inner_texts()]
        expect(tab.get_by_text("Studying the rest of the market")).to_have_count(0, timeout=180_000)
        settled(tab)
        assert [*hypothesis.all_inner_texts(), *cards.all_inner_texts(), *record.all_inner_texts()] == at_first

        press(tab, "Take long")
        sees(tab, "Tour 2 of 8")
        press(tab, "Next day")
        sees(tab, "Tour 3 of 8")
        drag(tab, "Stop", 20)
        sees(tab, "Tour 4 of 8")
        warning = tab.locator("[class*=st-key-warning]").first
        for words in ("This widens the stop.", "worse off", "you wrote"):
            expect(warning).to_contain_text(words)
        press(tab, re.compile("^Close$"), "radio")
        press(tab, "Close the trade")
        for words in ("Tour 5 of 8", re.compile(r"You (made|lost) ₹[\d,]+ on SIM-STEEL")):
            sees(tab, words)

        press(tab, "Next step")
        expect(hypothesis.get_by_text("LONG").first).to_be_in_viewport()
        press(tab, "Wrong", within=record)
        tab.get_by_role("textbox", name="wrong?").fill("That was luck.")
        press(tab, "Mark wrong")
        sees(tab, "verdict long to no trade")
        expect(hypothesis.get_by_text("NO TRADE").first).to_be_in_viewport()

        press(tab, "Open Setups")
        for words in ("Tour 8 of 8", "₹10 lakh became"):
            sees(tab, words)
        for door in ("Import your tradebook", "Use real prices"):
            expect(tab.locator(".st-key-tour").get_by_role("button", name=door)).to_be_visible()
        press(tab, "Demo")
        press(tab, "Reset the demo")
        sees(tab, "Tour 1 of 8")


def test_the_ticket_keeps_its_target_when_the_study_ends_before_the_page_has_loaded(browser, home):
    with app_at(home) as url:
        tab, held = browser(f"{url}/_stcore/health"), []
        tab.route("**/NumberInput*", lambda request: held.append(request))
        tab.goto(url)
        sees(tab, "Studying the rest of the market")
        expect(tab.get_by_text("Studying the rest of the market")).to_have_count(0, timeout=180_000)
        expect(tab.locator('[data-test-script-state="notRunning"]')).to_be_attached()
        held[0].continue_()
        expect(tab.get_by_role("spinbutton", name="Target", exact=True)).to_have_value(re.compile(r"\d+\.\d\d"))
