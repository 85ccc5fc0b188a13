"""Scripts written against a release's commands keep working."""

from itertools import zip_longest

import pytest

from tests.released.command_line import commands, printed_json
from tests.released.records import WITHDRAWN, entries, recorded


def changes(name, released, today):
    """How an argument or option now turns down, or reads differently, what it once took."""
    if today is None:
        return [f"{name} is gone"]
    if released is None:
        return [f"{name} is new and required"] if today.get("required") else []
    faults = [f"{name} lost its {key}" for key in ("values", "multiple", "default") if _differs(key, released, today)]
    if today.get("required") and not released.get("required"):
        faults.append(f"{name} is now required")
    if "choices" in today and not set(released.get("choices", ["anything"])) <= set(today["choices"]):
        faults.append(f"{name} now takes only {today['choices']}")
    return faults


def _differs(key, released, today):
    return key in released and released[key] != today.get(key)


@pytest.mark.parametrize(("name", "released"), recorded("commands"))
def test_a_command_takes_all_that_it_took_and_requires_no_more(name, released):
    today, faults = commands().get(name), []
    assert today, f"{name} is gone"
    for position, (old, new) in enumerate(zip_longest(released["arguments"], today["arguments"]), 1):
        faults += changes(f"argument {position}", old, new)
    for flag in released["options"] | today["options"]:
        faults += changes(flag, released["options"].get(flag), today["options"].get(flag))
    assert [fault for fault in faults if f"{name}: {fault}" not in WITHDRAWN] == []


def test_json_keeps_every_key_and_its_type(tmp_path, yahoo, stand_in, monkeypatch):
    today, lost = printed_json(tmp_path, yahoo, stand_in, monkeypatch), []
    for name, released in entries("json"):
        for path, types in released.items():
            if path in WITHDRAWN:
                continue
            old, new = set(types.split(" or ")) - {"null"}, today.get(name, {}).get(path)
            if new is None:
                lost.append(f"{name}: {path} is gone")
            elif old and new - {"null"} != old:
                lost.append(f"{name}: {path} was {types} and is {' or '.join(sorted(new))}")
    assert lost == []
