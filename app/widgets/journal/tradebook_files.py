"""The files that a tradebook's book holds: undoing one, and saying which account each belongs to."""

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.shared import confirm
from core import formats


def _undo(book: str, file: core.tradebook.ImportedFile) -> None:
    workspace = session.workspace()

    def act() -> str:
        core.backup(workspace)
        core.tradebook.undo_file(workspace, book, file.id)
        return f"{file.name} is undone."

    lines = [
        f"{file.name} goes, with those of its {formats.count(file.fills, 'fill')} that no other file has.",
        "Your notes, tags, stops and pictures are kept, and return if you import those trades again.",
    ]
    if file.is_from_an_earlier_release:
        lines.append(sentences.UNDONE_FROM_AN_EARLIER_RELEASE)
    confirm.ask("Undo this file?", lines, "Undo it", act)


def _change_account(book: str, file: core.tradebook.ImportedFile, files: list[core.tradebook.ImportedFile]) -> None:
    workspace = session.workspace()
    count = sum(other.account == file.account for other in files)
    others = list(dict.fromkeys(other.account for other in files if other.account != file.account))

    def fields() -> tuple[str, bool]:
        name = st.text_input("Account", file.account, max_chars=40)
        if others:
            markup.show(markup.quiet(f"Type a new name, or join it to another account: {', '.join(others)}."))
        return name, count == 1 or st.checkbox(f"For all {count} files of this account", value=True)

    def act(answer: tuple[str, bool]) -> str:
        name, is_for_all = answer
        if is_for_all:
            return f"{file.account} is now {core.tradebook.rename_account(workspace, book, file.account, name)}."
        return f"{file.name} is now in {core.tradebook.move_file(workspace, book, file.id, name)}."

    confirm.dialog("Which account is this?", fields, "Save", act)


def show() -> None:
    book = session.book()
    files = core.tradebook.list_files(session.workspace(), book.name) if book.is_tradebook else []
    if not files:
        return
    with st.expander(f"{formats.count(len(files), 'file')} in this book", expanded=len(files) <= 6):
        for file in reversed(files):
            with st.container(horizontal=True, vertical_alignment="center"):
                markup.show(markup.chip(file.account), file.name, markup.quiet(sentences.file_span(file)))
                if st.button("Change account", size="small", key=f"account of file {file.id}"):
                    _change_account(book.name, file, files)
                if st.button("Undo", size="small", key=f"undo file {file.id}"):
                    _undo(book.name, file)
