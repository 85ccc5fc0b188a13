"""Reads the common forms of a rule. A word that it does not know may be a condition, so the sentence stays a note."""

import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

from core.base.side import Side
from core.language import words
from core.language.words import Sentence
from core.memory.rules import Layer, Limit, Rule

NEGATION = "no|not|never|don't|dont|avoid|stop|skip|ban|banned|nahi|nahin|nhi"
NEGATION += "|mat|band|door|away|out|cannot|can't|won't|block|nothing|hands"
CEILING = "max|maximum|cap|capped|limit|limited|most|only|upto|sirf|bas"
CEILING += "|hi|tak|under|below|within|<|ceiling|tops|less|fewer"
MORE = "more|over|above|exceed|exceeds|beyond|bigger|larger|zyada|jyada"
MORE += "|jada|zyaada|upar|uper|>|cross|crosses|past|higher|paar"
TODAY, SHORT, LONG = "today|aaj|today's|todays", "short|shorts|shorting", "long|longs"
UNITS = {
    Limit.LOTS: "lot|lots",
    Limit.QUANTITY: "share|shares|qty|quantity|units|stocks",
    Limit.POSITIONS: "positions|trades|position|trade|shorts|longs",
}
RISK, PERCENT, RUPEES = (
    "risk|risking|risked|lose|loss|nuksan|nuksaan|cost",
    "%|percent|pct|cent",
    "₹|rupees|rupee|rupaye|bucks",
)
SIZE = "position|exposure|invest|put|worth|value|size|lagana|lagao|laga|daalna|allocation|allocate|stock|name"
TOGETHER = "open|once|time|saath|sath|simultaneous|simultaneously|concurrent|together|running|khuli|khule"
FILLER = set(
    """a all allowed always an and any anything anymore are at be buy buying bhi by can capital account book portfolio
    equity do each ever every for from go going hai hain ho hold holding hona honi hoga i i'll i'm in india is it its ka
    kabhi kar karna karni karne karo karunga karenge ke keep ki ko koi le lena leni lene lo lunga liye me mein mera meri
    more my new fresh now of on or par pe per please plz rakhna rakhni rakho rakhunga rule same se should chahiye single
    size take taking than the then this to toh total trade trades trading touch up when whenever will with if jab agar
    stay rehna raho sit enter entries entry side carry own let must period strictly bilkul har yaar bhai kharidna
    khareedna kharido baar set myself remember onwards ab here exceeding goes gets
    rakhne rakh rahe rahein jaane jane dena de usse isse paisa paise pls just allow make that haath touching karenge
    karunga lenge sakta hits money hamesha pura poore overall given""".split()  # noqa: SIM905
)
KNOWN = (
    FILLER
    | {
        word
        for group in (
            NEGATION,
            CEILING,
            MORE,
            TODAY,
            SHORT,
            LONG,
            RISK,
            PERCENT,
            RUPEES,
            SIZE,
            TOGETHER,
            *UNITS.values(),
        )
        for word in group.split("|")
    }
    | {words.NUMBER, words.SYMBOL, "vix"}
)
CLAUSE_END = re.compile(
    r"(?<!\d),|,(?!\d)|;|\.(?= [A-Za-z])| - |\s(?=(?:because|coz|kyunki|kyuki|warna)\b)", re.IGNORECASE
)
CONDITION = (
    "if|unless|except|but|when|whenever|while|until|till|after|before|during|on|in|for|only|or|agar|jab|lekin|magar|"
    r"baad|pehle|tak|din|sirf|\w*days?|weeks?|months?|tomorrow|kal|expiry|results|#|@|\?"
)
# "One" that counts nothing: in one trade, ek baar mein.
IDLE_ONE = re.compile(
    r"\b(?:(?<=in )|(?<=on )|(?<=any )|(?<=at )|(?<=into ))one (?=trade|position|stock|name|time|go)"
    r"|(?:\bek|एक) (?=(?:trade|position|stock|ट्रेड) (?:me|mein|pe|par|में|पर)|baar|saath|sath|time)",
    re.IGNORECASE,
)


def sentence_of(text: str, stored: Collection[str]) -> Sentence:
    """With slips of the finger mended."""
    said = words.read(IDLE_ONE.sub("single ", re.sub(r"(?i)for the day", "today", text)), stored, KNOWN)
    near = (
        get_close_matches(word, KNOWN, 1, 0.9) if len(word) > 4 and not word.endswith("ed") else []
        for word in said.words
    )
    return replace(said, words=tuple(next(iter(match), word) for match, word in zip(near, said.words, strict=True)))


def _without_reasons(text: str, stored: Collection[str]) -> Sentence:
    """Drops what leads up to "so" and what trails after a comma, unless it could be a condition."""
    lead, *rest = re.split(r"(?i)\b(?:so|isliye)\b", text, maxsplit=1)
    if rest and not sentence_of(lead, stored).has(f"{CONDITION}|{TODAY}"):
        text = rest[0]
    clauses = CLAUSE_END.split(text)
    while clauses[1:] and set((last := sentence_of(clauses[-1], stored)).words) - KNOWN:
        if last.has(f"{CONDITION}|{TODAY}") and not last.has("because|coz|kyunki|kyuki|warna"):
            break
        clauses.pop()
    return sentence_of(" ".join(clauses), stored)


def _limit(said: Sentence) -> Limit | None:
    is_negated, is_more = said.has(NEGATION), said.has(MORE)
    # A total over the book or the day is not a limit on one trade.
    is_total = said.has("total|overall|all|portfolio") and not said.has(
        "of (my |the )?(total |overall )?(portfolio|capital)"
    )
    is_total |= said.has(RISK) and (said.has("open") or (said.has(TODAY) and not said.has("trade|position")))
    if is_total and said.numbers and not said.has("vix|positions|trades"):
        return None
    if not said.numbers:
        is_ban = is_negated and not said.has(
            f"vix|{RISK}|{CEILING}|{UNITS[Limit.LOTS]}|size|hold|holding|carry|out|stop"
        )
        is_ban |= said.has("(stay|sit|keep)( me)? out|stop (trading|shorting|buying)") and not said.has(
            "no|not|never|don't|dont"
        )
        return Limit.BAN if is_ban and (said.symbols or said.has(f"{SHORT}|{LONG}|{TODAY}")) else None
    if said.has("vix"):
        return (
            Limit.VIX
            if is_negated
            and is_more
            and not said.has(f"under|below|<|{RISK}")
            and (said.has(TODAY) or not said.has("only"))
            else None
        )
    if said.has("# (trade|position) at a time") and not is_negated:
        return Limit.POSITIONS
    # "Never under 10 shares" is a floor, and "never 10 shares" nothing that can be held to.
    if not (
        (is_negated and is_more)
        or (
            said.has(f"{CEILING}|up to|zyada se zyada|risk # \\S+ (per|a|each) trade")
            and not is_negated
            and not said.has("at least")
        )
    ):
        return None
    if said.has(f"# ({PERCENT}|per cent)"):
        return Limit.RISK_PERCENT if said.has(RISK) else None
    if said.has(RISK):
        return Limit.RISK_RUPEES if said.numbers[0] >= 100 else None
    for limit in (Limit.LOTS, Limit.QUANTITY):
        if said.has(
            f"# (@ )?(ke )?({UNITS[limit]})|({UNITS[limit]}) (of |at |to |is |max )*#"
            f"|# se \\S+ (@ )?(ke )?({UNITS[limit]})"
        ):
            return None if said.has(RUPEES) or (said.has("stocks") and not said.symbols) else limit
    if (
        said.has(f"# (se \\S+ )?(open )?({UNITS[Limit.POSITIONS]})")
        and said.has(f"{TOGETHER}|positions")
        and said.numbers[0] < 100
    ):
        return Limit.POSITIONS
    is_a_price = said.has("above|below|under|upar|uper|>|<|at #|paar|past|cross|crosses") and not said.has(SIZE)
    is_money = (said.has(RUPEES) or said.numbers[0] >= 10_000) and not is_a_price
    return Limit.VALUE if is_money and said.has(f"{SIZE}|@") else None


def side_of(said: Sentence) -> Side | None:
    is_long = said.has(LONG) or (said.has("buy|buying|kharidna|khareedna|kharido") and not said.numbers)
    return Side.SHORT if said.has(SHORT) else Side.LONG if is_long else None


def parse(text: str, stored: Collection[str]) -> Rule | None:
    said = _without_reasons(text, stored)
    if set(said.words) - KNOWN or said.numbers[1:] or said.symbols[1:] or (said.has(SHORT) and said.has(LONG)):
        return None
    limit = _limit(said)
    if (
        limit is None
        or len(re.findall(r"\b(no|not|never|don't|dont|nahi|mat)\b", said.text)) + said.has("avoid|stop|skip|ban") > 1
    ):
        return None
    return Rule(
        limit=limit,
        amount=said.numbers[0] if said.numbers else None,
        symbol=next(iter(said.symbols), None),
        side=side_of(said),
        layer=Layer.TODAY if said.has(TODAY) and not said.has("from today|today onwards|aaj se") else Layer.LONG_TERM,
    )


def permits(text: str, stored: Collection[str]) -> tuple[str | None, Side | None] | None:
    """The instrument and side that a sentence such as "shorts in Bank Nifty are fine again" allows."""
    said = words.read(text, stored, KNOWN)
    is_permission = said.has("fine|ok|okay|allowed|allow|theek|thik|sakta|sakte|chalega") and not said.has(NEGATION)
    if is_permission and not said.has(f"{TODAY}|was|were|tha|the|looks?|results?|\\?"):
        return (next(iter(said.symbols), None), side_of(said)) if said.symbols or side_of(said) else None
    return None
