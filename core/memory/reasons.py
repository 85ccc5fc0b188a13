"""The kinds of reason for which a trade is entered, read from the trader's words (English or Hinglish) and tags."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Reason:
    """A kind of reason, or a tag that belongs to no kind."""

    name: str  # as it is stored: `tip`, or `tag:swing`
    title: str  # of the trades that had it
    words: str = ""  # a pattern
    is_off_plan: bool = False  # it is no analysis of the trader's own


TIP = Reason(
    "tip",
    "Tips",
    r"tips?|tipster|telegram|whats ?app|youtube\w*|twitter|instagram|finfluencer|influencer|cnbc|zee business|on tv"
    r"|(friend|broker|colleague|uncle|cousin|brother|analyst|advis[oe]r|someone|guru)"
    r"(['\u2019]s (call|advice|idea|pick)| (said|says|told|suggested|recommended|advised))"
    r"|recommended by|(paid|operator) (call|group)|ne (\w+ )?(bola|bataya|kaha)|ke kehne (pe|par)|टिप",
    is_off_plan=True,
)
REVENGE = Reason(
    "revenge",
    "Trades to win back a loss",
    r"revenge|tilt|(win|make|get) (it|my money|the loss|my loss\w*) back"
    r"|(recover\w*|win back|make back) (\S+ ){0,2}loss\w*"
    r"|loss (recover|cover|wapas|vasool)\w*|nuk[sh]+aa?n (\w+ )?(wapas|pura|poora|cover)|badla",
    is_off_plan=True,
)
IMPULSE = Reason(
    "impulse",
    "Trades on impulse",
    r"fomo|impuls(e|ive|ively)(?! (wave|move|leg|candle))|bored\w*|gut( feel\w*)?|hunch|felt like it|miss(ing)? out"
    r"|every(one|body) (is|was) buying|sab (log )?(le|kharid) rahe|mann? (kiya|kar raha)|lalach|timepass|bhaag raha",
    is_off_plan=True,
)
NEWS = Reason(
    "news",
    "Trades on news",
    r"news|headlines?|announce\w+|rumou?rs?|order win|(won|bagged|got) (\w+ ){0,2}(order|contract)|order mila|merger"
    r"|buyback|budget|upgraded?|downgraded?|khabar|खबर",
)
RESULTS = Reason("results", "Trades on results", r"results|earnings|q[1-4]|quarterly|result (\w+ )?(aa|ach)\w+")
BREAKOUT = Reason(
    "breakout",
    "Breakouts",
    r"break(ing|s)?[ -]?(out|down)s?|broke (out|down|above|below)|(52[ -]?w\w*|all[ -]time|new) highs?|ath"
    r"|(resistance|support|range|level) (tod|toot|tut)\w*",
)
DIP = Reason(
    "dip",
    "Trades on a dip",
    r"dips?|pull[ -]?backs?|oversold|(at|near|from|off) support|support (pe|par|se)|bounce|(bahut|kaafi) gir\w*",
)
TREND = Reason("trend", "Trades with the trend", r"(up|down)?trend(ing)?|momentum|relative strength|tezi|mandi")
VALUE = Reason("value", "Trades on value", r"cheap|(under|over)-?valued|valuations?|fundamentals?|sasta")
# Where the words fit several, the earliest is the trade's reason.
KINDS = (TIP, REVENGE, IMPULSE, RESULTS, NEWS, BREAKOUT, DIP, TREND, VALUE)
# As in "not a tip" and "tip nahi".
DENIED_BEFORE = re.compile(
    r"\b(no|not|never|without|ignor\w+|despite|against|bina|\w+n['\u2019]t)\s+"
    r"((a|an|any|the|on|for|koi|kisi|just|really)\s+){0,2}$"
)
DENIED_AFTER = re.compile(r"\s+((pe|par|se|ka|ki|wala)\s+)?(nahi|nahin|nhi|ke bina)\b")


@lru_cache(maxsize=8192)
def _kinds_in(words: str) -> tuple[Reason, ...]:
    words = words.casefold()

    def is_meant(found: re.Match[str]) -> bool:
        return not (DENIED_BEFORE.search(words[: found.start()]) or DENIED_AFTER.match(words[found.end() :]))

    return tuple(kind for kind in KINDS if any(map(is_meant, re.finditer(rf"\b(?:{kind.words})(?!\w)", words))))


def of(words: str, tags: Iterable[str] = (), note: str = "") -> list[Reason]:
    """The kinds in a reason and its tags, and then each other tag. The first is the one to speak of.

    A `note` may tell of anything that happened, so only what it owns up to is taken from it.
    """
    found = {*_kinds_in(words), *(kind for kind in _kinds_in(note) if kind.is_off_plan)}
    own = []
    for tag in sorted(tags):
        found.update(_kinds_in(tag))
        if not _kinds_in(tag):
            own.append(Reason(f"tag:{tag}", f"Trades tagged {tag}"))
    return [*(kind for kind in KINDS if kind in found), *own]
