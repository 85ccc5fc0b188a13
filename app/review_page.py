"""A weekly review as one HTML page that needs nothing else, and its small charts."""

from html import escape

import core

STYLE = """body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 1.6rem 0 0.3rem } p { margin: 0.3rem 0; white-space: pre-wrap }
main { display: flex; flex-wrap: wrap; gap: 0.8rem }
figure { margin: 0; padding: 0.5rem; width: 220px; border: 1px solid #8885; border-radius: 0.5rem }"""
WIDTH, HEIGHT, EDGE = 220, 80, 6
LINE, GAIN, LOSS, ENTRY = "#8a949c", "#17a673", "#e5534b", "#2f86a6"


def small_chart(reviewed: core.journal.Reviewed) -> str:
    """SVG of the closes around a trade, its stop, and where it entered and left. Empty with no candles."""
    trade, around = reviewed.trade, reviewed.around
    if not (around and trade.entry and trade.exit):
        return ""
    closes, entered, left = around.closes, around.entered, around.left
    levels = [float(each) for each in (trade.entry.price, trade.exit.price, trade.first_stop) if each]
    low, high = min(*closes, *levels), max(*closes, *levels)

    def x(index: int) -> str:
        return f"{EDGE + (WIDTH - 2 * EDGE) * index / max(len(closes) - 1, 1):.1f}"

    def y(price: float) -> str:
        return f"{EDGE + (HEIGHT - 2 * EDGE) * (high - price) / (high - low or 1):.1f}"

    points = " ".join(f"{x(index)},{y(close)}" for index, close in enumerate(closes))
    drawn = [f'<polyline fill="none" stroke="{LINE}" stroke-width="1.3" points="{points}"/>']
    if trade.first_stop:
        level = y(float(trade.first_stop))
        drawn.append(f'<path d="M{x(entered)} {level}H{WIDTH - EDGE}" stroke="{LOSS}" stroke-dasharray="3 3"/>')
    ends = (entered, trade.entry, ENTRY), (left, trade.exit, GAIN if trade.realised > 0 else LOSS)
    drawn += [f'<circle cx="{x(at)}" cy="{y(float(fill.price))}" r="4" fill="{colour}"/>' for at, fill, colour in ends]
    price_in, price_out = core.formats.number(trade.entry.price), core.formats.number(trade.exit.price)
    title = f"<title>In at {price_in}, out at {price_out}</title>"
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{title}{"".join(drawn)}</svg>'


def _part(heading: str, lines: list[str]) -> str:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
    return paragraphs and f"<h2>{escape(heading)}</h2>{paragraphs}"


def review_html(review: core.journal.Review) -> str:
    said = core.journal.review_sections(review)
    figures = "".join(
        f"<figure>{small_chart(each)}{'<br>'.join(map(escape, said.captions[each.trade.id]))}</figure>"
        for each in review.trades
    )
    written = review.written.note if review.written else None
    body = [
        f"<h1>{escape(said.title)}</h1><p>Book: {escape(review.book.name)}</p><p><b>{escape(said.result)}</b></p>",
        _part("Your focus", [said.grade]),
        _part("One thing to fix", [said.to_fix]),
        figures and f"<h2>Trades</h2><main>{figures}</main>",
        *(_part(heading, lines) for heading, lines in said.parts.items()),
        _part("In your words", [written.words] if written else []),
        _part("Your focus for next week", [written.focus] if written else []),
    ]
    head = (
        f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(said.title)}</title>'
    )
    return (
        f'<!doctype html><html lang="en"><head>{head}<style>{STYLE}</style></head><body>{"".join(body)}</body></html>'
    )
