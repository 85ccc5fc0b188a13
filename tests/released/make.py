"""Records a release, from a checkout of it: RELEASE=aa6896d python -m pytest tests/released/make.py

pytest runs it so that it has the tests' made-up Yahoo and their guard on the network. A record is never remade: the
tests hold today's product to every record here, and allow additions.
"""

import inspect
import json
import os
from pathlib import Path

import core
from tests.released import addresses, command_line, python_api
from tests.released.examples import examples, tables
from tests.released.settings import setting

# The attribute is recorded, but not the private machinery that it leads to.
MACHINERY = ("Analysis.brief",)
WIDTH = 120


def public_names():
    formats = [f"formats.{name}" for name, each in vars(core.formats).items() if inspect.isfunction(each)]
    return {name: python_api.describe(python_api.named(name)) for name in (*core.__all__, *formats)}


def reached(found):
    """The classes outside `__all__` that an example is or holds."""
    public, described = [getattr(core, name) for name in core.__all__], {}
    for start in found:
        kind = type(python_api.reach(found, start)[0])
        for route in (start, *(f"{start}.{name}" for name in python_api.members(kind)["attributes"])):
            objects = python_api.reach(found, route)
            if objects and type(objects[0]) not in public and route not in MACHINERY:
                described[route] = python_api.members(type(objects[0]))
    return dict(sorted(described.items()))


def laid_out(value, indent=0):
    """JSON with whatever is short on one line, to be read in a diff."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or len(line) + indent < WIDTH - 30:
        return line
    margin = "\n" + " " * indent
    if isinstance(value, list):
        return "[" + ",".join(f"{margin}  {laid_out(each, indent + 2)}" for each in value) + margin + "]"
    rows = (f"{margin}  {json.dumps(key)}: {laid_out(each, indent + 2)}" for key, each in value.items())
    return "{" + ",".join(rows) + margin + "}"


def test_record_a_release(tmp_path, monkeypatch, yahoo, stand_in):
    target = Path(__file__).with_name(f"{os.environ['RELEASE']}.json")
    assert not target.exists(), f"{target.name} is recorded already"

    def new_home(name):
        monkeypatch.setenv("TRADEMIND_HOME", str(tmp_path / name))
        return core.open_workspace()

    monkeypatch.delenv("TRADEMIND_HINDSIGHT_ENV", raising=False)
    record = {"python": public_names(), "commands": command_line.commands()}
    record["settings"] = {name.upper(): setting(name) for name in python_api.fields(type(new_home("empty").settings))}
    record["pages"] = {"paths": sorted(addresses.paths(addresses.visit("/?profile=default")))}
    record["reached"] = reached(examples(new_home("examples"), yahoo))
    record["columns"] = tables(new_home("tables"), tmp_path)
    new_home("commands")
    record["json"] = {
        name: {path: " or ".join(sorted(kinds)) for path, kinds in sorted(types.items())}
        for name, types in sorted(command_line.printed_json(tmp_path, yahoo, stand_in, monkeypatch).items())
    }
    take_json = [name for name, each in record["commands"].items() if "--json" in each["options"]]
    assert set(take_json) <= set(record["json"]), "add a step for every command that takes --json"
    target.write_text(laid_out(record) + "\n", encoding="utf-8")
