"""The kinds of habit. Each but a tag has one record in `KINDS`, from which every page words it."""

from dataclasses import dataclass
from decimal import Decimal

from core.habits.definition import QUICK, HabitKind
from core.memory.handling_words import DID
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.trading import chasing
from core.trading.handling import Act

LEAVING_EARLY = r"early|too soon|panic\w*|jaldi"
STAYING_ON = r"too long|held on|holding on|overstay\w*|extend\w*|more (time|days)"


@dataclass(frozen=True)
class About:
    """What is said of a kind of habit, and what would end it."""

    title: str
    done: str  # what follows "You have"
    question: str  # which the Advisor answers with it
    mentions: str  # a note with these words is about it
    step: str = ""  # against it, in a reflection
    focus: str = ""  # for a week, if code can grade one
    rule: Rule | None = None  # that forbids it, whoever the trader is
    instead: str = ""  # what its cost is measured against, if not other trades
    needs: str = ""  # what a book must know of a trade for it to show: its plan, its stop or its candles


KINDS = {
    HabitKind.WIDENED_STOP: About(
        title="Widening the stop",
        done=DID[Act.WIDENED_STOP],
        question="What has widening my stop cost me?",
        mentions=r"widen\w*|wider|room|(mov\w+|lower\w*|shift\w*|rais\w+) (\w+ )?(stop|sl)|khisk\w+",
        step="Leave the stop where you first put it.",
        focus="Leave my stops where they are",
        rule=Rule(limit=Limit.NO_WIDENING),
        instead="your original stops",
        needs="plan",
    ),
    HabitKind.EARLY_EXIT: About(
        title="Closing early",
        done=DID[Act.EARLY_EXIT],
        question="Do I exit too early?",
        mentions=LEAVING_EARLY,
        step="Let the trade reach its stop or its target.",
        focus="Let each trade reach its stop or target",
        rule=Rule(limit=Limit.NO_EARLY_EXIT),
        instead="leaving them to their plans",
        needs="plan",
    ),
    HabitKind.OVERSTAYED: About(
        title="Staying past the plan",
        done=DID[Act.OVERSTAYED],
        question="Do I overstay in trades?",
        mentions=STAYING_ON,
        step="Leave when the plan says so.",
        focus="Leave when the plan says so",
        rule=Rule(limit=Limit.NO_EXTENDING),
        instead="leaving on time",
        needs="stop",
    ),
    HabitKind.OVERSIZED: About(
        title="Trading too big",
        done="traded far above your usual size",
        question="Are my positions too big?",
        mentions=r"size|oversiz\w+|too (big|large|many)|quantity",
        step="Keep to your usual size.",
        focus="Keep to my usual size",
        instead="your usual size",
    ),
    HabitKind.QUICK_REENTRY: About(
        title="Trading straight after a loss",
        done=f"opened a position within {QUICK} trading days of a loss",
        question="Do I re-enter too soon after a loss?",
        mentions=r"revenge|(win|make|get) it back|recover\w* (\w+ )?loss\w*",
        step="Wait two days after a loss.",
        focus="Wait two days after a loss",
        rule=Rule(limit=Limit.DAYS_OFF, amount=Decimal(QUICK + 1)),  # an order enters the day after
    ),
    HabitKind.CHASED: About(
        title="Chasing a move",
        done=f"chased a gap or a sharp run (over {chasing.TOO_FAR:g} ATR)",
        question="Do I chase?",
        mentions=r"chas\w+|fomo|ran (up|away)|too late",
        step="Wait for a sharp move to rest before you enter.",
        focus="Do not chase a move",
        rule=Rule(limit=Limit.NO_CHASING),
        needs="candles",
    ),
    HabitKind.AVERAGED_DOWN: About(
        title="Adding to a loser",
        done="added to a losing position",
        question="What has averaging down cost me?",
        mentions="averag(ed|ing)|average down|added|adding",
        step="Do not add to a position that is at a loss.",
        focus="Never add to a loser",
        rule=Rule(limit=Limit.NO_AVERAGING),
    ),
    HabitKind.BROKE_RULE: About(
        title="Overriding your rules",
        done="overridden one of your rules",
        question="How often did I break my rules?",
        mentions=r"rules?|overr[io]d\w+",
        step="Keep your own rule, or change it before you trade.",
        focus="Keep my own rules",
        needs="plan",
    ),
    HabitKind.SOLD_WINNERS: About(
        title="Selling winners sooner than losers",
        done="sold a holding that was up",
        question="Do I sell winners sooner than losers?",
        mentions=LEAVING_EARLY,
        needs="candles",
    ),
    HabitKind.HELD_LOSERS: About(
        title="Holding losers longer than winners",
        done="held a loser much longer than your winners",
        question="Do I hold losers too long?",
        mentions=STAYING_ON,
        focus="Cut my losers sooner",
        rule=Rule(limit=Limit.NO_EXTENDING),
    ),
}
