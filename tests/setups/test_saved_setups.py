"""A setup of the trader's own, from saving it to its lesson."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import talib

import core
from core.market import series
from core.setups import Definition, Plan
from core.technicals import setups
from core.technicals.indicators import earlier, trailing_rank
from core.trading import trade_rows
from tests.desks import LONG, QUIET, SHORT, as_file, cli, cli_json, made_up, stored

PLAN = Plan(stop=2, target=None, hold=15, trail=3, exit_when="close > sma(close, 5)")
DIP = Definition("my dip", LONG, "rsi(2) < 10", PLAN)


@pytest.fixture
def acme(workspace):
    """A book that stands on a day when the dip holds."""
    history = made_up(count=700)
    stored(workspace, "ACME", history)
    day = history.days[500:][talib.RSI(history.close, 2)[500:] < 10][0].item()
    core.new_book(workspace, "p", day)
    return workspace


def replayed(workspace, label=None):
    found = trade_rows.select(workspace.store, "book = '(study)' AND status = 'closed'")
    return [trade for trade in found if (trade.setup == label if label else trade.setup in setups.BUILT_IN_NAMES)]


def as_released(candles, values, side):
    """The five setups as the first release computed them."""
    is_long, sign, close = side is LONG, side.sign, candles.close
    width = (values["bb_upper"] - values["bb_lower"]) / values["sma_20"]
    extreme = earlier(talib.MAX(candles.high, 20) if is_long else talib.MIN(candles.low, 20))
    beyond_ema = sign * (close - values["ema_20"]) > 0
    in_order = (sign * (values["sma_50"] - values["sma_200"]) > 0) & (sign * (values["ema_20"] - values["sma_50"]) > 0)
    strength = sign * (values["rsi_14"] - 50)
    beyond_band = sign * (close - values["bb_upper" if is_long else "bb_lower"]) > 0
    holds = {
        "squeeze": (earlier(trailing_rank(width, 120)) <= 0.2) & beyond_band,
        "breakout": sign * (close - extreme) > 0,
        "pullback": in_order & ~beyond_ema & (strength < 0) & (strength >= -15),
        "oversold" if is_long else "overbought": strength < -20,
        "trend": in_order & beyond_ema & (values["adx_14"] > 25),
    }
    return np.select(list(holds.values()), list(holds), default="")


def test_the_built_in_definitions_name_every_real_day_as_the_release_did(workspace, shared):
    core.import_files(workspace, core.files_at([shared / "market"]))
    for symbol in core.symbols(workspace):
        line = workspace.timeline(symbol)
        for side in (LONG, SHORT):
            assert (line.leading(side) == as_released(line.candles, line.indicators, side)).all(), (symbol, side)


@pytest.mark.parametrize("preset", setups.PRESETS, ids=lambda each: each.name)
def test_each_preset_holds_on_some_days_and_can_be_saved_as_it_is(workspace, preset):
    stored(workspace, "ACME", made_up(count=2300))
    holds = workspace.timeline("ACME").holds(preset.when)
    assert holds.all() if preset.is_rotation else 0 < holds.mean() < 0.5  # a rotation picks by its rank
    assert core.setups.save_setup(workspace, preset).version == 1
    assert core.setups.get_setup(workspace, preset.name.upper()).is_saved


def test_a_saved_setup_is_scanned_gives_the_ticket_its_plan_and_names_the_lesson(acme):
    core.setups.save_setup(acme, DIP)
    core.study(acme)
    [row] = core.run_scan(acme, "p").rows
    seen = core.analyze(acme, "ACME", "p")
    order = core.recommended_ticket(acme, seen).order
    assert row.hypothesis.setup == seen.hypothesis.setup == "my dip"
    assert (order.target, order.hold, order.trail_atrs, order.exit_when) == (None, 15, 3, PLAN.exit_when)
    assert float(order.stop) == pytest.approx(float(seen.snapshot.close) - 2 * seen.snapshot["atr_14"], abs=0.03)
    assert seen.standpoint.history.chart(1)["long_setup"].tolist() == ["my dip"]
    trade = core.place(acme, order, "p", seen=seen).trade
    core.advance(acme, "p", 16)
    ended = core.get_trade(acme, trade.id)
    [twin] = [each for each in replayed(acme, "my dip") if each.decided_on == ended.decided_on]
    assert ended.fills == twin.fills and core.list_trades(acme, "p", shadows=True) == []
    assert "long my dip" in core.lesson_of(acme, trade.id).text
    assert "my dip" in core.ask(acme, "how did My Dip do?", "p").lines[0]


def test_precedents_never_mix_setups_or_versions(acme):
    core.study(acme)
    built_in = [(trade.decided_on, trade.fills) for trade in replayed(acme)]
    core.setups.save_setup(acme, DIP)
    assert core.replay.needing_study(acme) == ["ACME"]
    core.study(acme)
    first = {core.lesson_of(acme, trade.id).number for trade in replayed(acme, "my dip")}
    assert set(core.analyze(acme, "ACME", "p").base_rate.members) <= first and core.replay.needing_study(acme) == []

    second = core.setups.save_setup(acme, replace(DIP, plan=Plan()), replacing=True)
    assert second.label == "my dip (v2)" and replayed(acme, "my dip") == []
    assert core.analyze(acme, "ACME", "p").base_rate is None
    core.study(acme)
    assert not first & set(core.analyze(acme, "ACME", "p").base_rate.members)
    assert {trade.hold for trade in replayed(acme, second.label)} == {10}
    assert [(trade.decided_on, trade.fills) for trade in replayed(acme)] == built_in

    core.setups.remove_setup(acme, "my dip")
    assert replayed(acme, second.label) == [] and core.analyze(acme, "ACME", "p").hypothesis.setup != second.label
    assert core.setups.save_setup(acme, DIP).label == "my dip (v3)"


def test_several_can_hold_and_the_trader_says_which_to_judge(acme):
    core.setups.save_setup(acme, DIP)
    core.setups.save_setup(acme, Definition("weak", LONG, "rsi(2) < 20", Plan(hold=3)))
    assert core.desk.setups_to_choose_from(acme, "ACME", core.get_book(acme, "p"), LONG)[:2] == ["my dip", "weak"]
    idea = core.analyze(acme, "ACME", "p", setup="Weak").hypothesis
    assert (idea.setup, idea.plan.hold) == ("weak", 3)
    with pytest.raises(core.Refusal, match=r"breakout does not hold .* These do: my dip, weak"):
        core.analyze(acme, "ACME", "p", side=LONG, setup="breakout")


def test_lessons_of_a_setup_follow_the_index_that_it_reads(acme):
    index = made_up("SIM-INDEX", 700)
    core.import_files(acme, [as_file(index, "INDIAVIX.csv")])
    core.setups.save_setup(acme, replace(DIP, when="rsi(2) < 10 and vix > 0"))
    core.study(acme)
    assert replayed(acme, "my dip")
    core.prices.remove_series(acme, "INDIAVIX")
    assert series.revision(acme.store, "INDIAVIX") is None and replayed(acme, "my dip") == []
    assert core.analyze(acme, "ACME", "p").hypothesis.setup != "my dip"


@pytest.mark.parametrize(
    ("later", "day", "price", "reason"),
    [
        ([(100, 104, 99, 103), (102, 103, 101, 102)], 5, 102, "condition"),
        ([QUIET, (101, 104, 99, 103), (94, 96, 93, 95)], 6, 94, "gap_stop"),
        ([(100, 104, 99, 103), (98, 98, 98, 98), (97, 99, 96, 98)], 6, 97, "condition"),
        ([QUIET, (100, 180, 99, 101), QUIET], 6, 100, "time"),
    ],
    ids=["at the next open", "a gap comes first", "after a locked day", "no target"],
)
def test_an_exit_condition_sells_at_the_first_open_after_it_holds(paper, later, day, price, reason):
    paper.market(*later).order(target=None, hold=3, exit_when="close > 102")
    trade = paper.advance(len(later))
    assert (trade.exit.day, trade.exit_price, trade.exit_reason) == (date(2024, 3, day), price, reason)
    assert trade.kind is core.TradeKind.PAPER


def test_any_trade_can_be_given_a_setup_which_files_it_and_counts_in_no_base_rate(acme):
    order = core.recommended_ticket(acme, core.analyze(acme, "ACME", "p")).order
    trade = core.place(acme, order, "p").trade
    core.advance(acme, "p", 16)
    core.paper.set_setup(acme, trade.id, "Cup and  handle")
    assert f"{order.side} Cup and handle" in core.lesson_of(acme, trade.id).text
    assert list(cli_json("journal", "--book", "p", "--by", "setup")["by"]) == [f"{order.side} Cup and handle"]
    assert core.paper.set_setup(acme, trade.id, "BREAKOUT").setup == "breakout"
    records = core.desk.read_setup_records(acme, core.analyze(acme, "ACME", "p"))
    assert [each.here for each in records] == [None] * len(records)
    assert core.paper.set_setup(acme, trade.id, "").setup is None


@pytest.mark.parametrize(
    ("said", "is_barred"),
    [
        ("long only when rsi(2) > 50", True),
        ("I only buy if rsi(2) < 50.", False),
        ("no buying when rsi(2) < 10 and close > 1", True),
        ("never short when rsi(2) < 10", False),
        ("Don't trade unless close > 100000", True),
    ],
)
def test_a_condition_makes_a_rule_that_binds(acme, said, is_barred):
    statement = core.read_statement(acme, said, book="p")
    assert statement.rule.when
    core.tell(acme, statement, as_rule=True)
    size = core.analyze(acme, "ACME", "p", side=LONG).hypothesis.size
    assert (size.quantity == 0, "Ruled out" in size.reason) == (is_barred, is_barred)


def test_a_rule_whose_condition_is_not_understood_is_a_note(acme):
    assert core.read_statement(acme, "only buy when I feel calm").rule is None


def test_the_commands_save_show_change_and_remove():
    added = cli_json("setup", "add", "dip", "--when", "rsi(2) < 10", "--stop", 4, "--hold", 60)
    assert (added["version"], added["stop"], added["target"], added["hold"]) == (1, 4, None, 60)
    assert cli_json("setup", "add", "DIP", "--when", "RSI(2)<10", "--stop", 4, "--hold", 60) == added
    assert cli_json("setup", "edit", "dip", "--target", 8)["version"] == 2
    assert [each["target"] for each in cli_json("setup", "show", "dip")["versions"]] == [None, 8]
    assert cli_json("setup", "add", "mine", "--copy", "short breakout")["side"] == "short"
    assert cli("setup", "remove", "dip").exit_code == 0
    assert [each["name"] for each in cli_json("setup", "list") if each["kind"] == "yours"] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "x", "--when", "clsoe > 1"], "clsoe"),
        (["add", "x", "--when", "close > 1", "--stop", "nan"], "The stop must be"),
        (["add", "x", "--when", "close > 1", "--hold", "0"], "holding time"),
        (["add", "x", "--when", "close > 1", "--exit-when", "rsii(2) > 1"], "rsii"),
        (["add", "<b>x</b>", "--when", "close > 1"], "A setup's name"),
        (["add", "x (v2)", "--when", "close > 1"], "Leave the version out"),
        (["add", "Breakout", "--when", "close > 1"], "built-in"),
        (["add", "taken", "--when", "close > 2"], "different setup called taken"),
        (["edit", "NR7", "--hold", "5"], "Copy it first"),
        (["remove", "trend"], "Only your own"),
        (["show", "takn"], "Did you mean taken"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause_and_changes_nothing(arguments, cause):
    cli("setup", "add", "taken", "--when", "close > 1")
    before = cli_json("setup", "list")
    result = cli("setup", *arguments)
    assert result.exit_code and cause in result.stderr and cli_json("setup", "list") == before
