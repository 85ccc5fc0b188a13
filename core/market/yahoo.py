"""The only module that talks to Yahoo, through yfinance."""

import logging
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

import pandas as pd

from core.base import clock, deadline
from core.base.errors import ServiceError
from core.market import candle_checks
from core.market.candles import COLUMNS, Candles
from core.market.corporate_actions import Action, ActionKind, ActionState
from core.market.instruments import BANKNIFTY, NIFTY, VIX, Instrument, InstrumentKind

SOURCE = "Yahoo"
FIRST_DAY = date(2000, 1, 1)
REQUEST_SECONDS = 10
SYMBOL_SECONDS = 45
NO_SUCH_SYMBOL = 404
RATE_LIMITED = 429
UNREACHABLE = 0
INDICES = {
    NIFTY: "^NSEI",
    BANKNIFTY: "^NSEBANK",
    VIX: "^INDIAVIX",
    "SENSEX": "^BSESN",
    "NIFTYIT": "^CNXIT",
    "NIFTYFMCG": "^CNXFMCG",
    "NIFTYPHARMA": "^CNXPHARMA",
    "NIFTYNEXT50": "^NSMIDCP",
}


@dataclass(frozen=True)
class Fetched:
    """One reply's finished candles, and the splits and dividends on their days."""

    candles: Candles
    actions: list[Action]


def ticker(symbol: str) -> str:
    """A bare INFY would be the US listing."""
    if symbol not in INDICES and Instrument(symbol).kind is InstrumentKind.INDEX:
        raise ServiceError("Yahoo's name for this index is not on record. Import a file.", status=NO_SUCH_SYMBOL)
    return INDICES.get(symbol, f"{symbol}.NS")


def _history(name: str, first: date, last: date, cache: Path) -> pd.DataFrame:
    import yfinance
    from yfinance.cache import get_tz_cache
    from yfinance.exceptions import YFException, YFRateLimitError, YFTickerMissingError

    logging.getLogger("yfinance").setLevel(logging.CRITICAL)
    # Otherwise a rate limit or a dead network comes back as an empty table.
    yfinance.config.debug.hide_exceptions = False
    yfinance.set_tz_cache_location(str(cache))
    # For the life of the process yfinance keeps two kinds of reply, even an error page: the one that tells a ticker's
    # time zone, and any for a range that has ended. So it is told the zone, and asked for a range that is still open.
    end = max(last, datetime.now(clock.IST).date()) + timedelta(days=2)  # by the clock that yfinance reads

    def ask() -> pd.DataFrame:
        get_tz_cache().store(name, "Asia/Kolkata")
        # auto_adjust would fold dividends in, giving prices that never traded.
        frame: pd.DataFrame = yfinance.Ticker(name).history(
            start=first.isoformat(), end=end.isoformat(), auto_adjust=False, timeout=REQUEST_SECONDS
        )
        return frame

    try:
        return deadline.within(SYMBOL_SECONDS, ask)
    except YFRateLimitError:
        raise ServiceError("Yahoo is limiting requests. Try again in a few minutes.", status=RATE_LIMITED) from None
    except YFTickerMissingError:
        return pd.DataFrame()
    except (YFException, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        if getattr(getattr(error, "response", None), "status_code", None) == NO_SUCH_SYMBOL:
            return pd.DataFrame()
        # Both its HTTP libraries raise OSError, but over plain requests its own handler of one raises AttributeError.
        cause = error.__context__ if isinstance(error, AttributeError) else error
        if isinstance(cause, OSError) and not isinstance(cause, ValueError):  # a body that is not JSON is both
            raise ServiceError("Yahoo cannot be reached. Check the network.", status=UNREACHABLE) from None
        raise ServiceError("Yahoo's reply was not prices. Try again later.") from None


def fetch(symbol: str, first: date, last: date, cache: Path) -> Fetched:
    """Final candles up to `last`. Yahoo marks neither today's unfinished candle nor its flat rows for holidays."""
    history = _history(ticker(symbol), first, last, cache)
    if history.empty:
        raise ServiceError(f"Yahoo has no prices for {ticker(symbol)}. Check the symbol.", status=NO_SUCH_SYMBOL)
    days = pd.DatetimeIndex(history.index).tz_convert(clock.IST).tz_localize(None).to_numpy().astype("datetime64[D]")
    values = {name: history[name.title()].to_numpy(float).round(4) for name in COLUMNS}
    frame = pd.DataFrame(values).assign(
        row=range(len(days)), symbol=symbol, seconds=days.astype(float) * candle_checks.DAY
    )
    sifting = candle_checks.Sifting(SOURCE)
    frame = frame.loc[(frame["high"] > frame["low"]) | (frame["volume"] > 0)].drop_duplicates("seconds")
    frame = candle_checks.final(candle_checks.possible(frame, sifting, strict=False), sifting, last).sort_values(
        "seconds"
    )
    if frame.empty:
        raise ServiceError(f"Yahoo sent no finished candle for {ticker(symbol)}.")
    kinds = {
        "Stock Splits": (ActionKind.SPLIT, ActionState.WAITING),
        "Dividends": (ActionKind.DIVIDEND, ActionState.NOTED),
    }
    found = [
        Action(symbol, day, kind, float(amount), state, SOURCE)
        for column, (kind, state) in kinds.items()
        if column in history
        for day, amount in zip(days.tolist(), history[column], strict=True)
        if amount > 0 and day <= last
    ]
    return Fetched(candle_checks.by_symbol(frame)[symbol], found)
