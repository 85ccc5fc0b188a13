"""Charts small enough for a table's cell or a card. They are images, since Streamlit strips SVG from markup."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

import core
from app import markup
from app.charts.common import ACCENT, GAIN, GREY, LOSS

WIDTH, HEIGHT = 110, 38
TRADE_WIDTH, TRADE_HEIGHT = 200, 60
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


def line(closes: Sequence[float]) -> markup.Html:
    low, high = min(closes), max(closes)
    across, down = (WIDTH - 2) / max(len(closes) - 1, 1), (HEIGHT - 4) / (high - low or 1)
    points = " ".join(f"{1 + across * at:.1f},{2 + down * (high - each):.1f}" for at, each in enumerate(closes))
    drawn = f'<polyline fill="none" stroke="#2f9cc4" stroke-width="1.5" stroke-linejoin="round" points="{points}"/>'
    return _image([drawn], WIDTH, HEIGHT, f"{closes[-1] / closes[0] - 1:+.0%} over {len(closes)} days")


def trade(chart: core.desk.TradeChart, words: str) -> markup.Html:
    """The days that it was held are shaded, under lines at its entry and its stop."""
    candles = chart.candles
    levels = [(chart.entry, ACCENT), *([(chart.stop, LOSS)] if chart.stop else [])]
    prices = [candles.low.min(), candles.high.max(), *(price for price, _ in levels)]
    top, span = max(prices), max(prices) - min(prices) or 1
    step = TRADE_WIDTH / len(candles)

    def down(price: float) -> float:
        return float(2 + (TRADE_HEIGHT - 4) * (top - price) / span)

    start = chart.entered * step
    shapes = [_box(start, 0, TRADE_WIDTH - start, TRADE_HEIGHT, ACCENT, 0.14)]
    shapes += [_box(start - step, down(price) - 0.5, TRADE_WIDTH, 1, colour) for price, colour in levels]
    days = zip(candles.open, candles.high, candles.low, candles.close, strict=True)
    for at, (opened, high, low, closed) in enumerate(days):
        colour, opacity = GAIN if closed >= opened else LOSS, 1 if at >= chart.entered else 0.6
        body = max(abs(down(opened) - down(closed)), 1)
        shapes.append(_box((at + 0.5) * step - 0.5, down(high), 1, down(low) - down(high), colour, opacity))
        shapes.append(_box((at + 0.15) * step, down(max(opened, closed)), 0.7 * step, body, colour, opacity))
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
