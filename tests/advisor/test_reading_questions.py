from datetime import date

import pytest

from benchmarks.questions import KNOWN, labelled, outcome
from core.language.asking import in_words, parser
from core.language.asking.asked import Known
from core.trade_table.filters import Filter


def reading(question, *before):
    asked = None
    for each in (*before, question):
        asked = parser.read(each, KNOWN, asked)
    return in_words.reading(asked) if asked.is_understood else asked.unread


def test_every_question_that_the_parser_was_tuned_on_is_read_as_labelled():
    assert [label["q"] for label in labelled("tuning") if outcome(label) != "right"] == []


@pytest.mark.parametrize("name", ["more_tuning", "fresh"])
def test_no_labelled_question_is_misread(name):
    assert [label["q"] for label in labelled(name) if outcome(label) == "wrong"] == []


def test_a_reading_reads_back_as_itself():
    asked = (parser.read(label["q"], KNOWN) for label in labelled("tuning") if label["topic"] == "trades")
    read_back = {in_words.query(each.query): each.query for each in asked}
    assert [words for words, query in read_back.items() if reading(words) != words] == []


@pytest.mark.parametrize(
    ("said", "first", "last"),
    [
        ("FY 2024-25", "2024-04-01", "2025-03-31"),
        ("fy25", "2024-04-01", "2025-03-31"),
        ("Q4 FY25", "2025-01-01", "2025-03-31"),
        ("last quarter", "2025-10-01", "2025-12-31"),
        ("December", "2025-12-01", "2025-12-31"),
        ("pichle mahine", "2026-02-01", "2026-02-28"),
        ("November to February", "2025-11-01", "2026-02-28"),
        ("Nov-Feb", "2025-11-01", "2026-02-28"),
        ("Jan\N{EN DASH}Mar 2025", "2025-01-01", "2025-03-31"),
        ("from October 2024 to February", "2024-10-01", "2025-02-28"),
        ("last Friday", "2026-03-13", "2026-03-13"),
        ("since 15/01/2026", "2026-01-15", "2026-03-18"),
        ("the last 3 months", "2025-12-18", "2026-03-18"),
    ],
)
def test_a_period_is_read_to_the_day(said, first, last):
    period = date.fromisoformat(first), date.fromisoformat(last)
    assert parser.read(f"P&L {said}", KNOWN).query.filter == Filter(period=period)


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("How did my morning trades do?", "morning"),
        ("P&L in March 25", "25"),
        ("win rate on trades over 10 days", "10"),
        ("What did I pay for TCS?", "pay for"),
        ("How much did widening my stop cost me in March?", "march"),
        ("Do I chase in the morning?", "morning"),
        ("my best and worst trade", "best"),
        ("average P&L per month", "per month"),
        ("Compare my TCS longs with my INFY shorts", "compare"),
        ("How many trades did I not close manually", "not"),
        ("win rate when nifty was in an uptrend", "when nifty was"),
    ],
)
def test_a_word_that_could_change_the_answer_is_named(question, named):
    unread = reading(question)
    assert isinstance(unread, tuple) and named in unread


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["win rate in TCS in 2025", "and INFY?"], "Win rate of my trades in INFY in 2025"),
        (["win rate in TCS", "what about charges?"], "Charges of my trades in TCS"),
        (["pnl by setup", "only shorts"], "Net P&L of my short trades, by setup"),
        (["TCS or ITC?", "excluding fomo"], "Net P&L of my trades in TCS and ITC excluding fomo, by instrument"),
        (["my best trade in ITC", "and the worst?"], "The worst of my trades in ITC"),
        (["pnl in TCS", "how many of those won?"], "Number of my winning trades in TCS"),
        (["pnl in TCS", "what is my win rate?"], "Win rate of my trades"),
        (["should I buy TCS?", "and ITC?"], "The Desk's verdict: ITC"),
        (["How did I do in TCS?", "how many trades?"], "Number of my trades in TCS"),
        (["How did I do in TCS?", "should I buy it?"], "The Desk's verdict: TCS"),
        (["should I buy TCS?", "what is my win rate in it?"], "Win rate of my trades in TCS"),
        (["how long did I hold it?"], ("it",)),
        (["do I chase?", "and in ITC?"], ("itc",)),
    ],
)
def test_a_follow_up_changes_what_it_names_and_keeps_the_rest(questions, expected):
    assert reading(questions[-1], *questions[:-1]) == expected


@pytest.mark.parametrize(
    ("questions", "read_as"),
    [
        (["How many trades made a loss?"], "Number of my losing trades"),
        (["How many of my last 10 trades were winners?"], "Win rate of my last 10 trades"),
        (["What was my last losing trade?"], "List my last losing trade"),
        (["What is my average win?", "and loss?"], "Average loss of my trades"),
        (["What is my biggest win?", "and loss?"], "The worst of my trades"),
        (["How did I do in TCS?", "How many trades was that?"], "Number of my trades in TCS"),
        (["Win rate in TCS", "and overall?"], "Win rate of my trades"),
        (["P&L excluding INFY", "and TCS?"], "Net P&L of my trades in TCS"),
        (["Which weekday is best?", "Is TCS better than the rest?"], "Net P&L of my trades in TCS"),
        (["Do I hold losers longer than winners?"], "Holding time of my losing and winning trades, by result"),
        (["Do I trade TCS more than Infosys?"], "Number of my trades in TCS and INFY, by instrument"),
        (["How much ITC do I hold?"], "Your open trades: ITC"),
        (["How did my intraday trades do?"], "Net P&L of my intraday trades"),
        (["What was my best week?"], "Net P&L of my trades, by week, highest first"),
        (["P&L in the first quarter of 2025"], "Net P&L of my trades from 1 Jan 2025 to 31 Mar 2025"),
        (["How is my TCS trade doing?"], "Your open trades: TCS"),
    ],
)
def test_a_question_is_not_taken_for_one_with_much_the_same_words(questions, read_as):
    assert reading(questions[-1], *questions[:-1]) == read_as


@pytest.mark.parametrize(
    "question",
    [
        "How many of my last 10 trades hit the stop?",
        "P&L on trades I exited on Mondays",
        "How many trades did I enter last week?",
        "How much cash do I have?",
        "What are my good habits?",
        "Am I on a losing streak right now?",
        "How much did I trade in March?",
        "How much did I get for TCS?",
        "Do I trade more on Mondays?",
        "Did I trade 5 stocks?",
        "How many trades when RSI > 70 or in TCS?",
        "Only short when RSI is above 70",
        "Did I beat the Nifty?",
        "P&L of TCS in 2024 and INFY in 2025",
        "What did I write after my worst trade?",
    ],
)
def test_what_the_query_cannot_hold_is_declined_and_not_answered_as_something_else(question):
    assert not parser.read(question, KNOWN).is_understood


def test_a_symbol_that_ends_in_digits_is_one_name():
    asked = parser.read("How did I do in SHARE3?", Known(date(2026, 1, 5), ["SHARE3"]))
    assert asked.is_understood and asked.query.filter.symbol == ("SHARE3",)
