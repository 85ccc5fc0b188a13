"""The Scan page's widgets."""
