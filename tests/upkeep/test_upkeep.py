"""Backups, old stores, the full export, the doctor, and disks that misbehave."""

import csv
import io
import json
import os
import resource
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Migrations

import core
from core.store.connection import Store
from core.store.migrations import PROFILE, m001_first_tables, m002_format_2, m003_format_3, m004_format_4
from tests.desks import QUIET, cli, cli_json
from tests.full.processes import TRADEMIND
from tests.stand_ins import free_port
from tests.stores.make import readings

FORMATS = sorted((Path(__file__).parents[1] / "stores").glob("format-*.zip"))


def includes(now, then):
    """A later version may add keys."""
    if isinstance(then, dict):
        return all(key in now and includes(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == then


def contents(store):
    """Sorted, since a copy lists its indexes before its triggers."""
    return sorted(line for line in store.db.conn.iterdump() if "'uid'" not in line)


@pytest.fixture
def traded(paper, workspace):
    paper.market(QUIET, QUIET).order()
    core.close_trade(workspace, paper.advance().id, note="=SUM(A1)")
    core.paper.update_memory(workspace)  # as any command will
    return workspace


@pytest.fixture
def closed(traded):
    """The store's path, with nothing left in its log."""
    traded.store.run("PRAGMA wal_checkpoint(TRUNCATE)")
    traded.store.close()
    return traded.store.path


@pytest.mark.parametrize("fixture", FORMATS, ids=lambda path: path.stem)
@pytest.mark.parametrize("how", ["in place", "restored"])
def test_every_released_format_opens_whole(home, fixture, how):
    if how == "restored":
        assert cli("restore", fixture).exit_code == 0
    for name, folder in (("profile", "profiles"), ("experiments", "experiments")) * (how == "in place"):
        (home / folder).mkdir(parents=True)
        (home / folder / "default.sqlite").write_bytes(zipfile.ZipFile(fixture).read(f"{name}.sqlite"))
    then, now = json.loads(fixture.with_suffix(".json").read_text(encoding="utf-8")), readings()
    for memory in then["memory list"]:
        if memory["kind"] == "habit":  # worded from the trades, by today's rules
            del memory["text"]
    assert [line for line in then if not includes(now[line], then[line])] == []
    assert not core.get_book(core.open_workspace(), "broker").is_capital_known
    assert core.diagnose()[0].status == "ok" and cli("book", "advance", "p", "--days", 12).exit_code == 0
    assert cli_json("analyze", "ACME", "--book", "p", "--side", "long")["hypothesis"]["quantity"] == 35


def test_the_newest_fixture_has_the_current_format(workspace, tmp_path):
    with closing(sqlite3.connect(zipfile.ZipFile(FORMATS[-1]).extract("profile.sqlite", tmp_path))) as fixture:
        schema = "SELECT sql FROM sqlite_master ORDER BY name"
        assert fixture.execute(schema).fetchall() == workspace.store.run(schema).fetchall()


def test_a_restore_brings_everything_back_and_can_itself_be_undone(traded, paper):
    before, uid, saved = contents(traded.store), traded.store.uid, cli_json("backup")["path"]
    paper.order(quantity=7)
    after = contents(traded.store)
    kept = cli_json("restore", saved)["kept"]
    assert contents(traded.store) == before != after and traded.store.uid != uid  # and so a new Hindsight bank
    assert cli_json("restore", kept)["trades"] == 2 and contents(traded.store) == after


def test_a_backup_holds_no_key_and_moves_to_another_machine(traded, home, tmp_path):
    core.upkeep.save_settings(home, groq_api_key="gsk_madeUpForTests0123456789")
    saved = core.backup(traded, tmp_path / "mine.zip")
    with zipfile.ZipFile(saved) as archive:
        assert not any(b"gsk_" in archive.read(name) for name in archive.namelist())
    assert core.restore_backup(saved, "moved", home=tmp_path / "elsewhere").kept is None
    assert contents(core.open_workspace("moved", home=tmp_path / "elsewhere").store) == contents(traded.store)
    assert "is there already" in cli("backup", saved).stderr
    assert "keeps its own stores" in cli("backup", traded.store.path, "--force").stderr


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole, store: b"",
        lambda whole, store: b"date,close\n",
        lambda whole, store: whole[: len(whole) // 2],
        lambda whole, store: whole[:500] + bytes(200) + whole[700:],
        lambda whole, store: zipped(other=b"1"),
        lambda whole, store: zipped(**{"profile.sqlite": b""}),
        lambda whole, store: zipped(**{"../profile.sqlite": store}),
        lambda whole, store: store[: len(store) // 2],
        lambda whole, store: store[:40960] + b"\xff" * 8192 + store[49152:],
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(traded, tmp_path, spoil):
    before, saved = contents(traded.store), core.backup(traded, tmp_path / "mine.zip")
    saved.write_bytes(spoil(saved.read_bytes(), zipfile.ZipFile(saved).read("profile.sqlite")))
    result = cli("restore", saved)
    assert result.exit_code == 1 and "not a TradeMind backup" in result.stderr and contents(traded.store) == before


def test_simulated_and_real_prices_never_change_places(demo, traded):
    assert "holds the simulated market" in cli("restore", core.backup(demo)).stderr
    assert "holds real prices" in cli("--profile", "demo", "restore", core.backup(traded)).stderr


def test_a_store_is_copied_before_a_migration_and_kept_if_that_fails(traded, home):
    later, before = Migrations(PROFILE.name), contents(traded.store)
    later()(m001_first_tables)
    later()(m002_format_2)
    later()(m003_format_3)
    later()(m004_format_4)

    @later()
    def m005(db):
        db.execute("UPDATE trades SET note = 'changed'")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        Store(traded.store.path, later)
    [copy] = (home / "backups").iterdir()
    assert contents(traded.store) == before and "before-upgrade" in copy.name
    assert core.restore_backup(copy, "again").trades == 1


def test_damage_inside_a_store_is_named_left_alone_and_mended_by_a_restore(traded, closed):
    saved = core.backup(traded)
    page = traded.store.value("SELECT rootpage FROM sqlite_master WHERE name = 'trades'")
    traded.store.close()
    with closed.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    damaged = closed.read_bytes()
    for command in ("trade list --book p", "doctor", "backup"):
        result = cli(*command.split())
        assert result.exit_code == 1 and "is damaged" in result.output and closed.read_bytes() == damaged
    kept = Path(cli_json("restore", saved)["kept"])
    assert (kept / "profile.sqlite").read_bytes() == damaged and len(cli_json("trade", "list", "--book", "p")) == 1


def test_another_programs_database_is_not_taken_over(home):
    (home / "profiles").mkdir(parents=True)
    with closing(sqlite3.connect(home / "profiles" / "default.sqlite")) as other:
        other.execute("CREATE TABLE recipes (name)")
        assert "not a TradeMind store" in cli("book", "list").stderr
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == [("recipes",)]


def test_a_full_disk_is_named_and_loses_nothing(traded):
    before = contents(traded.store)
    traded.store.run(f"PRAGMA max_page_count = {traded.store.value('PRAGMA page_count')}")
    with pytest.raises(core.Refusal, match="the disk is full"):
        core.upkeep.set_preference(traded, "symbol", "x" * 100_000)
    assert contents(traded.store) == before


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_command_on_a_bad_disk_says_so_and_overwrites_nothing(closed, home, fault):
    before, command, limit = closed.read_bytes(), [*TRADEMIND, "tell", "mind the gap"], None
    if fault == "full":
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))  # noqa: E731
    else:
        for path in (closed, closed.parent, home):
            path.chmod(0o500)
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (
            os.geteuid() == 0
        ) + command
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert result.returncode == 1 and fault in result.stderr and result.stderr.count("\n") == 1
    assert closed.read_bytes() == before


def test_everything_in_the_data_folder_is_its_owners_alone(demo, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TRADEMIND_HOME", str(tmp_path / "new" / "home"))
    core.upkeep.save_settings(tmp_path / "new" / "home", groq_model="m")
    for command in (["restore", core.backup(demo)], ["backup"], ["experiment", "SIM-BANK", "--from", "2025-10-01"]):
        assert cli("--profile", "demo", *command).exit_code == 0
    assert [path for path in (tmp_path / "new").rglob("*") if path.stat().st_mode & 0o077] == []


def test_the_full_export_holds_every_table_and_its_prices_import_again(traded, tmp_path):
    assert cli("export", tmp_path / "all.zip").exit_code == 0
    archive = zipfile.ZipFile(tmp_path / "all.zip")

    def sheet(name):
        return list(csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig"))))

    assert sheet("trades/p.csv")[0]["note"] == sheet("tables/trades.csv")[0]["note"] == "'=SUM(A1)"
    assert [row["text"] for row in sheet("tables/memories.csv")] == [each.text for each in core.list_memories(traded)]
    assert cli("--profile", "again", "import", archive.extract("prices/ACME.csv", tmp_path)).exit_code == 0
    assert cli("--profile", "again", "candles", "ACME").stdout == cli("candles", "ACME").stdout


def said(name):
    return [(each.status, each.detail + each.remedy) for each in core.diagnose() if each.name == name]


def test_the_doctor_passes_a_new_installation_and_says_what_to_do_next():
    checks = {each["name"]: each for each in cli_json("doctor")}
    assert [each["status"] for each in checks.values()] == ["ok", "warning", "ok", "optional", "optional"]
    assert "trademind sync" in checks["prices"]["remedy"]


@pytest.mark.parametrize(
    ("harm", "words"),
    [("UPDATE fills SET paid = paid + 1", "does not match"), ("UPDATE memories SET trade_id = NULL", "no lesson")],
)
def test_the_doctor_finds_accounts_that_do_not_reconcile(traded, harm, words):
    assert said("store")[0][0] == "ok" and "Out of date: ACME" in said("prices")[0][1]
    traded.store.run(harm)
    [(status, detail)] = said("store")
    assert status == "failed" and words in detail and cli("doctor").exit_code == 1


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        ((200, {"data": [{"id": "openai/gpt-oss-120b"}, {"id": "openai/gpt-oss-20b"}]}), "ok", "accepts the key"),
        ((200, {"data": [{"id": "openai/gpt-oss-20b"}]}), "failed", "Set GROQ_MODEL"),
        ((401, {}), "failed", "refused the key"),
        ((200, "<html>"), "failed", "not in the form"),
    ],
)
def test_the_doctor_tries_each_service(stand_in, monkeypatch, reply, status, words):
    monkeypatch.setenv("GROQ_API_KEY", "gsk_madeUpForTests0123456789")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    monkeypatch.setenv("HINDSIGHT_URL", f"http://127.0.0.1:{free_port()}")
    stand_in.replies = [reply]
    [groq], [hindsight] = ([c for c in core.diagnose() if c.name == name] for name in ("groq", "hindsight"))
    assert groq.status == status and words in groq.detail + groq.remedy
    assert hindsight.status == "failed" and "cannot be reached" in hindsight.detail and hindsight.remedy
