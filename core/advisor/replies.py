"""What an answer is made of. Code works out every figure in it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from core.memory.records import Memory
from core.trade_table.filters import Filter


class Link(NamedTuple):
    label: str
    page: str
    query: dict[str, str]


@dataclass(frozen=True)
class Table:
    """`values` are the second column's, where a chart of them would help."""

    head: list[str]
    rows: list[list[str]]
    values: list[float] = field(default_factory=list)
    trades: list[int] = field(default_factory=list)  # one for each row, if the rows are trades


@dataclass
class Reply:
    """Lines have {names} for their figures and the trader's words, so that a model can reword them untouched."""

    lines: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    is_thin: bool = False
    table: Table | None = None
    trades: list[int] = field(default_factory=list)  # the latest of those behind it
    memories: list[Memory] = field(default_factory=list)  # that it quotes
    links: list[Link] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    by: str = "the journal"
    subject: Filter | None = None  # the trades that it singles out

    def say(self, sentence: str, **values: str) -> None:
        self.lines.append(sentence)
        self.values |= values

    def add(self, *lines: str) -> None:
        """Lines that are shown just as they are."""
        for line in filter(None, lines):
            name = f"line_{len(self.lines)}"
            self.say(f"{{{name}}}", **{name: line})

    def link(self, label: str, page: str, **query: str) -> None:
        self.links.append(Link(label, page, query))

    @property
    def filled(self) -> list[str]:
        return [line.format_map(self.values) for line in self.lines]
