"""The Lab: does memory help, and do the models work? docs/experiment.md states the method."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.lab.experiment_store import RunState
    from core.lab.experiments import (
        calls_in_words,
        cancel_experiment,
        experiment_csv,
        experiment_memories,
        get_experiment,
        groq_calls,
        seals_in_words,
        start_experiment,
    )
    from core.lab.rank_table import rank_record, ranks
    from core.lab.scorecard import Scorecard, read_scorecard
    from core.lab.verdict import Comparison, Picks
    from core.models.scores import Band
    from core.ranks.record import Fifth
    from core.ranks.record import Record as RankRecord
else:
    __getattr__, __dir__ = lazy.exports(__name__)
