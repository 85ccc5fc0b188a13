"""Reading conditions, and what they come to on candles. The clauses here are made up."""

import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import talib

import core
from core.market import breadth_and_strength
from core.market.instruments import Instrument
from core.market.panel import Member, Panel
from core.technicals import conditions
from core.technicals.conditions import CannotCompute, Evaluator, NotUnderstood, parse
from core.technicals.conditions.functions import COUNTS, FUNCTIONS
from tests import four_tickers
from tests.desks import candles, cli, cli_json, made_up, shares

HISTORY = made_up(count=600)
INDEX = four_tickers.simulate()["SIM-INDEX"]


SHARES = shares(32, 600) | {"ACME": HISTORY}  # the model ranks only the market's own shares
MARKET = Panel([Member(Instrument(name), replace(each, days=HISTORY.days)) for name, each in SHARES.items()])


class Others:
    def __init__(self, last=None):
        self.index = INDEX.through(last) if last else INDEX
        self.market = MARKET.through(last) if last else MARKET

    def standings(self):
        return breadth_and_strength.Standings(self.market)

    def candles(self, symbol):
        return self.index


def values(text, history=HISTORY):
    return Evaluator(history, Others()).values(parse(f"{text} > 0").node.parts[0])


def days_held(text, history=HISTORY):
    return np.flatnonzero(parse(text).holds(Evaluator(history, Others()))).tolist()


def closing_at(*closes):
    return candles([(each, each + 1, each - 1, each) for each in closes])


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("CLOSE above 200 DMA && RSI 2 < 10", "close > sma(close, 200) and rsi(2) < 10"),
        ("sma50 crossed below ema(20)", "sma(close, 50) crosses below ema(close, 20)"),
        ("nifty above 200 dma", "nifty close > nifty sma(close, 200)"),
        ("rsi between 40 and 60", "rsi(14) >= 40 and rsi(14) <= 60"),
        ("close 3 days ago < yesterday's high", "close[3] < high[1]"),
        ("volume > 5 lakh and change > 2%", "volume > 500000 and change(1) > 2"),
        ("high + low / 2 > close", "high + (low / 2) > close"),
        ("( {cash} ( latest high + latest low / 2 > latest close ) )", "(high + low) / 2 > close"),
        ("( cash ( latest close > 3 days ago max( 10 , latest high ) ) )", "close > highest(high, 10)[3]"),
        ("( {cash} ( 1 day ago max( 10 , 1 day ago high ) > .5 ) )", "highest(high[1], 10)[1] > 0.5"),
        ("( {33489} ( weekly ema( close,10 ) > 1 week ago  close ) )", "weekly ema(close, 10) > weekly close[1]"),
        (
            '( {cash} ( 2 days ago "close - 1 candle ago close / 1 candle ago close * 100" > 1 ) )',
            "((close - close[1]) / close[1] * 100)[2] > 1",
        ),
        (
            r"( {cash} ( daily {custom_indicator_7_start}\"\"high\" - \"low\"\"{custom_indicator_7_end} > 1 ) )",
            "high - low > 1",
        ),
        ("( {cash} ( latest count( 5, 1 where latest close > latest open ) >= 4 ) )", "count(close > open, 5) >= 4"),
        ("( {cash} ( latest macd line( 26,12,9 ) > 0 ) )", "macd(12, 26, 9) > 0"),
        ("( {cash} ( latest ha-close > latest williams %r( 14 ) ) )", "ha_close > williams_r(14)"),
        (
            "( {cash} ( latest open > 1 and 1 day ago  open <= 1 or( {cash} not( latest low > 2 ) ) ) )",
            "(open > 1 and open[1] <= 1) or not (low > 2)",
        ),
    ],
)
def test_each_way_of_writing_gives_one_text(given, read):
    assert parse(given).text == read


def test_it_is_read_back_in_plain_words():
    assert cli_json("setup", "check", "close > sma(close, 50) and weekly rsi(2) < 10")["reading"] == (
        "The close is above the 50-day SMA, and the weekly RSI(2) is below 10."
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("close > smaa(close, 5)", "“smaa” at character 9 is not a word that conditions know. Did you mean “sma”?"),
        ("close > 5 adn rsi < 4", "“adn” at character 11 .* Did you mean “and”?"),
        ("( {cash} ( latest clse > 5 ) )", "“clse” at character 19 .* Did you mean “close”?"),
        ("close[-1] > close", "looks ahead"),
        ("close < -1 days ago close", "looks ahead"),
        ("close < tomorrow's close", "looks ahead"),
        ("(close > 5", "bracket still open"),
        ("close", "is a number, not a test"),
        ("close > close[1] + 2%", r"write \* 1.02"),
        ("close > sma(close)", "needs a period"),
        ("close > sma(close, 5001)", "from 1 to 5,000"),
        ("close > close[5001]", "too far back"),
        ("__import__('os').system('x')", "has no meaning"),
        ("(" * 5000 + "close > 1" + ")" * 5000, "100 steps"),
        ("close" + " + 1" * 4000 + " > 0", "100 steps"),
        ("close > 1 and " * 2000, "20,000 characters"),
    ],
    ids=lambda each: each[:30],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, words):
    with pytest.raises(NotUnderstood, match=words):
        parse(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("close > highest(high, 20)", "never holds"),
        ("rsi(14) < 30 and rsi(14) > 70", "never holds"),
        ("close > open and close < open", "never holds"),
        ("weekly close > weekly high", "never holds"),
        ("rsi(14) > 100", "never holds"),
        ("high >= low", "always holds"),
        ("close > 0", "always holds"),
        ("close > open or close <= open", "always holds"),
        ("( {cash} ( latest macd line( 12,26,9 ) > 0 ) )", "opposite sign"),
        ("( {cash} ( latest high + latest low / 2 > 9 ) )", "read as (high + low) / 2"),
    ],
)
def test_a_doubtful_condition_is_told_so(text, words):
    assert words in cli("setup", "check", text).stderr


@pytest.mark.parametrize("text", ["close >= highest(high, 20)", "rsi(14) > 30 and rsi(14) < 70", "close > high[1]"])
def test_a_sound_one_gets_no_note(text):
    assert parse(text).notes == ()


def test_what_cannot_be_computed_is_named_and_can_be_left_out():
    clause = (
        "( {cash} ( market cap > 500 and [-1] 15 minute close > 1 and latest close > 9"
        " and( {1234} not( latest close > 0 ) ) ) )"
    )
    with pytest.raises(CannotCompute, match=r"market cap .*15 minute candles .*list \{1234\}"):
        parse(clause)
    assert "--leave-out" in cli("setup", "check", clause).stderr
    assert cli_json("setup", "check", clause, "--leave-out")["text"] == "close > 9"
    with pytest.raises(CannotCompute, match="Nothing would be left"):
        parse("market cap > 500", leave_out=True)


def test_a_cross_needs_the_bar_before_at_or_below():
    assert days_held("close crosses above 10", closing_at(9, 11, 12, 10, 11, 9)) == [1, 4]


def test_counts_and_streaks():
    history = closing_at(11, 9, 11, 11, 11, 11, 9)
    assert values("count(close > 10, 3)", history)[2:].tolist() == [2, 2, 3, 3, 2]
    assert values("streak(close > 10, 3)", history).tolist() == [1, 0, 1, 2, 3, 3, 0]


def test_what_is_not_known_yet_holds_neither_way():
    history = closing_at(5, 6, 7, 3)
    assert days_held("close > sma(close, 3)", history) == [2]
    assert days_held("not (close > sma(close, 3))", history) == [3]
    assert days_held("close > sma(close, 3) or close = 5", history) == [0, 2]


def test_a_division_by_zero_spoils_only_its_own_day():
    assert values("sma(1 / (close - 5), 2)", closing_at(6, 7, 5, 9))[[1, 3]].tolist() == [0.75, 0.375]


def test_prices_that_are_equal_on_paper_are_equal():
    history = candles([(100, 100.3, 100.1, 100.2), (200, 200.3, 200.1, 200.2)])
    assert days_held("range = range[1]", history) == [1] and days_held("range != range[1]", history) == []


@pytest.mark.parametrize(("prefix", "period"), [("weekly", "W"), ("monthly", "M")])
def test_longer_bars_are_as_they_stood_on_the_day(prefix, period):
    texts = ("rsi(5)", "atr(3)", "high[1]", "volume", "ema(rsi(5), 3)", "change(1)")
    found = np.array([values(f"{prefix} {text}") for text in texts])
    for last in range(400, 430):
        frame = HISTORY[: last + 1].to_frame()
        how = {"high": "max", "low": "min", "close": "last", "volume": "sum"}
        high, low, close, volume = frame.groupby(frame["date"].dt.to_period(period)).agg(how).to_numpy().T.copy()
        rsi = talib.RSI(close, 5)
        expected = [rsi[-1], talib.ATR(high, low, close, 3)[-1], high[-2], volume[-1], talib.EMA(rsi, 3)[-1]]
        assert found[:, last] == pytest.approx([*expected, (close[-1] / close[-2] - 1) * 100])


def test_another_series_is_read_on_its_own_candles():
    expected = pd.Series(INDEX.close).rolling(200).mean()[300:600]
    assert values("nifty sma(close, 200)", HISTORY[300:]) == pytest.approx(expected.to_numpy())
    assert not parse("vix < 99").holds(Evaluator(HISTORY)).any()


def test_supertrend_trails_below_a_rise_and_flips_on_a_close_through_it():
    line = values("supertrend(2, 1)", closing_at(10, 10, 10, 14, 15, 15, 9))
    # The ATR from the third candle is 2, 3.5, 2.75, 2.375 and 4.6875.
    assert line[2:].tolist() == [12, 10.5, 12.25, 12.625, 13.6875]


def generated_value(pick, depth):
    kind = pick.choice(["field", "call", "call", "sum", "ago", "bars", "series"] if depth else ["field"])
    if kind == "field":
        return pick.choice(["open", "high", "low", "close", "volume"])
    inner = generated_value(pick, depth - 1)
    if kind == "call":
        function = FUNCTIONS[pick.choice([name for name, each in FUNCTIONS.items() if not each.is_test])]
        given = [f"{inner} > open" if function.name in COUNTS else inner] * bool(function.inputs)
        given += [str(pick.randint(2, 6) if isinstance(each, int) else each) for each in function.defaults]
        return f"{function.name}({', '.join(given)})"
    return {
        "sum": f"({inner} {pick.choice('+-*/')} {generated_value(pick, depth - 1)})",
        "ago": f"({inner})[{pick.randint(1, 4)}]",
        "bars": f"{pick.choice(['weekly', 'monthly', 'quarterly'])} {inner}",
        "series": f"nifty ({inner})",
    }[kind]


def generated(pick):
    tests = [
        f"{generated_value(pick, 3)} {pick.choice(conditions.COMPARISONS)} {generated_value(pick, 2)}" for _ in range(2)
    ]
    return pick.choice([" and ", " or ", " and not "]).join(tests)


@pytest.mark.parametrize("seed", range(8))
def test_no_generated_condition_changes_when_later_candles_do(seed):
    pick = random.Random(seed)
    for _ in range(25):
        condition, count = parse(generated(pick)), pick.randint(1, 299)
        assert parse(condition.text).node == condition.node
        whole = Evaluator(HISTORY[:300], Others())
        early = Evaluator(HISTORY[:count], Others(HISTORY.day(count - 1)))
        for node in (condition.node, *condition.node.parts[0].parts):
            np.testing.assert_allclose(early.values(node), whole.values(node)[:count], 1e-9, err_msg=condition.text)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_values_that_later_candles_leave_alone(name):
    function = FUNCTIONS[name]
    given = ["close > open" if name in COUNTS else "close"] * bool(function.inputs)
    given += [str(each or 5) for each in function.defaults]
    for bars in ("", "weekly"):
        call = f"{bars} {name}({', '.join(given)})"
        text = f"count({call}, 1)" if function.is_test else call
        assert np.isfinite(values(text)[-1])
        np.testing.assert_allclose(values(text, HISTORY[:557]), values(text)[:557], 1e-9)


PIECES = (
    *"()[]{}\"',.+-*/<>=%\\\n\0",
    *("and", "or", "not", "where", "between", "latest", "weekly", "1 day ago", "nifty", "'x y'.", "{cash}", "{12}"),
    *("close", "sma", "count", "macd", "sar", "trix", "[1]", "[0] 5 minute", "0", "1", "1e999", "9" * 5000, "२", "İ"),
)


@pytest.mark.parametrize("seed", range(4))
def test_every_text_gives_a_reading_or_a_clear_refusal(seed):
    pick, read = random.Random(seed), 0
    for _ in range(400):
        text = generated(pick)
        for _ in range(pick.randint(1, 3)):
            at = pick.randrange(len(text))
            text = text[:at] + pick.choice([" {} ", "{}"]).format(pick.choice(PIECES)) + text[at + pick.randint(0, 4) :]
        try:
            condition = parse(text, leave_out=True)
        except core.Refusal as refusal:
            message = str(refusal)
        else:
            read += 1
            message = condition.reading
            assert parse(condition.text).node == condition.node
            assert len(condition.holds(Evaluator(HISTORY[:60], Others()))) == 60
        assert message.endswith((".", "?"))
    assert read


def test_the_manual_lists_every_function():
    manual = (Path(__file__).parents[2] / "docs" / "conditions.md").read_text(encoding="utf-8")
    assert [name for name in FUNCTIONS if not re.search(rf"`{name}[`(]", manual)] == []
