"""Knows a column by its heading, however that is spelt. Prices, events and tradebooks each bring their own names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from core.base.errors import Refusal

HEADER_WITHIN = 100  # rows
MOST_COLUMNS = 5_000  # a thousand tickers side by side
LONGEST_HEADING = 80
UNITS = ("rs", "inr", "usd", "in", "ist", "utc")
BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")
WORD = re.compile(r"[a-z0-9\u0900-\u097f]+")  # Latin or Devanagari
NOT_ITSELF = re.compile(r"%|[(\[]\s*(prev|adj)", re.IGNORECASE)  # Close (Prev), Close (Adj), Volume %

# What any kind of file may call these columns.
SYMBOL_NAMES = "symbol tckrsymb tradingsymbol ticker tickersymbol nsesymbol nsecode stocksymbol"
COMPANY_NAMES = "stockname company companyname securityname nameofcompany nameofthecompany sharename scriptname script"
ISIN_NAMES = "isin isincode isinno isinnumber chisin"

Score = Callable[[list[str]], int]  # how much a row looks like the header


class NoHeader(Refusal):
    """Nothing in the sheet looks like the header of the table that is wanted."""

    def __init__(self, finding: str, way_out: str = "") -> None:
        super().__init__(f"{finding} {way_out}".strip())
        self.finding = finding
        self.way_out = way_out


def _outside_brackets(heading: str) -> str:
    text = unicodedata.normalize("NFKC", heading[:LONGEST_HEADING]).lower()
    return BRACKETS.sub(" ", text).strip() or text


def plain(heading: str) -> str:
    """A heading without its case, spaces, punctuation and remarks in brackets."""
    return re.sub(r"[\W_]", "", _outside_brackets(heading))


class Vocabulary:
    """The headings by which one kind of file names its columns.

    `names` gives each meaning its plain headings, between spaces; where a file has several, the earliest wins.
    A heading may add units and `filler` as words, or have one of the `endings` run on to it.
    """

    def __init__(self, names: Mapping[str, str], filler: Iterable[str] = (), endings: Iterable[str] = ()) -> None:
        self._ranks = {meaning: {name: at for at, name in enumerate(words.split())} for meaning, words in names.items()}
        self._filler = {*UNITS, *filler}
        self._ending = re.compile(f"(?<=[a-z]{{3}})({'|'.join(endings)})$")
        self._meanings_of = lru_cache(maxsize=MOST_COLUMNS)(self._look_up)

    def _look_up(self, heading: str) -> dict[str, int]:
        """What a heading may mean, each with the rank of that name."""
        if NOT_ITSELF.search(heading):
            return {}
        words = WORD.findall(_outside_brackets(heading))
        whole = "".join(words)
        spellings = {whole, "".join(word for word in words if word not in self._filler), self._ending.sub("", whole)}
        return {
            meaning: min(ranks[name] for name in known)
            for meaning, ranks in self._ranks.items()
            if (known := spellings & ranks.keys())
        }

    def candidates(self, cells: Sequence[str]) -> dict[str, list[int]]:
        """For each meaning that a row names, every column that has its best name."""
        ranked: dict[str, dict[int, list[int]]] = {meaning: {} for meaning in self._ranks}
        for at, cell in enumerate(cells[:MOST_COLUMNS]):
            for meaning, rank in self._meanings_of(cell[:LONGEST_HEADING]).items():
                ranked[meaning].setdefault(rank, []).append(at)
        return {meaning: by_rank[min(by_rank)] for meaning, by_rank in ranked.items() if by_rank}

    def places(self, cells: Sequence[str]) -> dict[str, int]:
        """For each meaning that a row names, the first column that has its best name."""
        return {meaning: columns[0] for meaning, columns in self.candidates(cells).items()}


def best_row(head: Sequence[list[str]], score: Score) -> int | None:
    """Which of a sheet's first rows is most like a header, if any is at all."""
    scores = [score(cells) for cells in head]
    return scores.index(max(scores)) if any(scores) else None
