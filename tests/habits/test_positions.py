"""Habits in a broker's book: by position, by the file's times, and beside chance."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

import core
from benchmarks import true_habits
from core.habits import against_chance, detection, on_candles
from tests.desks import QUIET, candles, cli_json, shares, stored

DAY = candles([QUIET] * 200, first="2025-01-01").day


def imported(workspace, fills):
    """Each fill is a symbol, a day's number, a time, buy or sell, a quantity and a price."""
    rows = [
        f"{symbol},,{DAY(day)},NSE,EQ,EQ,{way},{quantity},{price},{number},{number},{DAY(day)}T{time}:00"
        for number, (symbol, day, time, way, quantity, price) in enumerate(fills, 1)
    ]
    file = core.PriceFile("fills.csv", "\n".join([true_habits.HEADER, *rows]).encode())
    core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, [file]), "b")


def habits(workspace):
    return {line.habit.name: line.habit for line in core.journal.read_habits(workspace, "b").habits}


@pytest.mark.parametrize(("second_opened", "count"), [("09:21", 0), ("15:05", 10)])
def test_a_position_follows_a_loss_only_if_the_files_times_say_so(workspace, second_opened, count):
    day = [("AAA", "09:20", "buy", 1000), ("AAA", "15:00", "sell", 990)]
    day += [("BBB", second_opened, "buy", 1000), ("BBB", "15:10", "sell", 995)]
    imported(workspace, [(name, 7 * n, at, way, 100, price) for n in range(10) for name, at, way, price in day])
    found = habits(workspace).get("quick_reentry")
    assert (found.count if found else 0) == count


def test_adding_to_a_loser_within_a_day_is_seen(workspace):
    day = [("09:20", "buy", 100, 1000), ("11:21", "buy", 100, 980), ("15:10", "sell", 200, 960)]
    imported(workspace, [("AAA", 7 * n, *fill) for n in range(10) for fill in day])
    [found] = cli_json("habits", "--book", "b")
    assert (found["name"], found["count"], found["is_habit"]) == ("averaged_down", 10, True)
    assert found["cost"] == pytest.approx(10 * 100 * 20, rel=0.05)  # the rest is charges


def test_additions_that_are_still_held_count_at_market_against_nifty_as_prices_arrive(workspace):
    fills = [(0, 100), (2, 90), (4, 80)]
    imported(workspace, [("ACME", day, "10:00", "buy", 100, price) for day, price in fills])
    before = habits(workspace)["averaged_down"]
    assert (before.count, before.held.count, before.cost) == (1, 2, pytest.approx(1000, abs=25))
    for symbol, closes in (("ACME", [100, 95, 90, 85, 80, 75]), ("NIFTY50", [100] * 5 + [110])):
        stored(workspace, symbol, candles([(close,) * 4 for close in closes], first="2025-01-01"))
    after = habits(workspace)["averaged_down"]
    assert after.returns.net == pytest.approx(-1500 - 500, abs=25)
    assert after.cost == pytest.approx(2000 + 0.1 * (9000 + 8000), abs=25)
    assert after.whole.net == pytest.approx(-2500 - 2000, abs=40)
    assert not after.is_established


def test_a_share_in_doubt_is_left_out(workspace):
    fills = [("ACME", 0, "10:00", "buy", 100, 1000), ("ACME", 20, "10:00", "buy", 100, 200)]
    imported(workspace, [*fills, ("ACME", 30, "10:00", "sell", 600, 205)])
    report = core.journal.read_habits(workspace, "b")
    assert report.habits == [] and report.unseen[-1].startswith("Left out until you answer")


def test_a_habit_that_was_marked_wrong_before_positions_were_counted_stays_so(workspace):
    day = [("09:20", "buy", 100, 1000), ("11:21", "buy", 100, 980), ("15:10", "sell", 200, 960)]
    imported(workspace, [("AAA", 7 * n, *fill) for n in range(3) for fill in day])
    [line] = core.journal.read_habits(workspace, "b").habits
    core.mark_wrong(workspace, line.memory.id, "planned")
    with workspace.store.write():
        older = "json_remove(details, '$.positions', '$.often', '$.returns', '$.whole')"
        workspace.store.run(f"UPDATE memories SET details = {older} WHERE kind = 'habit'")
        workspace.store.run("UPDATE habit_reviews SET findings = '{}'")
    report = core.journal.read_habits(workspace, "b")
    [wrong] = report.marked_wrong
    assert (report.habits, wrong.memory.id, len(wrong.habit.positions)) == ([], line.memory.id, 3)


@pytest.mark.parametrize("days", [2, 9, 60, 2500])
def test_the_luck_of_doing_it_more_often_then_is_fishers(days):
    random = np.random.default_rng(days)
    is_then = np.arange(days) % 3 == 0
    for chance in (0, 0.2, 0.9, 1):
        did = random.random(days) < chance + 0.05 * is_then
        exact = hypergeom.sf((did & is_then).sum() - 1, days, did.sum(), is_then.sum())
        assert against_chance.against_other_times(did, is_then).luck == pytest.approx(exact, rel=1e-9)


def test_too_big_is_unusual_for_this_trader():
    def over(sizes):
        found = detection.sizes(pd.DataFrame({"size": sizes, "market": 0, "planned_risk": np.nan}))
        return detection.is_over(found["times_usual"].to_numpy(), found["limit"].to_numpy())

    assert over([100.0] * 20 + [200.0]).tolist() == [False] * 20 + [True]
    assert over(np.random.default_rng(0).lognormal(11, 1, 400)).mean() < 0.08  # a third are over 1.5 times the median


def test_the_ratio_is_odeans_over_the_days_with_a_sale():
    sale_days = [(1, True, True)] * 6 + [(1, True, False)] * 6 + [(1, False, True)] + [(1, False, False)] * 9
    days = pd.DataFrame([*sale_days, *[(2, True, False)] * 30], columns=["day", "is_up", "is_sold"])
    assert on_candles.selling_winners(days.assign(age=1)).ratio == (6 / 12) / (1 / 10)


def test_selling_by_the_calendar_in_a_rising_market_is_not_selling_winners():
    random, ages = np.random.default_rng(0), np.arange(1, 41)
    each = [
        pd.DataFrame({"day": 2 * n + ages, "age": ages, "is_up": random.normal(0.4, 1, 40).cumsum() > 0})
        for n in range(400)
    ]
    days = pd.concat(each, ignore_index=True)
    found = on_candles.selling_winners(days.assign(is_sold=days["age"] == 40))
    assert found.ratio > 3 and found.luck > 0.1


@pytest.fixture
def closes(workspace):
    made_up = shares(30, 1400)
    for symbol, history in made_up.items():
        stored(workspace, symbol, history)
    return true_habits.closes_of(workspace, list(made_up))


def test_random_traders_have_no_habit_and_a_planted_one_comes_first(workspace, closes):
    assert [true_habits.first_habit(workspace, closes, [seed]) for seed in range(4)] == [""] * 4
    for planted, name in true_habits.FOUND_AS.items():
        assert true_habits.first_habit(workspace, closes, [1], planted) == name


@pytest.mark.parametrize(("nifty_days", "is_said"), [(6, True), (30, False)])
def test_a_habit_says_how_many_of_its_positions_outlast_niftys_prices(workspace, nifty_days, is_said):
    stored(workspace, "NIFTY50", candles([(100 + day,) * 4 for day in range(nifty_days)], first="2025-01-01"))
    fills = [(0, "buy", 100, 100), (1, "buy", 100, 90), (2, "sell", 200, 95)]
    imported(workspace, [("ACME", start + day, "10:00", *fill) for start in (0, 14) for day, *fill in fills])
    [text] = [each["text"] for each in cli_json("habits", "--book", "b") if each["name"] == "averaged_down"]
    assert "NIFTY" in text
    assert ("NIFTY is taken as flat for 1 position that cannot be compared with it." in text) == is_said
