"""Correcting memory; beliefs and their gate; consolidation; feedback."""

import json
import sqlite3
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import core
from core.analyst import prompt
from core.memory import feedback
from tests.desks import STEEL, cli, learn, recalled, take
from tests.refusals import refused


def look(demo):
    return core.analyze(demo, STEEL, "practice")


def todays_belief(demo, analysis):
    name = f"long {analysis.hypothesis.setup}, {analysis.snapshot.regime.broad}"
    return next(each for each in core.teaching.list_beliefs(demo, "practice") if each.name == name)


def observation_of(demo, source):
    found = core.list_memories(demo, core.MemoryFilter(core.MemoryKind.OBSERVATION, core.MemoryStatus.ACTIVE))
    return [each for each in found if source.number in core.teaching.Observation.of(each).sources]


def test_precedents_are_left_out_as_one_group_and_the_forecast_never_changes(demo):
    for _ in range(40):
        analysis = look(demo)
        if core.desk.remembered(demo, analysis).effect:
            break
        core.paper.jump(demo, "practice", STEEL, core.paper.Jump.NEXT_SETUP)
    nearest = [each.memory for each in analysis.recall.memories if each.role == "precedent"]
    parts = core.desk.parts_played(demo, analysis)
    assert {parts[each.id].use for each in nearest} == {"applied"}
    assert parts[nearest[0].id].effect.startswith(f"Without the {analysis.base_rate.count} similar trades the ")
    blind = core.analyze(demo, STEEL, "practice", memory=False)
    assert blind.forecast == analysis.forecast and core.desk.with_memory(demo, blind) == analysis.hypothesis


def test_marking_shows_what_rests_on_a_memory_and_then_recomputes_it(demo):
    analysis = look(demo)
    cited = core.get_memory(
        demo, next(name for name in analysis.hypothesis.cited if core.get_memory(demo, name).trade_id)
    )
    trade, rests = take(demo), core.teaching.resting_on(demo, cited.id, "practice")
    [(now, then)], [folded] = rests.beliefs, observation_of(demo, cited)
    assert (rests.trades, then.count) == ([trade], now.count - 1) and now in core.teaching.list_beliefs(
        demo, "practice"
    )
    core.mark_wrong(demo, cited.id, "bad candle")
    assert then in core.teaching.list_beliefs(demo, "practice") and observation_of(demo, cited) == []
    core.restore_memory(demo, cited.id)
    assert core.get_memory(demo, folded.id).text == folded.text
    assert [each.action for each in core.teaching.foldings(demo, 9, folded)] == ["update", "update", "add"]


def test_bulk_changes_are_all_or_none(demo):
    with refused("not_found"):
        core.mark_wrong(demo, ["M-1", "M-999999"], "no")
    assert cli("--profile", "demo", "memory", "wrong", "M-2", "M-3", "--reason", "no").exit_code == 0
    assert {each.id for each in core.list_memories(demo, core.MemoryFilter(status="wrong"))} == {"M-2", "M-3"}


def test_an_edit_changes_only_the_traders_words_and_keeps_a_history(demo):
    lesson, rule = learn(demo, note="chased it"), look(demo).recall.rules[0]
    edited = core.teaching.edit_memory(demo, lesson.id, "waited well", "I misremembered")
    assert edited.text == lesson.text.replace("chased it", "waited well")
    assert [(each.change, each.was) for each in core.teaching.corrections_of(demo, edited)] == [("edited", lesson.text)]
    assert [core.teaching.count_memories(demo, core.MemoryFilter(words=word)) for word in ("chased", "waite")] == [0, 1]
    core.teaching.edit_memory(demo, rule.id, f"max 20 shares of {STEEL}")
    assert look(demo).hypothesis.size.quantity == 20
    with pytest.raises(core.Refusal, match="No rule can be read"):
        core.teaching.edit_memory(demo, rule.id, "whatever feels right")


def test_a_deleted_lesson_is_gone_for_good_but_its_trade_keeps_its_result(demo):
    lesson, net = learn(demo, note="secret"), core.get_trade(demo, 1).net_pnl
    core.teaching.edit_memory(demo, lesson.id, "secret too")
    core.teaching.delete_memories(demo, lesson.id)
    core.paper.set_note(demo, 1, "written again")
    gone = core.get_memory(demo, lesson.id)
    assert "secret" not in repr([gone, core.teaching.corrections_of(demo, gone)]) and "again" not in gone.text
    assert lesson.id not in recalled(look(demo)) and core.get_trade(demo, 1).net_pnl == net
    with refused("wrong_state"):
        core.restore_memory(demo, lesson.id)


@pytest.mark.parametrize("words", ['"', "NEAR(a b", "text:x OR *", "देर -", "' OR 1=1 --"])
def test_a_search_is_only_ever_words(demo, words):
    learn(demo, note="देर से निकला")
    assert core.teaching.count_memories(demo, core.MemoryFilter(words=words)) == words.startswith("देर")


def test_filters_narrow_by_regime_and_provenance(demo):
    wanted = core.MemoryFilter(
        core.MemoryKind.OUTCOME, provenance=core.Provenance.REPLAYED, regime="high volatility", words="gapped"
    )
    found = core.list_memories(demo, wanted)
    assert len(found) == core.teaching.count_memories(demo, wanted) > 5
    assert all(core.teaching.Outcome.of(each).regime.volatility == "high" and "gapped" in each.text for each in found)


def test_a_belief_lies_between_its_own_record_and_the_pool_and_narrows_with_time(demo):
    analysis = look(demo)
    belief, own = todays_belief(demo, analysis), core.desk.read_setup_records(demo, analysis)[0].now
    path = list(core.teaching.belief_path(demo, belief, "practice").items())
    (first_day, first), (last_day, last) = path[0], path[-1]
    assert (belief.count, last.count, first.count) == (
        own.count,
        own.count,
        1,
    ) and first_day < last_day <= analysis.snapshot.day
    assert belief.won.high - belief.won.low < first.won.high - first.won.low
    others = [
        each
        for each in core.teaching.list_beliefs(demo, "practice")
        if (each.side, each.setup) == (belief.side, belief.setup)
    ]
    assert np.ptp([each.mean_r.mean for each in others if each.count < 4] + [belief.mean_r.mean]) < 0.5


@pytest.mark.parametrize(
    ("tags", "event", "is_set_apart"),
    [(("fomo",), None, True), ((), STEEL, True), ((), "", False), (("planned",), None, False)],
)
def test_what_was_known_before_entry_can_set_an_outcome_apart_but_not_hide_it(demo, tags, event, is_set_apart):
    seen = look(demo)
    if event is not None:
        core.scan.add_event(demo, seen.snapshot.day + timedelta(4), "Results", event)
    core.place(demo, replace(core.recommended_ticket(demo, seen).order, tags=tags), "practice", seen=seen)
    core.scan.add_event(demo, seen.snapshot.day + timedelta(1), "Added after the order", STEEL)
    core.orders.advance_and_close(demo, 1)
    core.paper.set_tags(demo, 1, ["tilt"])
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    lesson, later = core.lesson_of(demo, 1), look(demo)
    assert ("Left out of" in lesson.text, lesson.number not in later.base_rate.members) == (is_set_apart, is_set_apart)
    assert lesson.id in recalled(later) and core.read_journal(demo, "practice").figures.count == 1
    assert todays_belief(demo, seen).set_apart == is_set_apart
    assert not is_set_apart or lesson.number in later.base_rate.with_those_set_apart.members


def test_own_outcomes_fold_into_one_observation_that_goes_and_comes_back_with_them(demo):
    start = core.get_book(demo, "practice").clock
    lessons = [learn(demo, book=core.new_book(demo, name, start).name) for name in "abc"]
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    [folded] = [each for each in observation_of(demo, lessons[0]) if each.text.startswith("Your own")]
    assert core.teaching.Observation.of(folded).sources == tuple(
        each.number for each in lessons
    ) and folded.id in recalled(look(demo))
    core.mark_wrong(demo, lessons[0].id, "no")
    assert folded.id not in recalled(look(demo))
    core.restore_memory(demo, lessons[0].id)
    core.mark_wrong(demo, folded.id, "I disagree")
    learn(demo)
    assert [each.action for each in core.teaching.foldings(demo, 9, folded)] == ["update", "add", "delete", "add"]
    assert core.get_memory(demo, folded.id).status == "wrong"


def test_saying_a_note_again_is_logged_as_no_change(workspace):
    told = [
        core.tell(workspace, core.read_statement(workspace, text), as_rule=False)
        for text in ("I chase gaps.", "i chase GAPS")
    ]
    assert ([each.is_new for each in told], core.teaching.count_memories(workspace)) == ([True, False], 1)
    assert core.teaching.foldings(workspace, 1)[0].action == "no change"


def test_a_complaint_comes_back_before_the_next_like_decision_and_fades(demo, clock):
    demo, seen = replace(demo, now=clock), look(demo)
    given = core.teaching.give_feedback(
        demo,
        seen,
        core.teaching.Category.STOP,
        is_up=False,
        text="too tight AGAIN, useless",
        intensity=2,
        book="practice",
    )
    core.teaching.give_feedback(demo, seen, core.teaching.Category.SIZE, is_up=True, book="practice")
    cautions = look(demo).recall.cautions
    assert (given.intensity, cautions.mistakes, [each.category for each in cautions.weak]) == (4, (given,), ["stop"])
    assert "too tight" in prompt.told(look(demo).brief) and "rated the stops" in look(demo).hypothesis.risk
    assert core.analyze(demo, STEEL, "practice", memory=False).recall.cautions == feedback.Cautions()
    assert core.analyze(demo, STEEL, as_of=date(2020, 1, 1)).recall.cautions == feedback.Cautions()
    log = core.teaching.feedback_log(demo)
    downs = [feedback.approvals(log, demo.today + timedelta(days))[0].downs for days in (0, 30, 3000)]
    assert downs == pytest.approx([4 / 3, 2 / 3, 0.04 / 3])
    assert json.loads(core.teaching.feedback_as_json_lines(demo).splitlines()[0])["text"] == given.text
    with pytest.raises(sqlite3.IntegrityError), demo.store.write():
        demo.store.run("DELETE FROM feedback")
