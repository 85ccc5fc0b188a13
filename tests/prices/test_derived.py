"""What is derived follows its source."""

from datetime import date

import pytest

import core
from core.market import corporate_actions, series
from tests.desks import LONG, QUIET, as_file, candles, cli, cli_json, made_up

REPLACE = core.OnConflict.REPLACE
HEAD = (
    "symbol,isin,trade_date,exchange,segment,series,trade_type,auction,quantity,price,trade_id,order_id,"
    "order_execution_time"
)


def replayed(workspace):
    wanted = core.MemoryFilter(core.MemoryKind.OUTCOME, core.MemoryStatus.ACTIVE, replayed=True)
    return sorted(memory.text for memory in core.list_memories(workspace, wanted))


def studied(workspace, history, **how):
    core.import_files(workspace, [as_file(history)], **how)
    core.study(workspace)
    return replayed(workspace)


def tradebook(workspace, *fills):
    rows = (
        f"{name},,{day},NSE,EQ,EQ,{way},false,{count},{price},{at},{at},{day}T10:00:00"
        for at, (name, day, way, count, price) in enumerate(fills)
    )
    read = core.tradebook.read_tradebook(workspace, [core.PriceFile("tb.csv", "\n".join([HEAD, *rows]).encode())])
    core.tradebook.import_tradebook(workspace, read, "broker")


@pytest.fixture(scope="module")
def right():
    return made_up(count=400)


@pytest.fixture(scope="module")
def wrong():
    return made_up("SIM-BANK", 400)


@pytest.fixture(scope="module")
def rightly_learned(right, tmp_path_factory):
    return studied(core.open_workspace(home=tmp_path_factory.mktemp("right")), right)


@pytest.mark.parametrize("way", ["undo", "remove", "replace"])
def test_a_wrong_files_lessons_go_with_it(workspace, right, wrong, rightly_learned, way):
    false_ones = studied(workspace, wrong)
    if way != "replace":
        command = ("data", "undo", 1) if way == "undo" else ("data", "remove", "ACME")
        assert f"{len(false_ones)} replayed lessons will be withdrawn" in cli(*command, "--dry-run").stderr
        assert replayed(workspace) == false_ones and cli(*command).exit_code == 0 and replayed(workspace) == []
    assert studied(workspace, right, on_conflict=REPLACE) == rightly_learned != false_ones
    rate = core.analyze(workspace, "ACME", side=LONG).base_rate
    assert all(
        core.get_memory(workspace, f"M-{number}").status == "active" for number in (rate.members if rate else ())
    )


def test_filling_in_a_day_redoes_only_the_later_lessons_and_keeps_a_mark(workspace, right, rightly_learned):
    studied(workspace, right[right.days != right.days[300]])
    latest, *_, earliest = core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.OUTCOME))
    core.mark_wrong(workspace, latest.id, "a freak")
    assert studied(workspace, right) != rightly_learned
    assert core.get_memory(workspace, earliest.id).status == "active"
    [marked] = core.list_memories(workspace, core.MemoryFilter(status=core.MemoryStatus.WRONG))
    assert marked.id != latest.id and sorted([*replayed(workspace), marked.text]) == rightly_learned


def test_new_days_at_the_end_withdraw_nothing(workspace, right, rightly_learned):
    studied(workspace, right[:350])
    assert studied(workspace, right) == rightly_learned
    assert not core.list_memories(workspace, core.MemoryFilter(status=core.MemoryStatus.WITHDRAWN))


def test_a_shadow_is_rescaled_when_its_series_comes_back_adjusted(workspace, right):
    core.import_files(workspace, [as_file(right[:300].scaled(2))])
    core.new_book(workspace, "p", right.day(297))
    core.skip(workspace, core.analyze(workspace, "ACME", "p", side=LONG))
    core.advance(workspace, "p")
    [before] = core.list_trades(workspace, "p", shadows=True)
    core.prices.remove_series(workspace, "ACME")
    core.import_files(workspace, [as_file(right)])
    core.advance(workspace, "p", 20)
    [after] = core.list_trades(workspace, "p", shadows=True)
    assert after.quantity == 2 * before.quantity and after.entry.price == pytest.approx(before.entry.price / 2, abs=1)
    assert abs(after.r) < 3


def test_a_tradebook_is_matched_again_after_a_split(workspace):
    history = candles([(200, 202, 198, 200)] * 3 + [QUIET] * 3, "2024-06-03")
    core.import_files(workspace, [as_file(history[:3])])
    tradebook(workspace, ("ACME", "2024-06-04", "buy", 10, 200), ("ACME", "2024-06-07", "sell", 20, 99))
    core.import_files(workspace, [as_file(history[3:])])
    core.record_split(workspace, "ACME", date(2024, 6, 6))
    assert [trade.gross_pnl for trade in core.list_trades(workspace, "broker")] == [-20]


def test_a_future_is_settled_when_its_expirys_candle_arrives(workspace, clock):
    history = candles([QUIET] * 6 + [(100, 108, 99, 107), QUIET], "2026-06-22")
    clock.set("2026-06-23 17:00")
    core.import_files(workspace, [as_file(history[:2], "TCS.csv")])
    earlier = [("INFY25JANFUT", "2025-01-06", way, 400, 100) for way in ("buy", "sell")]  # so the file is not cut here
    tradebook(workspace, *earlier, ("TCS26JUNFUT", "2026-06-22", "buy", 225, 101))
    clock.set("2026-08-03 17:00")
    core.import_files(workspace, [as_file(history[:4], "TCS.csv")])
    assert core.list_trades(workspace, "broker", symbol="TCS")[0].status == "open"
    core.import_files(workspace, [as_file(history, "TCS.csv")])
    [trade] = core.list_trades(workspace, "broker", symbol="TCS")
    assert (trade.exit_reason, trade.exit.day, trade.gross_pnl) == ("expiry", date(2026, 6, 30), 225 * 6)
    assert core.funds(workspace, core.get_book(workspace, "broker")).margin == 0


@pytest.fixture
def stopped_by_a_bad_candle(workspace):
    good = candles([QUIET, QUIET, QUIET, (100, 112, 99, 111)], "2024-06-03")
    core.import_files(workspace, [as_file(good[:2])])
    core.new_book(workspace, "p", good.day(0))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110), "p")
    core.import_files(workspace, [as_file(candles([(100, 101, 90, 100)], "2024-06-05"))])
    core.advance(workspace, "p", 2)
    return good


def test_a_trade_that_a_bad_candle_stopped_is_flagged_and_can_be_settled_again(workspace, stopped_by_a_bad_candle):
    said = cli("data", "undo", 2).stderr
    assert "Your trade 1 will be checked" in said and "trade resettle 1" in said
    assert core.get_trade(workspace, 1).exit_reason == "stop"
    assert cli_json("trade", "resettle", 1)["status"] == "open" and core.lesson_of(workspace, 1).status == "withdrawn"
    core.import_files(workspace, [as_file(stopped_by_a_bad_candle)])
    assert core.advance(workspace, "p").changed[0].exit_reason == "target"
    assert "target reached" in core.lesson_of(workspace, 1).text and core.lesson_of(workspace, 1).status == "active"


def test_a_trade_that_the_trader_keeps_is_not_asked_about_again(workspace, stopped_by_a_bad_candle):
    core.import_files(workspace, [as_file(stopped_by_a_bad_candle[:3])], on_conflict=REPLACE)
    assert core.paper.settle_again(workspace, 1, keep=True).exit_reason == "stop"
    core.record_dividend(workspace, "ACME", date(2024, 6, 4), 1)
    assert core.paper.contradicted(workspace) == []


def test_the_flag_goes_when_the_candles_come_back(workspace, stopped_by_a_bad_candle):
    core.import_files(workspace, [as_file(stopped_by_a_bad_candle[:3])], on_conflict=REPLACE)
    assert core.get_trade(workspace, 1).is_contradicted
    core.prices.undo_import(workspace, 3)
    assert not core.get_trade(workspace, 1).is_contradicted


def test_a_later_split_contradicts_no_closed_trade(workspace, stopped_by_a_bad_candle):
    core.import_files(workspace, [as_file(candles([(50, 51, 49, 50)], "2024-06-06"))])
    core.record_split(workspace, "ACME", date(2024, 6, 6))
    assert core.paper.contradicted(workspace) == []


def as_format_1_left_it(workspace):
    """Its prices changed and nothing followed, and the upgrade then lists every series as never checked."""
    workspace.store.run("INSERT OR REPLACE INTO fingerprints (symbol, revision) VALUES ('ACME', '')")
    workspace.store.set_meta("repair fingerprints", "due")
    return core.open_workspace(now=workspace.now)


def test_an_upgrade_withdraws_false_lessons_and_keeps_true_ones(workspace, right, wrong, rightly_learned):
    studied(workspace, right)
    with workspace.store.write():
        corporate_actions.rescale_history(workspace.store, "ACME", date.max, 2)
    assert replayed(as_format_1_left_it(workspace)) == rightly_learned
    series.add(workspace.store, {"ACME": wrong}, "test", workspace.now())
    assert replayed(as_format_1_left_it(workspace)) == [] and core.replay.needing_study(workspace) == ["ACME"]


def test_an_upgrade_flags_a_trade_that_was_settled_on_other_candles(workspace, stopped_by_a_bad_candle):
    series.add(workspace.store, {"ACME": stopped_by_a_bad_candle}, "test", workspace.now())
    assert [trade.id for trade in core.paper.contradicted(as_format_1_left_it(workspace))] == [1]


@pytest.fixture
def slippage_changed_while_open(paper, workspace):
    """In at 100.10 with 10 basis points; then, with 50, half out at an open of 104 that lies beside the close."""
    paper.market(QUIET, (104, 105, 103, 103.6), QUIET, slippage=10).order()
    paper.advance()
    core.change_book(workspace, "p", slippage_bps=50)
    core.close_trade(workspace, 1, quantity=5, next_open=True)
    trade = paper.advance()
    assert [float(fill.price) for fill in trade.fills] == [100.10, 103.48]
    return trade


def test_a_change_of_slippage_contradicts_no_trade(workspace, slippage_changed_while_open):
    core.record_dividend(workspace, "ACME", date(2024, 3, 4), 1)
    assert core.get_trade(workspace, 1) == slippage_changed_while_open
    corrected = core.paper.correct_trade(workspace, 1, quantities=[20])
    assert [float(fill.price) for fill in corrected.fills] == [100.10, 103.48]


@pytest.mark.parametrize(("opened_at", "is_flagged"), [(100, False), (97, True), (100.5, True)])
def test_an_upgrade_tells_an_earlier_slippage_from_another_candle(paper, workspace, opened_at, is_flagged):
    paper.market(QUIET, (100, 101, 90, 99), slippage=20).order()
    paper.advance(2)
    core.change_book(workspace, "p", slippage_bps=0)
    workspace.store.run("UPDATE trades SET first_plan = json_remove(first_plan, '$.costs.slippage_bps')")
    series.add(workspace.store, {"ACME": candles([(opened_at, 101, 96, 100)], "2024-03-04")}, "test", workspace.now())
    assert core.get_trade(as_format_1_left_it(workspace), 1).is_contradicted == is_flagged
