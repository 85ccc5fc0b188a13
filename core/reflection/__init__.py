"""The reflection on a closed position: where its money went, whether that has happened before, and one next step."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.reflection.on_entry import written_on_entry
    from core.reflection.reading import Reflection, reflection_of, story_of
    from core.reflection.steps import Step
    from core.reflection.with_groq import try_to_write, written_for
else:
    __getattr__, __dir__ = lazy.exports(__name__)
