"""A sentence as plain words, with its numbers and instruments picked out. Every reader starts here."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from core.language import spelling
from core.market import company_names

NUMBER, SYMBOL = "#", "@"
LONGEST_NAME = 5  # words
# These change the meaning of no sentence, be it a question, a rule or a report.
FILLERS = (
    "a|an|the|i|me|my|mine|myself|we|our|you|your|is|am|are|be|please|pls|plz|kindly|hey|hello|thanks|bro|bhai|bhaiya"
    "|yaar|dude|boss|sir|ji|arre|actually|really|honestly|seriously|basically|mera|mere|meri|mujhe|muje|apna|apne|apni"
    "|hai|hain|ka|ke|ki|ko|toh|bhi"
)
DATE = r"\d{4}-\d\d-\d\d|\d\d?[/-]\d\d?[/-]\d{2,4}|(?:19|20)\d\d[/-](?:20)?\d\d(?!\d)"
WORD = re.compile(rf"{DATE}|\d+(?:,\d+)*(?:\.\d+)?|\.\d+|[^\W\d_][\w\u0900-\u0963]*(?:[&'-][^\W\d_]+)*|[%₹$€£<>?]")
NUMBER_NAMES = {
    "0.5": "half aadha adha", "1": "one ek", "1.5": "dedh", "2": "two", "2.5": "dhai", "3": "three teen",
    "4": "four char chaar", "5": "five paanch panch", "6": "six chhe chhah che", "7": "seven saat", "8": "eight aath",
    "9": "nine", "10": "ten das dus", "11": "eleven", "12": "twelve barah", "13": "thirteen", "14": "fourteen",
    "15": "fifteen pandrah", "16": "sixteen", "17": "seventeen", "18": "eighteen", "19": "nineteen",
    "20": "twenty bees", "25": "pachees pachis pacchis", "30": "thirty tees", "40": "forty chalis",
    "50": "fifty pachas pachaas", "60": "sixty", "70": "seventy", "80": "eighty", "90": "ninety", "100": "hundred sau",
}  # fmt: skip
SPOKEN = {name: digits for digits, names in NUMBER_NAMES.items() for name in names.split()}
MULTIPLES = {
    **dict.fromkeys(("hundred", "sau"), 100),
    **dict.fromkeys(("k", "thousand", "hazar", "hazaar"), 1000),
    **dict.fromkeys(("l", "lakh", "lakhs", "lac", "lacs"), 100_000),
    **dict.fromkeys(("cr", "crore"), 10_000_000),
}
# 0,5 is a half to some and a slip to others, so only well-grouped commas make a number.
IN_DIGITS = re.compile(r"(\d{1,3}(,\d\d\d?)*,\d{3}|\d{0,15})(\.\d{1,6})?")


@lru_cache(maxsize=1024)
def whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@dataclass(frozen=True)
class Sentence:
    """In `words`, each number is # and each instrument is @."""

    words: tuple[str, ...]
    numbers: tuple[Decimal, ...]
    symbols: tuple[str, ...]

    @classmethod
    def joined(cls, clauses: Sequence["Sentence"]) -> "Sentence":
        """The clauses as one sentence."""
        return cls(
            tuple(word for clause in clauses for word in clause.words),
            tuple(number for clause in clauses for number in clause.numbers),
            tuple(dict.fromkeys(symbol for clause in clauses for symbol in clause.symbols)),
        )

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def found(self, pattern: str) -> list[str]:
        """Each run of whole words that the pattern matches."""
        return [match[0] for match in whole_words(pattern).finditer(self.text)]

    def has(self, pattern: str) -> bool:
        return bool(self.found(pattern))

    def spelled_out(self, phrases: Iterable[str]) -> tuple[str, ...]:
        """Phrases of this sentence, once each, with its last number for # and its last instrument for @."""
        number = f"{self.numbers[-1].normalize():f}" if self.numbers else ""
        symbol = self.symbols[-1] if self.symbols else ""
        return tuple(dict.fromkeys(phrase.replace(NUMBER, number).replace(SYMBOL, symbol) for phrase in phrases))


def split(text: str) -> list[str]:
    """Its words in their usual spelling. A date is one word, and "max500" is two."""
    return WORD.findall(re.sub(r"(?<=[a-z]{3})(?=\d)", " ", spelling.plain(text)))


def name_at(words: Sequence[str], stored: Collection[str], ordinary: Collection[str]) -> tuple[int, str] | None:
    """The longest name of an instrument that the words begin with: its length, and its symbol."""
    for size in range(min(LONGEST_NAME, len(words)), 0, -1):
        counts_lots = size > 1 and words[size - 1] == "50" and re.match("lot|share", "".join(words[size:]))
        if not counts_lots and (symbol := company_names.in_a_sentence(words[:size], stored, ordinary)):
            return size, symbol
    return None


def read(text: str, stored: Collection[str], ordinary: Collection[str] = ()) -> Sentence:
    """`ordinary` words are never taken for a ticker, though NSE has an IDEA and a TOTAL."""
    rest = split(text)
    marked, symbols = [], []
    while rest:
        size, symbol = name_at(rest, stored, ordinary) or (1, "")
        if symbol:
            marked.append(SYMBOL)
            symbols.append(symbol)
        else:  # no rule has a date, so its parts count as numbers that the rule must account for
            marked += re.split("[/-]", rest[0]) if re.fullmatch(DATE, rest[0]) else rest[:1]
        del rest[:size]
    values = [(word, _value_of(word)) for word in in_digits(marked)]
    return Sentence(
        tuple(word if value is None else NUMBER for word, value in values),
        tuple(value for _, value in values if value is not None),
        tuple(dict.fromkeys(symbols)),
    )


def _value_of(word: str) -> Decimal | None:
    """Of a number in digits."""
    return Decimal(word.replace(",", "")) if word and IN_DIGITS.fullmatch(word) else None


def in_digits(words: Iterable[str], ordinary: Collection[str] = ()) -> list[str]:
    """With each number (2k, dedh lakh) as one word in digits. `ordinary` words stay, as "one" in "which one" must."""
    found: list[str] = []
    previous = ""
    for word in words:
        so_far = _value_of(found[-1]) if found else None
        digits = word if word in ordinary else SPOKEN.get(word, word)
        if so_far is not None and word in MULTIPLES:
            found[-1] = f"{so_far * MULTIPLES[word]:f}"
        elif so_far is not None and digits != word and previous.endswith("ty"):  # thirty five
            found[-1] = f"{so_far + Decimal(digits):f}"
        else:
            found.append(digits)
        previous = word
    return found
