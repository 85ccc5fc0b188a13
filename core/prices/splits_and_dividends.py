"""Splits, bonuses, demergers and dividends. One that a series lacks rescales its history and working trades, once."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, positive_amount
from core.market import corporate_actions, overnight_jumps, series
from core.market.corporate_actions import LARGEST_RATIO, Action, ActionKind, ActionState
from core.market.files.dates import FIRST_YEAR, LAST_YEAR
from core.market.overnight_jumps import PriceJump
from core.prices import derived
from core.store.connection import Store
from core.trading import books, legs, manual_fills, trade_queries, trade_rows
from core.trading.trade import TradeKind
from core.workspace import Workspace

BY_THE_TRADER = "you"
LEAST_DEMERGER = 1.02  # a smaller fall is an ordinary open


def _rescale(store: Store, action: Action, *, undoing: bool = False) -> None:
    symbol, day = action.symbol, action.day
    ratio = 1 / action.amount if undoing else action.amount
    is_demerger = action.kind is ActionKind.DEMERGER
    corporate_actions.rescale_history(store, symbol, day, ratio)
    for trade in trade_queries.unsettled_in(store, symbol):
        if trade.kind is TradeKind.IMPORTED:  # it is matched anew from its fills
            continue
        if trade.priced_on < day and not undoing:
            broker = books.get(store, trade.book).broker
            trade_rows.update(store, manual_fills.across_split(trade, day, ratio, broker, is_demerger=is_demerger))
        elif trade.priced_on < day and trade.is_working:
            trade_rows.update(store, legs.rescale(trade, ratio, undoing=True, is_demerger=is_demerger))


def apply(store: Store, action: Action) -> None:
    """Call inside a transaction."""
    _rescale(store, action)
    corporate_actions.save(store, replace(action, state=ActionState.APPLIED))


def reconcile(store: Store, symbol: str) -> None:
    """Settles each waiting split that the series now spans: the gap on its day shows if it is included."""
    for action in corporate_actions.of(store, symbol):
        if action.state is ActionState.WAITING and (
            gap := overnight_jumps.gap_at(series.load(store, symbol), action.day)
        ):
            if overnight_jumps.shows(gap, action.amount):
                apply(store, action)
            else:
                corporate_actions.save(store, replace(action, state=ActionState.INCLUDED))


def price_jumps(workspace: Workspace, symbol: str) -> list[PriceJump]:
    """The overnight moves that look like a split or bonus, and that the trader has yet to answer."""
    return overnight_jumps.jumps_in(workspace.store, workspace.known_symbol(symbol))


def list_actions(workspace: Workspace, symbol: str) -> list[Action]:
    return corporate_actions.of(workspace.store, workspace.known_symbol(symbol))


def _flagged(workspace: Workspace, symbol: str, day: date) -> PriceJump:
    for jump in price_jumps(workspace, symbol):
        if jump.day == day:
            return jump
    raise Refusal(f"{symbol} has no flagged jump on {formats.day(day)}. To record a split there, give its ratio.")


def _check_date(day: date) -> None:
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise Refusal(f"An ex-date's year must be from {FIRST_YEAR} to {LAST_YEAR}, not {day.year}.")


def _already_adjusted(earlier: Action) -> Refusal:
    cause = f"{earlier.symbol} is already adjusted by {earlier.amount:.4g} on that day."
    return Refusal(f"{cause} Undo that first.", RefusalCode.WRONG_STATE)


def _save_split(store: Store, symbol: str, day: date, ratio: float) -> Action:
    corporate_actions.save(store, Action(symbol, day, ActionKind.SPLIT, ratio, ActionState.WAITING, BY_THE_TRADER))
    reconcile(store, symbol)
    recorded = corporate_actions.split_on(store, symbol, day)
    assert recorded
    return recorded


def _save_real_move(store: Store, jump: PriceJump) -> Action:
    answer = Action(jump.symbol, jump.day, ActionKind.SPLIT, 1, ActionState.REAL_MOVE, BY_THE_TRADER)
    corporate_actions.save(store, answer)
    return answer


def record_split(workspace: Workspace, symbol: str, day: date, ratio: float | None = None) -> Action:
    """`day` is the ex-date. `ratio` divides earlier prices, and defaults to that of the jump flagged on the day."""
    store = workspace.store
    symbol = workspace.known_symbol(symbol)
    _check_date(day)
    if ratio is not None and (not 1 / LARGEST_RATIO <= ratio <= LARGEST_RATIO or ratio == 1):
        raise Refusal(f"A ratio of {ratio:g} is not a split. A 1:1 bonus is 2, and a 1:2 bonus is 1.5.")
    with derived.changing(workspace), store.write():
        if earlier := corporate_actions.adjustment_on(store, symbol, day):
            is_another = ratio and not math.isclose(ratio, earlier.amount, rel_tol=1e-3)
            if is_another or earlier.kind is ActionKind.DEMERGER:
                raise _already_adjusted(earlier)
            return earlier
        return _save_split(store, symbol, day, ratio or _flagged(workspace, symbol, day).ratio)


def record_demerger(workspace: Workspace, symbol: str, day: date) -> Action:
    """`day` is the ex-date, whose fall from the last close to the open is taken as the new company's part.

    Earlier prices, and the prices and cost of what is held, lose that part. Quantities stay.
    """
    store = workspace.store
    symbol = workspace.known_symbol(symbol)
    with derived.changing(workspace), store.write():
        if earlier := corporate_actions.adjustment_on(store, symbol, day):
            raise _already_adjusted(earlier)
        fall = overnight_jumps.gap_at(series.load(store, symbol), day)
        if fall is None or fall < LEAST_DEMERGER:
            raise Refusal(
                f"{symbol}'s stored prices show no fall at the open of {formats.day(day)}. Check the ex-date. "
                "If the prices came adjusted, there is nothing to record."
            )
        if answer := corporate_actions.split_on(store, symbol, day):
            corporate_actions.forget(store, answer)
        action = Action(symbol, day, ActionKind.DEMERGER, fall, ActionState.APPLIED, BY_THE_TRADER)
        apply(store, action)
    return action


def record_dividend(workspace: Workspace, symbol: str, day: date, amount: Price) -> Action:
    """`day` is the ex-date. Open trades that were held across it are credited; closed ones stay as they were."""
    store = workspace.store
    symbol = workspace.known_symbol(symbol)
    _check_date(day)
    rupees = positive_amount(amount, "dividend")
    before = series.load(store, symbol).through(day - ONE_DAY)
    if not len(before) or rupees >= before.at(-1).close:
        raise Refusal(f"A dividend must be less than the last stored close before {formats.day(day)}. Check both.")
    action = Action(symbol, day, ActionKind.DIVIDEND, float(rupees), ActionState.NOTED, BY_THE_TRADER)
    with derived.changing(workspace), store.write():
        corporate_actions.save(store, action)
    return action


def accept_as_real_move(workspace: Workspace, symbol: str, day: date) -> Action:
    """Answers a flagged jump: there was no split, so trades go through it."""
    with derived.changing(workspace), workspace.store.write():
        return _save_real_move(workspace.store, _flagged(workspace, symbol, day))


def _is_open(store: Store, jump: PriceJump) -> bool:
    """Not if it has been answered since it was listed, or if an adjustment on its day must be undone first."""
    if corporate_actions.adjustment_on(store, jump.symbol, jump.day):
        return False
    flagged = overnight_jumps.jumps_in(store, jump.symbol)
    return any((each.day, each.ratio) == (jump.day, jump.ratio) for each in flagged)


def answer_jumps(workspace: Workspace, jumps: Sequence[PriceJump], *, are_splits: bool) -> list[Action]:
    """Adjusts for each by the ratio that it resembles, or takes each as a real move. Returns what was recorded.

    What rests on the prices follows once, at the end. A jump that is no longer flagged is passed over.
    """
    store = workspace.store
    recorded = []
    with derived.changing(workspace):
        # Oldest first, since an adjustment changes the prices of every earlier jump.
        for jump in sorted(jumps, key=lambda each: (each.symbol, each.day)):
            with store.write():
                if not _is_open(store, jump):
                    continue
                if are_splits:
                    recorded.append(_save_split(store, jump.symbol, jump.day, jump.ratio))
                else:
                    recorded.append(_save_real_move(store, jump))
    return recorded


def undo_adjustment(workspace: Workspace, symbol: str, day: date, kind: ActionKind | None = None) -> Action:
    """Takes back a split, a demerger, an answer or a dividend. A closed trade is flagged if that changes its result.

    Refused if the day has several records and `kind` does not say which.
    """
    store = workspace.store
    symbol = workspace.known_symbol(symbol)
    with derived.changing(workspace), store.write():
        that_day = [each for each in corporate_actions.of(store, symbol) if each.day == day]
        meant = [each for each in that_day if kind in (None, each.kind)]
        if not meant:
            raise Refusal(f"{f'No {kind}' if kind else 'Nothing'} is recorded for {symbol} on {formats.day(day)}.")
        if len(meant) > 1:
            kinds = " and a ".join(each.kind for each in meant)
            raise Refusal(f"{symbol} has a {kinds} on {formats.day(day)}. Say which to undo, with --kind.")
        [action] = meant
        if action.state is ActionState.APPLIED:
            _rescale(store, action, undoing=True)
        corporate_actions.forget(store, action)
    return action
