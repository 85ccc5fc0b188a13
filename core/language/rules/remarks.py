"""Which clauses of a sentence only comment on its rule, and which words may narrow it."""

import re
from dataclasses import replace

from core.language.rules.wording import Wording
from core.language.vocabulary import LONG, PLAIN_IF, SCOPE, SHORT, TODAY
from core.language.words import Sentence

BECAUSE = "because|coz|kyunki|kyuki|warna"
FEELING = (
    r"terrible|bad|awful|scare\w*|scary|hate|burn\w*|hurts?|learn\w*|sick|tired|enough|anyway|too much|looks|bahut|darr"
)
REMARKS = (
    f"{FEELING}|{BECAUSE}|since|is|are|was|it|it's|that's|that|they|they're|i|i'm|i've|me|my|hai|hain|hota|hoti|tha"
    r"|kills?|killing|ruins?|costs?|overtrading|revenge|tilt|quality|patience|discipline|lesson|gambl\w+|lottery|jua"
    "|risky|hope|ego|emotions?|mind|head|dimaa?g|reset|calm"
)
PAST = "cost|lost|burnt|burned|blew|killed|wiped|learnt|learned|hurt|ruined|tha|chuka"
# No rule can express an exception, a time, a floor, a setup, a state of the market or a product.
QUALIFIER = (
    r"unless|except\w*|exclud\w*|exempt\w*|but|barring|besides|aside|apart|other|otherwise|save|without|provided"
    r"|while|until|till|after|before|during|lekin|magar|baad|pehle|alawa|alava|siwa\w*|chh?od\w*|fine|ok|okay|chalega"
    r"|(?!today)\w*days?|daily|week\w*|month\w*|year\w*|tomorrow|tonight|kal|din|haft\w*|mahin\w*|morning|overnight"
    r"|expiry|results?|earnings|budget|news|events?|least|min|minimum|kam|average|usually|sometimes|maybe|\?"
    r"|breakouts?|breakdowns?|pullbacks?|reversals?|\w*trend\w*|gap|gaps? (up|down)|dips?|rall\w*|rsi|[des]ma|price\w*"
    r"|options?|calls?|puts|futures?|cash|delivery|hedg\w*|[$€£]|dollars?|usd|points?|pts"
    r"|all in|no rule|let (it|@) go|go of"
)
# A clause with one of these names something that a rule could turn on.
TURNS_ON = f"{QUALIFIER}|{PLAIN_IF}|{SCOPE}|{TODAY}|#|vix|only|sirf|allowed"
# And one with any of these may allow something, or be a second rule.
ANOTHER_ORDER = (
    r"different|separate|alag|fair|free|acceptable|appl\w+|counts?|mean|case|goes for|can|may|sakta|sakte|must|should"
    r"|compulsory|mandatory|chahiye|toh?$|tab|mat|half|halve|reduce|size|intraday|\w+n[aei] (?:hai|nahi)"
    "|^(?:and |but )?(?:no|never|don't|avoid|always|use|keep|take|exit|close|book|cut|sell)"
)


def narrowing(clause: Sentence, known: str) -> list[str]:
    """Unknown words that stand where a word narrows a rule: "in pharma", "naked shorts", "Nifty weeklies"."""
    after = r"(in|on|for|near|around|into|against|per|@)( the| a| my| any)?"
    before = f"shorts|longs|trades|stocks|shares|mein|pe|par|(?<=\\s)me (?={SHORT}|{LONG}|trade)\\S+"
    unknown = clause.left_over(known)
    return [word for word in unknown if clause.has(f"{after} {re.escape(word)}|{re.escape(word)} ({before})")]


def _is_a_reason(clause: Sentence) -> bool:
    is_a_feeling = clause.has(FEELING) and not clause.has("in|on|for|with|me|mein|pe|par")
    return (clause.has(BECAUSE) or is_a_feeling) and not clause.has(TURNS_ON)


def without_reasons(said: Wording) -> Wording:
    """Without a reason that leads up to "so" or trails behind. "No shorts, it's Diwali" keeps its occasion."""
    clauses = list(said.clauses)
    so_at = next((at for at, clause in enumerate(clauses) if clause.has("^(so|isliye)")), None)
    if so_at is not None:
        lead, so, rest = Wording.of(clauses[:so_at]), clauses[so_at], clauses[so_at + 1 :]
        if lead.has(TURNS_ON):  # "TCS is weak so no longs" is one thought
            clauses[so_at - 1 :] = [Wording.of([clauses[so_at - 1], so]), *rest]
        else:
            clauses = [replace(so, words=so.words.partition(" ")[2]), *rest]
    while len(clauses) > 1 and _is_a_reason(clauses[-1]):
        clauses.pop()
    return Wording.of(clauses)


def is_a_remark(clause: Sentence, known: str, *, is_last: bool) -> bool:
    """Whether a clause only comments, as "it always ends badly" does."""
    if not clause.has(f"{REMARKS}|{PAST}"):
        return False
    is_told = is_last or clause.has("often|before|twice|times|already|always")  # else it may be the rule's condition
    if is_told and clause.has(PAST) and not clause.has(f"{PLAIN_IF}|{SCOPE}|unless|except|but|only|after"):
        return True
    return not clause.has(f"{TURNS_ON}|{ANOTHER_ORDER}") and not narrowing(clause, known)
