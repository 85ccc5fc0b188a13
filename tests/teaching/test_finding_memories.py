import pytest

import core
from tests.desks import STEEL, cli


def note(workspace, text, layer=None):
    return core.tell(workspace, core.read_statement(workspace, text, layer), as_rule=False).memory


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("M-2", [2]),
        ("[m-1], M3", [1, 3]),
        ("M\N{NON-BREAKING HYPHEN}2", [2]),
        ("M-99", []),
        ("Infosys gapped", [1]),
        ("infy", [1, 3]),
        ("State Bank of India losses", [2]),
        ("TCS stopping", [3]),
        ("Infosys losses", []),
        ('" OR * NEAR(', []),
    ],
)
def test_search_knows_ids_other_names_and_other_forms_of_a_word(workspace, typed, found):
    for text in ("INFY gap down on results", "a big loss in SBI", "Infosys and TCS both hit my stops"):
        note(workspace, text)
    assert sorted(each.number for each in core.list_memories(workspace, core.MemoryFilter(words=typed))) == found


def test_a_standing_note_shows_in_an_earlier_book_and_one_for_today_does_not(demo):
    standing = note(demo, "I panic around expiry")
    note(demo, "I slept badly", core.teaching.Layer.TODAY)
    clock = core.get_book(demo, "practice").clock
    listed = core.list_memories(demo, core.MemoryFilter(core.MemoryKind.NOTE, known_by=clock))
    recalled = [item.memory for item in core.analyze(demo, STEEL, "practice").recall.memories]
    assert clock < standing.known_on
    assert [each.id for each in listed if each.provenance == "stated"] == [standing.id]
    assert [each.id for each in recalled if each.provenance == "stated"] == [standing.id]


def test_deleting_names_the_answers_that_go_and_takes_no_others(workspace):
    told = note(workspace, "I panic around expiry")
    citing = core.ask(workspace, "what did I say about expiry?")
    other = core.ask(workspace, "is the moon made of cheese")
    assert [each.id for each in core.teaching.resting_on(workspace, told.id).answers] == [citing.id]
    assert citing.question in cli("memory", "delete", told.id).stderr
    assert core.advisor.conversation(workspace) == [other]
