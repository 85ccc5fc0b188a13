"""Trades made elsewhere: a broker's tradebook, and past trades entered by hand."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.tradebook.answering import (
        answer_all,
        answer_expiry,
        answer_holding,
        answer_split,
        list_answers,
        list_questions,
        undo_answer,
    )
    from core.tradebook.book_capital import state_worth
    from core.tradebook.book_files import (
        ImportedFile,
        empty_tradebook,
        find_file,
        list_files,
        move_file,
        rename_account,
        undo_file,
    )
    from core.tradebook.book_symbols import Unpriced, name_share, without_prices
    from core.tradebook.broker_fills import LeftOut, by_cause
    from core.tradebook.importing import Imported, import_tradebook, preview_tradebook, read_tradebook
    from core.tradebook.layouts import LAYOUTS
    from core.tradebook.past_trades import (
        PastTrade,
        add_past_trade,
        give_usual_stop,
        remove_past_trade,
        set_stop,
        take_usual_stop_away,
        usual_stops,
        without_a_stop,
    )
    from core.tradebook.plan_list import (
        Entry,
        WaitingPlan,
        departures_in_words,
        departures_of,
        latest_entries,
        list_departures,
        untraded_in_words,
        waiting_plans,
    )
    from core.tradebook.questions import About, Answer, Question
    from core.tradebook.reader import Tradebook
    from core.tradebook.real_plans import (
        list_typed_fills,
        start_real_book,
        type_entry,
        type_exit,
        undo_typed_fill,
        unpair,
    )
    from core.tradebook.typed_fills import TypedFill
else:
    __getattr__, __dir__ = lazy.exports(__name__)
