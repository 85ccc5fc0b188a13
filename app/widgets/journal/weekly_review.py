"""The weekly review: what the week made, how it was traded, and the focus for the next."""

from base64 import b64encode
from contextlib import suppress
from datetime import date, timedelta
from functools import partial

import streamlit as st

import core
from app import markup, review_page, session

WEEK = timedelta(days=7)


def _asked_for() -> date | None:
    with suppress(ValueError):
        return min(date.fromisoformat(st.query_params.get("week", "")), session.workspace().date_in(session.book()))
    return None


def _heading(review: core.journal.Review, title: str) -> None:
    today = session.workspace().date_in(review.book)
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.show(markup.tag("span", title, style="big"), width="content")
        for label, monday in (("Week before", review.monday - WEEK), ("Week after", review.monday + WEEK)):
            st.button(
                label,
                size="small",
                disabled=monday > today,
                on_click=st.query_params.update,
                args=[{"week": str(monday)}],
            )
        st.space("stretch")
        page = partial(review_page.review_html, review)
        st.download_button(
            "Save as a page",
            page,
            f"review {review.monday}.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )


def _grade(review: core.journal.Review, grade: str) -> None:
    if not (review.focus and grade):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.notice(markup.cited(grade), kind="warning" if review.broke_the_focus else "info")
        for label, was_kept in () if review.focus.note.habit else (("I kept it", True), ("I did not", False)):
            if st.button(label, size="small", disabled=review.focus.note.was_kept is was_kept):
                core.journal.grade_focus(session.workspace(), review.book.name, review.monday, was_kept=was_kept)
                session.done()


def _charts(review: core.journal.Review, captions: dict[int, list[str]]) -> None:
    tiles = []
    for each in review.trades:
        what, result, ended = captions[each.trade.id]
        drawn = review_page.small_chart(each)
        source = f"data:image/svg+xml;base64,{b64encode(drawn.encode()).decode()}"
        chart = markup.Html(f'<img alt="Closes around trade {each.trade.id}" src="{source}">' if drawn else "")
        changed = markup.chip("left the plan", "warning") if each.is_plan_followed is False else ""
        lines = (
            markup.link(what, "trades", id=each.trade.id),
            markup.join(markup.signed(result, each.trade.realised), changed),
        )
        tiles.append(markup.tag("div", markup.stacked(*lines, chart, markup.quiet(ended))))
    if tiles:
        markup.show(markup.tag("div", *tiles, style="tiles small"))


def _form(review: core.journal.Review, suggested: str) -> None:
    written = review.written.note if review.written else None
    focus = written.focus if written else suggested
    options = list(dict.fromkeys(filter(None, [*core.journal.FOCUSES.values(), focus])))
    key = session.key("review", review.monday)
    with st.container(border=True):  # no form, which would lose its words on a visit to another week
        words = st.text_area(
            "Your few lines on this week",
            written.words if written else "",
            height=130,
            key=f"{key} words",
            persist_state="session",
        )
        chosen = st.selectbox(
            "Your focus for next week",
            options,
            options.index(focus) if focus else None,
            placeholder="Pick one, or type your own",
            accept_new_options=True,
            key=f"{key} focus",
        )
        if st.button("Save the review", type="primary", key=f"{key} save"):
            with markup.refusals():
                saved = core.journal.save_review(
                    session.workspace(), review.book.name, review.monday, words, chosen or ""
                )
                is_on_the_ticket = (
                    now := core.journal.focus_now(session.workspace(), review.book)
                ) and now.memory == saved
                session.done(f"Kept as {saved.id}." + (" Your focus is on the ticket now." if is_on_the_ticket else ""))
        if review.written:
            markup.show(markup.quiet("Kept as", markup.cited(f"[{review.written.memory.id}]")))


def show() -> None:
    review = core.journal.read_review(session.workspace(), session.book().name, _asked_for())
    said = core.journal.review_sections(review)
    _heading(review, said.title)
    markup.show(markup.tag("b", said.result))
    _grade(review, said.grade)
    if said.to_fix:
        markup.notice(markup.tag("b", "One thing to fix."), markup.cited(said.to_fix))
    _charts(review, said.captions)
    left, right = st.columns([1.4, 1]) if said.parts else (st.container(), st.container(width=620))
    with left:
        for heading, lines in said.parts.items():
            markup.show(
                markup.tag("b", heading), markup.tag("ul", *(markup.tag("li", markup.cited(line)) for line in lines))
            )
    with right:
        _form(review, said.suggested_focus)
