"""The Memory page: telling, finding and correcting memories."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.analyst.hypothesis import CITATION
    from core.habits.definition import Habit
    from core.language.rules.parser import Draft
    from core.memory.decisions import Decision
    from core.memory.event_reports import Report
    from core.memory.feedback import Category, Feedback
    from core.memory.hindsight.recurring import Summary
    from core.memory.lessons import as_known_on
    from core.memory.notes import shows_on
    from core.memory.observations import Observation
    from core.memory.outcomes import Outcome
    from core.memory.rule_kinds import KINDS, Limit
    from core.memory.rules import Layer, Rule
    from core.memory.setup_estimates import Belief
    from core.teaching.answers import make_it_a_rule, remember_answer, rule_on_offer
    from core.teaching.correct_memory import (
        MOST_AT_ONCE,
        Reliance,
        delete_memories,
        dismiss_correction,
        edit_memory,
        mark_summary_wrong,
        own_words_in,
        resting_on,
        restore_summary,
    )
    from core.teaching.search import (
        belief_path,
        corrections_of,
        count_memories,
        foldings,
        is_kept_from_hindsight,
        list_beliefs,
        recurring_mistakes,
        search_hindsight,
        synthesis_of,
    )
    from core.teaching.statements import (
        Contradiction,
        add_rule,
        contradicted,
        has_rule_like,
        still_binding,
        typed_rule,
        what_is_at_stake,
    )
    from core.teaching.thumbs import approvals, feedback_as_json_lines, feedback_log, give_feedback
    from core.technicals.regime import REGIME_LABELS
else:
    __getattr__, __dir__ = lazy.exports(__name__)
