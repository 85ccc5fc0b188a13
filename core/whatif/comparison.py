"""What if: doing nothing, the order, and a smaller test of it, in the same 5,000 worlds with the open book."""

import zlib
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.analysis import Analysis
from core.base.errors import Refusal
from core.base.money import PAISA, rounded
from core.base.side import Side
from core.market.candles import Days, Floats
from core.market.instruments import Instrument
from core.memory.similar_trades import Drift
from core.paper import order_checks, settlement
from core.paper.order_checks import Order
from core.timeline import History, TooLittleHistory
from core.trading import array_fills, contracts, trade_rows
from core.trading import fills as book_fills
from core.trading.array_fills import Outcomes
from core.trading.books import Book
from core.trading.charges import Costs
from core.trading.predictions import Prediction
from core.trading.trade import Trade, TradeKind
from core.whatif import simulated_fills, worlds
from core.whatif.worlds import Paths
from core.workspace import Workspace

TEST_SHARE = 3  # the smaller test is a third
LEAST_FILLED = 50  # worlds
QUANTILES = (0.1, 0.5, 0.9)


@dataclass(frozen=True)
class Option:
    """One choice, and the change in the whole book by the end of the holding time."""

    name: str
    quantity: int
    fan: Floats  # p10, p50 and p90, each with a value a day
    loss: float


@dataclass(frozen=True)
class WhatIf:
    """An order's simulated results, beside doing nothing and beside a smaller size. Amounts are rupees."""

    alone: Prediction | None  # the order by itself; None if it would hardly ever fill
    filled: float  # the share of worlds in which it does
    nothing: Option
    plan: Option
    test: Option | None
    positions: int  # of the open book, that are included
    left_out: list[Trade]

    @property
    def verdict(self) -> str:
        """The likely range of the order's result, in words."""
        if self.alone is None:
            return "This order would hardly ever fill. Bring its entry nearer, or let it stand for longer."
        return str(self.alone)


def _days_left(trade: Trade) -> int:
    waits = 0 if trade.entry else max(trade.tactics.expiry - trade.days_waited - 1, 0)
    return max(waits + trade.hold - trade.days_held, 1)


@dataclass(frozen=True)
class _Run:
    """One trade, followed through every world."""

    trade: Trade
    costs: Costs
    paths: Paths
    out: Outcomes

    def gains(self, quantity: int, part: int) -> Floats:
        return simulated_fills.gains_by_day(self.trade, quantity, part, self.out, self.paths, self.costs.broker)


def _run(
    trade: Trade, history: History, drawn: Days, costs: Costs, drift: Floats | float = 0, scale: float = 1
) -> _Run:
    """`scale` turns an index's prices into those of the ETF that is traded in its place."""
    paths = worlds.paths(history.candles.scaled(scale), drawn, history.daily_move(), drift)
    atr = history.atr * scale
    outcomes = simulated_fills.follow(trade, paths, Instrument(trade.symbol), atr, costs.slippage_bps)
    return _Run(trade, costs, paths, outcomes)


def _as_held(lot: Trade, days: int) -> Trade:
    """A broker's lot with no stop is held whatever the price, and one with no time limit left for all `days`."""
    out_of_reach = PAISA if lot.side is Side.LONG else lot.cost * 1000
    hold = lot.hold if lot.hold > lot.days_held else lot.days_held + days
    return replace(lot, stop=lot.stop or out_of_reach, hold=hold)


def _open_book(workspace: Workspace, book: Book, drawn: Days) -> tuple[Floats, int, list[Trade]]:
    """With no drift: only the new idea's is in question. A position that is set to close is as good as closed."""
    total = np.zeros(drawn.shape)
    included = 0
    left_out = []
    for trade in trade_rows.working(workspace.store, book.name):
        if not settlement.has_prices(workspace, trade):
            left_out.append(trade)
            continue
        line = workspace.timeline(trade.symbol)
        trade = book_fills.amended(trade, date.max)
        if trade.kind is TradeKind.IMPORTED:
            trade = _as_held(trade, len(drawn))
        try:
            history = line.as_of(workspace.last_close(book))
        except TooLittleHistory:
            history = None
        jump = line.jump_after(trade.priced_on)
        staying = trade.remaining - (trade.close_quantity or 0)
        if history is None or (jump and jump.day <= history.day) or (trade.close_from and not trade.close_quantity):
            left_out.append(trade)
            continue
        days = min(_days_left(trade), len(drawn))
        gain = _run(trade, history, drawn[:days], book.costs).gains(staying, trade.tactics.first_quantity)
        total[:days] += gain
        total[days:] += gain[-1]
        included += 1
    return total, included, left_out


def _option(name: str, quantity: int, gains: Floats) -> Option:
    ordered = np.sort(gains.astype(np.float32), axis=1)  # several times faster than np.quantile
    fan = ordered[:, [int(share * worlds.WORLDS) for share in QUANTILES]].T.astype(float)
    return Option(name, quantity, fan, float(np.mean(gains[-1] < 0)))


def _alone(net: Floats, out: Outcomes) -> Prediction | None:
    filled = out.entry.happened
    if filled.sum() < LEAST_FILLED:
        return None
    p10, p50, p90 = (rounded(float(amount)) for amount in np.quantile(net[filled], QUANTILES))
    stop, target = (
        float(np.mean(out.ending[filled] == ending)) for ending in (array_fills.STOPPED, array_fills.AT_TARGET)
    )
    return Prediction(p10, p50, p90, float(np.mean(net[filled] < 0)), stop, target)


def _run_order(workspace: Workspace, analysis: Analysis, trade: Trade, costs: Costs) -> tuple[_Run, Days]:
    history = analysis.standpoint.history
    rate = analysis.brief.base_rate(trade.side)
    close = analysis.snapshot.close
    drift = rate.drift if rate and not rate.is_of_other_setups else Drift()
    seed = zlib.crc32(f"{history.instrument.symbol} {history.day}".encode())
    drawn, luck = worlds.draw(history.candles, _days_left(trade), seed)
    a_day = trade.side.sign * (drift.mean + drift.spread * luck) * min(history.atr / float(close), 0.2)
    scale = workspace.timeline(trade.symbol).candles.through(history.day).at(-1).close / close
    return _run(trade, history, drawn, costs, a_day, float(scale)), drawn


def predict(workspace: Workspace, analysis: Analysis, trade: Trade, costs: Costs) -> Prediction | None:
    """For a pending order alone."""
    run, _ = _run_order(workspace, analysis, trade, costs)
    net = run.gains(trade.quantity, trade.tactics.first_quantity)[-1]
    return _alone(net, run.out)


def what_if(workspace: Workspace, analysis: Analysis, order: Order) -> WhatIf:
    """Simulates an order with the open book. Refused for an analysis with no book, or an entry already made."""
    book = analysis.standpoint.book
    if book is None or order.entry_price is not None:
        raise Refusal("A what-if is for an order that a book has yet to fill.")
    trade = order_checks.draft(workspace, book, order)
    run, drawn = _run_order(workspace, analysis, trade, book.costs)
    others, positions, left_out = _open_book(workspace, book, drawn)
    lot = contracts.contract_for(workspace.instrument_in(book, trade.symbol), trade.side, trade.decided_on).lot

    def gains(quantity: int) -> Floats:
        return run.gains(quantity, trade.tactics.first_quantity * quantity // trade.quantity // lot * lot)

    own = gains(trade.quantity)
    smaller = max(trade.quantity // lot // TEST_SHARE, 1) * lot
    return WhatIf(
        alone=_alone(own[-1], run.out),
        filled=float(run.out.entry.happened.mean()),
        nothing=_option("Do nothing", 0, others),
        plan=_option("This ticket", trade.quantity, others + own),
        test=_option("A third of the size", smaller, others + gains(smaller)) if smaller < trade.quantity else None,
        positions=positions,
        left_out=left_out,
    )
