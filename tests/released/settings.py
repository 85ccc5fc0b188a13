"""Reads settings as a program does."""

from datetime import date
from pathlib import Path

import core


def setting(name):
    """Its present value, as settings.json would hold it."""
    value = getattr(core.open_workspace().settings, name.lower())
    if hasattr(value, "get_secret_value"):
        return value.get_secret_value()
    return str(value) if isinstance(value, date | Path) else value
