"""How traders ask for days off, a number of trades, and a limit to what a day, a week or a month may lose."""

from collections.abc import Iterator

from core.language.rules.wording import Kind, Wording
from core.language.vocabulary import (
    A_RULE,
    BANNED,
    CEILING,
    DAYS,
    ENTER,
    HALT,
    IF,
    LESS,
    LOSING,
    LOSS,
    MONTHS,
    MORE,
    NEGATION,
    NOT,
    PERCENT,
    RUPEES,
    SCOPE,
    TODAY,
    TRADE,
    WEEKS,
)
from core.memory.rule_kinds import LOST_IN, PERCENT_LOST_IN, RUPEES_LOST_IN, TRADES_IN, Limit
from core.trading.entry_rules import Period

LEAST_RUPEES = 100  # a smaller number counts losses, not rupees
PERIODS = {
    Period.DAY: "day|day's|days|daily|session|session's|din|roz|roj|rozana|rozaana|dinbhar|pratidin|everyday",
    Period.WEEK: f"{WEEKS}|weekly|haftey|saptah",
    Period.MONTH: f"{MONTHS}|monthly|mtd",
}
PERIOD = "|".join(PERIODS.values())
WITHIN = (
    "per|single|given|calendar|whole|entire|full|poore|pure|pura|poora|bhar|andar|total|overall|during|within|across"
)
AFTER = "after|following|post|baad|follows"
NO_HALT = (
    f"(?:{NOT}) (?:(?:take|need|to|a|the|any|#|{DAYS}|ever) )*(?:{HALT}|{BANNED}|limit|cap|restrict)"
    f"|(?:{HALT}|{BANNED}|limit) (?:\\S+ )?(?:nahi|mat)"
)
THE_MARKET = r"(?:from|of|off|out) (?:the )?(?:markets?|screens?|charts|terminal|desk)|(?:market|screen) se"


def _halts(said: Wording) -> bool:
    """Whether it says to stop trading."""
    no_trades = any(clause.has(NEGATION) and clause.has(f"{TRADE}|trading|{ENTER}|{SCOPE}") for clause in said.clauses)
    return said.has(f"{HALT}|{BANNED}") or no_trades


def _no_halt(said: Wording) -> Iterator[str]:
    """ "Don't stop", though not "no trades, stop"."""
    for clause in said.clauses:
        yield from clause.found(NO_HALT)


def _period(said: Wording) -> Period | None:
    named = [period for period, pattern in PERIODS.items() if said.has(pattern)]
    if not named and said.has(TODAY):
        return Period.DAY
    return named[0] if len(named) == 1 else None


def _just_this_one(said: Wording) -> Iterator[str]:
    """A rule holds for today or for good, and never for this week alone."""
    yield (
        f"(?:this|iss|next|agle) (?:{PERIODS[Period.WEEK]}"
        f"|{PERIODS[Period.MONTH]})(?! tak)(?<!l next week)(?<!l next month)"
    )
    yield "is (?:hafte|mahine)"
    if _period(said) is not Period.DAY or said.has(
        "(?:for|of) today(?= *$)|aaj ke liye (?:\\S+ )?(?:band|bas)", PERIOD
    ):
        yield TODAY


SO_MANY_DAYS = (
    rf"(?:#|a|the|next|agle|agla|following) (?:(?:full|whole|entire"
    rf"|clear|complete|trading|market|working|poore|poora) )*"
    rf"(?:{DAYS}|{WEEKS}|day's|days')"
)
STOPPED_OUT = (
    r"stop(?:ped)? outs?|stopouts?|(?:sl|stop) (?:is |gets )?(?:hit|hits|lagne"
    r"|lage|laga|trigger\w*)|hit(?:ting)? (?:my|a) (?:sl|stop)"
)
A_LOSS = f"{LOSING}|lost|{STOPPED_OUT}"


def _takes_days_off(said: Wording) -> bool:
    is_after = said.has(
        f"(?:after|following|post|follows|if|when|whenever|every|each|any|har|agar|jab|of) (?:\\S+ ){{0,7}}(?:{A_LOSS})"
        f"|(?:{A_LOSS}) (?:\\S+ ){{0,4}}(?:baad|to|toh|par|pe|means|then|agle|triggers|earns|costs)"
    )
    return is_after and said.has(SO_MANY_DAYS) and (_halts(said) or said.has("gap"))


def _not_days_off(said: Wording) -> Iterator[str]:
    yield from _no_halt(said)
    yield f"# (?:{A_LOSS}|{TRADE})|(?:losing|red|loss|loss making) (?:day|week|session|wale din)(?! (?:off|break))"
    yield f"(?:{LOSING}) (?:{TRADE}) for #|(?:in|at) (?:a |the )?(?:{LOSS}) for # \\S+ (?:\\S+ )?out|get out"
    yield f"(?:after|within) # (?:{DAYS})(?! of)|rest of the \\S+|for the (?:day|week)(?! after| following)|{TODAY}"
    yield "the week|next week|agle hafte|losses"
    if said.numbers and not said.has(f"# (?:\\S+ ){{0,2}}(?:{DAYS}|{WEEKS}|day's)"):
        yield "#"
    has_a_heading = len(said.clauses[0].words.split()) <= 2
    if len(said.found(SCOPE)) == 1 and not said.has("it|that|same|usme|usmein|us|usi") and not has_a_heading:
        yield SCOPE  # either the loss or the rest is then of every trade, and the rule would make both of these


DAYS_OFF = Kind(
    (Limit.DAYS_OFF,),
    topic=(A_LOSS, SO_MANY_DAYS),
    named_by=(rf"cooldown|days? off|(?=.*\b(?:after|baad)\b).*(?:{A_LOSS})",),
    is_said=_takes_days_off,
    words=f"{LOSING}|lost|{HALT}|{IF}|{AFTER}|{ENTER}|{DAYS}|{WEEKS}|day's|next|agle|agla|full|whole|entire|clear"
    "|complete|working|poore|poora|sit|sitting|gap|book|booked|booking|close|closes|closed|closing|ends?|ended|exit"
    "|exiting|money|hua|hui|gaya|aaye|tak|least|minimum|min|time|before|resume|resuming|back|triggers|earns|costs"
    "|give|within|same|usi|baar|bar|more|forced|waiting|realised|realized|baith\\w*|shant|suffer|incur|hit|return"
    "|returning|market|compulsorily|turant|cool|phir|fir|last|was|previous|bad|stay",
    phrases=f"{STOPPED_OUT}|{THE_MARKET}",
    misfits=lambda said: [
        *_not_days_off(said),
        "more than|bad (?:loss|day|week)|i was",
        f"before (?:a|the|any) (?:{A_LOSS})",
    ],
)

COUNTED = f"{TRADE}|shorts?|longs?|buys?"
SO_MANY_TRADES = (
    f"(?:#|a single) (?:(?:se|hi|zyada|adhik|upar|new|fresh|naye|naya"
    f"|nayi|swing|max|or|fewer|less|{SCOPE}) )*(?:{COUNTED})"
    f"|(?:{COUNTED}|trading) (?:\\S+ ){{0,7}}#"
)


def _caps_trades(said: Wording) -> bool:
    if not said.has(SO_MANY_TRADES):
        return False
    if said.has(MORE):
        return said.forbids(MORE) or (said.has(IF) and said.has(HALT))
    is_bare = not said.has(f"i|my|we|main|mai|{NEGATION}|{IF}")
    return is_bare or said.has(f"{CEILING}|{LESS}|up to|{HALT}|i get") or (said.has(AFTER) and _halts(said))


def _not_a_count(said: Wording) -> Iterator[str]:
    yield from _no_halt(said)
    yield from _just_this_one(said)
    yield (
        f"# (?:{PERIOD})(?= (?:a|per|in|off))|days|weeks|open (?:positions|trades)"
        f"|(?:positions|trades) open(?! (?:nahi|kar))"
    )
    yield f"(?:{NOT}) (?:\\S+ ){{0,2}}(?:{LESS})|se kam (?:\\S+ )?(?:{NOT})|(?:{ONLY_OVER})|a (?:day|week) off"
    if said.has("positions?") and not said.has(f"{ENTER}|take|le\\w*"):
        yield "positions?"  # so many at once, perhaps


NOT_OF_MONEY = f"^(?!.*(?:risk|{PERCENT}|{RUPEES})).*"
ONLY_OVER = f"only (?:{MORE})"
TRADE_COUNT = Kind(
    tuple(TRADES_IN),
    topic=(f"{COUNTED}|trading", "#|a single", f"{PERIOD}|{TODAY}", NOT_OF_MONEY),
    named_by=(COUNTED, PERIOD, f"#|many|number|{A_RULE}"),
    is_said=_caps_trades,
    words=f"{PERIOD}|{WITHIN}|{CEILING}|{MORE}|{LESS}|{HALT}|{ENTER}|{IF}|{AFTER}|than|up|number|count|same|isse"
    "|sankhya|hit|reach|gaye|upper|absolute|very|hold|overtrading|overtrade|phir|fir",
    phrases=r"monday (?:to|through|se) friday",
    misfits=_not_a_count,
    choose=lambda said: next((limit for limit, period in TRADES_IN.items() if period is _period(said)), None),
)

LOST = (
    f"{LOSING}|lost|down|drawdown|drops?|dropped|falls?|bleed|gaye|gaya|doob|dub|doobe|gir[ae]?|gawa\\w*|ganwa\\w*"
    "|underwater|(?:daily|weekly|monthly) (?:hard )?(?:sl|stop)"
)
OWN_LOSS = f"{LOSS}|lose|losing|lost|drawdown|i'm|i|pnl"
BOOK = (
    "capital|account|account's|book|portfolio|equity|funds|money|paisa|corpus|balance|pnl|net|realised|realized|booked"
)
UNTIL_IT_ENDS = (
    r"(?:until|till|til) (?:the )?(?:(?:next|following) (?:day|session|week|month|monday)"
    r"|tomorrow|monday|(?:new )?(?:week|month)"
    r"(?: ends?| is over| turns| starts)?|end of the \S+|first|# st)"
    r"|agle (?:din|hafte|mahine) tak|(?:kal|monday|somvar) tak"
)


A_PERIODS_STOP = "(?:daily|weekly|monthly) (?:hard )?(?:sl|stop)"
A_LIMIT = r"max|maximum|cap\w*|limit\w*|most|ceiling|tak|seema|tops|budget|restrict\w*|within|allowed"


def _limits_loss(said: Wording) -> bool:
    if said.has(f"{A_PERIODS_STOP}|{CEILING}") and not said.has(f"{MORE}|{IF}"):
        return said.has(f"{A_PERIODS_STOP}|{A_LIMIT}") or (_halts(said) and not said.has(TODAY))
    if (
        said.has("the most")
        or said.forbids(MORE)
        or (said.has("keep|stay|stays|rakh\\w*", LESS) and not said.has(NEGATION))
    ):
        return True
    is_a_report = said.has(f"{TODAY}|lost|gaya|gaye|hua") and not said.has(f"{IF}|at|after|baad|par|pe|max|limit|hi")
    return (_halts(said) or said.has("bas|enough|tops|limit|max")) and not is_a_report


def _not_a_loss_limit(said: Wording) -> Iterator[str]:
    yield from _no_halt(said)
    yield from _just_this_one(said)
    yield "(?:per|(?:on|in|#|₹|rupees|%) (?:a|any|each|every|the)|single|har) (?:single )?(?:trade|position)"
    yield "(?:trade|position) (?:me|mein|pe|par)|(?:a|the|my|any) (?:trade|position) (?:is|goes|loses|drops|falls)"
    yield f"for a (?:day|week|month)|a (?:day|week|month) off|(?:{NOT}) (?:\\S+ ){{0,2}}(?:{LESS})|days|weeks|months"
    yield "(?<!daily )(?<!weekly )(?<!monthly )(?<!hard )sl"
    if _period(said) is not Period.DAY:
        yield "tomorrow|kal"
    if _period(said) is not Period.WEEK:
        yield "monday|somvar"
    if not said.has(PERCENT) and min(said.numbers, default=0) < LEAST_RUPEES:
        yield "#"
    yield "@ (?:is |goes |closes )?(?:#|down|drops?|falls?|loses|red|gir[ae]?)(?! ₹| loss| ka)"
    if not said.has(OWN_LOSS):
        yield SCOPE
    for clause in said.clauses:
        if _halts(Wording.of([clause])) and not clause.has("#") and len(said.found(SCOPE)) == 1:
            yield from clause.found(SCOPE)  # the loss is then of every trade, and the rule would count only these


def _loss_limit(said: Wording) -> Limit | None:
    limits = PERCENT_LOST_IN if said.has(PERCENT) else RUPEES_LOST_IN
    return next((limit for limit, period in limits.items() if period is _period(said)), None)


LOSS_LIMIT = Kind(
    tuple(LOST_IN),
    topic=(LOST, "#", f"{PERIOD}|{TODAY}"),
    named_by=("loss|lose|losses", f"{PERIOD}|loss limits?", f"#|{A_RULE}"),
    is_said=_limits_loss,
    words=f"{LOST}|{PERIOD}|{WITHIN}|{CEILING}|{MORE}|{LESS}|{HALT}|{ENTER}|{IF}|{AFTER}|{BOOK}|{PERCENT}|{RUPEES}|sl"
    "|than|hit|hits|hitting|reach|reaches|reached|reaching|touches|touched|totals?|sit|remainder|remaining|further"
    "|same|afford|tolerate|accept|acceptable|willing|hua|hui|jae|pahunch\\w*|pohonch\\w*|baaki|baki|bache|cumulative"
    "|combined|soon|moment|turant|ends?|phir|fir|usi|rupay|rupaiye|else|date|everything|mark|line|bardasht|chala"
    "|chale|close|closed|isse|absolute",
    phrases=f"{UNTIL_IT_ENDS}|{THE_MARKET}|adds? up|up to",
    misfits=_not_a_loss_limit,
    choose=_loss_limit,
)

KINDS = (DAYS_OFF, TRADE_COUNT, LOSS_LIMIT)
