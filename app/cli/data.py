"""Commands that look after stored prices."""

from __future__ import annotations

from dataclasses import asdict
from datetime import date
from pathlib import Path

import click

from app import sentences
from app.cli import attention
from app.cli.base import DAY, core, dry_run_option, json_option, report, workspace


@click.group()
def data() -> None:
    """Stored series, and the imports that made them."""


@data.command("list")
@json_option
def list_series(as_json: bool) -> None:
    """List each series with its dates, its source and the days that it lacks."""
    opened = workspace()
    shapes, lines = [], []
    for each in core.prices.list_series(opened):
        found = core.prices.gaps_in(opened, each.symbol)
        shapes.append(vars(each) | {"gaps": list(map(asdict, found))})
        lines.append(f"{each.symbol}: {each.count:,} candles, {each.first} to {each.last}, from {each.source}")
        if found:
            earlier = f" There are earlier gaps too: see `trademind data gaps {each.symbol}`." if found[1:] else ""
            lines.append(f"  Missing: {found[-1]}{earlier}")
    report(as_json, shapes, "\n".join(lines) or "No prices.")


@data.command()
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1)
@click.option("--on", "day", type=DAY, help="Only the gaps that include this day.")
@click.option("--no-trading", is_flag=True, help="Say that there was no trading in any of them.")
@dry_run_option
@json_option
def gaps(symbols: tuple[str, ...], day: date | None, no_trading: bool, dry_run: bool, as_json: bool) -> None:
    """List the trading days that these series lack, or that any does, or answer them together."""
    opened = workspace()
    every = (gap for symbol in symbols or core.symbols(opened) for gap in core.prices.gaps_in(opened, symbol))
    found = [gap for gap in dict.fromkeys(every) if day is None or day in gap.days]
    questions = core.prices.once_each(found)
    lines = [*map(str, questions), attention.way_on(questions[-1])] if found else ["No day is missing."]
    if questions[1:]:
        lines.append("To say so of all of these, add --no-trading to this command.")
    if found and no_trading:
        dependants = core.prices.resting_on_answers(opened, found, rescales=False)
        if attention.announce(dependants, dry_run):
            found = core.prices.accept_gaps(opened, found)
            lines = [sentences.answered_gaps_line(found)]
            attention.after_prices_changed(opened)
    report(as_json, list(map(asdict, found)), "\n".join(lines))


@data.command()
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1)
@click.option("--on", "day", type=DAY, help="Only the jumps on this day.")
@click.option("--adjust", "are_splits", is_flag=True, help="Adjust for each, by the ratio that it resembles.")
@click.option("--real-moves", is_flag=True, help="None of them was a split.")
@dry_run_option
@json_option
def jumps(
    symbols: tuple[str, ...], day: date | None, are_splits: bool, real_moves: bool, dry_run: bool, as_json: bool
) -> None:
    """List the jumps that look like a split or bonus, in these series or in all, or answer them together."""
    if are_splits and real_moves:
        raise click.UsageError("Give --adjust or --real-moves, not both.")
    opened = workspace()
    every = (jump for symbol in symbols or core.symbols(opened) for jump in core.prices.price_jumps(opened, symbol))
    found = [jump for jump in dict.fromkeys(every) if day in (None, jump.day)]
    way_on = "To answer all of these, add --adjust or --real-moves. To answer some, name their symbols."
    way_on += " For a demerger, run: trademind adjust SYMBOL DATE --demerger"
    lines = [*map(str, found), way_on] if found else ["No jump is flagged."]
    if found and (are_splits or real_moves):
        dependants = core.prices.resting_on_answers(opened, found, rescales=are_splits)
        if attention.announce(dependants, dry_run):
            answers = core.prices.answer_jumps(opened, found, are_splits=are_splits)
            lines = [sentences.answered_jumps_line(answers, len(found), are_splits=are_splits)]
            answered = {(answer.symbol, answer.day) for answer in answers}
            found = [jump for jump in found if (jump.symbol, jump.day) in answered]
            attention.after_prices_changed(opened)
    report(as_json, list(map(asdict, found)), "\n".join(lines))


@data.command()
@click.argument("days", metavar="[DATE]...", type=DAY, nargs=-1)
@click.option("--remove", is_flag=True, help="Take these days back.")
@json_option
def holidays(days: tuple[date, ...], remove: bool, as_json: bool) -> None:
    """Say that NSE is or was closed on these days. With none, list the holidays that you have added."""
    if remove and not days:
        raise click.UsageError("Give the days to take back.")
    opened = workspace()
    if remove:
        for day in days:
            core.prices.remove_holiday(opened, day)
        said = "That is undone."
    elif days:
        said = sentences.holidays_line(core.prices.add_holidays(opened, days))
    else:
        built_in = f"Holidays are built in to {core.formats.day(core.prices.HOLIDAYS_KNOWN_THROUGH)}."
        said = "\n".join([built_in, *map(str, core.prices.list_holidays(opened))])
    if days:
        attention.after_prices_changed(opened)
    report(as_json, core.prices.list_holidays(opened), said)


@data.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="For dates that could be read either way.")
def lists(paths: tuple[Path, ...], dates: str | None) -> None:
    """Import NSE's holidays, futures lots, symbol changes, securities, corporate actions or board meetings."""
    opened = workspace()
    found = core.prices.read_lists(opened, core.files_at(paths), core.DateOrder(dates) if dates else None)
    click.echo("\n".join(core.prices.save_lists(opened, found)))
    attention.after_prices_changed(opened)


@data.command()
@json_option
def imports(as_json: bool) -> None:
    """List the imports, newest first."""
    found = core.prices.list_imports(workspace())
    lines = [f"{each.id}: {each.label}, {each.candles:,} candles, {each.imported_at:%Y-%m-%d %H:%M}" for each in found]
    report(as_json, [vars(each) for each in found], "\n".join(lines) or "No imports.")


@data.command()
@click.argument("import_id", metavar="ID", type=int)
@click.option("--yes", is_flag=True, help="Even if an open trade has met its candles.")
@dry_run_option
def undo(import_id: int, yes: bool, dry_run: bool) -> None:
    """Take an import back."""
    opened = workspace()
    if attention.announce(core.prices.resting_on_import(opened, import_id), dry_run):
        core.prices.undo_import(opened, import_id, under_open_trades=yes)
        click.echo(f"Import {import_id} is undone.")
        attention.after_prices_changed(opened)


@data.command()
@click.argument("symbol")
@dry_run_option
def remove(symbol: str, dry_run: bool) -> None:
    """Remove a series and its replayed lessons. Your closed trades stay."""
    opened = workspace()
    if attention.announce(core.prices.resting_on_removal(opened, symbol), dry_run):
        core.prices.remove_series(opened, symbol)
        click.echo("The series is removed.")


@data.command()
@click.argument("symbol")
@click.argument("kind", type=click.Choice(["share", "etf", "index"]), required=False)
def kind(symbol: str, kind: str | None) -> None:
    """Show or set whether it is a share, an ETF or an index, which decides its charges."""
    opened = workspace()
    if kind:
        core.prices.set_kind(opened, symbol, core.prices.InstrumentKind(kind))
    click.echo(core.prices.kind_of(opened, symbol))


@data.command()
@click.argument("symbol")
@click.argument("size", type=int, required=False)
def lot(symbol: str, size: int | None) -> None:
    """Show or set a futures lot, which lets a share be held short. 0 goes back to NSE's lots."""
    opened = workspace()
    if size is not None:
        core.prices.set_futures_lot(opened, symbol, size or None)
    click.echo(core.prices.futures_lot(opened, symbol) or "No futures lot is on record.")


def _recorded_and_flagged(opened: core.Workspace, symbol: str) -> list[str]:
    return [
        *map(sentences.action_line, core.prices.list_actions(opened, symbol)),
        *map(sentences.no_trading_line, core.prices.answered_gaps(opened, symbol)),
        *map(str, core.prices.price_jumps(opened, symbol)),
        *map(str, core.prices.gaps_in(opened, symbol)),
    ]


def _take_back(opened: core.Workspace, symbol: str, day: date, kind: str | None) -> None:
    is_an_action = kind or any(action.day == day for action in core.prices.list_actions(opened, symbol))
    gap = core.prices.gap_at(core.prices.answered_gaps(opened, symbol), day)
    if gap and not is_an_action:
        core.prices.reopen_gap(opened, gap)
    elif not is_an_action and day in core.prices.list_holidays(opened):
        core.prices.remove_holiday(opened, day)
    else:
        core.prices.undo_adjustment(opened, symbol, day, core.prices.ActionKind(kind) if kind else None)


@click.command()
@click.argument("symbol")
@click.argument("day", metavar="[EX_DATE]", type=DAY, required=False)
@click.option("--ratio", type=float, help="What earlier prices are divided by: 2 for a 1:1 bonus.")
@click.option("--dividend", metavar="RUPEES", help="A dividend of this much a share.")
@click.option("--demerger", is_flag=True, help="The fall at that day's open went to a new company's shares.")
@click.option("--real-move", is_flag=True, help="The flagged jump was no split, or the gap is real.")
@click.option("--no-trading", is_flag=True, help="It did not trade on the missing days around this one.")
@click.option("--undo", is_flag=True, help="Take back what was recorded for the day.")
@click.option("--kind", type=click.Choice(["split", "demerger", "dividend"]), help="Which to undo, of several.")
@dry_run_option
def adjust(
    symbol: str,
    day: date | None,
    ratio: float | None,
    dividend: str | None,
    demerger: bool,
    real_move: bool,
    no_trading: bool,
    undo: bool,
    kind: str | None,
    dry_run: bool,
) -> None:
    """Record a split, bonus, demerger, dividend or suspension. With no date, list what is recorded or flagged."""
    chosen = [ratio is not None, dividend is not None, demerger, real_move, no_trading, undo].count(True)
    if chosen > 1 or (chosen and day is None):
        raise click.UsageError(
            "Give the ex-date, and at most one of --ratio, --dividend, --demerger, --real-move, --no-trading "
            "and --undo."
        )
    if kind and not undo:
        raise click.UsageError("--kind goes with --undo.")
    opened = workspace()
    if day is None:
        click.echo("\n".join(_recorded_and_flagged(opened, symbol)) or "Nothing is recorded or flagged.")
        return
    rescales = not (real_move or no_trading or dividend is not None)
    if not attention.announce(core.prices.resting_on_series(opened, symbol, date.min if rescales else day), dry_run):
        return
    is_a_jump = any(jump.day == day for jump in core.prices.price_jumps(opened, symbol))
    is_a_gap = core.prices.gap_at(core.prices.gaps_in(opened, symbol), day) is not None
    if undo:
        _take_back(opened, symbol, day, kind)
        click.echo("That is undone.")
    elif demerger:
        click.echo(sentences.action_line(core.prices.record_demerger(opened, symbol, day)))
    elif dividend is not None:
        click.echo(sentences.action_line(core.record_dividend(opened, symbol, day, dividend)))
    elif no_trading or (real_move and is_a_gap and not is_a_jump):
        click.echo(sentences.no_trading_line(core.prices.accept_gap(opened, symbol, day)))
    elif real_move:
        click.echo(sentences.action_line(core.prices.accept_as_real_move(opened, symbol, day)))
    else:
        click.echo(sentences.action_line(core.record_split(opened, symbol, day, ratio)))
    attention.after_prices_changed(opened)
