"""An evening on the Scan of a market: narrowing it, exporting it, and an alert."""

from playwright.sync_api import expect

import core
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled, twice


def test_a_market_is_narrowed_and_exported_and_an_alert_is_met(market, home, browser):
    rows = core.run_scan(market, "p").rows
    strongest = [f"NSE:{row.snapshot.symbol}" for row in rows if row.standing.rs_rank > 80]
    with app_at(home) as url:
        tab = browser(f"{url}/scan?profile=default&book=p")
        sees(tab, "of the 34 most traded shares closed above")
        tab.get_by_text("See the rest.").click()
        press(tab, "Everything", role="radio")
        tab.get_by_role("textbox", name="Condition").fill("rs_rank > 80")
        tab.keyboard.press("Enter")
        settled(tab)
        sees(tab, f"{len(strongest)} instruments")
        with tab.expect_download() as saved:
            tab.get_by_role("button", name="For TradingView").click()
        assert saved.value.path().read_text().split(",") == strongest

        press(tab, "Add an alert")
        tab.get_by_role("combobox", name="In", exact=True).fill("S07")
        tab.get_by_role("option", name="S07").click()
        tab.get_by_role("textbox", name="When").fill("close > 1")
        twice(tab, "Save the alert")
        core.advance(market, "p")
        tab.goto(f"{url}/scan?profile=default&book=p")
        sees(tab, "That happened on")
        tab.get_by_text("See the rest.").click()
        expect(tab.get_by_role("textbox", name="Condition")).to_have_value("rs_rank > 80")
        twice(tab, "Dismiss")
        assert core.scan.list_alerts(market, core.get_book(market, "p")) == []
