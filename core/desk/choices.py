"""Take, Modify and Skip. Each becomes a memory, and a plan that was not taken as it stood runs on as a shadow."""

from dataclasses import replace
from datetime import date

from core.analysis import Analysis
from core.analyst.hypothesis import thesis
from core.base.errors import Refusal, RefusalCode
from core.base.side import Side
from core.desk import tickets
from core.desk.tickets import Ticket
from core.memory import records
from core.memory.decisions import Choice, Decision, Terms
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.thesis import insert_trade
from core.paper import order_checks, settlement
from core.trading import books, legs, trade_rows
from core.trading.books import Book
from core.trading.trade import CancelReason, Trade, TradeKind, TradeStatus, joined_words
from core.workspace import Workspace


class ClockMoved(Refusal):
    """Another tab or command moved the book after the ticket was drawn."""

    code = RefusalCode.WRONG_STATE


def require_same_day(workspace: Workspace, book: Book, seen: Analysis | None) -> None:
    """Call inside the transaction."""
    drawn_for = (seen and seen.standpoint.book) or book
    if {(each.name, each.clock) for each in (book, books.get(workspace.store, book.name))} != {
        (drawn_for.name, drawn_for.clock)
    }:
        raise ClockMoved("The book's clock has moved since this ticket was drawn. Look at the new day first.")


def _signal_of(symbol: str, day: date, side: Side) -> str:
    return f"{symbol} {day} {side}"


def _signal(seen: Analysis) -> str:
    return _signal_of(seen.snapshot.symbol, seen.snapshot.day, seen.hypothesis.plan.side)


def _earlier(workspace: Workspace, book: Book, seen: Analysis) -> list[tuple[int, Choice, Trade | None, Trade | None]]:
    """What the trader has already chosen about this signal: the memory's number, the choice, the trade, the shadow."""
    store = workspace.store
    sql = "SELECT memory_id, choice, trade_id, shadow_id FROM choices WHERE book = ? AND signal = ?"
    return [
        (number, Choice(choice), own and trade_rows.get(store, own), shadow and trade_rows.get(store, shadow))
        for number, choice, own, shadow in store.rows(sql, book.name, _signal(seen))
    ]


def _stands(trade: Trade | None) -> bool:
    return trade is not None and trade.status is not TradeStatus.CANCELLED


def _shadow(workspace: Workspace, book: Book, seen: Analysis, ticket: Ticket) -> Trade | None:
    if not ticket.size.quantity:
        return None
    plan = replace(order_checks.draft(workspace, book, ticket.order), kind=TradeKind.SHADOW)
    evidence = thesis(seen.brief, seen.hypothesis, order_checks.confounders_of(workspace, book, plan))
    return insert_trade(workspace.store, plan, f"shadow {_signal(seen)}", evidence)


def _decision(seen: Analysis, ticket: Ticket, trade: Trade | None, reason: str) -> Decision:
    plan, done, choice = ticket.plan, None, Choice.SKIP
    planned = ", ".join(plan.tactics_for(ticket.size.quantity).in_words(plan.entry))
    recommended = Terms(
        quantity=ticket.size.quantity, stop=plan.stop, target=plan.target, hold=plan.hold, tactics=planned
    )
    if trade:
        assert trade.stop
        own_price = ["at your own price"] if trade.entry else []
        tactics = ", ".join([*own_price, *trade.tactics.in_words(trade.reference)])
        done = Terms(quantity=trade.quantity, stop=trade.stop, target=trade.target, hold=trade.hold, tactics=tactics)
        choice = Choice.TAKE if done == recommended and trade.symbol == ticket.instrument.symbol else Choice.MODIFY
    return Decision(
        choice=choice,
        side=plan.side,
        setup=seen.hypothesis.setup,
        regime=seen.snapshot.regime,
        decided_on=seen.snapshot.day,
        advised=seen.hypothesis.advised,
        recommended=recommended,
        done=done,
        reason=reason,
    )


def record(
    workspace: Workspace, book: Book, seen: Analysis, trade: Trade | None, reason: str, *, overrode: bool = False
) -> int:
    """Call inside the transaction that places `trade`. A signal has one shadow at most, and none once it is taken."""
    store = workspace.store
    ticket = tickets.recommended_ticket(workspace, seen)
    decision = _decision(seen, ticket, trade, workspace.own_words(reason, "reason"))
    is_followed = False
    for _, choice, own, shadow in _earlier(workspace, book, seen):
        if shadow and shadow.status is TradeStatus.PENDING and not _stands(own):
            settlement.save(
                workspace, legs.cancel(shadow, CancelReason.CHOSE_AGAIN, "You chose again on the same day.")
            )
        else:
            is_followed |= _stands(shadow) or (choice is Choice.TAKE and _stands(own))
    shadow = None if is_followed or decision.choice is Choice.TAKE else _shadow(workspace, book, seen, ticket)
    about = trade or shadow
    number = records.add(
        store,
        MemoryKind.DECISION,
        Provenance.STATED,
        decision.text(ticket.instrument.symbol),
        decision,
        known_on=workspace.date_in(book),
        symbol=seen.snapshot.symbol,
        regime=seen.snapshot.regime,
        trade_id=about.id if about else None,
    )
    row = {"memory_id": number, "book": book.name, "signal": _signal(seen), "choice": decision.choice}
    ids = {"trade_id": trade and trade.id, "shadow_id": shadow and shadow.id}
    store.insert("choices", {**row, "advised": decision.advised, "overrode": overrode, **ids})
    return number


def skipped(workspace: Workspace, seen: Analysis) -> Memory | None:
    """The decision to skip this plan, if that is the trader's latest word on it."""
    earlier = _earlier(workspace, seen.standpoint.book, seen) if seen.standpoint.book else []
    latest = max(earlier, key=lambda each: each[0], default=None)
    if not latest or latest[1] is not Choice.SKIP:
        return None
    [memory] = records.by_numbers(workspace.store, [latest[0]])
    is_of_another = memory.status is not MemoryStatus.DELETED and Decision.of(memory).setup != seen.hypothesis.setup
    return None if is_of_another else memory


def is_skipped(workspace: Workspace, book: Book, symbol: str, day: date) -> bool:
    """Whether the trader's latest word on that close of an instrument, on either side, is to skip it."""
    sql = "SELECT choice FROM choices WHERE book = ? AND signal IN (?, ?) ORDER BY memory_id DESC LIMIT 1"
    latest = workspace.store.rows(sql, book.name, *(_signal_of(symbol, day, side) for side in Side))
    return bool(latest and latest[0]["choice"] == Choice.SKIP)


def skip(workspace: Workspace, seen: Analysis, reason: str = "") -> Memory:
    """Records that the trader passed on a plan, and follows the plan as a shadow. Skipping twice is one decision."""
    book = seen.standpoint.book
    if book is None:
        raise Refusal("An analysis of a past date belongs to no book, so there is nothing to skip.")
    with workspace.store.write():
        require_same_day(workspace, book, seen)
        for _, _, own, _ in _earlier(workspace, book, seen):
            if own and _stands(own):
                raise Refusal(f"You took this plan as trade {own.id}. To go back on that, cancel or close the trade.")
        if earlier := skipped(workspace, seen):
            return _with_reason(workspace, earlier, seen, reason)
        return records.by_numbers(workspace.store, [record(workspace, book, seen, None, reason)])[0]


def _with_reason(workspace: Workspace, memory: Memory, seen: Analysis, reason: str) -> Memory:
    """A second reason for the same skip is kept beside the first."""
    if memory.status is MemoryStatus.DELETED:
        return memory
    decision = Decision.of(memory)
    both = joined_words(decision.reason, workspace.own_words(reason, "reason"))
    if both != decision.reason:
        decision = decision.model_copy(update={"reason": both})
        symbol = tickets.recommended_ticket(workspace, seen).instrument.symbol
        records.revise(workspace.store, memory.number, decision.text(symbol), decision)
    return records.get(workspace.store, memory.id)


def decision_on(workspace: Workspace, trade: Trade) -> tuple[Memory, Trade | None] | None:
    """The decision behind a trade or a shadow, and the other of the two if there is one."""
    sql = "SELECT memory_id, trade_id, shadow_id FROM choices WHERE book = ?1 AND ?2 IN (trade_id, shadow_id)"
    for number, own, shadow in workspace.store.rows(sql, trade.book, trade.id):
        other = own if trade.kind is TradeKind.SHADOW else shadow
        return records.by_numbers(workspace.store, [number])[0], other and trade_rows.get(workspace.store, other)
    return None
