"""How often an account is called better than chance on simulated markets, with no edge and with one planted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

import core
from benchmarks.measure import Result
from benchmarks.setup_verdicts import IDEAS, MARKETS, PLANTED_A_DAY, market
from core.setups import NO_EXITS, AccountRules, Definition, Period, Picking, Plan, Scope

SHARES = 40
RULES = AccountRules(Decimal(1_000_000))
SETUPS = (
    *(Definition(when, core.Side.LONG, when, plan) for when, plan in IDEAS[:3]),
    Definition(
        "a trend held until it ends",
        core.Side.LONG,
        "close crosses above sma(close, 50)",
        Plan(stop=4, target=None, hold=120, exit_when="close < sma(close, 50)"),
    ),
    Definition("a rotation", core.Side.LONG, "close > 0", NO_EXITS, picking=Picking("change(126)", Period.MONTHLY)),
)


def is_better(workspace: core.Workspace, setup: Definition, rules: AccountRules = RULES) -> bool:
    universe = core.setups.backtest(workspace, setup, Scope()).universe
    found = core.setups.try_account(workspace, setup, universe, rules)
    return found is not None and found.verdict() == "better"


def measure(folder: Path, b: float) -> Iterator[Result]:
    better = Counter[str]()
    for seed in range(MARKETS):
        workspace = market(folder, seed, SHARES)
        better.update(setup.name for setup in SETUPS if is_better(workspace, setup))
        better["a dip, sized by risk"] += is_better(workspace, SETUPS[2], replace(RULES, risk_percent=0.5))
    for name in (*(setup.name for setup in SETUPS), "a dip, sized by risk"):
        yield Result(f"No edge: {name[:40]}", better[name], 2, "")
    found = sum(is_better(market(folder, seed, SHARES, PLANTED_A_DAY), SETUPS[0]) for seed in range(MARKETS))
    yield Result("A planted edge", found, np.inf, "", least=32)
