"""The summary of recurring mistakes, against a stand-in for Hindsight. tests/full has the real server."""

from datetime import date, timedelta

import pytest

import core
from core.memory.hindsight import recurring
from tests.app.test_pages import field, press, visit, words
from tests.desks import cli, cli_json, learn, made_up, stored
from tests.memory.test_hindsight_faults import reflecting

TEXT = "You widen stops. **Often** <b>too</b>."


def citing(*memories, text=TEXT, meanwhile=lambda: None):
    def reply(_):
        meanwhile()
        sources = [{"id": "1", "text": "t", "document_id": memory.document_id} for memory in memories]
        return 200, {"text": text, "based_on": {"memories": sources}}

    return [reflecting(reply)]


def questions(stand_in):
    asked = [each["body"]["query"] for each in stand_in.requests if each["path"].endswith("/reflect")]
    return [question for question in asked if "recurring" in question]


@pytest.fixture
def workspace(stand_in, monkeypatch):
    monkeypatch.setenv("HINDSIGHT_URL", stand_in.url)
    monkeypatch.setenv("HINDSIGHT_TIMEOUT", "30")
    stand_in.replies = citing()
    opened = core.open_workspace()
    stored(opened, "TCS", made_up(count=700))
    core.new_book(opened, "p", date(2019, 1, 15))
    return opened


def close_one(workspace):
    return learn(workspace, "TCS", "p", on_the_desk=False)


@pytest.fixture
def lessons(workspace, stand_in):
    """Two, which the summary cites."""
    closed = [close_one(workspace) for _ in range(2)]
    stand_in.replies = citing(*closed)
    core.send_all(workspace)
    return closed


def shown(workspace):
    return core.teaching.recurring_mistakes(workspace)


def test_one_trade_is_not_summed_up(workspace, stand_in):
    stand_in.replies = citing(close_one(workspace))
    assert "after 2 closed trades" in cli("memory", "summary").stdout and questions(stand_in) == []


def test_it_is_asked_for_once_until_another_trade_closes(workspace, lessons, stand_in):
    core.send_all(workspace)
    assert shown(workspace) == core.teaching.Summary(TEXT, tuple(each.id for each in lessons), lessons[1].known_on)
    assert len(questions(stand_in)) == 1
    close_one(workspace)
    assert (shown(workspace).text, shown(workspace).notice) == (TEXT, recurring.ON_ITS_WAY)
    core.send_all(workspace)
    assert len(questions(stand_in)) == 2 and not shown(workspace).notice


def test_a_book_at_an_earlier_date_does_not_see_it(workspace, lessons):
    core.new_book(workspace, "earlier", lessons[1].known_on - timedelta(1))
    assert cli_json("memory", "summary", "--book", "earlier")["text"] == ""
    assert cli_json("memory", "summary", "--book", "p")["text"] == TEXT


def test_it_is_withheld_while_a_source_is_wrong_even_if_hindsight_cites_that_again(workspace, lessons):
    close_one(workspace)
    core.mark_wrong(workspace, lessons[0].id, "no")
    assert shown(workspace).text == ""
    core.send_all(workspace)
    assert shown(workspace) == core.teaching.Summary(notice=recurring.UNSOURCED)


def test_deleting_a_memory_erases_the_summary_that_may_quote_it(workspace, lessons):
    assert TEXT in workspace.store.meta(recurring.SAVED_AS)
    core.teaching.delete_memories(workspace, lessons[0].id)
    assert TEXT not in workspace.store.meta(recurring.SAVED_AS)


def test_a_mark_made_while_the_next_is_being_written_is_not_lost(workspace, lessons, stand_in):
    close_one(workspace)
    stand_in.replies = citing(*lessons, meanwhile=lambda: core.teaching.mark_summary_wrong(workspace, "planned"))
    assert cli_json("memory", "summary")["wrong"] == "planned"
    stand_in.replies = citing(*lessons, text="You close too soon.")
    assert cli_json("memory", "summary")["text"] == "You close too soon."
    assert questions(stand_in)[-1].endswith("planned")


@pytest.mark.parametrize(("status", "notice"), [(400, "give it a language model"), (500, "gave no answer")])
def test_a_failure_keeps_the_last_summary_and_is_not_retried_at_once(workspace, lessons, stand_in, status, notice):
    close_one(workspace)
    stand_in.replies = [reflecting(lambda _: (status, {}))]
    for _ in range(2):
        core.send_all(workspace)
    assert shown(workspace).text == TEXT and notice in shown(workspace).notice
    assert len(questions(stand_in)) == 2


def test_the_page_shows_it_as_text_and_marks_and_restores_it(workspace, lessons):
    core.upkeep.remember_profile(workspace)
    app = visit("memory")
    assert "**Often** &lt;b&gt;too" in str([each.proto.body for each in app.get("html")])
    assert "Say why" in words(press(app, "Mark wrong"))
    field(app.text_input, "Why is the summary wrong?").set_value("Those were planned")
    assert "widen stops" not in words(press(app, "Mark wrong")) and shown(workspace).wrong == "Those were planned"
    assert "widen stops" in words(press(app, "Restore"))


def test_with_no_hindsight_the_command_says_what_is_needed_and_has_nothing_to_mark():
    assert "needs Hindsight" in cli("memory", "summary").stdout
    refused = cli("memory", "summary", "--wrong", "no")
    assert refused.exit_code == 1 and "no summary" in refused.stderr
