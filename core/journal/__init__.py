"""The Journal: how a book has done."""

from core.base.intervals import NO_INTERVAL
from core.journal.first_look import FirstLook, first_look
from core.journal.habit_report import HabitLine, HabitReport, habits_in, read_habits
from core.journal.summary import Realised
from core.trade_table.query import Grouping, Measure
from core.trade_table.statistics import Figures
