"""The picture that a trade keeps."""

import streamlit as st

import core
from app import markup, session


def show(trade: core.Trade) -> None:
    workspace = session.workspace()
    with markup.refusals():
        if picture := core.journal.picture_of(workspace, trade.id):
            st.image(picture)
            if st.button("Remove the picture", size="small", key=f"remove picture {trade.id}"):
                core.journal.set_picture(workspace, trade.id, None)
                st.session_state.pictures_removed = st.session_state.get("pictures_removed", 0) + 1
                session.done("The picture is removed.")
        elif upload := st.file_uploader(
            "Keep a picture with this trade, such as your chart",
            ["png", "jpg", "jpeg", "webp"],
            max_upload_size=core.journal.LARGEST_PICTURE_MB,
            key=f"picture {trade.id} {st.session_state.get('pictures_removed', 0)}",
        ):
            core.journal.set_picture(workspace, trade.id, upload.getvalue())
            session.done("The picture is kept.")
