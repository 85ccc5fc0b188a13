"""How many variants a profile has tested, and which have seen the sealed dates.

Among enough variants one will look good by luck, and the sealed dates are a fresh test only until they are seen.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median_low

from core.base.clock import ONE_DAY
from core.market import series
from core.store.connection import Store
from core.technicals import setup_rows
from core.technicals.definitions import Definition
from core.technicals.setups import BUILT_IN
from core.trading import trade_queries
from core.trading.trade import STUDY

SEALED_FROM = "sealed_from"


def _fingerprint(setup: Definition) -> str:
    """The same for every spelling and name of one idea."""
    return hashlib.sha256(f"{setup.side} {setup.condition.text} {setup.plan}".encode()).hexdigest()[:20]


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


def record(store: Store, variants: Iterable[Definition], *, saw_sealed_dates: bool) -> None:
    """Testing one again adds nothing."""
    has_seen = dict(store.run("SELECT fingerprint, saw_last_third FROM setup_tries"))
    fingerprints = map(_fingerprint, variants)
    new = [mark for mark in fingerprints if mark not in has_seen or (saw_sealed_dates and not has_seen[mark])]
    if new:
        with store.write():
            for mark in new:
                store.run("INSERT OR REPLACE INTO setup_tries VALUES (?, ?)", mark, saw_sealed_dates)
            for setup in setup_rows.current(store):
                if saw_sealed_dates and _fingerprint(setup) in new:
                    setup_rows.set_studied(store, setup, False)  # its study stopped at the seal


def count(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM setup_tries"))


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
