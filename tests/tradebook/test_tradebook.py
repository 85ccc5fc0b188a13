import io
import random
from contextlib import suppress
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

import core
from tests.desks import QUIET, candles, cli, cli_json, made_up, stored
from tests.tradebook.files import asked, brought, file, reasons, row, summary


@pytest.fixture(autouse=True)
def prices(workspace):
    for symbol in ("ACME", "RELIANCE", "NIFTY50"):
        stored(workspace, symbol, candles([(100, 112, 90, 100)] * 15))


def test_fills_are_matched_first_in_first_out_and_one_order_is_one_trade(workspace):
    first = row(4, "buy", 6, 100, order=7), row(4, "buy", 4, 101.25, order=7, time="10:01")
    rows = *first, row(5, "buy", 10, 104), row(6, "sell", 15, 110)
    tally = brought(workspace, *reversed(rows))
    assert summary(workspace) == [("long", 10, 0, 95), ("long", 10, 5, None)]
    assert (tally.fills, tally.round_trips, tally.still_open) == (4, 0, 1)
    closed, held = core.list_trades(workspace, "broker")
    assert (closed.r, closed.charges.dp + held.charges.dp) == (None, Decimal("15.93"))
    assert core.list_memories(workspace) == []  # until the position closes
    funds = core.funds(workspace, core.get_book(workspace, "broker"))
    assert (
        funds.equity
        == core.get_book(workspace, "broker").capital + 95 + 30 - 20 - closed.charges.total - held.charges.total
    )
    assert core.read_journal(workspace, "broker").curve["equity"].iloc[-1] == float(funds.equity)


def test_importing_twice_adds_nothing_and_a_later_file_closes_what_was_open(workspace):
    rows = row(4, "buy", 10, 100), row(5, "sell", 4, 105)
    brought(workspace, *rows)
    before, again = core.list_trades(workspace, "broker"), brought(workspace, *rows)
    assert (again.fills, again.repeats, core.list_trades(workspace, "broker")) == (0, 2, before)
    brought(workspace, rows[1], row(7, "sell", 6, 95))
    assert summary(workspace) == [("long", 10, 0, -10)] and core.teaching.count_memories(workspace) == 1


def test_an_earlier_file_matches_the_sales_anew_and_rewrites_the_old_lesson(workspace):
    tally = brought(workspace, row(6, "buy", 10, 104), row(7, "sell", 10, 110), row(8, "sell", 10, 108))
    assert reasons(tally) == {4: "it is a sale with no purchase before it"}
    core.paper.set_note(workspace, 1, "mine")
    tally = brought(workspace, row(4, "buy", 10, 100))
    assert (summary(workspace), tally.rematched) == ([("long", 10, 0, 40), ("long", 10, 0, 100)], 1)
    assert core.get_trade(workspace, 1).note == "mine" and core.get_memory(workspace, "M-1").status == "withdrawn"
    lesson = core.lesson_of(workspace, 1)
    assert ("at 108.00" in lesson.text, "mine" in lesson.text, lesson.provenance) == (True, True, "imported")


def test_shares_can_be_short_within_a_day_and_futures_for_longer(workspace):
    day_trade = row(4, "sell", 12, 105), row(4, "buy", 10, 101, time="14:00")
    future = row(5, "sell", 50, 104, "NIFTY24MARFUT"), row(7, "buy", 50, 100, "NIFTY24MARFUT")
    tally = brought(workspace, *day_trade, *future, row(8, "buy", 50, 100, "NIFTY24APRFUT"))
    assert summary(workspace) == [("short", 10, 0, 40), ("short", 50, 0, 200), ("long", 50, 50, None)]
    assert reasons(tally) == {2: "2 of its 12 are a sale with no purchase before it"}
    shares, futures, _ = core.list_trades(workspace, "broker")
    assert (shares.charges.dp, futures.product, futures.charges.carry) == (0, "futures", 0)


def test_real_bonuses_count_only_where_the_quantities_show_them_too(workspace, shared):
    core.import_files(workspace, core.files_at([shared / "market" / "INFY.csv"]))
    core.prices.remove_series(workspace, "RELIANCE")
    core.import_files(workspace, core.files_at([shared / "market" / "RELIANCE.csv"]))
    rows = row(date(2017, 8, 1), "buy", 10, 1610, "RELIANCE"), row(date(2024, 11, 4), "sell", 40, 1300, "RELIANCE")
    brought(workspace, *rows, row(date(2018, 8, 1), "buy", 10, 1360, "INFY"))
    assert summary(workspace) == [("long", 40, 0, 52_000 - 16_100), ("long", 10, 10, None)]
    assert [(each.symbol, each.ratio) for each in asked(workspace)] == [("INFY", 2), ("RELIANCE", 4)]


def test_a_jump_that_is_recorded_later_answers_the_question(workspace):
    stored(workspace, "RAW", candles([(200, 202, 198, 200)] * 3 + [QUIET] * 3))
    rows = row(4, "buy", 10, 200, "RAW"), row(7, "sell", 20, 101, "RAW")
    brought(workspace, *rows)
    assert [each.ratio for each in asked(workspace)] == [2]
    core.record_split(workspace, "RAW", date(2024, 3, 6))
    assert (summary(workspace), asked(workspace)) == ([("long", 20, 0, 20)], [])


def test_the_market_at_entry_is_rebuilt_and_the_trade_is_recalled_but_in_no_base_rate(workspace):
    history = made_up(count=420)
    stored(workspace, "TCS", history)
    ends = [(history.day(at), side, 5, round(history.close[at], 2)) for at, side in ((400, "buy"), (405, "sell"))]
    brought(workspace, *(row(*end, "TCS") for end in ends))
    thesis, then = (
        core.paper.thesis_of(workspace, core.get_trade(workspace, 1)),
        core.analyze(workspace, "TCS", as_of=history.day(399)),
    )
    assert (thesis.state, thesis.regime) == (then.snapshot.state, then.snapshot.regime) and not then.recall.memories
    later = core.analyze(workspace, "TCS", as_of=history.day(406), side=core.Side.LONG)
    assert ([item.memory.trade_id for item in later.recall.memories], later.base_rate) == ([1], None)


def test_each_row_that_cannot_be_used_is_listed_with_its_reason(workspace):
    good = row(4, "buy", 10, 100)
    bad = {
        row(4, "buy", 50, 12, "NIFTY24XYZ22000CE"): "cannot be read",
        row(4, "buy", 1, 100, "-"): "names no instrument",
        row(5, "hold", 2, 100): "neither buy nor sell",
        row(5, "buy", 2.5, 100): "not a whole number",
        row(5, "buy", 3, float("inf")): "not an amount",
        row(date(2031, 1, 1), "buy", 5, 100): "in the future",
        row(5, "buy", 6, 100).replace("2024-03-05,", "soon,"): "cannot be read",
        row(5, "buy", 7, 100).replace("100.000000", "1,00.00"): "more cells than the header",
        "ACME,,,,,,buy,,3,100": "no date",
    }
    found = reasons(brought(workspace, good, *bad, "Total,,,"))
    assert len(found) == len(bad) and all(why in found[number] for number, why in enumerate(bad.values(), 3))
    assert summary(workspace) == [("long", 10, 10, None)]


def test_a_groww_workbook_reads_as_it_comes(workspace):
    workbook, out = openpyxl.Workbook(), io.BytesIO()
    head = "Stock name,Symbol,ISIN,Type,Quantity,Value,Exchange,Exchange Order Id,Execution date and time,Order status"
    for cells in (
        *(["Name", "A trader"], ["Unique Client Code", 1], [], ["Order history for stocks"], []),
        head.split(","),
        ["Acme Ltd", "ACME", "INE0", "SELL", 10, 1050, "NSE", "12", "05-03-2024 01:15 PM", "Executed"],
        ["Acme Ltd", "ACME", "INE0", "BUY", 10, 1000, "NSE", "13", "05-03-2024 10:15 AM", "Executed"],
        ["Acme Ltd", "ACME", "INE0", "BUY", 10, 1000, "NSE", "14", "05-03-2024 09:20 AM", "Cancelled"],
    ):
        workbook.active.append(cells)
    workbook.save(out)
    tally = brought(workspace, core.PriceFile("groww.xlsx", out.getvalue()))
    assert (summary(workspace), list(reasons(tally))) == ([("long", 10, 0, 50)], [9])
    assert core.get_trade(workspace, 1).entry.day == date(2024, 3, 5)
    assert brought(workspace, core.PriceFile("again.xlsx", out.getvalue())).fills == 0


def test_another_brokers_file_needs_a_yes_and_its_company_names_are_learnt(workspace, tmp_path):
    head = "Date,Company,Amount,Exchange,Segment,Code,Instrument Type,Strike Price,Expiry,Trade Num,Trade Time"
    (path := tmp_path / "other.csv").write_text(
        f"{head},Side,Quantity,Price\n"
        '13-03-2024,RELIANCE INDUSTRIES LTD,"₹1,000.00",NSE,EQ,1,Equity,0,,1,10:00:00,Buy,10,₹100.00\n'
        '13-03-2024,ACME WIDGETS LTD,"₹1,000.00",NSE,EQ,2,Equity,0,,2,10:00:00,Buy,10,₹100.00\n'
        "13-03-2024,NIFTY,₹500.00,NSE,FO,3,European Call,22000,28-03-2024,3,10:00:00,Buy,50,₹10.00\n"
    )
    refused = cli("tradebook", path)
    assert refused.exit_code == 1 and "symbol=Company" in refused.stderr and len(core.list_books(workspace)) == 1
    done = cli_json("tradebook", path, "--yes", "--name", "Acme Widgets=acme")
    assert (done["fills"], done["left_out"], done["unknown_names"]) == (3, [], [])
    assert cli_json("tradebook", path, "--yes")["repeats"] == 3


def test_columns_with_strange_names_can_be_mapped(workspace):
    strange = file("13.03.2024;ACME;B;10;100,5", "13.03.2024;ACME;B;10;100,5", header="Wann;Was;Wie;Stück;Kurs")
    with pytest.raises(core.Refusal, match="no column could be told to be the date"):
        brought(workspace, strange)
    told = dict(
        zip(("date", "symbol", "side", "quantity", "price"), ("Wann", "Was", "Wie", "Stück", "Kurs"), strict=True)
    )
    brought(workspace, strange, hints=core.Hints(told))
    assert core.get_trade(workspace, 1).entry.value == 2010


def test_a_tradebook_keeps_to_its_own_book_which_can_be_emptied(workspace):
    rows = row(4, "buy", 10, 100), row(5, "sell", 10, 105), row(6, "buy", 1, 100)
    with pytest.raises(core.Refusal, match="book of its own"):
        core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, [file(*rows)]), "live")
    brought(workspace, *rows)
    with pytest.raises(core.Refusal, match="places no order"):
        core.close_trade(workspace, 2)
    core.tradebook.empty_tradebook(workspace, "broker")
    assert (summary(workspace), core.teaching.count_memories(workspace)) == ([], 0)
    emptied = core.get_book(workspace, "broker")
    assert core.funds(workspace, emptied).equity == emptied.capital
    assert brought(workspace, *rows).round_trips == 1


def test_a_damaged_tradebook_gives_a_result_or_a_refusal(workspace):
    clean, chance, read = file(row(4, "buy", 10, 100), row(13, "sell", 10, 105)).content, random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(clean)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(damaged))
            damaged[at : at + chance.randint(0, 9)] = chance.choice(
                [b"", b",", b'"', b"\n", b"\0", b"-", b"9e99", b"\xff"]
            )
        with suppress(core.Refusal):
            tradebook = core.tradebook.read_tradebook(workspace, [core.PriceFile("t.csv", bytes(damaged))])
            read += core.tradebook.preview_tradebook(workspace, tradebook, "broker").fills > 0
    assert read > 50


def test_a_day_trade_in_a_share_that_is_held_leaves_the_holding_alone(workspace):
    day_trade = [row(6, "buy", 1000, 100, time=time) for time in ("10:00", "11:00")] + [
        row(6, "sell", 2000, 101, time="14:00")
    ]
    brought(workspace, row(4, "buy", 1000, 95), *day_trade)
    assert summary(workspace) == [("long", 1000, 1000, None), *[("long", 1000, 0, 1000)] * 2]
    paid = sum((trade.charges for trade in core.list_trades(workspace, "broker")[1:]), core.Charges())
    assert (paid.brokerage, paid.stt, paid.dp) == (60, 51, 0)  # 0.025% of one sale of 2,02,000


def test_a_file_read_again_with_another_mapping_adds_nothing(workspace):
    given = file(row(4, "buy", 10, 100), row(4, "buy", 10, 100, time="11:00"))
    brought(workspace, given, hints=core.Hints({"trade_id": "", "time": ""}))
    assert brought(workspace, given).fills == 0


def test_an_open_holding_gets_its_dividends_and_one_mark_beyond_the_candles(workspace):
    brought(workspace, row(4, "buy", 100, 100), row(28, "sell", 50, 120))
    core.record_dividend(workspace, "ACME", date(2024, 3, 12), 2)
    funds = core.funds(workspace, core.get_book(workspace, "broker"))
    assert (core.get_trade(workspace, 1).dividends, funds.unrealised) == (200, 1000)
    assert core.read_journal(workspace, "broker").curve["equity"].iloc[-1] == float(funds.equity)
