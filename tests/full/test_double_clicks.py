"""The buttons that write on Data, Journal, Scan, Memory, the Advisor, the Lab and Settings, each clicked twice.

Lists have two rows, so that a second click that got through would land on the row that moved up.
"""

import re

import pytest
from playwright.sync_api import expect

import core
from tests.desks import LONG, as_file, made_up
from tests.full.processes import app_at, eventually
from tests.full.steps import press, sees, settled, twice

HISTORY = made_up(count=420)
TODAY = 400
PAUSE = 450  # milliseconds, by when the page has been drawn again


@pytest.fixture
def profile():
    workspace = core.open_workspace()
    core.import_files(workspace, [as_file(HISTORY), as_file(HISTORY, "BETA.csv")])
    core.new_book(workspace, "p", HISTORY.day(TODAY))
    return workspace


@pytest.fixture
def tab(profile, home, browser):
    with app_at(home) as url:
        yield browser(f"{url}/settings?profile=default&book=p")


def go(tab, page, query="", book="p"):
    tab.goto(f"{tab.url.split('?')[0].rsplit('/', 1)[0]}/{page}?profile=default&book={book}&{query}")
    expect(tab.get_by_test_id("stMain").get_by_role("button").first).to_be_visible()
    settled(tab)


def click(tab, name):
    twice(tab, re.compile(f"^{name}"), pause=PAUSE)


def fill(tab, label, value, role="textbox"):
    tab.get_by_role(role, name=label).first.fill(str(value))


def pick(tab, label, option):
    box = tab.get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()  # first, since a scroll closes an open list
    settled(tab)
    box.click()
    tab.get_by_role("option", name=option).click()


def pick_day(tab, label, day):
    tab.get_by_test_id("stDateInput").filter(has_text=label).get_by_role("spinbutton").first.click()
    tab.keyboard.type(f"{day:%d%m%Y}")
    tab.keyboard.press("Tab")


def upload(tab, name, content):
    tab.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def memories(profile, kind, status=core.MemoryStatus.ACTIVE):
    return core.list_memories(profile, core.MemoryFilter(kind, status))


def test_data(profile, tab):
    def actions(symbol):
        return [str(action.kind) for action in core.prices.list_actions(profile, symbol)]

    go(tab, "data")
    prices = ["2024-06-03,800,800,800,800", "2024-06-04,400,400,400,400", "2024-06-05,200,200,200,200"]
    upload(tab, "ZETA.csv", "\n".join(["Date,Open,High,Low,Close", *prices, "2024-06-06,100,100,100,100"]).encode())
    sees(tab, "nothing is saved yet")
    click(tab, "Import$")
    assert len(core.prices.list_imports(profile)) == 2
    click(tab, "Adjust for it")
    click(tab, "It was a real move")
    assert len(actions("ZETA")) == 2 and len(core.prices.price_jumps(profile, "ZETA")) == 1
    press(tab, "Splits, dividends", "tab")
    pick_day(tab, "Ex-date of a split", HISTORY.day(100))
    click(tab, "Record it")
    assert actions("ACME") == ["split"]
    pick_day(tab, "Ex-date of a dividend", HISTORY.day(200))
    fill(tab, "Rupees a share", 2, "spinbutton")
    click(tab, "Record the dividend")
    click(tab, "Undo$")
    assert len(actions("ACME")) == 1
    fill(tab, "Futures lot", 50, "spinbutton")
    click(tab, "Set the lot")
    pick(tab, "It is", "An ETF")
    click(tab, "Set the kind")
    assert (core.prices.futures_lot(profile, "ACME"), core.prices.kind_of(profile, "ACME")) == (50, "etf")
    click(tab, "Remove this series")
    click(tab, "Remove ACME")
    assert core.symbols(profile) == ["BETA", "ZETA"]
    click(tab, "Study history")
    sees(tab, "Studied 1 instrument")
    assert core.study(profile).added["BETA"] == 0


def test_the_journal_and_a_trades_other_buttons(profile, tab):
    go(tab, "journal")
    tab.get_by_text("Add past trades", exact=True).click()
    press(tab, "Enter a past trade", "tab")
    pick(tab, "Instrument", "ACME")
    fill(tab, "Quantity", 10, "spinbutton")
    for end, at in (("Entry", 300), ("Exit", 305)):
        pick_day(tab, f"{end} date", HISTORY.day(at))
        fill(tab, f"{end} price", HISTORY.at(at).close, "spinbutton")
    click(tab, "Add it to this book")
    assert len(core.list_trades(profile, "p")) == 1
    go(tab, "journal", book="live")
    tab.get_by_text("Add past trades", exact=True).click()
    rows = (f"{HISTORY.day(at)},ACME,{way},10,{HISTORY.close[at]}" for at, way in ((220, "B"), (225, "S")))
    upload(tab, "mine.csv", "\n".join(["Date,Scrip,B/S,Qty,Rate", *rows]).encode())
    sees(tab, "1 round trip")
    click(tab, "The columns are right")
    assert [trade.quantity for trade in core.list_trades(profile, "broker")] == [10]

    close = float(HISTORY.close[TODAY])
    order = core.Order("ACME", LONG, 10, round(close * 0.6), round(close * 1.6))
    first = core.place(profile, order, "p").trade.id
    go(tab, "trades", f"id={first}")
    click(tab, "Advance a day and close")
    fill(tab, "Your note", "once")
    click(tab, "Save the note")
    assert (core.get_trade(profile, first).note, core.get_book(profile, "p").clock) == ("once", HISTORY.day(TODAY + 1))
    second = core.place(profile, order, "p").trade.id
    core.advance(profile, "p")
    for label, days in (("Keep it open instead", 2), ("Step to that open", 3)):
        core.close_trade(profile, second, quantity=4, next_open=True)
        go(tab, "trades", f"id={second}")
        click(tab, label)
        assert core.get_book(profile, "p").clock == HISTORY.day(TODAY + days)
    assert core.get_trade(profile, second).remaining == 6
    moved = HISTORY[TODAY + 1 : TODAY + 2].scaled(1.01)
    core.import_files(profile, [as_file(moved)], on_conflict=core.OnConflict.REPLACE)
    go(tab, "trades", f"id={first}")
    click(tab, "Keep it as it is")
    assert len(core.paper.changes_to(profile, core.get_trade(profile, first))) == 1
    live = core.place(profile, order).trade.id
    go(tab, "trades", f"id={live}", book="live")
    click(tab, "I entered at this price")
    assert len(core.get_trade(profile, live).fills) == 1 and not core.get_trade(profile, live).close_from


def test_memory_and_the_advisor(profile, tab):
    rule, note = core.MemoryKind.RULE, core.MemoryKind.NOTE
    go(tab, "memory")
    for words in ("I trade badly on Mondays", "never more than 35 shares of ACME", "never more than 9 shares of BETA"):
        fill(tab, "Teach it", words)
        click(tab, "Tell it")
    click(tab, "Confirm the rule")
    click(tab, "Keep it as a note")
    click(tab, "Rule form")
    fill(tab, "At most", 500, "spinbutton")
    click(tab, "Save the rule")
    assert (len(memories(profile, rule)), len(memories(profile, note))) == (2, 2)
    mondays = next(each.id for each in memories(profile, note) if "Mondays" in each.text)
    go(tab, "memory", f"id={mondays}")
    click(tab, "Wrong")
    fill(tab, f"Why is {mondays} wrong?", "a slip")
    click(tab, "Mark wrong")
    assert core.get_memory(profile, mondays).status == "wrong"
    click(tab, "Restore")
    click(tab, "Edit")
    fill(tab, "Your words in it", "I trade badly on Fridays")
    click(tab, "Save the edit")
    assert sum("Fridays" in each.text for each in memories(profile, note)) == 1
    click(tab, "Delete$")
    click(tab, "Delete 1 memory")
    assert len(memories(profile, note)) == 1

    go(tab, "advisor")
    click(tab, "What are my rules")
    assert len(core.advisor.conversation(profile, "p")) == 1
    tab.get_by_test_id("stChatInputTextArea").fill("results miss, ACME gapped down, I am long")
    tab.keyboard.press("Enter")
    sees(tab, "This happened")
    click(tab, "This happened")
    [event] = memories(profile, core.MemoryKind.EVENT)
    assert not core.advisor.Report.of(event).answer
    click(tab, "Accept")
    sees(tab, "You accepted that.")


def test_the_scan_the_lab_and_settings(profile, tab):
    def events():
        return [event.title for event in core.scan.list_events(profile, HISTORY.day(0))]

    go(tab, "scan")
    core.scan.add_event(profile, HISTORY.day(TODAY + 9), "Budget", None)
    click(tab, ".*Add an event")
    pick_day(tab, "Date", HISTORY.day(TODAY + 5))
    fill(tab, "Event", "Results")
    click(tab, "Save the event")
    assert events() == ["Results", "Budget"]
    tab.keyboard.press("Escape")
    click(tab, "Remove")
    assert events() == ["Budget"]
    click(tab, ".*Watchlist")
    for symbol in ("ACME", "BETA"):
        tab.get_by_role("combobox", name="Scan these").fill(symbol)
        tab.keyboard.press("Enter")
    tab.get_by_text("are always scanned").dispatch_event("click")
    tab.keyboard.press("Tab")
    click(tab, "Save the watchlist")
    assert core.watchlist(profile) == ["ACME", "BETA"]
    go(tab, "data")
    click(tab, ".*ACME")
    assert core.watchlist(profile) == ["BETA"]

    go(tab, "lab", "view=memory")
    click(tab, "Run the experiment")
    eventually(lambda: not core.lab.get_experiment(profile, 1).is_active, 180)
    assert len(core.list_experiments(profile)) == 1

    go(tab, "", book="live")
    fill(tab, "Sizes come from your capital", 700_000, "spinbutton")
    click(tab, "Use this capital")
    assert core.get_book(profile, "live").capital == 700_000 and core.list_trades(profile, shadows=True) == []
    go(tab, "settings")
    fill(tab, "Slippage", 7, "spinbutton")
    click(tab, "Save the book's settings")
    tab.get_by_text("New practice book").click()
    fill(tab, "Book name", "q")
    pick_day(tab, "Start at the close of", HISTORY.day(TODAY))
    click(tab, "Start the book")
    assert [(book.name, book.slippage_bps) for book in core.list_books(profile)] == [("live", 0), ("p", 7), ("q", 0)]
