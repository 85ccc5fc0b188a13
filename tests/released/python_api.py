"""Describes a public name by how a program calls it, never by where it is defined."""

import inspect
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import Path

import core

POSITIONAL = ("positional_only", "positional_or_keyword")
SOME_OBJECT = "<an object>"  # a default that JSON cannot hold, of which only its presence is checked
BUILT_BY_PROGRAMS = ("Design", "MemoryFilter", "Order", "PriceFile")  # the public functions take them as arguments


def plain(default):
    """A default as JSON that names no module."""
    if isinstance(default, Enum):
        return default.value
    if isinstance(default, Decimal | date | Path):
        return str(default)
    if isinstance(default, tuple | list):
        return [plain(each) for each in default]
    return default if isinstance(default, str | int | float | None) else SOME_OBJECT


def parameters(function):
    """Each name, in order, with its kind and any default."""
    described = {}
    for name, parameter in inspect.signature(function).parameters.items():
        described[name] = {"kind": parameter.kind.name.lower()}
        if parameter.default is not parameter.empty:
            described[name]["default"] = plain(parameter.default)
    return described


def describe(name):
    """The parameters of what a program calls, and the values of an enum. Of a result's class, only the name is kept."""
    named = getattr(core, name)
    if inspect.isroutine(named) or name in BUILT_BY_PROGRAMS:
        return {"parameters": parameters(named)}
    if inspect.isclass(named) and issubclass(named, Enum):
        return {"values": {member.name: member.value for member in named}}
    return {}


def broken_calls(released, today):
    """Why a call that fitted the released parameters may not fit today's, or may mean something else."""
    faults = []
    for position, (name, old) in enumerate(released.items()):
        new = today.get(name)
        if new is None:
            faults.append(f"{name} is gone")
            continue
        if new["kind"] not in (old["kind"], "positional_or_keyword"):
            faults.append(f"{name} was {old['kind']} and is {new['kind']}")
        if old["kind"] in POSITIONAL and list(today).index(name) != position:
            faults.append(f"{name} has moved")
        if "default" in old and "default" not in new:
            faults.append(f"{name} is now required")
        elif "default" in old and old["default"] not in (SOME_OBJECT, new["default"]):
            faults.append(f"{name} no longer defaults to {old['default']!r}")
    for name, new in today.items():
        if name not in released and "default" not in new and not new["kind"].startswith("var_"):
            faults.append(f"{name} is new and required")
    return faults


def losses(released, today):
    """What a released description has and today's lacks."""
    faults = broken_calls(released.get("parameters", {}), today.get("parameters", {}))
    for name, value in released.get("values", {}).items():
        if today.get("values", {}).get(name) != value:
            faults.append(f"{name} is no longer {value!r}")
    return faults
