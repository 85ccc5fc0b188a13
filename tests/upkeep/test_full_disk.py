"""A file that cannot be written whole leaves the old one, with one message."""

import errno
import os
import tempfile

import pytest

import core
from tests.desks import QUIET, cli

OLD = b"the old file"


@pytest.fixture
def folder(paper, tmp_path):
    paper.market(QUIET, QUIET).order()
    paper.advance(2)
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def no_space(*given, **named):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["export", "--book", "p"], "x.csv"),
        (["export", "--book", "p"], "x.xlsx"),
        (["export"], "x.zip"),
        (["backup"], "x.zip"),
        (["review", "--book", "p", "--html"], "x.html"),
        (["scan", "--export"], "x.csv"),
    ],
)
def test_a_full_disk_leaves_the_old_file(folder, monkeypatch, command, name):
    (folder / name).write_bytes(OLD)
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_space)
        full.setattr(tempfile, "_mkstemp_inner", no_space)
        result = cli(*command, folder / name, "--force")
    assert result.exit_code == 1
    assert result.stderr.count("the disk is full") == 1
    assert {each.name: each.read_bytes() for each in folder.iterdir()} == {name: OLD}
    assert cli(*command, folder / name, "--force").exit_code == 0
    assert (folder / name).read_bytes() != OLD


def test_a_workbook_needs_no_temporary_file(folder, monkeypatch):
    monkeypatch.setattr(tempfile, "_mkstemp_inner", no_space)
    assert cli("export", folder / "x.xlsx", "--book", "p").exit_code == 0


def test_a_full_disk_leaves_the_saved_settings(home, monkeypatch):
    core.upkeep.save_settings(home, groq_model="one")
    before = (home / "settings.json").read_bytes()
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(core.Refusal, match=r"settings\.json cannot be used: the disk is full"):
        core.upkeep.save_settings(home, groq_model="two")
    assert (home / "settings.json").read_bytes() == before
