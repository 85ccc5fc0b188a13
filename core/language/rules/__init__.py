"""Reads a rule that the trader teaches, or takes back."""
