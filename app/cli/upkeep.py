"""Commands that look after the trader's data."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from app.cli.base import core, json_option, profile, report, warn, workspace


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
@click.option("--yes", is_flag=True, help="Do not ask about a backup of another profile.")
@json_option
def restore(path: Path, yes: bool, as_json: bool) -> None:
    """Replace the profile with a backup. What it held is backed up first."""

    def name_another_profile(contents: core.upkeep.BackupContents) -> None:
        if contents.warning:
            warn(contents.warning)
            if not yes and sys.stdin.isatty():
                click.confirm("Restore it anyway?", abort=True, err=True)

    done = core.restore_backup(path, profile(), confirm=name_another_profile)
    report(as_json, vars(done), str(done))


@click.command()
@click.option("--repair", is_flag=True, help="First mend what an interrupted import, backup or restore left.")
@json_option
def doctor(repair: bool, as_json: bool) -> None:
    """Check the store, prices, models, Groq and Hindsight. Exits with 1 if one has failed."""
    if repair:
        warn("\n".join(core.upkeep.repair(workspace())) or "There was nothing to repair.")
    checks = core.diagnose(profile())
    lines = [f"{each.name:10}{each.status:9} {each.detail} {each.remedy}".rstrip() for each in checks]
    report(as_json, list(map(vars, checks)), "\n".join(lines))
    if any(each.status is core.Health.FAILED for each in checks):
        raise click.exceptions.Exit(1)


@click.group("profile")
def profiles() -> None:
    """Profiles, each with its own prices, books and memory."""


@profiles.command("list")
@json_option
def list_profiles(as_json: bool) -> None:
    """List the profiles."""
    names = core.list_profiles()
    report(as_json, [{"name": name} for name in names], "\n".join(names))


@profiles.command()
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Rename a profile. Its experiments, backups and memories follow it."""
    renamed = core.upkeep.rename_profile(name, new_name)
    if failure := core.send_all(renamed).failure:
        warn(f"Renamed, but its memories are not yet in Hindsight under the new name. {failure}")
    report(as_json, {"name": renamed.profile}, f"The {name} profile is now {renamed.profile}.")


@profiles.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Go ahead. Without it, this only says what would go.")
@json_option
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Delete a profile, its experiments and its memories in Hindsight. It is backed up first."""
    if not yes:
        held = core.upkeep.profile_contents(name) or "everything in it"
        raise click.ClickException(f"That would delete the {name} profile, with {held}. To go ahead, add --yes.")
    done = core.upkeep.delete_profile(name)
    report(as_json, {"name": done.profile, "kept": done.kept}, str(done))


COMMANDS = (backup, restore, doctor, profiles)
