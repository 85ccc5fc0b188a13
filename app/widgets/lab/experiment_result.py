"""A finished experiment: its verdict, its arms, and the decisions that memory changed."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import lab_charts, session, text
from app.widgets import paging
from core import formats

TERMS = {
    "Lead over memory off (95%)": "Memory's net R less that without it, and the range that chance allows.",
    "Lead over the placebo (95%)": "Above zero only if memory picks what to skip better than chance does.",
    "Detectable": "The smallest true lead that this run would have found four times in five.",
    "Net R": "The sum of results after charges, where 1 R is what a full-size trade risks.",
    "Return": "Over the whole window, on all the books' capital.",
    "Drawdown": "The deepest fall from a high in equity.",
    "Sharpe": "Yearly return over yearly volatility, with no risk-free rate.",
    "Exposure": "The average value of open positions, as a share of equity.",
    "Abstained": "Signals on which it placed no order.",
    "Model failures": "Answers from Groq that failed their checks, so that the rules analyst decided.",
    "Memory on": "The Desk's decision, with what had been learned by that day.",
    "Memory off": "The Desk's decision, with nothing remembered.",
    "Placebo": "Memory's skips and sizes, dealt at random within each side and year. The mean of 200 draws.",
    "Long only": "Memory off, without its shorts.",
    "Model alone": "On each signal's day, the side that the direction model favours.",
    "Buy and hold": "Each book put whole into its instrument on the first day.",
}


def _table(rows: list[tuple[str, ...]], numeric_from: int) -> None:
    head, *body = ([text.term(cell, TERMS[cell]) if cell in TERMS else cell for cell in row] for row in rows)
    text.show(text.table(body, head, numeric_from))


def _decision(number: int, ruling: core.Ruling) -> text.Html:
    sides = (
        text.tag("div", text.tag("b", what), text.tag("ul", *(text.tag("li", line) for line in why)))
        for what, why in ruling.sides
    )
    memories = core.inner.experiment_memories(session.workspace(), number, ruling)
    cards = (text.tag("div", text.tag("b", name), text.exact(words)) for name, words in memories.items())
    return text.tag(
        "details",
        text.tag("summary", str(ruling)),
        text.tag("div", *sides, style="tiles"),
        text.tag("p", f"The market: {ruling.regime}. Remembered: {ruling.base_rate or 'nothing like this'}."),
        text.tag("div", *cards, style="tiles"),
    )


def show(report: core.ExperimentReport, head: DeltaGenerator) -> None:
    workspace, number, whole = session.workspace(), report.experiment.id, report.findings.whole
    for kind, write in (("html", core.inner.experiment_html), ("csv", core.inner.experiment_csv)):
        name = f"experiment-{number}.{kind}"
        head.download_button(
            f"Export {kind.upper()}", partial(write, workspace, number), name, f"text/{kind}", on_click="ignore"
        )
    style = {"helps": "big gain", "hurts": "big loss"}.get(whole.verdict, "big")
    text.show(text.tag("div", whole.verdict.capitalize(), style=style), report.meaning)
    _table(report.periods, 2)
    _table(report.arms, 1)
    text.show(text.tag("ul", *(text.tag("li", line) for line in report.caveats), style="quiet"))
    left, right = st.columns(2)
    with left:
        st.subheader("Equity", anchor=False)
        lab_charts.equity(report)
    with right:
        st.subheader("Memory's running lead", anchor=False)
        lab_charts.lead(report)
    st.subheader(f"Where memory changed the decision ({formats.number(whole.differing, 0)})", anchor=False)
    first = paging.first_row(whole.differing, f"rulings {number}")
    rulings = core.experiment_rulings(workspace, number, differing=True, first=first, most=paging.PAGE)
    text.show(*(_decision(number, ruling) for ruling in rulings))
    st.caption("Memory ids here belong to the experiment's own memory, not to your journal.")
