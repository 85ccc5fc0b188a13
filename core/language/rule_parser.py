"""Reads the common forms of a rule, whole or not at all. A word that it does not know may be a condition."""

import re
from collections.abc import Collection
from dataclasses import replace

from core.base.errors import Refusal
from core.base.side import Side
from core.language import rule_checks, rule_words, words
from core.language.discipline import parser as discipline
from core.language.reading import Draft, Reading
from core.language.rule_words import BUY, CEILING, KNOWN, LONG, MORE, NEGATION, RISK, SHORT, TODAY, TOGETHER, UNITS
from core.language.words import Sentence
from core.memory.rule_kinds import Limit
from core.memory.rules import Layer, Rule
from core.technicals import conditions

SIDE_WORDS = {Side.LONG: rf"{LONG}|{BUY}|bullish|kharid\w*", Side.SHORT: rf"{SHORT}|bearish|sell\w*|bech\w*"}
ACTS = {
    Side.LONG: r"longs?( trades?| positions?)?|go(ing)? long|buy(s|ing)?",
    Side.SHORT: r"shorts?( trades?| positions?)?|go(ing)? short|shorting|short sell(ing)?",
    None: r"trad(e|es|ing)|entries|entry|enter|positions?",
}
NEVER = r"(never|no|do not|don['\N{RIGHT SINGLE QUOTATION MARK}]?t|won't|will not|avoid)"
BEFORE_THE_ACT = r"(take |taking |open )?(a |any )?(new |fresh )?"
# What comes before the condition. {act} is one of ACTS.
OPENINGS = {
    rf"only {BEFORE_THE_ACT}({{act}}) (when|if|while)": Limit.ONLY_WHEN,
    rf"{BEFORE_THE_ACT}({{act}}) only (when|if|while)": Limit.ONLY_WHEN,
    rf"{NEVER} {BEFORE_THE_ACT}({{act}}) unless": Limit.ONLY_WHEN,
    rf"{NEVER} {BEFORE_THE_ACT}({{act}}) (when|if|while)": Limit.NEVER_WHEN,
}


def _is_a_ban(said: Sentence) -> bool:
    if not said.has(NEGATION) or not said.has(f"@|{SHORT}|{LONG}|{TODAY}") or said.has("i'm not"):
        return False
    # "Stopped out" and "my stop" are not orders.
    return not said.has("out|stop") or said.has("(stay|sit|keep)( me)? out|stop (trading|shorting|buying)")


def _is_a_ceiling(said: Sentence) -> bool:
    """ "Never 10 shares" is nothing that can be held to, and "only over 10 shares" is a floor."""
    if said.has(NEGATION) or said.has(MORE):
        return said.has(NEGATION) and said.has(MORE)
    return said.has(f"{CEILING}|up to|risk # \\S+ (per|a|each) trade|# (trade|position) at a time")


def _capped(said: Sentence) -> Limit | None:
    """What the sentence's number counts."""
    amount = said.numbers[0]
    if said.has(f"# ({rule_words.PERCENT}|per cent)"):
        return Limit.RISK_PERCENT if said.has(RISK) else None
    if said.has(RISK):
        return Limit.RISK_RUPEES if amount >= 100 else None
    for limit in (Limit.LOTS, Limit.QUANTITY):
        unit = UNITS[limit]
        if said.has(f"# (se \\S+ )?(@ )?(ke )?({unit})|({unit}) (of |at |to |is |max |cap )*#"):
            return None if said.has("stocks") and not said.symbols else limit
    is_counted = said.has(f"# (se \\S+ )?(hi )?(open )?({UNITS[Limit.POSITIONS]})")
    if is_counted and said.has(f"{TOGETHER}|positions") and amount < 100:
        return Limit.POSITIONS
    is_money = said.has(rule_words.RUPEES) or amount >= 10_000
    return Limit.VALUE if is_money and said.has(f"{rule_words.SIZE}|@") else None


def _limit(said: Sentence) -> Limit | None:
    if not said.numbers:
        return Limit.BAN if _is_a_ban(said) else None
    if said.has("vix"):
        return Limit.VIX if said.has(NEGATION) and said.has(MORE) else None
    return _capped(said) if _is_a_ceiling(said) else None


def _draft(said: Sentence, limit: Limit | None) -> Draft:
    amount = None if limit is Limit.BAN else next(iter(said.numbers), None)
    layer = Layer.TODAY if said.has(TODAY) else Layer.LONG_TERM
    return Draft(limit, amount, next(iter(said.symbols), None), rule_words.side_of(said), layer)


def _read_a_cap_or_ban(text: str, stored: Collection[str]) -> Reading:
    clauses = rule_checks.clauses_of(text, stored)
    said = Sentence.joined(clauses)
    draft = _draft(said, _limit(said))
    if draft.limit is None:
        return Reading(draft)
    unknown = [word for word in said.words if word not in KNOWN]
    left_out = said.spelled_out([*unknown, *rule_checks.left_out(clauses, draft)])
    return Reading(draft, left_out, is_whole=not left_out)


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
            return Reading(Draft(limit, None, symbol, side, when=condition.text), is_whole=True)
    return Reading()


def read_as(limit: Limit, side: Side | None, text: str, stored: Collection[str]) -> Reading:
    """For a reader that knows more words, and has named the limit and the side. Code finds all the rest."""
    if limit in discipline.KIND_OF:
        return discipline.read_as(limit, text, stored)
    clauses = rule_checks.clauses_of(text, stored)
    said = Sentence.joined(clauses)
    draft = _draft(said, limit)
    if side and said.has(SIDE_WORDS[side]):
        draft = replace(draft, side=side)
    left_out = said.spelled_out(rule_checks.left_out(clauses, draft))
    return Reading(draft, left_out, is_whole=not left_out)


def read(text: str, stored: Collection[str]) -> Reading:
    """Finds the closest rule, and then holds every word of the sentence against it."""
    readings = (_read_a_cap_or_ban(text, stored), discipline.read(text, stored))
    closest = min(readings, key=lambda each: (not each.is_whole, each.draft.limit is None, len(each.left_out)))
    if closest.is_whole:
        return closest
    conditional = _read_a_condition(text, stored)
    is_mistyped = bool(re.search("[<>=(]", conditional.draft.when))
    return conditional if conditional.is_whole or is_mistyped else closest


def parse(text: str, stored: Collection[str]) -> Rule | None:
    """The rule that says all that the sentence does, if there is one."""
    return read(text, stored).rule
