"""What holding, halving, tightening or leaving would have returned after a given day."""

from datetime import date
from decimal import Decimal

from core.base.money import rounded
from core.base.side import Side
from core.market import series
from core.memory import records
from core.memory.event_reports import Report, Response
from core.memory.records import MemoryStatus
from core.store.connection import Store
from core.timeline import Timeline
from core.trading import fills, legs
from core.trading.books import Book
from core.trading.charges import STANDARD
from core.trading.contracts import Product
from core.trading.price_feed import PriceFeed
from core.trading.trade import Trade
from core.workspace import Workspace

DAYS = 5
USUAL_STOP, TIGHT_STOP = 1.5, 0.5  # ATRs from that day's close


def returns_after(line: Timeline, index: int, side: Side, known_by: date) -> dict[Response, float] | None:
    """As shares of the position, from that day's close, under the book's fill rules. None until the days are known.

    Charges are left out: the position is sold once whichever is chosen.
    """
    day = line.candles.day(index)
    close = line.candles.at(index).close
    atr = float(line.indicators["atr_14"][index])
    feed = PriceFeed.of(line, day, known_by)
    if index + DAYS >= len(feed.candles) or not atr > 0 or not close:
        return None

    def held_with(atrs: float) -> float:
        one_share = Trade(
            id=0,
            book="",
            symbol="",
            side=side,
            product=Product.DELIVERY,
            margin=Decimal(1),
            quantity=1,
            reference=close,
            stop=close - side.sign * rounded(atrs * atr),
            target=None,
            hold=DAYS + 1,
            decided_on=day,
            seen_through=day,
        )
        trade = fills.follow(legs.enter(one_share, day, close, STANDARD.broker), feed)
        return side.sign * float((trade.exit_price or feed.candles.at(index + DAYS).close) / close - 1)

    held = held_with(USUAL_STOP)
    return {Response.HOLD: held, Response.HALVE: held / 2, Response.TIGHTEN: held_with(TIGHT_STOP), Response.EXIT: 0}


def settle(workspace: Workspace, book: Book) -> None:
    """Gives each reported event its outcome, once the book has seen the days after it."""
    store = workspace.store
    waiting = "json_extract(details, '$.book') = ? AND json_extract(details, '$.returns') IS NULL"
    for memory in records.select(store, f"kind = 'event' AND {waiting}", book.name):
        report = Report.of(memory)
        if series.revision(store, report.symbol) is None:
            continue
        line = workspace.timeline(report.symbol)
        index = len(line.candles) - len(line.candles.after(date.fromordinal(report.day.toordinal() - 1)))
        if index < len(line.candles) and (
            returns := returns_after(line, index, report.side, workspace.last_close(book))
        ):
            with store.write():
                if (memory := records.get(store, memory.id)).status is not MemoryStatus.DELETED:
                    report = Report.of(memory).model_copy(update={"returns": returns})
                    records.revise(store, memory.number, str(report), report, line.candles.day(index + DAYS))


def forget_since(store: Store, symbol: str, since: date) -> None:
    """Outcomes that rest on changed candles are worked out again at the next settlement."""
    rests_on = "kind = 'event' AND symbol = ? AND known_on >= ? AND json_extract(details, '$.returns') NOT NULL"
    for memory in records.select(store, rests_on, symbol, since.isoformat()):
        report = Report.of(memory).model_copy(update={"returns": None})
        records.revise(store, memory.number, str(report), report, report.day)
