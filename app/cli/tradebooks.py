"""Commands for a broker's tradebook: importing it, and answering what its fills leave open."""

from __future__ import annotations

from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

import click

from app import sentences
from app.cli.base import DAY, core, json_option, pairs, pass_on, progress_bar, report, warn, workspace

MOST_ASKED = 10
book_option = click.option("--book", default="broker", show_default=True, help="The tradebook's book.")
HOW_TO_ANSWER = {
    "split": "split {symbol} {day} RATIO (1 if the count did not change)",
    "holding": "holding {symbol} DATE QUANTITY PRICE",
    "expiry": "expiry {symbol} {day} CLOSE",
}


def _question_json(question: core.tradebook.Question) -> dict[str, Any]:
    return question.model_dump()


def _question_line(question: core.tradebook.Question, book: str) -> str:
    command = HOW_TO_ANSWER[question.about].format(symbol=question.symbol, day=question.day)
    likely = f" Likely: {question.likely}" if question.about == "split" and question.likely else ""
    return f"{question.text}{likely} Answer with: trademind fills {command} --book {book}"


def _past_a_stop(opened: core.Workspace, book: core.Book) -> list[str]:
    return [
        f"{holding.symbol}: you added at {core.formats.number(lot.cost)} on {core.formats.day(lot.fills[0].day)}, "
        "past its stop."
        for holding in core.paper.list_holdings(opened, book)
        for lot in holding.bought_past_stop
    ]


def _warn_of_what_is_open(asked: list[core.tradebook.Question], unpriced: core.tradebook.Unpriced, book: str) -> None:
    formats = core.formats
    for question in asked[:MOST_ASKED]:
        warn(_question_line(question, book))
    if asked[MOST_ASKED:]:
        warn(f"`trademind fills questions --book {book}` lists all {len(asked)} questions.")
    if unpriced.symbols:
        warn(
            f"No prices are stored for {formats.some_of(unpriced.symbols, 8)}. P&L needs none; charts and the market's "
            f"state do. `trademind fills fetch --book {book}` fetches them."
        )
    if unpriced.names:
        warn(
            f"No symbol is known for {formats.some_of(list(unpriced.names.values()), 5)}. Their trades count all the "
            "same; give one with `trademind fills name NAME SYMBOL`."
        )


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--book", default="broker", show_default=True, help="A book of its own, made if it is new.")
@click.option("--capital", metavar="RUPEES", help="For a new book. By default, the most that it ever had invested.")
@click.option("--account", default="", metavar="NAME", help="By default, the file's broker and client id say.")
@click.option("--column", multiple=True, callback=pairs, metavar="MEANING=HEADING", help="Correct the guess.")
@click.option("--name", multiple=True, callback=pairs, metavar="COMPANY=SYMBOL", help="Say what a name is.")
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Which comes first, where the dates do not say.")
@click.option("--yes", is_flag=True, help="Accept the guessed columns of a file in no known broker's layout.")
@json_option
def tradebook(
    paths: tuple[Path, ...],
    book: str,
    capital: str | None,
    account: str,
    column: dict[str, str],
    name: dict[str, str],
    dates: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Import a broker's tradebook."""
    opened = workspace()
    hints = core.Hints(column, name, core.DateOrder(dates) if dates else None)
    read = core.tradebook.read_tradebook(opened, core.files_at(paths), hints)
    for source, header in read.headers.items():
        if not (header.layout or header.missing or yes):
            guess = ", ".join(f"{meaning}={heading}" for meaning, heading in header.mapping.items())
            kind = (
                "seems to be your own sheet, a row a trade" if header.is_own_sheet else "is in no known broker's layout"
            )
            raise click.ClickException(
                f"{source} {kind}, so check this guess at its columns: {guess}. "
                "Run again with --yes to accept it, and with --column to correct it."
            )
    with progress_bar("Matching") as progress:
        done = core.tradebook.import_tradebook(opened, read, book, capital, progress, account)
    journal = core.read_journal(opened, book)
    losses = journal.money.losses
    pass_on(opened)
    asked, unpriced = core.tradebook.list_questions(opened, book), core.tradebook.without_prices(opened, book)
    by_cause = core.tradebook.by_cause(done.left_out)
    done = replace(done, notices=[*done.notices, *_past_a_stop(opened, journal.book)])
    for line in [*done.notices, *(sentences.left_out_line(rows) for rows in by_cause.values())]:
        warn(line)
    _warn_of_what_is_open(asked, unpriced, book)
    if len({file.account for file in core.tradebook.list_files(opened, book)}) > 1:
        went = "; ".join(f"{source} is in {name}" for source, name in done.accounts.items())
        warn(f"Accounts are matched apart: {went}. `trademind fills account` joins two that are one.")
    value = asdict(done) | {
        "notices": [*done.notices, *(question.text for question in asked)],
        "left_out": [vars(row) | {"place": str(row.place)} for row in done.left_out],
        "left_out_by_cause": {cause: len(rows) for cause, rows in by_cause.items()},
        "layouts": {source: header.layout and header.layout.name for source, header in read.headers.items()},
        "realised": vars(journal.realised),
        "parts": vars(journal.money.parts),
        "in_doubt": journal.money.in_doubt,
        "costliest": [{"title": loss.title, "amount": -loss.net, "evidence": f"{loss.held}."} for loss in losses],
        "questions": list(map(_question_json, asked)),
        "without_prices": unpriced.symbols,
        "unknown_names": list(unpriced.names.values()),
    }
    harm = [f"  {loss.title} lost {core.formats.rupees(-loss.net)}. {loss.held}." for loss in losses]
    report(as_json, value, "\n".join([*journal.money.lines, *harm, f"Added {sentences.imported_line(done)}"]))


@click.group()
def fills() -> None:
    """A tradebook's files and accounts, the questions that its fills leave open, and their prices."""


@fills.command("files")
@book_option
@json_option
def list_files(book: str, as_json: bool) -> None:
    """List the imported files, with their accounts."""
    files = core.tradebook.list_files(workspace(), book)
    lines = [f"File {file.id}: {file.name}, in {file.account}. {sentences.file_span(file)}." for file in files]
    report(as_json, {"files": list(map(asdict, files))}, "\n".join(lines) or "The book has no files.")


@fills.command("undo-file")
@click.argument("file")
@book_option
@json_option
def undo_file(file: str, book: str, as_json: bool) -> None:
    """Take out one imported FILE, by its number or name, after a backup."""
    opened = workspace()
    found = core.tradebook.find_file(opened, book, file)
    core.backup(opened)
    core.tradebook.undo_file(opened, book, found.id)
    pass_on(opened)
    if not found.digest:
        warn(sentences.UNDONE_FROM_AN_EARLIER_RELEASE)
    said = f"{found.name} is undone. What you typed on its trades returns if you import them again."
    report(as_json, {"id": found.id, "name": found.name, "account": found.account}, said)


@fills.command("account")
@click.argument("account")
@click.argument("name")
@book_option
@json_option
def rename_account(account: str, name: str, book: str, as_json: bool) -> None:
    """Give an ACCOUNT a new NAME, or join it to the account that has that name."""
    opened = workspace()
    name = core.tradebook.rename_account(opened, book, account, name)
    pass_on(opened)
    report(as_json, {"account": name}, f"{account} is now {name}.")


@fills.command()
@book_option
@json_option
def typed(book: str, as_json: bool) -> None:
    """List the fills that you typed, and that no file has replaced yet."""
    found = core.tradebook.list_typed_fills(workspace(), book)
    terms = ("id", "day", "is_purchase", "quantity", "price")
    value = [{"symbol": symbol} | {name: getattr(fill, name) for name in terms} for symbol, fill in found]
    lines = [f"Fill {fill.id}, {symbol}: {fill}." for symbol, fill in found]
    report(as_json, value, "\n".join(lines) or "No typed fill is waiting for a file.")


@fills.command("undo-typed")
@click.argument("number", type=int)
@book_option
@json_option
def undo_typed(number: int, book: str, as_json: bool) -> None:
    """Take out a fill that you typed, by its NUMBER."""
    opened = workspace()
    core.tradebook.undo_typed_fill(opened, book, number)
    pass_on(opened)
    report(as_json, {"undone": number}, f"Fill {number} is undone.")


@fills.command("move-file")
@click.argument("file")
@click.argument("account")
@book_option
@json_option
def move_file(file: str, account: str, book: str, as_json: bool) -> None:
    """Put one FILE, by its number or name, into another ACCOUNT, which may be new."""
    opened = workspace()
    account = core.tradebook.move_file(opened, book, file, account)
    pass_on(opened)
    report(as_json, {"account": account}, f"The file is now in {account}.")


@fills.command()
@book_option
@json_option
def questions(book: str, as_json: bool) -> None:
    """List the open questions, and the answers given."""
    opened = workspace()
    asked, answers = core.tradebook.list_questions(opened, book), core.tradebook.list_answers(opened, book)
    value = {"questions": list(map(_question_json, asked)), "answers": [each.model_dump() for each in answers]}
    lines = [_question_line(each, book) for each in asked] or ["No question is open."]
    report(as_json, value, "\n".join([*lines, *(f"Answer {each.id}: {each}" for each in answers)]))


@fills.command()
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1)
@book_option
@json_option
def accept(symbols: tuple[str, ...], book: str, as_json: bool) -> None:
    """Give the likely answer to every open question, or to those on some symbols.

    Sales with no purchase stay out, as do contracts that may have been opened before your files.
    """
    opened = workspace()
    wanted = {symbol.upper() for symbol in symbols}
    asked = [each for each in core.tradebook.list_questions(opened, book) if not wanted or each.symbol in wanted]
    saved = core.tradebook.answer_all(opened, book, [question.likely for question in asked if question.likely])
    pass_on(opened)
    lines = [f"Answer {answer.id}: {answer}" for answer in saved] or ["No open question has a likely answer."]
    report(as_json, [answer.model_dump() for answer in saved], "\n".join(lines))


def _answered(opened: core.Workspace, answer: core.tradebook.Answer, as_json: bool) -> None:
    pass_on(opened)
    report(as_json, answer.model_dump(), f"Answer {answer.id}: {answer}")


@fills.command()
@click.argument("symbol")
@click.argument("day", metavar="DATE", type=DAY)
@click.argument("ratio", type=float)
@book_option
@json_option
def split(symbol: str, day: date, ratio: float, book: str, as_json: bool) -> None:
    """Say that each share had become RATIO shares by DATE."""
    opened = workspace()
    _answered(opened, core.tradebook.answer_split(opened, book, symbol, day, ratio), as_json)


@fills.command()
@click.argument("symbol")
@click.argument("day", metavar="DATE", type=DAY)
@click.argument("quantity", type=int)
@click.argument("price")
@book_option
@json_option
def holding(symbol: str, day: date, quantity: int, price: str, book: str, as_json: bool) -> None:
    """Give a purchase from before your files begin."""
    opened = workspace()
    _answered(opened, core.tradebook.answer_holding(opened, book, symbol, day, quantity, price), as_json)


@fills.command()
@click.argument("symbol")
@click.argument("day", metavar="DATE", type=DAY)
@click.argument("close", required=False)
@click.option("--lapsed", is_flag=True, help="The options held to it were worth nothing.")
@book_option
@json_option
def expiry(symbol: str, day: date, close: str | None, lapsed: bool, book: str, as_json: bool) -> None:
    """Give the underlying's close on an expiry."""
    if lapsed == (close is not None):
        raise click.UsageError("Give either the close or --lapsed.")
    opened = workspace()
    _answered(opened, core.tradebook.answer_expiry(opened, book, symbol, day, close), as_json)


@fills.command()
@click.argument("number", type=int)
@book_option
def undo(number: int, book: str) -> None:
    """Take back an answer."""
    opened = workspace()
    answer = core.tradebook.undo_answer(opened, book, number)
    pass_on(opened)
    click.echo(f"Taken back: {answer}")


@fills.command("name")
@click.argument("name")
@click.argument("symbol")
@book_option
def name_share(name: str, symbol: str, book: str) -> None:
    """Say which NSE symbol a name is."""
    opened = workspace()
    symbol = core.tradebook.name_share(opened, book, name, symbol)
    pass_on(opened)
    click.echo(f"{name} is {symbol} from now on.")


@fills.command()
@book_option
def fetch(book: str) -> None:
    """Fetch from Yahoo the prices that a tradebook lacks."""
    opened = workspace()
    with progress_bar("Fetching") as progress:
        said = core.prices.fetch_for_tradebook(opened, book, progress)
    pass_on(opened)
    click.echo(said)


COMMANDS = (tradebook, fills)
