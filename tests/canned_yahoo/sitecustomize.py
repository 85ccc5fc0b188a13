"""Canned replies for the real yfinance, and the tests' date. On PYTHONPATH, Python runs this at start."""

import importlib.util
import json
import os
import sys
from datetime import datetime, timedelta
from importlib.machinery import PathFinder
from pathlib import Path
from urllib.parse import unquote

OPENS_IN_UTC = 13_500


class Yahoo:
    def __init__(self, path):
        self.path = Path(path)
        self.asked = []  # the ticker and the first second of each request for a range

    def list(self, tickers, splits=(), dividends=()):
        """Each ticker has candles, or an HTTP status, or a body to answer with."""

        def stamp(day):
            return (day.toordinal() - 719_163) * 86_400 + OPENS_IN_UTC

        def rows(candles):
            if isinstance(candles, int | str):
                return candles
            names = ("open", "high", "low", "close", "volume")
            quote = {name: [None if x != x else x for x in getattr(candles, name).tolist()] for name in names}
            return {"timestamp": [stamp(day) for day in candles.days.tolist()], "quote": quote}

        events = {
            "splits": [{"date": stamp(d), "numerator": n, "denominator": 1, "splitRatio": f"{n}:1"} for d, n in splits],
            "dividends": [{"date": stamp(day), "amount": amount} for day, amount in dividends],
        }
        self.path.write_text(json.dumps({"events": events, "tickers": {t: rows(c) for t, c in tickers.items()}}))

    def _chart(self, ticker, params):
        listed = json.loads(self.path.read_text())
        first, last = params.get("period1", 0), params.get("period2", 2**40)
        if first:
            self.asked.append((ticker, first))
        rows = listed["tickers"].get(ticker)
        if rows is None:
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return 404, json.dumps({"chart": {"result": None, "error": error}})
        if not isinstance(rows, dict):
            return (rows, "Too Many Requests") if isinstance(rows, int) else (200, rows)
        wanted = [at for at, stamp in enumerate(rows["timestamp"]) if first <= stamp < last]
        quote = {name: [values[at] for at in wanted] for name, values in rows["quote"].items()}
        meta = {"currency": "INR", "instrumentType": "EQUITY", "exchangeTimezoneName": "Asia/Kolkata", "priceHint": 2}
        events = {
            kind: {str(event["date"]): event for event in found if first <= event["date"] < last}
            for kind, found in listed["events"].items()
        }
        result = {
            "meta": meta | {"validRanges": ["1d", "max"]},
            "timestamp": [rows["timestamp"][at] for at in wanted],
            "events": {kind: found for kind, found in events.items() if found},
            # Dividend-adjusted closes, which must never be the ones stored.
            "indicators": {"quote": [quote], "adjclose": [{"adjclose": [x and x * 0.9 for x in quote["close"]]}]},
        }
        return 200, json.dumps({"chart": {"result": [result], "error": None}})

    def request(self, method, url, params=None, **_):
        import requests

        if not self.path.exists():
            raise requests.ConnectionError("no network")
        status, body = 200, "crumb" if "getcrumb" in url else '{"quoteResponse": {"result": []}}'
        if "/chart/" in url:
            status, body = self._chart(unquote(url.rpartition("/")[2]), params or {})
        response = requests.Response()
        response.status_code, response._content, response.url = status, body.encode(), url
        response.cookies.set("A3", "cookie")
        return response


class ShiftedTime(datetime):
    """Runs CLOCK_SHIFT seconds ahead of the real time, or as many as CLOCK_FILE holds, which moves a running app."""

    @classmethod
    def now(cls, tz=None):
        file = os.environ.get("CLOCK_FILE")
        shift = Path(file).read_text() if file else os.environ["CLOCK_SHIFT"]
        return datetime.now(tz) + timedelta(seconds=float(shift))


class ClockShifter:
    """Shifts TradeMind's clock when it is imported, since importing it here would load all of `core` too early."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name != "core.base.clock":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_shift(module):
            load(module)
            module.datetime = ShiftedTime

        spec.loader.exec_module = load_and_shift
        return spec


if __name__ == "sitecustomize" and "CLOCK_SHIFT" in os.environ:
    sys.meta_path.insert(0, ClockShifter)

if __name__ == "sitecustomize" and "CANNED_YAHOO" in os.environ and importlib.util.find_spec("yfinance"):
    import requests

    canned = Yahoo(os.environ["CANNED_YAHOO"])
    requests.Session.request = lambda _, *given, **named: canned.request(*given, **named)
