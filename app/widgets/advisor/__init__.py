"""The Advisor page's widgets."""
