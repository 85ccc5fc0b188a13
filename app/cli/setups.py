"""Commands that define and test setups."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any

import click

from app.cli.base import DAY, SIDE, core, json_option, pass_on, report, warn, workspace
from app.cli.rehearsing import Command

leave_out_option = click.option("--leave-out", is_flag=True, help="Drop the parts that cannot be computed.")


def plan_options(command: Command) -> Command:
    for option in reversed(
        [
            click.option("--side", type=SIDE, help="[default: long]"),
            click.option("--stop", type=float, metavar="ATRS", help="[default: 1.5]"),
            click.option("--target", metavar="ATRS", help="Or none.  [default: none, or 3 if no exit is given at all]"),
            click.option("--trail", type=float, metavar="ATRS", help="Trail the stop behind each close; 0 is off."),
            click.option("--hold", type=int, metavar="DAYS", help="The most trading days to hold.  [default: 10]"),
            click.option("--exit-when", metavar="TEXT", help="Leave at the open after a close on which this holds."),
            leave_out_option,
            json_option,
        ]
    ):
        command = option(command)
    return command


def _read(text: str, leave_out: bool) -> core.setups.Condition:
    try:
        condition = core.setups.parse_condition(text, leave_out=leave_out)
    except core.setups.CannotCompute as refusal:
        raise click.ClickException(
            f"{refusal}{' Add --leave-out for that.' if refusal.can_leave_out else ''}"
        ) from None
    for note in condition.notes:
        warn(note)
    if condition.left_out:
        warn(f"Left out: {', '.join(condition.left_out)}.")
    return condition


def _kept(text: str, leave_out: bool) -> str:
    """As it was typed, unless something has been left out."""
    condition = _read(text, leave_out)
    return condition.text if condition.left_out else text


def _target(text: str) -> float | None:
    if text.strip().lower() == "none":
        return None
    try:
        return float(text) or None
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number of ATRs, or none.", param_hint="--target") from None


def _changed(
    setup: core.setups.Definition, when: str | None, side: str | None, leave_out: bool, **exits: Any
) -> core.setups.Definition:
    given = {name: value for name, value in exits.items() if value is not None}
    if "target" in given:
        given["target"] = _target(given["target"])
    if given.get("exit_when"):
        given["exit_when"] = _kept(given["exit_when"], leave_out)
    return replace(
        setup,
        when=setup.when if when is None else _kept(when, leave_out),
        side=core.Side(side) if side else setup.side,
        plan=replace(setup.plan, **given),
    )


def _setup_json(setup: core.setups.Definition) -> dict[str, Any]:
    about = {"name": core.setups.title(setup), "kind": core.setups.kind_of(setup), "version": setup.version or None}
    return about | {"side": setup.side, "when": setup.when, "reading": setup.condition.reading} | asdict(setup.plan)


def _in_words(setup: core.setups.Definition) -> str:
    name = setup.label if setup.is_saved else f"{core.setups.title(setup)} ({core.setups.kind_of(setup)})"
    return f"{name}: {setup.side}, {setup.plan}.\n  {setup.condition.reading}"


def _save(opened: core.Workspace, draft: core.setups.Definition, as_json: bool, *, replacing: bool) -> None:
    saved = core.setups.save_setup(opened, draft, replacing=replacing)
    if missing := core.setups.missing_series(opened, saved):
        warn(missing)
    pass_on(opened)
    report(
        as_json,
        _setup_json(saved),
        f"Saved {_in_words(saved)}\nIt is scanned from now on. `trademind study` learns how it did before.",
    )


@click.group()
def setup() -> None:
    """Your own setups: a condition and an exit plan."""


@setup.command()
@click.argument("text")
@leave_out_option
@json_option
def check(text: str, leave_out: bool, as_json: bool) -> None:
    """Read a condition, or a Chartink clause, back in plain words."""
    condition = _read(text, leave_out)
    value = {name: getattr(condition, name) for name in ("reading", "text", "notes", "left_out")}
    report(as_json, value, condition.reading)


@setup.command()
@click.argument("name")
@click.option("--when", metavar="TEXT", help="A condition, or a Chartink clause.")
@click.option("--copy", "original", metavar="NAME", help="Start from another setup.")
@plan_options
def add(name: str, original: str | None, as_json: bool, **terms: Any) -> None:
    """Save a setup."""
    opened = workspace()
    if original:
        start = replace(core.setups.get_setup(opened, original), name=name)
    elif terms["when"] is None:
        raise click.UsageError("Give --when, or --copy another setup.")
    else:
        has_another_exit = any(terms[name] is not None for name in ("stop", "trail", "hold", "exit_when"))
        plan = core.setups.Plan(target=None) if has_another_exit else core.setups.Plan()
        start = core.setups.Definition(name, core.Side.LONG, "", plan)
    _save(opened, _changed(start, **terms), as_json, replacing=False)


@setup.command()
@click.argument("name")
@click.option("--when", metavar="TEXT", help="A condition, or a Chartink clause.")
@plan_options
def edit(name: str, as_json: bool, **terms: Any) -> None:
    """Change a setup, which makes a new version of it."""
    opened = workspace()
    old = core.setups.get_setup(opened, name)
    if not old.is_saved:
        raise click.ClickException(f'{name} comes with TradeMind. Copy it first: setup add "my {name}" --copy "{name}"')
    _save(opened, _changed(old, **terms), as_json, replacing=True)


@setup.command("list")
@json_option
def list_setups(as_json: bool) -> None:
    """List your setups, the presets and the built-in ones."""
    found = core.setups.list_setups(workspace()).values()
    report(as_json, list(map(_setup_json, found)), "\n".join(map(_in_words, found)))


@setup.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a setup, with its earlier versions."""
    opened = workspace()
    found = core.setups.get_setup(opened, name)
    versions = core.setups.versions_of(opened, found.name) if found.is_saved else []
    renewal = core.setups.update_notices.why_renewed(opened, found)
    lines = [
        _in_words(found),
        f"  As typed: {found.when}",
        *([f"  {renewal}"] if renewal else []),
        *(f"Before, {_in_words(each)}" for each in versions[-2::-1]),
    ]
    history = {"versions": list(map(_setup_json, versions)), "why_renewed": renewal}
    report(as_json, _setup_json(found) | history, "\n".join(lines))


@setup.command()
@click.argument("name")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Stop scanning a setup, and withdraw its replayed lessons. Your trades keep its name."""
    opened = workspace()
    removed = core.setups.remove_setup(opened, name)
    pass_on(opened)
    report(as_json, _setup_json(removed), f"Removed {_in_words(removed)}")


@setup.command()
@click.argument("name")
@click.argument("symbols", nargs=-1)
@json_option
def signals(name: str, symbols: tuple[str, ...], as_json: bool) -> None:
    """List every day on which a setup's condition holds, as symbol and date."""
    opened = workspace()
    days = core.setups.signal_days(opened, core.setups.get_setup(opened, name), symbols)
    lines = "\n".join(f"{symbol} {day}" for symbol, day in days)
    report(as_json, [{"symbol": symbol, "date": day} for symbol, day in days], lines or "It never holds.")


def _mean_json(mean: core.setups.Mean | None) -> dict[str, float | None]:
    return {name: getattr(mean, name, None) for name in ("mean", "low", "high")}


def _test_json(tested: core.setups.Backtest) -> dict[str, Any]:
    trades, universe = tested.trades.drop(columns="row"), tested.universe
    days = {name: trades[name].dt.strftime("%Y-%m-%d") for name in ("signal_date", "entry_date", "exit_date")}
    return {
        "answer": core.setups.answer.headline(tested),
        "verdict": tested.verdict,
        "thin": tested.is_thin,
        "mean_r": _mean_json(tested.mean_r),
        "edge": _mean_json(tested.edge),
        "control": tested.control,
        "edge_any_day": _mean_json((tested.edges or {}).get(core.setups.ControlKind.ANY_DAY)),
        "edge_last_third": _mean_json(tested.last_third),
        "tries": tested.tries,
        "from": universe.first,
        "to": universe.last,
        "sealed_from": universe.sealed_from if universe.is_sealed else None,
        "seal_broken": tested.was_seen or tested.looks.by_others(tested.setup) > 0 or universe.shows_sealed_dates,
        "unfinished": len(tested.open_r),
        "over_missing_days": tested.over_missing_days,
        "trades": trades.assign(**days).astype(object).where(trades.notna(), None).to_dict("records"),
    }


@setup.command("test")
@click.argument("name")
@click.argument("symbols", nargs=-1)
@click.option("--from", "first", type=DAY)
@click.option("--to", "last", type=DAY, help="With this, nothing is sealed.")
@click.option("--most-traded", type=int, metavar="N", help="On each day, only the N most traded shares.")
@click.option("--no-charges", is_flag=True, help="Leave charges out.")
@click.option("--reveal", is_flag=True, help="Also test on the sealed dates.")
@json_option
def run_test(name: str, symbols: tuple[str, ...], no_charges: bool, reveal: bool, as_json: bool, **limits: Any) -> None:
    """Test whether a setup beats the same exit plan without its condition.

    The latest dates are sealed unless you give --to or --reveal.
    """
    opened, answer = workspace(), core.setups.answer
    first = limits["first"]
    is_asked_for = bool(first and core.symbols(opened)) and first >= core.setups.seal(opened.store)
    scope = core.setups.Scope(symbols, with_charges=not no_charges, is_revealed=reveal or is_asked_for, **limits)
    tested = core.setups.backtest(opened, core.setups.get_setup(opened, name), scope)
    lines = [
        answer.headline(tested),
        *answer.details(tested),
        answer.luck(tested, tested.tries),
        *answer.small_print(tested),
    ]
    if tested.universe.is_sealed:
        lines.append("Add --reveal to open the sealed dates.")
    report(as_json, _test_json(tested) if as_json else None, "\n".join(lines))
