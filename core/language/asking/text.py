"""A question's words, from which each reader takes what it understands. What is left over was not understood."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from core.language import spelling, words

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
CONTRACTIONS = {
    rf"\b({MONTH}(?: \d{{4}})?) ?- ?(?={MONTH}\b)": r"\1 to ",
    r"n't\b": " not",
    r"'(s|m|ve|d|ll|re)\b": "",
    r"\bp ?(&|n|and|/) ?l\b": "pnl",
    r"(?<=[a-z])-(?=[a-z])|\?": " ",
    "=": " equals ",
    r"\bw/o\b": "without",
}


def words_in(sentence: str) -> list[str]:
    plain = spelling.plain(sentence).replace("\u2013", "-")
    for pattern, instead in CONTRACTIONS.items():
        plain = re.sub(pattern, instead, plain)
    return words.split(plain)


@dataclass(frozen=True)
class Mention:
    """Something named in a question: a field of a filter, and its value."""

    trait: str
    value: object
    words: str


@dataclass
class Text:
    """A mention stands in `words` as @ and its number, and anything else that has been taken as a dot."""

    words: str
    mentions: list[Mention] = field(default_factory=list)

    def find(self, pattern: str) -> re.Match[str] | None:
        return words.whole_words(pattern).search(self.words)

    def has(self, pattern: str) -> bool:
        return self.find(pattern) is not None

    def replace(self, pattern: str, instead: str | Callable[[re.Match[str]], str]) -> bool:
        before, self.words = self.words, words.whole_words(pattern).sub(instead, self.words)
        return before != self.words

    def take(self, pattern: str) -> bool:
        """Marks its words as used. Mentions, and the words of its captured groups, are still to be read."""

        def rest(found: re.Match[str]) -> str:
            between = " ".join(filter(None, found.groups())).split()
            return " ".join([".", *(word for word in found[0].split() if word in between or word[0] == "@")])

        return self.replace(pattern, rest)

    def mention(self, pattern: str, trait: str, value: Callable[[re.Match[str]], object]) -> None:
        """Where `value` gives None, the words stay."""

        def marked(found: re.Match[str]) -> str:
            if (read := value(found)) is None:
                return found[0]
            self.mentions.append(Mention(trait, read, found[0]))
            return f"@{len(self.mentions) - 1}"

        self.replace(pattern, marked)

    def mentioned_in(self, words: str) -> list[Mention]:
        return [self.mentions[int(number)] for number in re.findall(r"@(\d+)", words)]

    def spelt_out(self, words: str) -> str:
        """With each mention's own words in its place."""
        return re.sub(r"@(\d+)", lambda found: self.spelt(self.mentions[int(found[1])]), words)

    def spelt(self, mention: Mention) -> str:
        return self.spelt_out(mention.words)

    def names(self, *traits: str) -> bool:
        """Whether it mentions a value of any of these."""
        return any(mention.trait in traits for mention in self.mentioned_in(self.words))

    @property
    def left_over(self) -> list[str]:
        return [word for word in self.words.split() if word[0] not in ".@"]
