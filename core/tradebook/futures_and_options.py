"""Matches one underlying's futures and options, contract by contract, and settles what is held to expiry."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.money import rounded
from core.market import corporate_actions
from core.market.candles import Candles
from core.market.corporate_actions import Action
from core.tradebook import billing
from core.tradebook.broker_fills import BrokerFill, LeftOut
from core.tradebook.derivatives import Derivative
from core.tradebook.lots import Queue
from core.tradebook.questions import About, Answer, Question
from core.tradebook.shares import Outcome
from core.trading import charges
from core.trading.charges import NO_CHARGES, Broker
from core.trading.contracts import Product

FARTHEST = 1.45  # of a close from the strike or the last fill; any further, and the candles are in other shares


def _stored_close(candles: Candles, known: Sequence[Action], day: date, near: Decimal) -> Decimal | None:
    candle = candles.on(day)
    if candle is None:
        return None
    close = rounded(candle.close * Decimal(corporate_actions.split_ratio_since(known, day)))
    return close if 1 / FARTHEST < close / near < FARTHEST else None


def _settle(queue: Queue, contract: Derivative, day: date, close: Decimal | None, broker: Broker) -> None:
    """With no close, an option lapses."""
    price = Decimal(0) if close is None else contract.worth(close)
    is_long = queue.lots[0].position.first.is_purchase
    value = rounded(price * queue.held)
    if contract.right:
        due = charges.for_exercise(value, day, broker, is_long=is_long) if value else NO_CHARGES
    else:
        due = charges.for_order(Product.FUTURES, value, day, broker, buying=not is_long)
    queue.settle(day, price, due)


def _ask(symbol: str, day: date, held: list[Derivative]) -> Question:
    names = formats.some_of([each.name(symbol) for each in sorted(held)], 3)
    text = (
        f"You held {names} to expiry, and no close of {symbol} is stored for {formats.day(day)}. "
        "Until it is, that result is not counted. What was the close?"
    )
    has_futures = not all(each.right for each in held)
    return Question(about=About.EXPIRY, symbol=symbol, day=day, text=text, has_futures=has_futures)


def _queue_of(fills: list[BrokerFill], product: Product, broker: Broker, into: Outcome) -> Queue:
    queue = Queue()
    parts = list(map(billing.part_of, fills))
    billing.estimate(parts, product, broker, "")
    # A row at a price of 0 is the broker's note of an option that lapsed, so it comes last on its day.
    for part in sorted(parts, key=lambda part: (part.fill.day, not part.value)):
        queue.close_with(part)
        if part.quantity and part.value:
            queue.open_with(part)
        elif part.quantity:
            cause = "the end of an option that is not in the book"
            into.left_out.append(LeftOut(part.fill.place, f"it is {cause}", cause))
    return queue


def match(
    fills: Sequence[BrokerFill],
    candles: Candles,
    known: Sequence[Action],
    answers: Sequence[Answer],
    broker: Broker,
    today: date,
) -> Outcome:
    """`fills` are in time order. A stored close counts over the trader's answer."""
    outcome = Outcome()
    told = {each.day: each.price for each in answers if each.about is About.EXPIRY}
    by_contract = defaultdict(list)
    for fill in fills:
        by_contract[fill.contract].append(fill)
    unsettled = defaultdict(list)
    for own in by_contract.values():
        last = own[-1]
        assert last.derivative
        contract = last.derivative
        queue = _queue_of(own, Product.OPTIONS if contract.right else Product.FUTURES, broker, outcome)
        outcome.positions += queue.positions.values()
        if not queue.lots:
            continue
        expiry = max(contract.expiry, last.day)
        near = contract.strike or last.value / last.quantity
        close = (_stored_close(candles, known, expiry, near) if expiry <= today else None) or told.get(expiry)
        if close or (contract.right and expiry in told):
            _settle(queue, contract, expiry, close, broker)
        else:
            unsettled[expiry].append(contract)
    outcome.questions = [_ask(fills[0].symbol, day, held) for day, held in unsettled.items()]
    return outcome
