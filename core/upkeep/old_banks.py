"""Hindsight banks that no profile uses any longer. One that cannot be removed now is noted, and tried again."""

from dataclasses import replace
from pathlib import Path

from core.base.errors import ServiceError
from core.memory.hindsight.bank import Bank
from core.store import private_files
from core.workspace import Workspace


def _folder(home: Path) -> Path:
    """Holds a file for each bank, named by its id, with its server inside."""
    return home / "old-banks"


def _waiting(home: Path, bank: Bank) -> list[Path]:
    notes = _folder(home).glob("trademind-*")
    return [note for note in notes if note.read_text(encoding="utf-8") == bank.server]


def waiting(workspace: Workspace) -> list[Path]:
    """The notes of those on the server that is connected."""
    return _waiting(workspace.home, bank) if (bank := workspace.bank) else []


def remove_waiting(home: Path, connected: Bank) -> int:
    """Stops at the first failure, and returns how many went."""
    removed = 0
    for note in _waiting(home, connected):
        try:
            replace(connected, id=note.name).delete(connected.timeout)
        except ServiceError as error:
            if error.status != 404:
                break
        note.unlink(missing_ok=True)
        removed += 1
    return removed


def retire(home: Path, bank: Bank) -> None:
    """Removes a bank, now if Hindsight answers."""
    private_files.write_private(_folder(home) / bank.id, bank.server)
    remove_waiting(home, bank)
