"""From what the trader typed to a trade that could be placed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.base import clock, formats
from core.base.errors import Refusal, RefusalCode
from core.base.money import Price, positive_amount
from core.base.side import Side
from core.market import event_dates
from core.market.candles import Candles
from core.memory import confounders, records, rules
from core.memory.confounders import Confounder
from core.memory.records import Memory
from core.paper import own_prices, settlement
from core.paper.book_record import first_open as first_open
from core.technicals import definitions, setup_rows, setups
from core.technicals.definitions import Setup
from core.technicals.plan import LONGEST_EXPIRY, LONGEST_HOLD, check_distance
from core.trading import books, contracts, legs, trade_queries
from core.trading.books import Book
from core.trading.entry_rules import Situation
from core.trading.tactics import EntryKind, Tactics
from core.trading.trade import FirstPlan, Trade, TradeKind, joined_words
from core.workspace import Workspace

WIDEST_TACTIC = 20
JUMP_LINGERS = 290  # days, for the 200-candle average
MOST_TAGS, LONGEST_TAG = 20, 40


@dataclass(frozen=True)
class Order:
    """It enters at the next open, `limit` or `trigger`, unless `entry_price` says that the trader is in already.

    With no target it runs until its stop, its exit condition or its last day.
    """

    symbol: str
    side: Side
    quantity: int
    stop: Price
    target: Price | None
    hold: int = 10
    entry_price: Price | None = None
    entry_day: date | None = None
    override: bool = False  # knowingly break a size rule
    limit: Price | None = None
    trigger: Price | None = None
    expiry: int = 3  # candles for which a limit, a trigger or a real book's plan stands
    break_even_r: float = 0
    trail_atrs: float = 0
    first_target: Price | None = None
    first_quantity: int = 0
    tags: tuple[str, ...] = ()
    reason: str = ""
    exit_when: str = ""  # a condition; after a close on which it holds, the trade leaves at the next open
    setup: str | None = None  # its name, if not the one that the chart shows
    trail_percent: float = 0  # in place of `trail_atrs`
    trail_r: float = 0


def check_levels(
    side: Side, price: Decimal, stop: Decimal | None, target: Decimal | None, beside: str = "its entry"
) -> None:
    below, above = ("below", "above") if side is Side.LONG else ("above", "below")
    for name, level, where, sign in (("stop", stop, below, -side.sign), ("target", target, above, side.sign)):
        if level and sign * (level - price) <= 0:
            raise Refusal(
                f"A {side}'s {name} must be {where} {beside}, {formats.number(price)}; {formats.number(level)} is not."
            )


def require_cash(needs: Decimal, free: Decimal, what: str = "This order") -> None:
    if needs > free:
        raise Refusal(
            f"{what} needs {formats.rupees(needs)} with charges, and the book has {formats.rupees(free)} free. "
            "Lower the quantity, or raise the book's capital.",
            RefusalCode.NO_CASH,
        )


def check_own_entry(workspace: Workspace, book: Book, entered: Trade, before: Trade) -> None:
    """For an entry price that the trader gives to a trade already in the book."""
    check_levels(entered.side, entered.cost, entered.stop, entered.tactics.first_target or entered.target)
    if before.is_working and not before.exits:
        free = settlement.funds(workspace, book).free_cash + before.blocked - before.realised
        require_cash(entered.blocked + entered.charges.total, free, "That entry")


def check_management(hold: int | None, break_even_r: float | None, trail_atrs: float | None) -> None:
    if hold is not None and not 1 <= hold <= LONGEST_HOLD:
        raise Refusal(f"The holding time must be from 1 to {LONGEST_HOLD} trading days, not {hold}.")
    for what, unit, amount in (("Break-even", "R", break_even_r), ("A trailing stop", "ATRs", trail_atrs)):
        if amount is not None and not 0 <= amount <= WIDEST_TACTIC:
            raise Refusal(f"{what} must be from 0 (off) to {WIDEST_TACTIC} {unit}, not {amount:g}.")


def clean_tags(workspace: Workspace, tags: tuple[str, ...] | list[str]) -> list[str]:
    cleaned = {" ".join(workspace.own_words(tag, "tag").lower().split()) for tag in tags} - {""}
    if len(cleaned) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in cleaned):
        raise Refusal(f"A trade takes up to {MOST_TAGS} tags of up to {LONGEST_TAG} characters. Use a note for more.")
    return sorted(cleaned)


def with_words(workspace: Workspace, trade: Trade, reason: str, note: str) -> Trade:
    reason, note = workspace.own_words(reason, "reason"), workspace.own_words(note, "note")
    return replace(trade, remark=joined_words(trade.remark, reason), note=joined_words(trade.note, note))


def levels_of(order: Order) -> tuple[Decimal, Decimal | None]:
    """Its stop and its target."""
    stop = positive_amount(order.stop, "stop")
    return stop, None if order.target is None else positive_amount(order.target, "target")


def planned_entry(order: Order, candles: Candles) -> tuple[EntryKind, Decimal]:
    close = candles.at(-1).close
    if sum(price is not None for price in (order.entry_price, order.limit, order.trigger)) > 1:
        raise Refusal("Give one of a limit, a trigger and a price at which you entered, not several.")
    if order.entry_price is not None:
        return EntryKind.NEXT_OPEN, positive_amount(order.entry_price, "entry price")
    if order.entry_day:
        raise Refusal("An entry date needs the price at which you entered.")
    if order.limit is None and order.trigger is None:
        return EntryKind.NEXT_OPEN, close
    kind = EntryKind.STOP if order.limit is None else EntryKind.LIMIT
    price = positive_amount(order.trigger, "trigger") if order.limit is None else positive_amount(order.limit, "limit")
    own_prices.check_typing(price, candles)
    if kind is EntryKind.STOP and order.side.sign * (price - close) <= 0:
        where = "above" if order.side is Side.LONG else "below"
        raise Refusal(f"A {order.side}'s trigger must be {where} the last close, {formats.number(close)}.")
    if not 1 <= order.expiry <= LONGEST_EXPIRY:
        raise Refusal(f"A limit or a trigger stands for 1 to {LONGEST_EXPIRY} trading days, not {order.expiry}.")
    return kind, price


def _with_first_target(tactics: Tactics, order: Order, price: Decimal, target: Decimal | None, lot: int) -> Tactics:
    if order.first_target is None and not order.first_quantity:
        return tactics
    first = positive_amount(order.first_target, "first target")
    if target is None:
        check_levels(order.side, price, None, first)
    elif not min(price, target) < first < max(price, target):
        ends = f"{formats.number(price)}, and the target, {formats.number(target)}"
        raise Refusal(f"The first target must lie between the entry, {ends}.")
    if not 0 < order.first_quantity < order.quantity or order.first_quantity % lot:
        lots = f", in lots of {lot}" if lot > 1 else ""
        raise Refusal(f"What leaves at the first target must be part of the {order.quantity} ordered{lots}.")
    return replace(tactics, first_target=first, first_quantity=order.first_quantity)


def draft(workspace: Workspace, book: Book, order: Order) -> Trade:
    instrument = workspace.instrument_in(book, order.symbol)
    candles = settlement.visible_candles(workspace, book, instrument.symbol)
    today = workspace.date_in(book)
    if not len(candles):
        raise Refusal(f"{instrument.symbol} has no candle up to {formats.day(today)}. Advance the book first.")
    check_management(order.hold, order.break_even_r, order.trail_atrs)
    stop, target = levels_of(order)
    kind, price = planned_entry(order, candles)
    day, origin = today, None
    if order.entry_price is not None:
        day = order.entry_day or own_prices.latest_session(workspace, book, instrument.symbol)
        origin = own_prices.check(workspace, book, candles, price, day)
    contract = contracts.tradable(instrument, order.side, day, order.quantity)
    check_levels(order.side, price, stop, target)
    exit_when = workspace.computable(order.exit_when).text if order.exit_when else ""
    expiry = 0 if kind is EntryKind.NEXT_OPEN else order.expiry
    trail = order.trail_atrs or Tactics(trail_percent=order.trail_percent, trail_r=order.trail_r).trail
    check_distance("trailing stop", None if order.trail_atrs else trail or None)
    tactics = Tactics(kind, expiry, order.break_even_r, exit_when=exit_when).with_trail(trail)
    # A backdated entry was made before that day's close was known.
    known = (day < today and candles.through(day - clock.ONE_DAY)) or candles.through(day)
    trade = Trade(
        id=0,
        kind=TradeKind.PLAN if book.is_tradebook else TradeKind.PAPER,
        book=book.name,
        symbol=instrument.symbol,
        side=order.side,
        product=contract.product,
        margin=contract.margin,
        quantity=order.quantity,
        reference=price,
        stop=stop,
        target=target,
        hold=order.hold,
        decided_on=known.day(-1),
        seen_through=known.day(-1) if book.is_tradebook else first_open(workspace, book) - clock.ONE_DAY,
        setup=setup_label(workspace, order.setup or ""),
        tactics=_with_first_target(tactics, order, price, target, contract.lot),
    )
    plan = FirstPlan(stop, target, order.hold, trade.tactics, trade.seen_through, known.at(-1).close, book.costs)
    trade = replace(trade, first_plan=plan)
    return legs.enter(trade, day, price, book.broker, origin) if origin else trade


def rules_for(workspace: Workspace, book: Book, trade: Trade, risk: Decimal) -> tuple[list[Memory], Situation]:
    """The rules in force, and what to check them against. `risk` is for one share or unit."""
    store = workspace.store
    line = workspace.timeline(trade.symbol)
    instrument = workspace.instrument_in(book, trade.symbol)
    lot = contracts.contract_for(instrument, trade.side, workspace.date_in(book)).futures_lot
    vix = line.vix_by(workspace.last_close(book))
    funds = settlement.funds(workspace, book)
    standing = rules.in_force(store, trade.symbol, workspace.date_in(book), records.set_aside(store))
    return standing, Situation.of(trade, risk, lot, funds, vix)


def confounders_of(workspace: Workspace, book: Book, trade: Trade, tags: Sequence[str] = ()) -> tuple[Confounder, ...]:
    """Fixed when the order is placed, so that they cannot depend on its result."""
    line = workspace.timeline(trade.symbol)
    days = trade.hold + max(trade.tactics.expiry - 1, 0)
    faults = {
        "an unexplained price jump was in its indicators": any(
            0 <= (trade.decided_on - jump.day).days < JUMP_LINGERS for jump in line.jumps
        ),
        "it was decided on stale prices": not trade.entry
        and clock.is_stale(trade.decided_on, workspace.last_close(book)),
    }
    coming = event_dates.within(
        workspace.store, trade.symbol, trade.seen_through + clock.ONE_DAY, days, is_future=trade.product.is_future
    )
    return confounders.found(coming, tags, [fault for fault, applies in faults.items() if applies])


def known_setups(workspace: Workspace) -> list[str]:
    """The names of the trader's own first: those saved, then those given to trades, then the built-in ones."""
    store = workspace.store
    on_trades = trade_queries.distinct(store, "setup", book=tuple(book.name for book in books.every(store)))
    given = [
        definitions.name_of(label) for (label,) in sorted(on_trades) if label and label not in setups.BUILT_IN_NAMES
    ]
    saved = [setup.name for setup in setup_rows.with_rotations(store)]
    return list(dict.fromkeys([*saved, *given, *setups.BUILT_IN_NAMES]))


def setup_label(workspace: Workspace, typed: str) -> Setup | None:
    """What a trade that the trader gives this name is filed under: a known setup's label, or else the name itself."""
    if not typed.strip():
        return None
    name = definitions.checked_name(typed)
    labels = {
        setup.name.casefold(): setup.label for setup in (*setups.BUILT_IN, *setup_rows.with_rotations(workspace.store))
    }
    in_use = {known.casefold(): known for known in known_setups(workspace)}
    return labels.get(name.casefold()) or in_use.get(name.casefold(), name)
