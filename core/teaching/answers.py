"""The trader's answer to a reflection: a rule that binds, or words that come back on the next such ticket."""

from core.base.errors import Refusal, RefusalCode
from core.memory import records
from core.memory.notes import ANSWERS, Note
from core.memory.records import Memory, MemoryKind, Provenance, Urgency
from core.memory.rules import Rule
from core.reflection.reading import Reflection
from core.teaching import statements
from core.trading import books
from core.workspace import Workspace


def rule_on_offer(workspace: Workspace, reflection: Reflection) -> Rule | None:
    """None if no rule could check its next step, or one already does."""
    rule = reflection.step.rule
    return None if rule is None or statements.has_rule_like(workspace, rule) else rule


def make_it_a_rule(workspace: Workspace, reflection: Reflection) -> Memory:
    """Refused if no rule could check its next step."""
    rule = reflection.step.rule
    if rule is None:
        raise Refusal("No rule could check that next step. Remember it instead.", RefusalCode.WRONG_STATE)
    return statements.add_rule(workspace, rule.limit, float(rule.amount) if rule.amount else None)


def remember_answer(workspace: Workspace, reflection: Reflection, words: str = "") -> Memory:
    """The trader's words, or else the next step, in place of any earlier answer. Refused if there is neither."""
    store, step, trade = workspace.store, reflection.step, reflection.facts.trade
    text = workspace.own_words(words, "answer") or (step.text if step.about else "")
    if not text:
        raise Refusal("There is nothing to change, so write what you want to remember.")
    reason = reflection.facts.reason
    note = Note(about=step.about or (reason.name if reason else ""), is_news=True)
    with store.write():
        if earlier := records.select(store, f"{ANSWERS} AND trade_id = ?", trade.id):
            number = earlier[-1].number
            records.revise(store, number, text, note, urgency=Urgency.OWN)
        else:
            today = workspace.date_in(books.get(store, trade.book))
            number = records.add(
                store,
                MemoryKind.NOTE,
                Provenance.STATED,
                text,
                note,
                known_on=today,
                symbol=trade.underlying,
                trade_id=trade.id,
            )
    return records.by_numbers(store, [number])[0]
