"""The Journal: how a book has done."""

from core.journal.summary import Grouping
from core.trade_table.statistics import Figures
