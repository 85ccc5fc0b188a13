"""A sentence as plain words, with its numbers and instruments picked out. Every reader starts here."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from core.language import spelling
from core.market import company_names

Instead = str | Callable[[re.Match[str]], str]
Rewrites = dict[str, Instead]  # patterns, and what takes the place of each

NUMBER, SYMBOL = "#", "@"
LONGEST_NAME = 5  # words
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
NUMBER_PHRASES: Rewrites = {
    r"\b(one|two|three) and a half\b": lambda said: f"{SPOKEN[said[1]]}.5",
    r"\bhalf an? (?=percent|lakh)": "0.5 ",
    r"\b(?:a )?couple(?: of)?\b": "2",
    r"\b(?:a )?dozen\b": "12",
    r"\ba (?=lakh|thousand|percent)": "1 ",
    # The Hindi for two is also an English verb, and the end of a Hindi one.
    r"(?<!kar )(?<!le )\bdo (?=(?:hi |se |trading |naye )?(?:din|hafte|mahine|saal|ha[zj]aa?r|lakh|guna)\b)": "2 ",
    r"(?<!kar )(?<!le )(?<!\bi )\bdo (?=percent|%|se zyada|hi trade)": "2 ",
    r"\b(max|maximum|sirf|bas|me|mein|roz|zyada) do (?=trade|entr)": r"\1 2 ",
}
# 0,5 is a half to some and a slip to others, so only well-grouped commas make a number.
IN_DIGITS = re.compile(r"(\d{1,3}(,\d\d\d?)*,\d{3}|\d{0,15})(\.\d{1,6})?")


@lru_cache(maxsize=1024)
def whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@dataclass
class Words:
    """Words from which a reader takes what it understands, leaving a dot. What is left over was not understood."""

    words: str

    def find(self, pattern: str) -> re.Match[str] | None:
        return whole_words(pattern).search(self.words)

    def found(self, pattern: str) -> list[str]:
        """Each run of whole words that the pattern matches."""
        return [match[0] for match in whole_words(pattern).finditer(self.words)]

    def has(self, *patterns: str) -> bool:
        """Whether it has every one of them."""
        return all(map(self.find, patterns))

    def replace(self, pattern: str, instead: Instead) -> bool:
        before, self.words = self.words, whole_words(pattern).sub(instead, self.words)
        return before != self.words

    def take(self, pattern: str) -> bool:
        """Marks its words as used. Names, and the words of its captured groups, are still to be read."""

        def rest(found: re.Match[str]) -> str:
            between = " ".join(filter(None, found.groups())).split()
            return " ".join([".", *(word for word in found[0].split() if word in between or word[0] == SYMBOL)])

        return self.replace(pattern, rest)

    def left_over(self, *expressed: str) -> list[str]:
        """The words that were not taken, but for those that one of the patterns matches."""
        words = [word for word in self.words.split() if word[0] not in ".@"]
        return [word for word in words if not any(whole_words(pattern).match(word) for pattern in expressed)]


@dataclass
class Sentence(Words):
    """In `words`, each number is # and each instrument is @."""

    numbers: tuple[Decimal, ...] = ()
    symbols: tuple[str, ...] = ()

    def spelled_out(self, phrases: Iterable[str]) -> tuple[str, ...]:
        """Phrases of this sentence, once each, with its last number for # and its last instrument for @."""
        number = f"{self.numbers[-1].normalize():f}" if self.numbers else ""
        symbol = self.symbols[-1] if self.symbols else ""
        return tuple(dict.fromkeys(phrase.replace(NUMBER, number).replace(SYMBOL, symbol) for phrase in phrases))


def plain(text: str, phrases: Rewrites) -> str:
    """In its usual spelling, with these phrases and those for numbers rewritten."""
    text = spelling.plain(text)
    for phrase, instead in (NUMBER_PHRASES | phrases).items():
        text = re.sub(phrase, instead, text)
    return text


def split(text: str) -> list[str]:
    """Its words in their usual spelling. A date is one word, and "max500" is two."""
    return WORD.findall(re.sub(r"(?<=[a-z]{3})(?=\d)", " ", spelling.plain(text)))


def _name_at(words: Sequence[str], stored: Collection[str], ordinary: Collection[str]) -> tuple[int, str]:
    """The longest name of an instrument that the words begin with: its length and its symbol, or else 1 and none."""
    for size in range(min(LONGEST_NAME, len(words)), 0, -1):
        counts_lots = size > 1 and words[size - 1] == "50" and re.match("lot|share", "".join(words[size:]))
        if not counts_lots and (symbol := company_names.in_a_sentence(words[:size], stored, ordinary)):
            return size, symbol
    return 1, ""


def with_symbols(words: Sequence[str], stored: Collection[str], ordinary: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each instrument's name with its symbol, and each other word with an empty one."""
    while words:
        size, symbol = _name_at(words, stored, ordinary)
        yield " ".join(words[:size]), symbol
        words = words[size:]


def read(text: str, stored: Collection[str], ordinary: Collection[str] = ()) -> Sentence:
    """`ordinary` words are never taken for a ticker, though NSE has an IDEA and a TOTAL."""
    marked, symbols = [], []
    for word, symbol in with_symbols(split(text), stored, ordinary):
        if symbol:
            marked.append(SYMBOL)
            symbols.append(symbol)
        else:  # no rule has a date, so its parts count as numbers that the rule must account for
            marked += re.split("[/-]", word) if re.fullmatch(DATE, word) else [word]
    values = [(word, _value_of(word)) for word in in_digits(marked)]
    return Sentence(
        " ".join(word if value is None else NUMBER for word, value in values),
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
