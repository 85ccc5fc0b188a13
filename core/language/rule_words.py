"""The words that rules are made of, and which of them each kind of rule can express."""

import re
from collections.abc import Collection
from dataclasses import replace

from core.base.side import Side
from core.language import spelling, words
from core.language.words import Sentence
from core.memory.rule_kinds import Limit

NOT = "no|not|never|don't|dont|nahi|nahin|nhi|mat|cannot|can't|won't|shouldn't|nothing"
KEEP_OUT = "avoid|stop|skip|ban|banned|band|door|away|out|block|hands"
NEGATION = f"{NOT}|{KEEP_OUT}"
BELOW = "under|below|<|less|fewer"
CEILING = f"max|maximum|cap|capped|limit|limited|most|only|upto|sirf|bas|hi|tak|within|ceiling|tops|{BELOW}"
MORE = "more|over|above|exceed|exceeds|exceeding|beyond|bigger|larger|zyada"
MORE += "|upar|uper|>|cross|crosses|past|higher|paar"
TODAY = "today|aaj|today's|todays"
SHORT = "short|shorts|shorting"
LONG = "long|longs"
BUY = "buy|buying|kharidna|khareedna|kharido"
UNITS = {
    Limit.LOTS: "lot|lots",
    Limit.QUANTITY: "share|shares|qty|quantity|units|stocks",
    Limit.POSITIONS: "positions|trades|position|trade|shorts|longs",
}
LOSS = "lose|loss|nuksan|cost"
RISK = f"risk|risking|risked|{LOSS}"
PERCENT = "%|percent|pct|cent"
RUPEES = "₹|rupees|rupee|rupaye|bucks"
INVEST = "invest|put|lagana|lagao|laga|daalna|allocate"
SIZE = f"position|exposure|worth|value|size|allocation|stock|name|{INVEST}"
TOGETHER = "open|once|time|saath|sath|simultaneous|simultaneously|concurrent|together|running|khuli|khule"
IF = "if|when|whenever|jab|agar"
FILLER = (
    f"{words.FILLERS}|allow|allowed|always|any|anything|anymore|at|by|can|do|ever|for|from|go|going|ho|hona|honi"
    "|hoga|i'll|i'm|in|it|its|kabhi|kar|karna|karni|karne|karo|karunga|karenge|keep|koi|le|lena|leni|lene|lo|lunga"
    "|liye|mein|now|of|on|or|par|pe|rakhna|rakhni|rakho|rakhunga|rule|se|should|chahiye|take|taking|then|to|trade"
    "|trades|trading|will|with|let|must|period|strictly|bilkul|set|remember|onwards|ab|here|rakhne|rakh|rahe|rahein"
    "|jaane|jane|dena|de|make|that|lenge|hamesha|side|enter|entries|entry|position|positions|again|#|@"
)
_ANY_CAP = f"{NOT}|{CEILING}|{MORE}|than|and|up|just|usse|isse|laga|given|single|time|once"
_EACH = "per|each|every|har|baar|new|fresh|stock|name|size"
_HELD = "hold|holding|carry|own"
_AT_RISK = f"{_ANY_CAP}|{_EACH}|{RISK}|capital|account|book|portfolio|equity|total|overall|pura|poore|money|paisa"
_NO_TRADES = f"{NEGATION}|all|new|fresh|more|stay|rehna|raho|sit|touch|touching|haath|lagana"
# Beside the filler, a side and "today". Any other word would be dropped from that kind of rule.
EXPRESSED = {
    Limit.QUANTITY: f"{_ANY_CAP}|{_EACH}|{_HELD}|{UNITS[Limit.QUANTITY]}",
    Limit.LOTS: f"{_ANY_CAP}|{_EACH}|{_HELD}|{UNITS[Limit.LOTS]}",
    Limit.VALUE: f"{_ANY_CAP}|{_EACH}|{_HELD}|{RUPEES}|{SIZE}|capital|money|paisa|paise",
    Limit.RISK_PERCENT: f"{_AT_RISK}|{PERCENT}",
    Limit.RISK_RUPEES: f"{_AT_RISK}|{RUPEES}",
    Limit.POSITIONS: f"{_ANY_CAP}|{_HELD}|{TOGETHER}|total|overall|book|portfolio",
    Limit.BAN: _NO_TRADES,
    Limit.VIX: f"{_NO_TRADES}|{MORE}|{IF}|vix|india|than|goes|gets|hits|once",
}
IN_ANY_RULE = f"{FILLER}|{TODAY}|{SHORT}|{LONG}|{BUY}"
KNOWN = frozenset("|".join([IN_ANY_RULE, *EXPRESSED.values(), "this|same|sakta"]).split("|"))
# Set phrases, and the plain words that mean the same.
PHRASES = {
    r"\b(?:in|on|any|at|into) one (?=(?:short |long )?(?:trade|position|stock|name|time|go))": "in single ",
    r"(?:\bek|एक) (?=(?:trade|position|stock|ट्रेड) (?:me|mein|pe|par|में|पर)|baar|saath|sath|time)": "single ",
    r"\bfor the day\b": "today",
    r"\b(?:just|only|sirf|bas) (?:for )?(today|aaj)\b|\b(today) only\b": "today",
    r"\bfrom today(?: onwards?| on)?\b|\btoday onwards?\b|\baaj se\b|\bfor good\b": "from now",
    r"\b(?:if|when) (?:the|my) stop (?:hits|is hit|gets hit)\b": "",
    r"\bwhen (?=(?:shorting|buying|trading)\b)": "for ",
    r"\b(?:zyada se zyada|jyada se jyada)\b": "max",
    r"\b(don'?t|not|never) open\b": r"\1 take",
    r"^(?:ok|okay)\b,?": "",
}


def sentence_of(text: str, stored: Collection[str]) -> Sentence:
    """With set phrases made plain, and slips of the finger mended."""
    for phrase, plain in PHRASES.items():
        text = re.sub(phrase, plain, text, flags=re.IGNORECASE)
    said = words.read(text, stored, KNOWN)
    return replace(said, words=tuple(spelling.mended(word, KNOWN) for word in said.words))


def side_of(said: Sentence) -> Side | None:
    """The side that a sentence is about. To buy at most so much is to hold it, on either side."""
    if said.has(SHORT):
        return Side.SHORT
    is_about_buying = said.has(BUY) and (said.has("vix") or not said.numbers)
    return Side.LONG if said.has(LONG) or is_about_buying else None
