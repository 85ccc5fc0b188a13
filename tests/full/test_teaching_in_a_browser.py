"""What only a browser shows of Memory and the Advisor: popovers that close, and boxes that keep their words."""

from playwright.sync_api import expect

import core
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled


def send(tab, words):
    tab.get_by_test_id("stChatInputTextArea").fill(words)
    tab.keyboard.press("Enter")
    settled(tab)


def test_a_refused_message_goes_back_into_its_box_and_rate_closes_once_sent(browser, demo, home):
    with app_at(home) as url:
        tab = browser(f"{url}/advisor")
        settled(tab)
        tab.get_by_text("Report an event").click()
        settled(tab)
        send(tab, "the Fed shocked everyone")
        sees(tab, "Name the instrument")
        expect(tab.get_by_test_id("stChatInputTextArea")).to_have_value("the Fed shocked everyone")
        send(tab, "the Fed shocked everyone, SIM-STEEL fell")
        press(tab, "Rate")
        tab.get_by_role("textbox", name="What should it have said?").fill("too vague")
        tab.get_by_role("button", name="Send feedback").dblclick()
        expect(tab.get_by_role("button", name="Send feedback")).to_have_count(0)
        settled(tab)
    assert [each.text for each in core.teaching.feedback_log(demo)].count("too vague") == 1
