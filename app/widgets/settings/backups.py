"""Backing up, restoring, exporting and checking the profile."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

import core
from app import markup, session

STYLES = {core.Health.OK: "done", core.Health.WARNING: "warning", core.Health.FAILED: "wrong"}


def _written(write: Callable[[core.Workspace, Path], object], workspace: core.Workspace) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(workspace, Path(folder) / "file.zip")
        return (Path(folder) / "file.zip").read_bytes()


def _restore(workspace: core.Workspace) -> None:
    kept, state = {path.name: path for path in core.upkeep.list_backups(workspace)}, st.session_state
    turn = state.get("restores", 0)  # new keys empty both boxes
    hint = "Choose one" if kept else "None yet"
    chosen = st.selectbox("A backup in the data folder", kept, None, placeholder=hint, key=f"kept {turn}")
    upload = st.file_uploader("Or a backup file", ["zip", "sqlite"], key=f"backup {turn}")
    st.caption("It replaces everything in this profile. What is here now is backed up first, so you can go back.")
    if st.button("Restore it", disabled=not (chosen or upload)):
        with markup.refusals(), tempfile.TemporaryDirectory() as folder, st.spinner("Restoring"):
            path = Path(folder) / "upload" if upload else kept[chosen or ""]
            if upload:
                path.write_bytes(upload.getvalue())
            state.update(restored=core.restore_backup(path, workspace.profile, home=workspace.home), restores=turn + 1)
            session.done()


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


def show() -> None:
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
            core.export_everything,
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
        if checking:
            _check(workspace)
        if restored := st.session_state.pop("restored", None):
            markup.notice(str(restored))
    with st.expander("Restore a backup"):
        _restore(workspace)
