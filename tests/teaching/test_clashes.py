"""Rules that cannot stand together, and sentences that take one back, lead to a question."""

import pytest

from tests.desks import cli, cli_json, made_up, new_profile, stored

NOT_OVERBOUGHT = "Don't buy when RSI is above 70"
NO_WIDENING = "Never widen my stop"


@pytest.fixture(autouse=True)
def prices(home):
    stored(new_profile(home), "ACME", made_up(count=30))


def rules():
    return [each["text"] for each in cli_json("memory", "list") if (each["kind"], each["status"]) == ("rule", "active")]


def teach(*sentences):
    for sentence in sentences:
        assert cli_json("tell", sentence, "--yes")["kind"] == "rule"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (NOT_OVERBOUGHT, "Only buy when RSI is above 70"),
        (NOT_OVERBOUGHT, "Only buy when RSI is above 80"),
        (NOT_OVERBOUGHT, "Don't buy when RSI is above 80"),
        (NOT_OVERBOUGHT, "Don't buy when rsi(14) < 75"),
        (NOT_OVERBOUGHT, "only buy when rsi(14) > 75 and close > sma(close, 50)"),
        ("only buy when close > sma(close, 200)", "only buy when close < sma(close, 200)"),
        ("only buy when close crosses above sma(close, 20)", "never buy when close crosses above sma(close, 20)"),
        ("never buy when rsi(14) > 70 or rsi(14) < 30", "only buy when rsi(14) < 20"),
        ("long only when Nifty is above its 200 DMA", "long only when Nifty is below its 200 DMA"),
        ("no shorts", "only short when rsi(14) > 70"),
        (NOT_OVERBOUGHT, "It's ok to buy when RSI is above 70"),
        (NOT_OVERBOUGHT, "Forget my RSI rule"),
        (NO_WIDENING, "It's ok to widen my stop from now on"),
        (NO_WIDENING, "I can move my stop further away now"),
        (NO_WIDENING, "Drop the rule about widening stops"),
        (NO_WIDENING, "From now on I will widen my stop"),
        (NO_WIDENING, "ab SL peeche khiska sakta hoon"),
        (NO_WIDENING, "cancel M-1"),
        ("never add to a loser", "Averaging down is allowed now"),
        ("never hold longer than I planned", "I may hold longer than planned"),
        ("no manual exits before the stop or target", "ok to exit early"),
        ("don't chase", "chasing is fine"),
        ("no trading for 2 days after a loss", "I don't need to wait after a loss anymore"),
        ("max 3 trades a week", "No limit on trades a week"),
        ("daily loss limit ₹5,000", "Remove my daily loss limit"),
        ("minimum 2:1 reward to risk", "scrap the reward to risk rule"),
        ("no trades before results", "It's fine to trade before results"),
        ("risk max 0.5% per trade", "I can risk more than 0.5% now"),
        ("never more than 35 shares of ACME", "It's ok to hold 100 shares of ACME"),
        ("at most 4 open positions", "the limit on open positions no longer applies"),
        ("VIX 20 ke upar trade mat karna", "ignore the VIX rule"),
    ],
)
def test_it_asks_which_stands(old, new):
    teach(old)
    asked = cli("tell", new, "--yes")
    assert asked.exit_code == 1 and "Say which stands" in asked.stderr
    assert rules() == [old]
    assert cli_json("tell", new, "--yes", "--replace")["replaced"] == ["M-1"]
    assert old not in rules()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (NOT_OVERBOUGHT, "Only buy when RSI is above 50"),
        (NOT_OVERBOUGHT, "Only short when RSI is above 70"),
        (NOT_OVERBOUGHT, "Don't buy when RSI is below 30"),
        (NOT_OVERBOUGHT, "It's ok to buy when RSI is below 60"),
        (NO_WIDENING, "It's ok to tighten my stop"),
        (NO_WIDENING, "It is not ok to widen my stop"),
        (NO_WIDENING, "I thought it was ok to widen my stop"),
        (NO_WIDENING, "Never ignore the rule about widening stops"),
        ("never add to a loser", "My broker doesn't allow averaging"),
        ("never add to a loser", "It's fine to add to winners"),
        ("no trades before results", "It's fine to trade after results"),
        ("daily loss limit ₹5,000", "Remove my monthly loss limit"),
        ("never more than 35 shares of ACME", "It's ok to hold 20 shares of ACME"),
    ],
)
def test_what_can_stand_beside_a_rule_asks_nothing(old, new):
    teach(old)
    assert cli_json("tell", new, "--yes")["replaced"] == []
    assert old in rules()


def test_three_rules_that_leave_no_day_are_named_together():
    teach("only buy when rsi(14) > 30", "only buy when close > 5", "only buy when rsi(14) < 60")
    told = cli_json("tell", "never buy when rsi(14) > 20 and rsi(14) < 70", "--yes", "--replace")
    assert sorted(told["replaced"]) == ["M-1", "M-3"]


def test_a_rule_for_both_sides_stays_on_the_side_that_was_not_contradicted():
    teach("no trades when rsi(14) > 70")
    cli("tell", "only buy when rsi(14) > 70", "--yes", "--replace")
    assert any(text.startswith("No short trades when") for text in rules())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (NO_WIDENING, ["It's ok to widen my stop today"]),
        (NOT_OVERBOUGHT, ["only buy when rsi(14) > 70", "--layer", "today"]),
    ],
)
def test_what_is_said_for_today_ends_no_lasting_rule_and_says_so(old, new):
    teach(old)
    assert cli_json("tell", *new, "--yes")["still_binding"] == ["M-1"]
