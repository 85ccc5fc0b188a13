"""Setups side by side, in one table."""

import streamlit as st

import core
from app import markup, session
from core import formats

account_words = core.setups.account_words
SHOWN_AT_FIRST = 7  # each takes a second or two
HEAD = ("Setup", "Became", "Growth", "Max drawdown", "Trades", "Invested", "Random accounts beaten")


def _figures(curve: core.setups.Curve) -> tuple[str, ...]:
    return formats.lakhs(curve.end), account_words.growth(curve), formats.percent(curve.max_drawdown)


def _row(name: str, account: core.setups.AccountTest, tries: int) -> tuple[str, ...]:
    luck = account.luck if account.shares > 1 else None
    verdict = markup.quiet(account_words.verdict(account, tries))
    return (
        markup.tag("b", name),
        *_figures(account.curve),
        formats.number(len(account.trades), 0),
        formats.percent(account.time_invested),
        markup.stacked(f"{luck.beaten} of {len(luck.random)}", verdict) if luck else "",
    )


def _yardsticks(account: core.setups.AccountTest) -> list[tuple[str, ...]]:
    curves = {account_words.members_name(account): account.members}
    nifty = account_words.nifty_beside(account)
    if nifty and nifty.years > 0.99 * account.curve.years:
        curves[account.index_name] = nifty
    return [(*map(markup.quiet, (name, *_figures(curve))), "", "", "") for name, curve in curves.items()]


def show(draft: core.setups.Definition, scope: core.setups.Scope, rules: core.setups.AccountRules) -> None:
    """The setup in the editor is always among them."""
    workspace = session.workspace()
    known = core.setups.list_setups(workspace)
    title = core.setups.title(draft)
    if title in known and core.setups.is_same_setup(known[title], draft):
        del known[title]
    else:
        title = f"{title or 'New setup'} (not saved)"
    own = [name for name, setup in known.items() if setup.is_saved][: SHOWN_AT_FIRST - 1]
    names = st.multiselect(
        "Compare it with", list(known), own, placeholder="Your setups, or presets", key=session.key("compared", title)
    )
    with markup.refusals():
        with st.spinner("Testing each"):
            found = core.setups.compare(workspace, {title: draft} | {name: known[name] for name in names}, scope, rules)
        if found.accounts:
            one = next(iter(found.accounts.values()))
            rows = [_row(name, account, found.tries) for name, account in found.accounts.items()]
            markup.show(markup.table([*rows, *_yardsticks(one)], HEAD, numeric_from=1))
            dates = f"{formats.day(one.curve.first)} to {formats.day(one.curve.last)}"
            st.caption(f"All run from {dates}, with no sealed date. Each counts as a try.")
        for name, why in found.refused.items():
            markup.notice(f"{name}: {why}", kind="warning")
