"""The seal is a stored date. It holds until the trader opens it, and after that it says so."""

from datetime import date

import pytest

import core
from core.replay.seal_and_tries import Looks
from core.setups import Definition, Scope, backtest, breakdown
from core.trading import trade_rows
from tests.app.test_pages import press, visit, words
from tests.desks import LONG, cli, cli_json, made_up, stored

DIP = Definition("dip", LONG, "rsi(2) < 15")


@pytest.fixture
def seal(workspace):
    """The first sealed date, after a first test of a saved setup."""
    stored(workspace, "ACME", made_up())
    core.upkeep.remember_profile(workspace)
    cli("setup", "add", "dip", "--when", DIP.when)
    tested = cli_json("setup", "test", "dip")
    assert not tested["seal_broken"]
    return date.fromisoformat(tested["sealed_from"])


def newest_lesson(workspace):
    return max(trade.seen_through for trade in trade_rows.select(workspace.store, "setup = 'dip'"))


def test_more_prices_do_not_move_it(workspace, seal):
    for symbol in ("LONG", "LONGER"):
        stored(workspace, symbol, made_up(count=2300))
    assert cli_json("setup", "test", "dip")["sealed_from"] == str(seal)


def test_a_share_listed_after_it_is_not_shown_unasked(workspace, seal):
    stored(workspace, "NEW", made_up(count=2300)[1000:])
    tested = cli_json("setup", "test", "dip", "NEW")
    assert not tested["trades"] and not tested["seal_broken"] and "sealed" in tested["answer"]
    assert cli_json("setup", "test", "dip", "NEW", "--from", seal)["trades"]


def test_a_study_stops_at_it_until_it_is_opened(workspace, seal):
    assert "only up to the sealed dates: dip" in cli("study").stderr
    assert newest_lesson(workspace) < seal and not cli_json("setup", "test", "dip")["seal_broken"]
    cli("setup", "test", "dip", "--reveal")
    assert core.replay.needing_study(workspace) == ["ACME"]
    core.study(workspace)
    assert newest_lesson(workspace) > seal


def test_a_setup_that_was_studied_before_any_test_has_broken_it(workspace):
    stored(workspace, "ACME", made_up())
    cli("setup", "add", "dip", "--when", DIP.when)
    core.study(workspace)
    for name in ("dip", "breakout"):
        assert "the seal is broken: its record on the Desk" in cli("setup", "test", name).stdout
    assert "1 other variant has seen those dates" in cli("setup", "test", "NR7").stdout


def test_an_experiment_says_that_it_opens_it_and_counts_as_a_look(workspace, seal):
    assert "opens the sealed" not in cli("experiment", "--to", seal.replace(year=seal.year - 1)).stderr
    assert not cli_json("setup", "test", "dip")["seal_broken"]
    assert "opens the sealed dates for dip" in cli("experiment").stderr
    assert "the seal is broken" in cli("setup", "test", "dip").stdout


def test_once_opened_it_is_open_after_a_reload(workspace, seal):
    app = visit("setups", name="dip")
    assert "are sealed" in words(app)
    assert "The seal is open" in words(press(app, "Open the sealed dates"))
    assert "The seal is open" in words(visit("setups", name="dip"))
    assert "the seal is broken: you opened them" in cli("setup", "test", "dip").stdout


def test_a_heat_map_sees_the_sealed_dates_only_when_asked(workspace, seal):
    plans = breakdown.exit_grid(DIP.plan, "target")
    sealed = core.setups.try_exits(workspace, backtest(workspace, DIP, Scope()), plans)
    opened = backtest(workspace, DIP, Scope(is_revealed=True))
    assert core.setups.try_exits(workspace, opened, plans) == sealed
    assert Looks.of(workspace.store).by_others(DIP) == 0
    assert core.setups.try_exits(workspace, opened, plans, is_revealed=True) != sealed
    assert Looks.of(workspace.store).by_others(DIP) == 24
