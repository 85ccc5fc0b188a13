"""What is measured of a trade once, as it closes, so that later candles and revisions cannot move it."""

from dataclasses import dataclass
from datetime import date

from core.base.money import to_paise
from core.market.candles import Candles
from core.store.connection import Store
from core.trading.contracts import Product
from core.trading.trade import ExitReason, Origin, Trade, TradeKind

REVISION = 0.03  # a smaller change in a past close is a correction, and no split
OFF_THE_CANDLE = 1.1  # a fill further than this from its day's range was made at other prices than those stored


@dataclass(frozen=True)
class Excursion:
    """How far the price went for and against a trade while it was held, as shares of the entry price."""

    best: float
    worst: float
    has_candles: bool = True  # or it is of the fills alone


def basis(trade: Trade, candles: Candles) -> float:
    """What turns today's candles into a trade's own prices. An ended trade keeps its prices through later splits."""
    return scale_at(trade.anchor, trade.decided_on, candles)


def scale_at(anchor: float | None, day: date, candles: Candles) -> float:
    """`anchor` is that day's close, at a trade's own prices."""
    index = candles.count_through(day) - 1
    return unless_revised(anchor / float(candles.close[index])) if anchor and index >= 0 else 1


def unless_revised(ratio: float) -> float:
    """The ratio of a price to its later version, or 1 if the difference is only a correction."""
    return ratio if abs(ratio - 1) >= REVISION else 1


def are_stored(trade: Trade, candles: Candles) -> bool:
    """Whether the candles cover the days of a closed trade. An option's never do."""
    if not (len(candles) and trade.entry and trade.exit) or trade.product is Product.OPTIONS:
        return False
    return candles.day(0) <= trade.entry.day and trade.exit.day <= candles.day(-1)


def excursion(trade: Trade, candles: Candles) -> Excursion:
    assert trade.entry and trade.exit
    sign = trade.side.sign
    if trade.kind is TradeKind.IMPORTED and not are_stored(trade, candles):
        return Excursion(0, 0, has_candles=False)
    entry = float(trade.entry.price) / basis(trade, candles)
    first, end = max(candles.count_through(trade.entry.day) - 1, 0), candles.count_through(trade.exit.day)
    # The entry's candle may have peaked before the entry, and the exit's after the exit.
    from_the_open = trade.entry.origin is Origin.CANDLE and not trade.tactics.expiry
    to_the_close = trade.exit_reason in (ExitReason.TIME, ExitReason.LAST_PRICE)
    whole = slice(first + (not from_the_open), max(end - (not to_the_close), 0))
    moves = [sign * float(fill.price / trade.entry.price - 1) for fill in trade.fills]
    if whole.start < whole.stop:
        moves += [sign * (float(price) / entry - 1) for price in (candles.high[whole].max(), candles.low[whole].min())]
    return Excursion(max(moves), min(moves))


def excursion_of(store: Store, trade_id: int) -> tuple[float, float] | None:
    found: tuple[float, float] | None = store.run(
        "SELECT best, worst FROM results WHERE trade_id = ? AND has_candles", trade_id
    ).fetchone()
    return found


def without_candles(store: Store, symbol: str) -> set[int]:
    """The closed trades in an instrument whose best and worst are not known."""
    sql = "SELECT id FROM trades JOIN results ON trade_id = id WHERE symbol = ? AND NOT has_candles"
    return {number for (number,) in store.run(sql, symbol)}


def as_row(trade: Trade, moved: Excursion) -> dict[str, object]:
    """What the trade table needs of a closed trade, beyond the trade's own row."""
    assert trade.entry and trade.exit
    risk = trade.risk
    return {
        "trade_id": trade.id,
        "entry_day": trade.entry.day.isoformat(),
        "exit_day": trade.exit.day.isoformat(),
        "risk": risk and to_paise(risk),
        "entered": to_paise(trade.entry.value),
        "charges": to_paise(trade.charges.total),
        "best": moved.best,
        "worst": moved.worst,
        "has_candles": moved.has_candles,
    }


def write(store: Store, trade: Trade, moved: Excursion) -> None:
    store.run("DELETE FROM results WHERE trade_id = ?", trade.id)
    store.insert("results", as_row(trade, moved))
