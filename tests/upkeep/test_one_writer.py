"""A restore, an import and a migration against each other and against ordinary writes, and what they leave."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlite_utils import Migrations

import core
from core.lab.experiment_store import Notebook, RunState
from core.market import series
from core.store import connection, private_files
from core.store.connection import Store
from core.store.migrations import PROFILE, known_names
from core.upkeep import backups
from tests.desks import as_file, cli, cli_json, flat, made_up, stored
from tests.full.processes import ROOT
from tests.refusals import refused

WRITER = """
import itertools, time, core
workspace = core.open_workspace()
for number in itertools.count():
    try:
        workspace.store.set_meta(f"written {number}", "yes")
        print(f"written {number}", flush=True)
    except core.Refusal:
        pass
    time.sleep(0.002)
"""
DRAFTER = """
import sys, pathlib
from core.store import private_files
home = pathlib.Path(sys.argv[1])
with private_files.draft_folder(home), private_files.drafted(home / "backups" / "x.zip"):
    print("drafting", flush=True)
    sys.stdin.read()
"""


@contextmanager
def program(text, *arguments):
    command = [sys.executable, "-c", text, *arguments]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def other_thread():
    with ThreadPoolExecutor(1) as pool:
        yield pool


def is_waiting(future):
    return not wait([future], 0.3).done


def keys_in(path):
    with closing(sqlite3.connect(path)) as db:
        return {key for (key,) in db.execute("SELECT key FROM meta")}


def troubles():
    return [each for each in core.diagnose() if each.name == "store" and each.status != "ok"]


def with_experiment(workspace):
    stored(workspace, "ACME", made_up(count=400))
    days = made_up(count=400)
    return core.new_experiment(workspace, core.Design(("ACME",), days.day(300), days.day(-1)))


def stage(workspace, symbol="INFY"):
    return series.stage(workspace.store, "x", [series.Addition(symbol, "x", flat(9), flat(9).days)], workspace.now())


def test_every_acknowledged_write_is_in_the_profile_or_in_a_backup_made_first(workspace, tmp_path):
    saved, acknowledged, found = core.backup(workspace), [], set()
    with program(WRITER) as writer:
        for _ in range(4):
            acknowledged += [writer.stdout.readline() for _ in range(10)]
            with zipfile.ZipFile(core.restore_backup(saved).kept) as kept:
                found |= keys_in(kept.extract("profile.sqlite", tmp_path))
        writer.kill()
        acknowledged += writer.stdout.readlines()
    assert {line.strip() for line in acknowledged if line.endswith("\n")} <= found | keys_in(workspace.store.path)


def test_a_restore_waits_for_an_import_and_backs_it_up(workspace, other_thread):
    saved = core.backup(workspace)
    with series.changing(workspace.store):
        number = stage(workspace)
        restore = other_thread.submit(core.restore_backup, saved)
        assert is_waiting(restore)
        with workspace.store.write():
            series.publish(workspace.store, number, [series.Addition("INFY", "x", flat(9), flat(9).days)])
    core.restore_backup(restore.result().kept, "before")
    assert core.symbols(workspace) == [] and len(core.candles(core.open_workspace("before"), "INFY")) == 9
    assert troubles() == []


def test_work_that_began_before_a_restore_is_refused_after_it_and_can_be_tried_again(workspace, other_thread):
    saved = core.backup(workspace)
    other_thread.submit(core.restore_backup, saved).result()
    with refused("wrong_state"):
        core.import_files(workspace, [as_file(flat(9))])
    core.import_files(workspace, [as_file(flat(9))])
    core.restore_backup(saved)
    core.import_files(workspace, [as_file(flat(5))])  # whoever restored it knows already
    assert len(core.candles(workspace, "ACME")) == 5


def test_a_restore_gives_up_on_a_writer_that_never_ends(workspace, other_thread, monkeypatch):
    saved, uid = core.backup(workspace), workspace.store.uid
    monkeypatch.setattr(connection, "LOCK_WAIT_SECONDS", 0.05)
    with workspace.store.write(), refused("unavailable"):
        other_thread.submit(core.restore_backup, saved).result()
    assert workspace.store.uid == uid and troubles() == []


def test_a_restore_whose_backup_fails_changes_nothing(workspace, monkeypatch):
    saved = core.backup(workspace)
    with_experiment(workspace)
    monkeypatch.setattr(backups, "write_backup", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        core.restore_backup(saved)
    assert core.symbols(workspace) == ["ACME"] and len(core.list_experiments(workspace)) == 1 and troubles() == []


def next_release(step):
    later = Migrations(PROFILE.name)
    for name in sorted(known_names(PROFILE)):
        later(name=name)(lambda db: None)
    later(name="m999")(step)
    return later


def test_a_migration_waits_for_an_import_and_the_older_program_then_stops_writing(workspace, other_thread):
    later = next_release(lambda db: db.execute("CREATE TABLE newer (x)"))
    with series.changing(workspace.store):
        upgrade = other_thread.submit(Store, workspace.store.path, later)
        assert is_waiting(upgrade)
    upgrade.result()
    with pytest.raises(core.Refusal, match="newer TradeMind"):
        workspace.store.set_meta("late", "yes")


def test_the_copy_before_a_migration_has_a_write_that_was_under_way(workspace, home, other_thread):
    with workspace.store.write():
        upgrade = other_thread.submit(Store, workspace.store.path, next_release(lambda db: None))
        assert is_waiting(upgrade)
        workspace.store.set_meta("under way", "yes")
    upgrade.result()
    assert "under way" in keys_in(next((home / "backups").glob("*before-upgrade*")))


def test_a_restore_replaces_the_experiments_even_with_none_but_not_while_one_runs(workspace):
    saved, number = core.backup(workspace), with_experiment(workspace).id
    notebook = Notebook(workspace)
    notebook.note(number, state=RunState.RUNNING)
    with notebook.lock(number, 0), pytest.raises(core.Refusal, match="Experiment 1 is running"):
        core.restore_backup(saved)
    kept = core.restore_backup(saved).kept
    assert core.list_experiments(workspace) == []
    core.restore_backup(kept)
    assert len(core.list_experiments(workspace)) == 1


def test_a_backup_of_another_profile_is_named_as_such(workspace, tmp_path):
    theirs, ours = core.backup(core.open_workspace("swing"), tmp_path / "a.zip"), core.backup(workspace)
    for _ in range(2):
        assert "a backup of the swing profile, not of default" in cli("restore", theirs).stderr
    assert cli("restore", ours).stderr == ""


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("swing.2026-03-02-170000.zip", "of the swing profile"),
        ("trademind-my-swing-backup-2026-03-02 (1).zip", "of the my-swing profile"),
        ("mine.zip", "seems to be a backup of another profile"),
    ],
)
def test_a_backup_of_the_first_release_is_named_by_its_file(workspace, tmp_path, name, words):
    shutil.copy(ROOT / "tests" / "stores" / "format-1.zip", tmp_path / name)
    assert words in cli("restore", tmp_path / name).stderr


def test_an_upload_is_refused_by_its_own_name(workspace, tmp_path):
    (tmp_path / "upload").write_text("date,close")
    with pytest.raises(core.Refusal, match=r"^prices\.zip is not a TradeMind backup"):
        core.upkeep.backup_contents(workspace, tmp_path / "upload", Path("prices.zip"))


@pytest.mark.parametrize("offset", [0, 3 * 4096])
def test_a_damaged_store_is_closed_before_it_is_moved(workspace, monkeypatch, offset):
    saved, path, rename, opened = core.backup(workspace), workspace.store.path, Path.rename, []
    connection.close_all(path)
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 4096)
    connect = connection._connect

    def noted(to):
        opened.append((to, connect(to)))
        return opened[-1][1]

    def as_on_windows(self, target):
        for each in (each for to, each in opened if to == self):
            with pytest.raises(sqlite3.ProgrammingError, match="closed"):
                each.cursor()
        return rename(self, target)

    monkeypatch.setattr(connection, "_connect", noted)
    monkeypatch.setattr(Path, "rename", as_on_windows)
    with pytest.raises((core.Refusal, sqlite3.DatabaseError)):
        workspace.store.check()  # as the page that restores it has it open
    assert core.restore_backup(saved).kept.suffix == ".damaged" and troubles() == []


@pytest.mark.parametrize(
    ("harm", "left"),
    [
        ("UPDATE series SET count = 2099, last = '2028-01-03'", {"ACME": 20}),
        ("INSERT INTO series VALUES ('INFY', 'r', '2020-01-01', '2020-02-03', 24)", {"ACME": 20}),
        ("INSERT INTO candles VALUES ('INFY', '2020-01-01', 1, 9, 9, 9, 9, 9)", {"ACME": 20}),
        ("INSERT INTO candles VALUES ('ACME', '2021-01-01', 1, 9, 9, 9, 9, 9)", {"ACME": 21}),
        ("DELETE FROM candles WHERE day > '2020-01-14'", {"ACME": 10}),
        ("DELETE FROM series", {"ACME": 20}),
        ("DELETE FROM candles", {}),
    ],
)
def test_the_doctor_finds_and_repairs_candles_that_do_not_match_their_records(workspace, harm, left):
    stored(workspace, "ACME", flat(20))
    workspace.store.run(harm)
    [found] = troubles()
    assert found.status == "failed" and found.is_repairable and cli("doctor").exit_code == 1
    assert cli("doctor", "--repair").exit_code == 0 and troubles() == []
    assert {each.symbol: each.count for each in core.prices.list_series(workspace)} == left
    assert workspace.store.value("SELECT count(*) FROM candles") == sum(left.values())
    assert len(core.upkeep.list_backups(workspace)) == 1


def test_the_doctor_tells_a_dead_import_from_one_under_way_or_undone(workspace, other_thread):
    for count in (9, 20):
        core.import_files(workspace, [as_file(flat(count))])
    core.prices.undo_import(workspace, 2)
    with series.changing(workspace.store):
        stage(workspace)
        assert other_thread.submit(troubles).result() == []
    stage(workspace)
    assert "1 unfinished import" in troubles()[0].detail
    cli_json("doctor", "--repair")
    assert troubles() == [] and workspace.store.value("SELECT count(*) FROM candles") == 9


def test_the_doctor_finds_a_restore_that_died_between_its_two_stores(workspace, monkeypatch):
    saved = core.backup(workspace)
    with_experiment(workspace)
    with monkeypatch.context() as patch:
        patch.setattr(connection, "close_all", lambda _: 1 / 0)  # called as soon as the profile is replaced
        with pytest.raises(ZeroDivisionError):
            core.restore_backup(saved)
    assert "restore was cut short" in troubles()[0].detail and len(core.list_experiments(workspace)) == 1
    core.restore_backup(saved)
    assert troubles() == [] and core.list_experiments(workspace) == []


def test_drafts_stay_while_their_process_lives_and_go_with_the_next_run(workspace, home):
    core.backup(workspace)
    with program(DRAFTER, home) as drafter:
        drafter.stdout.readline()
        drafts = set(home.rglob(".draft-*"))
        for path in drafts:
            os.utime(path, (0, 0))
        cli_json("doctor", "--repair")
        assert len(drafts) == 4 and set(home.rglob(".draft-*")) == drafts and troubles() == []
    cli_json("book", "list")
    assert list(home.rglob(".draft-*")) == []


def test_old_drafts_without_a_lock_go_only_from_the_data_folder(workspace, home, tmp_path):
    old, recent = (private_files.private_folder(home / "models") / name for name in (".draft-a1b2c3d4", ".draft-e5"))
    theirs = tmp_path / ".draft-proposal"
    for path in (old, recent, theirs):
        path.touch()
    for path in (old, theirs):
        os.utime(path, (0, 0))
    assert "1 draft" in troubles()[0].detail
    cli_json("doctor", "--repair")
    core.backup(workspace, tmp_path / "mine.zip")
    assert (old.exists(), recent.exists(), theirs.exists()) == (False, True, True)
