"""What a reader made of a sentence."""

from dataclasses import asdict, dataclass
from decimal import Decimal

from core.base.side import Side
from core.memory.rule_kinds import Limit
from core.memory.rules import Layer, Rule


@dataclass(frozen=True)
class Draft:
    """A rule as far as it was understood, for the trader to finish in the form."""

    limit: Limit | None = None
    amount: Decimal | None = None
    symbol: str | None = None
    side: Side | None = None
    layer: Layer = Layer.LONG_TERM
    when: str = ""


@dataclass(frozen=True)
class Reading:
    """The rule that a sentence comes closest to, and the words of it which that rule leaves out."""

    draft: Draft = Draft()
    left_out: tuple[str, ...] = ()
    is_whole: bool = False

    @property
    def rule(self) -> Rule | None:
        """The rule, if it says all that the sentence did."""
        return Rule(**asdict(self.draft)) if self.is_whole else None
