import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
NAMES_THE_TABLE = re.compile(r"\b(FROM|JOIN|INTO|UPDATE|TABLE)\s+trades\b|\btrades\s+(LEFT |CROSS )?JOIN\b")
WRITES_A_CLAUSE = re.compile(r"trade_rows\.(select|WORKING)|insert(_many)?\(\s*.trades.,")


def test_only_the_trading_package_and_the_migrations_hold_sql_for_trades():
    found = set()
    for folder in ("core", "app", "pages"):
        for path in (ROOT / folder).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            if NAMES_THE_TABLE.search(source) or WRITES_A_CLAUSE.search(source):
                found.add(path.relative_to(ROOT).as_posix())

    elsewhere = {name for name in found if not re.match(r"core/(trading/|store/(format_|migrations))", name)}
    assert "core/trading/trade_rows.py" in found
    assert elsewhere == set()
