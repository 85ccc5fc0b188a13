"""A profile's experiments, in a store of their own, so that the profile itself is never written to."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from core.base.errors import Refusal, RefusalCode
from core.lab.deciding import Ruling
from core.lab.design import Design
from core.lab.results import ExperimentResults
from core.lab.verdict import ExperimentVerdict
from core.memory.records import Memory
from core.store import folders, private_files
from core.store.connection import Row, Store
from core.store.migrations import LAB
from core.workspace import Workspace

DESIGN, RULING, FINDINGS = TypeAdapter(Design), TypeAdapter(Ruling), TypeAdapter(ExperimentResults)
TIME_TO_START = 30  # seconds
INTERRUPTED = "It was interrupted. Resume it to carry on."


class RunState(StrEnum):
    STARTING = "starting"
    RUNNING = "running"
    CANCELLING = "cancelling"
    STOPPED = "stopped"
    DONE = "done"


@dataclass(frozen=True)
class Experiment:
    """An experiment's design and state. `share` is how much of its run is done, from 0 to 1."""

    id: int
    design: Design
    made_at: datetime
    state: RunState
    share: float
    words: str  # what it is doing, or why it stopped
    verdict: ExperimentVerdict | None

    @property
    def is_active(self) -> bool:
        return self.state not in (RunState.STOPPED, RunState.DONE)


class Notebook:
    def __init__(self, workspace: Workspace) -> None:
        self.store = Store(folders.lab_store(workspace.home, workspace.profile), LAB)
        self.log = self.store.path.with_suffix(".log")  # what background runs print

    def path_for(self, number: int, suffix: str) -> Path:
        return self.store.path.with_suffix(f".{number}.{suffix}")

    def lock(self, number: int, seconds: float) -> FileLock:
        """Held while it runs. The system takes it back from a run that dies."""
        return private_files.lock(self.path_for(number, "lock"), seconds)

    def remove_files(self) -> None:
        """The log, locks and throwaway memories beside the store, once its experiments have gone."""
        for path in (self.log, *self.store.path.parent.glob(f"{self.store.path.stem}.[0-9]*.*")):
            private_files.remove(path)

    def _has_died(self, number: int) -> bool:
        try:
            with self.lock(number, 0):
                state, since = self.store.run(
                    "SELECT state, state_since FROM experiments WHERE id = ?", number
                ).fetchone()
        except Timeout:
            return False
        return state in (RunState.RUNNING, RunState.CANCELLING) or (
            state == RunState.STARTING and abs(time.time() - since) > TIME_TO_START
        )

    def _experiment(self, row: Row) -> Experiment:
        state, words = RunState(row["state"]), row["words"]
        if state not in (RunState.STOPPED, RunState.DONE) and self._has_died(row["id"]):
            state, words = RunState.STOPPED, INTERRUPTED
        design, made_at = DESIGN.validate_json(row["design"]), datetime.fromisoformat(row["made_at"])
        verdict = row["verdict"] and ExperimentVerdict(row["verdict"])
        return Experiment(row["id"], design, made_at, state, row["share"], words, verdict)

    def every(self, number: int | None = None) -> list[Experiment]:
        """Newest first."""
        sql = """SELECT id, design, made_at, state, share, words, verdict FROM experiments
                 WHERE ?1 IS NULL OR id = ?1 ORDER BY id DESC"""
        return list(map(self._experiment, self.store.rows(sql, number)))

    def get(self, number: int) -> Experiment:
        found = self.every(number) if 0 < number < 2**63 else []
        if not found:
            raise Refusal(
                f"There is no experiment {number}. The Lab page and `experiments list` show the numbers.",
                RefusalCode.NOT_FOUND,
            )
        return found[0]

    def add(self, design: Design, moment: datetime) -> int:
        row = {"design": DESIGN.dump_json(design).decode(), "made_at": moment.isoformat(), "words": "Not started."}
        with self.store.write():
            return self.store.insert("experiments", row | {"state": RunState.STOPPED, "state_since": time.time()})

    def note(self, number: int, **columns: object) -> None:
        columns |= {"state_since": time.time()} if "state" in columns else {}
        assignments = ", ".join(f"{name} = ?" for name in columns)
        with self.store.write():
            self.store.run(f"UPDATE experiments SET {assignments} WHERE id = ?", *columns.values(), number)

    def state_of(self, number: int) -> RunState:
        return RunState(self.store.value("SELECT state FROM experiments WHERE id = ?", number))

    def begin(self, number: int, inputs: str) -> list[Ruling]:
        """The rulings to carry on from. Those made on other prices, or by other code, are dropped."""
        with self.store.write():
            if self.store.value("SELECT inputs FROM experiments WHERE id = ?", number) != inputs:
                for table in ("rulings", "remembered"):
                    self.store.run(f"DELETE FROM {table} WHERE experiment_id = ?", number)
                self.note(number, inputs=inputs)
        return self.rulings(number)

    def save(self, number: int, first: int, batch: Iterable[tuple[Ruling, list[Memory]]]) -> None:
        with self.store.write():
            for position, (ruling, memories) in enumerate(batch, first):
                body = RULING.dump_json(ruling, exclude_defaults=True).decode()
                self.store.run("INSERT INTO rulings VALUES (?, ?, ?, ?)", number, position, ruling.differs, body)
                for memory in memories:
                    self.store.run("INSERT OR IGNORE INTO remembered VALUES (?, ?, ?)", number, memory.id, memory.text)

    def rulings(self, number: int, *, differing: bool = False, first: int = 0, most: int = -1) -> list[Ruling]:
        sql = "SELECT body FROM rulings WHERE experiment_id = ? AND differs >= ? ORDER BY position LIMIT ? OFFSET ?"
        return [RULING.validate_json(body) for (body,) in self.store.run(sql, number, differing, most, first)]

    def finish(self, number: int, findings: ExperimentResults) -> None:
        body, verdict = FINDINGS.dump_json(findings).decode(), findings.whole.verdict
        self.note(number, state=RunState.DONE, share=1, words="Done.", verdict=verdict, findings=body)

    def findings(self, number: int) -> ExperimentResults:
        experiment = self.get(number)
        if experiment.state is not RunState.DONE:
            raise Refusal(f"Experiment {number} has not finished. {experiment.words}")
        return FINDINGS.validate_json(self.store.value("SELECT findings FROM experiments WHERE id = ?", number))

    def tries(self, design: Design) -> int:
        return sum(
            experiment.state is RunState.DONE and experiment.design.overlaps(design) for experiment in self.every()
        )
