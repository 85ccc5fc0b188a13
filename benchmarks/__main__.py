"""python3 run.py bench [NAME...]: prints each figure beside its target, and fails if one is missed."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import unit_b

SUITES = (
    "first_start",
    "command",
    "analysis",
    "importing",
    "tradebook",
    "tonight",
    "trading",
    "journal",
    "habits",
    "advisor",
    "questions",
    "setups",
    "accounts",
    "conditions",
    "scorecard",
    "ranks",
    "what_if",
    "scan",
    "memory",
    "rule_reader",
    "experiment",
    "market",
    "desk",
    "large",
)
# These run only by name.
LONG_SUITES = ("fair_test", "fair_picks", "own_words", "setup_verdicts", "account_verdicts", "true_habits")


def main(names: list[str]) -> int:
    if unknown := set(names) - {*SUITES, *LONG_SUITES}:
        sys.exit(f"There is no benchmark named {unknown.pop()}. Choose from: {', '.join(SUITES + LONG_SUITES)}.")
    for name in [name for name in os.environ if name.startswith(("GROQ_", "HINDSIGHT_", "TRADEMIND_"))]:
        del os.environ[name]
    missed = False
    for name in names or SUITES:
        b = unit_b()  # afresh, because a machine's speed drifts during a run
        print(f"\n{name}, with B = {b * 1000:.0f} ms")
        with tempfile.TemporaryDirectory() as folder:
            for result in importlib.import_module(f"benchmarks.{name}").measure(Path(folder), b):
                verdict = "ok" if result.holds else "MISSED"
                print(f"{result.name:58} {result.value:8.4g} {result.unit:3} {result.aim}: {verdict}", flush=True)
                missed |= not result.holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
