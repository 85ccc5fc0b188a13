"""The list of shares that the trader has chosen as their market. It is kept apart from the watchlist."""

from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from core.base import formats
from core.store.connection import Store

SAVED_AS = "market_list"
REVIEWS = ((3, 30), (9, 30))  # when NSE changes its indices' members: month and day, give or take a few days

# The day on which the review that gave each list its members took effect.
AS_OF = {"NIFTY 50": date(2026, 9, 30), "NIFTY 100": date(2026, 3, 30), "NIFTY 200": date(2026, 3, 30)}

_NIFTY_50_IN_MARCH = """
    ADANIENT ADANIPORTS APOLLOHOSP ASIANPAINT AXISBANK BAJAJ-AUTO BAJAJFINSV BAJFINANCE BEL BHARTIARTL CIPLA
    COALINDIA DRREDDY EICHERMOT ETERNAL GRASIM HCLTECH HDFCBANK HDFCLIFE HINDALCO HINDUNILVR ICICIBANK INDIGO INFY
    ITC JIOFIN JSWSTEEL KOTAKBANK LT M&M MARUTI MAXHEALTH NESTLEIND NTPC ONGC POWERGRID RELIANCE SBILIFE SBIN
    SHRIRAMFIN SUNPHARMA TATACONSUM TATASTEEL TCS TECHM TITAN TMPV TRENT ULTRACEMCO WIPRO
"""
_NEXT_50 = """
    ABB ADANIENSOL ADANIGREEN ADANIPOWER AMBUJACEM BAJAJHLDNG BANKBARODA BOSCHLTD BPCL BRITANNIA CANBK CGPOWER
    CHOLAFIN CUMMINSIND DIVISLAB DLF DMART ENRIN GAIL GODREJCP HAL HDFCAMC HINDZINC HYUNDAI INDHOTEL IOC IRFC
    JINDALSTEL LODHA LTM MAZDOCK MOTHERSON MUTHOOTFIN PFC PIDILITIND PNB RECLTD SHREECEM SIEMENS SOLARINDS TATACAP
    TATAPOWER TMCV TORNTPHARM TVSMOTOR UNIONBANK UNITDSPR VBL VEDL ZYDUSLIFE
"""
_MIDCAP_100 = """
    360ONE ABCAPITAL ALKEM APLAPOLLO ASHOKLEY ASTRAL ATGL AUBANK AUROPHARMA BANKINDIA BDL BHARATFORG BHEL BIOCON
    BLUESTARCO BSE COCHINSHIP COFORGE COLPAL CONCOR COROMANDEL DABUR DIXON EXIDEIND FEDERALBNK FORTIS GLENMARK
    GMRAIRPORT GODFRYPHLP GODREJPROP GROWW GVT&D HAVELLS HEROMOTOCO HINDPETRO HUDCO ICICIAMC ICICIGI IDEA IDFCFIRSTB
    INDIANB INDUSINDBK INDUSTOWER IRCTC IREDA JSWENERGY JUBLFOOD KALYANKJIL KEI KPITTECH LAURUSLABS LENSKART
    LGEINDIA LICHSGFIN LTF LUPIN M&MFIN MANKIND MARICO MCX MFSL MOTILALOFS MPHASIS MRF NATIONALUM NAUKRI NHPC NMDC
    NYKAA OBEROIRLTY OFSS OIL PAGEIND PATANJALI PAYTM PERSISTENT PHOENIXLTD PIIND POLICYBZR POLYCAB POWERINDIA
    PREMIERENE PRESTIGE RADICO RVNL SAIL SBICARD SRF SUPREMEIND SUZLON SWIGGY TATACOMM TATAELXSI TATAINVEST TIINDIA
    UPL VMM VOLTAS WAAREEENER YESBANK
"""

MEMBERS = {
    "NIFTY 50": tuple(sorted(_NIFTY_50_IN_MARCH.replace("WIPRO", "BSE").split())),
    "NIFTY 100": tuple((_NIFTY_50_IN_MARCH + _NEXT_50).split()),
    "NIFTY 200": tuple((_NIFTY_50_IN_MARCH + _NEXT_50 + _MIDCAP_100).split()),
}


@dataclass(frozen=True)
class MarketList:
    """`as_of` is the date of a built-in list. NSE's file carries none, so there it is the day the file was read."""

    name: str
    as_of: date
    symbols: tuple[str, ...]
    is_from_file: bool = False

    def __str__(self) -> str:
        when = "from your file on" if self.is_from_file else "as of"
        return f"{self.name}: {formats.count(len(self.symbols), 'share')}, {when} {formats.day(self.as_of)}."

    def age_notice(self, today: date) -> str | None:
        """What to say of a list of an index that NSE has reviewed since."""
        reviews = [date(year, month, day) for year in range(self.as_of.year, today.year + 1) for month, day in REVIEWS]
        missed = sum(self.as_of < day <= today for day in reviews)
        if not (missed and self.name.startswith("NIFTY")):
            return None
        behind = formats.count(missed, "review")
        return f"This list is {behind} behind the index. NSE's file of its members is up to date."


AS_JSON = TypeAdapter(MarketList)


def chosen(store: Store) -> MarketList | None:
    """The list with its name and date, if there is one."""
    text = store.meta(SAVED_AS)
    return AS_JSON.validate_json(text) if text else None


def symbols(store: Store) -> list[str]:
    """Every share on the list, whether or not it has prices yet. Empty if no list is chosen."""
    market = chosen(store)
    return list(market.symbols) if market else []


def save(store: Store, market: MarketList | None) -> None:
    """Replaces the list, or clears it. No prices change."""
    store.set_meta(SAVED_AS, AS_JSON.dump_json(market).decode() if market else None)
