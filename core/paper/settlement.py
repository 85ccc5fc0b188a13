"""A book's trades as candles settle them. A trade closes and gets its lesson in one transaction."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.base.clock import ONE_DAY
from core.base.errors import Refusal, RefusalCode
from core.base.money import ZERO, rounded
from core.market import overnight_jumps, series
from core.market.candles import Candles
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.memory import corrections, lessons, records, thesis
from core.memory.thesis import Thesis
from core.paper import event_outcomes, position_lessons, untouched_plans
from core.paper.book_record import BookRecord
from core.paper.memory_updates import changing_trades
from core.trading import books, charges, excursions, fills, handling_rows, manual_fills, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.contracts import Product
from core.trading.funds import Funds, funds_of
from core.trading.handling import Handling
from core.trading.price_feed import PriceFeed
from core.trading.trade import LIVE, CancelReason, Trade, TradeKind, TradeStatus
from core.trading.trade_queries import symbols_in_doubt
from core.workspace import Workspace

WHY_NOT = {
    TradeStatus.PENDING: "has not been filled yet. Wait for its entry (in a practice book, advance), or cancel it",
    TradeStatus.OPEN: "has been filled. Close it instead",
    TradeStatus.CLOSED: "is already closed",
    TradeStatus.CANCELLED: "was cancelled",
}


def wrong_state(trade: Trade) -> Refusal:
    """For an act that its status does not allow."""
    return Refusal(f"Trade {trade.id} {WHY_NOT[trade.status]}.", RefusalCode.WRONG_STATE)


def unanswered(jump: PriceJump | Gap, page: str = "Data") -> Refusal:
    way_out = f"Say first whether it was one, on the {page} page or with `trademind adjust`."
    return Refusal(f"{jump} {way_out}", RefusalCode.NEEDS_AN_ANSWER)


def visible_candles(workspace: Workspace, book: Book, symbol: str) -> Candles:
    return workspace.timeline(symbol).candles.through(workspace.last_close(book))


def feed_for(workspace: Workspace, book: Book, trade: Trade) -> PriceFeed:
    return PriceFeed.of(
        workspace.timeline(trade.symbol), trade.priced_on, workspace.last_close(book), trade.seen_through
    )


def has_prices(workspace: Workspace, trade: Trade) -> bool:
    """A broker's trade may have none, and an option never has."""
    return series.revision(workspace.store, trade.symbol) is not None


def held_up_by(workspace: Workspace, book: Book, trade: Trade) -> PriceJump | Gap | None:
    """What a working trade waits at: days with no candle, or a jump that may be a split."""
    if trade.kind is TradeKind.IMPORTED or not (trade.is_working and has_prices(workspace, trade)):
        return None
    obstacle = workspace.timeline(trade.symbol).obstacle_after(trade.priced_on, trade.seen_through)
    return obstacle if obstacle and obstacle.day <= workspace.last_close(book) else None


def unpriced_from(workspace: Workspace, book: Book, trade: Trade) -> PriceJump | Gap | None:
    """From where the candles cannot value a working trade. A broker's position waits at nothing, but has this too."""
    if trade.kind is not TradeKind.IMPORTED:
        return held_up_by(workspace, book, trade)
    jumps = overnight_jumps.jumps_in(workspace.store, trade.symbol)
    return next((jump for jump in jumps if trade.priced_on < jump.day <= workspace.last_close(book)), None)


def thesis_of(workspace: Workspace, trade: Trade) -> Thesis | None:
    return thesis.from_json(trade_rows.decision(workspace.store, trade.id).get("evidence", "null"))


def with_dp_once(workspace: Workspace, trade: Trade) -> Trade:
    """DP is charged once a scrip a selling day, however many trades are sold."""
    # A broker's fills were billed together, and a shadow stands alone.
    if trade.kind in (TradeKind.IMPORTED, TradeKind.SHADOW):
        return trade
    exits = tuple(
        replace(fill, charges=replace(fill.charges, dp=ZERO))
        if fill.charges.dp and trade_rows.has_paid_dp(workspace.store, trade, fill.day)
        else fill
        for fill in trade.exits
    )
    return replace(trade, exits=exits)


def _learn(workspace: Workspace, trade: Trade, handling: Handling) -> None:
    store = workspace.store
    moved = excursions.excursion(trade, series.cached(store, trade.symbol))
    if trade.kind is not TradeKind.IMPORTED:
        lessons.write(store, trade, thesis_of(workspace, trade), handling)
    excursions.write(store, trade, moved)


def save(workspace: Workspace, trade: Trade) -> Trade:
    """Call inside a transaction."""
    trade = save_lot(workspace, trade)
    if trade.kind is TradeKind.IMPORTED and trade.exit:
        position_lessons.write_for(workspace.store, trade)
    return trade


def save_lot(workspace: Workspace, trade: Trade) -> Trade:
    """Like `save`, but the lesson of a broker's position is left to the caller, who may have many lots to save."""
    store = workspace.store
    trade = with_dp_once(workspace, trade)
    if not trade.is_working and trade.anchor is None:
        known = series.cached(store, trade.symbol).through(trade.decided_on)
        trade = replace(trade, anchor=float(known.close[-1]) if len(known) else None)
    handling = untouched_plans.update(workspace, books.get(store, trade.book), trade) if trade.is_own else Handling()
    if trade.exit:
        _learn(workspace, trade, handling)
    trade_rows.update(store, trade)
    return trade


def _share_out_dp(workspace: Workspace, changed: Trade, days: set[date]) -> None:
    """After sales on these days were added or taken back out of turn, the oldest trade sold on each pays its DP."""
    store = workspace.store
    broker = books.get(store, changed.book).broker
    for day in days:
        sales = [
            (trade, next(fill for fill in trade.exits if fill.day == day))
            for trade in trade_queries.sold_on(store, changed.book, changed.symbol, day)
            if day > trade.fills[0].day and not trade.product.is_future
        ]
        paid = max((sale.charges.dp for _, sale in sales), default=ZERO)
        due = paid or charges.for_order(Product.DELIVERY, ZERO, day, broker, buying=False).dp
        for place, (trade, sale) in reversed(list(enumerate(sales))):
            billed = replace(sale, charges=replace(sale.charges, dp=ZERO if place else due))
            if billed != sale:
                save(workspace, replace(trade, exits=tuple(billed if fill is sale else fill for fill in trade.exits)))


def _count_anew_after(workspace: Workspace, changed: Trade) -> None:
    """Later lessons say how many times a thing had been done before."""
    store = workspace.store
    for trade in handling_rows.mishandled_since(store, changed.book, changed.decided_on):
        _learn(workspace, trade, handling_rows.of(store, trade.id) or Handling())


def save_instead(workspace: Workspace, before: Trade, after: Trade) -> Trade:
    """Replaces a trade's fills. Its lesson is written anew or, if it is no longer closed, withdrawn."""
    store = workspace.store
    if not after.exit:
        store.run("DELETE FROM results WHERE trade_id = ?", after.id)
        if lesson := records.lesson_of(store, after.id):
            corrections.withdraw(store, lesson)
    if not before.is_working and after.status is not TradeStatus.CANCELLED and after.kind is not TradeKind.SHADOW:
        trade_rows.free_ticket(store, before)
    save(workspace, after)
    if after.kind in (TradeKind.PAPER, TradeKind.PAST):
        _share_out_dp(workspace, after, {fill.day for fill in (*before.exits, *after.exits)})
    if before.is_touched:
        _count_anew_after(workspace, before)
    return trade_rows.get(store, after.id)


def _changes(workspace: Workspace, name: str) -> list[Trade]:
    book = books.get(workspace.store, name)
    changed = []
    spare_cash = None
    for trade in trade_rows.unsettled(workspace.store, book.name):
        # A real book's trades and plans are matched anew as their prices change.
        if trade.kind in (TradeKind.IMPORTED, TradeKind.PLAN) or not has_prices(workspace, trade):
            continue
        if trade.is_contradicted:  # it waits for the trader's choice
            continue
        feed = feed_for(workspace, book, trade)
        if trade.entry or trade.kind is TradeKind.SHADOW:
            settled = manual_fills.settle(trade, feed, book.costs)
        else:
            spare_cash = max(funds(workspace, book).free_cash, ZERO) if spare_cash is None else spare_cash
            settled = fills.follow(trade, feed, book.costs, spare_cash)
            spare_cash += trade.blocked - settled.blocked + settled.realised
        if settled != trade:
            changed.append(settled)
    return changed


def _run_on_untouched_plans(workspace: Workspace, book: Book) -> None:
    """A lesson is completed, or put right, when its trade's untouched plan ends or the candles under it change."""
    for trade in handling_rows.behind(workspace.store, book.name, workspace.last_close(book)):
        before = handling_rows.of(workspace.store, trade.id)
        handling = untouched_plans.update(workspace, book, trade)
        if trade.exit and handling != before:
            _learn(workspace, trade, handling)
            if trade.kind is TradeKind.IMPORTED:
                position_lessons.write_for(workspace.store, trade)


def _is_settled(workspace: Workspace, book: Book) -> bool:
    is_behind = handling_rows.behind(workspace.store, book.name, workspace.last_close(book))
    return not (is_behind or _changes(workspace, book.name))


def settle(workspace: Workspace, book: str = LIVE) -> list[Trade]:
    """Shows each working trade the candles that it has not seen, and returns those of the trader's that changed."""
    account = books.get(workspace.store, book)
    event_outcomes.settle(workspace, account)
    if not workspace.store.db.conn.in_transaction and _is_settled(workspace, account):
        return []  # the usual case, which needs no write lock
    # Tonight reads no habit, so it is not kept waiting while those of a real book are found.
    with workspace.store.write() if account.is_tradebook else changing_trades(workspace):
        saved = [save(workspace, trade) for trade in _changes(workspace, book)]
        _run_on_untouched_plans(workspace, books.get(workspace.store, book))
    return [trade for trade in saved if trade.kind is not TradeKind.SHADOW]


def settle_all(workspace: Workspace) -> None:
    """On opening a profile, and after its prices change. Reading never settles."""
    for book in books.every(workspace.store):
        settle(workspace, book.name)


def own_trade(workspace: Workspace, trade_id: int) -> tuple[Trade, Book]:
    """Refuses a shadow and a replay."""
    trade = trade_rows.get(workspace.store, trade_id)
    if not trade.is_own:
        raise Refusal(
            f"Trade {trade.id} is a {trade.name.lower()} trade, which only candles can change.", RefusalCode.WRONG_STATE
        )
    return trade, books.get(workspace.store, trade.book)


def expect(workspace: Workspace, trade_id: int, *statuses: TradeStatus) -> tuple[Trade, Book]:
    """A trade that the trader is about to act on. Call inside a transaction; candles get their say first."""
    trade, book = own_trade(workspace, trade_id)
    if trade.kind is not TradeKind.PLAN:
        book.require_paper()
    settle(workspace, book.name)
    trade = trade_rows.get(workspace.store, trade_id)
    if trade.status not in statuses:
        raise wrong_state(trade)
    if trade.is_contradicted:
        raise Refusal(
            f"The stored candles no longer agree with trade {trade.id}. Settle it again or keep it first, on the "
            "Trades page or with `trademind trade resettle`.",
            RefusalCode.NEEDS_AN_ANSWER,
        )
    if trade.entry and isinstance(jump := held_up_by(workspace, book, trade), PriceJump):
        raise unanswered(jump, "Trades")
    return trade, book


def list_trades(
    workspace: Workspace,
    book: str = LIVE,
    *,
    shadows: bool = False,
    symbol: str | None = None,
    since: date | None = None,
) -> list[Trade]:
    """The trader's own trades or else their shadows, oldest first.

    `since` leaves out those that had ended before it.
    """
    account = books.get(workspace.store, book)
    kind = TradeKind.SHADOW if shadows else trade_queries.OWN
    found = trade_queries.find(workspace.store, book=account.name, kind=kind, symbol=symbol or None, since=since)
    # A real book's voided rows are only what earlier matchings gave.
    return [trade for trade in found if not (account.is_tradebook and trade.cancel_reason is CancelReason.VOIDED)]


def _last_at_the_broker(workspace: Workspace, book: Book, trade: Trade) -> tuple[date, Decimal]:
    """In the trade's own shares, so a jump that may be a split is passed over. With no candle, it is its cost."""
    candles = series.cached(workspace.store, trade.symbol).through(workspace.last_close(book))
    if not len(candles):
        return trade.decided_on, trade.open_cost / trade.remaining
    if jump := unpriced_from(workspace, book, trade):
        before = candles.through(jump.day - ONE_DAY).at(-1)
        return before.day, before.close
    close = rounded(candles.at(-1).close * Decimal(excursions.basis(trade, candles)))
    return trade_rows.price_after(workspace.store, trade, candles.day(-1)) or (candles.day(-1), close)


def dated_last_price(workspace: Workspace, book: Book, trade: Trade) -> tuple[date, Decimal]:
    """The newest close and its day, unless the book has a price of the trader's own from after it."""
    if trade.kind is TradeKind.IMPORTED:
        return _last_at_the_broker(workspace, book, trade)
    candle = feed_for(workspace, book, trade).candles.at(-1)
    is_held_up = held_up_by(workspace, book, trade)  # and so on older prices than any later fill
    later = None if is_held_up else trade_rows.price_after(workspace.store, trade, candle.day)
    return later or (candle.day, candle.close)


def last_price(workspace: Workspace, book: Book, trade: Trade) -> Decimal:
    return dated_last_price(workspace, book, trade)[1]


def funds(workspace: Workspace, book: Book) -> Funds:
    """Where the book's money is, in rupees, with open trades at their last price.

    A share whose result waits for the trader's answer has made nothing yet, and is held at cost.
    """
    in_doubt = symbols_in_doubt(workspace.store, book.name)

    def valued_at(trade: Trade) -> Decimal:
        return trade.open_cost / trade.remaining if trade.symbol in in_doubt else last_price(workspace, book, trade)

    realised = trade_rows.realised(workspace.store, book.name, but=sorted(in_doubt))
    working = trade_rows.working(workspace.store, book.name)
    record = BookRecord.of(workspace, book)
    return funds_of(book, realised, working, valued_at, record)
