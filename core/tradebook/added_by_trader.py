"""What the trader added to an imported trade outlives any new matching: its note, tags, setup, levels and picture.

A trade that the fills no longer give is cancelled. Its ticket then says how it began, so that it can return.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from core.base import formats
from core.base.money import PAISA, rounded
from core.paper import settlement, trade_corrections
from core.tradebook.broker_fills import Written
from core.tradebook.typed_fills import NO_ACCOUNT
from core.trading import excursions, held_levels, trade_rows
from core.trading.trade import Trade, joined_words
from core.workspace import Workspace

SET_ASIDE = "set aside "


def _beginning(trade: Trade) -> str:
    """The ticket of a trade that is set aside. An option's symbol and a future's name may change, but not its terms."""
    assert trade.entry
    return f"{SET_ASIDE}{trade.entry.day} {trade.side} {trade.contract.partition(' ')[2]}"


def with_written(trade: Trade, written: Written) -> Trade:
    """A level that the trade cannot take, such as a second stop or one above a purchase, goes into its note."""
    ratio = trade.reference / written.price
    scale = ratio if abs(ratio - 1) >= excursions.REVISION else Decimal(1)  # a split has restated its prices
    note = joined_words(trade.note, written.note) if written.note not in trade.note else trade.note
    levels = {"stop": trade.first_stop, "target": trade.target}
    for name, given, sign in (("stop", written.stop, -1), ("target", written.target, 1)):
        if given is None:
            continue
        level = max(rounded(given * scale), PAISA)
        if levels[name] in (None, level) and sign * trade.side.sign * (level - trade.reference) > 0:
            levels[name] = level
        else:
            note = joined_words(note, f"{name.capitalize()}: {formats.number(given)}")
    return replace(trade, note=note, stop=levels["stop"], first_stop=levels["stop"], target=levels["target"])


def _written_on(trade: Trade) -> Written:
    is_moved = any(change.target for change in trade.amendments)
    return Written(trade.reference, trade.first_stop, None if is_moved else trade.target, trade.note)


def _with_changes(trade: Trade, old: Trade) -> Trade:
    """`holdings.keep_levels` then puts its levels right. With no candles, a split shows as a price that is restated."""
    if not old.amendments:
        return trade
    is_restated = abs(trade.reference * trade.quantity / (old.reference * old.quantity) - 1) < excursions.REVISION
    factor = float(trade.reference / old.reference) if is_restated else 1
    changes = tuple(change if change.close else held_levels.scaled(change, factor) for change in old.amendments)
    target = old.target if any(change.target for change in changes) else trade.target
    return replace(trade, amendments=changes, stop=old.stop, target=target, tactics=old.tactics)


def carried_over(old: Trade, new: Trade) -> Trade:
    """The newly matched trade under the old one's number, with what was added to either."""
    # The last line of a cancelled trade's remark says why it was cancelled.
    new = replace(new, remark=old.remark.rpartition("\n")[0] if old.cancel_reason else old.remark)
    if old.first_plan:  # whose levels are the plan's, and go where that goes
        is_moved = any(change.target for change in old.amendments)
        old = replace(old, first_stop=None, target=old.target if is_moved else None)
        old = old if new.first_plan else replace(old, setup=None, regime=None)
    if new.first_plan:
        planned = replace(new, id=old.id, setup=old.setup or new.setup)
        return _with_changes(with_written(planned, _written_on(old)), old)
    bare = replace(new, id=old.id, setup=old.setup, regime=old.regime, note="", stop=None, first_stop=None, target=None)
    return _with_changes(with_written(with_written(bare, _written_on(old)), _written_on(new)), old)


def successors(
    gone: Mapping[str, Trade], aside: Iterable[tuple[str, Trade]], new: Mapping[str, Trade]
) -> dict[str, Trade]:
    """For each new ticket, the earlier trade that it continues: one that began on the same day and side.

    `gone` are the trades whose tickets have just vanished, and `aside` those set aside before, with their tickets.
    """
    earlier = defaultdict(list)
    for ticket, trade in gone.items():
        earlier[_beginning(trade)].append((ticket.removesuffix(" intraday"), trade))
    for ticket, trade in aside:
        earlier[ticket].append(("", trade))
    pairs = []
    for ticket, trade in new.items() if earlier else ():
        for first_fill, old in earlier.get(_beginning(trade), ()):
            is_same_fill, is_same_price = (
                first_fill == ticket.removesuffix(" intraday"),
                old.reference == trade.reference,
            )
            is_same_size, is_same_account = old.quantity == trade.quantity, old.account in (trade.account, NO_ACCOUNT)
            if is_same_fill or is_same_account or (is_same_price and is_same_size):
                likeness = is_same_fill, is_same_price, is_same_size, is_same_account, bool(first_fill)
                pairs.append((likeness, ticket, old))
    found: dict[str, Trade] = {}
    taken = set()
    for _, ticket, old in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if ticket not in found and old.id not in taken:
            found[ticket] = old
            taken.add(old.id)
    return found


def set_aside(workspace: Workspace, trade: Trade) -> None:
    trade_corrections.void(workspace, trade, "The book's fills no longer give this trade.")
    trade_rows.set_ticket(workspace.store, trade.id, _beginning(trade))


def hand_on(workspace: Workspace, old: Trade, among: Iterable[Trade]) -> None:
    """Copies what was added to a trade to the one that now has its first fill, if there is one."""
    assert old.entry
    store, day = workspace.store, old.entry.day
    heirs = [
        trade
        for trade in among
        if trade.contract == old.contract and trade.id != old.id and any(fill.day == day for fill in trade.fills)
    ]
    if not heirs:
        return
    heir = max(heirs, key=lambda trade: (trade.account == old.account, trade.side is old.side, trade.fills[0].day))
    heir = trade_rows.get(store, heir.id)
    if (added := with_written(heir, _written_on(old)._replace(price=heir.reference))) != heir:
        settlement.save(workspace, added)
    trade_rows.copy_tags_and_picture(store, old.id, heir.id)
