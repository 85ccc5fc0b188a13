"""Charts small enough for a table's cell or a card. They are images, since Streamlit strips SVG from markup."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

import core
from app import markup
from app.charts.common import ACCENT, AMBER, GAIN, GREY, LOSS

WIDTH, HEIGHT = 110, 38
TRADE_WIDTH, TRADE_HEIGHT = 200, 60
PLAN_WIDTH, PLAN_HEIGHT, VOLUME_HEIGHT, ZONE_WIDTH = 300, 120, 22, 30
MARKET_WIDTH, MARKET_HEIGHT = 170, 40
RESULTS_WIDTH, BARS_HEIGHT, LABELS_HEIGHT = 216, 32, 12
WORST_R, BEST_R, BARS = -2, 4, 24


def _image(shapes: Sequence[str], width: int, height: int, words: str, style: str = "") -> markup.Html:
    box = f'viewBox="0 0 {width} {height}" preserveAspectRatio="none"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(shapes)}</svg>'
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    said = f'alt="{escape(words)}" title="{escape(words)}"'
    return markup.Html(f'<img class="{style}" width="{width}" height="{height}" {said} src="{source}">')


def _box(left: float, top: float, width: float, height: float, colour: str, opacity: float = 1) -> str:
    place = f'x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} fill="{colour}" opacity="{opacity}"/>'


def _scale(prices: Sequence[float], height: float) -> Callable[[float], float]:
    """From a price to how far down it is drawn, so that all of these fit."""
    top, span = np.nanmax(prices), np.nanmax(prices) - np.nanmin(prices) or 1
    return lambda price: float(2 + (height - 4) * (top - price) / span)


def _line(values: Sequence[float], down: Callable[[float], float], width: float, colour: str = "#2f9cc4") -> str:
    across = (width - 2) / max(len(values) - 1, 1)
    points = " ".join(f"{1 + across * at:.1f},{down(each):.1f}" for at, each in enumerate(values) if np.isfinite(each))
    return f'<polyline fill="none" stroke="{colour}" stroke-width="1.5" stroke-linejoin="round" points="{points}"/>'


def _candles(candles: core.shortlist.Candles, down: Callable[[float], float], step: float, faint: int = 0) -> list[str]:
    """The first `faint` of them are paler."""
    shapes = []
    days = zip(candles.open, candles.high, candles.low, candles.close, strict=True)
    for at, (opened, high, low, closed) in enumerate(days):
        colour, opacity = GAIN if closed >= opened else LOSS, 1 if at >= faint else 0.6
        body = max(abs(down(opened) - down(closed)), 1)
        shapes.append(_box((at + 0.5) * step - 0.5, down(high), 1, down(low) - down(high), colour, opacity))
        shapes.append(_box((at + 0.15) * step, down(max(opened, closed)), 0.7 * step, body, colour, opacity))
    return shapes


def line(closes: Sequence[float]) -> markup.Html:
    drawn = _line(closes, _scale(closes, HEIGHT), WIDTH)
    return _image([drawn], WIDTH, HEIGHT, f"{closes[-1] / closes[0] - 1:+.0%} over {len(closes)} days")


def index(closes: NDArray[np.float64], average: NDArray[np.float64]) -> markup.Html:
    down = _scale([*closes, *average], MARKET_HEIGHT)
    shapes = [_line(average.tolist(), down, MARKET_WIDTH, AMBER), _line(closes.tolist(), down, MARKET_WIDTH)]
    return _image(shapes, MARKET_WIDTH, MARKET_HEIGHT, "Six months of closes, with their 50-day average.")


def breadth(percentages: NDArray[np.float64]) -> markup.Html:
    """Each day is a bar, up or down from half of the shares."""
    step, middle = MARKET_WIDTH / len(percentages), MARKET_HEIGHT / 2
    shapes = [_box(0, middle - 0.3, MARKET_WIDTH, 0.6, GREY)]
    for at in np.flatnonzero(np.isfinite(percentages)):
        lead = (percentages[at] - 50) / 50 * middle
        shapes.append(_box(at * step, middle - max(lead, 0), step + 0.1, abs(lead), ACCENT if lead > 0 else GREY))
    words = "Six months of breadth: the shares above their 50-day average. The line is half of them."
    return _image(shapes, MARKET_WIDTH, MARKET_HEIGHT, words)


def plan(candles: core.shortlist.Candles, pick: core.shortlist.Pick) -> markup.Html:
    """Candles over their volume. To their right, what the plan risks is red and what it aims for is green."""
    entry, height = float(pick.entry), PLAN_HEIGHT - VOLUME_HEIGHT
    low, high = min(candles.low.min(), entry), max(candles.high.max(), entry)
    levels = [(float(level), colour) for level, colour in ((pick.stop, LOSS), (pick.target, GAIN)) if level]
    room = 0.3 * (high - low)  # a level further out would flatten the candles, so its zone is cut off
    zones = [(float(np.clip(price, low - room, high + room)), colour) for price, colour in levels]
    down = _scale([low, high, *(price for price, _ in zones)], height)
    left = PLAN_WIDTH - ZONE_WIDTH
    step = (left - 2) / len(candles)
    shapes = []
    for price, colour in zones:
        shapes.append(_box(left, down(max(price, entry)), ZONE_WIDTH, abs(down(price) - down(entry)), colour, 0.3))
        if (price, colour) in levels:
            shapes.append(_box(0, down(price) - 0.4, PLAN_WIDTH, 0.8, colour, 0.5))
    shapes.append(_box(left - 2, down(entry) - 0.7, PLAN_WIDTH, 1.4, ACCENT))
    volumes = np.nan_to_num(candles.volume)
    for at, bar in enumerate(VOLUME_HEIGHT * volumes / (volumes.max() or 1)):
        colour = GAIN if candles.close[at] >= candles.open[at] else LOSS
        shapes.append(_box((at + 0.15) * step, PLAN_HEIGHT - bar, 0.7 * step, bar, colour, 0.5))
    words = f"Three months of {pick.symbol} with its volume, and the plan's entry, stop and target."
    return _image([*shapes, *_candles(candles, down, step)], PLAN_WIDTH, PLAN_HEIGHT, words, "fills")


def trade(chart: core.desk.TradeChart, words: str) -> markup.Html:
    """The days that it was held are shaded, under lines at its entry and its stop."""
    candles = chart.candles
    levels = [(chart.entry, ACCENT), *([(chart.stop, LOSS)] if chart.stop else [])]
    down = _scale([candles.low.min(), candles.high.max(), *(price for price, _ in levels)], TRADE_HEIGHT)
    step = TRADE_WIDTH / len(candles)
    start = chart.entered * step
    shapes = [_box(start, 0, TRADE_WIDTH - start, TRADE_HEIGHT, ACCENT, 0.14)]
    shapes += [_box(start - step, down(price) - 0.5, TRADE_WIDTH, 1, colour) for price, colour in levels]
    shapes += _candles(candles, down, step, faint=chart.entered)
    return _image(shapes, TRADE_WIDTH, TRADE_HEIGHT, f"{words}. The blue line is its entry.", "fills")


def results(r_multiples: NDArray[np.float64]) -> markup.Html:
    """How many trades ended at each result. The first and last bars hold all that lie beyond."""
    counts, edges = np.histogram(np.clip(r_multiples, WORST_R, BEST_R), BARS, (WORST_R, BEST_R))
    step = RESULTS_WIDTH / BARS
    shapes = [_box(0, BARS_HEIGHT, RESULTS_WIDTH, 0.6, GREY)]
    for at in np.flatnonzero(counts):
        height = max(BARS_HEIGHT * counts[at] / counts.max(), 1)
        shapes.append(_box(at * step + 0.5, BARS_HEIGHT - height, step - 1, height, LOSS if edges[at] < 0 else GAIN))
    font = f'font-size="10" font-family="sans-serif" text-anchor="middle" fill="{GREY}"'
    for r in range(WORST_R + 1, BEST_R):
        across = RESULTS_WIDTH * (r - WORST_R) / (BEST_R - WORST_R)
        label = f"{core.formats.number(r, 0, signed=True)} R" if r else "0"
        shapes.append(f'<text x="{across:.0f}" y="{BARS_HEIGHT + LABELS_HEIGHT - 1}" {font}>{label}</text>')
    words = f"How {core.formats.count(len(r_multiples), 'trade')} ended. 1 R is the amount risked."
    return _image(shapes, RESULTS_WIDTH, BARS_HEIGHT + LABELS_HEIGHT, words)
