"""What a question or an event report is about."""

import calendar
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from core.base.side import Side
from core.language import rule_words, words
from core.language.words import Sentence
from core.memory.event_reports import EventType
from core.technicals.regime import Mood, RegimePart, Trend, Volatility
from core.technicals.setups import BUILT_IN_NAMES
from core.trade_table.query import Filter

REGIMES: dict[RegimePart, str] = {
    Volatility.HIGH: "(high|higher) (volatility|vol|vix)|volatile|wild",
    Volatility.LOW: "(low|lower) (volatility|vol|vix)|calm|quiet",
    Volatility.NORMAL: "normal (volatility|vol)",
    Trend.UP: "uptrends?|up trends?|bull markets?|rising markets?|tezi",
    Trend.DOWN: "downtrends?|down trends?|bear markets?|falling markets?|mandi",
    Trend.SIDEWAYS: "sideways|ranging|choppy",
    Mood.BULLISH: "bullish",
    Mood.BEARISH: "bearish",
}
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
ASKS = r"\?|why|how|what|which|when|kyun|kyon|kaise|kaisa|kya|kitna"
LOOKS_BACK = (
    "^(show|list|find|give|tell|compare|count|did|do|does|have|has|was|were|any)|dikhao|dikha|batao"
    "|(my|mere|meri) (\\S+ )?(trades|record|history|notes)|(trades|days|times) (where|when|after|jab)|did i|have i"
)
WANTS_ADVICE = r"(i am|i'm|im|holding) (long|short)|(long|short) (hu|hun|hoon)|should i|what now|what to do|kya karu\S*"
MONTHS = {
    name.lower(): at for names in (calendar.month_name, calendar.month_abbr) for at, name in enumerate(names) if name
}


@dataclass(frozen=True)
class Happening:
    type: EventType
    symbols: tuple[str, ...]
    direction: int
    side: Side | None  # the trader's position


def _months(first: int, count: int) -> tuple[date, date]:
    """`first` counts months from the year 0."""
    start, after = (date(month // 12, month % 12 + 1, 1) for month in (first, first + count))
    return start, after - timedelta(days=1)


def _period(said: Sentence, today: date) -> tuple[date, date] | None:
    now = today.year * 12 + today.month - 1
    last = "last|previous|past|pichle|pichhle|pichli"
    counts = [int(each) for each in said.numbers if 1 <= each <= 400]
    for unit, days in (("days?", 1), ("weeks?", 7), ("months?", 30), ("years?", 365)):
        if counts and said.has(f"({last}) # {unit}"):
            return today - timedelta(min(days * counts[0], 36_500)), today
    for unit, size in (("month|mahine|mahina", 1), ("quarter|timahi", 3), ("year|saal", 12)):
        for which, back in ((last, 1), ("this|is|iss", 0)):
            if said.has(f"({which}) ({unit})"):
                return _months((now // size - back) * size, size)
    if said.has(f"({last}|this|is) (week|hafte)"):
        monday = today - timedelta(today.weekday() + 7 * said.has(last))
        return monday, monday + timedelta(6)
    year = next((int(each) for each in said.numbers if 1990 <= each <= today.year), None)
    if month := next(
        (at for name, at in MONTHS.items() if said.has(f"(in|during|last) {name}|{name} (#|me|mein)")), None
    ):
        return _months((year or today.year - (month > today.month)) * 12 + month - 1, 1)
    return _months(year * 12, 12) if year else None


def _read(text: str, stored: Collection[str]) -> Sentence:
    return words.read(text, stored, rule_words.KNOWN)


def scope_of(text: str, stored: Collection[str], tags: Collection[str], setups: Collection[str], today: date) -> Filter:
    """`setups` are the names that the trader's trades may have."""
    own = [
        name
        for name in setups
        if name not in BUILT_IN_NAMES and re.search(rf"(?<!\w){re.escape(name)}s?(?!\w)", text, re.IGNORECASE)
    ]
    named = max(own, key=len, default=None)
    text = re.sub(re.escape(named), "", text, flags=re.IGNORECASE) if named else text
    said = _read(text, stored)
    sides = [side for side in Side if said.has(f"{side}s?|{side}ing") and not said.has(f"how {side}")]
    parts = [part for part, pattern in REGIMES.items() if said.has(pattern)]
    return Filter(
        symbol=next(iter(said.symbols), None),
        side=sides[0] if len(sides) == 1 else None,
        setup=named
        or next(
            (setup for setup in BUILT_IN_NAMES if said.has(f"{setup}s?") and not said.has(f"(up|down) {setup}s?")), None
        ),
        trend=next((part for part in parts if isinstance(part, Trend)), None),
        volatility=next((part for part in parts if isinstance(part, Volatility)), None),
        mood=next((part for part in parts if isinstance(part, Mood)), None),
        tag=next((tag for tag in tags if f" {tag} " in f" {said.text} "), None),
        period=_period(said, today),
    )


def follows_on(text: str) -> bool:
    return text.lower().startswith(("and ", "what about ", "how about ", "aur "))


def is_about_results(text: str) -> bool:
    topics = (
        "do|doing|did|off|lose|losing|lost|loss|losses|win|winning|profit|p&l|pnl|trades?|trading|charges|mistakes?"
    )
    return _read(text, ()).has(
        f"{topics}|best|worst|perform|performance|money|wrong|nuksan|nuksaan|kamaya|kaisa|record"
    )


def type_of(text: str) -> EventType:
    said = _read(text, ())
    return next((kind for kind, pattern in EVENT_WORDS.items() if said.has(pattern)), EventType.OTHER)


def _way(clause: str, stored: Collection[str]) -> int:
    said = _read(clause, stored)
    signed = re.search(r"(?<!\w)([-+\u2212])\d", clause)
    return said.has(UP) - said.has(DOWN) or (0 if signed is None else 1 if signed[1] == "+" else -1)


def not_understood(text: str, scope: Filter) -> list[str]:
    """What the question seems to be narrowed to, and was not."""
    narrowed = re.findall(
        r"\b(?:in|on|with|during|for) (?:the |my )?((?:last \d+ )?[\w&-]+)|\b(yesterday|today)\b", text, re.IGNORECASE
    )
    # No filter knows what the price did.
    moves = re.findall(r"\b(?:where|when|after|jab) ([^,.?]+)", text, re.IGNORECASE)
    moves = [clause for clause in moves if _read(clause, ()).has(f"{UP}|{DOWN}|gap\\S*") and not scope.trend]
    if moves or scope != Filter():
        return moves
    return [
        words
        for pair in narrowed
        if (words := "".join(pair)).lower() not in ("general", "total", "all", "trades", "trading", "average")
    ]


def happening(text: str, stored: Collection[str]) -> Happening:
    said = _read(text, stored)
    sides = [side for side in Side if said.has(f"(i am|i'm|im|holding) {side}|{side} (hu|hun|hoon)")]
    sides = sides or [side for side in Side if said.has(side) and not said.has(f"{side} (weekend|term)")]
    # "Crude up, Nifty down": the clause that names the instrument, or a gap, speaks first.
    clauses = sorted(
        re.split(r"[,;]|\.\s|\b(?:and|but|aur)\b", text), key=lambda each: not _read(each, stored).has("@|gap\\S*")
    )
    ways = (_way(each, stored) for each in clauses)
    return Happening(type_of(text), said.symbols, next(filter(None, ways), 0), sides[0] if len(sides) == 1 else None)


def is_question(text: str) -> bool:
    """Whether it asks about the past, with or without a question mark, and not what to do now."""
    said = _read(text, ())
    return (said.has(ASKS) or said.has(LOOKS_BACK)) and not said.has(WANTS_ADVICE)


def is_report(text: str, stored: Collection[str]) -> bool:
    """News of something that has happened, as against a question about the past."""
    event = happening(text, stored)
    has_a_cause = event.type is not EventType.OTHER or _read(text, stored).has("gap|gapped|gaps|gap-down|gap-up")
    return bool(event.direction) and has_a_cause and not is_question(text)
