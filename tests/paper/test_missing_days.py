"""A trade waits at a day that its series lacks, and never at a holiday."""

from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import core
from core.market import event_dates, trading_days
from tests.desks import LONG, QUIET, STEEL, as_file, candles, cli, cli_json, made_up, stored

CRASH, RALLY = (100, 101, 90, 99), (100, 115, 99, 112)


def without(history, *days):
    return history[~np.isin(history.days, np.array(days, "datetime64[D]"))]


@pytest.fixture
def waiting(workspace):
    """Long from Monday 3 June 2024. Tuesday, which would stop it, is missing, and Wednesday reaches the target."""
    history = candles([QUIET, QUIET, CRASH, RALLY], "2024-05-31")
    core.import_files(workspace, [as_file(without(history, "2024-06-04"))])
    core.new_book(workspace, "p", date(2024, 5, 31))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110), "p")
    core.advance(workspace, "p", 2)
    return history


def test_a_trade_waits_until_the_missing_day_arrives(workspace, waiting):
    assert core.get_trade(workspace, 1).status == "open"
    for command in ("trade list --book p", "journal --book p", "data list", "data gaps", "doctor"):
        assert "ACME has no candle for 4 Jun 2024" in cli(*command.split()).output, command
    with pytest.raises(core.Refusal, match="no candle for 4 Jun"):
        core.close_trade(workspace, 1)
    core.import_files(workspace, [as_file(waiting)])
    trade = core.get_trade(workspace, 1)
    assert (trade.exit_reason, trade.exit.day, trade.gross_pnl) == ("stop", date(2024, 6, 4), -50)


def test_the_trader_can_say_that_there_was_no_trading_and_take_that_back(workspace, waiting):
    assert cli("adjust", "ACME", "2024-06-04", "--no-trading").exit_code == 0
    assert core.get_trade(workspace, 1).exit_reason == "target" and cli_json("data", "gaps") == []
    assert cli("adjust", "ACME", "2024-06-04", "--undo").exit_code == 0
    assert core.get_trade(workspace, 1).is_contradicted


def test_an_order_does_not_fill_late(workspace, clock):
    history = candles([QUIET] * 9, "2026-02-16")
    core.import_files(workspace, [as_file(history[:2])])
    clock.set("2026-02-17 17:00")
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110))
    clock.set("2026-02-27 17:00")
    [result] = core.import_files(workspace, [as_file(history[-1:])])
    assert core.get_trade(workspace, 1).status == "pending" and len(result.gaps[0].days) == 6
    core.import_files(workspace, [as_file(history)])
    assert core.get_trade(workspace, 1).entry.day == date(2026, 2, 18)


@pytest.mark.parametrize("command", [("analyze", STEEL, "--book", "p"), ("book", "show", "p")])
def test_a_command_that_counts_a_waiting_trade_says_that_it_waits(workspace, waiting, command):
    stored(workspace, STEEL, made_up())
    assert "Trade 1 is waiting. ACME has no candle for 4 Jun 2024." in cli(*command).stderr


def test_an_order_cannot_be_cancelled_out_of_a_missing_day_that_filled_it(workspace):
    history = candles([QUIET, CRASH, QUIET], "2024-06-03")
    core.import_files(workspace, [as_file(without(history, "2024-06-04"))])
    core.new_book(workspace, "p", history.day(0))
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110), "p")
    core.advance(workspace, "p")
    assert core.cancel_order(workspace, 1).status == "pending"
    core.import_files(workspace, [as_file(history)])
    assert core.get_trade(workspace, 1).gross_pnl == -50


def test_a_holiday_is_no_gap(workspace):
    core.import_files(workspace, [as_file(without(candles([QUIET] * 5, "2024-11-18"), "2024-11-20"))])
    assert core.prices.gaps_in(workspace, "ACME") == []


def test_a_weekend_session_is_missing_once_another_series_has_it(workspace):
    weekdays = candles([QUIET] * 2, "2025-01-31")
    core.import_files(workspace, [as_file(weekdays)])
    assert core.prices.gaps_in(workspace, "ACME") == []
    budget_day = weekdays.to_frame().iloc[:1].assign(date="2025-02-01").to_csv(index=False)
    core.import_files(workspace, [core.PriceFile("OTHER.csv", budget_day.encode())])
    assert [gap.days for gap in workspace.timeline("ACME").gaps] == [(date(2025, 2, 1),)]


def test_the_calendar_agrees_with_real_candles(workspace, shared):
    core.import_files(workspace, core.files_at([shared / "market" / "NIFTY50.csv"]))
    days = core.candles(workspace, "NIFTY50")["date"].dt.date.tolist()
    assert core.prices.gaps_in(workspace, "NIFTY50") == [] and all(map(trading_days.is_open, days))


def test_days_that_were_missed_do_not_turn_a_real_loss_into_a_win(shared):
    folder = shared / "faults" / "missing-days"
    cli("import", folder / "history")
    terms = "--side long --quantity 100 --stop 2125 --target 2215 --price 2152 --date 2026-06-08"
    cli("trade", "open", "TCS", *terms.split())
    assert "no candles for the 6 trading days from 9 Jun 2026" in cli("import", folder / "latest").stderr
    cli("import", folder / "missed")
    [trade] = cli_json("trade", "list")
    assert (trade["exit_reason"], round(trade["net_pnl"])) == ("stop", -3191)


@pytest.mark.parametrize(("month", "day"), [((2026, 3), 30), ((2027, 1), 25), ((2026, 6), 30), ((2023, 1), 25)])
def test_a_holiday_brings_an_expiry_forward(month, day):
    assert event_dates.expiry(*month) == date(*month, day)


def test_an_entry_needs_a_day_with_a_session(workspace, clock):
    core.import_files(workspace, [as_file(candles([QUIET], "2026-02-27"))])
    with pytest.raises(core.Refusal, match="no session on Sunday 1 Mar 2026"):
        core.place(workspace, core.Order("ACME", LONG, 10, 95, 110, entry_price=100, entry_day=date(2026, 3, 1)))
    clock.set("2026-03-01 12:00")
    assert core.place(workspace, core.Order("ACME", LONG, 10, 95, 110, entry_price=100)).trade.entry.day.day == 27


@pytest.mark.parametrize(
    ("symbol", "paid"),
    [(name, "38.82") for name in ("SETFNIF50", "MON100", "MAFANG", "ICICIB22", "NIFTY1", "NIFTYCASE")]
    + [("GOLDCASE", "37.82"), ("LIQUIDBEES", "37.82"), ("GOLDIAM", "237.82"), ("JETFREIGHT", "237.82")],
)
def test_an_etf_is_charged_as_one(workspace, symbol, paid):
    core.import_files(workspace, [as_file(candles([QUIET] * 3, "2026-02-23"))], symbol)
    past = core.tradebook.PastTrade(symbol, LONG, 1000, date(2026, 2, 23), 100, date(2026, 2, 25), 100)
    assert core.tradebook.add_past_trade(workspace, past).charges.total == Decimal(paid)


def test_an_isin_or_the_trader_can_name_an_etf(workspace):
    rows = "Symbol,ISIN,Date,Open,High,Low,Close\nODD,INF000000001,2026-02-23,100,101,99,100\n"
    core.import_files(workspace, [core.PriceFile("prices.csv", rows.encode())])
    assert cli("data", "kind", "ODD").stdout == "etf\n" and cli("data", "kind", "ODD", "share").stdout == "share\n"
    core.import_files(workspace, [core.PriceFile("prices.csv", rows.encode())])
    assert core.prices.kind_of(workspace, "ODD") == "share"
