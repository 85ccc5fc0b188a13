"""A condition's numbers after a split: prices fall, volumes rise, and an RSI or a percentage stays as it is."""

import math
from dataclasses import replace

import numpy as np

from core.market.candles import Candles
from core.technicals.conditions import COMPARISONS, Condition, Evaluator, Market
from core.technicals.conditions.nodes import Call, Node, Number, Operation, Series

OF_LIKE_THINGS = (*COMPARISONS, "+", "-")
DIGITS = 6


def _is_a_number(node: Node) -> bool:
    return all(isinstance(each, Number | Operation) for each in node.walk())


def _times(node: Node, factor: float) -> Node:
    if isinstance(node, Number):
        return replace(node, value=float(f"{node.value * factor:.{DIGITS}g}"))
    return Operation((node, Number((), float(f"{factor:.{DIGITS}g}"))), "*")


def after_split(condition: Condition, ratio: float, symbol: str, candles: Candles, market: Market) -> Condition:
    """`ratio` divides the prices of `symbol`. A number moves as does the value that it is set against."""
    before = Evaluator(candles, market)
    after = Evaluator(replace(candles.scaled(1 / 2), volume=candles.volume * 2), market)

    def factor_of(value: Node) -> float:
        """Found by halving the prices, so no list has to say which indicators are in rupees."""
        if isinstance(value, Series) and value.symbol == symbol:
            return factor_of(value.parts[0])
        sizes = [float(np.nansum(np.abs(each.values(value)))) for each in (before, after)]
        return (
            float(ratio ** round(math.log2(sizes[1] / sizes[0]))) if all(0 < each < math.inf for each in sizes) else 1
        )

    def rescaled(node: Node) -> Node:
        if isinstance(node, Series) and node.symbol != symbol:
            return node
        parts = tuple(map(rescaled, node.parts))
        is_a_choice = isinstance(node, Call) and node.name in ("greatest", "least")
        if is_a_choice or (isinstance(node, Operation) and node.sign in OF_LIKE_THINGS):
            value = next((part for part in node.parts if not _is_a_number(part)), None)
            if value and (factor := factor_of(_without_offsets(value))) != 1:
                parts = tuple(_times(part, factor) if _is_a_number(part) else part for part in parts)
        return replace(node, parts=parts)

    return Condition(rescaled(condition.node))


def _without_offsets(node: Node) -> Node:
    """`close - 50` is in the units of `close`."""
    if not isinstance(node, Operation) or _is_a_number(node):
        return node
    if node.sign in ("+", "-"):
        return _without_offsets(next(part for part in node.parts if not _is_a_number(part)))
    return replace(node, parts=tuple(map(_without_offsets, node.parts)))
