"""The Scan: what is worth a look tonight, and the list of dated events."""

from core.market.calendar import Event
from core.scan.events import add_event, import_events, list_events, remove_event
from core.scan.ranking import scan_inputs, scan_list
