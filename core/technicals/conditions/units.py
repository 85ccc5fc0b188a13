"""What a value is measured in. That decides what 5% means beside it, and whose average a bare "20 SMA" is."""

from enum import Enum, auto

from core.technicals.conditions import functions, nodes
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import Call, Node, Number, Operation


class Scale(Enum):
    PRICE = auto()
    DISTANCE = auto()  # between two prices
    PERCENT = auto()
    RATIO = auto()
    OTHER = auto()


AVERAGES = ("sma", "ema", "wma", "dema", "tema", "rma", "hma", "vwma", "linreg")
EXTREMES = ("highest", "lowest")
LIKE_THEIR_INPUT = (*AVERAGES, *EXTREMES, "upper_band", "lower_band", "abs", "round", "greatest", "least")
NAMED = {
    Scale.PRICE: "open high low close hl2 hlc3 supertrend sar wilder_sar upper_donchian lower_donchian"
    " pivot r1 r2 r3 s1 s2 s3",
    Scale.DISTANCE: "range true_range atr stdev momentum",
    Scale.PERCENT: "change gap williams_r cmo aroon_osc trix_percent",
    Scale.RATIO: "percent_b cmf",
}
BY_NAME = {name: scale for scale, names in NAMED.items() for name in names.split()}
BY_NAME |= {name: Scale.PRICE for name in FUNCTIONS if name.startswith(("ha_", "ichimoku_"))}
BY_NAME |= {name: Scale.PERCENT for name, function in FUNCTIONS.items() if function.bounds == functions.PERCENT}


def _is_times_100(node: Node) -> bool:
    return isinstance(node, Operation) and node.sign == "*" and Number((), 100) in node.parts


def _of_a_sum(node: Operation) -> Scale:
    scales = [of(part) for part in node.parts if not isinstance(part, Number)]
    if node.sign == "/" and not isinstance(node.parts[1], Number):
        return Scale.PERCENT if _is_times_100(node.parts[0]) else Scale.RATIO
    if _is_times_100(node) and scales == [Scale.RATIO]:
        return Scale.PERCENT
    if node.sign == "-" and scales == [Scale.PRICE, Scale.PRICE]:
        return Scale.DISTANCE
    return scales[0] if len(scales) == 1 or (scales and node.sign in "+-") else Scale.OTHER


def of(node: Node) -> Scale:
    node = nodes.unwrapped(node)
    if isinstance(node, Operation):
        return _of_a_sum(node)
    if not isinstance(node, Call):
        return Scale.OTHER
    if node.name in ("sum", "stdev", "momentum") and of(node.parts[0]) is Scale.PERCENT:
        return Scale.PERCENT
    return of(node.parts[0]) if node.name in LIKE_THEIR_INPUT else BY_NAME.get(node.name, Scale.OTHER)


def is_a_size(node: Node) -> bool:
    """Whether "5% above" it has one meaning: it is never negative, and is not a percentage itself."""
    node = nodes.unwrapped(node)
    if isinstance(node, Number):
        return node.value > 0
    if isinstance(node, Call) and node.name in LIKE_THEIR_INPUT:
        return is_a_size(node.parts[0])
    if isinstance(node, Call) and FUNCTIONS[node.name].bounds == functions.NOT_NEGATIVE:
        return True
    return of(node) is Scale.PRICE
