"""How many variants a profile has tested, and which have seen the sealed dates.

Among enough variants one will look good by luck, and the sealed dates are a fresh test only until they are seen.
"""

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median_low

import numpy as np
import scipy

from core.base.clock import ONE_DAY
from core.base.intervals import LUCKY
from core.market import series
from core.market.candles import Floats
from core.store.connection import Store
from core.technicals import setup_rows
from core.technicals.definitions import Definition
from core.technicals.setups import BUILT_IN
from core.trading import trade_queries
from core.trading.trade import STUDY

SEALED_FROM = "sealed_from"
LUCK_DRAWS = 5_000


def _fingerprint(setup: Definition) -> str:
    """The same for every spelling and name of one idea."""
    return hashlib.sha256(f"{setup.side} {setup.condition.text} {setup.terms}".encode()).hexdigest()[:20]


def _every_version(store: Store) -> list[Definition]:
    names = store.rows("SELECT DISTINCT name FROM setups")
    return [setup for (name,) in names for setup in setup_rows.versions(store, name)]


def stored_seal(store: Store) -> date | None:
    """The first sealed date, once a setup has been tested."""
    text = store.meta(SEALED_FROM)
    return date.fromisoformat(text) if text else None


def seal(store: Store) -> date:
    """The first sealed date, in a profile with prices.

    The first test sets it two thirds of the way through the middle series. Later prices never move it.
    """
    if stored := stored_seal(store):
        return stored
    with store.write():
        thirds = (first + (last - first) * 2 / 3 + ONE_DAY for first, last in series.spans(store))
        day = stored_seal(store) or median_low(thirds)
        store.set_meta(SEALED_FROM, day.isoformat())
    return day


def record(store: Store, variants: Iterable[Definition], *, saw_sealed_dates: bool, weight: float = 1) -> None:
    """Testing one again adds nothing. Each counts as `weight` of a try, which is less than one among near copies."""
    known = dict(store.run("SELECT fingerprint, saw_last_third FROM setup_tries"))
    fingerprints = map(_fingerprint, variants)
    new = [mark for mark in fingerprints if mark not in known or (saw_sealed_dates and not known[mark])]
    if new:
        with store.write():
            for mark in new:
                sql = "INSERT INTO setup_tries VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET saw_last_third = TRUE"
                store.run(sql, mark, saw_sealed_dates, weight)
            for setup in setup_rows.current(store):
                if saw_sealed_dates and _fingerprint(setup) in new:
                    setup_rows.set_studied(store, setup, False)  # its study stopped at the seal


def count(store: Store) -> int:
    """How many independent tries they come to."""
    return math.ceil(round(float(store.value("SELECT total(weight) FROM setup_tries")), 6))


@dataclass(frozen=True)
class Looks:
    """Which variants' results have been shown on the sealed dates, as fingerprints."""

    tested: frozenset[str]  # in a test or an experiment
    studied: frozenset[str]  # the trader's own, whose record on the Desk includes those dates
    built_in: frozenset[str]  # likewise; the trader did not choose these, so they spoil no other variant's test

    @classmethod
    def of(cls, store: Store) -> "Looks":
        tested = store.run("SELECT fingerprint FROM setup_tries WHERE saw_last_third")
        # Withdrawn lessons count too, since they were shown.
        sealed_from = stored_seal(store) or date.max
        replayed = trade_queries.distinct(store, "setup", "side", book=STUDY, since=sealed_from)

        def studied_among(setups: Iterable[Definition]) -> frozenset[str]:
            return frozenset(_fingerprint(setup) for setup in setups if (setup.label, setup.side) in replayed)

        return cls(
            tested=frozenset(mark for (mark,) in tested),
            studied=studied_among(_every_version(store)),
            built_in=studied_among(BUILT_IN),
        )

    def was_opened_for(self, setup: Definition) -> bool:
        """Whether the trader has had this variant's results there shown."""
        return _fingerprint(setup) in self.tested | self.studied

    def was_tested(self, setup: Definition) -> bool:
        return _fingerprint(setup) in self.tested

    def was_seen(self, setup: Definition) -> bool:
        return _fingerprint(setup) in self.tested | self.studied | self.built_in

    def by_others(self, setup: Definition) -> int:
        return len((self.tested | self.studied) - {_fingerprint(setup)})


def still_sealed(store: Store, setups: Sequence[Definition]) -> list[Definition]:
    """Those that have not seen the sealed dates. None, until a first test has set the seal."""
    if not (setups and stored_seal(store)):
        return []
    looks = Looks.of(store)
    return [setup for setup in setups if not looks.was_opened_for(setup)]


def independent_tries(results: Floats) -> float:
    """How many unrelated tries these related ones come to. Each is a column, with a row for each period.

    The best of them, in draws of pure luck that are related as they are, is as good as the best of so many unrelated.
    """
    spread = results - results.mean(axis=0) if len(results) else results
    sizes = np.linalg.norm(spread, axis=0)
    if not sizes.any():
        return 1
    luck = np.random.default_rng(0).normal(size=(LUCK_DRAWS, len(spread))) @ (spread[:, sizes > 0] / sizes[sizes > 0])
    any_is_lucky = float((luck > scipy.special.ndtri(1 - LUCKY)).any(axis=1).mean())
    return min(max(math.log(1 - any_is_lucky) / math.log(1 - LUCKY), 1), results.shape[1])
