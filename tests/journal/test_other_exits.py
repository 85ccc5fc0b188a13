"""Other exits, laid over the trader's real fills."""

import random
from dataclasses import replace
from datetime import date

import pytest

import core
from core.journal import exit_plan, read_exits
from core.language.asking import parser
from core.language.asking.asked import Known
from core.market import trading_days
from core.technicals.plan import InR, Percent, Plan
from tests.app.test_pages import field, visit, words
from tests.desks import QUIET, candles, cli, cli_json, shares, stored
from tests.tradebook.files import brought, row

DAYS = trading_days.weekdays_open(date(2024, 1, 1), date(2024, 6, 30))
FALLS = [*[QUIET] * 21, (99, 99, 94, 95), (93, 93, 90, 90), (88, 88, 80, 80), *[(80, 81, 79, 80)] * 6]
FIVE = Percent(5)


def day(index):
    return DAYS[index].item()


def history(rows):
    return replace(candles(rows), days=DAYS[: len(rows)])


@pytest.fixture
def averaged_down(workspace):
    """100 bought at 100 and 100 more at 90, all sold at 80."""
    stored(workspace, "ACME", history(FALLS))
    brought(workspace, row(day(20), "buy", 100, 100), row(day(22), "buy", 100, 90), row(day(25), "sell", 200, 80))
    return workspace


def net_of(workspace, *rows):
    """What a book with just these fills makes, after charges."""
    other = core.open_workspace("other", now=workspace.now)
    brought(other, *rows)
    return float(sum(trade.realised for trade in core.list_trades(other, "broker")))


def test_a_stop_sells_all_that_is_held_and_drops_the_later_fills(averaged_down):
    found = cli_json("exits", "--book", "broker", "--stop", "5%")
    instead = net_of(averaged_down, row(day(20), "buy", 100, 100), row(day(21), "sell", 100, 95))
    assert found["instead"] == instead and -3100 < found["actual"] < -3000
    assert found["difference"] == round(instead - found["actual"], 2)
    assert found["positions"] == [{"id": 1, "actual": found["actual"], "instead": instead}]


@pytest.mark.parametrize(
    ("options", "bought", "sold_on", "price"),
    [
        (["--stop", "11%"], 2, 23, 88),  # a gap through the stop, after the addition
        (["--stop", "1.5"], 1, 21, 97),  # the ATR is 2
        (["--trail", "3%"], 1, 21, 97),
        (["--hold", "3"], 2, 22, 90),
        (["--hold", "8"], 2, 27, 80),
    ],
)
def test_each_kind_of_exit(averaged_down, options, bought, sold_on, price):
    purchases = [row(day(20), "buy", 100, 100), row(day(22), "buy", 100, 90)][:bought]
    expected = net_of(averaged_down, *purchases, row(day(sold_on), "sell", 100 * bought, price, time="15:20"))
    if sold_on == 22:  # the broker bills that day's purchase and sale as intraday
        expected = pytest.approx(expected, abs=15)
    assert cli_json("exits", "--book", "broker", *options)["instead"] == expected


def test_a_level_that_is_never_reached_changes_nothing(averaged_down):
    assert "nothing would have changed" in cli("exits", "--book", "broker", "--stop", "30%", "--target", "2R").stdout


def test_a_later_split_changes_no_answer(workspace):
    stored(workspace, "ACME", history([*FALLS, *[(40, 40.5, 39.5, 40)] * 3]))
    core.record_split(workspace, "ACME", day(len(FALLS)), 2)
    brought(workspace, row(day(20), "buy", 100, 100), row(day(25), "sell", 100, 80))
    expected = net_of(workspace, row(day(20), "buy", 100, 100), row(day(21), "sell", 100, 95))
    assert cli_json("exits", "--book", "broker", "--stop", "5%")["instead"] == expected


def test_a_position_without_prices_keeps_its_result_and_is_named(averaged_down):
    brought(averaged_down, row(day(3), "buy", 10, 50, "OTHER"), row(day(9), "sell", 10, 45, "OTHER"))
    found = cli_json("exits", "--book", "broker", "--stop", "5%")
    assert found["unchecked"] == 1 and sum(each["actual"] == each["instead"] for each in found["positions"]) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [([], "Give a stop"), (["--stop", "five"], "not a distance"), (["--target", "2R"], "needs a stop")],
)
def test_a_plan_that_makes_no_sense_says_why(averaged_down, options, cause):
    assert cause in cli("exits", "--book", "broker", *options).stderr


def test_the_grid_equals_a_plain_walk_through_each_position(workspace):
    prices, chance, fills, held = shares(1, 400)["S00"], random.Random(1), [], []
    stored(workspace, "ACME", prices)
    for start in range(30, 380, 25):
        end = start + chance.randint(1, 22)
        fills += [
            row(prices.day(start), "buy", 100, prices.close[start]),
            row(prices.day(end), "sell", 100, prices.close[end]),
        ]
        held.append((start, end))
    brought(workspace, *fills)

    def gain(start, end, plan):
        entry = prices.close[start]
        stop, target = (
            entry * (1 - plan.stop.percent / 100),
            entry * (1 + (plan.target.percent if plan.target else 999) / 100),
        )
        for at in range(start + 1, end + 1):
            if not stop < prices.open[at] < target:
                return prices.open[at] - entry
            if prices.low[at] <= stop or prices.high[at] >= target:
                return (stop if prices.low[at] <= stop else target) - entry
        return prices.close[end] - entry

    for cell in read_exits(workspace, "broker").grid:
        plain = [100 * (gain(*span, cell.plan) - prices.close[span[1]] + prices.close[span[0]]) for span in held]
        # Levels are on the tick, and charges follow the price.
        assert (cell.instead - cell.actual).sort_index().tolist() == pytest.approx(plain, abs=4, rel=0.003)


def test_what_a_share_did_after_being_sold_stands_beside_nifty(workspace):
    stored(workspace, "ACME", history([*[QUIET] * 21, *[(110, 111, 109, 110)] * 9]))
    stored(workspace, "NIFTY50", history([*[QUIET] * 21, *[(102, 103, 101, 102)] * 9]))
    brought(workspace, row(day(10), "buy", 100, 100), row(day(20), "sell", 100, 100))
    review = read_exits(workspace, "broker")
    after = review.after_sale(5)
    assert (after.change, after.nifty) == pytest.approx((0.1, 0.02)) and review.after_sale(20) is None
    assert "+10.0%" in cli("ask", "What did shares do after I sold them?", "--book", "broker").stdout


def test_a_usual_stop_goes_to_those_that_have_none_and_can_be_taken_away(averaged_down):
    def stops():
        return [trade.stop for trade in core.list_trades(averaged_down, "broker")]

    core.tradebook.set_stop(averaged_down, 1, 92)
    assert cli_json("trade", "usual-stop", "10%", "--book", "broker") == {"trades": 1} and stops() == [92, 81]
    cli("trade", "usual-stop", "none", "--book", "broker")
    assert stops() == [92, None]


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("What if I had used a 5% stop?", exit_plan(FIVE, None, None, None)),
        ("If I had kept an 8 percent stop loss and 20% target?", Plan(Percent(8), Percent(20))),
        ("Would a 2 ATR trailing stop have helped?", Plan(None, None, trail=2)),
        ("Would I have made more with a stop of 7.5%?", Plan(Percent(7.5), None)),
        ("would a 2R target with 5% SL have done better", Plan(FIVE, InR(2))),
        ("what if I had held for 30 days", Plan(None, None, 30)),
        ("agar 5% ka SL lagaya hota to?", Plan(FIVE, None)),
    ],
)
def test_the_advisor_reads_a_question_on_exits(question, plan):
    asked = parser.read(question, Known(day(0)))
    assert asked.is_understood and asked.other_exit == plan


@pytest.mark.parametrize(
    "question",
    [
        "What if I had used a 5 rupee stop?",
        "What if I had used a 5% stop on Mondays?",
        "What if I had used a 5% stop and no target?",
        "What if I had used a 5% stop instead of an 8% stop?",
        "What if I had not moved my stop?",
        "What if I had trailed my stop?",
    ],
)
def test_and_declines_one_that_it_cannot_read_whole(question):
    asked = parser.read(question, Known(day(0)))
    assert not (asked.is_understood and asked.topic == "other_exits")


def test_the_page_answers_in_one_click_and_follows_a_condition(averaged_down):
    brought(averaged_down, row(day(26), "buy", 10, 80), row(day(28), "sell", 10, 81))
    core.upkeep.remember_profile(averaged_down)
    core.upkeep.set_preference(averaged_down, "book", "broker")
    app = visit("journal", view="exits")
    assert "With a 5% stop you would have done" in words(app) and any("hindsight" in line.value for line in app.caption)
    field(app.text_input, "Entered when").set_value("close < 90").run()
    assert "nothing would have changed" in words(app) and not app.exception


def test_prices_are_not_asked_for_where_they_would_not_help(workspace):
    assert "no positions here" in cli("exits", "--stop", "5%").stdout
    fills = row(4, "buy", 50, 100, "NIFTY24MAR22000CE"), row(5, "sell", 50, 110, "NIFTY24MAR22000CE")
    brought(workspace, *(each.replace("NSE,EQ,EQ", "NSE,FO,") for each in fills))
    assert "a broker's futures and options" in cli("exits", "--book", "broker", "--stop", "5%").stdout
    brought(workspace, row(4, "buy", 10, 50))
    assert "Fetch or import them" in cli("exits", "--book", "broker", "--stop", "5%").stdout
