"""Reads what the trader wrote on trades."""

import json

from core.store.connection import Store

FOR_A_CHANGE = """SELECT json_extract(value, '$.reason') AS words FROM json_each(amendments)
                  WHERE words != '' ORDER BY key DESC"""
# On the Desk the reason is kept in a memory too, which the trader may since have edited, marked wrong or deleted.
FOR_THE_ORDER = """SELECT nullif(json_extract(coalesce(details, body), '$.reason'), '')
                   FROM decision_records LEFT JOIN memories ON memories.trade_id = trades.id AND kind = 'decision'
                   WHERE decision_records.trade_id = trades.id AND part = 'action'
                     AND coalesce(memories.status, 'active') = 'active'"""
# The reason for an order. One that was given on the Desk is left to its own memory, where it can be corrected.
ORDER_REASON = """SELECT json_extract(body, '$.reason') FROM decision_records
                  WHERE decision_records.trade_id = trades.id AND part = 'action' AND NOT EXISTS (
                      SELECT 1 FROM memories WHERE memories.trade_id = trades.id AND kind = 'decision')"""
TRADES_WITH_WORDS = f"""SELECT id FROM trades
                        WHERE note != '' OR remark != '' OR amendments != '[]' OR ({ORDER_REASON}) != ''"""


def on_trades(store: Store, ids: list[int]) -> dict[int, str]:
    """For those that have any: the note, or else the reason for a change, for the order, or for closing."""
    sql = f"""SELECT id, coalesce(nullif(note, ''), ({FOR_A_CHANGE}), ({FOR_THE_ORDER}), remark)
              FROM trades WHERE id IN (SELECT value FROM json_each(?))"""
    return {number: words for number, words in store.run(sql, json.dumps(ids)) if words}


def for_the_order(store: Store, trade_id: int) -> str:
    """The reason for placing it, as the trader last edited it."""
    return store.value(f"SELECT ({FOR_THE_ORDER}) FROM trades WHERE id = ?", trade_id) or ""


def in_no_other_memory(store: Store, trade_id: int) -> str:
    """The reason for placing it, unless a decision on the Desk holds that."""
    return store.value(f"SELECT ({ORDER_REASON}) FROM trades WHERE id = ?", trade_id) or ""


def on_entries(store: Store, book: str) -> list[tuple[int, str, str]]:
    """Of each of a book's own trades that has either: its id, the reason for its order, and its note."""
    sql = f"""SELECT id, coalesce(({FOR_THE_ORDER}), '') AS reason, note FROM trades
              WHERE book = ? AND kind != 'shadow' AND (note != '' OR reason != '') ORDER BY id"""
    return store.run(sql, book).fetchall()
