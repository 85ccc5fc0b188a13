"""Habits in the trades that an earlier release stored, when it kept no untouched plan."""

from pathlib import Path

import pytest

from tests.desks import cli, cli_json

RELEASED = Path(__file__).parents[1] / "stores" / "format-1.zip"
# Trade 1 of its book p, which was closed by hand in two parts after its stop had been raised.
AS_FIRST_ORDERED = (
    "book new twin --start 2018-01-15",
    "book set twin --rate delivery_percent=0.1",
    "trade open ACME --book twin --side long --quantity 30 --stop 100 --target 900 --hold 10",
    "book advance twin --days 17",
)


def habits():
    return {each["name"]: each for each in cli_json("habits", "--book", "p")}


def test_an_early_exit_is_found_at_once_and_priced_when_its_plan_ends():
    assert cli("restore", RELEASED).exit_code == 0
    found = habits()
    assert found.keys() == {"early_exit", "quick_reentry"} and found["quick_reentry"]["trades"] == [2]
    assert (found["early_exit"]["trades"], found["early_exit"]["cost"]) == ([1], 0)
    assert "=जल्दी" in found["early_exit"]["text"]

    for step in ("book advance p --days 12", *AS_FIRST_ORDERED):
        assert cli(*step.split()).exit_code == 0
    [left_alone] = cli_json("trade", "list", "--book", "twin")
    handled = cli_json("trade", "list", "--book", "p")[0]
    assert left_alone["status"] == "closed" and left_alone["net_pnl"] != handled["net_pnl"] == -167.28
    assert habits()["early_exit"]["cost"] == pytest.approx(left_alone["net_pnl"] - handled["net_pnl"], abs=0.01)
