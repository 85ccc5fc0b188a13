"""The daily routine in years that the holiday table does not cover."""

from datetime import date, timedelta

import numpy as np
import pytest

import core
from core.market import event_dates
from core.market import yahoo as yahoo_names
from core.prices import yahoo_sync
from tests.desks import LONG, QUIET, as_file, candles, cli, cli_json
from tests.prices.test_yahoo import open_a_page

MEMBERS = [f"S{number:02}" for number in range(12)]
EVERY = [*yahoo_sync.ALWAYS, *MEMBERS]
CRASH, RALLY = (100, 101, 90, 99), (100, 112, 99, 111)


def without(history, *days):
    return history[~np.isin(history.days, np.array(days, "datetime64[D]"))]


class Fortnight:
    """Quiet days from a Monday in March. Tuesday is a holiday. Thursday falls to 90, and Friday rises to 112."""

    def __init__(self, year, yahoo, travel):
        self.yahoo, self.travel = yahoo, travel
        self.monday = date(year, 3, 8) - timedelta(date(year, 3, 8).weekday())
        self.days = [self.monday + timedelta(later) for later in range(9)]
        whole = candles([QUIET] * 8 + [CRASH, RALLY, QUIET, QUIET], self.monday - timedelta(7))
        self.history = without(whole, self.days[1])

    def evening(self, day, lacking=()):
        """Runs `sync` after the day's close, and returns how many requests it made."""
        self.travel(f"{day} 17:00")
        known = without(self.history.through(day), *lacking)
        self.yahoo.list({yahoo_names.ticker(symbol): known for symbol in EVERY})
        before = len(self.yahoo.asked)
        assert cli_json("sync")["failed"] == {}
        return len(self.yahoo.asked) - before


@pytest.fixture(params=[2027, 2030])
def fortnight(request, yahoo, travel):
    market = core.prices.MarketList("Mine", date(2026, 12, 1), tuple(MEMBERS), is_from_file=True)
    core.prices.choose_market(core.open_workspace(), market)
    return Fortnight(request.param, yahoo, travel)


def warnings():
    found = [each["detail"] for each in cli_json("doctor") if each["status"] in ("warning", "failed")]
    return [detail for detail in found if "backup" not in detail and "an analysis needs" not in detail]


def the_trade():
    [trade] = cli_json("trade", "list")
    return trade


def test_the_daily_routine_with_a_holiday_and_a_day_that_yahoo_lacks(fortnight):
    monday, holiday, wednesday, lost, friday, saturday, _, next_monday, _ = fortnight.days
    assert fortnight.evening(monday) == len(EVERY)
    order = cli("trade", "open", "TCS", "--side", "long", "--quantity", 10, "--stop", 95, "--target", 110)
    assert (order.exit_code, order.stderr, warnings()) == (0, "", [])

    assert fortnight.evening(holiday) == yahoo_sync.WITNESSES
    # Each symbol once. The witnesses, and the share whose order waits, ask for the holiday too.
    assert fortnight.evening(wednesday) == len(EVERY) + yahoo_sync.WITNESSES + 1
    assert the_trade()["status"] == "pending" and cli("scan").exit_code == 0
    assert cli("data", "gaps").stdout.count("NSE may have been closed") == 1
    assert len(warnings()) == 2
    assert cli_json("data", "holidays", holiday) == [str(holiday)]
    assert (the_trade()["status"], cli_json("data", "gaps"), warnings()) == ("open", [], [])

    assert fortnight.evening(lost, lacking=[lost]) == yahoo_sync.WITNESSES
    fortnight.evening(friday, lacking=[lost])
    assert the_trade()["status"] == "open"  # Friday reached the target, but Thursday came first
    assert fortnight.evening(saturday, lacking=[lost]) == 2 * yahoo_sync.WITNESSES + 1
    fortnight.evening(next_monday)
    assert (the_trade()["exit_reason"], the_trade()["exit_date"]) == ("stop", str(lost))
    assert (cli_json("data", "gaps"), warnings(), cli("scan").exit_code) == ([], [], 0)


def test_an_app_left_open_through_a_holiday_and_the_next_day_asks_little(fortnight, clock):
    monday, holiday, wednesday, *_ = fortnight.days
    fortnight.evening(monday)
    workspace = core.open_workspace(now=clock)

    def requests_in_the_day_after(close):
        known = fortnight.history.through(close)
        fortnight.yahoo.list({yahoo_names.ticker(symbol): known for symbol in EVERY})
        before = len(fortnight.yahoo.asked)
        clock.set(f"{close} 16:00")
        while workspace.last_close() == close:
            open_a_page(workspace)
            clock.moment = core.upkeep.next_retry(workspace) or clock.moment + timedelta(days=1)
        return len(fortnight.yahoo.asked) - before

    # The waits are at least 1, 2, 4, ... 60 minutes, which allows at most 30 rounds in a day.
    assert requests_in_the_day_after(holiday) <= 30 * yahoo_sync.WITNESSES
    assert requests_in_the_day_after(wednesday) == len(EVERY) + yahoo_sync.WITNESSES


@pytest.fixture
def holed(workspace, clock):
    """Three series that lack Thursday 4 March 2027, and a trade that has come to it."""
    whole = candles([QUIET, QUIET, QUIET, CRASH, RALLY], "2027-03-01")
    clock.set("2027-03-02 17:00")
    core.import_files(workspace, [as_file(whole[:2])])
    core.place(workspace, core.Order("ACME", LONG, 10, 95, 110))
    clock.set("2027-03-05 17:00")
    files = [as_file(without(whole, date(2027, 3, 4)), f"{name}.csv") for name in ("ACME", "BETA", "GAMMA")]
    core.import_files(workspace, files)
    return whole


def test_saying_that_one_series_did_not_trade_on_a_possible_holiday_answers_for_all(workspace, holed):
    assert core.list_trades(workspace)[0].is_working
    core.prices.accept_gap(workspace, "BETA", date(2027, 3, 4))
    assert core.prices.gaps_in(workspace, "GAMMA") == [] and core.list_trades(workspace)[0].exit_reason == "target"
    core.prices.remove_holiday(workspace, date(2027, 3, 4))
    assert len(core.prices.gaps_in(workspace, "GAMMA")) == 1


def test_a_candle_overrules_a_holiday_that_was_given_wrongly(workspace, holed):
    core.prices.add_holidays(workspace, [date(2027, 3, 4)])
    core.import_files(workspace, [as_file(holed)])
    [gap] = core.prices.gaps_in(workspace, "BETA")
    assert not gap.may_be_holiday and core.list_trades(workspace)[0].is_contradicted


def test_a_day_with_a_candle_is_refused_as_a_holiday_and_nothing_is_added(workspace, holed):
    with pytest.raises(core.Refusal, match="5 Mar 2027 was no holiday"):
        core.prices.add_holidays(workspace, [date(2027, 3, 4), date(2027, 3, 5)])
    assert core.prices.list_holidays(workspace) == []


def test_an_added_holiday_brings_an_expiry_forward(workspace):
    assert core.prices.add_holidays(workspace, [date(2027, 3, 30), date(2027, 3, 28)]) == [date(2027, 3, 30)]
    [expiry] = event_dates.within(workspace.store, "NIFTY50", date(2027, 3, 22), 10, is_future=True)
    assert expiry.day == date(2027, 3, 29)
