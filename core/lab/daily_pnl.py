"""An arm's trades as daily gains, marked to each close."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.base.money import rounded
from core.base.side import Side
from core.lab.design import Design, usable
from core.lab.offers import Call, Offer, as_designed
from core.market.candles import Days, Floats
from core.market.instruments import Kind
from core.market.panel import Member
from core.replay.signals import follow_plan
from core.timeline import Timeline
from core.trading import charges, endings, fills, plans
from core.trading.books import DEFAULT_CAPITAL
from core.trading.charges import STANDARD
from core.trading.contracts import Product
from core.trading.tape import Tape


@dataclass(frozen=True)
class DailyPnl:
    """A filled trade. `gains` and `held` are rupees at each of its `closes`, which index the window's days."""

    closes: NDArray[np.intp]
    gains: Floats
    held: Floats
    charges: float
    one_r: float  # in rupees, at full size, so that half a position makes half the R


def position(signal: Offer, call: Call, line: Timeline, design: Design, days: Days) -> DailyPnl | None:
    trade, candles = signal.trade, line.candles
    if call.order != (signal.off.side, signal.off.style, trade.quantity):
        plan = plans.build(signal.snapshot, call.side, call.style)
        trade = as_designed(follow_plan(line, plan, call.quantity, signal.snapshot.day, design.last), design)
    if trade.entry is None:
        return None
    entered = trade.entry
    last = candles.count_through(trade.seen_through)
    if trade.is_working:  # the window ended first
        trade = as_designed(fills.at_last_price(trade, Tape.whole(line).through(trade.seen_through)), design)
    span = slice(candles.count_through(entered.day) - 1, last)
    held = candles.close[span] * trade.quantity
    so_far = np.concatenate([[0], trade.side.sign * (held - float(entered.value)) - float(entered.charges.total)])
    so_far[-1] = float(trade.realised)
    held[-1] = 0
    closes = days.searchsorted(candles.days[span])
    one_r = float(trade.risk or 0) / call.share
    return DailyPnl(closes, so_far[1:] - so_far[:-1], held, float(trade.charges.total), one_r)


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
    filled = [each for each in positions if each]
    weights = weights[:, [each is not None for each in positions]]
    starts = np.cumsum([0, *(len(each.closes) for each in filled)])

    def by_day(name: str) -> sparse.csr_array:
        values, closes = (np.concatenate([[], *(getattr(each, part) for each in filled)]) for part in (name, "closes"))
        return sparse.csr_array((values, closes.astype(int), starts), shape=(len(filled), days))

    gains = by_day("gains")
    one_r = [each.one_r for each in filled]
    paid = [each.charges for each in filled]
    return Daily(
        gains=weights @ gains,
        held=weights @ by_day("held"),
        r=(weights / one_r) @ gains,
        charges=float((weights * paid).sum(axis=1).mean()),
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
        unearned = [jump.day for jump in member.jumps if endings.ends_a_trade(jump, Side.LONG)]
        growth[np.isin(candles.days, np.array(unearned, "M8[D]"))] = 1
        worth = float(DEFAULT_CAPITAL) * growth.cumprod()
        at = days.searchsorted(candles.days)
        product = Product.DELIVERY if member.instrument.kind is Kind.SHARE else Product.ETF
        gains[0, at] += np.diff(worth, prepend=float(DEFAULT_CAPITAL))
        held[0, at[:-1]] += worth[:-1]
        orders = [(0, DEFAULT_CAPITAL), (-1, rounded(float(worth[-1])))] if design.charges else []
        for end, value in orders:
            bill = float(charges.for_order(product, value, candles.day(end), STANDARD.broker, buying=not end).total)
            gains[0, at[end]], paid = gains[0, at[end]] - bill, paid + bill
    return Daily(gains, held, None, paid, len(members))
