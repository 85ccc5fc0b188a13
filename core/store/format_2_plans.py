"""Each trade's first plan, rebuilt from what format 1 kept: the record of its order, and its ticket."""

import json
import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Any

from sqlite_utils import Database

PLANNED = """
SELECT trades.*, kind, slippage_bps, broker,
       (SELECT body FROM decision_records WHERE trade_id = id AND part = 'action') AS action,
       (SELECT body FROM decision_records WHERE trade_id = id AND part = 'evidence') AS evidence,
       (SELECT day FROM fills WHERE trade_id = id AND leg = 0) AS entry_day,
       (SELECT min(known_on) FROM memories WHERE trade_id = trades.id AND kind = 'decision') AS chosen_on
FROM trades JOIN books ON name = book WHERE kind IN ('live', 'practice') AND target NOT NULL
"""


def _rupees(amount: float, ratio: float = 1) -> str:
    """Divided by a split's ratio and rounded as format 1 did it, so that a working trade's levels do not move."""
    return str((Decimal(str(amount)) / Decimal(ratio)).quantize(Decimal("0.01"), ROUND_HALF_UP))


def _split_since(trade: dict[str, Any], action: dict[str, Any]) -> float:
    """What the trade's prices were divided by while it worked."""
    if trade["quantity"] == action["quantity"]:
        return 1
    ordered_at = float(trade["ticket"].split()[3])
    reference = int(trade["reference"]) / 100
    # The reference was rounded to a paisa, so prefer the simple ratio, such as 3 to 2, that gives it.
    simple = float(Fraction(ordered_at / reference).limit_denominator(20))
    return simple if simple and abs(ordered_at / simple - reference) <= 0.01 else ordered_at / reference


def _tactics(trade: dict[str, Any], action: dict[str, Any], ratio: float) -> dict[str, Any]:
    """The way in never changes. The rest may have, and the order's record has it only in words."""
    tactics = {name: value for name, value in json.loads(trade["tactics"]).items() if name in ("entry", "expiry")}
    for words in action["tactics"]:
        if found := re.fullmatch(r"(\d+) out at ([\d,.]+)", words):
            tactics["first_quantity"] = max(int(int(found[1]) * ratio + 1e-3), 1)
            tactics["first_target"] = _rupees(float(found[2].replace(",", "")), ratio)
        elif found := re.fullmatch(r"break-even after (\S+) R", words):
            tactics["break_even_r"] = float(found[1])
        elif found := re.fullmatch(r"trailing by (\S+) ATR", words):
            tactics["trail_atrs"] = float(found[1])
    return tactics


def _of_own_trade(trade: dict[str, Any]) -> dict[str, Any]:
    action, evidence = json.loads(trade["action"]), json.loads(trade["evidence"])
    ratio = _split_since(trade, action)
    # Symbol, side, quantity, price, stop, target, days, status, and the last day that the order had seen.
    status, after = trade["ticket"].split()[7:9]
    tactics = _tactics(trade, action, ratio)
    close = None
    if evidence and evidence["symbol"] == trade["symbol"]:
        close = _rupees(float(evidence["close"]), ratio)
    elif status == "pending" and "entry" not in tactics:
        close = _rupees(trade["reference"] / 100)
    levels = {name: _rupees(action[name], ratio) for name in ("stop", "target")}
    return {**levels, "hold": action["hold"], "tactics": tactics, "after": after, "close": close}


def _of_shadow(trade: dict[str, Any]) -> dict[str, Any]:
    """A shadow is never changed, has no tactics, and is planned on the last close."""
    after = trade["decided_on"]
    if trade["kind"] == "live":
        latest = trade["seen_through"]
        if trade["entry_day"] or trade["days_waited"] or trade["status"] == "cancelled":
            latest = str(date.fromisoformat(trade["entry_day"] or latest) - timedelta(days=1))
        after = max(min(trade["chosen_on"] or latest, latest), after)
    levels = {name: _rupees(trade[name] / 100) for name in ("stop", "target")}
    return {**levels, "hold": trade["hold"], "tactics": {}, "after": after, "close": _rupees(trade["reference"] / 100)}


def fill_in(db: Database) -> None:
    for trade in list(db.query(PLANNED)):
        if trade["is_shadow"] or trade["action"]:
            plan = _of_shadow(trade) if trade["is_shadow"] else _of_own_trade(trade)
            plan["costs"] = {"broker": json.loads(trade["broker"]), "slippage_bps": trade["slippage_bps"]}
            db.execute("UPDATE trades SET first_plan = ? WHERE id = ?", [json.dumps(plan), trade["id"]])
