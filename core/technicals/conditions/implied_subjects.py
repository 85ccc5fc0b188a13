"""What the second half of a comparison is about, where a trader says it only in the first."""

from dataclasses import replace

from core.market.instruments import BANKNIFTY, NIFTY, VIX
from core.technicals.conditions import nodes, units
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import Ago, Bars, Call, Node, Number, Operation, Series
from core.technicals.conditions.units import Scale

INDICES = (NIFTY, BANKNIFTY, VIX)
# The lines of one indicator share their settings.
FAMILIES = ("macd", "stoch_k stoch_d", "fast_", "plus_di minus_di", "aroon_", "wavetrend", "ichimoku_")


def _family(node: Call) -> str:
    return next((each for each in FAMILIES if node.name.startswith(tuple(each.split()))), node.name)


def _series_of(term: Node) -> str | None:
    return next((each.symbol for each in term.walk() if isinstance(each, Series)), None)


def _without_series(term: Node) -> Node:
    if isinstance(term, Series):
        return term.parts[0]
    return replace(term, parts=tuple(map(_without_series, term.parts)))


def _with_core(term: Node, core: Node) -> Node:
    """With its offset, bar length and series put around another value."""
    return replace(term, parts=(_with_core(term.parts[0], core),)) if isinstance(term, Ago | Bars | Series) else core


def of_one_series(sides: list[Node]) -> list[Node]:
    """In "nifty close > close[1]" both closes are Nifty's.

    One value of two series, as in "nifty rsi < rsi", compares the series. So does a share's value that comes first,
    unless that would set its price against an index's level.
    """
    terms = [term for side in sides for term in nodes.terms(side)]
    named = [term for term in terms if _series_of(term)]
    bare = [term for term in terms if not _series_of(term)]
    symbols = {_series_of(term) for term in named}
    if len(symbols) != 1 or not bare or set(map(_without_series, named)) & set(bare):
        return sides
    symbol = symbols.pop()
    assert symbol
    are_levels = len(terms) == 2 and all(units.of(side) is Scale.PRICE for side in sides)
    if not (_is_prefixed(terms[0]) or (symbol in INDICES and are_levels)):
        return sides

    def of_that_series(term: Node) -> Node:
        is_market_wide = isinstance(core := nodes.unwrapped(term), Call) and core.is_of_the_market
        return term if _series_of(term) or is_market_wide else Series((term,), symbol)

    return [nodes.with_terms(side, of_that_series) for side in sides]


def _is_prefixed(term: Node) -> bool:
    """Whether it is written with another series' name in front."""
    return isinstance(term, Series) or (isinstance(term, Ago | Bars) and _is_prefixed(term.parts[0]))


def longer_bars_of(node: Node) -> Bars | None:
    """The weekly or monthly value that it is, in this or another series."""
    if isinstance(node, Series):
        return longer_bars_of(node.parts[0])
    return node if isinstance(node, Bars) else None


def is_an_echo(left: Node, right: Node) -> bool:
    """Whether a weekly value is set against a daily form of its own past, or of its indicator's other line."""
    terms = nodes.terms(right)
    if not longer_bars_of(left) or len(terms) != 1 or right.has_longer_bars:
        return False
    first, second = nodes.unwrapped(left), nodes.unwrapped(terms[0])
    if first == second:
        return isinstance(_without_series(terms[0]), Ago)
    return (
        isinstance(first, Call) and isinstance(second, Call) and first.name != second.name and _are_lines(first, second)
    )


def _are_lines(one: Call, other: Call) -> bool:
    return _family(one) == _family(other)


def on_the_same_bars(left: Node, right: Node) -> Node:
    bars = longer_bars_of(left)
    if bars is None or right.has_longer_bars:
        return right
    return nodes.with_terms(right, lambda term: Bars((term,), bars.unit))


def so_many_days_earlier(node: Node) -> Node:
    """In "200 DMA > 200 DMA 1 month ago" the second is still the daily average, and not one of 200 months."""
    match node:
        case Bars(parts=(Ago(parts=(Call() as indicator,), bars=bars),), unit=unit) if indicator.numbers:
            return nodes.earlier(indicator, bars * nodes.TRADING_DAYS[unit])
    return node


def with_the_same_settings(left: Node, right: Node) -> Node:
    """In "macd(8, 21, 5) > signal" the signal is that MACD's. `right` is one name, given without any setting."""
    first = nodes.unwrapped(left)

    def alike(term: Node) -> Node:
        second = nodes.unwrapped(term)
        if isinstance(term, Call) and isinstance(first, Call) and first.name == term.name and left is first:
            return term  # as in rsi(2) > rsi
        if isinstance(first, Call) and isinstance(second, Call) and second.numbers and _are_lines(first, second):
            return _with_core(term, replace(first, name=second.name))
        return term

    return nodes.with_terms(right, alike)


def of_the_same_value(left: Node, right: Node) -> Node:
    """In "volume > 20 SMA" the average is the volume's. `right` is one name, given without an input."""
    value = nodes.unwrapped(left)
    while isinstance(value, Call) and value.name in units.AVERAGES:
        value = value.parts[0]
    if not isinstance(value, Call) or units.of(value) is Scale.PRICE or FUNCTIONS[value.name].inputs > 1:
        return right
    if units.of(value) is Scale.DISTANCE and _is_a_small_part(right):
        return right  # as in atr > 0.02 * sma(20)

    def of_that_value(term: Node) -> Node:
        core = nodes.unwrapped(term)
        if isinstance(core, Call) and core.name in (*units.AVERAGES, *units.EXTREMES):
            return _with_core(term, replace(core, parts=(value,)))
        return term

    return nodes.with_terms(right, of_that_value)


def _is_a_small_part(node: Node) -> bool:
    if not isinstance(node, Operation):
        return False
    return node.sign != "*" or any(isinstance(part, Number) and part.value < 0.25 for part in node.parts)


def counted_in_longer_bars(node: Call) -> Node:
    """ "sma(weekly close, 20)" is of 20 weeks, since a week's close on each of 20 days is only the daily close."""
    terms = [term for part in node.parts for term in nodes.terms(part)]
    lengths = {term.unit if isinstance(term, Bars) else None for term in terms}
    if not node.numbers or len(lengths) != 1 or (unit := lengths.pop()) is None:
        return node
    parts = tuple(nodes.with_terms(part, lambda term: term.parts[0]) for part in node.parts)
    return Bars((replace(node, parts=parts),), unit)
