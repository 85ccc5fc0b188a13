"""Everything in a profile, as files that need no TradeMind to read."""

from collections.abc import Callable
from pathlib import Path

from core.base.spreadsheets import as_csv
from core.journal import export
from core.lab import experiments
from core.prices import catalogue
from core.trading import books
from core.upkeep.backups import new_zip
from core.workspace import Workspace

ABOUT = """Everything in one TradeMind profile, apart from keys.

trades/       one sheet for each book, in rupees
prices/       one sheet for each instrument, which TradeMind can import again
pictures/     each trade's picture, by the trade's number
experiments/  each finished experiment, by its number
tables/       every other table of the store, as it is kept: memories, notes, rules, fills, feedback and so on.
              Money is in paise, dates are ISO, and binary values are hexadecimal.

Text that a spreadsheet would run as a formula has an apostrophe before it.
To move a profile to another machine, use `trademind backup` instead.
"""
TABLES = """SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('candles', 'pictures')
            AND name NOT GLOB '*sqlite_*' AND name NOT GLOB 'memory_words*' ORDER BY name"""


def export_everything(
    workspace: Workspace, path: Path, *, force: bool = False, report: Callable[[Workspace, int], bytes] | None = None
) -> None:
    """Writes the whole profile as a zip of plain files. Refused if `path` exists, unless `force`.

    `report` makes a page of a finished experiment, by its number, to go beside the sheet of its decisions.
    """
    store = workspace.store
    with new_zip(path, force=force) as archive:
        archive.writestr("README.txt", ABOUT)
        for book in books.every(store):
            archive.writestr(f"trades/{book.name}.csv", export.export_csv(workspace, book.name))
        for listed in catalogue.list_series(workspace):
            archive.writestr(
                f"prices/{listed.symbol}.csv", catalogue.candles(workspace, listed.symbol).to_csv(index=False)
            )
        for number, kind, content in store.run("SELECT trade_id, kind, content FROM pictures"):
            archive.writestr(f"pictures/{number}.{kind}", content)
        for (table,) in store.rows(TABLES):
            cursor = store.run(f"SELECT * FROM {table}")
            rows = ([cell.hex() if isinstance(cell, bytes) else cell for cell in row] for row in cursor)
            archive.writestr(f"tables/{table}.csv", as_csv([name for name, *_ in cursor.description], rows))
        for number in [experiment.id for experiment in experiments.list_experiments(workspace) if experiment.verdict]:
            if report:
                archive.writestr(f"experiments/{number}.html", report(workspace, number))
            archive.writestr(f"experiments/{number}.csv", experiments.experiment_csv(workspace, number))
