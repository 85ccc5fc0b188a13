"""Take, Modify and Skip, and their shadows."""

from dataclasses import replace

import pytest

import core
from core.analyst import prompt
from core.memory import recall
from core.memory.hindsight import tags
from tests.desks import STEEL, cli, cli_json, take
from tests.refusals import refused


def look(demo):
    seen = core.analyze(demo, STEEL, "practice")
    return seen, core.recommended_ticket(demo, seen).order


def decisions(demo):
    return core.list_memories(demo, core.MemoryFilter(kind=core.MemoryKind.DECISION))[::-1]


def shadows(demo):
    return core.list_trades(demo, "practice", shadows=True)


def departures(demo):
    return {
        each.name: (each.count, each.running, each.effect) for each in core.read_journal(demo, "practice").departures
    }


def test_taking_the_plan_is_remembered_once_and_needs_no_shadow(demo):
    seen, order = look(demo)
    trade, _ = (core.place(demo, order, "practice", seen=seen).trade for _ in range(2))
    [decision] = decisions(demo)
    assert (core.teaching.Decision.of(decision).choice, decision.trade_id, shadows(demo)) == ("take", trade.id, [])
    with pytest.raises(core.Refusal, match="took this plan as trade 1"):
        core.skip(demo, look(demo)[0])


def test_a_skipped_plan_runs_on_as_a_shadow_that_touches_no_cash(demo):
    seen, order = look(demo)
    decision = core.skip(demo, seen, "results are due")
    assert core.skip(demo, seen).id == decision.id
    assert "Recommended: long, quantity 35" in decision.text and "Your reason: results are due" in decision.text
    assert departures(demo) == {"Skipped an advised plan": (0, 1, 0)}
    book = core.advance(demo, "practice", 20).book
    [shadow] = shadows(demo)
    assert (shadow.quantity, shadow.stop, shadow.status) == (order.quantity, order.stop, "closed")
    assert core.funds(demo, book).equity == book.capital and core.list_trades(demo, "practice") == []
    assert core.lesson_of(demo, shadow.id).provenance == "shadow"
    assert departures(demo) == {"Skipped an advised plan": (1, 0, -float(shadow.net_pnl))}
    assert core.read_journal(demo, "practice").figures is None


def test_a_modified_plan_is_set_against_the_plan_as_it_stood(demo):
    seen, order = look(demo)
    core.place(demo, replace(order, quantity=10, reason="nervous"), "practice", seen=seen)
    assert "quantity 35" in decisions(demo)[0].text and "quantity 10" in decisions(demo)[0].text
    core.advance(demo, "practice", 20)
    [own], [shadow] = core.list_trades(demo, "practice"), shadows(demo)
    assert departures(demo) == {"Modified the plan": (1, 0, float(own.net_pnl - shadow.net_pnl))}
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    later = look(demo)[0]
    mine, its = (core.lesson_of(demo, trade.id).number for trade in (own, shadow))
    assert (mine in later.base_rate.members, its in later.base_rate.members) == (True, False)
    assert later.recall.memories[0].memory.number == mine


def test_taking_a_plan_after_skipping_it_calls_off_the_shadow(demo):
    core.skip(demo, look(demo)[0])
    take(demo)
    core.advance(demo, "practice", 20)
    assert ([trade.status for trade in shadows(demo)], departures(demo)) == (["cancelled"], {})


def test_only_candles_change_a_shadow_and_a_stale_tab_cannot_skip(demo):
    seen, _ = look(demo)
    core.skip(demo, seen)
    with refused("wrong_state"):
        core.cancel_order(demo, shadows(demo)[0].id)
    core.advance(demo, "practice")
    with pytest.raises(core.desk.ClockMoved):
        core.skip(demo, seen)


def test_a_decision_can_be_sent_to_hindsight_and_shown_to_groq_without_its_prices(demo):
    seen, order = look(demo)
    decision = core.skip(demo, seen, "gut feel")
    assert {"kind:decision", f"setup:{seen.hypothesis.setup}"} <= set(tags.document(decision).tags)
    told = replace(seen.recall, memories=(recall.Recalled(decision, recall.Role.STORY, ("hindsight",)),))
    text = prompt.told(replace(seen.brief, recall=told))
    assert "gut feel" in text and STEEL not in text and core.formats.number(order.stop) not in text


def test_the_command_line_takes_manages_and_reviews(demo):
    def run(*arguments):
        return cli_json("--profile", "demo", *arguments)

    book = "--book", "practice"
    order = run("trade", "take", STEEL, *book, "--quantity", 20, "--trail", 3, "--tag", "Plan A", "--reason", "smaller")
    run("book", "advance", "practice")
    assert run("trade", "amend", 1, "--hold", 30)["hold"] == 30
    assert run("trade", "close", 1, "--quantity", 5)["remaining"] == 15
    funds = run("book", "show", "practice")
    assert funds["equity"] == pytest.approx(funds["free_cash"] + funds["invested"] + funds["unrealised"], abs=0.001)
    closed = run("trade", "close", 1)
    assert [fill["quantity"] for fill in closed["fills"]] == [order["quantity"], 5, 15]
    assert run("journal", *book, "--by", "tag")["by"]["plan a"]["net"] == closed["net_pnl"]
    assert run("trade", "skip", STEEL, *book)["kind"] == "decision"
    assert len(run("trade", "list", *book, "--shadows")) == 2
    assert run("book", "set", "practice", "--rate", "dp=20", "--risk-percent", 2)["broker"]["dp"] == 20
    for bad in (("--rate", "dp=nan"), ("--rate", "stt=0"), ("--rate", "dp"), ("--risk-percent", 0), ("--capital", -5)):
        assert cli("--profile", "demo", "book", "set", "practice", *bad).exit_code in (1, 2)


@pytest.mark.parametrize(("capital", "followed", "words"), [(10_00_000, 1, "runs on"), (1000, 0, "nothing to follow")])
def test_the_skip_command_says_whether_a_shadow_follows(demo, capital, followed, words):
    assert cli("--profile", "demo", "book", "set", "practice", "--capital", capital).exit_code == 0
    assert words in cli("--profile", "demo", "trade", "skip", STEEL, "--book", "practice").output
    assert len(shadows(demo)) == followed


def test_a_plan_that_is_taken_and_then_cancelled_runs_on(demo):
    setup = look(demo)[0].hypothesis.setup
    core.cancel_order(demo, take(demo).id)
    core.advance(demo, "practice", 20)
    assert departures(demo) == {"Changed or cancelled the order": (1, 0, -float(shadows(demo)[0].net_pnl))}
    assert core.read_journal(demo, "practice", {core.journal.Grouping.SETUP: f"long {setup}"}).departures
    assert not core.read_journal(demo, "practice", {core.journal.Grouping.SETUP: "no setup"}).departures


def test_an_override_and_a_trade_against_the_advice_are_counted_apart(demo):
    seen, order = look(demo)
    core.place(demo, replace(order, quantity=70, override=True), "practice", seen=seen)
    unadvised = core.analyze(demo, "SIM-BANK", "practice", side=core.Side.SHORT)
    order = replace(core.recommended_ticket(demo, unadvised).order, hold=3)
    trade = core.place(demo, order, "practice", seen=unadvised).trade
    core.advance(demo, "practice", 20)
    assert departures(demo).keys() == {"Overrode a rule", "Traded against the advice"}
    assert departures(demo)["Traded against the advice"][2] == float(core.get_trade(demo, trade.id).net_pnl)
