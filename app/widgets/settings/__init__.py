"""The Settings page's widgets."""
