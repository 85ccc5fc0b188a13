import json

import pytest

import core
from core import formats
from core.language import reports
from tests.desks import QUIET, STEEL, candles, cli, cli_json, learn, stored
from tests.stand_ins import completion


def test_an_answer_has_the_journals_figures_cites_its_losses_and_admits_thin_evidence(demo):
    lessons = [learn(demo) for _ in range(4)]
    answer, figures = (
        core.ask(demo, "why was I off this quarter?", "practice"),
        core.read_journal(demo, "practice").figures,
    )
    text, worst = " ".join(answer.lines), min(lessons, key=lambda each: core.get_trade(demo, each.trade_id).net_pnl)
    assert f"came to {formats.gain(figures.net)}" in answer.lines[0] and "thin evidence" in text
    assert answer.cited[0] == worst.id and core.advisor.conversation(demo, "practice") == [answer]
    assert "You have no trades in SIM-BANK from" in core.ask(demo, "and in SIM-BANK?", "practice").lines[0]
    core.mark_wrong(demo, worst.id, "no")
    assert worst.id not in repr(
        [core.advisor.conversation(demo, "practice"), core.ask(demo, answer.question, "practice")]
    )


def test_with_no_trades_of_ones_own_it_says_so_and_turns_to_history(demo):
    lines = core.ask(demo, "how do I do on breakouts in high volatility?", "practice").lines
    assert "You have no breakout trades" in lines[0] and "long breakout trades in high volatility" in lines[1]
    assert "I can't answer that" in core.ask(demo, "is the moon made of cheese", "practice").lines[0]


def test_it_recalls_a_standing_note_in_any_book(demo):
    note = core.tell(demo, core.read_statement(demo, "I panic around expiry week"), as_rule=False).memory
    assert cli_json("--profile", "demo", "ask", "what did I say about expiry?")["cited"] == [note.id]
    assert core.ask(demo, "what did I say about expiry?", "practice").cited == [note.id]


@pytest.mark.parametrize(
    ("sentence", "by"), [("Aapke [[count]] ka net [[figure]] raha.", "Groq"), ("Aapne 900 kamaye.", "the journal")]
)
def test_groq_words_the_answer_but_never_its_numbers(demo, stand_in, monkeypatch, sentence, by):
    learn(demo)
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    stand_in.replies = [completion(json.dumps({"sentences": [sentence]}))]
    answer = core.ask(core.open_workspace("demo"), "mera trading kaisa raha?", "practice")
    assert (answer.by, "1 position" in answer.lines[0], "900 kamaye" in repr(answer)) == (by, True, False)


GAP, BOUNCE = (96, 97, 95, 96), [(96 + step, 97.5 + step, 95.5 + step, 97 + step) for step in range(4)]


@pytest.fixture
def gapped(workspace):
    """Three gaps down that each bounced from 96 to 100; the book stands on a fourth, which keeps falling."""
    rows = [*([QUIET] * 20 + [GAP, *BOUNCE]) * 3, *[QUIET] * 20, GAP, *[(95, 95.5, 90, 91)] * 6]
    stored(workspace, "BANKNIFTY", history := candles(rows))
    core.scan.add_event(workspace, history.day(20), "RBI policy")
    core.new_book(workspace, "p", history.day(95))
    return core.ask(workspace, "RBI surprise hike, Bank Nifty gapped down, I am long", "p", is_event=True)


def test_responses_to_an_event_are_ranked_by_what_they_returned_in_like_cases(gapped):
    text = "\n".join(gapped.lines)
    assert gapped.lines[0] == "Read as: RBI or rates; BANKNIFTY, moving down; you are long."
    assert "1. Hold: +4.17% on average" in text and "Halve: +2.08%" in text and "4. Exit: 0.00%" in text
    assert "3 cases: 1 like event" in text and "Confidence is low" in text and gapped.is_thin


def test_the_choice_and_the_later_outcome_are_remembered_once(workspace, gapped):
    assert core.ask(workspace, "RBI hiked and Bank Nifty gapped down. I am long", "p").event == gapped.event
    assert "You modified that, and chose to exit" in cli("respond", gapped.event, "exit").stdout
    core.advance(workspace, "p", 4)
    assert core.advisor.Report.of(core.get_memory(workspace, gapped.event)).returns is None
    book = core.advance(workspace, "p").book
    memory = core.get_memory(workspace, gapped.event)
    assert core.advisor.Report.of(memory).returns["hold"] < -0.03 and memory.known_on == book.clock
    with pytest.raises(core.Refusal, match="too late"):
        core.advisor.answer_advice(workspace, memory.id, None)
    assert f"[{memory.id}]" in " ".join(core.ask(workspace, "repo hike again, bank nifty fell, I am long", "p").lines)


def test_a_report_gets_advice_at_once_and_is_remembered_only_when_confirmed(workspace, gapped):
    def events():
        return [each.id for each in core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.EVENT))]

    answer = core.ask(workspace, "war scare, Bank Nifty gapped down, I am short", "p")
    assert answer.is_unconfirmed and answer.event is None and events() == [gapped.event]
    assert "again with --event" in cli("ask", answer.question, "--book", "p").stdout
    day = core.get_book(workspace, "p").clock
    core.advance(workspace, "p")
    confirmed = core.advisor.confirm_event(workspace, answer.id)
    assert core.advisor.confirm_event(workspace, answer.id) == confirmed
    assert confirmed in core.advisor.conversation(workspace, "p") and events() == [confirmed.event, gapped.event]
    assert core.advisor.Report.of(core.get_memory(workspace, confirmed.event)).day == day


@pytest.mark.parametrize(
    "text",
    [
        "Show my trades where Reliance gapped down",
        "list the days TCS fell on results",
        "did Infosys gap up after earnings",
        "Reliance gap down wale trades dikhao",
    ],
)
def test_a_question_without_a_question_mark_is_no_report(workspace, text):
    answer = core.ask(workspace, text, expects_event=True)
    assert answer.event is None and not answer.is_unconfirmed


def test_a_report_with_no_instrument_asks_for_one(demo):
    with pytest.raises(core.Refusal, match="Name the instrument"):
        core.ask(demo, "the Fed shocked everyone", "practice", is_event=True)
    assert core.ask(demo, f"how do I do when {STEEL} gaps down on results?", "practice").event is None


@pytest.mark.parametrize(
    ("text", "direction", "side"),
    [
        ("crude up 8%, Nifty gapped down, I am long", -1, "long"),
        ("Nifty gapped up, long weekend ahead, I am short", 1, "short"),
        ("RBI surprise hike, Bank Nifty -3%, I am long", -1, "long"),
        ("Reliance gapped down, what should I do?", -1, None),
    ],
)
def test_a_report_takes_its_direction_from_the_instrument_and_its_side_from_the_trader(text, direction, side):
    read = reports.happening(text, ())
    assert (reports.is_report(text, ()), read.direction, read.side) == (True, direction, side)


def test_it_says_which_part_of_a_question_it_did_not_understand(demo):
    assert "did not understand “Nosuchco”" in core.ask(demo, "How did I do in Nosuchco?", "practice").lines[0]


def test_deleting_a_reported_event_takes_its_words_out_of_the_conversation(workspace, gapped):
    core.teaching.delete_memories(workspace, gapped.event)
    assert core.advisor.conversation(workspace, "p") == []
