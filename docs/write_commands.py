"""Writes commands.md from the commands' own help. From the checkout: `.venv/bin/python -m docs.write_commands`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from app.cli import trademind

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

This page is each command's `--help`, written by `python -m docs.write_commands`. A date is written as 2024-03-05.
[Command line and settings](command-line.md) has an example, the JSON keys and the settings.
"""
# So many commands take these that the usage line names them, and no table repeats them.
COMMON = {"as_json": "[--json]", "book": "[--book NAME]"}


def _is_common(option: click.Parameter) -> bool:
    return option.name == "as_json" or (option.name == "book" and option.default == "live")


def _option_row(option: click.Parameter, context: click.Context) -> str:
    flags, meaning = option.get_help_record(context) or ("", "")
    cells = (f"`{flags}`", " ".join(meaning.split()))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _section(context: click.Context) -> str:
    command = context.command
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != command.options_metavar]
    common = [COMMON[str(option.name)] for option in options if _is_common(option)]
    rows = [_option_row(option, context) for option in options if not _is_common(option)]

    is_subcommand = context.parent and context.parent.parent
    parts = [f"{'###' if is_subcommand else '##'} {context.command_path.removeprefix('trademind ')}"]
    if not isinstance(command, click.Group):
        parts.append(f"`{' '.join([context.command_path, *arguments, *common])}`")
    parts.append(inspect.cleandoc(command.help or ""))
    if rows:
        parts.append("\n".join(["| Option | Meaning |", "|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


def _sections(context: click.Context) -> Iterator[str]:
    yield _section(context)
    if isinstance(context.command, click.Group):
        for name, command in context.command.commands.items():
            yield from _sections(command.context_class(command, context, name))


def reference() -> str:
    """The page, as the commands stand now."""
    context = click.Context(trademind, info_name="trademind", **trademind.context_settings)
    return "\n".join([INTRODUCTION, *_sections(context)])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
