"""What a symbol is, and its lot and tick on a date."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar

from core.base.errors import Refusal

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

# Fund houses name ETFs by these patterns. The rest are listed, and an ISIN or the trader can name others.
ETF_NAMES = re.compile(
    r".+(BEES|ETF|CASE|BETA)|SETF.+|(NIFTY|BANKNIFTY|GOLD|SILVER|LIQUID|SENSEX|IT|PSUBANK|PVTBANK|MIDQ50)(1|ADD)"
    r"|MON100|MONQ50|MOM50|MOM100|MAFANG|MAHKTECH|MASPTOP50|MAKEINDIA|MONIFTY500|MOSMALL250|MODEFENCE|ICICIB22"
    r"|NIFTYQLITY|HDFC(NIFTY|SENSEX|NEXT50|SML250|MID150|GOLD|SILVER|LIQUID)|AXIS(NIFTY|GOLD)|AXISILVER|GOLDSHARE"
    r"|TATAGOLD|TATSILV|QGOLDHALF|SILVER|LIQUID|LIQUIDPLUS|GROWW(GOLD|LIQID|SLVR)|EBBETF\d{4}|BBETF\d{4}"
)
NOT_EQUITY = re.compile("GOLD|SILV|SLVR|LIQ|GILT|GSEC|BBETF")  # ETFs that pay no STT

# Futures lots by the first contract month they apply to. Earlier dates take the first lot listed.
LOTS: dict[str, list[tuple[date, int]]] = {
    NIFTY: [
        (date.min, 75),
        (date(2021, 7, 1), 50),
        (date(2024, 5, 1), 25),
        (date(2025, 2, 1), 75),
        (date(2026, 1, 1), 65),
    ],
    BANKNIFTY: [
        (date.min, 20),
        (date(2020, 7, 1), 25),
        (date(2023, 7, 1), 15),
        (date(2025, 2, 1), 30),
        (date(2025, 7, 1), 35),
        (date(2026, 1, 1), 30),
    ],
    "RELIANCE": [(date.min, 500)],
    "TCS": [(date.min, 225)],
    "INFY": [(date.min, 400)],
    # The simulated market's made-up contracts.
    "SIM-INDEX": [(date.min, 25)],
    "SIM-STEEL": [(date.min, 25)],
    "SIM-BANK": [(date.min, 100)],
    "SIM-SOFT": [(date.min, 50)],
}

LOTS_KNOWN_THROUGH = date(2026, 12, 31)

TICK_BANDS_FROM = date(2025, 4, 15)
TICK_BELOW = ((250, "0.01"), (1_000, "0.05"), (5_000, "0.10"), (10_000, "0.50"), (20_000, "1"))
INDEX_TICKS = {NIFTY: "0.10", BANKNIFTY: "0.20"}

T = TypeVar("T")


def in_force(table: list[tuple[date, T]], day: date) -> T:
    """The entry of a dated table, oldest first, that applies on a day."""
    return next(value for since, value in reversed(table) if since <= day)


class Kind(StrEnum):
    SHARE = "share"
    ETF = "etf"
    INDEX = "index"
    GAUGE = "gauge"


@dataclass(frozen=True)
class Instrument:
    symbol: str
    stated_lot: int | None = None  # the trader's, which holds at every date
    stated_kind: Kind | None = None  # from the trader, or from an ISIN

    @property
    def kind(self) -> Kind:
        if self.symbol == VIX:
            return Kind.GAUGE
        if self.stated_kind:
            return self.stated_kind
        if ETF_NAMES.fullmatch(self.symbol):
            return Kind.ETF
        return Kind.INDEX if INDEX_NAMES.fullmatch(self.symbol) else Kind.SHARE

    def lot(self, day: date) -> int | None:
        """The futures lot, where one is on record."""
        return self.stated_lot or (in_force(LOTS[self.symbol], day) if self.symbol in LOTS else None)

    def tick(self, day: date, price: Decimal) -> Decimal:
        """NSE sets the band by last month's close; the current price stands in for it."""
        if day < TICK_BANDS_FROM:
            return Decimal("0.05")
        if self.kind is Kind.INDEX:
            return Decimal(INDEX_TICKS.get(self.symbol, "0.10"))
        if self.kind is Kind.ETF:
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
