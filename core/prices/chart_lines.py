"""What a chart draws beside its candles: the values of formulas, a setup's own indicators, and results days."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.market import event_dates
from core.market.candles import Floats
from core.paper.settlement import thesis_of
from core.technicals import conditions
from core.technicals.conditions import plotting
from core.technicals.conditions.plotting import Plot
from core.technicals.definitions import Definition
from core.technicals.setups import LINE_NAMES
from core.workspace import Workspace

OVER_A_WEEK = {"date": "last", "open": "first", "high": "max", "low": "min", "close": "last", "volume": "sum"}
RESULTS = re.compile(r"\b(results?|earnings|q[1-4](fy\d+)?)\b", re.IGNORECASE)
STRENGTH_AT_FIRST = 10_000


def in_weeks(rows: pd.DataFrame) -> pd.DataFrame:
    """Daily candles as weeks, each dated by its last day."""
    return rows.groupby(rows["date"].dt.to_period("W")).agg(OVER_A_WEEK).reset_index(drop=True)


def chart_values(workspace: Workspace, symbol: str, rows: pd.DataFrame, formulas: Iterable[str]) -> dict[str, Floats]:
    """Each formula's value at the closes in `rows`, and on their price basis. Earlier candles count too."""
    candles = workspace.timeline(symbol).candles
    places = candles.days.searchsorted(rows["date"].to_numpy().astype("datetime64[D]"))
    basis = float(rows["close"].iloc[-1] / candles.close[places[-1]])
    evaluator = conditions.Evaluator(candles if basis == 1 else candles.scaled(basis), workspace.market)
    return {formula: evaluator.values(conditions.value(formula).node)[places] for formula in formulas}


def relative_strength(workspace: Workspace, symbol: str, rows: pd.DataFrame) -> tuple[str, Floats] | None:
    """The index's name, and the closes over its own. None for the index itself, or without its prices.

    It starts from a round number, since the ratio itself would give a blind practice the index's level.
    """
    market = workspace.backdrop
    index = market.index_symbol
    ratios = rows["close"].to_numpy() / market.close_on(index, rows["date"].to_numpy().astype("datetime64[D]"))
    known = ratios[np.isfinite(ratios)]
    if index is None or index == symbol or not len(known):
        return None
    return index, STRENGTH_AT_FIRST * ratios / known[0]


def setup_in_view(workspace: Workspace, analysis: Analysis) -> Definition | None:
    """That of the trade that is working, or else the one that the hypothesis is about."""
    trade = analysis.standpoint.trade
    thesis = thesis_of(workspace, trade) if trade and trade.is_working else None
    if trade and thesis:
        for setup in workspace.timeline(analysis.snapshot.symbol).setup_days:
            if (setup.label, setup.side) == (thesis.setup, trade.side):
                return setup
    return analysis.snapshot.leading(analysis.hypothesis.plan.side)


def setup_plots(workspace: Workspace, symbol: str, setup: Definition, last: date) -> list[Plot]:
    """The values that its condition, its plan and its ranking read, placed by the candles up to `last`."""
    evaluator = conditions.Evaluator(workspace.timeline(symbol).candles.through(last), workspace.market)
    plots = plotting.plots_of(setup.conditions, evaluator)
    return [replace(plot, name=LINE_NAMES.get(plot.formula, plot.name)) for plot in plots]


def results_days(workspace: Workspace, symbol: str, first: date, last: date) -> list[date]:
    """From the trader's list of events."""
    where = "symbol = ? AND day BETWEEN ? AND ?"
    events = event_dates.select(workspace.store, where, symbol, first.isoformat(), last.isoformat())
    return [event.day for event in events if RESULTS.search(event.title)]
