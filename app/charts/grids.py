"""Grids of shaded figures. They are tables, so that they scroll on a phone and take the theme's colours."""

import math
from collections.abc import Mapping, Sequence

import core
from app import markup
from app.charts.common import GAIN, LOSS

Colours = tuple[str, str]  # for below zero, and for above
DEEPEST = 0.5  # opacity


def cell(words: str, shade: float, hover: str = "", colours: Colours = (LOSS, GAIN)) -> markup.Html:
    """`shade` runs from -1 to 1, and is NaN for none."""
    opacity = 0 if math.isnan(shade) else round(min(abs(shade), 1) * DEEPEST * 255)
    colour = f"{colours[int(shade > 0)]}{opacity:02x}"
    return markup.Html(f'<td style="background: {colour}">{markup.tag("span", words, title=hover)}</td>')


def show(head: Sequence[str], rows: Mapping[str, Sequence[markup.Html]]) -> None:
    """`rows` are cells, by each row's name."""
    headings = markup.tag("tr", *(markup.tag("th", name) for name in ("", *head)))
    body = (markup.tag("tr", markup.tag("th", name), *cells) for name, cells in rows.items())
    markup.show(markup.tag("div", markup.tag("table", headings, *body, style="grid"), style="scrolls"))


def of_plans(plans: Sequence[core.setups.Plan], columns: Sequence[str], cells: Sequence[markup.Html]) -> None:
    """A row for each stop. There is one of `columns` and one of `cells` for each plan."""
    stops = [f"Stop {core.setups.in_words(plan.stop)}" if plan.stop else "No stop" for plan in plans]
    placed = dict(zip(zip(stops, columns, strict=True), cells, strict=True))
    head = list(dict.fromkeys(columns))
    show(head, {stop: [placed.get((stop, column), cell("", 0)) for column in head] for stop in stops})
