"""How a question was read, in words that read back as the same question."""

import re
from datetime import date

from core.base import financial_years, formats
from core.habits.definition import TAG, HabitKind
from core.habits.kinds import KINDS
from core.language.asking.asked import Asked, Topic
from core.technicals import conditions
from core.trade_table.filters import Filter
from core.trade_table.groups import label_of
from core.trade_table.query import Measure, Order, Query

MEASURES = {
    Measure.NET: "net P&L",
    Measure.GROSS: "P&L before charges",
    Measure.CHARGES: "charges",
    Measure.BROKERAGE: "brokerage",
    Measure.STT: "STT",
    Measure.COUNT: "number of trades",
    Measure.WIN_RATE: "win rate",
    Measure.MEAN_R: "expectancy",
    Measure.MEAN_NET: "average P&L per trade",
    Measure.AVERAGE_WIN: "average win",
    Measure.AVERAGE_LOSS: "average loss",
    Measure.PROFIT_FACTOR: "profit factor",
    Measure.DAYS_HELD: "holding time",
    Measure.WIN_STREAK: "winning streak",
    Measure.LOSS_STREAK: "losing streak",
    Measure.DRAWDOWN: "drawdown",
    Measure.TRADE: "list",
}
BEFORE_THE_NOUN = ("result", "side", "setup", "product", "duration")
ADJECTIVES = {"won": "winning", "lost": "losing", "shares": "equity", "": "no setup"}
PREPOSITIONS = {"tag": "tagged", "weekday": "entered on", "after": "", "exit": "with"}
TOPICS = {
    Topic.HABITS: "Your habits",
    Topic.NOTES: "Your notes",
    Topic.RULES: "Your rules in force",
    Topic.SETUP_TEST: "A test of a setup",
    Topic.OTHER_EXITS: "Your own entries, with other exits",
    Topic.AFTER_SALE: "What shares did after you sold",
    Topic.DESK: "The Desk's verdict",
    Topic.SCAN: "Tonight's scan",
    Topic.OPEN: "Your open trades",
    Topic.REVIEW: "The weekly review",
}


def _period(first: date, last: date) -> str:
    if first == date.min:
        return f"up to {formats.day(last)}"
    if (first, last) == financial_years.span(first.year):
        return f"in {financial_years.name(first.year)}"
    if (first, last) == (date(first.year, 1, 1), date(first.year, 12, 31)):
        return f"in {first.year}"
    return f"on {formats.day(first)}" if first == last else f"from {formats.day(first)} to {formats.day(last)}"


def _label(trait: str, value: str) -> str:
    return ADJECTIVES.get(value, value) if trait in BEFORE_THE_NOUN else label_of(trait, value)


def _labels(trait: str, values: tuple[str, ...]) -> str:
    return " and ".join(_label(trait, value) for value in values)


def trades(wanted: Filter, count: int | None = None) -> str:
    """As in "long breakout trades in TCS in FY 2024-25". With `count`, it is of so many positions."""
    if wanted.number and len(wanted.given) == 1:
        return " and ".join(f"trade {number}" for number in wanted.number)
    traits = wanted.traits
    said = [formats.number(count, 0)] if count is not None and not wanted.last else []
    if wanted.last:
        said.append("last" if (count or wanted.last) == 1 else f"last {count or wanted.last}")
    said += [_labels(trait, traits.pop(trait)) for trait in BEFORE_THE_NOUN if trait in traits]
    noun = "trade" if count is None else "position"
    said.append(noun if (wanted.last if count is None else count) == 1 else f"{noun}s")
    said += [f"{PREPOSITIONS.get(trait, 'in')} {_labels(trait, values)}".strip() for trait, values in traits.items()]
    if wanted.period:
        said.append(_period(*wanted.period))
    said += [f"numbered {number}" for number in wanted.number]
    if wanted.when:
        condition = conditions.stored(wanted.when).reading.removesuffix(".")
        said.append(f"entered when {re.sub('^The ', 'the ', condition)}")
    left_out = dict.fromkeys(trait for trait, _ in wanted.without)
    for trait in left_out:
        said.append(f"excluding {_labels(trait, tuple(value for name, value in wanted.without if name == trait))}")
    return " ".join(said)


def query(asked: Query) -> str:
    about = trades(asked.filter)
    count = f"{asked.most} " if asked.most else ""
    if asked.measure is Measure.TRADE and asked.order:
        rank = "best" if asked.order is Order.HIGHEST else "worst"
        return f"The {count}{rank} of my {about}"
    if asked.measure is Measure.TRADE and asked.filter.number:
        return about[0].upper() + about[1:]
    if asked.measure is Measure.TRADE:
        return f"List my {about}"
    measure = "number" if asked.measure is Measure.COUNT else MEASURES[asked.measure]
    by = f", by {asked.grouping.words}" if asked.grouping else ""
    order = asked.order
    if order and asked.measure is Measure.AVERAGE_LOSS:
        order_words = "biggest" if order is Order.LOWEST else "smallest"
    else:
        order_words = str(order)
    return f"{measure[0].upper()}{measure[1:]} of my {about}{by}" + (f", {count}{order_words} first" if order else "")


def reading(asked: Asked) -> str:
    """Empty for a question that is about nothing here."""
    if asked.topic is Topic.TRADES:
        return query(asked.query)
    wanted = asked.query.filter
    details = [*wanted.side, *wanted.setup, *wanted.symbol, *([_period(*wanted.period)] if wanted.period else [])]
    if asked.habit:
        is_a_tag = asked.habit.startswith(TAG)
        details.append(
            f"tagged {asked.habit.removeprefix(TAG)}" if is_a_tag else KINDS[HabitKind(asked.habit)].title.lower()
        )
    if asked.about:
        details.append(f"about “{asked.about}”")
    return ": ".join(filter(None, [TOPICS.get(asked.topic), ", ".join(details)]))
