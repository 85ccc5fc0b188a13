"""One share has many names. Its ISIN joins them first, then its symbol, and then its company's name."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from core.market import companies, company_names
from core.market.instruments import SPELLINGS, canonical
from core.tradebook.broker_fills import Naming

SERIES = "EQ|BE|BZ|BL|SM|ST|SZ|IV|RR|GB|A|B|T|X|XT|Z|M|MT|E|F"
DRESSING = re.compile(rf"^(NSE|BSE):|(-({SERIES})| EQ)?(\.NS|\.BO)?[#*$]?$")
SYMBOL = re.compile(r"[A-Z0-9][A-Z0-9&-]{0,19}")
UNDERLYINGS = {"BSX": "SENSEX", "BKX": "BANKEX"}  # BSE's codes for its indices


class Basis(IntEnum):
    """What a symbol rests on, the weakest first."""

    CODE = 0  # an ISIN or a broker's code, standing in for it
    NAME = 1  # a company's name without its spaces
    SYMBOL = 2  # the file's own
    PRICES = 3  # the file's own, and prices are stored for it
    LISTED = 4  # the list of companies
    TOLD = 5


class Named(NamedTuple):
    basis: Basis
    symbol: str


def _run_together(name: str) -> str:
    letters = re.sub("[^A-Z0-9&-]", "", company_names.plain(name).upper()).lstrip("&-")[:30]
    return letters or f"X{zlib.crc32(name.encode()):08X}"  # a name in another script


def _on_its_own(naming: Naming, told: Mapping[str, str], stored: Collection[str]) -> Named:
    for said in (naming.name, naming.company, naming.isin):
        if symbol := told.get(company_names.plain(said)):
            return Named(Basis.TOLD, symbol)
    bracketed = re.fullmatch(r".+ \(([A-Z0-9&-]{2,20})\)", naming.name)
    if bracketed and (bracketed[1] in stored or companies.by_symbol(bracketed[1])) and bracketed[1] != "INDIA":
        naming = naming._replace(name=bracketed[1])
    bare = naming.name if naming.name in stored else DRESSING.sub("", naming.name)
    is_symbol = not naming.is_code and bool(SYMBOL.fullmatch(bare))
    symbol = canonical(UNDERLYINGS.get(bare, bare)) if is_symbol else ""
    words = naming.company or ("" if naming.is_code else bare)
    listed = companies.by_isin(naming.isin) or companies.by_symbol(symbol)
    # A file's symbol stands unless it is the company's name as well, such as Infosys or Wipro.
    if listed is None and symbol not in stored and not (is_symbol and naming.company not in ("", naming.name)):
        listed = companies.by_symbol(_run_together(words)) or companies.by_name(words)
        if listed and (naming.isin[3:7] == listed.isin[3:7] or company_names.is_fund(naming.isin)):
            return Named(Basis.CODE, _run_together(naming.name))  # the same issuer's other class of shares
    if listed:
        return Named(Basis.LISTED, next((each for each in listed.symbols if each in stored), listed.symbol))
    if is_symbol:
        return Named(Basis.PRICES if symbol in stored else Basis.SYMBOL, symbol)
    if words:
        symbol = company_names.listed_symbol(words) or canonical(_run_together(words))
        return Named(Basis.PRICES if symbol in stored or symbol in SPELLINGS.values() else Basis.NAME, symbol)
    return Named(Basis.CODE, naming.isin or _run_together(naming.name))


def _joined(own: Mapping[Naming, Named]) -> list[list[Naming]]:
    """Those that share an ISIN, code or symbol, even through others. A name alone joins the one share that has it."""
    groups: dict[Naming, list[Naming]] = {naming: [naming] for naming in own}
    first_with: dict[str, Naming] = {}

    def join(naming: Naming, other: Naming) -> None:
        kept, absorbed = groups[other], groups[naming]
        if kept is not absorbed:
            kept += absorbed
            groups.update(dict.fromkeys(absorbed, kept))

    for naming, named in own.items():
        is_telling = named.basis >= Basis.SYMBOL or not naming.isin
        code = naming.code and f"code {naming.code}"
        for mark in filter(None, [companies.share_of(naming.isin), code, named.symbol if is_telling else ""]):
            join(naming, first_with.setdefault(mark, naming))
    by_company = defaultdict(list)
    for naming, named in own.items():
        if naming.company and (naming.isin or named.basis >= Basis.SYMBOL):
            by_company[_run_together(naming.company)].append(naming)
    for naming, named in own.items():
        alike = by_company.get(named.symbol, []) if named.basis is Basis.NAME and not naming.isin else []
        if len({id(groups[each]) for each in alike}) == 1:
            join(naming, alike[0])
    return list({id(group): group for group in groups.values()}.values())


def resolve(last_used: Mapping[Naming, date], told: Mapping[str, str], stored: Collection[str]) -> dict[Naming, Named]:
    """A symbol for each naming in a book. A renamed share takes the one that has prices, or else its latest."""
    own = {naming: _on_its_own(naming, told, stored) for naming in last_used}
    groups = _joined(own)
    leaders = [
        max(group, key=lambda naming: (own[naming].basis, last_used[naming], own[naming].symbol)) for group in groups
    ]
    claims = Counter(own[leader].symbol for leader in leaders)
    resolved = {}
    for group, leader in zip(groups, leaders, strict=True):
        best = own[leader]
        if claims[best.symbol] > 1 and best.basis < Basis.SYMBOL and leader.isin:  # two funds of one house, say
            best = Named(Basis.CODE, leader.isin)
        listed: dict[str, list[Naming]] = defaultdict(list)
        for naming in group:
            resolved[naming] = best
            if own[naming].basis >= Basis.LISTED:
                listed[own[naming].symbol].append(naming)
        if best.basis is not Basis.TOLD:  # two listed companies are never one, whatever ISIN a file gives both
            resolved |= {naming: own[naming] for members in listed.values() for naming in members}
    return resolved
