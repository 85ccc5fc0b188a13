"""Gives a question its topic, and reads it whole. What it cannot read, it names."""

import re
from dataclasses import replace

from core.language.asking import mentions, trade_questions, vocabulary
from core.language.asking.asked import Asked, Known, Topic
from core.language.asking.text import Text
from core.trade_table.filters import Filter
from core.trade_table.query import Measure, Order, Query

LONGEST = 300  # characters
EXIT_PARTS = {"stop": "stops?", "target": r"targets?|\d+ r", "hold": r"hold\w*|days?|din"}
# The fields of a filter that each topic can be narrowed by.
NARROWED_BY = {
    Topic.NOTES: {"symbol", "period", "last", "side"},
    Topic.RULES: {"symbol", "side"},
    Topic.SETUP_TEST: {"symbol", "setup", "side"},
    Topic.DESK: {"symbol", "side"},
    Topic.SCAN: {"setup", "side"},
    Topic.OPEN: {"symbol", "side"},
    Topic.REVIEW: {"period"},
    Topic.HABITS: {"tag"},
}
OPPOSITES = ((Measure.AVERAGE_WIN, Measure.AVERAGE_LOSS), (Measure.WIN_STREAK, Measure.LOSS_STREAK))
ABOUT_NOW = (Topic.RULES, Topic.DESK, Topic.SCAN, Topic.OPEN)


def _has(text: Text, trait: str) -> bool:
    return any(each.trait == trait for each in text.mentioned_in(text.words))


def _habit(unmarked: Text) -> tuple[str, str]:
    """Its name, and the words that name it."""
    for name, pattern in vocabulary.patterns(vocabulary.tables()["habits"]).items():
        if found := unmarked.find(pattern):
            return name, found[0]
    return "", ""


def _topic(text: Text, habit: str) -> Topic:
    needs = {
        Topic.DESK: _has(text, "symbol") and not text.has("better|more|usually|money|often"),
        Topic.SETUP_TEST: _has(text, "setup"),
        Topic.SCAN: not (_has(text, "symbol") or text.has("better|worse|most|more|often|usually")),
    }
    for name, pattern in vocabulary.patterns(vocabulary.tables()["topics"]).items():
        if (name == Topic.HABITS and habit) or (text.has(pattern) and needs.get(Topic(name), True)):
            return Topic(name)
    return Topic.TRADES


def _exit_to_vary(text: Text) -> tuple[str, tuple[float, ...], bool]:
    parts = [part for part, pattern in EXIT_PARTS.items() if text.has(pattern)]
    if len(parts) != 1 or text.has("%|percent|trail\\w*"):
        return "", (), False
    numbers = [float(word) for word in text.left_over if re.fullmatch(r"\d{1,3}(\.\d+)?", word)]
    text.take(r"\d{1,3}(?:\.\d+)?")
    return parts[0], tuple(dict.fromkeys(numbers)), parts[0] == "target" and text.has("r")


def _narrowing(text: Text, topic: Topic, naming_it: str) -> list[str]:
    """Another topic's question may be worded freely, so only what would narrow it counts as not understood."""
    found = [word for word in text.left_over if word in vocabulary.words("narrowing") or word[0] in "0123456789₹%"]
    if topic in (Topic.HABITS, Topic.OPEN):
        places = re.findall(r"(?<!\S)(?:in|on|during|with|for) (?:the |my )?([a-z&]+)", text.words)
        found += [word for word in places if word not in vocabulary.every_word() and not word.endswith("ing")]
    if topic is Topic.HABITS and not naming_it:
        found += [word for word in text.left_over if word in vocabulary.words("other_habits")]
    if topic is Topic.SETUP_TEST:
        found += re.findall(r"trail\w*|rsi|volume|filter|if|when|only", " ".join(text.left_over))
    return [word for word in found if word not in naming_it.split()]


def _of_another_topic(text: Text, topic: Topic, known: Known, habit: tuple[str, str]) -> Asked:
    asked = Asked(topic, habit=habit[0] if topic is Topic.HABITS else "")
    if topic is Topic.NOTES:
        mentions.mark_last(text)
        named = [each.words for each in text.mentioned_in(text.words) if each.trait in ("setup", "tag")]
        text.take(vocabulary.patterns(vocabulary.tables()["topics"])["notes"])
        everyday = vocabulary.words("harmless") | vocabulary.words("of_notes")
        asked = replace(asked, about=" ".join([*named, *(word for word in text.left_over if word not in everyday)]))
    else:
        mentions.mark_traits(text, "weekday", "trend", "volatility")
        text.mention("futures|options?|f&o|fno", "product", lambda found: found[0])
    if topic is Topic.SETUP_TEST:
        part, values, is_in_r = _exit_to_vary(text)
        asked = replace(asked, exit_part=part, exit_values=values, is_in_r=is_in_r)
    wanted, unread = mentions.filter_of(text)
    for each in text.mentioned_in(text.words):
        is_now = each.trait == "period" and topic in ABOUT_NOW and each.value[1] >= known.today  # type: ignore[index]
        is_its_name = each.words in habit[1] or (topic is Topic.NOTES and each.trait in ("setup", "tag"))
        if not (each.trait in NARROWED_BY[topic] or is_now or is_its_name):
            unread.append(text.spelt(each))
    if topic is not Topic.NOTES:
        unread += _narrowing(text, topic, habit[1])
    elif ranked := text.find(f"(?:{trade_questions.RANKS}) (?:trades?|loss|win|losers?|winners?)"):
        unread.append(ranked[0])
    if topic is Topic.REVIEW and text.has("my focus"):
        asked = replace(asked, about="focus")
    unread += [f"excluding {value}" for _, value in wanted.without]
    kept = Filter(**{name: value for name, value in wanted.given.items() if name in NARROWED_BY[topic]})  # type: ignore[arg-type]
    if topic is Topic.REVIEW and kept.period and (kept.period[1] - kept.period[0]).days > 7:
        unread += [text.spelt(each) for each in text.mentioned_in(text.words)]
    if topic is Topic.HABITS and kept.tag:
        if asked.habit or kept.tag[1:]:
            unread += [tag for tag in kept.tag if tag not in habit[1]]
        asked, kept = replace(asked, habit=asked.habit or f"tag:{kept.tag[0]}"), Filter()
    return replace(asked, query=Query(kept), unread=tuple(dict.fromkeys(unread)))


def _following(read: trade_questions.Read, earlier: Query) -> Query:
    """A follow-up changes what it names, and keeps the rest."""
    new = read.query
    wanted = new.filter.over(earlier.filter)
    if new.filter.period or new.filter.month or new.filter.year or new.filter.financial_year:
        wanted = replace(
            wanted, **{name: getattr(new.filter, name) for name in ("period", "month", "year", "financial_year")}
        )
    is_one_group = earlier.grouping and len(getattr(wanted, earlier.grouping.trait)) == 1
    measure = new.measure if read.names_a_measure else earlier.measure
    grouping = new.grouping or (
        None if is_one_group or measure in (Measure.TRADE, Measure.DRAWDOWN) else earlier.grouping
    )
    if grouping and measure in (Measure.TRADE, Measure.DRAWDOWN):
        measure = Measure.NET
    order = new.order or earlier.order if grouping or measure is Measure.TRADE else None
    return Query(wanted, measure, grouping, order, new.most or earlier.most if order else None)


def _turned(said: Text, earlier: Query) -> Query | None:
    """For a follow-up that names nothing new: "and overall?", or "and loss?" after a question about a win."""
    if everything := said.find(f"^{vocabulary.cue('everything')}$"):
        is_of_shares = everything["what"] in ("stocks", "shares")
        return replace(earlier, filter=replace(earlier.filter, symbol=()) if is_of_shares else Filter())
    to_loss, to_gain = said.has(vocabulary.cue("only_a_loss")), said.has(vocabulary.cue("only_a_gain"))
    if not (to_loss or to_gain):
        return None
    for pair in OPPOSITES:
        if earlier.measure in pair:
            return replace(earlier, measure=pair[to_loss])
    if earlier.order and earlier.measure in (Measure.NET, Measure.TRADE):
        return replace(earlier, order=Order.LOWEST if to_loss else Order.HIGHEST)
    if earlier.filter.result:
        return replace(earlier, filter=replace(earlier.filter, result=("lost" if to_loss else "won",)))
    return None


def read(question: str, known: Known, earlier: Asked | None = None) -> Asked:
    """`earlier` is the last question that was understood, which a follow-up builds on."""
    if len(question) > LONGEST:
        return Asked(Topic.OTHER)
    text = mentions.plain(question, known)
    text.replace("(?:it |its )?been a while(?: since i (?:last )?(?:checked|looked))?", ".")
    if earlier and earlier.topic is Topic.TRADES and (turned := _turned(text, earlier.query)):
        return Asked(Topic.TRADES, turned)
    habit = _habit(text)
    is_whole = text.find(r"^(?:is|are|do|does|did|was|were|am|have)") is not None
    follows = text.has(vocabulary.cue("follows"))
    wants_why = text.has(vocabulary.cue("why"))
    mentions.mark_names(text, known)
    topic = _topic(text, habit[0])
    if topic is Topic.FORECAST:
        return Asked(topic)
    if topic is not Topic.TRADES:
        return _of_another_topic(text, topic, known, habit)
    is_of_the_trader = text.has("i|my|me|mera|mere|meri|maine|mujhe|trades?")
    found = trade_questions.read(text)
    query, unread = found.query, found.unread
    if not is_of_the_trader and (wants_why or (unread and not (text.mentions or found.names_a_measure or query.order))):
        return Asked(Topic.OTHER)
    is_a_fragment = bool(query.filter.given or query.order) and not (found.is_about_results or is_whole)
    if earlier and (follows or is_a_fragment):
        if earlier.topic is Topic.TRADES:
            query = _following(found, earlier.query)
            unread = [word for word in unread if not (query.order and word in ("best", "worst", "most", "least"))]
        elif is_a_fragment and not unread:
            wanted = query.filter.over(earlier.query.filter)
            beyond = [
                text.spelt(each)
                for each in text.mentioned_in(text.words)
                if each.trait not in NARROWED_BY[earlier.topic] - {"tag"}
            ]
            return replace(earlier, query=Query(wanted), unread=tuple(beyond))
    elif not (found.is_about_results or text.mentions or query.order):
        return Asked(Topic.OTHER)
    return Asked(Topic.TRADES, query, wants_why=wants_why, unread=tuple(unread))
