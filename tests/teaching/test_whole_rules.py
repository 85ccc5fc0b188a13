"""A rule is read whole or kept as a note, and no statement changes a rule unasked. Sentences are model-labelled."""

import json

import pytest

import core
from core.language.rules import parser as rule_parser
from core.teaching import Contradiction, Limit
from tests.desks import cli, made_up, new_profile, stored
from tests.stand_ins import completion


@pytest.mark.parametrize(
    "text",
    [
        "Don't buy Nifty over 25000",
        "Never buy Reliance for more than 3000 rupees",
        "Don't put money in Nifty over 25000",
        "Nifty me 25000 ke upar paisa mat lagana",
        "never buy a stock above ₹5000",
        "Buy TCS only under Rs 3200",
        "no Nifty position above 26000",
        "never more than 10000 of ITC",
        "No shorts in Infosys, breakouts excepted",
        "No shorts, hedges aside",
        "No shorts, pharma I mean",
        "No shorts, Reliance only",
        "No shorts, Reliance is allowed",
        "No Reliance, go long",
        "no shorts because they scare me except in a crash",
        "no shorts in stocks",
        "max 2 lots (intraday)",
        "max 2 lots, no more shorts",
        "shorts scare me so max 1 lot",
        "Don't short when Nifty is up",
        "Never go all in on Reliance",
        "Don't put all my capital in Reliance",
        "Never stay away from Reliance",
        "Reliance band mat karna",
        "I'm not long Reliance",
        "Max 500 rupees risk per share",
        "max risk 2000 per lot",
        "risk max 2% of the position",
        "max $500 risk per trade",
        "never lose more than 5% of capital",
        "no trade should cost more than 50000",
        "max 2 positions per stock",
        "max 3 new positions",
        "only above 2 lots",
        "no rule on shorts",
        "don't let TCS go",
        "Nifty 25000 se zyada me invest nahi karna",
        "only 100 shares of Reliance when it goes up",
        "no shorts, it's Diwali",
        "max 2 lots, I'm travelling",
        "I'm no longer long TCS",
        "I have no shorts",
        "I'm away today",
        "TCS is not a buy",
        "I'm done with my TCS trade",
        "keep me in TCS",
        "long TCS, leave it",
        "Is TCS a buy? No.",
        "should I never short Reliance",
        "no shorts out of boredom",
        "no shorts, no exceptions for TCS",
        "TCS short karo na",
        "max 2 lots in 2 trades",
    ],
)
def test_a_sentence_that_no_rule_says_whole_is_a_note(text):
    assert rule_parser.parse(text, ()) is None


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("never short Reliance again", "No short trades in RELIANCE."),
        ("No shorts in Infosys because I keep getting squeezed", "No short trades in INFY."),
        ("Don't buy when VIX is above 20", "No long trades while India VIX is above 20."),
        ("If VIX is over 20, skip Bank Nifty", "No trades in BANKNIFTY while India VIX is above 20."),
        ("no more than ₹50,000 in Reliance", "Hold at most ₹50,000 worth of RELIANCE."),
        ("Nifty exposure not over 90000", "Hold at most ₹90,000 worth of NIFTY50."),
        ("max loss 5000 per trade", "Risk at most ₹5,000 on one trade."),
        ("Bank Nifty me short max 2 lots", "Hold at most 2 futures lots of BANKNIFTY short."),
        ("no shorts, just for today", "Today only: No short trades."),
        ("I panic, I freeze, so no shorts", "No short trades."),
        ("TCS trades: max 50 shares", "Hold at most 50 of TCS."),
        ("averaging down is no longer allowed", "Never add to a losing trade."),
        ("never average down, it's suicide", "Never add to a losing trade."),
    ],
)
def test_their_plain_neighbours_are_still_rules(text, read):
    assert str(rule_parser.parse(text, ())) == read


def test_the_words_that_a_rule_would_lose_are_named():
    assert "it would lose “share”" in cli("tell", "Max 500 rupees risk per share", "--yes").stdout


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Don't buy Nifty over 25000", {"limit": "value", "amount": 25000, "instrument": "Nifty"}),
        ("Don't buy Nifty over 25000", {"instrument": "Nifty", "side": "long"}),
        ("No shorts in Infosys, breakouts excepted", {"instrument": "Infosys", "side": "short"}),
        ("Max 500 rupees risk per share", {"limit": "risk_rupees", "amount": 500}),
        ("no shorts in pharma", {"side": "short"}),
        ("no naked shorts", {"side": "short"}),
        ("I'm through with shorting TCS", {"instrument": "TCS"}),
        ("I'm through with TCS", {"instrument": "TCS", "side": "long"}),
        ("I'm through with TCS", {"instrument": "TCS", "today_only": True}),
        ("I'm through with TCS today", {"instrument": "TCS"}),
        ("I'm through with TCS and Wipro", {"instrument": "TCS"}),
        ("I can short TCS again", {"instrument": "TCS", "side": "short"}),
        ("two lots is plenty", {"limit": "quantity", "amount": 2}),
        ("no trades with VIX below 12", {"limit": "vix", "amount": 12}),
        ("no shorts this Diwali", {"side": "short", "left_out": "this Diwali"}),
    ],
)
def test_groq_may_drop_no_word_either(home, stand_in, monkeypatch, text, reply):
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    ban = {"limit": "ban", "amount": None, "instrument": None, "side": "both", "today_only": False, "left_out": ""}
    stand_in.replies = [completion(json.dumps(ban | reply))]
    assert core.read_statement(new_profile(home), text).rule is None
    assert stand_in.requests


def teach(workspace, text, **options):
    return core.tell(workspace, core.read_statement(workspace, text), as_rule=True, **options).memory


def in_force(workspace):
    rules = core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.RULE, core.MemoryStatus.ACTIVE))
    return {str(core.teaching.Rule.of(each)) for each in rules}


def test_a_typed_rule_replaces_none_unasked(workspace):
    stored(workspace, "TCS", made_up(count=30))
    core.teaching.add_rule(workspace, Limit.QUANTITY, 40, "TCS")
    with pytest.raises(Contradiction, match="M-1: Hold at most 40 of TCS"):
        core.teaching.add_rule(workspace, Limit.QUANTITY, 500, "TCS")
    assert in_force(workspace) == {"Hold at most 40 of TCS."}


@pytest.mark.parametrize(
    "text",
    [
        "Bank Nifty me short max 2 lots",
        "I can short Bank Nifty again",
        "I can short again",
        "resume shorting Bank Nifty",
        "lift the ban on Bank Nifty shorts",
        "Bank Nifty is no longer banned",
        "ab Bank Nifty short kar sakta hu",
    ],
)
def test_allowing_what_is_banned_asks_which_stands(workspace, text):
    ban = teach(workspace, "Don't short Bank Nifty")
    with pytest.raises(Contradiction, match=ban.id):
        teach(workspace, text)
    teach(workspace, text, replace_old=True)
    assert core.get_memory(workspace, ban.id).status == "replaced"


@pytest.mark.parametrize(
    "text", ["Bank Nifty can fall further", "I can buy Bank Nifty", "I can short TCS", "max 2 lots of Bank Nifty"]
)
def test_what_can_stand_beside_a_ban_leaves_it_in_force(workspace, text):
    teach(workspace, "Don't short Bank Nifty")
    teach(workspace, text)
    assert "No short trades in BANKNIFTY." in in_force(workspace)


def test_a_cap_on_one_side_leaves_the_other_banned(workspace):
    teach(workspace, "no trades in Bank Nifty")
    teach(workspace, "Bank Nifty me short max 2 lots", replace_old=True)
    assert in_force(workspace) == {"No long trades in BANKNIFTY.", "Hold at most 2 futures lots of BANKNIFTY short."}


def test_lifting_a_wide_ban_for_one_instrument_says_that_all_of_it_goes(workspace):
    teach(workspace, "no shorts")
    with pytest.raises(Contradiction, match="ends for every instrument, not only TCS"):
        teach(workspace, "I can short TCS again")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("max 40 shares", "max 500 shares of TCS"),
        ("max 40 shares of TCS", "drop my limit on TCS"),
        ("no shorts in TCS", "I can short TCS today"),
        ("no shorts in TCS", "today max 5 shares of TCS short"),
    ],
)
def test_a_rule_that_outlasts_a_looser_statement_is_named(old, new):
    cli("tell", old, "--yes")
    assert "Your rule M-1 still binds" in cli("tell", new, "--yes").stdout
