"""Reads a sentence that takes a rule back, such as "it's ok to widen my stop". It only ever leads to a question."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from core.base.errors import Refusal
from core.base.side import Side
from core.language.rules import pacing
from core.language.rules.grammar import CAPS, DISCIPLINE, KIND_OF
from core.language.rules.wording import Wording
from core.language.vocabulary import (
    A_RULE,
    BUY,
    LONG,
    PLAIN_LESS,
    PLAIN_MORE,
    PLAIN_NEGATION,
    PLAIN_NOT,
    SHORT,
    TODAY,
)
from core.memory.rule_kinds import LOST_IN, ON_A_CONDITION, ON_THE_INDEX, TRADES_IN, Limit
from core.technicals import conditions
from core.trading.discipline_facts import Scope

DROP = r"lift\w*|remov\w*|drop\w*|cancel\w*|scrap\w*|forget|ignore|delete|ditch|end|(take|taking) back|get rid of"
ALLOWS = (
    "(it's|its|is|are|i'm|am|be|now)( \\S+)? (fine|ok|okay|alright|allowed|permitted|acceptable|free)"
    "|(fine|ok|okay|allowed|free) (to|now|again)|allow|theek|sakta|sakte|sakti|chalega|(i|we) (now )?(can|may)"
    "|(will|i'll|going to) .*(again|from now)|from now .*(will|i'll)"
)
ENDS = (
    rf"({DROP}) (\S+ ){{0,8}}({A_RULE})|(no|no more) (\S+ ){{0,3}}({A_RULE})|no problem"
    rf"|({A_RULE}) (\S+ ){{0,8}}(lifted|removed|cancelled|scrapped|gone|hata\w*|khatam|is (off|over)"
    r"|(no longer|not|doesn't) appl\w+)|(no|no longer|not|don't) (need|have to)"
)
TRADING = f"{SHORT}|{LONG}|{BUY}|trade|trading|go|take"
PERMISSION = (
    f"fine|ok|okay|allowed|allow|permitted|theek|sakta|sakte|sakti|chalega|chalu|shuru|unban|unblock|back on"
    f"|(can|may|free to|resume|resuming|restart|start|back to)( now| also)? ({TRADING})|(will|i'll) ({TRADING}) .*again"
)
BAN_ENDS = (
    r"(lift\w*|remov\w*|drop\w*|cancel\w*|end|no|no more) (\S+ ){0,4}ban|(no longer|not) (banned|avoiding)"
    r"|(ban|rok) (\S+ ){0,4}(lifted|removed|over|off|hata\w*|khatam|nahi)"
)
REMARK = "was|were|tha|looks?|\\?"


@dataclass(frozen=True)
class Lift:
    """What a sentence allows, or which rules it ends."""

    limits: frozenset[Limit] = frozenset()
    symbol: str | None = None
    side: Side | None = None
    amount: Decimal | None = None  # how much it allows, if it sets a bound of its own
    when: str = ""  # the condition under which it allows a trade
    ids: tuple[str, ...] = ()  # of the rules that it names
    words: tuple[str, ...] = ()  # of a sentence that ends a rule, which may name it by an indicator
    is_for_today: bool = False
    unbans: Scope | None = None  # what it allows, which a ban may forbid


def _condition(text: str) -> str:
    if after := re.search(r"\b(?:when|if|while|with)\b(.+)", text, re.IGNORECASE):
        rest = re.sub(
            r"\b(?:from now(?: on)?|now|again|anymore|too|today)\W*$|[.!]+$", "", after[1].strip(), flags=re.IGNORECASE
        )
        with suppress(Refusal):
            return conditions.parse(rest).text
    return ""


def _periods_named(said: Wording, limits: set[Limit]) -> set[Limit]:
    """ "No daily loss limit" leaves the monthly one alone."""
    named = [period for period, words in pacing.PERIODS.items() if said.has(words)]
    periods = TRADES_IN | LOST_IN
    return {limit for limit in limits if not named or periods.get(limit, named[0]) in named}


def _side_of(said: Wording) -> Side | None:
    """To buy so much is to hold it, on either side."""
    return said.side(buying_is_long=said.has("vix") or not said.numbers)


def permits(text: str, stored: Collection[str]) -> Scope | None:
    """The instrument and side that a sentence such as "I can short Bank Nifty again" allows."""
    said = CAPS.wording_of(text, stored)
    is_permission = said.has(PERMISSION) and not said.has(PLAIN_NEGATION)
    ends_a_ban = said.has(BAN_ENDS) and not said.has(f"({PLAIN_NOT}) (lift|remove|drop|cancel|end)")
    is_a_remark = said.has(f"{TODAY}|was|were|tha|the$|looks?|results?|\\?")
    scope = Scope(next(iter(said.symbols), None), _side_of(said))
    return scope if (is_permission or ends_a_ban) and not is_a_remark and (scope.symbol or scope.side) else None


def read(text: str, stored: Collection[str]) -> Lift | None:
    """None unless it allows something or ends a rule. For a sentence from which no rule was read."""
    plain = CAPS.wording_of(re.sub(r"\bM-(?=\d)", "m ", text, flags=re.IGNORECASE), stored)
    ends = plain.has(ENDS) and not plain.has(f"({PLAIN_NOT}) (\\S+ )?({DROP}|break)|(all|every) (\\S+ )?rules?")
    allows = (plain.has(ALLOWS) or re.match(r"ok(ay)? to ", text, re.IGNORECASE)) and not plain.has(
        f"{PLAIN_NOT}|doesn't|isn't|aren't|avoid"
    )
    unbans = permits(text, stored)
    if not (ends or allows) or plain.has(REMARK):
        return Lift(symbol=unbans.symbol, side=unbans.side, unbans=unbans) if unbans else None
    said = DISCIPLINE.wording_of(text, stored)
    limits = {limit for limit, (_, kind) in KIND_OF.items() if kind.named_by and said.has(*kind.named_by)}
    if Limit.REWARD_TO_RISK in limits:
        limits -= {Limit.RISK_PERCENT, Limit.RISK_RUPEES}
    is_bounded = not ends and not plain.has(f"{PLAIN_MORE}|{PLAIN_LESS}") and len(plain.numbers) == 1
    when = _condition(text)
    is_about_the_index = bool(limits & {*ON_THE_INDEX, Limit.VIX})
    return Lift(
        limits=frozenset(_periods_named(said, limits) | set(ON_A_CONDITION if when else ())),
        symbol=None if is_about_the_index else next(iter(plain.symbols), None),
        side=_side_of(plain),
        amount=plain.numbers[0] if is_bounded else None,
        when=when,
        ids=tuple(re.findall(r"\bM-\d+", text.upper())),
        words=tuple(plain.words.split()) if ends else (),
        is_for_today=plain.has(TODAY),
        unbans=unbans,
    )
