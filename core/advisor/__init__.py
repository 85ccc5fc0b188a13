"""The Advisor: questions and event reports."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.advisor import glossary
    from core.advisor.answering import known_in, suggestions
    from core.advisor.dictation import can_listen, transcribe
    from core.advisor.event_advice import answer_advice
    from core.advisor.exchanges import ask_event, ask_query, confirm_event, conversation
    from core.advisor.replies import Table
    from core.language.asking.asked import Topic
    from core.language.asking.in_words import MEASURES
    from core.memory.event_reports import Report, Response
    from core.trade_table.groups import label_of
    from core.trade_table.traits import CHOICES
else:
    __getattr__, __dir__ = lazy.exports(__name__)
