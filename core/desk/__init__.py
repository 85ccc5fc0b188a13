"""The Desk: the ticket, and taking, modifying or skipping it."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.analyst.points import Point, Subject, Weight
    from core.desk.choices import ClockMoved, decision_on, skipped
    from core.desk.memory_cards import Card, Remembered, TradeChart, mark_record_wrong, remembered
    from core.desk.memory_effect import (
        effect_of_correction,
        keep_correction_to,
        parts_played,
        with_memory,
        without_memory,
    )
    from core.desk.order_warnings import check_order, usual_quantity
    from core.desk.setup_records import read_setup_records, setups_to_choose_from
    from core.desk.tickets import Quote, quote, size_for
else:
    __getattr__, __dir__ = lazy.exports(__name__)
