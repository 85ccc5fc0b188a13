"""Holds a sentence against each kind of rule of discipline. Every word must have a place, or be part of a remark."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from core.base.side import Side
from core.language import rule_checks, rule_words, spelling, words
from core.language.discipline import entries, handling, pacing
from core.language.discipline.vocabulary import FILLER, IDIOMS, NEGATION, NOT, SCOPE, SIDE, SPELLINGS, UP_TO_A_CONDITION
from core.language.discipline.wording import Kind, Wording
from core.language.reading import Draft, Reading
from core.language.rule_words import IF, LONG, SHORT, TODAY
from core.language.words import Sentence
from core.market.instruments import NIFTY
from core.memory.rule_kinds import ON_THE_INDEX, TRADES_IN, Limit
from core.memory.rules import Layer

KINDS = (*pacing.KINDS, *handling.KINDS, *entries.KINDS)
KIND_OF = {limit: kind for kind in KINDS for limit in kind.limits}
_IN_PHRASES = re.findall(r"\b[a-z']{2,}\b(?![(\\{])", " ".join([*IDIOMS, *(kind.phrases for kind in KINDS)]))
KNOWN = "|".join(
    [
        FILLER,
        NEGATION,
        "favour|trailing|tightening|tightened|averaging|doubling",
        *(kind.words for kind in KINDS),
        *_IN_PHRASES,
        *sorted(rule_words.KNOWN),
    ]
)
CLAUSE_END = re.compile(
    r"(?<!\d),|,(?!\d)|[;:!()\n\u2013\u2014]|(?<!\brs)\.(?!\d)| -+ |(?<=\?)"
    r"|\s(?=(?:because|coz|since|kyunki|kyuki|warna|and|so|isliye|but)\b)"
)
DAYS_A_WEEK = 5
IN_DAYS = (Limit.DAYS_OFF, Limit.NOT_BEFORE_RESULTS)

# A clause with one of these may narrow the rule, allow something, or be a second rule.
NARROWS = (
    f"{IF}|{SCOPE}|{TODAY}|vix|only|sirf|allowed|different|separate"
    f"|alag|fair|free|acceptable|appl\\w+|counts?|mean|case"
    "|goes for|can|may|sakta|sakte|must|should|compulsory|mandatory"
    "|chahiye|toh?$|tab|mat|half|halve|reduce|size|intraday"
    r"|^(?:and |but )?(?:no|never|don't|dont|avoid|always|use|keep|take"
    r"|exit|close|book|cut|sell)|\w+n[aei] (?:hai|nahi)"
)
REMARKS = (
    f"{rule_checks.FEELING}|{rule_checks.BECAUSE}|since|is|are|was|it"
    f"|it's|that's|that|they|they're|i|i'm|i've|me|my|hai"
    r"|hain|hota|hoti|tha|kills?|killing|ruins?|costs?|overtrading|revenge"
    r"|tilt|quality|patience|discipline|lesson|gambl\w+"
    r"|lottery|jua|risky|hope|ego|emotions?|mind|head|dimaa?g|reset|calm"
)
PAST = r"cost|lost|burnt|burned|blew|killed|wiped|learnt|learned|hurt|ruined|tha|chuka"
# To say no to a rule itself is to take it back.
REVOKES = (
    f"(?:{NOT}) (?:(?:want|need|have|keep|apply|enforce|set|use|more|a"
    f"|an|any|the|my|this|that|#|₹|%|daily|weekly"
    "|monthly|loss|trade|max|minimum|rr|ratio|inverse|day|days|averaging|widening|earnings|results) )*"
    "(?:limits?|caps?|rule|ban|restriction|cooldown|blackout|break|minimum)"
    f"|(?:limits?|caps?|rule|ban|break|cooldown) (?:(?:of|ki|ka|#|₹|%|ab|koi|zaroorat) )*(?:nahi|nahin|nhi|mat)"
    f"|(?:{NOT}) needs?"
)
CHANGES_A_RULE = "row|consecutive|lagatar|streak|breakeven|wins?|hours?|minutes?|friend|brother|he|she"
# A remark on why, at the end of a clause.
PURPOSE = re.compile(
    r"\b(?:just |only )?(?:to (?:cool|calm|reset|clear my|recover|let (?:me|my)"
    r"|avoid (?:revenge|tilt|overtrading|being|getting|taking)"
    r"|stop (?:revenge|overtrading)|save (?:a|the) trade)|hoping|in the hope"
    r"|out of (?:fear|panic|boredom|hope|greed|impatience)"
    rf"|(?<=just )because)\b{UP_TO_A_CONDITION}|\b(?:darr?|ghabra|ghabrahat"
    rf"|umeed|ummeed|hope|panic|lalach) (?:ke|kar|se|me|mein)\b",
    re.IGNORECASE,
)


@cache
def _spelt_out() -> frozenset[str]:
    """The known words that their pattern spells out in full."""
    return frozenset(word for word in re.findall(r"[a-z']{2,}", KNOWN) if re.fullmatch(KNOWN, word))


def wording_of(text: str, stored: Collection[str]) -> Wording:
    """Known words are never taken for a ticker, and a near miss is taken for one of them."""
    text = spelling.plain(text)
    for phrase, plain in SPELLINGS.items():
        text = re.sub(phrase, plain, text)
    clauses = []
    for part in CLAUSE_END.split(text):
        clause = words.read(part, stored, _spelt_out())
        typed = clause.text.replace("-", " ").split()
        joined = " ".join(word if re.fullmatch(KNOWN, word) else spelling.mended(word, _spelt_out()) for word in typed)
        for idiom, plain in IDIOMS.items():
            joined = words.whole_words(idiom).sub(plain, joined)
        if joined:
            clauses.append(replace(clause, words=tuple(joined.split())))
    return Wording(tuple(clauses))


def _is_a_remark(clause: Sentence, kind: Kind, is_last: bool) -> bool:
    """Whether a clause only comments, as "it always ends badly" does."""
    if not kind.unknown_in(clause) or not clause.has(f"{REMARKS}|{PAST}"):
        return False
    is_told = is_last or clause.has("often|before|twice|times|already|always")  # else it may be the rule's condition
    if is_told and clause.has(PAST) and not clause.has(f"{IF}|{SCOPE}|unless|except|but|only|after"):
        return True
    if clause.has(f"{rule_checks.QUALIFIER}|{NARROWS}|#"):
        return False
    return not [word for word in rule_checks.narrowing(clause) if not re.fullmatch(KNOWN, word)]


def _without_remarks(said: Wording, kind: Kind) -> Wording:
    kept = [each for each in said.clauses if not _is_a_remark(each, kind, is_last=each is said.clauses[-1])]
    rest = Wording(tuple(kept))
    return rest if rest.has(*kind.topic) else said


def _amount(said: Wording, limit: Limit | None) -> Decimal | None:
    """Days are trading days, and "a day" or "a week" counts as one."""
    number = next(iter(said.whole.numbers), None)
    if limit in IN_DAYS:
        if said.has("weeks?|week's|haft[ae]"):
            return (number or 1) * Decimal(DAYS_A_WEEK)
        return number or (Decimal(1) if said.has("day|day's|session|din") else None)
    if limit in TRADES_IN and number is None and said.has(f"a single (?:\\S+ )?(?:{pacing.COUNTED})"):
        return Decimal(1)
    return number if limit is None or limit.takes_amount else None


def _side(said: Wording, limit: Limit | None) -> Side | None:
    """To buy more of a loser is to add to it, on either side."""
    if said.has(SHORT):
        return Side.SHORT
    return Side.LONG if said.has(LONG) or (said.has(SIDE) and limit is not Limit.NO_AVERAGING) else None


def _misfits(said: Wording, kind: Kind, draft: Draft) -> Iterator[str]:
    """Patterns for known words that the draft gets wrong, or has no place for."""
    yield from kind.misfits(said)
    if len(set(said.whole.numbers)) > (draft.amount is not None):
        yield "#"
    if len(said.whole.symbols) > 1 + (draft.limit in ON_THE_INDEX):
        yield "@"
    if said.has(SHORT) and any(not re.fullmatch(SHORT, word) for word in said.whole.found(SIDE)):
        yield SIDE
    yield from (found for clause in said.clauses for found in clause.found(REVOKES))
    yield (
        "too long|how long|long (?:time|enough)|short (?:term|time)"
        "|long term|no rules?|can't (?:never|help|avoid|resist)"
    )
    yield (
        "(?:should|shall|can|do|am) i(?! (?:ever|want))|(?:it's|that's|this is"
        "|it is) not (?!allowed|permitted|ok|okay|an? )\\S+"
    )


@dataclass(frozen=True)
class _Fit:
    """How well a sentence fits one kind."""

    draft: Draft
    is_said: bool
    unknown: tuple[str, ...]
    misfits: tuple[str, ...]


def _fit(whole: Wording, kind: Kind) -> _Fit:
    said = _without_remarks(whole, kind)
    limit = kind.limit_in(said)
    symbols = [symbol for symbol in said.whole.symbols if symbol != NIFTY or kind is not entries.WITH_THE_INDEX]
    layer = Layer.TODAY if said.has(TODAY) else Layer.LONG_TERM
    draft = Draft(limit, _amount(said, limit), next(iter(symbols), None), _side(said, limit), layer)
    is_complete = limit is not None and (
        draft.amount is not None or not limit.takes_amount or limit is Limit.NOT_BEFORE_RESULTS
    )
    unknown = [word for clause in said.clauses for word in kind.unknown_in(clause)]
    misfits = [found for pattern in _misfits(said, kind, draft) for found in said.whole.found(pattern)]
    spelled_out = said.whole.spelled_out
    return _Fit(draft, is_complete and kind.is_said(said), spelled_out(unknown), spelled_out(misfits))


def read_as(limit: Limit, text: str, stored: Collection[str]) -> Reading:
    """For a reader that knows more words, and has named the limit. Code still finds what would narrow or undo it."""
    kind = KIND_OF[limit]
    said = wording_of(PURPOSE.sub("", text), stored)
    fit = _fit(said, kind)
    kept = _without_remarks(said, kind)
    narrowing = [word for clause in kept.clauses for word in rule_checks.narrowing(clause)]
    changes_it = f"{rule_checks.QUALIFIER}|{NARROWS}|{KNOWN}|{PAST}|\\w+ed|[\\d.]+|{CHANGES_A_RULE}"
    lost = [word for word in fit.unknown if word in narrowing or re.fullmatch(changes_it, word)]
    is_ordered = fit.is_said if said.has(*kind.topic) else said.forbids(NEGATION) and not limit.takes_amount
    left_out = (*lost, *fit.misfits)
    return Reading(fit.draft, left_out, is_ordered and not left_out)


def read(text: str, stored: Collection[str]) -> Reading:
    """The one kind that says all that the sentence does or, failing that, the nearest."""
    said = wording_of(PURPOSE.sub("", text), stored)
    fits = [_fit(said, kind) for kind in KINDS if said.has(*kind.topic)]
    if not fits:
        return Reading()
    whole = [each for each in fits if each.is_said and not each.unknown and not each.misfits]
    if len(whole) == 1:
        return Reading(whole[0].draft, is_whole=True)
    nearest = min(fits, key=lambda each: len(each.unknown) + len(each.misfits) + 2 * (not each.is_said))
    return Reading(nearest.draft, tuple(dict.fromkeys(nearest.unknown + nearest.misfits)))
