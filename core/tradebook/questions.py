"""What only the trader can say about a tradebook, and what they have said."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from core.base import formats
from core.store.connection import Store


class About(StrEnum):
    SPLIT = "split"  # or a bonus, or a demerger, which leaves the count as it was
    HOLDING = "holding"  # shares sold, with no purchase in the book
    EXPIRY = "expiry"  # contracts held to the end, with no close of the underlying stored


class Question(BaseModel, frozen=True):
    """`day` is that of the fill that raised it, or the expiry."""

    about: About
    symbol: str
    day: date
    text: str  # with its evidence
    ratio: float | None = None  # the shares that each most likely became; 1 for no change
    since: date | None = None  # the last day with a price from before the split
    price_after: float | None = None  # the price on `day`
    quantity: int | None = None  # sold with no purchase
    is_assumed: bool = False  # quantities and prices both show the ratio, so it counts until the trader says no
    has_futures: bool = False  # which cannot lapse as an option can
    may_be_closing: bool = False  # its contracts may have ended a position from before the book's files
    close: Decimal | None = None  # the stored one on that expiry

    @property
    def likely(self) -> "Answer | None":
        """None where only a price will do."""
        answer = Answer(about=self.about, symbol=self.symbol, day=self.day)
        if self.about is About.SPLIT:
            return answer.model_copy(update={"ratio": self.ratio}) if self.ratio else None
        if self.about is About.EXPIRY:
            return answer.model_copy(update={"is_left_out": True}) if self.may_be_closing else None
        return answer


class Answer(BaseModel, frozen=True):
    """A split has its ratio, which is 1 for none. A holding has its quantity, price and day of purchase.

    An expiry has the underlying's close as its price, or none if the options lapsed.
    """

    about: About
    symbol: str
    day: date
    ratio: float = 1
    quantity: int = 0  # 0 leaves the sales out
    price: Decimal | None = None
    since: date | None = None  # this and the next are those of the question about a split
    price_after: float | None = None
    is_left_out: bool = False  # the contracts of an expiry ended a position from before the book's files
    sold_on: date | None = None  # the first sale that a holding was given for
    bought_before: int = 0  # what the book's fills came to before that sale, when the holding was given
    id: int = 0

    @property
    def key(self) -> str:
        """That of the fill which stands for an opening holding, and so its lot's ticket."""
        return f"held {self.id}"

    def __str__(self) -> str:
        day = formats.day(self.day)
        price = formats.number(self.price or 0)
        if self.is_left_out:
            return f"{self.symbol} contracts of {day} that were opened before your files stay out."
        if self.about is About.EXPIRY:
            return (
                f"{self.symbol} closed at {price} on {day}."
                if self.price
                else f"{self.symbol} options lapsed on {day}."
            )
        if self.about is About.SPLIT and self.ratio == 1:
            return f"Your number of {self.symbol} shares had not changed by {day}."
        if self.about is About.SPLIT:
            return f"Each {self.symbol} share had become {self.ratio:.4g} by {day}."
        if self.quantity:
            return f"You bought {formats.number(self.quantity, 0)} {self.symbol} at {price} on {day}."
        return f"Sales of {self.symbol} with no purchase, from {day}, stay out."


def keep(store: Store, book: str, symbol: str, questions: list[Question]) -> None:
    """In place of those that the symbol had."""
    store.run("DELETE FROM broker_questions WHERE book = ? AND symbol = ?", book, symbol)
    for each in questions:
        store.run("INSERT INTO broker_questions VALUES (?, ?, ?)", book, symbol, each.model_dump_json())


def of_book(store: Store, book: str) -> list[Question]:
    rows = store.run("SELECT question FROM broker_questions WHERE book = ?", book)
    return [Question.model_validate_json(body) for (body,) in rows]


def answers(store: Store, book: str, symbol: str | None = None) -> list[Answer]:
    """Oldest first."""
    sql = "SELECT id, symbol, answer FROM broker_answers WHERE book = ?1 AND (?2 IS NULL OR symbol = ?2) ORDER BY id"
    return [
        Answer.model_validate_json(body).model_copy(update={"id": number, "symbol": now_called})
        for number, now_called, body in store.run(sql, book, symbol)
    ]


def add_answer(store: Store, book: str, answer: Answer) -> Answer:
    number = store.insert("broker_answers", {"book": book, "symbol": answer.symbol, "answer": answer.model_dump_json()})
    return answer.model_copy(update={"id": number})


def remove_answer(store: Store, number: int) -> None:
    store.run("DELETE FROM broker_answers WHERE id = ?", number)


def move_answers(store: Store, book: str, symbol: str, now_called: str) -> None:
    store.run("UPDATE broker_answers SET symbol = ? WHERE book = ? AND symbol = ?", now_called, book, symbol)
