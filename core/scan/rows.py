"""One instrument tonight, as the built-in analyst would put it on the Desk."""

import math
from dataclasses import dataclass, replace
from functools import cache, partial

from core import loop
from core.analyst.brief import Brief, side_in_question, side_that_fits
from core.analyst.hypothesis import Hypothesis
from core.analyst.market_state import market_on
from core.base import clock, formats
from core.desk import tickets
from core.desk.tickets import Ticket
from core.market import event_dates
from core.market.event_dates import Event
from core.memory import recall, records
from core.memory.similar_trades import BaseRate, Edge
from core.paper import order_checks, settlement
from core.scan import readings
from core.scan.readings import Standing
from core.timeline import Snapshot
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

LARGE_ORDER, TOO_LARGE = 0.01, 0.1  # of a usual day's volume
JUMP_WAITS = "a price jump waits for your answer"


@dataclass(frozen=True)
class Sighting:
    """One instrument, as the built-in analyst would put it on the Desk."""

    snapshot: Snapshot
    hypothesis: Hypothesis
    ticket: Ticket
    base_rate: BaseRate | None
    age: int  # days
    doubt: str | None  # why its prices cannot be acted on tonight
    events: list[Event]
    is_held: bool
    standing: Standing | None = None
    is_behind: bool = False  # its prices stopped well before the other instruments' did
    with_models: bool = True
    book: str = LIVE
    asked_for: str | None = None  # the setup that a filter had it judged as

    @property
    def is_worth_a_look(self) -> bool:
        return self.hypothesis.advised and self.doubt is None and self.can_be_placed

    @property
    def edge(self) -> Edge | None:
        """Its setup's remembered edge over the market, where there is enough of it to decide by."""
        return self.base_rate.deciding_edge if self.base_rate else None

    @property
    def _liquidity(self) -> tuple[bool, float]:
        """Whether it is locked, and the order's share of a day's volume."""
        standing, ticket = self.standing, self.ticket
        if not (standing and self.hypothesis.setup and ticket.instrument == self.snapshot.instrument):
            return False, 0
        return standing.is_locked, ticket.size.quantity / (standing.usual_volume or math.inf)

    @property
    def can_be_placed(self) -> bool:
        is_locked, share = self._liquidity
        return not is_locked and share < TOO_LARGE

    @property
    def cautions(self) -> list[str]:
        """Why its order might not fill as planned."""
        is_locked, share = self._liquidity
        said = ["locked at its circuit limit"] if is_locked else []
        return [*said, f"the order is {formats.percent(share)} of a day's volume"] if share >= LARGE_ORDER else said

    @property
    def rank(self) -> tuple[object, ...]:
        """New ideas, those already held, other setups, the rest; each by edge, or else by the precedents' low end."""
        evidence = self.base_rate.mean_r.low if self.base_rate and self.base_rate.is_evidence else -math.inf
        volume = (self.standing and self.standing.usual_volume) or 0
        return (
            not self.is_worth_a_look,
            self.is_behind,
            self.is_worth_a_look and self.is_held,
            not self.hypothesis.advised,
            self.hypothesis.setup is None,
            self.ticket.size.quantity == 0,
            -self.edge.mean.mean if self.edge else math.inf,
            -evidence,
            -volume * float(self.snapshot.close),  # or the alphabet would choose among equals
            self.snapshot.symbol,
        )


def _judged_as(snapshot: Snapshot, setup: str) -> Snapshot:
    """Without the other side's setups, so that a short which cannot be held does not show a long's plan."""
    led = snapshot.led_by(setup)
    return replace(led, holding=tuple(setup for setup in led.holding if setup.side is led.leading_side))


class Scanner:
    """Judges instruments for one book, as of its date."""

    def __init__(self, workspace: Workspace, book: Book) -> None:
        self._workspace, self._book = workspace, book
        self.last_close, self._today = workspace.last_close(book), workspace.date_in(book)
        self.evening = readings.evening(workspace, self.last_close)
        self._first_open = order_checks.first_open(workspace, book)
        self._funds = settlement.funds(workspace, book)
        self._set_aside = records.set_aside(workspace.store)
        self._with_models = loop.heeds_models(workspace)
        self._market_on = cache(partial(market_on, workspace.backdrop))

    def row_for(self, symbol: str, setup: str | None = None, quantity: int | None = None) -> Sighting:
        """`setup` names which to judge, and `quantity` is what its account buys. Raises TooLittleHistory."""
        workspace, today, with_models = self._workspace, self._today, self._with_models
        reading = self.evening.reading(symbol)
        if with_models:
            history = workspace.timeline(symbol).as_of(self.last_close)
            reading = replace(reading, snapshot=history.snapshot(), forecast=history.forecast())
        snapshot = reading.snapshot
        if setup and quantity:
            snapshot = self.evening.with_own(snapshot, loop.rotations_called(workspace, setup))
        if setup:
            snapshot = _judged_as(snapshot, setup)
        side = side_in_question(snapshot, None) if setup else side_that_fits(snapshot, self._funds)
        weighing = [side] if with_models or side in snapshot.setups else []  # with no setup they decide nothing
        recalled = recall.gather(
            workspace.store, snapshot, side, today, recall.NO_STORY, self._set_aside, is_on=True, weighing=weighing
        )
        state = self._market_on(snapshot.day)
        brief = Brief(
            snapshot, reading.forecast, recalled, self._funds, preferred=side, market=state, quantity=quantity
        )
        hypothesis = loop.decide(brief)
        ticket = tickets.ticket_for(workspace, brief, hypothesis, today)
        plan, age, doubt = ticket.plan, (today - snapshot.day).days, None
        if reading.has_open_jump:
            doubt = JUMP_WAITS
        elif clock.is_stale(snapshot.day, self.last_close):
            doubt = f"{formats.count(age, 'day')} old"
        elif (market := self.evening.standings) and snapshot.day < market.last_day:
            doubt = f"no candle after {formats.day(snapshot.day)}"
        is_future = plan.contract.product.is_future
        return Sighting(
            snapshot=snapshot,
            hypothesis=hypothesis,
            ticket=ticket,
            base_rate=brief.base_rate(side),
            age=age,
            doubt=doubt,
            events=event_dates.within(workspace.store, plan.symbol, self._first_open, plan.hold, is_future=is_future),
            is_held=symbol in self._funds.tied_up,
            standing=reading.standing,
            is_behind=bool(self.evening.newest and clock.is_stale(snapshot.day, self.evening.newest.day(-1))),
            with_models=with_models,
            book=self._book.name,
            asked_for=setup,
        )
