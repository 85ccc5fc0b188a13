"""The wide market: fetched most traded first, nightly only in part, and what a narrower list may not claim."""

from datetime import date

import numpy as np
import pytest

import core
from core.market import market_list, monthly_fetches, trading_days
from core.market.candles import Candles
from core.market.market_list import MEMBERS, WIDE_MEMBERS
from core.setups import Definition, Plan, Scope, backtest
from core.technicals.plan import Percent
from core.upkeep import doctor
from tests.app.test_pages import press, visit, words
from tests.desks import LONG, cli, cli_json, shares, stored
from tests.prices.test_markets import asked
from tests.prices.test_yahoo import DEFAULT_TICKERS, open_a_page

FIRST, SECOND, THIRD, FOURTH, FIFTH = NAMES = WIDE_MEMBERS[-5:]
DAYS = trading_days.weekdays_open(date(2026, 8, 3), date(2026, 12, 15))


def history(volume):
    prices = (np.full(len(DAYS), price) for price in (100.0, 101.0, 99.0, 100.0))
    return Candles(DAYS, *prices, np.broadcast_to(volume, len(DAYS)).astype(float))


@pytest.fixture
def fetch_on(workspace, clock, yahoo, monkeypatch):
    """A wide market of five, of which two are fetched nightly. The fifth is the most traded from October."""
    monkeypatch.setattr(monthly_fetches, "NEAR_THE_MARKET", 2)
    monkeypatch.setattr(monthly_fetches, "TURNOVER_DAYS", 10)
    core.prices.choose_market(workspace, core.prices.MarketList(market_list.WIDE, market_list.WIDE_AS_OF, NAMES))
    volumes = [5000, 4000, 3000, 2000, np.where(np.datetime64("2026-10-01") > DAYS, 1000, 9000)]
    replies = {f"{name}.NS": history(volume) for name, volume in zip(NAMES, volumes, strict=True)}
    yahoo.list(dict.fromkeys(DEFAULT_TICKERS, history(1000)) | replies)

    def fetch(day):
        clock.set(f"{day} 17:00")
        core.refresh(workspace)
        return [ticker.removesuffix(".NS") for ticker in asked(yahoo) if ticker in replies]

    assert fetch("2026-10-05") == list(NAMES)
    return fetch


def test_the_default_market_is_the_wide_one(workspace):
    assert "market wide" in cli("market").stdout
    shown = cli_json("market", "wide", "--no-fetch")
    assert len(set(shown["symbols"])) == 482 and not shown["survivors"]
    assert "RELIANCE" in shown["symbols"][:5] and "about two points" in cli("market").stdout
    assert "market wide" in cli("market", "nifty200", "--no-fetch").stdout


def test_only_the_most_traded_are_fetched_nightly_and_another_climbs_in_at_the_new_month(fetch_on):
    assert fetch_on("2026-10-06") == fetch_on("2026-10-30") == [FIRST, SECOND]
    assert fetch_on("2026-11-02") == list(NAMES)
    assert fetch_on("2026-11-03") == [FIRST, FIFTH]


def test_a_share_that_is_watched_or_has_an_alert_does_not_rest(fetch_on, workspace, yahoo):
    fetch_on("2026-10-06")
    core.watch(workspace, THIRD)
    assert asked(yahoo) == [f"{THIRD}.NS"]
    core.scan.add_alert(workspace, FOURTH, "120")
    assert core.prices.resting_shares(workspace) == {FOURTH, FIFTH}
    assert fetch_on("2026-10-07") == [THIRD, FOURTH, FIRST, SECOND]


def test_a_resting_share_is_not_called_out_of_date(fetch_on, workspace):
    fetch_on("2026-10-30")
    assert {FIRST, THIRD} & set(core.scan.scan_list(workspace)) == {FIRST}
    assert "Out of date" not in str(list(doctor._check_prices(workspace)))
    core.prices.clear_market(workspace)
    assert "Out of date" in str(list(doctor._check_prices(workspace)))


@pytest.mark.parametrize(
    ("symbol", "last", "is_open"),
    [(FIFTH, date(2026, 11, 2), True), (FIFTH, date(2026, 10, 5), False), ("ACME", date(2026, 11, 2), False)],
)
def test_a_resting_share_is_not_taken_for_delisted(workspace, clock, symbol, last, is_open):
    clock.set("2026-12-15 17:00")
    stored(workspace, FIRST, history(1000))
    stored(workspace, symbol, history(1000).through(last))
    held = Definition("held", LONG, "close > 0", Plan(Percent(5), Percent(10), 200))
    tested = backtest(workspace, held, Scope((symbol,), last=date(2026, 12, 15)))
    assert (len(tested.open_r), len(tested.trades)) == ((1, 0) if is_open else (0, 1))


@pytest.mark.parametrize("is_winners", [True, False])
def test_on_todays_winners_there_is_no_verdict_against_nifty(workspace, is_winners):
    names = MEMBERS["NIFTY 50"][:4] if is_winners else ("ACME", "BOLT", "COG", "DYE")
    for symbol, prices in zip((*names, "NIFTY50"), shares(5, 260).values(), strict=True):
        stored(workspace, symbol, prices)
    core.setups.save_setup(workspace, Definition("dip", LONG, "rsi(2) < 20"))
    command = "setup", "test", "dip", "--to", "2030-01-01"
    account, said = cli_json(*command)["account"], cli(*command).stdout
    assert account["survivors"] is is_winners and account["nifty"]["cagr"] is not None
    assert ("NIFTY" in account["answer"]) is not is_winners
    assert ("held equally" in account["answer"]) is is_winners
    assert said.count("today's winners") == said.count("market wide") == is_winners


def test_the_wide_market_is_offered_until_enough_of_it_has_come(workspace, demo):
    for symbol in WIDE_MEMBERS[:3]:
        stored(workspace, symbol, history(1000)[:2])
    assert core.prices.needs_wider_market(workspace) and not core.prices.needs_wider_market(demo)
    for symbol in WIDE_MEMBERS[-12:]:
        stored(workspace, symbol, history(1000)[:2])
    assert not core.prices.needs_wider_market(workspace)


def test_one_click_on_the_setups_page_chooses_the_wide_market(workspace):
    core.upkeep.remember_profile(workspace)
    core.prices.follow_yahoo(workspace, False)
    for symbol, prices in zip(MEMBERS["NIFTY 50"], shares(4, 400).values(), strict=False):
        stored(workspace, symbol, prices)
    app = visit("setups", name="NR7")
    assert words(app).count("about nine points") == 1
    press(app, "Fetch the wide market")
    open_a_page(workspace)
    assert core.prices.chosen_market(workspace) == core.prices.DEFAULT_MARKET
