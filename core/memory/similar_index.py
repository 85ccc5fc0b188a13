"""Every closed trade's row, kept in memory by side and setup."""

import threading
from collections import defaultdict
from pathlib import Path

import numpy as np

from core.base.side import Side
from core.market.candles import Floats
from core.memory.similar_rows import REVISION, ROW, Rows, chosen, joined, own_of, select
from core.memory.similarity import NEAR, distance
from core.store import cache_files
from core.store.connection import Store
from core.technicals.definitions import Setup
from core.technicals.setups import BUILT_IN_NAMES

WORTH_A_FILE = 10_000  # replayed lessons
Idea = tuple[str, str]  # a side and a setup


def _read(store: Store, where: str, *values: object) -> dict[Idea, Rows]:
    where += " ORDER BY memory_id"
    rows = select(store, where, *values)
    setup_of = dict(store.run(f"SELECT memory_id, setup FROM precedents WHERE {where}", *values))
    places: dict[Idea, list[int]] = defaultdict(list)
    for place, (side, number) in enumerate(zip(rows["side"].tolist(), rows["number"].tolist(), strict=True)):
        places[side.decode(), setup_of.get(number, "")].append(place)
    return {idea: rows.take(its_places) for idea, its_places in places.items()}


def _in_order(groups: list[Rows]) -> Rows:
    """By their lessons' numbers."""
    rows = joined(groups)
    is_in_order = (np.diff(rows["number"]) > 0).all()
    return rows if is_in_order else rows.take(np.argsort(rows["number"]))


def _file_of(store: Store) -> Path:
    return store.path.parent.parent / "models" / f"lessons-{store.path.stem}.npz"


def _version(store: Store, revision: str | None, last: int) -> str:
    """It changes if any row up to that lesson's does."""
    return f"{store.uid} {revision} {store.value('SELECT uuid FROM memories WHERE id = ?', last)} {ROW} by idea"


class Index:
    """Each process reads each row once, until one is changed or removed."""

    def __init__(self, revision: str | None = None) -> None:
        self.revision = revision
        self.newest = 0
        self.by_idea: dict[Idea, Rows] = {}
        self.own: Rows = np.empty(0, ROW)
        self._states: dict[Idea, Floats] = {}  # a row for each part, which is far quicker to search

    def catch_up(self, store: Store) -> None:
        newest = store.value("SELECT max(memory_id) FROM precedents") or 0
        if not self.newest and newest >= WORTH_A_FILE:
            self._start_from_the_file(store)
        if newest > self.newest:
            self._add(_read(store, "memory_id > ? AND memory_id <= ?", self.newest, newest))
            self.newest = newest

    def _start_from_the_file(self, store: Store) -> None:
        saved = cache_files.read_arrays(_file_of(store))
        last = int(saved["rows"]["number"].max()) if saved else 0
        if saved and saved["version"] == _version(store, self.revision, last):
            ideas = [(side, setup) for side, setup in saved["ideas"].tolist()]
            self._add(dict(zip(ideas, np.split(saved["rows"], saved["ends"][:-1]), strict=True)))
            self._add(_read(store, "memory_id <= ? AND provenance != 'replayed'", last))
            self.newest = last

    def _add(self, new: dict[Idea, Rows]) -> None:
        by_idea = dict(self.by_idea)  # other threads may be reading the old one
        for idea, added in new.items():
            by_idea[idea] = _in_order([by_idea[idea], added]) if idea in by_idea else added
            self._states[idea] = np.ascontiguousarray(by_idea[idea]["state"].T)
        self.by_idea = by_idea
        self.own = _in_order([self.own, *map(own_of, new.values())])

    def _ideas(self, side: Side, setup: Setup | None) -> list[Idea]:
        """With no setup, every built-in one and none, whose plans are alike."""
        wanted = [setup] if setup else ["", *BUILT_IN_NAMES]
        return [(side, each) for each in wanted if (side, each) in self.by_idea]

    def of(self, side: Side, setup: Setup | None) -> list[Rows]:
        return [self.by_idea[idea] for idea in self._ideas(side, setup)]

    def near(self, side: Side, setup: Setup | None, state: Floats) -> Rows:
        """Those whose market was like this one."""
        found = []
        for idea in self._ideas(side, setup):
            rows = self.by_idea[idea]
            apart = distance(self._states[idea][:, : len(rows)].T, state)
            found.append(rows.take(np.flatnonzero(apart <= NEAR)))
        return found[0] if len(found) == 1 else joined(found)


_indexes: dict[tuple[Path, str], Index] = defaultdict(Index)
_loading = threading.Lock()


def index_of(store: Store) -> Index:
    with _loading:
        key, revision = (store.path, store.uid), store.meta(REVISION)
        if _indexes[key].revision != revision:
            _indexes[key] = Index(revision)
        index = _indexes[key]
        index.catch_up(store)
        return index


def release(store: Store) -> None:
    """For a store that is being thrown away."""
    with _loading:
        _indexes.pop((store.path, store.uid), None)


def save(store: Store) -> None:
    """Keeps the replayed rows in a file, which a new process reads ten times faster than the store."""
    index = index_of(store)
    replayed = {idea: chosen(rows, rows["provenance"] == b"replayed") for idea, rows in index.by_idea.items()}
    rows = joined(list(replayed.values()))
    if len(rows) >= WORTH_A_FILE:
        ends = np.cumsum([len(its) for its in replayed.values()])
        version = _version(store, index.revision, int(rows["number"].max()))
        cache_files.write_arrays(_file_of(store), rows=rows, ideas=list(replayed), ends=ends, version=version)
