"""Which account a file belongs to. Its broker and client id say; where they cannot, its fills do."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count, pairwise

from core.base.errors import Refusal
from core.base.grouping import grouped
from core.market import companies
from core.market.files import headings
from core.market.files.sheets import Row
from core.tradebook import duplicate_fills
from core.tradebook.broker_fills import BrokerFill
from core.tradebook.columns import NAMES, TradebookHeader
from core.tradebook.fill_rows import BookFile
from core.tradebook.layouts import LAYOUTS

OWN_SHEET, OTHER = "Own sheet", "Other"
KNOWN = {OWN_SHEET, *(layout.account for layout in LAYOUTS)}
LONGEST_NAME = 40
CLIENT_IN_A_NAME = re.compile(r"tradebook-([A-Z]{2,3}\d{3,4})\b|Order_History_(\d{10})_", re.IGNORECASE)


def checksum(text: str) -> str:
    """So short that a client id cannot be worked back from it. Spreadsheets drop an id's leading zeros."""
    plain = text.strip().upper().removesuffix(".0").lstrip("0")
    return f"{zlib.crc32(plain.encode()) % 2**16:04x}" if plain else ""


def broker_of(header: TradebookHeader) -> str:
    if header.layout:
        return header.layout.account
    return OWN_SHEET if header.is_own_sheet else checksum(" ".join(map(headings.plain, header.cells)))


def client_of(file_name: str, above: Iterable[Row]) -> str:
    """The checksum of the client id above a header or, failing that, in the file's name. Empty if there is none."""
    for _, cells in above:
        words = [part for cell in cells for part in re.split("[:,]", cell) if part.strip()]
        for label, value in pairwise(words):
            if headings.plain(label) in NAMES["client"].split() and any(map(str.isdigit, value)):
                return checksum(value)
    named = CLIENT_IN_A_NAME.search(file_name)
    return checksum(named[1] or named[2]) if named else ""


def spelt(name: str, files: Iterable[BookFile]) -> str:
    """A name that the trader typed, as the book spells it if it has that account."""
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise Refusal(f"An account's name must have 1 to {LONGEST_NAME} characters.")
    return next((file.account for file in files if file.account.casefold() == name.casefold()), name)


def _held(fills: Iterable[BrokerFill]) -> Counter[tuple[str, str]]:
    held = Counter[tuple[str, str]]()
    for fill in fills:
        held[fill.symbol, fill.contract] += fill.quantity if fill.is_purchase else -fill.quantity
    return held


def _sold_from(seller: Sequence[BrokerFill], buyer: Sequence[BrokerFill]) -> int:
    """A holding that has only a company's name may be any share, so there the quantity must agree."""
    held = _held(buyer)
    worded = {fill.symbol for fill in buyer if " " in fill.naming.name}
    unnamed = {held[symbol, ""] for symbol in worded if not companies.by_symbol(symbol)}
    return sum(left < 0 and (held[instrument] > 0 or -left in unnamed) for instrument, left in _held(seller).items())


def repeated(fills: Sequence[BrokerFill], had: Sequence[BrokerFill]) -> int:
    """How many of the fills are among those had."""
    given, known = (grouped(each, lambda fill: fill.symbol) for each in (fills, had))
    return len(fills) - sum(len(duplicate_fills.unseen(own, known[symbol])) for symbol, own in given.items())


def _links(fills: Sequence[BrokerFill], had: Sequence[BrokerFill]) -> tuple[int, int]:
    """How many fills both have, and in how many instruments one sells what only the other bought."""
    return repeated(fills, had), _sold_from(fills, had) + _sold_from(had, fills)


def _columns_filled(fill: BrokerFill) -> tuple[bool, ...]:
    return bool(fill.trade_id), bool(fill.order_id), bool(fill.naming.company), bool(fill.charges)


def _look_alike(fills: Sequence[BrokerFill], had: Sequence[BrokerFill]) -> bool:
    """Whether fills that an earlier release stored may be from the same broker. The earliest kept too little to say."""
    shapes = set(map(_columns_filled, fills))
    is_orders = any(fill.is_whole_order for fill in fills)
    return any(
        not fill.is_kept_in_full or _columns_filled(fill) in shapes or is_orders or fill.is_whole_order for fill in had
    )


def _new_name(file: BookFile, taken: Iterable[str]) -> str:
    first = file.broker if file.broker in KNOWN else OTHER
    used = {name.casefold() for name in taken}
    names = (f"{first} {number}" if number > 1 else first for number in count(1))
    return next(name for name in names if name.casefold() not in used)


def choose(
    file: BookFile, fills: Sequence[BrokerFill], files: Sequence[BookFile], fills_of: Callable[[str], list[BrokerFill]]
) -> str:
    """The account for a new file, given the book's files and a way to get an account's fills."""
    by_account = grouped(files, lambda other: other.account)
    same_broker, unidentified = [], []
    for account, own in reversed(by_account.items()):
        brokers = {other.broker for other in own}
        clients = {other.client for other in own if other.broker == file.broker and other.client}
        if file.client in clients or any(other.digest == file.digest and other.client == file.client for other in own):
            return account
        if file.client and clients:
            continue
        if file.broker in brokers:
            same_broker.append(account)
        elif OWN_SHEET not in {file.broker, *brokers} and (
            file.broker not in KNOWN or "" in brokers or not brokers & KNOWN
        ):
            unidentified.append(account)
    if len(same_broker) == 1 and not unidentified:
        return same_broker[0]
    had = {account: fills_of(account) for account in (*same_broker, *unidentified)}
    links = {account: _links(fills, own) for account, own in had.items()}
    if repeating := [account for account in had if links[account][0]]:
        return max(repeating, key=links.__getitem__)

    def may_be_in(account: str) -> bool:
        brokers = {other.broker for other in by_account[account]}
        if file.broker in KNOWN and brokers & KNOWN:
            return False
        return bool(links[account][1]) or ("" in brokers and _look_alike(fills, had[account]))

    likely = same_broker or list(filter(may_be_in, unidentified))
    return max(likely, key=links.__getitem__) if likely else _new_name(file, by_account)
