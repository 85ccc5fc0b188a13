"""Which prices does this profile hold, and where did they come from?"""

from pathlib import Path

import streamlit as st

import core
from app import session, text
from app.widgets import job
from core import formats


def study_everything(progress: core.Progress) -> str:
    result = core.study(workspace, progress=progress)
    added = formats.count(sum(result.added.values()), "new memory", "new memories")
    return " ".join([f"Studied {formats.count(len(result.added), 'instrument')}: {added}.", *result.skipped.values()])


workspace = session.workspace()
st.title("Data", anchor=False)
if workspace.is_simulated:
    text.notice("The demo holds only simulated prices. Press Use real prices, above, to bring in your own.")
else:
    with st.form("import", clear_on_submit=True):
        uploads = st.file_uploader("Price files", accept_multiple_files=True)
        folder = st.text_input("Or a file or folder on this computer")
        symbol = st.text_input("Symbol", placeholder="Taken from each file's name")
        if st.form_submit_button("Import", type="primary"):
            with text.refusals():
                files = [core.PriceFile(upload.name, upload.getvalue()) for upload in uploads]
                files += core.files_at([Path(folder).expanduser()] if folder else [])
                results = core.import_files(workspace, files, symbol or None)
                session.done(f"Imported {formats.count(sum(item.added for item in results), 'new candle')}.")

if stored := core.list_series(workspace):
    is_busy, studied = job.show(), core.studied(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Study history", type="primary", disabled=is_busy):
            core.start_job(workspace, study_everything)
            session.done()
        st.caption("Replays every past setup, after charges, so that the Desk has precedents to recall.")
    rows = (
        (
            series.symbol,
            f"{formats.day(series.first)} to {formats.day(series.last)}",
            formats.number(series.count, 0),
            formats.number(studied.get(series.symbol, 0), 0),
            f"{series.source}, {formats.day(series.imported_at)} {series.imported_at:%H:%M} IST",
        )
        for series in stored
    )
    text.show(text.table(rows, ("Symbol", "Dates", "Candles", "Replayed trades", "Source")))
