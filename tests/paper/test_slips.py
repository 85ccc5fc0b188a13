"""People slip: any entry can be corrected or voided, and no typed word is lost."""

import csv
import io
from datetime import date

import pytest

import core
from tests.desks import LONG, QUIET, STEEL, cli, cli_json, take
from tests.refusals import refused

UP, STOPPED = (104, 106, 103, 105), (100, 101, 90, 99)


def exported(workspace, book="p"):
    return list(csv.DictReader(io.StringIO(core.export_csv(workspace, book).decode("utf-8-sig"))))


def test_a_wrong_quantity_is_corrected_with_a_record_and_the_lesson_follows(paper, workspace):
    paper.market(QUIET, STOPPED).order(quantity=100)
    wrong = paper.advance(2)
    right = cli_json("trade", "correct", 1, "--quantity", 10, "--reason", "a zero too many")
    assert (wrong.gross_pnl, right["gross_pnl"], right["exit_reason"]) == (-500, -50, "stop")
    assert paper.funds().free_cash == 100_000 + core.get_trade(workspace, 1).net_pnl
    assert f"₹{-round(right['net_pnl'])}" in core.lesson_of(workspace, 1).text
    [change] = cli_json("trade", "history", 1)
    assert (change["kind"], change["reason"], change["other"]["quantity"]) == ("corrected", "a zero too many", 100)


def test_an_entry_moved_to_an_earlier_day_meets_the_candles_since(paper, workspace):
    paper.market(STOPPED, QUIET)
    core.advance(workspace, "p", 2)
    paper.order(entry_price=100)
    corrected = core.paper.correct_trade(workspace, 1, None, days=[date(2024, 3, 1)])
    assert (corrected.exit_reason, corrected.exit.day) == ("stop", date(2024, 3, 4))


def test_a_sale_of_too_many_is_corrected_and_its_lesson_withdrawn(paper, workspace):
    paper.market(QUIET, UP, STOPPED).order()
    paper.advance(2)
    core.close_trade(workspace, 1)
    assert core.paper.correct_trade(workspace, 1, quantities=[None, 4]).remaining == 6
    assert core.lesson_of(workspace, 1).status == "withdrawn" and core.read_journal(workspace, "p").figures is None
    assert paper.advance().gross_pnl == 4 * 5 - 6 * 5
    lesson = core.lesson_of(workspace, 1)
    assert (lesson.status, lesson.known_on) == ("active", date(2024, 3, 6))


@pytest.mark.parametrize("days", [0, 1, 2], ids=["pending", "open", "closed"])
def test_a_correction_that_the_cash_does_not_cover_changes_nothing(paper, workspace, days):
    paper.market(QUIET, STOPPED).order()
    before = paper.advance(days) if days else core.get_trade(workspace, 1)
    with refused("no_cash"):
        core.paper.correct_trade(workspace, 1, quantities=[5000])
    assert core.get_trade(workspace, 1) == before


def test_a_voided_trade_takes_its_money_its_lesson_and_its_decision_with_it(demo):
    cash = core.funds(demo, core.get_book(demo, "practice")).free_cash
    trade = core.orders.advance_and_close(demo, take(demo).id, note="my words")
    voided = core.paper.void_trade(demo, trade.id, "wrong book")
    assert (voided.status, voided.note, voided.fills) == ("cancelled", "my words", [])
    assert core.funds(demo, core.get_book(demo, "practice")).free_cash == cash
    assert not core.list_memories(demo, core.MemoryFilter(replayed=False, symbol=STEEL, kind=core.MemoryKind.DECISION))
    assert core.lesson_of(demo, trade.id).status == "withdrawn" and core.diagnose("demo")[0].status == "ok"
    assert core.paper.changes_to(demo, voided)[0].other == trade
    assert "was voided" in cli("--profile", "demo", "trade", "void", trade.id).stderr


def test_the_days_dp_passes_to_the_trade_that_remains(paper, workspace):
    paper.market(QUIET, STOPPED).order()
    paper.order(quantity=5)
    assert paper.advance(2).charges.dp == 0
    core.paper.void_trade(workspace, 1)
    assert core.get_trade(workspace, 2).charges.dp > 0


def test_both_reasons_and_both_notes_of_a_close_in_parts_are_kept(paper, workspace):
    paper.market(QUIET, UP).order()
    paper.advance()
    core.close_trade(workspace, 1, quantity=4, reason="nervous", note="first note")
    paper.advance()
    core.close_trade(workspace, 1, reason="results tomorrow", note="second note")
    text = core.lesson_of(workspace, 1).text
    assert all(words in text for words in ("nervous", "results tomorrow", "first note", "second note"))


def test_both_reasons_for_one_skip_or_one_order_are_kept(demo):
    seen = core.analyze(demo, STEEL, "practice")
    first, second = core.skip(demo, seen, "tired"), core.skip(demo, seen, "too extended")
    assert first.id == second.id and "tired" in second.text and "too extended" in second.text
    for reason in ("liked it", "and the volume"):
        placed = core.place(demo, core.Order(STEEL, LONG, 5, 1000, 2000, reason=reason), "practice")
    assert (placed.is_new, placed.trade.note) == (False, "and the volume")


def test_a_lesson_gives_the_first_plan_and_then_each_change(paper, workspace):
    paper.market(QUIET, UP).order()
    paper.advance()
    core.amend_trade(workspace, 1, stop=98, target=105, hold=30)
    paper.advance()
    text = core.lesson_of(workspace, 1).text
    assert "110.00 before 95.00, within 10 days" in text
    assert "from 95.00 to 98.00 and moving the target from 110.00 to 105.00 and extending the holding time" in text


def test_a_part_sale_is_realised_on_its_day(paper, workspace):
    paper.market(QUIET, UP, STOPPED).order(quantity=100)
    paper.advance(2)
    trade = core.close_trade(workspace, 1, quantity=90)
    charges = float(trade.exits[0].charges.total) + round(float(trade.entry.charges.total) * 0.9, 2)
    realised = cli_json("journal", "--book", "p")["realised"]
    assert (realised["gross"], realised["charges"], realised["net"]) == pytest.approx((450, charges, 450 - charges))
    [row] = exported(workspace)
    assert (row["quantity_open"], row["realised_gross"], float(row["realised_net"])) == (
        "10",
        "450.00",
        realised["net"],
    )
    closed = paper.advance()
    journal = core.read_journal(workspace, "p")
    assert journal.daily.index.day.tolist() == [5, 6] and journal.daily.iloc[0] == realised["net"]
    assert journal.realised.net == journal.figures.net == float(closed.net_pnl)
    assert cli_json("journal", "--book", "p", "--from", "2024-03-06")["realised"]["gross"] == -50


def test_the_export_calls_a_day_trade_intraday_and_counts_days_past_the_candles(paper, workspace):
    paper.market(QUIET)
    for first, last in ((date(2024, 3, 1), date(2024, 3, 1)), (date(2024, 3, 4), date(2024, 3, 12))):
        core.tradebook.add_past_trade(workspace, core.tradebook.PastTrade("ACME", LONG, 5, first, 100, last, 101))
    rows = [(row["product"], row["days_held"]) for row in exported(workspace, "live")]
    assert rows == [("intraday", "1"), ("delivery", "6")]  # 8 March was a holiday


def test_an_ex_date_in_the_year_one_is_refused(paper):
    paper.market(QUIET)
    for option in (["--dividend", "2"], ["--ratio", "2"]):
        assert "year must be from" in cli("adjust", "ACME", "0001-01-01", *option).stderr


def test_a_step_tells_only_what_is_new(paper):
    paper.market(QUIET, QUIET, STOPPED).order()
    entered, quiet, stopped = (cli("book", "advance", "p").stdout for _ in range(3))
    assert "in at 100.00" in entered and "ACME" not in quiet and "95.00" in stopped
