"""What conditions compare, and where on a chart each value belongs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.market.candles import COLUMNS
from core.technicals.conditions import Condition, nodes, units, writing
from core.technicals.conditions.evaluation import Evaluator
from core.technicals.conditions.nodes import COMPARISONS, Ago, Bars, Call, Node, Operation, Series

PRICES, VOLUME = "", "Volume"  # the panes that a chart has anyway
NEAR = 4  # times the close; a value further off, such as 2% of it, is a size and no price


@dataclass(frozen=True)
class Plot:
    formula: str
    name: str
    pane: str
    guides: tuple[float, ...] = ()  # the numbers that it is compared with


def _comparisons(node: Node) -> Iterator[tuple[Node, ...]]:
    """The two sides of each, on the bars and the series of whatever encloses it."""
    if isinstance(node, Operation) and node.sign in COMPARISONS:
        yield node.parts
    for part in node.parts:
        for sides in _comparisons(part):
            if isinstance(node, Bars | Series):
                yield tuple(replace(node, parts=(side,)) if nodes.terms(side) else side for side in sides)
            else:
                yield sides


def _is_on_the_candles(node: Node) -> bool:
    """Such as yesterday's high, which needs no line."""
    node = node.parts[0] if isinstance(node, Ago) else node
    return isinstance(node, Call) and node.name in COLUMNS


def _is_a_volume(node: Node) -> bool:
    if isinstance(node, Operation):
        values = [part for part in node.parts if nodes.terms(part)]
        return len(values) == 1 and _is_a_volume(values[0])
    if isinstance(node, Ago) or (isinstance(node, Call) and node.name in units.LIKE_THEIR_INPUT):
        return _is_a_volume(node.parts[0])
    return isinstance(node, Call) and node.name == "volume"


def _is_a_price(value: Node, evaluator: Evaluator) -> bool:
    if not any(units.of(term) is units.Scale.PRICE for term in nodes.terms(value)):
        return False
    if any(isinstance(term, Series) for term in nodes.terms(value)) or units.of(value) is units.Scale.PERCENT:
        return False
    ratios = evaluator.values(value) / evaluator.values(nodes.CLOSE)
    known = ratios[np.isfinite(ratios)]
    return bool(1 / NEAR < np.median(known) < NEAR) if len(known) else units.of(value) is units.Scale.PRICE


def plots_of(read: Sequence[Condition], evaluator: Evaluator) -> list[Plot]:
    """`read` are conditions and plain values. Values that are compared with each other share a pane."""
    compared = [sides for condition in read for sides in _comparisons(condition.node)]
    compared += [(condition.node,) for condition in read if not condition.node.is_yes_or_no]
    plots: dict[Node, Plot] = {}
    for sides in compared:
        values = [side for side in sides if nodes.terms(side)]
        numbers = [float(evaluator.values(side)[-1]) for side in sides if side not in values]
        if all(_is_a_price(value, evaluator) for value in values):
            pane = PRICES
        elif all(map(_is_a_volume, values)):
            pane = VOLUME
        else:
            shared = (plots[value].pane for value in values if value in plots)
            pane = next((name for name in shared if name not in (PRICES, VOLUME)), writing.text_of(values[0]))
        for value in values:
            if pane in (PRICES, VOLUME) and _is_on_the_candles(value):
                continue
            name = writing.words_of(value).removeprefix("the ")
            plot = plots.get(value, Plot(writing.text_of(value), name, pane))
            plots[value] = replace(plot, guides=(*plot.guides, *filter(np.isfinite, numbers)))
    return list(plots.values())
