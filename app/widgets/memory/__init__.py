"""The Memory page's widgets."""
