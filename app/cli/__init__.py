"""The command line: a thin skin on the same core calls as the pages. Its names and keys are a contract."""

import gc
from functools import partial

import click

from app import launch
from app.cli import (
    advisor,
    books,
    corrections,
    data,
    desk,
    exits,
    habits,
    journal,
    lab,
    market,
    memory,
    positions,
    prices,
    reflections,
    reviews,
    scan,
    setups,
    tonight,
    tradebooks,
    trades,
    upkeep,
)
from app.cli.base import Commands, core, warn


def _open(profile: str) -> "core.Workspace":
    """Builds the demo on a first start."""
    try:
        return core.open_workspace(profile, wait=False)
    finally:
        gc.freeze()
        gc.enable()


def _warm_up(profile: str) -> None:
    """Opens the profile while the server starts, and starts the local Hindsight if it was chosen."""
    try:
        core.upkeep.keep_services_running(_open(profile))
    except core.Refusal as refusal:
        warn(str(refusal))


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--profile", metavar="NAME", help="Whose journal to use.  [default: default]")
@click.option("--port", type=click.IntRange(1, 65535), help="The app's port on 127.0.0.1.")
@click.option("--no-browser", is_flag=True, help="Start the app without opening a browser.")
@click.pass_context
def trademind(context: click.Context, profile: str | None, port: int | None, no_browser: bool) -> None:
    """A pre-trade desk and journal for NSE. With no command, opens the app."""
    if context.invoked_subcommand is None:
        if profile is not None:
            core.upkeep.remember_profile(core.open_workspace(profile, wait=False))
        gc.disable()  # until the profile is open: searching for garbage would be a tenth of the wait, and find none
        launch.open_app(port, not no_browser, meanwhile=partial(_warm_up, core.upkeep.last_profile()))


for command in (*corrections.COMMANDS, reviews.picture, exits.usual_stop, reflections.show, reflections.answer):
    trades.trade.add_command(command)
for command in (
    *prices.COMMANDS,
    market.market,
    data.data,
    data.adjust,
    *desk.COMMANDS,
    books.book,
    exits.exits,
    trades.trade,
    positions.positions,
    *journal.COMMANDS,
    *tradebooks.COMMANDS,
    habits.habits,
    reviews.review,
    setups.setup,
    *scan.COMMANDS,
    tonight.tonight,
    *advisor.COMMANDS,
    *lab.COMMANDS,
    memory.memory,
    *upkeep.COMMANDS,
):
    trademind.add_command(command)
