"""The rule parser on model-labelled sentences. Those that it was tuned on guard against regressions only."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Result
from core.language.rules import parser

# Each file of sentences, and the percentage of it that may be misread.
# One label in discipline_more_tuning counts a week as 7 days, where the parser counts 5 trading days.
SETS = {"tuning": 5, "discipline_tuning": 0, "discipline_more_tuning": 1, "discipline_fresh": 0, "fresh": 0}


def graded(name: str) -> Iterator[tuple[str, str]]:
    for line in Path(__file__).with_name(f"rules_{name}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        rule = parser.parse(case["text"], ())
        read: Any = None
        if rule:
            amount = rule.amount and float(rule.amount)
            read = rule.model_dump(exclude={"layer", "when"}) | {"amount": amount, "today": rule.layer == "today"}
        wanted = case["rule"]
        if "value" in case:  # labelled with a kind and a number alone
            wanted = wanted and (wanted, case["value"])
            read = read and (read["limit"], read["amount"])
        if read == wanted:
            yield case["text"], "rule read right" if read else "note kept as a note"
        else:
            yield case["text"], "misread" if read else "rule kept as a note"


def measure(folder: Path, b: float) -> Iterator[Result]:
    for name in SETS:
        counts = Counter(grade for _, grade in graded(name))
        print(f"{name}:", ", ".join(f"{grade} {count}" for grade, count in counts.most_common()))
        misread = counts["misread"] / counts.total() * 100
        yield Result(f"Misreads among {counts.total()} sentences ({name})", misread, SETS[name], "%")
