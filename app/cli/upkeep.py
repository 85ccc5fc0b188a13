"""Commands that look after the trader's data."""

from pathlib import Path

import click

from app.cli.base import core, json_option, profile, report, workspace


@click.command()
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Write over a file that is there.")
@json_option
def backup(path: Path | None, force: bool, as_json: bool) -> None:
    """Copy the profile to a zip file, by default in the data folder."""
    written = core.backup(workspace(), path, force=force)
    report(as_json, {"path": written}, f"Wrote {written}.")


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@json_option
def restore(path: Path, as_json: bool) -> None:
    """Replace the profile with a backup. What it held is backed up first."""
    done = core.restore_backup(path, profile())
    report(as_json, vars(done), str(done))


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the store, the prices and the services. Fails if one of them does."""
    checks = core.diagnose(profile())
    lines = [f"{each.name:10}{each.status:9} {each.detail} {each.remedy}".rstrip() for each in checks]
    report(as_json, list(map(vars, checks)), "\n".join(lines))
    if any(each.status is core.Health.FAILED for each in checks):
        raise click.exceptions.Exit(1)


COMMANDS = (backup, restore, doctor)
