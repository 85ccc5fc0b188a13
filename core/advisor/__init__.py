"""The Advisor: questions and event reports."""

from core.advisor import glossary
from core.advisor.event_advice import answer_advice
from core.advisor.exchanges import confirm_event, conversation
from core.memory.event_reports import Report, Response
