import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from core.store.connection import Store

FIXTURES = [Path(__file__).parents[1] / "stores" / f"format-{number}.zip" for number in (1, 2, 3)]
KINDS_AS_THEY_WERE_TOLD = """
SELECT id, CASE WHEN book = '(study)' THEN 'replayed' WHEN is_shadow THEN 'shadow'
                WHEN origin = 'broker' THEN 'imported' WHEN hold = 0 THEN 'past' ELSE 'paper' END
FROM trades JOIN fills ON trade_id = id AND leg = 0"""


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_trades_keep_their_kinds_and_fills_their_places(fixture, tmp_path):
    with zipfile.ZipFile(fixture) as archive:
        path = Path(archive.extract("profile.sqlite", tmp_path))
    with closing(sqlite3.connect(path)) as old:
        kinds = dict(old.execute(KINDS_AS_THEY_WERE_TOLD))
        places = sorted(place for (place,) in old.execute("SELECT place FROM broker_fills"))

    with closing(Store(path)) as store:
        assert kinds.items() <= dict(store.run("SELECT id, kind FROM trades")).items()
        assert (
            sorted(f"{file} row {row}" for file, row in store.run("SELECT file, file_row FROM broker_fills")) == places
        )
    assert places and {"paper", "imported"} <= set(kinds.values())
