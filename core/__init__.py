"""TradeMind without its pages. The names in `__all__` are public and are kept from release to release.

Everything else under `core` is private, `formats` and `inner` included. docs/python.md has an example.
"""

from core import formats as formats
from core import inner as inner
from core.adjustments import record_dividend, record_split
from core.advisor import Exchange, ask
from core.analysis import Analysis, Stage, StageStatus
from core.analyst.hypothesis import Confidence, Direction, Hypothesis
from core.backups import backup, restore_backup
from core.book_settings import change_book, get_book, list_books
from core.choices import skip
from core.closing import cancel_order, close_trade
from core.doctor import Check, Health, diagnose
from core.drafts import Order
from core.errors import Refusal
from core.experiments import experiment_report, experiment_rulings, list_experiments, new_experiment, run_experiment
from core.export import export_csv, export_xlsx
from core.feed import refresh, unwatch, watch, watchlist
from core.full_export import export_everything
from core.importing import OnConflict, files_at, import_files
from core.intervals import Estimate
from core.jobs import Progress
from core.journal import Journal, read_journal
from core.lab.deciding import Ruling
from core.lab.design import Arm, Design
from core.lab.notebook import Experiment
from core.lab.report import ExperimentReport
from core.ledger import funds, list_trades, settle
from core.loop import analyze
from core.managing import amend_trade
from core.market.files.dates import DateOrder
from core.market.files.sheets import PriceFile
from core.memories import MemoryFilter, get_memory, lesson_of, list_memories
from core.memory.precedents import BaseRate
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.mending import mark_wrong, restore_memory
from core.orders import place
from core.practice import advance, new_book
from core.prices import candles, forecasts, symbols
from core.profiles import list_profiles, open_workspace
from core.replay import study
from core.scan import Scan, Sighting, run_scan
from core.services import send_all
from core.side import Side
from core.teaching import Statement, read_statement, tell
from core.tickets import Ticket, recommended_ticket
from core.trade_lookup import get_trade
from core.tradebook.reader import Hints
from core.tradebooks import Imported
from core.trading.accounts import Funds
from core.trading.books import Book
from core.trading.charges import Charges
from core.trading.trade import Fill, Trade, TradeStatus
from core.whatif import WhatIf, what_if
from core.workspace import Workspace

__all__ = [
    "Analysis",
    "Arm",
    "BaseRate",
    "Book",
    "Charges",
    "Check",
    "Confidence",
    "DateOrder",
    "Design",
    "Direction",
    "Estimate",
    "Exchange",
    "Experiment",
    "ExperimentReport",
    "Fill",
    "Funds",
    "Health",
    "Hints",
    "Hypothesis",
    "Imported",
    "Journal",
    "Memory",
    "MemoryFilter",
    "MemoryKind",
    "MemoryStatus",
    "OnConflict",
    "Order",
    "PriceFile",
    "Progress",
    "Provenance",
    "Refusal",
    "Ruling",
    "Scan",
    "Side",
    "Sighting",
    "Stage",
    "StageStatus",
    "Statement",
    "Ticket",
    "Trade",
    "TradeStatus",
    "WhatIf",
    "Workspace",
    "advance",
    "amend_trade",
    "analyze",
    "ask",
    "backup",
    "cancel_order",
    "candles",
    "change_book",
    "close_trade",
    "diagnose",
    "experiment_report",
    "experiment_rulings",
    "export_csv",
    "export_everything",
    "export_xlsx",
    "files_at",
    "forecasts",
    "funds",
    "get_book",
    "get_memory",
    "get_trade",
    "import_files",
    "lesson_of",
    "list_books",
    "list_experiments",
    "list_memories",
    "list_profiles",
    "list_trades",
    "mark_wrong",
    "new_book",
    "new_experiment",
    "open_workspace",
    "place",
    "read_journal",
    "read_statement",
    "recommended_ticket",
    "record_dividend",
    "record_split",
    "refresh",
    "restore_backup",
    "restore_memory",
    "run_experiment",
    "run_scan",
    "send_all",
    "settle",
    "skip",
    "study",
    "symbols",
    "tell",
    "unwatch",
    "watch",
    "watchlist",
    "what_if",
]
