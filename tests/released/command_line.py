"""Describes the commands, and the JSON that they really print."""

import json
import shlex
from datetime import date
from functools import partial

import click

import core
from app.cli import trademind
from tests.desks import made_up
from tests.released.examples import run

# The keys of these objects are data, such as symbols and ids, so they are recorded as *.
KEYED_BY_DATA = ("$.hypothesis.applies", "$.by", "$.added", "$.skipped", "$.fetched", "$.failed")
KEYED_BY_DATA += ("$.forecast.drivers.direction", "$.forecast.drivers.volatility")
JSON_TYPES = {dict: "object", list: "list", str: "string", bool: "boolean", int: "number", float: "number"}
ORDER = "ACME --book p --side long --stop 100 --target 2000"

# Each line is run with --json if its command takes that. Trade 1 and M-1 are the trader's, as the study comes later.
# The tag fomo sets a trade apart, which fills in `with_those_set_apart`.
STEPS = f"""
import ACME.csv SHORT.csv
book new p --start 2019-05-02
trade open {ORDER} --quantity 30 --trail 9 --tag fomo
trade amend 1 --hold 12 --target 1900
book advance p --days 2
trade amend 1 --stop 110
trade close 1 --note early
trade open {ORDER} --quantity 7 --limit 750 --expiry 5
trade amend 2 --stop 105
trade cancel 2
trade open {ORDER} --quantity 5
trade enter 3 --price {{close}}
trade close 3
trade open ACME --side long --quantity 5 --stop 100 --target 2000 --price {{last}} --date 2021-01-04
trade correct 4 --price {{dearer}}
trade past ACME --side long --quantity 5 --entry-date 2018-01-15 --exit-date 2018-01-22 {{past_prices}}
tell "never more than 35 shares of ACME" --yes --book p
tell "never more than 40 shares of ACME" --yes --replace --book p
tell "I trade badly on Mondays" --book p
memory edit M-1 "left too early"
memory wrong M-1 --reason slip
memory restore M-1
memory wrong M-1 M-2 --reason slip
memory restore M-1 M-2
memory show M-1
study
book set p --risk-percent 0.5 --rate dp=15
book advance p --days 19
event add 2019-06-05 Results --symbol ACME
event list
analyze ACME --book p --side long
analyze ACME --as-of 2019-06-03
scan --book p --all
trade take {ORDER} --quantity 10
book advance p
trade skip ACME --book p --side long --reason tired
ask "how did my trades do?" --book p
ask "RBI surprise hike, ACME gapped down, I am long" --book p --event
book advance p --days 25
book list
book show p
trade list --book p
trade list --book p --shadows
journal --book p
memory list
memory beliefs --book p
memory delete M-2
memory delete M-3 M-4
tradebook fills.csv --yes
experiment ACME --from 2019-01-01 --to 2019-12-31 --apart-from 2019-07-01
experiments list
experiments show 1
experiments resume 1 --background
watch add TCS
watch list
sync
data list
data imports
data gaps
data jumps
market nifty50 --no-fetch
market --clear
setup check "close above sma(20)"
setup add mine --when "close above sma(20)"
setup edit mine --hold 5
setup show mine
setup list
setup signals mine ACME
setup test mine ACME
setup remove mine
alert add ACME 750
alert list
habits --book p
review --book p --week 2019-05-06
memory add-rule no_widening
memory summary --book p
trade history 4
trade void 4
fills questions
book new q --start 2019-05-02
book rename q r
book delete r --yes
profile list
doctor
backup
"""


def commands(command=trademind, name="trademind", parent=None):
    """Every command, by the words that call it, with its arguments in order and its options by flag."""
    context = click.Context(command, parent, **command.context_settings)
    described = {"arguments": [], "options": {}}
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Argument):
            described["arguments"].append(_parameter(parameter))
        else:
            for flag in (*parameter.opts, *parameter.secondary_opts):
                described["options"][flag] = _parameter(parameter)
    found = {name: described}
    if isinstance(command, click.Group):
        for word in command.list_commands(context):
            found |= commands(command.get_command(context, word), f"{name} {word}", context)
    return found


def _parameter(parameter):
    about = parameter.to_info_dict()
    described = {"values": 0 if about.get("is_flag") else about["nargs"]}
    described |= {name: True for name in ("required", "multiple") if about[name]}
    if about["default"] is not None and about["default"] is not False:
        described["default"] = str(about["default"])
    if choices := about["type"].get("choices"):
        described["choices"] = [getattr(choice, "value", choice) for choice in choices]
    return described


def keys(value, path="$"):
    """The path and the JSON type of everything in a value, at every depth."""
    yield path, JSON_TYPES.get(type(value), "null")
    if isinstance(value, dict):
        for key, inner in value.items():
            is_data = path in KEYED_BY_DATA
            yield from keys(inner, f"{path}.{'*' if is_data else key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")


def _write_files(history, folder):
    history.to_frame().to_csv(folder / "ACME.csv", index=False)
    split = history[:40].to_frame()
    split.loc[:19, ["open", "high", "low", "close"]] *= 2
    split.to_csv(folder / "SHORT.csv", index=False)
    fills = [f"{history.day(at)},ACME,{way},10,{history.close[at]}" for at, way in ((220, "B"), (225, "S"))]
    unreadable = f"{history.day(230)},ACME,B,ten,100"
    (folder / "fills.csv").write_text("\n".join(["Date,Scrip,B/S,Qty,Rate", *fills, unreadable]))


def _steps(history):
    close = {history.day(at).isoformat(): f"{price:.2f}" for at, price in enumerate(history.close)}
    return STEPS.strip().format(
        close=close["2019-05-06"],
        last=f"{history.close[-1]:.2f}",
        dearer=f"{history.close[-1] + 1:.2f}",
        past_prices=f"--entry-price {close['2018-01-15']} --exit-price {close['2018-01-22']}",
    )


def _hindsight(kept, request):
    """Recalls every document that it has been given."""
    if request["path"].endswith("/recall"):
        return 200, {"results": [{"id": "1", "text": "kept", "document_id": each} for each in kept]}
    if request["method"] == "POST":
        kept.extend(item["document_id"] for item in request["body"]["items"])
    if request["method"] in ("POST", "DELETE"):
        return 200, {"success": True, "bank_id": "b", "items_count": 1, "async": False}
    disposition = {"skepticism": 5, "literalism": 4, "empathy": 2}
    return 200, {"bank_id": "b", "name": "b", "mission": "", "disposition": disposition}


class Printed:
    """Runs commands, and keeps the JSON types that each has printed at each path."""

    def __init__(self):
        self.commands, self.types = commands(), {}

    def run(self, *words):
        name = "trademind " + " ".join(words[:2])
        if name not in self.commands:
            name = f"trademind {words[0]}"
        if "--json" not in self.commands[name]["options"]:
            run(*words)
            return None
        value = json.loads(run(*words, "--json"))
        self.note(f"{name} --background" if "--background" in words else name, value)
        return value

    def note(self, name, value):
        for path, kind in keys(value):
            self.types.setdefault(name, {}).setdefault(path, set()).add(kind)


def printed_json(folder, yahoo, stand_in, monkeypatch):
    """For each command, the JSON types at each path of what it prints."""
    history, printed = made_up(), Printed()
    monkeypatch.chdir(folder)
    _write_files(history, folder)
    yahoo.list({"TCS.NS": history[:30]})
    for line in _steps(history).splitlines():
        printed.run(*shlex.split(line))

    design = core.Design(("ACME",), date(2019, 1, 1), date(2019, 12, 31), apart_from=date(2019, 7, 1))
    unstarted = core.new_experiment(core.open_workspace(), design)
    printed.run("experiments", "resume", str(unstarted.id))
    run("feedback", "add", "M-1", "--category", "stop", "--text", "tight")
    printed.note("trademind feedback export", json.loads(run("feedback", "export").splitlines()[0]))
    printed.run("restore", printed.run("backup", "copy.zip")["path"])
    core.open_workspace("spare")
    printed.run("profile", "rename", "spare", "other")
    printed.run("profile", "delete", "other", "--yes")

    stand_in.replies = [partial(_hindsight, [])]
    monkeypatch.setenv("HINDSIGHT_URL", stand_in.url)
    printed.run("memory", "check")
    monkeypatch.delenv("HINDSIGHT_URL")
    return printed.types
