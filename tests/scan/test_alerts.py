"""An alert belongs to its book, and its levels follow splits."""

from datetime import date

import pytest

import core
from tests.desks import QUIET, cli, cli_json

HALVED = (50, 51, 49, 50)
EX_DATE = date(2024, 4, 1)


@pytest.fixture
def before_a_bonus(paper):
    """The book stands on the last day before a 1:1 bonus, which the prices are not adjusted for."""
    paper.market(*[QUIET] * 20, HALVED, (50, 56, 50, 55))
    core.advance(paper.workspace, "p", 20)
    return paper.workspace


def alerts(book="p"):
    return [(each["when"], each["met_on"]) for each in cli_json("alert", "list", "--book", book)]


def test_levels_follow_a_bonus_and_its_undoing(before_a_bonus):
    for level in ("90", "110"):
        cli("alert", "add", "ACME", level, "--book", "p")
    core.advance(before_a_bonus, "p", 2)
    unadjusted = [("low <= 90", "2024-04-01"), ("high >= 110", None)]
    assert alerts() == unadjusted
    assert "may be a split" in cli("alert", "list", "--book", "p").stdout
    cli("alert", "add", "ACME", "40", "--book", "p")

    cli("adjust", "ACME", EX_DATE, "--ratio", 2)
    assert alerts() == [("high >= 55", "2024-04-02"), ("low <= 45", None), ("low <= 40", None)]
    assert core.scan.price_alerts(before_a_bonus, "ACME", "p") == {1: 45, 2: 55, 3: 40}
    assert cli_json("alert", "add", "ACME", "45", "--book", "p")["id"] == 1
    cli("alert", "remove", 1)

    cli("adjust", "ACME", EX_DATE, "--undo")
    assert alerts() == [("high >= 110", None), ("low <= 40", None)]


@pytest.mark.parametrize(
    ("typed", "adjusted"),
    [
        ("close < 90 and rsi(14) < 30", "close < 45 and rsi(14) < 30"),
        ("close crosses below 90", "close crosses below 45"),
        ("close > sma(close, 5) + 10", "close > sma(close, 5) + 5"),
        ("close > 1.1 * close[1]", "close > 1.1 * close[1]"),
        ("change(close, 1) < -4 or atr(5) > 8", "change(close, 1) < -4 or atr(5) > 4"),
        ("volume > 5000 and close * volume > 900000", "volume > 10000 and close * volume > 900000"),
        ("weekly close < 80", "weekly close < 40"),
    ],
)
def test_only_what_a_split_changes_is_rescaled(before_a_bonus, typed, adjusted):
    cli_json("alert", "add", "ACME", typed, "--book", "p")
    cli("adjust", "ACME", EX_DATE, "--ratio", 2)
    assert alerts()[0][0] == cli_json("setup", "check", adjusted)["text"]


def test_an_alert_stays_with_its_book(before_a_bonus):
    cli("alert", "add", "ACME", "90", "--book", "p")
    assert alerts("live") == []
    assert core.scan.price_alerts(before_a_bonus, "ACME") == {}
    cli("book", "rename", "p", "q")
    assert alerts("q") == [("low <= 90", None)]
    cli("book", "delete", "q", "--yes")
    assert not before_a_bonus.store.value("SELECT count(*) FROM alerts")
