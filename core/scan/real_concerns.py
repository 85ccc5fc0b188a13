"""What only a real book can need: no candle closes its positions, and its fills may not have arrived yet."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from core.base import clock, formats
from core.base.money import ZERO
from core.market import trading_days
from core.paper.holdings import Holding
from core.scan.concerns import Concern, Need
from core.tradebook import fill_rows
from core.trading import trade_queries
from core.trading.books import Book
from core.trading.trade import ExitReason, TradeKind, TradeStatus
from core.workspace import Workspace

BEHIND_AFTER = 5  # trading days with no fill from a file
NOTE_WANTED_FOR = timedelta(days=4)  # which spans a weekend


def _stop_broken(holding: Holding, may_be_sold: bool) -> str:
    assert holding.broken and holding.cost_of_waiting is not None
    cost = holding.cost_of_waiting
    broke = f"Its stop of {formats.number(holding.broken.stop)} was broken on {formats.day(holding.broken.day)}"
    waiting = "If you still hold it, waiting" if may_be_sold else "Waiting"
    if cost > 0:
        return f"{broke}. {waiting} has cost {formats.rupees(cost)}, at {formats.number(holding.last)}."
    if holding.is_past_stop:
        return f"{broke}, and at {formats.number(holding.last)} it is still past it."
    return f"{broke}. It has come back to {formats.number(holding.last)}."


def _exit_due(workspace: Workspace, holding: Holding) -> str | None:
    lead = holding.lead
    if lead.target and lead.target_reached(holding.last):
        return f"At {formats.number(holding.last)}, it has reached its target of {formats.number(lead.target)}."
    first = lead.tactics.first_target
    if first and not lead.exits and lead.side.sign * (holding.last - first) >= 0:
        part = formats.number(lead.tactics.first_quantity, 0)
        return f"It has reached its first target of {formats.number(first)}, where your plan lets {part} go."
    condition = lead.tactics.exit_when
    if condition and workspace.timeline(lead.symbol).held_on(condition, holding.last_on):
        return f"Your plan leaves when {condition}, and that has happened."
    holidays = trading_days.added_holidays(workspace.store)
    if lead.hold and (last_day := trading_days.nth_from(lead.fills[0].day, lead.hold, holidays)) <= holding.last_on:
        return f"Its holding time ended on {formats.day(last_day)}."
    return None


def _of_a_holding(workspace: Workspace, holding: Holding, known_to: date, newest: date) -> Iterator[Concern]:
    """The book's fills are taken to be whole before `known_to`."""
    lead = holding.lead
    if unguarded := sum((lot.open_cost for lot in holding.lots if not lot.stop), ZERO):
        yield Concern(Need.NO_STOP, f"{formats.rupees(unguarded)} is held with no stop.", lead, unguarded)
    if holding.waits_at:
        yield Concern(Need.WAITING, str(holding.waits_at), lead)
        return
    if not holding.is_priced:
        if lead.stop:
            yield Concern(Need.WAITING, "It has no prices, so its stop is not watched here.", lead)
        return
    if lead.stop and clock.is_stale(holding.last_on, newest):
        yield Concern(Need.WAITING, f"Its stop is not watched after {formats.day(holding.last_on)}: no candles.", lead)
    if holding.broken:
        yield Concern(Need.STOP_BROKEN, _stop_broken(holding, may_be_sold=holding.broken.day >= known_to), lead)
    elif holding.stop and holding.is_past_stop:
        past = f"At {formats.number(holding.last)}, it is past its stop of {formats.number(holding.stop)}."
        yield Concern(Need.STOP_BROKEN, past, lead)
    elif due := _exit_due(workspace, holding):
        yield Concern(Need.EXIT_DUE, due, lead)
    for lot in holding.bought_past_stop:
        added = f"{formats.number(lot.quantity, 0)} at {formats.number(lot.cost)} on {formats.day(lot.fills[0].day)}"
        yield Concern(Need.STOP_BROKEN, f"You added {added}, past its stop.", lead)
    if holding.stop and holding.stop_before and not holding.is_past_stop:
        moved = formats.between(holding.stop_before, holding.stop, formats.number)
        yield Concern(Need.STOP_MOVED, f"Its stop has trailed from {moved}.", lead)


def _notes_wanted(workspace: Workspace, book: Book, held: Sequence[Holding], since: date) -> Iterator[Concern]:
    """Positions that a file has just closed. A note on any of their lots will do."""
    lots = trade_queries.find(
        workspace.store, book=book.name, kind=TradeKind.IMPORTED, status=TradeStatus.CLOSED, since=since
    )
    still_held = {(holding.lead.account, holding.symbol) for holding in held}
    noted = {(lot.account, lot.traded_as) for lot in lots if lot.note or lot.remark}
    last_sold = {(lot.account, lot.traded_as): lot for lot in sorted(lots, key=lambda lot: lot.fills[-1].day)}
    for share, lot in last_sold.items():
        day = lot.fills[-1].day
        if share not in still_held | noted and lot.exit_reason is ExitReason.BROKER and day >= since:
            yield Concern(Need.NOTE, f"You closed it on {formats.day(day)}. What do you want to remember?", lot)


def of_book(workspace: Workspace, book: Book, held: Sequence[Holding], newest: date) -> list[Concern]:
    """`newest` is the day of the market's newest candle."""
    store, last_close = workspace.store, workspace.last_close(book)
    last_fill = max((last for *_, last in fill_rows.spans(store, book.name).values()), default=None)
    quiet_days = (
        trading_days.count_between(last_fill, last_close, trading_days.added_holidays(store)) if last_fill else 0
    )
    is_behind = quiet_days > BEHIND_AFTER
    found = []
    if held and last_fill and is_behind:
        behind = f"This book may be behind: its newest fill is from {formats.day(last_fill)}."
        found.append(Concern(Need.BEHIND, f"{behind} If you have traded since, add your broker's file."))
    if clock.is_stale(newest, last_close) and any(holding.stop and holding.is_priced for holding in held):
        found.append(Concern(Need.BEHIND, f"Stops are checked only to {formats.day(newest)}, the newest prices."))
    known_to = last_fill if last_fill and not is_behind else date.min
    for holding in held:
        found += _of_a_holding(workspace, holding, known_to, newest)
    return [*found, *_notes_wanted(workspace, book, held, max(newest, last_fill or newest) - NOTE_WANTED_FOR)]
