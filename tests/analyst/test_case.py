"""The case for and against: each point is placed by what it shows."""

from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest

import core
from core import formats
from core.analyst import prompt
from core.analyst.market_state import MarketState, market_on
from core.base.intervals import Estimate
from core.loop import decide
from core.market.index_and_vix import LARGE_SHARES, Backdrop, Closes
from core.memory.own_record import OwnRecord
from core.memory.recall import Recalled, Role
from core.memory.similar_trades import Edge
from core.ranks.record import Fifth
from core.ranks.stored import Driver
from core.technicals.regime import Trend
from tests.desks import LONG, SHORT, STEEL, cli_json, learn, take


def look(demo, **options):
    return core.analyze(demo, STEEL, "practice", **options)


def point_on(subject, hypothesis):
    return next((point for point in hypothesis.points if point.subject == subject), None)


def recalling(analysis, **changes):
    return decide(replace(analysis.brief, recall=replace(analysis.recall, **changes)))


@pytest.mark.parametrize(
    ("raw", "edge", "weight", "words"),
    [
        ((0.3, 0.1, 0.5), None, "for", "have made money (500 of them)"),
        ((0.3, -0.1, 0.7), None, "neither", "but it could be luck"),
        ((0.04, -0.1, 0.2), None, "neither", "about broken even"),
        ((-0.04, -0.2, 0.1), None, "neither", "That is no edge to trade on."),
        ((-0.3, -0.5, -0.1), None, "against", "have lost money (500 of them)"),
        ((0.3, 0.1, 0.5), (0.03, -0.05, 0.11), "neither", "on those days, which could be chance."),
        ((0.3, 0.1, 0.5), (-0.1, -0.15, -0.05), "against", "0.10\xa0R worse than any share"),
        ((0.0, -0.1, 0.1), (0.1, 0.05, 0.15), "for", "0.10\xa0R better than any share"),
    ],
)
def test_a_record_takes_a_side_only_beyond_chance_and_beyond_its_market(demo, raw, edge, weight, words):
    seen = look(demo)
    lead = Edge(range(500), Estimate(*edge, 30)) if edge else None
    rate = replace(seen.base_rate, members=range(500), mean_r=Estimate(*raw, 30), edge=lead)
    point = point_on("record", recalling(seen, base_rates={LONG: rate}))
    assert point.weight == weight and words in point.text


@pytest.mark.parametrize(
    ("trend", "breadth", "for_a_long", "for_a_short"),
    [
        (Trend.UP, (18, 25), "for", "against"),
        (Trend.UP, (9, 25), "neither", "neither"),
        (Trend.DOWN, None, "against", "for"),
        (Trend.SIDEWAYS, (20, 25), "neither", "neither"),
    ],
)
def test_the_market_takes_a_side_where_trend_and_breadth_agree(demo, trend, breadth, for_a_long, for_a_short):
    for side, weight in ((LONG, for_a_long), (SHORT, for_a_short)):
        seen = look(demo, side=side)
        idea = decide(replace(seen.brief, market=MarketState("NIFTY", trend, breadth)))
        assert (point_on("market", idea).weight, idea.advised) == (weight, seen.hypothesis.advised)


def test_a_sharp_week_with_no_trend_is_not_called_sideways(demo):
    idea = decide(replace(look(demo).brief, market=MarketState("NIFTY", Trend.SIDEWAYS, None, 0.058)))
    assert point_on("market", idea).text == "NIFTY has no clear trend (up 5.8% in five days)."


def test_with_no_setup_it_says_where_the_share_stands(demo):
    brief = look(demo).brief
    close = core.candles(demo, STEEL).set_index("date")["close"][: str(brief.snapshot.day)]
    apart = abs(close.iloc[-1] / close.tail(50).mean() - 1)
    idea = decide(replace(brief, snapshot=replace(brief.snapshot, holding=()), asked=LONG))
    assert point_on("setup", idea).text.startswith(f"No long setup today. It is {apart:.1%} ")


def test_the_market_is_read_as_of_its_day_and_not_from_old_prices():
    days = np.arange("2024-01-01", "2024-07-19", dtype="datetime64[D]")
    up_then_down = 1000.0 - np.abs(np.arange(200) - 100)
    shares = {
        name: Closes(days, up_then_down if at < 4 else 1 / up_then_down) for at, name in enumerate(LARGE_SHARES[:6])
    }
    backdrop = Backdrop({"NIFTY50": Closes(days, up_then_down), **shares})
    assert market_on(backdrop, days[100].item()) == MarketState("NIFTY", Trend.UP, (4, 6), pytest.approx(5 / 995))
    assert market_on(backdrop, days[199].item()) == MarketState("NIFTY", Trend.DOWN, (2, 6), pytest.approx(-5 / 906))
    assert market_on(backdrop, days[30].item()) is None and market_on(backdrop, date(2024, 8, 1)) is None


def test_a_stop_out_this_week_comes_first_and_then_passes(demo):
    close = float(look(demo).snapshot.close)
    order = core.place(demo, core.Order(STEEL, LONG, 5, round(close * 0.99), None, 60), "practice").trade
    while (trade := core.get_trade(demo, order.id)).is_working:
        core.advance(demo, "practice")
    assert trade.exit_reason in ("stop", "gap_stop")
    lesson, first = core.lesson_of(demo, trade.id), look(demo).hypothesis.points[0]
    lost = formats.rupees(-trade.net_pnl)
    assert first.text == f"{STEEL} stopped you out on {formats.day(trade.exit.day)}, and you lost {lost} [{lesson.id}]."
    assert point_on("recent_loss", look(demo, memory=False).hypothesis) is None
    assert point_on("recent_loss", core.analyze(demo, STEEL, as_of=trade.decided_on).hypothesis) is None
    core.advance(demo, "practice", 5)
    assert point_on("recent_loss", look(demo).hypothesis) is None


def test_the_traders_record_in_a_share_adds_up_and_leaves_out_what_is_marked_wrong(demo):
    lessons = [learn(demo) for _ in range(3)]
    core.mark_wrong(demo, lessons[0].id, "a slip")
    nets = [core.get_trade(demo, lesson.trade_id).net_pnl for lesson in lessons[1:]]
    seen = look(demo)
    record = seen.recall.own_here
    assert (record.count, record.won, record.net) == (2, sum(net > 0 for net in nets), pytest.approx(float(sum(nets))))
    point = point_on("own_share", seen.hypothesis) or point_on("own_setup", seen.hypothesis)
    assert point.weight == "neither" and f"in {STEEL}" in point.text and formats.rupees(abs(sum(nets))) in point.text


@pytest.mark.parametrize(
    ("count", "high", "weight"), [(4, -0.01, "neither"), (12, 0.01, "neither"), (12, -0.01, "against")]
)
def test_the_traders_own_losses_count_against_only_beyond_chance(demo, count, high, weight):
    record = OwnRecord(frozenset(range(count)), 1, -9000, Estimate(-0.02, -0.04, high, 4))
    point = point_on("own_share", recalling(look(demo), own_here=record))
    assert (point.weight, point.text) == (weight, f"Your {count} trades in {STEEL} lost ₹9,000; 1 won.")


def test_a_rule_that_leaves_no_size_is_the_case_against(demo):
    take(demo), core.advance(demo, "practice")
    idea = look(demo).hypothesis
    assert not idea.advised and point_on("rule", idea).weight == "against"


def test_the_json_keeps_its_lines_of_evidence_beside_the_points(demo):
    idea = cli_json("--profile", "demo", "analyze", STEEL, "--book", "practice")["hypothesis"]
    first = idea["points"][0]
    assert (first["subject"], first["weight"], idea["evidence"][0]) == ("setup", "for", f"For: {first['text']}")


def test_on_a_whole_market_a_shares_own_models_decide_nothing(market):
    seen = core.analyze(market, core.symbols(market)[-1], "p")
    wild = decide(replace(seen.brief, forecast=replace(seen.forecast, variance=1.0)))
    assert seen.forecast.is_fitted and wild.plan == seen.hypothesis.plan and wild.plan.style != "wide"


@pytest.mark.parametrize(
    ("led", "weight", "ending"),
    [
        ((0.54, 0.52, 0.56), "for", "54% of weeks."),
        ((0.54, 0.49, 0.59), "neither", "54% of weeks, which could be chance."),
        ((0.51, 0.505, 0.515), "neither", "51% of weeks."),
        ((0.46, 0.44, 0.48), "against", "46% of weeks."),
    ],
)
def test_the_rank_is_placed_by_its_fifths_record_and_moves_no_verdict(demo, led, weight, ending):
    seen = look(demo)
    drivers = Driver("it fell today", lifts=False), Driver("it is calmer than most", lifts=True)
    fifth = Fifth("best", Estimate(*led, 24), Estimate(0, -1, 1, 24))
    brief = replace(seen.brief, rank=SimpleNamespace(rank=90, among=101, drivers=drivers, record=fifth))
    idea = decide(brief)
    point = point_on("rank", idea)
    assert point.text.startswith("The model ranks it 11th of 101 shares: it is calmer than most, though it fell today.")
    assert point.weight == weight and point.text.endswith(ending) and point_on("rank", seen.hypothesis) is None
    assert replace(idea, points=()) == replace(seen.hypothesis, points=())
    assert prompt.told(brief) == prompt.told(seen.brief)


def test_a_last_trade_is_called_like_this_only_on_a_day_with_a_setup(demo):
    lesson, brief = learn(demo), look(demo).brief
    remembered = replace(brief.recall, memories=(Recalled(lesson, Role.LAST_LIKE_THIS, ("journal",)),), last_here=None)
    breakout = core.setups.get_setup(demo, "breakout")

    def said(*holding):
        today = replace(brief, snapshot=replace(brief.snapshot, holding=holding), recall=remembered, asked=LONG)
        return " ".join(decide(today).evidence)

    assert "Your last trade like this" in said(breakout)
    assert "Your last trade in a similar market" in said()
