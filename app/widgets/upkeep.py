"""Backing up, restoring, exporting and checking the profile."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

import core
from app import session, text

STYLES = {core.Health.OK: "done", core.Health.WARNING: "warning", core.Health.FAILED: "wrong"}


def _written(write: Callable[[core.Workspace, Path], object], workspace: core.Workspace) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(workspace, Path(folder) / "file.zip")
        return (Path(folder) / "file.zip").read_bytes()


def _restore(workspace: core.Workspace) -> None:
    kept = {path.name: path for path in core.inner.list_backups(workspace)}
    chosen = st.selectbox("A backup in the data folder", kept, None, placeholder="Choose one" if kept else "None yet")
    upload = st.file_uploader("Or a backup file", ["zip", "sqlite"])
    st.caption("It replaces everything in this profile. What is here now is backed up first, so you can go back.")
    if st.button("Restore it", disabled=not (chosen or upload)):
        with text.refusals(), tempfile.TemporaryDirectory() as folder, st.spinner("Restoring"):
            path = Path(folder) / "upload" if upload else kept[chosen or ""]
            if upload:
                path.write_bytes(upload.getvalue())
            session.done(str(core.restore_backup(path, workspace.profile, home=workspace.home)))


def show() -> None:
    workspace = session.workspace()
    text.show(text.quiet(f"It is all in {workspace.home}, on this machine."))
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
    if checking:
        with st.spinner("Checking"):
            checks = core.diagnose(workspace.profile, home=workspace.home)
        rows = (
            (c.name.title(), text.chip(c.status, STYLES.get(c.status, "")), f"{c.detail} {c.remedy}".replace("`", ""))
            for c in checks
        )
        text.show(text.table(rows))
    with st.expander("Restore a backup"):
        _restore(workspace)
