"""Rules of discipline bind on orders, changes and closes, by the book's own trades and as of its date."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

import core
from core.memory import rules
from core.paper import change_checks
from core.teaching import Limit, add_rule
from core.trade_table.table import TradeTable
from core.trading import chasing
from core.trading.tactics import Amendment
from tests.desks import LONG, QUIET, SHORT, STEEL, candles, stored

STOPPED = (100, 101, 94, 96)
DOWN = (98, 99, 96, 97)


def refused(paper, saying, **order):
    with pytest.raises(core.Refusal, match=saying):
        paper.order(**order)


def step(paper, days):
    core.advance(paper.workspace, "p", days)


def book_of(paper):
    return core.get_book(paper.workspace, "p")


@pytest.mark.parametrize("limit", Limit)
def test_every_kind_of_rule_can_be_added_and_reads_as_a_sentence(workspace, limit):
    said = core.teaching.typed_rule(workspace, limit, 2, when="close > open")
    rule = core.teaching.Rule.of(core.tell(workspace, said, as_rule=True).memory)
    assert (rule.limit, rule.amount) == (limit, 2 if limit.takes_amount else None)
    assert ("2" in str(rule)) == limit.takes_amount and str(rule).endswith(".")


@pytest.mark.parametrize(
    ("limit", "amount"),
    [
        ("days_off", 1.5),
        ("days_off", None),
        ("trades_a_week", 0),
        ("loss_day_percent", 101),
        ("not_before_results", -1),
    ],
)
def test_an_amount_that_makes_no_sense_is_refused(workspace, limit, amount):
    with pytest.raises(core.Refusal, match="above 0"):
        add_rule(workspace, Limit(limit), amount)


def test_days_off_are_the_trading_days_after_the_loss(paper):
    paper.market(STOPPED, QUIET, QUIET, QUIET).order()
    add_rule(paper.workspace, Limit.DAYS_OFF, 2)
    step(paper, 1)
    refused(paper, "closed ACME at a loss on 4 Mar 2024, so your next trade can enter on 7 Mar 2024")
    step(paper, 1)
    refused(paper, "To go ahead, override the rule")
    step(paper, 1)
    refused(paper, "7 Mar", entry_price=100)
    assert paper.order().status == "pending"


def test_a_win_a_voided_loss_and_another_books_loss_earn_no_days_off(paper):
    paper.market(STOPPED, QUIET).order()
    paper.order(stop=90, target=101)
    add_rule(paper.workspace, Limit.DAYS_OFF, 2)
    core.new_book(paper.workspace, "other", date(2024, 3, 4))
    step(paper, 1)
    refused(paper, "at a loss")
    assert paper.order(book="other").status == "pending"
    core.paper.void_trade(paper.workspace, 1)
    assert paper.order().status == "pending"


def test_an_override_passes_and_a_refusal_names_every_rule_broken(paper):
    paper.market(STOPPED, QUIET).order()
    step(paper, 1)
    first = add_rule(paper.workspace, Limit.DAYS_OFF, 1)
    second = add_rule(paper.workspace, Limit.QUANTITY, 5)
    refused(paper, f"{first.id}.*{second.id} allows 5.*To go ahead, override the rules")
    assert paper.order(override=True).status == "pending"


def test_trades_count_on_the_day_they_enter_and_a_cancelled_order_does_not(paper):
    paper.market(QUIET, QUIET)
    add_rule(paper.workspace, Limit.TRADES_A_DAY, 2)
    paper.order(1)
    core.cancel_order(paper.workspace, paper.order(2).id)
    paper.order(3)
    refused(paper, "2 trades entered or ordered on 4 Mar 2024, so the next can enter on 5 Mar 2024")
    step(paper, 1)
    refused(paper, "on 4 Mar 2024", entry_price=100)
    assert paper.order().status == "pending"


def test_a_weeks_trades_include_those_already_closed(paper):
    paper.market(STOPPED, *[QUIET] * 5).order()
    add_rule(paper.workspace, Limit.TRADES_A_WEEK, 2)
    step(paper, 1)
    paper.order()
    step(paper, 2)
    refused(paper, "in the week of 4 Mar 2024, so the next can enter on 11 Mar 2024")
    step(paper, 2)
    assert paper.order().status == "pending"


@pytest.mark.parametrize(
    ("period", "again", "days"), [("day", "5 Mar", 1), ("week", "11 Mar", 5), ("month", "1 Apr", 20)]
)
@pytest.mark.parametrize("unit", ["rupees", "percent"])
def test_a_loss_limit_binds_once_reached_and_until_its_period_ends(paper, period, again, days, unit):
    paper.market(STOPPED, *[QUIET] * 21).order(200)
    lost = -paper.advance().net_pnl
    limit = Limit(f"loss_{period}_{unit}")
    amount = lost if unit == "rupees" else lost / 1000
    beyond = add_rule(paper.workspace, limit, float(amount + Decimal("0.01")))
    core.cancel_order(paper.workspace, paper.order().id)
    core.teaching.delete_memories(paper.workspace, [beyond.id])
    add_rule(paper.workspace, limit, float(amount))
    if days > 1:
        step(paper, days - 1)
    refused(paper, f"You have lost {core.formats.rupees(lost)}.*order again on {again} 2024")
    step(paper, 1)
    assert paper.order().status == "pending"


def test_a_part_sale_counts_toward_a_loss_limit_and_an_open_loss_does_not(paper):
    paper.market(DOWN, (97, 98, 92, 93)).order(200, stop=80)
    add_rule(paper.workspace, Limit.LOSS_DAY_RUPEES, 400)
    step(paper, 2)
    core.cancel_order(paper.workspace, paper.order(stop=80).id)
    core.close_trade(paper.workspace, 1, quantity=100)
    refused(paper, "You have lost ₹5", stop=80)


def test_reward_to_risk_is_judged_as_the_ticket_shows_it(paper):
    paper.market(QUIET)
    add_rule(paper.workspace, Limit.REWARD_TO_RISK, 2)
    refused(paper, "This plan's is 1.9 to 1", target=109.5)
    refused(paper, "1.5 to 1", first_target=105, first_quantity=5)
    assert paper.order(target=109.95).status == paper.order(target=108, limit=99).status == "pending"


@pytest.mark.parametrize(
    ("day", "title", "symbol", "amount", "binds"),
    [
        (6, "Q4 results", "ACME", None, True),
        (7, "Financial Results/Dividend", "ACME", None, False),
        (1, "Results", "ACME", None, False),
        (6, "AGM", "ACME", None, False),
        (6, "Election results", None, None, False),
        (6, "Results", "OTHER", None, False),
        (6, "Results", "ACME", 1, False),
        (11, "Financial Results/Dividend", "ACME", 4, True),  # 8 March was a holiday
    ],
)
def test_only_the_instruments_own_coming_results_bar_it(paper, day, title, symbol, amount, binds):
    paper.market(QUIET)
    core.scan.add_event(paper.workspace, date(2024, 3, day), title, symbol)
    add_rule(paper.workspace, Limit.NOT_BEFORE_RESULTS, amount)
    if binds:
        refused(paper, f"ACME has results on {day} Mar 2024, so a trade in it can enter on {day + 1} Mar", hold=3)
    else:
        assert paper.order(hold=3).status == "pending"


def test_a_position_can_be_added_to_only_at_or_above_its_cost(paper):
    paper.market(QUIET, DOWN).order()
    stored(paper.workspace, "OTHER", candles([QUIET, QUIET, DOWN]))
    add_rule(paper.workspace, Limit.NO_AVERAGING, None)
    step(paper, 1)
    refused(paper, "At 98.00 your ACME long is down ₹20", limit=98)
    step(paper, 1)
    refused(paper, "At 97.00 your ACME long is down ₹30")
    assert paper.order(trigger=101).status == paper.order(symbol="OTHER").status == "pending"


@pytest.mark.parametrize(
    ("last", "atrs"),
    [
        ([QUIET, QUIET, (104, 104, 100, 100)], 2),
        ([(100, 102, 100, 101), (101, 103, 101, 102), (102, 105, 102, 105)], 2.5),
        ([QUIET, QUIET, (103, 103, 100, 103)], 1.5),
    ],
)
def test_a_gap_or_a_run_is_measured_in_the_atr_from_before_it(paper, last, atrs):
    paper.market(*[QUIET] * 20, *last, (120, 121, 119, 120))
    step(paper, 23)
    line = paper.workspace.timeline("ACME")
    assert chasing.atrs_run(line, LONG, book_of(paper).clock) == pytest.approx(atrs)
    assert chasing.atrs_run(line, SHORT, book_of(paper).clock) <= 0
    add_rule(paper.workspace, Limit.NO_CHASING, None)
    if atrs > chasing.TOO_FAR:
        refused(paper, f"ACME has just moved up {atrs:.1f} ATR")
    else:
        assert paper.order().status == "pending"


@pytest.mark.parametrize(("limit", "amount"), [(Limit.POSITIONS, 1), (Limit.LOTS, 1), (Limit.TRADES_A_DAY, 1)])
def test_a_rule_for_one_side_counts_only_that_side(paper, limit, amount):
    paper.market(QUIET, symbol="NIFTY50")
    add_rule(paper.workspace, limit, amount, side=SHORT)
    lot = paper.workspace.timeline("NIFTY50").instrument.lot(date(2024, 3, 1))
    short = {"symbol": "NIFTY50", "side": SHORT, "quantity": lot, "target": 90}
    paper.order(lot, symbol="NIFTY50")
    paper.order(stop=105, **short)
    refused(paper, "rule M-", stop=106, **short)
    assert paper.order(lot, stop=94, symbol="NIFTY50").status == "pending"


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"stop": Decimal(94)}, ["no_widening"]),
        ({"stop": Decimal(80), "hold": 11}, ["no_widening", "no_extending", "risk_rupees"]),
        ({"stop": Decimal(96), "hold": 9, "target": Decimal(101)}, []),
    ],
)
def test_a_change_breaks_the_rules_on_what_it_loosens(paper, change, broken):
    paper.market(QUIET).order()
    kinds = ("no_widening", "no_extending", "risk_rupees", "reward_to_risk", "trades_a_week")
    ids = {kind: add_rule(paper.workspace, Limit(kind), 100 if kind == "risk_rupees" else 1).id for kind in kinds}
    add_rule(paper.workspace, Limit.NO_WIDENING, None, side=SHORT)
    found = change_checks.broken_by_change(
        paper.workspace, book_of(paper), paper.advance(), Amendment(date.max, **change)
    )
    assert [breach.memory_id for breach in found] == [ids[kind] for kind in broken]


def test_closing_by_hand_breaks_the_rule_unless_the_plan_has_ended(paper):
    paper.market(QUIET).order()
    rule = add_rule(paper.workspace, Limit.NO_EARLY_EXIT, None)
    trade = paper.advance()
    found = change_checks.broken_by_close(paper.workspace, book_of(paper), trade)
    with pytest.raises(core.Refusal, match=f"{rule.id}.*stop at 95.00 or its target at 110.00.*9 more trading days"):
        rules.refuse(found, override=False)
    rules.refuse(found, override=True)
    assert change_checks.broken_by_close(paper.workspace, book_of(paper), trade, Decimal(110)) == []


def test_the_desk_and_the_scan_honour_a_rule_and_say_why(demo):
    seen = core.analyze(demo, STEEL, "practice")
    order = replace(core.recommended_ticket(demo, seen).order, quantity=1)
    core.place(demo, order, "practice")
    rule = add_rule(demo, Limit.TRADES_A_DAY, 1)
    seen = core.analyze(demo, STEEL, "practice")
    size = seen.hypothesis.size
    assert (seen.hypothesis.advised, size.quantity, size.rule) == (False, 0, rule.id)
    assert "You already have 1 trade entered or ordered" in size.reason
    assert [breach.memory_id for breach in core.desk.quote(demo, seen, order).concerns.breaches] == [rule.id]
    assert {row.ticket.size.rule for row in core.run_scan(demo, "practice").rows if not row.ticket.plan.obstacle} == {
        rule.id
    }


def test_the_tickets_size_follows_its_edited_target(demo):
    add_rule(demo, Limit.REWARD_TO_RISK, 3)
    seen = core.analyze(demo, STEEL, "practice")
    ticket = core.recommended_ticket(demo, seen)
    further = replace(ticket.order, target=ticket.plan.entry + ticket.plan.side.sign * 3 * ticket.plan.risk)
    assert ticket.size.quantity == 0 < core.desk.size_for(demo, seen, further).quantity


def test_a_books_sales_are_read_once_and_only_for_a_loss_limit(demo, monkeypatch):
    opened = []
    monkeypatch.setattr("core.paper.book_record.TradeTable", lambda *book: opened.append(book) or TradeTable(*book))
    core.run_scan(demo, "practice")
    assert opened == []
    add_rule(demo, Limit.LOSS_MONTH_PERCENT, 5)
    core.run_scan(demo, "practice")
    assert len(opened) == 1


def test_a_gap_over_the_limit_bars_a_trade_its_way_for_a_session(paper):
    paper.market((103, 104, 100, 100), QUIET)
    add_rule(paper.workspace, Limit.GAP_PERCENT, 2)
    step(paper, 1)
    refused(paper, r"ACME gapped up 3\.0%")
    step(paper, 1)
    assert paper.order().status == "pending"


def test_the_index_is_judged_on_the_books_date_and_not_with_too_few_closes(paper):
    stored(paper.workspace, "NIFTY50", candles([QUIET, DOWN, QUIET, (100, 111, 100, 110)]))
    paper.market(QUIET, QUIET, QUIET)
    add_rule(paper.workspace, Limit.INDEX_ABOVE, 2, side=LONG)
    assert paper.order().status == "pending"
    step(paper, 1)
    refused(paper, r"NIFTY50 closed at 97\.00, against an average of 98\.50")
    step(paper, 1)
    assert paper.order().status == "pending"


def test_every_kind_of_rule_has_a_record_with_a_name_of_its_own():
    assert len({limit.kind.name for limit in Limit}) == len(Limit)
