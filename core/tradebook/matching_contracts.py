"""Matches one underlying's futures and options, contract by contract, and settles what is held to expiry."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import permutations

from core.base import formats
from core.base.money import rounded
from core.market import corporate_actions, overnight_jumps, trading_days
from core.market.corporate_actions import Action
from core.market.instruments import Instrument, InstrumentKind
from core.market.trading_days import Holidays
from core.tradebook import fifo, matching_shares, unrecorded_splits
from core.tradebook.broker_fills import BrokerFill, LeftOut
from core.tradebook.contract_names import CALL, Derivative
from core.tradebook.fifo import Part, Queue
from core.tradebook.matching_shares import Outcome
from core.tradebook.questions import About, Answer, Question
from core.tradebook.unrecorded_splits import Checks
from core.trading import charges
from core.trading.charges import NO_CHARGES, Broker
from core.trading.contracts import Product

# How far a close may lie from an option's strike. Any further, and the candles may be adjusted for a later split.
FARTHEST = {InstrumentKind.INDEX: 1.45, InstrumentKind.SHARE: 1.15}
TICK = Decimal("0.05")
WAITS = "a fill that waits for your answer about a split"
PREMIUM = 0.03  # of a future over its underlying, at most
SUDDEN_FALL = 1.4  # between two fills in one future
DELIVERED_WITHIN = timedelta(days=4)  # of an expiry
# For how long after a book's first day a contract may still be one that was held before it.
CARRIED_FUTURE, CARRIED_OPTION = timedelta(days=35), timedelta(days=14)
MAY_BE_CLOSING = "a contract that may have been opened before the book's files"


@dataclass(frozen=True)
class Dates:
    start: date  # the day of the book's first fill in a contract
    today: date
    holidays: Holidays

    def expiry_of(self, contract: Derivative) -> date:
        """A holiday brings it forward, though a file may still give the day first announced."""
        day = contract.expiry
        return day if day in trading_days.WEEKENDS_OPEN else trading_days.on_or_before(day, self.holidays)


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
    scale = unrecorded_splits.scale_on(stored.candles, last.day, float(last.value) / last.quantity)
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


def _ask_if_opened(fills: Sequence[BrokerFill], day: date, close: Decimal | None) -> Question:
    first = fills[0]
    contracts = sorted({fill.derivative for fill in fills if fill.derivative})
    names = formats.some_of([contract.name(first.symbol) for contract in contracts], 3)
    text = (
        f"You only {'bought' if first.is_purchase else 'sold'} {names}, on {formats.day(first.day)}, near the start of "
        "your files. If that ended an earlier position, import the earlier file or leave it out. If you held it to "
        f"expiry, give the close on {formats.day(day)}{f', which was {formats.number(close)}' if close else ''}."
    )
    has_futures = not all(contract.right for contract in contracts)
    return Question(
        about=About.EXPIRY,
        symbol=first.symbol,
        day=day,
        text=text,
        has_futures=has_futures,
        may_be_closing=True,
        close=close,
    )


def _may_be_closing(own: Sequence[BrokerFill], contract: Derivative, start: date) -> bool:
    """An option that is bought and left to expire is too usual to ask about."""
    first = own[0]
    if first.own_row:  # the trader's own sheet says that it is an entry
        return False
    if any(fill.is_purchase != first.is_purchase for fill in own) or (contract.right and first.is_purchase):
        return False
    return first.day - start <= (CARRIED_OPTION if contract.right else CARRIED_FUTURE)


def _is_delivered(queue: Queue, contract: Derivative, expiry: date, cash: Sequence[BrokerFill]) -> bool:
    """Whether the book has the shares that an option became. They are at its strike, so they carry its worth."""
    takes_shares = queue.lots[0].position.first.is_purchase == (contract.right == CALL)
    at_the_strike = sum(
        fill.quantity
        for fill in cash
        if expiry <= fill.day <= expiry + DELIVERED_WITHIN
        and fill.is_purchase == takes_shares
        and fill.value == contract.strike * fill.quantity
    )
    return bool(contract.right) and at_the_strike >= queue.held


def _restruck(by_contract: dict[Derivative, list[BrokerFill]]) -> Iterator[Question]:
    """Options left open, and then ended at a strike that a split or bonus would have made of theirs."""
    for (old, opened), (new, ended) in permutations(by_contract.items(), 2):
        first = ended[0]
        if (old.expiry, old.right) != (new.expiry, new.right) or old.strike <= new.strike:
            continue
        held = sum(-fill.quantity if fill.is_purchase == first.is_purchase else fill.quantity for fill in opened)
        closed = sum(fill.quantity if fill.is_purchase == first.is_purchase else -fill.quantity for fill in ended)
        if opened[-1].day >= first.day or held <= 0:
            continue
        for ratio in unrecorded_splits.RATIOS:
            is_whole = round(held * ratio) == closed
            if rounded(old.strike / Decimal(ratio), TICK) == new.strike and (is_whole or ratio >= SUDDEN_FALL):
                text = (
                    f"You held {old.name(first.symbol)}, and traded the strike of {new.strike.normalize():f} on "
                    f"{formats.day(first.day)}. Did a split or bonus make each share {ratio:.4g}?"
                )
                yield Question(
                    about=About.SPLIT, symbol=first.symbol, day=first.day, text=text, ratio=ratio, is_assumed=is_whole
                )


def _by_contract(
    fills: Sequence[BrokerFill], splits: dict[date, float], dates: Dates
) -> dict[Derivative, list[BrokerFill]]:
    """Each contract as it was at its last fill."""
    by_key, contracts = defaultdict(list), {}
    for fill in fills:
        contract = _as_adjusted(fill, splits)
        contract = replace(contract, expiry=dates.expiry_of(contract))
        by_key[contract.key].append(fill)
        contracts[contract.key] = contract
    return {contracts[key]: own for key, own in by_key.items()}


def _split_suspected(queue: Queue, part: Part) -> Question | None:
    fill = part.fill
    if not (queue.lots and queue.lots[-1].is_in_doubt and fill.derivative and not fill.derivative.right):
        return None
    before, now = queue.lots[-1].price, float(part.value) / part.quantity
    if before / now < SUDDEN_FALL or Instrument(fill.symbol).kind is InstrumentKind.INDEX:
        return None
    ratio = overnight_jumps.common_ratio(before / now, unrecorded_splits.LEEWAY)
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
    dates: Dates,
) -> Outcome:
    """`fills` are in time order, with those in the share itself. The trader's answer counts over a stored close."""
    outcome = Outcome()
    cash = [fill for fill in fills if not fill.derivative]
    fills = [fill for fill in fills if fill.derivative]
    told = {dates.expiry_of(Derivative(each.day)): each for each in answers if each.about is About.EXPIRY}
    splits = matching_shares.recorded_splits(known, dates.today)
    splits |= {
        day: ratio
        for day, ratio in matching_shares.answered_splits(answers).items()
        if all(abs(day - ex_date) > matching_shares.CREDITED_WITHIN for ex_date in splits)
    }
    by_contract = _by_contract(fills, splits, dates)
    is_a_share = Instrument(stored.symbol).kind is not InstrumentKind.INDEX
    for question in sorted(_restruck(by_contract), key=lambda each: each.day) if is_a_share else ():
        asked_or_known = [*splits, *(each.day for each in outcome.questions)]
        if all(abs(question.day - day) > matching_shares.CREDITED_WITHIN for day in asked_or_known):
            outcome.questions.append(question)
            if question.is_assumed:
                splits[question.day] = question.ratio or 1
                by_contract = _by_contract(fills, splits, dates)
    unsettled, closes = defaultdict(list), {}
    one_sided: dict[date, list[BrokerFill]] = defaultdict(list)
    for contract, own in by_contract.items():
        queue, coming = Queue(), dict(splits)
        parts = list(map(fifo.part_of, own))
        fifo.bill(parts, Product.OPTIONS if contract.right else Product.FUTURES, broker, "")
        # A row at a price of 0 is the broker's note of an option that lapsed, so it comes last on its day.
        is_whole = _take_in(sorted(parts, key=lambda part: (part.fill.day, not part.value)), queue, coming, outcome)
        expiry = max(contract.expiry, own[-1].day)
        _pass_splits(queue, coming, expiry)
        if queue.lots and is_whole:
            answer = told.get(expiry)
            close = _stored_close(stored, known, contract, own[-1], expiry) if expiry <= dates.today else None
            close = (answer and answer.price) or close
            may_be_closing = expiry < dates.today and _may_be_closing(own, contract, dates.start)
            if _is_delivered(queue, contract, expiry, cash):
                _settle(queue, contract, expiry, None, broker)
            elif may_be_closing and (answer is None or answer.is_left_out):
                if answer is None:
                    one_sided[expiry] += own
                    closes[expiry] = close
                if close or answer:  # with neither it stays open, and has no result
                    outcome.left_out += [LeftOut(fill.place, f"it is {MAY_BE_CLOSING}", MAY_BE_CLOSING) for fill in own]
                    continue
            elif close or (contract.right and answer and not answer.is_left_out):
                _settle(queue, contract, expiry, close, broker)
            else:
                unsettled[expiry].append(contract)
        outcome.positions += queue.positions.values()
    outcome.questions += [_ask_if_opened(own, day, closes[day]) for day, own in one_sided.items()]
    outcome.questions += [_ask(stored.symbol, day, held) for day, held in unsettled.items() if day not in one_sided]
    return outcome
