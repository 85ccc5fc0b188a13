"""What a setup did to an account, beside NIFTY 50, its own shares held equally, and luck."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from core.accounts import curves, market_filter, random_accounts, sessions
from core.accounts.account_sizing import AccountRules
from core.accounts.candidates import Candidates, Trading
from core.accounts.curves import Curve, Daily
from core.accounts.ledger import Passed
from core.accounts.market_filter import FilterTest
from core.accounts.runs import Runs
from core.base import intervals
from core.base.errors import Refusal
from core.market import survivors
from core.market.candles import Floats
from core.market.index_and_vix import Backdrop
from core.market.instruments import NIFTY
from core.market.overnight_jumps import PriceJump
from core.replay.as_trades import ENDINGS
from core.setups import control
from core.setups.backtests import SetupVerdict, jumps_met
from core.setups.control import Mean
from core.setups.universe import Universe, read_by
from core.technicals.conditions import Sources
from core.technicals.definitions import Definition
from core.workspace import Workspace

LEAST_BEATEN = 98  # of the random accounts, before it can be called better than chance


@dataclass(frozen=True, eq=False)
class Luck:
    """Growth is a fraction a year."""

    random: Floats  # each random account's growth
    random_trades: int  # the middle one's
    beaten: int
    # Its daily gain over the random accounts, once each has lost what the market made while it was invested.
    lead: Mean
    other_starts: Floats  # its own growth, from other starting days and with other tie-breaks


@dataclass(frozen=True, eq=False)
class AccountTest:
    setup: Definition
    universe: Universe
    rules: AccountRules
    curve: Curve
    trades: pd.DataFrame  # by entry; money in rupees, and an open one has no exit date and is at its last close
    time_invested: float  # the part of equity that was in shares, on an average day
    passed: dict[Passed, int]
    unfilled: int  # orders that were placed and never filled
    unranked: int  # signals whose rank was unknown
    unplaceable: int  # signals whose levels made no sense; counted only if it placed no order
    jumps: list[PriceJump]  # unanswered, and met by a trade
    shares: int  # how many it could choose among, on a usual day
    members: Curve
    nifty: Curve | None  # over the dates that its prices cover
    index_name: str  # "NIFTY 50", or the demo's made-up index
    market_filter: FilterTest | None
    luck: Luck | None  # None if it made no trade

    @property
    def bias(self) -> survivors.Bias:
        return survivors.of(self.universe.panel)

    @property
    def is_thin(self) -> bool:
        months = self.trades["entry_date"].dt.to_period("M").nunique()
        return intervals.is_thin(len(self.trades), months)

    def verdict(self, tries: int = 1) -> SetupVerdict:
        """Against chance. It must stand out among the random accounts, by more than the best of `tries` would."""
        luck = self.luck
        if luck is None or luck.lead.high is None or self.is_thin or self.shares < 2:
            return SetupVerdict.UNCLEAR
        if luck.beaten >= LEAST_BEATEN and intervals.chance_among(tries, luck.lead.chance) < intervals.LUCKY:
            return SetupVerdict.BETTER
        is_behind = luck.beaten <= len(luck.random) - LEAST_BEATEN and luck.lead.high < 0
        return SetupVerdict.WORSE if is_behind else SetupVerdict.UNCLEAR


def _table(trades: Candidates) -> pd.DataFrame:
    fills, panel, days = trades.fills, trades.trading.sessions.panel, trades.trading.sessions.days
    has_part = fills.part_quantity > 0
    money = {
        "entry": fills.entry_price,
        "exit": np.where(fills.has_ended, fills.exit_price, np.nan),
        "stop": fills.stop,
        "target": fills.target,
        "part": np.where(has_part, fills.part_price, np.nan),
        "charges": trades.flows.charges,
        "net": trades.flows.net,
    }
    columns = {
        "symbol": panel.symbols[trades.owner],
        "signal_date": days[trades.signal_day],
        "entry_date": days[trades.entry_day],
        "exit_date": np.where(fills.has_ended, days[trades.exit_day], np.datetime64("NaT", "D")),
        "ending": np.where(fills.has_ended, [str(ENDINGS[code]) for code in fills.ending.tolist()], "open"),
        "is_delisted": trades.is_delisted,
        "quantity": fills.quantity.astype(int),
        "part_quantity": fills.part_quantity.astype(int),
        **{name: np.where(np.isfinite(paise), paise / 100, np.nan) for name, paise in money.items()},
    }
    return pd.DataFrame(columns).sort_values("entry_date", kind="stable", ignore_index=True)


def _nifty(backdrop: Backdrop, account: Curve) -> Curve | None:
    """It starts level with the account, on the first day that both have."""
    closes = backdrop.close_on(backdrop.index_symbol, account.days)
    is_known = np.isfinite(closes)
    if is_known.sum() < 2:
        return None
    return Curve(account.days[is_known], account.equity[is_known][0] * closes[is_known] / closes[is_known][0])


def _luck(runs: Runs, trades: Candidates, daily: Daily, curve: Curve) -> Luck:
    random, trading, start = np.random.default_rng(0), runs.trading, runs.start
    if runs.setup.is_rotation:
        choices = random_accounts.for_a_rotation(trades, runs.eves(), random)
    else:
        choices = random_accounts.for_signals(trades, runs.signal_days, random)
    others = random_accounts.run(choices, daily, random)

    equity, worth = daily.equity[start:], trading.sessions.held_equally[start:]
    from_the_market = trading.trader.side.sign * daily.exposed[start + 1 :] * (worth[1:] / worth[:-1] - 1)
    picks = (np.diff(equity) - from_the_market) / np.maximum(equity[:-1], 1)
    months = curve.days[1:].astype("datetime64[M]").view("i8")

    def growth(times: Floats) -> Floats:
        return np.array([curves.yearly(each, curve.first, curve.last) for each in times.tolist()])

    return Luck(
        random=growth(others.times),
        random_trades=int(np.median(others.trades)),
        beaten=int((others.times < curve.end / curve.equity[0]).sum()),
        lead=control.with_interval(picks - others.picks.mean() / len(picks), months - months[0]),
        other_starts=growth(
            1 + np.array([other.trades.flows.net.sum() for other in runs.other_starts(random)]) / equity[0]
        ),
    )


def _filter_test(runs: Runs, members: Curve) -> FilterTest | None:
    holds = runs.filter_holds()
    return None if holds is None else market_filter.run(members, holds[runs.start :], runs.trading.trader.side.sign)


def _missed(setup: Definition, rules: AccountRules, passed: dict[Passed, int]) -> dict[Passed, int]:
    """The end of a list that is longer than the positions is only there to be kept, so it is not passed over."""
    if (setup.picking.keep or 0) <= rules.positions:
        return passed
    return {why: count for why, count in passed.items() if why is not Passed.FULL}


def runs_of(universe: Universe, setup: Definition, rules: AccountRules, others: Sources) -> Runs:
    days = sessions.of(universe.panel, universe.most_traded, universe.last)
    trader = universe.trader(setup.side)
    trading = Trading(days, trader, setup.plan, others, universe.runs_to, rules, universe.with_charges)
    return Runs(trading, setup, universe.first)


@lru_cache(maxsize=8)
def _tested(
    universe: Universe, setup: Definition, rules: AccountRules, others: Sources, backdrop: Backdrop
) -> AccountTest | None:
    runs = runs_of(universe, setup, rules, others)
    days, start = runs.trading.sessions, runs.start
    if start >= len(days.days) - 1:
        return None
    outcome = runs.own()
    trades = outcome.trades
    daily = curves.of_trades(trades)
    curve = Curve(days.days[start:], daily.equity[start:] / 100)
    if curve.lost_on and curve.lost_on < curve.last:  # no broker waits for a recovery, so the test ends there
        return _tested(replace(universe, last=curve.lost_on, runs_to=curve.lost_on), setup, rules, others, backdrop)
    members = Curve(curve.days, curve.equity[0] * days.held_equally[start:] / days.held_equally[start])
    is_unfilled = (outcome.orders.fills.quantity == 0) & (outcome.orders.signal_day < len(days.days) - 1)
    members_by_day = np.bincount(days.day_of[days.is_member], minlength=len(days.days))
    return AccountTest(
        setup,
        universe,
        rules,
        curve,
        trades=_table(trades),
        time_invested=float(np.mean(daily.invested[start + 1 :] / np.maximum(daily.equity[start + 1 :], 1))),
        passed=_missed(setup, rules, outcome.passed),
        unfilled=int(is_unfilled.sum()),
        unranked=runs.unranked,
        unplaceable=0 if len(outcome.orders) else runs.unplaceable,
        jumps=jumps_met(universe, trades.fills),
        shares=int(np.median(members_by_day[start:])),
        members=members,
        nifty=_nifty(backdrop, curve),
        index_name="NIFTY 50" if backdrop.index_symbol in (NIFTY, None) else str(backdrop.index_symbol),
        market_filter=_filter_test(runs, members),
        luck=_luck(runs, trades, daily, curve) if len(trades) else None,
    )


def try_account(workspace: Workspace, setup: Definition, universe: Universe, rules: AccountRules) -> AccountTest | None:
    """On the dates and shares of the setup's `backtest`, which counts the try. None if they are under two days."""
    if rules.risk_percent is not None and setup.plan.stop is None:
        raise Refusal("Sizing by risk needs a stop. Give the rotation one, or give each position an equal share.")
    if universe.is_all_sealed:
        return None
    return _tested(universe, setup, rules, read_by(workspace, setup), workspace.backdrop)
