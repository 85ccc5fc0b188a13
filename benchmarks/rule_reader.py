"""The rule parser on model-labelled sentences. It was tuned on them, so they guard against regressions only."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Result
from core.language import rule_parser


def graded(name: str) -> Iterator[tuple[str, str]]:
    for line in Path(__file__).with_name(f"rules_{name}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        rule, read = rule_parser.parse(case["text"], ()), None
        if rule:
            amount = rule.amount and float(rule.amount)
            read = rule.model_dump(exclude={"layer"}) | {"amount": amount, "today": rule.layer == "today"}
        if read == case["rule"]:
            yield case["text"], "rule read right" if read else "note kept as a note"
        else:
            yield case["text"], "misread" if read else "rule kept as a note"


def measure(folder: Path, b: float) -> Iterator[Result]:
    counts = Counter(grade for _, grade in graded("tuning"))
    print(", ".join(f"{grade} {count}" for grade, count in counts.most_common()))
    yield Result(f"Misreads among {counts.total()} tuning sentences", counts["misread"] / counts.total() * 100, 5, "%")
