"""Commands that define setups."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import click

from app.cli.base import SIDE, book_option, core, json_option, pass_on, report, warn, workspace
from app.cli.rehearsing import Command
from app.cli.setup_tests import run_test

LEVELS = ("entry_at", "stop", "target", "first_target", "trail")
PERIOD = click.Choice(["weekly", "monthly", "none"], case_sensitive=False)
leave_out_option = click.option("--leave-out", is_flag=True, help="Drop the parts that cannot be computed.")


def plan_options(command: Command) -> Command:
    for option in reversed(
        [
            click.option("--side", type=SIDE, help="[default: long]"),
            click.option("--entry-above", metavar="VALUE", help="Enter only above this level, as in high or 0.5%."),
            click.option("--entry-below", metavar="VALUE", help="Or only below it. With none, enter at the next open."),
            click.option("--expiry", type=int, metavar="DAYS", help="How long such an order stands.  [default: 1]"),
            click.option("--stop", metavar="LEVEL", help="2 (ATRs), 5% or lowest(low, 10).  [default: 1.5]"),
            click.option("--target", metavar="LEVEL", help="Or 2R.  [default: none, or 3 if no exit is given at all]"),
            click.option("--first-target", metavar="LEVEL", help="A part leaves here."),
            click.option("--first-percent", type=float, metavar="N", help="How much of it.  [default: 50]"),
            click.option("--break-even", metavar="R", help="Move the stop to the entry; 0 is off."),
            click.option("--trail", metavar="DISTANCE", help="Trail the stop behind each close; 0 is off."),
            click.option("--hold", type=int, metavar="DAYS", help="The most trading days to hold.  [default: 10]"),
            click.option("--exit-when", metavar="TEXT", help="Leave at the open after a close on which this holds."),
            click.option("--rank-by", metavar="VALUE", help="The highest is taken first, as in change(126). Or none."),
            click.option("--rebalance", type=PERIOD, help="A rotation. It has only the exits that you give."),
            click.option(
                "--keep", type=int, metavar="N", help="Sell what has left the best N.  [default: the positions]"
            ),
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


def _entry(side: core.Side, above: str | None, below: str | None) -> dict[str, Any]:
    if above is not None and below is not None:
        raise click.UsageError("Give --entry-above or --entry-below, and not both.")
    level, kinds = core.setups.level_in(above or below or "", "entry"), core.setups.EntryKind
    is_a_stop = (above is not None) == (side is core.Side.LONG)
    return {"entry_at": level, "entry": (kinds.STOP if is_a_stop else kinds.LIMIT) if level else kinds.NEXT_OPEN}


def _in_r(text: str) -> float:
    try:
        return float(text.strip().lower().removesuffix("r"))
    except ValueError:
        raise click.UsageError("--break-even is measured in R, the distance to the stop. Give it as 1R.") from None


def _plan(plan: core.setups.Plan, side: core.Side, given: dict[str, Any]) -> core.setups.Plan:
    readers: dict[str, Callable[[Any], dict[str, Any]]] = {
        "stop": lambda text: {"stop": core.setups.level_in(text, "stop")},
        "target": lambda text: {"target": core.setups.level_in(text, "target")},
        "first_target": lambda text: {"first_target": core.setups.level_in(text, "first target")},
        "first_percent": lambda percent: {"first_share": percent / 100},
        "break_even": lambda text: {"break_even_r": _in_r(text)},
        "trail": lambda text: {"trail": core.setups.distance_in(text) or 0},
        "hold": lambda days: {"hold": days},
        "expiry": lambda days: {"expiry": days},
        "exit_when": lambda text: {"exit_when": text and _kept(text, given["leave_out"])},
    }
    changes: dict[str, Any] = {}
    for name in readers.keys() & given.keys():
        changes |= readers[name](given[name])
    if given.keys() & {"entry_above", "entry_below"}:
        changes |= _entry(side, given.get("entry_above"), given.get("entry_below"))
    return replace(plan, **changes)


def _picking(old: core.setups.Picking, given: dict[str, Any]) -> core.setups.Picking:
    rank_by, period = (given.get(name, getattr(old, name)) or "none" for name in ("rank_by", "rebalance"))
    rank_by = "" if rank_by.strip().lower() == "none" else rank_by
    rebalance = None if period == "none" else core.setups.Period(period)
    return core.setups.Picking(rank_by, rebalance, given.get("keep", old.keep if rank_by and rebalance else None))


def _changed(setup: core.setups.Definition, terms: dict[str, Any]) -> core.setups.Definition:
    given = {name: value for name, value in terms.items() if value is not None}
    side = core.Side(given.get("side", setup.side))
    return replace(
        setup,
        when=_kept(given["when"], given["leave_out"]) if "when" in given else setup.when,
        side=side,
        plan=_plan(setup.plan, side, given),
        picking=_picking(setup.picking, given),
    )


def _setup_json(setup: core.setups.Definition) -> dict[str, Any]:
    """`levels` has each as it is typed. Under its own name, a level is in ATRs, or null if it is given otherwise."""
    about = {"name": core.setups.title(setup), "kind": core.setups.kind_of(setup), "version": setup.version or None}
    plan = asdict(setup.plan)
    levels = {name: core.setups.as_typed(getattr(setup.plan, name)) for name in LEVELS}
    plan |= {name: None for name in LEVELS if isinstance(plan[name], dict)} | {"levels": levels}
    if setup.plan.hold == core.setups.UNTIL_SOLD:
        plan["hold"] = None
    signals = {"side": setup.side, "when": setup.when, "reading": setup.condition.reading}
    return about | signals | plan | asdict(setup.picking)


def _in_words(setup: core.setups.Definition) -> str:
    name = setup.label if setup.is_saved else f"{core.setups.title(setup)} ({core.setups.kind_of(setup)})"
    return f"{name}: {setup.side}, {setup.terms}.\n  {setup.condition.reading}"


def _save(opened: core.Workspace, draft: core.setups.Definition, as_json: bool, *, replacing: bool) -> None:
    saved = core.setups.save_setup(opened, draft, replacing=replacing)
    if missing := core.setups.missing_series(opened, saved):
        warn(missing)
    pass_on(opened)
    learning = "" if saved.is_rotation else " `trademind study` learns how it did before."
    report(as_json, _setup_json(saved), f"Saved {_in_words(saved)}\nIt is scanned from now on.{learning}")


@click.group()
def setup() -> None:
    """Your own setups: a condition and a plan."""


setup.add_command(run_test)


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
    elif terms["rebalance"] not in (None, "none"):
        monthly = core.setups.Picking(rebalance=core.setups.Period.MONTHLY)
        start = core.setups.Definition(
            name, core.Side.LONG, core.setups.EVERY_SHARE, core.setups.NO_EXITS, picking=monthly
        )
    elif terms["when"] is None:
        raise click.UsageError("Give --when, or --copy another setup.")
    else:
        has_another_exit = any(
            terms[name] is not None for name in ("stop", "first_target", "trail", "hold", "exit_when")
        )
        plan = core.setups.Plan(target=None) if has_another_exit else core.setups.Plan()
        start = core.setups.Definition(name, core.Side.LONG, "", plan)
    _save(opened, _changed(start, terms), as_json, replacing=False)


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
    _save(opened, _changed(old, terms), as_json, replacing=True)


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


def _orders_json(found: core.setups.NextOrders) -> dict[str, Any]:
    about = {"setup": found.setup.name, "side": found.setup.side, "entry": found.setup.plan.entry}
    about |= {name: getattr(found, name) for name in ("as_of", "due_on", "next_due", "is_stale", "unpriced", "passed")}
    account = {"positions": found.rules.positions, "risk_percent": found.rules.risk_percent}
    return about | account | {name: list(map(asdict, getattr(found, name))) for name in ("sells", "keeps", "buys")}


@setup.command()
@click.argument("name")
@book_option
@json_option
def orders(name: str, book: str, as_json: bool) -> None:
    """List what a setup's account would buy and sell at the next open, given what the book holds."""
    opened = workspace()
    found = core.setups.orders_of(opened, core.setups.get_setup(opened, name), core.get_book(opened, book))
    report(as_json, _orders_json(found), "\n".join(core.setups.order_words.in_lines(found)))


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
