"""A setup test: its control, its verdict, the sealed dates and the count of tries."""

import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import core
from benchmarks import setup_verdicts
from core.market import panel as panels
from core.market.candles import Candles
from core.setups import Definition, Plan, Scope, backtest, backtest_words, breakdown
from tests.app.test_pages import field, press, visit, words
from tests.desks import LONG, QUIET, candles, cli, cli_json, made_up, stored
from tests.stand_ins import completion

DIP = Definition("dip", LONG, "rsi(2) < 15")


@pytest.fixture
def acme(workspace):
    stored(workspace, "ACME", made_up())
    cli("setup", "add", "dip", "--when", DIP.when)
    return workspace


def test_a_trade_is_worked_out_as_by_hand(workspace):
    # The ATR is 2, so the stop is 97 and the target 106.
    stored(workspace, "ACME", candles([QUIET] * 20 + [(100.5, 101, 99, 100), (101, 107, 100, 106)]))
    cli("setup", "add", "one", "--when", "open = 100.5")
    assert cli_json("setup", "signals", "one") == [{"symbol": "ACME", "date": "2024-03-29"}]
    found = cli_json("setup", "test", "one", "--reveal", "--no-charges")
    [trade] = found["trades"]
    assert (trade["entry"], trade["exit"], trade["exit_date"], trade["r"]) == (101, 106, "2024-04-01", 1.25)
    assert (found["verdict"], found["thin"], found["edge"]["low"]) == ("unclear", True, None)
    assert found["answer"].startswith("Too few trades to tell")
    assert cli_json("setup", "test", "one", "--reveal")["trades"][0]["r"] < 1.25


def test_the_control_is_the_same_plan_on_every_day(acme):
    tested = backtest(acme, DIP, Scope())
    every = tested.universe.every_day(acme, DIP)
    assert len(every.r) > 500 and tested.control == "any_day"
    assert tested.edge.mean == pytest.approx(tested.trades["r"].mean() - every.r.mean())
    for cut in breakdown.CUTS:
        groups = breakdown.cut_by(tested, cut)
        assert (groups["trades"] * groups["r"]).sum() == pytest.approx(tested.trades["r"].sum())


def test_a_years_control_is_that_years(acme):
    tested = backtest(acme, DIP, Scope())
    in_2018 = tested.universe.panel.days[tested.every_day.rows].astype("datetime64[Y]") == np.datetime64("2018")
    assert breakdown.cut_by(tested, "Year").loc["2018", "control"] == pytest.approx(tested.every_day.r[in_2018].mean())


def test_the_sealed_third_changes_nothing_until_it_is_opened(acme):
    history = made_up()
    stored(acme, "TWIN", Candles.from_frame(history.to_frame().assign(**{
        name: np.concatenate([getattr(history, name)[:600], getattr(history, name)[600:] * 1.1])
        for name in ("open", "high", "low", "close")
    })))  # fmt: skip
    ours, twins = (cli_json("setup", "test", "dip", symbol) for symbol in ("ACME", "TWIN"))
    assert str(history.day(599)) < ours["sealed_from"] <= str(history.day(600)) and ours["edge"] == twins["edge"]
    assert max(trade["exit_date"] for trade in ours["trades"]) < ours["sealed_from"]
    opened = cli_json("setup", "test", "dip", "ACME", "--reveal")
    assert opened["sealed_from"] is None and opened["edge_last_third"]["mean"] is not None
    assert cli_json("setup", "test", "dip", "--from", history.day(450))["sealed_from"] == ours["sealed_from"]
    assert cli_json("setup", "test", "dip", "ACME", "--to", "2030-01-01")["trades"] == opened["trades"]


def test_a_practice_book_sees_nothing_after_its_date(acme):
    book = core.new_book(acme, "p", made_up().day(400))
    assert backtest(acme, DIP, Scope(is_revealed=True, book=book)).trades["exit_date"].max().date() <= book.clock


def test_each_variant_counts_once_and_a_heat_map_as_a_few(acme):
    assert [cli_json("setup", "test", "dip")["tries"] for _ in range(2)] == [1, 1]
    assert backtest(acme, replace(DIP, name="other", when="RSI 2 below 15"), Scope()).tries == 1
    tested = backtest(acme, replace(DIP, when="rsi(2) < 5"), Scope())
    cells = core.setups.try_exits(acme, tested, breakdown.exit_grid(Plan(), "target"))
    [usual] = [cell for cell in cells if cell.plan == Plan()]
    assert (usual.mean_r, usual.edge) == pytest.approx((tested.mean_r.mean, tested.edge.mean))
    assert 3 < cli_json("setup", "test", "dip")["tries"] < 13 and "48%" in backtest_words.luck(tested, 26)


def test_one_that_never_or_always_holds_is_told_so(acme):
    assert "never held" in backtest_words.headline(backtest(acme, replace(DIP, when="close > 99999"), Scope()))
    assert "nearly every day" in " ".join(
        backtest_words.details(backtest(acme, replace(DIP, when="close > 1"), Scope()))
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dipp"], "Did you mean dip?"),
        (["dip", "NOSUCH"], "no prices for NOSUCH"),
        (["dip", "--from", "2030-01-01"], "No candle lies between"),
        (["dip", "--most-traded", "0"], "at least 1"),
    ],
)
def test_a_test_that_cannot_be_run_says_why(acme, arguments, cause):
    assert cause in cli("setup", "test", *arguments).stderr


def test_the_most_traded_are_ranked_by_what_was_known_then(workspace):
    history = made_up(count=500)
    rising = np.where(np.arange(500) < 300, 1.0, 100.0)
    stored(workspace, "STEADY", replace(history, volume=np.full(500, 10.0)))
    stored(workspace, "RISING", replace(history, volume=rising))
    panel = panels.load(workspace.store, ["RISING", "STEADY"])
    chosen = panel.most_traded(1)
    # Its median passes the other's after 60 busy days, on 21 May 2018, and counts from the next month.
    assert panel.days[chosen & (panel.owner == 0)].min() == np.datetime64(date(2018, 6, 1))
    assert not chosen[panel.days < history.days[120]].any()


def test_a_wide_market_is_judged_against_the_same_days(tmp_path):
    workspace = setup_verdicts.market(tmp_path, 1, 31)
    tested = setup_verdicts.tested(workspace, "change(1) < -2", Plan(hold=1))
    days = tested.universe.panel.days
    day = days[tested.trades["row"][0]]
    assert tested.control == "same_day"
    assert tested.trades["control"][0] == pytest.approx(tested.every_day.r[days[tested.every_day.rows] == day].mean())


@pytest.mark.parametrize("tab", ["Chart", "Trades", "By year", "By trend", "Other exits"])
def test_every_tab_of_the_page_draws(demo, tab):
    app = visit("setups", name="NR7")
    app.session_state["setup tab"] = tab
    assert "for each ₹1,000 risked" in words(app.run()) and not app.exception


def test_rows_of_choices_and_text_are_one_condition(demo):
    app = visit("setups", name="inside bar")
    app.segmented_control[0].set_value("Choose").run()
    field(app.selectbox, "Comparison 1").set_value("<=").run()
    press(app, "Add a row"), press(app, "Drop"), press(app, "Save to my setups")
    saved = core.setups.get_setup(demo, "inside bar")
    assert saved.when == "low > low[1] and close > sma(close, 50) and close > sma(close, 50)" and saved.is_saved


def test_groq_gives_a_condition_to_confirm_and_repairs_one_that_does_not_read(groq, demo):
    replies = [{"condition": text, "left_out": "good results"} for text in ("rsii < 30", "rsi(14) < 30")]
    groq.replies = [completion(json.dumps(each)) for each in replies]
    described = core.setups.describe(core.open_workspace("demo"), "oversold, with good results")
    assert (described.condition.reading, described.left_out) == ("RSI(14) is below 30.", "good results")
    assert "Did you mean" in groq.requests[1]["body"]["messages"][-1]["content"]


def test_a_saved_copy_leaves_the_original_as_it_was_and_a_target_can_be_cleared(acme):
    core.upkeep.remember_profile(acme)
    app = visit("setups", name="dip")
    app.text_area[0].set_value("rsi(2) < 5").run()
    assert "Not saved yet" in words(app)
    field(app.selectbox, "Target").set_value("").run()
    field(app.text_input, "Name").set_value("deep dip")
    field(press(app, "Save").selectbox, "Setup").set_value("dip").run()
    assert app.text_area[0].value == DIP.when and core.setups.get_setup(acme, "deep dip").plan.target is None


@pytest.mark.parametrize(
    ("said", "read"),
    [
        (
            "only buy ACME when rsi < 40",
            "No long trades in ACME unless this holds at the last close: RSI(14) is below 40.",
        ),
        ("long only when the close is above its 50 DMA", "The close is above the 50-day SMA."),
        ("long only when close > highest(high, 252)", "never holds"),
        ("long only when rsii(14) < 70", "rsii(14) < 70"),
    ],
)
def test_a_rule_on_a_condition_binds_or_says_why_not(acme, said, read):
    assert read in cli("tell", said, "--yes").output


def test_a_setup_cannot_take_an_instruments_name(acme):
    assert "is an instrument" in cli("setup", "add", "acme", "--when", "close > open").stderr
