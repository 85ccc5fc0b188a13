"""An account's charts: its equity, its months, and its place among random accounts."""

import calendar

import numpy as np
import pandas as pd

import core
from app.charts import grids
from app.charts.common import ACCENT, AMBER, GREY, Trace, draw, line
from app.markup import Html
from core import formats

account_words = core.setups.account_words
MOST_TICKS = 7
FULL_SHADE = {"M": 0.12, "Y": 0.5}  # the change in a month, and in a year, that gets the deepest colour


def _log_axis(low: float, high: float) -> dict[str, object]:
    """Ticks at round sums, written as they are spoken."""
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1)
    for steps in (
        np.arange(1, 10, 0.1),
        np.arange(1, 10, 0.5),
        (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8),
        (1, 1.5, 2, 3, 5, 7),
        (1, 2, 5),
        (1,),
    ):
        ticks = [tick for tick in np.outer(powers, steps).ravel().tolist() if low * 0.98 <= tick <= high * 1.02]
        if len(ticks) <= MOST_TICKS:
            break
    return {"type": "log", "tickvals": ticks, "ticktext": list(map(formats.lakhs, ticks))}


def _equity_and_falls(curve: core.setups.Curve, name: str, colour: str, width: float) -> list[Trace]:
    style, days = {"color": colour, "width": width}, curve.days.astype(str)
    equity = np.maximum(curve.equity, 1)  # a short can lose more than all, and a log scale has no zero
    sums = list(map(formats.lakhs, curve.equity.tolist()))
    shared = {"legendgroup": name, "line": style}
    falls = {"yaxis": "y2", "hovertemplate": "%{y:.1%}", "fill": "tozeroy" if colour == ACCENT else "none"}
    return [
        line(days, equity, name, colour, showlegend=True, text=sums, hoverinfo="text+name", **shared),
        line(days, -curve.drawdowns, name, colour, **falls, **shared | {"line": style | {"width": 1}}),
    ]


def equity(account: core.setups.AccountTest) -> None:
    lines = [(account.members, account_words.members_name(account), GREY, 1.2)]
    if nifty := account_words.nifty_beside(account):
        lines.append((nifty, account.index_name, AMBER, 1.2))
    lines.append((account.curve, "This setup", ACCENT, 2.2))
    sums = np.maximum(np.concatenate([curve.equity for curve, *_ in lines]), 1)
    layout: dict[str, object] = {
        "hovermode": "x unified",
        "xaxis": {"anchor": "y2", "hoverformat": "%-d %b %Y"},
        "yaxis": {"domain": [0.27, 1], **_log_axis(sums.min(), sums.max())},
        "yaxis2": {"domain": [0, 0.22], "tickformat": ".0%", "title": {"text": "Drawdown", "font": {"size": 11}}},
    }
    if account.universe.shows_sealed_dates and (seal := account.universe.sealed_from) and seal > account.curve.first:
        label = {"text": "Once sealed", "textposition": "top left", "font": {"size": 11}}
        dates = {"x0": str(seal), "x1": str(account.curve.last), "y0": 0, "y1": 1, "yref": "paper"}
        layout["shapes"] = [
            {"type": "rect", "fillcolor": GREY, "opacity": 0.15, "line": {"width": 0}, "label": label} | dates
        ]
    traces = [trace for each in lines for trace in _equity_and_falls(*each)]
    draw(traces, layout, 350, "The account's equity on a log scale beside its yardsticks, with their drawdowns")


def _by_year(curve: core.setups.Curve) -> "pd.Series[float]":
    changes = curve.changes("Y")
    return changes.set_axis(pd.PeriodIndex(changes.index).year)


def months(account: core.setups.AccountTest) -> None:
    """A row for each year, with the index's own beside it."""
    changes = account.curve.changes("M")
    periods = pd.PeriodIndex(changes.index)
    table = changes.groupby([periods.year, periods.month]).first().unstack().reindex(columns=range(1, 13))
    table.columns = pd.Index(calendar.month_abbr[1:])
    table["Year"] = _by_year(account.curve)
    if nifty := account_words.nifty_beside(account):
        table[account.index_name] = _by_year(nifty)
    full = [FULL_SHADE["M" if place < 12 else "Y"] for place in range(len(table.columns))]

    def cell(change: float, deepest: float) -> Html:
        return grids.cell("" if np.isnan(change) else formats.percent(change, signed=True), change / deepest)

    newest_first = table[::-1].iterrows()
    grids.show(list(table.columns), {str(year): list(map(cell, row, full)) for year, row in newest_first})


def luck(account: core.setups.AccountTest) -> None:
    """A dot for each random account and each other start, and a line for the account itself."""
    found, curve = account.luck, account.curve
    assert found

    def dots(cagrs: np.ndarray, heights: np.ndarray, colour: str, size: int) -> Trace:
        growths = [account_words.growth_shown(curve, cagr) for cagr in cagrs.tolist()]
        marker = {"color": colour, "size": size, "opacity": 0.7}
        hover = {"hovertemplate": "%{x:.1%}<extra></extra>", "showlegend": False}
        return {"type": "scatter", "mode": "markers", "x": growths, "y": heights, "marker": marker} | hover

    own = account_words.growth_shown(curve, curve.cagr)
    spread = np.linspace(-0.35, 0.35, len(found.random))
    traces = [
        dots(found.random, 1 + spread, GREY, 6),
        dots(found.other_starts, np.zeros(len(found.other_starts)), ACCENT, 8),
        line([own, own], [-0.5, 1.5], "", ACCENT, line={"color": ACCENT, "width": 2}, hoverinfo="skip"),
    ]
    layout = {
        "xaxis": {"tickformat": "~%", "zeroline": False},
        "yaxis": {"tickvals": [0, 1], "ticktext": ["Its other starts", "Random"], "showgrid": False, "zeroline": False},
        "annotations": [{"x": own, "y": 1.5, "text": "This setup", "showarrow": False, "yanchor": "bottom"}],
    }
    draw(traces, layout, 130, "The account's growth among that of the random accounts and of its own other starts")
