"""Names the shares whose results wait for an answer."""

import core
from app import markup

QUESTIONS = "questions"


def show(money: core.journal.Money) -> None:
    if money.in_doubt:
        markup.notice(money.waiting, markup.link("Answer the questions", "journal", view=QUESTIONS), kind="warning")
