import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import core
from core.store import cache_files
from tests.desks import QUIET, as_file, candles


def test_a_store_is_private_in_wal_mode_with_foreign_keys(workspace):
    store = workspace.store
    assert (store.value("PRAGMA journal_mode"), stat.S_IMODE(store.path.stat().st_mode)) == ("wal", 0o600)
    with pytest.raises(sqlite3.IntegrityError):
        store.run("INSERT INTO outbox (memory_id, urgency) VALUES (99, 0)")


def test_first_starts_that_race_share_one_store():
    with ThreadPoolExecutor(6) as starts:
        assert len(set(starts.map(lambda _: core.open_workspace().store.uid, range(6)))) == 1


def test_nothing_crosses_profiles(paper, workspace):
    paper.market(QUIET)
    other = core.open_workspace("Other")
    assert (core.symbols(other), len(core.list_books(other))) == ([], 1) and other.store.uid != workspace.store.uid
    assert core.list_profiles() == ["default", "demo", "other"]


@pytest.mark.parametrize("name", ["../up", "", "a/b", "x" * 41])
def test_a_profile_name_cannot_leave_the_data_folder(home, name):
    with pytest.raises(core.Refusal, match="cannot name a profile"):
        core.open_workspace(name)
    assert not home.exists()


def test_a_store_from_a_newer_version_is_refused(workspace):
    workspace.store.run("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('trademind', 'm999')")
    with pytest.raises(core.Refusal, match="newer TradeMind"):
        core.open_workspace()


def test_a_damaged_store_is_refused_and_left_alone(home):
    path = home / "profiles" / "default.sqlite"
    path.parent.mkdir(parents=True)
    path.write_text("not a database " * 100)
    with pytest.raises(core.Refusal, match="cannot be used"):
        core.open_workspace()
    assert path.read_text() == "not a database " * 100


def test_the_app_opens_the_demo_until_there_are_real_prices(workspace):
    assert core.upkeep.last_profile() == "demo"
    core.import_files(workspace, [as_file(candles([QUIET]))])
    assert core.upkeep.last_profile() == "default"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hindsight_url", "127.0.0.1:8888"),
        ("hindsight_url", "http://me:hunter2@127.0.0.1"),
        ("hindsight_url", "http://127.0.0.1:hunter2"),
        ("groq_api_key", "hunter2\nmore"),
        ("groq_timeout", "hunter2"),
    ],
)
def test_a_bad_setting_is_named_but_never_echoed_or_saved(home, monkeypatch, name, value):
    with pytest.raises(core.Refusal, match=name.upper()) as saving:
        core.upkeep.save_settings(home, **{name: value})
    monkeypatch.setenv(name.upper(), value)
    with pytest.raises(core.Refusal, match=name.upper()) as loading:
        core.open_workspace()
    assert "hunter2" not in f"{saving.value}{loading.value}" and not home.exists()


def test_saved_keys_are_private_and_the_environment_wins(home, monkeypatch):
    core.upkeep.save_settings(
        home, groq_api_key="saved-key", hindsight_url="http://127.0.0.1:1/", hindsight_api_key="other"
    )
    workspace = core.open_workspace()
    assert (workspace.settings.groq_api_key.get_secret_value(), workspace.bank.url) == (
        "saved-key",
        "http://127.0.0.1:1",
    )
    assert "saved-key" not in repr((workspace, vars(workspace.gateway("a test"))))
    assert stat.S_IMODE((home / "settings.json").stat().st_mode) == 0o600
    monkeypatch.setenv("GROQ_API_KEY", "exported-key")
    assert core.open_workspace().settings.groq_api_key.get_secret_value() == "exported-key"


def test_the_code_version_is_of_the_package_named_and_never_of_nothing():
    assert len({cache_files.code_version(), cache_files.code_version("models"), cache_files.code_version("lab")}) == 3
    with pytest.raises(FileNotFoundError, match="no source file"):
        cache_files.code_version("moved_away")
