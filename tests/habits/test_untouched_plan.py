"""Charges are 0.1% a side in STT, ₹15 of DP a selling day, and a few rupees more."""

from datetime import date
from decimal import Decimal

import pytest

import core
from core.trading import handling_rows
from tests.desks import QUIET, SHORT, as_file, candles

FALLS = [QUIET, (99, 99, 94, 96), (95, 95, 89, 90)]


def handling(paper, trade_id=1):
    return handling_rows.of(paper.workspace.store, trade_id)


def lesson(paper, trade_id=1):
    return core.lesson_of(paper.workspace, trade_id).text


def untouched_twin(paper, **order):
    """The same order in another book, left alone to the end of the candles."""
    core.new_book(paper.workspace, "twin", date(2024, 3, 1), 100_000)
    trade = paper.order(book="twin", **order)
    while core.get_trade(paper.workspace, trade.id).is_working:
        core.advance(paper.workspace, "twin")
    return core.get_trade(paper.workspace, trade.id)


def test_a_widened_stop_costs_what_the_first_stop_would_have_kept(paper, workspace):
    paper.market(*FALLS).order(quantity=100)
    core.amend_trade(workspace, paper.advance().id, stop=90, reason="giving it room")
    trade = paper.advance(2)
    cost = untouched_twin(paper, quantity=100).net_pnl - trade.net_pnl
    assert handling(paper).price.cost == cost and round(cost) == 499  # 5 a share, less the charges on 500
    first, plan, change, often, words, *_ = lesson(paper).split("\n")
    assert first == "You lost ₹1,038 on ACME (\N{MINUS SIGN}2.08\N{NO-BREAK SPACE}R) in 3 days: stop hit."
    assert plan == "You left the plan. Left alone, it would have lost ₹539 (stop hit on 5 Mar 2024)."
    assert change == "Widening the stop from 95.00 to 90.00 on 4 Mar 2024 cost ₹499."
    assert (often, words) == (
        "That is the first time you have widened a stop.",
        "Your reason for a change: giving it room",
    )
    assert "luck" not in lesson(paper)


def test_a_change_can_be_a_saving(paper, workspace):
    paper.market(QUIET, (99, 99, 94, 96), (100, 111, 100, 110)).order(quantity=100)
    core.amend_trade(workspace, paper.advance().id, stop=90)
    paper.advance(2)
    assert round(handling(paper).price.cost) == -1499 and "saved ₹1,499." in lesson(paper)


def test_an_early_exit_has_no_price_until_candles_end_the_plan_and_is_known_only_from_then(paper, workspace):
    paper.market((100, 103, 99, 102), QUIET, (105, 111, 104, 110), QUIET).order(quantity=100)
    core.close_trade(workspace, paper.advance().id)
    at_exit = lesson(paper)
    assert "cost is not known yet" in at_exit and "That is the first time you have closed a trade early." in at_exit
    paper.advance()
    assert lesson(paper) == at_exit and core.journal.read_habits(workspace, "p").habits[0].habit.priced == 0
    paper.advance()
    # The exit on the day of the entry was billed as intraday, which is ₹28 cheaper.
    assert "would have made ₹960 (target reached on 6 Mar 2024)" in lesson(paper) and "cost ₹771." in lesson(paper)
    for day, text in ((5, at_exit), (6, lesson(paper))):
        listed = core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.OUTCOME, known_by=date(2024, 3, day)))
        assert [memory.text for memory in listed] == [text]


def test_the_prices_of_several_changes_add_up_to_the_whole(paper, workspace):
    rows = [QUIET, (99, 99, 94, 96), (96, 97, 92, 93), (93, 93, 91, 92), (92, 92, 85, 86)]
    paper.market(*rows).order(quantity=100)
    core.amend_trade(workspace, paper.advance().id, stop=90)
    core.close_trade(workspace, paper.advance().id, quantity=40)
    core.close_trade(workspace, paper.advance().id)
    trade = paper.advance(2)
    found = handling(paper)
    assert [round(each.price.cost, -1) for each in found.interventions] == [
        500,
        -220,
        -180,
    ]
    assert sum(each.price.cost for each in found.interventions) == found.price.cost
    assert found.price.cost == untouched_twin(paper, quantity=100).net_pnl - trade.net_pnl
    assert found.acts == ["widened_stop"]  # it was closed after its plan would have been, so not early


@pytest.mark.parametrize(
    ("changes", "acts"),
    [
        ([{"stop": 97}], []),
        ([{"stop": 90}, {"stop": 95}], None),
        ([{"hold": 20}], ["overstayed"]),
        ([{"hold": 5, "target": 120}], []),
        ([{"stop": 94, "hold": 11}], ["widened_stop", "overstayed"]),
    ],
)
def test_what_an_evenings_changes_amount_to(paper, workspace, changes, acts):
    paper.market(QUIET, QUIET).order()
    paper.advance()
    for change in changes:
        core.amend_trade(workspace, 1, **change)
    assert (handling(paper).acts if handling(paper).interventions else None) == acts


def test_moving_a_trailed_stop_back_is_widening_though_it_stays_above_the_first(paper, workspace):
    paper.market((100, 107, 99, 106), (106, 107, 105, 106)).order(break_even_r=1)
    assert paper.advance().stop == 100
    core.amend_trade(workspace, 1, stop=97)
    assert handling(paper).interventions[0].words == "Widening the stop from 100.00 to 97.00"


def test_a_shorts_stop_is_widened_upward(paper, workspace):
    paper.market(QUIET, QUIET, symbol="NIFTY50", capital=1_000_000)
    lot = core.orders.lot_of(workspace, paper.order(symbol="NIFTY50", side=SHORT, stop=105, target=90, quantity=50))
    core.amend_trade(workspace, paper.advance().id, stop=108)
    assert (lot, handling(paper).acts) == (50, ["widened_stop"])


@pytest.mark.parametrize(("price", "acts"), [(95, None), (94.8, None), (92, ["overstayed"]), (99, ["early_exit"])])
def test_an_exit_reported_before_its_candle_is_judged_by_where_it_lies(workspace, clock, price, acts):
    core.import_files(workspace, [as_file(candles([QUIET] * 2, first="2026-02-27"))])
    trade = core.place(workspace, core.Order("ACME", core.Side.LONG, 100, 95, 110, entry_price=100)).trade
    clock.set("2026-03-04 12:00")
    core.close_trade(workspace, trade.id, price=price)
    clock.set("2026-03-04 17:00")
    core.import_files(workspace, [as_file(candles([(100, 100, 91, 93)], first="2026-03-04"))])
    found = handling_rows.of(workspace.store, trade.id)
    assert (found.acts if found.interventions else None) == acts
    if acts:
        assert found.price.cost == pytest.approx(Decimal(95 - price) * 100, abs=2)


def test_a_past_trade_that_stayed_past_its_stop_is_priced_against_that_stop(paper, workspace):
    paper.market(*FALLS)
    core.advance(workspace, "p", 3)
    past = core.tradebook.PastTrade("ACME", core.Side.LONG, 100, date(2024, 3, 4), 100, date(2024, 3, 6), 90, stop=95)
    found = handling(paper, core.tradebook.add_past_trade(workspace, past, "p").id)
    assert (found.acts, round(found.price.cost), found.plan.day) == (["overstayed"], 499, date(2024, 3, 5))


def test_a_price_follows_its_candles_and_a_count_its_trades(paper, workspace):
    paper.market((100, 103, 99, 102), (100, 103, 99, 102), (105, 111, 104, 110))
    for _ in range(2):
        paper.order(quantity=100)
        core.close_trade(workspace, paper.advance().id)
    paper.advance()
    assert "second time" in lesson(paper, 2) and "target reached" in lesson(paper, 2)
    core.paper.void_trade(workspace, 1)
    core.import_files(
        workspace, [as_file(candles([(99, 99, 94, 96)], first="2024-03-06"))], on_conflict=core.OnConflict.REPLACE
    )
    assert "first time" in lesson(paper, 2) and "(stop hit on 6 Mar 2024)" in lesson(paper, 2)
