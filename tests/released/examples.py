"""Real values from the public functions, on made-up prices."""

import io
import zipfile
from datetime import date

import pandas as pd

import core
from tests.desks import LONG, as_file, cli, made_up


def run(*arguments):
    result = cli(*arguments)
    assert result.exit_code == 0, (arguments, result.output)
    return result.stdout


def traded(workspace):
    """Imports ACME, and closes one trade in the practice book `p`."""
    core.import_files(workspace, [as_file(made_up(count=300))])
    core.new_book(workspace, "p", date(2018, 1, 15))
    trade = core.place(workspace, core.Order("ACME", LONG, 10, 100, 900), "p").trade
    core.advance(workspace, "p", 2)
    core.close_trade(workspace, trade.id)


def headings(content):
    return list(pd.read_csv(io.BytesIO(content)))


def tables(workspace, folder):
    """The column headings of every table that a program can read."""
    traded(workspace)
    journal = core.read_journal(workspace, "p")
    sheets = pd.read_excel(io.BytesIO(core.export_xlsx(workspace, "p")), sheet_name=None, engine="openpyxl")
    core.export_everything(workspace, folder / "all.zip")
    with zipfile.ZipFile(folder / "all.zip") as archive:
        zipped = {name: archive.read(name) for name in ("trades/p.csv", "prices/ACME.csv")}
    run("experiment", "ACME")
    run("experiments", "export", 1, folder / "decisions.csv")
    return {
        "candles()": list(core.candles(workspace, "ACME")),
        "forecasts()": list(core.forecasts(workspace, "ACME", date(2018, 1, 15))),
        "read_journal().trades": [journal.trades.index.name, *journal.trades],
        "read_journal().curve": list(journal.curve),
        "export_csv()": headings(core.export_csv(workspace, "p")),
        **{f"export_xlsx() {title}": list(sheet) for title, sheet in sheets.items()},
        **{f"export_everything() {name}": headings(content) for name, content in zipped.items()},
        "trademind candles": headings(run("candles", "ACME").encode()),
        "trademind forecasts": headings(run("forecasts", "ACME", "--from", "2018-01-15").encode()),
        "trademind experiments export": headings((folder / "decisions.csv").read_bytes()),
    }
