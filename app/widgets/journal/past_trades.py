"""Bringing in trades made elsewhere: a broker's tradebook, or one by hand."""

from collections import defaultdict
from datetime import date

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.data import file_import
from app.widgets.shared import job_progress
from core import formats

NO_COLUMN, MOST_SHOWN = "(none)", 30
MAIN_COLUMNS = ("date", "time", "symbol", "side", "quantity", "price", "value", "trade_id", "order_id", "status")


def _by_hand() -> None:
    workspace = session.workspace()
    book = session.book()
    if book.is_tradebook:
        markup.show("A trade entered by hand goes into a paper book.", markup.link("Open one", "settings"))
        return
    latest = workspace.date_in(book)
    with st.form("past-trade", border=False):
        top, bottom = st.columns(4), st.columns(4)
        symbol = top[0].selectbox("Instrument", core.symbols(workspace), None)
        side = core.Side(top[1].selectbox("Side", ("Long", "Short")).lower())
        quantity = top[2].number_input("Quantity", 1, value=None)
        stop = top[3].number_input("Stop, if you had one", value=None, format="%.2f", help="Without one, R is blank.")
        entry_day = bottom[0].date_input("Entry date", None, date(1990, 1, 1), latest, format="DD/MM/YYYY")
        entry = bottom[1].number_input("Entry price", value=None, format="%.2f")
        exit_day = bottom[2].date_input("Exit date", None, date(1990, 1, 1), latest, format="DD/MM/YYYY")
        exit_ = bottom[3].number_input("Exit price", value=None, format="%.2f")
        note = st.text_input("Note", placeholder="What do you want to remember?")
        if st.form_submit_button("Add it to this book", type="primary"):
            with markup.refusals():
                if not (symbol and quantity and entry_day and exit_day and entry is not None and exit_ is not None):
                    raise core.Refusal("Give the instrument, the quantity, and both dates and prices.")
                past = core.tradebook.PastTrade(symbol, side, quantity, entry_day, entry, exit_day, exit_, stop, note)
                session.done(sentences.trade_line(core.tradebook.add_past_trade(workspace, past, book.name)))


def _read(files: list[core.PriceFile], key: str, hints: core.Hints) -> core.tradebook.Tradebook:
    """Once for each set of answers, however often the page is drawn."""
    workspace = session.workspace()
    about = key, core.symbols(workspace)
    if st.session_state.get("tradebooks", [None])[0] != about:
        st.session_state.tradebooks = about, {}
    read: dict[str, core.tradebook.Tradebook] = st.session_state.tradebooks[1]
    if repr(hints) not in read:
        with st.spinner("Reading"):
            read[repr(hints)] = core.tradebook.read_tradebook(workspace, files, hints)
    return read[repr(hints)]


def _columns(guess: core.tradebook.Tradebook, key: str) -> dict[str, str]:
    """The meanings for which the trader overrules the guess."""
    header = next((each for each in guess.headers.values() if not each.is_zerodhas), None)
    if header is None:
        markup.show(markup.quiet("Read as a Zerodha tradebook."))
        return {}
    if any(each.cells != header.cells for each in guess.headers.values()):
        raise core.Refusal("These files or sheets have different columns. Import one layout at a time, to check each.")
    st.write("This is a guess at what each column means. Check it before you import.")
    options = [NO_COLUMN, *filter(None, header.cells)]
    told = dict[str, str]()
    places = [*st.columns(5), *st.columns(5)]
    for place, meaning in zip(places, MAIN_COLUMNS, strict=True):
        guessed = header.mapping.get(meaning, NO_COLUMN)
        label = {"value": "Total value, if no price", "symbol": "Symbol or company"}.get(
            meaning, meaning.replace("_", " ").capitalize()
        )
        chosen = place.selectbox(label, options, options.index(guessed), key=f"column {meaning} {key}")
        told |= {meaning: "" if chosen == NO_COLUMN else chosen} if chosen != guessed else {}
    return told


def _names(tradebook: core.tradebook.Tradebook, key: str) -> dict[str, str]:
    workspace = session.workspace()
    told = dict[str, str]()
    if not tradebook.unknown:
        return {}
    with st.expander(
        f"{formats.count(len(tradebook.unknown), 'name')} with no prices here", expanded=len(tradebook.unknown) < 5
    ):
        fetchable = sorted({symbol for symbol in tradebook.unknown.values() if symbol})
        if fetchable and st.button(f"Fetch {formats.count(len(fetchable), 'symbol')} from Yahoo"):
            session.done(*core.refresh(workspace, fetchable, job_progress.bar()).failures[:3])
        places = st.columns(3)
        stored = core.symbols(workspace)
        for at, name in enumerate(list(tradebook.unknown)[:MOST_SHOWN]):
            with places[at % 3]:
                markup.show(name)
                same = st.selectbox(
                    "It is",
                    stored,
                    None,
                    placeholder="Leave it out",
                    label_visibility="collapsed",
                    key=f"name {name} {key}",
                )
            told |= {name: same} if same else {}
    return told


def _left_out(rows: list[core.tradebook.LeftOut]) -> None:
    by_reason = defaultdict(list)
    for row in rows:
        source, _, number = row.place.rpartition(" row ")
        by_reason[source, row.reason].append(int(number))
    with st.expander(f"{formats.count(len(rows), 'row')} left out", expanded=len(by_reason) <= 8):
        listed = (
            (source, sentences.row_ranges(sorted(numbers), 200), reason)
            for (source, reason), numbers in by_reason.items()
        )
        markup.show(markup.table(listed, ("File", "Rows", "Why")))


def _import(tradebook: core.tradebook.Tradebook) -> None:
    workspace = session.workspace()
    book = session.book()
    existing = [each.name for each in core.list_books(workspace) if each.is_tradebook]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Into the book", book.name if book.is_tradebook else next(iter(existing), "broker"), width=220
        )
        capital = 0 if name in existing else st.number_input("Its capital, ₹", value=5_000_000, step=100_000, width=220)
        button = st.container()
    would = core.tradebook.preview_tradebook(workspace, tradebook, name)
    markup.notice("Nothing is saved yet. This would add", sentences.imported_line(would))
    for notice in would.notices[:MOST_SHOWN]:
        markup.notice(notice, kind="warning")
    if would.left_out:
        _left_out(would.left_out)
    is_guessed = not all(header.is_zerodhas for header in tradebook.headers.values())
    label = "The columns are right: import" if is_guessed else "Import the tradebook"
    if button.button(label, type="primary", disabled=not (would.fills or would.round_trips)):
        done = core.tradebook.import_tradebook(workspace, tradebook, name, capital, job_progress.bar())
        session.open_book(
            next(each.name for each in core.list_books(workspace) if each.name.lower() == name.strip().lower())
        )
        st.session_state.tradebooks_done = st.session_state.get("tradebooks_done", 0) + 1
        session.done(f"Added {sentences.imported_line(done)}")


def _from_a_broker() -> None:
    if session.workspace().is_simulated:
        markup.show("The demo has made-up tickers. Press Use real prices first, then import your tradebook.")
        return
    uploads = st.file_uploader(
        "Zerodha's tradebook as it comes, or any other broker's: CSV, xlsx or zip",
        accept_multiple_files=True,
        key=f"tradebooks {st.session_state.get('tradebooks_done', 0)}",
    )
    if not uploads:
        return
    files = [core.PriceFile(upload.name, upload.getvalue()) for upload in uploads]
    key = " ".join(upload.file_id for upload in uploads)
    order = None
    try:
        guess = _read(files, key, core.Hints())
    except core.prices.AmbiguousDates as question:
        if (order := file_import.ask_for_date_order(question)) is None:
            return
        guess = _read(files, key, core.Hints(dates=order))
    columns = _columns(guess, key)
    names = _names(_read(files, key, core.Hints(columns, dates=order)), key)
    _import(_read(files, key, core.Hints(columns, names, order)))


def show() -> None:
    with st.container(border=True):
        broker, by_hand = st.tabs(["Import a tradebook", "Enter a past trade"])
        with broker, markup.refusals():
            _from_a_broker()
        with by_hand:
            _by_hand()
