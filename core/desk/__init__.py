"""The Desk: the ticket, and taking, modifying or skipping it."""

from core.desk.choices import ClockMoved, decision_on, skipped
from core.desk.memory_effect import (
    Part,
    effect_of_correction,
    effect_of_memory,
    keep_correction_to,
    parts_played,
    that_matter,
    with_memory,
    without_memory,
)
from core.desk.order_warnings import check_order, usual_quantity
from core.desk.setup_records import read_setup_records, setups_to_choose_from
from core.desk.tickets import Quote, quote, size_for
from core.desk.weekly_chart import in_weeks
from core.memory.recall import Recalled
