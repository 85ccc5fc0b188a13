"""The Setups page: its editor, its account, and setups side by side."""

from dataclasses import replace
from decimal import Decimal

import pytest

import core
from core.replay.seal_and_tries import Looks
from core.setups import AccountRules, Definition, EntryKind, Period, Picking, Plan, Scope, account_words
from core.technicals.plan import InR, Percent, Value
from core.technicals.setups import PRESETS
from tests.app.test_pages import checked, field, press, visit, words
from tests.desks import LONG, shares, stored
from tests.setups.test_account import DIP, LAKH, ROTATION

SHORT = Definition(
    "fade",
    core.Side.SHORT,
    "rsi(2) > 80",
    Plan(
        stop=Value("highest(high, 7)"),
        target=Percent(7.1234567),
        trail=InR(1.5),
        exit_when="close < sma(close, 5)",
        entry=EntryKind.LIMIT,
        entry_at=0.25,
        expiry=4,
        first_target=1.25,
        first_share=1 / 3,
        break_even_r=0.75,
    ),
    picking=Picking("rsi(14)"),
)


@pytest.fixture
def market(workspace):
    for symbol, history in shares(6, 600).items():
        stored(workspace, symbol, history)
    core.upkeep.remember_profile(workspace)
    for setup in (DIP, ROTATION, SHORT):
        core.setups.save_setup(workspace, setup)
    return workspace


@pytest.mark.parametrize("name", ["fade", "rotation", *(preset.name for preset in PRESETS[-3:])])
def test_the_editor_keeps_every_part_of_a_setup(market, name):
    original = core.setups.get_setup(market, name)
    app = visit("setups", name=name)
    field(app.text_input, "Name").set_value("copy")
    press(app, "Save" if original.is_saved else "Save to my setups")
    assert core.setups.is_same_setup(core.setups.get_setup(market, "copy"), original)


def test_a_breakout_order_with_a_swing_stop_and_half_off_is_made_from_ready_choices(market):
    app = visit("setups", name="dip")
    field(app.selectbox, "Entry").set_value("Above a level").run()
    for label, level in {"Stop": "lowest(low, 10)", "Target": "", "Part exit at": "2R"}.items():
        field(app.selectbox, label).set_value(level)
    press(app, "Save")
    wanted = Plan(Value("lowest(low, 10)"), None, entry=EntryKind.STOP, entry_at=Value("high"), first_target=InR(2))
    assert core.setups.get_setup(market, "dip").plan == wanted


@pytest.mark.parametrize(
    ("label", "typed", "said"),
    [
        ("Rank by, highest first", "strength please", "The rank must be a value"),
        ("Stop", "2R", "give those two in ATRs or percent"),
        ("Trail by", "lowest(low, 5)", "is not a distance"),
    ],
)
def test_a_level_or_a_rank_that_cannot_be_read_gets_a_message(market, label, typed, said):
    app = visit("setups", name="dip")
    field(app.selectbox, label).options.append(typed)
    assert said in words(checked(field(app.selectbox, label).set_value(typed).run()))


def test_a_rotation_with_no_stop_cannot_trade_each_signal(market):
    app = visit("setups", name="rotation")
    app.text_area[0].set_value("close > open")
    field(app.segmented_control, "Trade on each signal, or rebalance").set_value("On each signal")
    assert "A setup needs a stop" in words(checked(app.run()))


def test_the_account_starts_from_the_open_book_and_a_rotation_with_no_stop_sizes_equally(market):
    core.new_book(market, "p", core.setups.seal(market.store), "300000", 25)
    core.upkeep.set_preference(market, "book", "p")
    by_risk, equally = (words(visit("setups", name=name)) for name in ("dip", "rotation"))
    assert "₹3 lakh became" in by_risk and "0.25% slippage" in by_risk and "each risking 1% of equity" in by_risk
    assert "each an equal share" in equally and "for each ₹1,000 risked" not in equally
    assert by_risk.count("tax and dividends") == 1


@pytest.mark.parametrize(
    ("capital", "said"), [("5", "too little for one share"), ("lots", "capital"), ("2,00,000", "₹2 lakh became")]
)
def test_the_capital_is_read_or_refused_plainly(market, capital, said):
    app = visit("setups", name="dip")
    assert said in words(checked(field(app.text_input, "Capital, ₹").set_value(capital).run()))


@pytest.mark.parametrize("tab", ["Years and months", "Its trades", "Compare setups"])
@pytest.mark.parametrize("name", ["fade", "rotation"])
def test_every_tab_draws_for_a_short_and_for_a_rotation_with_no_index(market, name, tab):
    app = visit("setups", name=name)
    app.session_state["account tab"] = tab
    assert "became" in words(checked(app.run())) and "Add NIFTY 50" in words(app)


def test_one_instrument_is_set_against_holding_it_and_no_signal_is_said_plainly(market):
    app = visit("setups", name="dip")
    field(app.multiselect, "Test on").set_value(core.symbols(market)[:1]).run()
    assert "simply holding it gave" in words(checked(app)) and "nothing to pick among" in words(app)
    assert "no signal to act on" in words(checked(app.text_area[0].set_value("close > 99999999").run()))


@pytest.mark.parametrize("day", [0, 1, 30])
def test_a_practice_book_near_the_first_prices_gets_a_plain_answer(market, day):
    core.new_book(market, "p", next(iter(shares(6, 600).values())).day(day))
    core.upkeep.set_preference(market, "book", "p")
    for name in ("dip", "rotation"):
        app = visit("setups", name=name)
        app.session_state["account tab"] = "Compare setups"
        said = words(checked(app.run()))
        assert any(why in said for why in ("A comparison needs dates", "too few for one", "nothing to judge"))


def test_compared_setups_share_their_dates_count_as_tries_and_leave_the_seal_closed(market):
    slow = replace(DIP, when="close > sma(close, 200)")
    weekly = replace(ROTATION, picking=Picking("change(20)", Period.WEEKLY))
    on_vix = Definition("on vix", LONG, "vix close > 20")
    setups = {"dip": DIP, "slow": slow, "weekly": weekly, "on vix": on_vix}
    found = core.setups.compare(market, setups, Scope(is_revealed=True), AccountRules(LAKH, risk_percent=1))
    [(_, last)] = {(account.curve.first, account.curve.last) for account in found.accounts.values()}
    assert last < core.setups.seal(market.store) and not Looks.of(market.store).tested
    assert (found.tries, list(found.refused)) == (3, ["on vix"])
    assert {account.curve.equity[0] for account in found.accounts.values()} == {100_000}


def test_the_opened_dates_are_given_alone(market):
    universe = core.setups.backtest(market, ROTATION, Scope(is_revealed=True)).universe
    whole, early = (
        core.setups.try_account(market, ROTATION, dates, AccountRules(Decimal(10**6)))
        for dates in (universe, universe.sealed())
    )
    assert account_words.since_the_seal(early) is None
    before = whole.curve.equity[len(early.curve.equity) - 1]
    assert core.formats.percent(whole.curve.end / before - 1, 1, signed=True) in account_words.since_the_seal(whole)
