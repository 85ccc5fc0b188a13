"""Replaying history: every signal of an instrument, and the study that learns from them."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.replay.edges import edges_are_behind, measure_edges
    from core.replay.studies import needing_study, studied
else:
    __getattr__, __dir__ = lazy.exports(__name__)
