"""Gives a question its topic, and reads it whole. What it cannot read, it names."""

import re
from dataclasses import replace

from core.base.errors import Refusal
from core.language.asking import mentions, trade_questions, vocabulary
from core.language.asking.asked import Asked, Known, Topic
from core.language.asking.text import Text
from core.language.asking.vocabulary import cue
from core.technicals import plan as plans
from core.technicals.plan import Distance, Plan
from core.trade_table.filters import Filter
from core.trade_table.query import Measure, Order, Query

LONGEST_QUESTION = 300  # characters
EXIT_PARTS = {"stop": "stops?", "target": r"targets?|\d+ r", "hold": r"hold\w*|days?|din"}
# The fields of a filter that each topic can be narrowed by.
NARROWED_BY = {
    Topic.NOTES: {"symbol", "period", "last", "side"},
    Topic.RULES: {"symbol", "side"},
    Topic.SETUP_TEST: {"symbol", "setup", "side"},
    Topic.OTHER_EXITS: {"symbol", "setup", "side", "tag", "period"},
    Topic.AFTER_SALE: {"symbol", "setup", "tag", "period"},
    Topic.DESK: {"symbol", "side"},
    Topic.SCAN: {"setup", "side"},
    Topic.OPEN: {"symbol", "side"},
    Topic.REVIEW: {"period"},
    Topic.HABITS: {"tag"},
}
ABOUT_NOW = (Topic.RULES, Topic.DESK, Topic.SCAN, Topic.OPEN)
HABITS = vocabulary.patterns(vocabulary.tables()["habits"])
TOPICS = vocabulary.patterns(vocabulary.tables()["topics"])
OPPOSITES = ((Measure.AVERAGE_WIN, Measure.AVERAGE_LOSS), (Measure.WIN_STREAK, Measure.LOSS_STREAK))
OF_ONE_TRADE = (Measure.NET, Measure.GROSS, Measure.CHARGES, Measure.BROKERAGE, Measure.STT, Measure.DAYS_HELD)
IN_TIME = ("period", "week", "month", "quarter", "year", "financial_year")
AMOUNT = r"(\d{1,3}(?:\.\d+)?) (%|percent|atrs?|r)"
DISTANCES = {"trail": "trailing stops?|trailing|trail|tsl", "stop": "stops?", "target": "(?:profit )?targets?"}
HELD = "(?:held|hold|holding|sold|sell|exited|exit)(?: them| everything| each| all)?"
DAYS = HELD + r"(?: for| after)? (\d{1,3}) (?:trading )?days?"


def _distance(text: Text, part: str) -> Distance | None:
    for pattern in (rf"{AMOUNT}(?: ka)? (?:{part})", rf"(?:{part})(?: of| at| by)? {AMOUNT}"):
        if found := text.find(pattern):
            text.replace(re.escape(found[0]), ".")
            return plans.distance_in(found[1] + found[2].replace("percent", "%"))
    return None


def _other_exit(text: Text) -> tuple[Plan | None, bool, list[str]]:
    """The plan, or None to try a grid; whether it ignores the real exits; and what could not be read."""
    trail, stop, target = (_distance(text, part) for part in DISTANCES.values())
    days = text.find(DAYS)
    text.replace(DAYS, ".")
    # A part that is left has no distance, and the grid answers only for stops and targets.
    if not (trail or stop or target or days):
        text.take(f"{DISTANCES['stop']}|{DISTANCES['target']}")
    unread = [word for word in text.left_over() if re.fullmatch(r"stops?|targets?|trail\w*|tsl|\d+|days?", word)]
    if not (trail or stop or target or days):
        return None, False, unread
    try:
        return Plan(stop, target, int(days[1]) if days else Plan.hold, trail or 0), bool(days), unread
    except Refusal as refusal:
        return None, False, [str(refusal)]


def _followed_up(earlier: Asked, new: Query, *, names_a_measure: bool, refers_back: bool) -> Query:
    """A follow-up changes what it names, and keeps the rest. After "my worst trade", a figure is of that trade."""
    old = earlier.query
    subject = earlier.subject
    asks_only_a_figure = names_a_measure and not (new.order or new.grouping or new.filter.given)
    if subject and (refers_back or (asks_only_a_figure and (new.measure in OF_ONE_TRADE or not subject.number))):
        old = Query(subject, Measure.TRADE if subject.number else old.measure)
    if new.filter.number:
        old = replace(old, filter=Filter())
    elif new.filter.given:
        old = replace(old, filter=replace(old.filter, number=()))
    wanted = new.filter.over(old.filter)
    if any(getattr(new.filter, name) for name in IN_TIME):
        wanted = replace(wanted, **{name: getattr(new.filter, name) for name in IN_TIME})
    measure = new.measure if names_a_measure else old.measure
    is_one_group = old.grouping and len(getattr(wanted, old.grouping.trait)) == 1
    grouping = new.grouping or (old.grouping if measure.can_be_split and not is_one_group else None)
    if grouping and measure is Measure.TRADE:
        measure = Measure.NET
    order = new.order or old.order if grouping or measure is Measure.TRADE else None
    return Query(wanted, measure, grouping, order, new.most or old.most if order else None)


def _turned(said: Text, earlier: Query) -> Query | None:
    """For a follow-up that names nothing new: "and overall?", or "and loss?" after a question about a win."""
    if everything := said.find(f"^{cue('everything')}$"):
        is_of_shares = everything["what"] in ("stocks", "shares")
        return replace(earlier, filter=replace(earlier.filter, symbol=()) if is_of_shares else Filter())
    to_loss, to_gain = said.has(cue("only_a_loss")), said.has(cue("only_a_gain"))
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


def _topic(text: Text) -> Topic:
    needs = {
        Topic.DESK: text.names("symbol") and not text.has("better|more|usually|money|often"),
        Topic.SETUP_TEST: text.names("setup"),
        Topic.SCAN: not (text.names("symbol") or text.has("better|worse|most|more|often|usually")),
    }
    for name, pattern in TOPICS.items():
        if text.has(pattern) and needs.get(Topic(name), True):
            return Topic(name)
    return Topic.TRADES


def _exit_to_vary(text: Text) -> tuple[str, tuple[float, ...], bool]:
    parts = [part for part, pattern in EXIT_PARTS.items() if text.has(pattern)]
    if len(parts) != 1 or text.has("%|percent|trail\\w*"):
        return "", (), False
    numbers = [float(word) for word in text.left_over() if re.fullmatch(r"\d{1,3}(\.\d+)?", word)]
    text.take(r"\d{1,3}(?:\.\d+)?")
    return parts[0], tuple(dict.fromkeys(numbers)), parts[0] == "target" and text.has("r")


def _of_another_topic(text: Text, topic: Topic, known: Known, habit: str) -> Asked:
    asked = Asked(topic, habit=habit, about="focus" if topic is Topic.REVIEW and text.has("my focus") else "")
    if topic is Topic.SETUP_TEST:
        part, values, is_in_r = _exit_to_vary(text)
        asked = replace(asked, exit_part=part, exit_values=values, is_in_r=is_in_r)
    if topic is Topic.NOTES:
        mentions.mark_last(text)
    not_an_exit: list[str] = []
    if topic is Topic.OTHER_EXITS:
        plan, ignores_real_exits, not_an_exit = _other_exit(text)
        asked = replace(asked, other_exit=plan, ignores_real_exits=ignores_real_exits)
    wanted, unread = mentions.filter_of(text)
    unread += not_an_exit
    unread += [f"excluding {value}" for _, value in wanted.without]
    text.take(TOPICS[topic])
    text.take(cue("padding"))
    unused = vocabulary.unused(text, topic, habit, "now" if topic in ABOUT_NOW else "")
    unused = [word for word in unused if not vocabulary.is_named_in(word, HABITS.get(habit, ""))]
    mentioned = text.mentioned_in(text.words)
    if topic is Topic.NOTES:  # whatever else it says is what to look for
        own_names = [each for each in mentioned if each.trait in ("setup", "tag")]
        mentioned = [each for each in mentioned if each not in own_names]
        asked = replace(asked, about=" ".join([*(each.words for each in own_names), *unused]))
        unused = re.findall(rf"\b(?:{trade_questions.RANKS}) (?:trade|los|win)\w*|{cue('it')}$", text.words)
    for each in mentioned:
        is_now = each.trait == "period" and topic in ABOUT_NOW and each.value[1] >= known.today  # type: ignore[index]
        if not (each.trait in NARROWED_BY[topic] or is_now):
            unread.append(text.spelt(each))
    kept = Filter(**{name: value for name, value in wanted.given.items() if name in NARROWED_BY[topic]})  # type: ignore[arg-type]
    if topic is Topic.REVIEW and kept.period and (kept.period[1] - kept.period[0]).days > 7:
        unread += map(text.spelt, mentioned)
    if topic is Topic.HABITS and kept.tag:
        unread += kept.tag if habit or kept.tag[1:] else ()
        asked, kept = replace(asked, habit=habit or f"tag:{kept.tag[0]}"), Filter()
    return replace(asked, query=Query(kept), unread=tuple(dict.fromkeys([*unread, *unused])))


def _of_trades(text: Text, earlier: Asked | None) -> Asked:
    is_yes_or_no = text.has("^(?:is|are|do|does|did|was|were|am|have)")
    follows, wants_why = text.has(cue("follows")), text.has(cue("why"))
    is_of_the_trader = text.has("i|my|me|mera|mere|meri|maine|mujhe|trades?")
    stands_alone, is_of_some = text.has(cue("stands_alone")), text.has("how many (?:were|was|are)")
    if text.names("symbol") and text.has(cue("of_the_share")) and not (is_of_the_trader or (follows and earlier)):
        return Asked(Topic.OTHER)
    pronoun = text.find(cue("it"))
    text.take(cue("it"))
    found = trade_questions.read(text)
    query, unread = found.query, found.unread
    names_something = text.mentions or found.names_a_measure or query.order
    if not is_of_the_trader and ((wants_why and not pronoun) or (unread and not names_something)):
        return Asked(Topic.OTHER)
    # In "my last trade, how long did I hold it?" the question itself says what "it" is.
    names_a_subject = text.names("symbol", "last", "number", "setup") or (query.grouping and not earlier)
    refers_back = pronoun is not None and not names_a_subject
    is_a_fragment = bool(query.filter.given or query.order) and not (found.is_about_results or is_yes_or_no)
    # "How many trades?" and "how many were winners?" name no trades of their own.
    names_no_trades = is_of_some or query.filter.given.keys() <= {"result", "exit"}
    is_bare = names_no_trades and found.is_about_results and not (stands_alone or query.grouping)
    if earlier and earlier.topic is Topic.TRADES and (follows or refers_back or is_a_fragment or is_bare):
        query = _followed_up(earlier, query, names_a_measure=found.names_a_measure, refers_back=refers_back)
        unread = [word for word in unread if not (query.order and word in ("best", "worst", "most", "least"))]
        if pronoun and refers_back and query.order and not (found.query.order or query.grouping):
            unread.append(pronoun[0])  # its answer singled out no trade
    elif pronoun and refers_back and not query.filter.given:
        unread.append(pronoun[0])
    elif earlier and is_a_fragment and not unread and not query.order and not query.filter.number:
        narrowed_by = NARROWED_BY[earlier.topic] - {"tag"}
        beyond = [text.spelt(each) for each in text.mentioned_in(text.words) if each.trait not in narrowed_by]
        return replace(earlier, query=Query(query.filter.over(earlier.query.filter)), unread=tuple(beyond))
    elif not (found.is_about_results or query.order or (text.mentions and not query.filter.when)):
        return Asked(Topic.OTHER)
    return Asked(Topic.TRADES, query, wants_why=wants_why, unread=tuple(unread))


def _name_the_share(text: Text, earlier: Asked) -> None:
    """After a question about one share and no more, "it" is that share, whatever is now asked of it."""
    subject = earlier.subject or earlier.query.filter
    if list(subject.given) == ["symbol"] and len(subject.symbol) == 1 and not text.names("symbol", "last", "number"):
        text.mention("it|(?:that|this) (?:stock|share)|usme|isme", "symbol", subject.symbol[0])


def read(question: str, known: Known, earlier: Asked | None = None) -> Asked:
    """`earlier` is the last question that was understood, which a follow-up builds on."""
    if len(question) > LONGEST_QUESTION:
        return Asked(Topic.OTHER)
    text = mentions.plain(question, known)
    text.replace(cue("empty_it"), lambda found: found[0].replace("it", "."))
    if earlier and earlier.topic is Topic.TRADES and (turned := _turned(text, earlier.query)):
        return Asked(Topic.TRADES, turned)
    habit = next((name for name, pattern in HABITS.items() if text.has(pattern)), "")
    other_topics = (Topic.NOTES, Topic.REVIEW, Topic.OTHER_EXITS, Topic.AFTER_SALE)
    if habit and not text.has("|".join([*(TOPICS[topic] for topic in other_topics), "atrs?|back ?test"])):
        text.take(HABITS[habit])
    else:
        habit = ""
    mentions.mark_names(text, known)
    if earlier:
        _name_the_share(text, earlier)
    topic = Topic.HABITS if habit else _topic(text)
    if topic is Topic.FORECAST:
        return Asked(topic)
    return _of_trades(text, earlier) if topic is Topic.TRADES else _of_another_topic(text, topic, known, habit)
