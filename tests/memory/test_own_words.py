"""Finding what the trader wrote, without Hindsight. tests/full has the search by meaning."""

from dataclasses import replace
from datetime import date

import pytest

import core
from core.memory import own_words
from core.memory.hindsight import phrasebook
from tests.desks import STEEL, learn, take
from tests.memory.test_hindsight_faults import recalling
from tests.stand_ins import HANG

LATE = date(2030, 1, 1)


def noted(workspace, text):
    return core.tell(workspace, core.read_statement(workspace, text), as_rule=False).memory


def found(workspace, words, known_by=LATE):
    return [memory.id for memory in own_words.like(workspace.store, workspace.bank, words, known_by).memories]


def test_own_words_come_from_lessons_decisions_and_notes_and_nothing_else(demo):
    closed = core.orders.advance_and_close(demo, take(demo).id, reason="Lost my nerve", note="Sold too soon")
    skipped = core.skip(demo, core.analyze(demo, STEEL, "practice"), "Results are due")
    [replayed] = core.list_memories(demo, core.MemoryFilter(core.MemoryKind.OUTCOME, replayed=True), limit=1)
    assert own_words.of(demo.store, core.lesson_of(demo, closed.id)) == "Lost my nerve\nSold too soon"
    assert own_words.of(demo.store, skipped) == "Results are due"
    assert own_words.of(demo.store, noted(demo, "I get bored")) == "I get bored"
    assert own_words.of(demo.store, replayed) == ""
    assert own_words.of(demo.store, core.teaching.delete_memories(demo, skipped.id)) == ""


def test_text_search_reads_the_traders_words_and_not_the_lesson_around_them(demo):
    lesson = learn(demo, note="I widened my stop and hoped")
    answer = own_words.like(demo.store, None, "Widening the stop a little", LATE)
    assert (answer.memories, answer.by, answer.trouble) == ((lesson,), "text search", None)
    assert "charges" in lesson.text and found(demo, "net charges") == []


@pytest.mark.parametrize("words", ["", "  ", "it is the", "stop under the swing low", '" OR * NEAR(', "1450"])
def test_an_unrelated_reason_finds_nothing(demo, words):
    learn(demo, note="I widened my stop at 1450 and it is the worst")
    assert found(demo, words) == []


def test_a_lesson_is_found_from_its_date_and_a_standing_note_at_any(demo):
    lesson = learn(demo, note="Chased the gap")
    note = noted(demo, "I keep chasing gaps")
    assert set(found(demo, "chasing this gap", lesson.known_on)) == {lesson.id, note.id}
    assert found(demo, "chasing this gap", date(2000, 1, 1)) == [note.id]


def test_answers_follow_marks_edits_and_deletions(demo):
    lesson = learn(demo, note="Chased the gap")
    assert found(demo, "chasing a gap") == [lesson.id]
    core.mark_wrong(demo, lesson.id, "no")
    assert found(demo, "chasing a gap") == []
    core.restore_memory(demo, lesson.id)
    assert found(demo, "chasing a gap") == [lesson.id]
    core.teaching.edit_memory(demo, lesson.id, "Followed a Telegram tip")
    assert (found(demo, "chasing a gap"), found(demo, "a tip on Telegram")) == ([], [lesson.id])
    core.teaching.delete_memories(demo, lesson.id)
    assert found(demo, "a tip on Telegram") == []


def test_the_best_five_are_returned(demo):
    best = noted(demo, "Chased the gap on a tip")
    others = [noted(demo, f"Chased gap number {number}") for number in range(6)]
    assert found(demo, "a tip, so chasing the gap") == [best.id, *(note.id for note in others[:1:-1])]


@pytest.mark.parametrize(
    ("reply", "why"), [((500, {}), "500"), ((200, "<html>"), "not Hindsight's"), (HANG, "in time")]
)
def test_text_search_answers_under_its_own_name_when_hindsight_fails(indexed, stand_in, reply, why):
    workspace, note = indexed
    stand_in.replies = [reply]
    answer = own_words.like(workspace.store, replace(workspace.bank, timeout=1), "chasing a gap", LATE)
    assert (answer.memories, answer.by) == ((note,), "text search") and why in answer.trouble


@pytest.fixture
def indexed(stand_in, monkeypatch):
    """A note that a stand-in has taken, and finds for any words."""

    def reply(request):
        hit = {"id": "1", "text": "t", "document_id": phrasebook.id_of(note.text)}
        if request["path"].endswith("/recall"):
            return 200, {"results": [hit | {"scores": {"final": 1, "semantic": 0.9}}]}
        return recalling()(request)

    monkeypatch.setenv("HINDSIGHT_URL", stand_in.url)
    monkeypatch.setenv("HINDSIGHT_TIMEOUT", "30")
    workspace = core.open_workspace()
    note = noted(workspace, "I keep chasing gaps")
    stand_in.replies = [reply]
    assert "not read all" in own_words.like(workspace.store, workspace.bank, "anything", LATE).trouble
    assert core.send_all(workspace).failure is None
    return workspace, core.get_memory(workspace, note.id)


def test_the_same_words_are_asked_once_while_memory_is_unchanged(indexed, stand_in):
    workspace, note = indexed
    assert found(workspace, "anything") == [note.id]
    asked = len(stand_in.requests)
    assert found(workspace, "anything") == [note.id] and len(stand_in.requests) == asked
    core.mark_wrong(workspace, note.id, "no")
    assert found(workspace, "anything") == []


def test_another_script_is_left_to_text_search(indexed):
    workspace, _ = indexed
    note = noted(workspace, "डर के मारे जल्दी बेच दिया")
    answer = own_words.like(workspace.store, workspace.bank, "जल्दी बेच रहा हूँ", LATE)
    assert ([each.id for each in answer.memories], answer.by, answer.trouble) == ([note.id], "text search", None)
