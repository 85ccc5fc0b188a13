"""Thumbs and written corrections, and the cautions that they become."""

import re
import zlib
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

import numpy as np

from core.base.side import Side
from core.memory import records
from core.store.connection import Store
from core.technicals.regime import BroadRegime, as_stored
from core.timeline import Snapshot

HALF_LIFE_DAYS, LEAST_WEIGHT = 30, 0.01
WEAK_BELOW = 0.7
USUAL_INTENSITY, MOST_INTENSITY = 3, 5
MOST_SHOWN = 2
FRUSTRATION = (
    r"\b(again|still|always|every time|keeps?|how many times|told you|phir se|fir se|har baar|baar baar|kitni baar)\b",
    r"\b(useless|stupid|rubbish|terrible|awful|ridiculous|nonsense|wtf|damn|fed up"
    r"|bakwas|bakwaas|bekaar|bekar|ghatiya)\b",
    r"[!?]{2,}|[😡🤬😤]",
)


class Category(StrEnum):
    DIRECTION = "direction"
    TIMING = "timing"
    STOP = "stop"
    TARGET = "target"
    SIZE = "size"
    RECALL = "recall"
    EXPLANATION = "explanation"


@dataclass(frozen=True)
class Feedback:
    """`subject` is "hypothesis", a lesson's id, or "answer N". The rest of its setting is None where it has none."""

    subject: str
    category: Category
    is_up: bool
    intensity: int
    text: str
    symbol: str | None
    side: str | None
    setup: str | None
    regime: BroadRegime | None
    known_on: date  # the book's date
    made_at: datetime


@dataclass(frozen=True)
class Approval:
    """A Beta over the chance that the trader approves, in one category."""

    category: Category
    ups: float
    downs: float
    count: int

    @property
    def mean(self) -> float:
        return (1 + self.ups) / (2 + self.ups + self.downs)

    @property
    def is_weak(self) -> bool:
        """Even odds with no complaint behind them are no weakness, and nor is one that has all but faded."""
        return self.mean < WEAK_BELOW and self.downs > 0.1


@dataclass(frozen=True)
class Cautions:
    weak: tuple[Approval, ...] = ()
    mistakes: tuple[Feedback, ...] = ()


def frustration(text: str) -> int:
    """One point for each kind of sign, shouting included."""
    is_shouted = len(re.findall(r"\b[A-Z]{3,}\b", text)) >= 3 and text.upper() == text
    return sum(bool(re.search(sign, text, re.IGNORECASE)) for sign in FRUSTRATION) + is_shouted


def add(store: Store, given: Feedback) -> None:
    row = vars(given) | {"known_on": given.known_on.isoformat(), "made_at": given.made_at.isoformat()}
    del row["regime"]
    market = as_stored(given.regime)
    store.insert("feedback", row | {"trend": market["trend"], "volatility": market["volatility"]})


def known_by(store: Store, day: date) -> list[Feedback]:
    """Oldest first."""
    return [
        Feedback(
            **{name: row[name] for name in ("subject", "intensity", "text", "symbol", "side", "setup")},
            regime=BroadRegime.from_stored(row["trend"], row["volatility"]),
            category=Category(row["category"]),
            is_up=bool(row["is_up"]),
            known_on=date.fromisoformat(row["known_on"]),
            made_at=datetime.fromisoformat(row["made_at"]),
        )
        for row in store.rows("SELECT * FROM feedback WHERE known_on <= ? ORDER BY id", day.isoformat())
    ]


def bearing_on(store: Store, day: date) -> list[Feedback]:
    """Without what was said of a lesson that has since been set aside."""
    aside = {f"M-{number}" for number in records.set_aside(store)}
    return [each for each in known_by(store, day) if each.subject not in aside]


def _weight(given: Feedback, today: date) -> float:
    age = max((today - given.made_at.date()).days, 0)
    return max(float(0.5 ** (age / HALF_LIFE_DAYS)), LEAST_WEIGHT) * given.intensity / USUAL_INTENSITY


def approvals(log: list[Feedback], today: date) -> list[Approval]:
    """`today` is the real date, by which feedback ages."""
    found = []
    for category in Category:
        if own := [each for each in log if each.category is category]:
            ups, downs = (sum(_weight(each, today) for each in own if each.is_up is thumb) for thumb in (True, False))
            found.append(Approval(category, ups, downs, len(own)))
    return found


def cautions(log: list[Feedback], snapshot: Snapshot, side: Side, today: date) -> Cautions:
    """Thompson sampling, seeded by the instrument and day: a doubtful category gets its turn, and a rerun agrees."""
    if not log:
        return Cautions()
    random = np.random.default_rng(zlib.crc32(f"{snapshot.symbol} {snapshot.day}".encode()))
    rated = approvals(log, today)
    drawn = {each.category: random.beta(1 + each.ups, 1 + each.downs) for each in rated}
    setting = snapshot.symbol, side, snapshot.setups.get(side), snapshot.regime.broad

    def likeness(given: Feedback) -> float:
        theirs = given.symbol, given.side, given.setup, given.regime
        return sum(
            share for share, ours, its in zip((2, 0.5, 2, 1), setting, theirs, strict=True) if its and its == ours
        )

    written = [each for each in log if not each.is_up and each.text and likeness(each) >= 1.5]
    written.sort(key=lambda each: -likeness(each) * _weight(each, today) * (1 - drawn[each.category]))
    weak = sorted((each for each in rated if each.is_weak), key=lambda each: drawn[each.category])
    return Cautions(tuple(weak), tuple(written[:MOST_SHOWN]))
