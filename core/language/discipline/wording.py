"""A sentence made plain for the rules of discipline, and what it takes to be one kind of them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from core.language import words
from core.language.discipline.vocabulary import BANNED, FILLER, NEGATION, NOT
from core.language.words import Sentence
from core.memory.rule_kinds import Limit


@dataclass(frozen=True)
class Wording:
    """A sentence, whole and by clause."""

    clauses: tuple[Sentence, ...]

    @cached_property
    def whole(self) -> Sentence:
        return Sentence.joined(self.clauses)

    def has(self, *patterns: str) -> bool:
        """Whether it has every one of them."""
        return all(self.whole.has(pattern) for pattern in patterns)

    def _negated(self, pattern: str, negation: str) -> list[bool]:
        """For each clause with the pattern, whether it or a bare "never" after it says no."""
        following = [*self.clauses[1:], Sentence((), (), ())]
        bare = f"(?:(?:{FILLER}) )*(?:{negation})(?: (?:{FILLER}))*"
        return [
            clause.has(negation) or bool(re.fullmatch(bare, after.text))
            for clause, after in zip(self.clauses, following, strict=True)
            if clause.has(pattern)
        ]

    def forbids(self, act: str, negation: str = NEGATION) -> bool:
        """Whether it names the act, and says no to it each time. Two noes, as in "never avoid", make a yes."""
        negated = self._negated(act, negation)
        twice = (
            f"(?:{NOT}) (?:\\S+ |(?:need|have|want) to )?(?:{BANNED}|quit"
            f"|resist|never|not)|(?!band)(?:{BANNED}) (?:{NOT})"
        )
        return bool(negated) and all(negated) and not any(clause.has(twice) for clause in self.clauses)

    def demands(self, act: str) -> bool:
        """Whether a clause names the act with no negation in it."""
        return any(clause.has(act) and not clause.has(NEGATION) for clause in self.clauses)


@dataclass(frozen=True)
class Kind:
    """A family of limits that are said in the same words."""

    limits: tuple[Limit, ...]
    topic: tuple[str, ...]  # a sentence with all of these is about it, whatever it says of it
    is_said: Callable[[Wording], bool]  # whether a sentence orders just this, if all its words are known
    words: str  # single words that it expresses, beside the filler
    phrases: str = ""  # and those that it expresses only together
    misfits: Callable[[Wording], Iterable[str]] = lambda _: ()  # patterns of known words that say something else
    choose: Callable[[Wording], Limit | None] | None = None  # among several limits

    def limit_in(self, said: Wording) -> Limit | None:
        """Which of its limits the sentence names, if it names just one."""
        return self.choose(said) if self.choose else self.limits[0]

    def unknown_in(self, said: Sentence) -> list[str]:
        """The words that it has no place for."""
        rest = words.whole_words(self.phrases).sub("", said.text) if self.phrases else said.text
        return [word for word in rest.split() if not re.fullmatch(f"{self.words}|{FILLER}|{NEGATION}", word)]
