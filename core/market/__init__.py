"""Candles, instruments and where prices come from."""
