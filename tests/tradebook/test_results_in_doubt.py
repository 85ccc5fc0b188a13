"""A result that a split, an earlier file or a delivery would change waits, and a real loss does not."""

from datetime import date
from decimal import Decimal

import pytest

import core
from core.market import renames
from core.tradebook import book_symbols
from core.trading.trade_queries import symbols_in_doubt
from tests.desks import QUIET, candles, cli_json, stored
from tests.tradebook.files import asked, brought, file, row, summary, trades

OLD, NEW = "INE900Z01015", "INE900Z01023"


def in_doubt(workspace):
    return symbols_in_doubt(workspace.store, "broker")


def accept(workspace):
    return core.tradebook.answer_all(workspace, "broker", [question.likely for question in asked(workspace)])


def gross(workspace):
    return sum(fill.gain for trade in trades(workspace) for fill in trade.exits)


@pytest.mark.parametrize(
    ("bought", "sold", "ratio", "made"),
    [((12, 6000), (50, 1500), 5, 15_000), ((20, 2200), (200, 320), 10, 20_000), ((10, 4000), (10, 500), 10, 1000)],
)
def test_a_new_isin_is_asked_about_with_the_likely_ratio(workspace, bought, sold, ratio, made):
    brought(workspace, row(date(2023, 2, 6), "buy", *bought, isin=OLD), row(4, "sell", *sold, isin=NEW))
    assert ([question.ratio for question in asked(workspace)], in_doubt(workspace)) == ([ratio], {"ACME"})
    [answer] = accept(workspace)
    assert (gross(workspace), in_doubt(workspace)) == (made, set())
    core.tradebook.undo_answer(workspace, "broker", answer.id)
    assert in_doubt(workspace) == {"ACME"}


def test_a_new_isin_that_the_candles_bear_out_counts_meanwhile(workspace):
    stored(workspace, "ACME", candles([QUIET] * 20))
    brought(workspace, row(4, "buy", 10, 500, isin=OLD), row(8, "sell", 10, 101, isin=NEW))
    assert (gross(workspace), in_doubt(workspace), asked(workspace)[0].is_assumed) == (10, set(), True)


def test_a_new_isin_between_two_holdings_is_no_question(workspace):
    first = row(4, "buy", 10, 500, isin=OLD), row(5, "sell", 10, 510, isin=OLD)
    brought(workspace, *first, row(7, "buy", 10, 100, isin=NEW), row(8, "sell", 10, 101, isin=NEW))
    assert asked(workspace) == []


@pytest.mark.parametrize(
    ("bought_on", "price"), [(date(2023, 12, 1), 72), (date(2023, 3, 1), 60), (date(2021, 3, 1), 50)]
)
def test_a_loss_that_the_market_explains_is_counted_unasked(workspace, bought_on, price):
    brought(workspace, row(bought_on, "buy", 10, 100, isin=OLD), row(4, "sell", 10, price, isin=OLD))
    assert (asked(workspace), gross(workspace)) == ([], 10 * (price - 100))


def test_a_sudden_fall_is_asked_about_though_the_old_number_was_sold(workspace):
    brought(workspace, row(date(2024, 1, 29), "buy", 100, 540), row(5, "sell", 100, 305))
    assert in_doubt(workspace) == {"ACME"} and "2 for 1" in asked(workspace)[0].text


def test_a_halving_that_the_candles_show_day_by_day_is_a_real_loss(workspace):
    stored(workspace, "ACME", candles([(price, price + 1, price - 1, price) for price in range(100, 45, -5)]))
    brought(workspace, row(1, "buy", 10, 100), row(15, "sell", 10, 50))
    assert (asked(workspace), gross(workspace)) == ([], -500)


def test_a_bonus_is_seen_from_the_last_sale_though_the_price_is_back_at_the_purchase(workspace):
    brought(workspace, row(date(2021, 3, 1), "buy", 20, 100), row(4, "sell", 10, 200), row(20, "sell", 5, 101))
    assert [(question.day, question.ratio) for question in asked(workspace)] == [(date(2024, 3, 20), 2)]


def test_a_holding_from_before_the_candles_is_set_against_the_last_close(workspace):
    stored(workspace, "ACME", candles([QUIET] * 20))
    brought(workspace, row(date(2024, 1, 2), "buy", 10, 490))
    accept(workspace)
    assert (summary(workspace), asked(workspace)) == ([("long", 50, 50, None)], [])


@pytest.mark.parametrize("recorded", [10, 2])
def test_a_bonus_row_leaves_the_split_that_came_with_it(workspace, recorded):
    stored(workspace, "ACME", candles([QUIET] * 20))
    core.record_split(workspace, "ACME", date(2024, 3, 6), recorded)
    brought(workspace, row(4, "buy", 10, 1000), row(8, "buy", 80, 0), row(12, "sell", 100, 101))
    assert summary(workspace) == [("long", 100, 0, 100)]


@pytest.mark.parametrize(("arrives", "made"), [(10, 2100), (4, 4 * 310 + 6 * 410 - 1000)])
def test_an_opening_holding_gives_way_to_the_purchases_of_an_earlier_file(workspace, arrives, made):
    brought(workspace, row(6, "sell", 10, 1710), row(11, "buy", 10, 1700), row(20, "sell", 10, 1600))
    core.tradebook.answer_holding(workspace, "broker", "ACME", date(2023, 1, 2), 10, 1300)
    brought(workspace, row(date(2023, 1, 4), "buy", arrives, 1400))
    assert (gross(workspace), sum(trade.remaining for trade in trades(workspace))) == (made, 0)


def test_a_split_changes_only_what_each_account_held_before_it(workspace):
    accounts = {
        "first": (row(date(2023, 9, 1), "buy", 10, 1000), row(20, "sell", 25, 205)),
        "later": (row(date(2023, 9, 1), "buy", 4, 1000), row(date(2024, 7, 1), "sell", 20, 210)),
        "after": (row(12, "buy", 7, 200), row(25, "sell", 7, 201)),
    }
    for name, rows in accounts.items():
        tradebook = core.tradebook.read_tradebook(workspace, [file(*rows)])
        core.tradebook.import_tradebook(workspace, tradebook, "broker", account=name)
    accept(workspace)
    held = {trade.account: (trade.quantity, trade.remaining) for trade in trades(workspace)}
    assert (held, asked(workspace)) == ({"first": (50, 25), "later": (20, 0), "after": (7, 0)}, [])


def test_the_command_line_accepts_the_likely_answers_for_some_symbols_or_all(workspace):
    brought(workspace, row(4, "buy", 10, 500), row(8, "sell", 50, 101), row(6, "sell", 10, 110, "OTHER"))
    assert [answer["ratio"] for answer in cli_json("fills", "accept", "acme")] == [5]
    assert [answer["symbol"] for answer in cli_json("fills", "accept")] == ["OTHER"]
    assert (gross(workspace), asked(workspace)) == (50, [])


def test_one_bad_answer_saves_none(workspace):
    brought(workspace, row(6, "sell", 10, 110), row(6, "sell", 10, 110, "OTHER"))
    late = core.tradebook.Answer(about="holding", symbol="OTHER", day=date(2024, 3, 7), quantity=10, price=Decimal(9))
    with pytest.raises(core.Refusal, match="OTHER cannot come after"):
        core.tradebook.answer_all(workspace, "broker", [asked(workspace)[0].likely, late])
    assert len(asked(workspace)) == 2


@pytest.mark.parametrize("contract", ["NIFTY24MARFUT", "NIFTY24MAR95CE"])
def test_a_contract_only_sold_at_the_start_of_the_files_waits_for_the_earlier_one(workspace, contract):
    stored(workspace, "NIFTY50", candles([QUIET] * 20))
    brought(workspace, row(6, "sell", 50, 90, contract))
    assert (summary(workspace), asked(workspace)[0].may_be_closing) == ([], True)
    accept(workspace)
    assert (summary(workspace), asked(workspace)) == ([], [])
    brought(workspace, row(date(2024, 2, 27), "buy", 50, 80, contract))
    assert (summary(workspace), asked(workspace)) == ([("long", 50, 0, 500)], [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_contract_only_sold_long_after_the_start_of_the_files_is_a_short(workspace, order):
    stored(workspace, "NIFTY50", candles([QUIET] * 20))
    earlier = [row(date(2023, 6, 1), side, 10, 100, "ACME23JUNFUT") for side in ("buy", "sell")]
    for fills in [earlier, [row(6, "sell", 50, 90, "NIFTY24MARFUT")]][::order]:
        brought(workspace, *fills)
    assert (gross(workspace), asked(workspace)) == (-500, [])


def test_an_option_that_was_delivered_is_not_settled_in_cash_too(workspace):
    stored(workspace, "ACME", candles([QUIET] * 20))
    shares = row(28, "buy", 750, 110), row(date(2024, 4, 10), "sell", 750, 112)
    brought(workspace, row(11, "sell", 750, 3, "ACME24MAR110PE"), *shares)
    assert (gross(workspace), asked(workspace)) == (750 * 3 + 750 * 2, [])


def test_an_option_follows_a_bonus_to_its_new_strike(workspace):
    brought(workspace, row(4, "buy", 250, 60, "ACME24MAR2700CE"), row(8, "sell", 500, 10, "ACME24MAR1350CE"))
    assert (summary(workspace), asked(workspace)[0].is_assumed) == ([("long", 500, 0, -10_000)], True)
    accept(workspace)
    assert (gross(workspace), asked(workspace)) == (-10_000, [])


def test_a_holiday_that_is_added_brings_an_expiry_forward(workspace):
    days = candles([QUIET] * 20)
    kept = days.days != days.days.dtype.type("2024-03-14")
    columns = (days.days, days.open, days.high, days.low, days.close, days.volume)
    stored(workspace, "NIFTY50", type(days)(*(column[kept] for column in columns)))
    brought(workspace, row(11, "buy", 50, 3, "NIFTY2431495CE"))
    core.prices.add_holidays(workspace, [date(2024, 3, 14)])
    assert (trades(workspace)[0].exit.day, gross(workspace), asked(workspace)) == (date(2024, 3, 13), 100, [])


@pytest.mark.parametrize(("renamed_on", "made"), [(date(2024, 3, 6), 100), (date(2020, 3, 6), 0)])
def test_a_share_that_was_renamed_while_held_is_one_share(workspace, renamed_on, made):
    brought(workspace, row(4, "buy", 10, 100, "OLDCO"), row(8, "sell", 10, 110, "NEWCO"))
    with workspace.store.write():
        renames.save(workspace.store, renames.Rename("OLDCO", "NEWCO", renamed_on))
        book_symbols.follow_renames(workspace)
    assert gross(workspace) == made
