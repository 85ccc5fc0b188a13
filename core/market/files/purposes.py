"""Reads the purposes in NSE's list of corporate actions, such as "Bonus 1:2" or "Dividend - Rs 3 Per Share"."""

import math
import re

RUPEES = r"(?:r[se]\.?|₹|inr)\s*(\d+(?:,\d+)*(?:\.\d+)?)"
DIVIDEND = re.compile(rf"div(?:idend)?\b[^\w₹]*(?:of\s*)?{RUPEES}")
BONUS = re.compile(r"bonus(?: issue| shares)?\W*([1-9]\d*)\s*:\s*([1-9]\d*)")  # not of debentures or preferences
FACE_VALUE = re.compile(rf"(?:split|splt|sub\W?division|consolidation).*?{RUPEES}\D*?to\s*{RUPEES}")


def _rupees(digits: str) -> float:
    return float(digits.replace(",", ""))


def dividend(purpose: str) -> float:
    """Rupees a share, or 0. A trust's distribution counts whole, whatever it consists of."""
    text = purpose.lower()
    if distribution := re.match(rf"distribution[^\w₹]*{RUPEES}", text):
        return _rupees(distribution[1])
    return sum(map(_rupees, DIVIDEND.findall(text)))


def split_ratio(purpose: str) -> float:
    """What a bonus, a split or both divide earlier prices by, or 1."""
    text = purpose.lower()
    ratios = [1 + int(new) / int(held) for new, held in BONUS.findall(text)]
    values = [(_rupees(before), _rupees(after)) for before, after in FACE_VALUE.findall(text)]
    return math.prod(ratios + [before / after for before, after in values if before and after])
