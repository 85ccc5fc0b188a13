"""What an update changed in the trader's setups, rules and alerts, until they have read it."""

import json
from typing import Literal

from core.store.connection import Store
from core.technicals.definitions import Definition
from core.workspace import Workspace

Reader = Literal["app", "command line"]
READERS: tuple[Reader, ...] = ("app", "command line")


def leave(store: Store, notices: list[str]) -> None:
    if notices:
        for reader in READERS:
            store.set_meta(f"notices for the {reader}", json.dumps(notices))


def explain_version(store: Store, setup: Definition, why: str) -> None:
    store.set_meta(f"renewal of {setup.label}", why)


def why_renewed(workspace: Workspace, setup: Definition) -> str | None:
    """Says so if an update made this version, and not the trader."""
    return workspace.store.meta(f"renewal of {setup.label}") if setup.is_saved else None


def notices(workspace: Workspace, reader: Reader) -> list[str]:
    """The changes that have not been seen there. A scheduled command must not use up the app's."""
    found: list[str] = json.loads(workspace.store.meta(f"notices for the {reader}") or "[]")
    return found


def dismiss(workspace: Workspace, reader: Reader) -> None:
    workspace.store.set_meta(f"notices for the {reader}", None)
