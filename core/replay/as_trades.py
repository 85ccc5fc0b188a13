"""The fast engine's arrays as the trades that the store, and a lesson, know."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from core.base.money import from_paise
from core.market.candles import Floats
from core.memory.thesis import Thesis
from core.technicals.plan import EntryKind, Plan
from core.trading import array_fills, array_results, legs
from core.trading.array_results import Legs
from core.trading.array_trades import Fills, Trader
from core.trading.charges import Charges
from core.trading.tactics import Tactics
from core.trading.trade import STUDY, ExitReason, Fill, Trade, TradeKind, TradeStatus

ENDINGS = {
    array_fills.ON_TIME: ExitReason.TIME,
    array_fills.STOPPED: ExitReason.STOP,
    array_fills.AT_TARGET: ExitReason.TARGET,
    array_fills.SIGNALLED: ExitReason.CONDITION,
    array_fills.AT_LAST_PRICE: ExitReason.LAST_PRICE,
}
GAPPED = {ExitReason.STOP: ExitReason.GAP_STOP, ExitReason.TARGET: ExitReason.GAP_TARGET}


def _rupees(paise: Floats) -> list[Decimal]:
    return [from_paise(amount) for amount in paise.astype(int).tolist()]


def _levels(paise: Floats) -> list[Decimal | None]:
    """None where the plan has no such level."""
    return [amount or None for amount in _rupees(np.where(np.isfinite(paise), paise, 0))]


def _reasons(trader: Trader, fills: Fills) -> list[ExitReason]:
    was_at_the_open = (fills.exit_price == np.abs(trader.feeds.open[fills.seen_through])) & (
        fills.entry < fills.seen_through
    )
    reasons = [ENDINGS[ending] for ending in fills.ending.tolist()]
    pairs = zip(reasons, was_at_the_open.tolist(), strict=True)
    return [GAPPED.get(reason, reason) if is_a_gap else reason for reason, is_a_gap in pairs]


def _are_ambiguous(trader: Trader, fills: Fills, plan: Plan) -> list[bool]:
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
    found: list[bool] = (was_stopped_inside & is_unclear).tolist()
    return found


def _fills(
    trader: Trader, leg: Legs, gains: Floats, reasons: list[ExitReason] | list[None], with_charges: bool
) -> list[Fill]:
    names = list(leg.charges) if with_charges else []
    lines = np.array([np.broadcast_to(leg.charges[name], len(gains)) for name in names], int).reshape(-1, len(gains))
    paid = [
        Charges(**{name: from_paise(paise) for name, paise in zip(names, amounts, strict=True) if paise})
        for amounts in lines.T.tolist()
    ]
    days, quantities = trader.panel.days[leg.row].tolist(), leg.quantity.astype(int).tolist()
    columns = zip(days, _rupees(leg.price), quantities, paid, _rupees(gains), reasons, strict=True)
    return [
        Fill(day, price, quantity, price * quantity, charges=charges, gain=gain, reason=reason)
        for day, price, quantity, charges, gain, reason in columns
    ]


def closed_trades(
    trader: Trader, fills: Fills, plan: Plan, evidence: Sequence[Thesis] = (), *, with_charges: bool = True
) -> Iterator[Trade]:
    """Of signals in one instrument whose trades have all ended. They are what the paper book's rules give."""
    count, side = len(fills), trader.side
    if not count:
        return
    [member], [contract] = trader.panel.members, trader.contracts
    entry, *exits = array_results.accountant(trader).legs(fills)
    entries = _fills(trader, entry, np.zeros(count), [None] * count, with_charges)
    reasons = [*([[ExitReason.FIRST_TARGET] * count] if len(exits) > 1 else []), _reasons(trader, fills)]
    ways_out = [
        _fills(trader, leg, side.sign * (leg.price - entry.price) * leg.quantity, why, with_charges)
        for leg, why in zip(exits, reasons, strict=True)
    ]
    days = trader.panel.days[fills.signal].tolist()
    references, first_stops, last_stops = _rupees(fills.reference), _rupees(fills.stop), _rupees(fills.last_stop)
    targets, ambiguous = _levels(fills.target), _are_ambiguous(trader, fills, plan)
    waited, held = (fills.entry - fills.signal - 1).tolist(), (fills.seen_through - fills.entry + 1).tolist()
    closes = (np.abs(trader.feeds.close[fills.signal]) / 100).tolist()
    unreached, parts = _levels(fills.part_target * (fills.part_price == 0)), fills.part_quantity.astype(int).tolist()
    dividends = [(day, Decimal(str(amount))) for day, amount in member.dividends.items()]
    tactics = Tactics.of(plan)
    for at in range(count):
        trade = Trade(
            id=0,
            book=STUDY,
            kind=TradeKind.REPLAYED,
            symbol=member.instrument.symbol,
            side=side,
            product=contract.product,
            margin=contract.margin,
            quantity=entries[at].quantity,
            reference=references[at],
            stop=last_stops[at],
            target=targets[at],
            hold=plan.hold,
            decided_on=days[at],
            seen_through=ways_out[-1][at].day,
            tactics=tactics.with_first_target(unreached[at], parts[at]) if unreached[at] else tactics,
            status=TradeStatus.CLOSED,
            days_waited=waited[at],
            days_held=held[at],
            first_stop=first_stops[at],
            entry=entries[at],
            exits=tuple(leg[at] for leg in ways_out if leg[at].quantity),
            ambiguous=ambiguous[at],
            anchor=closes[at],
            setup=evidence[at].setup if evidence else None,
            regime=evidence[at].regime if evidence else None,
        )
        yield legs.with_dividends(trade, dividends) if dividends else trade
