"""The command that chooses a market, and fetches and studies its shares."""

from __future__ import annotations

from pathlib import Path

import click

from app.cli import attention
from app.cli.base import core, json_option, progress_bar, report, warn, workspace

WIDER_MARKET = "For a fair test against NIFTY, run: trademind market wide"


def _named(opened: core.Workspace, name: str) -> core.prices.MarketList:
    if built_in := core.prices.built_in_market(name):
        return built_in
    if name.lower().startswith("nifty") and not Path(name).exists():
        raise core.Refusal(
            f"{name} is neither a file nor a built-in list. Use wide, nifty50, nifty100, nifty200 or a file."
        )
    found, notices = core.prices.read_market(opened, core.files_at([Path(name)]))
    for notice in notices:
        warn(notice)
    return found


def _fetch_and_study(opened: core.Workspace, members: tuple[str, ...]) -> core.prices.Refreshed:
    with progress_bar("Fetching") as progress:
        result = core.refresh(opened, progress=progress)
    for line in result.failures:
        warn(line)
    if result.blocked:
        warn("What was fetched is kept. To carry on, run this again later, or open the app.")
    if fetched := [symbol for symbol in members if symbol in result.added]:
        with progress_bar("Studying") as progress:
            core.study(opened, fetched, progress)
        attention.warn_of([jump for symbol in fetched for jump in core.prices.price_jumps(opened, symbol)])
    attention.after_prices_changed(opened)
    return result


@click.command()
@click.argument("name", metavar="[wide|nifty50|nifty100|nifty200|FILE]", required=False)
@click.option("--clear", is_flag=True, help="Stop fetching the list. Its prices stay.")
@click.option("--no-fetch", is_flag=True, help="Only choose the list.")
@json_option
def market(name: str | None, clear: bool, no_fetch: bool, as_json: bool) -> None:
    """Choose a list of shares, then fetch and study them. With no list, show the chosen one.

    Start with `wide`: the shares that were ever among the 200 most traded and still trade. An index flatters the past.
    """
    if clear and name:
        raise click.UsageError("Give a list or --clear, not both.")
    opened = workspace()
    result = core.prices.Refreshed()
    if clear:
        core.prices.clear_market(opened)
    elif name:
        wanted = _named(opened, name)
        core.prices.choose_market(opened, wanted)
        if not no_fetch:
            result = _fetch_and_study(opened, wanted.symbols)
    chosen = core.prices.chosen_market(opened)
    if chosen is None:
        said = "The list is cleared. Its prices stay." if clear else "No list is chosen. Try: trademind market wide"
        report(as_json, None, said)
        return
    lacking = core.prices.members_without_prices(opened)
    age = chosen.age_notice(opened.today)
    bias = core.prices.bias_of_list(chosen)
    lines = [line for line in (str(chosen), age, bias.line) if line]
    if bias.is_winners:
        lines.append(WIDER_MARKET)
    if lacking:
        lines.insert(1, f"No prices yet for {core.formats.some_of(lacking, 8)}.")
    shape = {"name": chosen.name, "as_of": chosen.as_of, "from_file": chosen.is_from_file, "symbols": chosen.symbols}
    fetch = {"without_prices": lacking, "fetched": result.added, "failed": result.failed, "survivors": bias.is_winners}
    report(as_json, shape | fetch, "\n".join(lines))
    if result.failed and len(lacking) == len(chosen.symbols):
        raise click.ClickException("No prices could be fetched for the list.")
