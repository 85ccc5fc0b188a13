"""What a symbol is, and its lot and tick on a date."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar

from core.base.errors import Refusal
from core.market.futures_lots import LOTS

NIFTY, BANKNIFTY, VIX = "NIFTY50", "BANKNIFTY", "INDIAVIX"
DEFAULTS = (NIFTY, BANKNIFTY, "RELIANCE", "TCS", "INFY")
ETFS = {NIFTY: "NIFTYBEES", BANKNIFTY: "BANKBEES"}
SPELLINGS = {
    "NIFTY": NIFTY,
    "NSEI": NIFTY,
    "CNXNIFTY": NIFTY,
    "NIFTYBANK": BANKNIFTY,
    "NSEBANK": BANKNIFTY,
    "VIX": VIX,
    "MM": "M&M",  # TradingView writes M_M
    "INFOSYS": "INFY",
}
INDEX_NAMES = re.compile(r"NIFTY.*|BANKNIFTY|FINNIFTY|MIDCPNIFTY|SENSEX|SIM-INDEX")
NOT_EQUITY = re.compile("GOLD|SILV|SLVR|LIQ|CASH|GILT|GSEC|GSC|SDL|BBETF")  # ETFs that pay no STT

TICK_BANDS_FROM = date(2025, 4, 15)
TICK_BELOW = ((250, "0.01"), (1_000, "0.05"), (5_000, "0.10"), (10_000, "0.50"), (20_000, "1"))
INDEX_TICKS = {NIFTY: "0.10", BANKNIFTY: "0.20"}

T = TypeVar("T")

# The symbols of NSE's exchange-traded funds, for prices that come with no ISIN. As listed in April 2026.
_ETF_INDEX = "NIF|SENSEX|NEXT|NXT|MID|SML|SMALL|BSE|MSCI"
_ETF_THEME = "GOLD|SILV|LIQ|MOM|QUAL|VAL|GROWTH|LOWVOL|PSE|PSUBK|PVTBAN"

# Fund houses keep to these patterns, so most new funds fit one.
_ETF_PATTERNS = (
    r".+(BEES|ETF|CASE|BETA|ADD|IWIN|GROWW)|.*ETF\d{4}|(SETF|NETF|SBIETF|LICNETF|GROWW).+",
    rf"(ABSL|AONE|AXIS|BSL|HDFC|IDF|IVZIN|KOTAK|LICMF|LICN|SBIN?|UTI)({_ETF_INDEX}|{_ETF_THEME}).*",
    r"(BANKNIFTY|NIFTY|GOLD|SILVER|LIQUID|LOWVOL|ENERGY)(1|001|360|AG|AXIS|BND|JBLK|PLUS|SBI|SHRI)",
    r"(AX|E|Q)(BANKNIFTY|NIFTY|SENSEX|GOLD|SILVER|LIQUID)|.*GSEC(\d+[A-Z]*)?",
    r"(EQUAL|MID|MOM|MOMENTUM|MON|MONQ|MSCI|NEXT|NV|QUALITY|SMALL|TOP)\d+",
    r"MO(ALPHA|BANK|NEXT|NIFTY|SMALL)\d+",
)
_OTHER_ETFS = """
    ABSL10BANK ABSLNN50ET ALPHA AONETMMQ50 AONETOTAL AXISILVER BANKPSU BBNPPGOLD BFSI BSLSENETFG CHEMICAL CHOICEGOLD
    CONS CONSUMER DEFENCE DIVIDEND ECAPINSURE ELM250 EMETAL EMULTIMQ ENERGY ENEXT50 ESG EVINDIA GOLDSHARE HDFCNIMEG
    HEALTHCARE HEALTHY HSBCGOLD ICICIB22 INFRA INTERNET IT LICNFNHGP LIQUID LOWVOL MAFANG MAHKTECH MAKEINDIA MASPTOP50
    METAL MIDCAP MIDSMALL MNC MOCAPITAL MODEFENCE MOENERGY MOGOLD MOHEALTH MOINFRA MOIPO MOLOWVOL MOMENTUM MOMETAL MOMGF
    MOMIDMTM MOMMIDCAP MOMNC MOMOMENTUM MON50EQUAL MOOILGAS MOPSE MOQUALITY MOREALTY MOSERVICE MOSILVER MOTOUR MOVALUE
    MSCIINDIA MULTICAP NETF NIFTY100EW NIFTYQLITY NPBET PSUBANK QGOLDHALF SBIBPB SELECTIPO SILVER SMALLCAP TATAGOLD
    TATSILV TECH UNIONGOLD VALUE
"""
ETF_NAMES = re.compile("|".join([*_ETF_PATTERNS, *_OTHER_ETFS.split()]))


def in_force(table: list[tuple[date, T]], day: date) -> T:
    """The entry of a dated table, oldest first, that applies on a day."""
    return next(value for since, value in reversed(table) if since <= day)


class InstrumentKind(StrEnum):
    SHARE = "share"
    ETF = "etf"
    INDEX = "index"
    GAUGE = "gauge"


@dataclass(frozen=True)
class Instrument:
    symbol: str
    stated_lot: int | None = None  # the trader's, which holds at every date
    stated_kind: InstrumentKind | None = None  # from the trader, or from an ISIN
    listed_lots: tuple[tuple[date, int], ...] = ()  # from the trader's files, by contract month, oldest first

    @property
    def kind(self) -> InstrumentKind:
        if self.symbol == VIX:
            return InstrumentKind.GAUGE
        if self.stated_kind:
            return self.stated_kind
        if ETF_NAMES.fullmatch(self.symbol):
            return InstrumentKind.ETF
        return InstrumentKind.INDEX if INDEX_NAMES.fullmatch(self.symbol) else InstrumentKind.SHARE

    def lot(self, day: date) -> int | None:
        """The futures lot, where one is on record."""
        lots = sorted([*LOTS.get(self.symbol, []), *self.listed_lots], key=lambda entry: entry[0])
        if self.stated_lot or not lots:
            return self.stated_lot
        _, first_lot = lots[0]
        return in_force([(date.min, first_lot), *lots], day) or None

    @property
    def lot_changes(self) -> list[date]:
        """The days from which `lot` may differ, oldest first."""
        return sorted(day for day, _ in (*LOTS.get(self.symbol, []), *self.listed_lots))

    def tick(self, day: date, price: Decimal) -> Decimal:
        """NSE sets the band by last month's close; the current price stands in for it."""
        if day < TICK_BANDS_FROM:
            return Decimal("0.05")
        if self.kind is InstrumentKind.INDEX:
            return Decimal(INDEX_TICKS.get(self.symbol, "0.10"))
        if self.kind is InstrumentKind.ETF:
            return Decimal("0.01")
        return Decimal(next((tick for limit, tick in TICK_BELOW if price < limit), "5"))


def canonical(spelling: str) -> str:
    """One name for all the usual spellings: Nifty 50, ^NSEI, reliance.ns, NSE:TCS."""
    name = re.sub(r"[\s_\0]|\.$", "", unicodedata.normalize("NFKC", spelling).strip().upper())
    name = re.sub(r"^(NSE:|\^)|(\.NS|-EQ)$", "", name)
    if not re.fullmatch(r"[A-Z0-9][A-Z0-9&-]{0,29}", name):
        raise Refusal(
            f"{spelling[:40]!r} is not a symbol. Use up to 30 letters, digits, & and -, as in RELIANCE or M&M."
        )
    return SPELLINGS.get(name, name)
