"""Which trades a question or a page is about."""

from dataclasses import dataclass, fields, replace
from datetime import date

import numpy as np

from core.market.candles import Mask
from core.trade_table import at_entry
from core.trade_table.table import TradeTable

ABSENT = ""  # in a filter: the trades that have no setup, no tag or no known regime
Values = tuple[str, ...]


@dataclass(frozen=True)
class Filter:
    """A trade must have one of the values of every field that is given. `TradeTable.trait` says what they are."""

    symbol: Values = ()
    side: Values = ()
    setup: Values = ()  # by name, which covers every version
    trend: Values = ()
    volatility: Values = ()
    mood: Values = ()
    tag: Values = ()
    weekday: Values = ()
    month: Values = ()
    year: Values = ()
    financial_year: Values = ()
    exit: Values = ()
    result: Values = ()
    product: Values = ()
    after: Values = ()
    without: tuple[tuple[str, str], ...] = ()  # pairs of a field and a value, of which a trade may have none
    period: tuple[date, date] | None = None  # the first and last day on which it may have closed
    last: int | None = None  # only so many, the latest to close, of those that match
    week: Values = ()  # by its Monday
    quarter: Values = ()
    duration: Values = ()
    account: Values = ()
    number: tuple[int, ...] = ()  # only the positions that have a trade with one of these
    when: str = ""  # a condition that held at the last close before its entry

    @property
    def given(self) -> dict[str, object]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name))}

    @property
    def traits(self) -> dict[str, Values]:
        """The given fields that list values."""
        return {name: getattr(self, name) for name in TRAITS if getattr(self, name)}

    def over(self, earlier: "Filter") -> "Filter":
        """With the earlier filter's fields wherever this one gives none, and none that this one contradicts."""
        kept = {
            name: tuple(value for value in values if (name, value) not in self.without)
            for name, values in earlier.traits.items()
        }
        still_out = [(name, value) for name, value in earlier.without if not getattr(self, name)]
        without = tuple(dict.fromkeys([*still_out, *self.without]))
        return replace(earlier, **(kept | self.given | {"without": without}))  # type: ignore[arg-type]

    def matches(self, table: TradeTable) -> Mask:
        """One for each of the table's rows. `last` is left to the query, which knows which trades count."""
        is_match = np.ones(len(table.rows), bool)
        for name, values in self.traits.items():
            is_match &= _has(table, name, values)
        for name, value in self.without:
            is_match &= ~_has(table, name, (value,))
        if self.period:
            first, last = map(np.datetime64, self.period)
            closed_on = table.rows["exit_date"].to_numpy()
            is_match &= (closed_on >= first) & (closed_on <= last)
        if self.number:
            is_match &= table.rows.index.isin(table.lots["position"][table.lots.index.isin(self.number)])
        if self.when:
            is_match &= at_entry.held(table, self.when) == 1
        return is_match


TRAITS = tuple(each.name for each in fields(Filter) if each.type == Values)


def _has(table: TradeTable, name: str, values: Values) -> Mask:
    if name != "tag":
        return np.asarray(table.trait(name).isin(values))
    ids, tags = table.rows.index, table.tags
    has_one: Mask = ids.isin(tags.index[tags.isin(values)])
    return has_one | ~ids.isin(tags.index) if ABSENT in values else has_one
