"""The memories that the Desk draws, and marking a setup's whole record wrong."""

import pytest

import core
from core.memory import observations
from tests.desks import LONG, STEEL, learn
from tests.refusals import refused


def look(demo):
    return core.analyze(demo, STEEL, "practice")


def vetoed(demo):
    """The next day on which the setup's record alone turns the verdict to no trade."""
    for _ in range(80):
        seen = look(demo)
        if not seen.hypothesis.advised and core.desk.without_memory(demo, seen).advised:
            return seen
        core.paper.jump(demo, "practice", STEEL, core.paper.Jump.NEXT_SETUP)
    raise AssertionError("memory vetoed nothing")


def test_each_chart_runs_from_before_its_entry_to_its_exit_and_the_traders_own_is_first(demo):
    lesson = learn(demo)
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    seen = look(demo)
    found = core.desk.remembered(demo, seen)
    charted = [card for card in found.cards if card.chart]
    assert charted[0].recalled.memory.id == lesson.id and len(charted) >= 3
    for card in charted:
        trade, chart = core.get_trade(demo, card.recalled.memory.trade_id), card.chart
        assert (chart.candles.day(chart.entered), chart.candles.day(-1)) == (trade.entry.day, trade.exit.day)
        assert chart.entered > 10 and trade.exit.day <= seen.snapshot.day
        assert (chart.entry, chart.stop) == pytest.approx((float(trade.entry.price), float(trade.first_stop)), abs=0.02)
    assert (len(found.results), found.results.mean()) == pytest.approx(
        (seen.base_rate.count, seen.base_rate.mean_r.mean)
    )


def test_a_record_that_changed_nothing_claims_nothing(demo):
    assert core.desk.remembered(demo, look(demo)).effect == ""


def test_a_whole_record_marked_wrong_changes_the_decision_until_it_is_restored(demo):
    before = vetoed(demo)
    assert "the verdict would be" in core.desk.remembered(demo, before).effect
    with refused("invalid"):
        core.desk.mark_record_wrong(demo, before, "")
    core.desk.mark_record_wrong(demo, before, "the prices were bad")
    observations.consolidate(demo.store)
    after, side = look(demo), before.hypothesis.plan.side
    record = f"M-{after.recall.wrong_records[side]}"
    assert after.hypothesis.advised and after.base_rate is None and record in after.hypothesis.cited
    assert f"verdict no trade to {side}" in core.desk.effect_of_correction(demo, after)
    assert not any(card.chart for card in core.desk.remembered(demo, after).cards)
    scanned = next(row for row in core.run_scan(demo, "practice").rows if row.snapshot.symbol == STEEL)
    assert scanned.hypothesis.advised
    core.restore_memory(demo, record)
    assert look(demo).hypothesis == before.hypothesis


def test_deleting_the_mark_on_a_record_lets_it_count_and_be_marked_again(demo):
    before = look(demo)
    core.desk.mark_record_wrong(demo, before, "no")
    core.teaching.delete_memories(demo, f"M-{look(demo).recall.wrong_records[LONG]}")
    assert look(demo).base_rate == before.base_rate
    core.desk.mark_record_wrong(demo, before, "still no")
    assert look(demo).base_rate is None
