"""A mean says what it is the mean of, and a ratio of next to nothing is not given in full."""

from datetime import date

import numpy as np
import pytest

import core
from core.base import intervals
from core.trade_table.statistics import factor_in_words
from tests.app.test_pages import visit, words
from tests.desks import LONG, QUIET, cli, cli_json


@pytest.fixture
def one_stop_in_four(paper):
    paper.market(*[(100, 111, 94, 100)] * 4, QUIET)
    core.advance(paper.workspace, "p", 5)
    for day, price, stop in ((4, 110, None), (5, 110, None), (6, 110, None), (7, 95, 95)):
        past = core.tradebook.PastTrade("ACME", LONG, 100, date(2024, 3, day), 100, date(2024, 3, day), price, stop)
        trade = core.tradebook.add_past_trade(paper.workspace, past, "p")
        core.paper.set_setup(paper.workspace, trade.id, "breakout")
    return core.formats.r_multiple(trade.r)


def test_a_setups_record_says_how_many_trades_its_r_is_of(one_stop_in_four):
    [record] = [each["text"] for each in cli_json("memory", "list") if each["kind"] == "observation"]
    assert f"4 outcomes, 3 won. The 1 with a stop made {one_stop_in_four} after charges." in record


def test_the_journals_expectancy_stays_in_rupees_until_half_the_positions_have_a_stop(paper, one_stop_in_four):
    core.upkeep.set_preference(paper.workspace, "book", "p")
    tile = words(visit("journal")).partition("Expectancy")[2].partition("Win rate")[0]
    mean = core.read_journal(paper.workspace, "p").figures.mean_net.mean
    assert core.formats.gain(mean) in tile and one_stop_in_four not in tile


def test_the_journal_and_the_advisor_say_so_too(one_stop_in_four):
    assert f"{one_stop_in_four} a position (of the 1 with a stop)" in cli("journal", "--book", "p").stdout
    for question in ("What is my expectancy?", "expectancy by instrument"):
        assert f"{one_stop_in_four} (of the 1 with a stop)" in cli_json("ask", question, "--book", "p")["lines"][0]


@pytest.mark.parametrize(("factor", "words"), [(1.5, "1.50"), (16377.53, "over 100"), (None, "no loss")])
def test_a_profit_factor_in_words(factor, words):
    assert factor_in_words(factor) == words


@pytest.mark.parametrize(("count", "is_shown"), [(3, False), (9, False), (10, True)])
def test_a_handful_of_trades_gets_no_interval_however_many_months_they_span(count, is_shown):
    days = (np.datetime64("2024-01") + np.arange(count)).astype("datetime64[D]")
    results = np.arange(count) - 1.0
    for estimate in (intervals.mean_of(results, days), intervals.share_of(results > 0, days)):
        assert bool(estimate.in_brackets()) is is_shown


def test_intervals_of_many_groups_at_once_are_those_of_each_alone():
    random = np.random.default_rng(0)
    results, months, groups = random.normal(size=300), random.integers(0, 12, 300), random.integers(2, 60, 300)
    days = months.astype("M8[M]")
    for values, alone in ((results, intervals.mean_of), (results > 0, intervals.share_of)):
        together = intervals.of_groups(values, months, groups)
        assert sorted(together) == sorted(set(groups))
        for group, estimate in together.items():
            assert vars(estimate) == pytest.approx(vars(alone(values[groups == group], days[groups == group])))
