"""What the Scan and the Desk both show of a share on the shortlist."""

import core
from app import markup

STEPPING = "shortlist"  # in the Desk's address


def query(pick: core.shortlist.Pick) -> dict[str, str]:
    """That which opens it on the Desk."""
    sized = {"sized": "account"} if pick.is_ordered else {}
    return {"symbol": pick.symbol, "setup": pick.setup, **sized, STEPPING: "1"}


def what_was_done(shortlist: core.shortlist.Shortlist, pick: core.shortlist.Pick) -> str:
    what = shortlist.done.get(pick.symbol)
    return markup.chip(what.capitalize(), what) if what else ""
