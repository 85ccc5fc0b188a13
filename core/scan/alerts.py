"""Alerts: a price or a condition in one instrument, which the Scan reports once a later candle meets it."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.base import formats
from core.base.errors import Refusal
from core.market import series
from core.technicals import conditions
from core.trading import books
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

A_PRICE = re.compile(r"(?:₹|rs\.?)?\s*([0-9][0-9,]{0,14}(?:\.[0-9]{1,4})?)", re.IGNORECASE)
A_LEVEL = re.compile(r"(?:high >=|low <=) ([0-9.]+)")
FAR = 5  # times the close


@dataclass(frozen=True)
class Alert:
    id: int
    symbol: str
    when: str  # a condition
    set_on: date  # the last close that had been seen; only later ones count
    met_on: date | None = None

    def __str__(self) -> str:
        reading = conditions.parse(self.when).reading
        said = f"{self.symbol}: {reading[0].lower() if reading[1].islower() else reading[0]}{reading[1:]}"
        return f"{said} That happened on {formats.day(self.met_on)}." if self.met_on else said


def add_alert(workspace: Workspace, symbol: str, when: str, book: str = LIVE) -> Alert:
    """`when` is a condition, or a price for a later candle to reach. Setting the same one again starts it afresh."""
    store = workspace.store
    symbol = workspace.tradable_symbol(symbol)
    seen = series.cached(store, symbol).through(workspace.last_close(books.get(store, book)))
    if not len(seen):
        raise Refusal(f"{symbol} has no prices by the book's date.")
    if price := A_PRICE.fullmatch(when.strip()):
        level = price[1].replace(",", "")
        if not 1 / FAR < float(level) / seen.close[-1] < FAR:
            raise Refusal(f"{symbol} closed at {formats.number(seen.close[-1])}, so {price[1]} looks like a slip.")
        when = f"high >= {level}" if float(level) > seen.close[-1] else f"low <= {level}"
    elif when.lstrip().startswith(("<", ">")):
        when = f"close {when}"
    condition = workspace.computable(when)
    if condition.is_constant:
        raise Refusal(f"That would alert you always or never. {' '.join(condition.notes)}".strip())
    sql = """INSERT INTO alerts (symbol, condition, set_on) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET set_on = excluded.set_on RETURNING id"""
    with store.write():
        [[number]] = store.rows(sql, symbol, condition.text, seen.day(-1).isoformat())
    return Alert(number, symbol, condition.text, seen.day(-1))


def _met_on(workspace: Workspace, symbol: str, when: str, since: date, last_close: date) -> date | None:
    candles = series.cached(workspace.store, symbol).through(last_close)
    holds = conditions.parse(when).holds(conditions.Evaluator(candles, workspace.market))
    days = candles.days[holds & (candles.days > np.datetime64(since))].tolist()
    return days[0] if days else None


def list_alerts(workspace: Workspace, book: Book) -> list[Alert]:
    """As of the book's date. Those that have been met come first."""
    last_close, found = workspace.last_close(book), []
    for number, symbol, when, text in workspace.store.rows("SELECT id, symbol, condition, set_on FROM alerts"):
        set_on = date.fromisoformat(text)
        found.append(Alert(number, symbol, when, set_on, _met_on(workspace, symbol, when, set_on, last_close)))
    return sorted(found, key=lambda each: (each.met_on is None, each.symbol, each.id))


def price_alerts(workspace: Workspace, symbol: str) -> dict[int, float]:
    """The prices of an instrument's alerts that are plain levels, by id."""
    rows = workspace.store.rows("SELECT id, condition FROM alerts WHERE symbol = ?", symbol)
    return {number: float(level[1]) for number, when in rows if (level := A_LEVEL.fullmatch(when))}


def remove_alert(workspace: Workspace, number: int) -> None:
    with workspace.store.write():
        if not (0 < number < 2**63 and workspace.store.run("DELETE FROM alerts WHERE id = ?", number).rowcount):
            raise Refusal(f"There is no alert {number}.")
