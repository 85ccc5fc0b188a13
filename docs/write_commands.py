"""Writes commands.md from the commands' own help. From the checkout: `.venv/bin/python -m docs.write_commands`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from app.cli import trademind

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

Each follows `trademind`, and its `--help` explains the options. Required ones are in bold. A date is written
as 2024-03-05. [Command line and settings](command-line.md) has the JSON keys.
`python -m docs.write_commands` writes this page.
"""


def _flag(option: click.Option) -> str:
    text = "/".join([*option.opts, *option.secondary_opts])
    if isinstance(option.type, click.Choice):
        text += " " + "|".join(map(str, option.type.choices))
    return f"**`{text}`**" if option.required else f"`{text}`"


def _line(context: click.Context) -> str:
    command = context.command
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != command.options_metavar]
    usage = " ".join([context.command_path.removeprefix("trademind "), *arguments])
    summary = inspect.cleandoc(command.help or "").partition("\n\n")[0].replace("\n", " ")
    flags = [_flag(option) for option in command.params if isinstance(option, click.Option) and not option.hidden]
    return " ".join([f"- `{usage}`: {summary}", *flags])


def _children(context: click.Context) -> Iterator[click.Context]:
    if isinstance(context.command, click.Group):
        for name, command in context.command.commands.items():
            yield command.context_class(command, context, name)


def _section(title: str, commands: list[click.Context]) -> str:
    return "\n".join([f"## {title}", "", *map(_line, commands), ""])


def reference() -> str:
    """The page, as the commands stand now."""
    root = click.Context(trademind, info_name="trademind", **trademind.context_settings)
    groups = [child for child in _children(root) if isinstance(child.command, click.Group)]
    single = [child for child in _children(root) if not isinstance(child.command, click.Group)]
    sections = [_section(str(group.info_name), list(_children(group))) for group in groups]
    return "\n".join([INTRODUCTION, _section("Single commands", single), *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
