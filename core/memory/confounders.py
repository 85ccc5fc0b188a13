"""What, known before a trade was entered, makes its result a poor test of its setup.

Nothing that happened during the trade may count: setting outcomes aside for that would bias the rest.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.market.event_dates import Event

PLAIN_BAND, THRESHOLD = 0.2, 0.7  # in R
MAJOR, MINOR = 0.6, 0.3
OFF_PLAN_TAGS = {"fomo", "revenge", "tilt", "tip", "news", "impulse", "experiment", "test", "off-plan", "hedge"}


@dataclass(frozen=True)
class Confounder:
    text: str
    widens: float


def found(events: Iterable[Event], tags: Iterable[str], faults: Iterable[str]) -> tuple[Confounder, ...]:
    """`events` are those of the trader's list within the planned holding time. An instrument's own weigh most."""
    return (
        *(Confounder(f"{event} was scheduled", MAJOR if event.symbol else MINOR) for event in events if event.id),
        *(Confounder(f"you tagged it {tag} when ordering", MAJOR) for tag in tags if tag in OFF_PLAN_TAGS),
        *(Confounder(fault, MAJOR) for fault in faults),
    )


def holds_back(confounders: Sequence[Confounder]) -> bool:
    """Whether too much of the result, either way, may be owed to something other than the setup."""
    return PLAIN_BAND + sum(each.widens for each in confounders) > THRESHOLD


def in_words(confounders: Sequence[Confounder]) -> str:
    if not confounders:
        return ""
    why = " and ".join(each.text for each in confounders[:4])
    if holds_back(confounders):
        return f"Left out of the setup's record, because {why}. It counts in your P&L and your habits."
    return f"It is a weaker test of the setup, because {why}. It still counts as evidence."
