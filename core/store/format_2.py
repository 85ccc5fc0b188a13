"""From format 1 to format 2. The words that format 1 stored as keys are read here for the last time."""

from itertools import product

from sqlite_utils import Database

from core.store import format_2_plans

TRENDS = {"uptrend": "up", "sideways market": "sideways", "downtrend": "down"}
VOLATILITIES = ("low", "normal", "high")
MOODS = ("bullish", "neutral", "bearish")

TYPED_REGIMES = """
DROP INDEX memories_as_listed;
DROP INDEX precedents_by_topic;
ALTER TABLE memories ADD COLUMN trend TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN volatility TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN mood TEXT NOT NULL DEFAULT '';
UPDATE memories SET (trend, volatility, mood) = (SELECT trend, volatility, mood FROM regimes WHERE words = regime)
    WHERE regime IN (SELECT words FROM regimes);
UPDATE memories SET details = json_set(
    details, '$.regime', json(iif(trend = '', 'null', json_object('trend', trend, 'volatility', volatility)))
) WHERE kind = 'observation' AND status != 'deleted';
ALTER TABLE memories DROP COLUMN regime;
CREATE INDEX memories_written ON memories (kind, revision, provenance, status)
    WHERE provenance != 'replayed' AND provenance != 'shadow' AND status = 'active';
CREATE INDEX memories_as_listed ON memories (
    provenance = 'replayed', known_on DESC, id DESC, kind, status, provenance, symbol, trend, volatility, mood
);
ALTER TABLE precedents ADD COLUMN trend TEXT NOT NULL DEFAULT '';
ALTER TABLE precedents ADD COLUMN volatility TEXT NOT NULL DEFAULT '';
UPDATE precedents SET (trend, volatility) = (SELECT trend, volatility FROM regimes WHERE words = regime)
    WHERE regime IN (SELECT words FROM regimes);
ALTER TABLE precedents DROP COLUMN regime;
CREATE INDEX precedents_by_topic ON precedents (side, setup, trend, volatility);
ALTER TABLE feedback ADD COLUMN trend TEXT NOT NULL DEFAULT '';
ALTER TABLE feedback ADD COLUMN volatility TEXT NOT NULL DEFAULT '';
UPDATE feedback SET (trend, volatility) = (SELECT trend, volatility FROM regimes WHERE words = regime)
    WHERE regime IN (SELECT words FROM regimes);
ALTER TABLE feedback DROP COLUMN regime;
ALTER TABLE topics RENAME TO old_topics;
CREATE TABLE topics (
    side TEXT NOT NULL,
    setup TEXT NOT NULL,
    trend TEXT NOT NULL,
    volatility TEXT NOT NULL,
    is_due INTEGER NOT NULL DEFAULT TRUE,
    memory_id INTEGER REFERENCES memories,
    UNIQUE (side, setup, trend, volatility)
);
INSERT INTO topics SELECT side, setup, coalesce(trend, ''), coalesce(volatility, ''), is_due, memory_id
    FROM old_topics LEFT JOIN regimes ON words = regime ORDER BY old_topics.rowid;
DROP TABLE old_topics;
DROP TABLE regimes
"""

TYPED_TRADES = """
ALTER TABLE trades ADD COLUMN setup TEXT NOT NULL DEFAULT '';
ALTER TABLE trades ADD COLUMN trend TEXT NOT NULL DEFAULT '';
ALTER TABLE trades ADD COLUMN volatility TEXT NOT NULL DEFAULT '';
ALTER TABLE trades ADD COLUMN mood TEXT NOT NULL DEFAULT '';
UPDATE trades SET (setup, trend, volatility, mood) = (
    SELECT coalesce(json_extract(body, '$.setup'), ''), json_extract(body, '$.regime.trend'),
           json_extract(body, '$.regime.volatility'), json_extract(body, '$.regime.sentiment')
    FROM decision_records WHERE trade_id = trades.id AND part = 'evidence'
) WHERE id IN (SELECT trade_id FROM decision_records WHERE part = 'evidence' AND body != 'null');
ALTER TABLE results DROP COLUMN setup;
ALTER TABLE results DROP COLUMN regime;
ALTER TABLE trades ADD COLUMN cancel_reason TEXT;
UPDATE trades SET cancel_reason = CASE remark
    WHEN 'Cancelled by you.' THEN 'by_the_trader'
    WHEN 'You chose again on the same day.' THEN 'chose_again'
    WHEN 'Removed by you.' THEN 'voided'
    WHEN 'Its book was emptied.' THEN 'voided'
    WHEN 'Matched anew when other fills were imported.' THEN 'voided'
    ELSE iif(remark LIKE '%more cash than the book has free.', 'no_cash', 'by_a_candle') END
WHERE status = 'cancelled'
"""


CORRECTIONS = """
ALTER TABLE trades ADD COLUMN first_plan TEXT;
ALTER TABLE trades ADD COLUMN is_contradicted INTEGER NOT NULL DEFAULT FALSE;
CREATE INDEX trades_contradicted ON trades (book) WHERE is_contradicted;
CREATE TABLE trade_changes (
    id INTEGER PRIMARY KEY,
    trade_id INTEGER NOT NULL REFERENCES trades,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    other TEXT NOT NULL,
    made_at TEXT NOT NULL
);
CREATE INDEX trade_changes_by_trade ON trade_changes (trade_id);
CREATE TABLE days_without_trading (symbol TEXT NOT NULL, day TEXT NOT NULL, PRIMARY KEY (symbol, day)) WITHOUT ROWID;
CREATE TABLE instrument_kinds (symbol TEXT PRIMARY KEY, kind TEXT NOT NULL);
CREATE TABLE fingerprints (
    symbol TEXT PRIMARY KEY,
    revision TEXT,
    through TEXT,
    months BLOB,
    needs_study INTEGER NOT NULL DEFAULT FALSE
);
INSERT INTO fingerprints (symbol, revision) SELECT symbol, '' FROM trades UNION SELECT symbol, '' FROM broker_fills
"""


HABITS = """
CREATE TABLE handlings (
    trade_id INTEGER PRIMARY KEY REFERENCES trades,
    ordered_on TEXT NOT NULL,
    planned_risk INTEGER,
    dp INTEGER NOT NULL,
    atrs_run REAL,
    scale REAL NOT NULL,
    widened_stop INTEGER NOT NULL,
    early_exit INTEGER NOT NULL,
    overstayed INTEGER NOT NULL,
    handling_cost INTEGER,
    priced_on TEXT,
    checked_through TEXT,
    handling TEXT NOT NULL
);
CREATE INDEX handlings_pending ON handlings (checked_through) WHERE checked_through NOT NULL;

CREATE TABLE overrides (
    trade_id INTEGER NOT NULL REFERENCES trades,
    rule_id TEXT NOT NULL,
    PRIMARY KEY (trade_id, rule_id)
) WITHOUT ROWID;
INSERT INTO overrides SELECT trade_id, value FROM decision_records, json_each(body, '$.overridden')
    WHERE part = 'constraints';

CREATE TABLE warnings (
    id INTEGER PRIMARY KEY,
    book TEXT NOT NULL REFERENCES books,
    habit TEXT NOT NULL,
    subject TEXT NOT NULL,
    day TEXT NOT NULL,
    trade_id INTEGER REFERENCES trades,
    declined TEXT,
    kept_share REAL NOT NULL,
    UNIQUE (book, habit, subject, day)
);

CREATE TABLE habits (
    book TEXT NOT NULL REFERENCES books,
    name TEXT NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories,
    PRIMARY KEY (book, name)
) WITHOUT ROWID;

CREATE TABLE habit_reviews (
    book TEXT PRIMARY KEY REFERENCES books,
    changes INTEGER NOT NULL DEFAULT 0,
    changes_seen INTEGER,
    findings TEXT
)
"""
SETUPS = """
CREATE TABLE setups (
    name TEXT NOT NULL COLLATE NOCASE,
    version INTEGER NOT NULL,
    side TEXT NOT NULL,
    condition TEXT NOT NULL,
    plan TEXT NOT NULL,
    is_current INTEGER NOT NULL DEFAULT TRUE,
    is_studied INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (name, version)
);
CREATE TABLE setup_tries (fingerprint TEXT PRIMARY KEY, saw_last_third INTEGER NOT NULL)
"""
MARKET = """
ALTER TABLE precedents ADD COLUMN edge REAL;
ALTER TABLE precedents ADD COLUMN edge_known_on TEXT;
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY,
    symbol TEXT NOT NULL,
    condition TEXT NOT NULL,
    set_on TEXT NOT NULL,
    UNIQUE (symbol, condition)
)
"""
ITS_TRADE = "coalesce(new.trade_id, json_extract(new.details, '$.trades[0]'))"  # a lesson's, or a habit's first
# Whatever a habit rests on counts as a change to its book: each event, and the trade that it is about.
HABIT_SOURCES = {
    "handling_added": ("INSERT ON handlings", "new.trade_id"),
    "handling_removed": ("DELETE ON handlings", "old.trade_id"),
    "tag_added": ("INSERT ON tags", "new.trade_id"),
    "tag_removed": ("DELETE ON tags", "old.trade_id"),
    "override_added": ("INSERT ON overrides", "new.trade_id"),
    "memory_changed": ("UPDATE OF status, text ON memories", ITS_TRADE),
}
COUNT_A_CHANGE = """INSERT INTO habit_reviews (book, changes)
SELECT book, 1 FROM trades WHERE id = {} AND book != '(study)' ON CONFLICT DO UPDATE SET changes = changes + 1"""


def _list_regimes(db: Database) -> None:
    """Every way in which format 1 wrote a regime, beside its parts."""
    db.execute("CREATE TEMP TABLE regimes (words TEXT PRIMARY KEY, trend TEXT, volatility TEXT, mood TEXT)")
    for (trend_words, trend), volatility, mood in product(TRENDS.items(), VOLATILITIES, ("", *MOODS)):
        words = f"{trend_words}, {volatility} volatility" + (f", {mood} mood" if mood else "")
        db.execute("INSERT INTO regimes VALUES (?, ?, ?, ?)", [words, trend, volatility, mood])


def upgrade(db: Database) -> None:
    # Some triggers refuse any change to their table. No memory's text changes here, so the search index needs none.
    triggers = db.triggers_dict
    for name in triggers:
        db.execute(f"DROP TRIGGER {name}")
    _list_regimes(db)
    for statement in ";".join([TYPED_REGIMES, TYPED_TRADES, CORRECTIONS, HABITS, SETUPS, MARKET]).split(";"):
        db.execute(statement)
    format_2_plans.fill_in(db)
    for statement in triggers.values():
        db.execute(statement)

    for name, (event, trade_id) in HABIT_SOURCES.items():
        db.execute(f"CREATE TRIGGER {name} AFTER {event} BEGIN {COUNT_A_CHANGE.format(trade_id)}; END")
