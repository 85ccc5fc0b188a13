"""Whether a new order keeps each rule of discipline. A check returns what is wrong and until when, or None."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.side import Side
from core.market import trading_days
from core.trading import chasing, sizing
from core.trading.discipline_facts import Record, Scope
from core.trading.funds import Funds
from core.trading.trade import Trade

NO_CAP = 10**9


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    def around(self, day: date) -> tuple[date, date]:
        """Its first and last day. A week starts on Monday."""
        if self is Period.DAY:
            return day, day
        if self is Period.WEEK:
            monday = day - timedelta(day.weekday())
            return monday, monday + timedelta(6)
        first = day.replace(day=1)
        return first, (first + timedelta(31)).replace(day=1) - ONE_DAY

    def named(self, day: date) -> str:
        if self is Period.DAY:
            return f"on {formats.day(day)}"
        if self is Period.WEEK:
            return f"in the week of {formats.day(self.around(day)[0])}"
        return f"in {day:%B %Y}"


@dataclass(frozen=True)
class Terms:
    """What the trader set in a rule."""

    amount: Decimal  # 0 if it has none
    scope: Scope
    when: str


@dataclass(frozen=True)
class Situation:
    """What a rule is checked against."""

    symbol: str
    side: Side
    price: Decimal
    risk: Decimal  # for one share or unit
    lot: int | None  # None unless it is a future
    funds: Funds
    vix: float | None
    reward_to_risk: float
    days: int  # the trading days for which it may wait and be held
    entered_on: date | None = None  # if the trader is in already
    reasons: frozenset[str] = frozenset()  # the names of the kinds of reason in its words and tags

    @classmethod
    def of(cls, order: Trade, risk: Decimal, lot: int | None, funds: Funds, vix: float | None) -> "Situation":
        """For a trade about to be placed."""
        return cls(
            symbol=order.symbol,
            side=order.side,
            price=order.cost,
            risk=risk,
            lot=lot,
            funds=funds,
            vix=vix,
            reward_to_risk=sizing.reward_to_risk(order),
            days=order.hold + max(order.tactics.expiry - 1, 0),
            entered_on=order.entry.day if order.entry else None,
        )

    @property
    def record(self) -> Record:
        assert self.funds.record is not None
        return self.funds.record

    @property
    def entry_day(self) -> date:
        """The session on which the trade entered, or first could."""
        return self.entered_on or self.record.next_session

    @property
    def order_day(self) -> date:
        return self.entered_on or self.record.today

    def working(self, scope: Scope) -> list[Trade]:
        """The trades that are open or ordered."""
        return [trade for trade in self.funds.trades if scope.covers(trade.symbol, trade.side)]

    def held(self, scope: Scope) -> int:
        """The shares or units of this instrument that are held or ordered."""
        return sum(trade.remaining for trade in self.working(scope) if trade.symbol == self.symbol)


def _session_after(record: Record, day: date, count: int = 1) -> date:
    return trading_days.nth_from(day + ONE_DAY, count, record.holidays)


def days_off(at: Situation, rule: Terms) -> str | None:
    """No entry on the day that a loss closed, nor on so many trading days after it."""
    loss = at.record.last_loss(rule.scope, at.order_day)
    if loss is None:
        return None
    back_on = _session_after(at.record, loss.day, int(rule.amount) + 1)
    if at.entry_day >= back_on:
        return None
    closed = f"You closed {loss.symbol} at a loss on {formats.day(loss.day)}"
    return f"{closed}, so your next trade can enter on {formats.day(back_on)}."


def trades_in(period: Period, at: Situation, rule: Terms) -> str | None:
    """A trade counts on the day it enters, and a waiting order on the first day it could."""
    session = at.entry_day
    first, last = period.around(session)
    waiting = [trade for trade in at.working(rule.scope) if not trade.entry]
    count = at.record.entries(rule.scope, first, last)
    count += sum(first <= _session_after(at.record, trade.seen_through) <= last for trade in waiting)
    if count < rule.amount:
        return None
    taken = f"You already have {formats.count(count, 'trade')} entered or ordered {period.named(session)}"
    return f"{taken}, so the next can enter on {formats.day(_session_after(at.record, last))}."


def loss_in(period: Period, at: Situation, rule: Terms, *, is_percent: bool) -> str | None:
    """A percentage is of the capital and all that had been realised when the period began."""
    today = at.order_day
    first, last = period.around(today)
    lost = -at.record.realised(rule.scope, first, today)
    if lost <= 0:
        return None
    most, share = rule.amount, ""
    if is_percent:
        began_with = at.record.capital + at.record.realised(Scope(), date.min, first - ONE_DAY)
        most = began_with * most / 100
        if began_with > 0:
            share = f" ({formats.percent(float(lost / began_with), 1)} of the book)"
    if lost < most:
        return None
    down = f"You have lost {formats.rupees(lost)}{share} {period.named(today)}"
    return f"{down}, so you can order again on {formats.day(last + ONE_DAY)}."


def reward_to_risk(at: Situation, rule: Terms) -> str | None:
    """Judged as the ticket shows it, or a 2:1 plan whose levels were rounded to the tick could fail a 2:1 rule."""
    places = 1 if rule.amount == round(rule.amount, 1) else 2
    shown = f"{at.reward_to_risk:.{places}f}"
    if Decimal(shown) >= rule.amount:  # With no target the reward has no limit, so the plan passes.
        return None
    return f"This plan's is {shown} to 1. It needs a further target or a nearer stop."


def before_results(at: Situation, rule: Terms) -> str | None:
    """Results within so many trading days of the entry or, without that, while the trade may be held."""
    results = at.record.results(at.symbol, at.entry_day, int(rule.amount) + 1 if rule.amount else at.days)
    if results is None:
        return None
    due = f"{at.symbol} has results on {formats.day(results.day)}"
    return f"{due}, so a trade in it can enter on {formats.day(_session_after(at.record, results.day))}."


def averaging(at: Situation) -> str | None:
    """The position is valued at the price of the new order, which is where it would be added to."""
    position = [
        trade
        for trade in at.funds.trades
        if trade.entry and (trade.symbol, trade.side) == (at.symbol, at.side)
        if trade.entry.day <= (at.entered_on or date.max)
    ]
    gain = sum(trade.gain_at(at.price) for trade in position)
    if gain >= 0:
        return None
    down = f"At {formats.number(at.price)} your {at.symbol} {at.side} is down {formats.rupees(-gain)}"
    return f"{down}, so you can add only once it is back at its cost."


def chased(at: Situation) -> str | None:
    """A gap or a run its way, up to the price of the order."""
    run = at.record.atrs_run(at.symbol, at.side, at.order_day, at.price)
    if run <= chasing.TOO_FAR:
        return None
    way = "up" if at.side is Side.LONG else "down"
    return f"{at.symbol} has just moved {way} {run:.1f} ATR, so wait until it rests or pulls back."


def given_as_reason(name: str, at: Situation, _: Terms) -> str | None:
    """Only what the trader types on the ticket can show it."""
    return "The reason or the tag that you gave reads as one." if name in at.reasons else None


def gapped(at: Situation, rule: Terms) -> str | None:
    """The latest open against the close before it. The next open is not known when an order is placed."""
    gap = at.side.sign * at.record.opening_gap(at.symbol, at.order_day)
    if round(gap * 100, 6) <= float(rule.amount):
        return None
    way = "up" if at.side is Side.LONG else "down"
    return f"{at.symbol} gapped {way} {formats.percent(gap, 1)}, so wait for a session that opens without one."


def against_the_index(at: Situation, rule: Terms, *, wants_above: bool) -> str | None:
    """Judged on the last close before the entry, and not at all with too few closes to average."""
    index = at.record.index_level(at.entry_day - ONE_DAY, int(rule.amount))
    if index is None or (index.close > index.average if wants_above else index.close < index.average):
        return None
    closed = f"{index.symbol} closed at {formats.number(index.close)}"
    return f"{closed}, against an average of {formats.number(index.average)}."


def index_missing(at: Situation, rule: Terms) -> str | None:
    """Why `against_the_index` has nothing to judge by."""
    if at.funds.record is None or at.record.index_level(at.entry_day - ONE_DAY, int(rule.amount)):
        return None
    return "Nifty's prices are too few or too old"


def against_a_condition(at: Situation, rule: Terms, *, must_hold: bool) -> str | None:
    """Judged on the last close before the entry. One that cannot be worked out does not hold."""
    if at.record.held(rule.when, at.symbol, at.entry_day - ONE_DAY) == must_hold:
        return None
    return f"For {at.symbol}, {rule.when} {'did not hold' if must_hold else 'held'} at the last close."
