"""The Scan: what is worth a look tonight, alerts, and the list of dated events."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.market.event_dates import Event
    from core.market.panel import ENOUGH_SHARES, MARKET_SIZE
    from core.scan.alerts import Alert, add_alert, list_alerts, price_alerts, remove_alert
    from core.scan.broker_orders import BrokerOrder, tick
    from core.scan.evening_scan import scan_inputs, scan_list
    from core.scan.events import add_event, import_events, list_events, remove_event
    from core.scan.market_picture import Industry, industries_of
    from core.scan.narrowing import SortBy, as_sheet, for_tradingview, in_order, setup_names, where, with_setups
    from core.scan.tonight import Concern, Need, read_tonight
else:
    __getattr__, __dir__ = lazy.exports(__name__)
