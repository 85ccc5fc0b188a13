"""Rules of discipline are read whole, or left to the form. Sentences are model-labelled."""

import json

import pytest

import core
from benchmarks import rule_reader
from core.teaching import Draft, Limit
from tests.desks import LONG, cli, cli_json, new_profile
from tests.stand_ins import completion


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Never widen my stop.", "Never widen the stop of a trade."),
        ("Two days off after a loss.", "No new trades for 2 trading days after closing a loss."),
        ("Max 3 trades a week.", "At most 3 trades a week."),
        ("Stop for the month at -5%.", "No new trades for the rest of the month after losing 5% of the book in it."),
        ("Minimum 2:1 reward to risk.", "Every trade needs a reward to risk of at least 2 to 1."),
        ("No trades before results.", "No trade that would be held through its results."),
        ("Never add to a loser.", "Never add to a losing trade."),
        ("No buying gaps over 2%.", "No long trade when the latest session opened with a gap of over 2% its way."),
        (
            "Long only when Nifty is above its 200 DMA.",
            "No long trades unless Nifty last closed above its 200-day average.",
        ),
    ],
)
def test_the_commonest_rules_bind_as_said(text, read):
    assert cli("tell", text, "--yes").stdout.splitlines() == ["Kept as rule M-1.", read]


def test_no_tuning_sentence_is_misread():
    grades = [grade for _, grade in rule_reader.graded("discipline_tuning")]
    assert grades.count("misread") == 0
    assert grades.count("rule read right") >= 393


def test_what_is_not_read_leaves_a_draft_and_the_words_it_lacks(workspace):
    said = core.read_statement(workspace, "Max 3 long trades a week in pharma")
    assert (said.rule, said.left_out) == (None, ("pharma",))
    assert said.draft == Draft(Limit.TRADES_A_WEEK, 3, side=LONG)


@pytest.mark.parametrize(
    ("text", "reply", "is_read"),
    [
        ("I solemnly vow never to widen a stop", {"limit": "no_widening"}, True),
        ("Max 3 trades a week, capisce", {"limit": "trades_a_week", "amount": 3}, True),
        ("Max 3 trades a week, capisce", {"limit": "trades_a_day", "amount": 3}, False),
        ("Max 3 trades a week, capisce", {"limit": "trades_a_week", "amount": 4}, False),
        ("Max 3 trades a week in pharma", {"limit": "trades_a_week", "amount": 3}, False),
        ("Never widen a stop unless it gaps", {"limit": "no_widening"}, False),
        ("Never tighten my stop", {"limit": "no_widening"}, False),
        ("I widened my stop", {"limit": "no_widening"}, False),
        ("2 days off after a big loss", {"limit": "days_off", "amount": 2}, False),
        ("Never chase, Diwali aside", {"limit": "no_chasing"}, False),
    ],
)
def test_groq_may_pass_over_only_words_that_change_nothing(home, stand_in, monkeypatch, text, reply, is_read):
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    plain = {"amount": None, "instrument": None, "side": "both", "today_only": False, "left_out": ""}
    stand_in.replies = [completion(json.dumps(plain | reply))]
    said = core.read_statement(new_profile(home), text)
    assert (said.rule and said.rule.limit) == (reply["limit"] if is_read else None)
    assert stand_in.requests


@pytest.mark.parametrize("limit", Limit)
def test_the_command_line_adds_every_kind(limit):
    terms = [2] if limit.takes_amount else ["--when", "close > open"] if limit.endswith("_when") else []
    added = cli_json("memory", "add-rule", limit, *terms, "--side", "long")
    assert (added["kind"], added["rule"]["limit"], added["rule"]["side"]) == ("rule", limit, "long")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["widen"], "no_widening"), (["days_off"], "whole number"), (["no_chasing", 2], "takes no number")],
)
def test_the_command_line_refuses_a_rule_that_makes_no_sense(arguments, message):
    refused = cli("memory", "add-rule", *arguments)
    assert refused.exit_code and message in refused.stderr
