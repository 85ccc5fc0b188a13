"""How it got here: the six stages, the decision without memory, the models, and the rest that was weighed."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from app import markup, session
from app.widgets.desk import forecasts, memories, setup_records
from core import formats


def _heading(words: str) -> None:
    st.subheader(words, anchor=False)


def with_and_without(analysis: core.Analysis) -> None:
    workspace = session.workspace()
    pair = core.desk.with_memory(workspace, analysis), core.desk.without_memory(workspace, analysis)
    figures = {
        "Verdict": [f"{each.verdict.title()}, {each.confidence} confidence" for each in pair],
        "Size": [formats.number(each.size.quantity, 0) for each in pair],
        "Plan": [f"{each.plan.side}, {each.plan}" for each in pair],
    }
    rows = [
        (markup.quiet(name), *(markup.tag("b", cell) if cells[0] != cells[1] else cell for cell in cells))
        for name, cells in figures.items()
    ]
    markup.show(markup.table(rows, ("By the built-in analyst", "With memory", "Without memory; your rules still hold")))


def _intervals(analysis: core.Analysis) -> None:
    rate = analysis.base_rate
    if rate and rate.is_evidence:
        edge = rate.deciding_edge
        markup.show(
            f"Remembered: {rate}.",
            f"That is {edge.in_words(analysis.hypothesis.plan.side)}{edge.mean.in_brackets()}." if edge else "",
            markup.quiet("Ranges are 95% intervals."),
        )


def show(analysis: core.Analysis, found: core.desk.Remembered) -> DeltaGenerator:
    """Returns the place for the ticket's what-if."""
    markup.show(markup.table((stage.name.title(), stage.status, stage.reason) for stage in analysis.stages))
    _heading("Memory")
    if analysis.recall.is_on:  # with it off, the Desk shows this unasked
        with_and_without(analysis)
    _intervals(analysis)
    memories.in_rows(found.others, analysis.hypothesis, "recalled")
    _heading("Models")
    forecasts.today(analysis)
    _heading("What the ticket could make")
    what_if_place = st.empty()
    _heading("Each setup's record")
    setup_records.show(analysis)
    return what_if_place
