"""Placing a paper order, with the record of the decision behind it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core import clock, effects, formats, ledger
from core.analysis import Analysis
from core.analyst.hypothesis import Hypothesis, thesis
from core.errors import Refusal
from core.loop import analyze
from core.market.candles import Candles
from core.memory import records, rules
from core.money import positive_amount
from core.side import Side
from core.timeline import TooLittleHistory
from core.trading import books, charges, contracts, fills, plans, trade_rows
from core.trading.books import Book, Funds
from core.trading.plans import Stakes
from core.trading.trade import LIVE, Origin, Trade
from core.workspace import Workspace

LONGEST_HOLD = 250
MISTYPED = 5  # times the last close: a slipped digit, where there is no candle yet to check against
Price = Decimal | float | str


class ClockMoved(Refusal):
    """Another tab or command moved the book after the ticket was drawn."""


@dataclass(frozen=True)
class Order:
    """It enters at the next open, unless `entry_price` says that the trader is in already."""

    symbol: str
    side: Side
    quantity: int
    stop: Price
    target: Price
    hold: int = 10
    entry_price: Price | None = None
    entry_day: date | None = None
    override: bool = False  # knowingly break a size rule


@dataclass(frozen=True)
class Placed:
    trade: Trade
    is_new: bool  # False if this ticket had been placed already


def own_price(workspace: Workspace, book: Book, candles: Candles, price: Decimal, day: date) -> Origin:
    """Checks a price that the trader gives against that day's candle, if it has arrived."""
    today = workspace.date_in(book)
    if day > today:
        raise Refusal(f"{formats.day(day)} has not happened yet in this book, which stands at {formats.day(today)}.")
    candle = candles.on(day)
    if candle is None:
        if not book.is_practice and day > candles.day(-1):
            last = candles.at(-1).close
            if not last / MISTYPED < price < last * MISTYPED:
                raise Refusal(
                    f"{formats.number(price)} is too far from the last close, {formats.number(last)}. Check it."
                )
            return Origin.UNCONFIRMED
        raise Refusal(f"There is no candle on {formats.day(day)}. Choose a day on which it traded.")
    if not candle.holds(price):
        low, high = formats.number(candle.low), formats.number(candle.high)
        raise Refusal(
            f"{formats.number(price)} did not trade on {formats.day(day)}. Give a price from {low} to {high}."
        )
    return Origin.CONFIRMED


def check_levels(side: Side, price: Decimal, stop: Decimal, target: Decimal) -> None:
    below, above = ("below", "above") if side is Side.LONG else ("above", "below")
    for name, level, where, sign in (("stop", stop, below, -side.sign), ("target", target, above, side.sign)):
        if sign * (level - price) <= 0:
            raise Refusal(
                f"A {side}'s {name} must be {where} its entry, {formats.number(price)}; {formats.number(level)} is not."
            )


def ticket_stakes(analysis: Analysis, order: Order) -> Stakes:
    """What the trader's version of the analysis's plan puts at stake."""
    snapshot, plan = analysis.snapshot, analysis.hypothesis.plan
    stop, target = positive_amount(order.stop, "stop"), positive_amount(order.target, "target")
    check_levels(plan.side, plan.entry, stop, target)
    contracts.tradable(snapshot.instrument, plan.side, snapshot.day, order.quantity)
    return plans.stakes(replace(plan, stop=stop, target=target, hold=order.hold), order.quantity, snapshot)


def broken_rule(analysis: Analysis, order: Order) -> str | None:
    """The id of a rule that the trader's version of the plan would break."""
    risk, equity = (
        abs(analysis.hypothesis.plan.entry - positive_amount(order.stop, "stop")),
        analysis.brief.funds.equity,
    )
    return next((r.id for r in analysis.recall.rules if rules.cap(r, risk, equity).quantity < order.quantity), None)


def _drafted(workspace: Workspace, book: Book, order: Order) -> Trade:
    instrument = workspace.timeline(order.symbol).instrument
    candles, today = ledger.visible_candles(workspace, book, instrument.symbol), workspace.date_in(book)
    if not len(candles):
        raise Refusal(f"{instrument.symbol} has no candle up to {formats.day(today)}. Advance the book first.")
    if not 1 <= order.hold <= LONGEST_HOLD:
        raise Refusal(f"The holding time must be from 1 to {LONGEST_HOLD} trading days, not {order.hold}.")
    if order.entry_day and order.entry_price is None:
        raise Refusal("An entry date needs the price at which you entered.")
    stop, target = positive_amount(order.stop, "stop"), positive_amount(order.target, "target")
    day, price, origin = order.entry_day or today, candles.at(-1).close, None
    if order.entry_price is not None:
        price = positive_amount(order.entry_price, "entry price")
        origin = own_price(workspace, book, candles, price, day)
    contract = contracts.tradable(instrument, order.side, day, order.quantity)
    check_levels(order.side, price, stop, target)
    # A backdated entry was made before that day's close was known.
    known = (day < today and candles.through(day - clock.ONE_DAY)) or candles.through(day)
    trade = Trade(
        id=0,
        book=book.name,
        symbol=instrument.symbol,
        side=order.side,
        product=contract.product,
        margin=contract.margin,
        quantity=order.quantity,
        reference=price,
        stop=stop,
        target=target,
        hold=order.hold,
        decided_on=known.day(-1),
        # A live order must never fill at an open that came before it was placed.
        seen_through=book.clock or clock.first_open_after(workspace.now()) - clock.ONE_DAY,
    )
    return fills.enter(trade, day, price, origin) if origin else trade


def _ticket(trade: Trade) -> str:
    terms = trade.symbol, trade.side, trade.quantity, trade.reference, trade.stop, trade.target, trade.hold
    return " ".join(map(str, (*terms, trade.status, trade.seen_through)))


def _analysis_behind(workspace: Workspace, trade: Trade, seen: Analysis | None) -> Analysis | None:
    """What the trader was looking at, if it is about this order; otherwise a new one for its side and day."""
    if seen and (seen.snapshot.symbol, seen.snapshot.day, seen.hypothesis.plan.side) == (
        trade.symbol,
        trade.decided_on,
        trade.side,
    ):
        return seen
    with suppress(TooLittleHistory):
        now = analyze(workspace, trade.symbol, trade.book, side=trade.side, services=False)
        if now.snapshot.day == trade.decided_on:
            return now
        return analyze(workspace, trade.symbol, as_of=trade.decided_on, side=trade.side, services=False)
    return None


def _advice(hypothesis: Hypothesis) -> dict[str, object]:
    plan = hypothesis.plan
    levels = {"stop": float(plan.stop), "target": float(plan.target), "hold": plan.hold}
    return {"verdict": hypothesis.verdict, "quantity": hypothesis.size.quantity, **levels}


def _constraints(workspace: Workspace, trade: Trade, funds: Funds, override: bool) -> dict[str, object]:
    value = trade.cost * trade.quantity
    fees = charges.for_order(trade.product, value, trade.seen_through, buying=trade.side is Side.LONG).total
    if trade.blocked + fees > funds.free_cash:
        needs, free = formats.rupees(trade.blocked + fees), formats.rupees(funds.free_cash)
        raise Refusal(f"This order needs {needs} with charges, and the book has {free} free. Lower the quantity.")
    standing = rules.in_force(workspace.store, trade.symbol, records.set_aside(workspace.store))
    caps = [rules.cap(rule, abs(trade.cost - trade.stop), funds.equity) for rule in standing]
    broken = [cap for cap in caps if cap.quantity < trade.quantity]
    if broken and not override:
        raise Refusal(
            f"Your rule {broken[0].memory_id} allows {broken[0].quantity} here, not {trade.quantity}. "
            "Lower the quantity, or override the rule."
        )
    return {
        "equity": float(funds.equity),
        "free_cash": float(funds.free_cash),
        "rules": {cap.memory_id: cap.quantity for cap in caps},
        "overridden": [cap.memory_id for cap in broken],
    }


def place(workspace: Workspace, order: Order, book: str = LIVE, *, seen: Analysis | None = None) -> Placed:
    """`seen` is the analysis on the trader's screen, which is kept as the evidence."""
    store, account = workspace.store, books.get(workspace.store, book)
    trade = _drafted(workspace, account, order)
    analysis = _analysis_behind(workspace, trade, seen)
    action = {"quantity": trade.quantity, "stop": float(trade.stop), "target": float(trade.target), "hold": trade.hold}
    decision = {
        "evidence": analysis and thesis(analysis.brief, analysis.hypothesis).model_dump(mode="json"),
        "action": {"placed_at": workspace.now().isoformat(), **action},
        "counterfactual": analysis
        and {
            "advised": _advice(analysis.hypothesis),
            "without_memory": _advice(effects.without_memory(workspace, analysis)),
        },
    }
    with store.write():
        if books.get(store, book) != account or (seen and seen.standpoint.book not in (None, account)):
            raise ClockMoved("The book's clock has moved since this ticket was drawn. Look at the new day first.")
        if earlier := trade_rows.by_ticket(store, account.name, _ticket(trade)):
            return Placed(earlier, is_new=False)
        funds = ledger.funds(workspace, account, ledger.list_trades(workspace, book))
        decision["constraints"] = _constraints(workspace, trade, funds, order.override)
        trade = trade_rows.insert(store, trade, _ticket(trade), {k: json.dumps(v) for k, v in decision.items()})
        ledger.settle(workspace, book)
        return Placed(trade_rows.get(store, trade.id), is_new=True)
