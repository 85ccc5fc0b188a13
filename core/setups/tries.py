"""How many variants a profile has tested. Among enough of them, one will look good by luck."""

import hashlib
from collections.abc import Iterable

from core.store.connection import Store
from core.technicals.definitions import Definition

LUCKY = 0.025  # the chance that one variant with no edge is called better


def _fingerprint(setup: Definition) -> str:
    """The same for every spelling and name of one idea."""
    return hashlib.sha256(f"{setup.side} {setup.condition.text} {setup.plan}".encode()).hexdigest()[:20]


def record(store: Store, variants: Iterable[Definition], *, saw_last_third: bool) -> None:
    """Testing one again adds nothing."""
    known = dict(store.run("SELECT fingerprint, saw_last_third FROM setup_tries"))
    new = [mark for each in variants if known.get(mark := _fingerprint(each), -1) < saw_last_third]
    if new:
        with store.write():
            for mark in new:
                store.run("INSERT OR REPLACE INTO setup_tries VALUES (?, ?)", mark, saw_last_third)


def count(store: Store) -> tuple[int, int]:
    """All the variants, and those that have been tested on the last third of the dates."""
    tried, revealed = store.run("SELECT count(*), total(saw_last_third) FROM setup_tries").fetchone()
    return tried, int(revealed)


def chance_among(tries: int, chance_for_one: float = LUCKY) -> float:
    """That at least one of so many unrelated variants does it by luck."""
    return 1 - (1 - chance_for_one) ** tries
