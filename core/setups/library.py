"""The trader's setups: finding, saving, changing and removing them."""

import difflib
from dataclasses import replace

from core.base import formats
from core.base.errors import Refusal, RefusalCode
from core.market import panel, series
from core.replay import withdrawal
from core.setups import account_settings
from core.technicals import conditions, definitions, setup_rows, setups
from core.technicals.definitions import Definition
from core.workspace import Workspace

MOST_SAVED = 100


def saved_setups(workspace: Workspace) -> list[Definition]:
    """The latest version of each, by name."""
    return setup_rows.with_rotations(workspace.store)


def list_setups(workspace: Workspace) -> dict[str, Definition]:
    """By the name to ask for it: the trader's own, then the presets, then the built-in ones."""
    found: dict[str, Definition] = {}
    for setup in (
        *saved_setups(workspace),
        *setups.PRESETS,
        *sorted(setups.BUILT_IN, key=lambda built_in: built_in.side),
    ):
        found.setdefault(setups.title(setup).casefold(), setup)
    return {setups.title(setup): setup for setup in found.values()}


def get_setup(workspace: Workspace, name: str) -> Definition:
    """Whatever its capitals. Refused, with the nearest name, if there is none."""
    known = {title.casefold(): setup for title, setup in list_setups(workspace).items()}
    wanted = " ".join(name.casefold().split())
    if wanted in known:
        return known[wanted]
    nearest = difflib.get_close_matches(wanted[:100], known, 1)
    hint = f"Did you mean {setups.title(known[nearest[0]])}?" if nearest else "`trademind setup list` shows them."
    raise Refusal(f"There is no setup called {name[:60]}. {hint}", RefusalCode.NOT_FOUND)


def versions_of(workspace: Workspace, name: str) -> list[Definition]:
    """Oldest first. None for a preset or a built-in setup."""
    return setup_rows.versions(workspace.store, name)


def _own(workspace: Workspace, name: str) -> Definition | None:
    return next((setup for setup in saved_setups(workspace) if setup.name.casefold() == name.casefold()), None)


def _checked(workspace: Workspace, setup: Definition) -> Definition:
    name = definitions.checked_name(workspace.own_words(setup.name, "name"))
    if name.casefold() in {*map(setups.title, setups.BUILT_IN), "no setup"}:
        raise Refusal(f"{name} is taken by a built-in setup. Choose another name, such as my {name}.")
    if name.upper() in series.symbols(workspace.store):
        raise Refusal(f"{name} is an instrument, so a question about it could mean either. Choose another name.")
    conditions.parse(setup.when)
    exit_when = setup.plan.exit_when.strip()
    plan = replace(setup.plan, exit_when=exit_when and conditions.parse(exit_when).text)
    for level in plan.values:
        conditions.value(level.text)
    rank_by = setup.picking.rank_by.strip()
    picking = replace(setup.picking, rank_by=rank_by and conditions.value(rank_by).text)
    return Definition(name, setup.side, setup.when.strip(), plan, picking=picking)


def is_same_setup(one: Definition, other: Definition) -> bool:
    """Whether they give the same trades, however their conditions are spelled."""
    has_same_signals = (one.side, one.condition.text) == (other.side, other.condition.text)
    return has_same_signals and one.plan == other.plan and one.picking == other.picking


def save_setup(workspace: Workspace, setup: Definition, *, replacing: bool = False) -> Definition:
    """Saving the same again adds nothing. A changed one needs `replacing`, and becomes the next version.

    The last version's replayed lessons are withdrawn. The trader's own trades keep the version they were taken on.
    """
    store = workspace.store
    new = _checked(workspace, setup)
    with store.write():
        old = _own(workspace, new.name)
        if old is None:
            if len(saved_setups(workspace)) >= MOST_SAVED:
                raise Refusal(f"A profile holds up to {formats.count(MOST_SAVED, 'setup')}. Remove one first.")
            return setup_rows.add(store, new)
        if is_same_setup(old, new):
            return old
        if not replacing:
            raise Refusal(f"You have a different setup called {old.name}. Choose another name, or edit that one.")
        withdrawal.withdraw_setup(store, old)
        return setup_rows.add(store, replace(new, name=old.name))


def remove_setup(workspace: Workspace, name: str) -> Definition:
    """It is no longer scanned, and its replayed lessons are withdrawn. The trader's own trades keep its name."""
    with workspace.store.write():
        setup = get_setup(workspace, name)
        if not setup.is_saved:
            raise Refusal(f"{setups.title(setup)} comes with TradeMind. Only your own setups can be removed.")
        withdrawal.withdraw_setup(workspace.store, setup)
        setup_rows.retire(workspace.store, setup.name)
        workspace.store.set_meta(account_settings.key_of(setup), None)
        return setup


def missing_series(workspace: Workspace, setup: Definition) -> str | None:
    """Says so if it reads a series that is not stored, and so cannot hold."""
    missing = [symbol for symbol in sorted(setup.other_series) if workspace.market.candles(symbol) is None]
    if setup.reads_the_market and not panel.has_enough_shares(workspace.store):
        missing.append(f"at least {panel.ENOUGH_SHARES} shares")
    return f"It cannot hold until you have prices for {', '.join(missing)}." if missing else None
