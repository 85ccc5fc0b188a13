"""The trader's answers to a tradebook's questions. Each matches its instrument anew, and can be undone."""

from datetime import date

from core.base import formats
from core.base.errors import Refusal
from core.base.money import Price, positive_amount
from core.market.files.dates import FIRST_YEAR
from core.market.instruments import canonical
from core.tradebook import book_trades, fill_rows, questions
from core.tradebook.questions import About, Answer, Question
from core.trading import books
from core.workspace import Workspace

LARGEST_RATIO = 1000


def list_questions(workspace: Workspace, book: str) -> list[Question]:
    """What the fills alone do not settle, with the evidence."""
    name = books.get(workspace.store, book).name
    return questions.due(questions.of_book(workspace.store, name), workspace.today)


def list_answers(workspace: Workspace, book: str) -> list[Answer]:
    return questions.answers(workspace.store, books.get(workspace.store, book).name)


def _save(workspace: Workspace, book: str, answer: Answer) -> Answer:
    """In place of an earlier answer about the same thing and day."""
    store = workspace.store
    if not date(FIRST_YEAR, 1, 1) <= answer.day <= workspace.today:
        raise Refusal(f"The date must be from {FIRST_YEAR} to today, not {formats.day(answer.day)}.")
    with store.write():
        account = books.get(store, book)
        if answer.symbol not in fill_rows.symbols(store, account.name):
            raise Refusal(f"The book {account.name} has no fills in {answer.symbol}.")
        for earlier in questions.answers(store, account.name, answer.symbol):
            if (earlier.about, earlier.day) == (answer.about, answer.day):
                questions.remove_answer(store, earlier.id)
        saved = questions.add_answer(store, account.name, answer)
        book_trades.match_in(workspace, account, answer.symbol)
    return saved


def answer_split(workspace: Workspace, book: str, symbol: str, day: date, ratio: float) -> Answer:
    """Each share held before `day` had become `ratio` by then. 1 says that the count did not change."""
    if not 1 / LARGEST_RATIO <= ratio <= LARGEST_RATIO:
        raise Refusal(f"A share cannot become {ratio:g}. A 1:1 bonus is 2, a 1:2 bonus 1.5, and no change 1.")
    return _save(workspace, book, Answer(about=About.SPLIT, symbol=canonical(symbol), day=day, ratio=ratio))


def answer_holding(workspace: Workspace, book: str, symbol: str, day: date, quantity: int, price: Price) -> Answer:
    """Shares bought on `day`, before the book's files begin. The price is what was paid then."""
    symbol = canonical(symbol)
    if not 0 < quantity < 10**9:
        raise Refusal(f"The quantity must be at least 1 and under 100 crore, not {quantity}.")
    for asked in list_questions(workspace, book):
        if (asked.about, asked.symbol) == (About.HOLDING, symbol) and day > asked.day:
            raise Refusal(f"The purchase cannot come after the sale, which was on {formats.day(asked.day)}.")
    paid = positive_amount(price, "price")
    return _save(workspace, book, Answer(about=About.HOLDING, symbol=symbol, day=day, quantity=quantity, price=paid))


def leave_sales_out(workspace: Workspace, book: str, question: Question) -> Answer:
    """Stops asking about sales with no purchase."""
    return _save(workspace, book, Answer(about=About.HOLDING, symbol=question.symbol, day=question.day))


def answer_expiry(workspace: Workspace, book: str, symbol: str, day: date, close: Price | None) -> Answer:
    """The underlying's close on an expiry. None says that the options held to it lapsed, worth nothing."""
    symbol = canonical(symbol)
    asked = {(each.about, each.symbol, each.day) for each in list_questions(workspace, book)}
    if (About.EXPIRY, symbol, day) not in asked:
        raise Refusal(f"No contract on {symbol} waits for the close of {formats.day(day)}.")
    price = None if close is None else positive_amount(close, "close")
    return _save(workspace, book, Answer(about=About.EXPIRY, symbol=symbol, day=day, price=price))


def undo_answer(workspace: Workspace, book: str, number: int) -> Answer:
    store = workspace.store
    with store.write():
        account = books.get(store, book)
        answer = next((each for each in questions.answers(store, account.name) if each.id == number), None)
        if answer is None:
            raise Refusal(f"The book {account.name} has no answer {number}.")
        questions.remove_answer(store, number)
        book_trades.match_in(workspace, account, answer.symbol)
    return answer
