"""Shadows: plans that the trader skipped or changed, followed all the same with no money."""

from dataclasses import replace

from core.trading import trade_rows
from core.trading.trade import Trade, TradeKind
from core.workspace import Workspace


def shadow_if_taken(workspace: Workspace, order: Trade) -> None:
    """Call before the trader changes or cancels a pending order. If it was the plan as it stood, the plan runs on."""
    store = workspace.store
    sql = "SELECT signal FROM choices WHERE trade_id = ? AND choice = 'take' AND shadow_id IS NULL"
    signal = store.value(sql, order.id)
    if signal and not trade_rows.by_ticket(store, order.book, f"shadow {signal}"):
        evidence = {"evidence": trade_rows.decision(store, order.id)["evidence"]}
        shadow = trade_rows.insert(store, replace(order, kind=TradeKind.SHADOW), f"shadow {signal}", evidence)
        store.run("UPDATE choices SET shadow_id = ? WHERE trade_id = ?", shadow.id, order.id)
