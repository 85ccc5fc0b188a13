"""A release's environment variables and settings.json keep their meaning."""

import json
from pathlib import Path

import platformdirs
import pytest

import core
from tests.released.records import recorded
from tests.released.settings import setting


@pytest.fixture(autouse=True)
def nothing_set(monkeypatch, home):
    monkeypatch.delenv("TRADEMIND_HINDSIGHT_ENV", raising=False)
    home.mkdir()


def other_values(name, default):
    """Two usable values, of which the first is not the default."""
    if isinstance(default, bool):
        return not default, default
    if isinstance(default, int | float):
        return default + 1, default + 2
    if name.endswith("_URL"):
        return "http://127.0.0.1/one", "http://127.0.0.1/two"  # opening a profile calls no service
    if name.endswith("_CUTOFF"):
        return "2020-01-01", "2020-01-02"
    return "one", "two"


@pytest.mark.parametrize(("name", "default"), recorded("settings"))
def test_a_setting_keeps_its_default(name, default):
    assert setting(name) == default


@pytest.mark.parametrize(("name", "default"), recorded("settings"))
def test_a_setting_is_read_from_the_file_and_the_environment_wins(name, default, home, monkeypatch):
    saved, exported = other_values(name, default)
    (home / "settings.json").write_text(json.dumps({name.lower(): saved}))
    assert setting(name) == saved
    monkeypatch.setenv(name, str(exported))
    assert setting(name) == exported


def test_trademind_home_names_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRADEMIND_HOME", str(tmp_path / "elsewhere"))
    assert core.open_workspace().home == tmp_path / "elsewhere"


def test_the_data_folder_is_otherwise_the_systems_own(tmp_path, monkeypatch):
    monkeypatch.delenv("TRADEMIND_HOME")
    for name in ("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    expected = Path(platformdirs.user_data_dir("trademind"))
    assert expected.is_relative_to(tmp_path), "this would open the user's own profile"
    assert core.open_workspace().home == expected
