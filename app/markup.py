"""Text on a page. Streamlit's labels and alerts are Markdown, so anything that is not ours goes through here."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from html import escape
from typing import Literal

import streamlit as st

import core
from app import session

MARKUP = re.compile("(<[^>]*>)")
UNBROKEN = r'<span class="amount">\g<0></span>'
WIDE = 5  # columns
SIGNED_AMOUNT = re.compile("[+\N{MINUS SIGN}]₹[0-9][0-9,.]*")
# A first sentence, any that follow it, and the citations that end them. A full stop inside a number ends none.
CITING = re.compile(r"(?P<words>[^\s.\[][^\[]*?)(?P<rest>(?:\. [^\[]*?)??\.?)(?P<ids>(?: \[M-\d+\])+)(?=\.|$)")


class Html(str):
    """Markup built here. Any other string is escaped before it is shown."""


def as_label(words: str) -> str:
    """For a button or a toast, which would read it as Markdown."""
    return session.MARKDOWN.sub(r"\\\1", words)


def join(*parts: str, between: str = " ") -> Html:
    return Html(between.join(part if isinstance(part, Html) else escape(part) for part in parts if part))


def tag(name: str, *parts: str, style: str = "", title: str = "") -> Html:
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in (("class", style), ("title", title)) if value)
    return Html(f"<{name}{attributes}>{join(*parts)}</{name}>")


def quiet(*parts: str) -> Html:
    return tag("span", *parts, style="quiet")


def chip(label: str, style: str = "", title: str = "") -> Html:
    return tag("span", label, style=f"chip {style}", title=title)


def term(words: str, meaning: str) -> Html:
    return tag("abbr", words, title=meaning)


def stacked(*lines: str) -> Html:
    return join(*(tag("div", line) for line in lines if line), between="")


def exact(words: str) -> Html:
    return join(*(tag("div", line or " ", style="exact") for line in words.split("\n")), between="")


def signed(label: str, amount: Decimal | float) -> Html:
    """A gain or a loss, told by an arrow as well as by colour."""
    arrow, style = ("▲", "gain") if amount > 0 else ("▼", "loss") if amount < 0 else ("", "")
    return tag("span", f"{arrow}\N{NO-BREAK SPACE}{label}".strip(), style=style)


def link(label: str, page: str, **query: object) -> Html:
    return Html(f'<a href="{escape(session.address(page, **query))}" target="_self">{escape(label)}</a>')


def cited(prose: str) -> Html:
    """Prose in which each [M-41] opens its memory."""
    return Html(core.teaching.CITATION.sub(lambda match: link(match[0], "memory", id=match[1]), escape(prose)))


def phrased(prose: str, cards: Collection[str] = ()) -> Html:
    """Prose without ids. The sentence that rests on a memory links to its card, on this page if it is among `cards`."""

    def to_card(words: str, ids: list[str]) -> str:
        if session.blind():  # its page would name the share and the dates
            return words
        here = [each for each in ids if each in cards]
        address = f"#{here[0]}" if here else session.address("memory", id=ids[0])
        return f'<a class="phrase" href="{escape(address)}" target="_self">{words}</a>'

    citation = core.teaching.CITATION
    linked = CITING.sub(
        lambda said: to_card(said["words"], citation.findall(said["ids"])) + said["rest"], escape(prose)
    )
    return Html(citation.sub(lambda alone: to_card("this memory", [alone[1]]), linked))


def table(rows: Iterable[Sequence[str]], head: Sequence[str] = (), numeric_from: int = 99) -> Html:
    """On a phone, a wide one becomes a card for each row, so its cells carry their headings."""
    is_wide = len(head) >= WIDE
    labels = {at: f' data-label="{MARKUP.sub("", join(each))}"' for at, each in enumerate(head) if is_wide}

    def cells(name: str, row: Sequence[str]) -> Html:
        marks = ((' class="numeric"' if at >= numeric_from else "") + labels.get(at, "") for at in range(len(row)))
        return tag("tr", *(Html(f"<{name}{mark}>{join(cell)}</{name}>") for cell, mark in zip(row, marks, strict=True)))

    body = (cells("td", row) for row in rows)
    whole = tag("table", cells("th", head) if head else "", *body, style=("wide" if is_wide else ""))
    return tag("div", whole, style="scrolls")


def _annotated(markup: Html) -> str:
    """Gives each term a tooltip where it first appears, and keeps a sign on the same line as its rupees."""
    pieces = MARKUP.split(markup)
    explained = set[str]()
    is_left_alone = False

    def with_meaning(found: re.Match[str]) -> str:
        meaning = core.advisor.glossary.meaning(found[0]) or ""
        is_new = meaning not in explained
        explained.add(meaning)
        return term(found[0], meaning) if is_new else found[0]

    for at, piece in enumerate(pieces):
        if at % 2:
            is_left_alone = piece.startswith(("<a ", "<i>", "<summary")) or " title=" in piece
        elif piece and not is_left_alone:
            pieces[at] = core.advisor.glossary.TERM.sub(with_meaning, SIGNED_AMOUNT.sub(UNBROKEN, piece))
    return "".join(pieces)


def show(*parts: str, width: Literal["stretch", "content"] = "stretch") -> None:
    st.html(_annotated(Html(session.masked(tag("div", *parts, style="tm")))), width=width)


def notice(*parts: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    role = "alert" if kind == "error" else "status"
    show(Html(f'<div class="notice {kind}" role="{role}">{join(*parts)}</div>'))


@contextmanager
def refusals() -> Iterator[None]:
    """Shows a refusal where it happened, and carries on with the rest of the page."""
    try:
        yield
    except Exception as error:
        if (refusal := core.upkeep.as_refusal(error)) is None:
            raise
        notice(str(refusal), kind="error")


def event_chips(events: Sequence[core.scan.Event], most: int = 3) -> list[Html]:
    rest = (
        [chip(f"and {len(events) - most} more", "warning", "; ".join(map(str, events[most:])))] if events[most:] else []
    )
    return [*(chip(str(event), "warning", "Within the holding time.") for event in events[:most]), *rest]
