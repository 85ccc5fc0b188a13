"""Replaying history: every signal of an instrument, and the study that learns from them."""

from core.replay.edges import edges_are_behind, measure_edges
from core.replay.studies import needing_study, studied
