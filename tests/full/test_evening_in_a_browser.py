"""A whole evening by keyboard: the Scan's shortlist, each chart on the Desk, and back."""

from playwright.sync_api import expect

import core
from core.market import industries
from core.ranks import stored
from tests.desks import cli
from tests.full.processes import app_at
from tests.full.steps import sees, settled


def key(tab, name):
    settled(tab)
    tab.keyboard.press(name)


def box(tab, name):
    return tab.get_by_role("spinbutton", name=name, exact=True)


def is_at(tab, place, symbol):
    expect(tab.locator(".st-key-stepping")).to_contain_text(f"{place} of 12")
    expect(tab.get_by_role("combobox", name="Instrument")).to_have_value(symbol)


def test_a_dozen_charts_are_planned_skipped_and_watched_without_the_mouse(market, home, browser):
    assert cli("setup", "add", "strong", "--when", "close > 0", "--rank-by", "change(60)").exit_code == 0
    industries.save(market.store, dict.fromkeys(core.symbols(market), "Power"))
    core.study(market)  # and the rank, so that no job draws the page again under a key
    stored.refresh(market.store)
    book = core.get_book(market, "p")
    with app_at(home) as url:
        tab = browser(f"{url}/scan?profile=default&book=p")
        sees(tab, "12 charts for tonight.")
        expect(tab.locator(".st-key-shortlist img")).to_have_count(12)
        listed = [pick.symbol for pick in core.shortlist.read_shortlist(market, book).picks]

        key(tab, "j")
        is_at(tab, 1, listed[0])
        settled(tab)
        stop = f"{float(box(tab, 'Stop').input_value()) - 1:.2f}"
        tab.get_by_text("Modify: entry, exits, tags").click()
        typed = {"Quantity": "7", "Stop": stop, "Trail by, ATRs": "3"}
        for name, value in typed.items():
            box(tab, name).fill(value)
            box(tab, name).blur()
            settled(tab)
        key(tab, "j")
        is_at(tab, 2, listed[1])
        expect(box(tab, "Quantity")).not_to_have_value("7")
        key(tab, "k")
        is_at(tab, 1, listed[0])
        expect(box(tab, "Quantity")).to_have_value("7")
        expect(box(tab, "Stop")).to_have_value(stop)
        key(tab, "Alt+t")
        is_at(tab, 2, listed[1])
        key(tab, "Alt+w")
        is_at(tab, 3, listed[2])
        key(tab, "Alt+t")
        is_at(tab, 4, listed[3])
        sees(tab, "of your book is in Power")

        tab.reload()
        is_at(tab, 4, listed[3])
        settled(tab)
        tab.get_by_role("textbox", name="Why").focus()
        tab.keyboard.type("just a weak base")  # its j and k step nowhere
        for place in range(4, 13):
            is_at(tab, place, listed[place - 1])
            key(tab, "Alt+s")
        sees(tab, "Done for tonight: 2 planned, 9 skipped, 1 watched.")

        assert {trade.symbol for trade in core.funds(market, book).trades} == {listed[0], listed[2]}
        [first] = core.list_trades(market, "p", symbol=listed[0])
        assert (first.quantity, f"{first.stop:.2f}", first.tactics.trail_atrs) == (7, stop, 3)
        assert [alert.symbol for alert in core.scan.list_alerts(market, book)] == [listed[1]]
        assert "just a weak base" in core.desk.skipped(market, core.analyze(market, listed[3], "p")).text
        key(tab, "n")
        sees(tab, "12 charts for tonight.")


def test_watch_waits_for_its_shares_chart(market, home, browser):
    assert cli("setup", "add", "strong", "--when", "close > 0").exit_code == 0
    core.study(market)
    stored.refresh(market.store)
    book = core.get_book(market, "p")
    with app_at(home) as url:
        tab = browser(f"{url}/scan?profile=default&book=p")
        sees(tab, "12 charts for tonight.")
        first, second, third, *_ = (pick.symbol for pick in core.shortlist.read_shortlist(market, book).picks)
        key(tab, "j")
        is_at(tab, 1, first)
        settled(tab)
        # As Streamlit marks the chart of the share before, in the moment until the next one's comes.
        holder = tab.locator(".price-chart").locator("xpath=ancestor::*[@data-stale][1]")
        holder.evaluate("element => element.dataset.stale = 'true'")
        tab.keyboard.press("Alt+w")
        holder.evaluate("element => element.dataset.stale = 'false'")
        key(tab, "j")
        is_at(tab, 2, second)
        key(tab, "Alt+w")
        is_at(tab, 3, third)
        assert [alert.symbol for alert in core.scan.list_alerts(market, book)] == [second]
