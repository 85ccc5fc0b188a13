"""The Lab page's widgets."""
