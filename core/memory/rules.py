"""The trader's rules. They load from the store, hold at every date, and hold with Memory off."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.base.side import Side
from core.memory import records
from core.memory.records import Memory
from core.store.connection import Store
from core.technicals import conditions
from core.trading import chasing, entry_checks
from core.trading.entry_checks import Period, Situation
from core.trading.record import Scope
from core.trading.sizing import Cap

NO_CAP = 10**9
MOST_DAYS = 250


class Limit(StrEnum):
    """The kinds of rule."""

    QUANTITY = "quantity"
    LOTS = "lots"
    RISK_PERCENT = "risk_percent"
    RISK_RUPEES = "risk_rupees"
    VALUE = "value"
    POSITIONS = "positions"
    BAN = "ban"
    VIX = "vix"
    NO_WIDENING = "no_widening"
    DAYS_OFF = "days_off"
    TRADES_A_DAY = "trades_a_day"
    TRADES_A_WEEK = "trades_a_week"
    LOSS_DAY_RUPEES = "loss_day_rupees"
    LOSS_WEEK_RUPEES = "loss_week_rupees"
    LOSS_MONTH_RUPEES = "loss_month_rupees"
    LOSS_DAY_PERCENT = "loss_day_percent"
    LOSS_WEEK_PERCENT = "loss_week_percent"
    LOSS_MONTH_PERCENT = "loss_month_percent"
    REWARD_TO_RISK = "reward_to_risk"
    NOT_BEFORE_RESULTS = "not_before_results"
    NO_AVERAGING = "no_averaging"
    NO_EXTENDING = "no_extending"
    NO_EARLY_EXIT = "no_early_exit"
    NO_CHASING = "no_chasing"
    GAP_PERCENT = "gap_percent"
    INDEX_ABOVE = "index_above"
    INDEX_BELOW = "index_below"
    ONLY_WHEN = "only_when"
    NEVER_WHEN = "never_when"

    @property
    def takes_amount(self) -> bool:
        return self not in (Limit.BAN, *NEVER, *ON_A_CONDITION)


TRADES_IN = {Limit.TRADES_A_DAY: Period.DAY, Limit.TRADES_A_WEEK: Period.WEEK}
RUPEES_LOST_IN = {
    Limit.LOSS_DAY_RUPEES: Period.DAY,
    Limit.LOSS_WEEK_RUPEES: Period.WEEK,
    Limit.LOSS_MONTH_RUPEES: Period.MONTH,
}
PERCENT_LOST_IN = {
    Limit.LOSS_DAY_PERCENT: Period.DAY,
    Limit.LOSS_WEEK_PERCENT: Period.WEEK,
    Limit.LOSS_MONTH_PERCENT: Period.MONTH,
}
LOST_IN = RUPEES_LOST_IN | PERCENT_LOST_IN
NEVER = {
    Limit.NO_WIDENING: "Never widen the stop of a {trade}.",
    Limit.NO_AVERAGING: "Never add to a losing {trade}.",
    Limit.NO_EXTENDING: "Never extend the holding time of a {trade}.",
    Limit.NO_EARLY_EXIT: "Never close a {trade} by hand before its plan ends.",
    Limit.NO_CHASING: f"No {{trade}} after a gap or a three-day run of over {chasing.TOO_FAR:g} ATR its way.",
}
ON_THE_INDEX = (Limit.INDEX_ABOVE, Limit.INDEX_BELOW)
ON_A_CONDITION = (Limit.ONLY_WHEN, Limit.NEVER_WHEN)
IN_DAYS = (Limit.DAYS_OFF, Limit.NOT_BEFORE_RESULTS, *ON_THE_INDEX)
COUNTS = (Limit.QUANTITY, Limit.LOTS, Limit.POSITIONS, *TRADES_IN)
UP_TO_100 = (Limit.RISK_PERCENT, Limit.VIX, Limit.REWARD_TO_RISK, Limit.GAP_PERCENT, *PERCENT_LOST_IN)
FLOORS = (Limit.DAYS_OFF, Limit.NOT_BEFORE_RESULTS, Limit.REWARD_TO_RISK)  # the larger the amount, the stricter


class Layer(StrEnum):
    """In order of precedence. Today's rule stands in for a long-term one of its kind; nothing loosens the profile's."""

    PROFILE = "profile"
    TODAY = "today"
    LONG_TERM = "long-term"


class Rule(BaseModel, frozen=True):
    """With no symbol or no side, it holds for all."""

    limit: Limit
    amount: Decimal | None = None
    symbol: str | None = None
    side: Side | None = None
    layer: Layer = Layer.LONG_TERM
    when: str = ""  # the condition, for the two kinds that have one

    @classmethod
    def of(cls, memory: Memory) -> "Rule":
        return cls.model_validate_json(memory.details)

    @property
    def subject(self) -> tuple[Limit, str | None, Side | None, str]:
        return self.limit, self.symbol, self.side, self.when

    @property
    def scope(self) -> Scope:
        return Scope(self.symbol, self.side)

    def check(self) -> None:
        """Refuses an amount that makes no sense for the limit."""
        limit = self.limit
        amount = self.amount
        if limit in ON_A_CONDITION and not self.when:
            raise Refusal("That rule needs a condition, such as: close > sma(close, 200)")
        if self.when and (condition := conditions.parse(self.when)).is_constant:
            raise Refusal(f"That would block every trade or none. {' '.join(condition.notes)}")
        if not limit.takes_amount or (limit is Limit.NOT_BEFORE_RESULTS and amount is None):
            return
        is_whole = limit in (*COUNTS, *IN_DAYS)
        most = 100 if limit in UP_TO_100 else MOST_DAYS if limit in IN_DAYS else NO_CAP if is_whole else 10**12
        if not amount or not 0 < amount <= most or (is_whole and amount != int(amount)):
            number = "whole number" if is_whole else "number"
            raise Refusal(f"That rule needs a {number} above 0 and up to {formats.number(most, 0)}.")

    def _in_words(self) -> str:
        limit = self.limit
        amount = self.amount or Decimal(0)
        number = f"{amount.normalize():f}"
        rupees = formats.rupees(amount)
        noun = f"{self.side} trade" if self.side else "trade"
        where = f" in {self.symbol}" if self.symbol else ""
        trade = f"{noun}{where}"
        trades = f"{noun}s{where}"
        so_many = formats.count(int(amount), noun)
        days = formats.count(int(amount), "trading day")
        held = f"{self.symbol or 'any one instrument'}{f' {self.side}' if self.side else ''}"
        on_them = f" on {trades}" if self.symbol or self.side else ""
        if limit in NEVER:
            return NEVER[limit].format(trade=trade)
        if limit in ON_A_CONDITION:
            word = "unless" if limit is Limit.ONLY_WHEN else "when"
            return (
                f"No {trades} {word} this holds at the last close: {conditions.stored(self.when).reading.rstrip('.')}."
            )
        if limit in TRADES_IN:
            return f"At most {so_many}{where} a {TRADES_IN[limit]}."
        if limit in LOST_IN:
            loss = rupees if limit in RUPEES_LOST_IN else f"{number}% of the book"
            return f"No new {trades} for the rest of the {LOST_IN[limit]} after losing {loss}{on_them} in it."
        before_results = f"in the {days} before its results" if amount else "that would be held through its results"
        return {
            Limit.QUANTITY: f"Hold at most {formats.number(amount, 0)} of {held}.",
            Limit.LOTS: f"Hold at most {formats.count(int(amount), 'futures lot')} of {held}.",
            Limit.VALUE: f"Hold at most {rupees} worth of {held}.",
            Limit.RISK_PERCENT: f"Risk at most {number}% of the book on one {trade}.",
            Limit.RISK_RUPEES: f"Risk at most {rupees} on one {trade}.",
            Limit.POSITIONS: f"No new {trade} with {so_many} open or ordered.",
            Limit.BAN: f"No {trades}.",
            Limit.VIX: f"No {trades} while India VIX is above {number}.",
            Limit.DAYS_OFF: f"No new {trades} for {days} after closing a loss{on_them}.",
            Limit.REWARD_TO_RISK: f"Every {trade} needs a reward to risk of at least {number} to 1.",
            Limit.NOT_BEFORE_RESULTS: f"No {trade} {before_results}.",
            Limit.GAP_PERCENT: f"No {trade} when the latest session opened with a gap of over {number}% its way.",
            Limit.INDEX_ABOVE: f"No {trades} unless Nifty last closed above its {number}-day average.",
            Limit.INDEX_BELOW: f"No {trades} unless Nifty last closed below its {number}-day average.",
        }[limit]

    def __str__(self) -> str:
        return f"Today only: {self._in_words()}" if self.layer is Layer.TODAY else self._in_words()


@dataclass(frozen=True)
class Breach:
    """A rule that something would break, and a sentence or two on how."""

    memory_id: str
    text: str
    way_out: str = ""  # what would keep the rule, where that is not simply to refrain

    @classmethod
    def of(cls, rule: Memory, why: str) -> "Breach":
        return cls(rule.id, f"That breaks your rule {rule.id}: {Rule.of(rule)} {why}")


def in_force(store: Store, symbol: str, today: date, set_aside: frozenset[int]) -> list[Memory]:
    found = records.select(store, "kind = 'rule' AND (symbol IS NULL OR symbol = ?) ORDER BY id", symbol)
    typed = [(memory, Rule.of(memory)) for memory in found if memory.number not in set_aside]
    typed = [(memory, rule) for memory, rule in typed if rule.layer is not Layer.TODAY or memory.known_on == today]
    for_today = {rule.subject for _, rule in typed if rule.layer is Layer.TODAY}
    return [memory for memory, rule in typed if rule.layer is not Layer.LONG_TERM or rule.subject not in for_today]


def _why_barred(rule: Rule, at: Situation) -> str | None:
    """For the rules of discipline, which allow an order whole or not at all."""
    limit = rule.limit
    amount = rule.amount or Decimal(0)
    record = at.funds.record
    if limit is Limit.REWARD_TO_RISK:
        return entry_checks.reward_to_risk(at, amount)
    if limit is Limit.NO_AVERAGING:
        return entry_checks.averaging(at)
    if record is None:
        return None
    if limit is Limit.DAYS_OFF:
        return entry_checks.days_off(at, record, rule.scope, int(amount))
    if limit in TRADES_IN:
        return entry_checks.trades_in(TRADES_IN[limit], at, record, rule.scope, int(amount))
    if limit in LOST_IN:
        return entry_checks.loss_in(LOST_IN[limit], at, record, rule.scope, amount, is_percent=limit in PERCENT_LOST_IN)
    if limit is Limit.NOT_BEFORE_RESULTS:
        return entry_checks.before_results(at, record, int(amount))
    if limit is Limit.NO_CHASING:
        return entry_checks.chased(at, record)
    if limit is Limit.GAP_PERCENT:
        return entry_checks.gapped(at, record, amount)
    if limit in ON_A_CONDITION:
        return entry_checks.against_a_condition(at, record, rule.when, must_hold=limit is Limit.ONLY_WHEN)
    if limit in ON_THE_INDEX:
        return entry_checks.against_the_index(at, record, int(amount), wants_above=limit is Limit.INDEX_ABOVE)
    return None


def why_unchecked(rule: Rule, at: Situation) -> str | None:
    """What is missing, for a rule that holds for this order and cannot be checked."""
    record = at.funds.record
    if rule.side not in (None, at.side):
        return None
    if rule.limit is Limit.VIX and at.vix is None:
        return "India VIX has no recent price"
    if rule.limit in ON_THE_INDEX and record:
        day = (at.entered_on or record.next_session) - ONE_DAY
        return None if record.index_level(day, int(rule.amount or 0)) else "Nifty's prices are too few or too old"
    return None


def cap(memory: Memory, at: Situation) -> Cap:
    """The most that a new order may be. What is already held or ordered counts toward a holding."""
    rule = Rule.of(memory)
    if rule.side not in (None, at.side):
        return Cap(NO_CAP, memory.id)
    if why := _why_barred(rule, at):
        return Cap(0, memory.id, why)
    amount = rule.amount or Decimal(0)
    working = [trade for trade in at.funds.trades if rule.scope.covers(trade.symbol, trade.side)]
    held = sum(trade.remaining for trade in working if trade.symbol == at.symbol)
    most = {
        Limit.QUANTITY: amount - held,
        Limit.LOTS: amount * at.lot - held if at.lot else NO_CAP,
        Limit.VALUE: amount / at.price - held,
        Limit.RISK_PERCENT: at.funds.equity * amount / 100 / at.risk,
        Limit.RISK_RUPEES: amount / at.risk,
        Limit.POSITIONS: NO_CAP if len(working) < amount else 0,
        Limit.BAN: 0,
        Limit.VIX: NO_CAP if at.vix is None or at.vix <= amount else 0,
    }.get(rule.limit, NO_CAP)
    return Cap(max(int(most), 0), memory.id)


def breaches(standing: list[Memory], at: Situation, quantity: int, way_out: str = "") -> list[Breach]:
    """Each rule that an order of this quantity would break. `way_out` is offered where a smaller one would not."""
    found = []
    for rule in standing:
        allowed = cap(rule, at)
        if allowed.why:
            found.append(Breach.of(rule, allowed.why))
        elif allowed.quantity < quantity:
            text = f"Your rule {rule.id} allows {allowed.quantity} here, not {quantity}. {Rule.of(rule)}"
            found.append(Breach(rule.id, text, way_out if allowed.quantity else ""))
    return found


def refuse(broken: Sequence[Breach], override: bool) -> None:
    """Raises a Refusal that names every rule broken, unless the trader overrides them."""
    if override or not broken:
        return
    lead = f"{broken[0].way_out}, or override" if all(each.way_out for each in broken) else "To go ahead, override"
    raise Refusal(f"{' '.join(each.text for each in broken)} {lead} the {'rules' if broken[1:] else 'rule'}.")
