"""Real values from the public functions, on made-up prices."""

import io
import zipfile
from datetime import date

import pandas as pd

import core
from tests.desks import LONG, as_file, cli, made_up

START = date(2019, 6, 3)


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


def _prices(workspace, yahoo):
    history = made_up()
    yahoo.list({"TCS.NS": history[:30]})
    found = {"refresh()": core.refresh(workspace, ["TCS"])}
    found["import_files()"] = core.import_files(workspace, [as_file(history)])
    found["record_dividend()"] = core.record_dividend(workspace, "ACME", date(2019, 6, 5), 2)
    found["record_split()"] = core.record_split(workspace, "TCS", history.day(10), 2)
    found["study()"] = core.study(workspace, ["ACME"])
    return found


def _desk(workspace):
    book = core.new_book(workspace, "p", START)
    run("event", "add", "2019-06-05", "Results", "--symbol", "ACME")
    said = core.read_statement(workspace, "never more than 35 shares of ACME", book="p")
    told = core.tell(workspace, said, as_rule=True)
    analysis = core.analyze(workspace, "ACME", "p", side=LONG)
    ticket = core.recommended_ticket(workspace, analysis)
    scan = core.run_scan(workspace, "p", everything=True)
    return {
        "Book": book,
        "Statement": said,
        "tell()": told,
        "Memory": told.memory,
        "Analysis": analysis,
        "BaseRate": analysis.base_rate,
        "Ticket": ticket,
        "WhatIf": core.what_if(workspace, analysis, ticket.order),
        "Scan": scan,
        "Sighting": scan.rows,
    }


def _trades(workspace, analysis):
    placed = core.place(workspace, core.Order("ACME", LONG, 10, 100, 2000), "p", seen=analysis)
    advanced = core.advance(workspace, "p", 3)
    core.amend_trade(workspace, placed.trade.id, stop=110)
    core.advance(workspace, "p", 2)
    closed = core.close_trade(workspace, placed.trade.id)
    core.advance(workspace, "p", 25)
    journal = core.read_journal(workspace, "p")
    return {"place()": placed, "advance()": advanced, "Trade": closed, "Fill": closed.fills, "Journal": journal}


def _experiment(workspace):
    number = core.new_experiment(workspace, core.Design(("ACME",), START, date(2019, 12, 31))).id
    report = core.run_experiment(workspace, number)
    rulings = core.experiment_rulings(workspace, number)
    with_a_setup = core.analyze(workspace, "ACME", as_of=rulings[0].day).hypothesis
    return {"ExperimentReport": report, "Experiment": report.experiment, "Ruling": rulings, "Hypothesis": with_a_setup}


def examples(workspace, yahoo):
    """Values by the public name that leads to them: a class's, or a function's with brackets."""
    found = _prices(workspace, yahoo) | _desk(workspace)
    found |= _trades(workspace, found["Analysis"]) | _experiment(workspace)
    found["send_all()"] = core.send_all(workspace)
    found["restore_backup()"] = core.restore_backup(core.backup(workspace), "copy")
    return found
