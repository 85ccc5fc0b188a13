"""The Desk page's widgets."""
