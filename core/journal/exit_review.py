"""The trader's exits, reviewed: what other exits would have made, and what shares did after being sold."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.base.errors import Refusal
from core.base.side import Side
from core.journal import other_exits, positions_on_candles
from core.journal.other_exits import OtherExit
from core.journal.positions_on_candles import Charted
from core.market import series
from core.market.candles import Days, Floats
from core.market.index_and_vix import newest_on
from core.market.instruments import NIFTY
from core.memory.handling_words import made_or_lost
from core.technicals import plan as plans
from core.technicals.plan import Distance, Plan
from core.trade_table import parts
from core.trade_table.filters import Filter
from core.trade_table.table import TradeTable
from core.trading import books
from core.trading.books import Book
from core.trading.trade import LIVE
from core.trading.trade_columns import PRODUCTS
from core.workspace import Workspace

SAID_WITH_A_VOWEL = r"8|1[18]\b"
DAYS_AFTER = (5, 20, 60)
HINDSIGHT = "The best is chosen with hindsight, so expect less of it from now on."


@dataclass(frozen=True)
class AfterSale:
    """The mean change in so many trading days after a position's last sale, as a share of the price that it got."""

    days: int
    count: int
    change: float
    index: str  # its name
    nifty: float | None  # that index's, over the same days
    is_beyond_chance: bool = False

    def __str__(self) -> str:
        sales, change = formats.count(self.count, "sale"), formats.percent(self.change, 1, signed=True)
        said = f"In the {self.days} trading days after {sales}, those shares moved {change} on average"
        if self.nifty is None:
            return f"{said}."
        chance = "" if self.is_beyond_chance else " Chance could explain the difference."
        return f"{said}, and {self.index} {formats.percent(self.nifty, 1, signed=True)}.{chance}"


def exit_plan(stop: Distance | None, target: Distance | None, trail: Distance | None, hold: int | None) -> Plan:
    """Refused if it has no exit at all, or one that makes no sense."""
    if not (stop or target or trail) and hold is None:
        raise Refusal("Give a stop, a target, a trailing stop or a holding time to try.")
    return Plan(stop, target, Plan.hold if hold is None else hold, trail or 0)


def rule_in_words(plan: Plan, *, ignores_real_exits: bool) -> str:
    """As in "a 5% stop and a 20% target"."""
    levels = {"stop": plan.stop, "target": plan.target, "trailing stop": plan.trail}
    named = [f"{plans.in_words(level)} {name}" for name, level in levels.items() if level]
    parts = [f"{'an' if re.match(SAID_WITH_A_VOWEL, words) else 'a'} {words}" for words in named]
    if ignores_real_exits:
        parts.append(f"a hold of {formats.count(plan.hold, 'trading day')}")
    return " and ".join(parts)


def _is_beyond_chance(differences: Floats, days: Days, tries: int) -> bool:
    variance, months = intervals.variance_of_mean(differences, days)
    is_thin = intervals.is_thin(int(np.count_nonzero(differences)), months)
    return not is_thin and bool(abs(differences.mean()) > intervals.margin_of(variance, months, tries))


@dataclass(frozen=True)
class ExitReview:
    """Of a book's own positions, open ones included, without those in doubt."""

    workspace: Workspace
    book: Book
    positions: pd.DataFrame  # as the trade table's rows
    in_doubt: list[str]
    _charted: Charted | None

    @property
    def can_be_checked(self) -> bool:
        return self._charted is not None and len(self._charted.positions) > 0

    def _under(self, alike: list[Plan], *, ignores_real_exits: bool) -> list[OtherExit]:
        actual = self.positions["net_pnl"]
        return other_exits.with_other_exits(
            actual, self._charted, alike, self.book.broker, ignores_real_exits=ignores_real_exits
        )

    def under(self, plan: Plan, *, ignores_real_exits: bool = False) -> OtherExit:
        """The plan's holding time counts only if it `ignores_real_exits`."""
        return self._under([plan], ignores_real_exits=ignores_real_exits)[0]

    @cached_property
    def grid(self) -> list[OtherExit]:
        """25 stops and targets, stop by stop."""
        return self._under(other_exits.GRID, ignores_real_exits=False)

    def is_beyond_chance(self, result: OtherExit, tries: int = 1) -> bool:
        """Whether the difference is more than luck would give the best of so many plans."""
        differences = np.asarray(result.instead - result.actual, np.float64)
        return _is_beyond_chance(differences, self.positions["entry_date"].to_numpy(), tries)

    def answer(self, result: OtherExit, tries: int = 1) -> list[str]:
        """The conclusion, and then how far to trust it."""
        rule = rule_in_words(result.plan, ignores_real_exits=result.ignores_real_exits)
        if not len(self.positions):
            return ["There are no positions here to try other exits on.", *self.left_out(result)]
        if not self.can_be_checked:
            if (self.positions["product"] != PRODUCTS.index("shares")).all() and self.book.is_tradebook:
                return ["Other exits cannot be tried on a broker's futures and options."]
            return ["No stored prices cover these positions, so other exits cannot be tried. Fetch or import them."]
        if not len(result.changes):
            return [f"With {rule}, nothing would have changed.", *self.left_out(result)]
        actual, instead = float(result.actual.sum()), float(result.instead.sum())
        by = f"{formats.rupees(abs(result.difference))} {'better' if result.difference > 0 else 'worse'}"
        chance = "" if self.is_beyond_chance(result, tries) else ", though chance could explain that"
        helped = int((result.changes > 0).sum())
        return [
            f"With {rule} you would have done {by}{chance}.",
            f"After charges you {made_or_lost(actual)}, and would have {made_or_lost(instead)}.",
            f"Of {formats.count(len(result.actual), 'position')}, it would have helped {formats.number(helped, 0)} and "
            f"hurt {formats.number(len(result.changes) - helped, 0)}.",
            *self.left_out(result),
        ]

    def left_out(self, result: OtherExit) -> list[str]:
        said = []
        if result.unchecked:
            count = formats.count(result.unchecked, "position")
            said.append(f"The stored prices cannot follow {count}, whose real results stand on both sides.")
        if self.in_doubt:
            said.append(f"Left out until you answer their questions: {formats.some_of(self.in_doubt, 5)}.")
        return said

    def after_sale(self, days: int) -> AfterSale | None:
        """Of closed longs that have so many later candles. None if there are none."""
        if self._charted is None:
            return None
        sold = self._charted.on_side(Side.LONG, is_held_on=False)
        has_run = (sold.last_row + days <= sold.newest_row) | sold.has_stopped
        sold = sold.only(has_run & ~sold.positions["is_open"].to_numpy())
        if not len(sold.positions):
            return None
        candles, later = sold.panel.candles, np.minimum(sold.last_row + days, sold.newest_row)
        got = sold.fills[~sold.fills["is_entry"]].groupby("position")["price"].last().loc[sold.positions.index]
        changes = candles.close[later] / got.to_numpy() - 1
        store, ends = self.workspace.store, (candles.days[sold.last_row], candles.days[later])
        nifty, name = series.cached(store, parts.index_of(store) or NIFTY), parts.index_name(store)
        if len(nifty):
            then, now = (newest_on(on, nifty.days, nifty.close) for on in ends)
            market = now / then - 1
            if (is_known := np.isfinite(market)).any():
                ours, theirs = changes[is_known], market[is_known]
                is_clear = _is_beyond_chance(ours - theirs, ends[0][is_known], len(DAYS_AFTER))
                return AfterSale(days, len(ours), ours.mean(), name, theirs.mean(), is_clear)
        return AfterSale(days, len(changes), float(changes.mean()), name, None)


def read_exits(workspace: Workspace, book: str = LIVE, wanted: Filter | None = None) -> ExitReview:
    """`wanted` narrows it to some positions."""
    account = books.get(workspace.store, book)
    table = TradeTable(workspace.store, account.name)
    rows = table.rows[(wanted or Filter()).matches(table)]
    rows = rows[~rows["is_shadow"] & rows["status"].isin(["open", "closed"])]
    in_doubt = sorted(set(rows.loc[rows["in_doubt"], "symbol"]))
    rows = rows[~rows["in_doubt"]]
    on_candles = positions_on_candles.charted(
        table, rows, workspace.last_close(account), is_at_a_broker=account.is_tradebook
    )
    return ExitReview(workspace, account, rows, in_doubt, on_candles)
