"""Conditions that an earlier release stored, and that give other signals today."""

import pytest

import core
from core.setups import Definition, Plan, update_notices
from core.technicals import setup_rows
from core.trading import trade_rows
from tests.desks import LONG, cli, cli_json, made_up, stored

TOO_MANY = " or ".join(f"rsi({period}) < 5" for period in range(2, 150))


def as_stored_earlier(workspace, *setups):
    with workspace.store.write():
        for setup in setups:
            setup_rows.add(workspace.store, setup)
    workspace.store.set_meta("repair conditions", "due")


def reopened(workspace):
    return core.open_workspace(workspace.profile, home=workspace.home, now=workspace.now)


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("close crosses above weekly high[1]", 2),
        ("nifty close > close[1]", 2),
        ("close > 5% above sma(50)", 2),
        ("(close - open) / open > 2%", 2),
        ("ta.rsi(close, 14) < 30", 2),
        ("daily close > sma(close,20) + 2 * atr(14)", 2),
        ('"close > open + 2 * atr"', 2),
        ("close > supertrend(3, 10)", 2),
        ("close > 20 day high", 2),
        ("cmo(14) > 50", 2),
        ("close > hma(close, 21)", 2),
        ("close > ichimoku_cloud_top", 2),
        (TOO_MANY, 2),
        ("close > hma(close, 16)", 1),
        ("nifty above 200 dma and weekly rsi > 60 and change > 2%", 1),
        ("ema(9) crosses above ema(20) and rsi between 40 and 60", 1),
        ("weekly (close crosses above sma(20))", 1),
        ("close > 0.9 * 52 week high", 1),
        ("( {cash} ( latest close > latest ichimoku span a( 9,26,52 ) and latest trix( 15 ) > 0 ) )", 1),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_setup_gets_a_new_version_once_and_only_if_its_signals_change(workspace, text, version):
    exits = Plan(exit_when=text)
    as_stored_earlier(workspace, Definition("in", LONG, text), Definition("out", LONG, "rsi < 30", exits))
    for _ in range(2):
        assert [each.version for each in core.setups.saved_setups(reopened(workspace))] == [version, version]


def test_a_setup_saved_today_keeps_its_version(workspace):
    core.setups.save_setup(reopened(workspace), Definition("mine", LONG, "cmo > 50"))
    assert core.setups.get_setup(reopened(workspace), "mine").version == 1


def test_the_old_versions_lessons_are_withdrawn_and_the_trader_is_told(workspace):
    def lessons():
        return trade_rows.select(workspace.store, "book = '(study)' AND status = 'closed' AND setup = 'mine'")

    stored(workspace, "ACME", made_up(count=700))
    as_stored_earlier(workspace, Definition("mine", LONG, "close crosses above weekly high[1]"))
    core.study(workspace)
    assert lessons()
    shown = cli("setup", "show", "mine")
    assert not lessons()
    assert "became version 2" in shown.stdout and "Your setup mine" in shown.stderr
    assert "Your setup mine" not in cli("setup", "show", "mine").stderr
    assert "cross of weekly" in cli_json("setup", "show", "mine")["why_renewed"]
    assert len(update_notices.notices(workspace, "app")) == 1


@pytest.mark.parametrize(
    ("text", "words"), [("cmo(14) > 50", "CMO is now"), (TOO_MANY, "no longer")], ids=["cmo", "refused"]
)
def test_a_rule_an_alert_and_an_open_trade_are_named_and_go_on_working(workspace, text, words):
    history, store = made_up(count=700), workspace.store
    stored(workspace, "ACME", history)
    book = core.new_book(workspace, "p", history.day(650))
    order = core.Order("ACME", LONG, 1, stop=round(history.close[650] * 0.5), target=None, exit_when="rsi(14) > 99")
    trade = core.place(workspace, order, "p").trade
    assert cli("tell", "never buy when rsi(14) > 99", "--yes").exit_code == 0
    core.scan.add_alert(workspace, "ACME", "rsi(14) > 99", "p")
    with store.write():
        for table, column in (("trades", "tactics"), ("memories", "details"), ("alerts", "condition")):
            store.run(f"UPDATE {table} SET {column} = replace({column}, 'rsi(14) > 99', ?)", text)
    as_stored_earlier(workspace, Definition("mine", LONG, text, Plan(exit_when=text)))

    notices = update_notices.notices(reopened(workspace), "app")
    assert [words in notice for notice in notices[1:]] == [True] * 3
    assert f"trade {trade.id}" in notices[3]
    core.advance(workspace, "p", 3)
    assert core.scan.list_alerts(workspace, book)
    for command in (("setup", "list"), ("memory", "list"), ("scan", "--book", "p"), ("analyze", "ACME", "--book", "p")):
        assert cli(*command).exit_code == 0, command
