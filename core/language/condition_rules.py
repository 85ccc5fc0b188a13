"""Reads a rule that ends in a condition, such as "long only when rsi(14) < 70"."""

import re
from collections.abc import Collection

from core.base.errors import Refusal
from core.base.side import Side
from core.language import words
from core.language.reading import Draft, Reading
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.technicals import conditions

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


def read(text: str, stored: Collection[str]) -> Reading:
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
            return Reading.of(Rule(limit=limit, symbol=symbol, side=side, when=condition.text), ())
    return Reading()
