"""The ticket: the recommended order, and what the trader's version of it comes to."""

from dataclasses import dataclass, replace
from datetime import date

from core.analysis import Analysis
from core.analyst.brief import Brief
from core.analyst.hypothesis import Hypothesis
from core.base.errors import Refusal
from core.base.money import positive_amount
from core.base.side import Side
from core.desk import order_warnings
from core.market import event_dates, series
from core.market.event_dates import Event
from core.market.instruments import ETFS, Instrument
from core.memory import records, rules
from core.memory.records import Memory
from core.paper import crowding, order_checks, settlement
from core.paper.change_checks import Concerns
from core.paper.crowding import Crowd
from core.paper.order_checks import Order
from core.technicals.plan import LONGEST_HOLD, WIDEST_PERCENT, EntryKind
from core.trading import priced_plans, sizing
from core.trading.books import Book
from core.trading.entry_rules import Situation
from core.trading.priced_plans import PricedPlan
from core.trading.sizing import Size, Stakes
from core.workspace import Workspace

FOR_A_ROTATION = (
    f"The Scan says when it leaves. An order needs a stop and a last day, so a rotation without them gets "
    f"{WIDEST_PERCENT}% and {LONGEST_HOLD} days."
)


@dataclass(frozen=True)
class Ticket:
    """The recommended order: a plan and its size, in the instrument that would be traded."""

    instrument: Instrument
    plan: PricedPlan
    size: Size
    note: str = ""

    @property
    def order(self) -> Order:
        plan, tactics = self.plan, self.plan.tactics_for(self.size.quantity)
        return Order(
            symbol=self.instrument.symbol,
            side=plan.side,
            quantity=self.size.quantity,
            stop=plan.stop,
            target=plan.target,
            hold=plan.hold,
            limit=plan.entry if tactics.entry is EntryKind.LIMIT else None,
            trigger=plan.entry if tactics.entry is EntryKind.STOP else None,
            expiry=tactics.expiry or Order.expiry,
            break_even_r=tactics.break_even_r,
            trail_atrs=tactics.trail_atrs,
            trail_percent=tactics.trail_percent,
            trail_r=tactics.trail_r,
            first_target=tactics.first_target,
            first_quantity=tactics.first_quantity,
            exit_when=tactics.exit_when,
        )

    def with_part_out(self, order: Order) -> Order:
        """The plan's share leaves at a first target, unless the order says how many.

        An order too small to part goes without the plan's own first target.
        """
        if order.first_target is None or order.first_quantity:
            return order
        plan = replace(self.plan, first_target=positive_amount(order.first_target, "first target"))
        part = plan.tactics_for(order.quantity).first_quantity
        if not part and plan == self.plan:
            return replace(order, first_target=None)
        return replace(order, first_quantity=part)


@dataclass(frozen=True)
class Quote:
    stakes: Stakes
    over: list[str]  # the book's limits that it exceeds; they size a ticket, and refuse none
    concerns: Concerns
    own_record: list[str]  # in each of its tags, and with its kind of reason
    tactics: list[str]
    events: list[Event]  # within its waiting and holding time
    crowd: Crowd | None  # the industry in which the book would then be crowded

    @property
    def broken_rule(self) -> str | None:
        """The ids of the rules that it breaks."""
        return ", ".join(breach.memory_id for breach in self.concerns.breaches) or None


def _rules(workspace: Workspace, today: date, symbol: str) -> list[Memory]:
    return rules.in_force(workspace.store, symbol, today, records.set_aside(workspace.store))


def _book(analysis: Analysis) -> Book:
    if analysis.standpoint.book is None:
        raise Refusal("An analysis of a past date belongs to no book. Start a practice book on that date.")
    return analysis.standpoint.book


def ticket_for(workspace: Workspace, brief: Brief, hypothesis: Hypothesis, today: date) -> Ticket:
    """The hypothesis's plan, or the same through an ETF where an index long is too small for one lot."""
    snapshot, plan, size = brief.snapshot, hypothesis.plan, hypothesis.size
    etf = ETFS.get(snapshot.symbol)
    is_tied_to_the_index = plan.tactics.exit_when or plan.tactics.entry is not EntryKind.NEXT_OPEN
    if (setup := snapshot.leading(plan.side)) and setup.is_rotation:
        return Ticket(snapshot.instrument, plan, size, FOR_A_ROTATION)
    if size.quantity or size.rule or plan.side is Side.SHORT or etf is None or is_tied_to_the_index:
        return Ticket(snapshot.instrument, plan, size)
    candle = series.cached(workspace.store, etf).on(snapshot.day)
    if candle is None:
        return Ticket(snapshot.instrument, plan, size, f"With prices for {etf} on this day, it would use that instead.")
    smaller = priced_plans.through_etf(plan, Instrument(etf), candle)
    note = f"0 lots of {snapshot.symbol} fit this book, so this is the same plan in {etf}."
    return Ticket(Instrument(etf), smaller, brief.size(smaller, _rules(workspace, today, etf)), note)


def recommended_ticket(workspace: Workspace, analysis: Analysis) -> Ticket:
    """The order that the analysis recommends, whatever its verdict. Its size may be 0."""
    return ticket_for(workspace, analysis.brief, analysis.hypothesis, analysis.standpoint.today)


def _as_edited(workspace: Workspace, analysis: Analysis, order: Order) -> PricedPlan:
    _, entry = order_checks.planned_entry(order, settlement.visible_candles(workspace, _book(analysis), order.symbol))
    stop, target = order_checks.levels_of(order)
    order_checks.check_levels(order.side, entry, stop, None)
    order_checks.check_management(order.hold, None, None)
    plan = recommended_ticket(workspace, analysis).plan
    return replace(plan, entry=entry, stop=stop, target=target, hold=order.hold)


def size_for(workspace: Workspace, analysis: Analysis, order: Order) -> Size:
    """The size that the order's own levels and holding time allow, whatever quantity it has."""
    return analysis.brief.size(
        _as_edited(workspace, analysis, order), _rules(workspace, analysis.standpoint.today, order.symbol)
    )


def quote(workspace: Workspace, analysis: Analysis, order: Order) -> Quote:
    """What the order as edited puts at stake, and the limits and rules that it breaks. Refused if it makes no sense."""
    book = _book(analysis)
    funds = analysis.brief.funds
    trade = order_checks.draft(workspace, book, order)
    plan = _as_edited(workspace, analysis, order)
    situation = Situation.of(trade, plan.risk, plan.contract.futures_lot, funds, analysis.snapshot.vix)
    standing = _rules(workspace, analysis.standpoint.today, trade.symbol)
    tags = order_checks.clean_tags(workspace, order.tags)
    is_advised = analysis.hypothesis.advised and trade.side is analysis.hypothesis.plan.side
    concerns = order_warnings.concerns_of(
        workspace, book, trade, standing, situation, tags, reason=order.reason, is_advised=is_advised
    )
    return Quote(
        stakes=sizing.stakes(trade, book.broker),
        tactics=trade.tactics.in_words(trade.reference),
        events=event_dates.within(
            workspace.store,
            trade.symbol,
            order_checks.first_open(workspace, book),
            trade.hold + max(trade.tactics.expiry - 1, 0),
            is_future=trade.product.is_future,
        ),
        over=[limit.in_words(funds) for limit, most in sizing.limits(plan, funds).items() if order.quantity > most],
        crowd=crowding.joined_by(workspace.store, trade, funds.trades, funds.equity),
        concerns=order_warnings.with_own_words(workspace, book, concerns, order.reason),
        own_record=order_warnings.own_record(workspace, book, tags, order.reason),
    )
