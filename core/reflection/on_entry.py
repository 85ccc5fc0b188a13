"""What the trader wrote on the way into a position, for when they are about to change it or leave it."""

from core.habits.wording import quoted
from core.memory import notes
from core.paper import position_lessons
from core.trading import books, trade_rows, trade_words
from core.trading.handling import Act
from core.trading.trade import Trade
from core.workspace import Workspace


def written_on_entry(workspace: Workspace, trade: Trade, *, is_closing: bool) -> list[str]:
    """Its reasons, tags and notes, and what they told themselves after last doing what they may be about to do."""
    store = workspace.store
    lots = position_lessons.told_of(store, trade_rows.get(store, trade.id)).lots
    reasons = dict.fromkeys(filter(None, (trade_words.for_the_order(store, lot.id) for lot in lots)))
    tags = sorted({tag for lot in lots for tag in trade_rows.tags(store, lot.id)})
    said = [f"On the way in you wrote: {' '.join(map(quoted, reasons))}"] if reasons else []
    said += [f"You tagged it {', '.join(tags)}."] if tags else []
    said += [f"Your note so far: {note}" for note in dict.fromkeys(lot.note for lot in lots) if note]
    acts = [Act.EARLY_EXIT] if is_closing else [Act.WIDENED_STOP, Act.OVERSTAYED]
    answers = notes.answers(store, workspace.date_in(books.get(store, trade.book)), acts)
    return [*said, *(f"{notes.reminder(answer)} [{answer.id}]" for answer in answers[:1])]
