"""Choosing a broker's files, checking how they were read, and importing them."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import core
from app import markup, sentences, session
from app.widgets.data import file_import
from app.widgets.journal import tradebook_files
from app.widgets.shared import job_progress
from core import formats

NO_COLUMN, MOST_SHOWN = "(none)", 10
MAIN_COLUMNS = ("date", "time", "symbol", "side", "quantity", "price", "value", "trade_id", "order_id", "status")
LABELS = {"value": "Total value, if no price", "symbol": "Symbol or company"}
OWN_COLUMNS = ("symbol", "side", "quantity", "date", "price", "exit_date", "exit_price", "stop", "target", "note")
OWN_LABELS = {"date": "Entry date", "price": "Entry price", "side": "Long or short"}

T = TypeVar("T")


class Checked(NamedTuple):
    """Files as they read with the trader's answers. `key` names the files."""

    tradebook: core.tradebook.Tradebook
    key: str
    hints: core.Hints


def offer(label: str = "Import your tradebook", **looks: object) -> None:
    """A button that leads here from any page, and out of the demo."""
    if st.button(label, **looks):  # type: ignore[arg-type]
        if session.workspace().is_simulated:
            session.open_profile("default")
            if core.upkeep.first_start.is_due(core.open_workspace("default")):
                session.done(then="desk")
        st.session_state.wants_to_import = True
        session.done(then="journal")


def _once(files: str, answers: object, work: Callable[[], T]) -> T:
    """For each set of files and answers, however often the page is drawn."""
    if st.session_state.get("tradebooks", [None])[0] != files:
        st.session_state.tradebooks = files, {}
    kept: dict[str, T] = st.session_state.tradebooks[1]
    if repr(answers) not in kept:
        with st.spinner("Reading"):
            kept[repr(answers)] = work()
    return kept[repr(answers)]


def _columns(guess: core.tradebook.Tradebook, key: str) -> dict[str, str]:
    """The meanings for which the trader overrules the guess."""
    header = next((each for each in guess.headers.values() if each.missing or not each.layout), None)
    if header is None:
        names = dict.fromkeys(each.layout.name for each in guess.headers.values() if each.layout)
        markup.show(markup.quiet(f"Read as: {', '.join(names)}."))
        return {}
    if any(each.cells != header.cells for each in guess.headers.values()):
        raise core.Refusal("These files or sheets have different columns. Import one layout at a time, to check each.")
    kind = "This seems to be your own sheet, with one row a trade. " if header.is_own_sheet else ""
    st.write(f"{kind}Check this guess at what each column means before you import.")
    meanings, labels = (OWN_COLUMNS, OWN_LABELS) if header.is_own_sheet else (MAIN_COLUMNS, LABELS)
    if header.has_a_price_a_side:
        labels = labels | {"price": "Buy price", "exit_price": "Sell price"}
    options = [NO_COLUMN, *filter(None, header.cells)]
    told = dict[str, str]()
    for place, meaning in zip([*st.columns(5), *st.columns(5)], meanings, strict=True):
        if meaning == "quantity" and "filled" in header.mapping:
            meaning = "filled"
        guessed = header.mapping.get(meaning, NO_COLUMN)
        label = labels.get(meaning, meaning.replace("_", " ").capitalize())
        chosen = place.selectbox(label, options, options.index(guessed), key=f"column {meaning} {key}")
        if chosen != guessed:
            told[meaning] = "" if chosen == NO_COLUMN else chosen
    return told


def _left_out(rows: list[core.tradebook.LeftOut]) -> None:
    listed = []
    for cause, alike in core.tradebook.by_cause(rows).items():
        numbers = defaultdict(list)
        for row in alike:
            numbers[row.place.file].append(row.place.row)
        where = [f"{source}, {sentences.row_ranges(sorted(set(each)), 6)}" for source, each in numbers.items()]
        why = cause.capitalize() if alike[1:] else alike[0].reason[:1].upper() + alike[0].reason[1:]
        listed.append((formats.number(len(alike), 0), why, markup.quiet(formats.some_of(where, 3))))
    markup.show(markup.table(listed, ("Rows left out", "Why", "Where")))


def _would_add(would: core.tradebook.Imported) -> None:
    markup.notice("Nothing is saved yet. This would add", sentences.imported_line(would))
    for notice in would.notices[:MOST_SHOWN]:
        markup.notice(notice, kind="warning")
    if would.left_out:
        _left_out(would.left_out)


def _save(
    tradebook: core.tradebook.Tradebook, name: str, capital: float | None = None, account: str = ""
) -> core.tradebook.Imported:
    workspace = session.workspace()
    done = core.tradebook.import_tradebook(workspace, tradebook, name, capital, job_progress.bar(), account)
    session.open_book(core.get_book(workspace, name.strip()).name)
    st.session_state.tradebooks_done = st.session_state.get("tradebooks_done", 0) + 1
    st.session_state.pop("tradebooks")
    return done


def _reads_cleanly(tradebook: core.tradebook.Tradebook, key: str) -> bool:
    """Whether there is nothing to check: a broker's own layout, every row used, and an account that the book has."""
    workspace, book = session.workspace(), session.book().name
    if tradebook.assumed_order or any(header.missing or not header.layout for header in tradebook.headers.values()):
        return False
    would = _once(key, book, lambda: core.tradebook.preview_tradebook(workspace, tradebook, book))
    accounts = {file.account for file in core.tradebook.list_files(workspace, book)}
    is_another_account = bool(accounts) and not accounts.issuperset(would.accounts.values())
    return bool(tradebook.fills) and not (would.left_out or would.notices or is_another_account)


def _import(tradebook: core.tradebook.Tradebook, key: str, hints: core.Hints) -> None:
    workspace = session.workspace()
    book = session.book()
    existing = [each.name for each in core.list_books(workspace) if each.is_tradebook]
    summary = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Into the book", book.name if book.is_tradebook else next(iter(existing), "broker"), width=220
        )
        capital = None
        if name.strip().lower() not in map(str.lower, existing):
            capital = st.number_input(
                "Its capital, ₹", value=None, step=100_000, placeholder="The most you had invested", width=240
            )
        account_field, button = st.container(width=220), st.container()

    def preview(account: str) -> core.tradebook.Imported:
        return _once(
            key, (hints, name, account), lambda: core.tradebook.preview_tradebook(workspace, tradebook, name, account)
        )

    account = account_field.text_input(
        "Account",
        placeholder=", ".join(dict.fromkeys(preview("").accounts.values())),
        max_chars=40,
        help="A sale is set only against purchases in the same account. Type a name to choose another.",
        key=f"account {key}",
    ).strip()
    would = preview(account)
    with summary:
        _would_add(would)
    is_guessed = not all(header.layout for header in tradebook.headers.values())
    label = "The columns are right: import" if is_guessed else "Import the tradebook"
    if button.button(label, type="primary", disabled=not (would.fills or would.repeats)):
        session.done(f"Added {sentences.imported_line(_save(tradebook, name, capital, account))}")


def _where_to_find() -> None:
    rows = ((each.name, each.where) for each in core.tradebook.LAYOUTS)
    other = markup.quiet(
        "Any other file works if it has a date, a symbol, a side, a quantity and a price. "
        "So does your own sheet with one row a trade, with its stops, targets and notes."
    )
    markup.show(markup.tag("details", markup.tag("summary", "Where do I find it?"), markup.table(rows), other))


def _uploads(label: str) -> list[UploadedFile]:
    key = session.key("tradebooks", st.session_state.get("tradebooks_done", 0))
    return st.file_uploader(label, accept_multiple_files=True, key=key)


def _read(uploads: list[UploadedFile], *, at_once: bool = False) -> Checked | None:
    """None while a question about the dates waits, with nothing to import yet."""
    workspace = session.workspace()
    files = [core.PriceFile(upload.name, upload.getvalue()) for upload in uploads]
    key = " ".join(upload.file_id for upload in uploads)

    def read(hints: core.Hints) -> core.tradebook.Tradebook:
        return _once(key, hints, lambda: core.tradebook.read_tradebook(workspace, files, hints))

    order = None
    try:
        guess = read(core.Hints())
    except core.prices.AmbiguousDates as question:
        if (order := file_import.ask_for_date_order(question)) is None:
            return None
        guess = read(core.Hints(dates=order))
    if at_once and _reads_cleanly(guess, key):
        added = _save(guess, session.book().name).fills
        session.done(f"Added {formats.count(added, 'fill')}." if added else "The book already has all of that file.")
    if guess.assumed_order:
        other = next(each for each in core.DateOrder if each is not guess.assumed_order)
        first = "month" if other is core.DateOrder.MONTH_FIRST else "day"
        order = other if st.checkbox(f"My dates have the {first} first", key=f"other order {key}") else None
    hints = core.Hints(_columns(guess, key), dates=order)
    return Checked(read(hints), key, hints)


def days_file() -> None:
    """For the open real book. A file that reads cleanly goes in as it is dropped."""
    if uploads := _uploads("Drop in today's tradebook from your broker"):
        with markup.refusals():
            if checked := _read(uploads, at_once=True):
                _import(*checked)


def choose(book: str) -> tuple[bool, core.tradebook.Tradebook | None]:
    """For a page with its own button. Returns whether files are chosen, and their tradebook if it can be imported."""
    uploads = _uploads("Your broker's file as it comes: CSV, Excel or zip")
    if not uploads:
        _where_to_find()
        return False, None
    with markup.refusals():
        if checked := _read(uploads):
            tradebook, key, hints = checked
            would = _once(
                key, (hints, book), lambda: core.tradebook.preview_tradebook(session.workspace(), tradebook, book)
            )
            _would_add(would)
            return True, tradebook if would.fills or would.repeats else None
    return True, None


def show() -> None:
    if session.workspace().is_simulated:
        markup.show("Your own trades go into your own profile, away from the demo's made-up ones.")
        offer("Go there and import", type="primary")
    elif uploads := _uploads(
        "Your broker's tradebook as it comes, or your own sheet: CSV, Excel or zip. Several years can go in together."
    ):
        if checked := _read(uploads):
            _import(*checked)
    else:
        _where_to_find()
        tradebook_files.show()
