"""Rules, questions and reports share their numbers, fillers, spelling and company names."""

import pytest

from benchmarks.questions import KNOWN
from core.language import reports, spelling
from core.language.asking import parser
from core.language.rules import parser as rule_parser
from core.market import company_names


@pytest.mark.parametrize(
    ("text", "limit", "amount", "symbol"),
    [
        ("never more than twelve shares of Titan", "quantity", 12, "TITAN"),
        ("risk max 1% per trade bro", "risk_percent", 1, None),
        ("no trades in Pidilite Industries", "ban", None, "PIDILITIND"),
        ("max seventy five shares of L&T", "quantity", 75, "LT"),
        ("max a couple of lots, no exceptions", "lots", 2, None),
        ("risk at most one and a half percent per trade", "risk_percent", 1.5, None),
        ("har trade me do hazaar se zyada ka risk nhi", "risk_rupees", 2000, None),
    ],
)
def test_a_rule_reads_the_words_that_a_question_does(text, limit, amount, symbol):
    rule = rule_parser.parse(text, ())
    assert (rule.limit, rule.amount, rule.symbol) == (limit, amount, symbol)


@pytest.mark.parametrize("rule", ["no shorts", "max 2 lots", "no chasing"])
@pytest.mark.parametrize("since", ["from today", "today onwards", "going forward", "aaj ke baad"])
def test_every_kind_of_rule_lasts_from_the_day_it_is_said(rule, since):
    assert rule_parser.parse(f"{since} {rule}", ()).layer == "long-term"


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("Pidilite Industries", "PIDILITIND"),
        ("airtel", "BHARTIARTL"),
        ("Coal India", "COALINDIA"),
        ("SBI Life", "SBILIFE"),
    ],
)
def test_every_reader_knows_a_company_by_the_same_names(name, symbol):
    assert rule_parser.parse(f"never short {name}", ()).symbol == symbol
    assert parser.read(f"P&L in {name}", KNOWN).query.filter.symbol == (symbol,)
    assert reports.happening(f"{name} fell on results", ()).symbols == (symbol,)


def test_an_everyday_word_is_a_company_only_once_it_is_stored():
    assert reports.happening("oil jumped, a bad idea", ()).symbols == ()
    assert reports.happening("Idea fell", ("IDEA",)).symbols == ("IDEA",)


def test_a_name_that_spells_a_former_symbol_keeps_it():
    assert company_names.listed_symbol("Tata Motors") == "TATAMOTORS"


@pytest.mark.parametrize(
    ("typed", "read"), [("shraes", "shares"), ("lower", "lower"), ("shots", "shots"), ("shared", "shared")]
)
def test_a_slip_is_mended_and_another_word_is_not(typed, read):
    assert spelling.mended(typed, {"shares", "loser", "shorts"}) == read
