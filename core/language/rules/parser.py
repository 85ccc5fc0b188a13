"""Holds a sentence against each kind of rule. Every word must have a place in it, or be part of a remark."""

import re
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace
from decimal import Decimal

from core.base.errors import Refusal
from core.base.side import Side
from core.language import words
from core.language.rules import pacing, remarks
from core.language.rules.grammar import CAPS, GRAMMARS, KIND_OF, Grammar
from core.language.rules.wording import Kind, Wording
from core.language.vocabulary import BUY, LONG, NEGATION, NOT, SHORT, SIDE, TODAY, WEEKS
from core.market.instruments import NIFTY
from core.memory.rule_kinds import DAYS, ON_THE_INDEX, TRADES_IN, Limit
from core.memory.rules import Layer, Rule
from core.technicals import conditions

DAYS_A_WEEK = 5
# To say no to a rule itself is to take it back.
REVOKES = (
    f"(?:{NOT}) (?:(?:want|need|have|keep|apply|enforce|set|use|more|a|an|any|the|my|this|that|#|₹|%|daily|weekly"
    "|monthly|loss|trade|max|minimum|rr|ratio|inverse|day|days|averaging|widening|earnings|results) )*"
    "(?:limits?|caps?|rule|ban|restriction|cooldown|blackout|break|minimum)"
    "|(?:limits?|caps?|rule|ban|break|cooldown) (?:(?:of|ki|ka|#|₹|%|ab|koi|zaroorat) )*(?:nahi|mat)"
    f"|(?:{NOT}) needs?"
)
NOT_AN_ORDER = (
    "too long|how long|long (?:time|enough)|short (?:term|time)|long term|no rules?|can't (?:never|help|avoid|resist)"
    "|(?:should|shall|can|do|am) i(?! (?:ever|want))"
    "|(?:it's|that's|this is|it is) not (?!allowed|permitted|ok|okay|an? )\\S+"
)
# Whoever reads a rule of discipline may pass over none of these.
CHANGES_DISCIPLINE = (
    rf"{remarks.TURNS_ON}|{remarks.ANOTHER_ORDER}|{remarks.PAST}|\w+ed|[\d.]+"
    "|row|consecutive|lagatar|streak|breakeven|wins?|hours?|minutes?|friend|brother|he|she"
)
SIDE_WORDS = {Side.LONG: rf"{LONG}|{BUY}|bullish|kharid\w*", Side.SHORT: rf"{SHORT}|bearish|sell\w*|bech\w*"}
ACTS = {
    Side.LONG: r"longs?( trades?| positions?)?|go(ing)? long|buy(s|ing)?",
    Side.SHORT: r"shorts?( trades?| positions?)?|go(ing)? short|shorting|short sell(ing)?",
    None: r"trad(e|es|ing)|entries|entry|enter|positions?",
}
NEVER = r"(never|no|do not|don['\N{RIGHT SINGLE QUOTATION MARK}]?t|won't|will not|avoid)"
BEFORE_THE_ACT = r"(take |taking |open )?(a |any )?(new |fresh )?"
# What comes before a condition. {act} is one of ACTS.
OPENINGS = {
    rf"only {BEFORE_THE_ACT}({{act}}) (when|if|while)": Limit.ONLY_WHEN,
    rf"{BEFORE_THE_ACT}({{act}}) only (when|if|while)": Limit.ONLY_WHEN,
    rf"{NEVER} {BEFORE_THE_ACT}({{act}}) unless": Limit.ONLY_WHEN,
    rf"{NEVER} {BEFORE_THE_ACT}({{act}}) (when|if|while)": Limit.NEVER_WHEN,
}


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
    is_ordered: bool = False  # whether the sentence orders that rule, apart from those words

    @property
    def is_whole(self) -> bool:
        return self.is_ordered and not self.left_out

    @property
    def rule(self) -> Rule | None:
        """The rule, if it says all that the sentence did."""
        return Rule(**asdict(self.draft)) if self.is_whole else None


def _amount(said: Wording, limit: Limit | None) -> Decimal | None:
    """Days are trading days, and "a day" or "a week" counts as one."""
    number = next(iter(said.numbers), None)
    if limit and limit.kind.unit is DAYS and limit not in ON_THE_INDEX:
        if said.has(WEEKS):
            return (number or 1) * Decimal(DAYS_A_WEEK)
        return number or (Decimal(1) if said.has("day|day's|session|din") else None)
    if limit in TRADES_IN and number is None and said.has(f"a single (?:\\S+ )?(?:{pacing.COUNTED})"):
        return Decimal(1)
    return number if limit is None or limit.takes_amount else None


def _draft(said: Wording, kind: Kind | None) -> Draft:
    """Of no kind, it holds what the form can use all the same."""
    limit = kind.limit_in(said) if kind else None
    is_on_the_index = kind and kind.limits == ON_THE_INDEX
    symbol = next((symbol for symbol in said.symbols if not (is_on_the_index and symbol == NIFTY)), None)
    side = said.side(buying_is_long=kind.buying_is_long if kind else not said.numbers)
    return Draft(limit, _amount(said, limit), symbol, side, Layer.TODAY if said.has(TODAY) else Layer.LONG_TERM)


def _misfits(said: Wording, kind: Kind, draft: Draft) -> Iterator[str]:
    """Patterns for known words that the draft gets wrong, or has no place for."""
    yield from kind.misfits(said)
    yield NOT_AN_ORDER
    if len(set(said.numbers)) > (draft.amount is not None):
        yield "#"
    if len(said.symbols) > 1 + (draft.limit in ON_THE_INDEX):
        yield "@"
    if said.has(SHORT) and len(said.found(SIDE)) > len(said.found(SHORT)):
        yield SIDE
    for clause in said.clauses:
        yield from clause.found(REVOKES)


def _reading(said: Wording, kind: Kind, lost: list[str]) -> Reading:
    """`said` is without its remarks, and `lost` are the words of it that the kind has no place for."""
    draft = _draft(said, kind)
    misfits = [found for pattern in _misfits(said, kind, draft) for found in said.found(pattern)]
    limit = draft.limit
    is_complete = limit and (draft.amount is not None or not limit.takes_amount or limit.kind.wording_without_amount)
    is_ordered = bool(is_complete) and said.has(*kind.topic) and kind.is_said(said)
    return Reading(draft, said.spelled_out([*lost, *misfits]), is_ordered)


def _readings(grammar: Grammar, text: str, stored: Collection[str]) -> Iterator[Reading]:
    """As each kind that the sentence is about. A unit or a name alone makes it about no cap."""
    whole = grammar.wording_of(text, stored)
    for kind in grammar.kinds:
        if whole.has(*kind.topic):
            said = grammar.without_remarks(whole, kind)
            reading = _reading(said, kind, [word for each in said.clauses for word in grammar.left_over(each, kind)])
            if reading.is_ordered or not grammar.is_literal:
                yield reading


def _read_a_condition(text: str, stored: Collection[str]) -> Reading:
    """Whole if all that follows the opening is a condition. If not, the draft holds that text for the form."""
    sentence = " ".join(text.split()).rstrip(".!")
    for opening, limit in OPENINGS.items():
        for side, act in ACTS.items():
            acting = opening.replace("{act}", rf"({act})( (in )?(?P<name>[\w&-]+))??")
            if not (found := re.match(rf"(i )?(will )?{acting}:? ", sentence, re.IGNORECASE)):
                continue
            named = words.read(found["name"] or "", stored)
            if found["name"] and not named.symbols:
                continue
            symbol, rest = next(iter(named.symbols), None), sentence[found.end() :]
            try:
                condition = conditions.parse(rest)
            except Refusal:
                return Reading(Draft(limit, None, symbol, side, when=rest), (rest,))
            return Reading(Draft(limit, None, symbol, side, when=condition.text), is_ordered=True)
    return Reading()


def read(text: str, stored: Collection[str]) -> Reading:
    """The one kind of rule that says all that the sentence does or, failing that, the nearest."""
    readings = [reading for grammar in GRAMMARS for reading in _readings(grammar, text, stored)]
    whole = [reading for reading in readings if reading.is_whole]
    if len(whole) == 1:
        return whole[0]
    conditional = _read_a_condition(text, stored)
    is_mistyped = bool(re.search("[<>=(]", conditional.draft.when))
    if conditional.is_whole or is_mistyped:
        return conditional
    if not readings:
        return Reading(_draft(CAPS.wording_of(text, stored), None))
    nearest = min(readings, key=lambda each: len(each.left_out) + 2 * (not each.is_ordered))
    return replace(nearest, is_ordered=False)


def read_as(limit: Limit, side: Side | None, text: str, stored: Collection[str]) -> Reading:
    """For a reader that knows more words, and has named the limit and the side. Code finds all the rest."""
    grammar, kind = KIND_OF[limit]
    whole = grammar.wording_of(text, stored)
    said = grammar.without_remarks(whole, kind)
    changes_it = f"{grammar.known}|{remarks.QUALIFIER if grammar.is_literal else CHANGES_DISCIPLINE}"
    lost = [
        word
        for clause in said.clauses
        for word in grammar.left_over(clause, kind)
        if re.fullmatch(changes_it, word) or word in remarks.narrowing(clause, grammar.known)
    ]
    reading = _reading(said, kind, lost)
    if grammar.is_literal:
        is_of_that_side = side and not reading.draft.side and said.has(SIDE_WORDS[side])
        draft = replace(reading.draft, side=side) if is_of_that_side else reading.draft
        return Reading(draft, reading.left_out, is_ordered=True)
    if not whole.has(*kind.topic):
        return replace(reading, is_ordered=whole.forbids(NEGATION) and not limit.takes_amount)
    return reading


def parse(text: str, stored: Collection[str]) -> Rule | None:
    """The rule that says all that the sentence does, if there is one."""
    return read(text, stored).rule
