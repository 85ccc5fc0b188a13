"""The Setups page."""
