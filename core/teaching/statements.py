"""Telling TradeMind something. The sentence is kept as said; a rule read from it binds only once confirmed."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from core.base.errors import Refusal, RefusalCode, ServiceError
from core.base.side import Side
from core.language import reports
from core.language.rules import grammar, lifting, parser
from core.language.rules.parser import Draft
from core.market import series
from core.memory import corrections, observations, records
from core.memory.notes import Note
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.rule_kinds import ON_THE_INDEX, Limit
from core.memory.rules import Layer, Rule
from core.teaching import clashes, groq_rule_reader
from core.teaching.clashes import covers
from core.trading import books
from core.trading.trade import LIVE
from core.workspace import Workspace

MOST_NAMED = 5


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
    left_out: tuple[str, ...] = ()  # the words that kept it from being read as a rule
    draft: Draft | None = field(default=None, repr=False)  # as much of a rule as was understood, if none was read
    takes_back: lifting.Lift | None = field(default=None, repr=False)

    @property
    def words_lost(self) -> str:
        """The first few of `left_out`, quoted."""
        return ", ".join(f"“{phrase}”" for phrase in self.left_out[:MOST_NAMED])

    @property
    def why_a_note(self) -> str:
        """For a statement from which no rule was read."""
        if not self.left_out:
            return "No rule was read from it, so it changes no number."
        return f"As a rule it would lose {self.words_lost}, so it changes no number."


class Contradiction(Refusal):
    """The trader must say whether the new statement or the old one stands."""

    code = RefusalCode.NEEDS_AN_ANSWER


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
    reading = parser.read(text, stored)
    reader = "the parser"
    trouble = None
    if reading.is_whole and reading.draft.when:  # the condition's own parser has read every word of it
        workspace.computable(reading.draft.when)
    elif gateway := workspace.gateway("reading rules"):
        try:
            by_groq = groq_rule_reader.read(gateway, text, stored)
            if by_groq.rule or (by_groq.left_out and not reading.rule):
                reading = by_groq
                reader = "Groq"
        except ServiceError as failure:
            trouble = str(failure)
    rule = reading.rule
    said = grammar.as_typed(text, stored)
    asked_for = layer
    layer = layer or (
        rule.layer if rule else Layer.TODAY if said.has("(for|only) today|today only|aaj ke liye") else Layer.LONG_TERM
    )
    if rule:
        rule.check()
        rule = rule.model_copy(update={"layer": layer})
    symbol = rule.symbol if rule else said.symbols[0] if len(said.symbols) == 1 else None
    day = workspace.date_in(books.get(workspace.store, book))
    lift = None if rule else lifting.read(text, stored)
    if lift and lift.is_for_today and not asked_for:
        layer = Layer.TODAY
    statement = Statement(text, rule, symbol, layer, day, reader, trouble, takes_back=lift)
    if rule or (lift and lift.unbans):
        return statement
    draft = replace(reading.draft, layer=asked_for or reading.draft.layer)
    return replace(statement, left_out=reading.left_out, draft=draft)


def standing(workspace: Workspace, day: date) -> list[tuple[Memory, Rule]]:
    typed = (
        (memory, Rule.of(memory)) for memory in records.select(workspace.store, "kind = 'rule' AND status = 'active'")
    )
    return [(memory, rule) for memory, rule in typed if rule.layer is not Layer.TODAY or memory.known_on == day]


def _clashing(rules: list[tuple[Memory, Rule]], said: Statement) -> list[Memory]:
    if new := said.rule:
        barring = clashes.bar_every_trade([old for _, old in rules], new)
        return [memory for memory, old in rules if old in barring or clashes.is_restated(old, new)]
    lift = said.takes_back
    return [memory for memory, old in rules if lift and (memory.id in lift.ids or clashes.is_lifted(old, lift))]


def contradicted(workspace: Workspace, said: Statement) -> list[Memory]:
    """The rules that cannot stand beside it. A rule for today stands in for a long-term one without such a choice."""
    is_for_today = said.layer is Layer.TODAY
    rules = standing(workspace, said.day)
    return _clashing([(memory, old) for memory, old in rules if (old.layer is Layer.TODAY) == is_for_today], said)


def still_binding(workspace: Workspace, said: Statement) -> list[Memory]:
    """The rules that a statement may seem to loosen, and does not."""

    def outlasts(old: Rule) -> bool:
        new = said.rule
        if new is None:
            return old.symbol is not None and old.symbol == said.symbol
        if new.layer is Layer.TODAY and old.layer is Layer.LONG_TERM and old.subject == new.subject:
            return False
        if old.limit is Limit.BAN:
            return new.limit.kind.allows_some and (covers(old, new) or (bool(new.symbol) and covers(new, old)))
        if old.limit is not new.limit or old.amount is None or new.amount is None:
            return False
        if old.limit in ON_THE_INDEX:
            return False  # neither of two averages is the stricter
        is_stricter = old.amount > new.amount if old.limit.kind.is_floor else old.amount < new.amount
        return is_stricter and (covers(old, new) or covers(new, old))

    clashing = contradicted(workspace, said)
    rules = standing(workspace, said.day)
    # What is said for today ends no lasting rule, though the two disagree.
    at_odds = _clashing(
        [(memory, old) for memory, old in rules if not said.rule or old.subject != said.rule.subject], said
    )
    return [memory for memory, old in rules if (outlasts(old) or memory in at_odds) and memory not in clashing]


def _still_banned(old: Rule, said: Statement) -> Rule | None:
    """Allowing one side leaves the rule on the other."""
    about = said.rule or said.takes_back
    side = about and about.side
    if not (old.limit is Limit.BAN or old.limit.kind.condition) or old.side or not side:
        return None
    return old.model_copy(update={"side": Side.LONG if side is Side.SHORT else Side.SHORT})


def what_is_at_stake(old: Memory, said: Statement) -> str:
    """A contradicted rule, and what becomes of it where that is not plain."""
    rule = Rule.of(old)
    if rest := _still_banned(rule, said):
        return f"{rule} If the new one stands, this much of it stays: {rest}"
    if said.symbol and not rule.symbol:
        return f"{rule} If the new one stands, it ends for every instrument, not only {said.symbol}."
    if not said.rule and rule.amount:
        return f"{rule} If the new one stands, it ends, and no other number takes its place."
    return str(rule)


def _same_words(workspace: Workspace, said: Statement) -> list[Memory]:
    """Notes that say the same, whatever their case and punctuation."""

    def plain(text: str) -> list[str]:
        return re.findall(r"\d+(?:\.\d+)?|[^\s\d.,;:!?'\"-]+", text.casefold())

    notes = records.select(workspace.store, "kind = 'note' AND status IN ('active', 'wrong')")
    return [
        memory
        for memory in notes
        if plain(memory.text) == plain(said.text)
        and Note.of(memory).layer is said.layer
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
            rules = " ".join(f"That contradicts your rule {old.id}: {what_is_at_stake(old, said)}" for old in clashing)
            raise Contradiction(f"{rules} Say which stands.")
        notes = _same_words(workspace, said)
        same = [memory for memory, old in standing(workspace, said.day) if old == said.rule] or ([] if rule else notes)
        if same:
            number = same[0].number
            observations.log(store, number, "no change", 1)
        else:
            note = Note(layer=said.layer, is_news=reports.tells_news(said.text, series.symbols(store)))
            kind, details = (MemoryKind.RULE, rule) if rule else (MemoryKind.NOTE, note)
            number = records.add(store, kind, origin, said.text, details, known_on=said.day, symbol=said.symbol)
        for old in [*clashing, *(notes if rule else [])]:
            corrections.set_status(store, old, MemoryStatus.REPLACED, f"By M-{number}.", workspace.now())
        for old in clashing:
            if rest := _still_banned(Rule.of(old), said):
                records.add(store, MemoryKind.RULE, origin, str(rest), rest, known_on=said.day, symbol=rest.symbol)
        return Told(records.by_numbers(store, [number])[0], not same, clashing)


def typed_rule(
    workspace: Workspace,
    limit: Limit,
    amount: float | None,
    symbol: str | None = None,
    side: Side | None = None,
    *,
    layer: Layer = Layer.LONG_TERM,
    book: str = LIVE,
    when: str = "",
) -> Statement:
    """A rule from a form, not yet saved. With no symbol it holds for every instrument."""
    if amount is not None and not abs(amount) < float("inf"):
        raise Refusal("That rule needs a number.")
    name = workspace.known_symbol(symbol) if symbol else None
    rule = Rule(
        limit=limit,
        amount=None if amount is None or not limit.takes_amount else Decimal(str(amount)),
        symbol=name,
        side=side,
        layer=layer,
        when=workspace.computable(when).text if when and limit.kind.takes_condition else "",
    )
    rule.check()
    return Statement(str(rule), rule, name, layer, workspace.date_in(books.get(workspace.store, book)))


def add_rule(
    workspace: Workspace, limit: Limit, amount: float | None, symbol: str | None = None, side: Side | None = None
) -> Memory:
    """Saves a typed rule. Raises Contradiction if it cannot stand beside one that is in force."""
    return tell(workspace, typed_rule(workspace, limit, amount, symbol, side), as_rule=True).memory


def has_rule_like(workspace: Workspace, rule: Rule) -> bool:
    """Whether a lasting rule of that kind, whatever its amount, is in force."""
    lasting = (old for _, old in standing(workspace, workspace.today) if old.layer is not Layer.TODAY)
    return any(old.subject == rule.subject for old in lasting)
