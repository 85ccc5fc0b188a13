"""A question's words, and what they mention."""

import re
from dataclasses import dataclass, field

from core.language import words
from core.language.words import Rewrites, Words

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
CONTRACTIONS: Rewrites = {
    "\u2013": "-",
    rf"\b({MONTH}(?: \d{{4}})?) ?- ?(?={MONTH}\b)": r"\1 to ",
    r"n't\b": " not",
    r"'(s|m|ve|d|ll|re)\b": "",
    r"\bp ?(&|n|and|/) ?l\b": "pnl",
    r"(?<=[a-z])-(?=[a-z])|\?": " ",
    "=": " equals ",
    r"\bw/o\b": "without",
}


def words_in(sentence: str) -> list[str]:
    return words.split(words.plain(sentence, CONTRACTIONS))


@dataclass(frozen=True)
class Mention:
    """Something named in a question: a field of a filter, and its value."""

    trait: str
    value: object
    words: str


@dataclass
class Text(Words):
    """A mention stands in `words` as @ and its number."""

    mentions: list[Mention] = field(default_factory=list)

    def mention(self, pattern: str, trait: str, value: object) -> None:
        """`value` may be a function of the match. Where it gives None, the words stay."""

        def marked(found: re.Match[str]) -> str:
            if (read := value(found) if callable(value) else value) is None:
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
