"""The real Groq SDK against a loopback server."""

import json
import re

import pytest

import core
from core import formats
from core.analyst.grounding import Ungrounded, fill
from tests.desks import SHORT, STEEL, cli_json, learn
from tests.habits.traders import three_early_exits_that_cost
from tests.stand_ins import HANG, TRICKLE, completion, free_port, groq_answer, proxy_for_everything

KEY = "gsk_madeUpForTests0123456789"


@pytest.fixture
def ask(demo, stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)

    def analyze(*replies, **options):
        stand_in.replies = list(replies)
        return core.analyze(core.open_workspace("demo"), STEEL, "practice", **options)

    return analyze


def test_groq_chooses_and_code_supplies_every_number(ask, stand_in):
    analysis = ask(groq_answer())
    hypothesis = analysis.hypothesis
    assert (hypothesis.analyst, hypothesis.plan.id, hypothesis.size.quantity) == ("groq", "long-wide", 35)
    assert hypothesis.evidence[0] == f"For: RSI is {analysis.snapshot['rsi_14']:.0f} in {STEEL}."
    assert hypothesis.points[1:] == core.desk.with_memory(core.open_workspace("demo"), analysis).points[1:]
    assert hypothesis.risk == f"A gap can jump {formats.number(hypothesis.plan.stop)}."
    assert [citation.applies for citation in hypothesis.citations] == [False, False, False, True]
    assert stand_in.requests[0]["authorization"] == f"Bearer {KEY}"


def test_the_request_is_strict_fits_the_free_tier_and_names_no_ticker_date_or_price(ask, stand_in, demo):
    learn(demo, note="क" * 2000)
    analysis = ask(groq_answer())
    body = stand_in.requests[0]["body"]
    form = body["response_format"]["json_schema"]
    assert form["strict"] and not form["schema"]["additionalProperties"]
    assert form["schema"]["required"] == list(form["schema"]["properties"])
    assert len(json.dumps(body, ensure_ascii=False).encode()) / 3 + body["max_completion_tokens"] < 4000
    told = json.dumps(body["messages"], ensure_ascii=False)
    assert STEEL not in told and not re.search(r"(?<!M-)20[12]\d|\d{3}\.\d", told)
    assert analysis.hypothesis.analyst == "groq"


def test_the_same_question_is_not_paid_for_twice(ask, stand_in):
    assert ask(groq_answer()).hypothesis == ask((500, {})).hypothesis
    assert len(stand_in.requests) == 1


BAD_ANSWERS = [
    (groq_answer(risk="The stop is 181.30."), "number of its own"),
    (groq_answer(risk="The stop is १८१."), "number of its own"),
    (groq_answer(risk="It wins sixty percent of the time."), "number of its own"),
    (groq_answer(risk="See [[secret]]."), "unknown placeholder"),
    (groq_answer(risk="See [[stop]"), "unknown placeholder"),
    (groq_answer(risk="See [[M-999999]]."), "not recalled"),
    (groq_answer(risk="As M-999999 shows."), "not recalled"),
    (groq_answer(memories=[{"id": "M-999999", "applies": True, "why": "So."}]), "not recalled"),
    (groq_answer(memories=[]), "once for each memory"),
    (groq_answer(plan="long-moon"), "not offered"),
    (groq_answer(direction="short"), "opposite sides"),
    (groq_answer(quantity=181), "required form"),
    (groq_answer(points=[]), "required form"),
    (groq_answer(points=[{"subject": "setup", "text": "It is at 181.30."}]), "number of its own"),
    (groq_answer(points=[{"subject": "rank", "text": "It leads."}]), "not in the brief"),
    (groq_answer(points=[{"subject": "setup", "text": "It leads."}] * 2), "twice"),
    (groq_answer(risk="very " * 999), "longer than"),
    (completion('{"direction": "no_tr'), "required form"),
    (completion(None), "required form"),
    ((400, {"error": {"code": "json_validate_failed"}}), "required form"),
]


@pytest.mark.parametrize(("reply", "why"), BAD_ANSWERS)
def test_after_one_failed_repair_the_rules_analyst_answers_and_says_why(ask, stand_in, reply, why):
    analysis = ask(reply)
    assert (analysis.hypothesis.analyst, analysis.hypothesis.direction, len(stand_in.requests)) == ("rules", "long", 2)
    assert analysis.stages[3].status == "degraded" and why in analysis.stages[3].reason
    assert not re.search(r"181\.30|१८१|999999|secret", repr(analysis.hypothesis))


def test_an_answer_rejected_twice_is_not_asked_for_again_whatever_its_failure_says(ask, stand_in, demo):
    ask(groq_answer(risk="Risk 5 points."), (429, {}), groq_answer(risk="Risk 6 points."))
    with demo.store.write():
        demo.store.run("UPDATE model_calls SET failure = 'In other words.'")
    assert ask(groq_answer()).hypothesis.fallback == "In other words." and len(stand_in.requests) == 3


def test_an_answer_whose_repair_was_never_sent_is_asked_for_again(ask, demo, monkeypatch):
    monkeypatch.setenv("GROQ_DAILY_TOKENS", "4000")
    assert "budget" in ask(groq_answer(risk="Risk 5 points.")).hypothesis.fallback
    monkeypatch.delenv("GROQ_DAILY_TOKENS")
    assert ask(groq_answer()).hypothesis.analyst == "groq"


def test_a_repaired_answer_is_accepted(ask, stand_in):
    assert ask(groq_answer(risk="Risk 5 points."), groq_answer()).hypothesis.analyst == "groq"
    assert "number of its own" in stand_in.requests[1]["body"]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ((401, {"error": {"message": f"Invalid key {KEY}"}}), "refused the key"),
        ((413, {}), "token limit"),
        ((429, {}), "rate limit"),
        ((498, {}), "out of capacity"),
        ((503, "<html>"), "error (503)"),
        ((200, "<html>"), "not in the form"),
        ((200, {"choices": []}), "not in the form"),
        ((200, "{broken"), "not in the form"),
    ],
)
def test_a_failure_is_recorded_as_one_and_never_as_no_trade(ask, demo, home, reply, why):
    hypothesis = ask(reply).hypothesis
    assert (hypothesis.analyst, hypothesis.direction) == ("rules", "long") and why in hypothesis.fallback
    assert why in demo.store.value("SELECT failure FROM model_calls")
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize("reply", [HANG, TRICKLE])
def test_a_hanging_groq_is_given_up_on_and_then_left_alone(ask, stand_in, monkeypatch, reply):
    monkeypatch.setenv("GROQ_TIMEOUT", "0.5")
    assert "did not answer within 0.5 s" in ask(reply).hypothesis.fallback
    assert "a moment ago" in ask(reply).hypothesis.fallback and len(stand_in.requests) <= 1


def test_a_dead_groq_is_named(ask, monkeypatch):
    monkeypatch.setenv("GROQ_BASE_URL", f"http://127.0.0.1:{free_port()}")
    assert ask(None).hypothesis.fallback == "Groq cannot be reached."


@pytest.mark.parametrize(
    ("status", "error", "cause"),
    [
        (404, {"code": "model_not_found"}, "does not have the model"),
        (400, {"code": "model_decommissioned"}, "retired the model"),
        (403, {"code": "model_permission_blocked_org"}, "blocked"),
        (400, {"param": "response_format"}, "strict JSON schema"),
    ],
)
def test_a_model_that_cannot_serve_gives_way_to_the_spare_or_is_named(ask, stand_in, status, error, cause):
    assert cause in ask((status, {"error": error})).hypothesis.fallback
    assert ask((status, {"error": error}), groq_answer()).hypothesis.analyst == "groq"
    models = [request["body"]["model"] for request in stand_in.requests]
    assert models == ["openai/gpt-oss-120b", "openai/gpt-oss-20b"] * 2


def failed_generation(text):
    return 400, {"error": {"code": "json_validate_failed", "failed_generation": text}}


CUT_OFF = [
    completion('{"direction": "no_tr', "length"),
    completion(None, "length"),
    failed_generation("max completion tokens reached before generating a valid document"),
    failed_generation(""),
]


@pytest.mark.parametrize("reply", CUT_OFF)
def test_an_answer_that_was_cut_off_is_asked_for_with_a_larger_cap_and_keeps_its_repair(ask, stand_in, reply):
    assert ask(reply, groq_answer(risk="Risk 5 points."), groq_answer()).hypothesis.analyst == "groq"
    first, second, _ = (request["body"] for request in stand_in.requests)
    assert [request["body"]["max_completion_tokens"] for request in stand_in.requests] == [1200, 4800, 4800]
    assert first["messages"] == second["messages"]


def test_the_larger_cap_fits_the_token_limit_and_a_second_cut_off_is_named(ask, stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_TOKEN_LIMIT", "4000")
    for _ in range(2):
        assert "cut off" in ask(CUT_OFF[0]).hypothesis.fallback
    _, second = (request["body"] for request in stand_in.requests)
    assert 1200 < second["max_completion_tokens"] < 4000 - len(json.dumps(second["messages"])) / 4


@pytest.mark.parametrize("form", ["[[M-{}]]", "[M-{}]", "M\u2011{}", "[[M\u2013{}]]", "【M-{}】", "[[ M-{} ]]"])
def test_an_id_is_offered_as_an_enum_and_accepted_however_it_is_written(ask, stand_in, form):
    def reply(request):
        properties = request["body"]["response_format"]["json_schema"]["schema"]["properties"]
        ids = [form.format(each[2:]) for each in properties["memories"]["items"]["properties"]["id"]["enum"]]
        judged = [{"id": each, "applies": True, "why": "Alike."} for each in ids]
        return groq_answer(memories=judged, risk=f"See {ids[0]} first.")(request)

    analysis = ask(reply)
    recalled = [item.memory.id for item in analysis.recall.memories]
    assert [citation.id for citation in analysis.hypothesis.citations] == recalled
    assert analysis.hypothesis.risk == f"See [{recalled[0]}] first." and len(stand_in.requests) == 1


@pytest.mark.parametrize("written", ["[[M-1, M-2]]", "[M-1][M-2]", "[[M-1], [M\u20112]]", "M-1, M-2"])
def test_a_list_of_ids_is_cited_one_by_one(written):
    assert fill(f"[[rsi]] as in {written}.", {"rsi": "55", "M-1": "[M-1]", "M-2": "[M-2]"}) == "55 as in [M-1] [M-2]."


@pytest.mark.parametrize(
    "name",
    [
        *("20-day high", "20\u2011day low", "20-day EMA", "50-day moving average", "200 DMA", "SMA 50", "EMA20"),
        *("50- and 200-day SMAs", "RSI(14)", "14-day RSI", "ADX-14", "52-week high", "Nifty 50", "NIFTY50"),
    ],
)
def test_an_indicators_own_name_is_not_a_number(name):
    assert fill(f"Watch the {name}.", {}) == f"Watch the {name}."


@pytest.mark.parametrize(
    "claim",
    [
        *("a 37-day high", "a 120-day high", "RSI is 14", "RSI 70", "RSI 14.5", "ATR 14%", "a 20-day hold"),
        *("the 20-day high of 181", "SMA 500", "Nifty 50 points down", "1.20-day high", "20 days", "Nifty 50,000"),
    ],
)
def test_a_figure_beside_or_shaped_like_a_name_is_still_a_number(claim):
    with pytest.raises(Ungrounded, match="number of its own"):
        fill(f"Watch {claim}.", {})


def test_a_proxy_never_sees_a_call_to_this_machine(ask, monkeypatch):
    with proxy_for_everything(monkeypatch) as proxy:
        assert ask(groq_answer()).hypothesis.analyst == "groq" and proxy.requests == []


def test_groq_reads_a_rule_that_then_binds_the_desk(ask, stand_in):
    rule = {"limit": "quantity", "amount": 12, "instrument": STEEL, "side": "both", "today_only": False}
    stand_in.replies = [(400, {"error": {"code": "model_decommissioned"}}), CUT_OFF[1], completion(json.dumps(rule))]
    sentence = f"my stomach copes with 12 {STEEL}, tops"
    told = cli_json("--profile", "demo", "tell", sentence, "--yes", "--replace", "--book", "practice")
    assert (told["rule"]["limit"], told["rule"]["amount"], told["rule"]["symbol"]) == ("quantity", 12, STEEL)
    assert stand_in.requests[-1]["body"]["messages"][1]["content"] == sentence
    assert ask(groq_answer()).hypothesis.size.quantity == 12


def test_groq_words_an_answer_around_the_journals_figures_and_citations(ask, stand_in, demo):
    learn(demo)
    note = core.tell(
        demo, core.read_statement(demo, f"I chase {STEEL} at highs", book="practice"), as_rule=False
    ).memory
    sentences = ["Aapke [[count]] ka net [[figure]] raha.", f"20-day high par dhyan dein, M\u2011{note.number}."]
    stand_in.replies = [completion(json.dumps({"sentences": sentences}))]
    answer = cli_json("--profile", "demo", "ask", f"{STEEL} me mera trading kaisa raha?", "--book", "practice")
    net = formats.rupees(core.get_trade(demo, 1).net_pnl, signed=True)
    assert answer["by"] == "Groq"
    assert answer["lines"] == [f"Aapke 1 position ka net {net} raha.", f"20-day high par dhyan dein, [{note.id}]."]


def test_asking_for_a_side_offers_only_its_plans(ask):
    assert "not offered" in ask(groq_answer(), side=SHORT).hypothesis.fallback
    hypothesis = ask(groq_answer(direction="no_trade", plan="short-quick"), side=SHORT, memory=False).hypothesis
    assert (hypothesis.analyst, hypothesis.direction, hypothesis.advised) == ("groq", "short", False)


def test_a_key_pasted_into_a_note_is_not_remembered(demo):
    text = learn(demo, note=f"my key is {KEY}").text
    assert "my key is [key removed]\n" in text and KEY not in text


def test_code_cites_a_habit_that_applies_whatever_groq_makes_of_it(workspace, stand_in, monkeypatch):
    three_early_exits_that_cost(workspace)
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    stand_in.replies = [groq_answer()]
    hypothesis = core.analyze(core.open_workspace(), "ACME", "p", side=core.Side.LONG).hypothesis
    habit = hypothesis.warnings[0]
    assert (hypothesis.analyst, habit.name) == ("groq", "early_exit")
    assert [each.applies for each in hypothesis.citations if each.id == habit.memory_id] == [True]
    assert f"{habit.record} [{habit.memory_id}]" in hypothesis.evidence
    assert "early_exit; lost money" in json.dumps(stand_in.requests[0]["body"]["messages"])
