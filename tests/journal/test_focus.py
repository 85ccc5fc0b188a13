"""A week's focus holds from the moment it is picked, and is called kept only where the trades could show otherwise."""

from datetime import date

import pytest

import core
from tests.desks import LONG, QUIET, cli_json

STOPPED = (99, 100, 94, 100)


def grade():
    return cli_json("review", "--book", "p")["grade"]


def pick(paper, focus, words=""):
    core.journal.save_review(paper.workspace, "p", date(2024, 3, 8), words, focus)


@pytest.fixture
def friday(paper):
    """The evening of Friday 8 March 2024, on which trade 1 was stopped out."""
    paper.market(*[QUIET] * 4, STOPPED, *[QUIET] * 5).order()
    assert paper.advance(5).exit.day == date(2024, 3, 8)
    return paper


def test_an_order_on_the_evening_of_the_review_breaks_its_focus(friday):
    pick(friday, "quick_reentry")
    friday.order(20)
    friday.advance(5)
    assert grade().endswith("You broke it once, on trade 2.")
    pick(friday, "quick_reentry", "A line added later")
    assert grade().endswith("You broke it once, on trade 2.")


def test_an_order_from_before_the_review_does_not(friday):
    friday.order(20)
    pick(friday, "quick_reentry")
    friday.advance(5)
    assert grade().endswith("You kept it.")


def test_a_stop_widened_that_evening_breaks_it(friday):
    friday.order(20)
    pick(friday, "widened_stop")
    core.amend_trade(friday.workspace, 2, stop=90)
    friday.advance(5)
    assert grade().endswith("You broke it once, on trade 2.")


@pytest.mark.parametrize(
    ("focus", "why"),
    [
        ("widened_stop", "no plan"),
        ("early_exit", "no plan"),
        ("overstayed", "no stop is known for the position held this week"),
        ("broke_rule", "your rules were not checked"),
        ("chased", "the candles before"),
        ("oversized", "too few trades"),
    ],
)
def test_trades_that_could_not_show_the_habit_do_not_keep_the_focus(friday, focus, why):
    pick(friday, focus)
    friday.advance(5)
    past = core.tradebook.PastTrade("ACME", LONG, 10, date(2024, 3, 13), 100, date(2024, 3, 14), 101)
    core.tradebook.add_past_trade(friday.workspace, past, "p")
    assert f"I cannot tell whether you kept it: {why}" in grade()
