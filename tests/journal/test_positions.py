"""A position is one account and one share, from flat to flat."""

import csv
import io
import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

import core
from core.trade_table.table import TradeTable
from core.trading import joined_lots
from core.upkeep import repairs
from tests.tradebook.files import ZERODHA, brought, file, row, trades

ADDED_TO = (row(4, "buy", 10, 100), row(5, "buy", 10, 90), row(6, "sell", 15, 95), row(7, "sell", 5, 80))


def positions(workspace):
    return [(each.status, len(each.trades), each.gross) for each in core.list_positions(workspace, "broker")]


def lessons(workspace, status="active"):
    return [each for each in core.list_memories(workspace) if (each.kind, each.status) == ("outcome", status)]


def contract(name, *fill, **when):
    return row(*fill, symbol=name, **when).replace("NSE,EQ,EQ", "NSE,FO,")


def without_times(*rows):
    return file(*(each.rpartition(",")[0] for each in rows), header=ZERODHA.rpartition(",")[0])


def test_a_position_runs_from_flat_to_flat_and_an_open_one_is_valued_at_its_last_fill(workspace):
    brought(workspace, *ADDED_TO, row(11, "buy", 10, 70), row(12, "buy", 10, 60))
    assert positions(workspace) == [("closed", 2, -75), ("open", 2, -100)]
    figures = core.read_journal(workspace, "broker").figures
    assert (figures.count, figures.gross, figures.days_held) == (1, -75, 4)


def test_a_sale_to_zero_and_a_purchase_later_that_day_are_two_positions(workspace):
    again = row(5, "sell", 10, 110, time="10:00"), row(5, "buy", 10, 105, time="14:00")
    brought(workspace, row(4, "buy", 10, 100), *again, row(6, "sell", 10, 120))
    assert positions(workspace) == [("closed", 1, 100), ("closed", 1, 150)]
    assert {trade.side for trade in trades(workspace)} == {"long"}


def test_selling_some_and_buying_it_back_stays_within_the_position(workspace):
    back = row(5, "sell", 4, 110, time="10:00"), row(5, "buy", 4, 105, time="14:00")
    brought(workspace, row(4, "buy", 10, 100), *back, row(6, "sell", 10, 120))
    assert positions(workspace) == [("closed", 2, 220)]


@pytest.mark.parametrize(("as_file", "grosses"), [(file, [10, -20]), (without_times, [-10])])
def test_a_days_round_trips_are_told_apart_by_their_times(workspace, as_file, grosses):
    fills = [("buy", 100, "09:30"), ("sell", 101, "10:00"), ("buy", 103, "11:00"), ("sell", 101, "12:00")]
    brought(workspace, as_file(*(row(4, side, 10, price, time=time) for side, price, time in fills)))
    assert [gross for *_, gross in positions(workspace)] == grosses


def test_legs_opened_together_are_one_position_and_a_later_option_is_another(workspace):
    low, high, call = "NIFTY24MAR21800PE", "NIFTY24MAR22000PE", "NIFTY24MAR22500CE"
    brought(
        workspace,
        *(contract(low, 4, "buy", 50, 60), contract(high, 4, "sell", 50, 110, time="10:01")),
        *(contract(call, 4, "buy", 50, 30, time="13:00"), contract(call, 5, "sell", 50, 20)),
        *(contract(high, 6, "buy", 50, 40), contract(low, 6, "sell", 50, 20, time="10:01")),
    )
    assert positions(workspace) == [("closed", 2, 1500), ("closed", 1, -500)]
    assert sum("21800 PE and 1 other leg" in lesson.text for lesson in lessons(workspace)) == 1


def test_a_rolled_future_is_one_position(workspace):
    near, far = "NIFTY24MARFUT", "NIFTY24APRFUT"
    brought(
        workspace,
        *(contract(near, 4, "buy", 50, 22000), contract(near, 26, "sell", 50, 21900)),
        *(contract(far, 26, "buy", 50, 22000, time="10:02"), contract(far, 27, "sell", 50, 22300)),
        *(contract(far, 27, "buy", 50, 22400, time="14:00"), contract(far, 28, "sell", 50, 22410)),
    )
    assert positions(workspace) == [("closed", 2, 10_000), ("closed", 1, 500)]


def test_a_position_has_one_lesson_once_it_closes_with_every_lots_note(workspace):
    brought(workspace, *ADDED_TO[:3])
    assert lessons(workspace) == []
    brought(workspace, *ADDED_TO)
    first, second = trades(workspace)
    core.paper.set_note(workspace, second.id, "Bought more in hope")
    [lesson] = lessons(workspace)
    assert lesson == core.lesson_of(workspace, first.id) == core.lesson_of(workspace, second.id)
    assert "Bought more in hope" in lesson.text
    assert core.memory.own_words.like(workspace.store, None, "bought more in hope", date.max).memories == (lesson,)
    assert "in 2 parts from 4 Mar 2024, averaging 95.00" in lesson.text


def test_a_mark_follows_a_lesson_into_the_position_that_earlier_fills_make(workspace):
    brought(workspace, row(5, "buy", 10, 90), row(6, "sell", 10, 95))
    core.mark_wrong(workspace, lessons(workspace)[0].id, "It was my brother's")
    brought(workspace, row(4, "buy", 10, 100), row(7, "sell", 10, 80))
    [lesson] = lessons(workspace, "wrong")
    assert (lessons(workspace), lesson.known_on) == ([], date(2024, 3, 7))
    assert [each.reason for each in core.memory.corrections.history(workspace.store, lesson)] == ["It was my brother's"]


def test_an_earlier_releases_lot_lessons_become_one_with_their_marks_and_notes(workspace):
    brought(workspace, *ADDED_TO)
    store, second = workspace.store, trades(workspace)[1]
    second = core.paper.set_note(workspace, second.id, "Bought more in hope")
    with store.write():
        core.memory.lessons.write(store, second, None)
        store.run("UPDATE fills SET time = NULL")
        store.set_meta("repair positions", "due")
    core.mark_wrong(workspace, core.memory.records.lesson_of(store, second.id).id, "Not mine")
    repairs.run_due(workspace)
    [lesson] = lessons(workspace, "wrong")
    assert (lessons(workspace), "Bought more in hope" in lesson.text) == ([], True)
    assert all(fill.time for trade in trades(workspace) for fill in trade.fills)


def test_a_period_has_one_result_by_the_day_of_each_sale(workspace):
    brought(workspace, row(4, "buy", 100, 100), row(20, "sell", 30, 105), row(date(2024, 4, 9), "sell", 70, 96))
    journal = core.read_journal(workspace, "broker")
    years, months = (list(journal.by(grouping, None).values()) for grouping in ("financial_year", "month"))
    assert [(each.gross, each.count) for each in years] == [(150, 0), (-280, 1)]
    assert [each.net for each in months] == journal.daily.tolist()
    march = core.read_journal(workspace, "broker", last=date(2024, 3, 31))
    assert (march.figures, march.realised.net) == (None, months[0].net)
    april = core.read_journal(workspace, "broker", first=date(2024, 4, 1))
    week = core.journal.read_review(workspace, "broker", date(2024, 4, 9))
    assert april.figures.net == april.by("instrument")["ACME"].net == week.figures.net == months[1].net
    for question, made in (("How much did I make in April 2024?", months[1]), ("Which month was my best?", months[0])):
        assert core.formats.gain(made.net) in core.ask(workspace, question, "broker").lines[0]


def test_a_share_in_doubt_is_in_no_figure_or_lesson_and_the_advisor_says_so(workspace):
    split = row(4, "buy", 10, 1000, "HALF"), row(20, "sell", 20, 505, "HALF"), row(21, "buy", 5, 500, "HALF")
    brought(workspace, *ADDED_TO, *split)
    journal = core.read_journal(workspace, "broker")
    assert (journal.figures.count, journal.realised.gross, len(lessons(workspace))) == (1, -75, 1)
    assert {each.net for each in core.list_positions(workspace, "broker") if each.symbol == "HALF"} == {None}
    assert "That leaves out HALF" in " ".join(core.ask(workspace, "How much have I made?", "broker").lines)


def test_the_export_has_a_row_a_position(workspace):
    brought(workspace, *ADDED_TO)
    [only] = csv.DictReader(io.StringIO(core.export_csv(workspace, "broker").decode("utf-8-sig")))
    assert (only["lots"], only["quantity"], only["entry_price"], only["gross_pnl"]) == ("1, 2", "20", "95.00", "-75.00")


def _random_fills(seed):
    """Rows in time order, and what each run from flat to flat took in, less what it paid."""
    chance, rows, made = random.Random(seed), [], []
    for symbol, minute in (("ACME", 10), ("BOLT", 20)):
        held, cash = 0, Decimal(0)
        for turn in range(36):
            day, time = date(2024, 3, 4) + timedelta(days=7 * (turn // 3)), f"{10 + turn % 3}:{minute}"
            price = Decimal(chance.randint(9500, 10500)) / 100
            sells = held and (turn == 35 or chance.random() < 0.55)
            if turn == 35 and not sells:
                break
            count = (
                (held if turn == 35 else chance.choice([held, chance.randint(1, held)]))
                if sells
                else chance.randint(1, 30)
            )
            rows.append(row(day, "sell" if sells else "buy", count, price, symbol, f"{symbol}{turn}", time))
            held += -count if sells else count
            cash += price * (count if sells else -count)
            if not held:
                made.append((symbol, cash))
                cash = Decimal(0)
    return rows, made


@pytest.mark.parametrize("seed", range(8))
def test_positions_add_up_to_their_lots_from_files_in_any_order(workspace, seed):
    rows, made = _random_fills(seed)
    rows.sort(key=lambda each: each.rpartition(",")[2])
    days = sorted({each.split(",")[2] for each in rows})
    files = [[each for each in rows if each.split(",")[2] in days[at : at + 4]] for at in range(0, len(days), 4)]
    for some in random.Random(seed).sample(files, len(files)):
        brought(workspace, *some)
    found, lots = core.list_positions(workspace, "broker"), {trade.id: trade for trade in trades(workspace)}
    assert sorted((each.symbol, each.gross) for each in found) == sorted((symbol, float(cash)) for symbol, cash in made)
    assert sorted(number for each in found for number in each.trades) == sorted(lots)
    for each in found:
        assert each.net == float(sum(lots[number].realised for number in each.trades))
        parts = {name: amount or 0 for name, amount in each.parts.items()}
        assert round(parts["market"] + parts["pick"] + parts["handling"] - parts["charges"], 2) == each.net
    assert sorted(lesson.trade_id for lesson in lessons(workspace)) == sorted(each.id for each in found)
    table = TradeTable(workspace.store, "broker").rows
    for whole in map(joined_lots.joined, joined_lots.by_position(lots.values())):
        facts = table.loc[whole.id, ["net_pnl", "entered", "days_held"]].tolist()
        assert facts == [float(whole.realised), float(whole.invested), whole.days_held]


def test_a_book_whose_only_order_still_waits_has_no_positions(paper, workspace):
    paper.market((100, 101, 99, 100)).order()
    [order] = core.list_trades(workspace, "p")
    assert order.status == "pending"
    assert core.list_positions(workspace, "p") == []
