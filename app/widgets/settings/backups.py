"""Backing up, restoring, exporting and checking the profile."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import streamlit as st

import core
from app import experiment_page, markup, session
from app.widgets.shared import confirm

STYLES = {core.Health.OK: "done", core.Health.WARNING: "warning", core.Health.FAILED: "wrong"}


def _written(write: Callable[[core.Workspace, Path], object], workspace: core.Workspace) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(workspace, Path(folder) / "file.zip")
        return (Path(folder) / "file.zip").read_bytes()


@contextmanager
def _on_disk(source: Path | bytes) -> Iterator[Path]:
    if isinstance(source, Path):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "upload").write_bytes(source)
        yield Path(folder) / "upload"


def _ask_to_restore(workspace: core.Workspace, source: Path | bytes, name: Path) -> None:
    def act() -> str:
        with _on_disk(source) as path:
            return str(core.restore_backup(path, workspace.profile, home=workspace.home, shown_as=name))

    with st.spinner("Checking the backup"), _on_disk(source) as path:
        contents = core.upkeep.backup_contents(workspace, path, name)
    lines = [
        markup.tag("div", contents.warning, style="notice warning") if contents.warning else "",
        f"{name} holds {contents.holdings}.",
        f"It replaces everything in the {workspace.profile} profile, which is backed up first, so you can go back.",
    ]
    confirm.ask("Restore this backup?", [line for line in lines if line], "Restore it", act)


def _restore(workspace: core.Workspace) -> None:
    paths = [*core.upkeep.list_backups(workspace), *core.upkeep.backups_of_deleted_profiles(workspace.home)]
    kept = {path.name: path for path in paths}
    uid = workspace.store.uid  # which a restore changes, and new keys empty both boxes
    hint = "Choose one" if kept else "None yet"
    chosen = st.selectbox("A backup in the data folder", kept, None, placeholder=hint, key=f"kept {uid}")
    upload = st.file_uploader("Or a backup file", ["zip", "sqlite"], key=f"backup {uid}")
    if st.button("Restore this backup", disabled=not (chosen or upload)):
        with markup.refusals():
            if upload:
                _ask_to_restore(workspace, upload.getvalue(), Path(upload.name))
            elif chosen:
                _ask_to_restore(workspace, kept[chosen], Path(chosen))


def _check(workspace: core.Workspace) -> None:
    with st.spinner("Checking"):
        checks = core.diagnose(workspace.profile, home=workspace.home)
    markup.show(
        markup.table(
            (
                each.name.title(),
                markup.chip(each.status, STYLES.get(each.status, "")),
                f"{each.detail} {each.remedy}".replace("`", ""),
            )
            for each in checks
        )
    )
    if any(each.is_repairable for each in checks):
        st.button("Repair", key="repair", type="primary")


def _repair(workspace: core.Workspace) -> None:
    with markup.refusals(), st.spinner("Repairing"):
        for line in confirm.once("repair", partial(core.upkeep.repair, workspace)):
            markup.notice(line)


def show() -> None:
    """Where the data lies, and the buttons that copy, check and restore it."""
    workspace = session.workspace()
    markup.show(markup.quiet(f"It is all in {workspace.home}, on this machine."))
    files = (
        (
            "Download a backup",
            core.backup,
            "backup",
            "This profile and its experiments, to restore anywhere. It holds no keys.",
        ),
        (
            "Export everything",
            partial(core.export_everything, report=experiment_page.html),
            "export",
            "Trades, prices and memories as sheets that need no TradeMind.",
        ),
    )
    with st.container(horizontal=True):
        for label, write, kind, tip in files:
            name = f"trademind-{workspace.profile}-{kind}-{workspace.today}.zip"
            st.download_button(
                label, partial(_written, write, workspace), name, "application/zip", help=tip, on_click="ignore"
            )
        checking = st.button("Check everything", help="The store, the prices, Groq and Hindsight.")
    with st.container():  # always there, so that the expander below keeps its place and stays open
        is_repairing = st.session_state.get("repair")
        if is_repairing:
            _repair(workspace)
        if checking or is_repairing:
            _check(workspace)
    with st.expander("Restore a backup"):
        _restore(workspace)
