"""What only a browser shows of Memory and the Advisor: popovers that close, and boxes that keep their words."""

from playwright.sync_api import expect

import core
from tests.advisor.journals import made_up_journal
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
        press(tab, "It moved up")
        sees(tab, "SIM-STEEL, moving up")
        press(tab, "Rate")
        tab.get_by_role("textbox", name="What should it have said?").fill("too vague")
        tab.get_by_role("button", name="Send feedback").dblclick()
        expect(tab.get_by_role("button", name="Send feedback")).to_have_count(0)
        settled(tab)
    assert [each.text for each in core.teaching.feedback_log(demo)].count("too vague") == 1


def test_the_newest_answer_is_in_view_and_its_reading_can_be_changed(browser, workspace, home):
    made_up_journal(workspace, count=30)
    with app_at(home) as url:
        tab = browser(f"{url}/advisor?profile=default&book=broker")
        press(tab, "Which month was my worst?")
        for question in ("list my trades", "pnl by month", "list my TCS trades"):
            send(tab, question)
            expect(tab.get_by_test_id("stChatMessage").last.locator("b").first).to_be_in_viewport()
        tab.get_by_text("Change how it was read").click()
        tab.get_by_role("spinbutton", name="Only the last").fill("2")
        press(tab, "Answer this instead")
        expect(tab.get_by_text("Your last 2 positions in TCS came to")).to_be_in_viewport()
        expect(tab.get_by_role("button", name="Speak")).to_have_count(0)


def test_a_spoken_question_waits_in_the_box_to_be_corrected(browser, demo, home, stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    stand_in.replies = [(200, {"text": "What are my rules?"})]
    with app_at(home) as url:
        tab = browser(f"{url}/advisor")
        press(tab, "Speak")
        press(tab, "Record")
        tab.wait_for_timeout(2500)  # Chromium's stand-in microphone beeps
        press(tab, "Stop recording")
        expect(tab.get_by_test_id("stChatInputTextArea")).to_have_value("What are my rules?")
        assert core.advisor.conversation(demo, "practice") == []
