import io
import random
from datetime import date, datetime
from decimal import Decimal

import pytest
from PIL import Image

import core
from tests.desks import QUIET, candles, cli, cli_json, stored
from tests.tradebook.brokers import Made, written
from tests.tradebook.files import asked, brought, file, reasons, row, summary, trades

MORNING, EVENING = row(4, "buy", 10, 100, time="09:30"), row(4, "sell", 10, 102, time="14:30")


def made(number, moment, side, quantity, price):
    return Made(number, "INFY", datetime.fromisoformat(f"2024-03-{moment}"), side, quantity, Decimal(price))


def of_client(client, *fills, layout="Zerodha Console"):
    return core.PriceFile(f"{client}.csv", written(layout, fills).content.replace(b"ZZ9999", client.encode()))


def by_account(workspace):
    return sorted((trade.account, trade.remaining, trade.gross_pnl or 0) for trade in trades(workspace))


def files(workspace):
    return core.tradebook.list_files(workspace, "broker")


def brought_by_an_earlier_release(workspace, given):
    [account] = brought(workspace, given).accounts.values()
    core.tradebook.rename_account(workspace, "broker", account, "Main")
    with workspace.store.write():
        workspace.store.run("UPDATE broker_files SET broker = '', client = '', digest = ''")


def annotate(workspace, number, stop=95):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "PNG")
    core.paper.set_note(workspace, number, "mine")
    core.paper.set_tags(workspace, number, ["breakout"])
    core.tradebook.set_stop(workspace, number, stop)
    core.journal.set_picture(workspace, number, picture.getvalue())


def added_to(workspace, trade):
    tags = workspace.store.value("SELECT group_concat(tag) FROM tags WHERE trade_id = ?", trade.id)
    return trade.note, tags, trade.stop, bool(core.journal.picture_of(workspace, trade.id))


HELD_THEN_SOLD = made(1, "01 10:00", "buy", 100, 1400), made(2, "04 10:00", "sell", 100, 1700)
BOUGHT_ELSEWHERE = made(3, "04 09:40", "buy", 100, 1690)


@pytest.mark.parametrize("order", [1, -1])
def test_two_brokers_are_two_accounts_until_the_trader_joins_them(workspace, order):
    for given in [written("Zerodha Console", HELD_THEN_SOLD), written("Groww", [BOUGHT_ELSEWHERE])][::order]:
        brought(workspace, given)
    assert by_account(workspace) == [("Groww", 100, 0), ("Zerodha", 0, 30_000)]
    only = core.journal.Grouping.ACCOUNT
    alone = [core.read_journal(workspace, "broker", {only: name}).realised.gross for name in ("Groww", "Zerodha")]
    assert alone == [0, 30_000]
    assert cli("fills", "account", "groww", "zerodha").exit_code == 0
    assert by_account(workspace) == [("Zerodha", 0, 1000), ("Zerodha", 100, 0)]
    assert brought(workspace, written("Groww", [BOUGHT_ELSEWHERE])).fills == 0


def test_two_clients_of_one_broker_never_repeat_each_other_and_keep_the_names_given(workspace):
    brought(workspace, of_client("AB1234", HELD_THEN_SOLD[0]), of_client("CD5678", HELD_THEN_SOLD[0]))
    core.tradebook.rename_account(workspace, "broker", "Zerodha 2", "Father")
    brought(workspace, of_client("CD5678", HELD_THEN_SOLD[1]))
    assert by_account(workspace) == [("Father", 0, 30_000), ("Zerodha", 100, 0)]


def test_a_purchase_that_the_trader_gives_goes_to_the_account_that_lacks_it(workspace):
    brought(workspace, written("Groww", [BOUGHT_ELSEWHERE]), written("Zerodha Console", HELD_THEN_SOLD[1:]))
    core.tradebook.answer_holding(workspace, "broker", "INFY", HELD_THEN_SOLD[0].at.date(), 100, 1400)
    assert (by_account(workspace), asked(workspace)) == ([("Groww", 100, 0), ("Zerodha", 0, 30_000)], [])


def test_what_an_earlier_release_stored_is_continued_by_its_broker_and_never_counted_twice(workspace):
    first = written("Zerodha Console", HELD_THEN_SOLD[:1])
    brought_by_an_earlier_release(workspace, first)
    brought(workspace, written("Groww", [BOUGHT_ELSEWHERE]))
    brought(workspace, written("Zerodha Console", HELD_THEN_SOLD[1:]))
    assert brought(workspace, first).fills == 0
    assert by_account(workspace) == [("Groww", 100, 0), ("Main", 0, 30_000)]
    assert len(files(workspace)) == 3


def test_an_own_sheet_replaces_the_halves_of_it_that_an_earlier_release_stored(workspace):
    head = "Date,Script,Type,Quantity,Buy Price,Sell Price"
    brought_by_an_earlier_release(workspace, file("2024-03-04,ACME,BUY,10,100,", header=head))
    core.paper.set_note(workspace, 1, "mine")
    brought(workspace, file("2024-03-04,ACME,BUY,10,100,103", header=head))
    assert [(trade.gross_pnl, trade.note) for trade in trades(workspace)] == [(30, "mine")]


def test_what_was_typed_stays_through_a_later_file_an_undo_an_emptying_and_a_new_import(workspace):
    brought(workspace, MORNING)
    annotate(workspace, 1)
    steps = (
        lambda: brought(workspace, MORNING, EVENING),
        lambda: core.tradebook.undo_file(workspace, "broker", 1),
        lambda: (core.tradebook.undo_file(workspace, "broker", 2), brought(workspace, MORNING)),
        lambda: (cli("book", "empty", "broker"), brought(workspace, MORNING, EVENING)),
    )
    for step in steps:
        step()
        [trade] = trades(workspace)
        assert (trade.id, *added_to(workspace, trade)) == (1, "mine", "breakout", 95, True)
    assert (len(core.upkeep.list_backups(workspace)), core.teaching.count_memories(workspace)) == (1, 1)


def test_what_was_typed_stays_through_an_answer_its_undoing_and_new_prices(workspace):
    brought(workspace, row(4, "buy", 10, 200), row(7, "sell", 20, 101))
    annotate(workspace, 1, stop=190)
    answer = core.tradebook.answer_split(workspace, "broker", "ACME", date(2024, 3, 7), 2)
    assert [added_to(workspace, trade) for trade in trades(workspace)] == [("mine", "breakout", 95, True)]
    core.tradebook.undo_answer(workspace, "broker", answer.id)
    stored(workspace, "ACME", candles([(200, 202, 198, 200)] * 3 + [QUIET] * 3))
    core.record_split(workspace, "ACME", date(2024, 3, 6))
    assert [added_to(workspace, trade) for trade in trades(workspace)] == [("mine", "breakout", 95, True)]


def test_what_was_typed_goes_to_the_trade_that_takes_over_its_fill(workspace):
    brought(workspace, MORNING)
    annotate(workspace, 1)
    brought(workspace, row(4, "sell", 10, 103, time="09:20"))
    [short] = trades(workspace)
    assert (short.side, *added_to(workspace, short)) == ("short", "mine\nStop: 95.00", "breakout", None, True)
    core.tradebook.undo_file(workspace, "broker", 2)
    assert [added_to(workspace, trade) for trade in trades(workspace)] == [("mine", "breakout", 95, True)]


@pytest.mark.parametrize("seed", range(6))
def test_undoing_one_of_overlapping_files_leaves_the_book_that_the_others_give(workspace, seed):
    chance = random.Random(seed)
    rows = [
        row(day, chance.choice(["buy", "buy", "sell"]), chance.randint(1, 9), chance.randint(98, 104), name, time=time)
        for day in range(4, 9)
        for name, time in (("ACME", "10:00"), ("ACME", "11:00"), ("BETA", "12:00"))
    ]
    given = [file(*rows[start : start + 7]) for start in chance.sample(range(9), 3)]
    brought(workspace, *given)
    undone = chance.randrange(3)
    core.tradebook.undo_file(workspace, "broker", files(workspace)[undone].id)
    del given[undone]
    core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, given), "fresh")
    kept, fresh = (
        sorted(repr((trade.symbol, trade.side, trade.fills)) for trade in core.list_trades(workspace, book))
        for book in ("broker", "fresh")
    )
    assert kept == fresh and kept


def test_a_file_imported_twice_is_one_file_and_is_undone_by_name(workspace):
    for _ in range(2):
        brought(workspace, MORNING, EVENING)
    assert [(each["name"], each["fills"]) for each in cli_json("fills", "files")["files"]] == [("tradebook.csv", 2)]
    assert "has no file other.csv" in cli("fills", "undo-file", "other.csv").stderr
    assert (cli("fills", "undo-file", "tradebook.csv").exit_code, trades(workspace), files(workspace)) == (0, [], [])


def test_a_scrip_code_joins_two_names_and_a_mutual_fund_is_left_out(workspace):
    head = "Date,Company,Exchange,Segment,Scrip Code,Trade Num,Trade Time,Side,Quantity,Price"
    rows = (
        "17-07-2023,OMEGA TOOLS AND DIES LIMIT,NSE,EQ,599002,5,10:15:00,Sell,20,700",
        "14-03-2023,Omega Tools,NSE,EQ,599002,,,Buy,20,750",
        "14-03-2023,SOME INDEX FUND,BMF,MF,F001,,,Buy,500,10",
    )
    assert "mutual fund" in reasons(brought(workspace, file(*rows, header=head)))[4]
    assert summary(workspace) == [("long", 20, 0, -1000)]


def test_fyers_api_orders_give_their_side_and_status_as_numbers(workspace):
    head = "id,qty,filledQty,status,symbol,orderDateTime,side,type,tradedPrice"
    orders = ("1,10,10,2,{}09:16:00,1,2,690", "2,20,10,1,{}15:05:00,-1,1,696", "3,9,0,5,{}09:17:00,1,1,0")
    tally = brought(workspace, file(*(order.format("NSE:SBIN-EQ,04-Mar-2024 ") for order in orders), header=head))
    assert (summary(workspace), list(reasons(tally))) == ([("long", 10, 0, 60)], [4])
