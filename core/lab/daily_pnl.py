"""An arm's trades as daily gains, marked to each close."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.base.money import rounded
from core.base.side import Side
from core.lab.design import Design, usable
from core.lab.offers import ArmChoice, Offer
from core.market.candles import Days, Floats
from core.market.instruments import InstrumentKind
from core.market.panel import Member, Panel
from core.technicals.conditions import Market
from core.technicals.plan import Plan
from core.trading import array_charges, array_results, charges, plan_styles
from core.trading.array_trades import Fills, Trader, ends_a_trade
from core.trading.books import DEFAULT_CAPITAL
from core.trading.charges import STANDARD
from core.trading.contracts import Product


@dataclass(frozen=True)
class DailyPnl:
    """A filled trade. `gains` and `held` are rupees at each of its `closes`, which index the window's days."""

    closes: NDArray[np.intp]
    gains: Floats
    held: Floats
    charges: float
    one_r: float  # in rupees, at full size, so that half a position makes half the R


def _daily(trader: Trader, fills: Fills, shares: Floats, design: Design, days: Days) -> list[DailyPnl]:
    """`shares` is each trade's size over its full size."""
    candles, sign = trader.panel.candles, trader.side.sign
    results = array_results.results(trader, fills, with_charges=design.charges)
    entry, *_ = array_results.accountant(trader).legs(fills)
    paid_on_entry = array_charges.total(entry.charges) * design.charges / 100
    found = []
    for at in range(len(fills)):
        rows = np.arange(fills.entry[at], fills.seen_through[at] + 1)
        gone = fills.part_quantity[at] * (fills.part_price[at] > 0) * (rows >= fills.part[at])
        held = candles.close[rows] * (fills.quantity[at] - gone)
        cash = (fills.part_price[at] * gone - fills.entry_price[at] * fills.quantity[at]) / 100
        so_far = np.concatenate([[0], sign * (held + cash) - paid_on_entry[at]])
        so_far[-1], held[-1] = results.net[at] / 100, 0
        closes, one_r = days.searchsorted(candles.days[rows]), results.risk[at] / 100 / shares[at]
        found.append(DailyPnl(closes, so_far[1:] - so_far[:-1], held, results.charges[at] / 100, one_r))
    return found


def positions(
    member: Member, calls: Sequence[tuple[Offer, ArmChoice]], others: Market, design: Design, days: Days
) -> list[DailyPnl | None]:
    """One instrument's trades, each closed at the window's end if not before. None where an order did not fill."""
    by_plan = defaultdict[tuple[Side, Plan], list[int]](list)
    for at, (signal, call) in enumerate(calls):
        by_plan[call.side, plan_styles.styles_for(signal.snapshot, call.side)[call.style]].append(at)
    traders = {side: Trader(Panel([member]), side) for side in {side for side, _ in by_plan}}
    found: list[DailyPnl | None] = [None] * len(calls)
    for (side, plan), places in by_plan.items():
        trader = traders[side]
        rows = member.candles.days.searchsorted(np.array([calls[at][0].snapshot.day for at in places], "M8[D]"))
        quantity, shares = np.array([(calls[at][1].quantity, calls[at][1].share) for at in places], float).T
        fills = trader.at_last_price(trader.fills(rows, plan, design.last, others, quantity))
        filled = np.flatnonzero(fills.is_entered)
        for place, daily in zip(filled, _daily(trader, fills[filled], shares[filled], design, days), strict=True):
            found[places[place]] = daily
    return found


@dataclass(frozen=True)
class Daily:
    """One row for each draw, which is one row for every arm but the placebo."""

    gains: Floats
    held: Floats
    r: Floats | None
    charges: float
    trades: float


def weighted(positions: Sequence[DailyPnl | None], weights: Floats, days: int) -> Daily:
    """`weights` has a row for each draw and a column for each signal."""
    filled = [position for position in positions if position]
    weights = weights[:, [position is not None for position in positions]]
    starts = np.cumsum([0, *(len(position.closes) for position in filled)])

    def by_day(name: str) -> sparse.csr_array:
        values, closes = (
            np.concatenate([[], *(getattr(position, part) for position in filled)]) for part in (name, "closes")
        )
        return sparse.csr_array((values, closes.astype(int), starts), shape=(len(filled), days))

    gains = by_day("gains")
    in_r = sparse.diags_array(np.array([1 / position.one_r for position in filled], float)) @ gains
    paid = [position.charges for position in filled]
    return Daily(
        gains=weights @ gains,
        held=weights @ by_day("held"),
        r=weights @ in_r,
        charges=float((weights @ paid).mean()),
        trades=float((weights > 0).sum(axis=1).mean()),
    )


def held_throughout(members: Sequence[Member], design: Design, days: Days, joined: Mapping[str, date]) -> Daily:
    """Each book bought whole at the open after it `joined`, dividends reinvested. An index is charged as an ETF."""
    gains = np.zeros((1, len(days)))
    held = np.zeros((1, len(days)))
    paid = 0.0
    for member in members:
        candles = usable(member.candles, design)[1:].after(joined.get(member.instrument.symbol, date.min))
        if not len(candles):
            continue
        dividends = member.dividends
        closes = candles.close + [dividends.get(day, 0) * bool(at) for at, day in enumerate(candles.days.tolist())]
        growth = closes / np.concatenate([candles.open[:1], candles.close[:-1]])
        unearned = [jump.day for jump in member.jumps if ends_a_trade(jump, Side.LONG)]
        growth[np.isin(candles.days, np.array(unearned, "M8[D]"))] = 1
        worth = float(DEFAULT_CAPITAL) * growth.cumprod()
        at = days.searchsorted(candles.days)
        product = Product.DELIVERY if member.instrument.kind is InstrumentKind.SHARE else Product.ETF
        gains[0, at] += np.diff(worth, prepend=float(DEFAULT_CAPITAL))
        held[0, at[:-1]] += worth[:-1]
        if design.charges:
            for row, value, buying in ((0, DEFAULT_CAPITAL, True), (-1, rounded(float(worth[-1])), False)):
                bill = float(charges.for_order(product, value, candles.day(row), STANDARD.broker, buying=buying).total)
                gains[0, at[row]] -= bill
                paid += bill
    return Daily(gains, held, None, paid, len(members))
