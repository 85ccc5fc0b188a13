"""The market's state as two small pictures, and its industries by strength."""

import core
from app import markup
from app.charts import small
from core import formats

MOST_NAMED = 3


def pictures(found: core.Scan) -> None:
    picture, tiles = found.picture, []
    if picture and (index := picture.index):
        change = markup.signed(formats.percent(index.change, 1, signed=True), round(index.change, 3))
        when = "" if index.day == picture.day else markup.quiet(f"on {formats.day(index.day)}")
        caption = markup.tag("div", markup.tag("b", index.symbol), formats.number(index.close, 0), when or change)
        tiles.append(markup.tag("div", caption, small.index(picture.closes, picture.average)))
    if picture and len(picture.breadth):
        caption = markup.tag("div", markup.tag("b", f"{picture.breadth[-1]:.0f}%"), "above their 50-day")
        tiles.append(markup.tag("div", caption, small.breadth(picture.breadth)))
    markup.show(markup.tag("div", *tiles, style="market"), width="content")


def _change(industry: core.scan.Industry) -> markup.Html:
    return markup.signed(formats.percent(industry.change, signed=True), round(industry.change, 2))


def _bar(change: float, largest: float) -> markup.Html:
    style = "bar down" if change < 0 else "bar"
    return markup.Html(f'<span class="{style}" style="width: {abs(change) / largest:.0%}"></span>')


def industries(found: core.Scan, ranked: list[core.scan.Industry]) -> None:
    """Folded, with the market's state in words."""
    if len(ranked) < 2:
        markup.show(markup.quiet(found.market))
        return
    named = [markup.join(industry.name, _change(industry)) for industry in ranked]
    strongest = markup.join(*named[: min(MOST_NAMED, len(ranked) // 2)], between=", ")
    summary = markup.tag("summary", markup.quiet("Strongest in three months:"), strongest)
    largest = max(abs(industry.change) for industry in ranked) or 1
    rows = ((each.name, str(each.shares), _change(each), _bar(each.change, largest)) for each in ranked)
    table = markup.tag("div", markup.table(rows, ("Industry", "Shares", "Middle share", "")), style="narrow")
    markup.show(markup.tag("details", summary, markup.tag("p", found.market), table))
