import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.desks import as_file, cli, cli_json, made_up

ROOT = Path(__file__).parents[2]
TRADE_KEYS = {"id", "status", "quantity", "entry_date", "entry_price", "exit_date", "exit_price", "exit_reason"}


@pytest.fixture
def imported(tmp_path):
    path = tmp_path / "tcs.csv"
    path.write_bytes(as_file(made_up(count=600)).content)
    assert cli("import", path).exit_code == 0
    return path


def test_the_whole_loop_runs_from_the_command_line(imported):
    assert cli("study", "TCS").exit_code == cli("book", "new", "p", "--start", "2019-01-15").exit_code == 0
    analysis = cli_json("analyze", "tcs", "--book", "p", "--side", "long")
    assert (analysis["as_of"], analysis["hindsight"], len(analysis["stages"])) == ("2019-01-15", "not_configured", 6)
    assert analysis["indicators"]["atr_14"] > 0 and 0 < analysis["forecast"]["p_up"] < 1
    idea = analysis["hypothesis"]
    assert set(idea["cited"]) <= {memory["id"] for memory in analysis["memories"]} and idea["analyst"] == "rules"

    terms = "--quantity", idea["quantity"], "--stop", idea["stop"], "--target", idea["target"]
    order = cli_json("trade", "open", "TCS", "--book", "p", "--side", "long", *terms)
    assert order.keys() >= TRADE_KEYS and (order["status"], order["net_pnl"]) == ("pending", None)
    cli("book", "advance", "p")
    trade = cli_json("trade", "close", order["id"], "--note", "=1+1")
    assert trade["gross_pnl"] == pytest.approx((trade["exit_price"] - trade["entry_price"]) * trade["quantity"])
    assert trade["net_pnl"] == pytest.approx(trade["gross_pnl"] - trade["charges"]["total"])
    assert sum(trade["charges"].values()) == pytest.approx(2 * trade["charges"]["total"])
    assert cli_json("trade", "list", "--book", "p") == [trade]

    [lesson] = [memory for memory in cli_json("memory", "list") if memory["trade_id"] == trade["id"]]
    assert lesson["kind"] == "outcome" and "=1+1\n" in lesson["text"]
    for command, is_recalled in ((["wrong", "--reason", "no"], False), (["restore"], True)):
        assert cli("memory", *command, lesson["id"]).exit_code == 0
        assert (lesson["id"] in cli("analyze", "TCS", "--book", "p", "--json").stdout) == is_recalled
    off = cli_json("analyze", "TCS", "--book", "p", "--no-memory")
    assert (off["memories"], off["stages"][2]["status"]) == ([], "skipped")


def test_candles_come_out_as_they_went_in(imported):
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(cli("candles", "TCS").stdout)), pd.read_csv(imported), check_dtype=False
    )


def test_a_dates_forecast_is_the_same_however_it_is_asked_for(imported):
    first = pd.read_csv(io.StringIO(cli("forecasts", "TCS", "--from", "2019-01-15").stdout)).iloc[0]
    forecast = cli_json("analyze", "TCS", "--as-of", "2019-01-15")["forecast"]
    assert first.to_dict() == pytest.approx({"date": "2019-01-15"} | {k: forecast[k] for k in first.index[1:]})
    assert list(first.index) == ["date", "p_up", "variance", "p10", "p90"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyze NOPE --json", "no prices for NOPE"),
        ("analyze TCS --as-of 2017-02-01", "needs 200"),
        ("analyze TCS --as-of 2999-01-01", "in the future"),
        ("analyze TCS --as-of 31/02/2019", "not a date"),
        ("analyze TCS --as-of 2019-01-15 --book live", "not both"),
        ("analyze TCS --book nope", "no book named"),
        ("study TCS NOPE", "no prices for NOPE"),
        ("trade close 99999999999999999999999", "no trade"),
        ("memory restore M-1", "no memory"),
        ("import missing.csv", "missing.csv"),
        ("--profile ../x memory list", "cannot name a profile"),
    ],
)
def test_a_refusal_is_one_message_on_standard_error(imported, command, message):
    result = cli(*command.split())
    assert result.exit_code != 0 and result.stdout == "" and message in result.stderr
    assert cli_json("memory", "list") == []


def loaded_by(*command):
    script = "import sys, trademind\ntry: trademind.main()\nfinally: print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script, *command], cwd=ROOT, capture_output=True, text=True)
    return ran.stdout.split()


def test_help_loads_no_heavy_library():
    loaded = loaded_by("--help")
    assert "click" in loaded and not {"pandas", "numpy", "streamlit", "pydantic"} & set(loaded)


def test_listing_books_loads_no_page_and_no_model_library():
    loaded = loaded_by("book", "list")
    unused = {"scipy.special", "scipy.sparse", "lightgbm", "core.advisor", "core.journal", "core.lab", "core.scan"}
    assert "live:" in loaded and not unused & set(loaded)
