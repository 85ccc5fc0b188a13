from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

import core
from core.analyst import prompt
from core.analyst.hypothesis import confidence
from core.base.intervals import Estimate
from core.loop import decide
from core.memory import lesson_text, outcomes
from core.memory.hindsight import tags
from core.memory.similar_trades import BaseRate, Drift
from core.trading import sizing
from core.trading.funds import Funds
from tests.desks import LONG, SHORT, STEEL, learn, made_up, recalled, stored, take
from tests.refusals import refused
from tests.trading.test_fills import followed


def sample_rule(demo):
    [rule] = core.list_memories(demo, core.MemoryFilter(kind=core.MemoryKind.RULE))
    return rule


def test_the_demo_opens_on_a_setup_worth_taking_with_candles_in_reserve(demo):
    analysis = core.analyze(demo, STEEL, "practice")
    assert analysis.hypothesis.direction == "long" and analysis.base_rate.mean_r.mean > 0
    assert set(analysis.hypothesis.cited) <= set(recalled(analysis)) and len(analysis.hypothesis.cited) >= 3
    assert (core.prices.price_span(demo)[1] - analysis.snapshot.day).days > 365
    assert (sample_rule(demo).provenance, analysis.hypothesis.size.quantity) == ("sample", 35)


def test_a_lesson_is_recalled_on_the_next_similar_day_until_it_is_marked_wrong(demo):
    lesson = learn(demo, note="mine")
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    before, pnl = core.analyze(demo, STEEL, "practice"), core.get_trade(demo, 1).net_pnl
    assert (recalled(before)[0], before.recall.memories[0].role) == (lesson.id, "your last trade like this")
    assert lesson.number in before.base_rate.members and lesson.id in before.hypothesis.cited

    core.mark_wrong(demo, lesson.id, "a mis-click")
    after = core.analyze(demo, STEEL, "practice")
    assert lesson.id not in recalled(after) + after.hypothesis.cited
    assert lesson.number not in after.base_rate.members and "mine" not in prompt.told(after.brief)
    assert f"1 of {before.base_rate.count} similar trades; the plan stands" in core.desk.effect_of_correction(
        demo, after
    )
    assert core.get_trade(demo, 1).net_pnl == pnl

    core.restore_memory(demo, lesson.id)
    assert core.analyze(demo, STEEL, "practice").hypothesis == before.hypothesis
    assert [mark.reason for mark in core.teaching.corrections_of(demo, lesson)] == ["a mis-click", ""]


def test_an_outcome_is_known_from_its_exit(workspace):
    stored(workspace, "ACME", made_up(count=2000))
    core.new_book(workspace, "p", date(2024, 2, 29))
    core.place(workspace, core.Order("ACME", LONG, 1, 1, 99_999, hold=6), "p")
    core.advance(workspace, "p", 10)
    found = [len(core.analyze(workspace, "ACME", as_of=date(2024, 3, day)).recall.memories) for day in (5, 7, 8, 11)]
    assert found == [0, 0, 1, 1]


def test_a_signal_counts_once_however_often_it_is_practised_and_own_prices_never(demo):
    start = core.list_books(demo)[-1].clock
    first = learn(demo)
    core.new_book(demo, "again", start), core.new_book(demo, "by hand", start)
    second, trade = learn(demo, book="again"), take(demo, book="by hand")
    core.advance(demo, "by hand")
    core.close_trade(demo, trade.id, price=core.get_trade(demo, trade.id).entry.price)
    manual = core.lesson_of(demo, trade.id)
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    analysis = core.analyze(demo, STEEL, "practice")
    counted = [core.get_memory(demo, f"M-{number}") for number in analysis.base_rate.members]
    assert [m.id for m in counted if (m.symbol, core.teaching.Outcome.of(m).decided_on) == (STEEL, start)] == [first.id]
    assert second.provenance == "traded" and recalled(analysis)[0] == manual.id


def test_a_rule_clamps_at_every_date_and_with_memory_off_until_marked_wrong(demo):
    for options in ({"book": "practice", "memory": False}, {"as_of": date(2019, 1, 1), "side": LONG}):
        assert core.analyze(demo, STEEL, **options).hypothesis.size.quantity == 35
    core.mark_wrong(demo, sample_rule(demo).id, "only a sample")
    analysis = core.analyze(demo, STEEL, "practice")
    free = int(1_000_000 / analysis.snapshot.close)
    assert core.desk.effect_of_correction(demo, analysis).endswith(f"size 35 to {free}.")


def test_a_risk_rule_caps_the_rupees_at_risk(demo):
    core.teaching.add_rule(demo, core.teaching.Limit.RISK_PERCENT, 0.1)
    hypothesis = core.analyze(demo, "SIM-SOFT", "practice", side=LONG, memory=False).hypothesis
    assert hypothesis.size.quantity == int(5000 / hypothesis.plan.risk)


def test_breaking_a_rule_takes_a_recorded_override(demo):
    order = core.Order(STEEL, LONG, 36, 1, 9999)
    with pytest.raises(core.Refusal, match="allows 35 here, not 36"):
        core.place(demo, order, "practice")
    trade = core.place(demo, replace(order, override=True), "practice").trade
    assert core.paper.decision_records(demo, trade)["constraints"]["overridden"] == [sample_rule(demo).id]


@pytest.mark.parametrize(("limit", "amount"), [("quantity", 0), ("quantity", 1.5), ("risk_percent", float("nan"))])
def test_a_rule_needs_a_sensible_number(workspace, limit, amount):
    with pytest.raises(core.Refusal, match="rule needs"):
        core.teaching.add_rule(workspace, core.teaching.Limit(limit), amount)


def rate(count, mean, low, high, months=24):
    return BaseRate(
        frozenset(range(count)), Estimate(0.5, 0.4, 0.6, months), Estimate(mean, low, high, months), Drift()
    )


@pytest.mark.parametrize(
    ("base_rate", "expected"),
    [
        (None, "low"),
        (rate(5, 2, 1, 3), "low"),
        (rate(200, 2, 1, 3, months=3), "low"),
        (rate(200, 0.2, -0.1, 0.5), "low"),
        (rate(200, 0.3, 0.1, 0.5), "medium"),
    ],
)
def test_only_ample_precedents_beyond_chance_lift_confidence(demo, base_rate, expected):
    forecast = replace(core.analyze(demo, STEEL, "practice").forecast, p_up=0.9, record=None)
    assert confidence(True, LONG, base_rate, forecast) == expected


def test_losing_precedents_veto_the_setup_and_halve_a_ticket_that_stays_usable(demo):
    core.mark_wrong(demo, sample_rule(demo).id, "in the way")
    analysis = core.analyze(demo, STEEL, "practice")
    losing = replace(analysis.recall, base_rates={LONG: rate(64, -0.2, -0.5, 0.1), SHORT: None})
    vetoed = decide(replace(analysis.brief, recall=losing))
    assert (vetoed.direction, vetoed.size.quantity) == ("no_trade", analysis.hypothesis.size.quantity // 2)


def test_the_trader_can_ask_for_the_other_side(demo):
    hypothesis = core.analyze(demo, STEEL, "practice", side=SHORT).hypothesis
    assert (hypothesis.direction, hypothesis.advised, hypothesis.confidence) == ("short", False, "low")
    assert hypothesis.plan.target < hypothesis.plan.entry < hypothesis.plan.stop and hypothesis.size.quantity == 25


def test_a_size_is_never_rounded_up_to_one_lot(demo):
    plan = core.analyze(demo, "SIM-INDEX", "practice").hypothesis.plan
    one_lot = plan.risk * 25 * 100
    assert [sizing.size(plan, Funds(equity)).quantity for equity in (one_lot - 1, one_lot)] == [0, 25]


def test_a_lesson_sets_what_was_expected_against_what_happened():
    trade = followed(LONG, (100, 105, 99, 105), (105, 111, 104, 110), hold=2)
    text = lesson_text.story(trade, None, outcomes.of_trade(trade, None))
    assert "Expected: 110.00 before 95.00" in text and "in at 100.00" in text and "out at 110.00" in text


def test_a_cancelled_study_resumes_to_the_same_memories(tmp_path):
    whole, halted = (core.open_workspace(home=tmp_path / name) for name in "ab")
    for workspace in (whole, halted):
        stored(workspace, "INFY", made_up())
        stored(workspace, "TCS", made_up())

    def stop_midway(share, _):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        core.study(halted, progress=stop_midway)
    assert 0 < core.teaching.count_memories(halted) < sum(core.study(whole).added.values())
    core.study(halted)
    assert sorted(m.text for m in core.list_memories(halted)) == sorted(m.text for m in core.list_memories(whole))
    assert core.study(whole).added == {"INFY": 0, "TCS": 0}


@pytest.mark.parametrize("known", ["2023-12-31", "2024-02-29", "2024-03-05", "2024-03-06", "2024-04-01", "2025-01-01"])
def test_hindsights_cutoff_tags_admit_exactly_the_days_up_to_the_cutoff(demo, known):
    memory = replace(core.get_memory(demo, "M-1"), known_on=date.fromisoformat(known))
    assert bool(set(tags.document(memory).tags) & set(tags.known_by(date(2024, 3, 5)))) == (known <= "2024-03-05")


def test_real_prices_cannot_be_reset(workspace):
    with refused("wrong_state"):
        core.upkeep.reset_demo(workspace)


def test_other_setups_are_no_evidence_on_a_day_with_none(demo):
    analyses = (core.analyze(demo, STEEL, as_of=candle.day) for candle in made_up(count=1500)[1000:])
    analysis = next(each for each in analyses if not each.snapshot.setups)
    assert analysis.hypothesis.setup is None and "setups in similar markets" in str(analysis.base_rate)
    assert not replace(rate(200, 0.3, 0.1, 0.5), is_of_other_setups=True).clearly_pays


def test_a_stop_a_few_paise_away_does_not_outweigh_the_other_precedents(demo):
    core.advance(demo, "practice")
    close = core.analyze(demo, STEEL, "practice").snapshot.close
    core.place(demo, core.Order(STEEL, LONG, 10, close - Decimal("0.05"), 9999, entry_price=close), "practice")
    assert core.close_trade(demo, 1).r < -10
    assert -1 < demo.store.value("SELECT r FROM precedents ORDER BY memory_id DESC") < 0


def test_a_live_lesson_is_remembered_even_while_prices_are_old(workspace):
    stored(workspace, "ACME", made_up())
    price = made_up().close[-1]
    core.place(workspace, core.Order("ACME", LONG, 1, 1, 9999, entry_price=price))
    core.close_trade(workspace, 1, price=price)
    analysis = core.analyze(workspace, "ACME")
    assert (recalled(analysis), analysis.base_rate) == (["M-1"], None)
