"""What a trader does in a browser."""

import re

from playwright.sync_api import expect


def settled(tab):
    tab.wait_for_timeout(400)
    expect(tab.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    expect(tab.locator('[data-stale="true"]')).to_have_count(0)
    # Placeholders stand in while the browser loads the widgets' code, and the page moves when they go.
    expect(tab.locator('[data-testid*="Skeleton"]:visible')).to_have_count(0)
    expect(tab.get_by_test_id("stException")).to_have_count(0)


def press(tab, name, role="button", within=None):
    settled(tab)
    (within or tab).get_by_role(role, name=name).first.click()
    settled(tab)


def twice(tab, name, within=None, pause=120):
    """As a hand does it: the second click comes when the page may already have been drawn again."""
    settled(tab)
    button = (within or tab).get_by_role("button", name=name).first
    button.scroll_into_view_if_needed()
    button.hover()
    for count in (1, 2):
        tab.mouse.down(click_count=count)
        tab.mouse.up(click_count=count)
        tab.wait_for_timeout(pause)
    settled(tab)
    if tab.get_by_role("listbox").count():  # the second click opened a menu that lay under a form, now closed
        tab.keyboard.press("Escape")


def sees(tab, words):
    expect(tab.get_by_test_id("stMain").get_by_text(words).first).to_be_visible()


def card(tab, memory_id):
    return tab.locator(f".st-key-card-{memory_id}")


def trade_and_learn(tab, note):
    """From a Desk with a ticket to the Desk on the next similar day. Returns the lesson's id."""
    press(tab, re.compile("^Take"))
    sees(tab, "waiting for the next open")
    press(tab, "Next day")
    is_open = tab.locator(".st-key-manage").count()  # or its first candle has ended it
    press(tab, "Details")
    tab.get_by_role("textbox", name="Note" if is_open else "Your note", exact=True).fill(note)
    press(tab, "Close the trade" if is_open else "Save the note")
    sees(tab, f"Your note: {note}")
    lesson = tab.locator(".st-key-memory-in-full").get_by_role("link").first.inner_text()
    press(tab, "Jump to the next similar day")
    expect(card(tab, lesson)).to_contain_text("Your last like this")
    return lesson


def mark_wrong(tab, memory_id):
    press(tab, "Wrong", within=card(tab, memory_id))
    tab.get_by_role("textbox", name=f"Why is {memory_id} wrong?").fill("a slip")
    press(tab, "Mark wrong")
    sees(tab, f"[{memory_id}] is marked wrong")
    expect(card(tab, memory_id)).to_have_count(0)
