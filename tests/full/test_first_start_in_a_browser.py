"""From the demo to a trader's own first screen."""

from playwright.sync_api import expect

import core
from tests.desks import made_up
from tests.full.processes import app_at
from tests.full.steps import press, sees, twice
from tests.upkeep.test_first_start import FILLS


def drop(tab, name, text):
    tab.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def test_a_wrong_file_a_reload_and_a_double_click_still_end_on_where_the_money_went(browser, workspace, home):
    core.upkeep.remember_profile(workspace)
    with app_at(home) as url:
        tab = browser(url)
        drop(tab, "letter.csv", "Dear client, your note is attached.")
        sees(tab, "Sort out the file above")
        expect(tab.get_by_role("button", name="Start")).to_be_disabled()
        tab.reload()
        drop(tab, "mine.csv", FILLS)
        sees(tab, "This would add 3 fills")
        tab.get_by_role("spinbutton").fill("300000")
        twice(tab, "Start")
        sees(tab, "Did the most harm")
        sees(tab, "The last update failed")
    assert len(core.list_trades(workspace, "broker")) == 2


def test_with_no_tradebook_it_opens_on_a_share_while_the_market_comes(browser, demo, home, yahoo):
    yahoo.list({"^NSEI": made_up("SIM-INDEX"), "RELIANCE.NS": made_up()})
    with app_at(home) as url:
        tab = browser(url)
        press(tab, "Use real prices")
        tab.get_by_role("spinbutton").fill("300000")
        press(tab, "Start")
        for words in ("(Yahoo)", "₹3,00,000", "Fetching"):
            sees(tab, words)
        assert "symbol=RELIANCE" in tab.url
