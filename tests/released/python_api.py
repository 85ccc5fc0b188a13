"""Describes functions, classes and values by what a program can do with them, never by where they are defined."""

import dataclasses
import inspect
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cached_property
from pathlib import Path

import core

POSITIONAL = ("positional_only", "positional_or_keyword")
SOME_OBJECT = "<an object>"  # a default that JSON cannot hold, of which only its presence is checked
SPECIAL_METHODS = ("__add__", "__contains__", "__getitem__", "__iter__", "__len__", "__str__")


def is_ours(kind):
    return kind.__module__.partition(".")[0] == "core"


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
        if name == "self":
            continue
        described[name] = {"kind": parameter.kind.name.lower()}
        if parameter.default is not parameter.empty:
            described[name]["default"] = plain(parameter.default)
    return described


def fields(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "model_fields", getattr(kind, "_fields", ())))


def members(kind):
    """A class's public attributes and methods, without those that a library gave it."""
    attributes, methods = set(fields(kind)), {}
    for ancestor in filter(is_ours, kind.__mro__):
        for name, member in vars(ancestor).items():
            if name.startswith(("_", "model_config")) and name not in SPECIAL_METHODS:
                continue
            if isinstance(member, property | cached_property):
                attributes.add(name)
            elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                methods[name] = parameters(getattr(kind, name))
    public = sorted(name for name in attributes if not name.startswith("_"))
    described = {"attributes": public, "methods": dict(sorted(methods.items()))}
    if issubclass(kind, Enum):
        described["values"] = {name: member.value for name, member in kind.__members__.items()}
    return described


def abilities(kind):
    """What a class inherits from Python itself, and whether `dataclasses.replace` takes it."""
    found = [ancestor.__name__ for ancestor in kind.__mro__[:-1] if ancestor.__module__ == "builtins"]
    if dataclasses.is_dataclass(kind):
        found.append("dataclass")
    return found


def describe(thing):
    if inspect.isclass(thing):
        described = {"is": abilities(thing)} | members(thing)
        if not issubclass(thing, Enum | BaseException):
            described["parameters"] = parameters(thing)
        return described
    if inspect.isroutine(thing):
        return {"parameters": parameters(thing)}
    return {}  # a type alias


def named(dotted):
    """What `core.<dotted>` is."""
    found = core
    for name in dotted.split("."):
        found = getattr(found, name)
    return found


def objects_in(value):
    """The product's own objects in a value, looking inside collections."""
    if is_ours(type(value)):
        return [value]
    if isinstance(value, Mapping):
        return objects_in([*value.keys(), *value.values()])
    if isinstance(value, list | tuple | set | frozenset):
        return [found for each in value for found in objects_in(each)]
    return []


def reach(examples, route):
    """The objects at a route such as `place()` or `Journal.figures`."""
    start, *names = route.split(".")
    found = objects_in(examples[start])
    for name in names:
        found = objects_in([getattr(each, name, None) for each in found])
    return found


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
    faults += [f"it is no longer a {name}" for name in released.get("is", []) if name not in today.get("is", [])]
    faults += [f"{name} is gone" for name in released.get("attributes", []) if name not in today.get("attributes", [])]
    for name, value in released.get("values", {}).items():
        if today.get("values", {}).get(name) != value:
            faults.append(f"{name} is no longer {value!r}")
    for name, old in released.get("methods", {}).items():
        if name in today.get("methods", {}):
            faults += [f"{name}(): {fault}" for fault in broken_calls(old, today["methods"][name])]
        else:
            faults.append(f"{name}() is gone")
    return faults
