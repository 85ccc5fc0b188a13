"""How many model-labelled questions the parser reads rightly, declines, and reads wrongly. It uses no Groq."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from benchmarks.measure import Result
from core.language.asking import parser
from core.language.asking.asked import Asked, Known, Topic
from core.trade_table.query import Measure, Order

KNOWN = Known(
    date(2026, 3, 18),
    ("TCS", "INFY", "RELIANCE", "TITAN", "HDFCBANK", "SBIN", "ITC", "NIFTY50", "BANKNIFTY"),
    ("breakout", "pullback", "gap fade"),
    ("fomo", "revenge", "news"),
)
FIELDS = {
    **{
        f"{name}s": name for name in ("symbol", "side", "setup", "tag", "weekday", "trend", "result", "exit", "product")
    },
    "volatilities": "volatility",
    "after": "after",
    "durations": "duration",
}
EVERY_VALUE = {"side": {"long", "short"}, "result": {"won", "lost"}}  # naming both narrows nothing
ORDERS = {"best": Order.HIGHEST, "worst": Order.LOWEST}


def labelled(name: str) -> list[dict[str, Any]]:
    lines = Path(__file__).with_name(f"questions_{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def _narrowed(values: dict[str, Any]) -> dict[str, set[str]]:
    return {name: set(each) for name, each in values.items() if each and set(each) != EVERY_VALUE.get(name)}


def _is_as_labelled(asked: Asked, label: dict[str, Any]) -> bool:
    query, wanted = asked.query, asked.query.filter
    if asked.topic is not Topic.TRADES:
        same_symbols = "symbols" not in label or set(label["symbols"]) == set(wanted.symbol)
        return asked.topic == label["topic"] and asked.habit == label.get("habit", "") and same_symbols
    without = {(FIELDS[key[4:]], value) for key in label if key.startswith("not_") for value in label[key]}
    period = tuple(map(date.fromisoformat, label["period"])) if "period" in label else None
    return (
        label["topic"] == "trades"
        and query.measure is Measure(label.get("measure", "net"))
        and _narrowed(wanted.traits) == _narrowed({name: label.get(key) for key, name in FIELDS.items()})
        and (set(wanted.without), wanted.period, wanted.last) == (without, period, label.get("last"))
        and (wanted.when, list(wanted.number)) == (label.get("when", ""), label.get("numbers", []))
        and (query.grouping, query.order) == (label.get("by"), ORDERS.get(label.get("order", "")))
    )


def outcome(label: dict[str, Any]) -> str:
    """`right`, `declined` or `wrong`. Declining what is labelled as unanswerable is right."""
    earlier = parser.read(label["before"], KNOWN) if "before" in label else None
    asked = parser.read(label["q"], KNOWN, earlier)
    if not asked.is_understood:
        return "right" if label["topic"] == "decline" else "declined"
    return "right" if _is_as_labelled(asked, label) else "wrong"


def measure(folder: Path, b: float) -> Iterator[Result]:
    counts = Counter(map(outcome, labelled("fresh")))
    yield Result("Of 100 questions whose declines were not tuned on, right", counts["right"], 100, "", least=85)
    yield Result("Declined", counts["declined"], 15, "")
    yield Result("Wrong", counts["wrong"], 0, "")
