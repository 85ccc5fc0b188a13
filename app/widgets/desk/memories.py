"""The memories behind the Desk's hypothesis: a few as cards, over how all such trades ended."""

import streamlit as st

import core
from app import markup, session
from app.charts import small
from app.widgets.memory import cards, corrections
from core import formats

TITLES = {
    "your last trade like this": "Your last like this",
    "your last trade here": "Your last here",
    "your record with this setup": "Your record",
    "rule": "Your rule",
    "note": "Your note",
    "your habit": "Your habit",
}
TRADE_TITLES = {core.Provenance.REPLAYED: "From history", core.Provenance.SHADOW: "You passed on"}
IN_A_ROW = 4


def _title(card: core.desk.Card) -> str:
    memory = card.recalled.memory
    otherwise = TRADE_TITLES.get(memory.provenance, "Your trade") if memory.kind is core.MemoryKind.OUTCOME else None
    return TITLES.get(card.recalled.role) or otherwise or memory.kind.title()


def _on_its_candles(memory: core.Memory, chart: core.desk.TradeChart) -> markup.Html:
    outcome = core.teaching.Outcome.of(memory)
    is_own = outcome.net is not None and memory.provenance not in TRADE_TITLES
    gain = formats.gain(outcome.net or 0) if is_own else outcome.gain
    return markup.stacked(
        small.trade(chart, f"{memory.symbol} {outcome.idea}: {outcome.result}"),
        markup.join(markup.signed(gain, outcome.change), markup.quiet(f"in {formats.count(outcome.days_held, 'day')}")),
        markup.quiet(f"{memory.symbol}, {formats.day(chart.candles.day(chart.entered))}"),
        markup.tag("div", cards.quoted(outcome.notes), style="one-line", title=outcome.notes) if outcome.notes else "",
    )


def _card(card: core.desk.Card, idea: core.Hypothesis, place: str) -> None:
    memory = card.recalled.memory
    why = next((each.why for each in idea.citations if each.id == memory.id), "")
    is_a_rule = memory.kind is core.MemoryKind.RULE
    effect = card.part.effect.replace(memory.id, "it") if is_a_rule else ""  # the record gives that of its trades
    in_words = cards.quoted(memory.text) if effect else cards.summary(memory)
    with st.container(border=True, height="stretch", gap="xxsmall", key=f"{place}-{memory.id}"):
        title = markup.join(markup.tag("b", _title(card)), markup.link(memory.id, "memory", id=memory.id))
        markup.show(
            markup.Html(f'<div id="{memory.id}" class="spread">{title}</div>'),
            _on_its_candles(memory, card.chart) if card.chart else in_words,
            markup.tag("p", effect or markup.quiet(markup.phrased(why))) if effect or why else "",
            markup.tag("p", markup.quiet("found by Hindsight")) if "hindsight" in card.recalled.sources else "",
        )
        corrections.wrong_or_restore(memory, place)


def in_rows(shown: list[core.desk.Card], idea: core.Hypothesis, place: str) -> None:
    for first in range(0, len(shown), IN_A_ROW):
        row = shown[first : first + IN_A_ROW]
        # Columns go by position, so the row is drawn afresh whenever its memories change.
        place_of_row = st.container(key=f"row of {place} {' '.join(card.recalled.memory.id for card in row)}")
        for column, card in zip(place_of_row.columns(max(len(row), 3), gap="xsmall"), row, strict=False):
            with column:
                _card(card, idea, place)


def _record(analysis: core.Analysis, found: core.desk.Remembered, rate: core.BaseRate) -> None:
    idea = analysis.hypothesis
    name = f"{idea.plan.side} {idea.setup}"
    each = f"{formats.gain(1000 * rate.mean_r.mean)} for each ₹1,000 risked, after charges"
    whole = rate.with_those_set_apart
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="record"):
        markup.show(small.results(found.results), width="content")
        markup.show(
            markup.tag("b", f"{formats.count(rate.count, 'similar trade')}:"),
            f"{rate.won.mean:.0%} won; {each}.",
            f"With the trades left out as unfair tests: {formats.gain(1000 * whole.mean_r.mean)}." if whole else "",
            found.effect,
        )
        corrections.wrong_record(analysis, f"the record of {name}")


def show(analysis: core.Analysis, found: core.desk.Remembered) -> None:
    workspace, idea, rate = session.workspace(), analysis.hypothesis, analysis.base_rate
    in_rows(found.cards, idea, "card")
    if marked := analysis.recall.wrong_records.get(idea.plan.side):
        with st.container(horizontal=True, vertical_alignment="center", key="record"):
            markup.show(f"The record of {idea.plan.side} {idea.setup} is marked wrong, so it is not weighed.")
            corrections.restore([f"M-{marked}"], "record")
    elif rate and len(found.results):
        _record(analysis, found, rate)
    elif analysis.recall.is_on and not rate and analysis.snapshot.symbol not in core.replay.studied(workspace):
        if (job := core.upkeep.current_job(workspace)) and job.is_running:  # Data could not start a study now
            markup.show(markup.quiet("No similar trades yet: its history is still to be studied."))
        else:
            markup.show(markup.link("Study this instrument's history", "data"), "to find similar trades.")
