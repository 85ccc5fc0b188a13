"""How well Hindsight and text search find a trader's earlier note from other words, on model-labelled sentences.

It starts the real local server, and installs it if need be.
"""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import core
from benchmarks.measure import ROOT, Result
from core.memory import own_words
from core.memory.hindsight.bank import Bank
from core.memory.hindsight.local import state

PATIENCE = "30"  # seconds, so that a busy machine is not counted as a miss


@contextmanager
def _local_server(home: Path) -> Iterator[None]:
    command = [sys.executable, str(ROOT / "trademind" / "__init__.py"), "memory", "serve"]
    with subprocess.Popen(command, env=os.environ | {"TRADEMIND_HOME": str(home)}) as server:
        try:
            while state.current(home).phase is not state.Phase.RUNNING:
                if server.poll() is not None:
                    sys.exit("The local Hindsight did not start.")
                time.sleep(0.5)
            yield
        finally:
            server.terminate()
    shutil.rmtree(str(state.load(home).database_home), ignore_errors=True)


def _tally(
    workspace: core.Workspace, bank: Bank | None, labels: dict[str, int], typed: list[tuple[str, int | None]]
) -> tuple[Counter[str], float]:
    """The counts, and the median seconds that an answer took."""
    counts = Counter[str]()
    waits = []
    for words, label in typed:
        started = time.perf_counter()
        found = own_words.like(workspace.store, bank, words, workspace.today)
        waits.append(time.perf_counter() - started)
        if found.trouble:
            sys.exit(found.trouble)
        offered = [labels[memory.id] for memory in found.memories]
        if label is None:
            counts["unrelated reasons"] += 1
            counts["of them offered a note"] += bool(offered)
        else:
            counts["paraphrases"] += 1
            counts["found"] += label in offered
            counts["found first"] += offered[:1] == [label]
            counts["offered another note"] += any(each != label for each in offered)
    return counts, statistics.median(waits)


def compare(home: Path, name: str) -> tuple[Counter[str], Counter[str]]:
    """Prints and returns the counts for Hindsight and for text search, on one file of sentences."""
    lines = Path(__file__).with_name(f"own_words_{name}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    workspace = core.open_workspace(name, home=home)
    labels = {}
    for case in cases:
        if "note" in case:
            told = core.tell(workspace, core.read_statement(workspace, case["note"]), as_rule=False)
            labels[told.memory.id] = case["note_id"]
    core.send_all(workspace)
    typed = [(case["typed"], case["note_id"]) for case in cases if "typed" in case]
    by_meaning, by_text = (_tally(workspace, bank, labels, typed) for bank in (workspace.bank, None))
    for finder, (counts, wait) in zip(own_words.Finder, (by_meaning, by_text), strict=True):
        print(f"{name}, {finder}: {', '.join(f'{n} {what}' for what, n in counts.items())}; {wait * 1000:.0f} ms each")
    return by_meaning[0], by_text[0]


def measure(folder: Path, b: float) -> Iterator[Result]:
    with _local_server(folder):
        core.upkeep.save_settings(folder, hindsight_timeout=PATIENCE)
        compare(folder, "tuning_1")
        compare(folder, "tuning_2")
        by_meaning, by_text = compare(folder, "fresh")
    yield Result("Paraphrases that Hindsight finds, of 40", by_meaning["found"], math.inf, "", by_text["found"] + 1)
    yield Result("Unrelated reasons offered a note by Hindsight, of 40", by_meaning["of them offered a note"], 2, "")
    yield Result("Unrelated reasons offered a note by text search, of 40", by_text["of them offered a note"], 2, "")
