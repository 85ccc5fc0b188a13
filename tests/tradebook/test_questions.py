"""No quantity is guessed, and nothing is settled at a price that is not known."""

from datetime import date
from decimal import Decimal

import pytest

import core
from tests.desks import QUIET, as_file, candles, cli, cli_json, made_up, stored
from tests.tradebook.files import asked, brought, file, reasons, row, summary, trades


@pytest.fixture
def quiet(workspace):
    """ACME between 99 and 101 through March 2024."""
    stored(workspace, "ACME", candles([(100, 101, 99, 100)] * 20))


def test_a_recorded_bonus_is_shared_out_over_the_whole_holding(workspace, quiet):
    core.record_split(workspace, "ACME", date(2024, 3, 7), 1.5)
    brought(workspace, row(4, "buy", 5, 150), row(5, "buy", 5, 150), row(8, "sell", 15, 101))
    assert (summary(workspace), asked(workspace)) == ([("long", 7, 0, 7), ("long", 8, 0, 8)], [])


@pytest.mark.parametrize("is_recorded_too", [False, True])
def test_the_files_own_bonus_row_counts_once(workspace, quiet, is_recorded_too):
    if is_recorded_too:
        core.record_split(workspace, "ACME", date(2024, 3, 6), 2)
    brought(workspace, row(4, "buy", 10, 200), row(7, "buy", 10, 0), row(8, "sell", 15, 101))
    assert (summary(workspace), asked(workspace)) == ([("long", 20, 5, None)], [])
    assert core.read_journal(workspace, "broker").realised.gross == 15


def test_a_bonus_that_quantities_and_prices_both_show_counts_until_the_trader_says_no(workspace, quiet):
    brought(workspace, row(4, "buy", 100, 120), row(6, "buy", 30, 100), row(8, "sell", 150, 101))
    [question] = asked(workspace)
    assert (question.ratio, question.is_assumed, question.day) == (1.2, True, date(2024, 3, 6))
    assert summary(workspace) == [("long", 120, 0, 120), ("long", 30, 0, 30)]
    core.tradebook.answer_split(workspace, "broker", "ACME", question.day, 1)
    assert summary(workspace) == [("long", 100, 0, -1900), ("long", 30, 0, 30)]
    assert [(each.about, each.quantity) for each in asked(workspace)] == [("holding", 20)]


@pytest.mark.parametrize(("sold", "left"), [(30, 0), (10, 20)])
def test_prices_alone_change_no_count_and_drop_no_fill(workspace, quiet, sold, left):
    tally = brought(workspace, row(4, "buy", 30, 170), row(8, "sell", sold, 100))
    assert (trades(workspace)[0].remaining, tally.left_out) == (left, [])
    assert [(each.about, each.is_assumed) for each in asked(workspace)] == [("split", False)]


def test_a_trade_far_from_adjusted_candles_is_neither_dropped_nor_asked_about(workspace, quiet):
    brought(workspace, row(4, "buy", 10, 158), row(6, "sell", 10, 159))
    assert (summary(workspace), asked(workspace)) == ([("long", 10, 0, 10)], [])
    assert (
        core.read_journal(workspace, "broker").curve["equity"].min() > core.get_book(workspace, "broker").capital - 30
    )


def test_a_holding_far_from_adjusted_candles_shows_no_false_loss_and_is_asked_about(workspace, quiet):
    brought(workspace, row(4, "buy", 10, 400))
    assert core.funds(workspace, core.get_book(workspace, "broker")).unrealised == 0
    [question] = asked(workspace)
    core.tradebook.answer_split(workspace, "broker", "ACME", question.day, question.ratio)
    assert (summary(workspace), asked(workspace)) == ([("long", 40, 40, None)], [])


def test_with_no_candles_a_sale_of_double_at_half_waits_for_the_answer_which_can_be_undone(workspace):
    tally = brought(workspace, row(4, "buy", 10, 2950), row(8, "sell", 20, 1240))
    assert "waits for your answer" in reasons(tally)[3] and summary(workspace) == [("long", 10, 10, None)]
    assert "fills split ACME 2024-03-08 RATIO" in cli("fills", "questions").stdout
    answer = cli_json("fills", "split", "acme", "2024-03-08", "2")
    assert (summary(workspace), asked(workspace)) == ([("long", 20, 0, -4700)], [])
    cli("fills", "undo", answer["id"])
    assert summary(workspace) == [("long", 10, 10, None)] and core.teaching.count_memories(workspace) == 0


def test_an_answer_and_a_later_record_of_the_same_split_count_once(workspace):
    stored(workspace, "ACME", candles([(200, 202, 198, 200)] * 3 + [QUIET] * 3))
    brought(workspace, row(4, "buy", 10, 200), row(7, "sell", 15, 101))
    core.tradebook.answer_split(workspace, "broker", "ACME", date(2024, 3, 7), 2)
    core.record_split(workspace, "ACME", date(2024, 3, 6))
    assert summary(workspace) == [("long", 20, 5, None)]


def test_a_sale_with_no_purchase_takes_an_opening_holding(workspace):
    brought(workspace, row(6, "sell", 10, 110))
    assert "cannot come after the sale" in cli("fills", "holding", "ACME", "2024-03-07", 10, 90).stderr
    cli_json("fills", "holding", "ACME", "2023-01-02", 12, 90)
    assert (summary(workspace), asked(workspace)) == ([("long", 12, 2, None)], [])
    assert core.read_journal(workspace, "broker").realised.gross == 200
    brought(workspace, row(date(2023, 1, 2), "buy", 12, 90))
    assert summary(workspace) == [("long", 12, 2, None)]


def test_options_count_with_their_own_charges(workspace):
    call = "NIFTY25MAR23000CE"
    brought(workspace, row(date(2025, 3, 4), "sell", 750, 100, call), row(date(2025, 3, 6), "buy", 750, 60, call))
    [trade] = cli_json("trade", "list", "--book", "broker")
    assert (trade["contract"], trade["side"], trade["gross_pnl"]) == ("NIFTY50 27 Mar 2025 23000 CE", "short", 30_000)
    # STT is 0.1% of 75,000, the exchange takes 0.03553% of 120,000, and stamp duty is 0.003% of 45,000.
    assert [trade["charges"][line] for line in ("brokerage", "stt", "exchange", "stamp")] == [40, 75, 42.64, 1]
    assert list(cli_json("journal", "--book", "broker")["by"]) == ["NIFTY50"]


def test_contracts_held_to_expiry_wait_for_the_close_and_are_settled_when_it_arrives(workspace):
    held = [row(4, "buy", 50, 3, f"NIFTY24MAR{terms}") for terms in ("95CE", "95PE")]
    brought(workspace, *held, row(4, "buy", 100, 105, "NIFTY24MARFUT"), row(5, "sell", 50, 101, "NIFTY24MARFUT"))
    assert [(each.about, each.day) for each in asked(workspace)] == [("expiry", date(2024, 3, 28))]
    assert core.read_journal(workspace, "broker").realised.gross == -200
    core.import_files(workspace, [as_file(candles([(100, 101, 99, 100)] * 20), "NIFTY50.csv")])
    results = {each.contract[-5:]: (each.gross_pnl, each.exit_reason) for each in trades(workspace)}
    assert results == {"95 CE": (100, "expiry"), "95 PE": (-150, "expiry"), "4 FUT": (-450, "expiry")}
    journal = core.read_journal(workspace, "broker")
    assert journal.curve["equity"].iloc[-1] == pytest.approx(float(journal.book.capital) + journal.realised.net)
    assert not asked(workspace)


@pytest.mark.parametrize(("said", "gross"), [("72100", 500), ("--lapsed", -500)])
def test_the_trader_can_give_an_expirys_close(workspace, said, gross):
    brought(workspace, row(4, "buy", 10, 50, "SENSEX2430772000CE"))
    cli_json("fills", "expiry", "SENSEX", "2024-03-07", said)
    assert (summary(workspace), asked(workspace)) == ([("long", 10, 0, gross)], [])


def test_candles_that_arrive_later_add_the_market_and_the_excursion_by_themselves(workspace):
    history = made_up(count=420)
    ends = [(history.day(at), side, 5, round(history.close[at], 2)) for at, side in ((400, "buy"), (405, "sell"))]
    brought(workspace, *(row(*end) for end in ends))
    assert (trades(workspace)[0].regime, cli_json("journal", "--book", "broker")["figures"]["best"]) == (None, None)
    core.import_files(workspace, [as_file(history)])
    [trade] = trades(workspace)
    assert (trade.id, trade.regime) == (1, core.analyze(workspace, "ACME", as_of=history.day(399)).snapshot.regime)
    highest = max(history.high[401:405].max(), history.close[400], history.close[405])
    assert core.paper.excursion_of(workspace, trade)[0] == pytest.approx(highest / history.close[400] - 1, abs=1e-4)
    assert str(trade.regime) in core.lesson_of(workspace, 1).text


def test_a_stop_gives_an_imported_trade_its_r_and_survives_another_import(workspace):
    brought(workspace, row(4, "buy", 100, 100), row(5, "sell", 40, 90))
    assert "must be below its entry" in cli("trade", "label", 1, "--stop", 105).stderr
    cli("trade", "label", 1, "--stop", 95, "--setup", "my dip", "--note", "hoped")
    brought(workspace, row(6, "sell", 60, 90))
    [trade] = trades(workspace)
    assert (trade.r, trade.setup, trade.note) == (float(trade.net_pnl / Decimal(500)), "my dip", "hoped")
    assert [each["name"] for each in cli_json("habits", "--book", "broker")] == ["overstayed"]


def test_an_import_gives_what_was_realised_and_the_positions_that_lost_most(workspace, tmp_path):
    rows = []
    for month in range(1, 5):
        steps = ((3, "buy", 10, 100), (10, "buy", 30, 90), (20, "sell", 40, 80 + month))
        rows += [row(date(2023, month, day), *terms) for day, *terms in steps]
    (path := tmp_path / "t.csv").write_bytes(file(*rows).content)
    done = cli_json("tradebook", path)
    worst = done["costliest"][0]
    assert done["realised"]["gross"] == -1600
    assert (worst["title"], worst["evidence"]) == ("ACME", "3 Jan 2023 to 20 Jan 2023.")
    assert worst["amount"] == -float(sum(trade.net_pnl for trade in trades(workspace) if trade.entry.day.month == 1))


@pytest.mark.parametrize("first_sale", [100, 50])
@pytest.mark.parametrize("known_by", ["prices", "a record", "an answer"])
def test_a_sale_between_a_bonus_and_its_row_is_of_the_new_shares(workspace, quiet, first_sale, known_by):
    if known_by == "a record":
        core.record_split(workspace, "ACME", date(2024, 3, 5), 2)
    sales = row(6, "sell", first_sale, 101), row(20, "sell", 200 - first_sale, 101)
    brought(workspace, row(4, "buy", 100, 200), row(12, "buy", 100, 0), *sales)
    if known_by == "an answer":
        core.tradebook.answer_split(workspace, "broker", "ACME", date(2024, 3, 6), 2)
    assert (summary(workspace), asked(workspace)) == ([("long", 200, 0, 200)], [])


def test_shares_from_a_demerger_cost_nothing(workspace, quiet):
    brought(workspace, row(4, "buy", 100, 0), row(8, "sell", 100, 100))
    assert summary(workspace) == [("long", 100, 0, 10_000)] and "cost nothing" in core.lesson_of(workspace, 1).text


def test_an_answered_split_leaves_alone_a_purchase_at_the_new_price_that_is_imported_later(workspace):
    brought(workspace, row(4, "buy", 10, 1000), row(20, "sell", 20, 510))
    core.tradebook.answer_split(workspace, "broker", "ACME", date(2024, 3, 20), 2)
    brought(workspace, row(12, "buy", 5, 505), row(21, "sell", 5, 505))
    assert (summary(workspace), asked(workspace)) == ([("long", 20, 0, 200), ("long", 5, 0, 0)], [])


def test_contracts_follow_a_bonus_which_a_future_is_asked_about(workspace):
    future = row(4, "buy", 250, 2750, "ACME24MARFUT"), row(8, "sell", 500, 1345, "ACME24MARFUT")
    brought(workspace, *future)
    assert core.read_journal(workspace, "broker").realised.gross == 0 and asked(workspace)[0].ratio == 2
    core.tradebook.answer_split(workspace, "broker", "ACME", date(2024, 3, 8), 2)
    brought(workspace, row(4, "buy", 250, 40, "ACME24MAR2900CE"), row(8, "sell", 500, 15, "ACME24MAR1450CE"))
    assert (sorted(each.gross_pnl for each in trades(workspace)), asked(workspace)) == ([-15_000, -2500], [])


def test_a_future_is_not_settled_at_a_close_that_is_adjusted_for_a_later_bonus(workspace, quiet):
    brought(workspace, row(4, "buy", 100, 121, "ACME24MARFUT"))
    assert [each.about for each in asked(workspace)] == ["expiry"]
    core.record_split(workspace, "ACME", date(2024, 3, 28), 1.2)
    [question] = asked(workspace)  # whether it was held to expiry, since the book begins with it
    core.tradebook.answer_expiry(workspace, "broker", "ACME", question.day, question.close)
    assert summary(workspace) == [("long", 120, 0, -100)]


def test_missing_prices_are_fetched_together_and_removing_them_changes_no_result(workspace, yahoo):
    brought(workspace, row(4, "buy", 50, 4, "NIFTY24MAR95CE"), row(4, "buy", 1, 5, "GONE"))
    yahoo.list({"^NSEI": candles([QUIET] * 20)})
    assert "Fetched prices for 1 of 2 symbols. None came for GONE" in cli("fills", "fetch").stdout
    settled = summary(workspace)
    core.prices.remove_series(workspace, "NIFTY50")
    assert summary(workspace) == settled and ("long", 50, 0, 50) in settled
