"""Does memory help? Starting, stopping and reading experiments."""

import json
import math
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.base import child_processes, formats
from core.base.errors import Refusal
from core.base.progress import Progress, unreported
from core.base.spreadsheets import as_csv
from core.lab import offers, running
from core.lab.deciding import Ruling
from core.lab.design import Design, check_services, checked
from core.lab.experiment_store import Experiment, Notebook, RunState
from core.lab.report import ExperimentReport
from core.replay import seal_and_tries
from core.store import folders
from core.technicals import setup_rows
from core.workspace import Workspace

COLUMNS = ("date", "symbol", "setup", "regime", "arm", "direction", "quantity", "plan", "model_failure")
TOKENS_A_CALL = 1500  # a guess: prompts are about 1,000
RUNNER = "import sys; from core.lab.experiments import _main; _main(*sys.argv[1:])"


def groq_calls(workspace: Workspace, design: Design, progress: Progress = unreported) -> int:
    """One for each signal with memory and one without. A saved reply saves a call, and a rejected one adds one."""
    return 2 * len(offers.among(offers.every_signal(workspace, checked(workspace, design), progress)))


def calls_in_words(workspace: Workspace, calls: int) -> str:
    days = math.ceil(calls * TOKENS_A_CALL / max(workspace.settings.groq_daily_tokens, 1))
    pace = f"about {formats.count(days, 'day')} of your daily budget: it stops when that is spent, and you resume it"
    return f"This needs {formats.count(calls, 'call')} to Groq, less any whose replies are saved. That is {pace}."


def seals_in_words(workspace: Workspace, design: Design) -> str | None:
    """Says so if it would show sealed results of the trader's setups."""
    store = workspace.store
    seal = seal_and_tries.stored_seal(store)
    sealed = seal_and_tries.still_sealed(store, design.setups or setup_rows.current(store))
    if not (seal and sealed and design.last >= seal):
        return None
    names = formats.some_of([setup.label for setup in sealed], 3)
    return f"Running this opens the sealed dates for {names}. To keep them sealed, end it before {formats.day(seal)}."


def new_experiment(workspace: Workspace, design: Design) -> Experiment:
    """Ready to run. If one of the same design is unfinished, it is that one."""
    design = checked(workspace, design)
    notebook = Notebook(workspace)
    with notebook.store.write():
        same = [
            experiment
            for experiment in notebook.every()
            if experiment.design == design and experiment.state is not RunState.DONE
        ]
        return same[0] if same else notebook.get(notebook.add(design, workspace.now()))


def run_experiment(workspace: Workspace, number: int, progress: Progress = unreported) -> ExperimentReport:
    """Runs or resumes it here, to the end."""
    running.run(workspace, number, progress)
    return experiment_report(workspace, number)


def start_experiment(workspace: Workspace, number: int) -> None:
    """Runs or resumes it in a process of its own, which outlives the app."""
    notebook = Notebook(workspace)
    with notebook.store.write():
        experiment = notebook.get(number)
        if experiment.state is not RunState.STOPPED:
            return
        check_services(workspace, experiment.design)
        notebook.note(number, state=RunState.STARTING, words="Starting")
    notebook.log.touch(mode=0o600)
    with notebook.log.open("ab") as log:
        child = subprocess.Popen(
            [sys.executable, "-c", RUNNER, str(workspace.home.absolute()), workspace.profile, str(number)],
            cwd=folders.CODE.parent,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | child_processes.UTF_8,
            **child_processes.apart_from_the_terminal(),
        )
    threading.Thread(target=child.wait, daemon=True).start()


def _main(home: str, profile: str, number: str) -> None:
    with suppress(Refusal):  # the notebook has the reason
        running.run(Workspace.open(Path(home), profile), int(number), unreported, if_starting=True)


def cancel_experiment(workspace: Workspace, number: int) -> None:
    notebook = Notebook(workspace)
    with notebook.store.write():
        state = notebook.get(number).state
        if state is RunState.STARTING:
            notebook.note(number, state=RunState.STOPPED, words="It was cancelled.")
        elif state is RunState.RUNNING:
            notebook.note(number, state=RunState.CANCELLING)
    running.sweep(workspace, notebook)


def list_experiments(workspace: Workspace) -> list[Experiment]:
    """The profile's experiments, newest first."""
    return Notebook(workspace).every()


def get_experiment(workspace: Workspace, number: int) -> Experiment:
    return Notebook(workspace).get(number)


def experiment_report(workspace: Workspace, number: int) -> ExperimentReport:
    """The result of a finished experiment. Refused for one that is unknown or unfinished."""
    notebook = Notebook(workspace)
    experiment = notebook.get(number)
    return ExperimentReport(
        experiment, notebook.findings(number), notebook.tries(experiment.design), workspace.is_simulated
    )


def experiment_rulings(
    workspace: Workspace, number: int, *, differing: bool = False, first: int = 0, most: int = -1
) -> list[Ruling]:
    """An experiment's decisions, oldest first: all of them, or with `differing` those that memory changed."""
    return Notebook(workspace).rulings(number, differing=differing, first=first, most=most)


def experiment_memories(workspace: Workspace, number: int, rulings: Sequence[Ruling]) -> dict[str, str]:
    """The text of each memory that these rulings recalled, by its id in the experiment's own store."""
    ids = json.dumps([memory_id for ruling in rulings for memory_id in ruling.memories])
    sql = """SELECT memory_id, text FROM remembered
             WHERE experiment_id = ? AND memory_id IN (SELECT value FROM json_each(?))"""
    return dict(Notebook(workspace).store.run(sql, number, ids))


def experiment_csv(workspace: Workspace, number: int) -> bytes:
    """A row for each signal and each arm that decides. Refused for an experiment that is unknown or unfinished."""
    notebook = Notebook(workspace)
    notebook.findings(number)
    rows = []
    for ruling in notebook.rulings(number):
        signal = ruling.day, ruling.symbol, ruling.setup, ruling.regime
        signal_r = None if ruling.signal_r is None else round(ruling.signal_r, 4)
        for arm, call in ruling.calls.items():
            rows.append(
                (*signal, arm, call.direction, call.quantity, call.style, call.failure, ruling.change, signal_r)
            )
    return as_csv((*COLUMNS, "memory_changed", "signal_r"), rows)
