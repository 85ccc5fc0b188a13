"""Profiles, and where the trader left off."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from core.base import clock
from core.market import series
from core.settings import data_folder
from core.store import folders
from core.store.connection import Store
from core.store.private_files import write_private
from core.upkeep import demo
from core.workspace import DEFAULT, DEMO, Workspace


def open_workspace(
    profile: str = DEFAULT, *, home: Path | None = None, now: Callable[[], datetime] = clock.now
) -> Workspace:
    """Makes the profile if it is new. The demo is built the first time that it is opened."""
    workspace = Workspace.open(home or data_folder(), folders.profile_name(profile), now)
    if workspace.is_simulated:
        demo.ensure_built(workspace)
    return workspace


def list_profiles(home: Path | None = None) -> list[str]:
    """The default profile and the demo, then any others in the data folder."""
    found = {path.stem for path in folders.profile_store(home or data_folder(), DEFAULT).parent.glob("*.sqlite")}
    return [DEFAULT, DEMO, *sorted(found - {DEFAULT, DEMO})]


def last_profile(home: Path | None = None) -> str:
    """The profile for the app to open: the last one chosen, else real prices if there are any, else the demo."""
    home = home or data_folder()
    with suppress(OSError, ValueError):
        if (name := (home / "last-profile").read_text(encoding="utf-8").strip()) in list_profiles(home):
            return name
    has_prices = folders.profile_store(home, DEFAULT).exists() and series.symbols(
        Store(folders.profile_store(home, DEFAULT))
    )
    return DEFAULT if has_prices else DEMO


def remember_profile(workspace: Workspace) -> None:
    write_private(workspace.home / "last-profile", workspace.profile)


def preference(workspace: Workspace, name: str) -> str | None:
    """Something that the app keeps for a profile between visits, such as its open `book` or `symbol`."""
    return workspace.store.meta(f"open_{name}")


def set_preference(workspace: Workspace, name: str, value: str) -> None:
    if preference(workspace, name) != value:
        workspace.store.set_meta(f"open_{name}", value)
