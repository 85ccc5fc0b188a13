"""A tradebook's open questions in one form, with the likely answers filled in, and the answers given."""

from datetime import date
from decimal import Decimal

import streamlit as st

import core
from app import markup, session
from app.widgets.shared import in_doubt
from core import formats

MOST_ASKED = 40
ROW = (3, 2)  # the widths of a question and its answer


def _price(label: str, key: str, placeholder: str) -> Decimal | None:
    typed = st.number_input(label, value=None, format="%.2f", placeholder=placeholder, key=f"{key} price", width=160)
    return None if typed is None else Decimal(str(typed))


def _ratio(question: core.tradebook.Question, key: str, label: str) -> core.tradebook.Answer | None:
    st.session_state.setdefault(f"{key} ratio", question.ratio)  # a box that is given a value cannot be emptied
    ratio = st.number_input(label, 0.001, 1000.0, None, 1.0, "%.4g", key=f"{key} ratio", width=160)
    if ratio is None:
        return None
    return core.tradebook.Answer(
        about=core.tradebook.About.SPLIT, symbol=question.symbol, day=question.day, ratio=ratio
    )


def _split(question: core.tradebook.Question, key: str) -> core.tradebook.Answer | None:
    return _ratio(question, key, "Each share became")


def _holding(question: core.tradebook.Question, key: str) -> core.tradebook.Answer | core.Refusal | None:
    price = _price("Bought at", key, "Leave out")
    day = st.date_input("On", None, date(1990, 1, 1), question.day, format="DD/MM/YYYY", key=f"{key} day", width=130)
    with st.popover("More", width="content"):
        quantity = st.number_input("Shares bought", 1, value=question.quantity, key=f"{key} quantity")
        split = _ratio(question, key, "Or each share became")
    if price is None:
        return split or question.likely
    if day is None or quantity is None:
        return core.Refusal(f"Give the date on which you bought {question.symbol}, and how many. Nothing was saved.")
    return core.tradebook.Answer(about=question.about, symbol=question.symbol, day=day, quantity=quantity, price=price)


def _expiry(question: core.tradebook.Question, key: str) -> core.tradebook.Answer | None:
    close = _price("The close", key, "Leave out" if question.may_be_closing else "Ask later")
    answer = core.tradebook.Answer(about=question.about, symbol=question.symbol, day=question.day, price=close)
    if question.close:
        is_settled = st.checkbox("Held to expiry", key=f"{key} held")
        answer = answer.model_copy(update={"price": close or question.close})
    else:
        is_settled = not question.has_futures and st.checkbox("Expired worthless", key=f"{key} lapsed")
    return answer if is_settled or close is not None else question.likely


KINDS = {
    "split": (_split, "Splits and bonuses", "A 1:1 bonus is 2, and no change is 1. Empty a box to answer later."),
    "holding": (_holding, "Sales with no purchase", "Give what you paid, or they stay out."),
    "expiry": (_expiry, "Contracts at expiry", ""),
}


def _save(given: list[core.tradebook.Answer | core.Refusal | None]) -> None:
    for refusal in given:
        if isinstance(refusal, core.Refusal):
            raise refusal
    answers = [answer for answer in given if isinstance(answer, core.tradebook.Answer)]
    core.tradebook.answer_all(session.workspace(), session.book().name, answers)
    session.done(f"Saved {formats.count(len(answers), 'answer')}.")


def _form(asked: list[core.tradebook.Question]) -> None:
    book = session.book().name
    given = []
    with st.form("questions", border=False, enter_to_submit=False):
        with st.container(height=420 if len(asked) > 6 else "content", border=False, gap="xsmall"):
            for about, (ask, heading, hint) in KINDS.items():
                of_kind = [question for question in asked if question.about == about]
                if of_kind:
                    markup.show(markup.tag("b", heading), markup.quiet(hint))
                for question in of_kind:
                    words, boxes = st.columns(ROW, vertical_alignment="center")
                    with words:
                        markup.show(question.text)
                    with boxes, st.container(horizontal=True, vertical_alignment="bottom"):
                        given.append(ask(question, f"{book} {hash(question)}"))
        if st.form_submit_button("Save these answers", type="primary"):
            with markup.refusals():
                _save(given)


def _answers(answers: list[core.tradebook.Answer]) -> None:
    workspace, book = session.workspace(), session.book().name
    for answer in reversed(answers):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.show(markup.quiet(str(answer)), width="content")
            if st.button("Undo", size="small", key=f"undo answer {answer.id} {answer}"):
                with markup.refusals():
                    session.done(f"Taken back: {core.tradebook.undo_answer(workspace, book, answer.id)}")


def _label(count: int) -> str:
    return f"{formats.count(count, 'question')} could change these figures"


def link() -> None:
    """For Trades. They are answered in the Journal."""
    if asked := core.tradebook.list_questions(session.workspace(), session.book().name):
        answer = markup.link("Answer in the Journal", "journal", view=in_doubt.QUESTIONS)
        markup.notice(f"{_label(len(asked))}.", answer, kind="warning")


def _ask() -> None:
    if asked := core.tradebook.list_questions(session.workspace(), session.book().name):
        does_a_result_wait = any(question.about != "holding" and not question.is_assumed for question in asked)
        is_open = does_a_result_wait or st.query_params.get("view") == in_doubt.QUESTIONS
        with st.expander(_label(len(asked)), expanded=is_open, icon=":material/help:"):
            _form(asked[:MOST_ASKED])
            if len(asked) > MOST_ASKED:
                markup.show(markup.quiet(f"{len(asked) - MOST_ASKED} more follow when these are saved."))


def show() -> None:
    _ask()
    if answers := core.tradebook.list_answers(session.workspace(), session.book().name):
        with st.expander("Your answers"):
            _answers(answers)
