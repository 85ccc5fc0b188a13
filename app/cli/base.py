"""What every command shares: the profile, refusals, and the two output streams."""

import gc
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import click

import core

__all__ = [
    "DAY",
    "SIDE",
    "Commands",
    "book_option",
    "core",
    "json_option",
    "pairs",
    "pass_on",
    "profile",
    "progress_bar",
    "report",
    "warn",
    "workspace",
    "write_file",
]


class _Day(click.ParamType):  # type: ignore[type-arg]
    name = "date"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value))
        except ValueError:
            self.fail(f"{value!r} is not a date. Write it as 2024-03-05.", param, ctx)


class Commands(click.Group):
    """A group that writes UTF-8 and shows a refusal as an error message."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Windows would write to a file or a pipe in the ANSI code page, which has no rupee sign and no Hindi."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise  # before the next clause, which loads core
        except Exception as error:
            if refusal := core.upkeep.as_refusal(error):
                raise click.ClickException(str(refusal)) from None
            raise


DAY = _Day()
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
book_option = click.option("--book", default="live", show_default=True, help="The book to use.")
SIDE = click.Choice(["long", "short"], case_sensitive=False)


def pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """For an option that is given as NAME=VALUE, any number of times."""
    if any("=" not in each for each in given):
        raise click.BadParameter(f"Write it as {option.metavar}.")
    return {name.strip(): value.strip() for name, _, value in (each.partition("=") for each in given)}


def profile() -> str:
    given: str | None = click.get_current_context().find_root().params["profile"]
    return "default" if given is None else given


@cache
def _freeze_loaded_code() -> None:
    """Or Python searches all of it for garbage as the command ends, which is a sixth of a short command's time."""
    gc.freeze()


def workspace() -> "core.Workspace":
    open_workspace = core.open_workspace  # which loads its code
    _freeze_loaded_code()
    opened = open_workspace(profile())
    if opened.is_simulated:
        warn("The demo profile is a simulated market with made-up tickers.")
    if notices := core.setups.update_notices.notices(opened, "command line"):
        warn("\n".join(notices))
        core.setups.update_notices.dismiss(opened, "command line")
    return opened


def warn(text: str) -> None:
    click.echo(text, err=True)


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


def report(as_json: bool, value: object, text: str) -> None:
    click.echo(json.dumps(value, default=_plain, allow_nan=False, indent=2) if as_json else text)


@contextmanager
def progress_bar(label: str) -> Iterator["core.Progress"]:
    with click.progressbar(length=1000, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda share, _: bar.update(int(share * 1000) - bar.pos)


def write_file(path: Path, content: bytes, force: bool, *, to_stderr: bool = False) -> None:
    core.upkeep.write_export(path, content, force=force)
    click.echo(f"Wrote {path}.", err=to_stderr)


def pass_on(opened: "core.Workspace") -> None:
    """Offers Hindsight what a command has just written. If it is down, nothing is lost."""
    core.paper.update_memory(opened)
    delivery = core.upkeep.send_waiting(opened)
    if delivery.failure:
        warn(f"Saved, but not yet in Hindsight. {delivery.failure}")


dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would be touched, and change nothing.")
