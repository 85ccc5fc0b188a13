"""Alerts: a price or a condition in one instrument, which the Scan reports once a later candle meets it.

An alert belongs to a book. It keeps the candle on which it was set, so its levels follow any rescaling of history.
"""

import math
import re
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.market import overnight_jumps, series
from core.market.candles import Candles
from core.store.connection import Row
from core.technicals import conditions
from core.technicals.conditions import COMPARISONS, Condition, Evaluator, Market
from core.technicals.conditions.nodes import Call, Node, Number, Operation, Series
from core.trading import books, excursions
from core.trading.books import Book
from core.trading.trade import LIVE
from core.workspace import Workspace

A_PRICE = re.compile(r"(?:₹|rs\.?)?\s*([0-9][0-9,]{0,14}(?:\.[0-9]{1,4})?)", re.IGNORECASE)
A_LEVEL = re.compile(r"(?:high >=|low <=) ([0-9.]+)")
FAR = 5  # times the close
SAME_RATIO = 0.005  # adjusted prices are rounded
OF_LIKE_THINGS = (*COMPARISONS, "+", "-")
DIGITS = 6


@dataclass(frozen=True)
class Alert:
    id: int
    symbol: str
    when: str  # a condition, at today's prices
    set_on: date  # the last close that had been seen; only later ones count
    met_on: date | None = None
    may_be_a_split: bool = False  # it was met across a jump that is not answered yet

    def __str__(self) -> str:
        reading = conditions.stored(self.when).reading
        said = f"{self.symbol}: {reading[0].lower() if reading[1].islower() else reading[0]}{reading[1:]}"
        if not self.met_on:
            return said
        doubt = " A jump in its prices may be a split or bonus: answer that on Data." if self.may_be_a_split else ""
        return f"{said} That happened on {formats.day(self.met_on)}.{doubt}"


def _is_a_number(node: Node) -> bool:
    return all(isinstance(part, Number | Operation) for part in node.walk())


def _times(node: Node, factor: float) -> Node:
    if isinstance(node, Number):
        return replace(node, value=float(f"{node.value * factor:.{DIGITS}g}"))
    return Operation((node, Number((), float(f"{factor:.{DIGITS}g}"))), "*")


def _rescaled(condition: Condition, ratio: float, symbol: str, candles: Candles, market: Market) -> Condition:
    """`ratio` divides the prices of `symbol`. A number moves as does the value that it is set against."""
    before = Evaluator(candles, market)
    after = Evaluator(replace(candles.scaled(1 / 2), volume=candles.volume * 2), market)

    def factor_of(value: Node) -> float:
        """Found by halving the prices, so no list has to say which indicators are in rupees."""
        if isinstance(value, Series) and value.symbol == symbol:
            return factor_of(value.parts[0])
        sizes = [float(np.nansum(np.abs(evaluator.values(value)))) for evaluator in (before, after)]
        return (
            float(ratio ** round(math.log2(sizes[1] / sizes[0]))) if all(0 < size < math.inf for size in sizes) else 1
        )

    def rescaled(node: Node) -> Node:
        if isinstance(node, Series) and node.symbol != symbol:
            return node
        parts = tuple(map(rescaled, node.parts))
        is_a_choice = isinstance(node, Call) and node.name in ("greatest", "least")
        if is_a_choice or (isinstance(node, Operation) and node.sign in OF_LIKE_THINGS):
            value = next((part for part in node.parts if not _is_a_number(part)), None)
            if value and (factor := factor_of(_without_offsets(value))) != 1:
                parts = tuple(_times(part, factor) if _is_a_number(part) else part for part in parts)
        return replace(node, parts=parts)

    return Condition(rescaled(condition.node))


def _without_offsets(node: Node) -> Node:
    """`close - 50` is in the units of `close`."""
    if not isinstance(node, Operation) or _is_a_number(node):
        return node
    if node.sign in ("+", "-"):
        return _without_offsets(next(part for part in node.parts if not _is_a_number(part)))
    return replace(node, parts=tuple(map(_without_offsets, node.parts)))


def _split_since(row: Row, candles: Candles) -> float:
    """What its day's prices have been divided by since. A corrected close is no split, so the open must agree."""
    day = date.fromisoformat(row["set_on"])
    then = candles.through(day)
    if row["close"] is None or not len(then) or then.day(-1) != day:
        return 1
    ratio = float(row["close"] / then.close[-1])
    if abs(ratio - 1) < excursions.REVISION or not math.isclose(ratio, row["open"] / then.open[-1], rel_tol=SAME_RATIO):
        return 1
    return overnight_jumps.common_ratio(ratio, SAME_RATIO) or ratio


def _stored(workspace: Workspace, book: Book, symbol: str | None = None) -> list[Alert]:
    found = []
    sql = "SELECT * FROM alerts WHERE book = ? AND symbol = coalesce(?, symbol)"
    for row in workspace.store.rows(sql, book.name, symbol):
        candles, when = series.cached(workspace.store, row["symbol"]), row["condition"]
        if (ratio := _split_since(row, candles)) != 1:
            when = _rescaled(conditions.stored(when), ratio, row["symbol"], candles, workspace.market).text
        found.append(Alert(row["id"], row["symbol"], when, date.fromisoformat(row["set_on"])))
    return found


def add_alert(workspace: Workspace, symbol: str, when: str, book: str = LIVE) -> Alert:
    """`when` is a condition, or a price for a later candle to reach. Setting the same one again starts it afresh."""
    store = workspace.store
    symbol = workspace.tradable_symbol(symbol)
    account = books.get(store, book)
    seen = series.cached(store, symbol).through(workspace.last_close(account))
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
    sql = "INSERT OR REPLACE INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id"
    candle = seen.day(-1).isoformat(), float(seen.open[-1]), float(seen.close[-1])
    with store.write():
        same = next((alert.id for alert in _stored(workspace, account, symbol) if alert.when == condition.text), None)
        [[number]] = store.rows(sql, same, account.name, symbol, condition.text, *candle)
    return Alert(number, symbol, condition.text, seen.day(-1))


def _as_of(workspace: Workspace, alert: Alert, last_close: date) -> Alert:
    candles = series.cached(workspace.store, alert.symbol).through(last_close)
    holds = conditions.stored(alert.when).holds(conditions.Evaluator(candles, workspace.market))
    days = candles.days[holds & (candles.days > np.datetime64(alert.set_on))].tolist()
    if not days:
        return alert
    jumps = overnight_jumps.jumps_in(workspace.store, alert.symbol)
    return replace(alert, met_on=days[0], may_be_a_split=any(alert.set_on < jump.day <= days[0] for jump in jumps))


def list_alerts(workspace: Workspace, book: Book) -> list[Alert]:
    """The book's own, as of its date. Those that have been met come first."""
    found = [_as_of(workspace, alert, workspace.last_close(book)) for alert in _stored(workspace, book)]
    return sorted(found, key=lambda alert: (alert.met_on is None, alert.symbol, alert.id))


def price_alerts(workspace: Workspace, symbol: str, book: str = LIVE) -> dict[int, float]:
    """The prices of a book's alerts in an instrument that are plain levels, by id."""
    alerts = _stored(workspace, books.get(workspace.store, book), symbol)
    return {alert.id: float(level[1]) for alert in alerts if (level := A_LEVEL.fullmatch(alert.when))}


def days_set(workspace: Workspace, book: Book) -> set[tuple[str, date]]:
    """The symbol of each of a book's alerts, with the close at which it was set."""
    rows = workspace.store.rows("SELECT symbol, set_on FROM alerts WHERE book = ?", book.name)
    return {(symbol, date.fromisoformat(day)) for symbol, day in rows}


def remove_alert(workspace: Workspace, number: int) -> None:
    with workspace.store.write():
        if not (0 < number < 2**63 and workspace.store.run("DELETE FROM alerts WHERE id = ?", number).rowcount):
            raise Refusal(f"There is no alert {number}.", RefusalCode.NOT_FOUND)
