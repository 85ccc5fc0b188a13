"""The real local server, given a loopback stand-in as its language model."""

import json
from contextlib import closing
from datetime import date

import pytest
from hindsight_client import Hindsight

import core
from core.memory.hindsight.local import state
from tests.desks import cli, cli_json
from tests.full.processes import eventually
from tests.full.test_hindsight import connected, journal, learn
from tests.stand_ins import StandIn, reflecting_model

ANSWER = "You widen your stop and hope."


@pytest.fixture(scope="module")
def model():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def server(serve, server_home, model):
    core.upkeep.choose_hindsight_model(core.open_workspace(home=server_home), "local-model", model.url, "")
    with serve(GROQ_BASE_URL=model.url) as started:
        yield started


@pytest.fixture
def workspace(server, model):
    model.replies = [reflecting_model(ANSWER)]
    model.requests.clear()
    with connected(server):
        yield journal()


def prompts(model):
    """What the model has been sent since this was last asked."""
    sent = json.dumps([request["body"]["messages"] for request in model.requests], ensure_ascii=False)
    model.requests.clear()
    return sent


def rule(workspace, words):
    return core.tell(workspace, core.read_statement(workspace, words), as_rule=True).memory


def test_a_closed_trade_gets_a_synthesis_that_goes_when_a_source_is_wrong(workspace, model):
    earlier = learn(workspace, "TCS", "p")
    lesson = learn(workspace, "TCS", "p")
    core.upkeep.send_waiting(workspace)
    assert model.requests == []  # neither closing nor sending waits for it
    core.send_all(workspace)
    assert {(each["path"], each["body"]["model"]) for each in model.requests} == {
        ("/v1/chat/completions", "local-model")
    }
    synthesis = core.teaching.synthesis_of(workspace, lesson)
    assert (synthesis.text, set(synthesis.sources)) == (ANSWER, {earlier.id, lesson.id})
    assert core.teaching.synthesis_of(workspace, earlier).sources == (earlier.id,)
    answer = core.ask(workspace, "how did my TCS trades go?", "p")
    assert answer.reflection and {earlier.id, lesson.id} <= set(answer.reflection_sources)
    core.mark_wrong(workspace, earlier.id, "no")
    assert core.advisor.conversation(workspace, "p")[0].reflection == ""
    assert core.teaching.synthesis_of(workspace, lesson).sources == ()


def test_the_traders_rules_are_the_directives_and_the_owners_own_stay(workspace, model):
    learn(workspace, "TCS", "p")
    core.send_all(workspace)
    bank = workspace.bank
    with closing(Hindsight(bank.url, bank.key)) as client:
        client.create_directive(bank.id, "Mine", "Answer in plain English.")
    kept, dropped = rule(workspace, "No trades in TCS when VIX is above 90"), rule(workspace, "Max 7 open positions")
    kept_words, dropped_words = (f"breaking it: {core.teaching.Rule.of(each)}" for each in (kept, dropped))
    learn(workspace, "TCS", "p")
    core.send_all(workspace)
    sent = prompts(model)
    assert kept_words in sent and dropped_words in sent
    core.mark_wrong(workspace, dropped.id, "no")
    core.send_all(workspace)
    sent = prompts(model)
    assert kept_words in sent and dropped_words not in sent and "Answer in plain English." in sent
    with closing(Hindsight(bank.url, bank.key)) as client:
        assert len(client.list_directives(bank.id).items) == 2


def test_the_summary_has_sources_and_a_wrong_mark_reaches_the_next_one(workspace, model):
    lessons = [learn(workspace, "TCS", "p") for _ in range(2)]
    summary = cli_json("memory", "summary", "--book", "p")
    assert (summary["text"], set(summary["sources"])) == (ANSWER, {lesson.id for lesson in lessons})
    assert date.fromisoformat(summary["through"]) == lessons[-1].known_on
    assert "recurring mistakes" in prompts(model)
    assert cli_json("memory", "summary", "--wrong", "Those were planned, ask me@example.com")["text"] == ""
    assert cli_json("memory", "summary")["text"] == "" and model.requests == []
    model.replies = [reflecting_model("You close too soon.")]
    learn(workspace, "TCS", "p")
    assert cli("memory", "summary").stdout.startswith("You close too soon.\n")
    sent = prompts(model)
    assert "Those were planned" in sent and "me@example.com" not in sent


def test_a_model_that_refuses_the_key_is_reported_and_memories_still_arrive(workspace, model):
    model.replies = [(401, {"error": {"message": "Invalid API key"}})]
    for _ in range(2):
        learn(workspace, "TCS", "p")
    assert "Check its name, address and key" in cli_json("memory", "summary")["notice"]
    assert core.upkeep.outbox_state(workspace).waiting == 0
    model.replies = [reflecting_model(ANSWER)]
    assert cli_json("memory", "summary")["text"] == ANSWER


def test_another_model_restarts_the_server_and_what_failed_is_done_in_the_background(
    server, server_home, model, monkeypatch
):
    def groq_only(request):
        is_groq = request["path"] == "/openai/v1/chat/completions"
        return reflecting_model(ANSWER)(request) if is_groq else (404, {"error": {"message": "No such model"}})

    model.replies = [groq_only]
    monkeypatch.setenv("TRADEMIND_HOME", str(server_home))
    workspace = journal()
    lessons = [learn(workspace, "TCS", "p") for _ in range(2)]
    eventually(lambda: "gave no answer" in core.teaching.recurring_mistakes(workspace).notice, 120)
    core.upkeep.choose_hindsight_model(workspace, "", "", "gsk_paid")
    eventually(lambda: core.teaching.recurring_mistakes(workspace).text == ANSWER, 300)
    eventually(lambda: all(core.teaching.synthesis_of(workspace, lesson).sources for lesson in lessons))
    last = model.requests[-1]
    assert (last["authorization"], last["body"]["model"]) == ("Bearer gsk_paid", "openai/gpt-oss-120b")
    assert "gsk_paid" not in (state.folder(server_home) / "server.log").read_text(encoding="utf-8")
