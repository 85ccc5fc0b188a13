"""A sentence by clause, and what it takes to be one kind of rule."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from core.base.side import Side
from core.language.vocabulary import BANNED, LONG, NEGATION, NOT, PADDING, SHORT, SIDE, TODAY
from core.language.words import Sentence
from core.memory.rule_kinds import Limit


@dataclass
class Wording(Sentence):
    """A sentence, whole and by clause."""

    clauses: Sequence[Sentence] = ()

    @classmethod
    def of(cls, clauses: Sequence[Sentence]) -> "Wording":
        return cls(
            " ".join(clause.words for clause in clauses),
            tuple(number for clause in clauses for number in clause.numbers),
            tuple(dict.fromkeys(symbol for clause in clauses for symbol in clause.symbols)),
            clauses,
        )

    def side(self, *, buying_is_long: bool) -> Side | None:
        """The side that it is about."""
        if self.has(SHORT):
            return Side.SHORT
        return Side.LONG if self.has(SIDE if buying_is_long else LONG) else None

    def _negated(self, pattern: str, negation: str) -> list[bool]:
        """For each clause with the pattern, whether it or a bare "never" after it says no."""
        following = [*self.clauses[1:], Sentence("")]
        filler = f"{PADDING}|{TODAY}|#|@"
        bare = f"(?:(?:{filler}) )*(?:{negation})(?: (?:{filler}))*"
        return [
            clause.has(negation) or bool(re.fullmatch(bare, after.words))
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
    named_by: tuple[str, ...] = ()  # a sentence that takes a rule back means this kind if it has all of these
    misfits: Callable[[Wording], Iterable[str]] = lambda _: ()  # patterns of known words that say something else
    choose: Callable[[Wording], Limit | None] | None = None  # among several limits
    buying_is_long: bool = True  # False where to buy means to add or to hold, on either side

    def limit_in(self, said: Wording) -> Limit | None:
        """Which of its limits the sentence names, if it names just one."""
        return self.choose(said) if self.choose else self.limits[0]
