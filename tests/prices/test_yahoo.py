"""The real yfinance on canned replies."""

import time
from datetime import date

import numpy as np
import pytest

import core
from core.market.corporate_actions import rescaled
from tests.desks import LONG, QUIET, as_file, candles, cli, cli_json, made_up, stored
from tests.refusals import refused

MONDAY, TUESDAY = date(2024, 3, 4), date(2024, 3, 5)
THOUSAND, AFTER_BONUS = (1000, 1010, 990, 1000), (505, 510, 500, 508)


@pytest.fixture
def fetch(workspace, yahoo):
    def fetched(history, **events):
        yahoo.list({"TCS.NS": history}, **events)
        return core.refresh(workspace, ["tcs"])

    return fetched


def open_a_page(workspace):
    """Returns the profile's job, once it has ended."""
    core.upkeep.keep_prices_fresh(workspace)
    job = core.upkeep.current_job(workspace)
    while job.is_running:
        time.sleep(0.02)
    return job


def closes(workspace):
    return core.candles(workspace, "TCS")["close"].tolist()


def test_sync_fetches_the_defaults_and_the_watchlist_and_one_failure_stops_nothing(yahoo):
    tickers = ["^NSEI", "^NSEBANK", "TCS.NS", "INFY.NS", "^INDIAVIX", "NIFTYBEES.NS", "BANKBEES.NS", "M&M.NS"]
    yahoo.list(dict.fromkeys(tickers, made_up(count=30)))
    assert cli("watch", "add", "m&m.ns").exit_code == 0 and cli("watch", "add", "nosuch").exit_code == 1
    result = cli_json("sync")
    assert list(result["failed"]) == ["RELIANCE"] and "no prices for RELIANCE.NS" in result["failed"]["RELIANCE"]
    assert {series["symbol"]: series["source"] for series in cli_json("data", "list")} == dict.fromkeys(
        ["NIFTY50", "BANKNIFTY", "TCS", "INFY", "INDIAVIX", "NIFTYBEES", "BANKBEES", "M&M"], "Yahoo"
    )
    assert cli_json("watch", "list") == ["M&M"]


def test_a_later_run_asks_only_for_what_is_new_and_stores_traded_prices(fetch, workspace, yahoo):
    assert fetch(made_up(count=100)).added == {"TCS": 100}
    assert fetch(made_up(count=103)).added == {"TCS": 3}
    assert np.datetime64(yahoo.asked[-1][1] + 19_800, "s") == made_up().days[90]
    assert closes(workspace) == made_up(count=103).close.tolist() and core.prices.follows_yahoo(workspace)


def test_unfinished_empty_and_holiday_rows_are_left_out(fetch, workspace, clock):
    clock.set("2024-03-07 11:00")
    history = candles([QUIET, (100, 100, 100, 100), (np.nan,) * 4, (100, 103, 99, 102), QUIET])
    history.volume[[1, 3]] = 0
    fetch(history)
    assert closes(workspace) == [100, 102]


@pytest.mark.parametrize(
    ("reply", "why"), [(429, "limiting requests"), ("<html>", "not prices"), ("{}", "no prices for"), (500, "Yahoo")]
)
def test_a_failing_feed_leaves_stored_candles_alone(fetch, workspace, reply, why):
    fetch(candles([QUIET]))
    assert why in fetch(reply).failed["TCS"] and closes(workspace) == [100]


@pytest.mark.parametrize("bad", ["<html>", "Will be right back", "{}", 500])
def test_after_a_bad_reply_the_same_question_really_is_asked_again(workspace, yahoo, clock, bad):
    symbol = f"NEW{len(str(bad))}"  # one whose time zone yfinance has never looked up
    clock.set("2024-03-05 10:00")
    yahoo.list({f"{symbol}.NS": bad})
    assert core.refresh(workspace, [symbol]).failed
    yahoo.list({f"{symbol}.NS": candles([QUIET, (np.nan,) * 4])})
    assert core.refresh(workspace, [symbol]).added == {symbol: 1}
    for _ in range(2):
        assert core.refresh(workspace, [symbol]).added == {symbol: 0}
    yahoo.list({f"{symbol}.NS": candles([QUIET] * 2)})
    assert core.refresh(workspace, [symbol]).added == {symbol: 1}


def test_a_dividend_is_not_recorded_before_its_day_has_closed(fetch, workspace, clock):
    clock.set("2024-03-05 10:00")
    fetch(candles([QUIET] * 3), dividends=[(TUESDAY, 4.5)])
    assert closes(workspace) == [100] * 2 and core.prices.list_actions(workspace, "TCS") == []


def test_with_no_feed_and_no_candles_there_is_an_error_and_no_hypothesis():
    result = cli("sync")
    assert result.exit_code == 1 and "cannot be reached" in result.stderr
    assert cli("analyze", "NIFTY50").exit_code == 1 and cli_json("data", "list") == []


def test_with_no_feed_stored_candles_are_shown_with_their_age(workspace):
    core.import_files(workspace, [as_file(made_up(count=250), "TCS.csv")])
    result = cli("sync")
    assert result.exit_code == 0 and "TCS keeps its stored prices" in result.stderr
    assert "days old" in cli_json("analyze", "TCS")["stages"][0]["reason"]


@pytest.mark.parametrize(("rewrites", "lists"), [(True, True), (True, False), (False, True)])
def test_a_bonus_rescales_once_however_yahoo_reports_it(fetch, workspace, clock, rewrites, lists):
    clock.set("2024-03-01 17:00")
    fetch(candles([THOUSAND]))
    core.place(workspace, core.Order("TCS", LONG, 10, 950, 1100))
    clock.set("2024-03-04 17:00")
    fetch(candles([THOUSAND] * 2))
    clock.set("2024-03-06 17:00")
    raw = candles([THOUSAND, THOUSAND, AFTER_BONUS])
    for _ in range(2):
        assert not fetch(rescaled(raw, TUESDAY, 2) if rewrites else raw, splits=[(TUESDAY, 2)] * lists).failed
        trade = core.get_trade(workspace, 1)
        assert (trade.status, trade.quantity, trade.entry.price, trade.stop) == ("open", 20, 500, 475)
        assert closes(workspace) == [500, 500, 508]


def test_history_that_came_adjusted_is_left_as_it_is_and_dividends_are_noted(fetch, workspace):
    fetch(candles([QUIET] * 3), splits=[(MONDAY, 2)], dividends=[(TUESDAY, 4.5)])
    assert closes(workspace) == [100] * 3
    assert [(each.state, each.amount) for each in core.prices.list_actions(workspace, "TCS")] == [
        ("included", 2),
        ("noted", 4.5),
    ]


def test_yahoo_is_not_spliced_onto_a_file_that_disagrees(fetch, workspace):
    core.import_files(workspace, [as_file(candles([QUIET] * 2), "TCS.csv")])
    assert "disagrees" in fetch(candles([(101.5, 102.5, 100.5, 101.5)] * 3)).failed["TCS"]
    assert "none of the newest" in fetch(candles([QUIET], "2024-06-03")).failed["TCS"]
    assert fetch(candles([(100.1, 101, 99, 100.1)] * 3)).added == {"TCS": 1} and closes(workspace) == [100, 100, 100.1]


def test_opening_the_app_fetches_and_settles_only_once_yahoo_is_chosen(fetch, workspace, clock, yahoo):
    clock.set("2024-03-01 17:00")
    core.upkeep.keep_prices_fresh(workspace)
    assert core.upkeep.current_job(workspace) is None
    fetch(candles([QUIET]))
    core.place(workspace, core.Order("TCS", LONG, 10, 95, 110))
    clock.set("2024-03-04 17:00")
    yahoo.list({"TCS.NS": candles([QUIET, (100, 111, 99, 105)])})
    job = open_a_page(workspace)
    assert core.get_trade(workspace, 1).exit_reason == "target" and open_a_page(workspace) is job


DEFAULT_TICKERS = ["^NSEI", "^NSEBANK", "RELIANCE.NS", "TCS.NS", "INFY.NS", "^INDIAVIX", "NIFTYBEES.NS", "BANKBEES.NS"]


def test_symbols_that_were_rate_limited_are_tried_again_after_longer_and_longer_waits(workspace, clock, yahoo):
    def asked_at(moment):
        clock.set(f"2024-03-04 {moment}")
        yahoo.asked.clear()
        open_a_page(workspace)
        return {ticker for ticker, _ in yahoo.asked}

    core.prices.follow_yahoo(workspace, True)
    current = candles([QUIET] * 2)
    yahoo.list(dict.fromkeys(DEFAULT_TICKERS, 429) | {"^NSEI": current})
    assert len(asked_at("17:00")) == 4 and "7 symbols will be tried again" in core.upkeep.current_job(workspace).text
    assert [len(asked_at(moment)) for moment in ("17:00:50", "17:02", "17:03:50", "17:06", "17:09:50")] == [
        0,
        3,
        0,
        3,
        0,
    ]
    yahoo.list(dict.fromkeys(DEFAULT_TICKERS, current) | {"TCS.NS": candles([QUIET, (np.nan,) * 4])})
    assert asked_at("17:14") == set(DEFAULT_TICKERS[1:])
    yahoo.list(dict.fromkeys(DEFAULT_TICKERS, current))
    assert asked_at("17:30") == {"TCS.NS"} and closes(workspace) == [100, 100]
    assert asked_at("23:00") == set()


def test_only_what_may_come_right_is_worth_trying_again(workspace, clock, yahoo):
    clock.set("2024-03-02 12:00")  # a Saturday
    core.import_files(workspace, [as_file(candles([(90, 91, 89, 90)]), "INFY.csv")])
    yahoo.list({"TCS.NS": candles([QUIET]), "INFY.NS": candles([QUIET]), "ITC.NS": "<html>"})
    result = core.refresh(workspace, ["TCS", "INFY", "NOSUCH", "ITC"])
    assert (list(result.failed), result.incomplete) == (["INFY", "NOSUCH", "ITC"], ["ITC"])
    clock.set("2024-03-04 17:00")
    yahoo.list({})
    assert core.refresh(workspace, ["TCS"]).incomplete == ["TCS"]


def test_the_demo_never_meets_real_prices(demo, yahoo):
    yahoo.list({"TCS.NS": candles([QUIET])})
    assert cli("--profile", "demo", "sync").exit_code == 0 and yahoo.asked == []
    with refused("wrong_state"):
        core.import_files(demo, [as_file(candles([QUIET]))])


def test_a_day_from_a_bhavcopy_does_not_keep_the_history_out(fetch, workspace):
    core.import_files(workspace, [as_file(made_up(count=300)[-1:], "TCS.csv")])
    assert fetch(made_up(count=300)).added == {"TCS": 299}


def without(history, *positions):
    return history[~np.isin(np.arange(len(history)), positions)]


@pytest.fixture
def market(workspace, clock):
    """A hundred quiet days up to the last close, on all of which NIFTY 50 traded."""
    history = candles([QUIET] * 100)
    stored(workspace, "NIFTY50", history)
    clock.set(f"{history.day(-1)} 17:00")
    return history


def test_a_day_left_out_is_asked_for_again_though_the_series_is_current_and_it_is_weeks_back(
    fetch, workspace, yahoo, market
):
    assert fetch(without(market, 20, 75)).incomplete == ["TCS"]
    result = fetch(market, dividends=[(market.day(75), 4.5)])
    assert (result.added, result.incomplete, len(closes(workspace))) == ({"TCS": 1}, [], 99)
    assert [each.day for each in core.prices.list_actions(workspace, "TCS")] == [market.day(75)]
    yahoo.asked.clear()
    assert fetch(market).added == {"TCS": 0} and yahoo.asked == []  # no trade waits at the old gap


def test_an_old_gap_is_asked_for_once_a_trade_has_come_to_it(fetch, workspace, market):
    market.low[20] = 90
    fetch(without(market, 20))
    core.new_book(workspace, "p", market.day(18))
    core.place(workspace, core.Order("TCS", LONG, 10, 95, 110), "p")
    core.advance(workspace, "p")
    assert fetch(market).added == {"TCS": 1}
    core.advance(workspace, "p", 2)
    assert core.get_trade(workspace, 1).exit_reason == "stop"


def test_a_gap_is_not_filled_from_prices_on_another_basis_and_the_new_days_still_come(fetch, workspace, clock):
    history = made_up(count=300)
    stored(workspace, "NIFTY50", history)
    clock.set(f"{history.day(-1)} 17:00")
    core.import_files(workspace, [as_file(without(history, 270, 299), "TCS.csv")])
    result = fetch(rescaled(history, history.day(280), 1.03))
    assert result.added == {"TCS": 1} and "disagrees" in result.failed["TCS"] and len(closes(workspace)) == 299


@pytest.fixture
def stopped_on_tuesday(fetch, workspace, clock):
    """A live long with its stop at 95. Tuesday's low is below that, and Wednesday's high is above the target."""
    history = candles([QUIET, QUIET, (100, 101, 94, 99), (100, 111, 99, 110)])
    clock.set("2024-03-01 17:00")
    fetch(history)
    core.place(workspace, core.Order("TCS", LONG, 10, 95, 110))
    clock.set("2024-03-06 17:00")
    stored(workspace, "NIFTY50", history)
    return history


def test_a_live_trade_is_stopped_on_a_day_that_one_reply_left_out(stopped_on_tuesday, workspace, yahoo, monkeypatch):
    yahoo.list({"TCS.NS": without(stopped_on_tuesday, 2)})
    answer = yahoo.request

    def then_whole(method, url, **more):
        reply = answer(method, url, **more)
        if "/chart/" in url:
            yahoo.list({"TCS.NS": stopped_on_tuesday})
        return reply

    monkeypatch.setattr(yahoo, "request", then_whole)
    core.refresh(workspace, ["TCS"])
    trade = core.get_trade(workspace, 1)
    assert (trade.exit_reason, trade.exit.day, trade.exit.price) == ("stop", TUESDAY, 95)


def test_a_live_trade_waits_at_a_missing_day_until_a_later_fetch_stops_it(stopped_on_tuesday, fetch, workspace):
    assert fetch(without(stopped_on_tuesday, 2)).incomplete == ["TCS"]
    assert core.get_trade(workspace, 1).status == "open"
    assert fetch(stopped_on_tuesday).added == {"TCS": 1}
    trade = core.get_trade(workspace, 1)
    assert (trade.exit_reason, trade.exit.day, trade.exit.price) == ("stop", TUESDAY, 95)
