"""Mending what the trader mistyped, and voiding a trade that never happened. Both leave a record."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise, zip_longest

from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.memory import corrections, records
from core.paper import contradictions, order_checks, own_prices, settlement
from core.paper.memory_updates import changing_trades
from core.trading import contracts, excursions, legs, manual_fills, trade_changes, trade_rows
from core.trading.books import Book
from core.trading.tactics import Amendment
from core.trading.trade import CancelReason, ExitReason, Fill, Origin, Trade, TradeStatus
from core.trading.trade_changes import ChangeKind, TradeChange
from core.workspace import Workspace

STILL_PLANNED = (
    "Its stop, target and holding time apply again from the next candle, so change any that are out of date."
)


def _own(workspace: Workspace, trade_id: int) -> tuple[Trade, Book]:
    trade, book = settlement.own_trade(workspace, trade_id)
    book.require_paper()
    if trade.status is TradeStatus.CANCELLED:
        raise Refusal(
            f"Trade {trade.id} was {'voided' if trade.cancel_reason is CancelReason.VOIDED else 'cancelled'}."
        )
    return trade, book


def takes_own_exits(trade: Trade) -> bool:
    """A trade that entered at the trader's own price was made elsewhere, so candles only guess how it ended."""
    return bool(trade.is_own and trade.first_plan and trade.entry and trade.entry.origin is not Origin.CANDLE)


def has_guessed_exit(trade: Trade) -> bool:
    """Whether candles closed a trade that the trader may have left otherwise."""
    return takes_own_exits(trade) and trade.exit is not None and trade.exit.origin is Origin.CANDLE


def _guessed(workspace: Workspace, trade_id: int) -> tuple[Trade, Book]:
    trade, book = _own(workspace, trade_id)
    if not has_guessed_exit(trade):
        raise Refusal(f"Trade {trade.id} is not one that entered at your own price and was closed by candles.")
    return trade, book


def _stayed_in(workspace: Workspace, book: Book, trade: Trade, instead_of: Fill, through: date) -> Trade:
    """So that no candle from that of an exit up to `through` ends the trade."""
    obstacle = workspace.timeline(trade.symbol).obstacle_after(trade.priced_on, trade.seen_through)
    if obstacle and obstacle.day <= through:
        raise Refusal(f"{obstacle} Answer that first, on the Data page.")
    replaced = [each for each in trade.amendments if each.held_through == instead_of.day]
    since = min(instead_of.day, through, *(each.since for each in replaced))
    stay = Amendment(since, made_on=workspace.date_in(book), held_through=through)
    return replace(trade, amendments=(*(each for each in trade.amendments if each not in replaced), stay))


def _with_stays(workspace: Workspace, book: Book, before: Trade, after: Trade) -> Trade:
    """An exit that the trader gives stands, whatever the candles before it reached."""
    for old, new in zip(before.exits, after.exits, strict=True):
        had_a_stay = any(each.held_through == old.day for each in before.amendments)
        if new != old and (had_a_stay or old.origin is Origin.CANDLE or new.day > old.day):
            after = _stayed_in(workspace, book, after, old, new.day)
    return after


def _with_prices(
    workspace: Workspace, book: Book, trade: Trade, prices: Sequence[Price | None], days: Sequence[date | None]
) -> list[Fill]:
    mended = trade.fills
    candles = settlement.visible_candles(workspace, book, trade.symbol)
    if trade.exit:  # it keeps the prices of before any later split
        candles = candles.scaled(excursions.basis(trade, candles))
    for leg, (price, day) in enumerate(zip_longest(prices, days)):
        name = "exit" if leg else "entry"
        if price is None and day is None:
            continue
        if leg >= len(mended) or (mended[leg].origin is Origin.CANDLE and not takes_own_exits(trade)):
            raise Refusal(f"Trade {trade.id} has no {name} price of your own to correct. If it is wrong, void it.")
        fill = mended[leg]
        amount = fill.price if price is None else positive_amount(price, f"{name} price")
        day = day or fill.day
        if (amount, day) != (fill.price, fill.day):
            origin = own_prices.check(workspace, book, candles, amount, day)
            mended[leg] = replace(fill, day=day, price=amount, origin=origin, reason=ExitReason.MANUAL if leg else None)
    by_hand = [fill for leg, fill in enumerate(mended) if not leg or fill.reason is ExitReason.MANUAL]
    if any(later.day < earlier.day for earlier, later in pairwise(by_hand)):
        raise Refusal("Those dates would put an exit before the entry or an earlier exit.")
    return mended


def _with_quantities(workspace: Workspace, trade: Trade, quantities: Sequence[int | None]) -> Trade:
    """An exit that closed the trade closes whatever remains, unless it is given a quantity of its own."""
    total, *parts = [*quantities, None] if quantities else [None]
    exits, status = list(trade.exits), trade.status
    instrument = workspace.timeline(trade.symbol).instrument
    for leg, quantity in enumerate(parts):
        if quantity is None or (leg < len(exits) and quantity == exits[leg].quantity):
            continue
        if leg >= len(exits) or exits[leg].reason is not ExitReason.MANUAL:
            raise Refusal(f"Trade {trade.id} has no such exit of your own to correct.")
        contracts.tradable(instrument, trade.side, trade.decided_on, quantity)
        exits[leg] = replace(exits[leg], quantity=quantity)
        if leg == len(exits) - 1:
            status = TradeStatus.OPEN
    if total not in (None, trade.quantity):
        contracts.tradable(instrument, trade.side, trade.decided_on, total)
    mended = replace(trade, quantity=trade.quantity if total is None else total, exits=tuple(exits), status=status)
    sold = sum(fill.quantity for fill in exits if fill.reason is ExitReason.MANUAL and fill is not mended.exit)
    planned = trade.first_plan.tactics.first_quantity if trade.first_plan else 0
    if sold > mended.quantity or planned >= mended.quantity:
        raise Refusal(f"That would have {max(sold, planned)} leave in parts, out of {mended.quantity}. Check both.")
    return mended


def _without_a_plan(workspace: Workspace, book: Book, trade: Trade) -> Trade:
    """A past trade has only its fills, and no candle can end it."""
    way_in, *ways_out = trade.fills
    if trade.exit is None:
        raise Refusal("A past trade has ended, so its exit is of the whole quantity. Correct the entry's quantity.")
    again = legs.enter(replace(trade, exits=(), anchor=None), way_in.day, way_in.price, book.broker, way_in.origin)
    for fill in ways_out:
        again = manual_fills.leave_again(again, fill, book.broker, closing=fill is trade.exit)
    again = replace(again, seen_through=ways_out[-1].day)
    again = legs.with_dividends(again, workspace.timeline(trade.symbol).dividends)
    candles = settlement.visible_candles(workspace, book, trade.symbol)
    return replace(again, days_held=manual_fills.days_held(again, candles))


def _needed_at_entry(trade: Trade) -> Decimal:
    return replace(trade, status=TradeStatus.OPEN, exits=()).blocked


def _check_entry(workspace: Workspace, book: Book, before: Trade, after: Trade) -> None:
    if after.entry and after.entry.origin is not Origin.CANDLE:
        plan = after.first_plan
        target = (plan.tactics.first_target or plan.target) if plan else None
        order_checks.check_levels(after.side, after.cost, after.first_stop, target)
    if after.blocked > before.blocked:
        free = settlement.funds(workspace, book).free_cash + before.blocked - before.realised
        order_checks.require_cash(after.blocked + after.charges.total, free, "That entry")
    elif after.exit and after.first_plan and _needed_at_entry(after) > _needed_at_entry(before):
        # What was free on that day is not on record, but it cannot have been more than the whole book.
        whole_book = settlement.funds(workspace, book).equity - before.realised
        order_checks.require_cash(_needed_at_entry(after), max(whole_book, book.capital), "That entry")


def _settled_again(workspace: Workspace, book: Book, trade: Trade, mended: Trade, reason: str) -> Trade:
    again = (contradictions.run_again if trade.first_plan else _without_a_plan)(workspace, book, mended)
    if again is None:
        raise Refusal(f"The candles of trade {trade.id} are no longer stored. Import them first, or void it.")
    _check_entry(workspace, book, trade, again)
    trade_changes.add(workspace.store, TradeChange(ChangeKind.CORRECTED, reason, trade, workspace.now()))
    return settlement.save_instead(workspace, trade, again)


def correct_trade(
    workspace: Workspace,
    trade_id: int,
    *prices: Price | None,
    days: Sequence[date | None] = (),
    quantities: Sequence[int | None] = (),
    reason: str = "",
) -> Trade:
    """Corrects a trade and settles it again. Its lesson follows.

    `prices`, `days` and `quantities` are the entry's and then each exit's; None leaves one as it is.
    Refused for a price that a candle gave, unless it is an exit of a trade that entered at the trader's own price.
    """
    reason = workspace.own_words(reason, "reason")
    with changing_trades(workspace):
        trade, book = _own(workspace, trade_id)
        mended = trade
        if mended_fills := _with_prices(workspace, book, trade, prices, days):
            mended = replace(trade, entry=mended_fills[0], exits=tuple(mended_fills[1:]))
        if takes_own_exits(trade):
            mended = _with_stays(workspace, book, trade, mended)
        if mended.cost != trade.cost:
            mended = replace(mended, reference=mended.cost)
        mended = _with_quantities(workspace, mended, quantities)
        if (mended.quantity, mended.fills) == (trade.quantity, trade.fills):
            return trade
        return _settled_again(workspace, book, trade, mended, reason)


def replace_exit(
    workspace: Workspace,
    trade_id: int,
    price: Price,
    day: date | None = None,
    *,
    quantity: int | None = None,
    reason: str = "",
    note: str = "",
) -> Trade:
    """Puts the trader's own exit, of `quantity` or all that was left, in place of the one that candles gave."""
    with changing_trades(workspace):
        trade, book = _guessed(workspace, trade_id)
        settlement.save(workspace, order_checks.with_words(workspace, trade, reason, note))
        day = day or own_prices.latest_session(workspace, book, trade.symbol)
        same = [None] * len(trade.exits)
        return correct_trade(workspace, trade_id, *same, price, days=[*same, day], quantities=[*same, quantity])


def reopen_trade(workspace: Workspace, trade_id: int, reason: str = "") -> Trade:
    """Takes back the exit that candles gave to a trade which the trader still holds. Later candles can end it again."""
    reason = workspace.own_words(reason, "reason")
    with changing_trades(workspace):
        trade, book = _guessed(workspace, trade_id)
        held = _stayed_in(workspace, book, trade, trade.exits[-1], order_checks.first_open(workspace, book) - ONE_DAY)
        reopened = replace(held, exits=trade.exits[:-1], status=TradeStatus.OPEN)
        return _settled_again(workspace, book, trade, reopened, reason)


def void(workspace: Workspace, trade: Trade, words: str) -> Trade:
    """Takes a trade's fills and money out of its book, and withdraws its lesson. Call inside a transaction."""
    voided = legs.cancel(trade, CancelReason.VOIDED, words)
    emptied = replace(voided, entry=None, exits=(), payouts=(), close_from=None, is_contradicted=False)
    return settlement.save_instead(workspace, trade, emptied)


def void_trade(workspace: Workspace, trade_id: int, reason: str = "") -> Trade:
    """For a trade that was entered by mistake. Its lesson, its decision and that decision's shadow go with it."""
    store, reason = workspace.store, workspace.own_words(reason, "reason")
    with changing_trades(workspace):
        trade, _ = _own(workspace, trade_id)
        for memory_id, shadow_id in store.rows("SELECT memory_id, shadow_id FROM choices WHERE trade_id = ?", trade.id):
            corrections.withdraw(store, records.by_numbers(store, [memory_id])[0])
            if shadow_id:
                void(workspace, trade_rows.get(store, shadow_id), f"Trade {trade.id} was voided.")
        trade_changes.add(store, TradeChange(ChangeKind.VOIDED, reason, trade, workspace.now()))
        return void(workspace, trade, "Voided by you.")


def changes_to(workspace: Workspace, trade: Trade) -> list[TradeChange]:
    """Oldest first."""
    return trade_changes.of(workspace.store, trade.id)
