"""The kinds of rule that can be read, and how freely each may be put.

A rule of discipline has a topic that little else has, so idioms, padding and remarks around it are harmless. A ban is
only a no and a name, and a cap a number and a unit: "I'm no longer long TCS" is one idiom away from being one.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from core.language import spelling, words
from core.language.rules import caps, entries, handling, pacing, phrases, remarks
from core.language.rules.wording import Kind, Wording
from core.language.vocabulary import BUY, LONG, NEGATION, PADDING, RULE_FILLER, SHORT, TODAY
from core.language.words import Rewrites, Sentence, Words

CLAUSE_END = rf"(?<!\d),|,(?!\d)|[;!()\n\u2013\u2014]|\.(?= [a-z])| -+ |\s(?=(?:{remarks.BECAUSE}|and|so|isliye)\b)"


@dataclass(frozen=True)
class Grammar:
    """Kinds of rule that may be put equally freely."""

    kinds: tuple[Kind, ...]
    is_literal: bool  # a remark is then left out only if it is plainly a reason
    filler: str  # the words that any of the kinds may have
    other_words: str  # which none of them expresses, but which are no slip and no ticker
    clause_end: str
    phrases: Rewrites
    idioms: Rewrites = field(default_factory=dict)

    @cached_property
    def known(self) -> str:
        """Every word that it has some use for."""
        set_phrases = " ".join([*self.idioms, *(kind.phrases for kind in self.kinds)])
        in_phrases = re.findall(r"\b[a-z']{2,}\b(?![(\\{])", set_phrases)
        return "|".join([self.filler, self.other_words, *(kind.words for kind in self.kinds), *in_phrases])

    @cached_property
    def ordinary(self) -> frozenset[str]:
        """The known words that their pattern spells out in full."""
        spelt = set(re.findall(r"[a-z']+", self.known))
        return frozenset(filter(words.whole_words(self.known).match, spelt))

    def wording_of(self, text: str, stored: Collection[str]) -> Wording:
        """Known words are never taken for a ticker, and a near miss is taken for one of them."""
        clauses = []
        for part in re.split(self.clause_end, words.plain(text, self.phrases)):
            clause = words.read(part, stored, self.ordinary)
            clause.words = clause.words.replace("-", " ")
            meant = {word: spelling.mended(word, self.ordinary) for word in clause.left_over(self.known)}
            clause.words = " ".join(meant.get(word, word) for word in clause.words.split())
            for idiom, plain in self.idioms.items():
                clause.replace(idiom, plain)
            if clause.words:
                clauses.append(clause)
        return Wording.of(clauses)

    def left_over(self, clause: Sentence, kind: Kind) -> list[str]:
        """The words that the kind has no place for."""
        rest = Words(clause.words)
        if kind.phrases:
            rest.take(kind.phrases)
        return rest.left_over(kind.words, self.filler)

    def without_remarks(self, said: Wording, kind: Kind) -> Wording:
        if self.is_literal:
            return remarks.without_reasons(said)

        def is_a_remark(clause: Sentence) -> bool:
            is_last = clause is said.clauses[-1]
            return bool(self.left_over(clause, kind)) and remarks.is_a_remark(clause, self.known, is_last=is_last)

        rest = Wording.of([clause for clause in said.clauses if not is_a_remark(clause)])
        return rest if rest.has(*kind.topic) else said


CAPS = Grammar(
    caps.KINDS,
    is_literal=True,
    filler=f"{RULE_FILLER}|{TODAY}|{SHORT}|{LONG}|{BUY}|#",
    other_words="this|same|sakta",
    clause_end=rf"{CLAUSE_END}|\s(?=aur\b)",  # and no colon, as in "TCS exposure: 2 lakh tops"
    phrases=phrases.IN_A_CAP,
)
DISCIPLINE = Grammar(
    (*pacing.KINDS, *handling.KINDS, *entries.KINDS),
    is_literal=False,
    filler=f"{PADDING}|{TODAY}|{NEGATION}|#",
    other_words=f"{CAPS.known}|favour|trailing|tightening|tightened|averaging|doubling",
    clause_end=rf"{CLAUSE_END}|:|\.(?!\d)|(?<=\?)|\s(?=(?:since|but)\b)",
    phrases=phrases.IN_DISCIPLINE,
    idioms=phrases.IDIOMS,
)
GRAMMARS = (CAPS, DISCIPLINE)
KIND_OF = {limit: (grammar, kind) for grammar in GRAMMARS for kind in grammar.kinds for limit in kind.limits}


def as_typed(text: str, stored: Collection[str]) -> Sentence:
    """With nothing rewritten or mended, for what is not a rule."""
    return words.read(text, stored, CAPS.ordinary)
