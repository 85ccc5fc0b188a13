import shutil
from datetime import date

import numpy as np
import pandas as pd
import pytest

import core
from core.market import simulated
from core.ranks import stored as stored_ranks
from core.upkeep import demo as the_demo
from tests.desks import STEEL, cli, cli_json, learn


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first start")
    core.open_workspace("demo", home=folder, wait=False).store.close()
    return folder


@pytest.fixture
def fresh(first_start, home):
    """As the app first opens it."""
    shutil.copytree(first_start, home, dirs_exist_ok=True)
    return core.open_workspace("demo", wait=False)


def screen(workspace):
    analysis = core.analyze(workspace, STEEL, "sample")
    remembered = core.desk.remembered(workspace, analysis)
    cards = [card.recalled.memory.text for card in remembered.cards]
    return analysis.hypothesis, cards, list(remembered.results), remembered.effect


def test_the_command_line_waits_for_the_rest_which_changes_nothing_on_the_first_screen(fresh):
    before, lessons = screen(fresh), core.teaching.count_memories(fresh)
    assert "of 40 shares" in " ".join(before[0].evidence)
    assert cli("--profile", "demo", "book", "new", "march", "--start", "2024-03-13").exit_code == 0
    assert core.teaching.count_memories(fresh) > 5 * lessons and not the_demo.is_unfinished(fresh)
    assert len(stored_ranks.of(fresh.store).on(date(2025, 6, 2))) == 40
    assert screen(fresh) == before
    levels = ["--side", "long", "--quantity", "35", "--stop", "1440", "--target", "1640"]  # the manual's example
    assert cli_json("--profile", "demo", "trade", "open", STEEL, "--book", "march", *levels)["status"] == "pending"


def test_the_tour_is_warned_in_the_samples_words_and_a_mark_changes_its_verdict(fresh):
    analysis = core.analyze(fresh, STEEL, "sample")
    trade = core.place(fresh, core.recommended_ticket(fresh, analysis).order, "sample", seen=analysis).trade
    core.advance(fresh, "sample")
    [warning] = core.orders.check_change(fresh, trade.id, core.orders.Change(stop=float(trade.stop) - 30)).warnings
    assert "worse off" in str(warning) and "The stop is too obvious a level." in str(warning)
    core.close_trade(fresh, trade.id)
    analysis = core.analyze(fresh, STEEL, "sample")
    assert analysis.hypothesis.verdict == "long"
    core.desk.mark_record_wrong(fresh, analysis, "Luck")
    assert core.analyze(fresh, STEEL, "sample").hypothesis.verdict == "no trade"
    core.upkeep.restart_tour(fresh)
    assert core.analyze(fresh, STEEL, "sample").hypothesis.verdict == "long"


def test_the_samples_habits_are_set_against_its_own_index_by_name(fresh):
    memories = cli_json("--profile", "demo", "memory", "list")
    habits = " ".join(each["text"] for each in memories if each["kind"] == "habit")
    assert "behind SIM-INDEX" in habits and "NIFTY" not in habits


def test_resetting_discards_the_traders_changes(fresh):
    before, uid = screen(fresh), fresh.store.uid
    learn(fresh)
    core.upkeep.reset_demo(fresh)
    assert core.list_trades(fresh, "practice") == [] and fresh.store.uid != uid
    assert screen(fresh) == before
    assert fresh.timeline(STEEL).holds("rs_rank(252) > 50").any()


def test_the_market_is_no_kinder_than_nse():
    """NSE's figures are of its 200 most traded shares: from December 2010, and for the fall from 2021."""
    closes = pd.DataFrame({symbol: candles.close for symbol, candles in simulated.simulate().items()})
    closes = closes[list(simulated.INDUSTRIES)]
    held_equally = (1 + closes.pct_change().mean(axis=1).fillna(0)).cumprod()
    assert held_equally.iloc[-1] ** (1 / 5) - 1 < 0.088
    assert (held_equally / held_equally.cummax() - 1).min() < -0.247
    before, after = np.log(closes).diff(126)[::21], np.log(closes).diff(21).shift(-21)[::21]
    assert before.rank(axis=1).corrwith(after.rank(axis=1), axis=1).mean() < 0.030


def test_the_sample_trader_joins_an_earlier_releases_demo_and_takes_nothing_away(demo):
    mine = learn(demo)
    kept = core.list_trades(demo, "practice")
    book = core.upkeep.add_sample_trader(demo)
    assert core.upkeep.add_sample_trader(demo) == book == "sample"
    assert core.list_trades(demo, "practice") == kept and core.get_memory(demo, mine.id) == mine
    trades = core.list_trades(demo, book)
    assert (trades[-1].decided_on - trades[0].decided_on).days > 150 and not any(each.is_working for each in trades)
    [habit] = [each.habit for each in core.journal.read_habits(demo, book).habits if each.habit.name == "widened_stop"]
    assert habit.trades == tuple(trade.id for trade in trades if trade.amendments) and habit.cost > 0
