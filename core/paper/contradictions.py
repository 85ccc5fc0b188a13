"""Trades that the stored candles no longer bear out. A shadow is redone; the trader's own is only flagged."""

import math
from dataclasses import replace
from datetime import date

from core.base.errors import Refusal
from core.market import corporate_actions, overnight_jumps
from core.paper import settlement
from core.paper.memory_updates import changing_trades
from core.paper.untouched_plans import feed_since_order, line_for
from core.trading import books, excursions, legs, manual_fills, rerun, trade_changes, trade_queries, trade_rows
from core.trading.books import Book
from core.trading.trade import CancelReason, Trade, TradeKind
from core.trading.trade_changes import ChangeKind, TradeChange
from core.workspace import Workspace

NEAR_A_SPLIT = 0.02


def _is_a_split(workspace: Workspace, trade: Trade, ratio: float) -> bool:
    recorded = corporate_actions.split_ratio_since(
        corporate_actions.of(workspace.store, trade.symbol), trade.decided_on
    )
    is_recorded = math.isclose(ratio, recorded, rel_tol=NEAR_A_SPLIT)
    return is_recorded or overnight_jumps.common_ratio(ratio, NEAR_A_SPLIT) is not None


def run_again(workspace: Workspace, book: Book, trade: Trade, through: date = date.max) -> Trade | None:
    """The trade as today's candles, up to `through`, would settle it. None if they do not reach back to it."""
    line = line_for(workspace, trade)
    if line is None:
        return None
    feed = feed_since_order(workspace, book, line, trade, through)
    ratio = rerun.rescaled_by(trade, line.candles)
    is_rescaled = abs(ratio - 1) >= excursions.REVISION
    if is_rescaled and _is_a_split(workspace, trade, ratio):
        result = rerun.as_handled(trade, feed.scaled(ratio), at_opens=not book.is_practice)
        if result.is_working:
            return legs.rescale(result, overnight_jumps.common_ratio(ratio, NEAR_A_SPLIT) or ratio)
        return replace(result, anchor=float(line.candles.through(trade.decided_on).close[-1]) * ratio)
    if is_rescaled and trade.kind is TradeKind.SHADOW:
        return legs.cancel(rerun.as_ordered(trade), CancelReason.BY_A_CANDLE, "The prices it was planned on are gone.")
    return rerun.as_handled(trade, feed, at_opens=not book.is_practice)


def _holds_when_scaled(workspace: Workspace, book: Book, trade: Trade) -> bool:
    """An ended trade keeps its prices when history is adjusted, by whatever ratio."""
    line = line_for(workspace, trade)
    if line is None or trade.is_working:
        return False
    feed = feed_since_order(workspace, book, line, trade).scaled(rerun.rescaled_by(trade, line.candles))
    return rerun.agree(trade, rerun.as_handled(trade, feed, at_opens=not book.is_practice))


def _was_declined(workspace: Workspace, offer: Trade) -> bool:
    """Whether the trader has seen this result of the candles already, and kept the trade as it was."""
    changes = trade_changes.of(workspace.store, offer.id)
    return any(
        each.kind is ChangeKind.KEPT and rerun.same_fills(each.other.fills[: len(offer.fills)], offer.fills)
        for each in changes
    )


def _check(workspace: Workspace, trade: Trade) -> None:
    store, book = workspace.store, books.get(workspace.store, trade.book)
    # Candles that a trade has yet to see are for ordinary settlement, and contradict nothing.
    is_unsettled = trade.is_working or trade.is_unconfirmed
    again = run_again(workspace, book, trade, trade.seen_through if is_unsettled else date.max)
    if again is None and trade.kind is TradeKind.SHADOW:
        settlement.save_instead(workspace, trade, rerun.as_ordered(trade))  # until its candles come back
    elif again and trade.is_working and rerun.agree(trade, again):
        # Its place among the candles and its trailing stop may have moved. Its fills keep what they were charged.
        rewound = replace(again, entry=trade.entry, exits=trade.exits)
        if trade.is_contradicted:  # it has stood still while the book's other trades went on
            feed = settlement.feed_for(workspace, book, rewound)
            settlement.save_instead(workspace, trade, manual_fills.settle(rewound, feed, book.costs))
        else:
            trade_rows.update(store, rewound)
    elif again is None or rerun.agree(trade, again) or _holds_when_scaled(workspace, book, trade):
        trade_rows.update(store, replace(trade, is_contradicted=False))
    elif trade.kind is TradeKind.SHADOW:
        settlement.save_instead(workspace, trade, again)
    else:
        trade_rows.update(store, replace(trade, is_contradicted=not _was_declined(workspace, again)))


def check_since(workspace: Workspace, symbol: str, since: date) -> None:
    """Call inside a transaction, after the candles from `since` on have changed. Flagged trades are always checked."""
    in_use = {book.name for book in books.every(workspace.store)}
    for trade in trade_queries.resting_on(workspace.store, symbol, since):
        if trade.book in in_use:
            _check(workspace, trade)


def contradicted(workspace: Workspace, book: str | None = None) -> list[Trade]:
    """The flagged trades of one book, or of all."""
    names = {each.name for each in books.every(workspace.store) if book in (None, each.name)}
    return [trade for trade in trade_queries.contradicted(workspace.store) if trade.book in names]


def offer_for(workspace: Workspace, trade: Trade) -> Trade | None:
    """What settling a flagged trade again would make of it."""
    if not trade.is_contradicted:
        return None
    return run_again(workspace, books.get(workspace.store, trade.book), trade)


def settle_again(workspace: Workspace, trade_id: int, *, keep: bool = False) -> Trade:
    """Takes the candles' result for a flagged trade or, with `keep`, leaves it as it is. Either is recorded."""
    store = workspace.store
    with changing_trades(workspace):
        trade = trade_rows.get(store, trade_id)
        offer = offer_for(workspace, trade)
        if offer is None:
            raise Refusal(f"The stored candles do not contradict trade {trade.id}, so there is nothing to choose.")
        if keep:
            trade_changes.add(store, TradeChange(ChangeKind.KEPT, "", offer, workspace.now()))
            trade_rows.update(store, replace(trade, is_contradicted=False))
        else:
            trade_changes.add(store, TradeChange(ChangeKind.SETTLED_AGAIN, "", trade, workspace.now()))
            settlement.save_instead(workspace, trade, offer)
        settlement.settle(workspace, trade.book)
        return trade_rows.get(store, trade_id)
