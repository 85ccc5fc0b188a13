"""Whether a rule says all that its sentence did. The parser's reading and Groq's go through the same checks."""

import re
from collections.abc import Collection, Iterator

from core.language import rule_words
from core.language.reading import Draft
from core.language.rule_words import BELOW, BUY, IF, INVEST, KNOWN, LONG, LOSS, MORE, NEGATION, NOT, SHORT, TODAY
from core.language.words import Sentence
from core.memory.rule_kinds import Limit
from core.memory.rules import Layer

DEAREST_SHARE = 200_000  # rupees: a larger number is not a price
BECAUSE = "because|coz|kyunki|kyuki|warna"
CLAUSE_END = re.compile(
    rf"(?<!\d),|,(?!\d)|[;!()\n\u2013\u2014]|(?<!\brs)\.(?= [A-Za-z])| - |\s(?=(?:{BECAUSE}|and|aur)\b)", re.IGNORECASE
)
FEELING = (
    r"terrible|bad|awful|scare\w*|scary|hate|burn\w*|hurts?|learn\w*|sick|tired|enough|anyway|too much|looks|bahut|darr"
)
# No rule can express an exception, a time, a floor, a setup, a state of the market or a product.
QUALIFIER = (
    r"unless|except\w*|exclud\w*|exempt\w*|but|barring|besides|aside|apart|other|otherwise|save|without|provided"
    r"|only if|while|until|till|after|before|during|lekin|magar|baad|pehle"
    r"|alawa|alava|siwa\w*|chh?od\w*|fine|ok|okay|chalega"
    r"|(?!today)\w*days?|daily|week\w*|month\w*|year\w*|tomorrow|tonight|kal|din|haft\w*|mahin\w*|morning|overnight"
    r"|expiry|results?|earnings|budget|news|events?|least|min|minimum|kam|average|usually|sometimes|maybe|\?"
    r"|breakouts?|breakdowns?|pullbacks?|reversals?|\w*trend\w*|gap|gaps? (up|down)|dips?|rall\w*|rsi|[des]ma|price\w*"
    r"|options?|calls?|puts|futures?|cash|delivery|hedg\w*|[$€£]|dollars?|usd|points?|pts"
    r"|all in|all-in|no rule|let (it|@) go|go of"
)
LEVEL = (
    "(over|above|below|under|beyond|past|cross|crosses|at|for|>|<) (₹ )?#"
    f"|# (₹ )?((ke|se) )?(upar|uper|paar|pe|par|({MORE}) (me|mein|pe|par))"
)
SIDE_OR_SYMBOL = f"{SHORT}|{LONG}|{BUY}|@"


def _is_a_reason(clause: Sentence, is_marked: bool) -> bool:
    """A clause may be left out only if it is plainly a reason, and names nothing that a rule could turn on."""
    if clause.has(f"{QUALIFIER}|{SIDE_OR_SYMBOL}|{TODAY}|{IF}|#|vix|only|sirf|allowed"):
        return False
    return is_marked or (clause.has(FEELING) and not clause.has("in|on|for|with|me|mein|pe|par"))


def clauses_of(text: str, stored: Collection[str]) -> list[Sentence]:
    """A sentence's clauses, without a reason that leads up to "so" or trails behind."""
    lead, *rest = re.split(r"(?i)\b(?:so|isliye)\b", text, maxsplit=1)
    if rest and _is_a_reason(rule_words.sentence_of(lead, stored), is_marked=True):
        text = rest[0]
    clauses = [rule_words.sentence_of(clause, stored) for clause in CLAUSE_END.split(text)]
    clauses = [clause for clause in clauses if clause.words]
    while clauses[1:] and _is_a_reason(clauses[-1], is_marked=clauses[-1].has(BECAUSE)):
        clauses.pop()
    return clauses


def _could_be_a_price(said: Sentence) -> bool:
    """ "Nifty over 25000" is a level on the chart unless the sentence says that it is the money put in."""
    if said.has("exposure|worth|allocation|position (size|value)") or (said.has("position") and not said.symbols):
        return False
    if min(said.numbers, default=0) >= DEAREST_SHARE:
        return False
    is_put_in = said.has(f"{INVEST}|position|per (stock|name)|single (stock|name)|# (₹ )?in (any|each|@)|₹ # of @")
    return said.has(LEVEL) or not is_put_in


def _misfits(said: Sentence, rule: Draft) -> Iterator[str]:
    """Patterns for the words that the rule gets wrong, or has no place for."""
    if len(said.numbers) != (rule.limit is not Limit.BAN):
        yield "#"
    if said.symbols != ((rule.symbol,) if rule.symbol else ()):
        yield "@"
    named = rule_words.side_of(said)
    if (said.has(SHORT) and said.has(f"{LONG}|{BUY}")) or (named and named is not rule.side):
        yield f"{SHORT}|{LONG}|{BUY}"
    if rule.layer is not Layer.TODAY:
        yield TODAY
    if len(said.found(NEGATION)) > 1:
        yield NEGATION
    if said.has(NOT) and not said.has(MORE):
        yield BELOW  # "never under 10 shares" is a floor
    if rule.limit is Limit.VALUE and _could_be_a_price(said):
        yield f"{LEVEL}|#"
    if rule.limit in (Limit.RISK_PERCENT, Limit.RISK_RUPEES):
        yield r"(%|percent|pct|cent) of (my |the |a |each )?(position|trade|stock|entry|@)|(position|trade) ka #"
        yield "(per|each|every|har) (stock|name)|cost(?! me)"
        if not said.has("trade|position"):  # a loss or a day's risk is then a total
            yield f"{LOSS}|{TODAY}"
        if not said.has("of (my |the )?(total |overall )?(portfolio|capital)"):
            yield "total|overall|portfolio"
    if rule.limit is Limit.POSITIONS and not said.has(rule_words.TOGETHER):
        yield TODAY  # so many in a day, not at once


def _second_thoughts(clauses: list[Sentence], rule: Draft) -> Iterator[str]:
    """A clause that says something else of a side or an instrument, as in "no shorts, trade Nifty"."""
    heart = NEGATION if rule.limit in (Limit.BAN, Limit.VIX) else "#"
    for clause in clauses:
        is_a_heading = all(re.fullmatch(f"{SHORT}|{LONG}|@|in|on|for|me|mein", word) for word in clause.words)
        if clauses[1:] and clause.has(SIDE_OR_SYMBOL) and not clause.has(heart) and not is_a_heading:
            yield from clause.found(".+")


def narrowing(said: Sentence) -> list[str]:
    """Unknown words that stand where a word narrows a rule: "in pharma", "naked shorts", "Nifty weeklies"."""
    after = r"(in|on|for|near|around|into|against|per|@)( the| a| my| any)?"
    before = f"shorts|longs|trades|stocks|shares|mein|pe|par|(?<=\\s)me (?={SHORT}|{LONG}|trade)\\S+"
    unknown = dict.fromkeys(word for word in said.words if word not in KNOWN)
    return [word for word in unknown if said.has(f"{after} {re.escape(word)}|{re.escape(word)} ({before})")]


def left_out(clauses: list[Sentence], rule: Draft) -> list[str]:
    """The words that change the sentence's meaning and are not in the rule, as far as code can tell."""
    assert rule.limit
    said = Sentence.joined(clauses)
    expressed = {*rule_words.IN_ANY_RULE.split("|"), *rule_words.EXPRESSED[rule.limit].split("|")}
    found = [word for word in said.words if word in KNOWN and word not in expressed]
    for pattern in (QUALIFIER, *_misfits(said, rule)):
        found += said.found(pattern)
    found += _second_thoughts(clauses, rule)
    for clause in clauses:
        found += narrowing(clause)
    return list(dict.fromkeys(found))
