"""What the pages and the command line need beyond the public names. Any release may change these."""

from core import glossary
from core.adjustments import accept_as_real_move, list_actions, price_jumps, undo_adjustment
from core.advisor import conversation
from core.analyst.hypothesis import CITATION
from core.backups import list_backups
from core.choices import ClockMoved, decision_on, skipped
from core.closing import advance_and_close, enter_by_hand, keep_open, lot_of, preview_close
from core.corrections import correct_prices
from core.demo import reset_demo
from core.effects import Part, Use, effect_of_correction, effect_of_memory, parts_played, with_memory, without_memory
from core.event_advice import answer_advice
from core.events import add_event, import_events, list_events, remove_event
from core.experiments import (
    calls_in_words,
    cancel_experiment,
    experiment_csv,
    experiment_html,
    experiment_memories,
    get_experiment,
    groq_calls,
    start_experiment,
)
from core.feed import follow_yahoo, follows_yahoo, keep_prices_fresh, start_fetching
from core.importing import preview, read_files, save_readings
from core.jobs import Job, current_job, start_job
from core.journal import Grouping
from core.lab.notebook import RunState
from core.lab.verdict import Comparison
from core.ledger import held_up_by, last_price, thesis_of
from core.managing import (
    Position,
    as_amended,
    known_tags,
    over_risk_limits,
    position,
    positions,
    set_note,
    set_tags,
    tags_of,
)
from core.market.actions import Action, ActionKind, PriceJump
from core.market.calendar import Event
from core.market.files.dates import AmbiguousDates
from core.market.files.reader import Reading
from core.market.merging import Merge
from core.memories import corrections_of, count_memories, foldings, search_hindsight, synthesis_of
from core.memory.beliefs import Belief
from core.memory.decisions import Decision
from core.memory.feedback import Category
from core.memory.lessons import Outcome
from core.memory.observations import Observation
from core.memory.recall import Recalled
from core.memory.reports import Report, Response
from core.memory.rules import Layer, Limit, Rule
from core.mending import Reliance, delete_memories, dismiss_correction, edit_memory, own_words_in, resting_on
from core.models.scores import Band
from core.past_trades import PastTrade, add_past_trade, remove_past_trade
from core.practice import Jump, jump, practice_book_for
from core.prices import (
    candles_around,
    futures_lot,
    gaps,
    list_imports,
    list_series,
    price_span,
    remove_series,
    set_futures_lot,
    undo_import,
)
from core.profiles import last_profile, preference, remember_profile, set_preference
from core.ratings import approvals, feedback_as_json_lines, feedback_log, give_feedback
from core.replay import studied
from core.scan import scan_inputs, scan_list
from core.scorecard import Scorecard, read_scorecard
from core.services import (
    check_hindsight,
    choose_local_hindsight,
    groq_usage,
    keep_services_running,
    local_download,
    local_hindsight,
    outbox_state,
    send_waiting,
    serve_local_hindsight,
)
from core.settings import save_settings
from core.setup_records import belief_path, list_beliefs, read_setup_records
from core.store.faults import as_refusal
from core.teaching import Contradiction, add_rule, contradicted
from core.tickets import Quote, quote, size_for
from core.trade_lookup import count_ended, decision_records, ended_trades, excursion_of, prediction_for
from core.tradebook.reader import LeftOut, Tradebook
from core.tradebooks import empty_tradebook, import_tradebook, preview_tradebook, read_tradebook
from core.trading.charges import Broker
from core.trading.statistics import Figures
from core.whatif import Bet
