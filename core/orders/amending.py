"""Changing a working trade's or a real position's stop, target, holding time or tactics."""

from dataclasses import dataclass, replace

from core.base import formats
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.market import series
from core.memory import rules
from core.paper import change_checks, heeding, holdings, order_checks, position_lessons, settlement, untouched_plans
from core.paper.change_checks import Concerns
from core.paper.holdings import Holding
from core.paper.memory_updates import changing_trades
from core.paper.open_trades import as_amended
from core.tradebook import real_plans
from core.trading import books, fills, handling_rows, held_levels, trade_rows
from core.trading.books import Book
from core.trading.tactics import Amendment
from core.trading.trade import Trade, TradeKind
from core.trading.trade_queries import WORKING
from core.workspace import Workspace

LIKELY_A_SLIP = 0.75  # of the last close, for a stop that is further from it


@dataclass(frozen=True)
class Change:
    """What the trader asks for. None leaves a thing as it is."""

    stop: Price | None = None
    target: Price | None = None
    hold: int | None = None
    break_even_r: float | None = None
    trail_atrs: float | None = None
    reason: str = ""


def _dated(workspace: Workspace, holding: Holding, change: Amendment) -> Amendment:
    """By the share's newest candle, and in force from the next."""
    candles = series.cached(workspace.store, holding.lead.symbol)
    last_fill = max(lot.fills[-1].day for lot in holding.lots)
    newest = candles.day(-1) if len(candles) else workspace.today
    # A stop given after a fill cannot have been broken before that fill's day.
    since = max(newest + ONE_DAY, last_fill)
    return replace(
        change,
        since=since,
        made_on=since - ONE_DAY,
        held_on=max(newest, last_fill) if len(candles) else last_fill,
        close=held_levels.close_on(holding.lead, candles, since - ONE_DAY),
        number=1 + max((each.number for lot in holding.lots for each in lot.amendments), default=0),
    )


def _check_held_levels(holding: Holding, change: Amendment) -> None:
    """A first stop that the price has passed is taken, if it is one that the holding could have been bought with."""
    now, side = holding.as_one_trade, holding.lead.side
    if holding.waits_at:
        raise settlement.unanswered(holding.waits_at)
    stop, target = change.stop or now.stop, change.target or now.target
    if (change.trail_atrs or change.break_even_r) and not (stop and holding.is_priced):
        needs = "its prices" if stop else "a stop to start from"
        raise Refusal(f"A stop that follows the price needs {needs}, and {holding.symbol} has none.")
    if change.break_even_r and not replace(now, amendments=(*now.amendments, change)).risk:
        raise Refusal(f"{holding.symbol} has no R, since no stop of it was at a loss. Give its cost as the stop.")
    if not holding.is_priced:
        if stop and target:
            order_checks.check_levels(side, target, stop, None, "its target")
        return
    order_checks.check_levels(side, holding.last, None, change.target, "the last price")
    is_first_stop = now.stop is None and change.stop and side.sign * (holding.cost - change.stop) > 0
    if change.stop and not is_first_stop and side.sign * (holding.last - change.stop) <= 0:
        where = "below" if side.sign > 0 else "above"
        raise Refusal(
            f"{holding.symbol} last closed at {formats.number(holding.last)}, so a stop at "
            f"{formats.number(change.stop)} is broken already. Give one {where} that price, or close it."
        )


def _save_on(workspace: Workspace, book: Book, holding: Holding, change: Amendment) -> None:
    """On its newest lot, which is the last to be sold. Call inside a transaction."""
    store, lot = workspace.store, holding.lots[-1]
    given = None if lot.first_plan else held_levels.as_entered(lot).target
    kept = [held_levels.first_target_of(lot, given, series.cached(store, lot.symbol))] if given else []
    trade_rows.update(store, replace(lot, amendments=(*kept, *lot.amendments, change)))
    holdings.keep_levels(workspace, book, lot.underlying)
    position_lessons.write_for(store, lot)


def _word_on_stop(workspace: Workspace, book: Book, holding: Holding) -> str | None:
    """A word on a stop that is being given, if it looks mistyped, or the price is beyond it or has been."""
    lead, stop = holding.lead, holding.stop
    feed = untouched_plans.feed_for_lot(workspace, book, lead)
    if not (stop and feed):
        return None
    if holding.is_past_stop:
        return (
            f"{holding.symbol} last closed at {formats.number(holding.last)}, so its stop at {formats.number(stop)} "
            "is broken already. Close it, or give a stop that you will keep."
        )
    if (away := float(abs(stop / holding.last - 1))) > LIKELY_A_SLIP:
        return (
            f"A stop of {formats.number(stop)} is {formats.percent(away)} from {holding.symbol}'s last close, "
            f"{formats.number(holding.last)}. Check its digits."
        )
    is_first = not lead.first_stop and sum(bool(change.stop) for change in lead.amendments) == 1
    if not is_first or lead.side.sign * (holding.cost - stop) <= 0:
        return None
    candles = feed.candles[feed.candles.count_through(holding.lots[-1].fills[0].day) :]
    worst = candles.low if lead.side.sign > 0 else candles.high
    days = (lead.side.sign * (worst - float(stop)) <= 0).nonzero()[0]
    if not len(days):
        return None
    return (
        f"{holding.symbol} has broken {formats.number(stop)} on {formats.count(len(days), 'day')} since you entered, "
        f"last on {formats.day(candles.day(int(days[-1])))}. The stop counts from the next candle."
    )


def _amendment(workspace: Workspace, book: Book, trade: Trade, asked: Change, *, is_broken: bool = False) -> Amendment:
    """A stop that `is_broken` may be given again, to stand from now on."""
    order_checks.check_management(asked.hold, asked.break_even_r, asked.trail_atrs)
    now = as_amended(trade)
    pairs = {
        "stop": (None if asked.stop is None else positive_amount(asked.stop, "stop"), None if is_broken else now.stop),
        "target": (None if asked.target is None else positive_amount(asked.target, "target"), now.target),
        "hold": (asked.hold, now.hold),
        "break_even_r": (asked.break_even_r, now.tactics.break_even_r),
        "trail_atrs": (asked.trail_atrs, now.tactics.trail_atrs),
    }
    changes = {name: new for name, (new, old) in pairs.items() if new is not None and new != old}
    if not changes:
        raise Refusal(f"That changes nothing in trade {trade.id}. Give a new stop, target, holding time or tactic.")
    reason = workspace.own_words(asked.reason, "reason")
    since, today = order_checks.first_open(workspace, book), workspace.date_in(book)
    return Amendment(since, reason=reason, made_on=today, **changes)  # type: ignore[arg-type]


def _concerns(workspace: Workspace, book: Book, trade: Trade, holding: Holding | None, asked: Change) -> Concerns:
    is_back = holding is not None and holding.broken is not None and not holding.is_past_stop
    change = _amendment(workspace, book, trade, asked, is_broken=is_back)
    if holding:
        change = _dated(workspace, holding, change)
        _check_held_levels(holding, change)
    elif trade.entry:
        last = settlement.last_price(workspace, book, trade)
        order_checks.check_levels(trade.side, last, change.stop, change.target, "the last price")
    else:
        order_checks.check_levels(trade.side, trade.reference, change.stop, change.target)
    if change.hold and change.hold <= trade.days_held:
        raise Refusal(f"It has been held for {formats.count(trade.days_held, 'day')} already. Give more, or close it.")
    first = trade.tactics.first_target
    if first and change.target and trade.side.sign * (change.target - first) <= 0:
        raise Refusal(f"The target must lie beyond the first target, {formats.number(first)}.")
    changed = replace(trade, amendments=(*trade.amendments, change))
    if not holding:
        changed = fills.amended(changed, trade.seen_through + ONE_DAY)
    return change_checks.of_change(workspace, book, trade, changed)


def go_ahead(workspace: Workspace, book: Book, concerns: Concerns, *, override: bool) -> Trade:
    """Refuses a broken rule, or records what was overridden and ignored. Returns the trade as changed, unsaved."""
    assert concerns.outcome
    rules.refuse(concerns.breaches, override)
    handling_rows.add_overrides(workspace.store, concerns.outcome.id, (each.memory_id for each in concerns.breaches))
    heeding.went_ahead(workspace, book, concerns, concerns.outcome.id)
    return concerns.outcome


def shadow_if_taken(workspace: Workspace, order: Trade) -> None:
    """Call before the trader changes or cancels a pending order. If it was the plan as it stood, the plan runs on."""
    store = workspace.store
    sql = "SELECT signal FROM choices WHERE trade_id = ? AND choice = 'take' AND shadow_id IS NULL"
    signal = store.value(sql, order.id)
    if signal and not trade_rows.by_ticket(store, order.book, f"shadow {signal}"):
        evidence = {"evidence": trade_rows.decision(store, order.id)["evidence"]}
        shadow = trade_rows.insert(store, replace(order, kind=TradeKind.SHADOW), f"shadow {signal}", evidence)
        store.run("UPDATE choices SET shadow_id = ? WHERE trade_id = ?", shadow.id, order.id)


def check_change(workspace: Workspace, trade_id: int, asked: Change) -> Concerns:
    """The warnings and broken rules that a change would meet. Refused as `amend_trade` would be, rules apart."""
    trade, book, holding = holdings.to_act_on(workspace, trade_id, *WORKING)
    concerns = _concerns(workspace, book, trade, holding, asked)
    return replace(
        concerns, warnings=concerns.warnings + change_checks.own_words_warning(workspace, book, asked.reason)
    )


def amend_trade(
    workspace: Workspace,
    trade_id: int,
    *,
    stop: Price | None = None,
    target: Price | None = None,
    hold: int | None = None,
    break_even_r: float | None = None,
    trail_atrs: float | None = None,
    override: bool = False,
    reason: str = "",
) -> Trade:
    """Changes a working trade from the next open. R stays measured by the stop at the entry.

    In a real book it changes the lot's whole position, from the share's next candle, and returns a lot still held.
    Refused if nothing would change, or if it breaks a rule without `override`.
    """
    asked = Change(stop, target, hold, break_even_r, trail_atrs, reason)
    with changing_trades(workspace):
        trade, book, holding = holdings.to_act_on(workspace, trade_id, *WORKING)
        changed = go_ahead(workspace, book, _concerns(workspace, book, trade, holding, asked), override=override)
        if holding:
            _save_on(workspace, book, holding, changed.amendments[-1])
            held = [lot.id for lot in holding.lots]
            return trade_rows.get(workspace.store, trade_id if trade_id in held else held[0])
        if trade.kind is TradeKind.PLAN:
            return real_plans.change_plan(workspace, trade, changed.amendments[-1])
        if trade.entry is None:
            shadow_if_taken(workspace, trade)
        return settlement.save(workspace, changed)


def broken_already(workspace: Workspace, changed: Trade | None) -> str | None:
    """A word on the stop that a real position's latest change gives, saved or not, if the price has broken it."""
    if (
        not changed
        or changed.kind is not TradeKind.IMPORTED
        or (changed.amendments and not changed.amendments[-1].stop)
    ):
        return None
    book = books.get(workspace.store, changed.book)
    holding = holdings.holding_of(workspace, book, changed)
    return _word_on_stop(workspace, book, replace(holding, lead=as_amended(changed))) if holding else None


def after_change(workspace: Workspace, trade: Trade) -> list[str]:
    """What to tell the trader of a trade that they have just changed."""
    return list(filter(None, [broken_already(workspace, trade), over_risk_limits(workspace, trade)]))


def over_risk_limits(workspace: Workspace, trade: Trade) -> str | None:
    """A warning, if the trade as amended risks more than its book's limits."""
    book = books.get(workspace.store, trade.book)
    funds = settlement.funds(workspace, book)
    holding = holdings.holding_of(workspace, book, trade) if trade.kind is TradeKind.IMPORTED else None
    own = [lot.id for lot in holding.lots] if holding else [trade.id]
    trade = holding.as_one_trade if holding else trade
    risk = as_amended(trade).open_risk
    if funds.equity <= 0 or trade.stop is None:
        return None
    others = sum(each.open_risk for each in funds.trades if each.id not in own)
    one, together = (float(each / funds.equity * 100) for each in (risk, others + risk))
    if risk <= (trade.risk or 0) * trade.remaining / trade.quantity and trade.entry:
        return None
    if one <= book.risk_percent and together <= book.open_risk_percent:
        return None
    return (
        f"It now risks {formats.rupees(risk)}: {one:.1f}% of the book, and {together:.1f}% with your other trades. "
        f"Your limits are {book.risk_percent:g}% and {book.open_risk_percent:g}%."
    )
