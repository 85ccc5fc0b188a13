"""Questions on other exits for the trader's own positions: "What if I had used a 5% stop?"."""

import re

from core.base.errors import Refusal
from core.language.asking.text import Text
from core.technicals import plan as plans
from core.technicals.plan import Distance, Plan

AMOUNT = r"(\d{1,3}(?:\.\d+)?) (%|percent|atrs?|r)"
PARTS = {"trail": "trailing stops?|trailing|trail|tsl", "stop": "stops?", "target": "(?:profit )?targets?"}
HELD = "(?:held|hold|holding|sold|sell|exited|exit)(?: them| everything| each| all)?"
DAYS = HELD + r"(?: for| after)? (\d{1,3}) (?:trading )?days?"


def _distance(text: Text, part: str) -> Distance | None:
    for pattern in (rf"{AMOUNT}(?: ka)? (?:{part})", rf"(?:{part})(?: of| at| by)? {AMOUNT}"):
        if found := text.find(pattern):
            text.replace(re.escape(found[0]), ".")
            return plans.distance_in(found[1] + found[2].replace("percent", "%"))
    return None


def read(text: Text) -> tuple[Plan | None, bool, list[str]]:
    """The plan, or None to try a grid; whether it ignores the real exits; and what could not be read."""
    trail, stop, target = (_distance(text, part) for part in PARTS.values())
    days = text.find(DAYS)
    text.replace(DAYS, ".")
    # A part that is left has no distance, and the grid answers only for stops and targets.
    if not (trail or stop or target or days):
        text.take(f"{PARTS['stop']}|{PARTS['target']}")
    unread = [word for word in text.left_over if re.fullmatch(r"stops?|targets?|trail\w*|tsl|\d+|days?", word)]
    if not (trail or stop or target or days):
        return None, False, unread
    try:
        return Plan(stop, target, int(days[1]) if days else Plan.hold, trail or 0), bool(days), unread
    except Refusal as refusal:
        return None, False, [str(refusal)]
