"""Records a release, from a checkout of it: RELEASE=ae088f2 python -m pytest tests/released/make.py

pytest runs it so that it has the tests' made-up Yahoo and their guard on the network. A record is never remade: the
tests hold today's product to every record here, and allow additions.
"""

import json
import os
import re
from pathlib import Path

import core
from tests.released import addresses, command_line, python_api
from tests.released.examples import tables
from tests.released.settings import setting

DOCS = Path(__file__).parents[2] / "docs"
WIDTH = 120
# They answer a fault in the records, which the steps do not make. Their own tests hold their JSON.
WITHOUT_A_STEP = {f"trademind {name}" for name in ("fills expiry", "fills holding", "fills split", "trade resettle")}


def documented(types):
    """The JSON paths that end in a key which the docs name, with their types."""
    text = " ".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    named = {"$", "*", *re.findall(r"`(\w+)`", text)}
    return {
        path: " or ".join(sorted(kinds))
        for path, kinds in sorted(types.items())
        if path.replace("[]", "").rpartition(".")[2] in named
    }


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
    record = {"python": {name: python_api.describe(name) for name in core.__all__}}
    record["commands"] = command_line.commands()
    record["settings"] = {name.upper(): setting(name) for name in type(new_home("empty").settings).model_fields}
    record["pages"] = {"paths": sorted(addresses.paths(addresses.visit("/?profile=default")))}
    record["columns"] = tables(new_home("tables"), tmp_path)
    new_home("commands")
    printed = command_line.printed_json(tmp_path, yahoo, stand_in, monkeypatch)
    record["json"] = {name: documented(types) for name, types in sorted(printed.items())}
    take_json = {name for name, command in record["commands"].items() if "--json" in command["options"]}
    assert take_json - set(printed) <= WITHOUT_A_STEP, "add a step for every command that takes --json"
    target.write_text(laid_out(record) + "\n", encoding="utf-8")
