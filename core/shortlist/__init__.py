"""The shortlist: the few charts that are worth an evening, and what was done with each."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.market.candles import Candles
    from core.shortlist.as_shown import Done, Shortlist, candles_of, draw_up, prepare, read_shortlist, watch
    from core.shortlist.picks import Pick, best_of
else:
    __getattr__, __dir__ = lazy.exports(__name__)
