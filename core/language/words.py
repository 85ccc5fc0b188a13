"""A sentence as plain words, with its numbers and instruments picked out."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from core.base.errors import Refusal
from core.market import company_names
from core.market.backdrop import LARGE_SHARES
from core.market.instruments import DEFAULTS, ETFS, SPELLINGS, VIX, canonical

NUMBER, SYMBOL = "#", "@"
SPOKEN = {
    **dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True)),  # noqa: SIM905
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "hundred": 100,
    "half": 0.5,
    "ek": 1,
    "teen": 3,
    "char": 4,
    "chaar": 4,
    "paanch": 5,
    "panch": 5,
    "das": 10,
    "bees": 20,
    "pachas": 50,
    "sau": 100,
    "aadha": 0.5,
    "dedh": 1.5,
    "dhai": 2.5,
    "adha": 0.5,
}
MULTIPLES = {
    "k": 1e3,
    "thousand": 1e3,
    "hazar": 1e3,
    "hazaar": 1e3,
    "cr": 1e7,
    "crore": 1e7,
    "hundred": 100,
    "sau": 100,
}
MULTIPLES |= dict.fromkeys(("l", "lakh", "lakhs", "lac", "lacs"), 1e5)
NICKNAMES = {"sbi": "SBIN", "ril": "RELIANCE", "bnf": "BANKNIFTY", "hul": "HINDUNILVR", "icici": "ICICIBANK"}
FAMILIAR = frozenset({*DEFAULTS, *ETFS.values(), *LARGE_SHARES})
# The few Devanagari words that rules are made of.
HINDI = {
    "से": "se", "ज़्यादा": "zyada", "ज्यादा": "zyada", "अधिक": "zyada", "नहीं": "nahi", "मत": "mat", "कभी": "kabhi",
    "शेयर": "shares", "लॉट": "lots", "में": "mein", "के": "ke", "का": "ka", "की": "ki", "ऊपर": "upar", "आज": "aaj",
    "ट्रेड": "trade", "करना": "karna", "करो": "karo", "लेना": "lena", "रखना": "rakhna", "है": "hai", "हो": "ho",
    "तो": "to", "शॉर्ट": "short", "लॉन्ग": "long", "रिस्क": "risk", "जोखिम": "risk", "प्रतिशत": "%", "रुपये": "₹",
    "एक": "ek", "कोई": "koi", "रिलायंस": "reliance", "निफ्टी": "nifty", "बैंक": "bank", "भी": "bhi", "पर": "par",
    "रखने": "rakhne", "हैं": "hain", "लेने": "lene", "करने": "karne", "को": "ko", "सिर्फ": "sirf", "हर": "har",
}  # fmt: skip
TOKEN = re.compile(r"\d+(?:,\d+)*(?:\.\d+)?|\.\d+|[^\W\d_][\w\u0900-\u0963]*(?:[&'-][^\W\d_]+)*|[%₹$€£<>?]")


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
        return [match[0] for match in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", self.text)]

    def has(self, pattern: str) -> bool:
        return bool(self.found(pattern))

    def spelled_out(self, phrases: Iterable[str]) -> tuple[str, ...]:
        """Phrases of this sentence, once each, with its last number for # and its last instrument for @."""
        number = f"{self.numbers[-1].normalize():f}" if self.numbers else ""
        symbol = self.symbols[-1] if self.symbols else ""
        return tuple(dict.fromkeys(phrase.replace(NUMBER, number).replace(SYMBOL, symbol) for phrase in phrases))


def symbol_of(phrase: str, stored: Collection[str]) -> str | None:
    """The instrument that a phrase in lower case names, if it is a stored or a familiar one."""
    with suppress(Refusal):
        found = NICKNAMES.get(phrase) or company_names.BY_NAME.get(phrase) or canonical(phrase)
        return found if (found in FAMILIAR or found in stored) and found != VIX else None
    return None


def names_of(symbol: str) -> list[str]:
    """What a trader may have called an instrument."""
    tables = (NICKNAMES, company_names.BY_NAME, SPELLINGS)
    return [symbol, *(name for table in tables for name, its in table.items() if its == symbol)]


def _number(token: str) -> Decimal | None:
    if token in SPOKEN:
        return Decimal(str(SPOKEN[token]))
    # 0,5 is a half to some and a slip to others, so only well-grouped commas make a number.
    return (
        Decimal(token.replace(",", ""))
        if re.fullmatch(r"(\d{1,3}(,\d\d\d?)*,\d{3}|\d{0,15})(\.\d{1,6})?", token)
        else None
    )


def read(text: str, stored: Collection[str], ordinary: Collection[str] = ()) -> Sentence:
    """`ordinary` words are never taken for a ticker, though NSE has an IDEA and a TOTAL."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'").replace("≤", "<").replace("≥", ">")
    text = re.sub(r"(?<=[a-z]{3})(?=\d)", " ", re.sub(r"\b(rs|inr)\b\.?|\brs(?=\d)", "₹", text))
    hindi = {unicodedata.normalize("NFKC", word): latin for word, latin in HINDI.items()}
    tokens = [hindi.get(token, token) for token in TOKEN.findall(text)]
    words = list[str]()
    numbers = list[Decimal]()
    symbols = list[str]()
    at = 0
    while at < len(tokens):
        phrases = {size: " ".join(tokens[at : at + size]) for size in (4, 3, 2, 1) if at + size <= len(tokens)}
        named = [
            (size, name)
            for size, phrase in phrases.items()
            if phrase not in ordinary and (name := symbol_of(phrase, stored))
        ]
        if len(named) > 1 and tokens[at + 1] == "50" and re.match("lot|share", "".join(tokens[at + 2 :])):
            named.pop(0)  # "nifty 50 lots"
        if named:
            words.append(SYMBOL)
            symbols.append(named[0][1])
            at += named[0][0]
            continue
        token = tokens[at]
        at = at + 1
        if words[-1:] == [NUMBER] and token in MULTIPLES:
            numbers[-1] *= Decimal(int(MULTIPLES[token]))
        elif words[-1:] == [NUMBER] and token in SPOKEN and tokens[at - 2].endswith("ty"):  # thirty five
            numbers[-1] += Decimal(str(SPOKEN[token]))
        elif (number := _number(token)) is not None:
            words.append(NUMBER)
            numbers.append(number)
        else:
            words.append(token)
    return Sentence(tuple(words), tuple(numbers), tuple(dict.fromkeys(symbols)))
