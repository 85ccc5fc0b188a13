"""The store's format. A released migration is never edited: add another."""

import uuid
from functools import cache
from itertools import product

from sqlite_utils import Database, Migrations

from core.store import format_2, format_3, format_4

PROFILE, LAB = Migrations("trademind"), Migrations("trademind-lab")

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
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    title TEXT NOT NULL COLLATE NOCASE,
    symbol TEXT NOT NULL,
    UNIQUE (day, symbol, title)
);
CREATE TABLE lots (symbol TEXT PRIMARY KEY, lot INTEGER NOT NULL);

CREATE TABLE books (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    kind TEXT NOT NULL,
    capital INTEGER NOT NULL,
    is_capital_stated INTEGER NOT NULL DEFAULT FALSE,
    slippage_bps REAL NOT NULL DEFAULT 0,
    risk_percent REAL NOT NULL DEFAULT 1,
    open_risk_percent REAL NOT NULL DEFAULT 6,
    broker TEXT NOT NULL DEFAULT '{}',
    start TEXT,
    clock TEXT
);
CREATE TABLE trades (
    id INTEGER PRIMARY KEY,
    book TEXT NOT NULL REFERENCES books,
    ticket TEXT NOT NULL,
    is_shadow INTEGER NOT NULL,
    symbol TEXT NOT NULL,
    side TEXT NOT NULL,
    product TEXT NOT NULL,
    margin TEXT NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    reference INTEGER NOT NULL,
    stop INTEGER,
    first_stop INTEGER,
    target INTEGER,
    hold INTEGER NOT NULL,
    tactics TEXT NOT NULL,
    amendments TEXT NOT NULL,
    status TEXT NOT NULL,
    decided_on TEXT NOT NULL,
    seen_through TEXT NOT NULL,
    days_waited INTEGER NOT NULL,
    days_held INTEGER NOT NULL,
    close_from TEXT,
    close_quantity INTEGER,
    exit_reason TEXT,
    ambiguous INTEGER NOT NULL,
    is_unconfirmed INTEGER NOT NULL,
    payouts TEXT NOT NULL,
    realised INTEGER NOT NULL,
    anchor REAL,
    remark TEXT NOT NULL,
    note TEXT NOT NULL
);
CREATE UNIQUE INDEX one_order_a_ticket ON trades (book, ticket)
    WHERE status != 'cancelled' AND exit_reason IS NOT 'manual';
CREATE INDEX trades_by_book ON trades (book, status, is_shadow, realised);
CREATE INDEX trades_by_symbol ON trades (symbol, status);
CREATE INDEX trades_unconfirmed ON trades (book) WHERE is_unconfirmed;
CREATE TABLE fills (
    trade_id INTEGER NOT NULL REFERENCES trades,
    leg INTEGER NOT NULL,
    day TEXT NOT NULL,
    price INTEGER NOT NULL,
    filled INTEGER NOT NULL,
    value INTEGER NOT NULL,
    origin TEXT NOT NULL,
    charges TEXT NOT NULL,
    paid INTEGER NOT NULL,
    gain INTEGER NOT NULL,
    reason TEXT,
    PRIMARY KEY (trade_id, leg)
) WITHOUT ROWID;
CREATE INDEX fills_by_day ON fills (day);
CREATE TABLE results (
    trade_id INTEGER PRIMARY KEY REFERENCES trades,
    entry_day TEXT NOT NULL,
    exit_day TEXT NOT NULL,
    setup TEXT,
    regime TEXT,
    risk INTEGER,
    entered INTEGER NOT NULL,
    charges INTEGER NOT NULL,
    best REAL NOT NULL,
    worst REAL NOT NULL
);
CREATE TABLE predictions (
    trade_id INTEGER PRIMARY KEY REFERENCES trades,
    p10 INTEGER NOT NULL, p50 INTEGER NOT NULL, p90 INTEGER NOT NULL,
    loss REAL NOT NULL, stop REAL NOT NULL, target REAL NOT NULL
);
CREATE TABLE tags (
    trade_id INTEGER NOT NULL REFERENCES trades,
    tag TEXT NOT NULL,
    is_from_entry INTEGER NOT NULL,
    PRIMARY KEY (trade_id, tag)
) WITHOUT ROWID;
CREATE TABLE choices (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    book TEXT NOT NULL REFERENCES books,
    signal TEXT NOT NULL,
    choice TEXT NOT NULL,
    advised INTEGER NOT NULL,
    overrode INTEGER NOT NULL,
    trade_id INTEGER REFERENCES trades,
    shadow_id INTEGER REFERENCES trades
);
CREATE INDEX choices_by_signal ON choices (book, signal);
CREATE TABLE broker_fills (
    book TEXT NOT NULL REFERENCES books,
    key TEXT NOT NULL,
    symbol TEXT NOT NULL,
    contract TEXT NOT NULL,
    moment TEXT NOT NULL,
    is_purchase INTEGER NOT NULL,
    quantity INTEGER NOT NULL,
    value INTEGER NOT NULL,
    order_id TEXT NOT NULL,
    place TEXT NOT NULL,
    UNIQUE (book, key)
);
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
    oldest_revision INTEGER NOT NULL DEFAULT 1,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    provenance TEXT NOT NULL,
    known_on TEXT NOT NULL,
    symbol TEXT,
    regime TEXT NOT NULL,
    trade_id INTEGER REFERENCES trades,
    text TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE UNIQUE INDEX one_lesson_a_trade ON memories (trade_id) WHERE kind = 'outcome';
CREATE INDEX memories_by_kind ON memories (kind);
CREATE INDEX memories_by_trade ON memories (trade_id);
CREATE INDEX memories_as_listed
    ON memories (provenance = 'replayed', known_on DESC, id DESC, kind, status, provenance, symbol, regime);
CREATE VIRTUAL TABLE memory_words
    USING fts5 (text, content = memories, content_rowid = id, tokenize = "unicode61 categories 'L* N* M*'");
CREATE INDEX memories_set_aside ON memories (id) WHERE status != 'active';
CREATE TABLE precedents (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    symbol TEXT NOT NULL,
    side TEXT NOT NULL,
    setup TEXT NOT NULL,
    decided_on TEXT NOT NULL,
    known_on TEXT NOT NULL,
    provenance TEXT NOT NULL,
    regime TEXT NOT NULL,
    r REAL,
    is_set_apart INTEGER NOT NULL,
    gain_in_atrs REAL,
    days_held INTEGER NOT NULL,
    state BLOB NOT NULL
);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories,
    change TEXT NOT NULL,
    reason TEXT NOT NULL,
    was TEXT NOT NULL,
    made_at TEXT NOT NULL
);
CREATE INDEX precedents_by_topic ON precedents (side, setup, regime);
CREATE TABLE topics (
    side TEXT NOT NULL,
    setup TEXT NOT NULL,
    regime TEXT NOT NULL,
    is_due INTEGER NOT NULL DEFAULT TRUE,
    memory_id INTEGER REFERENCES memories,
    UNIQUE (side, setup, regime)
);
CREATE TABLE foldings (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories,
    action TEXT NOT NULL,
    count INTEGER NOT NULL,
    made_at TEXT NOT NULL
);
CREATE TABLE feedback (
    id INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    category TEXT NOT NULL,
    is_up INTEGER NOT NULL,
    intensity INTEGER NOT NULL,
    text TEXT NOT NULL,
    symbol TEXT, side TEXT, setup TEXT, regime TEXT,
    known_on TEXT NOT NULL,
    made_at TEXT NOT NULL
);
CREATE TABLE exchanges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    book TEXT NOT NULL REFERENCES books,
    asked_at TEXT NOT NULL,
    body TEXT NOT NULL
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
)
"""
MODEL_CALLS = """
CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    prompt_hash TEXT NOT NULL,
    model TEXT NOT NULL,
    purpose TEXT NOT NULL,
    called_at TEXT NOT NULL,
    seconds REAL NOT NULL,
    tokens INTEGER NOT NULL,
    is_rejected INTEGER NOT NULL DEFAULT FALSE,
    rest_until REAL NOT NULL DEFAULT 0,
    reply TEXT,
    failure TEXT
);
CREATE INDEX model_calls_by_prompt ON model_calls (prompt_hash)
"""
LAB_TABLES = """
CREATE TABLE experiments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    design TEXT NOT NULL,
    made_at TEXT NOT NULL,
    state TEXT NOT NULL,
    state_since REAL NOT NULL,
    share REAL NOT NULL DEFAULT 0,
    words TEXT NOT NULL DEFAULT '',
    inputs TEXT,
    verdict TEXT,
    findings TEXT
);
CREATE TABLE rulings (
    experiment_id INTEGER NOT NULL REFERENCES experiments,
    position INTEGER NOT NULL,
    differs INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (experiment_id, position)
);
CREATE TABLE remembered (
    experiment_id INTEGER NOT NULL REFERENCES experiments,
    memory_id TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (experiment_id, memory_id)
)
"""


@PROFILE()
def m001_first_tables(db: Database) -> None:
    for statement in f"{FIRST_TABLES};{MODEL_CALLS}".split(";"):
        db.execute(statement)
    for table, change in product(("decision_records", "predictions", "feedback"), ("UPDATE", "DELETE")):
        db.execute(
            f"CREATE TRIGGER {table}_refuse_{change.lower()} BEFORE {change} ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'this record is kept as it was made'); END"
        )
    index = "INSERT INTO memory_words (rowid, text) VALUES (new.id, new.text);"
    unindex = "INSERT INTO memory_words (memory_words, rowid, text) VALUES ('delete', old.id, old.text);"
    db.execute(f"CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN {index} END")
    db.execute(f"CREATE TRIGGER memory_reworded AFTER UPDATE OF text ON memories BEGIN {unindex} {index} END")
    db.execute("INSERT INTO meta VALUES ('uid', ?)", [uuid.uuid4().hex])
    for name, kind in (("live", "live"), ("(study)", "study")):
        db.execute("INSERT INTO books (name, kind, capital) VALUES (?, ?, 500000000)", [name, kind])


@PROFILE()
def m002_format_2(db: Database) -> None:
    format_2.upgrade(db)


@PROFILE()
def m003_format_3(db: Database) -> None:
    format_3.upgrade(db)


@PROFILE()
def m004_format_4(db: Database) -> None:
    format_4.upgrade(db)


@LAB()
def m001_lab_tables(db: Database) -> None:
    for statement in f"{LAB_TABLES};{MODEL_CALLS}".split(";"):
        db.execute(statement)


@cache
def known_names(migrations: Migrations) -> set[str]:
    return {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
