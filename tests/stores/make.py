"""Makes the fixture of a new store format: python -m tests.stores.make N. Those already here are never remade."""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.desks import cli, cli_json, made_up

STEPS = [
    "study ACME",
    "book new p --start 2018-01-15",
    "book set p --risk-percent 0.5 --rate delivery_percent=0.1",
    "adjust ACME 2018-01-18 --dividend 2",
    "event add 2018-01-17 Results --symbol ACME",
    "trade take ACME --book p --side long --quantity 30 --stop 100 --target 900 --tag plan --reason liked",
    "book advance p --days 3",
    "trade amend 1 --stop 110",
    "trade close 1 --quantity 10",
    "book advance p",
    "trade close 1 --note =जल्दी",
    "trade skip ACME --book p --side long --reason tired",
    "trade open ACME --book p --side long --quantity 5 --stop 100 --target 900 --trail 9",
    "book advance p",
    "trade open ACME --book p --side long --quantity 7 --stop 100 --target 900 --limit 150 --expiry 5",
    ["tell", "never more than 35 shares of ACME", "--yes"],
    ["tell", "I trade badly on Mondays"],
    ["ask", "how did my trades do?", "--book", "p"],
    "feedback add ACME --category stop --down --text tight",
    "memory wrong M-1 --reason slip",
    "experiment ACME",
    "review --book p --write steady --focus widened_stop",
]
READINGS = [
    "book list",
    "book show p",
    "trade list --book p",
    "trade list --book p --shadows",
    "trade list --book broker",
    "memory list",
    "memory show M-1",
    "event list",
    "data list",
    "experiments show 1",
]


def readings():
    read = {line: cli_json(*line.split()) for line in READINGS}
    for key in ("meaning", "notices"):  # worded when they are read, and not stored
        del read["experiments show 1"][key]
    return read


def make(number):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRADEMIND_HOME"] = folder
        prices, fills = Path(folder) / "ACME.csv", Path(folder) / "fills.csv"
        history = made_up(count=300)
        history.to_frame().to_csv(prices, index=False)
        rows = (f"{history.day(at)},ACME,{way},10,{history.close[at]}" for at, way in ((220, "B"), (225, "S")))
        fills.write_text("\n".join(["Date,Scrip,B/S,Qty,Rate", *rows]))
        target = Path(__file__).with_name(f"format-{number}.zip")
        for step in (
            ["import", prices],
            *STEPS,
            ["tradebook", fills, "--yes"],
            "fills holding ACME 2017-02-01 3 250",
            "trade open ACME --book broker --side long --quantity 4 --stop 100 --target 900",
            ["backup", target],
        ):
            result = cli(*step.split() if isinstance(step, str) else step)
            assert result.exit_code == 0, (step, result.output)
        target.with_suffix(".json").write_text(json.dumps(readings(), ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    make(int(sys.argv[1]))
