"""What the trader does to a paper trade: placing, amending and closing it."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.orders.amending import Change, after_change, broken_already, check_change, over_risk_limits
    from core.orders.closing import (
        Close,
        advance_and_close,
        check_close,
        enter_by_hand,
        keep_open,
        lot_of,
        preview_close,
    )
else:
    __getattr__, __dir__ = lazy.exports(__name__)
