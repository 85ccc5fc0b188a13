"""TradeMind without its pages. The names in `__all__` are public and are kept from release to release.

Everything else under `core` is private. The app also uses `formats` and what each page's package exports, as in
`core.desk.quote`. docs/python.md has an example, and docs/architecture.md the layout.
"""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core import advisor as advisor
    from core import blind_practice as blind_practice
    from core import desk as desk
    from core import journal as journal
    from core import lab as lab
    from core import orders as orders
    from core import paper as paper
    from core import prices as prices
    from core import reflection as reflection
    from core import replay as replay
    from core import scan as scan
    from core import setups as setups
    from core import shortlist as shortlist
    from core import teaching as teaching
    from core import tradebook as tradebook
    from core import upkeep as upkeep
    from core.advisor.exchanges import Exchange, ask
    from core.analysis import Analysis, Stage, StageStatus
    from core.analyst.confidence import Confidence
    from core.analyst.hypothesis import Direction, Hypothesis
    from core.base import formats as formats
    from core.base.errors import Refusal, RefusalCode
    from core.base.intervals import Estimate
    from core.base.progress import Progress
    from core.base.side import Side
    from core.desk.choices import skip
    from core.desk.tickets import Ticket, recommended_ticket
    from core.journal.export import export_csv, export_xlsx
    from core.journal.summary import Journal, read_journal
    from core.journal.trade_list import PositionResult, list_positions
    from core.lab.deciding import Ruling
    from core.lab.design import Arm, Design
    from core.lab.experiment_store import Experiment
    from core.lab.experiments import (
        experiment_report,
        experiment_rulings,
        list_experiments,
        new_experiment,
        run_experiment,
    )
    from core.lab.report import ExperimentReport
    from core.loop import analyze
    from core.market.files.dates import DateOrder
    from core.market.files.sheets import PriceFile
    from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
    from core.memory.similar_trades import BaseRate
    from core.orders.amending import amend_trade
    from core.orders.closing import cancel_order, close_trade
    from core.orders.placing import place
    from core.paper.book_settings import change_book, get_book, list_books
    from core.paper.order_checks import Order
    from core.paper.practice import advance, new_book
    from core.paper.settlement import funds, list_trades, settle
    from core.paper.trade_lookup import get_trade
    from core.prices.catalogue import candles, forecasts, symbols
    from core.prices.file_import import OnConflict, PriceImport, files_at, import_files
    from core.prices.splits_and_dividends import record_dividend, record_split
    from core.prices.yahoo_sync import refresh, unwatch, watch, watchlist
    from core.replay.studies import study
    from core.scan.evening_scan import Scan, run_scan
    from core.scan.rows import Sighting
    from core.teaching.correct_memory import mark_wrong, restore_memory
    from core.teaching.search import MemoryFilter, get_memory, lesson_of, list_memories
    from core.teaching.statements import Statement, read_statement, tell
    from core.tradebook.reader import Hints
    from core.trading.books import Book
    from core.trading.charges import Charges
    from core.trading.funds import Funds
    from core.trading.trade import Fill, Trade, TradeKind, TradeStatus
    from core.upkeep.backups import backup
    from core.upkeep.doctor import Check, Health, diagnose
    from core.upkeep.full_export import export_everything
    from core.upkeep.profiles import list_profiles, open_workspace
    from core.upkeep.restoring import restore_backup
    from core.upkeep.services import send_all
    from core.whatif.comparison import WhatIf, what_if
    from core.workspace import Workspace
else:
    __getattr__, __dir__ = lazy.exports(__name__)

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
    "Journal",
    "Memory",
    "MemoryFilter",
    "MemoryKind",
    "MemoryStatus",
    "OnConflict",
    "Order",
    "PositionResult",
    "PriceFile",
    "PriceImport",
    "Progress",
    "Provenance",
    "Refusal",
    "RefusalCode",
    "Ruling",
    "Scan",
    "Side",
    "Sighting",
    "Stage",
    "StageStatus",
    "Statement",
    "Ticket",
    "Trade",
    "TradeKind",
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
    "list_positions",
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
