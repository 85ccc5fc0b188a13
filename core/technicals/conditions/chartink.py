"""What is particular to Chartink's clauses: how to tell one, its lists of shares, and its own indicators."""

from dataclasses import replace

from lark import Token, Tree

from core.technicals.conditions import nodes
from core.technicals.conditions.nodes import Call, Node

PUBLIC_LISTS = {"33489": "F&O shares", "57960": "NIFTY 500", "46553": "NIFTY 200", "33492": "NIFTY 50"}
OWN_FORMS = {"sar": "wilder_sar", "trix": "trix_percent"}
CLOUD = ("ichimoku_span_a", "ichimoku_span_b", "ichimoku_cloud_top", "ichimoku_cloud_bottom")


def is_a_clause(tree: Tree[Token]) -> bool:
    """Whether it has a segment or a quoted formula. Anyone may type "daily", or put a whole condition in quotes."""
    return any(each.data == "segment" or (each.data == "quoted" and each is not tree) for each in tree.iter_subtrees())


def own_form(node: Call, settings_given: int) -> Node:
    """The textbook's indicator, where TradingView's departs from it."""
    if node.name in CLOUD:
        return nodes.earlier(node, 1)
    if node.name == "stoch_rsi" and settings_given < 2:
        return replace(node, numbers=(node.numbers[0], 1.0))
    return replace(node, name=OWN_FORMS.get(node.name, node.name))
