"""The app in Chromium."""

import csv
import http.client
import re
from contextlib import closing
from datetime import date

from playwright.sync_api import expect

import core
from core.memory.hindsight.local import state
from tests.desks import QUIET, candles, learn, made_up, stored
from tests.full.conftest import remove_database
from tests.full.processes import answers, app_at, eventually
from tests.full.steps import card, mark_wrong, press, sees, settled, trade_and_learn

NOTE = "2*ATR*1.5, $R to $2R ![x](http://127.0.0.1:9/x) <img src=http://127.0.0.1:9/y> :smile:"


def test_a_trade_becomes_a_lesson_that_is_recalled_and_marked_wrong(browser, demo, home):
    with app_at(home) as url:
        tab = browser(url)
        for words in ("Simulated market", "LONG", "Sample rule"):
            sees(tab, words)
        for part in (
            tab.locator(".js-plotly-plot").first,
            tab.locator(".st-key-ticket"),
            tab.locator("[class*=key-card-]").first,
        ):
            expect(part).to_be_in_viewport(ratio=1)

        lesson = trade_and_learn(tab, NOTE)
        tab.reload()
        other = browser(url)
        for each in (tab, other):
            expect(card(each, lesson)).to_be_visible()

        press(other, "Your last trade like this", "link")
        expect(card(other, lesson).locator(":target")).to_be_visible()
        press(other, lesson, "link", within=card(other, lesson))
        sees(other, f"Your note: {NOTE}")
        press(other, "Open its trade and chart", "link")
        sees(other, "Trade 1: long 35 SIM-STEEL")
        expect(other.locator(".js-plotly-plot")).to_be_visible()

        mark_wrong(tab, lesson)
        sees(tab, re.compile(r"1 of \d+ similar trades; the plan stands"))
        press(other, "Memory", "link")
        press(other, "Restore")
        tab.reload()
        expect(card(tab, lesson)).to_be_visible()

        mark_wrong(tab, tab.locator("[class*=key-card-]", has_text="Sample rule").get_by_role("link").inner_text())
        sees(tab, re.compile(r"size 35 to \d+"))

        record = tab.locator(".st-key-record")
        press(tab, "Wrong", within=record)
        tab.get_by_role("textbox", name="Why is the record of").fill("bad prices")
        press(tab, "Mark wrong")
        sees(tab, "You marked this setup's record wrong")
        press(tab, "Restore", within=record)
        sees(tab, "for each ₹1,000 risked")


def test_one_ticket_taken_in_two_tabs_is_one_order(browser, demo, home):
    with app_at(home) as url:
        tabs = [browser(url), browser(url)]
        for tab in tabs:
            sees(tab, "Take long")
        for tab in tabs:
            press(tab, "Take long")
            sees(tab, "Trade 1: long 35")
    assert len(core.list_trades(demo, "practice")) == 1


def test_the_story_on_real_candles(browser, demo, home, shared):
    with app_at(home) as url:
        tab = browser(url)
        press(tab, "Use real prices")
        tab.get_by_role("spinbutton").fill("5000000")
        tab.get_by_text("My own price files").click()
        press(tab, "Start")
        tab.get_by_role("textbox", name="folder on this computer").fill(str(shared / "market"))
        tab.keyboard.press("Enter")
        sees(tab, "nothing is saved yet")
        press(tab, "Import")
        press(tab, "Study history")
        expect(tab.get_by_text("Studied 25 instruments")).to_be_visible(timeout=600_000)
        press(tab, "Open the Desk", "link")
        sees(tab, "days old")
        press(tab, re.compile("^Take"))
        press(tab, "Practise on past candles")
        for symbol in ("NIFTY50", "BANKNIFTY", "RELIANCE", "TCS", "INFY"):
            book = core.new_book(core.open_workspace(), symbol, date(2023, 6, 1)).name
            tab.goto(f"{url}/?profile=default&book={book}&symbol={symbol}")
            press(tab, "Jump to")
            press(tab, "Next setup", "menuitem")
            mark_wrong(tab, trade_and_learn(tab, f"on {symbol}"))


def test_one_button_runs_a_local_hindsight_that_starts_and_stops_with_the_app(browser, workspace, home, request):
    request.addfinalizer(lambda: remove_database(home))
    stored(workspace, "TCS", made_up())
    lesson = learn(workspace, "TCS", core.paper.practice_book_for(workspace, "TCS").name)
    core.upkeep.set_preference(workspace, "book", "practice")
    with app_at(home, HINDSIGHT_TIMEOUT="30") as url:
        tab = browser(f"{url}/settings")
        press(tab, re.compile("un Hindsight here"))
        expect(tab.get_by_text("is running at")).to_be_visible(timeout=2_400_000)
        sees(tab, "Nothing is waiting to be sent")
        tabs = [browser(url), browser(url)]
        tabs[0].reload()
        for each in tabs:
            expect(card(each, lesson.id)).to_contain_text("found by Hindsight")
        tab.goto(f"{url}/memory?id={lesson.id}")
        sees(tab, "has no language model")
        settled(tab)
        assert state.load(home).key not in tab.content()
    health = f"{state.load(home).url}/health"
    eventually(lambda: state.current(home).phase == "stopped" and not answers(health))
    with app_at(home):
        eventually(lambda: state.current(home).phase == "running", 300)
    eventually(lambda: state.current(home).phase == "stopped")


def test_prices_fetched_on_data_are_studied_and_kept_up_to_date(browser, demo, home, yahoo):
    yahoo.list({"^NSEI": made_up("SIM-INDEX"), "TCS.NS": made_up()})
    with app_at(home) as url:
        tab = browser(url)
        press(tab, "Use real prices")
        press(tab, "Skip for now")
        press(tab, "Fetch or import prices")
        press(tab, "Fetch and study")
        press(tab, "Open the Desk", "link")
        sees(tab, "(Yahoo)")
        tab.get_by_text("How it got here").click()
        sees(tab, "Without memory; your rules still hold")
    yahoo.list({"^NSEI": made_up("SIM-INDEX", 901), "TCS.NS": made_up(count=901)})
    with app_at(home) as url:
        sees(browser(url), f"as of {core.formats.day(made_up(count=901).day(-1))}")


def test_an_upload_is_previewed_imported_adjusted_and_undone(browser, workspace, home):
    core.upkeep.remember_profile(workspace)
    rows = (
        b"Date;Open;High;Low;Close\n01/03/2024;1000;1010,5;990;1000\n04/03/2024;505;510;500;508\n05/03/2024;-;-;-;-\n"
    )
    with app_at(home) as url:
        tab = browser(f"{url}/data")
        tab.locator("input[type=file]").first.set_input_files(
            {"name": "acme.csv", "mimeType": "text/csv", "buffer": rows}
        )
        tab.get_by_text("Day first").click()
        for words in ("1 Mar 2024 to 4 Mar 2024", "a price is missing", "row 4"):
            sees(tab, words)
        assert core.symbols(workspace) == []
        press(tab, "Import")
        press(tab, "Adjust for it")
        assert core.candles(workspace, "ACME")["high"].tolist() == [505.25, 510]
        press(tab, "Imports", "tab")
        press(tab, "Undo this import")
        press(tab, "Undo it", within=tab.get_by_role("dialog"))
        assert core.symbols(workspace) == []


def test_a_tradebook_is_previewed_imported_reviewed_and_exported(browser, workspace, home):
    core.upkeep.remember_profile(workspace)
    stored(workspace, "ACME", candles([QUIET] * 5))
    rows = b"Date,Scrip,B/S,Qty,Rate\n04-03-2024,ACME,B,100,99\n06-03-2024,ACME,S,100,101\n06-03-2024,NOSUCH,S,1,5\n"
    with app_at(home) as url:
        tab = browser(f"{url}/journal")
        sees(tab, "No trade has closed")
        tab.get_by_text("Add past trades", exact=True).click()
        tab.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": rows})
        for words in ("3 fills and 1 round trip", "a sale with no purchase before it"):
            sees(tab, words)
        press(tab, "The columns are right: import")
        for words in ("You made ₹162 on 1 position", "Profit factor"):
            sees(tab, words)
        tab.get_by_text("1 question could change these figures").click()
        sees(tab, "You sold 1 NOSUCH on 6 Mar 2024")
        press(tab, "Save these answers")
        sees(tab, "Your answers")
        press(tab, "Closed positions", "radio")
        press(tab, "Trade 1", "link")
        tab.get_by_role("textbox", name="Your note").fill("=1+1")
        press(tab, "Save the note")
        sees(tab, "Your note: =1+1")
        press(tab, "Journal", "link")
        press(tab, "Export")
        with tab.expect_download() as download:
            press(tab, "CSV")
        [exported] = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
        assert exported["note"] == "'=1+1"


def test_a_rule_is_taught_seen_to_clamp_marked_wrong_and_seen_to_go(browser, demo, home):
    with app_at(home) as url:
        tab = browser(f"{url}/memory")
        tab.get_by_role("textbox", name="Teach it").fill("SIM-STEEL ke 12 se zyada shares mat lena")
        press(tab, "Tell it")
        sees(tab, "Hold at most 12 of SIM-STEEL.")
        press(tab, "The new one stands")
        press(tab, "Desk", "link")
        rule = tab.locator("[class*=key-card-]", has_text="12 se zyada").get_by_role("link").inner_text()
        sees(tab, "Capped at 12 by your rule")
        sees(tab, re.compile(r"Without it,? the size would be \d+, not 12"))
        mark_wrong(tab, rule)
        expect(tab.get_by_role("spinbutton", name="Quantity")).not_to_have_value("12")
        expect(tab.get_by_text("Capped at")).to_have_count(0)
        press(tab, "Advisor", "link")
        tab.get_by_test_id("stChatInputTextArea").fill("results miss, SIM-STEEL gapped down, I am long")
        tab.keyboard.press("Enter")
        press(tab, "This happened")
        press(tab, re.compile("^Accept"))
        tab.reload()
        expect(tab.get_by_text("You accepted that.")).to_be_visible()


def test_an_experiment_outlives_the_app_and_opens_its_decisions(browser, demo, home):
    with app_at(home) as url:
        tab = browser(f"{url}/lab?view=memory")
        tab.get_by_role("button", name="Run the experiment").click()
        sees(tab, "It carries on")
    with app_at(home) as url:
        eventually(lambda: not core.lab.get_experiment(demo, 1).is_active, 180)
        tab = browser(f"{url}/lab?view=memory")
        for words in ("Inconclusive", "Thin evidence", "could not have detected", "first experiment on this data"):
            sees(tab, words)
        expect(tab.get_by_role("cell", name="Placebo", exact=True)).to_be_visible()
        tab.get_by_text("own plan went on").first.click()
        for words in ("Memory on: ", "Happened: "):
            sees(tab, words)
        with tab.expect_download() as download:
            press(tab, "Export HTML")
        assert "Does memory help? Inconclusive" in download.value.path().read_text()


def test_the_app_answers_only_under_its_own_name(demo, home):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "dGhlIHNhbXBsZSBub25jZQ=="

    def status(port, host, path, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request("GET", path, headers={"Host": f"{host}:{port}"} | headers)
            return connection.getresponse().status

    with app_at(home) as url:
        port = int(url.rpartition(":")[2])
        for path, headers, accepted in (("/", {}, 200), ("/_stcore/stream", upgrade, 101)):
            assert {status(port, host, path, headers) for host in ("127.0.0.1", "localhost")} == {accepted}
            assert 400 <= status(port, "other.example", path, headers) < 500


def test_the_app_opens_a_browser_at_its_own_address(demo, home, tmp_path):
    opener = tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    opener.chmod(0o700)
    with app_at(home, flags=["--port"], BROWSER=str(opener), DISPLAY=":0") as url:
        assert eventually(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text()).strip() == url
