"""What an event report is about, and whether a sentence is one."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from core.base.side import Side
from core.language.rules.grammar import as_typed
from core.memory.event_reports import EventType

EVENT_WORDS = {
    EventType.RATES: "rbi|repo|mpc|hike|hikes|hiked|rate cut|rates|monetary",
    EventType.RESULTS: "results?|earnings|guidance|profit warning",
    EventType.BUDGET: "budget",
    EventType.ELECTION: "elections?|exit polls?|chunav",
    EventType.GLOBAL: "fed|war|tariffs?|crude|oil|global|china|wall street|pandemic|attack",
    EventType.REGULATION: "sebi|probe|raid|fraud|penalty|court",
}
DOWN = "down|gap-down|fell|falls?|falling|crash|crashed|tanked|dropped|plunged|gira|gir|neeche|niche|toota"
UP = "up|gap-up|rose|rallied|rally|jumped|surged|soared|upar|chadha|bhaga"
HAPPENED = (
    "fell|crashed|tanked|dropped|plunged|gira|toota|rose|rallied|jumped|surged|soared|chadha|bhaga|gapped|doubled"
    "|announced|hiked|beat|missed|reported|resigned|delisted|defaulted|raided|(was|were|went) (up|down|weak|strong)"
)
# A move in one of these is not the share's own.
NOT_THE_PRICE = re.compile(
    r"\b(?:profits?|pat|revenues?|sales|margins?|ebitda|income|guidance|orders|npas?|debt|inflation|yields?|rates?"
    r"|crude|oil|rupee|dollar|vix|volumes?)\s+(?:(?:is|are|was|were|went|has|have|shot)\s+)?"
    rf"(?:(?:{UP}|{DOWN})\b|[-+\u2212]\d)",
    re.IGNORECASE,
)
POSITION = {
    Side.LONG: "(i am|i'm|am|are|still|holding|my) long|long (hu|hun|hoon|position)"
    "|i (own|hold|bought)(?! (a )?(short|puts?))|(i am|i'm) holding(?! (a )?(short|puts?))|mere paas",
    Side.SHORT: "(i am|i'm|am|are|still|holding|my|hold a|holding a) short|short (hu|hun|hoon|position)"
    "|i (have )?shorted",
}
ASKS = r"\?|why|how|what|which|when|kyun|kyon|kaise|kaisa|kya|kitna"
LOOKS_BACK = (
    "^(show|list|find|give|tell|compare|count|did|do|does|have|has|was|were|any)|dikhao|dikha|batao"
    "|(my|mere|meri) (\\S+ )?(trades|record|history|notes)|(trades|days|times) (where|when|after|jab)|did i|have i"
)
WANTS_ADVICE = r"(i am|i'm|holding) (long|short)|(long|short) (hu|hun|hoon)|should i|what now|what to do|kya karu\S*"


@dataclass(frozen=True)
class Happening:
    type: EventType
    symbols: tuple[str, ...]
    direction: int
    side: Side | None  # the trader's position, if they say it


def type_of(text: str) -> EventType:
    said = as_typed(text, ())
    return next((kind for kind, pattern in EVENT_WORDS.items() if said.has(pattern)), EventType.OTHER)


def _way(clause: str, stored: Collection[str]) -> int:
    said = as_typed(clause, stored)
    signed = re.search(r"(?<!\w)([-+\u2212])\d", clause)
    return said.has(UP) - said.has(DOWN) or (0 if signed is None else 1 if signed[1] == "+" else -1)


def happening(text: str, stored: Collection[str]) -> Happening:
    said = as_typed(text, stored)
    parts = re.split(r"[,;]|\.\s|\b(?:and|but|aur|lekin|yet)\b", NOT_THE_PRICE.sub(" ", text))
    sides = [
        side
        for side in Side
        if said.has(POSITION[side])
        or any(as_typed(part, stored).has(f"^(@ )?{side}( in| on)?( #.*| @)?$") for part in parts)
    ]
    # "Crude up, Nifty down": the clause that names the instrument, or a gap, speaks first.
    clauses = sorted(parts, key=lambda part: not as_typed(part, stored).has("@|stock|shares?|price|gap\\S*"))
    ways = (_way(each, stored) for each in clauses)
    return Happening(type_of(text), said.symbols, next(filter(None, ways), 0), sides[0] if len(sides) == 1 else None)


def is_question(text: str) -> bool:
    """Whether it asks about the past, with or without a question mark, and not what to do now."""
    said = as_typed(text, ())
    return (said.has(ASKS) or said.has(LOOKS_BACK)) and not said.has(WANTS_ADVICE)


def is_report(text: str, stored: Collection[str]) -> bool:
    """News of something that has happened, as against a question about the past."""
    event = happening(text, stored)
    has_a_cause = event.type is not EventType.OTHER or as_typed(text, stored).has("gap|gapped|gaps|gap-down|gap-up")
    return bool(event.direction) and (has_a_cause or event.side is not None) and not is_question(text)


def tells_news(text: str, stored: Collection[str]) -> bool:
    """Whether it says what a share or the market did, which an earlier day could not know."""
    said = as_typed(text, stored)
    return said.has(HAPPENED) and (said.has("@|markets?") or type_of(text) is not EventType.OTHER)
