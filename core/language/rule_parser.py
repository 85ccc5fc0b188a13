"""Reads the common forms of a rule, whole or not at all. A word that it does not know may be a condition."""

import re
from collections.abc import Collection

from core.base.side import Side
from core.language import condition_rules, rule_checks, rule_words
from core.language.discipline import parser as discipline
from core.language.reading import Draft, Reading
from core.language.rule_words import (
    BUY,
    CEILING,
    KNOWN,
    LONG,
    MORE,
    NEGATION,
    NOT,
    PERCENT,
    RISK,
    RUPEES,
    SHORT,
    SIZE,
    TODAY,
    TOGETHER,
    UNITS,
)
from core.language.words import Sentence
from core.memory.rule_kinds import Limit
from core.memory.rules import Layer, Rule

Scope = tuple[str | None, Side | None]  # an instrument and a side; None is any
TRADING = f"{SHORT}|{LONG}|{BUY}|trade|trading|go|take"
PERMISSION = (
    f"fine|ok|okay|allowed|allow|permitted|theek|thik|sakta|sakte|sakti|chalega|chalu|shuru|unban|unblock|back on"
    f"|(can|may|free to|resume|resuming|restart|start|back to)( now| also)? ({TRADING})|(will|i'll) ({TRADING}) .*again"
)
BAN_ENDS = (
    r"(lift\w*|remov\w*|drop\w*|cancel\w*|end|no|no more) (\S+ ){0,4}ban|(no longer|not) (banned|avoiding)"
    r"|(ban|rok) (\S+ ){0,4}(lifted|removed|over|off|hata\w*|khatam|nahi)"
)


def _is_a_ban(said: Sentence) -> bool:
    if not said.has(NEGATION) or not said.has(f"@|{SHORT}|{LONG}|{TODAY}") or said.has("i'm not"):
        return False
    # "Stopped out" and "my stop" are not orders.
    return not said.has("out|stop") or said.has("(stay|sit|keep)( me)? out|stop (trading|shorting|buying)")


def _is_a_ceiling(said: Sentence) -> bool:
    """ "Never 10 shares" is nothing that can be held to, and "only over 10 shares" is a floor."""
    if said.has(NEGATION) or said.has(MORE):
        return said.has(NEGATION) and said.has(MORE)
    return said.has(f"{CEILING}|up to|risk # \\S+ (per|a|each) trade|# (trade|position) at a time")


def _capped(said: Sentence) -> Limit | None:
    """What the sentence's number counts."""
    amount = said.numbers[0]
    if said.has(f"# ({PERCENT}|per cent)"):
        return Limit.RISK_PERCENT if said.has(RISK) else None
    if said.has(RISK):
        return Limit.RISK_RUPEES if amount >= 100 else None
    for limit in (Limit.LOTS, Limit.QUANTITY):
        unit = UNITS[limit]
        if said.has(f"# (se \\S+ )?(@ )?(ke )?({unit})|({unit}) (of |at |to |is |max |cap )*#"):
            return None if said.has("stocks") and not said.symbols else limit
    is_counted = said.has(f"# (se \\S+ )?(hi )?(open )?({UNITS[Limit.POSITIONS]})")
    if is_counted and said.has(f"{TOGETHER}|positions") and amount < 100:
        return Limit.POSITIONS
    is_money = said.has(RUPEES) or amount >= 10_000
    return Limit.VALUE if is_money and said.has(f"{SIZE}|@") else None


def _limit(said: Sentence) -> Limit | None:
    if not said.numbers:
        return Limit.BAN if _is_a_ban(said) else None
    if said.has("vix"):
        return Limit.VIX if said.has(NEGATION) and said.has(MORE) else None
    return _capped(said) if _is_a_ceiling(said) else None


def _read_a_cap_or_ban(text: str, stored: Collection[str]) -> Reading:
    clauses = rule_checks.clauses_of(text, stored)
    said = Sentence.joined(clauses)
    limit = _limit(said)
    amount = next(iter(said.numbers), None)
    symbol = next(iter(said.symbols), None)
    side = rule_words.side_of(said)
    layer = Layer.TODAY if said.has(TODAY) else Layer.LONG_TERM
    if limit is None:
        return Reading(Draft(None, amount, symbol, side, layer))
    rule = Rule(limit=limit, amount=amount, symbol=symbol, side=side, layer=layer)
    unknown = [word for word in said.words if word not in KNOWN]
    return Reading.of(rule, said.spelled_out([*unknown, *rule_checks.left_out(clauses, rule)]))


def read(text: str, stored: Collection[str]) -> Reading:
    """Finds the closest rule, and then holds every word of the sentence against it."""
    readings = (_read_a_cap_or_ban(text, stored), discipline.read(text, stored))
    closest = min(readings, key=lambda each: (not each.is_whole, each.draft.limit is None, len(each.left_out)))
    if closest.is_whole:
        return closest
    conditional = condition_rules.read(text, stored)
    is_mistyped = bool(re.search("[<>=(]", conditional.draft.when))
    return conditional if conditional.is_whole or is_mistyped else closest


def parse(text: str, stored: Collection[str]) -> Rule | None:
    """The rule that says all that the sentence does, if there is one."""
    return read(text, stored).rule


def permits(text: str, stored: Collection[str]) -> Scope | None:
    """The instrument and side that a sentence such as "I can short Bank Nifty again" allows."""
    said = rule_words.sentence_of(text, stored)
    is_permission = said.has(PERMISSION) and not said.has(NEGATION)
    ends_a_ban = said.has(BAN_ENDS) and not said.has(f"({NOT}) (lift|remove|drop|cancel|end)")
    is_a_remark = said.has(f"{TODAY}|was|were|tha|the$|looks?|results?|\\?")
    scope = next(iter(said.symbols), None), rule_words.side_of(said)
    return scope if (is_permission or ends_a_ban) and not is_a_remark and any(scope) else None
