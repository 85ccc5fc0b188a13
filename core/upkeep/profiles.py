"""Profiles, and where the trader left off."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from core.base import clock
from core.market import series
from core.paper import settlement
from core.paper.memory_updates import update_memory
from core.prices import derived
from core.settings import data_folder
from core.store import folders
from core.store.connection import Store, is_present
from core.store.private_files import remove_stray_drafts, write_private
from core.upkeep import repairs
from core.workspace import DEFAULT, DEMO, Workspace

LAST_PROFILE = "last-profile"


def open_workspace(
    profile: str = DEFAULT, *, home: Path | None = None, now: Callable[[], datetime] = clock.now, wait: bool = True
) -> Workspace:
    """Makes the profile if it is new, settles its trades and updates its memory. The demo is built when first opened.

    Without `wait`, only what the demo's first screen needs is built. The rest, and memory, are left to the app.
    """
    workspace = Workspace.open(home or data_folder(), folders.profile_name(profile), now)
    for folder in (workspace.home, workspace.home / "backups"):  # where the large ones lie
        remove_stray_drafts(folder)
    repairs.run_due(workspace)
    if workspace.is_simulated:
        from core.upkeep import demo  # which loads most of core

        demo.ensure_built(workspace)
        if wait:
            demo.finish(workspace)
    derived.follow_prices(workspace)
    settlement.settle_all(workspace)
    if wait:
        update_memory(workspace)
    return workspace


def list_profiles(home: Path | None = None) -> list[str]:
    """`default` and `demo`, which are made when first opened, and then the rest."""
    folder = folders.profile_store(home or data_folder(), DEFAULT).parent
    others = (path for path in folder.glob("*.sqlite") if path.stem not in (DEFAULT, DEMO))
    return [DEFAULT, DEMO, *sorted(path.stem for path in others if is_present(path))]


def remembered(home: Path) -> str | None:
    """The name of the profile that was chosen last, which may have gone since."""
    with suppress(OSError, ValueError):
        return (home / LAST_PROFILE).read_text(encoding="utf-8").strip()
    return None


def last_profile(home: Path | None = None) -> str:
    """The profile for the app to open: the last one chosen, else real prices if there are any, else the demo."""
    home = home or data_folder()
    if (name := remembered(home)) and name in list_profiles(home):
        return name
    default = folders.profile_store(home, DEFAULT)
    has_prices = is_present(default) and series.symbols(Store(default))
    return DEFAULT if has_prices else DEMO


def remember_profile(workspace: Workspace) -> None:
    """Makes it the one that the app opens next."""
    write_private(workspace.home / LAST_PROFILE, workspace.profile)


def preference(workspace: Workspace, name: str) -> str | None:
    """Something that the app keeps for a profile between visits, such as its open `book` or `symbol`."""
    return workspace.store.meta(f"open_{name}")


def set_preference(workspace: Workspace, name: str, value: str) -> None:
    if preference(workspace, name) != value:
        workspace.store.set_meta(f"open_{name}", value)
