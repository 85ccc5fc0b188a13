"""A finished experiment: its verdict, its arms, and the decisions that memory changed."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import experiment_page, markup, session
from app.charts import lab
from app.widgets.shared import paging
from core import formats

TERMS = {
    "Lead over memory off (95%)": "Memory's net R less that without it, and the range that chance allows.",
    "Lead over the placebo (95%)": "Above zero only if memory picks what to skip better than chance does.",
    "Detectable": "The smallest true lead that this run would have found four times in five.",
    "Lead over random picks (95%)": "Memory's picks less as many of each day's signals, picked at random.",
    "Net R": "The sum of results after charges, where 1 R is what a full-size trade risks.",
    "Return": "Over the whole window, on all the books' capital.",
    "Drawdown": "The deepest fall from a high in equity.",
    "Sharpe": "Yearly return over yearly volatility, with no risk-free rate.",
    "Exposure": "The average value of open positions, as a share of equity.",
    "Abstained": "Signals on which it placed no order.",
    "Model failures": "Answers from Groq that failed their checks, so that the built-in analyst decided.",
    "Memory on": "The Desk's decision, with what had been learned by that day.",
    "Memory off": "The Desk's decision, with nothing remembered.",
    "Placebo": "Memory's skips and sizes, dealt at random within each side and year. The mean of 200 draws.",
    "Long only": "Memory off, without its shorts.",
    "Model alone": "On each signal's day, the side that the direction model favours.",
    "Buy and hold": "Each book put whole into its instrument on the first day.",
}


def _table(rows: list[tuple[str, ...]], numeric_from: int) -> None:
    head, *body = ([markup.term(cell, TERMS[cell]) if cell in TERMS else cell for cell in row] for row in rows)
    markup.show(markup.table(body, head, numeric_from))


def _decision(ruling: core.Ruling, memories: dict[str, str]) -> markup.Html:
    sides = (
        markup.tag("div", markup.tag("b", what), markup.tag("ul", *(markup.tag("li", line) for line in why)))
        for what, why in ruling.sides
    )
    cards = (markup.tag("div", markup.tag("b", name), markup.exact(memories[name])) for name in ruling.memories)
    return markup.tag(
        "details",
        markup.tag("summary", str(ruling)),
        markup.tag("div", *sides, style="tiles"),
        markup.tag("p", f"The market: {ruling.regime}. Remembered: {ruling.base_rate or 'nothing like this'}."),
        markup.tag("div", *cards, style="tiles"),
    )


def show(report: core.ExperimentReport, head: DeltaGenerator) -> None:
    workspace = session.workspace()
    number = report.experiment.id
    whole = report.findings.whole
    for kind, write in (("html", experiment_page.html), ("csv", core.lab.experiment_csv)):
        name = f"experiment-{number}.{kind}"
        head.download_button(
            f"Export {kind.upper()}", partial(write, workspace, number), name, f"text/{kind}", on_click="ignore"
        )
    style = {"helps": "big gain", "hurts": "big loss"}.get(whole.verdict, "big")
    markup.show(markup.tag("div", whole.verdict.capitalize(), style=style), report.meaning)
    if whole.picks and not whole.picks.is_thin:
        style = {"better": "big gain", "worse": "big loss"}.get(whole.picks.verdict, "big")
        markup.show(markup.tag("div", f"Its picks: {whole.picks.verdict}", style=style), report.on_picks)
    _table(report.periods, 2)
    _table(report.arms, 1)
    markup.show(markup.tag("ul", *(markup.tag("li", line) for line in report.caveats), style="quiet"))
    left, right = st.columns(2)
    with left:
        st.subheader("Equity", anchor=False)
        lab.equity(report)
    with right:
        st.subheader("Memory's running lead", anchor=False)
        lab.lead(report)
    st.subheader(f"Where memory changed the decision ({formats.number(whole.differing, 0)})", anchor=False)
    first = paging.first_row(whole.differing, f"rulings {number}")
    rulings = core.experiment_rulings(workspace, number, differing=True, first=first, most=paging.PAGE)
    memories = core.lab.experiment_memories(workspace, number, rulings)
    markup.show(*(_decision(ruling, memories) for ruling in rulings))
    st.caption("Memory ids here belong to the experiment's own memory, not to your journal.")
