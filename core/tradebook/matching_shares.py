"""Matches one share's fills: each day's trades with each other, and the rest with the holding."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import accumulate, groupby, takewhile

from core.base import formats
from core.base.money import PAISA, rounded
from core.market import corporate_actions, overnight_jumps
from core.market.corporate_actions import Action, ActionKind, ActionState
from core.tradebook import fifo, unrecorded_splits
from core.tradebook.broker_fills import BrokerFill, LeftOut, Naming, Place
from core.tradebook.fifo import Part, Position, Queue
from core.tradebook.questions import About, Answer, Question
from core.tradebook.unrecorded_splits import LEAST_FALL, Checks, Interval, Traded
from core.trading.charges import NO_CHARGES, Broker
from core.trading.contracts import Product

CREDITED_WITHIN = timedelta(days=45)  # of its ex-date, a bonus reaches the account
NO_PURCHASE = "a sale with no purchase before it"
WAITS = "a sale that waits for your answer about a split"


@dataclass
class Outcome:
    """What matching some fills comes to."""

    positions: list[Position] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def net_bought_before(fills: Sequence[BrokerFill], day: date) -> int:
    """Shares, and not contracts."""
    earlier = (fill for fill in fills if fill.day < day and not fill.derivative)
    return sum(fill.quantity if fill.is_purchase else -fill.quantity for fill in earlier)


def _not_imported_since(answer: Answer, fills: Sequence[BrokerFill], lacking: int) -> Answer:
    """An opening holding stands in for purchases that no file had. It gives way as they arrive."""
    if answer.sold_on is None:
        return answer
    arrived = max(net_bought_before(fills, answer.sold_on) - answer.bought_before, 0)
    quantity = max(answer.quantity - arrived, min(answer.quantity, lacking))
    return answer.model_copy(update={"quantity": quantity})


def _opening_holding(answer: Answer) -> BrokerFill:
    assert answer.price
    moment, value = datetime.combine(answer.day, time()), rounded(answer.price * answer.quantity)
    terms = Naming(answer.symbol), None, moment, True, answer.quantity, value, Place("your opening holding", 0)
    return BrokerFill(*terms, order_id=answer.key, charges=NO_CHARGES, key=answer.key)


def _apart_from_day_trades(fills: Sequence[BrokerFill]) -> tuple[list[Part], list[Part]]:
    """Shares bought and sold on one day never reach the holding. Returns those, and the rest."""
    traded = Counter[tuple[date, bool]]()
    for fill in fills:
        traded[fill.day, fill.is_purchase] += 0 if fill.is_bonus else fill.quantity
    netted = {(day, side): min(count, traded[day, not side]) for (day, side), count in traded.items()}
    same_day, delivered = [], []
    for fill in fills:
        part = fifo.part_of(fill)
        if not fill.is_bonus and (count := min(fill.quantity, netted[fill.day, fill.is_purchase])):
            netted[fill.day, fill.is_purchase] -= count
            same_day.append(part.take(count))
        if part.quantity:
            delivered.append(part)
    return same_day, delivered


def recorded_splits(known: Sequence[Action], today: date) -> dict[date, float]:
    """Each ratio, by its ex-date."""
    splits = (each for each in known if each.kind is ActionKind.SPLIT and each.state is not ActionState.REAL_MOVE)
    return {each.day: each.amount for each in splits if each.day <= today}


def answered_splits(answers: Sequence[Answer]) -> dict[date, float]:
    """One split can be asked about twice, in two accounts or for a contract too. The earlier answer counts."""
    splits: dict[date, float] = {}
    for answer in sorted((each for each in answers if each.about is About.SPLIT), key=lambda each: each.day):
        since = answer.since or answer.day - CREDITED_WITHIN
        is_repeat = any(ratio == answer.ratio and day > since for day, ratio in splits.items())
        splits[answer.day] = splits.get(answer.day, 1) * (1 if is_repeat else answer.ratio)
    return splits


def _held_before(day: date, parts: Sequence[Part], splits: dict[date, float]) -> float:
    held = 0.0
    for part in takewhile(lambda part: part.fill.day < day, parts):
        since = math.prod(ratio for ex_date, ratio in splits.items() if part.fill.day < ex_date < day)
        held += since * (part.quantity if part.fill.is_purchase else -part.quantity)
    return held


def _split_beside(bonus: int, held: float, ratio: float) -> float:
    """A split can come with a bonus, and only the bonus has a row. The known ratio is of both, or of the split."""
    if held <= 0:
        return 1
    rest = ratio - bonus / held
    if rest in unrecorded_splits.SPLITS:
        return rest
    return ratio if rest < 1 and ratio in unrecorded_splits.SPLITS and bonus % (held * ratio) == 0 else 1


def _ex_date(bonus: Part, parts: Sequence[Part], known: Sequence[dict[date, float]]) -> date:
    """A bonus row is dated when its shares arrive. It takes the place, and the date, of a known split near it.

    With none, its ex-date is that of the first fill just before it whose price had already fallen.
    """
    credited = bonus.fill.day
    near = [
        (splits, day)
        for splits in known
        for day in splits
        if abs(credited - day) <= CREDITED_WITHIN and splits[day] > 1
    ]
    if near:
        ex_date = min(credited, *(day for _, day in near))
        rows = sum(part.fill.is_bonus and abs(part.fill.day - credited) <= CREDITED_WITHIN for part in parts)
        held = _held_before(ex_date, parts, {day: ratio for splits in known for day, ratio in splits.items()})
        ratios = [splits.pop(day) for splits, day in near]
        if rows == 1 and (split := _split_beside(bonus.quantity, held, max(ratios))) != 1:
            known[0][ex_date] = split
        return ex_date
    held, last_price = 0, 0.0
    for part in takewhile(lambda part: part.fill.day < credited, parts):
        price = float(part.value) / part.quantity
        if held > 0 and price and last_price and credited - part.fill.day <= CREDITED_WITHIN:
            ratio = (held + bonus.quantity) / held
            if ratio >= LEAST_FALL and overnight_jumps.shows(last_price / price, ratio):
                return part.fill.day
        held += part.quantity if part.fill.is_purchase else -part.quantity
        last_price = price
    return credited


def _shortfalls(days: dict[date, list[Part]], splits: dict[date, float]) -> dict[date, float]:
    """For each day, how many shares must be held before it if no later sale is to lack any."""
    sizes = {day: math.prod(ratio for ex_date, ratio in splits.items() if ex_date > day) for day in days}
    sold = [
        sizes[day] * sum(-part.quantity if part.fill.is_purchase else part.quantity for part in parts)
        for day, parts in days.items()
    ]
    needed = accumulate(reversed(sold), lambda later, today: max(later + today, 0), initial=0.0)
    return {day: count / sizes[day] for day, count in zip(reversed(days), list(needed)[1:], strict=True)}


@dataclass
class _Holding:
    checks: Checks
    splits: dict[date, float]  # recorded, and still to come
    answered: dict[date, float]
    into: Outcome
    demergers: dict[date, float]  # still to come
    queue: Queue = field(default_factory=Queue)
    waiting: int = 0
    unbought: list[tuple[date, int]] = field(default_factory=list)
    last: Traded | None = None  # the latest price, unless the trader has answered for the time since

    @property
    def is_in_doubt(self) -> bool:
        return any(not question.is_assumed for question in self.into.questions)

    def _restate(self, ratio: float) -> None:
        """What is known to have happened explains a new ISIN too."""
        if self.last:
            self.last = Traded(self.last.day, self.last.price / ratio)

    def catch_up(self, day: date) -> None:
        """Applies the splits since the last fill. One that is recorded later stands in for the answer about it."""
        for ex_date in [each for each in self.demergers if each <= day]:
            self._restate(self.demergers[ex_date])
            self.queue.demerge(self.demergers.pop(ex_date))
        recorded = [self.splits.pop(ex_date) for ex_date in sorted(self.splits) if ex_date <= day]
        said = {self.answered.pop(by) for by in sorted(self.answered) if by <= day}
        for ratio in [*recorded, *(each for each in said if not math.isclose(each, math.prod(recorded), rel_tol=0.01))]:
            self.queue.split(ratio)
            self.waiting = math.floor(self.waiting * ratio)
            self._restate(ratio)
        if said:
            self.last = None

    def check(self, now: Traded, needed: int, sold: int) -> None:
        """Before a day's fills, which sell `sold` from the holding."""
        queue, last = self.queue, self.last
        if not (last and queue.held) or self.waiting:
            return
        interval = Interval(last, now, queue.held, needed, sold > queue.held)
        question = self.checks.at_a_fill(interval)
        if question is None:
            return
        said_for = min(self.answered, default=None)
        if said_for and overnight_jumps.shows(interval.fall, self.answered[said_for]):
            queue.split(self.answered[said_for])  # an earlier fill, imported since, shows that it came sooner
            self.answered[said_for] = 1
            return
        self.into.questions.append(question)
        if question.is_assumed:
            queue.split(question.ratio or 1)
        elif needed > queue.held and question.ratio != 1:
            queue.set_aside()
            self.waiting += needed

    def take_day(self, delivered: list[Part], netted: list[Part], day_trades: Queue) -> None:
        """To sell out and buy again is billed as a day trade, but it ends one position and starts another."""
        in_turn = sorted([*netted, *delivered], key=lambda part: part.fill.turn) if netted else []
        if in_turn and not self.waiting and self.queue.is_emptied_and_refilled_by(in_turn):
            delivered, netted = in_turn, []
        for part in delivered:
            self.take(part)
        for part in netted:
            day_trades.close_with(part)
            if part.quantity:
                day_trades.open_with(part)

    def take(self, part: Part) -> None:
        fill = part.fill
        if fill.is_bonus and self.queue.held:
            ratio = (self.queue.held + part.quantity) / self.queue.held
            self.queue.split(ratio)
            self._restate(ratio)
        elif fill.is_purchase:  # which at a price of 0 may be a demerger's new shares
            self.queue.open_with(part)
        else:
            self._sell(part)

    def _sell(self, part: Part) -> None:
        if waits := min(self.waiting, part.quantity):
            self.waiting -= waits
            self._leave_out(part.take(waits), WAITS)
        self.queue.close_with(part)
        if part.quantity:
            if not self.is_in_doubt:  # or the answer may supply them
                self.unbought.append((part.fill.day, part.quantity))
            self._leave_out(part, NO_PURCHASE)

    def _leave_out(self, part: Part, cause: str) -> None:
        what = "it is" if part.quantity == part.fill.quantity else f"{part.quantity} of its {part.fill.quantity} are"
        self.into.left_out.append(LeftOut(part.fill.place, f"{what} {cause}", cause))


def _ask_for_a_holding(symbol: str, unbought: list[tuple[date, int]]) -> Question:
    day, quantity = unbought[0][0], sum(count for _, count in unbought)
    when = f"{'on' if unbought[-1][0] == day else 'from'} {formats.day(day)}"
    text = (
        f"You sold {formats.number(quantity, 0)} {symbol} {when} with no purchase in this book, so their result is "
        "not counted. Were they from an IPO, a demerger or an earlier file?"
    )
    return Question(about=About.HOLDING, symbol=symbol, day=day, text=text, quantity=quantity)


def _prices(fills: Sequence[BrokerFill]) -> dict[date, Traded]:
    """Each day's first, day trades included. A price under a paisa is a broker's entry, and no trade."""
    prices: dict[date, Traded] = {}
    for fill in fills:
        if fill.day not in prices and fill.value > PAISA * fill.quantity:
            prices[fill.day] = Traded(fill.day, float(fill.value) / fill.quantity, fill.naming.isin)
    return prices


def _as_early_as_seen(answer: Answer, prices: dict[date, Traded]) -> Answer:
    """A split is answered for the fill that raised it. Another account may have traded the new shares before that."""
    if answer.since is None or answer.price_after is None or answer.ratio == 1:
        return answer
    before = answer.price_after * answer.ratio
    between = (traded for day, traded in sorted(prices.items()) if answer.since < day < answer.day)
    seen = (traded.day for traded in between if overnight_jumps.shows(before / traded.price, answer.ratio))
    return answer.model_copy(update={"day": next(seen, answer.day)})


def _by_day(parts: list[Part], known: Sequence[dict[date, float]]) -> dict[date, list[Part]]:
    """In order, with each bonus row first on its ex-date."""
    in_order = sorted(parts, key=lambda part: part.fill.day)
    dated = [(_ex_date(part, in_order, known) if part.fill.is_bonus else part.fill.day, part) for part in in_order]
    days: dict[date, list[Part]] = defaultdict(list)
    for day, part in sorted(dated, key=lambda each: (each[0], not each[1].fill.is_bonus)):
        days[day].append(part)
    return days


def match(
    fills: Sequence[BrokerFill],
    checks: Checks,
    known: Sequence[Action],
    answers: Sequence[Answer],
    billed_as: tuple[Product, Broker],
    today: date,
) -> Outcome:
    """`fills` are in time order."""
    outcome = Outcome()
    same_day, delivered = _apart_from_day_trades(fills)
    fifo.bill(same_day, *billed_as, checks.symbol, same_day=True)
    fifo.bill(delivered, *billed_as, checks.symbol)
    day_trades = Queue(is_intraday=True)
    netted = {day: list(parts) for day, parts in groupby(same_day, lambda part: part.fill.day)}

    holdings = [each for each in answers if each.about is About.HOLDING]
    prices = _prices(fills)
    recorded = recorded_splits(known, today)
    answered = answered_splits([_as_early_as_seen(answer, prices) for answer in answers])
    opening = []
    for answer in holdings:
        lacking = _shortfalls(_by_day(delivered, ()), recorded | answered)
        if (still := _not_imported_since(answer, fills, round(lacking[min(lacking)]) if lacking else 0)).quantity:
            opening.append(_opening_holding(still))
    days = _by_day([*map(fifo.part_of, opening), *delivered], (recorded, answered))
    prices = _prices(opening) | prices
    days = {day: days.get(day, []) for day in sorted({*days, *prices, *netted})}
    needed = _shortfalls(days, recorded | answered)
    holding = _Holding(checks, dict(recorded), answered, outcome, corporate_actions.demergers(known))
    for day, parts in days.items():
        holding.catch_up(day)
        if day in prices and not any(part.fill.is_bonus for part in parts):
            sold = sum(part.quantity for part in parts if not part.fill.is_purchase)
            holding.check(prices[day], round(needed[day]), sold)
        holding.take_day(parts, netted.get(day, []), day_trades)
        holding.last = prices.get(day, holding.last)
    holding.catch_up(today)

    held, last, candles = holding.queue.held, holding.last, checks.candles
    is_up_to_date = len(candles) and all(day <= candles.day(-1) for day in recorded)
    if held and last and is_up_to_date and not holding.waiting and (question := checks.while_held(last, held)):
        outcome.questions.append(question)
    left_out_through = max((each.day for each in holdings if not each.quantity), default=date.min)
    if holding.unbought and holding.unbought[0][0] > left_out_through:
        outcome.questions.append(_ask_for_a_holding(checks.symbol, holding.unbought))
    outcome.positions = [*holding.queue.positions.values(), *day_trades.positions.values()]
    return outcome
