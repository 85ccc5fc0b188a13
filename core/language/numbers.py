"""Numbers as a trader writes them: 1,50,000, 2k, twelve, thirty five, dedh lakh."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

NAMES = {
    "0.5": "half aadha adha", "1": "one ek", "1.5": "dedh", "2": "two", "2.5": "dhai", "3": "three teen",
    "4": "four char chaar", "5": "five paanch panch", "6": "six chhe chhah che", "7": "seven saat", "8": "eight aath",
    "9": "nine", "10": "ten das dus", "11": "eleven", "12": "twelve barah", "13": "thirteen", "14": "fourteen",
    "15": "fifteen pandrah", "16": "sixteen", "17": "seventeen", "18": "eighteen", "19": "nineteen",
    "20": "twenty bees", "25": "pachees pachis pacchis", "30": "thirty tees", "40": "forty chalis",
    "50": "fifty pachas pachaas", "60": "sixty", "70": "seventy", "80": "eighty", "90": "ninety", "100": "hundred sau",
}  # fmt: skip
SPOKEN = {name: digits for digits, names in NAMES.items() for name in names.split()}
MULTIPLES = {
    **dict.fromkeys(("hundred", "sau"), 100),
    **dict.fromkeys(("k", "thousand", "hazar", "hazaar"), 1000),
    **dict.fromkeys(("l", "lakh", "lakhs", "lac", "lacs"), 100_000),
    **dict.fromkeys(("cr", "crore"), 10_000_000),
}
# 0,5 is a half to some and a slip to others, so only well-grouped commas make a number.
WRITTEN = re.compile(r"(\d{1,3}(,\d\d\d?)*,\d{3}|\d{0,15})(\.\d{1,6})?")


def value_of(word: str) -> Decimal | None:
    """Of a number in digits."""
    return Decimal(word.replace(",", "")) if word and WRITTEN.fullmatch(word) else None


def in_digits(words: Iterable[str], ordinary: Collection[str] = ()) -> list[str]:
    """With each number as one word in digits. `ordinary` words stay, as the "one" of "which one" must."""
    found: list[str] = []
    previous = ""
    for word in words:
        so_far = value_of(found[-1]) if found else None
        digits = word if word in ordinary else SPOKEN.get(word, word)
        if so_far is not None and word in MULTIPLES:
            found[-1] = f"{so_far * MULTIPLES[word]:f}"
        elif so_far is not None and digits != word and previous.endswith("ty"):  # thirty five
            found[-1] = f"{so_far + Decimal(digits):f}"
        else:
            found.append(digits)
        previous = word
    return found
