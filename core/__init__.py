"""TradeMind without its pages. The names below are its public interface; every module under it is private."""

from core import formats
from core.adjustments import (
    accept_as_real_move,
    list_actions,
    price_jumps,
    record_dividend,
    record_split,
    undo_adjustment,
)
from core.advisor import Exchange, ask, conversation
from core.analysis import Analysis, Stage, StageStatus
from core.analyst.hypothesis import CITATION, Confidence, Direction, Hypothesis
from core.backups import Restored, backup, list_backups, restore_backup
from core.book_settings import change_book, get_book, list_books
from core.choices import ClockMoved, decision_on, skip, skipped
from core.closing import (
    advance_and_close,
    cancel_order,
    close_trade,
    enter_by_hand,
    keep_open,
    lot_of,
    preview_close,
)
from core.corrections import correct_prices
from core.demo import reset_demo
from core.doctor import Check, Health, diagnose
from core.drafts import Order
from core.effects import Part, Use, effect_of_correction, effect_of_memory, parts_played, with_memory, without_memory
from core.errors import Refusal
from core.event_advice import answer_advice
from core.events import add_event, import_events, list_events, remove_event
from core.experiments import (
    calls_in_words,
    cancel_experiment,
    experiment_csv,
    experiment_html,
    experiment_memories,
    experiment_report,
    experiment_rulings,
    get_experiment,
    groq_calls,
    list_experiments,
    new_experiment,
    run_experiment,
    start_experiment,
)
from core.export import export_csv, export_xlsx
from core.feed import follow_yahoo, follows_yahoo, keep_prices_fresh, refresh, start_fetching, unwatch, watch, watchlist
from core.full_export import export_everything
from core.importing import OnConflict, files_at, import_files, preview, read_files, save_readings
from core.intervals import Estimate
from core.jobs import Job, Progress, current_job, start_job
from core.journal import Grouping, Journal, read_journal
from core.lab.deciding import Ruling
from core.lab.design import Arm, Design
from core.lab.notebook import Experiment, RunState
from core.lab.report import ExperimentReport
from core.lab.verdict import Comparison
from core.ledger import funds, held_up_by, last_price, list_trades, settle, thesis_of
from core.loop import analyze
from core.managing import (
    Position,
    amend_trade,
    as_amended,
    known_tags,
    over_risk_limits,
    position,
    positions,
    set_note,
    set_tags,
    tags_of,
)
from core.market.actions import Action, ActionKind, ActionState, PriceJump
from core.market.calendar import Event
from core.market.files.dates import AmbiguousDates, DateOrder
from core.market.files.reader import Reading
from core.market.files.sheets import PriceFile
from core.market.merging import Merge
from core.memories import (
    MemoryFilter,
    corrections_of,
    count_memories,
    foldings,
    get_memory,
    lesson_of,
    list_memories,
    search_hindsight,
    synthesis_of,
)
from core.memory.beliefs import Belief
from core.memory.decisions import Decision
from core.memory.feedback import Category
from core.memory.lessons import Outcome
from core.memory.observations import Observation
from core.memory.precedents import BaseRate
from core.memory.recall import Recalled
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.memory.reports import Report, Response
from core.memory.rules import Layer, Limit, Rule
from core.mending import (
    Reliance,
    delete_memories,
    dismiss_correction,
    edit_memory,
    mark_wrong,
    own_words_in,
    resting_on,
    restore,
)
from core.models.scores import Band
from core.orders import place
from core.past_trades import PastTrade, add_past_trade, remove_past_trade
from core.practice import Jump, advance, jump, new_book, practice_book_for
from core.prices import (
    candles,
    candles_around,
    forecasts,
    futures_lot,
    gaps,
    list_imports,
    list_series,
    price_span,
    remove_series,
    set_futures_lot,
    symbols,
    undo_import,
)
from core.profiles import last_profile, list_profiles, open_workspace, preference, remember_profile, set_preference
from core.ratings import approvals, feedback_as_json_lines, feedback_log, give_feedback
from core.replay import studied, study
from core.scan import Scan, Sighting, run_scan, scan_inputs, scan_list
from core.scorecard import Scorecard, read_scorecard
from core.services import (
    check_hindsight,
    choose_local_hindsight,
    groq_usage,
    keep_services_running,
    local_download,
    local_hindsight,
    outbox_state,
    send_all,
    send_waiting,
    serve_local_hindsight,
)
from core.settings import save_settings
from core.setup_records import belief_path, list_beliefs, read_setup_records
from core.side import Side
from core.store.faults import as_refusal
from core.teaching import Contradiction, Statement, add_rule, contradicted, read_statement, tell
from core.tickets import Quote, Ticket, quote, recommended_ticket, size_for
from core.trade_lookup import count_ended, decision_records, ended_trades, excursion_of, get_trade, prediction_for
from core.tradebook.reader import Hints, LeftOut, Tradebook
from core.tradebooks import Imported, empty_tradebook, import_tradebook, preview_tradebook, read_tradebook
from core.trading.accounts import Funds
from core.trading.books import Book
from core.trading.charges import Broker, Charges
from core.trading.predictions import Prediction
from core.trading.statistics import Figures
from core.trading.trade import Fill, Trade, TradeStatus
from core.whatif import Bet, WhatIf, what_if
from core.workspace import Workspace

__all__ = [
    "CITATION",
    "Action",
    "ActionKind",
    "ActionState",
    "AmbiguousDates",
    "Analysis",
    "Arm",
    "Band",
    "BaseRate",
    "Belief",
    "Bet",
    "Book",
    "Broker",
    "Category",
    "Charges",
    "Check",
    "ClockMoved",
    "Comparison",
    "Confidence",
    "Contradiction",
    "DateOrder",
    "Decision",
    "Design",
    "Direction",
    "Estimate",
    "Event",
    "Exchange",
    "Experiment",
    "ExperimentReport",
    "Figures",
    "Fill",
    "Funds",
    "Grouping",
    "Health",
    "Hints",
    "Hypothesis",
    "Imported",
    "Job",
    "Journal",
    "Jump",
    "Layer",
    "LeftOut",
    "Limit",
    "Memory",
    "MemoryFilter",
    "MemoryKind",
    "MemoryStatus",
    "Merge",
    "Observation",
    "OnConflict",
    "Order",
    "Outcome",
    "Part",
    "PastTrade",
    "Position",
    "Prediction",
    "PriceFile",
    "PriceJump",
    "Progress",
    "Provenance",
    "Quote",
    "Reading",
    "Recalled",
    "Refusal",
    "Reliance",
    "Report",
    "Response",
    "Restored",
    "Rule",
    "Ruling",
    "RunState",
    "Scan",
    "Scorecard",
    "Side",
    "Sighting",
    "Stage",
    "StageStatus",
    "Statement",
    "Ticket",
    "Trade",
    "TradeStatus",
    "Tradebook",
    "Use",
    "WhatIf",
    "Workspace",
    "accept_as_real_move",
    "add_event",
    "add_past_trade",
    "add_rule",
    "advance",
    "advance_and_close",
    "amend_trade",
    "analyze",
    "answer_advice",
    "approvals",
    "as_amended",
    "as_refusal",
    "ask",
    "backup",
    "belief_path",
    "calls_in_words",
    "cancel_experiment",
    "cancel_order",
    "candles",
    "candles_around",
    "change_book",
    "check_hindsight",
    "choose_local_hindsight",
    "close_trade",
    "contradicted",
    "conversation",
    "correct_prices",
    "corrections_of",
    "count_ended",
    "count_memories",
    "current_job",
    "decision_on",
    "decision_records",
    "delete_memories",
    "diagnose",
    "dismiss_correction",
    "edit_memory",
    "effect_of_correction",
    "effect_of_memory",
    "empty_tradebook",
    "ended_trades",
    "enter_by_hand",
    "excursion_of",
    "experiment_csv",
    "experiment_html",
    "experiment_memories",
    "experiment_report",
    "experiment_rulings",
    "export_csv",
    "export_everything",
    "export_xlsx",
    "feedback_as_json_lines",
    "feedback_log",
    "files_at",
    "foldings",
    "follow_yahoo",
    "follows_yahoo",
    "forecasts",
    "formats",
    "funds",
    "futures_lot",
    "gaps",
    "get_book",
    "get_experiment",
    "get_memory",
    "get_trade",
    "give_feedback",
    "groq_calls",
    "groq_usage",
    "held_up_by",
    "import_events",
    "import_files",
    "import_tradebook",
    "jump",
    "keep_open",
    "keep_prices_fresh",
    "keep_services_running",
    "known_tags",
    "last_price",
    "last_profile",
    "lesson_of",
    "list_actions",
    "list_backups",
    "list_beliefs",
    "list_books",
    "list_events",
    "list_experiments",
    "list_imports",
    "list_memories",
    "list_profiles",
    "list_series",
    "list_trades",
    "local_download",
    "local_hindsight",
    "lot_of",
    "mark_wrong",
    "new_book",
    "new_experiment",
    "open_workspace",
    "outbox_state",
    "over_risk_limits",
    "own_words_in",
    "parts_played",
    "place",
    "position",
    "positions",
    "practice_book_for",
    "prediction_for",
    "preference",
    "preview",
    "preview_close",
    "preview_tradebook",
    "price_jumps",
    "price_span",
    "quote",
    "read_files",
    "read_journal",
    "read_scorecard",
    "read_setup_records",
    "read_statement",
    "read_tradebook",
    "recommended_ticket",
    "record_dividend",
    "record_split",
    "refresh",
    "remember_profile",
    "remove_event",
    "remove_past_trade",
    "remove_series",
    "reset_demo",
    "resting_on",
    "restore",
    "restore_backup",
    "run_experiment",
    "run_scan",
    "save_readings",
    "save_settings",
    "scan_inputs",
    "scan_list",
    "search_hindsight",
    "send_all",
    "send_waiting",
    "serve_local_hindsight",
    "set_futures_lot",
    "set_note",
    "set_preference",
    "set_tags",
    "settle",
    "size_for",
    "skip",
    "skipped",
    "start_experiment",
    "start_fetching",
    "start_job",
    "studied",
    "study",
    "symbols",
    "synthesis_of",
    "tags_of",
    "tell",
    "thesis_of",
    "undo_adjustment",
    "undo_import",
    "unwatch",
    "watch",
    "watchlist",
    "what_if",
    "with_memory",
    "without_memory",
]
