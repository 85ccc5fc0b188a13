"""Reads a question about closed trades into the typed query. Every word must be used, or be known to change nothing."""

import re
from dataclasses import dataclass, replace

from core.language.asking import mentions, vocabulary
from core.language.asking.text import Text
from core.language.asking.vocabulary import cue
from core.trade_table.filters import Filter
from core.trade_table.groups import Grouping
from core.trade_table.query import Measure, Order, Query

BEST, WORST, MOST, LEAST = map(cue, ("best", "worst", "most", "least"))
RANKS = f"{BEST}|{WORST}|{MOST}|{LEAST}"
SMALLER_IS_BETTER = (Measure.CHARGES, Measure.LOSS_STREAK)
ARE_AVERAGES = (Measure.AVERAGE_WIN, Measure.AVERAGE_LOSS, Measure.MEAN_R, Measure.DAYS_HELD, Measure.WIN_RATE)
ARE_EXTREMES = (Measure.WIN_STREAK, Measure.LOSS_STREAK, Measure.DRAWDOWN)


@dataclass(frozen=True)
class Read:
    query: Query
    unread: list[str]
    names_a_measure: bool  # if not, a follow-up keeps the last one
    is_about_results: bool


def _measure(text: Text) -> tuple[Measure | None, list[str]]:
    """Also the words of any second one."""
    for pattern, instead in vocabulary.tables()["rewordings"].items():
        text.replace(pattern, instead)
    if text.has(cue("what_share")) and text.take(cue("ended_well")):
        text.replace(cue("what_share"), "win rate")
    found = {}
    for name, pattern in vocabulary.patterns(vocabulary.tables()["measures"]).items():
        if match := text.find(pattern):
            found[Measure(name)] = match[0]
            text.take(pattern)
    if found.keys() & {Measure.WIN_STREAK, Measure.LOSS_STREAK, Measure.DAYS_HELD}:
        found.pop(Measure.COUNT, None)  # "how many days", "how many in a row"
    return next(iter(found), None), list(found.values())[1:]


def _ways_to_group(name: str, nouns: str) -> list[str]:
    if name == Grouping.RESULT:
        return [f"by (?:{nouns})"]
    return [
        f"(?:{nouns}) (?:by|to|on) (?:{nouns})",
        f"(?:{cue('before_a_group')}) (?:{nouns})(?! (?:of|trades?))",
        f"(?:{nouns}) (?:{cue('after_a_group')})",
        f"(?P<rank>(?:{RANKS})(?: (?:{cue('after_a_rank')}))*) (?:{nouns})(?! trades?)",
    ]


def _grouping(text: Text) -> tuple[Grouping | None, list[str]]:
    """Also the words of any second one."""
    found = {}
    for name, nouns in vocabulary.tables()["groupings"].items():
        for pattern in _ways_to_group(name, nouns):
            if match := text.find(pattern):
                found[Grouping(name)] = match[0]
                text.replace(pattern, lambda each: f"{each.groupdict().get('rank') or ''} .".strip())
    return next(iter(found), None), list(found.values())[1:]


def _order(text: Text, measure: Measure | None, whole: Text) -> tuple[Order | None, int | None]:
    """Also how many are asked for."""
    most = None
    if counted := text.find(rf"(\d{{1,3}})(?= (?:{RANKS}))|(?P<rank>{RANKS}) (?P<count>\d{{1,3}})"):
        most = int(counted[1] or counted["count"]) or None
        text.words = f"{text.words[: counted.start()]}{counted['rank'] or '.'}{text.words[counted.end() :]}"
    is_money = measure in (None, Measure.GROSS, Measure.MEAN_NET)
    is_of_losses = measure is Measure.AVERAGE_LOSS or (is_money and whole.has(cue("losing")))
    if is_of_losses or text.has(WORST) or measure in SMALLER_IS_BETTER:
        text.replace("top", "." if text.has(WORST) else "most")
    ways = [(WORST, measure in SMALLER_IS_BETTER), (BEST, measure not in SMALLER_IS_BETTER)]
    ways += [(MOST, not is_of_losses), (LEAST, is_of_losses)]
    found = [(pattern, is_highest) for pattern, is_highest in ways if text.has(pattern)]
    if not found:
        return None, None
    for pattern, is_highest in found:
        if is_highest == found[0][1]:  # "best and worst" is two questions, so the second stays unread
            text.take(pattern)
    return Order.HIGHEST if found[0][1] else Order.LOWEST, most


def _mark_results(text: Text, measure: Measure | None) -> None:
    for value, pattern in vocabulary.patterns(vocabulary.tables()["results"]).items():
        also = f"|{cue(f'counted_as_{value}')}" if measure is Measure.COUNT else ""
        text.mention(pattern + also, "result", value)


def _with_average(text: Text, measure: Measure | None, wanted: Filter) -> tuple[Measure | None, Filter]:
    """An average of the net result is a measure of its own."""
    is_asked = (measure is None or measure in ARE_AVERAGES) and text.take(cue("average"))
    if measure or not is_asked:
        return measure, wanted
    if len(wanted.result) == 1:
        return Measure.AVERAGE_WIN if "won" in wanted.result else Measure.AVERAGE_LOSS, replace(wanted, result=())
    return Measure.MEAN_NET, wanted


def _compared(text: Text, wanted: Filter, whole: Text) -> tuple[Grouping | None, list[str]]:
    """The field whose values are set side by side, and the words of a comparison that cannot be made."""
    several = [each for each in Grouping if len(getattr(wanted, each.trait)) > 1]
    said = text.find(cue("compares")) or (None if whole.has(cue("together")) else text.find("or|ya"))
    text.take(cue("compares"))
    if several == [Grouping.RESULT]:
        return Grouping.RESULT, []
    if said is None:
        return None, []
    if several:
        return several[0], [said[0]] if several[1:] else []
    # One value is set beside the rest. Nothing else can be compared.
    is_beside_the_rest = len(wanted.given) == 1 and wanted.traits and text.take(cue("the_rest"))
    is_a_plain_or = said[0] in ("or", "ya") and not whole.has(cue("between_mentions"))
    is_plainly_so = len(wanted.given) == 1 and wanted.traits and not whole.has("than|vs")
    return None, [] if is_beside_the_rest or is_a_plain_or or is_plainly_so else [said[0]]


def _implied(whole: Text, wanted: Filter, grouping: Grouping | None, order: Order | None) -> Measure | None:
    """The measure of a question that names none, where it is not the net result."""
    names_money = whole.has(f"{cue('gaining')}|{cue('losing')}")
    if grouping:
        is_by_number = order and whole.has(cue("most_in_number")) and not names_money
        return Measure.COUNT if is_by_number else None
    if order:
        return Measure.TRADE if whole.has(cue("one_trade")) else None
    if wanted.number and not names_money:
        return Measure.TRADE
    asks_for_a_figure = whole.has(cue("a_figure"))
    is_a_list = whole.has(cue("lists")) and (whole.has("trades?|ones") or wanted.result or wanted.last)
    return Measure.TRADE if (is_a_list or wanted.last == 1) and not asks_for_a_figure else None


def _not_as_filed(whole: Text, query: Query) -> list[str]:
    """Patterns that ask of the trades what their fields do not hold: a weekday is the entry's, a period the exit's."""
    wanted, named = query.filter, whole.mentioned_in(whole.words)
    patterns = []
    if wanted.weekday or query.grouping is Grouping.WEEKDAY:
        patterns.append(cue("of_exits"))
    if (entered := whole.find(cue("of_entries"))) and whole.mentioned_in(entered["when"])[0].trait == "period":
        patterns.append(cue("of_entries"))
    if len(wanted.symbol) == 1 and wanted.symbol[0].startswith(("NIFTY", "SENSEX")) and not wanted.product:
        patterns.append(cue("beside_the_market"))
    if wanted.tag[1:] and not query.grouping and not whole.has(f"{cue('together')}|either|or"):
        patterns.append(r"@\d+ (?:and|aur) @\d+")  # both tags, or either?
    if len(named) == 4 and named[0].trait == named[2].trait != named[1].trait == named[3].trait:
        patterns.append(r"@\d+(?: \S+)* @\d+")  # two questions, as in "TCS in 2024 and INFY in 2025"
    return patterns


def _among_the_last(whole: Text, query: Query) -> tuple[Query, list[str]]:
    """A filter takes the last few of those that match, but "how many of my last 10 won" takes the last ten first."""
    wanted = query.filter
    said = whole.find(
        r"(?:of|among|in) (?:my |the )?(?P<last>@\d+) (?:trades? )?(?P<then>.+)|(?P<first>@\d+) trades? me .+"
    )
    if not (said and wanted.last and wanted.traits):
        return query, []
    before, after = whole.mentioned_in(said["last"] or said["first"])[0], said["then"] or ""
    is_of_the_last = query.measure is Measure.COUNT or re.match("were|was|are|hit|which|how", after)
    if before.trait != "last" or not is_of_the_last:
        return query, []
    if query.measure is Measure.COUNT and list(wanted.traits) == ["result"]:
        every = replace(wanted, result=())
        return Query(every, Measure.WIN_RATE) if wanted.result == ("won",) else Query(
            every, Measure.COUNT, Grouping.RESULT
        ), []
    return query, [whole.spelt_out(said[0])]


def _beyond_the_query(whole: Text, query: Query) -> list[str]:
    """Phrases whose words are each used, and which together ask for something else."""
    patterns = [cue("another_question"), *_not_as_filed(whole, query)]
    if query.order and query.fault:
        patterns.append(RANKS)
    if query.grouping and whole.has("average") and query.measure not in ARE_AVERAGES and not whole.has("per trade"):
        patterns.append(cue("of_a_typical_period"))
    if query.filter.when and not query.grouping:
        patterns.append("or|ya")  # a trade must meet both the condition and the rest
    if query.measure is Measure.COUNT and not query.grouping:
        patterns.append("more|less|fewer")
    if query.grouping and query.measure is not Measure.COUNT:
        patterns.append(cue("most_of_a_kind"))
    if query.measure in (Measure.NET, Measure.TRADE):
        patterns += [cue("not_a_result"), "longest|shortest|longer|shorter|sabse lamba"]
        if not (query.order or whole.has(f"{cue('gaining')}|{cue('losing')}")):
            patterns.append("more|less|higher|lower|bigger|smaller|zyada|kam")  # of what?
    if query.measure is Measure.DAYS_HELD and not whole.has(cue("holding")):
        patterns.append("how long|how many days|number of days|kitne din")
    found = [match[0] for pattern in patterns if (match := whole.find(pattern))]
    if query.fault and not found:
        found.append(f"by {query.grouping.words}" if query.grouping else "the dates")
    return found


def read(text: Text) -> Read:
    """`text` has its names marked already."""
    mentions.mark_traits(text)
    mentions.mark_last(text)
    whole = Text(text.words, text.mentions)
    measure, unread = _measure(text)
    grouping, second = _grouping(text)
    if measure in ARE_EXTREMES and not grouping:
        text.take(RANKS)
    order, most = _order(text, measure, whole)
    if order and measure is None and whole.has(LEAST) and not grouping:  # the smallest loss is no gain
        text.replace("loss|nuksan", "losers")
        text.replace("win|gain|profit", "winners")
    elif order and measure is None:
        text.take(cue("ranked_trades"))
    _mark_results(text, measure)
    wanted, unheld = mentions.filter_of(text)
    measure, wanted = _with_average(text, measure, wanted)
    unread += [*second, *unheld]
    if grouping:
        if not order and text.has("better|behtar|accha|worse"):
            order = Order.LOWEST if text.has("worse") else Order.HIGHEST
        text.take(cue("compares"))
    else:
        grouping, unclear = _compared(text, wanted, whole)
        unread += unclear
        if order and not grouping and not whole.has(cue("one_trade")):  # "the best of TCS, INFY and ITC"
            grouping = next((each for each in Grouping if len(getattr(wanted, each.trait)) > 1), None)
    measure = measure or _implied(whole, wanted, grouping, order)
    if grouping is Grouping.RESULT and measure is None and whole.has("bigger|smaller|larger"):
        measure = Measure.MEAN_NET
    query, among = _among_the_last(whole, Query(wanted, measure or Measure.NET, grouping, order, most))
    unread += among
    text.take(f"{cue('lists')}|{cue('why')}|{cue('around_a_mention')}|{cue('padding')}")
    parts = [query.measure, *wanted.given, *(trait for trait, _ in wanted.without)]
    parts += ["grouping", grouping.trait] if grouping else []
    parts += ["order"] if order else []
    unread += vocabulary.unused(text, "trades", "money", *parts)
    unread += map(text.spelt_out, _beyond_the_query(whole, query))
    is_about_results = bool(measure or grouping or whole.has(cue("about_results")))
    return Read(
        query,
        list(dict.fromkeys(unread)),
        bool(measure) or whole.has("pnl|net|profit|how much|kitna"),
        is_about_results,
    )
