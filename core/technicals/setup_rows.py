"""The trader's setups in the store. A version is never changed, and its label is never used again."""

import uuid
from dataclasses import replace

from pydantic import TypeAdapter

from core.base.side import Side
from core.store.connection import Store
from core.technicals.definitions import Definition, Picking
from core.technicals.plan import Plan

REVISION = "setups_revision"
PLAN, PICKING = TypeAdapter(Plan), TypeAdapter(Picking)


def _select(store: Store, where: str, *values: object) -> list[Definition]:
    sql = f"SELECT name, side, condition, plan, version, picking FROM setups WHERE {where} ORDER BY name, version"
    return [
        Definition(name, Side(side), when, PLAN.validate_json(plan), version, PICKING.validate_json(picking))
        for name, side, when, plan, version, picking in store.run(sql, *values)
    ]


def revision(store: Store) -> str | None:
    """Changes whenever a setup is saved or removed."""
    return store.meta(REVISION)


def with_rotations(store: Store) -> list[Definition]:
    """The latest version of each that has not been removed."""
    return _select(store, "is_current")


def current(store: Store) -> list[Definition]:
    """Those of them whose signals are trades. A rotation has only a list, so it is neither charted nor studied."""
    return [setup for setup in with_rotations(store) if not setup.is_rotation]


def unstudied(store: Store) -> list[Definition]:
    return [setup for setup in _select(store, "is_current AND NOT is_studied") if not setup.is_rotation]


def set_studied(store: Store, setup: Definition, is_studied: bool) -> None:
    store.run("UPDATE setups SET is_studied = ? WHERE name = ? AND version = ?", is_studied, setup.name, setup.version)


def versions(store: Store, name: str) -> list[Definition]:
    """Oldest first, removed ones included."""
    return _select(store, "name = ?", name)


def retire(store: Store, name: str) -> None:
    store.run("UPDATE setups SET is_current = FALSE WHERE name = ?", name)
    store.set_meta(REVISION, uuid.uuid4().hex)


def add(store: Store, setup: Definition) -> Definition:
    """As the next version of its name, in place of the last. Call inside a transaction."""
    earlier = versions(store, setup.name)
    saved = replace(setup, name=earlier[0].name if earlier else setup.name, version=len(earlier) + 1)
    retire(store, saved.name)
    row = {"name": saved.name, "version": saved.version, "side": saved.side, "condition": saved.when}
    terms = {"plan": PLAN.dump_json(saved.plan).decode(), "picking": PICKING.dump_json(saved.picking).decode()}
    store.insert("setups", row | terms)
    return saved
