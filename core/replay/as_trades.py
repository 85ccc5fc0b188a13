"""The fast engine's arrays as the rows that the store keeps for trades. Money is in paise."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from core.base.money import from_paise, rounded
from core.market.candles import Floats, Mask
from core.market.panel import Rows
from core.technicals.plan import EntryKind, Plan
from core.trading import array_fills, array_results, trade_rows
from core.trading.array_results import Legs
from core.trading.array_trades import Fills, Trader
from core.trading.tactics import Tactics
from core.trading.trade import Dividend, ExitReason
from core.trading.trade_rows import ReplayFill, ReplayRow

ENDINGS = {
    array_fills.ON_TIME: ExitReason.TIME,
    array_fills.STOPPED: ExitReason.STOP,
    array_fills.AT_TARGET: ExitReason.TARGET,
    array_fills.SIGNALLED: ExitReason.CONDITION,
    array_fills.AT_LAST_PRICE: ExitReason.LAST_PRICE,
}
GAPPED = {ExitReason.STOP: ExitReason.GAP_STOP, ExitReason.TARGET: ExitReason.GAP_TARGET}
CHARGES = TypeAdapter(dict[str, int])


class Closed(NamedTuple):
    """A closed trade's rows, and what its lesson needs besides."""

    row: ReplayRow
    fills: list[ReplayFill]
    decided_on: date
    left_on: date
    reason: ExitReason
    charges: int
    risk: float


def _ints(values: Floats | Mask) -> list[int]:
    """0 where the plan has no such level."""
    found: list[int] = np.where(np.isfinite(values), values, 0).astype(int).tolist()
    return found


@cache
def _as_stored(day_number: int) -> str:
    return str(np.datetime64(day_number, "D"))


def _days(trader: Trader, rows: Rows) -> list[str]:
    return list(map(_as_stored, trader.panel.days[rows].view("i8").tolist()))


def _reasons(trader: Trader, fills: Fills) -> list[ExitReason]:
    was_at_the_open = (fills.exit_price == np.abs(trader.feeds.open[fills.seen_through])) & (
        fills.entry < fills.seen_through
    )
    reasons = [ENDINGS[ending] for ending in fills.ending.tolist()]
    pairs = zip(reasons, was_at_the_open.tolist(), strict=True)
    return [GAPPED.get(reason, reason) if is_a_gap else reason for reason, is_a_gap in pairs]


def _are_ambiguous(trader: Trader, fills: Fills, plan: Plan) -> Mask:
    """As fills.py flags a stop-out whose candle does not show what came first."""
    feeds, sign, rows = trader.feeds, trader.side.sign, fills.seen_through
    best, close, stop = feeds.best[rows], feeds.close[rows], sign * fills.last_stop
    was_filled_inside = (rows == fills.entry) & (fills.entry_price != np.abs(feeds.open[rows]))
    if plan.entry is EntryKind.LIMIT:
        best = np.where(was_filled_inside, close, best)
    nearest_target = np.where(np.isfinite(fills.part_target) & (fills.part_price == 0), fills.part_target, fills.target)
    is_unclear = np.isfinite(nearest_target) & (best >= sign * nearest_target)
    if plan.entry is EntryKind.STOP:
        is_unclear |= was_filled_inside & (close > stop)
    was_stopped_inside = (fills.ending == array_fills.STOPPED) & ((rows == fills.entry) | (feeds.open[rows] > stop))
    found: Mask = was_stopped_inside & is_unclear
    return found


def _payouts(trader: Trader, fills: Fills) -> list[str]:
    """As legs.with_dividends pays them."""
    days, paid = trader.panel.days, defaultdict[int, tuple[Dividend, ...]](tuple)
    for day, amount in trader.panel.members[0].dividends.items():
        ex_row = days.searchsorted(np.datetime64(day))
        held = fills.quantity - fills.part_quantity * ((fills.part_price > 0) & (fills.part < ex_row))
        for at in np.flatnonzero((fills.entry < ex_row) & (ex_row <= fills.seen_through)).tolist():
            paid[at] += (Dividend(day, rounded(trader.side.sign * Decimal(str(amount)) * int(held[at]))),)
    return [trade_rows.PAYOUTS.dump_json(paid[at]).decode() if at in paid else "[]" for at in range(len(fills))]


def _tactics(fills: Fills, plan: Plan) -> list[str]:
    """A first target stays in them unless it was reached."""
    tactics = Tactics.of(plan)
    plain = trade_rows.tactics_json(tactics)
    unreached = _ints(np.where(fills.part_price == 0, fills.part_target, 0))
    return [
        trade_rows.tactics_json(tactics.with_first_target(from_paise(price), quantity)) if price else plain
        for price, quantity in zip(unreached, _ints(fills.part_quantity), strict=True)
    ]


def _fill_rows(
    trader: Trader, leg: Legs, gains: Floats, reasons: Iterable[str | None], with_charges: bool
) -> list[ReplayFill]:
    names = list(leg.charges) if with_charges else []
    lines = np.array([np.broadcast_to(leg.charges[name], len(gains)) for name in names], int).reshape(-1, len(gains))
    charges = [{name: paise for name, paise in zip(names, row, strict=True) if paise} for row in lines.T.tolist()]
    columns = {
        "day": _days(trader, leg.row),
        "price": _ints(leg.price),
        "filled": _ints(leg.quantity),
        "value": _ints(leg.price * leg.quantity),
        "charges": [CHARGES.dump_json(paid).decode() for paid in charges],
        "paid": lines.sum(axis=0).tolist(),
        "gain": _ints(gains),
        "reason": reasons,
    }
    return list(map(ReplayFill, *(columns[name] for name in ReplayFill._fields)))


def closed_trades(trader: Trader, fills: Fills, plan: Plan, *, with_charges: bool = True) -> list[Closed]:
    """Of signals in one instrument whose trades have all ended. They are what the paper book's rules give."""
    count, side, days = len(fills), trader.side, trader.panel.days
    if not count:
        return []
    [member], [contract] = trader.panel.members, trader.contracts
    reasons, results = _reasons(trader, fills), array_results.results(trader, fills, with_charges=with_charges)
    last_reasons = [str(reason) for reason in reasons]
    legs = array_results.accountant(trader).legs(fills)
    reasons_by_leg: list[Iterable[str | None]] = [repeat(None), last_reasons]
    if len(legs) == 3:
        reasons_by_leg.insert(1, repeat(ExitReason.FIRST_TARGET.value))
    gains = [side.sign * (leg.price - fills.entry_price) * leg.quantity for leg in legs]
    rows_by_leg = [_fill_rows(trader, *each, with_charges) for each in zip(legs, gains, reasons_by_leg, strict=True)]
    columns: dict[str, Iterable[Any]] = {
        "symbol": repeat(member.instrument.symbol),
        "side": repeat(side.value),
        "product": repeat(contract.product.value),
        "margin": repeat(str(contract.margin)),
        "quantity": _ints(fills.quantity),
        "reference": _ints(fills.reference),
        "stop": _ints(fills.last_stop),
        "first_stop": _ints(fills.stop),
        "target": [target or None for target in _ints(fills.target)],
        "hold": repeat(plan.hold),
        "tactics": _tactics(fills, plan),
        "decided_on": _days(trader, fills.signal),
        "seen_through": _days(trader, fills.seen_through),
        "days_waited": (fills.entry - fills.signal - 1).tolist(),
        "days_held": (fills.seen_through - fills.entry + 1).tolist(),
        "exit_reason": last_reasons,
        "ambiguous": _ints(_are_ambiguous(trader, fills, plan)),
        "payouts": _payouts(trader, fills),
        "realised": _ints(results.net),
        "anchor": (np.abs(trader.feeds.close[fills.signal]) / 100).tolist(),
    }
    rows = map(ReplayRow, *(columns[name] for name in ReplayRow._fields))
    filled = [[fill for fill in its if fill.filled] for its in zip(*rows_by_leg, strict=True)]
    dates = (days[row].tolist() for row in (fills.signal, fills.seen_through))
    money = _ints(results.charges), results.risk.tolist()
    return list(map(Closed, rows, filled, *dates, reasons, *money))
