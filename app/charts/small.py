"""A line of closes, small enough for a table's cell."""

from base64 import b64encode
from collections.abc import Sequence

from app import markup

WIDTH, HEIGHT = 110, 38


def line(closes: Sequence[float]) -> markup.Html:
    """An image, since Streamlit strips SVG from a page's own markup."""
    low, high = min(closes), max(closes)
    across, down = (WIDTH - 2) / max(len(closes) - 1, 1), (HEIGHT - 4) / (high - low or 1)
    points = " ".join(f"{1 + across * at:.1f},{2 + down * (high - each):.1f}" for at, each in enumerate(closes))
    drawn = f'<polyline fill="none" stroke="#2f9cc4" stroke-width="1.5" stroke-linejoin="round" points="{points}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{drawn}</svg>'
    words = f"{closes[-1] / closes[0] - 1:+.0%} over {len(closes)} days"
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return markup.Html(f'<img width="{WIDTH}" height="{HEIGHT}" alt="{words}" title="{words}" src="{source}">')
