"""Making, renaming and deleting profiles."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import core
from core.upkeep import leftovers
from tests.app.test_pages import checked, press, visit
from tests.desks import cli, cli_json, flat, stored
from tests.stand_ins import free_port
from tests.upkeep.test_one_writer import with_experiment


@pytest.fixture
def swing(demo):
    workspace = core.open_workspace("swing")
    with_experiment(workspace)
    assert cli("--profile", "swing", "tell", "mind the gap").exit_code == 0
    core.upkeep.remember_profile(workspace)
    return workspace


def names():
    return [each["name"] for each in cli_json("profile", "list")]


def is_whole(workspace):
    notes = [each.text for each in core.list_memories(workspace)]
    return (core.symbols(workspace), notes, len(core.list_experiments(workspace))) == (["ACME"], ["mind the gap"], 1)


def test_a_renamed_profile_keeps_everything_and_its_backups_are_still_its_own(swing):
    core.backup(swing)
    core.backup(core.open_workspace("swing-2"))
    assert cli_json("profile", "rename", "Swing", "Positional") == {"name": "positional"}
    renamed = core.open_workspace("positional")
    assert names() == ["default", "demo", "positional", "swing-2"] and core.upkeep.last_profile() == "positional"
    assert is_whole(renamed) and renamed.store.value("PRAGMA journal_mode") == "wal"
    [saved] = core.upkeep.list_backups(renamed)
    assert cli("--profile", "positional", "restore", saved).stderr == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("rename swing demo", "already a profile"),
        ("rename swing swing", "already a profile"),
        ("rename swing ../up", "cannot name a profile"),
        ("rename swing nul", "Windows allows no file"),
        ("rename swin other", "no profile named swin"),
        ("rename demo other", "cannot be renamed"),
        ("delete demo --yes", "cannot be deleted"),
        ("delete swin --yes", "no profile named swin"),
        ("delete swing", "0 trades, 1 memory, 1 experiment and the prices of 1 instrument"),
    ],
)
def test_a_slip_is_refused_and_changes_nothing(swing, arguments, words):
    result = cli("profile", *arguments.split())
    assert result.exit_code == 1 and words in result.stderr
    assert names() == ["default", "demo", "swing"] and is_whole(swing)


def test_a_deleted_profile_leaves_only_a_backup_that_brings_it_back(swing, home):
    kept = cli_json("profile", "delete", "swing", "--yes")["kept"]
    assert names() == ["default", "demo"] and core.upkeep.last_profile() == "demo"
    assert [path for path in home.glob("*/swing.*") if path.stat().st_size] == [Path(kept)]
    again = core.upkeep.new_profile("swing")
    assert (core.symbols(again), core.list_experiments(again), core.list_memories(again)) == ([], [], [])
    core.restore_backup(Path(kept), "swing")
    assert is_whole(again)


def test_a_damaged_profile_can_be_deleted(swing):
    swing.store.close()
    path = swing.store.path.with_stem("broken")
    path.write_text("not a database " * 100)
    kept = Path(cli_json("profile", "delete", "broken", "--yes")["kept"])
    assert "broken" not in names() and (kept / "profile.sqlite").read_text() == "not a database " * 100


@pytest.mark.parametrize("is_windows", [False, True])
def test_whoever_has_a_deleted_profile_open_is_refused_and_does_not_bring_it_back(swing, monkeypatch, is_windows):
    unlink = Path.unlink

    def in_use(self, missing_ok=False):
        if self == swing.store.path:
            raise PermissionError
        unlink(self, missing_ok)

    if is_windows:
        monkeypatch.setattr(Path, "unlink", in_use)
    with ThreadPoolExecutor(1) as elsewhere:
        elsewhere.submit(core.upkeep.delete_profile, "swing").result()
    for use in (lambda: swing.store.set_meta("late", "yes"), lambda: core.symbols(swing), lambda: core.backup(swing)):
        with pytest.raises(core.Refusal, match="renamed or deleted"):
            use()
    assert "swing" not in names()
    stored(core.upkeep.new_profile("swing"), "NEW", flat(5))
    assert core.symbols(core.open_workspace("swing")) == ["NEW"]


def test_a_bank_that_cannot_be_removed_now_is_noted(swing, monkeypatch):
    monkeypatch.setenv("HINDSIGHT_URL", f"http://127.0.0.1:{free_port()}")
    bank = core.open_workspace("swing").bank
    core.upkeep.delete_profile("swing")
    assert [note.name for note in leftovers.old_banks(core.open_workspace().home, bank)] == [bank.id]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda swing: core.upkeep.delete_profile("swing"), "This is demo"),
        (lambda swing: core.upkeep.rename_profile("swing", "other"), "This is other"),
        (lambda swing: core.restore_backup(core.backup(swing), "swing"), "has been restored"),
    ],
)
def test_a_click_in_another_tab_is_dropped(swing, change, words):
    app = visit("settings")
    next(box for box in app.number_input if box.label.startswith("Starting capital")).set_value(777_000)
    change(swing)
    profiles = names()
    assert words in press(app, "Save the book's settings").toast[0].value
    assert core.get_book(checked(app).session_state.workspace, "live").capital == 5_000_000 and names() == profiles
