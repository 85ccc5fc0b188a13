"""Commands for the experiment: does memory help?"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

import click

from app.cli.base import DAY, core, json_option, progress_bar, report, warn, workspace, write_file

number_argument = click.argument("number", metavar="N", type=int)
background_option = click.option("--background", is_flag=True, help="Start it and return at once.")


def _picks_json(of: core.lab.Picks) -> dict[str, Any]:
    return {
        "verdict": of.verdict,
        "difference": of.lead.r,
        "interval": [of.lead.low, of.lead.high],
        "thin": of.is_thin,
        "signals": of.signals,
        "kept": of.kept,
        "mean_r": of.mean_r,
        "kept_mean_r": of.kept_mean_r,
    }


def _comparison_json(of: core.lab.Comparison) -> dict[str, Any]:
    return {
        "from": of.first,
        "to": of.last,
        "verdict": of.verdict,
        "meaning": of.meaning,
        "difference": of.over_off.r,
        "interval": [of.over_off.low, of.over_off.high],
        "placebo_difference": of.over_placebo.r,
        "placebo_interval": [of.over_placebo.low, of.over_placebo.high],
        "smallest_detectable": of.detectable,
        "signals": of.signals,
        "differing": of.differing,
        "thin": of.is_thin,
        "picks": of.picks and _picks_json(of.picks),
    }


def _experiment_json(of: core.Experiment) -> dict[str, Any]:
    state = {"id": of.id, "state": of.state, "progress": of.share, "message": of.words, "verdict": of.verdict}
    return state | {"design": asdict(of.design)}


def _decisions(rulings: Sequence[core.Ruling]) -> list[dict[str, Any]]:
    return [
        {"symbol": each.symbol, "date": each.day, "arm": arm, "direction": call.direction, "quantity": call.quantity}
        for each in rulings
        for arm, call in each.calls.items()
    ]


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)


def _print(opened: core.Workspace, found: core.ExperimentReport, as_json: bool) -> None:
    findings, whole = found.findings, found.findings.whole
    value = _experiment_json(found.experiment) | _comparison_json(whole)
    value |= {
        "meaning": found.meaning,
        "parts": list(map(_comparison_json, findings.parts)),
        "experiments_on_this_data": found.tries,
        "notices": found.caveats,
        "capital": findings.capital,
        "days": findings.days,
        "arms": {arm: vars(showing) for arm, showing in findings.arms.items()},
        "decisions": _decisions(core.experiment_rulings(opened, found.experiment.id) if as_json else []),
    }
    verdict = f"{found.title}\n{whole.verdict.upper()}. {found.meaning}\n{found.on_picks}".rstrip()
    report(
        as_json, value, "\n\n".join([verdict, _aligned(found.periods), _aligned(found.arms), "\n".join(found.caveats)])
    )


def _run(opened: core.Workspace, number: int, background: bool, as_json: bool) -> None:
    if background:
        core.lab.start_experiment(opened, number)
        started = _experiment_json(core.lab.get_experiment(opened, number))
        report(as_json, started, f"Experiment {number} is under way. `trademind experiments list` shows how far it is.")
        return
    with progress_bar(f"Experiment {number}") as progress:
        found = core.run_experiment(opened, number, progress)
    _print(opened, found, as_json)


@click.command()
@click.argument("symbols", nargs=-1)
@click.option("--from", "first", type=DAY, help="[default: the first candle]")
@click.option("--to", "last", type=DAY, help="[default: the last candle]")
@click.option("--most-traded", type=int, metavar="N", help="On each day, only the N most traded shares by then.")
@click.option(
    "--setup", "names", multiple=True, help="Only this setup of yours. [default: yours and the built-in ones]"
)
@click.option("--seed", default=0, show_default=True, help="For the placebo.")
@click.option("--apart-from", type=DAY, help="Also report the days from this one apart.")
@click.option("--no-charges", is_flag=True, help="Leave charges out of every arm, and of memory.")
@click.option("--analyst", type=click.Choice(["rules", "groq"]), default="rules", show_default=True)
@click.option("--hindsight", is_flag=True, help="Also recall from a throwaway Hindsight bank.")
@click.option("--yes", is_flag=True, help="Accept the number of calls to Groq.")
@background_option
@json_option
def experiment(
    symbols: tuple[str, ...],
    first: date | None,
    last: date | None,
    most_traded: int | None,
    names: tuple[str, ...],
    seed: int,
    apart_from: date | None,
    no_charges: bool,
    analyst: str,
    hindsight: bool,
    yes: bool,
    background: bool,
    as_json: bool,
) -> None:
    """Test whether memory helps. With no symbol, on every instrument."""
    opened = workspace()
    dates = (first or date.min, last or date.max)
    design = core.Design(symbols, *dates, seed, not no_charges, analyst == "groq", hindsight, apart_from)
    setups = tuple(core.setups.get_setup(opened, name) for name in names)
    design = replace(design, most_traded=most_traded, setups=setups, built_in=not setups)
    if opening := core.lab.seals_in_words(opened, design):
        warn(opening)
    if design.groq:
        with progress_bar("Counting the calls") as progress:
            warn(core.lab.calls_in_words(opened, core.lab.groq_calls(opened, design, progress)))
        if not (yes or (sys.stdin.isatty() and click.confirm("Start?", err=True))):
            raise click.ClickException("Nothing was sent to Groq. Add --yes to start.")
    _run(opened, core.new_experiment(opened, design).id, background, as_json)


@click.group()
def experiments() -> None:
    """Experiments that have been started."""


@experiments.command("list")
@json_option
def list_experiments(as_json: bool) -> None:
    """List them, newest first."""
    found = core.list_experiments(workspace())
    lines = [
        f"{each.id}: {each.design}: {each.verdict or f'{each.state}, {each.share:.0%}. {each.words}'}" for each in found
    ]
    report(as_json, list(map(_experiment_json, found)), "\n".join(lines) or "No experiments.")


@experiments.command()
@number_argument
@json_option
def show(number: int, as_json: bool) -> None:
    """Print a finished one's result."""
    opened = workspace()
    _print(opened, core.experiment_report(opened, number), as_json)


@experiments.command()
@number_argument
@background_option
@json_option
def resume(number: int, background: bool, as_json: bool) -> None:
    """Carry on from where one stopped."""
    _run(workspace(), number, background, as_json)


@experiments.command()
@number_argument
def cancel(number: int) -> None:
    """Stop one, keeping what it has decided."""
    opened = workspace()
    was_active = core.lab.get_experiment(opened, number).is_active
    core.lab.cancel_experiment(opened, number)
    click.echo(f"Experiment {number} is {'stopping' if was_active else 'not running'}.")


@experiments.command()
@number_argument
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Write over a file that is there.")
def export(number: int, path: Path, force: bool) -> None:
    """Write the report as .html, or every decision as .csv."""
    from app import experiment_page

    write = {".html": experiment_page.html, ".csv": core.lab.experiment_csv}.get(path.suffix.lower())
    if write is None:
        raise click.UsageError("The file's name must end in .html or .csv.")
    write_file(path, write(workspace(), number), force)


COMMANDS = (experiment, experiments)
