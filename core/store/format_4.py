"""From format 3 to format 4."""

from sqlite_utils import Database

# An earlier alert goes to a practice book whose dates hold it, if there are newer candles, and else to the live book.
ALERTS = """
CREATE TABLE book_alerts (
    id INTEGER PRIMARY KEY,
    book TEXT NOT NULL REFERENCES books,
    symbol TEXT NOT NULL,
    condition TEXT NOT NULL,
    set_on TEXT NOT NULL,
    open REAL,
    close REAL
);
INSERT INTO book_alerts (id, book, symbol, condition, set_on)
SELECT id, coalesce((
    SELECT name FROM books WHERE kind = 'practice' AND set_on BETWEEN start AND clock
    AND clock < (SELECT max(day) FROM candles WHERE candles.symbol = alerts.symbol) ORDER BY clock LIMIT 1
), 'live'), symbol, condition, set_on FROM alerts;
DROP TABLE alerts;
ALTER TABLE book_alerts RENAME TO alerts;
UPDATE alerts SET (open, close) = (
    SELECT candles.open, candles.close FROM candles JOIN imports ON imports.id = import_id
    WHERE candles.symbol = alerts.symbol AND day = set_on AND published ORDER BY import_id DESC LIMIT 1
)
"""
# The trader's own setup records are written again when they are next read.
OWN_RECORDS = """
UPDATE topics SET is_due = TRUE WHERE trend = '' AND memory_id NOT NULL
"""
# Asks core/upkeep/repairs for what needs more than SQL.
REPAIRS = """
INSERT INTO meta SELECT 'repair conditions', 'due'
WHERE EXISTS (SELECT 1 FROM setups UNION ALL SELECT 1 FROM alerts UNION ALL SELECT 1 FROM trades
              UNION ALL SELECT 1 FROM memories);
INSERT INTO meta SELECT 'repair fingerprints', 'due' WHERE EXISTS (SELECT 1 FROM fingerprints WHERE months IS NULL);
INSERT INTO meta SELECT 'repair handlings', 'due' WHERE EXISTS (SELECT 1 FROM trades);
INSERT INTO meta SELECT 'repair note tags', 'due'
WHERE 'sent_to' IN (SELECT key FROM meta) AND 'standing_notes_retagged' NOT IN (SELECT key FROM meta);
INSERT INTO meta SELECT 'repair replays', 'due' WHERE EXISTS (SELECT 1 FROM trades WHERE book = '(study)');
INSERT INTO meta SELECT 'repair positions', 'due' WHERE EXISTS (SELECT 1 FROM broker_fills)
"""
NSE_LISTS = """
CREATE TABLE listed_lots (
    symbol TEXT NOT NULL,
    month TEXT NOT NULL,
    lot INTEGER NOT NULL,
    PRIMARY KEY (symbol, month)
) WITHOUT ROWID;
CREATE TABLE renames (old TEXT NOT NULL, day TEXT NOT NULL, new TEXT NOT NULL, PRIMARY KEY (old, day)) WITHOUT ROWID
"""
# A trade made elsewhere has no plan, and so no days to hold.
TRADE_KINDS = """
ALTER TABLE trades ADD COLUMN kind TEXT NOT NULL DEFAULT 'replayed';
UPDATE trades SET kind = CASE
    WHEN is_shadow THEN 'shadow' WHEN hold THEN 'paper' WHEN ticket LIKE 'past %' THEN 'past' ELSE 'imported' END
WHERE book != '(study)';
DROP INDEX trades_by_book;
ALTER TABLE trades DROP COLUMN is_shadow;
CREATE INDEX trades_by_book ON trades (book, status, kind, realised)
"""
# A fill's place was one text, such as "trades.csv row 14".
FILL_PLACES = """
ALTER TABLE broker_fills RENAME COLUMN place TO file;
ALTER TABLE broker_fills ADD COLUMN file_row INTEGER NOT NULL DEFAULT 0;
UPDATE broker_fills SET file_row = substr(file, length(rtrim(file, '0123456789')) + 1),
                        file = substr(file, 1, length(rtrim(file, '0123456789')) - length(' row '))
"""
# Earlier releases kept neither a file's broker nor the fills that it repeated, so a book's files become one account.
ACCOUNTS = """
CREATE TABLE broker_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    book TEXT NOT NULL REFERENCES books,
    name TEXT NOT NULL,
    account TEXT NOT NULL,
    broker TEXT NOT NULL DEFAULT '',
    client TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT ''
);
INSERT INTO broker_files (book, name, account)
SELECT book, file, 'Main' FROM broker_fills GROUP BY book, file ORDER BY min(rowid);
ALTER TABLE broker_fills ADD COLUMN file_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE broker_fills ADD COLUMN account TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN code TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN own_row TEXT NOT NULL DEFAULT '';
UPDATE broker_fills SET account = 'Main', file_id = (
    SELECT id FROM broker_files WHERE broker_files.book = broker_fills.book AND broker_files.name = broker_fills.file
);
CREATE TABLE broker_repeats AS SELECT * FROM broker_fills WHERE FALSE;
CREATE INDEX broker_repeats_by_symbol ON broker_repeats (symbol, book);
ALTER TABLE trades ADD COLUMN account TEXT NOT NULL DEFAULT '';
UPDATE trades SET account = 'Main' WHERE kind = 'imported'
"""
FILL_TIMES = """
ALTER TABLE fills ADD COLUMN time TEXT
"""
# An untouched plan is run again, to keep the days and the rupees that the market's part is measured on.
PLANS = """
UPDATE handlings SET checked_through = '' WHERE handling != '{}'
"""
# A broker's book was given ₹50 lakh unless the trader changed that, and it passed for their word.
CAPITAL = """
ALTER TABLE books ADD COLUMN has_default_capital INTEGER NOT NULL DEFAULT FALSE;
UPDATE books SET has_default_capital = TRUE WHERE kind = 'tradebook' AND capital = 500000000
"""
BROKER_ORDERS = """
CREATE TABLE broker_orders (
    book TEXT NOT NULL REFERENCES books,
    name TEXT NOT NULL,
    terms TEXT NOT NULL,
    earlier TEXT NOT NULL,
    ticked_on TEXT NOT NULL,
    PRIMARY KEY (book, name)
)
"""
REAL_BOOKS = """
CREATE TABLE real_plans (trade_id INTEGER PRIMARY KEY REFERENCES trades, made_on TEXT NOT NULL, plan TEXT NOT NULL);
CREATE TABLE typed_fills (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    book TEXT NOT NULL REFERENCES books,
    symbol TEXT NOT NULL,
    fill TEXT NOT NULL
)
"""
SETUPS = """
ALTER TABLE setups ADD COLUMN picking TEXT NOT NULL DEFAULT '{}';
ALTER TABLE setup_tries ADD COLUMN weight REAL NOT NULL DEFAULT 1
"""
# Nothing looks for a study's fills by day, or for any precedent by topic, and indexing them slowed a study by a fifth.
INDEXES = """
DROP INDEX precedents_by_topic;
DROP INDEX fills_by_day;
CREATE INDEX fills_by_day ON fills (day) WHERE trade_id < 10000000
"""
STEPS = (
    INDEXES,
    SETUPS,
    REAL_BOOKS,
    BROKER_ORDERS,
    CAPITAL,
    PLANS,
    FILL_TIMES,
    FILL_PLACES,
    TRADE_KINDS,
    ACCOUNTS,
    REPAIRS,
    ALERTS,
    OWN_RECORDS,
    NSE_LISTS,
)


def upgrade(db: Database) -> None:
    for statement in ";".join(STEPS).split(";"):
        db.execute(statement)
