"""Finds what a question is narrowed to: instruments, setups, tags, periods and the other fields of a filter."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date

from core.base import financial_years
from core.base.clock import ONE_DAY
from core.base.errors import Refusal
from core.language import spelling, words
from core.language.asking import periods, vocabulary
from core.language.asking.asked import Known
from core.language.asking.text import Mention, Text, words_in
from core.market import company_names
from core.technicals import conditions
from core.trade_table.filters import Filter

MOST_LAST = 100_000
AFTER_A_CONDITION = r"\?|\b(?:last|this|in|on|for|since|during|yesterday|today)\b"
ITS_OWN_PRICE = r"\b(?:it|(?:the )?(?:stock|share)(?: price)?) "
GLUE = "and|or|aur|ya|the|my|all|any|those|in|on|for|of|tag|tags|tagged|trades?|ones|setups?|wale|ke|ka|as|with|marked"
RUN = rf"@\d+(?:(?: (?:{GLUE}))* @\d+)*"
EXCEPT, EXCEPTED = vocabulary.cue("except"), vocabulary.cue("excepted")


def _mark_symbols(text: Text, known: Known) -> None:
    """A company that was never traded is known too, so that the answer can be "you have none"."""
    for name, symbol in words.with_symbols(text.words.split(), known.symbols, vocabulary.every_word() - {"idea"}):
        if symbol:
            text.mention(re.escape(name), "symbol", symbol)


def _mark_own_names(text: Text, known: Known) -> None:
    """A setup or a tag that is an everyday word counts only beside the word setup or tag."""
    named = [*(("setup", name) for name in known.setups), *(("tag", name) for name in known.tags)]
    for trait, name in sorted(named, key=lambda each: -len(each[1])):
        parts = words_in(name)
        spelt = " ?".join(map(re.escape, parts)) + "s?"
        if name == "trend":
            spelt = "trend(?= (?:trades?|setup|following))"
        elif not vocabulary.unused(Text(" ".join(parts)), "trades", "money"):
            spelt = f"{spelt}(?= {trait})|(?<={trait} ){spelt}|(?<=tagged ){spelt}"
        if parts:
            text.mention(f"{spelt}(?! trading)" if name == "revenge" else spelt, trait, name)
    text.mention("no setup|without (?:a |any )?setup", "setup", "")
    text.mention("untagged|no tags?", "tag", "")


def _without_condition(question: str) -> tuple[str, str]:
    """The question, and the longest condition that follows its "when", which is taken out of it."""
    for opening in re.finditer(r"\b(?:when|whenever|while|where|with|if|jab) ", question, re.IGNORECASE):
        after = question[opening.end() :]
        clause = re.split(AFTER_A_CONDITION, after, maxsplit=1, flags=re.IGNORECASE)[0]
        for end in reversed([word.end() for word in re.finditer(r"\S*[^\s,.]", clause)]):
            said = re.sub(ITS_OWN_PRICE, "close ", clause[:end], flags=re.IGNORECASE)
            with suppress(Refusal):
                condition = conditions.parse(re.sub(r"(?i)\b(?:was|were)(?: trading)?\b", "is", said))
                if not condition.is_constant:
                    return f"{question[: opening.start()]} {after[end:]}", condition.text
    return question, ""


def plain(question: str, known: Known) -> Text:
    """With its spelling mended, and nothing marked but a condition."""
    rest, condition = _without_condition(question)
    text = Text(" ".join(words_in(rest)))
    for pattern, instead in vocabulary.tables()["spellings"].items():
        text.replace(pattern, instead)
    own = {name.lower() for symbol in known.symbols for name in company_names.names_of(symbol) if " " not in name}
    own |= {word for name in (*known.setups, *known.tags) for word in words_in(name)}
    meant = own.union(vocabulary.words("often_misspelt"))

    def mended(word: str) -> str:
        is_known = word in vocabulary.every_word() or word.rstrip("s") in own
        return word if is_known or company_names.known_symbol(word) else spelling.mended(word, meant)

    spelt = " ".join(map(mended, words.in_digits(text.words.split(), ("one", "ek", "half", "bees"))))
    return Text(f"{spelt} @0", [Mention("when", condition, condition)]) if condition else Text(spelt)


def mark_names(text: Text, known: Known) -> None:
    """What any topic may be about: setups, tags, instruments, periods and sides."""
    _mark_own_names(text, known)
    _mark_symbols(text, known)
    text.mention(r"(?<!i )trade (?:number |no |id )?(\d{1,9})(?! days?)", "number", lambda m: int(m[1]))
    periods.mark(text, known.today)
    mark_traits(text, "side")


def mark_traits(text: Text, *traits: str) -> None:
    """All of them, if none is named."""
    for trait, values in vocabulary.tables()["traits"].items():
        for value, pattern in vocabulary.patterns(values).items() if trait in traits or not traits else ():
            text.mention(pattern, trait, value)
    if not traits:
        text.mention("f&o|fno|f and o|derivatives", "product", ("futures", "options"))


def mark_last(text: Text) -> None:
    """As in "my last 10 trades" and "my latest TCS trade"."""
    latest = "last|latest|most recent|recent|previous|past|pichle|pichla|aakhri|akhri|aakhiri"
    text.mention(rf"(?:{latest}) (\d{{1,5}})", "last", lambda found: int(found[1]) or None)
    text.mention(r"(\d{1,5}) (?:latest|most recent)", "last", lambda found: int(found[1]) or None)
    text.mention(rf"(?:{latest})(?= (?:closed |losing |winning |@\d+ )*(?:trade|loser|winner|one))", "last", 1)


def _excluded(text: Text) -> list[Mention]:
    """A run of mentions after "except" ends where another field begins."""
    found: list[Mention] = []
    for pattern, from_the_end in (
        (f"(?:{EXCEPT})(?: (?:{GLUE}))* ({RUN})", False),
        (f"({RUN})(?: (?:{GLUE}))* (?:{EXCEPTED})", True),
    ):
        while match := text.find(pattern):
            run = text.mentioned_in(match[1])[:: -1 if from_the_end else 1]
            found += run[: next((at for at, each in enumerate(run) if each.trait != run[0].trait), len(run))]
            text.words = f"{text.words[: match.start()]}. {match[1]} .{text.words[match.end() :]}"
    return found


def _as_groups(spans: list[tuple[date, date]]) -> dict[str, tuple[str, ...]] | None:
    """Several periods can be set side by side if all are months, or years, or financial years."""
    if all(first.day == 1 and (last + ONE_DAY).day == 1 and (last - first).days < 31 for first, last in spans):
        return {"month": tuple(f"{first:%Y-%m}" for first, _ in spans)}
    if all(span == (date(span[0].year, 1, 1), date(span[0].year, 12, 31)) for span in spans):
        return {"year": tuple(str(first.year) for first, _ in spans)}
    if all(span == financial_years.span(span[0].year) for span in spans):
        return {"financial_year": tuple(financial_years.name(first.year) for first, _ in spans)}
    return None


def filter_of(text: Text) -> tuple[Filter, list[str]]:
    """What the mentions come to, and the words of those that no filter can hold."""
    excluded = _excluded(text)
    values: dict[str, list[object]] = defaultdict(list)
    without, unread = [], []
    for mention in text.mentioned_in(text.words):
        several = mention.value if mention.trait == "product" and isinstance(mention.value, tuple) else (mention.value,)
        if not any(mention is each for each in excluded):
            values[mention.trait] += [each for each in several if each not in values[mention.trait]]
        elif mention.trait == "period" and (groups := _as_groups([mention.value])):  # type: ignore[list-item]
            without += [(trait, each[0]) for trait, each in groups.items()]
        elif mention.trait in ("period", "last", "number", "when"):
            unread.append(f"excluding {text.spelt(mention)}")
        else:
            without += [(mention.trait, str(each)) for each in several]
    spans, lasts = values.pop("period", []), values.pop("last", [])
    given: dict[str, object] = {trait: tuple(each) for trait, each in values.items()}
    if "when" in values:
        given["when"] = values["when"][0]
    if len(spans) == 1:
        given["period"] = spans[0]
    elif spans and (groups := _as_groups(spans)):  # type: ignore[arg-type]
        given |= groups
    elif spans or lasts[1:]:
        unread += [text.spelt(each) for each in text.mentioned_in(text.words) if each.trait in ("period", "last")][1:]
    return Filter(**given, without=tuple(without), last=lasts[0] if lasts else None), unread  # type: ignore[arg-type]
