"""Setups side by side: on the same dates and shares, with the same account."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.accounts import sessions
from core.accounts.account_sizing import AccountRules
from core.base.clock import TRADING_YEAR
from core.base.errors import Refusal
from core.replay import seal_and_tries
from core.setups.account_settings import sized_for
from core.setups.account_verdict import AccountTest, try_account
from core.setups.universe import Scope, Universe
from core.technicals.definitions import Definition
from core.workspace import Workspace


@dataclass(frozen=True)
class Comparison:
    accounts: dict[str, AccountTest]  # by name, the richest first
    refused: dict[str, str]  # why, for each that could not be tested
    tries: int


def compare(workspace: Workspace, setups: Mapping[str, Definition], scope: Scope, rules: AccountRules) -> Comparison:
    """Each counts as a try, and none sees the sealed dates. Refused if too few dates are left.

    None starts in the prices' first year, in which one with a long average could only wait.
    """
    universe = Universe.of(workspace, scope).sealed()
    days = sessions.of(universe.panel, universe.most_traded, universe.last).days
    start = max(int(np.searchsorted(days, np.datetime64(universe.first))), TRADING_YEAR)
    if start >= len(days) - 1:
        raise Refusal("A comparison needs dates that are after the prices' first year, and before the sealed ones.")
    accounts, refused = {}, {}
    for name, setup in setups.items():
        first = days[start + setup.is_rotation].item()  # a rotation starts at the close before its first date
        try:
            account = try_account(workspace, setup, replace(universe, first=first), sized_for(setup, rules))
        except Refusal as refusal:
            refused[name] = str(refusal)
            continue
        if account:
            accounts[name] = account
    seal_and_tries.record(workspace.store, [setups[name] for name in accounts], saw_sealed_dates=False)
    richest_first = dict(sorted(accounts.items(), key=lambda item: -item[1].curve.end))
    return Comparison(richest_first, refused, seal_and_tries.count(workspace.store))
