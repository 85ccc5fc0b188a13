"""What a trader wants to know first of an imported history: what it made, what charges took, and what cost most."""

from dataclasses import dataclass

from core.base import formats
from core.habits import wording
from core.journal import habit_report
from core.journal.summary import Journal, Realised
from core.trade_table.groups import Grouping
from core.workspace import Workspace

MOST_COSTS = 3


@dataclass(frozen=True)
class Cost:
    """A habit or, where there are too few of those, an instrument that lost money. `amount` is in rupees."""

    title: str
    amount: float
    evidence: str  # which cites a habit's memory


@dataclass(frozen=True)
class FirstLook:
    realised: Realised
    costs: list[Cost]

    @property
    def headline(self) -> str:
        realised = self.realised
        if realised == Realised():
            return "Nothing has been sold yet, so nothing is realised."
        net, gross, charges = (
            formats.rupees(abs(realised.net)),
            formats.gain(realised.gross),
            formats.rupees(realised.charges),
        )
        share = f", {realised.charges / realised.gross:.0%} of that" if realised.gross > realised.charges > 0 else ""
        dividends = f" Dividends added {formats.rupees(realised.dividends)}." if realised.dividends else ""
        return (
            f"You {'made' if realised.net >= 0 else 'lost'} {net} on what you have sold. "
            f"It was {gross} before charges, which took {charges}{share}.{dividends}"
        )


def first_look(workspace: Workspace, journal: Journal) -> FirstLook:
    """Of the whole book that `journal` was read from."""
    costs = [
        Cost(line.title, line.habit.cost or 0, f"{wording.record(line.habit)} [{line.memory.id}]")
        for line in habit_report.read_habits(workspace, journal.book.name).habits
        if line.habit.is_a_drag
    ]
    for symbol, of in journal.by(Grouping.INSTRUMENT).items():
        if len(costs) < MOST_COSTS and of.net < 0:
            won = f"{round(of.won.mean * of.count)} of your {of.count} trades in it made money"
            evidence = f"{won if of.count > 1 else 'One trade'}, and charges took {formats.rupees(of.charges)}."
            costs.append(Cost(f"Trading {symbol}", -of.net, evidence))
    return FirstLook(journal.realised, sorted(costs[:MOST_COSTS], key=lambda each: -each.amount))
