"""The kinds of rule. Each has one record in `KINDS`, from which the form, Groq, the read-back and the ticket work."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import partial

from core.market.instruments import NIFTY
from core.memory import reasons
from core.trading import chasing, entry_rules, handling_rules
from core.trading.entry_rules import NO_CAP, Period, Situation, Terms
from core.trading.tactics import Amendment
from core.trading.trade import Trade


class Limit(StrEnum):
    """The name under which each kind of rule is stored."""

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
    NO_TIPS = "no_tips"
    NO_REVENGE = "no_revenge"
    NO_IMPULSE = "no_impulse"
    NO_NEWS = "no_news"

    @property
    def kind(self) -> "RuleKind":
        return KINDS[self]

    @property
    def takes_amount(self) -> bool:
        return self.kind.unit is not None


@dataclass(frozen=True)
class Unit:
    """What a rule's amount counts. An amount is above 0, and up to `most`."""

    name: str
    most: int
    is_whole: bool = False


COUNT = Unit("count", NO_CAP, is_whole=True)
DAYS = Unit("trading days", 250, is_whole=True)
RUPEES = Unit("rupees", 10**12)
PERCENT = Unit("percent", 100)
NUMBER = Unit("number", 100)
OWN_CONDITION = "{when}"


@dataclass(frozen=True)
class RuleKind:
    """How a kind of rule is worded, and how an order, a change or a close is checked against it."""

    name: str  # in the form
    wording: str  # the read-back, with the blanks that `Rule` fills
    meaning: str = ""  # as Groq is told it. Groq cannot choose a kind that has none.
    unit: Unit | None = None  # None if it takes no amount
    amount_label: str = "At most"
    wording_without_amount: str = ""  # if the amount is optional
    is_floor: bool = False  # the larger the amount, the stricter
    allows_some: bool = False  # to cap something, or say when it may be done, contradicts a ban on it
    period: Period | None = None
    condition: str = ""  # on the market, by which it can contradict another rule
    must_hold: bool = True  # False if the condition bars a trade
    largest_order: Callable[[Situation, Terms], Decimal | int] | None = None
    why_barred: Callable[[Situation, Terms], str | None] | None = None  # for a kind that allows all or nothing
    needs_record: bool = True  # whether `why_barred` reads the book's past or the market's
    why_unchecked: Callable[[Situation, Terms], str | None] | None = None
    why_change_barred: Callable[[Trade, Amendment], str | None] | None = None
    why_close_barred: Callable[[Trade], str | None] | None = None
    caps_risk: bool = False  # so that a wider stop can break it too

    @property
    def takes_condition(self) -> bool:
        return self.condition == OWN_CONDITION


def _most_trades(period: Period) -> RuleKind:
    return RuleKind(
        name=f"Trades a {period}",
        wording=f"At most {{so_many}}{{where}} a {period}.",
        meaning=f"most new trades in a {period}",
        unit=COUNT,
        allows_some=True,
        period=period,
        why_barred=partial(entry_rules.trades_in, period),
    )


def _loss_limit(period: Period, unit: Unit) -> RuleKind:
    is_percent = unit is PERCENT
    how_often = "Daily" if period is Period.DAY else f"{period.title()}ly"
    loss = "{number}% of the book" if is_percent else "{rupees}"
    return RuleKind(
        name=f"{how_often} loss limit, in {unit.name}",
        wording=f"No new {{trades}} for the rest of the {period} after losing {loss}{{on_them}} in it.",
        meaning=f"no more trades that {period} after losing so much",
        unit=unit,
        amount_label="Loss (%)" if is_percent else "Loss (₹)",
        period=period,
        why_barred=partial(entry_rules.loss_in, period, is_percent=is_percent),
    )


def _index_rule(*, wants_above: bool) -> RuleKind:
    where, sign = ("above", ">") if wants_above else ("below", "<")
    return RuleKind(
        name=f"Only with Nifty {where} its average",
        wording=f"No {{trades}} unless Nifty last closed {where} its {{number}}-day average.",
        meaning=f"trade only while Nifty is {where} its simple average of the amount of days",
        unit=DAYS,
        amount_label="Days in the average",
        allows_some=True,
        condition=f"{NIFTY} close {sign} {NIFTY} sma(close, {{days}})",
        why_barred=partial(entry_rules.against_the_index, wants_above=wants_above),
        why_unchecked=entry_rules.index_missing,
    )


def _no_trade_for(reason: reasons.Reason, why: str) -> RuleKind:
    return RuleKind(
        name=f"Never trade {why}",
        wording=f"No {{trade}} {why}.",
        why_barred=partial(entry_rules.given_as_reason, reason.name),
        needs_record=False,
    )


# In the form's order.
KINDS = {
    Limit.NO_WIDENING: RuleKind(
        name="Never widen a stop",
        wording="Never widen the stop of a {trade}.",
        meaning="never move a stop further away",
        why_change_barred=handling_rules.widened,
    ),
    Limit.NO_AVERAGING: RuleKind(
        name="Never add to a loser",
        wording="Never add to a losing {trade}.",
        meaning="never add to a losing position",
        why_barred=lambda at, _: entry_rules.averaging(at),
        needs_record=False,
    ),
    Limit.NO_EXTENDING: RuleKind(
        name="Never extend the holding time",
        wording="Never extend the holding time of a {trade}.",
        meaning="never hold for longer than planned",
        why_change_barred=handling_rules.extended,
    ),
    Limit.NO_EARLY_EXIT: RuleKind(
        name="Never exit early by hand",
        wording="Never close a {trade} by hand before its plan ends.",
        meaning="never close by hand before the stop or target",
        why_close_barred=handling_rules.closed_early,
    ),
    Limit.NO_CHASING: RuleKind(
        name="Never chase a gap or a run",
        wording=f"No {{trade}} after a gap or a three-day run of over {chasing.TOO_FAR:g} ATR its way.",
        meaning="no entry after a gap or a sharp run",
        why_barred=lambda at, _: entry_rules.chased(at),
    ),
    Limit.NO_TIPS: _no_trade_for(reasons.TIP, "on a tip"),
    Limit.NO_REVENGE: _no_trade_for(reasons.REVENGE, "to win back a loss"),
    Limit.NO_IMPULSE: _no_trade_for(reasons.IMPULSE, "on impulse"),
    Limit.NO_NEWS: _no_trade_for(reasons.NEWS, "on news"),
    Limit.DAYS_OFF: RuleKind(
        name="Days off after a loss",
        wording="No new {trades} for {days} after closing a loss{on_them}.",
        meaning="trading days with no entry after any one losing trade",
        unit=DAYS,
        amount_label="Trading days",
        is_floor=True,
        why_barred=entry_rules.days_off,
    ),
    Limit.TRADES_A_DAY: _most_trades(Period.DAY),
    Limit.TRADES_A_WEEK: _most_trades(Period.WEEK),
    Limit.LOSS_DAY_RUPEES: _loss_limit(Period.DAY, RUPEES),
    Limit.LOSS_DAY_PERCENT: _loss_limit(Period.DAY, PERCENT),
    Limit.LOSS_WEEK_RUPEES: _loss_limit(Period.WEEK, RUPEES),
    Limit.LOSS_WEEK_PERCENT: _loss_limit(Period.WEEK, PERCENT),
    Limit.LOSS_MONTH_RUPEES: _loss_limit(Period.MONTH, RUPEES),
    Limit.LOSS_MONTH_PERCENT: _loss_limit(Period.MONTH, PERCENT),
    Limit.REWARD_TO_RISK: RuleKind(
        name="Least reward to risk",
        wording="Every {trade} needs a reward to risk of at least {number} to 1.",
        meaning="the least reward for a risk of 1",
        unit=NUMBER,
        amount_label="At least",
        is_floor=True,
        why_barred=entry_rules.reward_to_risk,
        needs_record=False,
    ),
    Limit.NOT_BEFORE_RESULTS: RuleKind(
        name="Not before results",
        wording="No {trade} in the {days} before its results.",
        meaning="no entry so many trading days before a company's results or, with null, none held through them",
        unit=DAYS,
        amount_label="Days before (optional)",
        wording_without_amount="No {trade} that would be held through its results.",
        is_floor=True,
        why_barred=entry_rules.before_results,
    ),
    Limit.GAP_PERCENT: RuleKind(
        name="Not after a large gap",
        wording="No {trade} when the latest session opened with a gap of over {number}% its way.",
        meaning="no entry after a gap of over the amount, the trade's way",
        unit=PERCENT,
        amount_label="Gap over (%)",
        why_barred=entry_rules.gapped,
    ),
    Limit.INDEX_ABOVE: _index_rule(wants_above=True),
    Limit.INDEX_BELOW: _index_rule(wants_above=False),
    Limit.ONLY_WHEN: RuleKind(
        name="Only when a condition holds",
        wording="No {trades} unless this holds at the last close: {condition}.",
        allows_some=True,
        condition=OWN_CONDITION,
        why_barred=partial(entry_rules.against_a_condition, must_hold=True),
    ),
    Limit.NEVER_WHEN: RuleKind(
        name="Never when a condition holds",
        wording="No {trades} when this holds at the last close: {condition}.",
        condition=OWN_CONDITION,
        must_hold=False,
        why_barred=partial(entry_rules.against_a_condition, must_hold=False),
    ),
    Limit.QUANTITY: RuleKind(
        name="Shares or units held",
        wording="Hold at most {count} of {held}.",
        meaning="most shares held",
        unit=COUNT,
        allows_some=True,
        largest_order=lambda at, rule: rule.amount - at.held(rule.scope),
    ),
    Limit.LOTS: RuleKind(
        name="Futures lots held",
        wording="Hold at most {lots} of {held}.",
        meaning="most lots held",
        unit=COUNT,
        allows_some=True,
        largest_order=lambda at, rule: rule.amount * at.lot - at.held(rule.scope) if at.lot else NO_CAP,
    ),
    Limit.VALUE: RuleKind(
        name="Rupees in one position",
        wording="Hold at most {rupees} worth of {held}.",
        meaning="most rupees in a position",
        unit=RUPEES,
        allows_some=True,
        largest_order=lambda at, rule: rule.amount / at.price - at.held(rule.scope),
    ),
    Limit.RISK_PERCENT: RuleKind(
        name="Percent of the book at risk",
        wording="Risk at most {number}% of the book on one {trade}.",
        meaning="most at risk on a trade",
        unit=PERCENT,
        allows_some=True,
        largest_order=lambda at, rule: at.funds.equity * rule.amount / 100 / at.risk,
        caps_risk=True,
    ),
    Limit.RISK_RUPEES: RuleKind(
        name="Rupees at risk",
        wording="Risk at most {rupees} on one {trade}.",
        meaning="most at risk on a trade",
        unit=RUPEES,
        allows_some=True,
        largest_order=lambda at, rule: rule.amount / at.risk,
        caps_risk=True,
    ),
    Limit.POSITIONS: RuleKind(
        name="Trades open at once",
        wording="No new {trade} with {so_many} open or ordered.",
        meaning="most open trades",
        unit=COUNT,
        allows_some=True,
        largest_order=lambda at, rule: NO_CAP if len(at.working(rule.scope)) < rule.amount else 0,
    ),
    Limit.VIX: RuleKind(
        name="India VIX at which to trade",
        wording="No {trades} while India VIX is above {number}.",
        meaning="no trades while India VIX is above the amount",
        unit=NUMBER,
        allows_some=True,
        largest_order=lambda at, rule: NO_CAP if at.vix is None or at.vix <= rule.amount else 0,
        why_unchecked=lambda at, _: "India VIX has no recent price" if at.vix is None else None,
    ),
    Limit.BAN: RuleKind(
        name="No trades at all",
        wording="No {trades}.",
        meaning="no trades of a side or in an instrument",
        largest_order=lambda at, rule: 0,
    ),
}
AGAINST_REASONS = {
    reasons.TIP: Limit.NO_TIPS,
    reasons.REVENGE: Limit.NO_REVENGE,
    reasons.IMPULSE: Limit.NO_IMPULSE,
    reasons.NEWS: Limit.NO_NEWS,
}

# The families that the reader of sentences tells apart.
TRADES_IN = {limit: kind.period for limit, kind in KINDS.items() if kind.period and kind.unit is COUNT}
RUPEES_LOST_IN = {limit: kind.period for limit, kind in KINDS.items() if kind.period and kind.unit is RUPEES}
PERCENT_LOST_IN = {limit: kind.period for limit, kind in KINDS.items() if kind.period and kind.unit is PERCENT}
LOST_IN = RUPEES_LOST_IN | PERCENT_LOST_IN
ON_A_CONDITION = tuple(limit for limit, kind in KINDS.items() if kind.takes_condition)
ON_THE_INDEX = (Limit.INDEX_ABOVE, Limit.INDEX_BELOW)
