"""Correcting memory, one at a time or many, and seeing first what rests on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.side import Side
from core.language import reports
from core.language.rules import grammar
from core.market import series
from core.memory import corrections, records, setup_estimates
from core.memory.corrections import CitingAnswer
from core.memory.decisions import Decision
from core.memory.event_reports import Report
from core.memory.hindsight import recurring
from core.memory.notes import Note, is_a_review
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.memory.rules import Layer, Rule
from core.memory.setup_estimates import Belief
from core.paper import settlement
from core.paper.memory_updates import changing_trades
from core.store.connection import marks as placeholders
from core.teaching import statements
from core.technicals.regime import BroadRegime
from core.trading import books, trade_rows
from core.trading.trade import LIVE, Trade
from core.workspace import Workspace

MOST_AT_ONCE = 5000
Ids = str | Sequence[str]


@dataclass(frozen=True)
class Reliance:
    """What rests on some memories."""

    beliefs: list[tuple[Belief, Belief]]  # as it is, and as it would be without them
    trades: list[Trade]  # working ones whose decision cited them
    answers: list[CitingAnswer]  # which Wrong withholds, and Delete erases with their questions


def _chosen(workspace: Workspace, ids: Ids) -> list[Memory]:
    wanted = list(dict.fromkeys([ids] if isinstance(ids, str) else ids))
    if not 0 < len(wanted) <= MOST_AT_ONCE:
        raise Refusal(f"Choose from 1 to {MOST_AT_ONCE:,} memories at a time.")
    return list({each.number: each for each in (records.get(workspace.store, name) for name in wanted)}.values())


def resting_on(workspace: Workspace, ids: Ids, book: str = LIVE) -> Reliance:
    store = workspace.store
    chosen = _chosen(workspace, ids)
    day = workspace.date_in(books.get(store, book))
    aside = records.set_aside(store)
    numbers = [each.number for each in chosen]
    topics = f"""SELECT DISTINCT side, setup, trend, volatility FROM precedents
                 WHERE memory_id IN ({placeholders(numbers)}) AND setup != '' ORDER BY 1, 2, 3, 4"""
    moved = []
    for side, setup, trend, volatility in store.rows(topics, *numbers):
        if regime := BroadRegime.from_stored(trend, volatility):
            topic = store, Side(side), setup, regime, day
            now, without = setup_estimates.of(*topic, aside), setup_estimates.of(*topic, aside | set(numbers))
            if now != without:
                moved.append((now, without))
    names = {each.id for each in chosen}
    working = [trade for each in books.every(store) for trade in trade_rows.working(store, each.name) if trade.hold]
    citing = [t for t in working if (thesis := settlement.thesis_of(workspace, t)) and names & set(thesis.cited)]
    return Reliance(moved, citing, corrections.answers_citing(store, chosen))


def _check_free_to_return(workspace: Workspace, memory: Memory) -> None:
    corrections.require_present(memory)
    rule = Rule.of(memory)
    for newer in statements.contradicted(
        workspace, statements.Statement(memory.text, rule, rule.symbol, rule.layer, memory.known_on)
    ):
        raise Refusal(
            f"{memory.id} contradicts {newer.id}: {Rule.of(newer)} For {memory.id} to stand, mark that one wrong first."
        )


def _each(workspace: Workspace, ids: Ids, status: MemoryStatus, reason: str) -> Memory:
    """All or none. Returns the first."""
    store = workspace.store
    reason = workspace.own_words(reason, "reason")
    with changing_trades(workspace):
        chosen = _chosen(workspace, ids)
        for memory in chosen:
            if status is MemoryStatus.DELETED:
                corrections.delete(store, memory, reason, workspace.now())
            else:
                if status is MemoryStatus.ACTIVE and memory.kind is MemoryKind.RULE:
                    _check_free_to_return(workspace, memory)
                corrections.set_status(store, memory, status, reason, workspace.now())
        if len(chosen) > 1:
            corrections.dismiss(store)
    return records.get(store, chosen[0].id)


def mark_wrong(workspace: Workspace, ids: Ids, reason: str) -> Memory:
    """Keeps memories out of every decision, all or none, and returns the first. Refused without a reason."""
    return _each(workspace, ids, MemoryStatus.WRONG, reason)


def restore_memory(workspace: Workspace, ids: Ids, reason: str = "") -> Memory:
    """Lets memories count again, and returns the first. Refused for a rule that a newer one contradicts."""
    return _each(workspace, ids, MemoryStatus.ACTIVE, reason)


def delete_memories(workspace: Workspace, ids: Ids, reason: str = "") -> Memory:
    """For good. A trade keeps its P&L and its own note."""
    return _each(workspace, ids, MemoryStatus.DELETED, reason)


def own_words_in(memory: Memory) -> str | None:
    """The part that can be edited. Figures are code's, so an observation or a habit has none."""
    is_worked_out = memory.kind in (MemoryKind.OBSERVATION, MemoryKind.HABIT)
    if is_worked_out or is_a_review(memory) or memory.status in (MemoryStatus.DELETED, MemoryStatus.WITHDRAWN):
        return None
    if memory.kind is MemoryKind.OUTCOME:
        return Outcome.of(memory).note
    if memory.kind is MemoryKind.DECISION:
        return Decision.of(memory).reason
    return Report.of(memory).said if memory.kind is MemoryKind.EVENT else memory.text


def _reworded_rule(workspace: Workspace, memory: Memory, words: str) -> Rule:
    old = Rule.of(memory).layer
    said = statements.read_statement(workspace, words, old if old is Layer.PROFILE else None)
    if said.layer is not old:
        raise Refusal(f"{memory.id} is a {old} rule, and an edit cannot change how long it holds. Tell it anew.")
    if said.rule is None:
        lost = f" without losing “{said.left_out[0]}”" if said.left_out else ""
        raise Refusal(f"No rule can be read from that{lost}. Reword it, or mark this one wrong and add a note.")
    if others := [old for old in statements.contradicted(workspace, said) if old.number != memory.number]:
        raise Refusal(f"That would contradict your rule {others[0].id}. Change that one instead.")
    return said.rule


def edit_memory(workspace: Workspace, memory_id: str, words: str, reason: str = "") -> Memory:
    """Replaces the trader's own words in it. A rule is read again from them."""
    store = workspace.store
    words = workspace.own_words(words, "text")
    reason = workspace.own_words(reason, "reason")
    memory = records.get(store, memory_id)
    corrections.require_present(memory)
    if own_words_in(memory) is None or not (words or memory.kind in (MemoryKind.OUTCOME, MemoryKind.DECISION)):
        raise Refusal(
            f"{memory.id} cannot be edited so: code works out a habit or a summary, "
            "a review is changed on the Journal, and the rest need words."
        )
    rule = _reworded_rule(workspace, memory, words) if memory.kind is MemoryKind.RULE else None
    with store.write():
        memory = records.get(store, memory_id)
        if words == own_words_in(memory):
            return memory
        if rule:
            store.run("UPDATE memories SET symbol = ? WHERE id = ?", rule.symbol, memory.number)
            corrections.edit(store, memory, words, rule, reason, workspace.now())
        elif memory.kind is MemoryKind.NOTE:
            named = grammar.as_typed(words, series.symbols(store)).symbols
            symbol = named[0] if len(named) == 1 else None
            is_news = reports.tells_news(words, series.symbols(store))
            if memory.trade_id:  # an answer to a reflection keeps its share and its date
                symbol, is_news = memory.symbol, True
            store.run("UPDATE memories SET symbol = ? WHERE id = ?", symbol, memory.number)
            note = Note.model_validate_json(memory.details).model_copy(update={"is_news": is_news})
            corrections.edit(store, memory, words, note, reason, workspace.now())
        elif memory.kind is MemoryKind.DECISION:
            decision = Decision.of(memory).model_copy(update={"reason": words})
            # An index's plan may have been offered in its ETF, which its trade or shadow then names.
            symbol = trade_rows.get(store, memory.trade_id).symbol if memory.trade_id else memory.symbol
            corrections.edit(store, memory, decision.text(str(symbol)), decision, reason, workspace.now())
        elif memory.kind is MemoryKind.EVENT:
            report = Report.of(memory)
            stored = series.symbols(store)
            if reports.happening(words, stored) != reports.happening(report.said, stored):
                raise Refusal("That describes another event. Mark this one wrong, and report the other to the Advisor.")
            report = report.model_copy(update={"said": words})
            corrections.edit(store, memory, str(report), report, reason, workspace.now())
        else:
            corrections.edit(store, memory, memory.text, Outcome.of(memory), reason, workspace.now())
            settlement.save(workspace, replace(trade_rows.get(store, memory.trade_id or 0), note=words))
    return records.get(store, memory_id)


def dismiss_correction(workspace: Workspace) -> None:
    corrections.dismiss(workspace.store)


def mark_summary_wrong(workspace: Workspace, reason: str) -> None:
    """Hides the summary. Hindsight is given the reason when it writes the next. Refused without one."""
    recurring.mark_wrong(workspace.store, workspace.own_words(reason, "reason"))


def restore_summary(workspace: Workspace) -> None:
    """Shows again a summary that was marked wrong."""
    recurring.restore(workspace.store)
