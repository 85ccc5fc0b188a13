import json
from dataclasses import replace
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

import core
from core.memory import records
from core.reflection import with_groq
from core.reflection.facts import Past
from core.reflection.moves import Close
from core.reflection.steps import next_step
from core.trade_table.table import TradeTable
from tests.desks import QUIET, SHORT, candles, cli, cli_json, stored
from tests.full.processes import eventually
from tests.stand_ins import StandIn, completion

STOPPED = [(100, 101, 99, 99), (99, 99, 93, 94), (94, 101, 94, 100)]  # in at 100, and out at 95 on the second day
WINS = [(100, 103, 99, 102), (102, 111, 101, 110), (110, 110, 99, 100)]
NIFTY_FALLS = [1000, 980, 1000]


def market(paper, *rounds, nifty=NIFTY_FALLS):
    """Each round is three days, after which both are back where they began."""
    if nifty:
        closes = [1000, *nifty * len(rounds)]
        stored(paper.workspace, "NIFTY50", candles([(close,) * 4 for close in closes]))
    return paper.market(*(row for rows in rounds for row in rows), capital=1_000_000)


def traded(paper, **order):
    trade = paper.order(quantity=100, **order)
    paper.advance(3)
    return reflection(paper.workspace, trade.id)


def reflection(workspace, trade_id=1, as_of=None):
    return core.reflection.reflection_of(workspace, core.lesson_of(workspace, trade_id), as_of)


def text(found):
    return "\n".join(found.lines)


def test_a_tip_stopped_out_on_a_bad_day_names_the_market_the_tip_and_its_record(paper):
    market(paper, STOPPED, WINS, STOPPED, STOPPED, STOPPED)
    found = [traded(paper, reason=why) for why in ("a tip", "dost ne bola", "my breakout", "Tip from Telegram")]
    last, tips = found[-1], [found[at].facts.trade.net_pnl for at in (0, 1, 3)]
    assert (last.facts.parts.market, last.facts.parts.pick) == (-200, -300)  # 2% of ₹10,000, and the rest of ₹500
    assert last.paragraphs[:2] == [
        "Most of the loss came from your pick. While you held it NIFTY fell 2.0%, and ACME fell 5.0% from your entry "
        "to your exit. On 18 Mar 2024, the day you were stopped out, NIFTY fell 2.0% and ACME fell 5.1%.",
        "You kept to your plan.",
    ]
    record = last.facts.reason_record
    assert (record.count, record.lost, record.ahead) == (3, 2, pytest.approx(float(sum(tips)) + 600))
    assert "You bought it because: “Tip from Telegram”. It never closed above your entry" in text(last)
    assert "Tips: 3 trades, 2 lost" in text(last) and f"₹{round(record.ahead)} ahead of NIFTY" in text(last)
    assert last.next_time == "Next time: Take no trade on a tip."


def test_later_trades_change_no_earlier_reflection(paper, workspace):
    market(paper, STOPPED, STOPPED, STOPPED, STOPPED)
    traded(paper, tags=("tip",))
    then = traded(paper, reason="tip").lines
    traded(paper, reason="tip")
    traded(paper, reason="tip")
    assert "behind NIFTY. Too few to rule out chance." in text(reflection(workspace, 3))
    assert reflection(workspace, 2).lines == then and "Tips: 2 trades, 2 lost" in "".join(then)
    core.mark_wrong(workspace, core.lesson_of(workspace, 1).id, "It was no tip")
    assert reflection(workspace, 1) is None and reflection(workspace, 4).facts.reason_record.count == 3


def test_paper_trades_held_together_each_keep_their_own_reason(paper, workspace):
    market(paper, STOPPED).order(quantity=100, stop=90, reason="my breakout")
    second = traded(paper, reason="tip")
    assert (second.step.about, second.facts.reason_record.net) == ("tip", float(second.facts.trade.net_pnl))


def test_a_good_trade_that_lost_has_nothing_to_change(paper, workspace):
    found = traded(market(paper, STOPPED), reason="Breakout on volume")
    assert found.next_time == "Nothing to change. Before charges, the loss was within the ₹500 that you risked."
    with pytest.raises(core.Refusal, match="No rule could check"):
        core.teaching.make_it_a_rule(workspace, found)


def test_a_widened_stop_that_won_gets_no_praise(paper, workspace):
    market(paper, [QUIET, (99, 99, 94, 96), (100, 111, 100, 110)]).order(quantity=100)
    core.amend_trade(workspace, paper.advance().id, stop=90)
    paper.advance(2)
    found = reflection(workspace)
    assert found.facts.parts.handling == 1500 and "The gain came from your handling" in text(found)
    assert found.step.about == "widened_stop" and "got away with it" in found.step.why


def test_an_untouched_plan_that_ended_later_is_not_told_before_then(paper, workspace):
    market(paper, WINS).order(quantity=100)
    core.close_trade(workspace, paper.advance().id)
    at_exit = reflection(workspace)
    paper.advance(2)
    assert at_exit.step.text == "Nothing to change yet." and reflection(workspace).step.about == "early_exit"
    assert reflection(workspace, as_of=date(2024, 3, 4)).lines == at_exit.lines


def test_an_early_exit_is_not_said_to_owe_its_gain_to_days_when_it_was_not_held(paper, workspace):
    market(paper, WINS, nifty=[1000, 1070, 1000]).order(quantity=1000)
    core.close_trade(workspace, paper.advance().id)
    paper.advance(2)
    found = reflection(workspace)
    assert (found.facts.parts.market, found.facts.parts.handling) == (7000, -8000)
    assert found.paragraphs[0].startswith("Your handling cost you a larger gain, in which the market would have")
    assert "to 5 Mar 2024, when your plan would have ended, NIFTY rose 7.0%." in found.paragraphs[0]
    assert "That is after charges; before them, your handling came to \N{MINUS SIGN}₹8,000." in text(found)


def test_a_part_exit_and_an_open_far_past_the_plan_are_told(paper):
    market(paper, [(105, 109, 104, 107), (99, 99, 93, 94), QUIET])
    said = text(traded(paper, target=120, first_target=108, first_quantity=40))
    assert "You planned on 100.00 and got in at 105.00, so you risked 2.0 times what you meant to." in said
    assert said.endswith("Next time: Enter with a limit order at your planned price.")
    assert "You took 40 of 100 off at 108.00 on 4 Mar 2024, and the rest at 95.00 on 5 Mar 2024." in said


def test_a_habit_is_counted_in_the_order_of_entering(paper, workspace):
    market(paper, [QUIET, *STOPPED[:2]]).order(quantity=100)
    paper.advance()
    paper.order(quantity=100)
    paper.advance(2)
    past = Past(TradeTable(workspace.store, "p"), date(2024, 3, 6))
    vars(past)["_habits"] = [SimpleNamespace(kind="chased", trades=(2, 1))]
    assert [past.facts(core.get_trade(workspace, number)).ways_in[0].nth for number in (1, 2)] == [1, 2]


def test_a_count_names_its_book_where_another_has_trades(paper, workspace):
    market(paper, STOPPED, STOPPED)
    traded(paper)
    assert "ACME before this: 1 trade" in text(traded(paper))
    core.new_book(workspace, "other", date(2024, 3, 1))
    core.place(workspace, core.Order("ACME", core.Side.LONG, 10, 95, 110), "other")
    core.advance(workspace, "other", 3)
    assert "ACME before this, in this book: 1 trade" in text(reflection(workspace, 2))


@pytest.mark.parametrize(
    ("net", "own", "best", "worst", "said"),
    [
        (-300, -0.03, 0.00, -0.02, "You kept the loss small. It lost 0.6 times your usual loss of ₹500."),
        (-800, -0.08, 0.00, -0.05, "No stop is on record for this loss. It lost 1.6 times"),
        (-300, -0.03, 0.04, -0.02, "A gain turned into a loss."),
        (400, 0.04, 0.03, -0.07, "It came back, but no stop is on record. At its worst close you were ₹700 down"),
        (400, 0.04, 0.09, 0.01, "You gave some of it back. Its best close, on 4 Mar 2024, was worth ₹500 more."),
        (400, 0.04, 0.03, 0.01, "Nothing to change. You left at a better price than any earlier close"),
    ],
)
def test_a_position_with_no_plan_ends_on_what_its_closes_show(paper, net, own, best, worst, said):
    facts, day = traded(market(paper, WINS, nifty=None)).facts, date(2024, 3, 4)
    unplanned = replace(
        facts,
        trade=replace(facts.trade, first_plan=None, stop=None),
        parts=replace(facts.parts, net=net),
        moves=replace(facts.moves, own=own, best=Close(day, best), worst=Close(day, worst)),
        usual_loss=500,
    )
    assert str(next_step(unplanned)).startswith(said)


def test_a_short_is_set_against_a_short_in_the_market(paper, workspace):
    stored(workspace, "NIFTY50", candles([(close,) * 4 for close in (1000, 1000, 980)]))
    paper.market(QUIET, (99, 99, 89, 90), symbol="BANKNIFTY", capital=1_000_000)
    paper.order(symbol="BANKNIFTY", side=SHORT, stop=105, target=90, quantity=150, reason="weak")
    paper.advance(2)
    found = reflection(workspace)
    assert found.facts.parts.market == 300 and "shorting BANKNIFTY" in found.headline
    assert "NIFTY fell 2.0%, and BANKNIFTY fell 10.0%" in text(found) and "You shorted it because" in text(found)


def test_with_no_nifty_nothing_is_claimed_against_it(paper):
    market(paper, STOPPED, STOPPED, STOPPED, nifty=None)
    *_, found = (traded(paper, reason="on the news") for _ in range(3))
    assert "NIFTY" not in "".join(found.paragraphs) and "Trades on news: 3 trades, 3 lost" in text(found)
    assert "stay together" in found.caveat and not found.step.about


def test_a_rule_made_from_it_bars_the_next_tip_and_no_other_order(paper, workspace):
    found = traded(market(paper, STOPPED, STOPPED), reason="tip")
    assert core.teaching.make_it_a_rule(workspace, found).text == "No trade on a tip."
    assert core.teaching.rule_on_offer(workspace, found) is None
    for how in ({"reason": "broker ne bataya"}, {"tags": ("telegram",)}):
        with pytest.raises(core.Refusal, match="No trade on a tip"):
            paper.order(**how)
    assert paper.order(reason="not a tip").is_working


def test_an_answer_comes_back_on_the_next_such_ticket_until_it_is_marked_wrong(paper, workspace):
    stored(workspace, "OTHER", candles([QUIET] * 7))
    found = traded(market(paper, STOPPED, STOPPED), reason="tip")
    core.teaching.remember_answer(workspace, found)
    answer = core.teaching.remember_answer(workspace, found, "Chart dekho pehle")

    def reminders(symbol, reason):
        order = core.Order(symbol, core.Side.LONG, 10, 95, 110, reason=reason)
        return [
            each.text for each in core.desk.check_order(workspace, order, "p").warnings if each.name == "your_answer"
        ]

    said = ["On 6 Mar 2024, after your ACME trade, you told yourself: “Chart dekho pehle”"]
    assert reminders("OTHER", "WhatsApp group") == said == reminders("ACME", "") and not reminders("OTHER", "breakout")
    core.mark_wrong(workspace, answer.id, "No longer so")
    assert not reminders("OTHER", "WhatsApp group")


def test_the_commands_show_the_way_in_before_a_change_and_the_reflection_after_a_close(paper, workspace):
    market(paper, STOPPED).order(quantity=100, reason="Tip from Telegram")
    paper.advance()
    assert "On the way in you wrote: “Tip from Telegram”" in cli("trade", "amend", 1, "--stop", 96).stderr
    closed = cli("trade", "close", 1).stdout
    shown = cli_json("trade", "show", 1)["reflection"]
    assert "\n".join(shown["lines"]) in closed and "\n".join(shown["lines"]) in cli("memory", "show", "M-1").stdout
    assert cli_json("trade", "answer", 1, "--rule")["kind"] == "rule"


def test_the_weeks_one_thing_to_fix_is_its_costliest_next_step(paper):
    traded(market(paper, STOPPED), reason="tip")
    assert cli_json("review", "--book", "p")["to_fix"].startswith("Tips, once this week. ACME (trade 1) lost ₹539.")


@pytest.fixture
def groq(monkeypatch):
    with StandIn() as server:
        monkeypatch.setenv("GROQ_API_KEY", "gsk_test")
        monkeypatch.setenv("GROQ_BASE_URL", server.url)
        yield server


def says(*sentences):
    return completion(json.dumps({"sentences": sentences}))


def test_groq_writes_once_after_the_close_with_the_figures_of_code(groq, paper, workspace, clock):
    groq.replies = [says("Like [[M-1]], the tip on [[symbol]] failed, and the market was [[the_market]] of it.")]
    market(paper, STOPPED, STOPPED)
    *_, found = (traded(paper, reason="tip") for _ in range(2))
    assert not groq.requests and not core.reflection.written_for(workspace, found)
    assert with_groq.write_next(workspace) and not with_groq.write_next(workspace)  # one a minute
    written = "Like [M-1], the tip on ACME failed, and the market was \N{MINUS SIGN}₹200 of it."
    assert cli_json("trade", "show", 2)["reflection"]["written"] == written
    [request] = groq.requests
    assert len(json.dumps(request["body"])) / 3 + request["body"]["max_completion_tokens"] < 8000
    core.mark_wrong(workspace, "M-1", "It was no tip")
    assert not core.reflection.written_for(workspace, reflection(workspace, 2))
    core.teaching.delete_memories(workspace, "M-1")
    assert not workspace.store.value("SELECT count(*) FROM meta WHERE value LIKE '%the tip on%'")


@pytest.mark.parametrize("sentence", ["You lost ₹9,999.", "It fell twice as far.", "See [[M-77]].", "It is [[rsi]]."])
def test_a_number_or_a_citation_of_its_own_is_never_shown_or_asked_for_again(groq, paper, workspace, clock, sentence):
    groq.replies = [says(sentence)]
    found = traded(market(paper, STOPPED))
    assert with_groq.write_next(workspace) and not core.reflection.written_for(workspace, found)
    clock.set("2026-03-03 17:00")
    assert not with_groq.write_next(workspace) and len(groq.requests) == 2  # the answer and its one repair


def test_with_groq_down_the_reflection_is_whole(groq, paper):
    groq.replies = [(503, {})]
    traded(market(paper, STOPPED))
    result = cli("trade", "show", 1)
    assert "Nothing to change." in result.stdout and "Groq" in result.stderr


def test_the_app_writes_in_the_background_and_a_close_does_not_wait(groq, paper, workspace):
    groq.replies = [says("You left [[symbol]] before its plan did.")]
    market(paper, WINS).order(quantity=100)
    core.close_trade(workspace, paper.advance().id)
    assert not groq.requests
    core.upkeep.keep_services_running(workspace)
    eventually(lambda: core.reflection.written_for(workspace, reflection(workspace)))


@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_earlier_releases_lessons_are_told_in_the_new_form(home, number):
    backup = Path(__file__).parents[1] / "stores" / f"format-{number}.zip"
    assert cli("restore", backup, "--yes").exit_code == 0
    old = core.open_workspace()
    lessons = core.list_memories(old, core.MemoryFilter(core.MemoryKind.OUTCOME, status=core.MemoryStatus.ACTIVE))
    reflections = list(filter(None, (core.reflection.reflection_of(old, lesson) for lesson in lessons)))
    assert reflections and all("not a rule" not in core.reflection.story_of(old, lesson) for lesson in lessons)
    assert all("not a rule" not in cli("memory", "show", lesson.id).stdout for lesson in lessons)
    for found in reflections:
        assert sum(found.facts.parts.steps.values()) == pytest.approx(float(found.facts.trade.net_pnl))
        assert found.lines[0].startswith(("You made", "You lost"))


def test_a_replayed_lesson_says_that_its_rupees_rest_on_a_made_up_quantity(demo):
    [lesson, *_] = records.select(demo.store, "kind = 'outcome' AND provenance = 'replayed'")
    assert "a replayed signal, in a made-up quantity of" in core.reflection.story_of(demo, lesson)
