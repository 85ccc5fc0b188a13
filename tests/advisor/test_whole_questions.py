"""An answer is to the question that was asked: its subject, its measure and its condition."""

from collections import Counter
from datetime import date, timedelta

import pandas as pd
import pytest

import core
from core import formats
from core.language import reports
from tests.advisor.journals import made_up_journal
from tests.desks import candles, stored
from tests.tradebook.files import brought, row


@pytest.fixture
def trades(built_once):
    return built_once(made_up_journal)[0]


def answer(workspace, question):
    return " ".join(core.ask(workspace, question, "broker").lines)


def test_it_is_the_trade_that_the_last_answer_named(workspace, trades):
    worst = min(trades, key=lambda trade: trade.net_pnl)
    answer(workspace, "What was my worst trade?")
    assert f"trade {worst.id} for {worst.days_held} trading day" in answer(workspace, "how long did I hold it?")
    paid = formats.rupees(worst.charges.total)
    assert f"{paid} in charges on your trade {worst.id}" in answer(workspace, "how much were the charges on it?")


def test_a_figure_that_one_trade_cannot_have_is_of_the_trades_that_it_was_picked_from(workspace, trades):
    answer(workspace, "What was my worst trade in TCS?")
    assert core.ask(workspace, "win rate?", "broker").reading == "Win rate of my trades in TCS"


def test_a_follow_up_to_the_best_week_is_about_that_week(workspace, trades):
    mondays = [trade.exit.day - timedelta(trade.exit.day.weekday()) for trade in trades]
    made = Counter()
    for monday, trade in zip(mondays, trades, strict=True):
        made[monday] += trade.net_pnl
    best = max(made, key=made.get)
    assert f"week of {formats.day(best)} has the highest net P&L: {formats.gain(made[best])}" in answer(
        workspace, "my best week"
    )
    assert f"closed {mondays.count(best)} position" in answer(workspace, "how many trades was that?")


def test_one_charge_one_trade_and_intraday_trades_are_answered(workspace, trades):
    stt = sum(trade.charges.stt for trade in trades)
    assert f"You paid {formats.rupees(stt)} in STT" in answer(workspace, "How much STT have I paid?")
    assert formats.gain(trades[47].net_pnl) in answer(workspace, f"show trade {trades[47].id}")
    intraday = [trade.net_pnl for trade in trades if trade.entry.day == trade.exit.day]
    said = answer(workspace, "How did my intraday trades do?")
    assert f"{len(intraday)} intraday positions came to {formats.gain(sum(intraday))}" in said


def test_a_condition_is_read_at_the_close_before_each_entry(workspace, trades):
    question = "How did I do when Nifty was below its 50 DMA?"
    assert "leaves out 60 positions" in answer(workspace, question)
    days = pd.bdate_range("2023-09-01", "2026-03-01").date.tolist()
    closes = [20_000 + 10 * abs(at % 90 - 45) + at % 7 for at in range(len(days))]
    stored(workspace, "NIFTY50", candles([(close, close + 5, close - 5, close) for close in closes], days[0]))
    below = {days[at] for at in range(50, len(days)) if closes[at - 1] < sum(closes[at - 50 : at]) / 50}
    wanted = [trade.net_pnl for trade in trades if trade.entry.day in below]
    said = answer(workspace, question)
    assert 0 < len(wanted) < 60 and f"Your {len(wanted)} positions" in said and formats.gain(sum(wanted)) in said


def test_holding_losers_is_answered_with_the_averages_and_the_longest(workspace):
    # Both the first and the last day count, and NSE had two holidays and one Saturday session before 20 March.
    sales = [("TCS", date(2025, 1, 30), 1100), ("INFY", date(2025, 3, 25), 900), ("ITC", date(2025, 3, 20), 900)]
    for symbol, sold, price in sales:
        brought(workspace, row(date(2025, 1, 1), "buy", 10, 1000, symbol), row(sold, "sell", 10, price, symbol))
    said = answer(workspace, "Am I holding losers too long?")
    assert (
        "57.5 trading days on average, and winners for 22.0" in said and "INFY, 59 days" in said and "ITC, 56" in said
    )


@pytest.mark.parametrize(
    ("text", "direction", "side"),
    [
        ("TCS profit up 10% but stock fell 3%, I am long", -1, "long"),
        ("Infosys revenue fell 2%, shares jumped, I am short", 1, "short"),
        ("Hindenburg short report, Reliance crashed 10%, I own it", -1, "long"),
        ("Reliance gapped up, short 200 shares", 1, "short"),
        ("short covering, Reliance jumped 4%", 1, None),
    ],
)
def test_a_report_is_of_the_price_and_of_the_traders_own_side(text, direction, side):
    read = reports.happening(text, ())
    assert (read.direction, read.side) == (direction, side)


def test_the_book_gives_the_side_and_the_size_and_the_direction_can_be_changed(workspace):
    stored(workspace, "TCS", history := candles([(1000, 1010, 990, 1000)] * 80))
    brought(workspace, row(history.day(70), "buy", 35, 1000, "TCS"))
    assert answer(workspace, "How much TCS do I hold?").startswith("You are long 35 TCS.")
    first = core.ask(workspace, "TCS fell on results, I am short", "broker")
    assert first.lines[0].endswith("moving down; your book is long, though you said short.")
    changed = core.advisor.ask_event(workspace, first.question, 1, "broker")
    event = core.get_memory(workspace, core.advisor.confirm_event(workspace, changed.id).event)
    assert (first.direction, core.advisor.Report.of(event).direction) == (-1, 1)
