import re
import shlex
from pathlib import Path

import click

from app.cli import trademind
from core.settings import Settings
from tests.desks import cli

MANUAL = (Path(__file__).parents[1] / "docs" / "command-line.md").read_text(encoding="utf-8")


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if isinstance(command, click.Group) else [prefix + name]


def test_every_command_and_setting_is_documented():
    names = [*commands(trademind), *map(str.upper, Settings.model_fields)]
    assert [name for name in names if f"`{name}" not in MANUAL] == []


def test_the_documented_example_runs(demo):
    results = [cli(*shlex.split(line)) for line in re.findall(r"^trademind (.*)", MANUAL, re.MULTILINE)]
    assert [result.exit_code for result in results] == [0] * 5 and "Your note: Out early" in results[-1].stdout
