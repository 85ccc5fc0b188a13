"""From format 2 to format 3: a broker's fills in full with their questions, trades' pictures, and weekly reviews."""

from sqlite_utils import Database

TRADEBOOKS = """
ALTER TABLE trades ADD COLUMN contract TEXT NOT NULL DEFAULT '';
UPDATE trades SET contract = (
    SELECT symbol || ' ' || substr('JanFebMarAprMayJunJulAugSepOctNovDec', 3 * substr(contract, 6) - 2, 3)
           || ' ' || substr(contract, 1, 4) || ' FUT'
    FROM broker_fills WHERE book = trades.book AND key = ticket
) WHERE product = 'futures' AND (book, ticket) IN (SELECT book, key FROM broker_fills WHERE contract != '');
ALTER TABLE results ADD COLUMN has_candles INTEGER NOT NULL DEFAULT TRUE;

ALTER TABLE broker_fills ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN company TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN isin TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN is_code INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE broker_fills ADD COLUMN expiry TEXT;
ALTER TABLE broker_fills ADD COLUMN trade_id TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN exchange TEXT NOT NULL DEFAULT '';
ALTER TABLE broker_fills ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0;
ALTER TABLE broker_fills ADD COLUMN is_whole_order INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE broker_fills ADD COLUMN charges TEXT;
UPDATE broker_fills SET name = symbol, trade_id = iif(instr(key, '#'), substr(key, instr(key, '#') + 1), '');
CREATE INDEX broker_fills_by_symbol ON broker_fills (symbol, book);

CREATE TABLE broker_questions (
    book TEXT NOT NULL REFERENCES books,
    symbol TEXT NOT NULL,
    question TEXT NOT NULL
);
CREATE INDEX broker_questions_by_symbol ON broker_questions (book, symbol);
CREATE TABLE broker_answers (
    id INTEGER PRIMARY KEY,
    book TEXT NOT NULL REFERENCES books,
    symbol TEXT NOT NULL,
    answer TEXT NOT NULL
)
"""
JOURNAL = """
CREATE TABLE pictures (trade_id INTEGER PRIMARY KEY REFERENCES trades, kind TEXT NOT NULL, content BLOB NOT NULL);
CREATE TABLE reviews (
    book TEXT NOT NULL REFERENCES books,
    week TEXT NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories,
    PRIMARY KEY (book, week)
) WITHOUT ROWID
"""


def upgrade(db: Database) -> None:
    for statement in f"{TRADEBOOKS};{JOURNAL}".split(";"):
        db.execute(statement)
