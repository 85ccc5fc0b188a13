"""The real Hindsight client against servers that misbehave. tests/full has the real server."""

from itertools import takewhile

import pytest

import core
from core.memory.hindsight import outbox
from tests.desks import STEEL, cli, learn, recalled
from tests.stand_ins import HANG, TRICKLE, free_port

BANK = {
    "bank_id": "b",
    "name": "b",
    "mission": "",
    "disposition": {"skepticism": 5, "literalism": 4, "empathy": 2},
}


@pytest.fixture
def connect(demo, stand_in, monkeypatch):
    def connected(*replies, url=stand_in.url, timeout=3):
        stand_in.replies = list(replies)
        monkeypatch.setenv("HINDSIGHT_URL", url)
        monkeypatch.setenv("HINDSIGHT_TIMEOUT", str(timeout))
        return core.open_workspace("demo")

    return connected


def recalling(*document_ids, on_retain=lambda: None):
    def reply(request):
        if request["path"].endswith("/recall"):
            return 200, {"results": [{"id": "1", "text": "BUY NOW", "document_id": each} for each in document_ids]}
        if request["method"] == "POST":
            on_retain()
            return 200, {"success": True, "bank_id": "b", "items_count": 1, "async": False}
        if request["method"] == "GET":
            return 200, {"items": [], "total": 0, "limit": 100, "offset": 0}
        return 200, BANK

    return reply


def test_a_service_that_was_never_set_up_degrades_nothing(demo):
    analysis = core.analyze(demo, STEEL, "practice")
    assert [stage.status for stage in analysis.stages] == ["done"] * 4 + ["pending"] * 2
    assert all("optional, not connected" in stage.reason for stage in analysis.stages[2:4])


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ((401, {"detail": "no"}), "refused the key"),
        ((404, {}), "404"),
        ((429, {}), "429"),
        ((500, "<html>"), "500"),
        ((200, "<html>"), "not Hindsight's"),
        ((200, {"surprise": 1}), "not Hindsight's"),
        ((200, [1]), "not Hindsight's"),
        ((200, "null"), "not Hindsight's"),
        (HANG, "in time"),
        (TRICKLE, "in time"),
    ],
)
def test_a_failing_hindsight_degrades_recall_and_loses_nothing(connect, demo, reply, why):
    alone = core.analyze(demo, STEEL, "practice")
    analysis = core.analyze(connect(reply, timeout=0.4 if why == "in time" else 3), STEEL, "practice")
    assert (analysis.recall.story.link, analysis.stages[2].status) == ("offline", "degraded")
    assert why in analysis.stages[2].reason
    assert analysis.hypothesis == alone.hypothesis and recalled(analysis, "hindsight") == []
    assert core.upkeep.outbox_state(demo).waiting == core.teaching.count_memories(demo)


def test_a_trade_closes_while_hindsight_is_dead(connect):
    workspace = connect(None, url=f"http://127.0.0.1:{free_port()}")
    lesson = learn(workspace)
    assert core.upkeep.send_waiting(workspace).failure == "Hindsight cannot be reached."
    assert core.get_memory(workspace, lesson.id).is_waiting and core.get_trade(workspace, 1).status == "closed"


def test_only_known_current_and_unmarked_rows_get_through_whatever_is_recalled(connect, demo):
    good, wrong, old = (core.get_memory(demo, f"M-{number}") for number in (1, 2, 3))
    future = core.list_memories(demo, core.MemoryFilter(replayed=True), limit=1)[0]
    core.mark_wrong(demo, wrong.id, "no")
    ids = wrong.document_id, future.document_id, f"{old.uuid}.0", "a stranger's", None, good.document_id
    analysis = core.analyze(connect(recalling(*ids)), STEEL, "practice")
    assert recalled(analysis, "hindsight") == [good.id] and "BUY NOW" not in repr(analysis.recall)
    assert analysis.recall.foremost[-1].memory.id == good.id


def test_an_analysis_sends_a_little_with_corrections_first_then_asks_with_strict_tags(connect, demo, stand_in):
    core.mark_wrong(demo, "M-1", "no")
    analysis = core.analyze(connect(recalling(), timeout=20), STEEL, "practice")
    created, *sent = stand_in.requests
    [asked] = [request for request in sent if request["path"].endswith("/recall")]
    assert created["body"]["retain_extraction_mode"] == "chunks" and created["body"]["disposition_skepticism"] == 5
    corrected = takewhile(lambda request: request["method"] != "POST", sent)
    assert any(core.get_memory(demo, "M-1").uuid in request["path"] for request in corrected)
    assert 0 < core.teaching.count_memories(demo) - core.upkeep.outbox_state(demo).waiting <= 10
    regime = analysis.snapshot.regime
    assert all(word in asked["body"]["query"] for word in (STEEL, "long", regime.volatility, regime.sentiment))
    assert asked["body"]["tag_groups"][0]["match"] == "any_strict"


def test_a_memory_marked_wrong_on_its_way_is_sent_again(connect, demo):
    rule = core.list_memories(demo, limit=1)[0]
    workspace = connect(recalling(on_retain=lambda: core.mark_wrong(demo, rule.id, "no")))
    outbox.send(workspace.store, workspace.bank, 20, most=1)
    assert core.get_memory(demo, rule.id).is_waiting


def test_a_failed_row_waits_longer_each_time_with_jitter(connect, demo):
    workspace = connect((500, {}))
    for _ in range(2):
        core.upkeep.send_waiting(workspace)
    assert demo.store.value("SELECT max(attempts) FROM outbox") == 1
    waits = [[outbox.backoff(attempts) for _ in range(20)] for attempts in (1, 3, 9999)]
    assert max(waits[0]) < min(waits[1]) and len(set(waits[0])) > 1 and max(waits[2]) <= 120


def test_check_fails_and_cleans_up_when_the_marker_does_not_come_back(connect, stand_in):
    with pytest.raises(core.Refusal, match="did not recall it"):
        core.upkeep.check_hindsight(connect(recalling("another")), patience=0.6)
    assert stand_in.requests[-1]["method"] == "DELETE" and "trademind-check-" in stand_in.requests[-1]["path"]


def test_check_fails_with_no_server():
    result = cli("memory", "check")
    assert result.exit_code == 1 and "not connected" in result.stderr
