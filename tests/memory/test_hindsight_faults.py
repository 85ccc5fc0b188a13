"""The real Hindsight client against servers that misbehave. tests/full has the real server."""

import threading
from itertools import takewhile

import pytest

import core
from core.advisor import exchanges
from core.base.loopback import is_loopback
from core.memory.hindsight import outbox
from tests.desks import STEEL, cli, learn, recalled
from tests.full.processes import eventually
from tests.stand_ins import HANG, TRICKLE, free_port, proxy_for_everything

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


def recalling(*document_ids, on_retain=lambda: None, has_bank=True):
    def reply(request):
        nonlocal has_bank
        has_bank = has_bank or request["method"] == "PUT"
        if not has_bank:
            return 404, {}
        if request["path"].endswith("/recall"):
            return 200, {"results": [{"id": "1", "text": "BUY NOW", "document_id": each} for each in document_ids]}
        if request["method"] == "POST" and request["path"].endswith("/directives"):
            return 200, {"id": "1", "bank_id": "b", **request["body"]}
        if request["method"] == "POST":
            on_retain()
            return 200, {"success": True, "bank_id": "b", "items_count": 1, "async": False}
        if request["method"] == "DELETE" and "/documents/" in request["path"]:
            return 200, {"success": True, "message": "", "document_id": "d", "memory_units_deleted": 1}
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
        ((402, {}), "out of credits"),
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
    assert good.id in [card.recalled.memory.id for card in core.desk.remembered(demo, analysis).cards]


def test_an_analysis_sends_a_little_with_corrections_first_then_asks_with_strict_tags(connect, demo, stand_in):
    core.mark_wrong(demo, "M-1", "no")
    analysis = core.analyze(connect(recalling(has_bank=False), timeout=20), STEEL, "practice")
    _, created, *sent = stand_in.requests
    [asked] = [request for request in sent if request["path"].endswith("/recall")]
    assert created["body"]["retain_extraction_mode"] == "chunks"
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


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_proxy_never_sees_a_server_on_this_machine(connect, stand_in, monkeypatch, host):
    with proxy_for_everything(monkeypatch) as proxy:
        workspace = connect(recalling(has_bank=False), url=stand_in.url.replace("127.0.0.1", host), timeout=20)
        core.mark_wrong(workspace, "M-1", "no")
        assert core.analyze(workspace, STEEL, "practice").recall.story.link == "online"
    assert proxy.requests == [] and {"PUT", "GET", "POST"} <= {request["method"] for request in stand_in.requests}


def test_only_this_machines_own_addresses_count_as_loopback():
    assert all(is_loopback(f"http://{host}:8888") for host in ("127.0.0.2", "[::1]", "LOCALHOST", "0.0.0.0"))
    assert not any(is_loopback(f"http://{host}") for host in ("localhost.example", "127.0.0.1.example", "192.0.2.1"))


@pytest.mark.parametrize("configured", [(200, {"bank_id": "b", "config": {}, "overrides": {}}), (404, {})])
def test_a_new_bank_is_made_without_deprecated_fields_and_then_given_its_disposition(connect, stand_in, configured):
    fresh = BANK | {"disposition": {"skepticism": 3, "literalism": 3, "empathy": 3}}
    connect((404, {}), (200, fresh), configured).bank.create(20)
    _, made, changed = stand_in.requests
    assert set(made["body"]) == {"reflect_mission", "retain_extraction_mode", "enable_observations"}
    assert (changed["method"], changed["body"]["updates"]["disposition_skepticism"]) == ("PATCH", 5)


@pytest.fixture
def two_lessons(demo):
    lessons = [learn(demo), learn(demo)]
    with demo.store.write():
        demo.store.run("DELETE FROM outbox")
    yield lessons
    demo.store.path.unlink()  # which ends its background threads


def reflecting(reply):
    def answer(request):
        if request["method"] == "DELETE":
            return 404, {}
        return reply(request) if request["path"].endswith("/reflect") else recalling()(request)

    return answer


def test_sync_stops_asking_for_reflections_once_one_fails(two_lessons, connect, stand_in):
    core.send_all(connect(reflecting(lambda _: (402, {}))))
    assert sum(request["path"].endswith("/reflect") for request in stand_in.requests) == 1


def test_a_slow_reflection_finishes_in_the_background_and_holds_up_no_correction(two_lessons, connect):
    asked, may_answer = threading.Event(), threading.Event()
    lesson = two_lessons[-1]

    def slowly(_):
        asked.set()
        may_answer.wait(60)
        source = {"id": "1", "text": "t", "document_id": lesson.document_id}
        return 200, {"text": "Too few to say.", "based_on": {"memories": [source]}}

    workspace = connect(reflecting(slowly), timeout=20)
    core.upkeep.keep_services_running(workspace)
    assert asked.wait(60)
    core.mark_wrong(workspace, "M-1", "no")
    eventually(lambda: not core.get_memory(workspace, "M-1").is_waiting, 20)
    may_answer.set()
    eventually(lambda: core.teaching.synthesis_of(workspace, lesson).text == "Too few to say.")


@pytest.mark.parametrize(("status", "reflection", "notices"), [(200, "Too few to say.", 0), (402, "", 1)])
def test_a_reflection_that_outlasts_the_question_is_added_to_its_answer(
    two_lessons, connect, stand_in, monkeypatch, status, reflection, notices
):
    monkeypatch.setattr(exchanges, "REFLECTION_WAIT", 0.3)
    workspace = connect(reflecting(lambda _: HANG), timeout=20)
    answer = core.ask(workspace, "how did my trades go?", "practice")
    assert answer.reflecting_as_of and not answer.notices
    source = {"id": "1", "text": "t", "document_id": two_lessons[0].document_id}
    stand_in.replies = [reflecting(lambda _: (status, {"text": reflection, "based_on": {"memories": [source]}}))]
    core.send_all(workspace)
    [kept] = core.advisor.conversation(workspace, "practice")
    assert (kept.reflection, len(kept.notices), kept.reflecting_as_of) == (reflection, notices, None)
    assert kept.lines == answer.lines
