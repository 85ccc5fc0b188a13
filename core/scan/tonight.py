"""What about the trader's own trades needs them tonight."""

from dataclasses import dataclass
from datetime import date, timedelta

from core.base import formats
from core.market import series, trading_days
from core.paper import open_trades, order_checks, settlement
from core.paper.open_trades import Position
from core.scan import readings
from core.trading.books import Book
from core.trading.trade import CancelReason, ExitReason, Trade
from core.workspace import Workspace

NEAR_THE_STOP = 0.25  # of the distance that it started with
SOON = 3  # trading days
LONGEST_AWAY = timedelta(days=28)
NOT_CHOSEN = (CancelReason.BY_A_CANDLE, CancelReason.NO_CASH)


@dataclass(frozen=True)
class Concern:
    trade: Trade
    words: str


def _how_it_ended(trade: Trade) -> str:
    if not (trade.exit and trade.exit_reason):
        return f"It was cancelled. {trade.remark}".strip()
    result = f"{'made' if trade.realised > 0 else 'lost'} {formats.rupees(abs(trade.realised))}"
    return f"It ended on {formats.day(trade.exit.day)} ({trade.exit_reason.label}) and {result}."


def _of_a_position(workspace: Workspace, book: Book, position: Position, newest: date) -> list[str]:
    trade = position.trade
    if position.waits_at:
        return [f"It is waiting. {position.waits_at}"]
    said = []
    own = series.latest(workspace.store, trade.symbol, newest, 1)
    if len(own) and own.day(0) < newest:
        so = "its stop cannot act" if trade.entry else "this order has not filled. Cancel it if trading has stopped"
        said.append(f"{trade.symbol} has no candle after {formats.day(own.day(0))}, so {so}.")
    if trade.entry and trade.stop and trade.first_stop and position.to_stop is not None:
        room = position.to_stop * float(position.last)
        if room <= NEAR_THE_STOP * float(abs(trade.reference - trade.first_stop)):
            said.append(
                f"It closed {formats.percent(position.to_stop, 1)} from its stop of {formats.number(trade.stop)}."
            )
    said += [
        f"You would be wrong if {test.text}, and that happened." for day, test in position.come_true if day == newest
    ]
    if trade.entry and trade.hold and trade.hold - trade.days_held == 1:
        said.append("Its holding time ends at the next close.")
    soon = trading_days.nth_from(
        order_checks.first_open(workspace, book), SOON, trading_days.added_holidays(workspace.store)
    )
    return said + [f"It is held through {event}." for event in position.events if event.day <= soon]


def needing_you(workspace: Workspace, book: Book) -> list[Concern]:
    """Trades that candles ended since the last order, and working ones that are stuck or near a stop, end or event."""
    latest = readings.evening(workspace, workspace.last_close(book)).newest
    if latest is None or book.is_tradebook:
        return []
    newest = latest.day(0)
    recent = settlement.list_trades(workspace, book.name, since=newest - LONGEST_AWAY)
    last_order = max((trade.decided_on for trade in recent), default=newest)
    found = [
        Concern(trade, _how_it_ended(trade))
        for trade in recent
        if trade.seen_through > last_order or trade.seen_through >= newest
        if trade.exit_reason not in (None, ExitReason.MANUAL) or trade.cancel_reason in NOT_CHOSEN
    ]
    for position in open_trades.positions(workspace, book):
        if said := _of_a_position(workspace, book, position, newest):
            found.append(Concern(position.trade, " ".join(said)))
    return found
