"""Above the forms that change a trade or close it: what the trader wrote on the way in."""

import core
from app import markup, session


def show(trade: core.Trade, *, is_closing: bool) -> None:
    if written := core.reflection.written_on_entry(session.workspace(), trade, is_closing=is_closing):
        markup.notice(markup.stacked(*map(markup.cited, written)))
