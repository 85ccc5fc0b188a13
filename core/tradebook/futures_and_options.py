"""Matches one underlying's futures and options, contract by contract, and settles what is held to expiry."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base import formats
from core.base.money import rounded
from core.market import corporate_actions
from core.market.corporate_actions import Action
from core.market.instruments import Instrument, InstrumentKind
from core.tradebook import billing, count_checks, shares
from core.tradebook.broker_fills import BrokerFill, LeftOut
from core.tradebook.count_checks import Checks
from core.tradebook.derivatives import Derivative
from core.tradebook.lots import Part, Queue
from core.tradebook.questions import About, Answer, Question
from core.tradebook.shares import Outcome
from core.trading import charges
from core.trading.charges import NO_CHARGES, Broker
from core.trading.contracts import Product

# How far a close may lie from an option's strike. Any further, and the candles may be adjusted for a later split.
FARTHEST = {InstrumentKind.INDEX: 1.45, InstrumentKind.SHARE: 1.15}
TICK = Decimal("0.05")
WAITS = "a fill that waits for your answer about a split"
PREMIUM = 0.03  # of a future over its underlying, at most
SUDDEN_FALL = 1.4  # between two fills in one future


def _stored_close(
    stored: Checks, known: Sequence[Action], contract: Derivative, last: BrokerFill, day: date
) -> Decimal | None:
    """None unless the stored prices are shown to be in the contract's own shares."""
    candle = stored.candles.on(day)
    if candle is None:
        return None
    close = rounded(candle.close * Decimal(corporate_actions.split_ratio_since(known, day)))
    is_an_index = Instrument(stored.symbol).kind is InstrumentKind.INDEX
    if contract.right:
        farthest = FARTHEST[InstrumentKind.INDEX if is_an_index else InstrumentKind.SHARE]
        return close if 1 / farthest < close / contract.strike < farthest else None
    scale = count_checks.scale_on(stored.candles, last.day, float(last.value) / last.quantity)
    is_unexplained = scale and scale.misses(corporate_actions.split_ratio_since(known, last.day)) > PREMIUM
    return None if is_unexplained and not is_an_index else close


def _as_adjusted(fill: BrokerFill, splits: dict[date, float]) -> Derivative:
    """NSE divides a strike by each split that comes while the option lives, and multiplies its lot."""
    contract = fill.derivative
    assert contract
    ratio = math.prod(ratio for day, ratio in splits.items() if fill.day < day <= contract.expiry)
    return contract if ratio == 1 else replace(contract, strike=rounded(contract.strike / Decimal(ratio), TICK))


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
        f"You held {names} to expiry, and the stored prices do not give {symbol}'s own close on {formats.day(day)}. "
        "Until that is known, its result is not counted. What was the close?"
    )
    has_futures = not all(each.right for each in held)
    return Question(about=About.EXPIRY, symbol=symbol, day=day, text=text, has_futures=has_futures)


def _split_suspected(queue: Queue, part: Part) -> Question | None:
    fill = part.fill
    if not (queue.lots and queue.lots[-1].is_in_doubt and fill.derivative and not fill.derivative.right):
        return None
    before, now = queue.lots[-1].price, float(part.value) / part.quantity
    if before / now < SUDDEN_FALL or Instrument(fill.symbol).kind is InstrumentKind.INDEX:
        return None
    ratio = corporate_actions.common_ratio(before / now, count_checks.LEEWAY)
    text = (
        f"You held {fill.derivative.name(fill.symbol)} from {formats.number(before)}, and traded it at "
        f"{formats.number(now)} on {formats.day(fill.day)}. Did a split or bonus change its lot, and by how much?"
    )
    return Question(about=About.SPLIT, symbol=fill.symbol, day=fill.day, text=text, ratio=ratio)


def _take_in(parts: list[Part], queue: Queue, splits: dict[date, float], into: Outcome) -> bool:
    """Returns whether all could be taken. `splits` are used up as their days pass."""
    for at, part in enumerate(parts):
        _pass_splits(queue, splits, part.fill.day)
        if question := _split_suspected(queue, part):
            into.questions.append(question)
            into.left_out += [LeftOut(each.fill.place, f"it is {WAITS}", WAITS) for each in parts[at:]]
            return False
        queue.close_with(part)
        if part.quantity and part.value:
            queue.open_with(part)
        elif part.quantity:
            cause = "the end of an option that is not in the book"
            into.left_out.append(LeftOut(part.fill.place, f"it is {cause}", cause))
    return True


def _pass_splits(queue: Queue, splits: dict[date, float], through: date) -> None:
    for day in sorted(day for day in splits if day <= through):
        queue.split(splits.pop(day))
        for lot in queue.lots:
            lot.is_in_doubt = False


def match(
    fills: Sequence[BrokerFill],
    stored: Checks,
    known: Sequence[Action],
    answers: Sequence[Answer],
    broker: Broker,
    today: date,
) -> Outcome:
    """`fills` are in time order. The trader's answer counts over a stored close."""
    outcome = Outcome()
    told = {each.day: each.price for each in answers if each.about is About.EXPIRY}
    splits = shares.recorded_splits(known, today)
    splits |= {
        day: ratio
        for day, ratio in shares.answered_splits(answers).items()
        if all(abs(day - ex_date) > shares.CREDITED_WITHIN for ex_date in splits)
    }
    by_contract = defaultdict(list)
    for fill in fills:
        by_contract[_as_adjusted(fill, splits).key].append(fill)
    unsettled = defaultdict(list)
    for own in by_contract.values():
        contract, queue, coming = _as_adjusted(own[-1], splits), Queue(), dict(splits)
        parts = list(map(billing.part_of, own))
        billing.estimate(parts, Product.OPTIONS if contract.right else Product.FUTURES, broker, "")
        # A row at a price of 0 is the broker's note of an option that lapsed, so it comes last on its day.
        is_whole = _take_in(sorted(parts, key=lambda part: (part.fill.day, not part.value)), queue, coming, outcome)
        outcome.positions += queue.positions.values()
        expiry = max(contract.expiry, own[-1].day)
        _pass_splits(queue, coming, expiry)
        if not (queue.lots and is_whole):
            continue
        close = told.get(expiry) or (
            _stored_close(stored, known, contract, own[-1], expiry) if expiry <= today else None
        )
        if close or (contract.right and expiry in told):
            _settle(queue, contract, expiry, close, broker)
        else:
            unsettled[expiry].append(contract)
    outcome.questions += [_ask(stored.symbol, day, held) for day, held in unsettled.items()]
    return outcome
