"""The Journal: how a book has done."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.base.intervals import NO_INTERVAL
    from core.journal.exit_review import DAYS_AFTER, HINDSIGHT, ExitReview, exit_plan, read_exits
    from core.journal.habit_report import HabitLine, HabitReport, read_habits
    from core.journal.money import Money, WholePosition, position_of
    from core.journal.other_exits import OtherExit
    from core.journal.pictures import LARGEST_MB as LARGEST_PICTURE_MB
    from core.journal.pictures import picture_of, set_picture
    from core.journal.review import Review, Reviewed, read_review
    from core.journal.review_words import sections as review_sections
    from core.journal.summary import Realised
    from core.journal.trade_list import SortBy, list_closed, periods
    from core.journal.weekly_focus import FOCUSES, Focus, focus_now, grade_focus, save_review
    from core.trade_table.filters import Filter
    from core.trade_table.groups import Grouping
    from core.trade_table.parts import Parts
    from core.trade_table.query import Measure, Order, Query
    from core.trade_table.statistics import Figures, factor_in_words
else:
    __getattr__, __dir__ = lazy.exports(__name__)
