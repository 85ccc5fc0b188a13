"""A setup's closed trades: the one source of its record on the Desk, its estimate on Memory, and its summary."""

from dataclasses import dataclass
from datetime import date

from core.base.side import Side
from core.memory.similar_index import index_of
from core.memory.similar_rows import Rows, are_in, chosen, counted_once, joined, known
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.regime import BroadRegime


@dataclass(frozen=True)
class SetupOutcomes:
    rows: Rows

    @classmethod
    def of(cls, store: Store, side: Side, setup: Setup, day: date, set_aside: frozenset[int]) -> "SetupOutcomes":
        """Those known by `day`, without the memories that are set aside."""
        return cls(known(joined(index_of(store).of(side, setup)), day, set_aside))

    def as_of(self, day: date) -> "SetupOutcomes":
        return SetupOutcomes(known(self.rows, day, frozenset()))

    def in_market(self, regime: BroadRegime) -> "SetupOutcomes":
        return SetupOutcomes(chosen(self.rows, are_in(self.rows, regime)))

    def in_instrument(self, symbol: str) -> "SetupOutcomes":
        return SetupOutcomes(chosen(self.rows, self.rows["symbol"] == symbol.encode()))

    @property
    def counted(self) -> Rows:
        """Each signal once, and no trade that was an unfair test."""
        return counted_once(chosen(self.rows, ~self.rows["is_set_apart"]))
