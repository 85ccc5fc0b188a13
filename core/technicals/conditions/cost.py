"""A limit on the work that one condition can ask for."""

from collections.abc import Iterator

from core.technicals.conditions.errors import LONGEST_PERIOD, MOST_INDICATORS, NotUnderstood
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import Ago, Bars, Call, Node, Series, Unit

MOST_OF_THE_MARKET = 8  # as many tables as Standings keeps
BARS_A_COUNT = 500  # an indicator counts once more for each so many bars of its period

Where = tuple[object, ...]


def _pieces(node: Node, where: Where = ()) -> Iterator[tuple[Node, Where]]:
    """What takes time, with the bars and the series that it is worked out on. Other series share no work."""
    if isinstance(node, Series):
        where = (*where, node)
    elif isinstance(node, Bars):
        where = (*where, node.unit)
    if isinstance(node, Series) or (isinstance(node, Call) and FUNCTIONS[node.name].how is not None):
        yield node, where
    for part in node.parts:
        yield from _pieces(part, where)


def _weight(piece: Node, where: Where) -> int:
    period = max(piece.numbers, default=0) if isinstance(piece, Call) else 0
    return 1 + any(isinstance(each, Unit) for each in where) + int(period // BARS_A_COUNT)


def check(node: Node) -> None:
    """Refuses a condition that would take more than a second or so on one series."""
    if any(isinstance(each, Ago) and each.bars > LONGEST_PERIOD for each in node.walk()):
        raise NotUnderstood.too_far_back()
    if sum(_weight(*each) for each in set(_pieces(node))) > MOST_INDICATORS:
        things = "different indicators, of which those with long periods or weekly bars count as several"
        raise NotUnderstood.too_many(MOST_INDICATORS, things)
    if len({each for each in node.walk() if isinstance(each, Call) and each.is_of_the_market}) > MOST_OF_THE_MARKET:
        raise NotUnderstood.too_many(MOST_OF_THE_MARKET, "different ranks and breadths")
