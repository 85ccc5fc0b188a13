"""The store's format. A released migration is never edited: add another."""

import uuid

from sqlite_utils import Database, Migrations

migrations = Migrations("trademind")

# Money is in paise and dates are ISO text. Candles are not money: adjusted history lies off the grid.
FIRST_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE series (
    symbol TEXT PRIMARY KEY,
    revision TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    count INTEGER NOT NULL
);
CREATE TABLE imports (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    published INTEGER NOT NULL
);
CREATE TABLE contributions (
    import_id INTEGER NOT NULL REFERENCES imports,
    symbol TEXT NOT NULL,
    source TEXT NOT NULL,
    first TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (import_id, symbol)
) WITHOUT ROWID;
CREATE TABLE candles (
    symbol TEXT NOT NULL,
    day TEXT NOT NULL,
    import_id INTEGER NOT NULL REFERENCES imports,
    open REAL NOT NULL, high REAL NOT NULL, low REAL NOT NULL, close REAL NOT NULL, volume REAL,
    PRIMARY KEY (symbol, day, import_id)
) WITHOUT ROWID;
CREATE TABLE actions (
    symbol TEXT NOT NULL,
    day TEXT NOT NULL,
    kind TEXT NOT NULL,
    amount REAL NOT NULL,
    state TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (symbol, day, kind)
);
CREATE TABLE watchlist (symbol TEXT PRIMARY KEY);

CREATE TABLE books (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    kind TEXT NOT NULL,
    capital INTEGER NOT NULL,
    slippage_bps REAL NOT NULL,
    start TEXT,
    clock TEXT
);
CREATE TABLE trades (
    id INTEGER PRIMARY KEY,
    book TEXT NOT NULL REFERENCES books,
    ticket TEXT NOT NULL,
    symbol TEXT NOT NULL,
    side TEXT NOT NULL,
    product TEXT NOT NULL,
    margin TEXT NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    reference INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    target INTEGER NOT NULL,
    hold INTEGER NOT NULL,
    status TEXT NOT NULL,
    decided_on TEXT NOT NULL,
    seen_through TEXT NOT NULL,
    days_held INTEGER NOT NULL,
    close_from TEXT,
    exit_reason TEXT,
    ambiguous INTEGER NOT NULL,
    remark TEXT NOT NULL,
    note TEXT NOT NULL
);
CREATE UNIQUE INDEX one_order_a_ticket ON trades (book, ticket)
    WHERE status != 'cancelled' AND exit_reason IS NOT 'manual';
CREATE INDEX trades_by_book ON trades (book, status);
CREATE INDEX trades_by_symbol ON trades (symbol, status);
CREATE TABLE fills (
    trade_id INTEGER NOT NULL REFERENCES trades,
    leg INTEGER NOT NULL,
    day TEXT NOT NULL,
    price INTEGER NOT NULL,
    quantity INTEGER NOT NULL,
    origin TEXT NOT NULL,
    charges TEXT NOT NULL,
    PRIMARY KEY (trade_id, leg)
) WITHOUT ROWID;
CREATE TABLE decision_records (
    trade_id INTEGER NOT NULL REFERENCES trades,
    part TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (trade_id, part)
);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    provenance TEXT NOT NULL,
    known_on TEXT NOT NULL,
    symbol TEXT,
    trade_id INTEGER REFERENCES trades,
    text TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE UNIQUE INDEX one_lesson_a_trade ON memories (trade_id) WHERE kind = 'outcome';
CREATE INDEX memories_by_kind ON memories (kind);
CREATE INDEX memories_set_aside ON memories (id) WHERE status != 'active';
CREATE TABLE precedents (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    symbol TEXT NOT NULL,
    side TEXT NOT NULL,
    setup TEXT NOT NULL,
    decided_on TEXT NOT NULL,
    known_on TEXT NOT NULL,
    provenance TEXT NOT NULL,
    r REAL NOT NULL,
    state BLOB NOT NULL
);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories,
    status TEXT NOT NULL,
    reason TEXT NOT NULL,
    made_at TEXT NOT NULL
);
CREATE TABLE outbox (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    urgency INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 1,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    failure TEXT
);
CREATE TABLE syntheses (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    state TEXT NOT NULL,
    text TEXT NOT NULL DEFAULT '',
    sources TEXT NOT NULL DEFAULT '[]',
    due_at REAL NOT NULL DEFAULT 0
);
CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    prompt_hash TEXT NOT NULL,
    model TEXT NOT NULL,
    called_at TEXT NOT NULL,
    reply TEXT,
    failure TEXT
);
CREATE INDEX model_calls_by_prompt ON model_calls (prompt_hash)
"""


@migrations()
def m001_first_tables(db: Database) -> None:
    for statement in FIRST_TABLES.split(";"):
        db.execute(statement)
    for change in ("UPDATE", "DELETE"):
        db.execute(
            f"CREATE TRIGGER decisions_refuse_{change.lower()} BEFORE {change} ON decision_records "
            "BEGIN SELECT RAISE(ABORT, 'a decision is kept as it was made'); END"
        )
    db.execute("INSERT INTO meta VALUES ('uid', ?)", [uuid.uuid4().hex])
    db.execute("INSERT INTO books VALUES ('live', 'live', 500000000, 0, NULL, NULL)")
    db.execute("INSERT INTO books VALUES ('(study)', 'study', 500000000, 0, NULL, NULL)")


KNOWN = {m001_first_tables.__name__}
