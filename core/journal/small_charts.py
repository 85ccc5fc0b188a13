"""A trade's chart in small, as SVG: the closes around it, its stop, and where it entered and left."""

from core.base import formats
from core.market.candles import Candles
from core.trading import excursions
from core.trading.trade import Trade

WIDTH, HEIGHT, EDGE = 220, 80, 6
BEFORE, AFTER = 15, 3  # candles
LINE, GAIN, LOSS, ENTRY = "#8a949c", "#17a673", "#e5534b", "#2f86a6"


def of(trade: Trade, candles: Candles) -> str:
    """Empty if the candles do not cover the trade. They must end where the book's sight does."""
    if not (trade.entry and trade.exit and excursions.are_stored(trade, candles)):
        return ""
    entered, left = (candles.count_through(fill.day) - 1 for fill in (trade.entry, trade.exit))
    first = max(entered - BEFORE, 0)
    closes = (candles.close[first : left + AFTER + 1] * excursions.basis(trade, candles)).tolist()
    levels = [float(each) for each in (trade.entry.price, trade.exit.price, trade.first_stop) if each]
    low, high = min(*closes, *levels), max(*closes, *levels)

    def x(index: int) -> str:
        return f"{EDGE + (WIDTH - 2 * EDGE) * (index - first) / max(len(closes) - 1, 1):.1f}"

    def y(price: float) -> str:
        return f"{EDGE + (HEIGHT - 2 * EDGE) * (high - price) / (high - low or 1):.1f}"

    points = " ".join(f"{x(index)},{y(close)}" for index, close in enumerate(closes, first))
    drawn = [f'<polyline fill="none" stroke="{LINE}" stroke-width="1.3" points="{points}"/>']
    if trade.first_stop:
        level = y(float(trade.first_stop))
        drawn.append(f'<path d="M{x(entered)} {level}H{WIDTH - EDGE}" stroke="{LOSS}" stroke-dasharray="3 3"/>')
    ends = (entered, trade.entry, ENTRY), (left, trade.exit, GAIN if trade.realised > 0 else LOSS)
    drawn += [f'<circle cx="{x(at)}" cy="{y(float(fill.price))}" r="4" fill="{colour}"/>' for at, fill, colour in ends]
    title = f"<title>In at {formats.number(trade.entry.price)}, out at {formats.number(trade.exit.price)}</title>"
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{title}{"".join(drawn)}</svg>'
