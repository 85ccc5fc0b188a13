"""A limit on the work that one condition can ask for."""

from collections.abc import Iterator

from core.technicals.conditions.errors import MOST_INDICATORS, NotUnderstood
from core.technicals.conditions.functions import FUNCTIONS
from core.technicals.conditions.nodes import Bars, Call, Node, Series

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


def check(node: Node) -> None:
    """Refuses a condition that would take more than a second or so on one series."""
    count = 0
    for piece, _ in set(_pieces(node)):
        count += 1 + int(max(piece.numbers, default=0) // BARS_A_COUNT if isinstance(piece, Call) else 0)
    if count > MOST_INDICATORS:
        things = f"different indicators, each counting once more for every {BARS_A_COUNT} bars of its period"
        raise NotUnderstood.too_many(MOST_INDICATORS, things)
    if len({each for each in node.walk() if isinstance(each, Call) and each.is_of_the_market}) > MOST_OF_THE_MARKET:
        raise NotUnderstood.too_many(MOST_OF_THE_MARKET, "different ranks and breadths")
