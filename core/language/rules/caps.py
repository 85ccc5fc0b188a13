"""How traders cap a position, its risk or their number, and ban a side or an instrument."""

import re
from collections.abc import Callable, Iterable, Iterator

from core.language.rules.wording import Kind, Wording
from core.language.vocabulary import (
    A_RULE,
    BUY,
    LONG,
    LOTS,
    PERCENT,
    PLAIN_CEILING,
    PLAIN_IF,
    PLAIN_LESS,
    PLAIN_MORE,
    PLAIN_NEGATION,
    PLAIN_NOT,
    QUANTITY,
    RUPEES,
    SHORT,
    TODAY,
)
from core.memory.rule_kinds import Limit

DEAREST_SHARE = 200_000  # rupees: a larger number is not a price
LOSE = "lose|loss|nuksan|cost"
RISK = f"risk|risking|risked|{LOSE}"
INVEST = "invest|put|lagana|lagao|laga|daalna|allocate"
SIZE = f"position|exposure|worth|value|size|allocation|stock|name|{INVEST}"
TOGETHER = "open|once|time|saath|sath|simultaneous|simultaneously|concurrent|together|running|khuli|khule"
LEVEL = (
    "(over|above|below|under|beyond|past|cross|crosses|at|for|>|<) (₹ )?#"
    f"|# (₹ )?((ke|se) )?(upar|paar|pe|par|({PLAIN_MORE}) (me|mein|pe|par))"
)
AT_MOST = f"{PLAIN_CEILING}|{PLAIN_LESS}"
ANY_CAP = f"{PLAIN_NOT}|{AT_MOST}|{PLAIN_MORE}|than|and|up|just|usse|isse|laga|given|single|time|once"
EACH = "per|each|every|har|baar|new|fresh|stock|name|size"
HELD = "hold|holding|carry|own"
AT_RISK = f"{EACH}|{RISK}|capital|account|book|portfolio|equity|total|overall|pura|poore|money|paisa"
NO_TRADES = f"{PLAIN_NEGATION}|all|new|fresh|more|stay|rehna|raho|sit|touch|touching|haath|lagana"


def _not_one_order(said: Wording, heart: str = PLAIN_NEGATION) -> Iterator[str]:
    """`heart` is what a clause must have to be the rule, and not a second thought as in "no shorts, trade Nifty"."""
    yield "all in|only if|let (it|@) go|go of"
    if len(said.numbers) > 1:
        yield "#"
    if len(said.found(PLAIN_NEGATION)) > 1:
        yield PLAIN_NEGATION
    if said.has(PLAIN_NOT) and not said.has(PLAIN_MORE):
        yield PLAIN_LESS  # "never under 10 shares" is a floor
    for clause in said.clauses if len(said.clauses) > 1 else ():
        is_a_heading = not clause.left_over(f"{SHORT}|{LONG}|in|on|for|me|mein")
        if clause.has(f"{SHORT}|{LONG}|{BUY}|@") and not clause.has(heart) and not is_a_heading:
            yield re.escape(clause.words)


def _is_a_ceiling(said: Wording) -> bool:
    """ "Never 10 shares" is nothing that can be held to, and "only over 10 shares" is a floor."""
    if said.has(f"{PLAIN_NEGATION}|{PLAIN_MORE}"):
        return said.has(PLAIN_NEGATION, PLAIN_MORE)
    return said.has(f"{AT_MOST}|up to|risk # \\S+ (per|a|each) trade|# (trade|position) at a time")


def _cap(
    limit: Limit,
    topic: tuple[str, ...],
    noun: str,
    words: str,
    counts_it: Callable[[Wording], bool] = lambda _: True,
    misfits: Callable[[Wording], Iterable[str]] = lambda _: (),
) -> Kind:
    """`noun` is what it caps, and `counts_it` says whether the sentence's number can be so much of that."""
    return Kind(
        (limit,),
        topic=("#", *topic),
        named_by=(noun, f"#|{PLAIN_MORE}|many|{A_RULE}"),
        is_said=lambda said: _is_a_ceiling(said) and counts_it(said),
        words=f"{ANY_CAP}|{words}",
        misfits=lambda said: [*_not_one_order(said, "#"), *misfits(said)],
        buying_is_long=False,
    )


def _so_many(unit: str) -> str:
    return f"# (se \\S+ )?(@ )?(ke )?({unit})|({unit}) (of |at |to |is |max |cap )*#"


def _a_price(said: Wording) -> list[str]:
    """ "Nifty over 25000" is a level on the chart unless the sentence says that it is the money put in."""
    if said.has("exposure|worth|allocation|position (size|value)") or (said.has("position") and not said.symbols):
        return []
    if min(said.numbers, default=0) >= DEAREST_SHARE:
        return []
    is_put_in = said.has(f"{INVEST}|position|per (stock|name)|single (stock|name)|# (₹ )?in (any|each|@)|₹ # of @")
    return [f"{LEVEL}|#"] if said.has(LEVEL) or not is_put_in else []


def _not_one_trades_risk(said: Wording) -> Iterator[str]:
    yield f"({PERCENT}) of (my |the |a |each )?(position|trade|stock|entry|@)|(position|trade) ka #"
    yield "(per|each|every|har) (stock|name)|cost(?! me)"
    if not said.has("trade|position"):  # a loss or a day's risk is then a total
        yield f"{LOSE}|{TODAY}"
    if not said.has("of (my |the )?(total |overall )?(portfolio|capital)"):
        yield "total|overall|portfolio"


def _is_a_ban(said: Wording) -> bool:
    if said.numbers or said.has("i'm (not|away)|(is|are) not an?"):
        return False
    # "Stopped out" and "my stop" are not orders.
    return not said.has("out|stop") or said.has("(stay|sit|keep)( me)? out|stop (trading|shorting|buying)")


KINDS = (
    Kind(
        (Limit.VIX,),
        topic=("vix", "#"),
        named_by=("vix",),
        is_said=lambda said: said.has(PLAIN_NEGATION, PLAIN_MORE),
        words=f"{NO_TRADES}|{PLAIN_MORE}|{PLAIN_IF}|vix|india|than|goes|gets|hits|once",
        misfits=_not_one_order,
    ),
    _cap(
        Limit.RISK_PERCENT,
        topic=(RISK, f"# ({PERCENT}|per cent)"),
        noun="risk|risking",
        words=f"{AT_RISK}|{PERCENT}",
        misfits=_not_one_trades_risk,
    ),
    _cap(
        Limit.RISK_RUPEES,
        topic=(RISK,),
        noun="risk|risking",
        words=f"{AT_RISK}|{RUPEES}",
        counts_it=lambda said: said.numbers[0] >= 100,
        misfits=_not_one_trades_risk,
    ),
    _cap(Limit.LOTS, topic=(_so_many(LOTS),), noun=f"{LOTS}|size", words=f"{EACH}|{HELD}|{LOTS}"),
    _cap(
        Limit.QUANTITY,
        topic=(_so_many(QUANTITY),),
        noun=f"{QUANTITY}|size",
        words=f"{EACH}|{HELD}|{QUANTITY}",
        counts_it=lambda said: said.has("@") or not said.has("stocks"),
    ),
    _cap(
        Limit.POSITIONS,
        topic=("# (se \\S+ )?(hi )?(open )?(positions?|trades?|shorts|longs)", f"{TOGETHER}|positions"),
        noun="positions|open trades",
        words=f"{HELD}|{TOGETHER}|total|overall|book|portfolio",
        counts_it=lambda said: said.numbers[0] < 100,
        misfits=lambda said: [] if said.has(TOGETHER) else [TODAY],  # so many in a day, not at once
    ),
    _cap(
        Limit.VALUE,
        topic=(f"{SIZE}|@",),
        noun=f"{INVEST}|exposure|worth|size",
        words=f"{EACH}|{HELD}|{RUPEES}|{SIZE}|capital|money|paisa|paise",
        counts_it=lambda said: said.has(RUPEES) or said.numbers[0] >= 10_000,
        misfits=_a_price,
    ),
    Kind(
        (Limit.BAN,),
        topic=(PLAIN_NEGATION, f"@|{SHORT}|{LONG}|{TODAY}"),
        is_said=_is_a_ban,
        words=NO_TRADES,
        misfits=_not_one_order,
    ),
)
