"""How traders say what they will not enter: a poor reward, a share near its results, a chase, a weak market."""

from collections.abc import Iterator

from core.language.rules.wording import Kind, Wording
from core.language.vocabulary import (
    A_RULE,
    DAYS,
    ENTER,
    FLOOR,
    IF,
    LESS,
    MORE,
    NEGATION,
    ONLY,
    ORDERS,
    PERCENT,
    SHARE,
    SHORT,
    SIDE,
    TRADE,
    WEEKS,
)
from core.market.instruments import NIFTY
from core.memory.rule_kinds import ON_THE_INDEX, Limit

REFUSAL = f"{NEGATION}|pass|ignore|leave|chh?od{ORDERS}|door|stay (?:out|away|flat)|sit out|halt|blackout"
UNLESS = "unless|without|until|bina|jab tak"
TRADING = f"{TRADE}|trading|{ENTER}|{SIDE}"

REWARD = "rewards?|targets?|upside|profit|gain|payoff|returns?|munafa|fayda|faida"
RISK = "risk|risking|risked|stop|sl|downside|loss|jokhim"
RATIO = (
    f"rr|ratio|# r|# (?:times|x) (?:\\S+ ){{0,5}}(?:{RISK})|(?:{REWARD}) (?:\\S+ ){{0,9}}(?:{RISK})"
    f"|(?:{RISK}) (?:\\S+ ){{0,9}}(?:{REWARD})"
)


def _sets_least_reward(said: Wording) -> bool:
    if said.has(LESS):
        return said.has(REFUSAL) and not said.has(UNLESS)
    if said.has(REFUSAL):
        is_a_rider = any(
            clause.has("otherwise|else|warna|nahi to|nahi toh|or (?:i |we )?(?:don't|no|skip|pass|won't)")
            for clause in said.clauses
        )
        is_lacking = said.has(f"{IF}", "isn't|doesn't|not|can't|don't|nahi|na") and len(said.found(REFUSAL)) > 1
        return said.has(UNLESS) or is_a_rider or is_lacking or said.demands(f"(?:{FLOOR}) .*#|# .*(?:{FLOOR})")
    return said.has(f"{FLOOR}|{MORE}|{ONLY}|must|needs?|requires?|required|should|chahiye|has to|have to")


def _not_a_least_reward(said: Wording) -> Iterator[str]:
    yield f"(?<!my )(?:{RISK}) (?:must|should|is|has|needs) .*# (?:times|x) (?:the |my )?(?:{REWARD})"
    yield (
        "(?<!risk )reward (?:to )?risk (?:\\S+ ){0,4}inverse ratio #|inverse ratio # reward (?:to )?risk"
    )  # a half, as written
    yield f"(?<!reward )(?<!reward to )(?:{RISK}) (?:(?:of|at|is|{FLOOR}) )*# r|# r (?:{RISK})(?! reward| to reward)"
    yield "(?:is|has) only"
    if not said.has("rr|ratio|# (?:r|x|times|guna)|reward (?:to )?risk|risk (?:to )?reward"):
        yield "#"


LEAST_REWARD = Kind(
    (Limit.REWARD_TO_RISK,),
    topic=(RATIO,),
    named_by=(RATIO,),
    is_said=_sets_least_reward,
    words=f"{REWARD}|{RISK}|{FLOOR}|{MORE}|{LESS}|{ONLY}|{IF}|{ENTER}|{REFUSAL}|rr|r|ratio|inverse|x|times|guna|than"
    "|unless|without|until|bina|tak|offers?|offering|pays?|paying|shows?|potential|expected|planned|plan|ideas?"
    "|distance|far|away|big|large|size|amount|worth|bother|consider|accept|acceptable|qualify|otherwise|else|warna"
    "|mile|milega|milta|mil|dikhe|ratios|multiple|versus|vs|per|clear|clears|meet|meets|stand|see|before|jisme"
    "|jismein|jahan|jiska|out|sit|insist|demand|aim|fall|falls|unit|first|possible|back|rupee|bar",
    misfits=_not_a_least_reward,
)

RESULTS = (
    "results?|earnings?|nateej\\w*|natij\\w*|quarterly (?:numbers|reports?)|(?:its|their) numbers|reports|reporting"
)
BEFORE = (
    "before|ahead|pre|prior|preceding|pehle|leading|run up|upcoming|due|coming|comes|approaching|about to"
    "|aane|scheduled|imminent|pending|within|next|agle|away|andar"
)
THROUGH = (
    "(?:in a stock|holding) when|going into|through|thru|into|over|across"
    "|during|spans?|inside|falls?|carry|hold|holding|held|overlaps?"
)


def _keeps_out_before_results(said: Wording) -> bool:
    if said.demands("blackout") and len(said.found(REFUSAL)) == 1 and not said.has("after|baad"):
        return True
    if said.demands("(?:be|stay|go) flat") and said.has("before|into|ahead|through|over"):
        return True
    has_no_entry = any(clause.has(REFUSAL) for clause in said.clauses) and said.forbids(REFUSAL, REFUSAL)
    is_refused = said.forbids(RESULTS, REFUSAL) or said.has(f"{IF}|with|blackout|{TRADING}")
    return has_no_entry and is_refused and said.has(f"{BEFORE}|{THROUGH}") and not said.demands(f"^(?:{TRADING}) .*")


def _not_before_results(said: Wording) -> Iterator[str]:
    yield f"(?:{RESULTS}) (?:day|(?:ke|wale) din)|(?:no|koi) (?:{RESULTS})(?= (?:is|are|due|coming|before))|today|aaj"
    if said.has(f"within # .* of (?:\\S+ ){{0,3}}(?:{RESULTS})") and said.has("either|both"):
        yield "within"
    if said.numbers and not said.has(f"# (?:\\S+ )?(?:{DAYS}|{WEEKS})"):
        yield "#"
    if said.has("days|sessions|weeks|dino") and not said.numbers:
        yield "days|sessions|weeks|dino"
    if said.has("hold|holding|carry|held") and said.has(f"{DAYS}|weeks?"):
        yield "hold|holding|carry|held"  # that rule counts days from the entry, not from the exit


BEFORE_RESULTS = Kind(
    (Limit.NOT_BEFORE_RESULTS,),
    topic=(RESULTS,),
    named_by=(RESULTS, f"before|through|into|ahead|pehle|{A_RULE}"),
    is_said=_keeps_out_before_results,
    words=f"{RESULTS}|{BEFORE}|{THROUGH}|{IF}|{ENTER}|{SHARE}|{DAYS}|{REFUSAL}|{WEEKS}|quarterly|quarter|numbers"
    "|report|announcements?|announces?|announce|announced|announcing|release|declares?|date|dates|just|theek|up|run"
    "|lead|about|flat|out|sit|less|fewer|than|under|last|final|window|time|carrying|aa|aaye|rah[ae]|hon|jiska|jiske"
    "|jinka|jinke|timahi|gamble|gambling|betting|play|plays|exposure|while|planned|risk|tak|baar|lottery|coin|toss"
    "|flip",
    misfits=_not_before_results,
)

CHASE = f"chase|chases|chasing|(?:peeche) (?:\\S+ ){{0,2}}(?:bha+g|daud|dod|pad){ORDERS}|fomo"
RAN = (
    "run|runs|ran|running|runaway|runup|rally|rallies|rallied|rallying"
    "|spikes?|spiked|surges?|surged|extended|overextended"
    "|stretched|shot|flown|flying|jumped|gaps?|gapped|gapping|moved|moves?|parabolic|zoomed|soared|rocketed|vertical"
    "|bha+g(?:a|e|i|te|ti|ne)?|bhaag|chadh\\w*|uchh?al\\w*|tezi|nikal"
)
TOO_FAR = (
    "already|big|sharp|sharply|large|huge|strong|fast|steep|sudden|far|too|much|lot|hard|chuka|chuke|chuki|bahut|kaafi"
    "|zyada|bade|badi|bada|tez|extended|overextended|stretched|runaway|parabolic|vertical"
)
GAP = "gaps?|gapped|gapping|gapup"


def _never_chases(said: Wording) -> bool:
    if said.has(CHASE):
        return said.forbids(CHASE, REFUSAL)
    is_far = said.has(RAN, f"{TOO_FAR}|run up|shot up|spike\\w*|surge\\w*|(?:{GAP}) .*or .*|bha+g\\w*")
    return is_far and said.forbids(f"{TRADING}|jump\\w*|chadh\\w*|pile|skip|avoid", REFUSAL)


def _not_a_chase(said: Wording) -> Iterator[str]:
    if not said.has(SIDE) and not said.has("run|ran|rally|rallied|running|moves?"):
        yield f"(?:{GAP}) (?:up|ups)|gapup"  # the rule would bar shorts after a gap down too
    if said.has(SHORT):
        yield "up|ups|rally|rallies|rallied|higher|upar|tezi"  # a short after a rise is no chase
    else:
        yield "down|downs"


CHASING = Kind(
    (Limit.NO_CHASING,),
    topic=(f"{CHASE}|{RAN}",),
    named_by=("chase|chases|chasing",),
    is_said=_never_chases,
    words=f"{RAN}|{TOO_FAR}|{IF}|{ENTER}|{SHARE}|{REFUSAL}|chase|chases|chasing|fomo|peeche|after|baad|bha+g{ORDERS}"
    f"|daud{ORDERS}|pad{ORDERS}|price|prices|up|ups|down|downs|away|off|just|jump|jumping|pile|hui|huye|gaya|gaye|gayi"
    "|pehle|upar|higher|had|gone|left|late|missed|miss|train|bus|without|market|wait|out",
    phrases=r"(?:wait for|let it) (?:a |the )?pull ?back",
    misfits=_not_a_chase,
)


def _not_a_gap_its_way(said: Wording) -> Iterator[str]:
    if said.has(SHORT):
        yield "up|ups|gapup" if said.has("down|downs") else GAP
    else:
        yield "down|downs"
    if not said.has(SIDE):
        yield "up|ups|gapup"


LARGE_GAP = Kind(
    (Limit.GAP_PERCENT,),
    topic=(GAP, f"# (?:{PERCENT})"),
    named_by=(GAP,),
    is_said=lambda said: said.has(f"{MORE}|plus") and said.forbids(REFUSAL, REFUSAL),
    words=f"{GAP}|{MORE}|{PERCENT}|{IF}|{ENTER}|{SHARE}|{REFUSAL}|than|up|ups|down|downs|plus|opens|opened|after|baad"
    "|chase|chasing|khule|khula|hua",
    misfits=_not_a_gap_its_way,
)

AVERAGE = "dma|sma|ma|average"
ABOVE = "above|over|upar|>"
BELOW = "below|under|beneath|neeche|niche|<"


def _side_of_the_average(said: Wording) -> Limit | None:
    """Where Nifty must be for a trade to be allowed."""
    if said.has(ABOVE) == said.has(BELOW):
        return None
    is_barred_there = said.has(REFUSAL) and not said.has(UNLESS)
    return Limit.INDEX_ABOVE if said.has(ABOVE) != is_barred_there else Limit.INDEX_BELOW


def _follows_the_index(said: Wording) -> bool:
    is_of_nifty = said.has(
        f"@ (?:(?:is|closes|trades|stays|has|closed|trading|its|apne|index|holds) )*(?:{ABOVE}|{BELOW}|#)"
    )
    is_ordered = len(said.found(REFUSAL)) + said.has(ONLY) == 1 and said.has(f"{IF}|while|with|{UNLESS}|tabhi")
    is_traded_itself = said.has(f"(?:{SIDE}|trade) @")
    return NIFTY in said.symbols and is_of_nifty and is_ordered and not is_traded_itself


WITH_THE_INDEX = Kind(
    ON_THE_INDEX,
    topic=(f"# (?:(?:day|days|din|d|ke|ki|simple|moving) )*(?:{AVERAGE})",),
    named_by=("dma|sma|ma|(?:day|moving) average",),
    is_said=_follows_the_index,
    words=f"{AVERAGE}|{ABOVE}|{BELOW}|{ONLY}|{IF}|{ENTER}|{REFUSAL}|unless|until|while|day|days|din|d|moving|closes"
    "|closed|index|holds|tak|stocks",
    misfits=lambda _: ["(?:nahi|not|isn't) (?:ho|hai|above|below|over|under)"],
    choose=_side_of_the_average,
)

KINDS = (WITH_THE_INDEX, LARGE_GAP, BEFORE_RESULTS, LEAST_REWARD, CHASING)
