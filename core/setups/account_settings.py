"""The account that a saved setup is traded with: the one it was last tested with, on a book's own money."""

import json
from dataclasses import replace

from core.accounts.account_sizing import AccountRules
from core.technicals.definitions import Definition
from core.trading.books import Book
from core.workspace import Workspace

KEPT = ("positions", "risk_percent", "most_in_one_percent", "slippage_bps", "volume_percent")


def key_of(setup: Definition) -> str:
    """The same for all its versions."""
    return f"account of {setup.name.casefold()}"


def keep_rules(workspace: Workspace, setup: Definition, rules: AccountRules) -> None:
    """All but the capital and the broker, which are a book's. Nothing is kept for a setup that is not saved."""
    kept = json.dumps({name: getattr(rules, name) for name in KEPT})
    if setup.is_saved and workspace.store.meta(key_of(setup)) != kept:
        workspace.store.set_meta(key_of(setup), kept)


def sized_for(setup: Definition, rules: AccountRules) -> AccountRules:
    """With no stop there is no risk to size by, so each position gets an equal share."""
    return replace(rules, risk_percent=None) if setup.plan.stop is None else rules


def rules_for(workspace: Workspace, setup: Definition, book: Book) -> AccountRules:
    """The book's own, unless others are kept."""
    rules = replace(AccountRules.of(book), **json.loads(workspace.store.meta(key_of(setup)) or "{}"))
    return sized_for(setup, rules)
