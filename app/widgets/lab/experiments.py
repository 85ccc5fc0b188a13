"""The Lab's second question: starting an experiment, following it, and choosing one to read."""

from dataclasses import replace
from datetime import date

import streamlit as st

import core
from app import markup, session
from app.widgets.lab import experiment_result
from app.widgets.shared import job_progress
from core import formats

USUAL_START = date(2015, 1, 1)
METHOD = (
    "History is replayed day by day with a memory that starts empty. The same signals are traded with that memory, "
    "without it, and by a placebo that skips as often at random. Your own trades, rules and memories are not touched."
)


def _open(number: int) -> None:
    st.query_params["experiment"] = str(number)
    st.rerun()


def _design(symbols: list[str]) -> core.Design:
    workspace = session.workspace()
    begins, ends = core.prices.price_span(workspace) or (workspace.today, workspace.today)
    # A result would tell a practice book what happens next.
    stop = max(min(ends, workspace.date_in(session.book())), begins)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Instruments", symbols, placeholder=f"All {len(symbols)}", width=380)
        start = USUAL_START if begins < USUAL_START < stop else begins
        first = st.date_input("From", start, begins, ends, format="DD/MM/YYYY", width=130)
        last = st.date_input("To", stop, begins, ends, format="DD/MM/YYYY", width=130)
        most_traded = None
        if len(symbols) >= core.scan.ENOUGH_SHARES:
            usual = core.scan.MARKET_SIZE if len(symbols) > core.scan.MARKET_SIZE else None
            about = "On each day, only so many of the shares, by their turnover until then."
            most_traded = st.number_input("Most traded", 1, 5000, usual, 50, placeholder="All", width=150, help=about)
        saved = {each.label: each for each in core.setups.saved_setups(workspace) if not each.is_rotation}
        labels = st.multiselect("Setups", saved, placeholder="Yours and the built-in ones", width=260) if saved else []
        seed = st.number_input(
            "Seed", 0, 10**6, width=130, help="The same seed repeats the placebo and the intervals exactly."
        )
    with st.container(horizontal=True):
        charges = st.checkbox(
            "With charges", True, help="A discount broker's, for every arm and in what memory learns."
        )
        groq = st.checkbox(
            "Groq as the analyst",
            disabled=not workspace.groq,
            help="Needs a key, in Settings. Otherwise the built-in analyst decides.",
        )
        hindsight = st.checkbox(
            "A throwaway Hindsight bank",
            disabled=not workspace.bank,
            help="Needs Hindsight, in Settings. It is much slower, and only Groq acts on it.",
        )
    design = core.Design(tuple(chosen), first, last, seed, charges, groq, hindsight, most_traded=most_traded)
    return replace(design, setups=tuple(saved[label] for label in labels), built_in=not labels)


def _form(symbols: list[str], made: int) -> None:
    """`made` counts the experiments so far, so that a late second click cannot start another."""
    workspace = session.workspace()
    design = _design(symbols)
    state = st.session_state
    counted = workspace.profile, design
    if design.groq and state.get("counted") != counted:
        if not st.button("Count the calls to Groq", type="primary"):
            return
        state.calls = core.lab.groq_calls(workspace, design, job_progress.bar())
        state.counted = counted
        st.rerun()
    if design.groq:
        markup.notice(core.lab.calls_in_words(workspace, state.calls))
    if opening := core.lab.seals_in_words(workspace, design):
        markup.notice(opening)
    if st.button("Run the experiment", type="primary", key=f"run {workspace.profile} {made}"):
        number = core.new_experiment(workspace, design).id
        core.lab.start_experiment(workspace, number)
        _open(number)


@st.fragment(run_every=1)
def _under_way(number: int) -> None:
    now = core.lab.get_experiment(session.workspace(), number)
    if not now.is_active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(now.share, "Cancelling" if now.state is core.lab.RunState.CANCELLING else now.words)
        st.button(
            "Cancel", key=f"cancel {number}", on_click=core.lab.cancel_experiment, args=(session.workspace(), number)
        )
    st.caption("It carries on if you leave this page or close the app.")


def _stopped(experiment: core.Experiment) -> None:
    markup.notice(f"Stopped at {experiment.share:.0%}.", experiment.words, kind="warning")
    if st.button("Resume", type="primary", key=f"resume {experiment.id} {experiment.share}"):
        core.lab.start_experiment(session.workspace(), experiment.id)
        st.rerun()


def _label(experiment: core.Experiment) -> str:
    if experiment.verdict:
        state = "Inconclusive" if experiment.verdict == "inconclusive" else f"Memory {experiment.verdict}"
    elif experiment.is_active:
        state = experiment.state.title()
    else:
        state = f"Stopped at {experiment.share:.0%}"
    return f"{experiment.id}: {state} · run {formats.day(experiment.made_at)} · {experiment.design}"


def show(symbols: list[str]) -> None:
    made = {str(each.id): each for each in core.list_experiments(session.workspace())}
    with st.expander("A new experiment", expanded=not made, key=f"after {len(made)} experiments"), markup.refusals():
        st.caption(METHOD)
        _form(symbols, len(made))
    if not made:
        return
    wanted = st.query_params["experiment"] if st.query_params.get("experiment") in made else next(iter(made))
    labels = {number: _label(each) for number, each in made.items()}
    head = st.container(horizontal=True, vertical_alignment="center")
    number = head.selectbox(
        "Experiment",
        list(made),
        list(made).index(wanted),
        labels.__getitem__,
        label_visibility="collapsed",
        key=f"experiment {labels[wanted]}",
    )
    if number != wanted:
        _open(int(number))
    experiment = made[number]
    if experiment.is_active:
        _under_way(experiment.id)
    elif experiment.state is core.lab.RunState.STOPPED:
        _stopped(experiment)
    else:
        experiment_result.show(core.experiment_report(session.workspace(), experiment.id), head)
