"""What each release offered, as make.py recorded it."""

import json
from pathlib import Path

import pytest

RECORDS = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in Path(__file__).parent.glob("*.json")}

# Taken away since, each with its upgrade step in CHANGELOG.md.
WITHDRAWN = ("Imported", "$.what_if.bet", "trademind tradebook: --capital lost its default")


def recorded(section):
    """A test case of (name, what was released) for each entry of a section."""
    return [
        pytest.param(name, released, id=f"{release} {name}")
        for release, record in sorted(RECORDS.items())
        for name, released in record[section].items()
        if name not in WITHDRAWN
    ]


def entries(section):
    """The same pairs, for a test whose setup is too slow to repeat."""
    return [case.values for case in recorded(section)]
