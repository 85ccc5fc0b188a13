"""Trades made elsewhere: a broker's tradebook, and past trades entered by hand."""

from core.tradebook.importing import empty_tradebook, import_tradebook, preview_tradebook, read_tradebook
from core.tradebook.past_trades import PastTrade, add_past_trade, remove_past_trade
from core.tradebook.reader import LeftOut, Tradebook
