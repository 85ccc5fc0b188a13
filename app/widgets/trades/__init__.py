"""The Trades page's widgets."""
