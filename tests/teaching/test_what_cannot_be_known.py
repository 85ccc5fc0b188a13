"""A note does not bring later news to an earlier day, and a rule that cannot be checked says so."""

from datetime import date

import pytest

import core
from core.memory import notes
from tests.desks import QUIET, cli_json


@pytest.mark.parametrize(
    ("text", "is_news"),
    [
        ("ACME crashed 20% after its results", True),
        ("the market fell hard on the budget", True),
        ("ACME is too jumpy for me around results", False),
        ("I missed my exit because I was tired", False),
    ],
)
def test_news_in_a_note_is_not_shown_before_it_was_written(paper, text, is_news):
    workspace = paper.market(QUIET).workspace
    note = core.tell(workspace, core.read_statement(workspace, text), as_rule=False).memory

    def shown(day):
        return notes.in_force(workspace.store, "ACME", day, frozenset()) == [note], notes.shows_on(note, day)

    assert shown(date(2024, 3, 1)) == (not is_news, not is_news)
    assert shown(date(2026, 4, 1)) == (True, True)


@pytest.mark.parametrize(("rule", "why"), [(("vix", 20), "India VIX has no"), (("index_above", 200), "Nifty's prices")])
def test_an_order_names_a_rule_that_could_not_be_checked(paper, rule, why):
    paper.market(QUIET)
    cli_json("memory", "add-rule", *rule)
    order = "--book", "p", "--side", "long", "--quantity", 5, "--stop", 95, "--target", 110
    [warning] = cli_json("trade", "open", "ACME", *order)["warnings"]
    assert warning["memory_id"] == "M-1" and warning["text"].startswith(why)
