"""Shares whose result waits for the trader's answer. A tradebook's matching asks the questions."""

from core.store.connection import Store


def symbols_in_doubt(store: Store, book: str) -> frozenset[str]:
    """Those whose number of shares may have changed unrecorded. Their results belong in no total, habit or lesson."""
    sql = """SELECT symbol FROM broker_questions
        WHERE book = ? AND json_extract(question, '$.about') = 'split' AND NOT json_extract(question, '$.is_assumed')"""
    return frozenset(symbol for (symbol,) in store.run(sql, book))
