"""The Journal page's widgets."""
