"""In the store: how each of the trader's trades was entered and handled, and the rules overridden for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from core.base.clock import ONE_DAY
from core.base.money import ZERO, to_paise
from core.store.connection import Store
from core.trading import trade_rows
from core.trading.handling import Act, Handling
from core.trading.trade import Origin, Trade

_HANDLING = TypeAdapter(Handling)
Recent = tuple[int, str, str | None, bool]  # a trade's id, the days of its order and its end, and if it was touched
UNTOUCHED = Handling()
UNCHECKED = ""  # in `checked_through`, which is null once nothing is pending


@dataclass(frozen=True)
class AtEntry:
    """What only candles can tell of an entry."""

    atrs_run: float | None = None  # None without the candles before it
    scale: float = 1  # of its prices to the stored ones


def ordered_on(trade: Trade) -> date:
    """The day on which the trader ordered it or, for a price of their own, entered it."""
    assert trade.entry
    if trade.entry.origin is not Origin.CANDLE:
        return trade.entry.day
    return trade.first_plan.after if trade.first_plan else trade.entry.day - ONE_DAY


def planned_risk(trade: Trade) -> Decimal | None:
    """What the order put at risk. A gap at the entry is not the trader's doing."""
    stop = trade.first_plan.stop if trade.first_plan else trade.risk_stop
    return abs(trade.reference - stop) * trade.quantity if stop else None


def as_row(trade: Trade, handling: Handling, entry: AtEntry, checked_through: date) -> dict[str, object]:
    risk = planned_risk(trade)
    acts = handling.acts
    row = {
        "trade_id": trade.id,
        "ordered_on": ordered_on(trade).isoformat(),
        "planned_risk": risk and to_paise(risk),
        "dp": to_paise(sum((fill.charges.dp for fill in trade.exits), ZERO)),
        "atrs_run": entry.atrs_run,
        "scale": entry.scale,
        "handling": "{}" if handling == UNTOUCHED else _HANDLING.dump_json(handling, exclude_defaults=True).decode(),
        "handling_cost": handling.price and to_paise(handling.price.cost),
        "priced_on": handling.price and handling.price.known_on.isoformat(),
        "checked_through": checked_through.isoformat() if handling.is_pending else None,
    }
    return row | {act.value: act in acts for act in Act}


def write(store: Store, trade: Trade, handling: Handling, entry: AtEntry, checked_through: date) -> None:
    remove(store, trade.id)
    store.insert("handlings", as_row(trade, handling, entry, checked_through))


def remove(store: Store, trade_id: int) -> None:
    store.run("DELETE FROM handlings WHERE trade_id = ?", trade_id)


def of(store: Store, trade_id: int) -> Handling | None:
    """None for a trade that has not entered."""
    body = store.value("SELECT handling FROM handlings WHERE trade_id = ?", trade_id)
    return _HANDLING.validate_json(body) if body else None


def times_so_far(store: Store, trade: Trade, act: Act) -> int:
    """On how many of its book's trades the trader had done this, counting this one and those that closed before it."""
    assert trade.exit
    sql = f"""SELECT id, iif(kind = 'imported', account || ' ' || symbol, id), entry_day, exit_day
              FROM handlings JOIN results USING (trade_id) JOIN trades ON id = trade_id
              WHERE {act} AND book = ? AND (exit_day, id) < (?, ?) ORDER BY entry_day"""
    own = {lot.id for lot in trade.lots}
    times = 1
    held_until: dict[object, str] = {}
    for number, holding, entered, left in store.rows(sql, trade.book, trade.exit.day.isoformat(), trade.id):
        if number not in own:
            # A broker's lots that were held together are one position.
            times += entered > held_until.get(holding, "")
            held_until[holding] = max(left, held_until.get(holding, ""))
    return times


def check_again(store: Store, symbol: str) -> None:
    """Has the next settlement work out anew the trades in this symbol."""
    sql = "UPDATE handlings SET checked_through = ? WHERE trade_id IN (SELECT id FROM trades WHERE symbol = ?)"
    store.run(sql, UNCHECKED, symbol)


def check_running_plans_again(store: Store) -> None:
    """Likewise for those whose untouched plan has not ended."""
    store.run("UPDATE handlings SET checked_through = ? WHERE checked_through NOT NULL", UNCHECKED)


def behind(store: Store, book: str, last_close: date) -> list[Trade]:
    """The trades whose untouched plan has candles that it has not seen."""
    where = """id IN (SELECT trade_id FROM handlings CROSS JOIN trades ON id = trade_id
                      WHERE checked_through NOT NULL AND checked_through != ? AND book = ?)"""
    return trade_rows.select(store, where, last_close.isoformat(), book)


def missing(store: Store, book: str) -> list[Trade]:
    """The trader's own trades that have entered, and have no row here."""
    where = """book = ? AND kind != 'shadow' AND status IN ('open', 'closed')
               AND id NOT IN (SELECT trade_id FROM handlings)"""
    return trade_rows.select(store, where, book)


def mishandled_since(store: Store, book: str, day: date) -> list[Trade]:
    """The trades that closed from that day on, and on which the trader left the plan."""
    with_an_act = f"SELECT trade_id FROM handlings WHERE {' OR '.join(Act)}"
    where = f"book = ? AND status = 'closed' AND seen_through >= ? AND id IN ({with_an_act})"
    return trade_rows.select(store, where, book, day.isoformat())


def recent(store: Store, book: str, since: date) -> list[Recent]:
    """The trades that were still open on that day, or came later."""
    sql = """SELECT id, ordered_on, iif(status = 'closed', seen_through, NULL), handling != '{}'
             FROM trades JOIN handlings ON trade_id = id WHERE book = ? AND (status = 'open' OR seen_through >= ?)"""
    return store.run(sql, book, since.isoformat()).fetchall()


def broke_a_rule(store: Store, trade_id: int) -> bool:
    return bool(store.value("SELECT 1 FROM overrides WHERE trade_id = ?", trade_id))


def add_overrides(store: Store, trade_id: int, rule_ids: Iterable[str]) -> None:
    for rule_id in rule_ids:
        store.run("INSERT OR IGNORE INTO overrides VALUES (?, ?)", trade_id, rule_id)
