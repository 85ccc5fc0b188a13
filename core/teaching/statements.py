"""Telling TradeMind something. The sentence is kept as said; a rule read from it binds only once confirmed."""

import re
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from core.base.errors import Refusal, ServiceError
from core.base.side import Side
from core.language import rule_parser, words
from core.market import series
from core.memory import corrections, observations, records
from core.memory.notes import Note
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.rules import Layer, Limit, Rule
from core.teaching import groq_rule_reader
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace


class Contradiction(Refusal):
    """The trader must say whether the new statement or the old one stands."""


@dataclass(frozen=True)
class Statement:
    """What was read from a sentence. Nothing is saved yet."""

    text: str
    rule: Rule | None
    symbol: str | None
    layer: Layer
    day: date
    reader: str = "the parser"
    trouble: str | None = None  # why Groq, though set up, did not read it
    lifts: tuple[str | None, Side | None] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Told:
    memory: Memory
    is_new: bool
    replaced: list[Memory]


def read_statement(workspace: Workspace, text: str, layer: Layer | None = None, book: str = LIVE) -> Statement:
    """`layer` defaults to today only if the sentence says so, and otherwise to long-term."""
    text = workspace.own_words(text, "statement")
    stored = series.symbols(workspace.store)
    if not any(char.isalnum() for char in text):
        raise Refusal("Say something in words, such as: never more than 35 shares of Reliance.")
    rule = rule_parser.parse(text, stored)
    reader = "the parser"
    trouble = None
    if gateway := workspace.gateway("reading rules"):
        try:
            if by_groq := groq_rule_reader.read(gateway, text, stored):
                rule, reader = by_groq, "Groq"
        except ServiceError as failure:
            trouble = str(failure)
    said = words.read(text, stored, rule_parser.KNOWN)
    layer = layer or (
        rule.layer if rule else Layer.TODAY if said.has("(for|only) today|today only|aaj ke liye") else Layer.LONG_TERM
    )
    if rule:
        rule.check()
        rule = rule.model_copy(update={"layer": layer})
    symbol = rule.symbol if rule else said.symbols[0] if len(said.symbols) == 1 else None
    day = workspace.date_in(books.get(workspace.store, book))
    return Statement(
        text, rule, symbol, layer, day, reader, trouble, None if rule else rule_parser.permits(text, stored)
    )


def standing(workspace: Workspace, day: date) -> list[tuple[Memory, Rule]]:
    typed = (
        (memory, Rule.of(memory)) for memory in records.select(workspace.store, "kind = 'rule' AND status = 'active'")
    )
    return [(memory, rule) for memory, rule in typed if rule.layer is not Layer.TODAY or memory.known_on == day]


def contradicted(workspace: Workspace, said: Statement) -> list[Memory]:
    """A rule for today needs no such choice: it stands in for the long-term one, for the day."""

    def clashes(old: Rule) -> bool:
        if (old.layer is Layer.TODAY) != (said.layer is Layer.TODAY):
            return False
        if said.rule:
            return old.subject == said.rule.subject and old.amount != said.rule.amount
        if said.lifts is None or old.limit is not Limit.BAN:
            return False
        symbol, side = said.lifts
        return symbol == old.symbol and (side is None or old.side in (None, side))

    return [memory for memory, old in standing(workspace, said.day) if clashes(old)]


def _still_banned(old: Rule, said: Statement) -> Rule | None:
    """Allowing one side leaves the other banned."""
    side = said.lifts[1] if said.lifts else None
    return (
        old.model_copy(update={"side": Side.LONG if side is Side.SHORT else Side.SHORT})
        if side and not old.side
        else None
    )


def _same_words(workspace: Workspace, said: Statement) -> list[Memory]:
    """Notes that say the same, whatever their case and punctuation."""

    def plain(text: str) -> list[str]:
        return re.findall(r"\d+(?:\.\d+)?|[^\s\d.,;:!?'\"-]+", text.casefold())

    notes = records.select(workspace.store, "kind = 'note' AND status IN ('active', 'wrong')")
    return [
        memory
        for memory in notes
        if plain(memory.text) == plain(said.text)
        and Note.model_validate_json(memory.details).layer is said.layer
        and (said.layer is not Layer.TODAY or memory.known_on == said.day)
    ]


def tell(
    workspace: Workspace,
    said: Statement,
    *,
    as_rule: bool,
    replace_old: bool = False,
    origin: Provenance = Provenance.STATED,
) -> Told:
    """Saying a thing again adds nothing. One that contradicts a rule is refused unless `replace_old`."""
    store = workspace.store
    rule = said.rule if as_rule else None
    with store.write():
        clashing = contradicted(workspace, said) if rule or not said.rule else []
        for old in clashing:
            if Rule.of(old).layer is Layer.PROFILE and said.layer is not Layer.PROFILE:
                raise Refusal(f"That contradicts {old.id}, a profile rule, which only a profile statement can replace.")
        if clashing and not replace_old:
            raise Contradiction(
                f"That contradicts your rule {clashing[0].id}: {Rule.of(clashing[0])} Say which stands."
            )
        notes = _same_words(workspace, said)
        same = [memory for memory, old in standing(workspace, said.day) if old == said.rule] or ([] if rule else notes)
        if same:
            number = same[0].number
            observations.log(store, number, "no change", 1)
        else:
            kind, details = (MemoryKind.RULE, rule) if rule else (MemoryKind.NOTE, Note(layer=said.layer))
            number = records.add(store, kind, origin, said.text, details, known_on=said.day, symbol=said.symbol)
        for old in [*clashing, *(notes if rule else [])]:
            corrections.set_status(store, old, MemoryStatus.REPLACED, f"By M-{number}.", workspace.now())
        for old in clashing:
            if rest := _still_banned(Rule.of(old), said):
                records.add(store, MemoryKind.RULE, origin, str(rest), rest, known_on=said.day, symbol=rest.symbol)
        return Told(records.by_numbers(store, [number])[0], not same, clashing)


def add_rule(
    workspace: Workspace, limit: Limit, amount: float | None, symbol: str | None = None, side: Side | None = None
) -> Memory:
    """A typed rule, from a form. It replaces any of the same kind; with no symbol it holds for every instrument."""
    if amount is not None and not abs(amount) < float("inf"):
        raise Refusal("That rule needs a number.")
    name = workspace.known_symbol(symbol) if symbol else None
    rule = Rule(
        limit=limit,
        amount=None if limit is Limit.BAN or amount is None else Decimal(str(amount)),
        symbol=name,
        side=side,
    )
    rule.check()
    said = Statement(str(rule), rule, name, rule.layer, workspace.today)
    return tell(workspace, said, as_rule=True, replace_old=True).memory
