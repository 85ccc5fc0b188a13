"""A habit quotes what was written about it, under the day of writing."""

import pytest

import core
from tests.desks import QUIET, cli_json


@pytest.fixture
def widened(paper):
    """Trade 1 is ordered on Friday 1 March, widened on the 5th, and stopped out on the 8th."""
    paper.market(*[QUIET] * 4, (99, 100, 88, 89))
    return paper


def quotes(paper, *, ordered="", changed="", note=""):
    paper.order(tags=("tip",), reason=ordered)
    paper.advance(2)
    core.amend_trade(paper.workspace, 1, stop=90, reason=changed)
    paper.advance()
    core.amend_trade(paper.workspace, 1, target=112, reason="a higher target")
    paper.advance(2)
    core.paper.set_note(paper.workspace, 1, note)
    lines = {each["name"]: each["text"].partition("On ")[2] for each in cli_json("habits", "--book", "p")}
    return lines["widened_stop"], lines["tag:tip"]


def test_each_habit_has_its_own_reason_and_the_day_on_which_it_was_written(widened):
    assert quotes(widened, ordered="from a friend", changed="it will bounce") == (
        "5 Mar 2024 you wrote: “it will bounce”",
        "1 Mar 2024 you wrote: “from a friend”",
    )


def test_the_reason_for_one_habit_is_not_quoted_under_another(widened):
    assert quotes(widened, changed="it will bounce")[1] == ""


def test_a_note_goes_with_the_habit_that_it_mentions_and_is_dated_by_its_trade(widened):
    quoted = "your ACME trade of 8 Mar 2024 you wrote: “never again on a tip; I chased it”"
    assert quotes(widened, note="never again on a tip; I chased it") == ("", quoted)
