"""TradeMind without its pages. The names below are its public interface; every module under it is private."""

from core import formats
from core.adjustments import accept_as_real_move, list_actions, price_jumps, record_split, undo_adjustment
from core.analysis import Analysis, Stage, StageStatus
from core.analyst.hypothesis import CITATION, Confidence, Direction, Hypothesis
from core.closing import advance_and_close, cancel_order, close_trade, correct_prices, enter_by_hand, set_note
from core.demo import reset_demo
from core.effects import effect_of_correction, effect_of_memory, without_memory
from core.errors import Refusal
from core.feed import follow_yahoo, follows_yahoo, keep_prices_fresh, refresh, start_fetching, unwatch, watch, watchlist
from core.importing import OnConflict, files_at, import_files, preview, read_files, save_readings
from core.jobs import Job, Progress, current_job, start_job
from core.ledger import decision_records, funds, get_trade, held_up_by, last_price, list_trades, settle, thesis_of
from core.loop import analyze
from core.market.actions import Action, ActionKind, ActionState, PriceJump
from core.market.files.dates import AmbiguousDates, DateOrder
from core.market.files.reader import Reading
from core.market.files.sheets import PriceFile
from core.market.merging import Merge
from core.memories import (
    MemoryFilter,
    add_rule,
    corrections_of,
    count_memories,
    dismiss_correction,
    get_memory,
    lesson_of,
    list_memories,
    mark_wrong,
    restore,
    synthesis_of,
)
from core.memory.lessons import Outcome
from core.memory.recall import Recalled
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.rules import Limit
from core.orders import ClockMoved, Order, broken_rule, place, ticket_stakes
from core.practice import Jump, advance, jump, list_books, new_book, practice_book_for
from core.prices import (
    candles,
    candles_around,
    forecasts,
    gaps,
    list_imports,
    list_series,
    price_span,
    remove_series,
    symbols,
    undo_import,
)
from core.profiles import last_profile, list_profiles, open_workspace, preference, remember_profile, set_preference
from core.replay import studied, study
from core.services import (
    check_hindsight,
    choose_local_hindsight,
    keep_services_running,
    local_download,
    local_hindsight,
    outbox_state,
    send_all,
    send_waiting,
    serve_local_hindsight,
)
from core.settings import save_settings
from core.side import Side
from core.trading.books import Book
from core.trading.trade import Trade, TradeStatus
from core.workspace import Workspace

__all__ = [
    "CITATION",
    "Action",
    "ActionKind",
    "ActionState",
    "AmbiguousDates",
    "Analysis",
    "Book",
    "ClockMoved",
    "Confidence",
    "DateOrder",
    "Direction",
    "Hypothesis",
    "Job",
    "Jump",
    "Limit",
    "Memory",
    "MemoryFilter",
    "MemoryKind",
    "MemoryStatus",
    "Merge",
    "OnConflict",
    "Order",
    "Outcome",
    "PriceFile",
    "PriceJump",
    "Progress",
    "Provenance",
    "Reading",
    "Recalled",
    "Refusal",
    "Side",
    "Stage",
    "StageStatus",
    "Trade",
    "TradeStatus",
    "Workspace",
    "accept_as_real_move",
    "add_rule",
    "advance",
    "advance_and_close",
    "analyze",
    "broken_rule",
    "cancel_order",
    "candles",
    "candles_around",
    "check_hindsight",
    "choose_local_hindsight",
    "close_trade",
    "correct_prices",
    "corrections_of",
    "count_memories",
    "current_job",
    "decision_records",
    "dismiss_correction",
    "effect_of_correction",
    "effect_of_memory",
    "enter_by_hand",
    "files_at",
    "follow_yahoo",
    "follows_yahoo",
    "forecasts",
    "formats",
    "funds",
    "gaps",
    "get_memory",
    "get_trade",
    "held_up_by",
    "import_files",
    "jump",
    "keep_prices_fresh",
    "keep_services_running",
    "last_price",
    "last_profile",
    "lesson_of",
    "list_actions",
    "list_books",
    "list_imports",
    "list_memories",
    "list_profiles",
    "list_series",
    "list_trades",
    "local_download",
    "local_hindsight",
    "mark_wrong",
    "new_book",
    "open_workspace",
    "outbox_state",
    "place",
    "practice_book_for",
    "preference",
    "preview",
    "price_jumps",
    "price_span",
    "read_files",
    "record_split",
    "refresh",
    "remember_profile",
    "remove_series",
    "reset_demo",
    "restore",
    "save_readings",
    "save_settings",
    "send_all",
    "send_waiting",
    "serve_local_hindsight",
    "set_note",
    "set_preference",
    "settle",
    "start_fetching",
    "start_job",
    "studied",
    "study",
    "symbols",
    "synthesis_of",
    "thesis_of",
    "ticket_stakes",
    "undo_adjustment",
    "undo_import",
    "unwatch",
    "watch",
    "watchlist",
    "without_memory",
]
