"""What the trader wrote on a trade. A note says most, then the reason for a change, for the order, and for closing."""

import json

from core.store.connection import Store

FOR_A_CHANGE = """SELECT json_extract(value, '$.reason') AS words FROM json_each(amendments)
                  WHERE words != '' ORDER BY key DESC"""
# On the Desk the reason is kept in a memory too, which the trader may since have edited, marked wrong or deleted.
FOR_THE_ORDER = """SELECT nullif(json_extract(coalesce(details, body), '$.reason'), '')
                   FROM decision_records LEFT JOIN memories ON memories.trade_id = trades.id AND kind = 'decision'
                   WHERE decision_records.trade_id = trades.id AND part = 'action'
                     AND coalesce(memories.status, 'active') = 'active'"""


def on_trades(store: Store, ids: list[int]) -> dict[int, str]:
    """Only for those on which anything was written."""
    sql = f"""SELECT id, coalesce(nullif(note, ''), ({FOR_A_CHANGE}), ({FOR_THE_ORDER}), remark)
              FROM trades WHERE id IN (SELECT value FROM json_each(?))"""
    return {number: words for number, words in store.run(sql, json.dumps(ids)) if words}
