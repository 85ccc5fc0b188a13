"""A question that builds on the last one: "and in March?", "how long did I hold it?", "how many trades?"."""

from dataclasses import replace

from core.language.asking.asked import Asked
from core.language.asking.text import Text
from core.language.asking.vocabulary import cue
from core.trade_table.filters import Filter
from core.trade_table.query import Measure, Order, Query

OPPOSITES = ((Measure.AVERAGE_WIN, Measure.AVERAGE_LOSS), (Measure.WIN_STREAK, Measure.LOSS_STREAK))
OF_ONE_TRADE = (Measure.NET, Measure.GROSS, Measure.CHARGES, Measure.BROKERAGE, Measure.STT, Measure.DAYS_HELD)
IN_TIME = ("period", "week", "month", "quarter", "year", "financial_year")


def changed(earlier: Asked, new: Query, *, names_a_measure: bool, refers_back: bool) -> Query:
    """It changes what it names, and keeps the rest. After "my worst trade", a figure is of that trade."""
    old = earlier.query
    subject = earlier.subject
    asks_only_a_figure = names_a_measure and not (new.order or new.grouping or new.filter.given)
    if subject and (refers_back or (asks_only_a_figure and (new.measure in OF_ONE_TRADE or not subject.number))):
        old = Query(subject, Measure.TRADE if subject.number else old.measure)
    if new.filter.number:
        old = replace(old, filter=Filter())
    elif new.filter.given:
        old = replace(old, filter=replace(old.filter, number=()))
    wanted = new.filter.over(old.filter)
    if any(getattr(new.filter, name) for name in IN_TIME):
        wanted = replace(wanted, **{name: getattr(new.filter, name) for name in IN_TIME})
    measure = new.measure if names_a_measure else old.measure
    is_one_group = old.grouping and len(getattr(wanted, old.grouping.trait)) == 1
    grouping = new.grouping or (old.grouping if measure.can_be_split and not is_one_group else None)
    if grouping and measure is Measure.TRADE:
        measure = Measure.NET
    order = new.order or old.order if grouping or measure is Measure.TRADE else None
    return Query(wanted, measure, grouping, order, new.most or old.most if order else None)


def turned(said: Text, earlier: Query) -> Query | None:
    """For a follow-up that names nothing new: "and overall?", or "and loss?" after a question about a win."""
    if everything := said.find(f"^{cue('everything')}$"):
        is_of_shares = everything["what"] in ("stocks", "shares")
        return replace(earlier, filter=replace(earlier.filter, symbol=()) if is_of_shares else Filter())
    to_loss, to_gain = said.has(cue("only_a_loss")), said.has(cue("only_a_gain"))
    if not (to_loss or to_gain):
        return None
    for pair in OPPOSITES:
        if earlier.measure in pair:
            return replace(earlier, measure=pair[to_loss])
    if earlier.order and earlier.measure in (Measure.NET, Measure.TRADE):
        return replace(earlier, order=Order.LOWEST if to_loss else Order.HIGHEST)
    if earlier.filter.result:
        return replace(earlier, filter=replace(earlier.filter, result=("lost" if to_loss else "won",)))
    return None
