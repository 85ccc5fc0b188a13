"""Whether the setup would have grown the account: a sentence and a curve, then luck, and then the details."""

from dataclasses import replace

import streamlit as st

import core
from app import markup, session
from app.charts import account as charts
from app.widgets.data import wider_market
from app.widgets.setups import comparison, controls, edge, trade_list
from core import formats

account_words, answer = core.setups.account_words, core.setups.backtest_words


def _tile(name: str, figure: str, note: str) -> str:
    return markup.tag(
        "div", markup.stacked(markup.quiet(name), markup.tag("span", figure, style="big"), markup.quiet(note))
    )


def _tiles(account: core.setups.AccountTest) -> None:
    trades, members = formats.count(len(account.trades), "trade"), account.members
    fall = f"max drawdown {formats.percent(members.max_drawdown)}"
    tiles = [
        _tile(account_words.members_name(account), account_words.growth(members), fall),
        _tile("Invested, on average", formats.percent(account.time_invested), f"in {trades}"),
    ]
    if wait := account_words.longest_wait(account.curve):
        tiles.append(_tile("Longest wait for a new high", *wait.split(", ", 1)))
    if account.passed and not account.setup.is_rotation:
        signals = formats.number(sum(account.passed.values()), 0)
        tiles.append(_tile("Signals passed over", signals, account_words.mostly_passed_over(account)))
    markup.show(markup.tag("div", *tiles, style="tiles"))


def _terms(account: core.setups.AccountTest) -> None:
    lines = filter(None, [account_words.passed_over(account), *account_words.small_print(account)])
    summary = markup.tag("summary", markup.quiet(account_words.terms(account)))
    markup.show(markup.tag("details", summary, markup.stacked(account_words.sizing(account), *lines)))


def _luck(account: core.setups.AccountTest, tries: int) -> None:
    sentence = account_words.luck(account, tries) or ""
    if account.shares < 2:
        markup.show(sentence)
    else:
        words, picture = st.columns(2, vertical_alignment="center")
        with words:
            verdict, colon, rest = sentence.partition(":")
            beneath = account_words.other_starts(account) or "", account_words.tries_counted(tries)
            markup.show(markup.stacked(markup.join(markup.tag("b", verdict + colon), rest), markup.quiet(*beneath)))
        with picture:
            charts.luck(account)
    if market_filter := account_words.market_filter(account):
        markup.show(market_filter)


def _seal(tested: core.setups.Backtest, account: core.setups.AccountTest | None, variant: str) -> None:
    since = account_words.since_the_seal(account) if account else None
    if not (lines := [*answer.on_the_seal(tested), *filter(None, [since])]):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.show(*lines)
        if tested.universe.is_sealed and st.button("Open the sealed dates", key=f"reveal {variant}"):
            st.session_state.revealed = variant
            st.rerun()


def _tabs(
    tested: core.setups.Backtest,
    account: core.setups.AccountTest,
    scope: core.setups.Scope,
    rules: core.setups.AccountRules,
    variant: str,
) -> None:
    names = ["Years and months", "Its trades", "Compare setups"]
    months, trades, compared = st.tabs(names, key="account tab", on_change="rerun")
    if months.open and len(account.trades):
        with months:
            charts.months(account)
    if trades.open and len(account.trades):
        with trades:
            trade_list.show(tested, account.trades, f"account's trades {variant}")
    if compared.open:
        with compared:
            comparison.show(tested.setup, scope, rules)


def _results(setup: core.setups.Definition) -> None:
    workspace = session.workspace()
    variant = f"{workspace.store.uid} {setup.side} {setup.when} {setup.terms}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scope, rules = controls.scope(), controls.account(setup)
    is_revealed = st.session_state.get("revealed") == variant or core.setups.is_opened_for(workspace, setup)
    with st.spinner("Testing"):
        tested = core.setups.backtest(workspace, setup, replace(scope, is_revealed=is_revealed))
        account = core.setups.try_account(workspace, setup, tested.universe, core.setups.sized_for(setup, rules))
    if account is None:
        markup.show(markup.tag("h3", answer.headline(tested)))
        _seal(tested, None, variant)
        return
    markup.show(markup.tag("h3", account_words.headline(account)))
    if len(account.trades):
        charts.equity(account)
        if not session.workspace().is_simulated and (bias := account_words.bias(account)):
            markup.show(markup.quiet(bias))
        wider_market.offer()
    luck = st.container(gap="xsmall")
    if len(account.trades):
        _tiles(account)
        _terms(account)
    _seal(tested, account, variant)
    _tabs(tested, account, scope, rules, variant)
    if not setup.is_rotation:
        edge.show(tested, variant)
    if len(account.trades):
        with luck:  # last, since the tabs may have tried more variants
            _luck(account, core.setups.count_tries(workspace.store))


def show(setup: core.setups.Definition) -> None:
    with markup.refusals():
        _results(setup)
