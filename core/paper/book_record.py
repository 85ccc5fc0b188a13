"""A book's record, for the rules of discipline. Each part is read when a rule first asks for it, and only once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from core.base import clock
from core.base.money import ZERO, rounded
from core.base.side import Side
from core.language import reports
from core.market import event_dates, index_and_vix, series, trading_days
from core.market.event_dates import Event
from core.memory.event_reports import EventType
from core.timeline import Timeline
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import chasing, trade_queries
from core.trading.books import DEFAULT_CAPITAL, Book
from core.trading.discipline_facts import IndexLevel, Loss, Scope
from core.workspace import Workspace

Method = TypeVar("Method", bound=Callable[..., Any])


def first_open(workspace: Workspace, book: Book) -> date:
    """The earliest day on which something asked for now can happen. An open that has been is never to be had."""
    return book.clock + clock.ONE_DAY if book.clock else clock.first_open_after(workspace.now())


def _once(read: Method) -> Method:
    def kept(record: "BookRecord", *asked: object) -> Any:
        key = (read.__name__, *asked)
        if key not in record._answers:
            record._answers[key] = read(record, *asked)
        return record._answers[key]

    return cast(Method, kept)


@dataclass(frozen=True)
class BookRecord:
    """The `Record` that the store holds."""

    workspace: Workspace
    book: str | None  # None for an analysis of a past date, which has no trades
    capital: Decimal
    today: date
    last_close: date
    first_open: date
    _answers: dict[tuple[object, ...], Any] = field(default_factory=dict)

    @classmethod
    def of(cls, workspace: Workspace, book: Book) -> "BookRecord":
        """As of the book's date."""
        today, last_close = workspace.date_in(book), workspace.last_close(book)
        return cls(workspace, book.name, book.capital, today, last_close, first_open(workspace, book))

    @classmethod
    def without_trades(cls, workspace: Workspace, day: date) -> "BookRecord":
        """Of an untouched book that stands at the close of `day`."""
        last_close = min(day, workspace.last_close())
        return cls(workspace, None, DEFAULT_CAPITAL, day, last_close, day + clock.ONE_DAY)

    @cached_property
    def holidays(self) -> frozenset[date]:
        return trading_days.added_holidays(self.workspace.store)

    @cached_property
    def next_session(self) -> date:
        return trading_days.nth_from(self.first_open, 1, self.holidays)

    def _in(self, scope: Scope) -> trade_queries.Wanted:
        # A voided trade keeps no fills, so it is in nothing that is read from them.
        return {"book": self.book or "", "kind": trade_queries.OWN, "symbol": scope.symbol, "side": scope.side}

    @_once
    def last_loss(self, scope: Scope, by: date) -> Loss | None:
        found = trade_queries.last_loss(self.workspace.store, by, **self._in(scope))
        return Loss(*found) if found else None

    @_once
    def follows_a_loss(self, day: date) -> bool:
        loss, store = self.last_loss(Scope(), day), self.workspace.store
        return loss is not None and not trade_queries.has_closed_between(store, loss.day, day, **self._in(Scope()))

    @_once
    def entries(self, scope: Scope, first: date, last: date) -> int:
        return trade_queries.count_entered(self.workspace.store, first, last, **self._in(scope))

    @cached_property
    def _table(self) -> TradeTable:
        return TradeTable(self.workspace.store, self.book or "")

    @_once
    def realised(self, scope: Scope, first: date, last: date) -> Decimal:
        if not self.book:
            return ZERO
        sales = self._table.sales
        days = sales["day"].to_numpy().astype("M8[D]")
        sales = sales[(days >= first) & (days <= last)]
        if scope != Scope():
            ids = trade_queries.ids(self.workspace.store, **self._in(scope))
            sales = sales[sales.index.isin(ids)]
        return rounded(float(sales["net"].sum()))

    @_once
    def results(self, symbol: str, first: date, sessions: int) -> Event | None:
        listed = event_dates.within(self.workspace.store, symbol, first, sessions, is_future=False)
        its_own = (event for event in listed if event.symbol and event.day >= first)
        return next((event for event in its_own if reports.type_of(event.title) is EventType.RESULTS), None)

    @_once
    def index_level(self, day: date, sessions: int) -> IndexLevel | None:
        day = min(day, self.last_close)
        symbol = parts.index_of(self.workspace.store)
        if symbol is None:
            return None
        known = index_and_vix.Closes(*series.columns(self.workspace.store, symbol, ["close"])).through(day)
        if len(known.days) < sessions or np.datetime64(day) - known.days[-1] > index_and_vix.LASTS:
            return None
        return IndexLevel(symbol, float(known.close[-1]), float(known.close[-sessions:].mean()))

    @_once
    def _line(self, symbol: str) -> Timeline:
        return self.workspace.timeline(symbol)

    def atrs_run(self, symbol: str, side: Side, day: date, price: Decimal) -> float:
        return chasing.atrs_run(self._line(symbol), side, min(day, self.last_close), price)

    def opening_gap(self, symbol: str, day: date) -> float:
        candles = self._line(symbol).candles
        last = candles.count_through(min(day, self.last_close)) - 1
        return float(candles.open[last] / candles.close[last - 1] - 1) if last > 0 else 0.0

    def held(self, condition: str, symbol: str, day: date) -> bool:
        return self._line(symbol).held_on(condition, min(day, self.last_close))
