"""The trader's answers to a tradebook's questions. Each matches its instrument anew, and can be undone."""

from collections.abc import Sequence
from datetime import date

from core.base import formats
from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.market.corporate_actions import LARGEST_RATIO
from core.market.files.dates import FIRST_YEAR
from core.market.instruments import canonical
from core.tradebook import book_capital, book_trades, fill_rows, matching_shares, questions
from core.tradebook.questions import About, Answer, Question
from core.trading import books
from core.trading.contracts import check_quantity
from core.workspace import Workspace


def list_questions(workspace: Workspace, book: str) -> list[Question]:
    """What the fills alone do not settle, but for expiries still to come. Those that change a count come first."""
    asked = questions.of_book(workspace.store, books.get(workspace.store, book).name)
    due = [each for each in asked if each.about is not About.EXPIRY or each.day < workspace.today]
    return sorted(due, key=lambda each: (list(About).index(each.about), each.symbol, each.day))


def list_answers(workspace: Workspace, book: str) -> list[Answer]:
    return questions.answers(workspace.store, books.get(workspace.store, book).name)


def _checked_holding(workspace: Workspace, book: str, answer: Answer, asked: Sequence[Question]) -> Answer:
    check_quantity(answer.quantity)
    if asked and answer.day > asked[0].day:
        raise Refusal(
            f"The purchase of {answer.symbol} cannot come after the sale, which was on {formats.day(asked[0].day)}."
        )
    fills = fill_rows.load(workspace.store, book, answer.symbol)
    sold_on = asked[0].day if asked else min(fill.day for fill in fills)
    return answer.model_copy(
        update={"sold_on": sold_on, "bought_before": matching_shares.net_bought_before(fills, sold_on)}
    )


def _checked(workspace: Workspace, book: str, answer: Answer, open_questions: Sequence[Question]) -> Answer:
    asked = [each for each in open_questions if (each.about, each.symbol) == (answer.about, answer.symbol)]
    if answer.about is About.EXPIRY and answer.day not in {each.day for each in asked}:
        raise Refusal(f"No contract on {answer.symbol} waits for the close of {formats.day(answer.day)}.")
    if not date(FIRST_YEAR, 1, 1) <= answer.day <= workspace.today:
        raise Refusal(f"The date must be from {FIRST_YEAR} to today, not {formats.day(answer.day)}.")
    if book not in fill_rows.books_with(workspace.store, answer.symbol):
        raise Refusal(f"The book {book} has no fills in {answer.symbol}.")
    if not 1 / LARGEST_RATIO <= answer.ratio <= LARGEST_RATIO:
        raise Refusal(f"A share cannot become {answer.ratio:g}. A 1:1 bonus is 2, a 1:2 bonus 1.5, and no change 1.")
    if answer.about is About.SPLIT:
        seen = next((each.model_dump(include={"since", "price_after"}) for each in asked if each.day == answer.day), {})
        return answer.model_copy(update=seen)
    if answer.price is None:
        return answer
    answer = answer.model_copy(update={"price": positive_amount(answer.price, f"price of {answer.symbol}")})
    return _checked_holding(workspace, book, answer, asked) if answer.about is About.HOLDING else answer


def answer_all(workspace: Workspace, book: str, answers: Sequence[Answer]) -> list[Answer]:
    """Saves all or none, each in place of an earlier answer about the same thing and day."""
    store = workspace.store
    saved = []
    with store.write():
        account = books.get(store, book)
        asked = list_questions(workspace, book)
        for answer in [_checked(workspace, account.name, each, asked) for each in answers]:
            for earlier in questions.answers(store, account.name, answer.symbol):
                if (earlier.about, earlier.day) == (answer.about, answer.day):
                    questions.remove_answer(store, earlier.id)
            saved.append(questions.add_answer(store, account.name, answer))
        for symbol in dict.fromkeys(answer.symbol for answer in saved):
            book_trades.match_in(workspace, account, symbol)
        book_capital.follow(store, account.name)
    return saved


def answer_split(workspace: Workspace, book: str, symbol: str, day: date, ratio: float) -> Answer:
    """Each share held before `day` had become `ratio` by then. 1 says that the count did not change."""
    return answer_all(workspace, book, [Answer(about=About.SPLIT, symbol=canonical(symbol), day=day, ratio=ratio)])[0]


def answer_holding(workspace: Workspace, book: str, symbol: str, day: date, quantity: int, price: Price) -> Answer:
    """Shares bought on `day`, before the book's files begin. The price is what was paid then."""
    paid = positive_amount(price, "price")
    answer = Answer(about=About.HOLDING, symbol=canonical(symbol), day=day, quantity=quantity, price=paid)
    return answer_all(workspace, book, [answer])[0]


def answer_expiry(workspace: Workspace, book: str, symbol: str, day: date, close: Price | None) -> Answer:
    """The underlying's close on an expiry. None says that the options held to it lapsed, worth nothing."""
    price = None if close is None else positive_amount(close, "close")
    return answer_all(workspace, book, [Answer(about=About.EXPIRY, symbol=canonical(symbol), day=day, price=price)])[0]


def undo_answer(workspace: Workspace, book: str, number: int) -> Answer:
    store = workspace.store
    with store.write():
        account = books.get(store, book)
        answer = next((each for each in questions.answers(store, account.name) if each.id == number), None)
        if answer is None:
            raise Refusal(f"The book {account.name} has no answer {number}.")
        questions.remove_answer(store, number)
        book_trades.match_in(workspace, account, answer.symbol)
        book_capital.follow(store, account.name)
    return answer
